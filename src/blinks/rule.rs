//! The rule for blinks, in its three steps.
//!
//! 1. A place *loses* its character when it can be seen without it. It then remembers that character.
//! 2. The places are *settled* before each loss, at either end of an update and after each read. One
//!    that shows a character again then forgets its loss, and counts if it has blinked.
//! 3. When the screen [comes to rest](super::rest), a row that has got other text since the last rest
//!    forgets its losses.
//!
//! The steps work on windows of 32 columns with a bit for each, because a CPU cannot predict branches
//! on what a program draws. Wide characters and combining marks are rare, and take a slower way.

use core::mem::{replace, take};
use core::ops::Range;

use super::PAUSE;
use super::answer::{Excuse, Input};
use super::blink::{Blink, Tally};
use super::bulk::{is_rare, shown_among, shown_and_same, spaces_in};
use super::cause::{Cause, MOVED};
use super::memory::Memory;
use super::place::{Loss, Place, events, identity, is_character};
use super::sets::{RowSet, WORD, has_three_adjacent, lowest, ones, toggle, window, windows};
use crate::screen::{Content, GridCell, Row, Shown};

/// Fewer equal characters side by side come back by chance.
const SHORTEST_RUN: usize = 3;

/// Up to 32 bytes of ASCII, and the cells that they are about to cover.
struct Overwritten<'a> {
    row: usize,
    start: usize,
    bytes: &'a [u8],
    cells: &'a [GridCell],
    /// A bit for each space, and for each space that covers a character.
    spaces: u32,
    losing: u32,
}

/// Losing.
impl Memory<'_> {
    /// These columns of a row are about to be blank. If they show anything, that is a loss. Returns how many
    /// places have lost a character.
    #[inline]
    pub(super) fn lose(
        &mut self,
        rows: &impl Shown,
        index: usize,
        columns: Range<usize>,
        loss: Loss,
    ) -> u32 {
        let cells = rows.row_at(index).cells;
        let covered = cells.get(columns.start..columns.end.min(cells.len())).unwrap_or_default();
        covered.iter().position(GridCell::shows_character).map_or(0, |blanks| {
            self.lose_some(rows, index, columns.start + blanks..columns.end, loss, false)
        })
    }

    /// Settles the places, and then does what [`lose`](Self::lose) does. With `is_text`, each column is covered by a space
    /// of its own, and so is lost one byte later in the stream than the one before.
    #[inline(never)]
    pub(super) fn lose_some(
        &mut self,
        rows: &impl Shown,
        index: usize,
        columns: Range<usize>,
        loss: Loss,
        is_text: bool,
    ) -> u32 {
        self.settle(rows);
        self.remember(index);
        let (row, set, places) = (rows.row_at(index), self.sets.row(index), self.places.row(index));
        // A wide character goes whole.
        let cuts = |column: usize| {
            usize::from(row.cells.get(column).is_some_and(|cell| cell.content().is_right_half()))
        };
        let (end, mut count) = (columns.end.min(row.cells.len()), 0);
        for part in windows(columns.start - cuts(columns.start)..end + cuts(end)) {
            let (cells, places) = (&row.cells[part.clone()], &mut places[part.clone()]);
            let (lost, has_rare) = shown_among(cells);
            // A blank place that remembers an earlier loss is left alone. The others may hold anything.
            let (mut kept, mut from) = (window(set, part.start) & lowest(part.len()), 0);
            while from < cells.len() {
                let to = cells.len().min(kept.trailing_zeros() as usize);
                for (cell, words) in cells[from..to].iter().zip(&mut places[from..to]) {
                    Place(words).lose(cell.content().word(), loss);
                }
                kept &= kept.wrapping_sub(1);
                from = to + 1;
            }
            if is_text | has_rare {
                for bit in ones(lost) {
                    let column = part.start + bit;
                    let spaces = (column - cuts(column)).saturating_sub(columns.start);
                    let loss = loss.later(if is_text { spaces } else { 0 });
                    Place(&mut places[bit]).lose(identity(&row, column, &cells[bit]), loss);
                }
            }
            toggle(set, part.start, lost);
            count += lost.count_ones();
        }
        count
    }

    /// ASCII is about to be written from this column on, within the row, and `loss` is that of a space
    /// at its start. Returns how much of it can be written before the places have to be settled.
    #[inline]
    pub(super) fn overwrite(
        &mut self,
        rows: &impl Shown,
        index: usize,
        start: usize,
        text: &[u8],
        loss: Loss,
    ) -> usize {
        let cells = rows.row_at(index).cells.get(start..).unwrap_or_default();
        let end = text.len().min(cells.len());
        // The places of the text before `settled` have been settled already.
        let (mut len, mut at, mut settled) = (text.len(), 0, 0);
        while at < end {
            let part = at..end.min(at + WORD);
            let (bytes, cells) = (&text[part.clone()], &cells[part]);
            let spaces = spaces_in(bytes);
            let losing = if has_three_adjacent(spaces) {
                spaces & shown_among(cells).0
            } else {
                ones(spaces)
                    .fold(0, |bits, bit| bits | u32::from(cells[bit].shows_character()) << bit)
            };
            if losing == 0 {
                at += WORD;
                continue;
            }
            let first = at + losing.trailing_zeros() as usize;
            if first == 0 {
                self.settle(rows);
            }
            let window =
                Overwritten { row: index, start: start + at, bytes, cells, spaces, losing };
            if at != settled || self.is_unsettled() || !self.lose_to_spaces(&window, loss.later(at))
            {
                len = first;
                break;
            }
            at += WORD - losing.leading_zeros() as usize;
            settled = at;
        }
        if len == 0 {
            len = text.iter().take_while(|&&byte| byte == b' ').count();
            self.lose_some(rows, index, start..start + len, loss, true);
            settled = len;
        }
        if settled == len {
            self.touch_settled(index);
        } else {
            self.touch(index, start + settled..start + len);
        }
        len
    }

    /// A program that writes new text over old loses a character at most of its spaces, and printing up
    /// to each and settling would take long. So this does both from the text, up to the last losing space.
    /// It returns false and does nothing if text blinks here, or if a character is wide or has marks.
    #[inline(never)]
    fn lose_to_spaces(&mut self, text: &Overwritten<'_>, loss: Loss) -> bool {
        let &Overwritten { row, start, bytes, cells, spaces, losing } = text;
        let all =
            ones(losing).fold(Content::NONE, |all, bit| all.with_bits_of(cells[bit].content()));
        if is_rare(all.word()) | all.is_wide() {
            return false;
        }
        let (set, places) = (self.sets.row(row), &mut self.places.row(row)[start..]);
        let covered = window(set, start) & !spaces & u32::MAX >> losing.leading_zeros();
        let is_back = |bit: usize| Place(&places[bit]).lost() == u32::from(bytes[bit]);
        let back = ones(covered).fold(0, |back, bit| back | u32::from(is_back(bit)) << bit);
        if has_three_adjacent(back) {
            return false;
        }
        for bit in ones(back) {
            self.rested.row(row)[start + bit] = bytes[bit].into();
            self.rested_lens[row] = self.rested_lens[row].max((start + bit + 1) as u32);
        }
        for bit in ones(losing) {
            Place(&mut places[bit]).lose(cells[bit].content().word(), loss.later(bit));
        }
        toggle(set, start, covered | losing);
        self.remember(row);
        true
    }

    /// Takes back the losses of one function wherever it has left a character after all.
    pub(super) fn keep_shown(&mut self, rows: &impl Shown, loss: Loss) {
        self.forget_where(|index, column, place| {
            (place.offset(), place.cause()) == (loss.offset, loss.cause.into())
                && rows.row_at(index).cells.get(column).is_some_and(GridCell::shows_character)
        });
    }
}

