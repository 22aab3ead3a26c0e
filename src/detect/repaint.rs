//! Looks for a screen clear with a scroll region or addressed rows near it, before or after.

use crate::scanner::Csi;

/// How near, in bytes between the starts of two sequences.
const REACH: u64 = 4096;

/// Each place is kept as the first offset beyond its reach, so zero means never.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Repaint {
    /// Nothing has been printed or moved since a move to the top left.
    at_home: bool,
    /// The last three different rows that were addressed, newest first.
    rows: [u16; 3],
    rows_until: [u64; 3],
    region_until: u64,
    clear_until: u64,
    /// Where the clear began, with the move to the top left before it.
    clear_start: u64,
}

impl Repaint {
    pub(super) const fn new() -> Self {
        Self {
            at_home: false,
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
                self.clear_until = until;
                self.clear_start = if was_home { self.home_start() } else { start };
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

    /// The start of a clear, or of what may become one, that a sequence at `next` is still near.
    pub(super) fn open_clear(&self, next: u64) -> Option<u64> {
        let home = self.at_home.then(|| self.home_start());
        (next < self.clear_until).then_some(self.clear_start).or(home)
    }

    fn home_start(&self) -> u64 {
        self.rows_until[0] - (REACH + 1)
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
