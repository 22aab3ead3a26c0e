//! What the counter remembers, and which rows have been *touched*: those that may have changed.
//! Each step of the rule looks only at these.

use core::ops::Range;
use core::time::Duration;

use super::answer::Input;
use super::flash::{OpenFlash, ROW_WORDS};
use super::place::{LONGEST_BLINK, Loss, Place, Places};
use super::sets::{self, RowSet};
use super::{Cause, Receiver};
use crate::screen::{Offsets, Size};

/// What the counter keeps outside its storage.
#[derive(Clone, Debug)]
pub(super) struct Ledger {
    pub(super) blink_cells: u64,
    /// The flashes that have been closed, and their cells.
    pub(super) flashes: u64,
    pub(super) flash_cells: u64,
    pub(super) flash: Option<OpenFlash>,
    pub(super) now: Duration,
    /// False while the output is one long read.
    pub(super) has_times: bool,
    /// When the first read after the last pause came.
    pub(super) burst_began: Duration,
    /// The time of the latest key or resize, until a flash has answered it.
    pub(super) asked_at: Option<Duration>,
    /// When the open synchronized update began.
    pub(super) update_began: Option<Duration>,
    pub(super) has_update_scrolled: bool,
    pub(super) offsets: Offsets,
    /// The latest key or resize, while output may be the answer to it.
    pub(super) input: Option<Input>,
    /// The rows that have a [time of their oldest loss](Memory::oldest), and when one of those may get too old.
    pub(super) aging: RowSet,
    pub(super) sweep_at: Duration,
    /// The rows that may remember a loss.
    pub(super) remembering: RowSet,
    /// Those of them that have been touched since the last settling. For the row that text went
    /// into last, the columns are known too.
    pub(super) unsettled: RowSet,
    pub(super) span: (usize, Range<usize>),
    /// The rows that have been touched since the screen last came to rest.
    pub(super) unrested: RowSet,
}

impl Ledger {
    pub(super) const NEW: Self = Self {
        blink_cells: 0,
        flashes: 0,
        flash_cells: 0,
        flash: None,
        now: Duration::ZERO,
        has_times: false,
        burst_began: Duration::ZERO,
        asked_at: None,
        update_began: None,
        has_update_scrolled: false,
        offsets: Offsets { input: 0, escape: 0 },
        input: None,
        aging: RowSet(0),
        sweep_at: Duration::ZERO,
        remembering: RowSet(0),
        unsettled: RowSet(0),
        span: (0, 0..0),
        unrested: RowSet(0),
    };

    /// The low bits of the time, in nanoseconds.
    #[inline]
    pub(super) fn clock(&self) -> u32 {
        (self.now.as_secs() as u32)
            .wrapping_mul(1_000_000_000)
            .wrapping_add(self.now.subsec_nanos())
    }
}

/// The storage, taken apart.
pub(super) struct Memory<'a> {
    pub(super) ledger: &'a mut Ledger,
    pub(super) columns: usize,
    /// For each row, the set of the columns whose places remember a loss.
    pub(super) sets: Table<'a, u32>,
    /// During a settling, those of them that show a character again. Otherwise these sets are empty.
    pub(super) settled: Table<'a, u32>,
    /// While its blinks are reported, those of them that have blinked. Otherwise these sets are empty too.
    pub(super) blinked: Table<'a, u32>,
    /// For each row, an odd reading of the clock that none of its losses is older than, or zero if it has none.
    oldest: &'a mut [u32],
    pub(super) places: Table<'a, [u32; 3]>,
    /// What each place showed when the screen last came to rest, and for each row how many places did.
    pub(super) rested: Table<'a, u32>,
    pub(super) rested_lens: &'a mut [u32],
    /// What the rule for flashes knows about each row. These words come first in the storage.
    pub(super) inks: &'a mut [[u32; ROW_WORDS]],
    /// An offset in the stream that no loss so far is beyond. With it, 32 bits do for a loss's offset.
    pub(super) horizon: u64,
    pub(super) receive: &'a mut dyn Receiver,
}

/// An equal number of items for each row of the screen.
pub(super) struct Table<'a, T> {
    items: &'a mut [T],
    width: usize,
}

impl<T> Table<'_, T> {
    #[inline]
    pub(super) fn get(&self, index: usize) -> &[T] {
        &self.items[index * self.width..][..self.width]
    }

    #[inline]
    pub(super) fn row(&mut self, index: usize) -> &mut [T] {
        &mut self.items[index * self.width..][..self.width]
    }
}

impl<'a> Memory<'a> {
    pub(super) fn new(
        ledger: &'a mut Ledger,
        words: &'a mut [u32],
        size: Size,
        receive: &'a mut dyn Receiver,
    ) -> Self {
        let (height, columns) = (usize::from(size.rows), usize::from(size.columns));
        let width = sets::words_for(columns);
        let (inks, words) = words.split_at_mut(height * ROW_WORDS);
        let (rested_lens, words) = words.split_at_mut(height);
        let (oldest, words) = words.split_at_mut(height);
        let (blinked, words) = words.split_at_mut(height * width);
        let (sets, words) = words.split_at_mut(height * width);
        let (settled, words) = words.split_at_mut(height * width);
        let (rested, places) = words.split_at_mut(height * columns);
        Self {
            horizon: ledger.offsets.input,
            ledger,
            columns,
            sets: Table { items: sets, width },
            settled: Table { items: settled, width },
            blinked: Table { items: blinked, width },
            oldest,
            places: Table { items: places.as_chunks_mut().0, width: columns },
            rested: Table { items: rested, width: columns },
            rested_lens,
            inks: inks.as_chunks_mut().0,
            receive,
        }
    }

