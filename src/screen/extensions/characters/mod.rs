//! The characters extension: G2 and G3, shifts, the UK set, and the way to grapheme clusters.

pub(in crate::screen) mod clusters;

use core::ops::Range;

use crate::BARE_METAL;
use crate::scanner::Flow;
use crate::screen::Interpreter;
use crate::screen::extension::{Event, Extension, Group};
use crate::screen::state::Charset;
use crate::screen::width::line_drawing;
use clusters::stands_alone;

impl Extension {
    /// G2 and G3 with their shifts, the UK set, and grapheme clusters under mode 2027. It takes no
    /// storage, but each character of a cluster after its first takes one of the
    /// [marks](crate::screen::Options::marks).
    pub const CHARACTERS: Self =
        Self { group: Group::Characters, cells: 0, table: 0, scratch: 0, handle };
}

impl Charset {
    pub(in crate::screen) fn map(self, character: char) -> char {
        match (self, character) {
            (Self::LineDrawing, _) => line_drawing(character),
            (Self::British, '#') => '£',
            _ => character,
        }
    }
}

fn handle(screen: &mut Interpreter<'_>, event: &Event<'_>, _: Range<usize>) -> Option<Flow> {
    let state = &mut *screen.state;
    match *event {
        Event::Text(text) => print(screen, text),
        // SS2 and SS3.
        Event::Control(code @ (0x8E | 0x8F)) => state.single_shift = 2 + (code & 1),
        Event::Escape(escape) => match (escape.intermediates(), escape.final_byte()) {
            ([set @ b'('..=b'+'], name) => {
                state.charsets.sets[usize::from(set & 3)] = match name {
                    b'0' => Charset::LineDrawing,
                    b'A' => Charset::British,
                    _ => Charset::Ascii,
                }
            }
            // LS2 and LS3.
            ([], shift @ (b'n' | b'o')) => state.charsets.shift = 2 + (shift & 1),
            _ => return None,
        },
        Event::SoftReset => {
            state.single_shift = 0;
            return None;
        }
        _ => return None,
    }
    Some(Flow::Continue)
}

fn print(screen: &mut Interpreter<'_>, text: &str) {
    let mut rest = text.chars();
    while let Some(character) = rest.next() {
        let state = &mut *screen.state;
        let charset = match core::mem::take(&mut state.single_shift) {
            0 => state.charsets.current(),
            set => state.charsets.sets[usize::from(set & 3)],
        };
        let is_plain = !state.has_margins()
            && state.modes.autowrap
            && state.charsets.current() == Charset::Ascii;
        if state.modes.clusters {
            screen.type_in_cluster(charset.map(character));
        } else {
            screen.type_character(charset.map(character));
        }
        // Most text joins nothing, so the screen's fast paths can have it.
        if is_plain && stands_alone(character) {
            let text = rest.as_str();
            let (run, after) =
                text.split_at(text.find(|next| !stands_alone(next)).unwrap_or(text.len()));
            if run.is_ascii() {
                screen.print_ascii(run.as_bytes());
            } else if !BARE_METAL {
                screen.print_any(run, false);
            }
            rest = after.chars();
        }
    }
}
