//! A running program and its terminal.

use std::collections::VecDeque;
use std::process::Child;
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use portable_pty::{MasterPty, PtyPair, PtySize, SlavePty};

use super::platform::{self, Channel, Process};
use super::{Error, ExitStatus, caught_signal};
use glasstty::screen::{Options, Screen, Size};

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
/// macOS and the BSDs can drop unread output when the program's end of the terminal is last closed.
/// Linux keeps it, and there the end of output is the quickest news of an exit.
const HOLDS_SLAVE: bool = cfg!(all(unix, not(target_os = "linux")));

/// A program in a pseudo-terminal. Dropping it ends the program's whole process group.
///
/// The program blocks when nobody takes its output, so keep calling [`read`](Self::read).
pub struct Session {
    program: String,
    /// `None` for pipes.
    master: Option<Box<dyn MasterPty + Send>>,
    /// The program's end, while we hold it open. Meanwhile the output has no end.
    slave: Option<Box<dyn SlavePty + Send>>,
    pub(super) channel: Channel,
    process: Process,
    input: VecDeque<u8>,
    closes_input: bool,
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
    /// Its standard error. Only this crate starts a program on pipes, where that is apart.
    #[doc(hidden)]
    Stderr(&'a [u8]),
    /// The deadline has passed.
    TimedOut,
    /// This process has [caught a signal](super::catch_interrupts) that asks it to stop.
    Interrupted,
    /// The program has exited, and all its output has been read.
    End,
}

/// What a channel has put into the buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Received {
    Nothing,
    Stdout(usize),
    Stderr(usize),
    Closed,
}

impl Received {
    fn len(self) -> usize {
        if let Self::Stdout(len) | Self::Stderr(len) = self { len } else { 0 }
    }

    fn output(self, buffer: &[u8]) -> Output<'_> {
        match self {
            Self::Stderr(len) => Output::Stderr(&buffer[..len]),
            _ => Output::Bytes(&buffer[..self.len()]),
        }
    }
}

impl Session {
    /// Opens a terminal, and has `spawn` start the program in it.
    pub(super) fn start(
        program: String,
        size: Size,
        echoes: bool,
        spawn: impl FnOnce(&PtyPair) -> anyhow::Result<Box<dyn portable_pty::Child + Send + Sync>>,
    ) -> Result<Self, Error> {
        let pair = open(size)?;
        let channel = Channel::new(&*pair.master).map_err(unavailable)?;
        if !echoes {
            channel.stop_echo().map_err(Error::Io)?;
        }
        let child = match spawn(&pair) {
            Ok(child) => child,
            Err(error) => return Err(Error::Spawn { program, reason: format!("{error:#}") }),
        };
        let process = Process::new(child).map_err(Error::Io)?;
        let mut session = Self::new(program, Some(pair.master), channel, process);
        // This module's own tests hold it everywhere.
        session.slave = (HOLDS_SLAVE || cfg!(test)).then_some(pair.slave);
        Ok(session)
    }

    pub(super) fn start_piped(program: String, mut child: Child) -> Result<Self, Error> {
        let channel = Channel::piped(&mut child).map_err(Error::Io)?;
        Ok(Self::new(program, None, channel, Process::new(Box::new(child)).map_err(Error::Io)?))
    }

