//! This process's own standard input, on Windows, where its console is left as it is.

use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use glasstty::screen::Size;

/// Standard input, without blocking.
#[derive(Debug)]
pub(crate) struct Keyboard(Receiver<(Vec<u8>, bool)>);

impl Keyboard {
    pub(crate) fn new() -> Self {
        let (was_read, pieces) = mpsc::sync_channel(1);
        super::platform::read_in_thread(io::stdin(), was_read, false);
        Self(pieces)
    }

    /// Reads what comes within `wait`, into 4 KiB or more. A length of zero is the end of input.
    pub(crate) fn read(&mut self, buffer: &mut [u8], wait: Duration) -> io::Result<Option<usize>> {
        match self.0.recv_timeout(wait) {
            Ok((piece, _)) => io::Read::read(&mut piece.as_slice(), buffer).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Ok(Some(0)),
        }
    }
}

#[derive(Debug)]
pub(crate) enum RawMode {}

impl RawMode {
    pub(crate) fn enter(_keeps_newlines: bool) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// With no raw mode, Ctrl-C always is a signal.
#[derive(Debug)]
pub(crate) struct InterruptKeys;

impl InterruptKeys {
    pub(crate) fn enable() -> Self {
        Self
    }
}

/// A program in a pseudo-console cannot be given a file for its input, so a file is typed too.
pub(crate) fn is_input_a_file() -> bool {
    false
}

pub(crate) fn size() -> Option<Size> {
    None
}

pub(crate) fn input_size() -> Option<Size> {
    None
}

/// Windows has no X11 window to mirror into.
#[derive(Debug)]
pub(crate) enum WindowTerminal {}

impl WindowTerminal {
    pub(crate) fn open(_: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn size(&self) -> Option<Size> {
        match *self {}
    }

    pub(crate) fn read(&self, _: &mut [u8], _: Duration) -> io::Result<Option<usize>> {
        match *self {}
    }

    pub(crate) fn write(&self, _: &[u8], _: Duration) -> io::Result<usize> {
        match *self {}
    }
}
