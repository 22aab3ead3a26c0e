//! Lays a Block's text out in rows.
//!
//! What follows the start of a row does not depend on what came before it, so a layout can begin at
//! any row. For that, a tab stops at the row's end, and a *label*, the visible spelling of a
//! control character, is never split.

use super::source;
use crate::protocol::PrefixReader;
use crate::screen::width::width;
use crate::screen::{Glyph, MAX_PLAIN_MARKS, RowKind, RowWriter, Style};

const TAB_WIDTH: u16 = 8;

/// Up to eight ASCII characters, the first in the lowest byte. It iterates over them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spelling(u64);

impl Spelling {
    pub(crate) fn len(self) -> u16 {
        self.count() as u16
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn of(characters: [u8; 4]) -> Self {
        Self(u32::from_le_bytes(characters).into())
    }

    fn first(self, len: u16) -> Self {
        let mut bytes = self.0.to_le_bytes();
        bytes.iter_mut().skip(len.into()).for_each(|byte| *byte = 0);
        Self(u64::from_le_bytes(bytes))
    }
}

impl Iterator for Spelling {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        let byte = self.0 as u8;
        self.0 >>= u8::BITS;
        (byte != 0).then_some(byte.into())
    }
}

/// The label of a control character, such as `^[` for C0 and DEL, and `<9b>` for C1.
pub(crate) fn label(character: char) -> Option<Spelling> {
    let digit = |value: u8| b"0123456789abcdef"[usize::from(value & 0x0F)];
    match u8::try_from(character).ok()? {
        code @ (..b' ' | 0x7F) => Some(Spelling::of([b'^', code ^ 0x40, 0, 0])),
        code @ 0x80..0xA0 => Some(Spelling::of([b'<', digit(code >> 4), digit(code), b'>'])),
        _ => None,
    }
}

/// A Block's text, with the code that lays it out if it is styled.
pub(crate) type Reader<'a> = source::Reader<'a, &'static StyledLayout>;

/// A table of functions, so that only the users of styled Blocks link them.
#[derive(Debug)]
pub(crate) struct StyledLayout {
    pub(crate) start: fn(Reader<'_>, usize) -> Layout<'_>,
    pub(crate) next_glyph: fn(&mut Layout<'_>) -> Option<Glyph>,
    pub(crate) next_row: fn(&mut Layout<'_>),
}

/// Iterates over the glyphs of one row.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub(crate) reader: Reader<'a>,
    pub(crate) pen: Pen,
    /// Where the text of the last glyph starts.
    pub(crate) glyph_start: usize,
    /// For a styled Block: what is left of the row's prefix, and where the row's text ends.
    pub(crate) prefix: PrefixReader,
    pub(crate) row_end: usize,
}

/// Turns characters into the glyphs of a row, as far as they fit.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub(crate) columns: u16,
    pub(crate) column: u16,
    /// The rest of a tab or a label.
    pub(crate) queued: Spelling,
}

/// What a [`Pen`] reads. A copy of it looks ahead.
pub(crate) trait Characters: Iterator<Item = char> + Copy {
    /// A cheap test that lets most glyphs end without looking ahead.
    fn may_be_at_mark(&mut self) -> bool;
}

impl Characters for Reader<'_> {
    #[inline]
    fn may_be_at_mark(&mut self) -> bool {
        self.peek_byte().is_some_and(|byte| !byte.is_ascii())
    }
}

impl<'a> Layout<'a> {
    /// A layout from `reader`, which must be at the start of a row.
    pub(crate) fn new(reader: Reader<'a>, columns: usize) -> Self {
        match reader.styled {
            Some(styled) => (styled.start)(reader, columns),
            None => Self::plain(reader, columns),
        }
    }

    #[inline]
    pub(crate) fn plain(reader: Reader<'a>, columns: usize) -> Self {
        Self {
            reader,
            pen: Pen { columns: columns as u16, column: 0, queued: Spelling::default() },
            glyph_start: reader.offset,
            prefix: PrefixReader::END,
            row_end: 0,
        }
    }

    pub(crate) fn offset(&self) -> usize {
        self.reader.offset
    }

    /// Goes to the start of the next row, if there is one. A break at the very end starts none.
    pub(crate) fn next_row(&mut self) -> bool {
        match self.reader.styled {
            Some(styled) => (styled.next_row)(self),
            None => {
                self.skip_what_fits();
                self.pen.column = 0;
                self.reader.skip_break();
            }
        }
        !self.reader.is_at_end()
    }

