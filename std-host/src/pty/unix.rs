//! The terminal's descriptor and the process group, on Unix.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Child;
use std::time::Duration;

use filedescriptor::FileDescriptor;
use portable_pty::MasterPty;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

use super::ExitStatus;

/// Both directions over one descriptor that never blocks.
///
/// portable-pty's own writer is not used: dropping it types a newline and ^D into the program.
pub(super) struct Channel(FileDescriptor);

impl Channel {
    pub(super) fn new(master: &dyn MasterPty) -> anyhow::Result<Self> {
        let raw = master.as_raw_fd().ok_or_else(|| anyhow::anyhow!("it has no descriptor"))?;
        let mut descriptor = FileDescriptor::dup(&raw)?;
        descriptor.set_non_blocking(true)?;
        Ok(Self(descriptor))
    }

    /// Sends as much of `input` as the terminal takes now.
    pub(super) fn send(&mut self, input: &mut VecDeque<u8>) -> io::Result<()> {
        while !input.is_empty() {
            match rustix::io::write(&self.0, input.as_slices().0) {
                Ok(0) | Err(Errno::AGAIN | Errno::INTR) => break,
                Ok(len) => drop(input.drain(..len)),
                // Nobody is left to read it.
                Err(Errno::IO) => input.clear(),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// Sends input, and reads what comes within `wait`. A length of zero is the end of output.
    pub(super) fn exchange(
        &mut self,
        input: &mut VecDeque<u8>,
        buffer: &mut [u8],
        wait: Duration,
    ) -> io::Result<Option<usize>> {
        let events = if input.is_empty() { PollFlags::IN } else { PollFlags::IN | PollFlags::OUT };
        let wait = wait.try_into().map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(&self.0, events)], Some(&wait)) {
            Ok(_) | Err(Errno::INTR) => self.send(input)?,
            Err(error) => return Err(error.into()),
        }
        match rustix::io::read(&self.0, buffer) {
            Ok(len) => Ok(Some(len)),
            Err(Errno::AGAIN | Errno::INTR) => Ok(None),
            // Linux says this, not end of file, once the other end is closed.
            Err(Errno::IO) => Ok(Some(0)),
            Err(error) => Err(error.into()),
        }
    }
}

/// The program, which leads its process group.
///
/// It is reaped only after the group has been signalled: until then its number cannot be reused.
pub(super) struct Process {
    /// portable-pty's own methods hide the signal of an exit, and kill only the leader.
    child: Child,
    status: Option<ExitStatus>,
    never_executed: bool,
}

impl Process {
    pub(super) fn new(child: Box<dyn portable_pty::Child + Send + Sync>) -> io::Result<Self> {
        let child: Box<dyn portable_pty::Child> = child;
        let child =
            child.downcast::<Child>().map_err(|_| io::Error::other("unknown kind of child"))?;
        Ok(Self { child: *child, status: None, never_executed: false })
    }

    pub(super) fn has_exited(&mut self) -> io::Result<bool> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(self.status.is_some() || process::waitid(WaitId::Pid(self.pid()), peek)?.is_some())
    }

    pub(super) fn reap(&mut self) -> io::Result<Option<ExitStatus>> {
        if self.status.is_none() && self.has_exited()? {
            let still_a_fork = is_still_a_fork(self.child.id());
            let status = self.child.wait()?;
            self.never_executed = still_a_fork && status.signal() == Some(Signal::ABORT.as_raw());
            self.status = Some(ExitStatus { code: status.code(), signal: status.signal() });
        }
        Ok(self.status)
    }

    /// portable-pty closes the pipe on which a failed `exec` is reported, so the child aborts.
    pub(super) fn never_executed(&self) -> bool {
        self.never_executed
    }

    pub(super) fn signal_group(&mut self, force: bool) {
        // After the leader is reaped, only a living member keeps the number from being reused.
        if self.status.is_none() || self.group_is_alive() {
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
