//! The cells of one buffer.
//!
//! A table says where each row's cells are, so scrolling moves no cell. It also says how many of
//! them are in use: the others count as blank whatever they hold, so clearing a row writes no cell.
//! Every change keeps the two halves of a wide character together.
//!
//! A [`GridCell`] has one of two forms, which is chosen when the crate is compiled: `large_cell`, or on
//! bare metal `small_cell`. Nothing outside those files knows which.

mod area;
mod cell;
mod chars;
mod entry;
pub(crate) mod extras;
#[cfg(feature = "alloc")]
mod heap;
#[cfg(not(all(any(target_os = "none", glasstty_portable), not(glasstty_large_cells))))]
mod large_cell;
pub(crate) mod marks;
mod pool;
mod ring;
#[cfg(all(any(target_os = "none", glasstty_portable), not(glasstty_large_cells)))]
mod small_cell;
#[cfg(all(any(target_os = "none", glasstty_portable), not(glasstty_large_cells)))]
mod style_table;
mod verify;
mod writer;

pub use cell::Cell;
pub use writer::RowWriter;
pub(crate) use writer::Wanted;

pub(super) use cell::StyleRole;
pub(crate) use cell::{Content, RowKind, ShellMark};
pub(super) use chars::CellChars;
pub(super) use chosen::StyleTable;
pub(crate) use chosen::{GridCell, StoredStyle};
pub(super) use entry::RowEntry;
#[cfg(feature = "alloc")]
pub(super) use heap::HeapPool;
pub(super) use pool::Pool;

use core::ops::Range;

use crate::BARE_METAL;
use crate::geometry::Size;
use crate::storage::move_within;
#[cfg(not(all(any(target_os = "none", glasstty_portable), not(glasstty_large_cells))))]
use large_cell as chosen;
use ring::RowRing;
#[cfg(all(any(target_os = "none", glasstty_portable), not(glasstty_large_cells)))]
use small_cell as chosen;

impl GridCell {
    /// Whether it holds more than a space or nothing.
    #[inline]
    pub(crate) fn shows_character(&self) -> bool {
        self.content().word() > b' '.into()
    }
}

#[derive(Debug)]
pub(super) struct Grid<'a> {
    table: &'a mut [Cell],
    pub(super) cells: &'a mut [GridCell],
    pub(super) columns: usize,
    ring: RowRing,
}

impl<'a> Grid<'a> {
    /// The storage that one takes: an entry for each row, and the cells.
    pub(super) const fn storage_for(size: Size) -> usize {
        size.rows as usize + GridCell::storage_for(size.rows as usize * size.columns as usize)
    }

    /// `memory` holds the table and then the cells, or nothing for a buffer that does not exist.
    pub(super) fn new(memory: &'a mut [Cell], rows: usize, columns: usize) -> Self {
        let (table, cells) = memory.split_at_mut_checked(rows).unwrap_or_default();
        Self {
            table,
            cells: bytemuck::must_cast_slice_mut(cells),
            columns,
            ring: RowRing::default(),
        }
    }

    /// Makes a blank grid of whatever the memory held.
    pub(super) fn format(&mut self) {
        (0..self.height()).for_each(|row| self.place_row(row, 0, RowKind::default()));
    }

    /// Gives a row the cells at its own place in memory, with this many of them in use.
    pub(super) fn place_row(&mut self, row: usize, used: usize, kind: RowKind) {
        let mut entry = RowEntry(&mut self.table[self.ring.index(row)]);
        entry.set_start(row * self.columns);
        entry.set_used(used);
        entry.set_kind(kind);
    }

    /// Moves the cells so that the rows stand in memory as they do on the screen.
    pub(super) fn put_in_order(&mut self) {
        // Each row is swapped to its place; the row that stood there is looked up among those left.
        for row in 0..self.height() {
            let (place, start) = (row * self.columns, self.entry(row).start());
            if let Some(other) =
                (row + 1..self.height()).find(|&other| self.entry(other).start() == place)
            {
                self.entry_mut(other).set_start(start);
                self.entry_mut(row).set_start(place);
                let (before, after) = self.cells.split_at_mut(start);
                before[place..][..self.columns].swap_with_slice(&mut after[..self.columns]);
            }
        }
    }