    /// Whether the screen can be seen, which it cannot during a synchronized update.
    #[inline]
    pub(super) fn can_be_seen(&self) -> bool {
        self.ledger.update_began.is_none()
    }

    pub(super) fn height(&self) -> usize {
        self.rested_lens.len()
    }

    pub(super) fn report(&mut self, report: impl FnOnce(Places<'_>, &mut dyn Receiver)) {
        let (columns, height) = (self.columns, self.height());
        report(
            Places {
                sets: self.sets.items,
                blinked: self.blinked.items,
                places: self.places.items,
                columns,
                height,
            },
            self.receive,
        );
    }

    /// These columns of a row may get characters.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn touch(&mut self, row: usize, columns: Range<usize>) {
        let Ledger { remembering, unsettled, span, unrested, .. } = self.ledger;
        unrested.add(row);
        if !remembering.has(row) {
            return;
        }
        let set = self.sets.row(row);
        let len = columns.end - columns.start;
        if len <= sets::WORD && sets::window(set, columns.start) & sets::lowest(len) == 0 {
            return;
        }
        if span.1.end == 0 {
            *span = (row, columns);
        } else if span.0 == row {
            span.1 = span.1.start.min(columns.start)..span.1.end.max(columns.end);
        } else {
            unsettled.add(span.0);
            *span = (row, columns);
        }
    }

    /// The row has changed, but nothing is left to settle in it.
    #[inline]
    pub(super) fn touch_settled(&mut self, row: usize) {
        self.ledger.unrested.add(row);
    }

    #[inline]
    pub(super) fn touch_rows(&mut self, rows: Range<usize>) {
        self.ledger.unsettled.add_all(rows.clone());
        self.ledger.unrested.add_all(rows);
    }

    /// A loss that happens now.
    #[inline]
    pub(super) fn loss(&self, cause: Cause, offset: u64) -> Loss {
        Loss { cause: cause as u8, clock: self.ledger.clock(), offset: offset as u32 }
    }

    /// Places of this row lose their characters now.
    #[inline]
    pub(super) fn remember(&mut self, row: usize) {
        self.ledger.remembering.add(row);
        if self.oldest[row] == 0 {
            self.oldest[row] = self.ledger.clock().wrapping_sub(1) | 1;
            self.ledger.aging.add(row);
        }
    }

    /// Forgets the losses that have got too old, now that the clock has advanced by `gap`. So no other step has to ask for their age.
    #[inline(never)]
    pub(super) fn sweep(&mut self, gap: Duration) {
        let (clock, limit) = (self.ledger.clock(), LONGEST_BLINK.subsec_nanos());
        let mut longest = 0;
        for index in RowSet(core::mem::take(&mut self.ledger.aging.0)).rows(self.height()) {
            let mut age =
                Some(clock.wrapping_sub(self.oldest[index])).filter(|_| self.oldest[index] != 0);
            // The clock wraps after four seconds, so it cannot tell the age after a long gap.
            if gap > LONGEST_BLINK {
                self.sets.row(index).fill(0);
                age = None;
            } else if age.is_some_and(|age| age > limit) {
                age = None;
                self.forget_in_row(index, |_, place| {
                    age = age.max(Some(place.age(clock)).filter(|&age| age <= limit));
                    place.age(clock) > limit
                });
            }
            self.oldest[index] = age.map_or(0, |age| clock.wrapping_sub(age).wrapping_sub(1) | 1);
            if let Some(age) = age {
                self.ledger.aging.add(index);
                longest = longest.max(age);
            }
        }
        self.ledger.sweep_at = self.ledger.now.saturating_add(Duration::new(0, limit - longest));
    }

    /// `is_forgotten` is given the row and the column of each place that remembers.
    pub(super) fn forget_where(
        &mut self,
        is_forgotten: impl Fn(usize, usize, Place<&[u32; 3]>) -> bool,
    ) {
        let remembering = core::mem::replace(&mut self.ledger.remembering, RowSet(0));
        for index in remembering.rows(self.height()) {
            if self.forget_in_row(index, |column, place| is_forgotten(index, column, place)) {
                self.ledger.remembering.add(index);
            }
        }
    }

    /// Returns whether any place of the row still remembers a loss.
    fn forget_in_row(
        &mut self,
        index: usize,
        mut is_forgotten: impl FnMut(usize, Place<&[u32; 3]>) -> bool,
    ) -> bool {
        let (set, places, mut left) = (self.sets.row(index), self.places.row(index), 0);
        for (start, word) in (0..).step_by(sets::WORD).zip(set) {
            for bit in sets::ones(*word) {
                *word ^= u32::from(is_forgotten(start + bit, Place(&places[start + bit]))) << bit;
            }
            left |= *word;
        }
        left != 0
    }
}
