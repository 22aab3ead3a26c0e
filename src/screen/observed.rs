//! The interpreter's side of an [`Observer`]: how it tells of its acts, and prints text in steps that
//! the observer can follow.

use core::ops::Range;

use super::Interpreter;
use super::grid::GridCell;
use super::observer::{Act, Eraser, NO_ROW, NO_ROWS, Observation, Observer, Offsets, View};
use super::state::Cursor;
use crate::Error;
use crate::scanner::{Csi, Discard, Escape, Flow, Sink, StringEnd, StringStart, Text};

impl<'a> Interpreter<'a> {
    pub(crate) fn observed_by(
        mut self,
        observer: &'a mut dyn Observer,
    ) -> Result<Observed<'a>, Error> {
        let Offsets { input, escape } = observer.begin(self.state.size)?;
        self.observation = Some(Observation {
            wants_spaces: observer.wants_spaces(),
            wants_scrolls: true,
            observer,
            tell: |screen, act| screen.tell_observer(act),
            tell_scroll: |screen, up| screen.tell_observer_of_scroll(up),
            offset: escape,
            space_offset: None,
            written_row: NO_ROW,
            written_columns: 0..0,
            changed_rows: NO_ROWS,
        });
        Ok(Observed { screen: self, input })
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn tell(&mut self, act: Act) {
        if let Some(Observation { tell, .. }) = self.observation {
            tell(self, act);
        }
    }

    /// These rows scroll, or their cells are moved or written. No act may come between this and the change.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn note_change(&mut self, rows: Range<usize>) {
        if let Some(Observation { changed_rows, .. }) = &mut self.observation {
            *changed_rows = changed_rows.start.min(rows.start)..changed_rows.end.max(rows.end);
        }
    }

    /// The scroll region is about to move up by so many rows, or if that is negative, down.
    #[inline]
    pub(super) fn tell_scroll(&mut self, up: isize) {
        if let Some(Observation { tell_scroll, .. }) = self.observation {
            tell_scroll(self, up);
        }
    }

    fn tell_observer_of_scroll(&mut self, up: isize) {
        let Some(observation) = &mut self.observation else { return };
        let (state, rows) = (&*self.state, self.state.region.clone());
        let keeps_text =
            || self.grid.used(rows.end - 1).last().is_some_and(GridCell::shows_character);
        if !observation.wants_scrolls && up == 1 && rows.len() > 1 && keeps_text() {
            return;
        }
        observation.tell_gathered();
        let is_kept = up > 0 && rows.start == 0 && !state.in_alternate;
        let view = View::new(&self.grid, &self.pool, observation.offset, state.pen);
        observation.wants_scrolls = observation.observer.scroll(&view, rows, up, is_kept);
    }

    /// Tells the observer if this is the first place of the normal buffer, where a redraw of everything starts.
    #[inline]
    fn tell_if_at_top(&mut self, row: usize, column: usize) {
        if row | column == 0
            && !self.state.in_alternate
            && let Some(observation) = &mut self.observation
        {
            observation.observer.draw_at_top(observation.offset);
        }
    }

    /// Tells that this cell is about to fill `len` columns from the cursor on.
    pub(super) fn tell_writing(&mut self, cell: GridCell, len: usize) {
        let Cursor { row, column } = self.state.cursor;
        if cell.content() == b' '.into() && !self.state.modes.insert {
            self.tell(Act::Erase { row, columns: column..column + len, by: Eraser::Spaces });
        } else {
            self.note_change(row..row + 1);
        }
    }

    fn tell_observer(&mut self, act: Act) {
        // Spaces are text, which tells where it starts. One that wraps to the top begins no redraw.
        if let Act::Erase { row, columns, by } = &act
            && !matches!(by, Eraser::Spaces)
        {
            self.tell_if_at_top(*row, columns.start);
        }
        // Text that wraps is noted only once all of it is printed, and the wrap may scroll before that.
        if matches!(act, Act::Wrap) {
            self.note_change(self.state.cursor.row..self.state.cursor.row + 1);
        }
        let Some(observation) = &mut self.observation else { return };
        observation.tell_gathered();
        observation.wants_scrolls = true;
        let offset = observation.space_offset.unwrap_or(observation.offset);
        let view = View::new(&self.grid, &self.pool, offset, self.state.pen);
        let is_update = matches!(act, Act::Update { .. });
        observation.observer.observe(&view, act);
        if is_update {
            observation.wants_spaces = observation.observer.wants_spaces();
        }
    }
}

/// The sink of a screen that has an observer.
pub(crate) struct Observed<'a> {
    screen: Interpreter<'a>,
    /// Where the scanner's input starts in the stream.
    input: u64,
}

impl Sink for Observed<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn text(&mut self, text: Text<'_>) -> Flow {
        let screen = &mut self.screen;
        let (bytes, Cursor { row, column }) = (text.as_str().as_bytes(), screen.state.cursor);
        screen.tell_if_at_top(row, column);
        if screen.stays_in_row(bytes.len()) && !screen.may_blank(bytes) {
            screen.note_written(row, column..column + bytes.len(), text.is_ascii());
            screen.print(text);
        } else {
            screen.print_in_steps(text);
        }
        Flow::Continue
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn control(&mut self, code: u8) -> Flow {
        self.screen.control(code)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        self.screen.csi(csi)
    }

    #[inline]
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        self.screen.escape(escape)
    }

    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        self.screen.string_start(start)
    }

    fn string_data(&mut self, data: &[u8]) -> Flow {
        self.screen.string_data(data)
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        // The string may be a Message, whose Block a terminal draws after this call, unobserved.
        self.screen.note_change(0..self.screen.grid.height());
        self.screen.string_end(end)
    }

    fn discarded(&mut self, why: Discard) -> Flow {
        self.screen.discarded(why)
    }

    #[inline]
    fn escape_byte(&mut self, index: usize) {
        if let Some(observation) = &mut self.screen.observation {
            observation.offset = self.input + index as u64;
        }
    }

    fn consumed(&mut self, bytes: usize) {
        self.input += bytes as u64;
        if let Some(observation) = &mut self.screen.observation {
            observation.tell_gathered();
            observation.observer.end(Offsets { input: self.input, escape: observation.offset });
        }
    }

    fn finished(&mut self) {
        self.consumed(0);
    }
}

