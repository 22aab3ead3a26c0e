//! Recordings of a program's output: raw bytes, or an [asciicast].
//!
//! [asciicast]: https://docs.asciinema.org/manual/asciicast/v2/
//!
//! ```
//! use std::time::Duration;
//! use glasstty::screen::Size;
//! use glasstty_host::recording::{CastWriter, Event, Reader};
//!
//! let mut cast = CastWriter::new(Vec::new(), Size::new(24, 80))?;
//! cast.output(Duration::ZERO, b"hello")?;
//! let file = cast.finish()?;
//!
//! let mut reader = Reader::new(&file[..])?;
//! assert_eq!(reader.size(), Some(Size::new(24, 80)));
//! assert_eq!(reader.next_event()?, Some(Event::Output(b"hello")));
//! assert_eq!(reader.next_event()?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cast_events;
mod cast_header;
mod cast_writer;

pub use cast_writer::CastWriter;

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use cast_events::CastEvents;
use glasstty::screen::Size;

/// Large enough to make system calls cheap, and small enough to stay in the CPU's cache.
const BUFFER_BYTES: usize = 64 << 10;

/// Streams a recording in constant memory. Its content tells raw bytes from asciicast v2 or v3.
///
/// ```
/// use glasstty_host::recording::{Event, Reader};
///
/// let mut reader = Reader::new(&b"\x1b[1mraw bytes"[..])?;
/// assert_eq!(reader.size(), None);
/// assert_eq!(reader.next_event()?, Some(Event::Output(b"\x1b[1mraw bytes")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    /// What was read to tell the format, then the rest.
    source: BufReader<Chain<Cursor<Vec<u8>>, R>>,
    /// How much of the source's buffer the last event has lent out.
    lent: usize,
    cast: Option<(Size, CastEvents)>,
}

/// One step of a recording.
///
/// ```
/// use glasstty::screen::Size;
/// use glasstty_host::recording::{Event, Reader};
///
/// let cast = r#"{"version": 2, "width": 80, "height": 24}
///     [0.5, "r", "100x30"]"#;
/// assert_eq!(Reader::new(cast.as_bytes())?.next_event()?, Some(Event::Resize(Size::new(30, 100))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Output of the program. A long stretch comes in several pieces.
    Output(&'a [u8]),
    /// The terminal changed its size.
    Resize(Size),
}

/// Why a recording cannot be read.
///
/// ```
/// use glasstty_host::recording::{Error, Reader};
///
/// let cast = r#"{"version": 2, "width": 80, "height": 24}
///     no event"#;
/// assert!(matches!(Reader::new(cast.as_bytes())?.next_event(), Err(Error::InvalidCast { line: 2, .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is an asciicast, but not one that can be read.
    #[error("line {line}: {reason}")]
    #[non_exhaustive]
    InvalidCast {
        /// The line at fault, from 1.
        line: u64,
        /// The cause, for people.
        reason: String,
    },
}

impl<R: Read> Reader<R> {
    /// Reads as much of `source` as it takes to tell the format.
    pub fn new(mut source: R) -> Result<Self, Error> {
        let mut start = Cursor::new(cast_header::read_start(&mut source)?);
        let header = cast_header::parse(start.get_ref())?;
        let cast = header.map(|header| {
            start.set_position(header.len as u64);
            (header.size, CastEvents::new(header.line))
        });
        Ok(Self {
            source: BufReader::with_capacity(BUFFER_BYTES, start.chain(source)),
            lent: 0,
            cast,
        })
    }

    /// The terminal's size at the start, which only an asciicast knows.
    pub fn size(&self) -> Option<Size> {
        self.cast.as_ref().map(|(size, _)| *size)
    }

    /// The next event, or `None` at the end. Raw bytes come as soon as the source has any.
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>, Error> {
        if let Some((_, events)) = &mut self.cast {
            return events.next(&mut self.source);
        }
        self.source.consume(self.lent);
        self.lent = 0;
        let bytes = fill(&mut self.source)?;
        self.lent = bytes.len();
        Ok((!bytes.is_empty()).then_some(Event::Output(bytes)))
    }
}

/// `fill_buf`, tried again when a signal interrupts it.
fn fill<R: Read>(source: &mut BufReader<R>) -> io::Result<&[u8]> {
    while let Err(error) = source.fill_buf() {
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(source.buffer())
}
