//! Places that show a character again are forgotten, and count if they have blinked.

use core::mem::{replace, take};
use core::ops::Range;

use super::memory::{Memory, RowMemory};
use super::place::{Place, identity, is_character};
use super::sets::{RowSet, lowest, ones, toggle, window, windows};
use super::shown::Shown;
use super::{Blink, Cause};
use crate::screen::Row;

/// Fewer equal characters side by side come back by chance.
const SHORTEST_RUN: usize = 3;

/// The blink cells of one cause in one settling.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) cells: u32,
    pub(super) longest_nanos: u32,
    /// How far the first loss lies before the horizon.
    bytes_ago: u32,
}

/// Where the blink cells of one settling are to be looked for.
#[derive(Clone)]
pub(super) struct Area {
    pub(super) rows: RowSet,
    pub(super) columns: Range<usize>,
}

struct Settling {
    number: u32,
    clock: u32,
    horizon: u32,
    /// There is a tally for each cause. Most settlings find nothing, and so need not clear them.
    found: Option<([Tally; 8], Area)>,
}

impl Memory<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn is_unsettled(&self) -> bool {
        let ledger = &*self.ledger;
        ledger.span.1.end > 0 || ledger.unsettled.0 & ledger.remembering.0 != 0
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn settle(&mut self, rows: &impl Shown) {
        if self.is_unsettled() {
            self.settle_touched(rows);
        }
        self.ledger.unsettled = RowSet(0);
    }

    #[inline(never)]
    fn settle_touched(&mut self, rows: &impl Shown) {
        let ledger = &mut *self.ledger;
        let (whole, (span_row, span)) =
            (RowSet(ledger.unsettled.0 & ledger.remembering.0), take(&mut ledger.span));
        ledger.settling = ledger.settling.wrapping_add(1);
        let mut settling = Settling {
            number: ledger.settling,
            clock: ledger.clock(),
            horizon: self.horizon as u32,
            found: None,
        };
        if !whole.has(span_row) {
            settling.settle_row(&rows.row_at(span_row), span_row, self.row(span_row), span);
        }
        self.ledger.remembering.0 &= !whole.0;
        for index in whole.rows(self.height()) {
            let (row, memory) = (rows.row_at(index), self.row(index));
            settling.settle_row(&row, index, memory, 0..row.cells.len());
            if self.row(index).set.iter().any(|&word| word != 0) {
                self.ledger.remembering.add(index);
            }
        }
        if let Some((tallies, area)) = &settling.found {
            self.announce(rows, tallies, area);
        }
    }

    #[inline(never)]
    fn announce(&mut self, rows: &impl Shown, tallies: &[Tally], area: &Area) {
        let (now, settling) = (self.ledger.now, self.ledger.settling);
        for (cause, &tally) in
            Cause::ALL.into_iter().zip(tallies).filter(|(_, tally)| tally.cells > 0)
        {
            self.ledger.cells += u64::from(tally.cells);
            let offset = self.horizon.saturating_sub(tally.bytes_ago.into());
            self.report(|places, receive| {
                receive(&Blink {
                    cause,
                    tally,
                    now,
                    offset,
                    settling,
                    area: area.clone(),
                    places,
                    rows,
                });
            });
        }
    }
}

impl Settling {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn settle_row(
        &mut self,
        row: &Row<'_>,
        index: usize,
        mut memory: RowMemory<'_>,
        columns: Range<usize>,
    ) {
        // The places side by side that have got their characters back.
        let mut run = 0..0;
        for part in windows(columns.start..columns.end.min(row.cells.len())) {
            let (cells, places) = (&row.cells[part.clone()], &mut memory.places[part.clone()]);
            // Bits, because branches on what a program draws cannot be predicted.
            let (mut shown, mut back) = (0, 0);
            for bit in ones(window(memory.set, part.start) & lowest(part.len())) {
                let identity = identity(row, part.start + bit, &cells[bit]);
                shown |= u32::from(is_character(identity)) << bit;
                back |= u32::from(Place(&places[bit]).gets_back(identity, self.clock)) << bit;
            }
            toggle(memory.set, part.start, shown);
            ones(shown & !back).for_each(|bit| Place(&mut places[bit]).settle(self.number, false));
            // The bits where a run starts, and those where one ends.
            for (first, last) in ones(back & !(back << 1)).zip(ones(back & !(back >> 1))) {
                if part.start + first != run.end {
                    self.end_run(index, &mut memory, replace(&mut run, part.start + first..0));
                }
                run.end = part.start + last + 1;
            }
        }
        self.end_run(index, &mut memory, run);
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn end_run(&mut self, index: usize, memory: &mut RowMemory<'_>, run: Range<usize>) {
        if run.is_empty() {
            return;
        }
        let is_blink = run.len() >= SHORTEST_RUN;
        if is_blink {
            self.count(index, memory.places, run.clone());
        }
        *memory.rested_len = (*memory.rested_len).max(run.end as u32);
        for (words, rested) in memory.places[run.clone()].iter_mut().zip(&mut memory.rested[run]) {
            let mut place = Place(words);
            // What comes back is not other text.
            *rested = place.lost();
            place.settle(self.number, is_blink);
        }
    }

    #[inline(never)]
    fn count(&mut self, index: usize, places: &[[u32; 3]], run: Range<usize>) {
        let (tallies, area) = self.found.get_or_insert_with(|| {
            ([Tally::default(); 8], Area { rows: RowSet(0), columns: run.clone() })
        });
        area.rows.add(index);
        area.columns = area.columns.start.min(run.start)..area.columns.end.max(run.end);
        for same in places[run].chunk_by(|one, other| Place(one).is_lost_with(&Place(other))) {
            let place = Place(&same[0]);
            let tally = &mut tallies[place.cause()];
            tally.cells += same.len() as u32;
            tally.longest_nanos = tally.longest_nanos.max(place.age(self.clock));
            tally.bytes_ago = tally.bytes_ago.max(self.horizon.wrapping_sub(place.offset()));
        }
    }
}
