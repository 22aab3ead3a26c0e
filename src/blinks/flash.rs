//! One flash: what is remembered about it, whether it counts, and how it is reported.

use core::fmt;
use core::ops::Deref;
use core::time::Duration;

use super::cause::Cause;
use super::place::{Loss, Place, character, is_character};
use super::sets::{RowSet, window};
use crate::screen::{Row, Shown};

/// A single row flashes if it had this many inked cells, and is blank for no longer than this.
pub(super) const FEWEST_CELLS: u32 = 3;
pub(super) const LONGEST_ROW_FLASH: Duration = Duration::from_millis(100);
/// Most of a screen flashes if that is this many rows, and they are blank for no longer than this.
pub(super) const FEWEST_ROWS: u32 = 3;
pub(super) const LONGEST_FLASH: Duration = Duration::from_millis(1500);

/// The words of a row. The first four mean something only while it is part of the open flash.
pub(super) const ROW_WORDS: usize = 6;
/// Its [`Phase`], the cause, and the column of the last ink.
const FLAGS: usize = 0;
const CELLS: usize = 1;
/// The clock when it was blanked; once it has ink again, for how many nanoseconds it had none.
const TIME: usize = 2;
const OFFSET: usize = 3;
/// Its inked cells when the screen last came to rest, up to [`FEWEST_CELLS`].
pub(super) const RESTED_INK: usize = 4;
/// What the first step of an act passes on to the second.
pub(super) const SCRATCH: usize = 5;

const CAUSE_SHIFT: u32 = 8;
const COLUMN_SHIFT: u32 = 16;

/// A row's part in the open flash.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Absent,
    Blank,
    InkedAgain,
}

/// A view of a row's words, or of mutable ones.
pub(super) struct RowInk<W>(pub(super) W);

impl<W: Deref<Target = [u32; ROW_WORDS]>> RowInk<W> {
    #[inline]
    pub(super) fn phase(&self) -> Phase {
        match self.0[FLAGS] as u8 {
            0 => Phase::Absent,
            1 => Phase::Blank,
            _ => Phase::InkedAgain,
        }
    }

    pub(super) fn cause(&self) -> Cause {
        Cause::ALL[usize::from((self.0[FLAGS] >> CAUSE_SHIFT) as u8)]
    }

    pub(super) fn last_column(&self) -> usize {
        (self.0[FLAGS] >> COLUMN_SHIFT) as usize
    }

    /// For how long a blank row has been so.
    pub(super) fn age(&self, clock: u32) -> Duration {
        Duration::new(0, clock.wrapping_sub(self.0[TIME]))
    }

    /// Whether the row counts in a flash of most of the screen, or else in one of single rows.
    fn counts(&self, is_broad: bool) -> bool {
        let is_quick = || {
            self.0[CELLS] >= FEWEST_CELLS
                && self.0[TIME] <= LONGEST_ROW_FLASH.subsec_nanos()
                && self.cause() != Cause::SplitUpdate
        };
        self.phase() == Phase::InkedAgain && (is_broad || is_quick())
    }
}

impl RowInk<&mut [u32; ROW_WORDS]> {
    pub(super) fn blank(&mut self, loss: Loss, cells: u32, last_column: usize) {
        self.0[FLAGS] = Phase::Blank as u32
            | u32::from(loss.cause) << CAUSE_SHIFT
            | (last_column as u32) << COLUMN_SHIFT;
        self.0[CELLS] = cells;
        self.0[TIME] = loss.clock;
        self.0[OFFSET] = loss.offset;
    }

    pub(super) fn ink_again(&mut self, clock: u32) {
        self.0[FLAGS] += Phase::InkedAgain as u32 - Phase::Blank as u32;
        self.0[TIME] = clock.wrapping_sub(self.0[TIME]);
    }

    pub(super) fn leave(&mut self) {
        self.0[FLAGS] = Phase::Absent as u32;
    }
}

/// The rows that one burst of output has blanked. It stays open while they may still get ink.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenFlash {
    pub(super) began: Duration,
    /// The rows that may be part of it, and how many are.
    pub(super) rows: RowSet,
    pub(super) blanked: u32,
    /// Those of them that may still be blank, and how many are.
    pub(super) waiting_rows: RowSet,
    pub(super) waiting: u32,
    /// How many rows had ink. They are counted only once [`FEWEST_ROWS`] have been blanked.
    pub(super) inked: Option<u32>,
    pub(super) is_burst_over: bool,
    /// It is the answer to a key or a resize.
    pub(super) is_asked_for: bool,
    pub(super) has_blink: bool,
}

/// What the rows that count in a flash add up to.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub(super) cells: u32,
    is_broad: bool,
    cause: Cause,
    longest_nanos: u32,
    offset: u64,
}

impl OpenFlash {
    /// Whether so many rows are most of those that had ink.
    pub(super) fn is_most(&self, rows: u32) -> bool {
        rows >= FEWEST_ROWS && self.inked.is_some_and(|inked| 2 * rows > inked)
    }

