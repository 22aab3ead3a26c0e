//! How the screen reaches the rows that have left it.

use core::ops::Range;

use super::Row;
use super::grid::RowWriter;

/// Takes the rows that scroll off the top of the normal buffer, and gives them back on a resize.
///
/// [`History`](crate::history::History) keeps them, and `()` drops them. No other type can
/// implement this. Give a screen the same one in every call.
pub trait Scrollback: Rows {}

/// What the screen asks of a scrollback. Other crates cannot name it, which seals [`Scrollback`].
#[doc(hidden)]
pub trait Rows {
    /// Whether `push` is of any use at all.
    fn keeps_rows(&self) -> bool;

    /// Whether there is a row to `pop`.
    fn holds_rows(&self) -> bool;

    /// Takes a row. With `is_partial`, that is only the end of one which the newest row began.
    fn push(&mut self, row: &Row<'_>, is_partial: bool);

    /// Moves the newest row into `writer`, laid out for its width, and returns true. It refuses if
    /// there is none, or if the room after a short row would turn into spaces within its line.
    fn pop(&mut self, writer: &mut RowWriter<'_, '_>) -> bool;

    /// In a resize: notes that the newest line goes on in the screen's first row, and returns the
    /// column where it would stop on a screen this wide. It is 0 for one that reflows nothing.
    fn continue_line(&mut self, _next_starts_wide: bool, _columns: usize) -> usize {
        0
    }

    /// The program has cleared the scrollback.
    fn drop_rows(&mut self);

    /// These rows of the normal buffer are about to move or go, other than by leaving at the top.
    fn displace(&mut self, rows: Range<usize>);
}

impl Scrollback for () {}

impl Rows for () {
    fn keeps_rows(&self) -> bool {
        false
    }

    fn holds_rows(&self) -> bool {
        false
    }

    fn push(&mut self, _: &Row<'_>, _: bool) {}

    fn pop(&mut self, _: &mut RowWriter<'_, '_>) -> bool {
        false
    }

    fn drop_rows(&mut self) {}

    fn displace(&mut self, _: Range<usize>) {}
}
