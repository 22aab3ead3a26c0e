//! The descriptors and the process group, on Unix.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use filedescriptor::FileDescriptor;
use portable_pty::MasterPty;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};
use rustix::termios::{self, LocalModes, OptionalActions};

use super::ExitStatus;
use super::session::Received;

/// Descriptors that never block: a terminal's one, twice, or three pipes.
///
/// portable-pty's own writer is not used: dropping it types a newline and ^D into the program.
pub(super) struct Channel {
    input: Option<OwnedFd>,
    /// Standard output and standard error. A pipe is dropped at its end.
    outputs: [Option<OwnedFd>; 2],
    /// The output that is read first. They take turns, so that neither starves the other.
    turn: usize,
    /// Whether a key on our own standard input ends a wait, and whether one has ended the last.
    pub(super) wakes_for_keys: bool,
    has_keys: bool,
}

impl Channel {
    pub(super) fn new(master: &dyn MasterPty) -> anyhow::Result<Self> {
        let raw = master.as_raw_fd().ok_or_else(|| anyhow::anyhow!("it has no descriptor"))?;
        let descriptor = FileDescriptor::dup(&raw)?;
        let copy = || descriptor.as_fd().try_clone_to_owned().map(Some);
        Ok(Self::of(copy()?, [copy()?, None])?)
    }

    pub(super) fn piped(child: &mut Child) -> io::Result<Self> {
        let outputs = [child.stdout.take().map(Into::into), child.stderr.take().map(Into::into)];
        Self::of(child.stdin.take().map(Into::into), outputs)
    }

    fn of(input: Option<OwnedFd>, outputs: [Option<OwnedFd>; 2]) -> io::Result<Self> {
        for descriptor in outputs.iter().chain([&input]).flatten() {
            rustix::io::ioctl_fionbio(descriptor, true)?;
        }
        Ok(Self { input, outputs, turn: 0, wakes_for_keys: false, has_keys: false })
    }

