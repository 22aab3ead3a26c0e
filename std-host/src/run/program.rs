//! The run loop: it reads a program's output, measures it, answers its queries and passes each event on.
//!
//! One read may end a synchronized update and begin the next. The screen then stops between the two,
//! where it shows a whole frame, and the rest of the read waits for the next turn of the loop.

use std::io;
use std::time::{Duration, Instant};

use glasstty::screen::Size;
use memchr::memmem;

use super::event::{Event, Observer};
use super::meter::Meter;
use super::recorder::Recorder;
use super::response::Response;
use crate::pty::{self, Error, ExitStatus, Output, Session};

/// How long past a deadline output is still measured. Only costly output needs that long.
const OVERTIME: Duration = Duration::from_millis(250);
/// How often the observer's input and size are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A program and its terminal. Call `start`, then `advance` as often as needed, and then `end`.
pub(crate) struct Program {
    pub(crate) meter: Meter,
    pub(crate) recorder: Recorder,
    pub(crate) observer: Option<Box<dyn Observer>>,
    /// The observer may block the loop until then.
    pub(crate) observer_deadline: Instant,
    pub(crate) response: Response,
    /// What the program prints beyond this is dropped, and sets `is_past_limit`.
    pub(crate) max_bytes: u64,
    pub(crate) is_past_limit: bool,
    pub(super) stdout_bytes: u64,
    pub(super) stderr_bytes: u64,
    /// Once this is false, output is still recorded, but the meter no longer gets it.
    pub(crate) is_measuring: bool,
    /// Whether the program has exited, and all its output has been read.
    pub(crate) has_ended: bool,
    /// Whether the screen has been outside a synchronized update since the owner last cleared this.
    pub(crate) has_been_whole: bool,
    /// Whether the console [repaints the output](Session::is_repainted), so that no count of redraws is right.
    pub(crate) is_repainted: bool,
    /// The output that the screen took last, until the owner takes it away.
    pub(crate) last_fed: Vec<u8>,
    pub(crate) started: Instant,
    pub(crate) last_output: Instant,
    next_poll: Instant,
    /// Output that has been read, but is not on the screen yet.
    unfed: Vec<u8>,
    session: Option<Session>,
}

/// What a turn of the loop has come to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Output,
    TimedOut,
    /// This process has [caught a signal](pty::catch_interrupts).
    Interrupted,
    Ended,
}

impl Program {
    pub(crate) fn new(meter: Meter, recorder: Recorder) -> Self {
        let now = Instant::now();
        Self {
            meter,
            recorder,
            observer: None,
            observer_deadline: now,
            response: Response::default(),
            max_bytes: u64::MAX,
            is_past_limit: false,
            stdout_bytes: 0,
            stderr_bytes: 0,
            is_measuring: true,
            has_ended: false,
            has_been_whole: false,
            is_repainted: false,
            last_fed: Vec::new(),
            started: now,
            last_output: now,
            next_poll: now,
            unfed: Vec::new(),
            session: None,
        }
    }

    /// Takes over a session that has just been spawned. Times count from here.
    pub(crate) fn start(&mut self, session: Session) {
        self.session = Some(session);
        self.started = Instant::now();
        self.last_output = self.started;
    }

    pub(crate) fn has_session(&self) -> bool {
        self.session.is_some()
    }

    pub(crate) fn session(&mut self) -> &mut Session {
        self.session.as_mut().expect("the program is between its start and its end")
    }

    /// Whether the screen has taken all the output that has been read.
    pub(crate) fn is_fed(&self) -> bool {
        self.unfed.is_empty()
    }

    pub(crate) fn is_in_update(&self) -> bool {
        self.meter.screen().modes().synchronized_output
    }

