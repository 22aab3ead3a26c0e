//! Answers a command's queries where no terminal can, since it might wait for an answer for ever.

use std::ops::Range;

use glasstty::scanner::{Flow, Scanner, Sink, StringEnd, StringStart};
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::storage::CappedVec;

pub(super) struct Responder {
    scanner: Scanner,
    screen: Screen<CappedVec<Cell>>,
    offsets: Offsets,
}

/// The answers to a piece of output, and where each query is in the whole stream.
#[derive(Default)]
pub(super) struct Answered {
    pub(super) answers: Vec<u8>,
    pub(super) queries: Vec<Range<u64>>,
}

/// Follows the scanner's offset in the stream, and that of the start of its last sequence.
#[derive(Default)]
struct Offsets {
    read_start: u64,
    sequence_start: u64,
    /// The ESC that ends a string begins no sequence.
    is_in_string: bool,
    last_escape: u64,
}

impl Responder {
    pub(super) fn new(size: Size) -> Self {
        let screen = Screen::on_heap(fitted(size), Options::XTERM.with_query_answers());
        Self { scanner: Scanner::new(), screen, offsets: Offsets::default() }
    }

    /// Returns the report of the new size, if the command has asked for those.
    pub(super) fn resize(&mut self, size: Size) -> Vec<u8> {
        let _any_valid_size_fits = self.screen.resize(fitted(size), &mut ());
        let report = self.screen.replies().to_vec();
        self.screen.consume_replies(usize::MAX);
        report
    }

    pub(super) fn answer(&mut self, mut output: &[u8]) -> Answered {
        let mut answered = Answered::default();
        while !output.is_empty() {
            let Ok(len) = self
                .screen
                .sink(&mut ())
                .map(|screen| self.scanner.feed(output, &mut (screen, &mut self.offsets)))
            else {
                break;
            };
            output = &output[len..];
            // The screen pauses the scanner straight after a query.
            if !self.screen.replies().is_empty() {
                answered.queries.push(self.offsets.sequence_start..self.offsets.read_start);
            }
            while let reply @ [_, ..] = self.screen.replies() {
                answered.answers.extend_from_slice(reply);
                self.screen.consume_replies(usize::MAX);
            }
        }
        answered
    }
}

fn fitted(size: Size) -> Size {
    Size::new(size.rows.clamp(1, Size::MAX), size.columns.clamp(1, Size::MAX))
}

impl Sink for Offsets {
    fn string_start(&mut self, _: StringStart<'_>) -> Flow {
        self.is_in_string = true;
        Flow::Continue
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        self.is_in_string = false;
        if end == StringEnd::Aborted {
            self.sequence_start = self.last_escape;
        }
        Flow::Continue
    }

    fn escape_byte(&mut self, index: usize) {
        self.last_escape = self.read_start + index as u64;
        if !self.is_in_string {
            self.sequence_start = self.last_escape;
        }
    }

    fn consumed(&mut self, bytes: usize) {
        self.read_start += bytes as u64;
    }
}
