//! Moves and changes parts of rows, for margins and rectangles.

use core::ops::Range;

use super::{Cell, Grid};
use crate::screen::Style;
use crate::storage::move_within;

impl Grid<'_> {
    /// Copies some columns of a row to another place, which they may overlap. A wide character that
    /// is cut, at either place, leaves `blank`.
    pub(in crate::screen) fn copy(
        &mut self,
        row: usize,
        columns: Range<usize>,
        [to_row, to_column]: [usize; 2],
        blank: Cell,
    ) {
        if columns.is_empty() {
            return;
        }
        let target = to_column..to_column + columns.len();
        let changed = self.whole_characters(to_row, target.clone());
        let stored = self.used(row).len().clamp(columns.start, columns.end) - columns.start;
        self.widen(to_row, changed.clone());
        let (from, to) = (self.entry(row).start() + columns.start, self.entry(to_row).start());
        move_within(self.cells, from..from + stored, to + target.start);

        let cells = &mut self.cells[to..];
        cells[target.start + stored..target.end].fill(Cell::BLANK);
        cells[changed.start..target.start].fill(blank);
        cells[target.end..changed.end].fill(blank);
        if cells[target.start].content().is_right_half() {
            cells[target.start] = blank;
        }
        if cells[target.end - 1].content().is_wide() {
            cells[target.end - 1] = blank;
        }
    }

    pub(in crate::screen) fn restyle(
        &mut self,
        row: usize,
        columns: Range<usize>,
        change: impl Fn(Style) -> Style,
    ) {
        let columns = self.whole_characters(row, columns);
        for cell in &mut self.widen(row, columns.clone())[columns] {
            *cell = Cell::new(cell.content(), change(cell.style()));
        }
    }

    /// These columns, and the other halves of the wide characters that they cut.
    fn whole_characters(&self, row: usize, columns: Range<usize>) -> Range<usize> {
        let cuts = |column: usize| {
            usize::from(
                self.used(row).get(column).is_some_and(|cell| cell.content().is_right_half()),
            )
        };
        columns.start - cuts(columns.start)..columns.end + cuts(columns.end)
    }
}
