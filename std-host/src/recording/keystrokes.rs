//! Tells what a person has typed from what the terminal has answered. Both reach a program as input.

use glasstty::scanner::{Csi, Discard, Escape, Flow, Scanner, Sink, Text};
use glasstty::screen::Position;

/// Whether any of the input is neither an answer to a query nor a report of the focus. Empty input counts as a key, since that is
/// how our recordings note a key without naming it. `cursor` is where the program has left the cursor.
pub(crate) fn is_by_a_person(input: &[u8], cursor: Position) -> bool {
    let (mut scanner, mut typed) = (Scanner::new(), Typed { has_key: input.is_empty(), cursor });
    scanner.feed(input, &mut typed);
    // The Escape key is the start of a sequence that never comes.
    scanner.finish(&mut typed);
    typed.has_key
}

struct Typed {
    has_key: bool,
    cursor: Position,
}

impl Typed {
    fn note(&mut self, is_typed: bool) -> Flow {
        self.has_key |= is_typed;
        Flow::Continue
    }
}

/// Only terminals send control strings.
impl Sink for Typed {
    fn text(&mut self, _: Text<'_>) -> Flow {
        self.note(true)
    }

    fn control(&mut self, _: u8) -> Flow {
        self.note(true)
    }

    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        let is_answer = match (csi.final_byte(), csi.values()) {
            // F3 with modifiers is spelt like a report of the cursor in the first row, so only the cursor tells them apart.
            (b'R', &[1, column @ 2..=16]) => self.cursor == Position::new(0, column - 1),
            (b'R', values) => values.len() > 1,
            (b'I' | b'O', values) => values.is_empty(),
            // The device's attributes and status, a mode, and a size. Without a number, `c` is rxvt's Shift+Right.
            (b'c' | b'n' | b'y' | b't', values) => !values.is_empty(),
            _ => false,
        };
        self.note(!is_answer && csi.private_marker() != Some(b'?'))
    }

    fn escape(&mut self, _: Escape<'_>) -> Flow {
        self.note(true)
    }

    fn discarded(&mut self, _: Discard) -> Flow {
        self.note(true)
    }
}
