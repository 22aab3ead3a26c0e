//! The text that the user has selected.
//!
//! An Operation that takes selected text away clears the selection at once. Ordinary output is too fast
//! to be watched like that, so the selection keeps a hash of its ordinary text, and is checked when read.

mod cells;
mod rectangle;
mod shown;
mod units;

pub use units::SelectionUnit;

pub(super) use shown::SelectionParts;

use core::fmt::{self, Write};
use core::ops::{ControlFlow, Range};

use super::position::TextPosition;
use super::view::View;
use super::walk::{Found, PieceText};
use super::{BlockPart, Terminal};
use crate::screen::{Cell, Position, Size};
use crate::storage::Storage;
use crate::util::hash::Hash;
use cells::{Edge, Inside};

/// The two edges of a selection, in order. Their fields are kept in separate arrays, which needs no
/// padding.
#[derive(Clone, Copy, Debug)]
pub(super) struct Selection {
    positions: [TextPosition; 2],
    insides: [Inside; 2],
    unit: SelectionUnit,
    /// Whether the user began at its end.
    is_reversed: bool,
    /// For a rectangle, the column where the user began, and that of the free corner. Its edges then
    /// reach from the start of its first row to the end of the line of its last.
    corners: Option<[u16; 2]>,
    /// The offset at which a rectangle's last row starts.
    last_row: usize,
    /// Where the screen began when the selection was made, and hashes of the text before and after that.
    /// Text above the screen can change only by coming back to it, so the first is checked only if the
    /// history's [count of that](crate::history::History::pops) has moved on.
    split: (u64, usize),
    hashes: [Hash; 2],
    pops: u32,
}

impl Selection {
    pub(super) fn is_rectangle(&self) -> bool {
        self.corners.is_some()
    }
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// Begins a selection at a cell of the viewport, as a click, a double click or a triple click does.
    ///
    /// By character it starts empty, at the cell's left edge. The column after the last names the
    /// row's right edge.
    pub fn select(&mut self, at: Position, unit: SelectionUnit) {
        let span = self.edge_at(at).map(|edge| self.shown_view().unit_at(edge, unit));
        self.set_selection(span, unit, false);
    }

    /// Moves the selection's free end to a cell of the viewport, as dragging does. The viewport may have
    /// been scrolled since it began.
    pub fn extend_selection(&mut self, to: Position) {
        if let Some(code) = self.rectangle_code() {
            return (code.extend)(self, to);
        }
        let view = self.shown_view();
        let Some(Selection { unit, is_reversed, .. }) = self.selection else { return };
        let Some((edges, _)) = self.selected_edges(&view) else { return };
        let Some(to) = self.edge_at(to) else { return };
        let fixed = edges[usize::from(is_reversed)];
        let first =
            if is_reversed { view.unit_before(fixed, unit) } else { view.unit_at(fixed, unit) };
        let last = view.unit_at(to, unit);
        let span = [first[0].min(last[0]), first[1].max(last[1])];
        self.set_selection(Some(span), unit, last[0] < first[0]);
    }

    /// Selects the text between two positions of the buffer that is shown, such as a match.
    pub fn select_range(&mut self, range: Range<TextPosition>) {
        self.set_selection(Some(self.edges_of(range)), SelectionUnit::Character, false);
    }

    /// Selects nothing.
    pub fn clear_selection(&mut self) {
        self.selection = None;
        self.selection_parts.is_touched = true;
    }

    /// The selected text's positions. An end inside a wide character or a tab has moved outward.
    ///
    /// A selection stays with its text through scrolling, resizes and Extends. There is none if it is
    /// empty; after an Update of a Block that it touches; when any of its text has been replaced,
    /// overwritten or evicted; after ordinary output has overwritten any Block; and while the other buffer is shown.
    /// A [rectangle](Self::select_rectangle) is no range, so it gives `None` too.
    pub fn selection(&self) -> Option<Range<TextPosition>> {
        let ([start, end], _) = self.selected_range(&self.shown_view())?;
        Some(start.position..end.outward_end())
    }

    /// Its [text](Self::text). A tab that is selected in part gives that many spaces.
    pub fn selected_text(&self) -> Option<impl fmt::Display> {
        let view = self.shown_view();
        let (edges, from) = self.selected_edges(&view).filter(is_not_empty)?;
        let is_empty = self.selection?.corners.is_some_and(|[first, second]| first == second);
        (!is_empty).then_some(SelectedText { terminal: self, edges, from })
    }

    /// The [cells](Self::cells_of) of the [`selection`](Self::selection). To draw rectangles too, use
    /// [`selected_columns`](Self::selected_columns).
    pub fn selected_cells(&self) -> Option<Range<Position>> {
        let (edges, _) = self.selected_range(&self.shown_view())?;
        Some(self.cells_between(edges)).filter(|cells| !cells.is_empty())
    }

    /// Clears the selection if it has any of a Block's text from the byte `cut` on, which an
    /// Operation has removed. It is not inlined, to keep its stack apart from that of redrawing.
    #[inline(never)]
    pub(super) fn deselect_removed(&mut self, serial: u64, cut: usize) {
        let Some(Selection { positions: [start, end], insides, .. }) = &self.selection else {
            return;
        };
        let (block, _) = self.view().find(TextPosition { line: 0, serial, offset: 0 });
        // Blocks are in the order of their serials, whatever has become of their lines' numbers.
        let as_now = |end: &TextPosition| {
            if end.serial == 0 { *end } else { TextPosition { line: block.line, ..*end } }
        };
        let end = Edge { position: as_now(end), inside: insides[1] }.outward_end();
        if as_now(start) <= block.at(usize::MAX) && end > block.at(cut) {
            self.selection = None;
        }
    }

