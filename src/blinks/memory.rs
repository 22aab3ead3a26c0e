//! The rule itself: losing, settling and coming to rest.
//!
//! Each step looks only at the rows that have been *touched*, which means that they may have changed.

use core::mem::take;
use core::ops::Range;
use core::time::Duration;

use super::place::{Loss, Place, Words, identity};
use super::{Blink, Cause};
use crate::screen::{Cell, Row, Size};

/// Fewer equal characters side by side come back by chance.
const SHORTEST_RUN: usize = 3;

/// A set of rows, a bit for each. On a taller screen a bit stands for several.
#[derive(Clone, Copy, Debug)]
struct RowSet(usize);

impl RowSet {
    const BITS: usize = usize::BITS as usize;

    #[inline(always)]
    fn bit(row: usize) -> usize {
        1 << (row % Self::BITS)
    }

    #[inline(always)]
    fn add(&mut self, row: usize) {
        self.0 |= Self::bit(row);
    }

    #[inline(always)]
    fn has(self, row: usize) -> bool {
        self.0 & Self::bit(row) != 0
    }

    fn rows(self, height: usize) -> impl Iterator<Item = usize> {
        let (mut bits, mut base) = (self.0, 0);
        core::iter::from_fn(move || {
            if bits == 0 {
                (bits, base) = (self.0, base + Self::BITS);
            }
            let row = base + bits.trailing_zeros() as usize;
            bits &= bits.wrapping_sub(1);
            (row < height && self.0 != 0).then_some(row)
        })
    }
}

/// All that is not in the storage.
#[derive(Clone, Debug)]
pub(super) struct Ledger {
    pub(super) cells: u64,
    pub(super) now: Duration,
    pub(super) honours_updates: bool,
    pub(super) update_began: Option<Duration>,
    /// The offsets in the stream of the scanner's input, and of the latest ESC.
    pub(super) position: u64,
    pub(super) escape: u64,
    settling: u32,
    /// The rows that may remember a loss.
    remembering: RowSet,
    /// Those of them that have been touched since the last settling. For the row that text went
    /// into last, the columns are known too.
    unsettled: RowSet,
    span: (usize, Range<usize>),
    /// The rows that have been touched since the screen last came to rest.
    unrested: RowSet,
}

impl Ledger {
    pub(super) const NEW: Self = Self {
        cells: 0,
        now: Duration::ZERO,
        honours_updates: true,
        update_began: None,
        position: 0,
        escape: 0,
        settling: 0,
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

/// The words of a row: the columns that may remember a loss, and those that showed anything at the last rest.
const REMEMBERING: usize = 0;
const RESTED_LEN: usize = 1;

/// The blink cells of one cause in one settling.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) cells: u32,
    pub(super) longest_nanos: u32,
    /// How far the first loss lies before the settling's own byte.
    pub(super) bytes_ago: u32,
}

/// A rectangle around the blink cells of one settling.
#[derive(Clone)]
pub(super) struct Area {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

pub(super) struct Memory<'a> {
    pub(super) ledger: &'a mut Ledger,
    rows: &'a mut [[u32; 2]],
    places: &'a mut [Words],
    columns: usize,
    /// The offset in the stream that no loss so far is beyond.
    pub(super) horizon: u64,
    receive: &'a mut dyn FnMut(&Blink<'_>),
}

