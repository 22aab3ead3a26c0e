//! The screen *comes to rest* when the program has finished a picture: at a pause, and at either end of
//! a synchronized update. What an update has taken away is found by comparing the pictures at its two ends.

use core::hint::select_unpredictable;
use core::mem::{replace, take};

use super::bulk::{copy_words, surely_same_len};
use super::cause::{Cause, MOVED};
use super::flash::{RESTED_INK, SCRATCH};
use super::ink::{Blanking, few_inked, has_ink};
use super::memory::Memory;
use super::place::{Loss, Place, identity, is_character, right_half_of};
use super::sets::{RowSet, toggle, window};
use crate::screen::{Row, Shown};

/// Text that an update has taken from a row is looked for this many rows above and below it.
const LONGEST_JUMP: usize = 8;

impl Memory<'_> {
    pub(super) fn begin_update(&mut self, rows: &impl Shown) {
        if self.can_be_seen() {
            self.settle(rows);
            self.look(rows);
            self.rest(rows, None);
            self.ledger.update_began = Some(self.ledger.now);
            self.ledger.has_update_scrolled = false;
            self.receive.update(true);
        }
    }

    /// `offset` is the place in the stream that is blamed for what the update has left out.
    pub(super) fn end_update(&mut self, rows: &impl Shown, offset: u64) {
        if self.ledger.update_began.take().is_some() {
            self.find_moved_rows(rows);
            self.settle(rows);
            self.look(rows);
            self.rest(rows, Some(self.loss(Cause::SplitUpdate, offset)));
            self.count_inked_rows(rows);
            self.receive.update(false);
        }
    }

    /// Ends the update that is open, although the program has not.
    pub(super) fn abandon_update(&mut self, rows: &impl Shown) {
        self.receive.update_left_open();
        self.end_update(rows, self.ledger.offsets.escape);
    }

    /// Notes for each row that the update has changed whether its text has only moved. The other rows are at rest.
    #[inline(never)]
    fn find_moved_rows(&mut self, rows: &impl Shown) {
        for index in RowSet(take(&mut self.ledger.unrested.0)).rows(self.height()) {
            let (row, old_len) = (rows.row_at(index), self.rested_lens[index] as usize);
            let (rested, set) = (self.rested.row(index), self.sets.row(index));
            let same = same_len(&row, rested);
            let is_same = same == row.cells.len() && same == old_len;
            if !is_same || few_inked(&row) != self.inks[index][RESTED_INK] {
                self.ledger.unrested.add(index);
            }
            // A row that has new text loses nothing, so it does not matter where its old text is.
            let is_new = |column| is_other(&row, rested, column) && window(set, column) & 1 == 0;
            let has_moved = !is_same
                && !(same..row.cells.len()).any(is_new)
                && self.has_moved(rows, index, same);
            self.inks[index][SCRATCH] = has_moved.into();
        }
    }

    /// Whether most of the characters that a row lacks since the last rest, from column `start` on, have
    /// appeared in the same columns of a row nearby.
    fn has_moved(&self, rows: &impl Shown, index: usize, start: usize) -> bool {
        let (row, old) = (rows.row_at(index), self.rested.get(index));
        let gone =
            (start..self.rested_lens[index] as usize).filter(|&column| is_gone(&row, old, column));
        let Some(first) = gone.clone().next() else { return false };
        let nearby =
            index.saturating_sub(LONGEST_JUMP)..self.height().min(index + LONGEST_JUMP + 1);
        nearby.filter(|&other| other != index).any(|other| {
            let (other, its_old) = (rows.row_at(other), self.rested.get(other));
            let vote = |column| if shown(&other, column) == old[column] { 1 } else { -1 };
            let telling = gone.clone().filter(|&column| its_old[column] != old[column]);
            other.cells.len() > first && telling.map(vote).sum::<i32>() > 0
        })
    }

    /// A row that has got other text since the last rest forgets its losses. With `loss`, the other
    /// rows lose what they showed then and lack now.
    #[inline(never)]
    pub(super) fn rest(&mut self, rows: &impl Shown, loss: Option<Loss>) {
        let is_blank = |index: usize| !has_ink(&rows.row_at(index));
        // Scrolling blanks no row, unless it blanks them all.
        let may_blank = loss.is_some()
            && (!self.ledger.has_update_scrolled || (0..self.height()).all(is_blank));
        for index in RowSet(take(&mut self.ledger.unrested.0)).rows(self.height()) {
            let (row, mut same) = (rows.row_at(index), 0);
            let (len, inked) = (row.cells.len(), few_inked(&row));
            if self.ledger.remembering.has(index) || loss.is_some() {
                let rested = self.rested.row(index);
                same = same_len(&row, rested);
                if (same..len).any(|column| is_other(&row, rested, column)) {
                    self.sets.row(index).fill(0);
                } else if let Some(loss) = loss {
                    let has_moved = self.inks[index][SCRATCH] != 0;
                    if !has_moved {
                        self.lose_gone(&row, index, same, loss);
                    } else if !self.ledger.has_update_scrolled {
                        self.lose_gone(&row, index, same, Loss { cause: MOVED as u8, ..loss });
                    }
                    if may_blank && !has_moved && inked == 0 && self.inks[index][RESTED_INK] > 0 {
                        let cells = self.earlier_ink(index, loss).0;
                        self.blank(rows, index, Blanking::Other { cells }, loss);
                    }
                }
            }
            self.inks[index][RESTED_INK] = inked;
            let end = len.max(replace(&mut self.rested_lens[index], len as u32) as usize);
            copy_identities(&row, same, &mut self.rested.row(index)[..end]);
        }
    }

    /// The places of a row from column `start` on lose what they showed at the last rest and lack now.
    fn lose_gone(&mut self, row: &Row<'_>, index: usize, start: usize, loss: Loss) {
        let (rested, end) = (self.rested.get(index), self.rested_lens[index] as usize);
        let mut has_lost = false;
        for column in (start..end).filter(|&column| is_gone(row, rested, column)) {
            Place(&mut self.places.row(index)[column]).lose(rested[column], loss);
            toggle(self.sets.row(index), column, 1);
            has_lost = true;
        }
        if has_lost {
            self.remember(index);
        }
    }
}

