//! Steps from line to line, and lays a line out in rows of any width.
//!
//! The history keeps lines, and lays them out only where somebody reads them. A resize therefore
//! does not rewrite it.

use super::History;
use super::glyphs::{Glyphs, Packed};
use super::record::{CONTINUES, Record, Records, TRAILER_BYTES};
use crate::screen::{Cell, Glyph, Row, RowLayout, Screen, ShellMark, Stored};
use crate::storage::Storage;

/// A place between two lines. It holds until the history changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Boundary {
    pub(super) offset: usize,
    /// The number of the last line that began before it.
    pub(crate) line: u64,
}

impl<S: Storage> History<S> {
    pub(crate) fn start(&self) -> Boundary {
        Boundary { offset: 0, line: self.log.gone.line }
    }

    pub(crate) fn end(&self) -> Boundary {
        Boundary { offset: self.log.ring.len, line: self.log.last_line }
    }

    /// A number that orders boundaries, and stays the same when older rows go.
    pub(crate) fn rank(&self, boundary: Boundary) -> u64 {
        self.log.gone.bytes + boundary.offset as u64
    }

    /// The rank of the newest record. It and all that comes later may still change.
    pub(crate) fn newest_rank(&self) -> u64 {
        let newest = self.log.records(self.storage.slice()).before(self.log.ring.len);
        self.log.gone.bytes + newest.map_or(0, |newest| newest.start as u64)
    }

    pub(crate) fn before(&self, Boundary { offset, line }: Boundary) -> Option<Boundary> {
        let records = self.log.records(self.storage.slice());
        let mut first = records.before(offset)?;
        while let Some(earlier) = records.earlier_part(first) {
            first = earlier;
        }
        Some(Boundary { offset: first.start, line: line - u64::from(!first.is(CONTINUES)) })
    }

    /// The line after a boundary, and its number. `goes_on` is there if the newest line goes on in
    /// the screen, and says whether with a wide character.
    pub(crate) fn line_after(
        &self,
        boundary: Boundary,
        columns: u16,
        goes_on: Option<bool>,
    ) -> Option<(LineLayout<'_>, u64)> {
        let records = self.log.records(self.storage.slice());
        let first = records.at(boundary.offset)?;
        let glyphs = records.glyphs(first);
        let offset =
            if first.is(CONTINUES) { self.log.gone.offset(records.starts_wide(first)) } else { 0 };
        let mut layout =
            LineLayout { glyphs, offset, left: 0, column: 0, columns, goes_on, is_last: true };
        layout.enter(first);
        Some((layout, boundary.line + u64::from(!first.is(CONTINUES))))
    }

    /// Every line, laid out for the screen that the last of them may go on in.
    pub(super) fn lines_above<C: Storage<Cell>>(
        &self,
        screen: &Screen<C>,
    ) -> impl Iterator<Item = LineLayout<'_>> + use<'_, S, C> {
        let first = screen.normal_rows().next().filter(Row::is_continuation);
        self.layouts(screen.size().columns, first.map(|row| row.starts_wide()))
    }

    /// Every line. The arguments are those of [`line_after`](Self::line_after).
    pub(super) fn layouts(
        &self,
        columns: u16,
        goes_on: Option<bool>,
    ) -> impl Iterator<Item = LineLayout<'_>> {
        let mut boundary = self.start();
        core::iter::from_fn(move || {
            let (layout, line) = self.line_after(boundary, columns, goes_on)?;
            boundary = layout.end(line);
            Some(layout)
        })
    }

    /// The boundary after the next line, if a glance shows that to take one row at this width.
    #[inline]
    pub(crate) fn after_short_line(&self, boundary: Boundary, columns: usize) -> Option<Boundary> {
        let records = self.log.records(self.storage.slice());
        let record = records.at(boundary.offset)?;
        let is_short = record.line_len(None) <= columns && !records.at(record.end)?.is(CONTINUES);
        is_short.then_some(Boundary {
            offset: record.end,
            line: boundary.line + u64::from(!record.is(CONTINUES)),
        })
    }

    /// Where in the newest line a row of the screen would go on.
    pub(crate) fn continuation(&self, starts_wide: bool) -> usize {
        let known = self.log.continuation(self.storage.slice(), starts_wide);
        if crate::VERIFY && self.log.rows < 64 {
            assert!(known.is_none_or(|known| known == self.measure_newest_line(starts_wide)));
        }
        known.unwrap_or_else(|| self.measure_newest_line(starts_wide))
    }

    fn measure_newest_line(&self, starts_wide: bool) -> usize {
        let newest =
            self.before(self.end()).and_then(|start| self.line_after(start, 1, Some(starts_wide)));
        let Some((mut layout, _)) = newest else { return self.log.gone.offset(starts_wide) };
        while layout.has_text() {
            layout.advance(layout.left.into());
        }
        layout.offset
    }
}

/// Iterates over the glyphs of one row of a line.
#[doc(hidden)]
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "other crates cannot name it")]
pub struct LineLayout<'a> {
    pub(super) glyphs: Glyphs<'a>,
    /// The columns of the line before the next glyph.
    pub(crate) offset: usize,
    /// The columns of the record that are still to come and belong to the line.
    pub(super) left: u16,
    column: u16,
    columns: u16,
    goes_on: Option<bool>,
    /// Whether the record is the last of the line.
    is_last: bool,
}

