//! Erasing, scrolling, switching buffers and resetting.

use core::mem::swap;
use core::ops::Range;

use super::Modes;
use super::extension::Event;
use super::grid::{Content, GridCell, StyleRole};
use super::observer::{Act, Eraser};
use super::state::{Cursor, Saved, TabStops};
use super::{Interpreter, ShellMark, Style};
use crate::scanner::Flow;

impl Interpreter<'_> {
    pub(super) fn erase_in_display(&mut self, mode: u16) {
        let (row, height, columns) = (self.state.cursor.row, self.grid.height(), self.grid.columns);
        let whole_rows = match mode {
            0 => row + 1..height,
            1 => 0..row,
            2 => 0..height,
            3 if !self.state.in_alternate => return self.drop_scrollback(),
            _ => return,
        };
        if mode < 2 {
            self.erase_in_line(mode, Eraser::Display);
        }
        if mode == 1 {
            self.grid.set_continues(row, false);
        }
        for row in whole_rows {
            self.erase(row, 0..columns, Eraser::Display);
            self.grid.entry_mut(row).start_line(ShellMark::NONE);
        }
    }

    pub(super) fn erase_in_line(&mut self, mode: u16, by: Eraser) {
        self.settle_unless_wrapping();
        let (Cursor { row, column }, columns) = (self.state.cursor, self.grid.columns);
        let erased = match mode {
            0 => column..columns,
            1 => 0..columns.min(column + 1),
            2 => 0..columns,
            _ => return,
        };
        if mode != 1 && erased.start == 0 {
            self.grid.set_continues(row, false);
        }
        self.erase_in_row(row, erased, by);
    }

    /// An erase that reaches the row's end also ends its line there.
    fn erase_in_row(&mut self, row: usize, columns: Range<usize>, by: Eraser) {
        let ends_line = columns.end == self.grid.columns && !columns.is_empty();
        self.erase(row, columns, by);
        // A Block's row that the erase has not touched is still part of its Block.
        if ends_line && self.wraps(row) && !self.grid.entry(row).kind().is_watched {
            self.grid.set_continues(row + 1, false);
        }
    }

    /// Whether the row's line goes on in the next row.
    #[inline]
    fn wraps(&self, row: usize) -> bool {
        row + 1 < self.grid.height() && self.grid.continues(row + 1)
    }

    /// Whether erasing the rest of the row would change nothing. Many programs do that after each colour.
    #[inline]
    pub(super) fn has_nothing_to_erase(&self) -> bool {
        let Cursor { row, column } = self.state.cursor;
        (self.grid.entry(row).used().max(1)..self.grid.columns).contains(&column)
            && self.state.pen.erased() == Style::PLAIN
            && !self.wraps(row)
    }

    pub(super) fn erase_characters(&mut self, count: usize) {
        let Cursor { row, column } = self.settle_cursor();
        self.erase_in_row(row, column..self.grid.columns.min(column + count), Eraser::Line);
    }

    /// IL, or DL. Outside the scroll region they do nothing.
    pub(super) fn shift_lines(&mut self, count: usize, insert: bool) {
        let (row, region) = (self.state.cursor.row, self.state.region.clone());
        if region.contains(&row) {
            let up = if insert { -(count as isize) } else { count as isize };
            self.tell(Act::ShiftLines { rows: row..region.end, columns: 0..self.grid.columns, up });
            if insert {
                self.scroll_down(row..region.end, count);
            } else {
                self.scroll_up(row..region.end, count);
            }
            self.state.cursor.column = 0;
        }
    }

    fn scroll_up(&mut self, rows: Range<usize>, count: usize) {
        self.note_displaced(rows.clone());
        let count = count.min(rows.len());
        self.grid.rotate_up(rows.clone(), count);
        self.clear_rows(rows.end - count..rows.end);
        self.note_scroll(rows, count as isize);
    }

    pub(super) fn scroll_down(&mut self, rows: Range<usize>, count: usize) {
        self.note_displaced(rows.clone());
        let count = count.min(rows.len());
        self.grid.rotate_up(rows.clone(), rows.len() - count);
        self.clear_rows(rows.start..rows.start + count);
        self.note_scroll(rows, -(count as isize));
    }

    /// DECALN.
    pub(super) fn fill_with_e(&mut self) {
        self.offer(&Event::Alignment);
        self.note_change(0..self.grid.height());
        let mut style = self.state.pen;
        style.set_protected(false);
        let cell = GridCell::new(Content::from(b'E'), self.store(StyleRole::Text, style));
        for row in 0..self.grid.height() {
            self.grid.clear(row, cell);
        }
        self.state.region = 0..self.grid.height();
        self.state.modes.origin = false;
        self.go_to(0, 0);
    }

    /// Shows the alternate buffer, or the normal one, as the private mode of this number does.
    pub(super) fn switch_buffer(&mut self, mode: u16, alternate: bool) {
        self.tell(Act::BeginRewrite(Eraser::BufferSwitch));
        if mode == 1049 && alternate {
            self.save_cursor();
            self.use_alternate(true);
            self.clear_rows(0..self.grid.height());
            // As in xterm, clearing cancels a pending wrap. The saved cursor has kept it.
            self.state.margins.is_wrap_pending = false;
            self.state.cursor.column = self.state.cursor.column.min(self.grid.columns - 1);
        } else {
            if mode == 1047 && !alternate && self.state.in_alternate {
                self.clear_rows(0..self.grid.height());
            }
            self.use_alternate(alternate);
            if mode == 1049 {
                self.restore_cursor();
            }
        }
        self.tell(Act::EndRewrite(Eraser::BufferSwitch));
    }

    fn use_alternate(&mut self, alternate: bool) {
        if self.state.in_alternate == alternate {
            return;
        }
        let (height, shares_grid) = (self.grid.height(), !self.state.options.alternate_buffer);
        if alternate {
            self.state.normal_cursor = self.state.cursor;
        }
        if shares_grid {
            if alternate {
                self.move_rows_to_history();
            }
            (0..height).for_each(|row| self.grid.clear(row, GridCell::BLANK));
            if !alternate {
                self.bring_rows_back();
            }
        } else {
            swap(&mut self.grid, &mut self.hidden);
        }
        swap(&mut self.state.saved, &mut self.state.hidden_saved);
        self.state.in_alternate = alternate;
        // As if all the old rows had scrolled away.
        self.note_scroll(0..height, 2 * height as isize);
        self.offer(&Event::BufferSwitch);
    }

    /// DECSTR.
    pub(super) fn soft_reset(&mut self) {
        self.offer(&Event::SoftReset);
        let state = &mut *self.state;
        state.modes.soft_reset();
        state.pen = Saved::INITIAL.pen;
        state.charsets = Saved::INITIAL.charsets;
        state.region = 0..self.grid.height();
        state.saved = Saved::INITIAL;
    }

    /// RIS.
    pub(super) fn reset(&mut self) -> Flow {
        self.state.pen = Saved::INITIAL.pen;
        self.tell(Act::BeginRewrite(Eraser::Display));
        self.drop_scrollback();
        self.use_alternate(false);
        self.clear_rows(0..self.grid.height());
        self.tell(Act::EndRewrite(Eraser::Display));
        let flow = self.set_update(false);
        self.offer(&Event::FullReset);
        let state = &mut *self.state;
        state.modes = Modes { cell_size: state.modes.cell_size, ..Modes::INITIAL };
        state.tab_stops = TabStops::every_eighth(state.size.columns);
        self.soft_reset();
        self.restore_cursor();
        flow
    }

    pub(super) fn erase(&mut self, row: usize, columns: Range<usize>, by: Eraser) {
        self.tell(Act::Erase { row, columns: columns.clone(), by });
        let blank = self.blank();
        self.grid.erase(row, columns, blank);
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn clear_rows(&mut self, rows: Range<usize>) {
        let blank = self.blank();
        for row in rows {
            self.grid.clear(row, blank);
        }
    }

    fn drop_scrollback(&mut self) {
        self.tell(Act::EraseHistory);
        if let Some(scrollback) = &mut self.scrollback {
            scrollback.drop_rows();
        }
    }
}
