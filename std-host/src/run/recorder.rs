//! Writes a program's output to files as it comes. Nothing is buffered, so the files outlive a SIGKILL.

use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;

use glasstty::screen::Size;

use super::event::Event;
use crate::recording::CastWriter;

/// By default it has no files. A file that fails gets no more, and its error is kept for the owner.
#[derive(Default)]
pub(crate) struct Recorder {
    raw: Option<File>,
    stderr: Option<File>,
    cast: Option<CastWriter<File>>,
    /// How many bytes of output are kept, if not all.
    pub(crate) limit: Option<u64>,
    written: u64,
    pub(crate) is_truncated: bool,
    /// The error of a file of exact bytes.
    pub(crate) raw_error: Option<io::Error>,
    pub(crate) cast_error: Option<io::Error>,
}

impl Recorder {
    /// `raw` and `stderr` get the exact bytes of the two streams, and `cast` gets an asciicast.
    pub(crate) fn new(size: Size, [raw, stderr, cast]: [Option<File>; 3]) -> Self {
        let (cast, cast_error) = match cast.map(|file| CastWriter::new(file, size)).transpose() {
            Ok(cast) => (cast, None),
            Err(error) => (None, Some(error)),
        };
        Self { raw, stderr, cast, cast_error, ..Self::default() }
    }

    /// Fails, once, if a file has failed.
    pub(crate) fn check(&mut self) -> io::Result<()> {
        self.raw_error.take().or(self.cast_error.take()).map_or(Ok(()), Err)
    }

    pub(super) fn record(&mut self, time: Duration, event: Event<'_>) {
        match event {
            _ if self.is_truncated => {}
            Event::Output(bytes) => self.record_output(time, bytes),
            Event::Stderr(bytes) => {
                attempt(&mut self.stderr, &mut self.raw_error, |file| file.write_all(bytes));
            }
            Event::Key => self.write_cast(|cast| cast.key(time)),
            Event::Resize(size) => self.write_cast(|cast| cast.resize(time, size)),
            Event::Exit => {
                let error = self.cast.take().and_then(|cast| cast.finish().err());
                self.cast_error = self.cast_error.take().or(error);
            }
        }
    }

    /// Says in the asciicast that it is not all of the program's output, so that it fails thresholds.
    pub(super) fn mark_cut(&mut self, reason: &str) {
        self.write_cast(|cast| cast.mark_cut(reason));
    }

    fn record_output(&mut self, time: Duration, bytes: &[u8]) {
        let limit = self.limit.unwrap_or(u64::MAX);
        let kept = &bytes[..(limit - self.written).min(bytes.len() as u64) as usize];
        self.written += kept.len() as u64;
        attempt(&mut self.raw, &mut self.raw_error, |file| file.write_all(kept));
        self.write_cast(|cast| cast.output(time, kept));
        if kept.len() < bytes.len() {
            self.is_truncated = true;
            self.mark_cut(&format!("the flow kept only the first {limit} bytes"));
        }
    }

    fn write_cast(&mut self, write: impl FnOnce(&mut CastWriter<File>) -> io::Result<()>) {
        attempt(&mut self.cast, &mut self.cast_error, write);
    }
}

fn attempt<W>(
    file: &mut Option<W>,
    error: &mut Option<io::Error>,
    write: impl FnOnce(&mut W) -> io::Result<()>,
) {
    if let Some(Err(cause)) = file.as_mut().map(write) {
        *file = None;
        *error = Some(cause);
    }
}
