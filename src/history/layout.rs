//! Steps from line to line, and lays a line out in rows of any width.

use core::fmt;
use core::ops::Range;

use super::History;
use super::record::{CONTINUES, Glyphs, Record, Records};
use crate::screen::{Cell, Glyph, Row, Screen, Trimmed};
use crate::storage::Storage;

/// A place between two lines. It holds until the history changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Boundary {
    offset: usize,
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

    pub(crate) fn before(&self, Boundary { offset, line }: Boundary) -> Option<Boundary> {
        let records = self.log.records(self.storage.slice());
        let mut first = records.before(offset)?;
        while let Some(earlier) = records.earlier_part(first) {
            first = earlier;
        }
        Some(Boundary { offset: first.start, line: line - u64::from(!first.is(CONTINUES)) })
    }

    /// The line after a boundary, and the boundary after that. `goes_on` is there if the newest
    /// line goes on in the screen, and says whether with a wide character.
    pub(crate) fn line_after(
        &self,
        boundary: Boundary,
        columns: usize,
        goes_on: Option<bool>,
    ) -> Option<(LineLayout<'_>, Boundary)> {
        let records = self.log.records(self.storage.slice());
        let first = records.at(boundary.offset)?;
        let mut end = first.end;
        while let Some(next) = records.at(end).filter(|next| next.is(CONTINUES)) {
            end = next.end;
        }
        let offset =
            if first.is(CONTINUES) { self.log.gone.offset(records.starts_wide(first)) } else { 0 };
        let mut layout = LineLayout {
            records,
            record: first,
            glyphs: records.glyphs(first),
            left: 0,
            goes_on,
            offset,
            column: 0,
            columns,
        };
        layout.enter(first);
        Some((
            layout,
            Boundary { offset: end, line: boundary.line + u64::from(!first.is(CONTINUES)) },
        ))
    }

    /// Every line, laid out for the screen that the last of them may go on in.
    pub(super) fn lines_above<C: Storage<Cell>>(
        &self,
        screen: &Screen<C>,
    ) -> impl Iterator<Item = LineLayout<'_>> + use<'_, S, C> {
        let first = screen.normal_rows().next().filter(Row::is_continuation);
        self.layouts(screen.size().columns.into(), first.map(|row| row.starts_wide()))
    }

    /// Every line. The arguments are those of [`line_after`](Self::line_after).
    pub(super) fn layouts(
        &self,
        columns: usize,
        goes_on: Option<bool>,
    ) -> impl Iterator<Item = LineLayout<'_>> {
        let mut boundary = self.start();
        core::iter::from_fn(move || {
            let (line, next) = self.line_after(boundary, columns, goes_on)?;
            boundary = next;
            Some(line)
        })
    }

    /// The boundary after the next line, if a glance shows that to take one row at this width.
    #[inline]
    pub(crate) fn after_short_line(&self, boundary: Boundary, columns: usize) -> Option<Boundary> {
        let records = self.log.records(self.storage.slice());
        let record = records.at(boundary.offset)?;
        let is_short = record.widest_text() <= columns && !records.at(record.end)?.is(CONTINUES);
        is_short.then_some(Boundary {
            offset: record.end,
            line: boundary.line + u64::from(!record.is(CONTINUES)),
        })
    }

    /// Where in the newest line a row of the screen would go on.
    pub(crate) fn continuation(&self, starts_wide: bool) -> usize {
        let newest =
            self.before(self.end()).and_then(|start| self.line_after(start, 1, Some(starts_wide)));
        let Some((mut layout, _)) = newest else { return self.log.gone.offset(starts_wide) };
        while layout.has_text() {
            layout.offset += core::mem::take(&mut layout.left);
        }
        layout.offset
    }
}

