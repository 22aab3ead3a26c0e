//! What must hold of a grid between any two events. Only the tests and the fuzzer check it.

use super::{Cell, Grid, marks};

impl Grid<'_> {
    pub(in crate::screen) fn verify(&self, pool: &[Cell]) {
        // The generators make small screens. Large ones are fed whole recordings, a byte at a time.
        if self.cells.len() > 512 {
            return;
        }
        for row in 0..self.height() {
            let (entry, cells) = (self.entry(row), self.used(row));
            assert!(entry.start().is_multiple_of(self.columns) && entry.used() <= self.columns);
            assert!(
                (0..row).all(|other| self.entry(other).start() != entry.start()),
                "rows share cells"
            );
            let mut follows_wide = false;
            for &cell in cells {
                let content = cell.content();
                assert_eq!(content.is_right_half(), follows_wide, "half a character in row {row}");
                assert!(!cell.starts_row(), "a resize has left its flags");
                assert!(!content.has_marks() || marks::glyph(pool, cell).chars().count() > 1);
                follows_wide = content.is_wide();
            }
            assert!(!follows_wide, "half a character ends row {row}");
        }
    }
}
