//! What an event is about to do to the cells, for an ability that has to look before they change.

use core::ops::Range;

use super::dispatch::parameter;
use super::state::{Cursor, Interpreter};
use super::{Row, Size};
use crate::scanner::{Csi, Flow, Sink};

/// What a control sequence may do to the characters.
pub(crate) enum Effect {
    Nothing,
    /// It moves or writes characters in the cursor's row.
    CursorRow,
    /// It moves or writes characters anywhere.
    Anything,
    /// EL or ECH erases these columns of the cursor's row.
    EraseInLine(Range<usize>),
    /// ED erases these columns of the cursor's row, and these whole rows.
    EraseInDisplay(Range<usize>, Range<usize>),
    /// IL or DL moves these whole rows up by so many, or if that is negative, down.
    ShiftLines(Range<usize>, isize),
    /// The same between margins.
    ShiftPane,
    /// It erases or fills a rectangle.
    Rectangle,
    /// It sets or resets private modes.
    Modes,
    /// REP writes this many spaces.
    Spaces(usize),
}

impl Interpreter<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn size(&self) -> Size {
        self.state.size
    }

    /// [`Sink::csi`] as a call, for those that need not have all of it inlined.
    #[inline(never)]
    pub(crate) fn apply(&mut self, csi: Csi<'_>) -> Flow {
        self.csi(csi)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn shown_row(&self, row: usize) -> Row<'_> {
        self.grid.row(row, &self.pool)
    }

    /// The columns after these are blank.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn used_in(&self, row: usize) -> usize {
        self.grid.entry(row).used()
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn cursor_row(&self) -> usize {
        self.state.cursor.row
    }

    /// The columns that text of this many bytes stays within, if it is sure to stay in the cursor's
    /// row and to move nothing.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn reach_of(&self, bytes: usize) -> Option<Range<usize>> {
        let (column, state) = (self.state.cursor.column, &self.state);
        let is_plain = !(state.diverts_text | state.modes.insert);
        (is_plain && column + bytes <= self.grid.columns).then_some(column..column + bytes)
    }

    /// Whether text of this many bytes may be written over any character.
    pub(crate) fn may_overwrite(&self, bytes: usize) -> bool {
        let Cursor { row, column } = self.state.cursor;
        let mut left = (column + bytes).saturating_sub(self.grid.columns);
        let mut below = (row + 1..self.grid.height()).take_while(|_| {
            let is_reached = left > 0;
            left = left.saturating_sub(self.grid.columns / 2 + 1);
            is_reached
        });
        let wraps_onto_text =
            row + 1 == self.grid.height() || below.any(|row| self.used_in(row) > 0);
        column < self.used_in(row)
            || self.state.modes.margins
            || !self.state.modes.autowrap
            || (wraps_onto_text && !self.is_at_bottom())
    }

    /// The row that the next narrow character is written over, with the columns from there to where
    /// text wraps. `None` if that moves what is there, by scrolling or by inserting.
    pub(crate) fn landing(&self) -> Option<(usize, Range<usize>)> {
        let (Cursor { row, column }, modes) = (self.state.cursor, &self.state.modes);
        if modes.insert {
            None
        } else if self.state.next_column() < self.row_end() {
            Some((row, column..self.row_end()))
        } else if !modes.autowrap {
            Some((row, self.cursor_column()..self.cursor_column() + 1))
        } else {
            let below = (row + 1).min(self.grid.height() - 1);
            (!self.is_at_bottom()).then(|| (below, self.edges()))
        }
    }

    /// Whether a line feed would scroll.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn is_at_bottom(&self) -> bool {
        self.state.cursor.row + 1 == self.state.region.end
    }

    /// Does something, and says whether that may have changed rows that the cursor has not passed.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn moves_rows_in(&mut self, action: impl FnOnce(&mut Self)) -> bool {
        let had_moved = core::mem::take(&mut self.state.has_moved_since_erase);
        action(self);
        let has_moved = self.state.has_moved_since_erase;
        self.state.has_moved_since_erase |= had_moved;
        has_moved || self.state.modes.margins
    }

    pub(crate) fn ignores_updates(&self) -> bool {
        self.state.options.ignores_updates
    }

    /// Whether an erase may leave some cells as they are.
    pub(crate) fn may_protect(&self) -> bool {
        self.state.diverts_controls
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn effect_of(&self, csi: Csi<'_>) -> Effect {
        match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
            (_, [], b'm' | b'A'..=b'H' | b'`' | b'a' | b'c'..=b'f' | b'n' | b'r'..=b'u') => {
                Effect::Nothing
            }
            (None, [], b'K') if parameter(csi, 0) == 0 && self.is_after_last_cell() => {
                Effect::Nothing
            }
            (Some(b'?'), [], b'h' | b'l') => Effect::Modes,
            _ => self.effect_of_edit(csi),
        }
    }

    fn effect_of_edit(&self, csi: Csi<'_>) -> Effect {
        let (Cursor { row, column }, columns) = (self.state.cursor, self.grid.columns);
        let (mode, settled) = (parameter(csi, 0), column.min(columns - 1));
        let (count, region) = (usize::from(mode.max(1)), &self.state.region);
        let in_line = match mode {
            0 if self.state.modes.autowrap => column..columns,
            0 => settled..columns,
            1 => 0..settled + 1,
            _ => 0..columns,
        };
        match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
            (None | Some(b'?'), [], b'J' | b'K') if mode > 2 => Effect::Nothing,
            (None | Some(b'?'), [], b'K') => Effect::EraseInLine(in_line),
            (None | Some(b'?'), [], b'J') => {
                let in_line = if mode == 2 { 0..0 } else { in_line };
                let first = if mode == 0 { row + 1 } else { 0 };
                Effect::EraseInDisplay(
                    in_line,
                    first..if mode == 1 { row } else { self.grid.height() },
                )
            }
            (None, [], b'X') => Effect::EraseInLine(settled..columns.min(settled + count)),
            (None, [], b'L' | b'M') if self.state.modes.margins => Effect::ShiftPane,
            (None, [], b'L' | b'M') if !region.contains(&row) => Effect::Nothing,
            (None, [], b'L') => Effect::ShiftLines(row..region.end, -(count as isize)),
            (None, [], b'M') => Effect::ShiftLines(row..region.end, count as isize),
            (None, [], b'@' | b'P') => Effect::CursorRow,
            (None, [], b'b') if self.repeats_space() => Effect::Spaces(count),
            (None, [b'$'], b'x' | b'z' | b'{') => Effect::Rectangle,
            (_, [b' '], b'q') | (_, [], b'h' | b'l') => Effect::Nothing,
            _ => Effect::Anything,
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn is_after_last_cell(&self) -> bool {
        self.cursor_column() >= self.used_in(self.state.cursor.row)
    }

    fn repeats_space(&self) -> bool {
        let last = self.last_written_column().filter(|_| self.state.after_text);
        last.is_some_and(|column| self.cell_at(column).content() == b' '.into())
    }
}
