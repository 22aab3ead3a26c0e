//! What the screen tells an ability about its erases.

use core::ops::Range;

use super::Row;
use super::grid::{Cell, Grid};

/// The screen at the start of an erase.
pub(super) struct BeforeErase<'a, 'grid> {
    pub(super) grid: &'a mut Grid<'grid>,
    pub(super) pool: &'a [Cell],
    /// There has been text since the erase before.
    pub(super) follows_text: bool,
    /// Rows have moved since the last erase that followed text.
    pub(super) follows_move: bool,
}

/// Where the screen itself calls an ability.
pub(super) trait EraseHooks {
    /// Once for each ED, EL, ECH or RIS, before it erases anything.
    fn begin_erase(&mut self, screen: BeforeErase<'_, '_>);

    /// These columns of the row are about to be erased. In a synchronized update nobody sees that.
    fn erase(&mut self, cells: &Row<'_>, row: usize, columns: Range<usize>, is_seen: bool);
}
