//! A streaming ECMA-48 parser over UTF-8, with constant state and no buffer for text or strings.
//!
//! Splitting the input anywhere, or pausing at any event, gives the same events once adjacent
//! slices are joined.
//!
//! ```
//! use glasstty::scanner::{Flow, Scanner, Sink, Text};
//!
//! struct Strip(String);
//!
//! impl Sink for Strip {
//!     fn text(&mut self, text: Text<'_>) -> Flow {
//!         self.0.push_str(text.as_str());
//!         Flow::Continue
//!     }
//! }
//!
//! let mut plain = Strip(String::new());
//! let mut scanner = Scanner::new();
//! scanner.feed(b"\x1b[1;31mred\x1b[", &mut plain);
//! scanner.feed(b"m and plain", &mut plain);
//! scanner.finish(&mut plain);
//! assert_eq!(plain.0, "red and plain");
//! ```

#[expect(unsafe_code, reason = "lends checked bytes as text")]
mod common;
#[expect(unsafe_code, reason = "lends checked bytes as text")]
mod compact;
mod event;
#[expect(unsafe_code, reason = "lends checked bytes as text")]
mod ground;
mod machine;
mod sink;
#[expect(unsafe_code, reason = "lends checked bytes as text")]
mod split_character;

pub use event::{Csi, Discard, Escape, Param, Params, StringEnd, StringStart, Text};
pub use sink::{Flow, Sink};

pub(crate) use compact::printable_start;

use crate::simd;
use machine::{Machine, State, Step, is_parameter};
use split_character::SplitCharacter;

const BEL: u8 = 0x07;
const CAN: u8 = 0x18;
const SUB: u8 = 0x1A;
const ESC: u8 = 0x1B;
const DEL: u8 = 0x7F;

/// Up to this length, a read is over before the fast paths have paid for their start.
const SHORT_READ: usize = 16;

/// In WebAssembly the call from JavaScript outweighs that start, so the module does without a second loop.
const HAS_SHORT_READS: bool = !cfg!(target_family = "wasm");

/// Turns bytes into events for a [`Sink`].
///
/// Call [`feed`](Self::feed) with each read, then [`finish`](Self::finish) once.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Scanner {
    character: SplitCharacter,
    machine: Machine,
}

impl Scanner {
    /// A scanner at the start of a stream.
    pub const fn new() -> Self {
        Self { machine: Machine::new(), character: SplitCharacter::new() }
    }

    /// Scans `input` and returns how many bytes it consumed.
    ///
    /// That is all of them unless the sink paused; then call again with the rest. The count can be
    /// zero, when the event was the end of something that an earlier call began.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn feed<S: Sink + ?Sized>(&mut self, input: &[u8], sink: &mut S) -> usize {
        let rest = if self.take_lone_byte(input, sink) {
            &[]
        } else if crate::BARE_METAL || (HAS_SHORT_READS && input.len() <= SHORT_READ) {
            self.feed_compact(input, sink)
        } else {
            self.feed_fast(input, sink)
        };
        let consumed = input.len() - rest.len();
        sink.consumed(consumed);
        consumed
    }

    /// Ends the stream, reporting whatever was left unfinished. The scanner can then start another.
    pub fn finish<S: Sink + ?Sized>(&mut self, sink: &mut S) {
        match (self.machine.state, self.machine.abort()) {
            (State::Ground, _) => Flow::Continue,
            (State::Character, _) => sink.text(Text::replacement()),
            (_, Step::StringAborted) => sink.string_end(StringEnd::EndOfInput),
            _ => sink.discarded(Discard::Aborted),
        };
        sink.finished();
    }

    /// Whether the input so far ends outside any sequence, string or character, so that other
    /// output could be put here.
    pub fn is_idle(&self) -> bool {
        self.machine.state == State::Ground
    }

    /// Gives what is left of `input`.
    #[inline(never)]
    fn feed_fast<'a, S: Sink + ?Sized>(&mut self, input: &'a [u8], sink: &mut S) -> &'a [u8] {
        let (mut rest, mut unchecked) = (input, input.len());
        while let Some(&byte) = rest.first() {
            let (taken, flow) = match self.machine.state {
                State::Ground => self.ground(rest, input.len(), &mut unchecked, sink),
                State::Character => self.continue_character(byte, sink),
                State::String | State::Osc if !self.machine.may_end_string(byte) => {
                    self.string_data(rest, sink)
                }
                State::Csi if is_parameter(byte) && self.machine.takes_parameters() => {
                    let parameters = rest.iter().take_while(|&&byte| is_parameter(byte));
                    (
                        parameters.inspect(|&&byte| self.machine.parameter(byte)).count(),
                        Flow::Continue,
                    )
                }
                state => {
                    // In any other state, it aborts the sequence and is read again.
                    if byte == ESC && matches!(state, State::String | State::Osc) {
                        sink.escape_byte(input.len() - rest.len());
                    }
                    let step = self.machine.step(byte);
                    self.deliver(step, byte, sink)
                }
            };
            rest = rest.get(taken..).unwrap_or_default();
            if flow == Flow::Pause {
                break;
            }
        }
        rest
    }

    /// Like the method of each other state, returns how many bytes it took.
    #[inline(always)]
    fn deliver<S: Sink + ?Sized>(&self, step: Step, byte: u8, sink: &mut S) -> (usize, Flow) {
        let flow = match step {
            Step::Nothing => Flow::Continue,
            Step::Control => sink.control(byte),
            Step::Csi => sink.csi(self.machine.csi(byte)),
            Step::Escape => sink.escape(self.machine.escape(byte)),
            Step::StringStart => sink.string_start(self.machine.string_start(byte)),
            Step::StringEnd(end) => sink.string_end(end),
            Step::Malformed => sink.discarded(Discard::Malformed),
            Step::Again => return (0, Flow::Continue),
            Step::Aborted => return (0, sink.discarded(Discard::Aborted)),
            Step::StringAborted => return (0, sink.string_end(StringEnd::Aborted)),
        };
        (1, flow)
    }

    #[inline]
    fn string_data<S: Sink + ?Sized>(&mut self, input: &[u8], sink: &mut S) -> (usize, Flow) {
        let mut rest = input;
        while let [byte, after @ ..] = rest
            && !self.machine.may_end_string(*byte)
        {
            rest = after.get(simd::text_len(after)..).unwrap_or_default();
        }
        let len = input.len() - rest.len();
        match input.get(..len) {
            Some(data) if !self.machine.malformed => (len, sink.string_data(data)),
            _ => (len, Flow::Continue),
        }
    }
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new()
    }
}
