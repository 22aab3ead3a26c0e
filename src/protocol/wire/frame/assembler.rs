//! Finds frames among the scanner's events and joins them into Messages.

use super::header::{Header, header, is_frame};
use super::{MAX_HEADER_BYTES, MAX_MESSAGE_BYTES, PIECE_BYTES, PIECE_CHARS};
use crate::protocol::wire::diagnostic::Diagnostic;
use crate::scanner::{Csi, Discard, Escape, Flow, Sink, StringEnd, StringStart, Text};
use crate::storage::{Storage, grown};
use crate::util::base64::Base64Decoder;

/// Takes what the assembler finds.
pub(crate) trait Receiver {
    /// A Message's JSON, or the part of it that fitted the buffer.
    fn message(&mut self, json: &mut [u8], arrival: Arrival) -> Flow;
    fn diagnostic(&mut self, diagnostic: Diagnostic) -> Flow;
    /// RIS, the sequence that resets a terminal.
    fn reset(&mut self) {}
    fn finished(&mut self) {}
}

/// How a Message came.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    /// All of it fitted the buffer.
    pub(crate) is_whole: bool,
    /// Its frame id is 1, with which a sender starts.
    pub(crate) is_first: bool,
}

/// The state of joining frames into a Message. The fields keep this order so that those which start
/// as zeros begin at a whole word, which spares a Cortex-M0 a second `memset`.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Assembler {
    payload_chars: usize,
    payload: Base64Decoder,
    /// The open frame's header; between frames, that of the one before.
    header: Header,
    string: OpenString,
    /// The start of the open OSC, as much as a header can take.
    start: heapless::Vec<u8, MAX_HEADER_BYTES, u8>,
    /// Whether a Message waits for its next frame.
    assembling: bool,
}

/// What the string being scanned has turned out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
enum OpenString {
    Ordinary,
    /// An OSC whose start may yet become a header.
    Undecided,
    Frame,
    /// A frame with a fault, which is reported once, at the frame's end.
    BadFrame(Diagnostic),
}

impl Assembler {
    pub(crate) const fn new() -> Self {
        Self {
            string: OpenString::Ordinary,
            start: heapless::Vec::new(),
            header: Header { frame_id: 0, index: 0, more: false },
            payload: Base64Decoder::new(),
            payload_chars: 0,
            assembling: false,
        }
    }

    /// Takes more of the open string. It is not inlined, which keeps the scanner's loop small.
    #[inline(never)]
    fn push(&mut self, mut data: &[u8], buffer: &mut dyn Storage) {
        if self.string == OpenString::Undecided {
            data = self.read_header(data);
        }
        if self.string != OpenString::Frame {
            return;
        }
        self.payload_chars += data.len();
        let piece_start = self.piece_start();
        let piece = grown(buffer, piece_start + PIECE_BYTES).get_mut(piece_start..);
        if self.payload_chars > PIECE_CHARS {
            self.string = OpenString::BadFrame(Diagnostic::InvalidPieceSize);
        } else if self.payload.push(data, piece.unwrap_or_default()).is_none() {
            self.string = OpenString::BadFrame(Diagnostic::InvalidBase64);
        }
    }

