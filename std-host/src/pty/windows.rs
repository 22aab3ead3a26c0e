//! The console's pipes and the process, on Windows, which has neither `poll` nor process groups.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use portable_pty::{Child, MasterPty};

use super::ExitStatus;

const PIECE_BYTES: usize = 4096;
/// ConPTY asks for the cursor's position first, and starts the program only after an answer.
const CURSOR_QUERY: &[u8] = b"\x1b[6n";
const CURSOR_AT_HOME: &[u8] = b"\x1b[1;1R";

/// A thread for each direction, since the pipes block.
pub(super) struct Channel {
    input: SyncSender<Vec<u8>>,
    output: Receiver<Vec<u8>>,
    has_read: bool,
}

impl Channel {
    pub(super) fn new(master: &dyn MasterPty) -> anyhow::Result<Self> {
        let (mut reader, mut writer) = (master.try_clone_reader()?, master.take_writer()?);
        let (input, to_write) = mpsc::sync_channel::<Vec<u8>>(16);
        let (was_read, output) = mpsc::sync_channel(16);
        thread::spawn(move || to_write.iter().try_for_each(|piece| writer.write_all(&piece)));
        thread::spawn(move || {
            let mut buffer = [0; PIECE_BYTES];
            // Closing the console blocks unless its output is still being read.
            while let Ok(len @ 1..) = reader.read(&mut buffer) {
                let _session_may_be_gone = was_read.send(buffer[..len].to_vec());
            }
        });
        Ok(Self { input, output, has_read: false })
    }

    pub(super) fn send(&mut self, input: &mut VecDeque<u8>) -> io::Result<()> {
        while !input.is_empty() {
            let len = input.len().min(PIECE_BYTES);
            if let Err(TrySendError::Full(_)) =
                self.input.try_send(input.range(..len).copied().collect())
            {
                break;
            }
            input.drain(..len);
        }
        Ok(())
    }

    pub(super) fn exchange(
        &mut self,
        input: &mut VecDeque<u8>,
        buffer: &mut [u8],
        wait: Duration,
    ) -> io::Result<Option<usize>> {
        self.send(input)?;
        let piece = match self.output.recv_timeout(wait) {
            Ok(piece) => piece,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Ok(Some(0)),
        };
        let mut piece = piece.as_slice();
        if let (false, Some(rest)) = (self.has_read, piece.strip_prefix(CURSOR_QUERY)) {
            input.extend(CURSOR_AT_HOME);
            piece = rest;
        }
        self.has_read = true;
        buffer[..piece.len()].copy_from_slice(piece);
        Ok(Some(piece.len()).filter(|&len| len > 0))
    }
}

/// The program alone. Its descendants end when the console is closed.
pub(super) struct Process(Box<dyn Child + Send + Sync>);

impl Process {
    pub(super) fn new(child: Box<dyn Child + Send + Sync>) -> io::Result<Self> {
        Ok(Self(child))
    }

    pub(super) fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.reap()?.is_some())
    }

    pub(super) fn reap(&mut self) -> io::Result<Option<ExitStatus>> {
        let code = self.0.try_wait()?.map(|status| status.exit_code().cast_signed());
        Ok(code.map(|code| ExitStatus { code: Some(code), signal: None }))
    }

    /// Here the spawn itself reports that.
    pub(super) fn never_executed(&self) -> bool {
        false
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