impl Interpreter<'_> {
    /// Whether text of this many bytes is sure to stay in the cursor's row, and to move no cell. No
    /// character takes more columns than bytes.
    #[inline]
    fn stays_in_row(&self, bytes: usize) -> bool {
        let state = &*self.state;
        !(state.diverts_text | state.modes.insert)
            && state.cursor.column + bytes <= self.grid.columns
    }

    /// Whether one of the text's spaces may cover ink and be wanted, if it stays in the cursor's row.
    #[inline]
    fn may_blank(&self, text: &[u8]) -> bool {
        /// Longer text mostly has a space, and is not worth searching twice.
        const SHORT: usize = 12;
        let Cursor { row, column } = self.state.cursor;
        let loses_ink = |cell: &GridCell| {
            cell.shows_character()
                || (cell.style().get(&self.pool).colors_blanks() && !self.state.pen.colors_blanks())
        };
        match text {
            [byte] if *byte != b' ' => false,
            _ if !self.wants_spaces() => false,
            [_] => self.grid.used(row).get(column).is_some_and(loses_ink),
            _ => {
                column < self.grid.entry(row).used() && (text.len() > SHORT || text.contains(&b' '))
            }
        }
    }

    #[inline]
    fn wants_spaces(&self) -> bool {
        self.observation.as_ref().is_some_and(|observation| observation.wants_spaces)
    }

    #[inline]
    fn note_written(&mut self, row: usize, columns: Range<usize>, is_ascii: bool) {
        if let Some(observation) = &mut self.observation {
            // A combining mark joins the character before it, which may be wide.
            let start = columns.start.saturating_sub(if is_ascii { 0 } else { 2 });
            observation.note_written(row, start..columns.end);
        }
    }

    /// Prints text in pieces, so that the observer sees the screen before each space that covers a character.
    fn print_in_steps(&mut self, mut text: Text<'_>) {
        self.state.after_text = true;
        while let bytes @ [_, ..] = text.as_str().as_bytes() {
            let len = if text.is_ascii() && self.state.prints_plainly() {
                self.overwrite_with_ascii(bytes)
            } else {
                self.print_piece(text)
            };
            if len == bytes.len() {
                return;
            }
            text = text.split_at(len).1;
        }
    }

    /// Prints as much as fits in one row and the observer allows, and returns how much that is.
    #[inline]
    fn overwrite_with_ascii(&mut self, text: &[u8]) -> usize {
        self.make_room(1);
        let Cursor { row, column } = self.state.cursor;
        let mut text = &text[..text.len().min(self.grid.columns - column)];
        if column >= self.grid.entry(row).used() || !self.wants_spaces() {
            self.note_written(row, column..column + text.len(), true);
        } else if let Some(observation) = &mut self.observation {
            observation.tell_gathered();
            observation.wants_scrolls = true;
            let view = View::new(&self.grid, &self.pool, observation.offset, self.state.pen);
            text = &text[..observation.observer.overwrite(&view, row, column, text)];
        }
        self.print_plain_ascii(text);
        text.len()
    }

    /// Prints the start of any text in any mode, and returns its length.
    fn print_piece(&mut self, text: Text<'_>) -> usize {
        let (bytes, Cursor { row, column }) = (text.as_str().as_bytes(), self.state.cursor);
        let is_over_blanks = self.stays_in_row(0) && column >= self.grid.entry(row).used();
        // Spaces among these bytes cover nothing.
        let harmless = if is_over_blanks { self.grid.columns - column } else { 0 };
        let rest = bytes.get(harmless..).filter(|_| self.wants_spaces()).unwrap_or_default();
        let len = match rest.iter().position(|&byte| byte == b' ').map(|index| harmless + index) {
            Some(0) if self.state.diverts_text => return self.print_diverted_space(text),
            Some(0) if !self.state.modes.insert => {
                // Every character set has the same space.
                let is_plain = self.state.prints_plainly();
                let is_same = |byte: &&u8| **byte == b' ' || (is_plain && byte.is_ascii());
                let len = bytes.iter().take(self.grid.columns).take_while(is_same).count();
                return self.overwrite_with_ascii(&bytes[..len]);
            }
            Some(0) | None => bytes.len(),
            Some(space) => space,
        };
        let stays_in_row = self.stays_in_row(len);
        self.print(text.split_at(len).0);
        let Cursor { row: last, column: end } = self.state.cursor;
        if stays_in_row {
            self.note_written(row, column..end.max(column + 1).min(self.grid.columns), false);
        } else {
            self.note_change(row.min(last)..row.max(last) + 1);
        }
        len
    }

    /// An extension prints the space that `text` starts with, and tells the observer where that lands.
    fn print_diverted_space(&mut self, text: Text<'_>) -> usize {
        let Some(observation) = &mut self.observation else { return 1 };
        observation.space_offset = Some(observation.observer.offset_of(text.as_str().as_bytes()));
        self.print_in_any_mode(" ", true);
        self.observation.iter_mut().for_each(|observation| observation.space_offset = None);
        1
    }
}
