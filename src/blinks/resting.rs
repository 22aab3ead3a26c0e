//! The screen *comes to rest* when the program has finished a picture: at a pause, and at either
//! end of a synchronized update.

use core::hint::select_unpredictable;
use core::mem::{replace, take};

use super::Cause;
use super::memory::{Memory, RowMemory};
use super::place::{Loss, Place, identity, is_character, right_half_of};
use super::sets::{RowSet, toggle};
use super::shown::Shown;
use crate::BARE_METAL;
use crate::screen::{Cell, Content, Row};

impl Memory<'_> {
    pub(super) fn begin_update(&mut self, rows: &impl Shown) {
        if self.ledger.honours_updates && self.ledger.update_began.is_none() {
            self.settle(rows);
            self.rest(rows, None);
            self.ledger.update_began = Some(self.ledger.now);
        }
    }

    pub(super) fn end_update(&mut self, rows: &impl Shown) {
        if self.ledger.update_began.take().is_some() {
            self.settle(rows);
            self.rest(rows, Some(self.loss(Cause::SplitUpdate, self.ledger.escape)));
        }
    }

    /// A row that has got other text since the last rest forgets its losses. With `loss`, the other
    /// rows lose what they showed then and lack now.
    #[inline(never)]
    pub(super) fn rest(&mut self, rows: &impl Shown, loss: Option<Loss>) {
        for index in RowSet(take(&mut self.ledger.unrested.0)).rows(self.height()) {
            let (row, may_remember) = (rows.row_at(index), self.ledger.remembering.has(index));
            let RowMemory { set, places, rested, rested_len } = self.row(index);
            let len = row.cells.len();
            let end = len.max(replace(rested_len, len as u32) as usize);
            let mut same = 0;
            if may_remember || loss.is_some() {
                same = same_len(&row, rested);
                let shown = |column: usize| {
                    row.cells.get(column).map_or(0, |cell| identity(&row, column, cell))
                };
                if (same..len)
                    .any(|column| is_character(shown(column)) && shown(column) != rested[column])
                {
                    set.fill(0);
                } else if let Some(loss) = loss {
                    let mut has_lost = false;
                    for column in (same..end).filter(|&column| {
                        is_character(rested[column]) && !is_character(shown(column))
                    }) {
                        Place(&mut places[column]).lose(rested[column], loss);
                        toggle(set, column, 1);
                        has_lost = true;
                    }
                    if has_lost {
                        self.ledger.remembering.add(index);
                    }
                }
            }
            copy_identities(&row, same, &mut self.row(index).rested[..end]);
        }
    }
}

/// How many places at the start of the row show what they did.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn same_len(row: &Row<'_>, rested: &[u32]) -> usize {
    const BLOCK: usize = 8;
    let is_same = |(cells, old): &(&[Cell; BLOCK], &[u32; BLOCK])| {
        let (mut changes, mut all) = (0, Content::NONE);
        for (cell, old) in cells.iter().zip(*old) {
            changes |= cell.content().word() ^ old;
            all = all.with_bits_of(cell.content());
        }
        changes == 0 && !all.has_marks()
    };
    let blocks = row.cells.as_chunks().0.iter().zip(rested.as_chunks().0);
    let start = if BARE_METAL { 0 } else { BLOCK * blocks.take_while(is_same).count() };
    let mut pairs = (start..).zip(&row.cells[start..]).zip(&rested[start..]);
    let changed = pairs.find(|&((column, cell), &old)| identity(row, column, cell) != old);
    changed.map_or(row.cells.len(), |((column, _), _)| column)
}

/// From `start` on, and with zeros after the row's cells.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn copy_identities(row: &Row<'_>, start: usize, rested: &mut [u32]) {
    let (stored, rest) = rested.split_at_mut(row.cells.len());
    let (cells, stored, mut all) = (&row.cells[start..], &mut stored[start..], Content::NONE);
    for (cell, word) in cells.iter().zip(&mut *stored) {
        *word = cell.content().word();
        all = all.with_bits_of(cell.content());
    }
    if all.has_marks() | all.is_right_half() {
        let mut left = cells.first().map_or(0, |cell| identity(row, start, cell));
        for ((column, cell), word) in (start..).zip(cells).zip(stored) {
            let content = cell.content();
            left = match content.has_marks() {
                true => identity(row, column, cell),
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