impl<'a> Memory<'a> {
    pub(super) fn new(
        ledger: &'a mut Ledger,
        words: &'a mut [u32],
        size: Size,
        receive: &'a mut dyn FnMut(&Blink<'_>),
    ) -> Self {
        let (rows, places) = words.split_at_mut(2 * usize::from(size.rows));
        let (rows, places) = (rows.as_chunks_mut().0, places.as_chunks_mut().0);
        Self {
            horizon: ledger.position,
            ledger,
            rows,
            places,
            columns: size.columns.into(),
            receive,
        }
    }

    pub(super) fn area(&self) -> usize {
        self.places.len()
    }

    pub(super) fn height(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub(super) fn touch(&mut self, row: usize, columns: Range<usize>) {
        let Ledger { remembering, unsettled, span, unrested, .. } = self.ledger;
        unrested.add(row);
        if !remembering.has(row) {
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

    #[inline(always)]
    pub(super) fn touch_row(&mut self, row: usize) {
        self.touch(row, 0..self.columns);
    }

    /// The row has only been erased in, so nothing has come back.
    #[inline(always)]
    pub(super) fn touch_erased(&mut self, row: usize) {
        self.ledger.unrested.add(row);
    }

    #[inline(always)]
    pub(super) fn touch_all(&mut self) {
        (self.ledger.unsettled, self.ledger.unrested) = (RowSet(usize::MAX), RowSet(usize::MAX));
    }

    pub(super) fn loss(&self, cause: Cause, offset: u64) -> Loss {
        Loss { cause, clock: self.ledger.clock(), offset: offset as u32 }
    }

    /// These columns of a row are about to be blank. If they show anything, that is a loss, and the
    /// places are settled first. Returns whether they do.
    #[inline]
    pub(super) fn lose<'r>(
        &mut self,
        rows: &impl Fn(usize) -> Row<'r>,
        index: usize,
        columns: Range<usize>,
        loss: Loss,
    ) -> bool {
        let row = rows(index);
        let is_cut = |column| {
            row.cells.get(column).is_some_and(|cell: &Cell| cell.content().is_right_half())
        };
        let end = (columns.end + usize::from(is_cut(columns.end))).min(row.cells.len());
        if columns.is_empty() || columns.start >= end {
            return false;
        }
        let start = columns.start - usize::from(is_cut(columns.start));
        let mut cells = (start..).zip(&row.cells[start..end]);
        let Some((first, _)) = cells.find(|&(column, cell)| identity(&row, column, cell) != 0)
        else {
            return false;
        };
        self.settle(rows);
        let places = &mut self.places[index * self.columns..][first..end];
        for ((column, cell), place) in (first..).zip(&row.cells[first..end]).zip(places) {
            let shown = identity(&row, column, cell);
            if shown == 0 {
                continue;
            }
            // Each space is a byte of its own, and takes both halves of a wide character.
            let spaces_before = match loss.cause {
                Cause::Spaces => (column - usize::from(cell.content().is_right_half()))
                    .saturating_sub(columns.start),
                _ => 0,
            };
            place.lose(
                shown,
                Loss { offset: loss.offset.wrapping_add(spaces_before as u32), ..loss },
            );
        }
        self.note_memory(index, first..end);
        true
    }

    /// Takes back the losses of one event wherever it has left a character after all.
    pub(super) fn keep_shown<'r>(&mut self, rows: &impl Fn(usize) -> Row<'r>, loss: Loss) {
        self.forget_where(|index, column, place| {
            let is_shown = |row: Row<'_>| {
                row.cells.get(column).is_some_and(|cell| identity(&row, column, cell) != 0)
            };
            place.offset() == loss.offset
                && place.cause() == loss.cause as usize
                && is_shown(rows(index))
        });
    }

    /// `is_forgotten` is given the row and the column of each place that remembers.
    pub(super) fn forget_where(&mut self, is_forgotten: impl Fn(usize, usize, &Words) -> bool) {
        for index in self.take_remembering(usize::MAX) {
            let (columns, mut kept) = (self.remembering_columns(index), 0..0);
            let places = &mut self.places[index * self.columns..][columns.clone()];
            for (column, place) in columns.zip(places).filter(|(_, place)| place.remembers()) {
                if is_forgotten(index, column, place) {
                    place.forget();
                } else {
                    kept = if kept.end == 0 { column } else { kept.start }..column + 1;
                }
            }
            self.rows[index][REMEMBERING] = 0;
            self.note_memory(index, kept);
        }
    }

    /// Each place that shows a character again is forgotten, and counts if it has blinked.
    #[inline(always)]
    pub(super) fn settle<'r>(&mut self, rows: &impl Fn(usize) -> Row<'r>) {
        let ledger = &mut *self.ledger;
        if ledger.span.1.end > 0 || ledger.unsettled.0 & ledger.remembering.0 != 0 {
            self.settle_touched(rows);
        }
        self.ledger.unsettled = RowSet(0);
    }

    #[inline(never)]
    fn settle_touched<'r>(&mut self, rows: &impl Fn(usize) -> Row<'r>) {
        let (whole, (span_row, span)) = (self.ledger.unsettled, take(&mut self.ledger.span));
        self.ledger.settling = self.ledger.settling.wrapping_add(1);
        let (mut tallies, mut area) = ([Tally::default(); 8], None::<Area>);
        let touched = whole.0 | if span.is_empty() { 0 } else { RowSet::bit(span_row) };
        for index in self.take_remembering(touched) {
            let remembering = self.remembering_columns(index);
            let columns = match whole.has(index) {
                true => remembering.clone(),
                false if index == span_row => {
                    span.start.max(remembering.start)..span.end.min(remembering.end)
                }
                false => 0..0,
            };
            if !columns.is_empty()
                && self.settle_row(&rows(index), index, columns.clone(), &mut tallies)
            {
                let area =
                    area.get_or_insert(Area { rows: index..index, columns: columns.clone() });
                area.rows.end = index + 1;
                area.columns =
                    area.columns.start.min(columns.start)..area.columns.end.max(columns.end);
            }
            if self.rows[index][REMEMBERING] != 0 {
                self.ledger.remembering.add(index);
            }
        }
        let Some(area) = area else { return };
        for (cause, tally) in
            Cause::ALL.into_iter().zip(tallies).filter(|(_, tally)| tally.cells > 0)
        {
            self.ledger.cells += u64::from(tally.cells);
            (self.receive)(&Blink {
                cause,
                tally,
                now: self.ledger.now,
                offset: self.horizon.saturating_sub(tally.bytes_ago.into()),
                settling: self.ledger.settling,
                area: area.clone(),
                places: self.places,
                columns: self.columns,
                rows: &|index, look| look(rows(index)),
            });
        }
    }

    /// Returns whether any place has blinked.
    #[inline(always)]
    fn settle_row(
        &mut self,
        row: &Row<'_>,
        index: usize,
        columns: Range<usize>,
        tallies: &mut [Tally; 8],
    ) -> bool {
        let (clock, settling, horizon) =
            (self.ledger.clock(), self.ledger.settling, self.horizon as u32);
        let remembering = self.remembering_columns(index);
        let places = &mut self.places[index * self.columns..][..self.columns];
        let (end, mut has_blinked) = (columns.end.min(row.cells.len()), false);
        let has_returned = |column: usize, place: &Words| {
            place.remembers()
                && identity(row, column, &row.cells[column]) == place.lost()
                && !place.is_too_old(clock)
        };
        let mut column = columns.start;
        while column < end {
            let place = &mut places[column];
            if !place.remembers() {
                column += 1;
                continue;
            }
            let len =
                (column..end).take_while(|&column| has_returned(column, &places[column])).count();
            if len == 0 && identity(row, column, &row.cells[column]) != 0 {
                places[column].settle(settling, false);
            }
            let is_blink = len >= SHORTEST_RUN;
            for place in &mut places[column..column + len] {
                if is_blink {
                    let tally = &mut tallies[place.cause()];
                    tally.cells += 1;
                    tally.longest_nanos = tally.longest_nanos.max(place.age(clock));
                    tally.bytes_ago = tally.bytes_ago.max(horizon.wrapping_sub(place.offset()));
                }
                // What comes back is not other text.
                place.rest(place.lost());
                place.settle(settling, is_blink);
            }
            if len > 0 {
                let rested_len = &mut self.rows[index][RESTED_LEN];
                *rested_len = (*rested_len).max((column + len) as u32);
            }
            (column, has_blinked) = (column + len.max(1), has_blinked | is_blink);
        }
        let mut left = remembering.clone();
        left.start = left.clone().find(|&column| places[column].remembers()).unwrap_or(left.end);
        left.end =
            left.clone().rfind(|&column| places[column].remembers()).map_or(0, |last| last + 1);
        self.rows[index][REMEMBERING] = pack(left);
        has_blinked
    }

    pub(super) fn begin_update<'r>(&mut self, rows: &impl Fn(usize) -> Row<'r>) {
        if self.ledger.honours_updates && self.ledger.update_began.is_none() {
            self.settle(rows);
            self.rest(rows, None);
            self.ledger.update_began = Some(self.ledger.now);
        }
    }

    pub(super) fn end_update<'r>(&mut self, rows: &impl Fn(usize) -> Row<'r>) {
        if self.ledger.update_began.take().is_some() {
            self.settle(rows);
            self.rest(rows, Some(self.loss(Cause::SplitUpdate, self.ledger.escape)));
        }
    }

    /// The program has finished a picture. A row that has got other text since the last one forgets
    /// its losses. With `loss`, the other rows lose what the last picture had and this one lacks.
    #[inline(never)]
    pub(super) fn rest<'r>(&mut self, rows: &impl Fn(usize) -> Row<'r>, loss: Option<Loss>) {
        for index in RowSet(take(&mut self.ledger.unrested.0)).rows(self.height()) {
            let row = rows(index);
            let rested_len =
                core::mem::replace(&mut self.rows[index][RESTED_LEN], row.cells.len() as u32)
                    as usize;
            let remembering = self.remembering_columns(index);
            let places = &mut self.places[index * self.columns..][..self.columns];
            let shown = |column: usize| {
                row.cells.get(column).map_or(0, |cell| identity(&row, column, cell))
            };
            let mut cells = (0..).zip(row.cells).zip(&*places);
            let same = cells
                .position(|((column, cell), place)| identity(&row, column, cell) != place.rested());
            let changed = same.unwrap_or(row.cells.len())..row.cells.len().max(rested_len);
            let is_other =
                |column: usize| shown(column) != 0 && shown(column) != places[column].rested();
            if (changed.start..row.cells.len()).any(is_other) {
                places[remembering].iter_mut().for_each(Place::forget);
                self.rows[index][REMEMBERING] = 0;
                let (stored, rest) =
                    places[changed.clone()].split_at_mut(row.cells.len() - changed.start);
                for ((column, cell), place) in
                    (changed.start..).zip(&row.cells[changed.start..]).zip(stored)
                {
                    place.rest(identity(&row, column, cell));
                }
                rest.iter_mut().for_each(|place| place.rest(0));
                continue;
            }
            let mut lost = 0..0;
            for column in changed.filter(|&column| shown(column) == 0) {
                let place = &mut places[column];
                if let Some(loss) = loss.filter(|_| place.rested() != 0) {
                    place.lose(place.rested(), loss);
                    lost = if lost.end == 0 { column } else { lost.start }..column + 1;
                }
                place.rest(0);
            }
            self.note_memory(index, lost);
        }
    }

    /// Empties the set of remembering rows of these bits. The caller puts back what still belongs.
    fn take_remembering(&mut self, bits: usize) -> impl Iterator<Item = usize> + use<> {
        let taken = RowSet(self.ledger.remembering.0 & bits);
        self.ledger.remembering.0 &= !bits;
        taken.rows(self.height())
    }

    #[inline]
    fn remembering_columns(&self, row: usize) -> Range<usize> {
        let word = self.rows[row][REMEMBERING] as usize;
        word >> 16..word & 0xFFFF
    }

    #[inline]
    fn note_memory(&mut self, row: usize, columns: Range<usize>) {
        let old = self.remembering_columns(row);
        if !columns.is_empty() {
            let start = if old.is_empty() { columns.start } else { old.start.min(columns.start) };
            self.rows[row][REMEMBERING] = pack(start..old.end.max(columns.end));
            self.ledger.remembering.add(row);
        }
    }
}

/// Any empty range gives zero.
#[inline]
fn pack(columns: Range<usize>) -> u32 {
    if columns.is_empty() { 0 } else { (columns.start << 16 | columns.end) as u32 }
}
