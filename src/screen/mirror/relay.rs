//! A scrollback that passes its rows on.

use core::ops::Range;

use crate::screen::{Row, RowWriter, Rows, Scrollback};

/// A [`Scrollback`] that keeps nothing, and gives a function each row that leaves the top of the screen.
#[derive(Clone, Debug)]
#[expect(clippy::exhaustive_structs, reason = "it is only its function")]
pub struct Relay<F: FnMut(&Row<'_>)>(pub F);

impl<F: FnMut(&Row<'_>)> Scrollback for Relay<F> {}

impl<F: FnMut(&Row<'_>)> Rows for Relay<F> {
    fn keeps_rows(&self) -> bool {
        true
    }

    fn holds_rows(&self) -> bool {
        false
    }

    fn push(&mut self, row: &Row<'_>, _: bool) {
        self.0(row);
    }

    fn pop(&mut self, _: &mut RowWriter<'_, '_>) -> bool {
        false
    }

    fn drop_rows(&mut self) {}

    fn displace(&mut self, _: Range<usize>) {}
}
