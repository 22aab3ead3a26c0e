//! Moves and changes parts of rows, for margins and rectangles.

use core::ops::Range;

use super::{Grid, GridCell};
use crate::storage::move_within;

impl Grid<'_> {
    /// Copies some columns of a row to another place, which they may overlap. A wide character that
    /// is cut, at either place, leaves `blank`.
    pub(in crate::screen) fn copy(
        &mut self,
        row: usize,
        columns: Range<usize>,
        [to_row, to_column]: [usize; 2],
        blank: GridCell,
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
        cells[target.start + stored..target.end].fill(GridCell::BLANK);
        cells[changed.start..target.start].fill(blank);
        cells[target.end..changed.end].fill(blank);
        if cells[target.start].content().is_right_half() {
            cells[target.start] = blank;
        }
        if cells[target.end - 1].content().is_wide() {
            cells[target.end - 1] = blank;
        }
    }

    /// Brings these columns into use, with the whole of a wide character that they cut, and returns where
    /// they are among the grid's cells. The caller may change their styles.
    pub(in crate::screen) fn open_for_restyling(
        &mut self,
        row: usize,
        columns: Range<usize>,
    ) -> Range<usize> {
        let (columns, start) = (self.whole_characters(row, columns), self.entry(row).start());
        self.widen(row, columns.clone());
        start + columns.start..start + columns.end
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
