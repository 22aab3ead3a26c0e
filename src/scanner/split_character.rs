//! Decodes one UTF-8 character a byte at a time: one that a read has split, an invalid one, or C1.

use super::machine::State;
use super::{Flow, Scanner, Sink, Text};

#[derive(Clone, Debug)]
pub(super) struct SplitCharacter {
    /// The bits read so far.
    code: u32,
    missing: u8,
    /// The range of the next byte, which is narrower after some first bytes: Unicode's table 3-7.
    lowest: u8,
    highest: u8,
}

impl SplitCharacter {
    pub(super) const fn new() -> Self {
        Self { code: 0, missing: 0, lowest: 0, highest: 0 }
    }

    fn starting_with(byte: u8) -> Option<Self> {
        let missing = match byte {
            0xC2..=0xDF => 1,
            0xE0..=0xEF => 2,
            0xF0..=0xF4 => 3,
            _ => return None,
        };
        let (lowest, highest) = match byte {
            0xE0 => (0xA0, 0xBF),
            0xED => (0x80, 0x9F),
            0xF0 => (0x90, 0xBF),
            0xF4 => (0x80, 0x8F),
            _ => (0x80, 0xBF),
        };
        Some(Self { code: u32::from(byte & 0x3F >> missing), missing, lowest, highest })
    }
}

impl Scanner {
    /// Takes a byte beyond ASCII that does not start a run of text.
    #[inline]
    pub(super) fn begin_character<S: Sink + ?Sized>(&mut self, byte: u8, sink: &mut S) -> Flow {
        let Some(character) = SplitCharacter::starting_with(byte) else {
            return sink.text(Text::REPLACEMENT);
        };
        self.character = character;
        self.machine.state = State::Character;
        Flow::Continue
    }

    #[inline]
    pub(super) fn continue_character<S: Sink + ?Sized>(
        &mut self,
        byte: u8,
        at: usize,
        sink: &mut S,
    ) -> (usize, Flow) {
        let character = &mut self.character;
        if byte < character.lowest || byte > character.highest {
            self.machine.state = State::Ground;
            return (at, sink.text(Text::REPLACEMENT));
        }
        character.code = character.code << 6 | u32::from(byte & 0x3F);
        character.missing -= 1;
        (character.lowest, character.highest) = (0x80, 0xBF);
        if character.missing > 0 {
            return (at + 1, Flow::Continue);
        }
        self.machine.state = State::Ground;
        let flow = match char::from_u32(character.code) {
            Some(decoded @ '\u{A0}'..) => {
                let mut buffer = [0; 4];
                let text = decoded.encode_utf8(&mut buffer);
                sink.text(Text { text, ascii: false })
            }
            _ => sink.control(byte),
        };
        (at + 1, flow)
    }
}
