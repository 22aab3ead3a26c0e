//! The console's pipes and the process, on Windows, which has neither `poll` nor process groups.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{self, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use portable_pty::{Child, MasterPty};

use super::ExitStatus;
use super::conpty::Startup;
use super::session::Received;

const PIECE_BYTES: usize = 4096;

/// A piece of output, and whether it is from standard error.
type Piece = (Vec<u8>, bool);

/// A thread for each direction, since the pipes block.
pub(super) struct Channel {
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Piece>,
    /// `None` for pipes.
    startup: Option<Startup>,
}

impl Channel {
    pub(super) fn new(master: &dyn MasterPty) -> anyhow::Result<Self> {
        let (was_read, output) = mpsc::sync_channel(16);
        read_in_thread(master.try_clone_reader()?, was_read, false);
        Ok(Self {
            input: Some(write_in_thread(master.take_writer()?)),
            output,
            startup: Some(Startup::new()),
        })
    }

    pub(super) fn piped(child: &mut process::Child) -> io::Result<Self> {
        let (was_read, output) = mpsc::sync_channel(16);
        let missing = || io::Error::other("the program has no pipes");
        read_in_thread(child.stdout.take().ok_or_else(missing)?, was_read.clone(), false);
        read_in_thread(child.stderr.take().ok_or_else(missing)?, was_read, true);
        Ok(Self { input: child.stdin.take().map(write_in_thread), output, startup: None })
    }

    pub(super) fn send(&mut self, input: &mut VecDeque<u8>) -> io::Result<()> {
        while !input.is_empty() {
            let len = input.len().min(PIECE_BYTES);
            let piece = input.range(..len).copied().collect();
            let sent = self.input.as_ref().map(|sender| sender.try_send(piece));
            if let Some(Err(TrySendError::Full(_))) = sent {
                break;
            }
            input.drain(..len);
        }
        Ok(())
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    pub(super) fn exchange(
        &mut self,
        input: &mut VecDeque<u8>,
        buffer: &mut [u8],
        wait: Duration,
    ) -> io::Result<Received> {
        self.send(input)?;
        let (mut piece, is_stderr) = match self.output.recv_timeout(wait) {
            Ok(piece) => piece,
            Err(RecvTimeoutError::Timeout) => return Ok(Received::Nothing),
            Err(RecvTimeoutError::Disconnected) => return Ok(Received::Closed),
        };
        if let Some(startup) = &mut self.startup {
            piece = startup.filter(&piece, input);
        }
        buffer[..piece.len()].copy_from_slice(&piece);
        Ok(match piece.len() {
            0 => Received::Nothing,
            len if is_stderr => Received::Stderr(len),
            len => Received::Stdout(len),
        })
    }

    pub(super) fn is_repainted(&self) -> bool {
        self.startup.as_ref().is_some_and(Startup::repaints)
    }

    pub(super) fn has_keys(&self) -> bool {
        false
    }

    /// ConPTY does not show the program's input mode.
    pub(super) fn is_raw(&self) -> bool {
        false
    }

    /// Nor does it let us set that mode.
    pub(super) fn stop_echo(&self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn read_in_thread(
    mut reader: impl Read + Send + 'static,
    was_read: SyncSender<Piece>,
    is_stderr: bool,
) {
    thread::spawn(move || {
        let mut buffer = [0; PIECE_BYTES];
        // Closing the console blocks unless its output is still being read.
        while let Ok(len @ 1..) = reader.read(&mut buffer) {
            let _session_may_be_gone = was_read.send((buffer[..len].to_vec(), is_stderr));
        }
    });
}

fn write_in_thread(mut writer: impl Write + Send + 'static) -> SyncSender<Vec<u8>> {
    let (input, to_write) = mpsc::sync_channel::<Vec<u8>>(16);
    thread::spawn(move || to_write.iter().try_for_each(|piece| writer.write_all(&piece)));
    input
}

/// ConPTY does not tell.
pub(super) fn has_unread_input(_master: &(dyn MasterPty + Send)) -> bool {
    false
}

/// A new file has the rights of its folder.
pub(crate) fn keep_private(options: &mut std::fs::OpenOptions) -> &mut std::fs::OpenOptions {
    options
}

/// An existing file keeps its rights.
pub(crate) fn make_private(_file: &std::fs::File) -> io::Result<()> {
    Ok(())
}

pub(super) fn lead_new_group(_command: &mut Command) {}

/// Windows has no `exec`, so we wait and pass the code on.
pub(super) fn replace_this_process(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

/// The program alone. Its descendants end when the console is closed.
pub(super) struct Process(Box<dyn Child + Send + Sync>);

impl Process {
    pub(super) fn new(child: Box<dyn Child + Send + Sync>) -> io::Result<Self> {
        Ok(Self(child))
    }

    pub(super) fn peek(&mut self) -> io::Result<Option<ExitStatus>> {
        self.reap()
    }

    pub(super) fn reap(&mut self) -> io::Result<Option<ExitStatus>> {
        let code = self.0.try_wait()?.map(|status| status.exit_code().cast_signed());
        Ok(code.map(|code| ExitStatus { code: Some(code), signal: None }))
    }

    /// Here the spawn itself reports that.
    pub(super) fn never_executed(&self) -> bool {
        false
    }

    pub(super) fn signal(&mut self, _: super::Signal) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "Windows has no signals"))
    }

    pub(super) fn signal_group(&mut self, _force: bool) {
        let _may_be_gone = self.0.kill();
    }

    pub(super) fn group_is_alive(&self) -> bool {
        false
    }
}

/// Windows has no `#!` lines.
pub(super) fn check_interpreter(_program: &Path, _directory: &Path) -> Result<(), String> {
    Ok(())
}