    fn new(
        program: String,
        master: Option<Box<dyn MasterPty + Send>>,
        channel: Channel,
        process: Process,
    ) -> Self {
        Self {
            program,
            master,
            slave: None,
            channel,
            process,
            input: VecDeque::new(),
            closes_input: false,
            buffer: vec![0; BUFFER_BYTES],
            last_exit_check: Instant::now(),
            drain: None,
            stopped: false,
        }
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
            } else if caught_signal().is_some() && !self.stopped {
                return Ok(Output::Interrupted);
            } else if left.is_zero() {
                return Ok(Output::TimedOut);
            }
            let wait = left.min(EXIT_CHECK_INTERVAL);
            let received = self.exchange(wait).map_err(Error::Io)?;
            match &mut self.drain {
                Some((time, _)) if received == Received::Closed => *time = Duration::ZERO,
                Some(_) if received == Received::Nothing && self.slave.is_some() => {
                    self.slave = None
                }
                Some((time, bytes)) => {
                    *time = time.saturating_sub(began.elapsed().min(wait));
                    *bytes = bytes.saturating_sub(received.len());
                }
                None if received.len() > 0
                    && began - self.last_exit_check < EXIT_CHECK_INTERVAL => {}
                None => self.check_exit().map_err(Error::Io)?,
            }
            if received.len() > 0 {
                return Ok(received.output(&self.buffer));
            } else if self.channel.has_keys() && !self.stopped {
                return Ok(Output::TimedOut);
            } else if received == Received::Closed && self.drain.is_none() {
                // An exit normally follows within microseconds.
                thread::sleep(pause.min(wait));
                pause = wait.min(pause * 2);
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

    /// Types replies, or drops them if too many wait: a program that never reads them does not need more.
    pub(crate) fn write_unless_full(&mut self, input: &[u8]) -> Result<(), Error> {
        match self.write(input) {
            Err(Error::InputFull) => Ok(()),
            written => written,
        }
    }

    /// Closes a piped standard input, once what is waiting has been sent. A terminal stays open.
    pub(crate) fn close_input(&mut self) {
        self.closes_input = self.master.is_none();
    }

    /// Changes the terminal's size, which the program learns by SIGWINCH.
    pub fn resize(&mut self, size: Size) -> Result<(), Error> {
        let resized = self.master.as_ref().map_or(Ok(()), |master| master.resize(pty_size(size)));
        resized.map_err(|error| Error::Io(io::Error::other(error)))
    }

    pub(crate) fn signal(&mut self, signal: super::Signal) -> Result<(), Error> {
        self.process.signal(signal).map_err(Error::Io)
    }

    /// Whether a signal has stopped the program since the last call.
    #[cfg(unix)]
    pub(crate) fn is_stopped(&self) -> bool {
        self.process.is_stopped()
    }

    /// Whether the output is the console's rendering of the program's screen, in place of what the
    /// program wrote. The screen is then right, but no count of redraws is. Ask after some output.
    pub(crate) fn is_repainted(&self) -> bool {
        self.channel.is_repainted()
    }

    /// Whether the program takes its input key by key, not in lines.
    pub(crate) fn is_raw(&self) -> bool {
        self.channel.is_raw()
    }

    /// Whether some input has yet to be sent to the terminal.
    pub(crate) fn has_pending_input(&self) -> bool {
        !self.input.is_empty()
    }

    /// Whether the program has yet to read something that it could.
    pub(crate) fn has_unread_input(&self) -> bool {
        self.has_pending_input() || self.master.as_deref().is_some_and(platform::has_unread_input)
    }

    /// How the program ended, if it has. The rest of its group is left running.
    pub(crate) fn exit_status(&mut self) -> Result<Option<ExitStatus>, Error> {
        let status = self.process.peek().map_err(Error::Io)?;
        if self.process.never_executed() {
            let reason = "the system refused to execute it; is its loader or interpreter missing?";
            return Err(Error::Spawn { program: self.program.clone(), reason: reason.into() });
        }
        Ok(status)
    }

    /// Ends whatever is left of the process group, and says how the program ended.
    ///
    /// The group gets SIGTERM, and after a second SIGKILL. Input that is still waiting is dropped,
    /// and `last_output` gets all the output that has not been read. A program that the system
    /// refused to execute shows only now, as [`Error::Spawn`].
    pub fn finish(mut self, mut last_output: impl FnMut(Output<'_>)) -> Result<ExitStatus, Error> {
        let status = self.stop(&mut last_output).map_err(Error::Io)?;
        while let output @ (Output::Bytes(_) | Output::Stderr(_)) = self.read(None)? {
            last_output(output);
        }
        self.exit_status().map(|_| status)
    }

    /// Finishes with a `last_output` that can fail. It then gets no more, but the group is still ended.
    pub(crate) fn try_finish(
        self,
        mut last_output: impl FnMut(Output<'_>) -> io::Result<()>,
    ) -> Result<ExitStatus, Error> {
        let mut taken = Ok(());
        let status = self.finish(|output| {
            if taken.is_ok() {
                taken = last_output(output);
            }
        })?;
        taken.map(|()| status).map_err(Error::Io)
    }

    fn exchange(&mut self, wait: Duration) -> io::Result<Received> {
        if self.closes_input && self.input.is_empty() {
            self.channel.close_input();
        }
        self.channel.exchange(&mut self.input, &mut self.buffer, wait)
    }

    fn check_exit(&mut self) -> io::Result<()> {
        self.last_exit_check = Instant::now();
        if self.process.peek()?.is_some() {
            self.drain = Some((DRAIN_TIME, DRAIN_BYTES));
        }
        Ok(())
    }

    fn stop(&mut self, output: &mut dyn FnMut(Output<'_>)) -> io::Result<ExitStatus> {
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
                match self.exchange(wait) {
                    Ok(Received::Nothing) => {}
                    Ok(Received::Closed) | Err(_) => thread::sleep(wait),
                    Ok(received) => output(received.output(&self.buffer)),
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

pub(crate) fn check_available() -> Result<(), Error> {
    open(Size::default()).map(drop)
}

fn open(size: Size) -> Result<PtyPair, Error> {
    portable_pty::native_pty_system().openpty(pty_size(size)).map_err(unavailable)
}

fn unavailable(error: anyhow::Error) -> Error {
    Error::Unavailable { reason: format!("{error:#}") }
}

/// The pixels are those that a screen reports until its host sets another size of cell.
fn pty_size(Size { rows, columns, .. }: Size) -> PtySize {
    let [width, height] = Screen::on_heap(Size::default(), Options::FIRMWARE).cell_size();
    let (pixel_width, pixel_height) = (columns.saturating_mul(width), rows.saturating_mul(height));
    PtySize { rows, cols: columns, pixel_width, pixel_height }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::pty::Command;

    #[test]
    fn a_held_slave_is_let_go_after_the_exit_and_the_last_output() {
        let mut session = Command::new("echo").args(["last"]).spawn().unwrap();
        while session.exit_status().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        assert!(session.slave.is_some());
        let mut output = Vec::new();
        while let Output::Bytes(bytes) = session.read(None).unwrap() {
            output.extend_from_slice(bytes);
        }
        assert!(session.slave.is_none() && output == b"last\r\n");
    }
}