/// Iterates over the glyphs of one row of a line.
#[derive(Clone)]
pub(crate) struct LineLayout<'a> {
    records: Records<'a>,
    record: Record,
    glyphs: Glyphs<'a>,
    /// The columns of the record that are still to come and belong to the line.
    left: usize,
    goes_on: Option<bool>,
    /// The columns of the line before the next glyph.
    pub(crate) offset: usize,
    column: usize,
    columns: usize,
}

impl<'a> LineLayout<'a> {
    /// Goes to the start of the next row, if there is one.
    pub(crate) fn next_row(&mut self) -> bool {
        while self.has_text() {
            self.skip_ascii(usize::MAX);
            if self.next().is_none() {
                break;
            }
        }
        self.column = 0;
        self.has_text()
    }

    /// After the last row: whether the line went on in one more, whose text has been erased.
    pub(crate) fn ends_in_blank_row(&self) -> bool {
        let goes_on = self.goes_on.is_some() && self.records.at(self.record.end).is_none();
        self.offset > 0
            && self.record.is_row_of(self.columns)
            && self.records.text_len(self.record) == 0
            && !goes_on
    }

    /// Steps over up to `most` plain glyphs of the row at once, and returns how many.
    pub(crate) fn skip_ascii(&mut self, most: usize) -> usize {
        let len = self.take_ascii(most.min(self.columns - self.column)).len();
        self.column += len;
        len
    }

    /// Writes the line from here, less what is outside these offsets.
    pub(crate) fn write_text(
        &mut self,
        offsets: Range<usize>,
        out: &mut Trimmed<'_, '_>,
    ) -> fmt::Result {
        while self.has_text() && self.offset < offsets.end {
            let is_wanted = self.offset >= offsets.start;
            let until = if is_wanted { offsets.end } else { offsets.start };
            match self.take_ascii(until - self.offset) {
                [] if is_wanted && self.write_characters(until - self.offset, out)? => {}
                [] => {
                    let glyph = self.take_glyph();
                    out.write(is_wanted.then_some(glyph).into_iter())?;
                }
                ascii if is_wanted => out.write_str(str::from_utf8(ascii).unwrap_or_default())?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Writes up to `most` columns without making glyphs of them, and returns whether there were any.
    fn write_characters(
        &mut self,
        most: usize,
        out: &mut Trimmed<'_, '_>,
    ) -> Result<bool, fmt::Error> {
        if crate::BARE_METAL {
            return Ok(false);
        }
        let mut buffer = [0; 256];
        let (text, columns) = self.glyphs.take_text(most.min(self.left), &mut buffer);
        self.advance(columns);
        out.write_str(text).map(|()| columns > 0)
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
        let ascii = self.glyphs.take_ascii(most.min(self.left));
        self.advance(ascii.len());
        ascii
    }

    fn advance(&mut self, columns: usize) {
        self.left = self.left.saturating_sub(columns);
        self.offset += columns;
    }

    fn enter(&mut self, record: Record) {
        self.record = record;
        self.glyphs = self.records.glyphs(record);
        self.left = match self.records.at(record.end) {
            Some(_) => self.records.stored_line_len(record),
            None => self.records.line_len(record, self.goes_on),
        };
    }

    pub(crate) fn has_text(&mut self) -> bool {
        while self.left == 0
            && let Some(next) = self.records.at(self.record.end).filter(|next| next.is(CONTINUES))
        {
            self.enter(next);
        }
        self.left > 0
    }
}

impl Iterator for LineLayout<'_> {
    type Item = Glyph;

    fn next(&mut self) -> Option<Glyph> {
        let has_text = self.has_text();
        let mut ahead = self.glyphs.clone();
        // Blanks after the text may have a colour, but they start no new row.
        let mut glyph = if has_text { ahead.next_or_blank() } else { ahead.next()? };
        let text_width = if has_text { usize::from(glyph.width()) } else { 0 };
        glyph.wide &= self.columns > 1;
        if self.column + usize::from(glyph.width()) > self.columns {
            return None;
        }
        self.column += usize::from(glyph.width());
        self.glyphs = ahead;
        self.advance(text_width);
        Some(glyph)
    }
}
