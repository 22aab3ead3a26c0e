//! A row's entry in a grid's table.

use core::ops::{Deref, Range};

use super::cell::{Cell, RowKind, ShellMark};

/// The three words of an entry.
const START: usize = 0;
const USED: usize = 1;
const FLAGS: usize = 2;

/// The lowest bits hold a [`ShellMark`]. The next says that the row continues the one above, which wrapped.
const CONTINUES: u32 = 4;
/// What a write leaves as it is.
const OF_LINE: u32 = ShellMark::MASK | CONTINUES;
/// It has changed since it was last drawn.
const UNDRAWN: u32 = 8;
/// It is not [watched](RowKind::is_watched). This way round, a write only has flags to set.
const UNWATCHED: u32 = 16;
const WRITTEN: u32 = UNDRAWN | UNWATCHED;
/// The columns written since the row was last drawn: where they end, and how far before
/// `LAST_COLUMN` they start. Both only grow, and both are zero while there are none.
const END_SHIFT: u32 = 5;
const START_SHIFT: u32 = 18;
const LAST_COLUMN: u32 = (1 << 13) - 1;
const CHANGED_END: u32 = LAST_COLUMN << END_SHIFT;
const CHANGED_START: u32 = LAST_COLUMN << START_SHIFT;

/// A view of a cell, or of a mutable one, as a row's entry.
pub(in crate::screen) struct RowEntry<C>(pub(in crate::screen) C);

impl<C: Deref<Target = Cell>> RowEntry<C> {
    /// Where the row's cells are among those of the grid.
    #[inline]
    pub(in crate::screen) fn start(&self) -> usize {
        self.0.0[START] as usize
    }

    /// How many of them are in use. The others count as blank, whatever they hold.
    #[inline]
    pub(in crate::screen) fn used(&self) -> usize {
        self.0.0[USED] as usize
    }

    #[inline]
    pub(in crate::screen) fn kind(&self) -> RowKind {
        RowKind {
            continues: self.has(CONTINUES),
            is_watched: !self.has(UNWATCHED),
            shell_mark: ShellMark::from_bits(self.0.0[FLAGS]),
        }
    }

    #[inline]
    pub(in crate::screen) fn is_undrawn(&self) -> bool {
        self.has(UNDRAWN)
    }

    /// The first column that has been written since the row was last drawn, and the one after the
    /// last. That may be beyond the row's end.
    #[inline]
    pub(in crate::screen) fn changed_columns(&self) -> [u16; 2] {
        let flags = self.0.0[FLAGS];
        let end = (flags & CHANGED_END) >> END_SHIFT;
        [(LAST_COLUMN - (flags >> START_SHIFT)).min(end) as u16, end as u16]
    }

    #[inline]
    fn has(&self, flag: u32) -> bool {
        self.0.0[FLAGS] & flag != 0
    }
}

impl RowEntry<&mut Cell> {
    #[inline]
    pub(super) fn set_start(&mut self, start: usize) {
        self.0.0[START] = start as u32;
    }

    #[inline]
    pub(super) fn set_used(&mut self, used: usize) {
        self.0.0[USED] = used as u32;
    }

    /// The whole row counts as changed.
    pub(super) fn set_kind(&mut self, RowKind { continues, is_watched, shell_mark }: RowKind) {
        self.0.0[FLAGS] = CHANGED_START
            | CHANGED_END
            | UNDRAWN
            | (u32::from(!is_watched) * UNWATCHED)
            | (u32::from(continues) * CONTINUES)
            | shell_mark.bits();
    }

    #[inline]
    pub(super) fn set_continues(&mut self, continues: bool) {
        if self.has(CONTINUES) != continues {
            self.0.0[FLAGS] = (self.0.0[FLAGS] ^ CONTINUES) & !ShellMark::MASK | UNDRAWN;
        }
    }

    /// Makes it the first row of a line that has this mark.
    #[inline]
    pub(in crate::screen) fn start_line(&mut self, mark: ShellMark) {
        if self.0.0[FLAGS] & OF_LINE != mark.bits() {
            self.0.0[FLAGS] = self.0.0[FLAGS] & !OF_LINE | mark.bits() | UNDRAWN;
        }
    }

    #[inline]
    pub(super) fn note_write(&mut self, columns: Range<usize>) {
        let flags = self.0.0[FLAGS];
        let start =
            (flags & CHANGED_START).max((LAST_COLUMN - columns.start as u32) << START_SHIFT);
        let end = (flags & CHANGED_END).max((columns.end as u32) << END_SHIFT);
        self.0.0[FLAGS] = start | end | (flags & OF_LINE) | WRITTEN;
    }

    /// Makes the row blank. It then continues nothing, and has no mark.
    #[inline]
    pub(in crate::screen) fn clear(&mut self) {
        if self.used() > 0 {
            self.note_write(0..self.used());
            self.set_used(0);
        }
        self.start_line(ShellMark::NONE);
    }

    pub(in crate::screen) fn note_drawn(&mut self) {
        self.0.0[FLAGS] &= !(UNDRAWN | CHANGED_START | CHANGED_END);
    }

    pub(in crate::screen) fn stop_watching(&mut self) {
        self.0.0[FLAGS] |= UNWATCHED;
    }
}
