//! Moving the cursor, and the scrolling that it can cause.

use super::Interpreter;
use super::extension::Event;
use super::state::{Cursor, Saved};

impl Interpreter<'_> {
    /// Goes to the nearest place that the cursor may be in, which also cancels a pending wrap.
    /// It has 15 callers, so bare metal keeps one copy.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn go_to(&mut self, row: usize, column: usize) {
        let state = &mut *self.state;
        let rows = if state.modes.origin { state.region.clone() } else { 0..self.grid.height() };
        state.cursor = Cursor {
            row: row.max(rows.start).min(rows.end - 1),
            column: column.min(self.grid.columns - 1),
        };
    }

    /// Moves the cursor for a function that no extension was offered, and then lets margins confine it.
    pub(super) fn jump_to(&mut self, row: usize, column: usize) {
        self.go_to(row, column);
        if self.state.diverts_controls {
            self.offer(&Event::Jump);
        }
    }

    /// CUP, whose numbers count from 1 and may be omitted.
    pub(super) fn address(&mut self, row: u16, column: u16) {
        let index = |number: u16| usize::from(number.saturating_sub(1));
        let (row, column) = (index(row), index(column));
        self.go_to(self.origin_row() + row, column);
    }

    /// The row that CUP and VPA call the first.
    pub(super) fn origin_row(&self) -> usize {
        if self.state.modes.origin { self.state.region.start } else { 0 }
    }

    /// The cursor, with a pending wrap cancelled.
    pub(super) fn settle_cursor(&mut self) -> Cursor {
        self.go_to(self.state.cursor.row, self.state.cursor.column);
        self.state.cursor
    }

    /// Without autowrap no wrap is pending, so a cursor beyond the last column is in it.
    pub(super) fn settle_unless_wrapping(&mut self) {
        if !self.state.modes.autowrap {
            self.settle_cursor();
        }
    }

    /// Stops at the top margin, unless the cursor is above that already.
    pub(super) fn move_up(&mut self, count: usize) {
        let (Cursor { row, column }, top) = (self.state.cursor, self.state.region.start);
        self.go_to(row.saturating_sub(count).max(if row >= top { top } else { 0 }), column);
    }

    pub(super) fn move_down(&mut self, count: usize) {
        let (Cursor { row, column }, end) = (self.state.cursor, self.state.region.end);
        self.go_to(if row < end { (row + count).min(end - 1) } else { row + count }, column);
    }

    pub(super) fn move_left(&mut self, count: usize) {
        self.state.cursor.column = self.settle_cursor().column.saturating_sub(count);
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn line_feed(&mut self) {
        let Cursor { row, column } = self.state.cursor;
        self.state.cursor.column =
            if self.state.modes.newline { 0 } else { column.min(self.grid.columns - 1) };
        if self.move_down_or_scroll() {
            self.grid.set_continues(row + 1, false);
        }
    }

    /// Returns whether the cursor has moved.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn move_down_or_scroll(&mut self) -> bool {
        let below = self.state.cursor.row + 1;
        if below == self.state.region.end {
            self.scroll_one_row();
        } else if below < self.grid.height() {
            self.state.cursor.row = below;
            return true;
        }
        false
    }

    /// Scrolls the region up. A row that leaves the top of the screen goes to the scrollback.
    #[cfg_attr(not(target_os = "none"), inline(never))]
    pub(super) fn scroll_one_row(&mut self) {
        self.tell_scroll(1);
        if self.scrollback.is_some() {
            self.hand_over_top_row();
        }
        let (region, blank) = (self.state.region.clone(), self.blank());
        self.note_scroll(region.clone(), 1);
        self.grid.roll_up_by_one(region, blank);
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn hand_over_top_row(&mut self) {
        let region = self.state.region.clone();
        if region.start > 0 || self.state.in_alternate {
            return self.note_displaced(region);
        }
        if region.end < self.grid.height() {
            // A new row comes between these and all that was above them.
            self.note_displaced(region.end..self.grid.height());
        }
        self.push_to_scrollback(0);
    }

    pub(super) fn reverse_index(&mut self) {
        let (Cursor { row, column }, region) = (self.settle_cursor(), self.state.region.clone());
        if row == region.start {
            self.tell_scroll(-1);
            self.scroll_down(region, 1);
        } else {
            self.go_to(row.saturating_sub(1), column);
        }
    }

    /// Does nothing while a wrap is pending.
    pub(super) fn tab(&mut self, count: usize, forward: bool) {
        if !forward {
            self.settle_unless_wrapping();
        }
        let (column, last) = (&mut self.state.cursor.column, self.grid.columns - 1);
        let mut left = if *column > last { 0 } else { count };
        while left > 0 && *column != if forward { last } else { 0 } {
            *column = if forward { *column + 1 } else { *column - 1 };
            left -= usize::from(self.state.tab_stops.has(*column));
        }
    }

    pub(super) fn set_region(&mut self, top: usize, bottom: usize) {
        let end = if bottom == 0 { self.grid.height() } else { bottom.min(self.grid.height()) };
        if top < end {
            self.state.region = top - 1..end;
            self.jump_to(0, 0);
        }
    }

    pub(super) fn save_cursor(&mut self) {
        let state = &mut *self.state;
        state.saved = Saved {
            cursor: Cursor { column: state.next_column(), ..state.cursor },
            waits_at_margin: state.margins.is_wrap_pending,
            pen: state.pen,
            charsets: state.charsets,
            origin: state.modes.origin,
        };
    }

    /// A wrap that was pending is so again, or the next character would overwrite the last.
    pub(super) fn restore_cursor(&mut self) {
        let Saved { cursor, pen, charsets, origin, .. } = self.state.saved;
        self.state.pen = pen;
        self.state.charsets = charsets;
        self.state.modes.origin = origin;
        self.go_to(cursor.row, cursor.column);
        self.state.cursor.column = cursor.column.min(self.grid.columns);
        if self.state.diverts_controls {
            self.offer(&Event::Restore);
        }
    }
}
