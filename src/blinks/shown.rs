//! The rows that a screen shows, during a call to the scanner and between calls.

use crate::screen::{Cell, Interpreter, Row, Screen};
use crate::storage::Storage;

pub(super) trait Shown {
    fn row_at(&self, index: usize) -> Row<'_>;
}

impl Shown for Interpreter<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn row_at(&self, index: usize) -> Row<'_> {
        self.shown_row(index)
    }
}

impl<S: Storage<Cell>> Shown for Screen<S> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn row_at(&self, index: usize) -> Row<'_> {
        // The same as `Screen::row`, but always in line.
        if index < self.height().into() { self.shown_row(index) } else { Row::blank(1) }
    }
}
