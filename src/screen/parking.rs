//! One grid for both buffers: while the alternate one is shown, the normal rows wait ("are parked")
//! in the scrollback. The screen may have another size by the time they come back.

use super::grid::Cell;
use super::state::{Cursor, Live, Parked};

impl Parked {
    /// The rows cannot come back just as they left.
    pub(super) fn note_change(&mut self, is_reflowed: bool) {
        self.is_reflowed |= is_reflowed;
        self.refit = Some(|live| live.refit_parked_rows());
    }
}

impl Live<'_> {
    pub(super) fn park_rows(&mut self) {
        let is_in_use = |&row: &usize| !self.grid.used(row).is_empty() || self.grid.continues(row);
        let rows = (0..self.grid.height()).rfind(is_in_use).map_or(0, |last| last + 1);
        let (cursor, mut after_cursor) = (self.state.cursor, 0);
        for row in 0..rows {
            let len = self.grid.text_len(row);
            after_cursor = if row > cursor.row {
                after_cursor + len + usize::from(!self.grid.continues(row))
            } else {
                len.saturating_sub(cursor.column)
            };
            self.push_to_scrollback(row);
        }
        self.state.parked = Parked { rows, after_cursor, ..Parked::NONE };
    }

    /// The grid is blank.
    pub(super) fn unpark_rows(&mut self) {
        match self.state.parked.refit {
            Some(refit) => refit(self),
            None => (0..self.state.parked.rows)
                .rev()
                .for_each(|row| _ = self.pull_from_scrollback(row, false)),
        }
    }

    /// Brings the rows back at another size, the last first, until the cursor is on its old row
    /// or at the bottom. As in a resize, a screen that is too short loses rows below the cursor.
    fn refit_parked_rows(&mut self) {
        let Parked { rows, is_reflowed, mut after_cursor, .. } = self.state.parked;
        let (height, old) = (self.grid.height(), self.state.normal_cursor);
        let wanted_row = old.row.min(height - 1) as isize;
        // Blank rows above the cursor were not parked. Those that no longer fit go to the scrollback.
        (height - 1..old.row.saturating_sub(rows)).for_each(|_| self.push_to_scrollback(0));
        // It is negative until the cursor's own row has come back.
        let mut cursor_row = wanted_row.min(old.row as isize - rows as isize);
        // The grid is filled as a ring, and turned into place at the end.
        let (mut column, mut top, mut is_full) = (old.column, height, false);
        while cursor_row < wanted_row {
            let scrollback = self.scrollback.as_mut();
            if is_reflowed && !scrollback.is_some_and(|scrollback| scrollback.holds_rows()) {
                break;
            }
            is_full |= top == 0;
            top = top.checked_sub(1).unwrap_or(height - 1);
            if let (true, Some(scrollback)) = (is_full, &mut self.scrollback) {
                scrollback.displace(height - 1..height);
                self.grid.clear(top, Cell::BLANK);
            }
            self.pull_from_scrollback(top, false);
            cursor_row += 1;
            if is_reflowed && cursor_row <= 0 {
                let len = self.grid.text_len(top);
                (cursor_row, column) =
                    (-isize::from(after_cursor > len), len.saturating_sub(after_cursor));
                after_cursor =
                    after_cursor.saturating_sub(len + usize::from(!self.grid.continues(top)));
            }
        }
        self.grid.rotate_up(0..height, top);
        let new = Cursor { row: cursor_row.max(0) as usize, column };
        self.state.hidden_saved.cursor.follow(old, new);
    }
}
