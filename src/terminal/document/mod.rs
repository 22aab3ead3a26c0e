//! The history and the Blocks as the screen's scrollback: what scrolling and overwriting do to them.
//!
//! The *document* is all the text in order: ordinary lines, with Blocks among them. The screen
//! shows its end. A Block's row that leaves the screen is not copied, since the Block has its text.
//! Ordinary output that touches a Block's row ends the Block above that row, which gives the same
//! result however late it is noticed.

pub(super) mod edit;
mod redraw;
mod resize;
mod verify;

use core::ops::Range;

use super::blocks::landmarks::{self, BlockAtWidth, Landmarks};
use super::blocks::layout::Layout;
use super::blocks::list::{BlockList, Placement, RowStarts};
use super::position::Anchor;
use super::view::RowIndex;
use crate::history::History;
use crate::protocol::ContentSupport;
use crate::screen::{NormalBuffer, Row, RowKind, RowWriter, Rows, Scrollback};
use crate::storage::Storage;
use crate::storage::pool::Slot;

#[derive(Clone, Debug)]
pub(crate) struct Document<S, T> {
    /// The oldest Block with a row on the screen. All later ones have rows there too.
    pub(super) first_shown: Slot,
    /// The width that those rows are laid out for.
    pub(super) columns: usize,
    pub(super) anchor: Option<Anchor>,
    pub(super) content_support: ContentSupport,
    pub(super) landmarks: Landmarks,
    pub(super) index: RowIndex,
    pub(super) blocks: BlockList<T>,
    pub(super) history: History<S>,
}

impl<S: Storage, T: Storage> Document<S, T> {
    pub(super) const fn new(history: History<S>, block_storage: T) -> Self {
        Self {
            first_shown: Slot::NONE,
            columns: 1,
            anchor: None,
            content_support: ContentSupport::NONE,
            landmarks: Landmarks::new(),
            index: RowIndex::NONE,
            blocks: BlockList::new(block_storage),
            history,
        }
    }

    /// The screen's row that follows a Block's last row. The Block must have rows on the screen, or
    /// be the last one.
    pub(super) fn end_of(&self, last: Slot) -> usize {
        let after = self.blocks.next(last);
        let shown = self.blocks.from(self.first_shown).take_while(|&block| block != after);
        shown
            .map(|block| self.blocks.place(block))
            .map(|Placement { rows_above, rows }| rows_above + rows)
            .sum()
    }

    /// The Block that the row just above the screen belongs to.
    pub(super) fn block_above(&self) -> Option<Slot> {
        if self.blocks.is_empty() {
            return None;
        } else if self.blocks.has_left(self.first_shown) {
            return Some(self.first_shown);
        }
        self.blocks
            .previous(self.first_shown)
            .get()
            .filter(|&block| self.blocks.rank(block) == self.next_rank())
    }

    /// The [rank](History::rank) that a row gets if it leaves the screen now.
    pub(super) fn next_rank(&self) -> u64 {
        self.history.rank(self.history.end())
    }

    /// Ends each Block above its first row that ordinary output has changed.
    pub(super) fn find_overwritten(&mut self, buffer: &NormalBuffer<'_>) {
        self.overwrite(&|row| !buffer.row(row).kind.is_watched);
    }

    /// Removes a Block. Its rows on the screen stay, as ordinary ones.
    pub(super) fn dissolve(&mut self, block: Slot) {
        let Placement { rows_above, rows } = self.blocks.place(block);
        let next = self.blocks.next(block);
        if rows > 0 {
            self.add_rows_above(next, rows_above + rows);
        }
        if self.first_shown == block {
            self.first_shown = next;
        }
        self.blocks.remove(block);
    }

    /// Counts up to `count` more of the Block's rows as being at the top of the screen. Gives their
    /// start, for the caller to draw them, and their number.
    pub(super) fn reveal(&mut self, block: Slot, count: usize) -> (usize, usize) {
        let Placement { rows, .. } = self.blocks.place(block);
        let RowStarts { last: mut last_row, .. } = self.blocks.row_starts(block);
        let (mut layout, count) =
            self.rows_before(block, self.blocks.end_above(block), count, self.columns);
        let first_row = layout.offset();
        if rows == 0 {
            layout.skip_rows(count - 1);
            last_row = layout.offset();
        }
        self.index.forget_block_from(self.blocks.serial(block), first_row);
        self.blocks.set_row_starts(block, first_row, last_row);
        self.blocks.set_place(block, 0, rows + count);
        self.first_shown = block;
        (first_row, count)
    }

    /// Up to `count` of the Block's rows before the byte `end`, and their number.
    pub(super) fn rows_before(
        &mut self,
        block: Slot,
        end: usize,
        count: usize,
        columns: usize,
    ) -> (Layout<'_>, usize) {
        let text = BlockAtWidth { serial: self.blocks.serial(block), columns };
        let end = self.blocks.reader(block, end);
        landmarks::back(end, count, columns, |reader, end| {
            self.landmarks.near_row_start(text, reader, end)
        })
    }

    /// Keeps an ordinary row. The Blocks before any row that this pushes out go with it.
    pub(super) fn push_ordinary(&mut self, row: &Row<'_>, partial: bool) {
        let continues = row.is_continuation() && self.block_above().is_none();
        self.history.push_row(&row.with_kind(RowKind { continues, ..row.kind }), partial);
        self.evict_blocks();
    }

