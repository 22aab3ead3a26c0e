//! Recordings of a program's output: raw bytes, an [asciicast], or the typescript of script(1).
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
mod format;
mod json;
mod keystrokes;
mod lookahead;
mod spool;
mod stamps;
mod theme;
mod typescript;
mod unescape;
mod unpack;

pub use cast_writer::CastWriter;

pub(crate) use keystrokes::is_by_a_person;
pub(crate) use theme::Theme;

use std::fmt;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::time::Duration;

use cast_events::CastEvents;
use format::{Format, Hints};
use glasstty::screen::Size;
use lookahead::Lookahead;
use spool::Spool;
use stamps::Stamps;
use typescript::Typescript;
use unpack::{Decoded, Unpacked};

/// Large enough to make system calls cheap, and small enough to stay in the CPU's cache.
const BUFFER_BYTES: usize = 64 << 10;

/// How the label of a cast's marker starts if it says that output is missing. The reason follows.
const CUT_LABEL: &str = "glasstty: cut: ";

/// Streams a recording in bounded memory.
///
/// Its content tells raw bytes from asciicast v1 to v3 and from a typescript. Each may be packed
/// with gzip or zstd, or be UTF-16 with a byte-order mark. Raw bytes lose the time stamps
/// of a Buildkite log.
pub struct Reader<R> {
    source: Lookahead<Decoded<Unpacked<R>>>,
    /// How much of the buffer the last event has lent out.
    lent: usize,
    size: Option<Size>,
    body: Body,
}

enum Body {
    /// Bytes that are taken exactly as they are.
    Raw,
    /// Raw bytes that a CI service may have stamped.
    Log(Stamps),
    Typescript(Typescript),
    Cast(CastEvents),
    /// The output of a v1 cast, which had to be read to its end for its size.
    Spooled(Spool),
}

/// One step of a recording.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Output of the program. A long stretch comes in several pieces.
    Output(&'a [u8]),
    /// The terminal changed its size.
    Resize(Size),
}

/// All that a recording tells, for those who ask for [more than its events](Reader::give_all_steps).
#[derive(Debug)]
pub(crate) enum Step<'a> {
    Event(Event<'a>),
    /// The output from here on came in one read, at this time. A resize has one before it too.
    Read(Duration),
    /// The program has been sent this at this time: keys, or the terminal's answers.
    Input(Duration, &'a [u8]),
}

/// Why a recording cannot be read.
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
        /// Whether the file only ends too soon, or has a marker that says so. The events so far
        /// are sound, but they are not the whole recording.
        is_cut: bool,
    },
    /// It is no recording, or is in a form that cannot be read, such as xz.
    #[error("{reason}")]
    #[non_exhaustive]
    Unreadable {
        /// What it is, for people.
        reason: String,
    },
}

impl Error {
    fn invalid(line: u64, reason: impl fmt::Display) -> Self {
        Self::InvalidCast { line, reason: reason.to_string(), is_cut: false }
    }
}

impl<R: Read> Reader<R> {
    /// Reads as much of `source` as it takes to tell the format and the size.
    pub fn new(source: R) -> Result<Self, Error> {
        Self::named(source, None)
    }

    /// Starts to read a file, whose name may say that it must be an asciicast.
    pub(crate) fn named(source: R, path: Option<&Path>) -> Result<Self, Error> {
        let unpacked = Unpacked::new(source)?;
        let is_stored = path.is_some_and(Path::is_file) || !matches!(unpacked, Unpacked::Plain(_));
        let mut source = Lookahead::new(Decoded::new(unpacked)?);
        let (size, body) = match format::recognize(&mut source, Hints { path, is_stored })? {
            Format::Raw => (None, Body::Log(Stamps::default())),
            Format::Typescript(typescript) => (typescript.size, Body::Typescript(typescript)),
            Format::Cast(Some(size), events) => (Some(size), Body::Cast(events)),
            Format::Cast(None, mut events) => {
                let output = Spool::fill(&mut events, &mut source)?;
                (events.size_after_frames()?, Body::Spooled(output))
            }
        };
        Ok(Self { source, lent: 0, size, body })
    }

    /// Takes the bytes as they are, whatever they look like.
    pub(crate) fn raw(source: R) -> Self {
        let source = Decoded::AsItIs(Lookahead::new(Unpacked::Plain(Lookahead::new(source))));
        Self { source: Lookahead::new(source), lent: 0, size: None, body: Body::Raw }
    }

    /// The terminal's size at the start, which an asciicast knows, and some typescripts.
    pub fn size(&self) -> Option<Size> {
        self.size
    }

    /// The colours that an asciicast was recorded in, or what is wrong with them.
    pub(crate) fn theme(&self) -> Option<&Result<Theme, String>> {
        if let Body::Cast(events) = &self.body { events.theme.as_ref() } else { None }
    }

    /// Why a typescript that has been read to its end lacks some output. A cast ends with an error instead.
    pub(crate) fn cut(&self) -> Option<&'static str> {
        if let Body::Typescript(typescript) = &self.body { typescript.cut() } else { None }
    }

    /// The next event, or `None` at the end. Raw bytes come as soon as the source has any.
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>, Error> {
        Ok(match self.next_step()? {
            Some(Step::Event(event)) => Some(event),
            _ => None,
        })
    }

    pub(crate) fn has_times(&self) -> bool {
        matches!(self.body, Body::Cast(_) | Body::Spooled(_))
    }

    /// Lets [`next_step`](Self::next_step) give times and keys too. From now on, call only that.
    pub(crate) fn give_all_steps(&mut self) {
        match &mut self.body {
            Body::Cast(events) => events.gives_all_steps = true,
            Body::Spooled(output) => output.gives_all_steps = true,
            Body::Raw | Body::Log(_) | Body::Typescript(_) => {}
        }
    }

    pub(crate) fn next_step(&mut self) -> Result<Option<Step<'_>>, Error> {
        self.source.consume(std::mem::take(&mut self.lent));
        let bytes = match &mut self.body {
            Body::Cast(events) => return events.next(&mut self.source),
            Body::Raw => self.source.fill_buf()?,
            Body::Log(stamps) => stamps.next(&mut self.source)?,
            Body::Typescript(typescript) => match typescript.next(&mut self.source)? {
                Some(Event::Output(bytes)) => bytes,
                other => return Ok(other.map(Step::Event)),
            },
            Body::Spooled(output) => return Ok(output.next()?),
        };
        self.lent = bytes.len();
        Ok((!bytes.is_empty()).then_some(Step::Event(Event::Output(bytes))))
    }
}

impl<R: fmt::Debug> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("size", &self.size).finish_non_exhaustive()
    }
}
