//! Lays a Block's text out in rows.
//!
//! What follows the start of a row does not depend on what came before it, so a layout can begin at
//! any row. For that, a tab stops at the row's end and a label is never split.

use super::source::Reader;
use crate::screen::characters::width;
use crate::screen::{Glyph, MAX_PLAIN_MARKS, RowKind, RowWriter, Style};

const TAB_WIDTH: usize = 8;

/// `^[` for C0 and DEL, and `<9b>` for C1.
pub(super) fn label(character: char) -> Option<heapless::Vec<u8, TAB_WIDTH, u8>> {
    let digit = |value: u8| b"0123456789abcdef"[usize::from(value & 0x0F)];
    match u8::try_from(character).ok()? {
        code @ (..b' ' | 0x7F) => Some([b'^', code ^ 0x40].into()),
        code @ 0x80..0xA0 => Some([b'<', digit(code >> 4), digit(code), b'>'].into()),
        _ => None,
    }
}

/// Iterates over the glyphs of one row.
#[derive(Clone)]
pub(super) struct Layout<'a> {
    reader: Reader<'a>,
    columns: usize,
    column: usize,
    /// The rest of a tab or a label, last character first.
    queued: heapless::Vec<u8, TAB_WIDTH, u8>,
    /// Where the text of the last glyph starts.
    pub(super) glyph_start: usize,
}

impl<'a> Layout<'a> {
    /// `reader` is at the start of a row.
    pub(super) fn new(reader: Reader<'a>, columns: usize) -> Self {
        Self {
            reader,
            columns,
            column: 0,
            queued: heapless::Vec::new(),
            glyph_start: reader.offset,
        }
    }

    pub(super) fn reader(&self) -> Reader<'a> {
        self.reader
    }

    pub(super) fn offset(&self) -> usize {
        self.reader.offset
    }

    /// Goes to the start of the next row, if there is one. A break at the very end starts none.
    pub(super) fn next_row(&mut self) -> bool {
        if self.queued.is_empty() {
            self.column += self.reader.skip_ascii(self.columns - self.column);
        }
        self.by_ref().for_each(drop);
        self.column = 0;
        self.reader.skip_break();
        !self.reader.is_at_end()
    }

    pub(super) fn skip_rows(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.next_row());
    }

    /// Counts this row, and those after it that start before `end`.
    pub(super) fn rows_before(mut self, end: usize) -> usize {
        1 + core::iter::from_fn(|| (self.next_row() && self.offset() < end).then_some(())).count()
    }

    /// At the start of a row: whether the row before has wrapped onto it.
    pub(super) fn continues(&self) -> bool {
        self.reader.clone().back_over(|byte| byte != b'\n' && byte != b'\r')
    }

    /// Puts the row onto the screen, to be watched there, and goes to the next.
    pub(super) fn draw_row(&mut self, writer: &mut RowWriter<'_, '_>) {
        let continues = self.continues();
        writer.begin();
        // An erase is noticed only on a row that has a cell.
        writer.put(&self.next().unwrap_or_else(|| Glyph::blank(Style::PLAIN)));
        self.by_ref().for_each(|glyph| writer.put(&glyph));
        writer.finish(RowKind { continues, is_watched: true });
        self.next_row();
    }

    /// A character with its marks. Marks with nothing to join, or too many, stand on a space.
    #[inline]
    fn cluster(&self, first: char, reader: &mut Reader<'_>) -> Glyph {
        let mut glyph = Glyph::plain(first);
        match if first.is_ascii() { 1 } else { width(first) } {
            0 => {
                glyph = Glyph::plain(' ');
                glyph.push(first.into());
            }
            width => glyph.wide = width == 2 && self.columns > 1,
        }
        while reader.peek_byte().is_some_and(|byte| !byte.is_ascii())
            && glyph.chars().count() <= MAX_PLAIN_MARKS
        {
            let mut ahead = *reader;
            let mark = ahead.next().filter(|&next| !next.is_control() && width(next) == 0);
            if mark.is_none_or(|mark| !glyph.push(mark.into())) {
                break;
            }
            *reader = ahead;
        }
        glyph
    }
}

impl Iterator for Layout<'_> {
    type Item = Glyph;

    #[cfg_attr(not(target_os = "none"), inline)]
    fn next(&mut self) -> Option<Glyph> {
        if self.queued.is_empty() {
            let (mut ahead, room) = (self.reader, self.columns - self.column);
            let character =
                ahead.next().filter(|&next| room > 0 && next != '\n' && next != '\r')?;
            let mut spelt = match label(character) {
                _ if character == '\t' => {
                    let len = (TAB_WIDTH - self.column % TAB_WIDTH).min(room);
                    core::iter::repeat_n(b' ', len).collect()
                }
                Some(label) if label.len() > room && self.column > 0 => return None,
                Some(label) => label,
                None => {
                    let glyph = self.cluster(character, &mut ahead);
                    let column = Some(self.column + usize::from(glyph.width()));
                    self.column = column.filter(|&column| column <= self.columns)?;
                    (self.glyph_start, self.reader) = (self.reader.offset, ahead);
                    return Some(glyph);
                }
            };
            spelt.truncate(room);
            spelt.reverse();
            (self.queued, self.glyph_start, self.reader) = (spelt, self.reader.offset, ahead);
        }
        self.column += 1;
        self.queued.pop().map(|byte| Glyph::plain(byte.into()))
    }
}
