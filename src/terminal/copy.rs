//! Reads the text between two positions.

use core::fmt;
use core::ops::ControlFlow;

use super::position::TextPosition;
use super::view::View;
use super::walk::{Found, Piece, PieceText, Text, walk_block, wanted_glyphs};
use super::{BlockPart, Terminal};
use crate::screen::{Cell, Trimmed};
use crate::storage::Storage;

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// The text of the history and the normal buffer between two positions, given in either order.
    /// If one is a position on the alternate buffer, and that is shown, it is that buffer's text.
    ///
    /// A soft wrap adds nothing. Each line break, and each join of lines and Blocks, is one LF.
    /// Ordinary lines have no spaces at their ends. A Block keeps its tabs, and its other controls
    /// are the labels that the screen shows.
    pub fn text(&self, from: TextPosition, to: TextPosition) -> impl fmt::Display {
        let is_alternate = from.is_on_alternate() || to.is_on_alternate();
        Between {
            view: if is_alternate { self.shown_view() } else { self.view() },
            ends: [from, to],
        }
    }
}

struct Between<'a, C, S, T> {
    view: View<'a, C, S, T>,
    ends: [TextPosition; 2],
}

impl<C: Storage<Cell>, S: Storage, T: Storage> fmt::Display for Between<'_, C, S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.ends.map(|end| self.view.find(end));
        let (from, (to, _)) = if first.0 > second.0 { (second, first) } else { (first, second) };
        self.view.copy(from, to, f)
    }
}

impl<C: Storage<Cell>, S: Storage, T: Storage> View<'_, C, S, T> {
    pub(super) fn copy(
        &self,
        from: Found,
        to: TextPosition,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let out = &mut Trimmed::new(f);
        match self.pieces(from, to, true, &mut |piece| stop_at_error(copy_piece(piece, out))) {
            ControlFlow::Break(()) => Err(fmt::Error),
            // The blank rows at the screen's end are no text, unless a position names one.
            ControlFlow::Continue(()) if to == TextPosition::END => Ok(()),
            ControlFlow::Continue(()) => out.flush(),
        }
    }
}

fn copy_piece(piece: Piece<'_>, out: &mut Trimmed<'_, '_>) -> fmt::Result {
    if piece.follows_break {
        out.line_break();
    }
    match piece.text {
        PieceText::Line(mut layout) => layout.write_text(piece.wanted, out),
        PieceText::Lines(lines, is_done) => {
            *is_done = true;
            out.write_lines(lines)
        }
        PieceText::Row(row, len) => {
            out.write(wanted_glyphs(row, len, piece.start, piece.wanted).map(|(_, glyph)| glyph))
        }
        PieceText::Block(reader) => {
            let copied = walk_block(reader, piece.start, piece.wanted.end, &mut |_, text| {
                stop_at_error(copy_exactly(text, out))
            });
            copied.continue_value().ok_or(fmt::Error)
        }
    }
}

fn copy_exactly(text: Text<'_>, out: &mut Trimmed<'_, '_>) -> fmt::Result {
    match text {
        Text::Break => out.line_break(),
        Text::Ascii(bytes) => bytes.iter().try_for_each(|&byte| out.write_exactly(byte.into()))?,
        Text::Characters(characters, _) => {
            characters.iter().try_for_each(|&character| out.write_exactly(character))?
        }
    }
    Ok(())
}

fn stop_at_error(result: fmt::Result) -> ControlFlow<()> {
    result.map_or(ControlFlow::Break(()), ControlFlow::Continue)
}
