//! The slow way to print: one character at a time, with or without margins.

use crate::screen::Interpreter;
use crate::screen::glyph::MAX_PLAIN_MARKS;
use crate::screen::grid::{Content, GridCell};
use crate::screen::width::width;

impl Interpreter<'_> {
    pub(in crate::screen) fn type_character(&mut self, character: char) {
        match width(character).min(self.grid.columns) {
            0 => {
                if let Some(column) = self.last_written_column() {
                    self.add_mark_at(column, character, MAX_PLAIN_MARKS);
                }
            }
            width => self.type_content(Content::new(character, width == 2)),
        }
    }

    pub(in crate::screen) fn type_content(&mut self, content: Content) {
        let pen = self.pen();
        self.type_cell(GridCell::new(content, pen));
    }

    /// Where the character before the cursor starts.
    pub(in crate::screen) fn last_written_column(&self) -> Option<usize> {
        self.column_before(self.state.next_column())
    }

    /// The cell in this column of the cursor's row.
    pub(in crate::screen) fn cell_at(&self, column: usize) -> GridCell {
        self.grid.used(self.state.cursor.row).get(column).copied().unwrap_or_default()
    }

    /// REP. As without margins, a huge count is cut down to one that leaves the same screen.
    pub(in crate::screen) fn repeat_in_margins(&mut self, count: usize) {
        let cell = self.last_written_column().map(|column| self.cell_at(column));
        let Some(cell) = cell.filter(|cell| !cell.content().is_none()) else { return };
        let per_row = self.edges().len() >> usize::from(cell.content().is_wide());
        let enough = self.grid.columns + per_row * (2 * self.grid.height() + 1);
        let count = count.checked_sub(enough).map_or(count, |extra| enough + extra % per_row);
        (0..count).for_each(|_| self.type_cell(cell));
    }

    pub(in crate::screen) fn type_cell(&mut self, cell: GridCell) {
        let width = 1 + usize::from(cell.content().is_wide());
        let cells = if self.state.has_margins() {
            self.advance_in_margins(cell, width)
        } else {
            self.make_room(width).then(|| {
                self.tell_writing(cell, width);
                self.advance(width)
            })
        };
        if let Some(cells) = cells {
            cells.fill(GridCell::new(Content::RIGHT_HALF, cell.style()));
            cells[0] = cell;
        }
    }

    /// The column after the last that text may take in the cursor's row.
    pub(in crate::screen) fn row_end(&self) -> usize {
        let end = self.edges().end;
        if self.state.cursor.column < end { end } else { self.grid.columns }
    }

    /// Puts the cursor after text that ends before this column.
    pub(in crate::screen) fn stop_at(&mut self, column: usize) {
        let is_at_margin = column == self.row_end() && column < self.grid.columns;
        self.state.cursor.column = column - usize::from(is_at_margin);
        self.state.margins.is_wrap_pending = is_at_margin;
    }

    fn advance_in_margins(&mut self, cell: GridCell, width: usize) -> Option<&mut [GridCell]> {
        if self.state.next_column() + width > self.row_end() {
            if self.state.modes.autowrap {
                self.index();
                self.state.cursor.column = self.edges().start;
            } else if width == 1 {
                self.confine_cursor();
            } else {
                return None;
            }
        }
        self.tell_writing(cell, width);
        let cursor = self.state.cursor;
        if self.state.modes.insert && self.is_between_margins() {
            self.shift_row(cursor.row, cursor.column, width, true);
        }
        self.stop_at(cursor.column + width);
        let blank = self.blank();
        Some(self.grid.overwrite(cursor.row, cursor.column..cursor.column + width, blank))
    }
}
