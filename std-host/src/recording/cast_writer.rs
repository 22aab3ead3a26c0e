//! Writes asciicast v2.

use std::io::{self, Write};
use std::time::Duration;

use glasstty::screen::Size;

/// Writes a program's output as asciicast v2.
///
/// A cast holds text, so a character that a read has split waits for its end, and bytes that are
/// not UTF-8 become U+FFFD.
///
/// ```
/// use std::time::Duration;
/// use glasstty::screen::Size;
/// use glasstty_host::recording::CastWriter;
///
/// let mut cast = CastWriter::new(Vec::new(), Size::new(24, 80))?;
/// cast.output(Duration::from_millis(1500), b"hello")?;
/// assert!(cast.finish()?.ends_with(b"[1.500000,\"o\",\"hello\"]\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct CastWriter<W> {
    file: W,
    /// The start of a split character.
    held: Vec<u8>,
    time: Duration,
}

impl<W: Write> CastWriter<W> {
    /// Writes the header.
    pub fn new(mut file: W, Size { rows, columns, .. }: Size) -> io::Result<Self> {
        writeln!(file, r#"{{"version":2,"width":{columns},"height":{rows}}}"#)?;
        Ok(Self { file, held: Vec::new(), time: Duration::ZERO })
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
        writeln!(self.file, r#"[{:.6},"r","{columns}x{rows}"]"#, time.as_secs_f64())
    }

    /// Writes that a key was pressed, but not which: it may be part of a password.
    pub(crate) fn key(&mut self, time: Duration) -> io::Result<()> {
        self.time = time;
        writeln!(self.file, r#"[{:.6},"i",""]"#, time.as_secs_f64())
    }

    /// Forgets a split character whose end will not be recorded.
    pub(crate) fn cut(&mut self) {
        self.held.clear();
    }

    /// Writes what is held back, flushes, and returns the file.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_held(self.held.len())?;
        self.file.flush()?;
        Ok(self.file)
    }

    fn write_held(&mut self, len: usize) -> io::Result<()> {
        if len > 0 {
            write!(self.file, r#"[{:.6},"o","#, self.time.as_secs_f64())?;
            serde_json::to_writer(&mut self.file, &String::from_utf8_lossy(&self.held[..len]))?;
            self.held.drain(..len);
            self.file.write_all(b"]\n")?;
        }
        Ok(())
    }
}
