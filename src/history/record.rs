//! A row as bytes: a header, the glyphs, and the record's length again for walking backwards.
//!
//! An ASCII character is its byte, and an empty cell a zero. Any other character or mark takes three
//! bytes, with flags above its code: unlike UTF-8 that can be written without a branch, which mixed
//! scripts would mispredict. No text holds a C0 control, so one of those announces a new style.

use core::hint::select_unpredictable;
use core::ops::Range;

use super::ring::Ring;
use crate::screen::{Cell, Content, Extras, Glyph, Row, Style, extras, marks};
use crate::simd;

/// The two words of a style follow.
const STYLE: u8 = 1;
/// The two words of a style follow, and then the two of its extras: the underline and the link.
const FULL_STYLE: u8 = 2;
/// A character of three bytes: a flag that tells it from ASCII, whether it is wide, whether it is
/// a mark that joins the character before, and its code.
const LONG: u32 = 1 << 23;
const WIDE: u32 = 1 << 22;
const JOINS: u32 = 1 << 21;
const CODE: u32 = JOINS - 1;

/// The length, and a word with the columns and the flags.
pub(super) const HEADER_BYTES: usize = 8;
pub(super) const TRAILER_BYTES: usize = 4;
const VECTOR_BYTES: usize = 32;
const STYLE_BYTES: usize = 9;
const FULL_STYLE_BYTES: usize = 17;
/// A wide character with all its marks.
const LONGEST_GLYPH: usize = 10 * 3 + 1;
const LONGEST_GLYPH_AS_UTF8: usize = 10 * 4;
pub(super) const CHUNK_BYTES: usize = if crate::BARE_METAL { 96 } else { 512 };

const COLUMNS: u32 = (1 << 13) - 1;
pub(super) const CONTINUES: u32 = 1 << 13;
/// The record is no whole row of a screen as wide as its columns.
pub(super) const PARTIAL: u32 = 1 << 14;
/// The line is known to go on, so all the columns belong to it, blank or not.
pub(super) const OPEN: u32 = 1 << 15;
/// The last column is empty, as when a wide character did not fit there.
pub(super) const ENDS_BLANK: u32 = 1 << 16;
/// The bits from here up hold one more than the record's [indent](Record::indent), or zero.
const INDENT_SHIFT: u32 = 17;

/// The header of a record of this length.
pub(super) fn header_bytes(len: usize, info: u32) -> [u8; HEADER_BYTES] {
    (len as u64 | u64::from(info) << 32).to_le_bytes()
}

/// Turns a row's glyphs into bytes, a chunk at a time.
#[derive(Clone, Copy)]
pub(super) struct Encoder<'a> {
    /// Those that are still to come.
    cells: &'a [Cell],
    pool: &'a [Cell],
    style: Style,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(row: &Row<'a>) -> Self {
        Self { cells: row.cells, pool: row.pool, style: Style::PLAIN }
    }

    pub(super) fn is_done(&self) -> bool {
        self.cells.is_empty()
    }

    /// Writes as much as surely fits, and returns its length. The rest of `chunk` is left with anything.
    #[inline]
    pub(super) fn fill(&mut self, chunk: &mut [u8]) -> usize {
        let (Self { mut cells, pool, mut style }, mut len) = (*self, 0);
        while let [cell, rest @ ..] = cells
            && len + FULL_STYLE_BYTES + LONGEST_GLYPH <= chunk.len()
        {
            if cell.style() != style {
                style = cell.style();
                len +=
                    put_style(&mut chunk[len..][..FULL_STYLE_BYTES], extras::resolve(pool, style));
            }
            if cell.content().has_marks() {
                let mut flags = u32::from(cell.content().is_wide()) * WIDE;
                for character in marks::glyph(pool, *cell).chars() {
                    len += put(
                        chunk,
                        len,
                        core::mem::replace(&mut flags, JOINS) | u32::from(character),
                    );
                }
                cells = rest;
                continue;
            }
            // A run in one style. Most are ASCII, which has a loop of its own.
            let is_ascii = |cell: &Cell| cell.content().ascii().is_some() && cell.style() == style;
            if !crate::BARE_METAL {
                let run = copy_ascii_blocks(cells, style, &mut chunk[len..]);
                len += run;
                cells = &cells[run..];
            }
            let mut run = 0;
            for (byte, cell) in
                chunk[len..].iter_mut().zip(cells).take_while(|(_, cell)| is_ascii(cell))
            {
                *byte = cell.content().code() as u8;
                run += 1;
            }
            len += run;
            cells = &cells[run..];
            while let [cell, rest @ ..] = cells
                && !cell.content().has_marks()
                && cell.style() == style
                && len + 4 <= chunk.len()
            {
                len += put_content(chunk, len, cell.content());
                cells = rest;
            }
        }
        self.cells = cells;
        self.style = style;
        len
    }
}

