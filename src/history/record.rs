//! A row as bytes: a header, its [glyphs](super::glyphs), and the record's length again for walking
//! backwards.

use super::glyphs::Glyphs;
use super::ring::Ring;
use crate::screen::ShellMark;

/// A word with the length and the columns of text, and one with the row's columns and the flags.
pub(super) const HEADER_BYTES: usize = 8;
pub(super) const TRAILER_BYTES: usize = 4;
/// Enough for the widest row with a style and all marks in each cell.
const LENGTH_BITS: u32 = 18;

const COLUMNS: u32 = (1 << 13) - 1;
pub(super) const CONTINUES: u32 = 1 << 13;
/// The record is no whole row of a screen as wide as its columns.
pub(super) const PARTIAL: u32 = 1 << 14;
/// The line is known to go on, so all the columns belong to it, blank or not.
pub(super) const OPEN: u32 = 1 << 15;
/// The last column is empty, as when a wide character did not fit there.
pub(super) const ENDS_BLANK: u32 = 1 << 16;
/// Where the line's [`ShellMark`] is, in its first record.
pub(super) const MARK_SHIFT: u32 = 17;
/// The bits from here up hold one more than the record's [indent](Record::indent), or zero.
const INDENT_SHIFT: u32 = 19;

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
    /// The columns up to the last character. It means nothing in a record that is [`OPEN`].
    pub(super) text_len: u16,
}

impl Record {
    /// That of a row, not yet placed in the ring.
    #[inline]
    pub(super) fn of_row(columns: usize, text_len: usize, flags: u32) -> Self {
        let flags = flags | (u32::from(text_len < columns) * ENDS_BLANK);
        Self { start: 0, end: 1, info: columns as u32 | flags, text_len: text_len as u16 }
    }

    #[inline]
    pub(super) fn header(self) -> [u8; HEADER_BYTES] {
        let first = (self.end - self.start) as u32 | u32::from(self.text_len) << LENGTH_BITS;
        (u64::from(first) | u64::from(self.info) << 32).to_le_bytes()
    }

    #[inline]
    pub(super) fn trailer(self) -> [u8; TRAILER_BYTES] {
        ((self.end - self.start) as u32).to_le_bytes()
    }

    pub(super) fn columns(self) -> usize {
        (self.info & COLUMNS) as usize
    }

    pub(super) fn is(self, flag: u32) -> bool {
        self.info & flag != 0
    }

    pub(super) fn shell_mark(self) -> ShellMark {
        ShellMark::from_bits(self.info >> MARK_SHIFT)
    }

    /// The columns that belong to the line. `next_starts_wide` is there if the line goes on.
    #[inline]
    pub(super) fn line_len(self, next_starts_wide: Option<bool>) -> usize {
        match next_starts_wide {
            _ if self.is(OPEN) => self.columns(),
            None => self.text_len.into(),
            // A wide character that did not fit has left a blank that is no part of the line.
            Some(wide) => self.columns() - usize::from(wide && self.is(ENDS_BLANK)),
        }
    }

    /// Whether it is a whole row of a screen this wide.
    pub(super) fn is_row_of(self, columns: usize) -> bool {
        self.columns() == columns && !self.is(PARTIAL)
    }

    /// This record, marked as holding `columns` columns of a line that goes on.
    pub(super) fn opened(self, columns: usize) -> Self {
        Self { info: self.info & !(COLUMNS | ENDS_BLANK) | OPEN | PARTIAL | columns as u32, ..self }
    }

    /// How full its first row was before it, when its line was last laid out for a new width.
    pub(super) fn indent(self) -> Option<usize> {
        ((self.info >> INDENT_SHIFT) as usize).checked_sub(1)
    }

    pub(super) fn with_indent(self, indent: usize) -> Self {
        Self {
            info: self.info & ((1 << INDENT_SHIFT) - 1) | (indent as u32 + 1) << INDENT_SHIFT,
            ..self
        }
    }
}

impl<'a> Records<'a> {
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn at(self, start: usize) -> Option<Record> {
        (start < self.ring.len).then(|| {
            let [first, info] = self.ring.two_words(self.bytes, start);
            let end = start + (first & ((1 << LENGTH_BITS) - 1)) as usize;
            Record { start, end, info, text_len: (first >> LENGTH_BITS) as u16 }
        })
    }

    pub(super) fn before(self, end: usize) -> Option<Record> {
        self.at(end - self.ring.word(self.bytes, end.checked_sub(TRAILER_BYTES)?) as usize)
    }

    /// The glyphs that the record stores. Blanks at the row's end may be missing.
    pub(super) fn glyphs(self, record: Record) -> Glyphs<'a> {
        Glyphs::new(self.ring, self.bytes, record.start + HEADER_BYTES..record.end - TRAILER_BYTES)
    }

    /// The record before this one in its line.
    pub(super) fn earlier_part(self, record: Record) -> Option<Record> {
        record.is(CONTINUES).then(|| self.before(record.start))?
    }

    /// The record after this one in its line.
    #[inline]
    pub(super) fn later_part(self, record: Record) -> Option<Record> {
        self.at(record.end).filter(|next| next.is(CONTINUES))
    }

    pub(super) fn starts_wide(self, record: Record) -> bool {
        self.glyphs(record).next().is_some_and(|glyph| glyph.wide)
    }

    /// The columns that belong to the line, where the next record tells whether the line goes on.
    #[inline]
    pub(super) fn stored_line_len(self, record: Record) -> usize {
        let is_after_gap = |next| record.is(ENDS_BLANK) && self.starts_wide(next);
        record.line_len(self.later_part(record).map(is_after_gap))
    }
}
