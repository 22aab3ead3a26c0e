//! Tells the redraw that a key or a resize has asked for from a blink.
//!
//! Line editors, pagers and pickers answer a key by erasing the rows that it changes and drawing them again at once,
//! and nearly every program draws everything again after a resize. Users call neither flicker. But a row that
//! the key has not changed has no reason to be erased, so it still blinks.

use core::time::Duration;

use super::place::{identity, is_character};
use crate::screen::{Row, Size};

/// A program has this long to begin its answer to a key or a resize.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// The answer is the output of this long, since it may come in several bursts.
const LONGEST_ANSWER: Duration = Duration::from_millis(250);

/// The latest key or resize, and the screen just before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Input {
    at: Duration,
    /// The length of the output before it.
    offset: u64,
    answered_at: Duration,
    size: Size,
    cursor_row: u16,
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
    pub(super) fn new(at: Duration, offset: u64, size: Size, cursor_row: u16) -> Self {
        Self { at, offset, answered_at: at, size, cursor_row }
    }

    /// A read comes at `now`, after so many bytes. Returns whether the answer is over.
    pub(super) fn begin_read(&mut self, now: Duration, offset: u64) -> bool {
        if offset == self.offset && now.saturating_sub(self.at) <= LONGEST_WAIT {
            self.answered_at = now;
        }
        now.saturating_sub(self.answered_at) > LONGEST_ANSWER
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
