//! Decodes one UTF-8 character a byte at a time: one that a read has split, an invalid one, or C1.

use super::machine::State;
use super::{Flow, Scanner, Sink, Text};
use crate::simd::C1_LEAD;

#[derive(Clone, Debug)]
pub(super) struct SplitCharacter {
    bytes: [u8; 4],
    len: u8,
}

/// What the next byte makes of a split character.
pub(super) enum Progress<'a> {
    Unfinished,
    Text(&'a str),
    C1,
    /// The byte does not belong to the character, and must be read again.
    Broken,
}

#[inline]
pub(super) fn is_lead(byte: u8) -> bool {
    (0xC2..=0xF4).contains(&byte)
}

/// Unicode's table 3-7: after four first bytes the second has a narrower range.
#[inline]
pub(super) fn is_excluded(lead: u8, second: u8) -> bool {
    match lead {
        0xE0 => second < 0xA0,
        0xED => second >= 0xA0,
        0xF0 => second < 0x90,
        0xF4 => second >= 0x90,
        _ => false,
    }
}

impl SplitCharacter {
    pub(super) const fn new() -> Self {
        Self { bytes: [0; 4], len: 0 }
    }

    #[inline]
    pub(super) fn begin(&mut self, lead: u8) {
        self.bytes[0] = lead;
        self.len = 1;
    }

    #[inline(never)]
    pub(super) fn push(&mut self, byte: u8) -> Progress<'_> {
        let lead = self.bytes[0];
        if byte & 0xC0 != 0x80 || (self.len == 1 && is_excluded(lead, byte)) {
            return Progress::Broken;
        }
        self.bytes[usize::from(self.len & 3)] = byte;
        self.len += 1;
        // A first byte starts with as many ones as its character has bytes.
        if lead << (self.len & 7) >= 0x80 {
            return Progress::Unfinished;
        }
        match self.bytes.get(..self.len.into()) {
            Some([C1_LEAD, ..0xA0]) | None => Progress::C1,
            // SAFETY: `is_lead` checked the first byte, and the lines above each later one
            // and their number, against the table of well-formed UTF-8.
            Some(bytes) => Progress::Text(unsafe { str::from_utf8_unchecked(bytes) }),
        }
    }
}

impl Scanner {
    /// Takes a byte beyond ASCII that does not start a run of text.
    #[inline]
    pub(super) fn begin_character<S: Sink + ?Sized>(&mut self, byte: u8, sink: &mut S) -> Flow {
        if !is_lead(byte) {
            return sink.text(Text::replacement());
        }
        self.character.begin(byte);
        self.machine.state = State::Character;
        Flow::Continue
    }

    #[inline]
    pub(super) fn continue_character<S: Sink + ?Sized>(
        &mut self,
        byte: u8,
        sink: &mut S,
    ) -> (usize, Flow) {
        let (taken, text) = match self.character.push(byte) {
            Progress::Unfinished => return (1, Flow::Continue),
            Progress::Text(text) => (1, Some(Text { text, chars: 1 })),
            Progress::C1 => (1, None),
            Progress::Broken => (0, Some(Text::replacement())),
        };
        self.machine.state = State::Ground;
        match text {
            Some(text) => (taken, sink.text(text)),
            None => (taken, sink.control(byte)),
        }
    }
}
