//! The shared grid, which serves both buffers on a screen that has memory for only one.
//!
//! While a full-screen program shows the alternate buffer, the rows of the normal buffer wait in the
//! scrollback. The screen may have another size by the time they come back.

use super::Interpreter;
use super::grid::{GridCell, Wanted};
use super::state::{Cursor, WaitingRows};

impl WaitingRows {
    /// Notes that the rows cannot come back just as they left.
    pub(super) fn note_change(&mut self, is_reflowed: bool) {
        self.is_reflowed |= is_reflowed;
        self.refit = Some(|screen| screen.refit_waiting_rows());
    }
}

impl Interpreter<'_> {
    pub(super) fn move_rows_to_history(&mut self) {
        let is_in_use = |&row: &usize| !self.grid.used(row).is_empty() || self.grid.continues(row);
        let rows = (0..self.grid.height()).rfind(is_in_use).map_or(0, |last| last + 1);
        let cursors = [self.state.cursor, self.state.saved.cursor];
        let mut after_cursors = [0; 2];
        for row in 0..rows {
            let len = self.grid.text_len(row);
            for (cursor, after) in cursors.iter().zip(&mut after_cursors) {
                *after = if row > cursor.row {
                    *after + len + usize::from(!self.grid.continues(row))
                } else {
                    len.saturating_sub(cursor.column)
                };
            }
            self.push_to_scrollback(row);
        }
        self.state.waiting = WaitingRows { rows, after_cursors, ..WaitingRows::NONE };
    }

    /// Fills the grid, which is blank, with the rows that have waited.
    pub(super) fn bring_rows_back(&mut self) {
        match self.state.waiting.refit {
            Some(refit) => refit(self),
            None => (0..self.state.waiting.rows)
                .rev()
                .for_each(|row| _ = self.pull_from_scrollback(row, Wanted::NextRow)),
        }
    }

    /// Brings the rows back at another size, the last first, until the cursor is on its old row
    /// or at the bottom. As in a resize, a screen that is too short loses rows below the cursor, and text
    /// that takes more rows than it did pushes the cursor up. A dump's `Landing` finds the same places.
    fn refit_waiting_rows(&mut self) {
        let WaitingRows { rows, is_reflowed, after_cursors, .. } = self.state.waiting;
        let (height, old) = (self.grid.height(), self.state.cursors_of(false).map(|old| *old));
        let wanted_row = old[0].row.min(height - 1) as isize;
        // Blank rows above the cursor did not leave the grid. Those that no longer fit go to the scrollback.
        let surplus = old[0].row.saturating_sub(rows).saturating_sub(height - 1);
        (0..surplus).for_each(|_| self.push_to_scrollback(0));
        let mut cursors = [0, 1].map(|index| Returning {
            row: old[index].row as isize - (rows + surplus) as isize,
            column: match is_reflowed && old[index].row < rows {
                true => 0,
                false => old[index].column.min(self.grid.columns - usize::from(is_reflowed)),
            },
            after: after_cursors[index],
        });
        // The grid is filled as a ring, and turned into place at the end.
        let (mut top, mut is_full) = (height, false);
        while cursors[0].row < wanted_row {
            let scrollback = self.scrollback.as_mut();
            let has_room = (top > 0 && !is_full) || cursors[0].row < 0;
            if is_reflowed
                && !(has_room && scrollback.is_some_and(|scrollback| scrollback.holds_rows()))
            {
                break;
            }
            is_full |= top == 0;
            top = top.checked_sub(1).unwrap_or(height - 1);
            if let (true, Some(scrollback)) = (is_full, &mut self.scrollback) {
                scrollback.displace(height - 1..height);
                self.grid.clear(top, GridCell::BLANK);
            }
            self.pull_from_scrollback(top, Wanted::NextRow);
            for cursor in &mut cursors {
                cursor.row += 1;
                if is_reflowed && cursor.row <= 0 {
                    cursor.look_in(self.grid.text_len(top), self.grid.continues(top));
                }
            }
        }
        self.grid.rotate_up(0..height, top);
        for (cursor, new) in self.state.cursors_of(false).into_iter().zip(cursors) {
            *cursor = Cursor::within(new.row, new.column, height, self.grid.columns);
        }
    }
}

/// A cursor whose rows are coming back from the scrollback, the last first.
struct Returning {
    /// It is negative until the cursor's own row has come back.
    row: isize,
    column: usize,
    /// The columns of text and the line breaks after it that have yet to come back.
    after: usize,
}

impl Returning {
    /// Looks for the cursor's place in the row that has just come back.
    fn look_in(&mut self, text_len: usize, continues: bool) {
        self.row = -isize::from(self.after > text_len);
        self.column = text_len.saturating_sub(self.after);
        self.after = self.after.saturating_sub(text_len + usize::from(!continues));
    }
}
