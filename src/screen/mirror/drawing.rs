//! Draws the cells that differ, and follows the reader's cursor and wraps as it does.

use core::fmt;
use core::ops::Range;

use super::Reader;
use super::frame::{BREAK, EITHER, Frame, RUN_BYTES, Rows, Span, WRAP, mix_run, spans};
use crate::screen::dump::{LinkWriter, RowPainter, Settings};
use crate::screen::grid::Content;
use crate::screen::width::width;
use crate::screen::{Color, Extras, Glyph, Row, Style};
use crate::util::hash::Hash;

/// What stands for the reader's own text. Unicode sets this code aside, so no text has it.
pub(super) const PLACEHOLDER: char = '\u{10FFFF}';
/// The cursor's column after a character whose width terminals do not agree on.
const SOME_COLUMN: usize = usize::MAX;

/// The style of a row's placeholders. Each row has its own, so that scrolls can be found.
pub(super) fn placeholder_style(row: usize) -> Style {
    let [.., high, low] = row.to_be_bytes();
    Style::PLAIN.with_foreground(Color::Rgb(0, high, low))
}

/// Between two drawings the reader's pen is plain.
pub(super) struct Drawing<'a> {
    pub(super) painter: RowPainter<'a>,
    pub(super) write_link: LinkWriter<'a>,
    pub(super) reader: &'a mut Reader,
}