#[inline]
fn shown(row: &Row<'_>, column: usize) -> u32 {
    row.cells.get(column).map_or(0, |cell| identity(row, column, cell))
}

/// Whether a place shows a character that it did not show at the last rest.
#[inline]
fn is_other(row: &Row<'_>, rested: &[u32], column: usize) -> bool {
    is_character(shown(row, column)) && shown(row, column) != rested[column]
}

/// Whether a place that showed a character at the last rest shows none.
#[inline]
fn is_gone(row: &Row<'_>, rested: &[u32], column: usize) -> bool {
    is_character(rested[column]) && !is_character(shown(row, column))
}

/// How many places at the start of the row show what they did.
#[inline]
fn same_len(row: &Row<'_>, rested: &[u32]) -> usize {
    let start = surely_same_len(row.cells, rested);
    let is_changed = |&column: &usize| identity(row, column, &row.cells[column]) != rested[column];
    (start..row.cells.len()).find(is_changed).unwrap_or(row.cells.len())
}

/// Copies the row's identities from `start` on, with zeros after its cells.
#[inline]
fn copy_identities(row: &Row<'_>, start: usize, rested: &mut [u32]) {
    let (stored, rest) = rested.split_at_mut(row.cells.len());
    let (cells, stored) = (&row.cells[start..], &mut stored[start..]);
    if copy_words(cells, stored) {
        let mut left = cells.first().map_or(0, |cell| identity(row, start, cell));
        for (at, (cell, word)) in cells.iter().zip(stored).enumerate() {
            let content = cell.content();
            left = match content.has_marks() {
                true => identity(row, start + at, cell),
                false => select_unpredictable(content.is_right_half(), right_half_of(left), *word),
            };
            *word = left;
        }
    }
    // Filling nothing would still cost a call.
    if !rest.is_empty() {
        rest.fill(0);
    }
}
