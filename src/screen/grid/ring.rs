//! Puts off the turning of the row table, so that a scroll by one row moves nothing.
//!
//! While one region scrolls again and again, its entries are read as a ring. They are turned into
//! place when another region scrolls, and when the grid is let go.

use core::mem::replace;
use core::ops::Range;

use super::{Cell, Grid, RowEntry};
use crate::BARE_METAL;

#[derive(Clone, Copy, Debug, Default)]
struct Ring {
    start: usize,
    /// Zero while the whole table is in place.
    len: usize,
    /// How far into the ring the region's first row is.
    first: usize,
}

/// A Cortex-M0 has no stack for a ring, and its few rows are quickly moved.
#[derive(Debug, Default)]
pub(super) struct RowRing([Ring; !BARE_METAL as usize]);

impl RowRing {
    /// Where in the table this row's entry is.
    #[inline(always)]
    pub(super) fn index(&self, row: usize) -> usize {
        match self.0.first() {
            Some(&Ring { start, len, first }) if row.wrapping_sub(start) < len => {
                row + first - if row + first >= start + len { len } else { 0 }
            }
            _ => row,
        }
    }

    #[inline(always)]
    fn settle(&mut self, table: &mut [Cell]) {
        if let Some(ring) = self.0.first_mut().filter(|ring| ring.len > 0) {
            ring.turn_into_place(table);
        }
    }
}

impl Ring {
    #[inline(never)]
    fn turn_into_place(&mut self, table: &mut [Cell]) {
        table[self.start..][..self.len].rotate_left(self.first);
        self.len = 0;
    }
}

impl Grid<'_> {
    /// Moves these rows up by one, and clears the one that comes in at the bottom.
    #[inline(always)]
    pub(in crate::screen) fn roll_up_by_one(&mut self, rows: Range<usize>, blank: Cell) {
        match self.ring.0.first_mut() {
            Some(Ring { start, len, first })
                if (*start..*start + *len) == rows && blank.is_blank() =>
            {
                let top = *start + *first;
                *first = if *first + 1 < *len { *first + 1 } else { 0 };
                RowEntry(&mut self.table[top]).clear();
            }
            _ => self.roll_up_anew(rows, blank),
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn roll_up_anew(&mut self, rows: Range<usize>, blank: Cell) {
        self.rotate_up(rows.clone(), 1);
        self.clear(rows.end - 1, blank);
    }

    /// Moves these rows up by `count`, which is at most their number. Those that leave at the top
    /// come back at the bottom, as they are.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(in crate::screen) fn rotate_up(&mut self, rows: Range<usize>, count: usize) {
        if self
            .ring
            .0
            .first()
            .is_some_and(|ring| (ring.start, ring.len) != (rows.start, rows.len()))
        {
            self.ring.settle(self.table);
            self.ring.0.fill(Ring { start: rows.start, len: rows.len(), first: 0 });
        }
        if let Some(Ring { len, first, .. }) = self.ring.0.first_mut() {
            *first = *first + count - if *first + count >= *len { *len } else { 0 };
            return;
        }
        let entries = &mut self.table[rows];
        if count == 1 {
            rotate_by_one(entries);
        } else {
            // `rotate_left` takes kilobytes of flash.
            for part in [0..count, count..entries.len(), 0..entries.len()] {
                entries[part].reverse();
            }
        }
    }
}

/// In a call of its own and word by word, the entry that is carried stays in registers.
#[inline(never)]
fn rotate_by_one(entries: &mut [Cell]) {
    let Some(&Cell([mut first, mut second, mut third])) = entries.first() else { return };
    for Cell(words) in entries.iter_mut().rev() {
        first = replace(&mut words[0], first);
        second = replace(&mut words[1], second);
        third = replace(&mut words[2], third);
    }
}

impl Drop for Grid<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.ring.settle(self.table);
    }
}
