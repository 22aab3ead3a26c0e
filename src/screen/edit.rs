//! Erasing, scrolling, switching buffers and resetting.

use core::mem::{swap, take};
use core::ops::Range;

use super::Modes;
use super::erase_hooks::BeforeErase;
use super::extension::Event;
use super::grid::{Cell, Content};
use super::state::{Cursor, Interpreter, Saved, TabStops};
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
            self.erase_in_line(mode);
        } else {
            self.begin_erase();
        }
        if mode == 1 {
            self.grid.set_continues(row, false);
        }
        for row in whole_rows {
            self.erase(row, 0..columns);
            self.grid.set_continues(row, false);
        }
    }

    pub(super) fn erase_in_line(&mut self, mode: u16) {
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
        self.erase_in_row(row, erased);
    }

    /// An erase that reaches the row's end also ends its line there.
    fn erase_in_row(&mut self, row: usize, columns: Range<usize>) {
        let ends_line = columns.end == self.grid.columns && !columns.is_empty();
        self.begin_erase();
        self.erase(row, columns);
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
    #[inline(always)]
    pub(super) fn has_nothing_to_erase(&self) -> bool {
        let Cursor { row, column } = self.state.cursor;
        (self.grid.entry(row).used().max(1)..self.grid.columns).contains(&column)
            && self.blank().is_blank()
            && self.erase_hooks.is_none()
            && !self.wraps(row)
    }

    pub(super) fn erase_characters(&mut self, count: usize) {
        let Cursor { row, column } = self.settle_cursor();
        self.erase_in_row(row, column..self.grid.columns.min(column + count));
    }

    /// IL, or DL. Outside the scroll region they do nothing.
    pub(super) fn shift_lines(&mut self, count: usize, insert: bool) {
        let (row, region) = (self.state.cursor.row, self.state.region.clone());
        if region.contains(&row) {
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
        let mut style = self.state.pen;
        style.set_protected(false);
        let cell = Cell::new(Content::from(b'E'), style);
        for row in 0..self.grid.height() {
            self.grid.clear(row, cell);
        }
        (self.state.region, self.state.modes.origin) = (0..self.grid.height(), false);
        self.go_to(0, 0);
    }

    pub(super) fn use_alternate(&mut self, alternate: bool) {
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
            (0..height).for_each(|row| self.grid.clear(row, Cell::BLANK));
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
        (state.pen, state.charsets) = (Saved::INITIAL.pen, Saved::INITIAL.charsets);
        (state.region, state.saved) = (0..self.grid.height(), Saved::INITIAL);
    }

    /// RIS.
    pub(super) fn reset(&mut self) -> Flow {
        self.state.pen = Saved::INITIAL.pen;
        self.begin_erase();
        (0..self.grid.height()).for_each(|row| self.note_erase(row, 0..self.grid.columns));
        self.drop_scrollback();
        self.use_alternate(false);
        self.clear_rows(0..self.grid.height());
        let flow = self.set_update(false);
        self.offer(&Event::FullReset);
        let state = &mut *self.state;
        state.modes = Modes { cell_size: state.modes.cell_size, ..Modes::INITIAL };
        state.tab_stops = TabStops::every_eighth(state.size.columns);
        self.soft_reset();
        self.restore_cursor();
        flow
    }

    /// Once for each ED, EL, ECH or RIS, before it erases anything.
    pub(super) fn begin_erase(&mut self) {
        if let Some(hooks) = &mut self.erase_hooks {
            let follows_text = take(&mut self.state.printed);
            let follows_move = follows_text && take(&mut self.state.has_moved_since_erase);
            hooks.begin_erase(BeforeErase {
                grid: &mut self.grid,
                pool: &self.pool,
                follows_text,
                follows_move,
            });
        }
    }

    pub(super) fn erase(&mut self, row: usize, columns: Range<usize>) {
        self.note_erase(row, columns.clone());
        self.grid.erase(row, columns, self.blank());
    }

    fn note_erase(&mut self, row: usize, columns: Range<usize>) {
        if let Some(hooks) = &mut self.erase_hooks {
            let is_seen = !self.state.modes.synchronized_output;
            hooks.erase(&self.grid.row(row, &self.pool), row, columns, is_seen);
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn clear_rows(&mut self, rows: Range<usize>) {
        let blank = self.blank();
        for row in rows {
            self.grid.clear(row, blank);
        }
    }

    fn drop_scrollback(&mut self) {
        if let Some(scrollback) = &mut self.scrollback {
            scrollback.drop_rows();
        }
    }
}