impl Drawing<'_> {
    /// Draws the rows of a screen, after any that have scrolled off it, and ends the tall frame.
    pub(super) fn frame(&mut self, memory: &mut [u32], rows: Rows<'_>) -> fmt::Result {
        let (height, departed) = (usize::from(self.reader.size.rows), self.reader.departed);
        let frame = &mut self.reader.frame(memory);
        frame.scroll(0..height, departed.min(height) as isize);
        frame.survey(rows, self.write_link);
        // The first row can be joined to one that has left only while the reader still shows that.
        let drawn = departed.min(1);
        if drawn > 0 {
            self.row(frame, 0, departed, &rows(0))?;
        }
        // xterm and others add the top row of the normal buffer to their scrollback when it is deleted.
        for row in usize::from(!self.reader.is_alternate)..height {
            if let Some((region, count)) = frame.scroll_for(row)
                && region.start >= drawn
            {
                // Rows that are not drawn yet may have wraps, which a line feed would undo.
                self.reader.last_wrap = departed + height;
                // The rows that have left the screen must first leave the reader's.
                let unreached = self.reader.scrolled + height..departed + height;
                unreached.into_iter().try_for_each(|index| self.line_feed(index))?;
                self.scroll(frame, region, count)?;
            }
        }
        for row in drawn..height {
            self.row(frame, row, departed + row, &rows(row))?;
        }
        frame.end_survey();
        let cursor = self.reader.cursor.map(|(row, column)| (row - departed, column));
        self.reader.start_frame(cursor);
        self.reader.last_wrap = self.reader.last_wrap.saturating_sub(departed);
        self.reset_pen()
    }

    /// Draws a row, which has this `place` in the memory and this `index` in the tall frame. Returns its
    /// [hash](super::frame::row_hash), if that has come as a by-product.
    pub(super) fn row(
        &mut self,
        frame: &mut Frame<'_>,
        place: usize,
        index: usize,
        row: &Row<'_>,
    ) -> Result<Option<u64>, fmt::Error> {
        let (continues, joint) = (row.is_continuation(), frame.joints.get(place).copied());
        let mut spoilt_columns = 0;
        if index == 0 {
            self.reader.last_wrap = 0;
        }
        let is_above_redrawn = core::mem::take(&mut self.reader.is_above_redrawn);
        if index > 0 && continues && (joint != Some(WRAP) || is_above_redrawn) {
            spoilt_columns = self.wrap(index, row.stored_glyphs().next())?;
        } else if self.is_below_screen(index) || (index > 0 && joint == Some(EITHER)) {
            self.line_feed(index)?;
        } else if !continues && joint == Some(WRAP) {
            self.put(index, 0..row.columns, &Glyph::EMPTY, false)?;
            frame.erase_row(place);
        }
        if continues {
            self.reader.last_wrap = index;
        }
        if joint.is_some() {
            frame.joints[place] = if continues { WRAP } else { BREAK };
        } else if spoilt_columns <= 1
            && let Some(hash) = self.print_text(index, row)?
        {
            return Ok(Some(hash));
        }
        let cells = frame.cells(place);
        for span in spans(row, self.write_link) {
            let differs = span.store(cells);
            let Span { columns, mut glyph, .. } = span;
            if self.reader.has_placeholders && glyph.lone_char() == Some(PLACEHOLDER) {
                glyph = Glyph::EMPTY;
            }
            if differs || columns.start < spoilt_columns {
                self.put(index, columns.clone(), &glyph, continues)?;
            }
            if columns.end == row.columns {
                self.reader.above = glyph;
            }
        }
        Ok(None)
    }

    /// The quick way for a flood: prints a row that was never on the reader's screen, a run at a time.
    /// It returns the row's hash. It does nothing unless the row ends in text, and has only characters of their own widths.
    fn print_text(&mut self, index: usize, row: &Row<'_>) -> Result<Option<u64>, fmt::Error> {
        let has_own_width = |glyph: Glyph| {
            let character = glyph.lone_char().filter(|&character| character != PLACEHOLDER);
            glyph.is_empty()
                || character.is_some_and(|character| width(character) == glyph.width().into())
        };
        let len = row.cells.len();
        let all =
            row.cells.iter().fold(Content::NONE, |all, cell| all.with_bits_of(cell.content()));
        let is_ascii = all.ascii().is_some();
        if len == 0
            || len != row.text_len()
            || !(is_ascii || row.stored_glyphs().all(has_own_width))
        {
            return Ok(None);
        }
        self.prepare(index, 0)?;
        let (mut hash, buffer) = (Hash::EMPTY, &mut [0; RUN_BYTES]);
        for run in row.runs() {
            self.painter.set_pen(run.style(), run.extras)?;
            let ascii = run.to_ascii(buffer);
            mix_run(&mut hash, &run, ascii, self.write_link);
            match ascii.map(str::from_utf8) {
                Some(Ok(text)) => self.painter.out.write_str(text)?,
                _ => write!(self.painter.out, "{run}")?,
            }
        }
        self.reader.above = last_glyph(row);
        self.reader.cursor = Some((index, len));
        Ok(Some(hash.to_number()))
    }

    /// Shows the alternate buffer, which is then blank, or the normal one.
    pub(super) fn switch_buffer(&mut self, memory: &mut [u32], is_alternate: bool) -> fmt::Result {
        if self.reader.is_alternate == is_alternate {
            return Ok(());
        }
        // The switch saves and restores the origin mode, and a hidden buffer would keep its flags.
        self.set(self.reader.settings.for_drawing().without_key_flags())?;
        self.painter.out.write_str(if is_alternate { "\x1b[?1049h" } else { "\x1b[?1049l" })?;
        self.reader.is_alternate = is_alternate;
        self.reader.settings.switch_buffer();
        self.reader.start_frame(None);
        if is_alternate {
            self.reader.frame(memory).clear();
        } else if !self.reader.has_two_frames {
            self.reader.frame(memory).forget();
        }
        Ok(())
    }

    pub(super) fn set(&mut self, settings: Settings) -> fmt::Result {
        if self.reader.settings.change(settings, self.painter.out)? {
            self.reader.cursor = None;
        }
        Ok(())
    }

    pub(super) fn reset_pen(&mut self) -> fmt::Result {
        self.painter.set_pen(Style::PLAIN, Extras::NONE)
    }

    /// Leaves a wrap pending at the end of a row, which only printing its last character can do.
    pub(super) fn bring_about_wrap(&mut self, index: usize, row: &Row<'_>) -> fmt::Result {
        let last = last_glyph(row);
        let is_text = !last.is_empty() && last.lone_char() != Some(PLACEHOLDER);
        if is_text && self.reader.cursor != Some((index, row.columns)) {
            self.put(index, row.columns - usize::from(last.width())..row.columns, &last, true)?;
        }
        self.reset_pen()
    }

    /// A wrap stays pending only where the drawing has left it so.
    pub(super) fn place_cursor(&mut self, row: usize, column: usize) -> fmt::Result {
        if self.reader.cursor == Some((row, column)) {
            return Ok(());
        }
        self.move_to(row, column.min(usize::from(self.reader.size.columns) - 1))
    }

    fn is_below_screen(&self, index: usize) -> bool {
        index == self.reader.scrolled + usize::from(self.reader.size.rows)
    }

    /// Prints a glyph or erases its columns, in a row that `continues` the one above or not.
    fn put(
        &mut self,
        index: usize,
        columns: Range<usize>,
        glyph: &Glyph,
        continues: bool,
    ) -> fmt::Result {
        let is_last = columns.end == usize::from(self.reader.size.columns);
        self.prepare(index, columns.start)?;
        self.painter.set_pen(glyph.style(), glyph.extras)?;
        self.reader.is_above_redrawn |= is_last;
        if !glyph.is_erased() {
            let is_known = self.painter.glyph(glyph, is_last)? || is_last;
            self.reader.cursor = Some((index, if is_known { columns.end } else { SOME_COLUMN }));
            Ok(())
        } else if is_last && !(continues && columns.start == 0) {
            self.painter.out.write_str("\x1b[K")
        } else {
            write!(self.painter.out, "\x1b[{}X", columns.len())
        }
    }

    /// Makes a row go on from the one above, which only a wrap can do. Returns how many of its columns
    /// must be drawn now, whatever they showed.
    fn wrap(&mut self, index: usize, first: Option<Glyph>) -> Result<usize, fmt::Error> {
        let (above, columns) = (self.reader.above.clone(), usize::from(self.reader.size.columns));
        let scrolls = self.is_below_screen(index);
        let (filler, column, spoilt_columns) = if !above.is_empty() {
            if self.reader.cursor != Some((index - 1, columns)) {
                self.put(index - 1, columns - usize::from(above.width())..columns, &above, true)?;
            }
            self.prepare(index - 1, columns)?;
            // A row that scrolls in takes the pen's background.
            let wraps_by_itself = first.is_some_and(|first| {
                first.lone_char().is_some_and(|first| width(first) > 0 && first != PLACEHOLDER)
                    && (!scrolls || first.style().background() == Color::Default)
            });
            self.reset_pen()?;
            if wraps_by_itself { ("", 0, 1) } else { (" ", 1, 1) }
        } else if columns > 1 {
            // A wide character wraps, and leaves the last column empty.
            self.prepare(index - 1, columns - 1)?;
            self.painter.set_pen(above.style(), above.extras)?;
            ("\u{3000}", 2, if scrolls { columns } else { 2 })
        } else {
            return self.line_feed(index).map(|()| 0);
        };
        self.reader.is_above_redrawn = false;
        self.reader.scrolled += usize::from(scrolls);
        self.reader.cursor = Some((index, column));
        self.painter.out.write_str(filler).map(|()| spoilt_columns)
    }

    /// Reaches a row from the one above, which starts a line there, and scrolls if it has to.
    fn line_feed(&mut self, index: usize) -> fmt::Result {
        let column =
            self.reader.cursor.filter(|cursor| cursor.0 == index - 1).map_or(0, |cursor| cursor.1);
        self.prepare(index - 1, column)?;
        self.reset_pen()?;
        self.reader.scrolled += usize::from(self.is_below_screen(index));
        self.reader.cursor = Some((index, 0));
        self.painter.out.write_str("\r\n")
    }

    fn scroll(&mut self, frame: &mut Frame<'_>, rows: Range<usize>, count: isize) -> fmt::Result {
        self.set(self.reader.settings.for_drawing().hiding_cursor())?;
        let (end, distance) = (rows.end, count.unsigned_abs());
        if self.reader.is_alternate {
            let (top, letter) = (rows.start + 1, if count > 0 { 'M' } else { 'L' });
            write!(self.painter.out, "\x1b[{top};{end}r\x1b[{top}H\x1b[{distance}{letter}\x1b[r")?;
            self.reader.cursor = None;
        } else {
            // A region has absolute rows, which hold other text if the reader has been resized meanwhile.
            let (top, bottom) = (rows.start, end - distance);
            let (gone, new) = if count > 0 { (top, bottom) } else { (bottom, top) };
            self.reset_pen()?;
            for (row, letter) in [(gone, 'M'), (new, 'L')] {
                self.move_to(self.reader.departed + row, 0)?;
                write!(self.painter.out, "\x1b[{distance}{letter}")?;
            }
        }
        frame.scroll(rows.clone(), count);
        // Some terminals note a wrap in the upper row and some in the lower, so they differ where rows part.
        let inner = if count > 0 { end - distance } else { rows.start + distance };
        for row in [rows.start, inner, end] {
            frame.joints.get_mut(row).into_iter().for_each(|joint| *joint = EITHER);
        }
        Ok(())
    }

    /// Makes the reader ready to print at a place. A cursor that leaves its row is hidden meanwhile.
    fn prepare(&mut self, index: usize, column: usize) -> fmt::Result {
        let mut settings = self.reader.settings.for_drawing();
        if self.reader.cursor.is_none_or(|(row, _)| row != index) {
            settings = settings.hiding_cursor();
        }
        if settings != self.reader.settings {
            self.set(settings)?;
        }
        self.move_to(index, column)
    }

    /// In the normal buffer it moves as a program would, from row to row and down by line feeds. Then no text
    /// is overwritten if the reader has been resized meanwhile, and has moved its rows.
    fn move_to(&mut self, index: usize, column: usize) -> fmt::Result {
        let (reader, out) = (&mut *self.reader, &mut *self.painter.out);
        match reader.cursor.replace((index, column)) {
            Some(cursor) if cursor == (index, column) => return Ok(()),
            Some((row, _)) if row == index => {}
            Some((row, _)) if !reader.is_alternate => match index.checked_sub(row) {
                None => write!(out, "\x1b[{}A", row - index)?,
                // A line feed would undo a wrap.
                Some(count) if reader.last_wrap > row => write!(out, "\x1b[{count}B")?,
                Some(count) => (0..count).try_for_each(|_| out.write_char('\n'))?,
            },
            _ => return write!(out, "\x1b[{};{}H", index - reader.scrolled + 1, column + 1),
        }
        if column == 0 { out.write_char('\r') } else { write!(out, "\x1b[{}G", column + 1) }
    }
}

fn last_glyph(row: &Row<'_>) -> Glyph {
    let last = row.columns as u16 - 1;
    row.glyph(last).or_else(|| row.glyph(last - 1)).unwrap_or(Glyph::EMPTY)
}