impl<'a> LineLayout<'a> {
    /// Goes to the start of the next row, if there is one.
    pub(crate) fn next_row(&mut self) -> bool {
        while self.has_text() {
            // In one column a wide character is narrowed, so there the record's own width does not tell.
            if self.left <= self.columns - self.column && self.columns > 1 {
                self.column += self.left;
                self.advance(self.left.into());
            } else if self.skip_stored(u16::MAX) == 0 && self.next().is_none() {
                break;
            }
        }
        self.column = 0;
        self.has_text()
    }

    /// The boundary after the line, which has this number.
    pub(crate) fn end(&self, line: u64) -> Boundary {
        let mut offset = self.glyphs.end + TRAILER_BYTES;
        while let Some(next) = self.records().at(offset).filter(|next| next.is(CONTINUES)) {
            offset = next.end;
        }
        Boundary { offset, line }
    }

    /// The line's mark, if this is its start.
    pub(crate) fn shell_mark(&self) -> ShellMark {
        let first = if self.offset == 0 { self.record() } else { None };
        first.map_or(ShellMark::NONE, Record::shell_mark)
    }

    /// After the last row: whether the line went on in one more, whose text has been erased.
    pub(crate) fn ends_in_blank_row(&self) -> bool {
        self.record().is_some_and(|record| {
            let goes_on = self.goes_on.is_some() && self.records().at(record.end).is_none();
            let is_blank = record.is_row_of(self.columns.into()) && record.text_len == 0;
            self.offset > 0 && is_blank && !goes_on
        })
    }

    /// Steps over some of the row's text at once, `most` columns at most, and returns how many.
    pub(crate) fn skip_stored(&mut self, most: u16) -> u16 {
        let skipped = self.take_text(most.min(self.columns - self.column).into());
        let columns = skipped.map_or(0, |stored| stored.columns as u16);
        self.column += columns;
        columns
    }

    /// Goes on to the first glyph that starts at this offset in the line or after it, without regard
    /// to rows.
    pub(crate) fn skip_to(&mut self, offset: usize) {
        while self.has_text() && self.offset < offset {
            if usize::from(self.left) <= offset - self.offset {
                self.advance(self.left.into());
            } else if self.take_text(offset - self.offset).is_none() {
                self.take_glyph();
            }
        }
    }

    /// Takes the line's next glyph without regard to rows. Call it only while the line [has
    /// text](Self::has_text).
    #[inline]
    pub(crate) fn take_glyph(&mut self) -> Glyph {
        let glyph = self.glyphs.next_or_blank();
        self.advance(glyph.width().into());
        glyph
    }

    pub(crate) fn take_ascii(&mut self, most: usize) -> &'a [u8] {
        let ascii = self.glyphs.take_ascii(most.min(self.left.into()));
        self.advance(ascii.len());
        ascii
    }

    /// Takes glyphs of one style without regard to rows, as far as they fit in `most` columns.
    #[inline]
    pub(super) fn take_text(&mut self, most: usize) -> Option<Stored<Packed<'a>>> {
        let mut stored = self.glyphs.take_stored(most.min(self.left.into()))?;
        self.advance(stored.columns);
        stored.ends_run = if self.left == 0 { self.is_last } else { stored.ends_run };
        Some(stored)
    }

    #[inline]
    pub(crate) fn has_text(&mut self) -> bool {
        while self.left == 0
            && !self.is_last
            && let Some(next) = self.records().at(self.glyphs.end + TRAILER_BYTES)
        {
            self.enter(next);
        }
        self.left > 0
    }

    #[inline]
    pub(super) fn advance(&mut self, columns: usize) {
        let columns = columns.min(self.left.into());
        self.left -= columns as u16;
        self.offset = self.offset.saturating_add(columns);
    }

    pub(super) fn enter(&mut self, record: Record) {
        let records = self.records();
        self.glyphs = records.glyphs(record);
        self.is_last = records.later_part(record).is_none();
        self.left = match self.is_last {
            true => record.line_len(self.goes_on.filter(|_| record.end == records.ring.len)),
            false => records.stored_line_len(record),
        } as u16;
    }

    pub(super) fn records(&self) -> Records<'a> {
        Records { ring: self.glyphs.ring, bytes: self.glyphs.bytes }
    }

    /// The record that it is in.
    pub(super) fn record(&self) -> Option<Record> {
        self.records().before(self.glyphs.end + TRAILER_BYTES)
    }
}

impl Iterator for LineLayout<'_> {
    type Item = Glyph;

    fn next(&mut self) -> Option<Glyph> {
        let has_text = self.has_text();
        let mut ahead = self.glyphs;
        // Blanks after the text may have a colour, but they start no new row.
        let mut glyph = if has_text { ahead.next_or_blank() } else { ahead.next()? };
        let text_width = glyph.width();
        glyph.wide &= self.columns > 1;
        if self.column + glyph.width() > self.columns {
            return None;
        }
        self.column += glyph.width();
        self.glyphs.catch_up_with(&ahead);
        self.advance(text_width.into());
        Some(glyph)
    }
}

impl<'a> RowLayout for LineLayout<'a> {
    type Text = Packed<'a>;

    fn fills_row(mut self) -> bool {
        let start = self.offset;
        self.next_row();
        self.offset - start >= self.columns.into()
    }

    #[inline]
    fn take_stored(&mut self) -> Option<Stored<Packed<'a>>> {
        self.has_text();
        let room = self.columns - self.column;
        let mut stored = self
            .glyphs
            .take_stored(if self.is_last { room } else { room.min(self.left) }.into())?;
        self.column += stored.columns as u16;
        self.advance(stored.columns);
        stored.ends_run = match self.left {
            _ if self.column == self.columns => true,
            0 => self.is_last && (stored.ends_run || self.glyphs.is_done()),
            _ => stored.ends_run,
        };
        Some(stored)
    }
}