    pub(super) fn height(&self) -> usize {
        self.table.len()
    }

    pub(super) fn entry(&self, row: usize) -> RowEntry<&Cell> {
        RowEntry(&self.table[self.ring.index(row)])
    }

    pub(super) fn entry_mut(&mut self, row: usize) -> RowEntry<&mut Cell> {
        RowEntry(&mut self.table[self.ring.index(row)])
    }

    pub(super) fn used(&self, row: usize) -> &[GridCell] {
        let entry = self.entry(row);
        &self.cells[entry.start()..][..entry.used()]
    }

    /// The cells in use of all rows.
    pub(super) fn cells_in_use(&self) -> impl Iterator<Item = &GridCell> {
        (0..self.height()).flat_map(|row| self.used(row))
    }

    pub(super) fn continues(&self, row: usize) -> bool {
        self.entry(row).kind().continues
    }

    pub(super) fn set_continues(&mut self, row: usize, continues: bool) {
        self.entry_mut(row).set_continues(continues);
    }

    /// The cells in `columns`, which is not empty, for the caller to write every one of. The other
    /// half of a wide character that is cut becomes `blank`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn overwrite(
        &mut self,
        row: usize,
        columns: Range<usize>,
        blank: GridCell,
    ) -> &mut [GridCell] {
        let mut entry = RowEntry(&mut self.table[self.ring.index(row)]);
        let (cells, used) = (&mut self.cells[entry.start()..], entry.used());
        let mut changed = columns.clone();
        if columns.start > used {
            blank_out(&mut cells[used..columns.start]);
        } else if columns.start < used {
            if cells[columns.start].content().is_right_half() {
                changed.start -= 1;
                cells[changed.start] = blank;
            }
            if columns.end < used && cells[columns.end].content().is_right_half() {
                cells[columns.end] = blank;
                changed.end += 1;
            }
        }
        entry.set_used(used.max(columns.end));
        entry.note_write(changed);
        &mut cells[columns]
    }

    /// The short way to [overwrite](Self::overwrite) `len` cells from `start` on. `None` unless they fit,
    /// leave no gap before them and cut no wide character.
    #[inline(always)]
    pub(super) fn overwrite_simply(
        &mut self,
        row: usize,
        start: usize,
        len: usize,
    ) -> Option<&mut [GridCell]> {
        let mut entry = RowEntry(self.table.get_mut(self.ring.index(row))?);
        let (used, end) = (entry.used(), start + len);
        let (after, cells) =
            self.cells.get_mut(entry.start() + start..)?.get_mut(..=len)?.split_last_mut()?;
        // Cells that are not in use are looked at too. That spares two branches, and at worst refuses.
        let edges = cells.first()?.content().with_bits_of(after.content());
        if start > used || end > self.columns || edges.is_right_half() {
            return None;
        }
        entry.set_used(used.max(end));
        entry.note_write(start..end);
        Some(cells)
    }

    /// The `len` cells after those in use, for the caller to write every one of.
    pub(super) fn append(&mut self, row: usize, len: usize) -> &mut [GridCell] {
        let mut entry = RowEntry(&mut self.table[self.ring.index(row)]);
        let used = entry.used();
        entry.set_used(used + len);
        entry.note_write(used..used + len);
        &mut self.cells[entry.start() + used..][..len]
    }

    /// Lets `write` fill the row from `start` on, as far as it likes, and returns what that returns:
    /// how many cells it has written. Otherwise this is [`overwrite`](Self::overwrite).
    #[inline(always)]
    pub(super) fn write_from(
        &mut self,
        row: usize,
        start: usize,
        blank: GridCell,
        write: impl FnOnce(&mut [GridCell]) -> usize,
    ) -> usize {
        let mut entry = RowEntry(&mut self.table[self.ring.index(row)]);
        let (cells, used) = (&mut self.cells[entry.start()..][..self.columns], entry.used());
        let cuts_wide = |cells: &[GridCell], column: usize| {
            column < used && cells[column].content().is_right_half()
        };
        let cuts_first = cuts_wide(cells, start);
        let len = write(&mut cells[start..]);
        if len > 0 {
            let mut changed = start..start + len;
            if start > used {
                blank_out(&mut cells[used..start]);
            } else if cuts_first {
                changed.start -= 1;
                cells[changed.start] = blank;
            }
            if cuts_wide(cells, changed.end) {
                cells[changed.end] = blank;
                changed.end += 1;
            }
            entry.set_used(used.max(start + len));
            entry.note_write(changed);
        }
        len
    }

    pub(super) fn erase(&mut self, row: usize, columns: Range<usize>, blank: GridCell) {
        let mut entry = RowEntry(&mut self.table[self.ring.index(row)]);
        let used = entry.used();
        if !blank.is_blank() || columns.end < used {
            if !columns.is_empty() {
                match self.overwrite(row, columns, blank) {
                    cells if !BARE_METAL && blank.is_blank() => blank_out(cells),
                    cells => cells.fill(blank),
                }
            }
        } else if columns.start < used {
            let cuts_wide = self.cells[entry.start() + columns.start].content().is_right_half();
            entry.set_used(columns.start - usize::from(cuts_wide));
            entry.note_write(entry.used()..used);
        }
    }

    /// Erases a whole row, which then continues nothing.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn clear(&mut self, row: usize, blank: GridCell) {
        if blank.is_blank() {
            return self.entry_mut(row).clear();
        }
        self.fill_row(row, blank);
    }

    #[inline(never)]
    fn fill_row(&mut self, row: usize, blank: GridCell) {
        self.erase(row, 0..self.columns, blank);
        self.entry_mut(row).start_line(ShellMark::NONE);
    }

    /// Shifts the rest of the row to the right. What passes the edge is lost.
    pub(super) fn insert(&mut self, row: usize, column: usize, count: usize, blank: GridCell) {
        let count = count.min(self.columns - column);
        let end = self.columns.min(self.used(row).len() + count);
        if column + count < end {
            self.split_wide(row, column, blank);
            let cells = self.widen(row, column..end);
            move_within(cells, column..end - count, column + count);
            cells[column..column + count].fill(blank);
            if cells[end - 1].content().is_wide() {
                cells[end - 1] = blank;
            }
        } else {
            self.erase(row, column..column + count, blank);
        }
    }

    /// Shifts the rest of the row to the left.
    pub(super) fn delete(&mut self, row: usize, column: usize, count: usize, blank: GridCell) {
        let (columns, count) = (self.columns, count.min(self.columns - column));
        self.overwrite(row, column..column + count, blank);
        let used = self.used(row).len();
        move_within(self.widen(row, column..used), column + count..used, column);
        self.entry_mut(row).set_used(used - count);
        self.erase(row, columns - count..columns, blank);
    }

    fn split_wide(&mut self, row: usize, column: usize, blank: GridCell) {
        if self.used(row).get(column).is_some_and(|cell| cell.content().is_right_half()) {
            self.erase(row, column..column + 1, blank);
        }
    }

    /// The row's cells up to the end of those that are to change, all of them now in use.
    fn widen(&mut self, row: usize, changed: Range<usize>) -> &mut [GridCell] {
        let len = changed.end;
        let mut entry = RowEntry(&mut self.table[self.ring.index(row)]);
        let cells = &mut self.cells[entry.start()..][..len];
        cells.get_mut(entry.used()..).unwrap_or_default().fill(GridCell::BLANK);
        entry.set_used(entry.used().max(len));
        entry.note_write(changed);
        cells
    }
}

/// Written this way, it becomes `memset`. An iterator would make the compiler divide to find the length.
#[cfg_attr(not(target_os = "none"), inline(never))]
#[expect(clippy::needless_range_loop, reason = "a Cortex-M0 cannot divide")]
fn blank_out(cells: &mut [GridCell]) {
    for index in 0..cells.len() {
        bytemuck::must_cast_slice_mut::<_, u32>(core::slice::from_mut(&mut cells[index])).fill(0);
    }
}
