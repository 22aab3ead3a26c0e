//! Runs a command to its end under a time limit, and says how that went.

use std::io;
use std::time::{Duration, Instant};

use glasstty::screen::Size;
use serde::Serialize;

use crate::pty::{self, Command, ExitStatus, Output, Session};
use crate::recording::CastWriter;
use crate::recording::is_by_a_person;
use crate::run::Meter;

/// A command, and the conditions to run it under.
#[derive(Clone, Debug)]
pub(crate) struct Capture {
    pub(crate) command: Command,
    timeout_ms: Option<u64>,
    pub(crate) mode: Mode,
    /// What to type, each after a delay from the one before.
    pub(crate) input: Vec<(Duration, String)>,
    pub(crate) max_bytes: u64,
    /// The most bytes that the meter gets at a time.
    pub(crate) chunk_size: usize,
}

/// What a capture shows its caller.
pub(crate) enum Happening<'a> {
    Output(&'a [u8]),
    Stderr(&'a [u8]),
    /// A key has been sent to the command.
    Key,
    Resize(Size),
}

impl Happening<'_> {
    pub(crate) fn record(
        &self,
        time: Duration,
        cast: &mut CastWriter<impl io::Write>,
    ) -> io::Result<()> {
        match *self {
            Self::Output(bytes) => cast.output(time, bytes),
            Self::Stderr(_) => Ok(()),
            Self::Key => cast.key(time),
            Self::Resize(size) => cast.resize(time, size),
        }
    }
}

/// Someone at a real terminal, who types into the command.
pub(crate) trait Person {
    /// Adds the terminal's input to `typed`, and gives its size if the command is to follow that.
    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>>;
}

/// How long past a deadline output is still taken in. Only costly output needs that long.
pub(crate) const OVERTIME: Duration = Duration::from_millis(250);
/// How often a person's keys and window are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// How a command's output is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// In a PTY.
    Native,
    /// On pipes, which says nothing of how a real program behaves in a terminal.
    Fixture,
    /// On pipes around the caller's own PTY wrapper, which must prove itself by a handshake.
    Wrapped,
}

/// How a capture went. As JSON, it has the fields of tui-parity's.
///
/// ```
/// use glasstty_host::parity::CaptureSummary;
///
/// fn hung(capture: &CaptureSummary) -> bool {
///     capture.timed_out && capture.stdout_bytes == 0
/// }
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CaptureSummary {
    /// Whether the program started.
    pub spawned: bool,
    /// Why it did not.
    pub spawn_error: Option<String>,
    /// Its exit code, unless a signal ended it.
    pub exit_code: Option<i32>,
    /// The signal that ended it, such as `SIGKILL`.
    pub signal: Option<String>,
    /// Whether it, or the measuring of its output, was stopped for taking too long.
    pub timed_out: bool,
    /// The time that it had.
    pub timeout_ms: Option<u64>,
    /// The time that it took, with the ending of its process group.
    pub duration_ms: u64,
    /// Its output; in a PTY, all of it.
    pub stdout_bytes: u64,
    /// Its standard error, on pipes.
    pub stderr_bytes: u64,
    /// Whether it was stopped for printing too much.
    pub output_limit_exceeded: bool,
    /// Why one of a scenario's steps failed, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_step: Option<String>,
    /// Whether it still ran after the last of those steps, and was ended. That is no bad exit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_ended: bool,
    /// The evidence that it had a terminal.
    pub(crate) tty: Tty,
    /// The steps of input that were not yet due when the program ended.
    #[serde(skip)]
    pub(crate) unsent_steps: usize,
    /// Whether it died of a fault of its own, such as SIGSEGV.
    #[serde(skip)]
    pub(crate) has_crashed: bool,
    /// Whether the console [repainted its output](Session::is_repainted), which fails any verdict.
    #[serde(skip)]
    pub(crate) is_repainted: bool,
}

/// The terminal of a capture.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Tty {
    /// How the output was taken.
    pub(crate) mode: Mode,
    /// `portable-pty`, if a PTY was opened.
    pub(crate) backend: Option<&'static str>,
    /// Whether one was.
    pub(crate) allocated: bool,
    /// Its height.
    pub(crate) rows: u16,
    /// Its width.
    pub(crate) columns: u16,
    /// For a wrapped capture, `verified` or `missing`.
    pub(crate) handshake: Option<&'static str>,
}

impl Capture {
    /// A capture in a PTY, with no input and no time limit.
    pub(crate) fn new(command: Command) -> Self {
        Self {
            command,
            timeout_ms: None,
            mode: Mode::Native,
            input: Vec::new(),
            max_bytes: u64::MAX,
            chunk_size: usize::MAX,
        }
    }

    /// Stops the command after this long.
    pub(crate) fn timeout_ms(&mut self, timeout_ms: u64) -> &mut Self {
        self.timeout_ms = Some(timeout_ms);
        self
    }

