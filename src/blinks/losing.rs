//! Places lose their characters.

use core::ops::Range;

use super::Cause;
use super::memory::{Memory, RowMemory};
use super::place::{Loss, Place, identity, is_character};
use super::sets::{WORD, lowest, ones, toggle, window, windows};
use super::shown::Shown;
use crate::BARE_METAL;
use crate::screen::{Cell, Content};

/// How much of a text can be printed before the places have to be settled.
pub(super) struct Printable {
    pub(super) len: usize,
    /// The start of it, whose places have been settled already.
    pub(super) settled: usize,
}

impl Memory<'_> {
    /// These columns of a row are about to be blank. If they show anything, that is a loss, and the
    /// places are settled first. Returns whether they do.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn lose(
        &mut self,
        rows: &impl Shown,
        index: usize,
        columns: Range<usize>,
        loss: Loss,
    ) -> bool {
        let cells = rows.row_at(index).cells;
        let covered = cells.get(columns.start..columns.end.min(cells.len())).unwrap_or_default();
        let first = covered.iter().position(shows_character);
        first.map(|first| self.lose_some(rows, index, columns, first, loss)).is_some()
    }

    /// The first `blanks` of the columns show nothing.
    #[inline(never)]
    fn lose_some(
        &mut self,
        rows: &impl Shown,
        index: usize,
        columns: Range<usize>,
        blanks: usize,
        loss: Loss,
    ) {
        self.settle(rows);
        self.ledger.remembering.add(index);
        let (row, RowMemory { set, places, .. }) = (rows.row_at(index), self.row(index));
        // A wide character goes whole.
        let cuts = |column: usize| {
            usize::from(row.cells.get(column).is_some_and(|cell| cell.content().is_right_half()))
        };
        let (start, end) = (columns.start + blanks, columns.end.min(row.cells.len()));
        for part in windows(start - cuts(start)..end + cuts(end)) {
            let (cells, places) = (&row.cells[part.clone()], &mut places[part.clone()]);
            let (mut lost, mut all) = (0, Content::NONE);
            for cell in cells.iter().rev() {
                lost = lost << 1 | u32::from(shows_character(cell));
                all = all.with_bits_of(cell.content());
            }
            let is_rare = all.has_marks() | all.is_right_half() | (loss.cause == Cause::Spaces);
            if BARE_METAL || is_rare {
                for bit in ones(lost) {
                    let column = part.start + bit;
                    // Each space is a byte of its own.
                    let spaces = match loss.cause {
                        Cause::Spaces => (column - cuts(column)).saturating_sub(columns.start),
                        _ => 0,
                    };
                    Place(&mut places[bit])
                        .lose(identity(&row, column, &cells[bit]), loss.later(spaces));
                }
            } else {
                ones(lost).for_each(|bit| {
                    Place(&mut places[bit]).lose(cells[bit].content().word(), loss)
                });
            }
            toggle(set, part.start, lost);
        }
    }

    /// ASCII is about to be written from this column on, within the row. A program that writes new
    /// text over old loses a character at most of its spaces, and printing up to each and settling
    /// would take long. So as long as nothing blinks, this does both from the text itself.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn overwrite(
        &mut self,
        rows: &impl Shown,
        index: usize,
        start: usize,
        text: &[u8],
        loss: Loss,
    ) -> Printable {
        let cells = rows.row_at(index).cells.get(start..).unwrap_or_default();
        let (end, mut at, mut settled) = (text.len().min(cells.len()), 0, 0);
        while at < end {
            let (bytes, cells) = (&text[at..end.min(at + WORD)], &cells[at..]);
            let spaces = spaces_in(bytes);
            let (mut losing, mut all) = (0, Content::NONE);
            for bit in ones(spaces) {
                losing |= u32::from(shows_character(&cells[bit])) << bit;
                all = all.with_bits_of(cells[bit].content());
            }
            let rare = all.has_marks() | all.is_wide() | all.is_right_half();
            if losing == 0 {
                at += WORD;
                continue;
            }
            let first = at + losing.trailing_zeros() as usize;
            if first == 0 {
                self.settle(rows);
            }
            if rare || at != settled || self.is_unsettled() {
                return Printable { len: first, settled };
            }
            let len = WORD - losing.leading_zeros() as usize;
            let RowMemory { set, places, rested, rested_len } = self.row(index);
            let (column, places) = (start + at, &mut places[start + at..]);
            let covered = window(set, column) & !spaces & lowest(len);
            let is_back = |bit: usize| Place(&places[bit]).gets_back(bytes[bit].into(), loss.clock);
            let back = ones(covered).fold(0, |back, bit| back | u32::from(is_back(bit)) << bit);
            if back & back >> 1 & back >> 2 != 0 {
                return Printable { len: first, settled };
            }
            for bit in ones(back) {
                rested[column + bit] = bytes[bit].into();
                *rested_len = (*rested_len).max((column + bit + 1) as u32);
            }
            for bit in ones(losing) {
                Place(&mut places[bit]).lose(cells[bit].content().word(), loss.later(at + bit));
            }
            toggle(set, column, covered | losing);
            self.ledger.remembering.add(index);
            at += len;
            settled = at;
        }
        Printable { len: text.len(), settled }
    }

    /// Takes back the losses of one event wherever it has left a character after all.
    pub(super) fn keep_shown(&mut self, rows: &impl Shown, loss: Loss) {
        self.forget_where(|index, column, place| {
            (place.offset(), place.cause()) == (loss.offset, loss.cause as usize)
                && rows.row_at(index).cells.get(column).is_some_and(shows_character)
        });
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn shows_character(cell: &Cell) -> bool {
    is_character(cell.content().word())
}

/// A bit for each space among up to 32 bytes of ASCII text.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn spaces_in(bytes: &[u8]) -> u32 {
    let (words, rest) = bytes.as_chunks::<8>();
    let mut spaces =
        rest.iter().rev().fold(0, |spaces, &byte| spaces << 1 | u32::from(byte == b' '));
    for word in words.iter().rev() {
        // Of printable ASCII only a space stays below 128 when 95 is added. The product gathers those bits.
        let is_space = !(u64::from_le_bytes(*word) + 0x5F5F_5F5F_5F5F_5F5F) & 0x8080_8080_8080_8080;
        spaces = spaces << 8 | ((is_space >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
    }
    spaces
}
