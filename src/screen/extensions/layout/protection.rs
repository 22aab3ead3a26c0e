//! Protected cells, and the erases that leave them alone.

use core::ops::Range;

use crate::screen::Interpreter;
use crate::screen::observer::Eraser;
use crate::screen::state::{Cursor, Protection};

impl Interpreter<'_> {
    /// A cell knows only whether it is protected. From what, the last of DECSCA and SPA decides.
    pub(super) fn protect(&mut self, protection: Protection, is_on: bool) {
        self.state.protection = protection;
        self.state.pen.set_protected(is_on);
    }

    /// ED, EL or ECH, by its final byte. `None` if the screen's own erase will do.
    pub(super) fn erase_around_protected(
        &mut self,
        kind: u8,
        parameter: u16,
        is_selective: bool,
    ) -> Option<()> {
        if kind != b'X' && parameter > 2 {
            return None;
        }
        self.state.margins.is_wrap_pending = false;
        if kind == b'X' || (!self.state.modes.autowrap && (kind, parameter) != (b'J', 2)) {
            self.settle_cursor();
        }
        let (Cursor { row, column }, columns) = (self.state.cursor, self.grid.columns);
        let in_row = match (kind, parameter) {
            (b'X', count) => column..columns.min(column + usize::from(count.max(1))),
            (_, 0) => column..columns,
            (_, 1) => 0..columns.min(column + 1),
            _ => 0..columns,
        };
        let rows = match (kind, parameter) {
            (b'J', 0) => row..self.grid.height(),
            (b'J', 1) => 0..row + 1,
            (b'J', _) => 0..self.grid.height(),
            _ => row..row + 1,
        };
        let is_honoured = match self.state.protection {
            Protection::Off => false,
            Protection::FromSelective => is_selective,
            Protection::Always => true,
        };
        if !is_honoured
            || !rows
                .clone()
                .flat_map(|row| self.grid.used(row))
                .any(|cell| cell.style().get(&self.pool).is_protected())
        {
            return None;
        }
        let by = if kind == b'J' { Eraser::Display } else { Eraser::Line };
        for erased in rows {
            self.erase_unprotected(
                erased,
                if erased == row { in_row.clone() } else { 0..columns },
                by,
            );
        }
        Some(())
    }

    pub(super) fn erase_unprotected(
        &mut self,
        row: usize,
        Range { mut start, end }: Range<usize>,
        by: Eraser,
    ) {
        while start < end {
            let is_protected = |column: &usize| {
                self.grid
                    .used(row)
                    .get(*column)
                    .is_some_and(|cell| cell.style().get(&self.pool).is_protected())
            };
            let stop = (start..end).find(is_protected).unwrap_or(end);
            if start < stop {
                self.erase(row, start..stop, by);
            }
            start = stop + 1;
        }
    }
}