    /// Runs the command to its end, the timeout or an interrupt, and then ends its process group.
    ///
    /// The output goes to `meter`, whose replies are typed into the command. Then `take` is shown it,
    /// with the time since the start. A command that cannot start is no error: the summary says so.
    pub(crate) fn run(
        &self,
        meter: &mut Meter,
        person: Option<&mut dyn Person>,
        mut take: impl FnMut(Duration, Happening<'_>, &Meter) -> io::Result<()>,
    ) -> io::Result<CaptureSummary> {
        let began = Instant::now();
        let mut run = Run {
            capture: self,
            began,
            deadline: self.timeout_ms.and_then(|ms| began.checked_add(Duration::from_millis(ms))),
            overtime: Duration::ZERO,
            summary: self.not_started(None),
            meter,
            take: &mut take,
        };
        let session = match self.mode {
            Mode::Native => self.command.spawn(),
            Mode::Fixture | Mode::Wrapped => self.command.spawn_piped(),
        };
        match session.and_then(|session| run.follow(session, person)) {
            Ok(status) => {
                run.summary.note_exit(status, began.elapsed());
                Ok(run.summary)
            }
            Err(pty::Error::Io(error)) => Err(error),
            Err(error @ pty::Error::Unavailable { .. }) => Ok(self.refused(&error.to_string())),
            Err(error) => Ok(self.not_started(Some(error.to_string()))),
        }
    }

    pub(crate) fn refused(&self, reason: &str) -> CaptureSummary {
        self.not_started(Some(format!("native TTY capture refused: {reason}")))
    }

    pub(crate) fn not_started(&self, spawn_error: Option<String>) -> CaptureSummary {
        let (mode, rows, columns) = (self.mode, self.command.size.rows, self.command.size.columns);
        CaptureSummary {
            spawned: false,
            spawn_error,
            exit_code: None,
            signal: None,
            timed_out: false,
            timeout_ms: self.timeout_ms,
            duration_ms: 0,
            stdout_bytes: 0,
            stderr_bytes: 0,
            output_limit_exceeded: false,
            failed_step: None,
            was_ended: false,
            tty: Tty { mode, backend: None, allocated: false, rows, columns, handshake: None },
            unsent_steps: self.input.len(),
            has_crashed: false,
            is_repainted: false,
        }
    }
}

impl CaptureSummary {
    /// For a command that has run.
    pub(crate) fn note_exit(&mut self, status: ExitStatus, duration: Duration) {
        (self.exit_code, self.signal) = (status.code(), status.signal_name());
        self.has_crashed = status.is_crash();
        (self.spawned, self.tty.allocated) = (true, self.tty.mode == Mode::Native);
        self.tty.backend = self.tty.allocated.then_some("portable-pty");
        self.duration_ms = duration.as_millis() as u64;
    }

    /// Whether it has crashed, or has ended by itself other than with code 0.
    pub(crate) fn has_exited_badly(&self) -> bool {
        self.has_crashed || (!self.was_ended && self.exit_code != Some(0))
    }

    /// Why the command did not end by itself, and with code 0 if that is required, as reasons for
    /// a verdict.
    pub(crate) fn failures(&self, requires_exit_code_zero: bool) -> Vec<String> {
        if let Some(error) = &self.spawn_error {
            return vec![format!("spawn failed: {error}")];
        }
        let timeout = self.timeout_ms.filter(|_| self.timed_out);
        let bytes = self.output_limit_exceeded.then_some(self.stdout_bytes + self.stderr_bytes);
        let no_handshake = "PTY wrapper handshake missing: the output lacks the marker with this run's nonce, so nothing shows that the program had a terminal";
        let exit = match (self.exit_code, &self.signal) {
            (_, Some(signal)) => Some(format!("exit code missing: killed by {signal}")),
            (code, None) => code.filter(|&code| code != 0).map(|code| format!("exit code {code}")),
        };
        let failures = [
            timeout.map(|ms| format!("timed out after {ms} ms")),
            bytes.map(|bytes| format!("output limit of {bytes} bytes exceeded")),
            (self.tty.handshake == Some("missing")).then(|| no_handshake.into()),
            self.failed_step.clone(),
            exit.filter(|_| requires_exit_code_zero && self.has_exited_badly()),
            self.is_repainted.then(|| pty::REPAINTED.into()),
        ];
        failures.into_iter().flatten().collect()
    }
}

type Take<'a> = dyn FnMut(Duration, Happening<'_>, &Meter) -> io::Result<()> + 'a;

struct Run<'a> {
    capture: &'a Capture,
    began: Instant,
    deadline: Option<Instant>,
    /// The time that measuring has taken since the deadline, or since an interrupt.
    overtime: Duration,
    summary: CaptureSummary,
    meter: &'a mut Meter,
    take: &'a mut Take<'a>,
}