    /// Puts more output on the screen. It times out if none comes by `until`, or if costly output
    /// has taken it well past `deadline`.
    pub(crate) fn advance(&mut self, until: Instant, deadline: Instant) -> Result<Progress, Error> {
        let progress = match self.is_fed() {
            true => self.read(until)?,
            false if pty::caught_signal().is_some() => Progress::Interrupted,
            false if Instant::now() >= deadline + OVERTIME => Progress::TimedOut,
            false => Progress::Output,
        };
        self.is_repainted = self.session().is_repainted();
        if progress == Progress::Output && !self.is_fed() {
            let replies = self.feed(deadline + OVERTIME).map_err(Error::Io)?;
            self.session().write_unless_full(&replies)?;
        }
        Ok(progress)
    }

    /// Tells the meter and the recorder that input is about to be sent.
    pub(crate) fn note_key(&mut self) -> Result<(), Error> {
        let time = self.time_of(Instant::now());
        self.meter.note_key(time);
        self.emit(time, Event::Key).map_err(Error::Io)
    }

    /// Sends input that may be a person's keys, or only a terminal's answers to queries.
    pub(super) fn send(&mut self, input: &[u8]) -> Result<(), Error> {
        if !input.is_empty() && self.meter.is_by_a_person(input) {
            self.note_key()?;
            self.response.note_input(&[]);
        }
        self.session().write_unless_full(input)
    }

    /// Changes the size of the screen and of the PTY.
    pub(crate) fn resize(&mut self, size: Size) -> Result<(), Error> {
        let invalid = |error| Error::Io(io::Error::new(io::ErrorKind::InvalidInput, error));
        let time = self.time_of(Instant::now());
        self.meter.begin_read(time);
        let report = self.meter.resize(size).map_err(invalid)?;
        self.emit(time, Event::Resize(size)).map_err(Error::Io)?;
        self.session().resize(size)?;
        self.session().write_unless_full(&report)
    }

    /// Ends the process group, and takes its last output.
    ///
    /// The system can hold enough output to keep a large screen busy for a minute. So after
    /// `deadline` or an interrupt, measuring gets only a little more time, and then stops.
    pub(crate) fn end(&mut self, deadline: Instant) -> Result<ExitStatus, Error> {
        let session = self.session.take().expect("a program is ended only once");
        self.observer_deadline = Instant::now();
        let mut overtime = Duration::ZERO;
        let mut feed_all = |program: &mut Self| {
            while !program.is_fed() {
                let began = Instant::now();
                program.is_measuring &= overtime < OVERTIME;
                program.feed(began + OVERTIME)?;
                if began >= deadline || pty::caught_signal().is_some() {
                    overtime += began.elapsed();
                }
            }
            Ok(())
        };
        feed_all(self).map_err(Error::Io)?;
        let status = session.try_finish(|output| {
            match output {
                Output::Bytes(bytes) => self.receive(bytes.into(), false),
                Output::Stderr(bytes) => self.receive(bytes.into(), true),
                _ => Ok(()),
            }?;
            feed_all(self)
        });
        if self.is_past_limit {
            self.recorder.mark_cut("the program printed more than its limit");
        } else if self.is_repainted {
            self.recorder.mark_cut(pty::REPAINTED);
        }
        self.emit(self.started.elapsed(), Event::Exit).map_err(Error::Io).and(status)
    }

    /// Takes one read from the program, and meanwhile serves the observer.
    fn read(&mut self, until: Instant) -> Result<Progress, Error> {
        loop {
            let wake = self.poll_observer()?.map_or(until, |next_poll| next_poll.min(until));
            let (bytes, is_stderr) = match self.session().read(Some(wake))? {
                Output::Bytes(bytes) => (bytes.into(), false),
                Output::Stderr(bytes) => (bytes.into(), true),
                Output::TimedOut if Instant::now() < until => continue,
                Output::TimedOut => return Ok(Progress::TimedOut),
                Output::Interrupted => return Ok(Progress::Interrupted),
                Output::End => {
                    self.has_ended = true;
                    return Ok(Progress::Ended);
                }
            };
            return self.receive(bytes, is_stderr).map(|()| Progress::Output).map_err(Error::Io);
        }
    }

