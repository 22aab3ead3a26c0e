//! What the user is looking at.

use super::document::Document;
use super::position::{Anchor, TextPosition};
use super::view::{ItemOrRow, RowStart, ScreenRow, View};
use super::viewport_row::{InViewport, Kind};
use super::{BlockPart, Terminal};
use crate::input::ROWS_PER_NOTCH;
use crate::screen::{Cell, Modifiers, Position, Row, Rows, Scroll};
use crate::storage::Storage;
use crate::storage::pool::Slot;

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// The rows to show, as many as the screen has. They are the screen's own, unless the viewport has
    /// been [scrolled back](Self::scroll) and the normal buffer is shown.
    ///
    /// Each row says whether it has [changed](Row::has_changed) since [`forget_changes`](Self::forget_changes):
    /// by output, by scrolling, or because more or less of it is selected. While the viewport is scrolled
    /// back, and in the first frame after that, any output counts as a change of all its rows.
    pub fn viewport(&self) -> impl Iterator<Item = Row<'_, InViewport<'_>>> {
        let view = self.shown_view();
        let (place, blank_rows) = self.top(&view);
        let all_changed = self.view_changes.all_changed(self.is_scrolled_back());
        let changed = if all_changed == Some(true) { 0..u16::MAX } else { self.reselected_rows() };
        self.rows_at(view, place, blank_rows, 0..self.screen.height(), move |index, row| {
            if changed.contains(&index) {
                row.is_undrawn = true;
                row.changed_columns = [0, row.columns as u16];
            } else if all_changed.is_some() {
                row.is_undrawn = false;
                row.changed_columns = [0; 2];
            }
        })
    }

    /// What has scrolled in the viewport since the changes were last forgotten. To bring a picture of it up
    /// to date, move its rows by each of these, and then draw every row's [`changed_columns`](Row::changed_columns).
    pub fn scrolls(&self) -> impl Iterator<Item = Scroll> + use<C, S, B> {
        let shows_screen = self.view_changes.all_changed(self.is_scrolled_back()).is_none();
        self.screen.scrolls().filter(move |_| shows_screen)
    }

    /// The rows from this one to the screen's last, wherever the viewport is. They are numbered as by the
    /// [`scrollbar`](Self::scrollbar), so 0 is the oldest row of the history.
    pub fn rows_from(&self, first: usize) -> impl Iterator<Item = Row<'_, InViewport<'_>>> {
        let view = self.shown_view();
        let mut place = RowStart::Screen(0);
        if !self.screen.is_alternate() {
            place = view.first_row_of(ItemOrRow::Item(view.first_boundary()));
        }
        let passed = view.forward(&mut place, first);
        if let RowStart::Screen(row) = &mut place {
            *row = first - passed;
        }
        self.rows_to_end(view, place)
    }

    /// Where in the text the next character goes. Beyond the text of its row, that is the text's end.
    pub fn cursor_position(&self) -> TextPosition {
        let place = RowStart::Screen(self.screen.cursor().row.into());
        let row = self.rows_to_end(self.shown_view(), place).next();
        row.and_then(|row| row.position_at(self.screen.next_column())).unwrap_or(TextPosition::END)
    }

    /// The cell of the viewport to draw the cursor in. `None` while it is hidden or scrolled out of view.
    pub fn cursor_cell(&self) -> Option<Position> {
        let cursor = Some(self.screen.cursor()).filter(|_| self.screen.modes().cursor_visible)?;
        let row = self.shown_rows().position(|row| row.screen_row() == Some(cursor.row))?;
        Some(Position::new(row as u16, cursor.column))
    }

    /// From the start of the viewport's first row to the end of its last.
    pub(super) fn text_in_view(&self) -> core::ops::Range<TextPosition> {
        let mut rows = self.shown_rows().filter(|row| row.start().is_some()).peekable();
        let start = rows.peek().and_then(Row::start).unwrap_or(TextPosition::START);
        start..rows.last().and_then(|row| row.position_at(u16::MAX)).unwrap_or(start)
    }

    /// The viewport's rows, without the work of finding out which have changed.
    pub(super) fn shown_rows(&self) -> impl Iterator<Item = Row<'_, InViewport<'_>>> {
        let view = self.shown_view();
        let (place, blank_rows) = self.top(&view);
        self.rows_at(view, place, blank_rows, 0..self.screen.height(), |_, _| {})
    }

    pub(super) fn rows_to_end<'a>(
        &self,
        view: View<'a, C, S, B::Text>,
        place: RowStart<'a>,
    ) -> impl Iterator<Item = Row<'a, InViewport<'a>>> {
        let rows = self.rows_at(view, place, 0, core::iter::repeat(0), |_, _| {});
        rows.take_while(|row| row.start().is_some())
    }

    /// A row for each of `numbers`: first the blank ones, and then those from `place` on.
    #[inline]
    fn rows_at<'a>(
        &self,
        view: View<'a, C, S, B::Text>,
        mut place: RowStart<'a>,
        mut blank_rows: usize,
        mut numbers: impl Iterator<Item = u16>,
        note_changes: impl Fn(u16, &mut Row<'a>),
    ) -> impl Iterator<Item = Row<'a, InViewport<'a>>> {
        let columns = self.screen.size().columns;
        let first_shown = if let RowStart::Screen(row) = place { row } else { 0 };
        let (mut screen_rows, mut index) = (view.screen_rows(), first_shown as u16);
        skip(&mut screen_rows, first_shown);
        // Inlined into the host's loop, a row is built where it is used. It is too large to copy cheaply.
        core::iter::from_fn(
            #[cfg_attr(not(target_os = "none"), inline(always))]
            move || {
                let number = numbers.next()?;
                let mut origin = InViewport { kind: Kind::Blank, start: None, wraps: false };
                let mut row = Row::blank(columns.into());
                if let Some(left) = blank_rows.checked_sub(1) {
                    blank_rows = left;
                } else if let RowStart::Above(item) = &place {
                    row.kind.continues = view.continues(item);
                    origin.kind = Kind::Above(item.layout);
                    origin.start = Some(item.position());
                    origin.wraps = view.step(&mut place);
                } else if let Some(shown) = screen_rows.next() {
                    let ScreenRow { row: cells, start, text, len, wraps, .. } = shown;
                    row = cells;
                    origin = InViewport {
                        kind: Kind::Screen { index, text, len },
                        start: Some(start),
                        wraps,
                    };
                    index += 1;
                }
                note_changes(number, &mut row);
                Some(row.with_origin(origin))
            },
        )
    }

    /// The anchor, or `None` while the viewport follows the tail.
    pub fn anchor(&self) -> Option<Anchor> {
        self.document
            .anchor
            .map(|anchor| Anchor { position: self.view().find(anchor.position).0, ..anchor })
    }

    /// Whether the viewport keeps to its text while output flows, and does not follow the tail.
    pub fn is_scrolled_back(&self) -> bool {
        self.document.anchor.is_some()
    }

    /// Lets the viewport follow the output, as users expect when they type.
    pub fn scroll_to_bottom(&mut self) {
        self.set_anchor(None);
    }

    /// Anchors the viewport, or with `None` lets it follow the tail. Otherwise only scrolling switches
    /// between the two, and output that clears the history. A position on the alternate buffer counts as `None`.
    pub fn set_anchor(&mut self, anchor: Option<Anchor>) {
        let anchor = anchor.filter(|anchor| !anchor.position.is_on_alternate());
        self.view_changes.is_edited |= self.document.anchor != anchor;
        self.document.anchor = anchor;
    }

    /// Moves the viewport down, or for a negative number up, and anchors its first row. On reaching
    /// the screen it follows the tail. While the alternate buffer is shown, this does nothing.
    pub fn scroll(&mut self, rows: isize) {
        if self.screen.is_alternate() {
            return;
        }
        let (moved, is_exact);
        let top = {
            let view = self.view();
            let (mut place, blank_rows) = self.top(&view);
            // An anchor that the host has set may not be one that scrolling leads to.
            is_exact = blank_rows == 0 && !matches!(place, RowStart::Screen(1..));
            moved = if rows < 0 {
                rows.wrapping_add_unsigned(view.back(&mut place, rows.unsigned_abs()))
            } else {
                view.forward(&mut place, rows.unsigned_abs().saturating_sub(blank_rows)) as isize
            };
            if let RowStart::Above(item) = place {
                Some((item.position(), item.before.next_block))
            } else {
                None
            }
        };
        self.view_changes.is_edited |= !is_exact;
        self.view_changes.add_scroll(moved);
        self.document.anchor = top.map(|(position, _)| Anchor::new(position, 0));
        if let (false, Some((TextPosition { serial: 1.., offset, .. }, block))) = (
            crate::BARE_METAL || self.document.index.exists() || self.document.blocks.is_empty(),
            top,
        ) {
            // This is called for the row starts that it remembers, from which each frame finds its
            // first row quickly if there is no index.
            self.document.rows_before(block, offset, 1, self.screen.size().columns.into());
        }
    }

    /// Turns the wheel over a cell, down or for a negative number up, and gives the bytes for the program.
    ///
    /// If the program has [asked for the wheel](crate::screen::Screen::encode_wheel), it gets reports or arrows.
    /// Otherwise, and always with Shift, each notch scrolls the viewport by three rows, and there are no bytes.
    #[must_use = "these bytes are for the program"]
    pub fn turn_wheel(
        &mut self,
        notches: i16,
        at: Position,
        modifiers: Modifiers,
    ) -> impl Iterator<Item = u8> + use<C, S, B> {
        let notch = self.screen.encode_wheel(notches < 0, at, modifiers);
        let notch = notch.filter(|_| !modifiers.has(Modifiers::SHIFT)).unwrap_or_else(|| {
            self.scroll(isize::from(notches) * ROWS_PER_NOTCH as isize);
            Default::default()
        });
        let indices = 0..notch.len();
        (0..notches.unsigned_abs()).flat_map(move |_| indices.clone()).map(move |at| notch[at])
    }

    /// Brings a position to the middle of the viewport, or as near as the text allows, unless it is in
    /// view already.
    pub fn scroll_to(&mut self, position: TextPosition) {
        let (position, _) = self.view().find(position);
        let starts = self
            .shown_rows()
            .filter_map(|row| Some((row.start()?, row.position_at(u16::MAX)?, row.wraps())));
        let shown = starts.reduce(|(start, ..), (_, end, wraps)| (start, end, wraps));
        let is_in_view = shown.is_some_and(|(start, end, wraps)| {
            (start..end).contains(&position) || (position == end && !wraps)
        });
        if !is_in_view && !self.screen.is_alternate() {
            self.set_anchor(Some(Anchor::new(position, 0)));
            self.scroll(-(self.screen.height() as isize / 2));
        }
    }

    /// The text at a cell of the viewport; beyond the text of a row, its end. `None` outside the
    /// document.
    ///
    /// Each call finds the viewport anew. For many cells, ask each [row](Row::position_at).
    pub fn position_at(&self, at: Position) -> Option<TextPosition> {
        self.shown_rows().nth(at.row.into())?.position_at(at.column)
    }

    /// Before an Operation: the screen's row that holds the anchor, if one does.
    ///
    /// An anchor whose text has been evicted stands for the oldest text that is left. If the history
    /// is empty, a Block that the Operation adds could become that text. So the anchor is moved to
    /// what it stands for now.
    #[inline(never)]
    pub(super) fn anchor_row(&mut self) -> Option<usize> {
        let Document { anchor, history, blocks, .. } = &self.document;
        let TextPosition { line, serial, .. } = anchor.as_ref()?.position;
        let is_from = |block: Slot| block != Slot::NONE && serial >= blocks.serial(block);
        let (is_gone, may_be_shown) = match serial {
            0 => (line <= history.start().line, true),
            _ => (!is_from(blocks.first), is_from(self.document.first_shown)),
        };
        // Finding it costs its distance from the tail, so that is left out where it changes nothing.
        let is_near =
            (may_be_shown && line >= history.end().line) || (is_gone && !history.holds_rows());
        if !is_near {
            return None;
        }
        let (position, holder) = self.view().find(anchor.as_ref()?.position);
        self.document.anchor.as_mut()?.position = position;
        if let ItemOrRow::Row(row) = holder { Some(row) } else { None }
    }

    pub(super) fn anchor_to(&mut self, row: usize) {
        let start = self.view().screen_rows().nth(row).map(|row| row.start);
        if let (Some(anchor), Some(start)) = (&mut self.document.anchor, start) {
            anchor.position = start;
        }
    }

    pub(super) fn view(&self) -> View<'_, C, S, B::Text> {
        View::new(&self.document, &self.screen, false)
    }

    /// The document, or the alternate buffer while that is shown.
    pub(super) fn shown_view(&self) -> View<'_, C, S, B::Text> {
        View::new(&self.document, &self.screen, self.screen.is_alternate())
    }

    /// The first row that shows something, and the blank rows above it.
    pub(super) fn top<'a>(&self, view: &View<'a, C, S, B::Text>) -> (RowStart<'a>, usize) {
        let Some(anchor) = self.document.anchor.filter(|_| !self.screen.is_alternate()) else {
            return (RowStart::Screen(0), 0);
        };
        let row = anchor.row.min(self.screen.size().rows.saturating_sub(1));
        let (position, holder) = view.find(anchor.position);
        let mut place = view.row_of(position, holder);
        let blank_rows = view.back(&mut place, row.into());
        (place, blank_rows)
    }
}

/// It is not inlined, so that the loop over a viewport holds only one copy of the step to the next row.
#[inline(never)]
fn skip(rows: &mut impl Iterator, count: usize) {
    rows.take(count).for_each(drop);
}