/// Writes a change of style, and returns its size. It is always inlined, since every row that
/// scrolls away passes through here.
#[inline(always)]
fn put_style(bytes: &mut [u8], (style, extras): (Style, Extras)) -> usize {
    let mut put = |at: usize, word: u32| bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
    put(1, style.to_words()[0]);
    put(5, style.to_words()[1]);
    if extras == Extras::NONE {
        bytes[0] = STYLE;
        return STYLE_BYTES;
    }
    put(9, extras.underline);
    put(13, extras.link);
    bytes[0] = FULL_STYLE;
    FULL_STYLE_BYTES
}

/// Copies whole blocks of cells for as long as they are ASCII in this style, and returns how many
/// cells that is. Within a block there is no branch. It is always inlined, as the encoder's inner
/// loop.
#[inline(always)]
fn copy_ascii_blocks(cells: &[Cell], style: Style, bytes: &mut [u8]) -> usize {
    const BLOCK: usize = 8;
    let mut len = 0;
    for (cells, bytes) in cells.as_chunks::<BLOCK>().0.iter().zip(bytes.as_chunks_mut::<BLOCK>().0)
    {
        let Some(ascii) = Cell::read_ascii(cells, style) else { break };
        *bytes = ascii;
        len += BLOCK;
    }
    len
}

/// Writes content without marks, and returns its size: nothing for the right half of a character.
#[inline]
fn put_content(chunk: &mut [u8], at: usize, content: Content) -> usize {
    put(chunk, at, content.code() | (u32::from(content.is_wide()) * WIDE))
        * usize::from(!content.is_right_half())
}

