//! Looks for a screen clear with a scroll region or addressed rows near it, before or after.
//!
//! `top` addresses no row once its processes fill the screen. It paints line after line, erasing
//! the rest of each. So does coloured `grep`, but that leaves the cursor and the keypad alone.

use crate::scanner::Csi;

/// How near, in bytes between the starts of two sequences.
const REACH: u64 = 4096;
/// As many as the summary of `top` has.
const PAINTED_LINES: u8 = 5;

/// Each place is kept as the first offset beyond its reach, so zero means never.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Repaint {
    /// Nothing has been printed or moved since a move to the top left.
    at_home: bool,
    pub(super) cursor_hidden: bool,
    pub(super) application_keypad: bool,
    /// The last erase in a line came after this line began.
    pub(super) line_erased: bool,
    painted_lines: u8,
    /// The last three different rows that were addressed, newest first.
    rows: [u16; 3],
    rows_until: [u64; 3],
    region_until: u64,
    clear_until: u64,
    /// Where the clear began, with what led up to it.
    clear_start: u64,
}

impl Repaint {
    pub(super) const fn new() -> Self {
        Self {
            at_home: false,
            cursor_hidden: false,
            application_keypad: false,
            line_erased: false,
            painted_lines: 0,
            rows: [0; 3],
            rows_until: [0; 3],
            region_until: 0,
            clear_until: 0,
            clear_start: 0,
        }
    }

    #[inline]
    pub(super) fn leave_home(&mut self) {
        self.at_home = false;
    }

    /// Takes a sequence with no marker or intermediate. Gives the clear's start if it is a repaint.
    #[inline]
    pub(super) fn control_sequence(&mut self, csi: Csi<'_>, start: u64) -> Option<u64> {
        let was_home = core::mem::take(&mut self.at_home);
        let value = |index: usize| csi.values().get(index).copied().unwrap_or(0);
        let (first, second, until) = (value(0), value(1), start + REACH + 1);
        match csi.final_byte() {
            b'J' if first == 2 || (first == 0 && was_home) => {
                (self.clear_until, self.painted_lines) = (until, 0);
                self.clear_start = self.lead_up(was_home, start);
            }
            b'r' if first > 0 && second > 0 => self.region_until = until,
            letter @ (b'H' | b'f' | b'd') => {
                self.at_home = letter != b'd' && first | second <= 1;
                self.address(first.max(1), until);
            }
            _ => return None,
        }
        let newest = self.region_until.max(self.rows_until[2]);
        (start < self.clear_until && newest + REACH >= self.clear_until && newest > 0)
            .then_some(self.clear_start)
    }

    /// The same for an erase that follows text in its line.
    #[inline]
    pub(super) fn erase_after_text(&mut self, start: u64) -> Option<u64> {
        let is_first = !core::mem::replace(&mut self.line_erased, true);
        let paints = is_first && (self.cursor_hidden || self.application_keypad);
        self.painted_lines = self.painted_lines.saturating_add(paints.into());
        (self.painted_lines >= PAINTED_LINES && start < self.clear_until)
            .then_some(self.clear_start)
    }

    /// Where a repaint would start that a sequence at `next` shows to be one.
    pub(super) fn earliest_start(&self, next: u64) -> u64 {
        let start = self.lead_up(self.at_home, next);
        if next < self.clear_until { start.min(self.clear_start) } else { start }
    }

    /// Where a clear at `start` begins, with the move and the region before it. Both take the
    /// cursor to the top left, where a message would overwrite something.
    fn lead_up(&self, at_home: bool, start: u64) -> u64 {
        let until = if at_home { self.rows_until[0] } else { start + REACH + 1 };
        let has_region = start < self.region_until;
        (if has_region { until.min(self.region_until) } else { until }) - (REACH + 1)
    }

    fn address(&mut self, mut row: u16, mut until: u64) {
        let addressed = row;
        for (kept_row, kept_until) in self.rows.iter_mut().zip(&mut self.rows_until) {
            (row, until) =
                (core::mem::replace(kept_row, row), core::mem::replace(kept_until, until));
            if row == addressed {
                break;
            }
        }
    }
}