    /// Takes what belongs to the header, and returns the rest of `data`.
    fn read_header<'a>(&mut self, data: &'a [u8]) -> &'a [u8] {
        let taken = data.len().min(MAX_HEADER_BYTES - self.start.len());
        // A header that lies whole in the read needs no copy.
        let in_place = self.start.is_empty().then(|| header(&data[..taken]).ok()).flatten();
        let parsed = if let Some(found) = in_place {
            Ok(found)
        } else {
            let _always_fits = self.start.extend_from_slice(&data[..taken]);
            header(&self.start)
        };
        match parsed {
            Ok((rest, header)) => {
                let continues = self.assembling
                    && self.header.frame_id == header.frame_id
                    && self.header.index + 1 == header.index;
                self.string = if header.index == 0 || continues {
                    OpenString::Frame
                } else {
                    OpenString::BadFrame(Diagnostic::UnexpectedFrame)
                };
                self.header = header;
                self.payload = Base64Decoder::new();
                self.payload_chars = 0;
                return &data[taken - rest.len()..];
            }
            Err(nom::Err::Incomplete(_)) if !self.start.is_full() => {}
            Err(_) => self.give_up_header(),
        }
        &[]
    }

    fn give_up_header(&mut self) {
        let bad = OpenString::BadFrame(Diagnostic::InvalidHeader);
        self.string = if is_frame(&self.start) { bad } else { OpenString::Ordinary };
    }

    /// The size of the Message so far, or `None` if the string that has just ended was no frame.
    fn end_string(&mut self, end: StringEnd) -> Result<Option<usize>, Diagnostic> {
        if self.string == OpenString::Undecided {
            self.give_up_header();
        }
        match (core::mem::replace(&mut self.string, OpenString::Ordinary), end) {
            (OpenString::Ordinary, _) => return Ok(None),
            (_, StringEnd::EndOfInput) => return Err(Diagnostic::Unfinished),
            (OpenString::BadFrame(diagnostic), _) => return Err(diagnostic),
            (_, StringEnd::St) => {}
            _ => return Err(Diagnostic::InvalidTerminator),
        }
        let piece_len = self.payload.decoded_len().ok_or(Diagnostic::InvalidBase64)?;
        let len = self.piece_start() + piece_len;
        if piece_len == 0 || (self.header.more && piece_len < PIECE_BYTES) {
            Err(Diagnostic::InvalidPieceSize)
        } else if len > MAX_MESSAGE_BYTES {
            Err(Diagnostic::MessageTooLarge)
        } else {
            Ok(Some(len))
        }
    }

    fn piece_start(&self) -> usize {
        usize::from(self.header.index) * PIECE_BYTES
    }
}

/// An assembler with its buffer and its receiver, for the length of a call.
pub(crate) struct FrameSink<'a, R> {
    pub(crate) assembler: &'a mut Assembler,
    pub(crate) buffer: &'a mut dyn Storage,
    pub(crate) receiver: R,
}

impl<R: Receiver> FrameSink<'_, R> {
    /// Drops the unfinished Message, if there is one. Nearly every event calls this, so on bare
    /// metal it is not inlined, to save flash.
    #[cfg_attr(target_os = "none", inline(never))]
    fn interrupt(&mut self) -> Flow {
        if !self.assembler.assembling {
            return Flow::Continue;
        }
        self.fail(Diagnostic::Interrupted)
    }

    #[cold]
    fn fail(&mut self, diagnostic: Diagnostic) -> Flow {
        self.assembler.assembling = false;
        self.receiver.diagnostic(diagnostic)
    }

    fn frame(&mut self, len: usize) -> Flow {
        let header = self.assembler.header;
        let flow = if header.index == 0 { self.interrupt() } else { Flow::Continue };
        self.assembler.assembling = header.more;
        if header.more {
            return flow;
        }
        let buffer = self.buffer.slice_mut();
        let kept = len.min(buffer.len());
        let arrival = Arrival { is_whole: kept == len, is_first: header.frame_id == 1 };
        flow | self.receiver.message(&mut buffer[..kept], arrival)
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
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        if let ([], b'c') = (escape.intermediates(), escape.final_byte()) {
            self.receiver.reset();
        }
        self.interrupt()
    }

    #[inline]
    fn discarded(&mut self, _: Discard) -> Flow {
        self.interrupt()
    }

    #[inline]
    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        if let StringStart::Osc = start {
            self.assembler.string = OpenString::Undecided;
            self.assembler.start.clear();
        }
        Flow::Continue
    }

    #[inline]
    fn string_data(&mut self, data: &[u8]) -> Flow {
        self.assembler.push(data, self.buffer);
        Flow::Continue
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        match self.assembler.end_string(end) {
            Ok(Some(len)) => self.frame(len),
            Ok(None) => self.interrupt(),
            Err(diagnostic) => self.fail(diagnostic),
        }
    }

    fn finished(&mut self) {
        if self.assembler.assembling {
            self.fail(Diagnostic::Unfinished);
        }
        self.receiver.finished();
    }
}
