//! What the counter tells its caller.

use super::{BlankedRow, Blink, Flash};
use crate::screen::Row;

/// Is shown what a [`Blinks`](super::Blinks) finds. A closure that takes a [`&Blink`](Blink) is one, and so is `()`,
/// which ignores everything. An `offset` is a place in the stream, counted in bytes from its start.
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Receiver {
    /// Text has come back.
    fn blink(&mut self, blink: &Blink<'_>) {}

    /// A flash is over. The first two are shown too, although they count only once there is a third.
    fn flash(&mut self, flash: &Flash<'_>) {}

    /// A row loses the last of its ink, which may become part of a flash.
    fn row_blanked(&mut self, row: &BlankedRow<'_>) {}

    /// Text that one synchronized update had moved to another row has been moved back by a later one.
    fn layout_jump(&mut self) {}

    /// A synchronized update begins, or ends.
    fn update(&mut self, is_open: bool) {}

    /// The program has left an update open for too long, so the counter ends it.
    fn update_left_open(&mut self) {}

    /// Text has reached the end of a row, and goes on in the next.
    fn wrap(&mut self) {}

    /// The first place of the normal buffer is written or erased, after the sequence at `offset`.
    fn draw_at_top(&mut self, offset: u64) {}

    /// Whether to call [`row_to_history`](Self::row_to_history), which slows scrolling down.
    fn follows_history(&self) -> bool {
        false
    }

    /// A row scrolls into the history, after the sequence at `offset`. With `goes_on`, its line goes on in the next row.
    fn row_to_history(&mut self, row: &Row<'_>, goes_on: bool, offset: u64) {}

    /// The sequence at `offset` erases the history.
    fn history_erased(&mut self, offset: u64) {}
}

impl Receiver for () {}

impl<F: FnMut(&Blink<'_>)> Receiver for F {
    fn blink(&mut self, blink: &Blink<'_>) {
        self(blink);
    }
}
