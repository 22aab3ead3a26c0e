//! A row as bytes: a header, the glyphs, and the record's length again for walking backwards.
//!
//! A glyph is its character in UTF-8, or a zero byte for none. No text holds a C0 control, so those
//! serve as prefixes: for a new style, for a wide character, and for each combining mark.

use core::ops::Range;

use super::ring::Ring;
use crate::screen::cell::{MARKED, TAIL, VALUE, WIDE};
use crate::screen::{Glyph, Row, Style, marks};

const STYLE: u8 = 1;
const WIDE_CHARACTER: u8 = 2;
const MARK: u8 = 3;

/// The length, and a word with the columns and the flags.
pub(super) const HEADER_BYTES: usize = 8;
pub(super) const TRAILER_BYTES: usize = 4;
/// A style, and a wide character with all its marks.
const LONGEST_GLYPH: usize = 9 + 9 * 5;
const CHUNK_BYTES: usize = if crate::BARE_METAL { 96 } else { 512 };

const COLUMNS: u32 = 0xFFFF;
pub(super) const CONTINUES: u32 = 1 << 16;
/// The record is no whole row of a screen as wide as its columns.
pub(super) const PARTIAL: u32 = 1 << 17;
/// The line is known to go on, so all the columns belong to it, blank or not.
pub(super) const OPEN: u32 = 1 << 18;

/// Shows `write` the glyphs of a row as bytes, a chunk at a time.
pub(super) fn encode(row: &Row<'_>, mut write: impl FnMut(&[u8])) {
    let (mut chunk, mut len, mut style) = ([0; CHUNK_BYTES], 0, Style::PLAIN);
    let mut cells = row.cells;
    while let [cell, rest @ ..] = cells {
        if len + LONGEST_GLYPH > CHUNK_BYTES {
            write(&chunk[..core::mem::take(&mut len)]);
        }
        if cell.style() != style && !cell.is(TAIL) {
            style = cell.style();
            chunk[len] = STYLE;
            chunk[len + 1..len + 5].copy_from_slice(&style.0[0].to_le_bytes());
            chunk[len + 5..len + 9].copy_from_slice(&style.0[1].to_le_bytes());
            len += 9;
        }
        if cell.content() < 0x80 {
            let mut run = 0;
            for (byte, cell) in chunk[len..].iter_mut().zip(cells) {
                if cell.content() >= 0x80 || cell.style() != style {
                    break;
                }
                (*byte, run) = (cell.content() as u8, run + 1);
            }
            (len, cells) = (len + run, &cells[run..]);
            continue;
        }
        cells = rest;
        let mut put = |prefix: Option<u8>, character: char| {
            chunk[len] = prefix.unwrap_or(0);
            len += usize::from(prefix.is_some());
            len += character.encode_utf8(&mut chunk[len..]).len();
        };
        let mut prefix = cell.is(WIDE).then_some(WIDE_CHARACTER);
        if cell.is(MARKED) {
            for character in marks::glyph(row.marks, *cell).chars() {
                put(prefix.replace(MARK), character);
            }
        } else if !cell.is(TAIL) {
            put(prefix, char::from_u32(cell.content() & VALUE).unwrap_or_default());
        }
    }
    write(&chunk[..len]);
}

/// The bytes of a history, for reading.
#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    pub(super) ring: &'a Ring,
    pub(super) bytes: &'a [u8],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) info: u32,
}

impl Record {
    pub(super) fn columns(self) -> usize {
        (self.info & COLUMNS) as usize
    }

    pub(super) fn is(self, flag: u32) -> bool {
        self.info & flag != 0
    }
}

impl<'a> Records<'a> {
    pub(super) fn at(self, start: usize) -> Option<Record> {
        (start < self.ring.len).then(|| {
            let [len, info] = [start, start + 4].map(|offset| self.ring.word(self.bytes, offset));
            Record { start, end: start + len as usize, info }
        })
    }

    pub(super) fn before(self, end: usize) -> Option<Record> {
        self.at(end - self.ring.word(self.bytes, end.checked_sub(TRAILER_BYTES)?) as usize)
    }

    /// The glyphs that the record stores. Blanks at the row's end may be missing.
    pub(super) fn glyphs(self, record: Record) -> Glyphs<'a> {
        let unread = record.start + HEADER_BYTES..record.end - TRAILER_BYTES;
        Glyphs { records: self, unread, style: Style::PLAIN }
    }

    pub(super) fn starts_wide(self, record: Record) -> bool {
        self.glyphs(record).next().is_some_and(|glyph| glyph.wide)
    }

    /// The columns up to the last character.
    pub(super) fn text_len(self, record: Record) -> usize {
        let (mut column, mut len) = (0, 0);
        for glyph in self.glyphs(record) {
            column += usize::from(glyph.width());
            len = if glyph.chars.is_empty() { len } else { column };
        }
        len
    }

    /// The columns that belong to the line. `next_starts_wide` is there if the line goes on.
    pub(super) fn line_len(self, record: Record, next_starts_wide: Option<bool>) -> usize {
        match next_starts_wide {
            _ if record.is(OPEN) => record.columns(),
            None => self.text_len(record),
            // A wide character that did not fit has left a blank that is no part of the line.
            Some(wide) => {
                record.columns() - usize::from(wide && self.text_len(record) < record.columns())
            }
        }
    }

    /// The same, for a line that goes on if the next record says so.
    pub(super) fn stored_line_len(self, record: Record) -> usize {
        let next = self.at(record.end).filter(|next| next.is(CONTINUES));
        self.line_len(record, next.map(|next| self.starts_wide(next)))
    }
}

#[derive(Clone)]
pub(super) struct Glyphs<'a> {
    records: Records<'a>,
    pub(super) unread: Range<usize>,
    style: Style,
}

impl Glyphs<'_> {
    /// The next glyph, and after the last one blanks.
    pub(super) fn next_or_blank(&mut self) -> Glyph {
        self.next().unwrap_or_else(|| Glyph::blank(Style::PLAIN))
    }

    fn skip_prefix(&mut self, prefix: u8) -> bool {
        let is_there = !self.unread.is_empty()
            && self.records.ring.byte(self.records.bytes, self.unread.start) == prefix;
        self.unread.start += usize::from(is_there);
        is_there
    }

    fn character(&mut self) -> Option<char> {
        let Records { ring, bytes } = self.records;
        let first = ring.byte(bytes, self.unread.next()?);
        let following = first.leading_ones().saturating_sub(1);
        let mut code = u32::from(first & 0x7F >> following);
        for _ in 0..following {
            code = code << 6 | u32::from(ring.byte(bytes, self.unread.next()?) & 0x3F);
        }
        char::from_u32(code)
    }
}

impl Iterator for Glyphs<'_> {
    type Item = Glyph;

    #[inline(never)]
    fn next(&mut self) -> Option<Glyph> {
        if self.skip_prefix(STYLE) {
            let Records { ring, bytes } = self.records;
            self.style = Style([0, 4].map(|offset| ring.word(bytes, self.unread.start + offset)));
            self.unread.start += 8;
        }
        let mut glyph = Glyph::blank(self.style);
        glyph.wide = self.skip_prefix(WIDE_CHARACTER);
        loop {
            let character = self.character()?;
            if character != '\0' {
                let _at_most_nine = glyph.chars.push(character);
            }
            if !self.skip_prefix(MARK) {
                return Some(glyph);
            }
        }
    }
}
