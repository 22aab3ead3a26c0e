//! Finds frames among the scanner's events and joins them into Messages.

use super::header::{Header, header, is_frame};
use super::payload::Payload;
use super::{MAX_HEADER_BYTES, MAX_MESSAGE_BYTES, PIECE_BYTES};
use crate::protocol::Diagnostic;
use crate::scanner::{Csi, Discard, Escape, Flow, Sink, StringEnd, StringStart, Text};
use crate::storage::{Storage, grown};

/// Takes what the assembler finds.
pub(in crate::protocol) trait Receiver {
    /// A Message's JSON. Unless it is `whole`, only the part that fitted the buffer.
    fn message(&mut self, json: &mut [u8], whole: bool) -> Flow;
    fn diagnostic(&mut self, diagnostic: Diagnostic) -> Flow;
    fn finished(&mut self) {}
}

#[derive(Clone, Debug)]
pub(in crate::protocol) struct Assembler {
    string: OpenString,
    /// The last frame of an unfinished Message.
    previous: Option<Header>,
}

/// What the string being scanned has turned out to be.
#[derive(Clone, Debug)]
enum OpenString {
    Ordinary,
    /// An OSC whose start may yet become a header.
    Undecided(heapless::Vec<u8, MAX_HEADER_BYTES, u8>),
    Frame(Header, Payload),
    /// It is reported once, at its end.
    BadFrame(Diagnostic),
}

impl Assembler {
    pub(in crate::protocol) const fn new() -> Self {
        Self { string: OpenString::Ordinary, previous: None }
    }

    fn push(&mut self, data: &[u8], buffer: &mut dyn Storage) {
        let data = self.read_header(data);
        if let OpenString::Frame(header, payload) = &mut self.string {
            let start = usize::from(header.index) * PIECE_BYTES;
            // Beyond the piece's end the payload finds room for whole groups.
            let piece = grown(buffer, start + PIECE_BYTES * 4 / 3).get_mut(start..);
            if let Err(diagnostic) = payload.push(data, piece.unwrap_or_default()) {
                self.string = OpenString::BadFrame(diagnostic);
            }
        }
    }

    /// Takes what belongs to the header, and returns the rest of `data`.
    fn read_header<'a>(&mut self, data: &'a [u8]) -> &'a [u8] {
        let OpenString::Undecided(start) = &mut self.string else {
            return data;
        };
        let held = start.len();
        let taken = &data[..data.len().min(MAX_HEADER_BYTES - held)];
        let _always_fits = start.extend_from_slice(taken);
        let content = if held == 0 { taken } else { start.as_slice() };
        self.string = match header(content) {
            Ok((rest, header)) => {
                let payload = &data[taken.len() - rest.len()..];
                let continues = self.previous.is_some_and(|previous| {
                    previous.frame_id == header.frame_id && previous.index + 1 == header.index
                });
                self.string = if header.index == 0 || continues {
                    OpenString::Frame(header, Payload::new())
                } else {
                    OpenString::BadFrame(Diagnostic::UnexpectedFrame)
                };
                return payload;
            }
            Err(nom::Err::Incomplete(_)) if !start.is_full() => return &[],
            Err(_) if is_frame(start) => OpenString::BadFrame(Diagnostic::InvalidHeader),
            Err(_) => OpenString::Ordinary,
        };
        &[]
    }

    /// The frame that has just ended and the size of its Message so far, or `None` if it was none.
    fn end_frame(&mut self, end: StringEnd) -> Result<Option<(Header, usize)>, Diagnostic> {
        let frame = match core::mem::replace(&mut self.string, OpenString::Ordinary) {
            OpenString::Frame(header, payload) => Ok((header, payload.end(header.more))),
            OpenString::BadFrame(diagnostic) => Err(diagnostic),
            OpenString::Undecided(start) if is_frame(&start) => Err(Diagnostic::InvalidHeader),
            _ => return Ok(None),
        };
        let (header, piece_len) = match end {
            StringEnd::St => frame?,
            StringEnd::EndOfInput => return Err(Diagnostic::Unfinished),
            _ => return Err(Diagnostic::InvalidTerminator),
        };
        let len = usize::from(header.index) * PIECE_BYTES + piece_len?;
        if len > MAX_MESSAGE_BYTES {
            return Err(Diagnostic::MessageTooLarge);
        }
        Ok(Some((header, len)))
    }
}

/// An assembler with its buffer and its receiver, for the length of a call.
pub(in crate::protocol) struct FrameSink<'a, R> {
    pub(in crate::protocol) assembler: &'a mut Assembler,
    pub(in crate::protocol) buffer: &'a mut dyn Storage,
    pub(in crate::protocol) receiver: R,
}

impl<R: Receiver> FrameSink<'_, R> {
    /// Drops the unfinished Message, if there is one.
    #[inline]
    fn interrupt(&mut self) -> Flow {
        if self.assembler.previous.is_none() {
            return Flow::Continue;
        }
        self.fail(Diagnostic::Interrupted)
    }

    #[cold]
    fn fail(&mut self, diagnostic: Diagnostic) -> Flow {
        self.assembler.previous = None;
        self.receiver.diagnostic(diagnostic)
    }

    fn frame(&mut self, header: Header, len: usize) -> Flow {
        let flow = if header.index == 0 { self.interrupt() } else { Flow::Continue };
        self.assembler.previous = header.more.then_some(header);
        if header.more {
            return flow;
        }
        let buffer = self.buffer.slice_mut();
        let kept = len.min(buffer.len());
        flow | self.receiver.message(&mut buffer[..kept], kept == len)
    }
}

impl<R: Receiver> Sink for FrameSink<'_, R> {
    #[inline]
    fn text(&mut self, _: Text<'_>) -> Flow {
        self.interrupt()
    }

    #[inline]
    fn control(&mut self, _: u8) -> Flow {
        self.interrupt()
    }

    #[inline]
    fn csi(&mut self, _: Csi<'_>) -> Flow {
        self.interrupt()
    }

    #[inline]
    fn escape(&mut self, _: Escape<'_>) -> Flow {
        self.interrupt()
    }

    #[inline]
    fn discarded(&mut self, _: Discard) -> Flow {
        self.interrupt()
    }

    #[inline]
    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        if let StringStart::Osc = start {
            self.assembler.string = OpenString::Undecided(heapless::Vec::new());
        }
        Flow::Continue
    }

    #[inline]
    fn string_data(&mut self, data: &[u8]) -> Flow {
        self.assembler.push(data, self.buffer);
        Flow::Continue
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        match self.assembler.end_frame(end) {
            Ok(Some((header, len))) => self.frame(header, len),
            Ok(None) => self.interrupt(),
            Err(diagnostic) => self.fail(diagnostic),
        }
    }

    fn finished(&mut self) {
        if self.assembler.previous.is_some() {
            self.fail(Diagnostic::Unfinished);
        }
        self.receiver.finished();
    }
}