    /// `None` unless the rows that have got ink again make a flash. No loss lies beyond `horizon` in the stream.
    pub(super) fn judge(&self, inks: &[[u32; ROW_WORDS]], horizon: u64) -> Option<Verdict> {
        let is_broad = self.is_most(self.blanked - self.waiting);
        let rows = self.rows.rows(inks.len()).map(|index| RowInk(&inks[index]));
        let verdict_of = |row: RowInk<&[u32; ROW_WORDS]>| Verdict {
            cells: row.0[CELLS],
            is_broad,
            cause: row.cause(),
            longest_nanos: row.0[TIME],
            offset: horizon.saturating_sub((horizon as u32).wrapping_sub(row.0[OFFSET]).into()),
        };
        rows.filter(|row| row.counts(is_broad)).map(verdict_of).reduce(|all, row| Verdict {
            cells: all.cells.saturating_add(row.cells),
            longest_nanos: all.longest_nanos.max(row.longest_nanos),
            ..if row.offset < all.offset { row } else { all }
        })
    }

    /// Whether it is neither a blink nor excused.
    pub(super) fn is_own_finding(&self) -> bool {
        !self.has_blink && !self.is_asked_for
    }
}

/// Rows that one burst of output has let be seen without their ink, and that have got ink again.
pub struct Flash<'a> {
    pub(super) open: OpenFlash,
    pub(super) verdict: Verdict,
    pub(super) inks: &'a [[u32; ROW_WORDS]],
    pub(super) rows: &'a dyn Shown,
    pub(super) covered: Option<BlankedRow<'a>>,
}

impl Flash<'_> {
    /// What blanked the first of its rows.
    pub fn cause(&self) -> Cause {
        self.verdict.cause
    }

    /// How many inked cells its rows had.
    pub fn cells(&self) -> u32 {
        self.verdict.cells
    }

    /// When its burst began to blank rows.
    pub fn start(&self) -> Duration {
        self.open.began
    }

    /// The longest time for which one of its rows was blank.
    pub fn duration(&self) -> Duration {
        Duration::new(0, self.verdict.longest_nanos)
    }

    /// Where in the stream the first of its rows was blanked: the ESC of a sequence, or a space. If text or
    /// a line feed has scrolled the screen blank, it is the latest ESC before that.
    pub fn offset(&self) -> u64 {
        self.verdict.offset
    }

    /// The indices of its rows, from the top.
    pub fn blanked_rows(&self) -> impl Iterator<Item = u16> {
        let counts = |&index: &usize| RowInk(&self.inks[index]).counts(self.verdict.is_broad);
        self.open.rows.rows(self.inks.len()).filter(counts).map(|index| index as u16)
    }

    /// The rows of the screen as it is now that the flash is over.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.inks.len()).map(|row| self.rows.row_at(row))
    }

    /// The row that spaces are blanking, if that is what ends the flash. Some of them may be among the
    /// [`rows`](Self::rows) already, depending on where the output was cut, so show this in that row's place.
    pub fn covered_row(&self) -> Option<&BlankedRow<'_>> {
        self.covered.as_ref()
    }
}

impl fmt::Debug for Flash<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells by {} at byte {}", self.cells(), self.cause(), self.offset())
    }
}

/// A row that is losing the last of its ink, with what it showed.
pub struct BlankedRow<'a> {
    pub(super) index: usize,
    pub(super) is_first: bool,
    pub(super) erased: Option<Row<'a>>,
    pub(super) set: &'a [u32],
    pub(super) places: &'a [[u32; 3]],
    pub(super) rested: &'a [u32],
}

impl BlankedRow<'_> {
    /// Which row of the screen it is.
    pub fn index(&self) -> u16 {
        self.index as u16
    }

    /// Whether it is the first since the last flash, so that those before it were part of none.
    pub fn is_first(&self) -> bool {
        self.is_first
    }

    /// The row with its styles, if one erase takes all of it. Otherwise only its [`characters`](Self::characters) are known.
    pub fn erased(&self) -> Option<Row<'_>> {
        self.erased
    }

    /// The characters that it showed, with their columns. One with combining marks is U+FFFD.
    pub fn characters(&self) -> impl Iterator<Item = (u16, char)> {
        // A scroll loses nothing, so its rows are known only as they were at the last rest.
        let has_lost = self.set.iter().any(|&word| word != 0);
        (0..self.places.len()).filter_map(move |column| {
            let identity = match has_lost {
                true => (window(self.set, column) & 1) * Place(&self.places[column]).lost(),
                false => self.rested[column],
            };
            Some((column as u16, character(identity).filter(|_| is_character(identity))?))
        })
    }
}

impl fmt::Debug for BlankedRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlankedRow").field("index", &self.index).finish_non_exhaustive()
    }
}
