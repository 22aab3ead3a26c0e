//! Shifts cells sideways, as far as the right margin.

use crate::screen::Interpreter;

impl Interpreter<'_> {
    /// Inserts blanks at a column between the margins, or deletes cells there.
    pub(in crate::screen) fn shift_row(
        &mut self,
        row: usize,
        column: usize,
        count: usize,
        inserts: bool,
    ) {
        let (end, blank) = (self.edges().end, self.blank());
        let count = count.min(end - column);
        self.note_change(row..row + 1);
        if inserts {
            self.grid.copy(row, column..end - count, [row, column + count], blank);
            self.grid.erase(row, column..column + count, blank);
        } else {
            self.grid.copy(row, column + count..end, [row, column], blank);
            self.grid.erase(row, end - count..end, blank);
        }
    }

    /// Shifts every row of the scroll region, if the cursor is within all four margins.
    pub(super) fn shift_columns(&mut self, column: usize, count: usize, inserts: bool) {
        let region = self.state.region.clone();
        if region.contains(&self.state.cursor.row) && self.is_between_margins() {
            region.for_each(|row| self.shift_row(row, column, count, inserts));
        }
    }

    /// DECBI.
    pub(super) fn back_index(&mut self) {
        let left = self.edges().start;
        if self.cursor_column() == left {
            self.shift_columns(left, 1, true);
        } else {
            self.move_back(1);
        }
    }

    /// DECFI.
    pub(super) fn forward_index(&mut self) {
        let edges = self.edges();
        if self.cursor_column() + 1 == edges.end {
            self.shift_columns(edges.start, 1, false);
        } else {
            self.move_forward(1);
        }
    }
}
