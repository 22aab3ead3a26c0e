//! Tells what a person has typed from what the terminal has answered. Both reach a program as input.

use glasstty::scanner::{Csi, Discard, Escape, Flow, Scanner, Sink, Text};

/// Whether any of the input is not an answer to a query. Empty input counts as a key, since that is
/// how our recordings note a key without naming it.
pub(crate) fn is_by_a_person(input: &[u8]) -> bool {
    let (mut scanner, mut typed) = (Scanner::new(), Typed(input.is_empty()));
    scanner.feed(input, &mut typed);
    // The Escape key is the start of a sequence that never comes.
    scanner.finish(&mut typed);
    typed.0
}

struct Typed(bool);

impl Typed {
    fn note(&mut self, is_typed: bool) -> Flow {
        self.0 |= is_typed;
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
        // The cursor's position, the device's attributes and status, a mode, and a size.
        let is_answer = matches!(csi.final_byte(), b'R' | b'c' | b'n' | b'y' | b't');
        self.note(!is_answer && csi.private_marker() != Some(b'?'))
    }

    fn escape(&mut self, _: Escape<'_>) -> Flow {
        self.note(true)
    }

    fn discarded(&mut self, _: Discard) -> Flow {
        self.note(true)
    }
}