/// Settling.
impl Memory<'_> {
    #[inline]
    pub(super) fn settle(&mut self, rows: &impl Shown) {
        if self.is_unsettled() {
            self.settle_touched(rows);
        }
        self.ledger.unsettled = RowSet(0);
    }

    #[inline]
    fn is_unsettled(&self) -> bool {
        let ledger = &*self.ledger;
        ledger.span.1.end > 0 || ledger.unsettled.0 & ledger.remembering.0 != 0
    }

    #[inline(never)]
    fn settle_touched(&mut self, rows: &impl Shown) {
        let ledger = &mut *self.ledger;
        let whole = RowSet(ledger.unsettled.0 & ledger.remembering.0);
        let (span_row, span) = take(&mut ledger.span);
        let has_span = !span.is_empty() && !whole.has(span_row);
        let mut pass = Pass {
            input: ledger.input,
            excuse: Excuse::None,
            clock: ledger.clock(),
            horizon: self.horizon as u32,
            found: None,
        };
        if has_span {
            pass.settle_row(self, &rows.row_at(span_row), span_row, span);
        }
        for index in whole.rows(self.height()) {
            pass.settle_row(self, &rows.row_at(index), index, 0..usize::MAX);
        }
        if let Some((tallies, blinked_rows)) = &pass.found {
            self.announce(rows, tallies, *blinked_rows);
        }
        // The places forget only now, since a blink tells what each of them has been without.
        if has_span {
            self.forget_settled(span_row);
        }
        self.ledger.remembering.0 &= !whole.0;
        for index in whole.rows(self.height()) {
            if self.forget_settled(index) {
                self.ledger.remembering.add(index);
            }
        }
    }

    /// The row's settled places forget their losses. Returns whether any other remembers one.
    #[inline]
    fn forget_settled(&mut self, index: usize) -> bool {
        let mut left = 0;
        for (word, settled) in self.sets.row(index).iter_mut().zip(self.settled.row(index)) {
            *word ^= take(settled);
            left |= *word;
        }
        left != 0
    }

    #[inline(never)]
    fn announce(&mut self, rows: &impl Shown, tallies: &[Tally], blinked_rows: RowSet) {
        let now = self.ledger.now;
        let is_only_cause = tallies.iter().filter(|tally| tally.cells > 0).count() == 1;
        let found = Cause::ALL.into_iter().zip(tallies).filter(|(_, tally)| tally.cells > 0);
        for (cause, &tally) in found {
            self.ledger.blink_cells += u64::from(tally.cells);
            self.ledger.flash.iter_mut().for_each(|flash| flash.has_blink = true);
            let offset = self.horizon.saturating_sub(tally.bytes_ago.into());
            self.report(|places, receive| {
                receive.blink(&Blink {
                    cause,
                    tally,
                    now,
                    offset,
                    is_only_cause,
                    blinked_rows,
                    places,
                    rows,
                });
            });
        }
        if tallies[MOVED].cells > 0 {
            self.receive.layout_jump();
        }
        blinked_rows.rows(self.height()).for_each(|index| self.blinked.row(index).fill(0));
    }
}