impl Run<'_> {
    fn follow(
        &mut self,
        mut session: Session,
        mut person: Option<&mut dyn Person>,
    ) -> Result<ExitStatus, pty::Error> {
        let (mut steps, mut last_step) = (self.capture.input.as_slice(), Instant::now());
        let mut next_poll = person.is_some().then(Instant::now);
        while !self.summary.timed_out && !self.summary.output_limit_exceeded {
            let due = steps.first().and_then(|(delay, _)| last_step.checked_add(*delay));
            let mut typed = Vec::new();
            if steps.is_empty() {
                session.close_input();
            }
            match session.read(self.deadline.into_iter().chain(due).chain(next_poll).min())? {
                Output::End | Output::Interrupted => break,
                Output::TimedOut if self.is_late() => {
                    // A program that has exited is not late because a descendant holds its output.
                    self.summary.timed_out = session.exit_status()?.is_none();
                    break;
                }
                Output::TimedOut if person.is_some() => {
                    next_poll = Some(Instant::now() + POLL_INTERVAL);
                    if !session.has_pending_input() {
                        let size =
                            person.as_mut().map_or(Ok(None), |person| person.poll(&mut typed));
                        self.follow_size(size.map_err(pty::Error::Io)?, &mut session)?;
                        self.note_input(&mut typed).map_err(pty::Error::Io)?;
                    }
                }
                Output::TimedOut => {
                    typed.extend(steps.split_off_first().map_or("", |(_, data)| data).bytes());
                    self.note_input(&mut typed).map_err(pty::Error::Io)?;
                    last_step = Instant::now();
                    self.summary.unsent_steps -= usize::from(session.exit_status()?.is_none());
                }
                output => self.take(output, &mut typed).map_err(pty::Error::Io)?,
            }
            session.write_unless_full(&typed)?;
        }
        self.summary.is_repainted = session.is_repainted();
        session.try_finish(|output| self.take(output, &mut Vec::new()))
    }

    fn follow_size(&mut self, size: Option<Size>, session: &mut Session) -> Result<(), pty::Error> {
        let Some(size) = size.filter(|&size| size != self.meter.screen().size()) else {
            return Ok(());
        };
        self.meter.resize(size).map_err(|error| pty::Error::Io(io::Error::other(error)))?;
        (self.take)(self.began.elapsed(), Happening::Resize(size), self.meter)
            .map_err(pty::Error::Io)?;
        session.resize(size)
    }

    fn note_input(&mut self, typed: &mut [u8]) -> io::Result<()> {
        if self.meter.screen().options().ignores_updates {
            super::local_terminal::deny_updates(typed);
        }
        if typed.is_empty() || !is_by_a_person(typed) {
            return Ok(());
        }
        self.meter.note_key();
        (self.take)(self.began.elapsed(), Happening::Key, self.meter)
    }

    fn take(&mut self, output: Output<'_>, replies: &mut Vec<u8>) -> io::Result<()> {
        let summary = &mut self.summary;
        let room = self.capture.max_bytes - summary.stdout_bytes - summary.stderr_bytes;
        let (bytes, count, stream): (_, _, fn(_) -> _) = match output {
            Output::Bytes(bytes) => (bytes, &mut summary.stdout_bytes, Happening::Output),
            Output::Stderr(bytes) => (bytes, &mut summary.stderr_bytes, Happening::Stderr),
            _ => return Ok(()),
        };
        let kept = &bytes[..room.min(bytes.len() as u64) as usize];
        *count += kept.len() as u64;
        summary.output_limit_exceeded |= kept.len() < bytes.len();
        // As exact as a recording keeps it, so that explaining that gives the same.
        let time = Duration::from_micros(self.began.elapsed().as_micros() as u64);
        if let Output::Bytes(_) = output {
            self.meter.begin_read(time);
            kept.chunks(self.capture.chunk_size)
                .try_for_each(|chunk| self.measure(chunk, replies))?;
            self.meter.end_read();
        }
        (self.take)(time, stream(kept), self.meter)
    }

    /// The system holds enough output to keep a large screen busy for a minute. So this has to
    /// keep to the time limit too, and what it leaves unmeasured makes the capture a late one.
    fn measure(&mut self, mut bytes: &[u8], replies: &mut Vec<u8>) -> io::Result<()> {
        while !bytes.is_empty() && self.overtime < OVERTIME {
            let began = Instant::now();
            bytes = &bytes[self.meter.feed_some(bytes, replies).map_err(io::Error::other)?..];
            if self.is_late() || pty::caught_signal().is_some() {
                self.overtime += began.elapsed();
            }
        }
        self.summary.timed_out |= !bytes.is_empty() && self.is_late();
        Ok(())
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|end| end <= Instant::now())
    }
}
