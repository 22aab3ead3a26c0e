//! Writes to an output that may block for ever, and still lets a signal end this process.
//!
//! A blocked write cannot be called off, so a thread makes it, and can be left behind.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::pty::{self, console};

/// How often a blocked write looks for a signal.
const TICK: Duration = Duration::from_millis(10);
/// A write that takes this long is blocked. After a signal, all writes together may take as long.
const PATIENCE: Duration = Duration::from_millis(250);
/// How often a full pipe that does not block is tried again.
const RETRY_INTERVAL: Duration = Duration::from_millis(1);

pub(crate) struct Outlet {
    pieces: Sender<Vec<u8>>,
    results: Receiver<io::Result<()>>,
    /// Whether the result of the last piece has yet to be taken.
    is_writing: bool,
    waited_since_signal: Duration,
}

impl Outlet {
    pub(crate) fn new(mut out: impl Write + Send + 'static) -> Self {
        let ((pieces, to_write), (written, results)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        thread::spawn(move || {
            to_write.iter().try_for_each(|piece| written.send(write_whole(&mut out, &piece)))
        });
        Self { pieces, results, is_writing: false, waited_since_signal: Duration::ZERO }
    }

    /// Waits for what came before, but not for these bytes. The next call does that, and gives their error.
    pub(crate) fn begin_write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        self.pieces.send(bytes.to_vec()).map_err(io::Error::other)?;
        self.is_writing = true;
        Ok(())
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.begin_write(bytes)?;
        self.flush().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if !std::mem::take(&mut self.is_writing) {
            return Ok(());
        }
        let (began, mut interrupt_keys) = (Instant::now(), None);
        while self.waited_since_signal < PATIENCE {
            match self.results.recv_timeout(TICK) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) if pty::caught_signal().is_some() => {
                    self.waited_since_signal += TICK
                }
                // Nobody passes Ctrl-C on to the command now, so it must reach us.
                Err(RecvTimeoutError::Timeout) if began.elapsed() >= PATIENCE => {
                    interrupt_keys.get_or_insert_with(console::InterruptKeys::enable);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(io::Error::other(error)),
            }
        }
        Err(io::Error::other("interrupted while the output was blocked"))
    }
}

fn write_whole(out: &mut impl Write, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match when_ready(|| out.write(bytes))? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            len => bytes = &bytes[len..],
        }
    }
    when_ready(|| out.flush())
}

fn when_ready<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
                ) =>
            {
                thread::sleep(RETRY_INTERVAL);
            }
            result => return result,
        }
    }
}