/// One pass over the places that may have got a character.
struct Pass {
    input: Option<Input>,
    /// What that input excuses in the current row.
    excuse: Excuse,
    clock: u32,
    horizon: u32,
    /// A tally for each cause, and the rows that have blinked. Most passes find nothing, and so need not clear them.
    found: Option<([Tally; 8], RowSet)>,
}

impl Pass {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn settle_row(
        &mut self,
        memory: &mut Memory<'_>,
        row: &Row<'_>,
        index: usize,
        columns: Range<usize>,
    ) {
        if let Some(input) = &self.input {
            self.excuse = input.excuse(memory.height(), index, row, memory.rested.get(index));
        }
        // The places side by side that have got their characters back.
        let mut run = 0..0;
        for part in windows(columns.start..columns.end.min(row.cells.len())) {
            let remembering = window(memory.sets.row(index), part.start) & lowest(part.len());
            if remembering == 0 {
                continue;
            }
            let places = &memory.places.row(index)[part.clone()];
            let (shown, back) = compare(row, part.start, places, remembering);
            toggle(memory.settled.row(index), part.start, shown);
            // The bits where a run starts, and those where one ends.
            for (first, last) in ones(back & !(back << 1)).zip(ones(back & !(back >> 1))) {
                if part.start + first != run.end {
                    self.end_run(index, memory, replace(&mut run, part.start + first..0));
                }
                run.end = part.start + last + 1;
            }
        }
        self.end_run(index, memory, run);
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn end_run(&mut self, index: usize, memory: &mut Memory<'_>, run: Range<usize>) {
        if run.is_empty() {
            return;
        }
        // What comes back is not other text, so it must not make the row forget at the next rest.
        memory.rested_lens[index] = memory.rested_lens[index].max(run.end as u32);
        let places = &memory.places.get(index)[run.clone()];
        for (words, rested) in places.iter().zip(&mut memory.rested.row(index)[run.clone()]) {
            *rested = Place(words).lost();
        }
        let is_brief = |words| Place(words).age(self.clock) < PAUSE.subsec_nanos();
        let is_excused = || match self.excuse {
            Excuse::None => false,
            Excuse::Brief => places.iter().all(is_brief),
            Excuse::All => true,
        };
        if run.len() >= SHORTEST_RUN && !is_excused() {
            self.count(index, places);
            windows(run)
                .for_each(|part| toggle(memory.blinked.row(index), part.start, lowest(part.len())));
        }
    }

    /// These places of a row have blinked.
    #[inline(never)]
    fn count(&mut self, index: usize, places: &[[u32; 3]]) {
        let (tallies, rows) = self.found.get_or_insert_with(|| ([Tally::default(); 8], RowSet(0)));
        rows.add(index);
        for (place, len) in events(places) {
            let tally = &mut tallies[place.cause()];
            tally.cells += len;
            tally.longest_nanos = tally.longest_nanos.max(place.age(self.clock));
            tally.bytes_ago = tally.bytes_ago.max(self.horizon.wrapping_sub(place.offset()));
        }
    }
}

/// Looks at the `remembering` ones among the places from column `start` on. Returns those of them that show
/// a character, and those that show the one that they have lost.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn compare(row: &Row<'_>, start: usize, places: &[[u32; 3]], remembering: u32) -> (u32, u32) {
    let cells = &row.cells[start..][..places.len()];
    // Where many remember, it is quicker to look at all places than to pick those out.
    if has_three_adjacent(remembering)
        && let Some((shown, same)) = shown_and_same(cells, places)
    {
        return (shown & remembering, same & remembering);
    }
    let (mut shown, mut same) = (0, 0);
    for bit in ones(remembering) {
        let identity = identity(row, start + bit, &cells[bit]);
        shown |= u32::from(is_character(identity)) << bit;
        same |= u32::from(Place(&places[bit]).lost() == identity) << bit;
    }
    (shown, same)
}
