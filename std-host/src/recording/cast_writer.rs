//! Writes asciicast v2.

use std::io::{self, Write};
use std::time::Duration;

use glasstty::screen::Size;

use super::CUT_LABEL;

/// Writes a program's output as asciicast v2.
///
/// Each event is written whole and flushed, so a recorder that is killed loses nothing.
///
/// A cast holds text, so a character that a read has split waits for its end, and bytes that are
/// not UTF-8 become U+FFFD.
#[derive(Debug)]
pub struct CastWriter<W> {
    file: W,
    /// The start of a split character.
    held: Vec<u8>,
    time: Duration,
    is_cut: bool,
}

impl<W: Write> CastWriter<W> {
    /// Writes the header.
    pub fn new(file: W, Size { rows, columns, .. }: Size) -> io::Result<Self> {
        let mut cast = Self { file, held: Vec::new(), time: Duration::ZERO, is_cut: false };
        cast.write_line(format!(r#"{{"version":2,"width":{columns},"height":{rows}}}"#))?;
        Ok(cast)
    }

    /// Writes output that came this long after the start.
    pub fn output(&mut self, time: Duration, bytes: &[u8]) -> io::Result<()> {
        self.time = time;
        self.held.extend_from_slice(bytes);
        let last = self.held.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let is_split = str::from_utf8(last).is_err_and(|error| error.error_len().is_none());
        self.write_held(self.held.len() - if is_split { last.len() } else { 0 })
    }

    /// Writes that the terminal changed its size.
    pub fn resize(&mut self, time: Duration, Size { rows, columns, .. }: Size) -> io::Result<()> {
        self.time = time;
        self.write_event("r", &format!("{columns}x{rows}"))
    }

    /// Writes that a key was pressed, but not which: it may be part of a password.
    pub(crate) fn key(&mut self, time: Duration) -> io::Result<()> {
        self.time = time;
        self.write_event("i", "")
    }

    /// Writes a marker which says that some of the program's output is missing, and why. Players
    /// take it for a chapter's mark. Only the first call writes one.
    pub(crate) fn mark_cut(&mut self, reason: &str) -> io::Result<()> {
        // The end of a split character will not be recorded.
        self.held.clear();
        if std::mem::replace(&mut self.is_cut, true) {
            return Ok(());
        }
        self.write_event("m", &format!("{CUT_LABEL}{reason}"))
    }

    /// Writes what is held back, and returns the file.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_held(self.held.len())?;
        Ok(self.file)
    }

    fn write_held(&mut self, len: usize) -> io::Result<()> {
        let text = String::from_utf8_lossy(self.held.drain(..len).as_slice()).into_owned();
        if text.is_empty() { Ok(()) } else { self.write_event("o", &text) }
    }

    fn write_event(&mut self, code: &str, data: &str) -> io::Result<()> {
        let (seconds, data) = (self.time.as_secs_f64(), serde_json::to_string(data)?);
        self.write_line(format!(r#"[{seconds:.6},"{code}",{data}]"#))
    }

    fn write_line(&mut self, line: String) -> io::Result<()> {
        self.file.write_all((line + "\n").as_bytes())?;
        self.file.flush()
    }
}
