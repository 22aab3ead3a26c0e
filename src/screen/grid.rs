//! The cells of one buffer.
//!
//! A table says where each row's cells are, so scrolling moves no cell. It also says how many of
//! them are in use: the others count as blank whatever they hold, so clearing a row writes no cell.
//! Every change keeps the two halves of a wide character together.

use core::ops::Range;

use super::cell::{Cell, TAIL, WIDE};
use super::{Origin, Row};
use crate::storage::move_within;

/// The words of a row's entry in the table.
pub(super) const START: usize = 0;
pub(super) const USED: usize = 1;
pub(super) const FLAGS: usize = 2;

/// The row continues the one above, which wrapped.
pub(super) const CONTINUES: u32 = 1;
/// It has changed since it was last drawn.
pub(super) const UNDRAWN: u32 = 2;
/// Ordinary output has written to it. Only a row that shows a Block lacks this.
pub(super) const TOUCHED: u32 = 4;
/// It has changed since the flicker cells were last settled.
const UNSETTLED: u32 = 8;
pub(super) const CHANGED: u32 = UNDRAWN | TOUCHED | UNSETTLED;

#[derive(Debug, Default)]
pub(super) struct Grid<'a> {
    pub(super) table: &'a mut [Cell],
    pub(super) cells: &'a mut [Cell],
    pub(super) columns: usize,
}

impl<'a> Grid<'a> {
    /// `memory` holds the table and then the cells, or nothing for a buffer that does not exist.
    pub(super) fn new(memory: &'a mut [Cell], rows: usize, columns: usize) -> Self {
        let (table, cells) = memory.split_at_mut_checked(rows).unwrap_or_default();
        Self { table, cells, columns }
    }

    /// Makes a blank grid of whatever the memory held.
    pub(super) fn format(&mut self) {
        for (row, entry) in self.table.iter_mut().enumerate() {
            *entry = Cell([(row * self.columns) as u32, 0, CHANGED]);
        }
    }

    pub(super) fn height(&self) -> usize {
        self.table.len()
    }

    pub(super) fn used(&self, row: usize) -> &[Cell] {
        used_cells(self.table[row], self.cells)
    }

    /// The row counts as changed if ordinary output has written to it.
    pub(super) fn row<'r>(&'r self, row: usize, marks: &'r [Cell]) -> Row<'r> {
        Row {
            cells: self.used(row),
            marks,
            columns: self.columns,
            continues: self.continues(row),
            changed: self.table[row].0[FLAGS] & TOUCHED != 0,
        }
    }

    /// The columns up to the row's last character.
    pub(super) fn text_len(&self, row: usize) -> usize {
        self.row(row, &[]).text_len()
    }

    pub(super) fn continues(&self, row: usize) -> bool {
        self.table[row].0[FLAGS] & CONTINUES != 0
    }

    pub(super) fn set_continues(&mut self, row: usize, continues: bool) {
        let flags = &mut self.table[row].0[FLAGS];
        if (*flags & CONTINUES != 0) != continues {
            *flags = *flags ^ CONTINUES | UNDRAWN;
        }
    }

    /// Whether the row has been written to since this was last asked.
    pub(super) fn take_unsettled(&mut self, row: usize) -> bool {
        let flags = &mut self.table[row].0[FLAGS];
        core::mem::replace(flags, *flags & !UNSETTLED) & UNSETTLED != 0
    }

    pub(super) fn set_origin(&mut self, row: usize, Origin { continues, is_block }: Origin) {
        let touched = if is_block { 0 } else { TOUCHED };
        self.table[row].0[FLAGS] = UNDRAWN | UNSETTLED | touched | u32::from(continues);
    }

