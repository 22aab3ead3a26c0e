//! The ring of rows, with which a scroll by one row moves nothing.
//!
//! While one region scrolls again and again, its entries in the table of rows are read as a ring. They
//! are turned into place when another region scrolls, and when the grid is let go. Bare metal does
//! without the ring: its few rows are quickly moved, and the code would take flash.

use core::mem::replace;
use core::ops::Range;

use super::{Cell, Grid, GridCell, RowEntry};
use crate::BARE_METAL;

#[derive(Debug, Default)]
pub(super) struct RowRing {
    start: usize,
    /// Zero while the whole table is in place.
    len: usize,
    /// How far into the ring the region's first row is.
    first: usize,
}

impl RowRing {
    /// Where in the table this row's entry is.
    #[inline(always)]
    pub(super) fn index(&self, row: usize) -> usize {
        let Self { start, len, first } = *self;
        if BARE_METAL || row.wrapping_sub(start) >= len {
            return row;
        }
        row + first - if row + first >= start + len { len } else { 0 }
    }

    fn is_of(&self, rows: &Range<usize>) -> bool {
        !BARE_METAL && (self.start..self.start + self.len) == *rows
    }

    #[inline]
    fn turn_into_place(&mut self, table: &mut [Cell]) {
        if !BARE_METAL && self.len > 0 {
            self.turn(table);
        }
    }

    /// It is not inlined, so that letting go of a grid that has not scrolled takes no call. That is a
    /// fifth of the work for a read of one byte.
    #[inline(never)]
    fn turn(&mut self, table: &mut [Cell]) {
        table[self.start..][..self.len].rotate_left(self.first);
        self.len = 0;
    }
}

impl Grid<'_> {
    /// Moves these rows up by one, and clears the one that comes in at the bottom.
    #[inline(always)]
    pub(in crate::screen) fn roll_up_by_one(&mut self, rows: Range<usize>, blank: GridCell) {
        if !(self.ring.is_of(&rows) && blank.is_blank()) {
            return self.roll_up_anew(rows, blank);
        }
        let RowRing { start, len, first } = &mut self.ring;
        let top = *start + *first;
        *first = if *first + 1 < *len { *first + 1 } else { 0 };
        RowEntry(&mut self.table[top]).clear();
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn roll_up_anew(&mut self, rows: Range<usize>, blank: GridCell) {
        self.rotate_up(rows.clone(), 1);
        self.clear(rows.end - 1, blank);
    }

    /// Moves these rows up by `count`, which is at most their number. Those that leave at the top
    /// come back at the bottom, as they are.
    pub(in crate::screen) fn rotate_up(&mut self, rows: Range<usize>, count: usize) {
        if BARE_METAL {
            return rotate(&mut self.table[rows], count);
        }
        if !self.ring.is_of(&rows) {
            self.ring.turn_into_place(self.table);
            self.ring = RowRing { start: rows.start, len: rows.len(), first: 0 };
        }
        let RowRing { len, first, .. } = &mut self.ring;
        *first = *first + count - if *first + count >= *len { *len } else { 0 };
    }
}

/// `rotate_left`, which would take kilobytes of flash.
fn rotate(entries: &mut [Cell], count: usize) {
    if count == 1 {
        return rotate_by_one(entries);
    }
    for part in [0..count, count..entries.len(), 0..entries.len()] {
        entries[part].reverse();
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
    #[inline]
    fn drop(&mut self) {
        self.ring.turn_into_place(self.table);
    }
}
