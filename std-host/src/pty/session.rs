//! A running program and its terminal.

use std::collections::VecDeque;
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use portable_pty::{CommandBuilder, MasterPty, PtySize};

use super::Error;
use super::platform::{Channel, Process};
use glasstty::screen::Size;

const BUFFER_BYTES: usize = 64 << 10;
const MAX_PENDING_INPUT: usize = 16 << 20;
/// Output wakes a read at once, but an exit is noticed only by looking.
const EXIT_CHECK_INTERVAL: Duration = Duration::from_millis(10);
/// A descendant can hold the terminal open for ever, so after the exit a read waits this long in
/// all, and takes this much: far more than the kernel can still hold of the program's own output.
const DRAIN_TIME: Duration = Duration::from_millis(250);
const DRAIN_BYTES: usize = 1 << 20;
/// From SIGTERM to SIGKILL, and from there to giving up.
const GRACE: Duration = Duration::from_secs(1);

/// A program in a pseudo-terminal. Dropping it ends the program's whole process group.
///
/// The program blocks when nobody takes its output, so keep calling [`read`](Self::read).
pub struct Session {
    program: String,
    master: Box<dyn MasterPty + Send>,
    channel: Channel,
    process: Process,
    input: VecDeque<u8>,
    buffer: Vec<u8>,
    last_exit_check: Instant,
    /// Once the program has exited: the time and the bytes that reads may still take.
    drain: Option<(Duration, usize)>,
    stopped: bool,
}

/// What a read came to.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output<'a> {
    /// The program's next bytes, as the terminal's driver passed them on.
    Bytes(&'a [u8]),
    /// The deadline has passed.
    TimedOut,
    /// The program has exited, and all its output has been read.
    End,
}

/// How a program ended: with a code, or by a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExitStatus {
    pub(super) code: Option<i32>,
    pub(super) signal: Option<i32>,
}

impl ExitStatus {
    /// The exit code, unless a signal ended the program.
    pub fn code(&self) -> Option<i32> {
        self.code
    }

    /// The number of the signal that ended the program, if one did.
    pub fn signal(&self) -> Option<i32> {
        self.signal
    }
}

impl Session {
    pub(super) fn start(
        program: String,
        command: CommandBuilder,
        size: Size,
    ) -> Result<Self, Error> {
        let unavailable = |error| Error::Unavailable { reason: format!("{error:#}") };
        let pair =
            portable_pty::native_pty_system().openpty(pty_size(size)).map_err(unavailable)?;
        let channel = Channel::new(&*pair.master).map_err(unavailable)?;
        let child = match pair.slave.spawn_command(command) {
            Ok(child) => child,
            Err(error) => return Err(Error::Spawn { program, reason: format!("{error:#}") }),
        };
        // While we hold the program's end, its output has no end.
        drop(pair.slave);
        Ok(Self {
            program,
            master: pair.master,
            channel,
            process: Process::new(child).map_err(Error::Io)?,
            input: VecDeque::new(),
            buffer: vec![0; BUFFER_BYTES],
            last_exit_check: Instant::now(),
            drain: None,
            stopped: false,
        })
    }

