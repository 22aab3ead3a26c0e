//! Brings the screen into line with a Block that has changed.
//!
//! A Block that grows takes the free rows at the bottom, and then scrolls what is above it away. One
//! that shrinks on a full screen brings that back.

use core::ops::Range;

use super::Document;
use super::edit::Edited;
use crate::screen::{NormalBuffer, Row, Rows};
use crate::storage::Storage;
use crate::storage::pool::Slot;
use crate::terminal::blocks::list::{Placement, RowStarts};

impl<S: Storage, T: Storage> Document<S, T> {
    pub(crate) fn show(&mut self, buffer: &mut NormalBuffer<'_>, edited: Edited) {
        self.columns = buffer.columns();
        match edited {
            Edited::Appended(slot) => self.append(buffer, slot),
            Edited::Revised { slot, settled, cut } => {
                self.revise(buffer, slot, settled, cut.is_none())
            }
        }
    }

    /// The rows at the bottom that hold neither text, nor a Block, nor the cursor.
    pub(crate) fn free_rows(&self, buffer: &NormalBuffer<'_>) -> usize {
        let used = buffer.text_rows().max(self.end_of(self.blocks.last));
        buffer.height() - used.max(buffer.cursor_row() + 1)
    }

    /// Lays out the end of a Block again. That replaces its last `stale` rows on the screen, the
    /// first of which starts at the byte `from`.
    pub(crate) fn redraw(
        &mut self,
        buffer: &mut NormalBuffer<'_>,
        slot: Slot,
        stale: usize,
        from: usize,
    ) {
        let count = self.count_rows(slot, from);
        let rows = self.fit_rows(buffer, self.end_of(slot) - stale, stale, count);
        let Placement { rows_above, rows: shown } = self.blocks.place(slot);
        self.blocks.set_place(slot, rows_above, shown - stale + rows.len());
        self.draw(buffer, slot, from, count - rows.len(), rows);
    }

    /// Brings rows back from above the screen, until at most `free_rows` at the bottom are unused
    /// or nothing is left above.
    pub(crate) fn pull(&mut self, buffer: &mut NormalBuffer<'_>, free_rows: usize) {
        let mut wanted = self.free_rows(buffer).saturating_sub(free_rows);
        while wanted > 0 {
            if let Some(slot) = self.block_above() {
                let (from, count) = self.reveal(slot, wanted);
                let mut layout = self.blocks.layout(slot, from, self.columns);
                buffer.open_rows(0, count);
                (0..count).for_each(|row| layout.draw_row(&mut buffer.writer(row)));
                wanted -= count;
            } else if self.pop_ordinary(&mut buffer.writer(buffer.height() - 1)) {
                buffer.raise_last_row();
                self.add_rows_above(self.first_shown, 1);
                wanted -= 1;
            } else {
                return;
            }
        }
    }

    /// Puts a new Block after all that is on the screen, and the cursor on a fresh line after it.
    fn append(&mut self, buffer: &mut NormalBuffer<'_>, slot: Slot) {
        let count = self.count_rows(slot, 0);
        let (cursor_row, last_row) = (buffer.cursor_row(), buffer.height() - 1);
        let mut rows = 0..0;
        if let Some(waiting) = buffer.waiting_rows() {
            let blank = Row::blank(self.columns);
            (*waiting..cursor_row).for_each(|_| self.push_ordinary(&blank, false));
            let end = (cursor_row.max(*waiting) + count).min(last_row);
            *waiting = end;
            buffer.move_cursor_to_start_of(end);
        } else {
            let at = buffer.text_rows().max(self.end_of(self.blocks.last)).max(cursor_row);
            self.scroll_off(buffer, at.saturating_sub(last_row));
            buffer.start_line(at.min(last_row));
            buffer.move_cursor_to_start_of(at.min(last_row));
            rows = self.fit_rows(buffer, at.min(last_row), 0, count);
        }
        self.blocks.set_place(slot, rows.start - self.end_of(self.blocks.last), rows.len());
        self.blocks.link_last(slot);
        if !rows.is_empty() {
            self.first_shown = self.first_shown.get().unwrap_or(slot);
        }
        self.draw(buffer, slot, 0, count - rows.len(), rows);
    }

    /// Redraws a Block whose text has changed. Rows that start before the byte `settled` still
    /// start where they did.
    fn revise(
        &mut self,
        buffer: &mut NormalBuffer<'_>,
        slot: Slot,
        settled: usize,
        only_grows: bool,
    ) {
        let Placement { rows, .. } = self.blocks.place(slot);
        let RowStarts { first: first_row, last: last_row } = self.blocks.row_starts(slot);
        if rows == 0 {
            return buffer.note_change_above();
        }
        let free_rows = if only_grows { usize::MAX } else { self.free_rows(buffer) };
        if settled > last_row {
            self.redraw(buffer, slot, 1, last_row);
        } else if settled > first_row || first_row == 0 {
            self.redraw(buffer, slot, rows, first_row);
        } else {
            buffer.close_rows(0, rows);
            self.blocks.set_place(slot, 0, 0);
            self.first_shown = self.blocks.next(slot);
        }
        if !only_grows && (free_rows == 0 || first_row > 0) {
            self.pull(buffer, free_rows);
        }
    }

    fn count_rows(&self, slot: Slot, from: usize) -> usize {
        self.blocks.layout(slot, from, self.columns).rows_before(usize::MAX)
    }

    /// Makes room for `count` rows in place of the `stale` ones that begin at row `at`, or for as
    /// many as fit. Returns the rows to draw on.
    fn fit_rows(
        &mut self,
        buffer: &mut NormalBuffer<'_>,
        at: usize,
        stale: usize,
        count: usize,
    ) -> Range<usize> {
        if count <= stale {
            buffer.close_rows(at + count, stale - count);
            return at..at + count;
        }
        let free_rows = self.free_rows(buffer);
        let more = (count - stale).min(free_rows + at);
        let leaving = more.saturating_sub(free_rows);
        self.scroll_off(buffer, leaving);
        buffer.open_rows(at - leaving + stale, more);
        at - leaving..at - leaving + stale + more
    }

    fn scroll_off(&mut self, buffer: &mut NormalBuffer<'_>, count: usize) {
        (0..count).for_each(|row| self.push(&buffer.row(row), false));
        buffer.close_rows(0, count);
    }

    /// Lays out the text from the byte `from` on, skips `hidden` rows that have no room on the
    /// screen, and draws the rest on `rows`. It is not inlined, so that its layout is on the stack
    /// only meanwhile.
    #[inline(never)]
    fn draw(
        &mut self,
        buffer: &mut NormalBuffer<'_>,
        slot: Slot,
        from: usize,
        hidden: usize,
        rows: Range<usize>,
    ) {
        let RowStarts { first: mut first_row, last: mut last_row } = self.blocks.row_starts(slot);
        if hidden > 0 {
            self.blocks.set_rank(slot, self.next_rank());
        }
        let mut layout = self.blocks.layout(slot, from, self.columns);
        if hidden > 0 {
            layout.skip_rows(hidden);
            first_row = layout.offset();
        }
        for row in rows {
            last_row = layout.offset();
            layout.draw_row(&mut buffer.writer(row));
        }
        self.blocks.set_row_starts(slot, first_row, last_row);
    }
}