    /// Passes the observer's size and input on to the program, and says when that is due again.
    fn poll_observer(&mut self) -> Result<Option<Instant>, Error> {
        let has_room = !self.session().has_pending_input();
        let Some(observer) = &mut self.observer else { return Ok(None) };
        if Instant::now() >= self.next_poll {
            if has_room {
                let mut typed = Vec::new();
                let size = observer.poll(&mut typed).map_err(Error::Io)?;
                if let Some(size) = size.filter(|&size| size != self.meter.screen().size()) {
                    self.resize(size)?;
                }
                self.send(&typed)?;
            }
            self.next_poll = Instant::now() + POLL_INTERVAL;
        }
        Ok(Some(self.next_poll))
    }

    fn receive(&mut self, mut bytes: Vec<u8>, is_stderr: bool) -> io::Result<()> {
        let room = self.max_bytes - self.stdout_bytes - self.stderr_bytes;
        if bytes.len() as u64 > room {
            self.is_past_limit = true;
            bytes.truncate(room as usize);
        }
        if is_stderr {
            self.stderr_bytes += bytes.len() as u64;
            return self.emit(self.started.elapsed(), Event::Stderr(&bytes));
        }
        self.stdout_bytes += bytes.len() as u64;
        self.last_output = Instant::now();
        if self.is_measuring {
            self.response.note_output(&bytes);
            self.meter.begin_read(self.time_of_read());
        }
        self.unfed = bytes;
        Ok(())
    }

    /// Gives the screen the waiting output, up to the last whole frame or the time `stop`. Returns its replies.
    fn feed(&mut self, stop: Instant) -> io::Result<Vec<u8>> {
        let (mut unfed, mut replies) = (std::mem::take(&mut self.unfed), Vec::new());
        let mut fed = if self.is_measuring { 0 } else { unfed.len() };
        while fed < unfed.len() {
            fed += self.meter.feed_some(&unfed[fed..], &mut replies).map_err(io::Error::other)?;
            let is_whole = !self.is_in_update();
            self.has_been_whole |= is_whole;
            let is_last_frame = is_whole && may_leave_update_open(&unfed[fed..]);
            if is_last_frame || Instant::now() >= stop || pty::caught_signal().is_some() {
                break;
            }
        }
        self.unfed = unfed.split_off(fed);
        if self.is_fed() {
            self.meter.end_read();
        }
        self.emit(self.time_of_read(), Event::Output(&unfed))?;
        self.last_fed = unfed;
        Ok(replies)
    }

    fn time_of_read(&self) -> Duration {
        self.time_of(self.last_output)
    }

    /// It is as exact as a recording keeps it, so that explaining the recording gives the same result.
    fn time_of(&self, instant: Instant) -> Duration {
        Duration::from_micros((instant - self.started).as_micros() as u64)
    }

    /// Once the program is being ended, it no longer matters whether the observer fails.
    fn emit(&mut self, time: Duration, event: Event<'_>) -> io::Result<()> {
        self.recorder.record(time, event);
        let Some(observer) = &mut self.observer else { return Ok(()) };
        let observed = observer.observe(event, self.observer_deadline);
        if self.session.is_some() { observed } else { Ok(()) }
    }
}

/// The moment that is `time` after `start`. A year stands in for a time that is too long to add.
pub(crate) fn after(start: Instant, time: Duration) -> Instant {
    start + time.min(Duration::from_secs(365 * 86_400))
}

/// A guess, which saves a look at every frame of a flood. If it is wrong, a whole frame may go
/// unseen, but no half frame is seen: only the screen says whether an update is open.
fn may_leave_update_open(output: &[u8]) -> bool {
    let has = |bytes: &[u8]| memmem::find(output, bytes).is_some();
    !has(b"2026l") && !has(b"=2s") && (has(b"2026") || has(b"=1s"))
}
