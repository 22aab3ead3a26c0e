//! The normal buffer as a list of rows to edit, whichever buffer is shown. This is how a terminal
//! puts rows of its own onto the screen, past the cursor, the modes and the scroll region.

use super::Interpreter;
use super::Row;
use super::grid::{GridCell, RowWriter};
use super::state::Cursor;

pub(crate) struct NormalBuffer<'a>(Interpreter<'a>);

impl<'a> NormalBuffer<'a> {
    pub(super) fn new(mut screen: Interpreter<'a>) -> Self {
        if screen.state.shows_second_grid() {
            core::mem::swap(&mut screen.grid, &mut screen.hidden);
        }
        Self(screen)
    }

    pub(crate) fn height(&self) -> usize {
        self.0.grid.height()
    }

    pub(crate) fn columns(&self) -> usize {
        self.0.grid.columns
    }

    pub(crate) fn row(&self, row: usize) -> Row<'_> {
        self.0.grid.row(row, &self.0.pool)
    }

    /// The rows up to the last that holds a character.
    pub(crate) fn text_rows(&self) -> usize {
        (0..self.height()).rfind(|&row| self.row(row).text_len() > 0).map_or(0, |last| last + 1)
    }

    /// How many rows wait in the scrollback, while the alternate buffer has the only grid. Then
    /// that grid is not to be edited.
    pub(crate) fn waiting_rows(&mut self) -> Option<&mut usize> {
        self.0.state.rows_wait_in_history().then_some(&mut self.0.state.waiting.rows)
    }

    /// Text in the scrollback has changed, which may be that of waiting rows.
    pub(crate) fn note_change_above(&mut self) {
        self.0.state.waiting.note_change(true);
    }

    pub(crate) fn cursor_row(&self) -> usize {
        let state = &self.0.state;
        if state.in_alternate { state.normal_cursor.row } else { state.cursor.row }
    }

    pub(crate) fn move_cursor_to_start_of(&mut self, row: usize) {
        let is_alternate = self.0.state.in_alternate;
        let [cursor, saved] = self.cursors();
        // Leaving the alternate screen restores the saved one.
        if is_alternate && saved == cursor {
            *saved = Cursor { row, column: 0 };
        }
        *cursor = Cursor { row, column: 0 };
    }

    pub(crate) fn start_line(&mut self, row: usize) {
        self.0.grid.set_continues(row, false);
    }

    /// Inserts blank rows. As many leave at the bottom, and the cursors keep to their rows.
    pub(crate) fn open_rows(&mut self, at: usize, count: usize) {
        let height = self.height();
        if count > 0 {
            self.0.grid.rotate_up(at..height, height - at - count);
            (at..at + count).for_each(|row| self.0.grid.clear(row, GridCell::BLANK));
            self.moved(at, -(count as isize), |row| (row + count).min(height - 1));
        }
    }

    /// Removes rows. A cursor in them goes to the row that follows.
    pub(crate) fn close_rows(&mut self, at: usize, count: usize) {
        let height = self.height();
        if count > 0 {
            self.0.grid.rotate_up(at..height, count);
            (height - count..height).for_each(|row| self.0.grid.clear(row, GridCell::BLANK));
            self.moved(at, count as isize, |row| row.saturating_sub(count).max(at));
        }
    }

    /// Moves the last row, which no cursor but a saved one is on, to the top.
    pub(crate) fn raise_last_row(&mut self) {
        let last = self.height() - 1;
        self.0.grid.rotate_up(0..last + 1, last);
        self.moved(0, -1, |row| (row + 1).min(last));
    }

    pub(crate) fn writer(&mut self, row: usize) -> RowWriter<'_, 'a> {
        self.0.writer(row)
    }

    /// No row is watched any longer.
    pub(crate) fn stop_watching(&mut self) {
        (0..self.height()).for_each(|row| self.0.grid.entry_mut(row).stop_watching());
    }

    fn moved(&mut self, from: usize, up: isize, new_row: impl Fn(usize) -> usize) {
        for cursor in self.cursors().into_iter().filter(|cursor| cursor.row >= from) {
            cursor.row = new_row(cursor.row);
        }
        if !self.0.state.in_alternate {
            self.0.note_scroll(from..self.height(), up);
        }
    }

    /// The cursor, and the saved one.
    fn cursors(&mut self) -> [&mut Cursor; 2] {
        self.0.state.cursors_of(false)
    }
}