    /// Removes the Blocks that lie before the history's oldest row.
    #[inline]
    pub(super) fn evict_blocks(&mut self) {
        let oldest = self.history.rank(self.history.start());
        while self.blocks.first != self.first_shown && self.blocks.rank(self.blocks.first) < oldest
        {
            self.blocks.remove(self.blocks.first);
        }
    }

    /// Gives the history's newest row back to the screen, and returns whether it did.
    pub(super) fn pop_ordinary(&mut self, writer: &mut RowWriter<'_, '_>) -> bool {
        let is_popped = self.history.pop_row(writer);
        if self.index.exists() {
            self.index.forget_lines_from(self.history.newest_rank());
        }
        is_popped
    }

    pub(super) fn add_rows_above(&mut self, block: Slot, more: usize) {
        let Placement { rows_above, rows } = self.blocks.place(block);
        self.blocks.set_place(block, rows_above + more, rows);
    }

    /// Keeps a row that has left the screen. On a host it is not inlined, so that `push` saves no
    /// registers for a row that is only counted.
    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn push_any(&mut self, row: &Row<'_>, partial: bool) {
        if self.blocks.is_empty() {
            self.history.push_row(row, partial);
        } else if !self.push_block_row(row) {
            self.push_ordinary(row, partial);
        }
    }

    /// Notes that the screen's first row has left, and returns whether it was a Block's. It is not
    /// inlined, so that ordinary rows do not pay for its stack.
    #[inline(never)]
    fn push_block_row(&mut self, row: &Row<'_>) -> bool {
        if self.first_shown != Slot::NONE
            && self.blocks.place(self.first_shown).rows_above == 0
            && !row.kind.is_watched
        {
            self.cut(self.first_shown, 0);
        }
        let Some(block) = self.first_shown.get() else { return false };
        let Placement { rows_above, rows } = self.blocks.place(block);
        if rows_above > 0 {
            self.blocks.set_place(block, rows_above - 1, rows);
            return false;
        }
        self.blocks.set_row_starts(
            block,
            self.start_of_row(block, 1),
            self.blocks.row_starts(block).last,
        );
        self.blocks.set_place(block, 0, rows - 1);
        self.blocks.set_rank(block, self.next_rank());
        if rows == 1 {
            self.first_shown = self.blocks.next(block);
        }
        true
    }

    /// Where in the text one of the Block's rows on the screen starts.
    fn start_of_row(&self, block: Slot, row: usize) -> usize {
        let mut layout =
            self.blocks.layout(block, self.blocks.row_starts(block).first, self.columns);
        layout.skip_rows(row);
        layout.offset()
    }

    /// Ends each Block above the first of its rows that is lost.
    fn overwrite(&mut self, is_lost: &dyn Fn(usize) -> bool) {
        let (mut next, mut end) = (self.first_shown, 0);
        while let Some(block) = next.get() {
            let Placement { rows_above, rows } = self.blocks.place(block);
            let top = end + rows_above;
            next = self.blocks.next(block);
            end = top + rows;
            if let Some(kept) = (top..end).position(is_lost) {
                end = if kept == 0 { top - rows_above } else { top + kept };
                self.cut(block, kept);
            }
        }
    }

    /// Ends an overwritten Block after `kept_rows` of its rows on the screen.
    fn cut(&mut self, block: Slot, kept_rows: usize) {
        self.blocks.note_overwritten(block);
        self.index.forget_block_from(self.blocks.serial(block), 0);
        if kept_rows == 0 && !self.blocks.has_left(block) {
            return self.dissolve(block);
        }
        let Placement { rows_above, rows } = self.blocks.place(block);
        let next = self.blocks.next(block);
        self.blocks.splice(block, self.start_of_row(block, kept_rows), None);
        self.add_rows_above(next, rows - kept_rows);
        self.blocks.set_place(block, rows_above, kept_rows);
        if kept_rows == 0 {
            self.first_shown = next;
        }
    }
}

impl<S: Storage, T: Storage> Scrollback for Document<S, T> {}

impl<S: Storage, T: Storage> Rows for Document<S, T> {
    /// Even rows that are not kept are counted, so that positions stay true.
    fn keeps_rows(&self) -> bool {
        true
    }

    fn holds_rows(&self) -> bool {
        self.history.holds_rows() || self.block_above().is_some()
    }

    fn push(&mut self, row: &Row<'_>, partial: bool) {
        if !self.blocks.is_empty() || !self.history.count_unkept_line(row) {
            self.push_any(row, partial);
        }
    }

    /// Gives the newest row above the screen back, to be the screen's first.
    fn pop(&mut self, writer: &mut RowWriter<'_, '_>) -> bool {
        if let Some(block) = self.block_above() {
            let (from, _) = self.reveal(block, 1);
            self.blocks.layout(block, from, writer.columns()).draw_row(writer);
            return true;
        }
        // When the normal buffer's rows return to a grid that the alternate buffer has shared, the
        // screen gains a row even if the history has none to give.
        if !self.blocks.is_empty() {
            self.add_rows_above(self.first_shown, 1);
        }
        self.pop_ordinary(writer)
    }

    /// With nothing left to look back at, the viewport follows the tail again.
    fn drop_rows(&mut self) {
        while self.blocks.has_left(self.blocks.first) {
            self.blocks.note_overwritten(self.blocks.first);
            self.dissolve(self.blocks.first);
        }
        self.history.drop_rows();
        self.index.clear();
        self.anchor = None;
    }

    fn displace(&mut self, moved: Range<usize>) {
        if !self.blocks.is_empty() {
            self.overwrite(&|row| moved.contains(&row));
        }
    }
}