    /// Waits for output, and meanwhile sends the input that is waiting.
    ///
    /// A deadline that has passed wins over output, so a flood cannot starve it.
    pub fn read(&mut self, deadline: Option<Instant>) -> Result<Output<'_>, Error> {
        let mut pause = Duration::from_micros(50);
        loop {
            let began = Instant::now();
            let left = deadline
                .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(began));
            if matches!(self.drain, Some((Duration::ZERO, _) | (_, 0))) {
                return Ok(Output::End);
            } else if left.is_zero() {
                return Ok(Output::TimedOut);
            }
            let wait = left.min(EXIT_CHECK_INTERVAL);
            let read = self
                .channel
                .exchange(&mut self.input, &mut self.buffer, wait)
                .map_err(Error::Io)?;
            match (&mut self.drain, read) {
                (Some((time, _)), Some(0)) => *time = Duration::ZERO,
                (Some((time, bytes)), _) => {
                    *time = time.saturating_sub(began.elapsed().min(wait));
                    *bytes = bytes.saturating_sub(read.unwrap_or(0));
                }
                (None, Some(1..)) if began - self.last_exit_check < EXIT_CHECK_INTERVAL => {}
                (None, _) => self.check_exit().map_err(Error::Io)?,
            }
            match read {
                Some(len @ 1..) => return Ok(Output::Bytes(&self.buffer[..len])),
                // The terminal is closed, which an exit normally follows within microseconds.
                Some(0) if self.drain.is_none() => {
                    thread::sleep(pause.min(wait));
                    pause = wait.min(pause * 2);
                }
                _ => {}
            }
        }
    }

    /// Types `input`. It never blocks: what the program is not ready for goes out during reads.
    ///
    /// Until the program puts its terminal in raw mode, the terminal echoes the input, and cuts
    /// lines at about 4,096 bytes.
    pub fn write(&mut self, input: &[u8]) -> Result<(), Error> {
        if self.input.len() + input.len() > MAX_PENDING_INPUT {
            return Err(Error::InputFull);
        }
        self.input.extend(input);
        self.channel.send(&mut self.input).map_err(Error::Io)
    }

    /// Changes the terminal's size, which the program learns by SIGWINCH.
    pub fn resize(&mut self, size: Size) -> Result<(), Error> {
        self.master.resize(pty_size(size)).map_err(|error| Error::Io(io::Error::other(error)))
    }

    /// Ends whatever is left of the process group, and says how the program ended.
    ///
    /// The group gets SIGTERM, and after a second SIGKILL. Input that is still waiting is dropped,
    /// and `last_output` gets all the output that has not been read. A program that the system
    /// refused to execute shows only now, as [`Error::Spawn`].
    pub fn finish(mut self, mut last_output: impl FnMut(&[u8])) -> Result<ExitStatus, Error> {
        let status = self.stop(&mut last_output).map_err(Error::Io)?;
        while let Output::Bytes(bytes) = self.read(None)? {
            last_output(bytes);
        }
        if self.process.never_executed() {
            let reason = "the system refused to execute it; is its loader or interpreter missing?";
            return Err(Error::Spawn { program: self.program.clone(), reason: reason.into() });
        }
        Ok(status)
    }

    fn check_exit(&mut self) -> io::Result<()> {
        self.last_exit_check = Instant::now();
        if self.process.has_exited()? {
            self.drain = Some((DRAIN_TIME, DRAIN_BYTES));
        }
        Ok(())
    }

    fn stop(&mut self, output: &mut dyn FnMut(&[u8])) -> io::Result<ExitStatus> {
        self.stopped = true;
        self.input.clear();
        for force in [false, true] {
            self.process.signal_group(force);
            let began = Instant::now();
            while began.elapsed() < GRACE {
                if let Some(status) = self.process.reap()?
                    && !self.process.group_is_alive()
                {
                    return Ok(status);
                }
                // A program may print as it exits, and must not block on that.
                let wait = Duration::from_millis(1);
                match self.channel.exchange(&mut self.input, &mut self.buffer, wait) {
                    Ok(Some(len @ 1..)) => output(&self.buffer[..len]),
                    Ok(None) => {}
                    Ok(Some(0)) | Err(_) => thread::sleep(wait),
                }
            }
        }
        self.process.reap()?.ok_or_else(|| io::Error::other("the program cannot be killed"))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !self.stopped {
            let _nobody_to_tell = self.stop(&mut |_| {});
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("program", &self.program).finish_non_exhaustive()
    }
}

fn pty_size(size: Size) -> PtySize {
    PtySize { rows: size.rows, cols: size.columns, ..PtySize::default() }
}
