//! The cursor and scrolling between left and right margins, and reverse wraparound.
//!
//! A cursor that waits to wrap at the screen's edge is one past the last column. At a right margin
//! that would be a real column, so there the cursor stays in the margin's, and a flag says that it waits.

use core::ops::Range;

use crate::scanner::Csi;
use crate::screen::Interpreter;
use crate::screen::dispatch::parameter;
use crate::screen::observer::Act;
use crate::screen::state::{Cursor, Margins, State};

impl State {
    pub(in crate::screen) fn has_margins(&self) -> bool {
        self.margins.left | self.margins.right != 0
    }

    /// The columns between the margins.
    pub(in crate::screen) fn edges(&self) -> Range<usize> {
        self.margins.left.into()..(self.size.columns - self.margins.right).into()
    }
}

impl Interpreter<'_> {
    pub(in crate::screen) fn edges(&self) -> Range<usize> {
        self.state.edges()
    }

    pub(in crate::screen) fn cursor_column(&self) -> usize {
        self.state.cursor.column.min(self.grid.columns - 1)
    }

    pub(in crate::screen) fn is_between_margins(&self) -> bool {
        self.edges().contains(&self.cursor_column())
    }

    /// DECSLRM, whose numbers count from 1.
    pub(in crate::screen) fn set_margins(&mut self, left: usize, right: usize) {
        let columns = self.grid.columns;
        let end = if right == 0 { columns } else { right.min(columns) };
        if left < end {
            self.state.margins =
                Margins { left: left as u16 - 1, right: (columns - end) as u16, ..Margins::NONE };
            self.place(0, 0);
        }
    }

    pub(in crate::screen) fn confine_cursor(&mut self) {
        self.place(self.state.cursor.row, self.state.cursor.column);
    }

    /// Confines a restored cursor, and lets it wait at the right margin if it did so when it was saved.
    pub(in crate::screen) fn confine_restored_cursor(&mut self) {
        let (column, end) = (self.state.cursor.column, self.edges().end);
        self.confine_cursor();
        if column == end && (self.state.saved.waits_at_margin || end == self.grid.columns) {
            self.state.cursor.column = column - 1;
            self.stop_at(column);
        } else if !self.state.modes.origin {
            self.state.cursor.column = column;
        }
    }

    /// DECCOLM. Only the host can change the width, but programs count on the rest of what it does.
    pub(in crate::screen) fn start_column_mode(&mut self) {
        self.erase_in_display(2);
        self.state.margins = Margins::NONE;
        self.state.region = 0..self.grid.height();
        self.go_to(0, 0);
    }

    /// [`go_to`](Self::go_to), and in origin mode no further than the margins.
    pub(in crate::screen) fn place(&mut self, row: usize, column: usize) {
        let edges = self.edges();
        self.state.margins.is_wrap_pending = false;
        self.go_to(
            row,
            if self.state.modes.origin { column.clamp(edges.start, edges.end - 1) } else { column },
        );
    }

    pub(in crate::screen) fn control_in_margins(&mut self, code: u8) -> Option<()> {
        match code {
            b'\t' => self.tab_in_margins(1),
            b'\r' => self.return_carriage(),
            // The line feeds, IND and NEL.
            b'\n' | 0x0B | 0x0C | 0x84 | 0x85 => {
                self.index();
                if code == 0x85 || (code < b' ' && self.state.modes.newline) {
                    self.return_carriage();
                }
            }
            // RI.
            0x8D if self.state.cursor.row == self.state.region.start
                && self.is_between_margins() =>
            {
                self.confine_cursor();
                self.scroll_pane(self.state.region.clone(), 1, false);
            }
            0x8D => {
                self.confine_cursor();
                self.move_up(1);
            }
            _ => return None,
        }
        Some(())
    }

    /// A control sequence with no private marker and no intermediate.
    pub(in crate::screen) fn sequence_in_margins(
        &mut self,
        csi: Csi<'_>,
        count: usize,
    ) -> Option<()> {
        let (row, column, region) =
            (self.state.cursor.row, self.cursor_column(), self.state.region.clone());
        match csi.final_byte() {
            b'C' => self.move_forward(count),
            b'a' => self.place(row, column + count),
            b'G' | b'`' => self.place(row, self.state.origin_column() + count - 1),
            b'H' | b'f' => {
                let column = usize::from(parameter(csi, 1).saturating_sub(1));
                self.place(self.origin_row() + count - 1, self.state.origin_column() + column);
            }
            b'E' => {
                self.move_down(count);
                self.return_carriage();
            }
            b'F' => {
                self.move_up(count);
                self.return_carriage();
            }
            b'I' => self.tab_in_margins(count),
            b'Z' if self.state.margins.is_wrap_pending && self.state.modes.autowrap => {}
            b'Z' => {
                self.state.margins.is_wrap_pending = false;
                self.tab(count, false);
                self.state.cursor.column = self.state.cursor.column.max(self.state.origin_column());
            }
            kind @ (b'S' | b'T') => self.scroll_pane(region, count, kind == b'S'),
            kind @ (b'L' | b'M') => {
                if region.contains(&row) && self.is_between_margins() {
                    let up = if kind == b'M' { count as isize } else { -(count as isize) };
                    self.tell(Act::ShiftLines { rows: row..region.end, columns: self.edges(), up });
                    self.scroll_pane(row..region.end, count, kind == b'M');
                    self.place(row, self.edges().start);
                }
            }
            kind @ (b'@' | b'P') => {
                if self.is_between_margins() {
                    self.shift_row(row, column, count, kind == b'@');
                }
                if self.is_between_margins() || kind == b'@' {
                    self.confine_cursor();
                }
            }
            // The screen does these moves itself.
            b'A' | b'B' | b'd' | b'e' => {
                self.confine_cursor();
                return None;
            }
            _ => return None,
        }
        Some(())
    }

    pub(in crate::screen) fn move_forward(&mut self, count: usize) {
        let (column, end) = (self.cursor_column(), self.edges().end);
        self.place(
            self.state.cursor.row,
            if column < end { (column + count).min(end - 1) } else { column + count },
        );
    }

    /// BS and CUB. Mode 45 goes back over the rows of one line, and mode 1045 round the scroll region.
    pub(in crate::screen) fn move_back(&mut self, mut count: usize) {
        let (modes, edges, region) = (self.state.modes, self.edges(), self.state.region.clone());
        let Cursor { mut row, mut column } =
            Cursor { column: self.cursor_column(), ..self.state.cursor };
        let left = if column < edges.start { 0 } else { edges.start };
        let wraps = modes.autowrap && (modes.reverse_wrap || modes.reverse_wrap_anywhere);
        // Leaving a pending wrap is one step.
        count -= usize::from(wraps && self.state.next_column() > column);
        while wraps && count > column - left {
            let row_above = match row {
                _ if modes.reverse_wrap_anywhere && row == region.start => region.end - 1,
                0 if modes.reverse_wrap_anywhere => self.grid.height() - 1,
                0 => break,
                // A wrap at a margin leaves no trace, so any row may have been one.
                _ if modes.reverse_wrap_anywhere
                    || self.grid.continues(row)
                    || self.state.has_margins() =>
                {
                    row - 1
                }
                _ => break,
            };
            count -= column - left + 1;
            row = row_above;
            column = edges.end - 1;
        }
        self.place(row, column.saturating_sub(count).max(left));
    }

    /// One row down, or at the bottom margin a scroll of the columns between the margins.
    pub(in crate::screen) fn index(&mut self) {
        self.confine_cursor();
        if self.state.cursor.row + 1 == self.state.region.end && self.is_between_margins() {
            self.scroll_pane(self.state.region.clone(), 1, true);
        } else {
            self.move_down(1);
        }
    }

    fn return_carriage(&mut self) {
        let left = self.edges().start;
        self.place(self.state.cursor.row, if self.state.cursor.column < left { 0 } else { left });
    }

    /// As in xterm, a tab from beyond the right margin comes back to it.
    fn tab_in_margins(&mut self, count: usize) {
        if self.state.next_column() == self.cursor_column() {
            self.tab(count, true);
            self.state.cursor.column = self.state.cursor.column.min(self.edges().end - 1);
        }
    }

    /// Nothing goes to the scrollback, and the rows are no longer parts of lines.
    fn scroll_pane(&mut self, rows: Range<usize>, count: usize, is_up: bool) {
        let (edges, blank) = (self.edges(), self.blank());
        self.note_change(rows.clone());
        for step in 0..rows.len() {
            let row = if is_up { rows.start + step } else { rows.end - 1 - step };
            if step + count < rows.len() {
                let source = if is_up { row + count } else { row - count };
                self.grid.copy(source, edges.clone(), [row, edges.start], blank);
            } else {
                self.grid.erase(row, edges.clone(), blank);
            }
            self.grid.set_continues(row, false);
        }
    }
}