    /// The cells in `columns`, which is not empty, for the caller to write every one of. The other
    /// half of a wide character that is cut becomes `blank`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn overwrite(
        &mut self,
        row: usize,
        columns: Range<usize>,
        blank: Cell,
    ) -> &mut [Cell] {
        let Cell(entry) = &mut self.table[row];
        let (cells, used) = (&mut self.cells[entry[START] as usize..], entry[USED] as usize);
        if columns.start > used {
            cells[used..columns.start].fill(Cell::BLANK);
        } else if columns.start < used {
            if cells[columns.start].is(TAIL) {
                cells[columns.start - 1] = blank;
            }
            if columns.end < used && cells[columns.end].is(TAIL) {
                cells[columns.end] = blank;
            }
        }
        entry[USED] = used.max(columns.end) as u32;
        entry[FLAGS] |= CHANGED;
        &mut cells[columns]
    }

    pub(super) fn erase(&mut self, row: usize, columns: Range<usize>, blank: Cell) {
        let Cell(entry) = &mut self.table[row];
        let used = entry[USED] as usize;
        if blank != Cell::BLANK || columns.end < used {
            if !columns.is_empty() {
                self.overwrite(row, columns, blank).fill(blank);
            }
        } else if columns.start < used {
            let cuts_wide = self.cells[entry[START] as usize + columns.start].is(TAIL);
            entry[USED] = (columns.start - usize::from(cuts_wide)) as u32;
            entry[FLAGS] |= CHANGED;
        }
    }

    /// Erases a whole row, which then continues nothing.
    pub(super) fn clear(&mut self, row: usize, blank: Cell) {
        self.erase(row, 0..self.columns, blank);
        self.set_continues(row, false);
    }

    /// Shifts the rest of the row to the right. What passes the edge is lost.
    pub(super) fn insert(&mut self, row: usize, column: usize, count: usize, blank: Cell) {
        let count = count.min(self.columns - column);
        let end = self.columns.min(self.used(row).len() + count);
        if column + count < end {
            self.split_wide(row, column, blank);
            let cells = self.widen(row, end);
            move_within(cells, column..end - count, column + count);
            cells[column..column + count].fill(blank);
            if cells[end - 1].is(WIDE) {
                cells[end - 1] = blank;
            }
        } else {
            self.erase(row, column..column + count, blank);
        }
    }

    /// Shifts the rest of the row to the left.
    pub(super) fn delete(&mut self, row: usize, column: usize, count: usize, blank: Cell) {
        let (columns, count) = (self.columns, count.min(self.columns - column));
        self.overwrite(row, column..column + count, blank);
        let used = self.used(row).len();
        move_within(self.widen(row, used), column + count..used, column);
        self.table[row].0[USED] = (used - count) as u32;
        self.erase(row, columns - count..columns, blank);
    }

    /// Moves these rows up by `count`, which is at most their number. Those that leave at the top
    /// come back at the bottom, as they are.
    pub(super) fn rotate_up(&mut self, rows: Range<usize>, count: usize) {
        let entries = &mut self.table[rows];
        if count == 1 {
            let first = entries[0];
            move_within(entries, 1..entries.len(), 0);
            entries[entries.len() - 1] = first;
        } else {
            // `rotate_left` takes kilobytes of flash.
            for part in [0..count, count..entries.len(), 0..entries.len()] {
                entries[part].reverse();
            }
        }
    }

    fn split_wide(&mut self, row: usize, column: usize, blank: Cell) {
        if self.used(row).get(column).is_some_and(|cell| cell.is(TAIL)) {
            self.erase(row, column..column + 1, blank);
        }
    }

    /// The row's first `len` cells, all of them now in use.
    fn widen(&mut self, row: usize, len: usize) -> &mut [Cell] {
        let Cell(entry) = &mut self.table[row];
        let cells = &mut self.cells[entry[START] as usize..][..len];
        cells.get_mut(entry[USED] as usize..).unwrap_or_default().fill(Cell::BLANK);
        entry[USED] = entry[USED].max(len as u32);
        entry[FLAGS] |= CHANGED;
        cells
    }
}

pub(super) fn used_cells(Cell(entry): Cell, cells: &[Cell]) -> &[Cell] {
    &cells[entry[START] as usize..][..entry[USED] as usize]
}