    /// Sends as much of `input` as is taken now.
    pub(super) fn send(&mut self, input: &mut VecDeque<u8>) -> io::Result<()> {
        while !input.is_empty() {
            let write = |descriptor| rustix::io::write(descriptor, input.as_slices().0);
            match self.input.as_ref().map_or(Err(Errno::PIPE), write) {
                Ok(0) | Err(Errno::AGAIN | Errno::INTR) => break,
                Ok(len) => drop(input.drain(..len)),
                // Nobody is left to read it.
                Err(Errno::IO | Errno::PIPE) => input.clear(),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    /// Sends input, and reads what comes within `wait`.
    pub(super) fn exchange(
        &mut self,
        input: &mut VecDeque<u8>,
        buffer: &mut [u8],
        wait: Duration,
    ) -> io::Result<Received> {
        let writable = self.input.iter().filter(|_| !input.is_empty());
        let readable = self.outputs.iter().flatten().map(|output| (output, PollFlags::IN));
        let events = readable.chain(writable.map(|input| (input, PollFlags::OUT)));
        let mut events = Vec::from_iter(events.map(|(fd, events)| PollFd::new(fd, events)));
        if events.is_empty() {
            return Ok(Received::Closed);
        }
        // No more keys are wanted while some wait to be sent.
        let keyboard = (self.wakes_for_keys && input.is_empty()).then(io::stdin);
        events.extend(keyboard.iter().map(|keyboard| PollFd::new(keyboard, PollFlags::IN)));
        let polled = poll(&mut events, Some(&wait.try_into().map_err(io::Error::other)?));
        let is_ready = |event: &PollFd<'_>| event.revents().contains(PollFlags::IN);
        self.has_keys = keyboard.is_some() && events.last().is_some_and(is_ready);
        match polled {
            Ok(_) | Err(Errno::INTR) => self.send(input)?,
            Err(error) => return Err(error.into()),
        }
        self.turn ^= 1;
        for index in [self.turn, self.turn ^ 1] {
            let Some(output) = &self.outputs[index] else { continue };
            match rustix::io::read(output, &mut *buffer) {
                Ok(0) => self.outputs[index] = None,
                Ok(len) if index == 0 => return Ok(Received::Stdout(len)),
                Ok(len) => return Ok(Received::Stderr(len)),
                Err(Errno::AGAIN | Errno::INTR) => {}
                // Linux says this of a terminal whose other end is closed, and may be opened again.
                Err(Errno::IO) => return Ok(Received::Closed),
                Err(error) => return Err(error.into()),
            }
        }
        let is_open = self.outputs.iter().any(Option::is_some);
        Ok(if is_open { Received::Nothing } else { Received::Closed })
    }

    pub(super) fn has_keys(&self) -> bool {
        self.has_keys
    }

    /// A PTY passes the program's output on.
    pub(super) fn is_repainted(&self) -> bool {
        false
    }

    pub(super) fn is_raw(&self) -> bool {
        let settings = self.input.as_ref().and_then(|input| termios::tcgetattr(input).ok());
        settings.is_some_and(|settings| !settings.local_modes.contains(LocalModes::ICANON))
    }

    pub(super) fn stop_echo(&self) -> io::Result<()> {
        let Some(terminal) = &self.input else { return Ok(()) };
        let mut settings = termios::tcgetattr(terminal)?;
        settings.local_modes -= LocalModes::ECHO;
        Ok(termios::tcsetattr(terminal, OptionalActions::Now, &settings)?)
    }
}

/// Only the program's end of a terminal tells what waits there.
pub(super) fn has_unread_input(master: &(dyn MasterPty + Send)) -> bool {
    let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let end = master.tty_name().and_then(|name| rustix::fs::open(name, flags, Mode::empty()).ok());
    end.is_some_and(|end| {
        super::console::is_ready(&end, filedescriptor::POLLIN, Duration::ZERO).unwrap_or(false)
    })
}

/// Makes a new file one that only its owner can read.
pub(crate) fn keep_private(options: &mut OpenOptions) -> &mut OpenOptions {
    options.mode(0o600)
}

/// Takes an existing file away from everyone but its owner. A device or a pipe is left as it is.
pub(crate) fn make_private(file: &File) -> io::Result<()> {
    let metadata = file.metadata()?;
    if metadata.is_file() && metadata.permissions().mode() & 0o077 != 0 {
        // A file system without modes, such as FAT, refuses this.
        let _as_private_as_it_can_be = file.set_permissions(fs::Permissions::from_mode(0o600));
    }
    Ok(())
}

/// The program's end of a terminal.
fn open_slave(master: &dyn MasterPty) -> anyhow::Result<OwnedFd> {
    let name = master.tty_name().ok_or_else(|| anyhow::anyhow!("its terminal has no name"))?;
    Ok(rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?)
}

/// Gives a terminal the settings of the one on our standard output, such as its erase key.
pub(super) fn copy_our_settings(master: &dyn MasterPty) -> anyhow::Result<()> {
    let settings = termios::tcgetattr(io::stdout())?;
    Ok(termios::tcsetattr(open_slave(master)?, OptionalActions::Now, &settings)?)
}

/// Starts a program in a terminal as portable-pty does. Unlike that, it can leave the program our
/// standard input and our standard error.
#[expect(unsafe_code, reason = "only a child can make a terminal its own, between fork and exec")]
pub(super) fn spawn_keeping(
    master: &dyn MasterPty,
    mut command: Command,
    [keeps_stdin, keeps_stderr]: [bool; 2],
) -> anyhow::Result<Box<dyn portable_pty::Child + Send + Sync>> {
    let terminal = open_slave(master)?;
    command.stdout(terminal.try_clone()?);
    if !keeps_stdin {
        command.stdin(terminal.try_clone()?);
    }
    if !keeps_stderr {
        command.stderr(terminal.try_clone()?);
    }
    // SAFETY: The closure only makes two system calls. It neither allocates nor takes a lock.
    unsafe {
        command.pre_exec(move || {
            process::setsid()?;
            Ok(process::ioctl_tiocsctty(&terminal)?)
        });
    }
    Ok(Box::new(command.spawn()?))
}

pub(super) fn lead_new_group(command: &mut Command) {
    command.process_group(0);
}

pub(super) fn replace_this_process(command: &mut Command) -> io::Error {
    command.exec()
}

/// The program, which leads its process group.
///
/// It is reaped only after the group has been signalled: until then its number cannot be reused.
pub(super) struct Process {
    /// portable-pty's own methods hide the signal of an exit, and kill only the leader.
    child: Child,
    status: Option<ExitStatus>,
    is_reaped: bool,
    never_executed: bool,
}

impl Process {
    pub(super) fn new(child: Box<dyn portable_pty::Child + Send + Sync>) -> io::Result<Self> {
        let child: Box<dyn portable_pty::Child> = child;
        let child =
            child.downcast::<Child>().map_err(|_| io::Error::other("unknown kind of child"))?;
        Ok(Self { child: *child, status: None, is_reaped: false, never_executed: false })
    }

    pub(super) fn peek(&mut self) -> io::Result<Option<ExitStatus>> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if self.status.is_none()
            && let Some(status) = process::waitid(WaitId::Pid(self.pid()), peek)?
            // macOS also reports a stop here.
            && (status.exited() || status.killed() || status.dumped())
        {
            let signal = status.terminating_signal();
            self.never_executed =
                signal == Some(Signal::ABORT.as_raw()) && is_still_a_fork(self.child.id());
            self.status = Some(ExitStatus { code: status.exit_status(), signal });
        }
        Ok(self.status)
    }

    pub(super) fn is_stopped(&self) -> bool {
        let news = process::waitid(
            WaitId::Pid(self.pid()),
            WaitIdOptions::STOPPED | WaitIdOptions::NOHANG,
        );
        news.is_ok_and(|status| status.is_some_and(|status| status.stopped()))
    }

    pub(super) fn reap(&mut self) -> io::Result<Option<ExitStatus>> {
        if self.peek()?.is_some() {
            self.child.wait()?;
            self.is_reaped = true;
        }
        Ok(self.status)
    }

    /// portable-pty closes the pipe on which a failed `exec` is reported, so the child aborts.
    pub(super) fn never_executed(&self) -> bool {
        self.never_executed
    }

    /// The program has not been reaped, so its number is still its own.
    pub(super) fn signal(&mut self, signal: super::Signal) -> io::Result<()> {
        const SIGNALS: [Signal; super::signal::NAMES.len()] = [
            Signal::HUP,
            Signal::INT,
            Signal::QUIT,
            Signal::TERM,
            Signal::KILL,
            Signal::USR1,
            Signal::USR2,
            Signal::PIPE,
            Signal::ALARM,
            Signal::WINCH,
            Signal::TSTP,
            Signal::STOP,
            Signal::CONT,
        ];
        Ok(process::kill_process(self.pid(), SIGNALS[signal.0])?)
    }

    pub(super) fn signal_group(&mut self, force: bool) {
        // After the leader is reaped, only a living member keeps the number from being reused.
        if !self.is_reaped || self.group_is_alive() {
            let signal = if force { Signal::KILL } else { Signal::TERM };
            // A stopped process acts on SIGTERM only once it runs again.
            for signal in [signal, Signal::CONT] {
                let _may_be_gone = process::kill_process_group(self.pid(), signal);
            }
        }
    }

    pub(super) fn group_is_alive(&self) -> bool {
        process::test_kill_process_group(self.pid()).is_ok()
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }
}

/// Whether Linux says that the process has forked but not executed anything. Elsewhere, false.
fn is_still_a_fork(pid: u32) -> bool {
    const PF_FORKNOEXEC: u32 = 0x40;
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let flags = stat.rsplit_once(')').and_then(|(_, fields)| fields.split_whitespace().nth(6));
    flags
        .and_then(|flags| flags.parse::<u32>().ok())
        .is_some_and(|flags| flags & PF_FORKNOEXEC != 0)
}

/// Names the common cause of a failed `exec` before it happens: a `#!` line that leads nowhere.
pub(super) fn check_interpreter(program: &Path, directory: &Path) -> Result<(), String> {
    let mut start = Vec::new();
    let _need_not_be_readable =
        File::open(program).and_then(|file| file.take(256).read_to_end(&mut start));
    let line = start.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    let mut words = line.unwrap_or_default().split(|byte| b" \t".contains(byte));
    let Some(word) = words.find(|word| !word.is_empty()) else { return Ok(()) };
    let interpreter = Path::new(OsStr::from_bytes(word));
    if which::which(directory.join(interpreter)).is_ok() {
        return Ok(());
    }
    let hint = if word.ends_with(b"\r") { "; the script has Windows line endings" } else { "" };
    Err(format!("its interpreter {interpreter:?} is missing or not executable{hint}"))
}