    pub(crate) fn skip_rows(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.next_row());
    }

    /// Counts this row, and those after it that start before `end`.
    pub(crate) fn rows_before(mut self, end: usize) -> usize {
        1 + core::iter::from_fn(|| (self.next_row() && self.offset() < end).then_some(())).count()
    }

    /// At the start of a row: whether the row before has wrapped onto it.
    pub(crate) fn continues(&self) -> bool {
        self.reader.clone().back_over(|byte| byte != b'\n' && byte != b'\r')
    }

    /// Puts the row onto the screen, and goes to the next. The row is marked as *watched*: the
    /// screen clears that mark when ordinary output changes the row. Every write sets the row's flags
    /// anyway, so finding an overwritten Block costs ordinary output nothing.
    pub(crate) fn draw_row(&mut self, writer: &mut RowWriter<'_, '_>) {
        let continues = self.continues();
        writer.begin();
        // An erase is noticed only on a row that has a cell.
        writer.put(&self.next().unwrap_or_else(|| Glyph::blank(Style::PLAIN)));
        self.by_ref().for_each(|glyph| writer.put(&glyph));
        writer.finish(RowKind { continues, is_watched: true, ..RowKind::default() });
        self.next_row();
    }

    /// Steps over the rest of the row as plain text would have it.
    #[inline]
    pub(crate) fn skip_what_fits(&mut self) {
        loop {
            if self.pen.queued.is_empty() {
                self.pen.column += self.reader.skip_ascii(self.pen.room().into()) as u16;
            }
            if self.next_plain().is_none() {
                return;
            }
        }
    }

    /// Takes the next glyphs of a plain Block at once, as far as they are ASCII and lie together in memory.
    /// It also says whether they end the row. Bare metal leaves all to `next`, which takes the least flash.
    pub(crate) fn take_ascii(&mut self) -> (&'a [u8], bool) {
        if crate::BARE_METAL || self.reader.styled.is_some() || !self.pen.queued.is_empty() {
            return (&[], false);
        }
        let ascii = self.reader.take_ascii_glyphs(self.pen.room().into());
        self.pen.column += ascii.len() as u16;
        let is_at_break = matches!(self.reader.peek_byte(), None | Some(b'\n' | b'\r'));
        (ascii, is_at_break || self.pen.room() == 0)
    }

    /// The next glyph of the text, without regard to styles and words.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn next_plain(&mut self) -> Option<Glyph> {
        let start = if self.pen.queued.is_empty() { self.reader.offset } else { self.glyph_start };
        let glyph = self.pen.next(&mut self.reader)?;
        self.glyph_start = start;
        Some(glyph)
    }
}

impl Iterator for Layout<'_> {
    type Item = Glyph;

    #[cfg_attr(not(target_os = "none"), inline)]
    fn next(&mut self) -> Option<Glyph> {
        match self.reader.styled {
            Some(styled) => (styled.next_glyph)(self),
            None => self.next_plain(),
        }
    }
}

impl Pen {
    pub(crate) fn room(&self) -> u16 {
        self.columns - self.column
    }

    /// The next glyph of the row. At a line break, or if the glyph does not fit, it gives `None`
    /// and leaves `text` where it is. It is always inlined, since it is the inner loop of every
    /// layout.
    #[inline(always)]
    pub(crate) fn next(&mut self, text: &mut impl Characters) -> Option<Glyph> {
        if self.queued.is_empty() {
            let (mut ahead, room) = (*text, self.room());
            let character =
                ahead.next().filter(|&next| room > 0 && next != '\n' && next != '\r')?;
            let spelt = match label(character) {
                _ if character == '\t' => Spelling(u64::from_le_bytes([b' '; 8]))
                    .first(TAB_WIDTH - self.column % TAB_WIDTH),
                Some(label) if label.len() > room && self.column > 0 => return None,
                Some(label) => label,
                None => {
                    let glyph = self.cluster(character, &mut ahead);
                    let column = Some(self.column + glyph.width());
                    self.column = column.filter(|&column| column <= self.columns)?;
                    *text = ahead;
                    return Some(glyph);
                }
            };
            self.queued = spelt.first(room);
            *text = ahead;
        }
        self.column += 1;
        self.queued.next().map(Glyph::plain)
    }

    /// A character with its combining marks. Marks with nothing to join, or too many, stand on a
    /// space.
    #[inline]
    fn cluster(&self, first: char, text: &mut impl Characters) -> Glyph {
        let mut glyph = Glyph::plain(first);
        match if first.is_ascii() { 1 } else { width(first) } {
            0 => {
                glyph = Glyph::plain(' ');
                glyph.push(first.into());
            }
            width => glyph.wide = width == 2 && self.columns > 1,
        }
        while text.may_be_at_mark() && glyph.chars().count() <= MAX_PLAIN_MARKS {
            let mut ahead = *text;
            let mark = ahead.next().filter(|&next| !next.is_control() && width(next) == 0);
            if mark.is_none_or(|mark| !glyph.push(mark.into())) {
                break;
            }
            *text = ahead;
        }
        glyph
    }
}
