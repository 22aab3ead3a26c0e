//! Text: whole runs go into a row at a time, with one look at the modes.

use super::Interpreter;
use super::extension::Event;
use super::grid::{Content, GridCell, marks};
use super::observer::Act;
use super::state::Charset;
use super::unicode::{is_line, join_three};
use super::width::{line_drawing, width};
use crate::BARE_METAL;
use crate::scanner::Text;
use crate::screen::glyph::MAX_PLAIN_MARKS;

/// The cells decoded before they are written. A power of two, so that `%` is cheap.
const BATCH: usize = 16;

impl Interpreter<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn print(&mut self, text: Text<'_>) {
        self.state.after_text = true;
        let bytes = text.as_str().as_bytes();
        if BARE_METAL || !self.state.prints_plainly() {
            return self.print_in_any_mode(text.as_str(), text.is_ascii());
        }
        match *bytes {
            [byte] => self.print_narrow(byte.into(), text.as_str()),
            // A line or a block between two colours.
            [lead, second, third] if is_line(&[lead, second, third]) => {
                let code = join_three(&[lead, second, third]);
                self.print_narrow(Content::of_code(code, false), text.as_str());
            }
            _ if text.is_ascii() => self.print_plain_ascii(bytes),
            _ if self.grid.columns < 2 => self.print_any(text.as_str(), false),
            _ => self.print_unicode(text.as_str()),
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    pub(super) fn print_in_any_mode(&mut self, text: &str, is_ascii: bool) {
        if self.state.diverts_text && self.offer(&Event::Text(text)).is_some() {
            return;
        }
        let draws_lines = self.state.charsets.current() == Charset::LineDrawing;
        if draws_lines || !is_ascii {
            self.print_any(text, draws_lines);
        } else {
            self.print_ascii(text.as_bytes());
        }
    }

    /// `content` is all of `text`. Here and in the next, the screen [prints plainly](super::state::State::prints_plainly).
    #[inline(always)]
    fn print_narrow(&mut self, content: Content, text: &str) {
        let (cursor, pen) = (self.state.cursor, self.pen());
        match self.grid.overwrite_simply(cursor.row, cursor.column, 1) {
            Some([cell]) => {
                *cell = GridCell::new(content, pen);
                self.state.cursor.column = cursor.column + 1;
            }
            _ => self.print_in_any_mode(text, text.len() == 1),
        }
    }

    #[inline(never)]
    pub(super) fn print_plain_ascii(&mut self, text: &[u8]) {
        let (cursor, pen) = (self.state.cursor, self.pen());
        match self.grid.overwrite_simply(cursor.row, cursor.column, text.len()) {
            Some(cells) => {
                self.state.cursor.column = cursor.column + text.len();
                GridCell::write_ascii(cells, text, pen);
            }
            None => self.print_ascii(text),
        }
    }

    /// REP. A huge count is cut down to one that leaves the same screen.
    pub(super) fn repeat(&mut self, mut count: usize) {
        if self.state.diverts_text && self.offer(&Event::Repeat(count)).is_some() {
            return;
        }
        let Some(column) = self.column_before(self.state.cursor.column) else { return };
        let cell = self.grid.used(self.state.cursor.row).get(column).copied().unwrap_or_default();
        let shift = usize::from(cell.content().is_wide());
        let per_row = self.grid.columns >> shift;
        // Enough to reach the bottom and then to scroll everything else away.
        let enough = (per_row * (2 * self.grid.height() + 1)).max(64);
        // Whole rows go, many at a time: a Cortex-M0 cannot divide.
        for rows in (0..16).rev().map(|power| per_row << power) {
            count -= if count >= enough + rows { rows } else { 0 };
        }
        while count > 0 && !cell.content().is_none() && self.make_room(1 << shift) {
            let fitting = count.min(self.room() >> shift);
            self.tell_writing(cell, fitting << shift);
            for (index, target) in self.advance(fitting << shift).iter_mut().enumerate() {
                *target = if index & shift == 0 {
                    cell
                } else {
                    GridCell::new(Content::RIGHT_HALF, cell.style())
                };
            }
            count -= fitting;
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    pub(super) fn print_ascii(&mut self, mut text: &[u8]) {
        let pen = self.pen();
        while !text.is_empty() {
            self.make_room(1);
            let (run, rest) = text.split_at(text.len().min(self.room()));
            text = rest;
            GridCell::write_ascii(self.advance(run.len()), run, pen);
        }
    }

    #[inline(never)]
    pub(super) fn print_any(&mut self, text: &str, draws_lines: bool) {
        // One entry to spare, so that every character can write a right half after itself.
        let (mut batch, mut len) = ([Content::NONE; BATCH + 1], 0);
        let (mut room, widest) = (0, self.grid.columns.min(2));
        for character in text.chars() {
            let character = if draws_lines { line_drawing(character) } else { character };
            // ASCII, lines and blocks need no look into the tables.
            let is_narrow = matches!(character, ' '..='~' | '─'..='▟');
            if is_narrow && len < room {
                batch[len % BATCH] = Content::new(character, false);
                len += 1;
                continue;
            }
            let width = width(character).min(widest);
            if width == 0 || len + width > room {
                self.flush(&batch[..core::mem::take(&mut len)]);
                let fits = if width == 0 {
                    self.add_mark(character);
                    false
                } else {
                    self.make_room(width)
                };
                room = self.room().min(BATCH);
                if !fits {
                    continue;
                }
            }
            len += put(&mut batch, len, character, width);
        }
        self.flush(&batch[..len]);
    }

    fn flush(&mut self, batch: &[Content]) {
        if !batch.is_empty() {
            let pen = self.pen();
            for (cell, &content) in self.advance(batch.len()).iter_mut().zip(batch) {
                *cell = GridCell::new(content, pen);
            }
        }
    }

    /// A mark at the start of a row has nothing to join, and one on an empty cell joins a space.
    pub(super) fn add_mark(&mut self, mark: char) {
        if let Some(column) = self.column_before(self.state.cursor.column) {
            self.add_mark_at(column, mark, MAX_PLAIN_MARKS);
        }
    }

    /// Adds to a cell of the cursor's row, unless that has the most marks already.
    pub(super) fn add_mark_at(&mut self, column: usize, mark: char, most: usize) {
        self.collect_spilled();
        let row = self.state.cursor.row;
        let cell = self.grid.used(row).get(column).copied().unwrap_or_default();
        if marks::count(&self.pool, cell.content()) >= most {
            return;
        }
        let base = if cell.content().is_none() { b' '.into() } else { cell.content() };
        let content = self.state.ledger.add(&mut self.pool, [&self.grid, &self.hidden], base, mark);
        let columns = column..column + 1 + usize::from(cell.content().is_wide());
        let cells = self.grid.overwrite(row, columns, GridCell::BLANK);
        cells[0] = GridCell::new(content, cell.style());
    }

    /// Where the character before this column of the cursor's row starts.
    pub(super) fn column_before(&self, column: usize) -> Option<usize> {
        let column = column.checked_sub(1)?;
        let is_tail = self
            .grid
            .used(self.state.cursor.row)
            .get(column)
            .is_some_and(|cell| cell.content().is_right_half());
        Some(column - usize::from(is_tail))
    }

    fn room(&self) -> usize {
        self.grid.columns - self.state.cursor.column
    }

    /// Returns whether a character this wide now fits at the cursor.
    pub(super) fn make_room(&mut self, width: usize) -> bool {
        width <= self.room() || self.wrap(width)
    }

    #[inline(never)]
    fn wrap(&mut self, width: usize) -> bool {
        let (cursor, columns) = (self.state.cursor, self.grid.columns);
        if !self.state.modes.autowrap {
            self.state.cursor.column = columns - 1;
            return width == 1;
        }
        self.tell(Act::Wrap);
        if cursor.column < columns {
            let blank = GridCell::new(Content::NONE, self.pen());
            self.note_change(cursor.row..cursor.row + 1);
            self.grid.overwrite(cursor.row, cursor.column..columns, blank).fill(blank);
        }
        self.state.cursor.column = 0;
        self.move_down_or_scroll();
        self.grid.set_continues(self.state.cursor.row, true);
        true
    }

    /// Moves the cursor over `len` cells, which fit, and gives them to be written.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn advance(&mut self, len: usize) -> &mut [GridCell] {
        let cursor = self.state.cursor;
        // Mostly text goes after the row's last cell in use, where it cuts and shifts nothing.
        if BARE_METAL && self.grid.entry(cursor.row).used() == cursor.column {
            self.state.cursor.column += len;
            return self.grid.append(cursor.row, len);
        }
        let blank = GridCell::new(Content::NONE, self.pen());
        if self.state.modes.insert {
            self.grid.insert(cursor.row, cursor.column, len, blank);
        }
        self.state.cursor.column += len;
        self.grid.overwrite(cursor.row, cursor.column..cursor.column + len, blank)
    }
}

/// Writes a character and a right half, which counts only if it is wide, and returns the width.
#[inline]
fn put(batch: &mut [Content; BATCH + 1], at: usize, character: char, width: usize) -> usize {
    batch[at % BATCH] = Content::new(character, width == 2);
    batch[at % BATCH + 1] = Content::RIGHT_HALF;
    width
}