/// Writes a code with its flags, and returns its size.
#[inline]
fn put(chunk: &mut [u8], at: usize, content: u32) -> usize {
    let is_ascii = content < 0x80;
    let word = select_unpredictable(is_ascii, content << 24, (content | LONG) << 8);
    chunk[at..at + 4].copy_from_slice(&word.to_be_bytes());
    select_unpredictable(is_ascii, 1, 3)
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

    /// At most how many columns its text takes, without a look at that. No glyph has fewer bytes than columns.
    pub(super) fn widest_text(self) -> usize {
        let bytes = self.end - self.start - HEADER_BYTES - TRAILER_BYTES;
        if self.is(OPEN) { self.columns() } else { self.columns().min(bytes) }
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
        Glyphs { records: self, unread, style: Style::PLAIN, extras: Extras::NONE }
    }

    /// Its glyphs in this many columns, with blanks for those that it does not store.
    pub(super) fn glyphs_within(
        self,
        record: Record,
        columns: usize,
    ) -> impl Iterator<Item = Glyph> + Clone + use<'a> {
        let (mut glyphs, mut column) = (self.glyphs(record), 0);
        core::iter::from_fn(move || {
            let glyph = (column < columns).then(|| glyphs.next_or_blank())?;
            column += usize::from(glyph.width());
            Some(glyph)
        })
    }

    /// The record before this one in its line.
    pub(super) fn earlier_part(self, record: Record) -> Option<Record> {
        record.is(CONTINUES).then(|| self.before(record.start))?
    }

    pub(super) fn starts_wide(self, record: Record) -> bool {
        self.glyphs(record).next().is_some_and(|glyph| glyph.wide)
    }

    /// The columns up to the last character.
    pub(super) fn text_len(self, record: Record) -> usize {
        let unread = self.glyphs(record).unread;
        let stretch = self.ring.stretch(self.bytes, unread.clone());
        if !crate::BARE_METAL && stretch.len() == unread.len() {
            return text_len(stretch);
        }
        let (mut column, mut len) = (0, 0);
        for glyph in self.glyphs(record) {
            column += usize::from(glyph.width());
            len = if glyph.is_empty() { len } else { column };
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

    /// The columns that belong to the line, where the next record tells whether the line goes on.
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
    extras: Extras,
}

impl<'a> Glyphs<'a> {
    /// Takes up to `most` of the next glyphs, if they are ASCII without marks, in the style of the
    /// last. It may leave any of them to `next`.
    #[inline]
    pub(super) fn take_ascii(&mut self, most: usize) -> &'a [u8] {
        if crate::BARE_METAL {
            return &[];
        }
        let Records { ring, bytes } = self.records;
        // Looking past the record's end lets the vector search run at its full width.
        let stretch = ring.stretch(bytes, self.unread.start..ring.len);
        let stretch = &stretch[..stretch.len().min(self.unread.len().min(most) + VECTOR_BYTES)];
        let mut len = simd::ascii_len(stretch).min(self.unread.len()).min(most);
        if len < self.unread.len() && stretch.get(len).is_none_or(|&byte| is_mark(byte)) {
            len = len.saturating_sub(1);
        }
        self.unread.start += len;
        &stretch[..len]
    }

    /// Takes whole glyphs that start within `most` columns, as far as they lie together in memory and
    /// fit `buffer`. Returns their text, with a space for an empty cell, and their columns.
    pub(super) fn take_text<'b>(&mut self, most: usize, buffer: &'b mut [u8]) -> (&'b str, usize) {
        let stretch = self.records.ring.stretch(self.records.bytes, self.unread.clone());
        // A glyph that the ring's end may have cut is left to `next`.
        let margin =
            if stretch.len() < self.unread.len() { LONGEST_GLYPH + FULL_STYLE_BYTES } else { 0 };
        let mut rest = stretch;
        let mut len = 0;
        let mut columns = 0;
        while let [first, after @ ..] = rest {
            let has_room = len + LONGEST_GLYPH_AS_UTF8 <= buffer.len();
            if !is_mark(*first) && (columns >= most || rest.len() <= margin || !has_room) {
                break;
            }
            rest = match (*first, after) {
                (STYLE | FULL_STYLE, _) => {
                    let word = |at: usize| {
                        after[at..].first_chunk().map_or(0, |word| u32::from_le_bytes(*word))
                    };
                    &rest[self.take_style(*first, word)..]
                }
                (0x80.., [second, third, after @ ..]) => {
                    let word = u32::from_be_bytes([0, *first, *second, *third]);
                    len += char::from_u32(word & CODE)
                        .unwrap_or(' ')
                        .encode_utf8(&mut buffer[len..])
                        .len();
                    columns += usize::from(word & JOINS == 0) + usize::from(word & WIDE != 0);
                    after
                }
                _ => {
                    buffer[len] = b' '.max(*first);
                    len += 1;
                    columns += 1;
                    after
                }
            };
        }
        self.unread.start += stretch.len() - rest.len();
        (simdutf8::basic::from_utf8(&buffer[..len]).unwrap_or_default(), columns)
    }

    /// The next glyph, and after the last one blanks.
    pub(super) fn next_or_blank(&mut self) -> Glyph {
        self.next().unwrap_or_else(|| Glyph::blank(Style::PLAIN))
    }

    /// Reads a change of style from the words after its first byte, and returns its size.
    #[inline]
    fn take_style(&mut self, first: u8, word: impl Fn(usize) -> u32) -> usize {
        self.style = Style::from_words([word(0), word(4)]);
        if first == STYLE {
            self.extras = Extras::NONE;
            return STYLE_BYTES;
        }
        self.extras = Extras { underline: word(8), link: word(12) };
        FULL_STYLE_BYTES
    }

    fn peek(&self) -> Option<u8> {
        let offset = self.unread.clone().next()?;
        Some(self.records.ring.byte(self.records.bytes, offset))
    }

    /// Reads the next character, as its code with its flags.
    #[inline]
    fn character(&mut self) -> Option<u32> {
        let first = self.byte()?;
        Some(if first < 0x80 { first } else { first << 16 | self.byte()? << 8 | self.byte()? })
    }

    fn byte(&mut self) -> Option<u32> {
        let byte = self.peek()?;
        self.unread.start += 1;
        Some(byte.into())
    }
}

impl Iterator for Glyphs<'_> {
    type Item = Glyph;

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn next(&mut self) -> Option<Glyph> {
        if let first @ (STYLE | FULL_STYLE) = self.peek()? {
            let (Records { ring, bytes }, words) = (self.records, self.unread.start + 1);
            self.unread.start += self.take_style(first, |at| ring.word(bytes, words + at));
        }
        let first = self.character()?;
        let mut glyph = Glyph::new(first & CODE, self.style, first & WIDE != 0);
        glyph.extras = self.extras;
        while self.peek().is_some_and(is_mark) {
            glyph.push(self.character()? & CODE);
        }
        Some(glyph)
    }
}

/// Whether the character that starts with this byte joins the one before.
fn is_mark(byte: u8) -> bool {
    u32::from(byte) << 16 & (LONG | JOINS) == LONG | JOINS
}

/// [`Records::text_len`] for a record's glyphs that lie together in memory.
fn text_len(mut bytes: &[u8]) -> usize {
    let (mut column, mut len) = (0, 0);
    while let Some(&first) = bytes.first() {
        let (size, width) = match first {
            STYLE => (STYLE_BYTES, 0),
            FULL_STYLE => (FULL_STYLE_BYTES, 0),
            0 => (1, 1),
            0x80.. => {
                (3, usize::from(!is_mark(first)) + usize::from(u32::from(first) << 16 & WIDE != 0))
            }
            _ => [simd::ascii_len(bytes).max(1); 2].into(),
        };
        bytes = bytes.get(size..).unwrap_or_default();
        column += width;
        len = if first > FULL_STYLE { column } else { len };
    }
    len
}