    fn set_selection(&mut self, span: Option<[Edge; 2]>, unit: SelectionUnit, is_reversed: bool) {
        let view = self.shown_view();
        let split = match view.screen_rows().next().map(|row| row.start) {
            Some(TextPosition { line, serial: 0, offset }) => (line, offset),
            Some(block) => (block.line + 1, 0),
            None => (0, 0),
        };
        self.selection = span.map(|edges| Selection {
            positions: edges.map(|edge| edge.position),
            insides: edges.map(|edge| edge.inside),
            unit,
            is_reversed,
            corners: None,
            last_row: 0,
            split,
            hashes: parts_to_hash(edges, split).map(|part| view.hash_ordinary_text(part)),
            pops: self.document.history.pops(),
        });
        self.note_selecting();
    }

    /// The edges of a selection that is neither empty nor a rectangle.
    fn selected_range(&self, view: &View<'_, C, S, B::Text>) -> Option<([Edge; 2], Found)> {
        self.selection.as_ref().filter(|selection| !selection.is_rectangle())?;
        self.selected_edges(view).filter(is_not_empty)
    }

    /// The edges as they are now, and what holds the first, unless the selected text has changed.
    fn selected_edges(&self, view: &View<'_, C, S, B::Text>) -> Option<([Edge; 2], Found)> {
        let Selection { positions, insides, split, hashes, pops, .. } = self.selection.as_ref()?;
        if positions[0].is_on_alternate() != self.screen.is_alternate() {
            return None;
        }
        let (start, (end, _)) = (view.find_kept(positions[0])?, view.find_kept(positions[1])?);
        let edges = [
            Edge { position: start.0, inside: insides[0] },
            Edge { position: end, inside: insides[1] },
        ];
        let unchanged = usize::from(*pops == self.document.history.pops());
        let mut parts = parts_to_hash(edges, *split).into_iter().zip(hashes).skip(unchanged);
        parts.all(|(part, hash)| view.hash_ordinary_text(part) == *hash).then_some((edges, start))
    }
}

/// The selected text before a place, and from there on. It covers only as many lines as a screen can
/// have, since earlier ones cannot change while the selection's end is kept.
fn parts_to_hash(
    [start, end]: [Edge; 2],
    (line, offset): (u64, usize),
) -> [Range<TextPosition>; 2] {
    let end = end.outward_end();
    let start = start.position.max(TextPosition::line(end.line.saturating_sub(Size::MAX.into())));
    let split = TextPosition::line(line).at(offset);
    [start..split.min(end), split.max(start)..end]
}

fn is_not_empty(([start, end], _): &([Edge; 2], Found)) -> bool {
    start < end
}

impl<C: Storage<Cell>, S: Storage, T: Storage> View<'_, C, S, T> {
    /// `None` if the position's text has been evicted.
    fn find_kept(&self, position: TextPosition) -> Option<Found> {
        Some(self.find(position))
            .filter(|(now, _)| now.is_in_item_of(position) && now.offset == position.offset)
    }

    /// A hash of the text outside Blocks.
    fn hash_ordinary_text(&self, text: Range<TextPosition>) -> Hash {
        let mut hash = Hash::EMPTY;
        if text.is_empty() {
            return hash;
        }
        _ = self.pieces(self.find(text.start), text.end, false, &mut |piece| {
            if let PieceText::Block(_) = piece.text {
                return ControlFlow::Continue(());
            }
            piece.walk(&mut |at, text| {
                // Blanks at the end of a line or of the screen come and go with reflow.
                text.for_each_glyph(at, |start, characters, _| {
                    if characters != [' '] {
                        hash.mix((start.line as u32).rotate_left(16) ^ start.offset as u32);
                        characters.iter().for_each(|&character| hash.mix(character.into()));
                    }
                    ControlFlow::Continue(())
                })
            })
        });
        hash
    }
}

struct SelectedText<'a, C, S, B: BlockPart> {
    terminal: &'a Terminal<C, S, B>,
    edges: [Edge; 2],
    from: Found,
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> fmt::Display for SelectedText<'_, C, S, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.terminal.rectangle_code() {
            return (code.write)(self.terminal, f);
        }
        let view = self.terminal.shown_view();
        let ([start, end], (mut from, holder)) = (self.edges, self.from);
        let spaces = |f: &mut fmt::Formatter<'_>, columns: Range<u8>| {
            columns.into_iter().try_for_each(|_| f.write_char(' '))
        };
        if let Some(tab) = start.inside.rest_of_tab() {
            if start.position == end.position {
                return spaces(f, tab.start..end.inside.columns_before());
            }
            spaces(f, tab)?;
            from = start.outward_end();
        }
        match end.inside.rest_of_tab() {
            Some(tab) => {
                view.copy((from, holder), end.position, f).and_then(|()| spaces(f, 0..tab.start))
            }
            None => view.copy((from, holder), end.outward_end(), f),
        }
    }
}
