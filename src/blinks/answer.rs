//! Tells the redraw that a key or a resize has asked for from a blink.
//!
//! Line editors, pagers and pickers answer a key by erasing the rows that it changes and drawing them again at once,
//! and nearly every program draws everything again after a resize. Users call neither flicker. But a row that
//! the key has not changed has no reason to be erased, so it still blinks.

use core::time::Duration;

use super::place::{identity, is_character};
use crate::screen::{Row, Size};

/// For this long after a key or a resize, output may be the answer to it.
const LONGEST_ECHO: Duration = Duration::from_millis(250);

/// The latest key or resize, and the screen just before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Input {
    pub(super) at: Duration,
    pub(super) size: Size,
    pub(super) cursor_row: u16,
}

/// Which of a row's text may come back without being a blink.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Excuse {
    None,
    /// Text that was away for less than a [pause](super::PAUSE).
    Brief,
    All,
}

impl Input {
    #[inline]
    pub(super) fn is_recent(&self, now: Duration) -> bool {
        now.saturating_sub(self.at) <= LONGEST_ECHO
    }

    /// What this excuses in a row of a screen that has `height` rows now. The row showed `rested` at the last rest.
    #[inline(never)]
    pub(super) fn excuse(
        &self,
        height: usize,
        index: usize,
        row: &Row<'_>,
        rested: &[u32],
    ) -> Excuse {
        let has_changed = |(column, &old): (usize, &u32)| {
            let new = row.cells.get(column).map_or(0, |cell| identity(row, column, cell));
            new != old && (is_character(new) || is_character(old))
        };
        if (height, rested.len()) != (self.size.rows.into(), self.size.columns.into()) {
            Excuse::All
        } else if index == usize::from(self.cursor_row)
            || rested.iter().enumerate().any(has_changed)
        {
            Excuse::Brief
        } else {
            Excuse::None
        }
    }
}
