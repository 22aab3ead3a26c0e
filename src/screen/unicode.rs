//! The fast way for text beyond ASCII: each character is decoded straight into its cells.
//! `print_any` is its plain twin, which bare metal and the rare modes use.

use super::Style;
use super::characters::{common_width, width};
use super::grid::{Cell, Content};
use super::state::Live;

impl Live<'_> {
    /// The screen has two columns or more, and is neither inserting nor drawing lines.
    #[inline(never)]
    pub(super) fn print_unicode(&mut self, mut text: &str) {
        let pen = self.state.pen;
        loop {
            let (cursor, mut rest) = (self.state.cursor, text.as_bytes());
            let blank = Cell::new(Content::NONE, pen);
            self.state.cursor.column +=
                self.grid.write_from(cursor.row, cursor.column, blank, |cells| {
                    fill(cells, &mut rest, pen)
                });
            text = &text[text.len() - rest.len()..];
            // What has stopped it is the end of the text, a mark or the end of the row.
            let Some(next) = text.chars().next() else { return };
            match width(next) {
                0 => self.add_mark(next),
                width if self.make_room(width) => continue,
                _ => {}
            }
            text = &text[next.len_utf8()..];
        }
    }
}

/// Takes characters from valid UTF-8 until one is a mark or does not fit. Returns the cells written.
#[inline(always)]
fn fill(cells: &mut [Cell], text: &mut &[u8], pen: Style) -> usize {
    let (room, mut cells) = (cells.len(), cells);
    loop {
        while let Some(codes) = text.first_chunk().and_then(two_ideographs)
            && cells.len() >= 4
        {
            let pair;
            (pair, cells) = cells.split_at_mut(4);
            for (cells, code) in pair.as_chunks_mut().0.iter_mut().zip(codes) {
                *cells = [Content::of_code(code, true), Content::RIGHT_HALF]
                    .map(|content| Cell::new(content, pen));
            }
            *text = &text[6..];
        }
        let (code, rest) = match **text {
            [lead @ 0xE0..0xF0, second, third, ref rest @ ..] => {
                (join(join(u32::from(lead & 0x0F), second), third), rest)
            }
            [ascii @ ..0x80, ref rest @ ..] => (ascii.into(), rest),
            [lead @ ..0xE0, second, ref rest @ ..] => (join(u32::from(lead & 0x1F), second), rest),
            [lead, second, third, fourth, ref rest @ ..] => {
                (join(join(join(u32::from(lead & 0x07), second), third), fourth), rest)
            }
            _ => return room - cells.len(),
        };
        let width = match common_width(code) {
            0 => char::from_u32(code).map_or(0, width),
            width => width,
        };
        cells = match (width, cells) {
            (1, [cell, after @ ..]) => {
                *cell = Cell::new(Content::of_code(code, false), pen);
                after
            }
            (2, [left, right, after @ ..]) => {
                *left = Cell::new(Content::of_code(code, true), pen);
                *right = Cell::new(Content::RIGHT_HALF, pen);
                after
            }
            (_, left) => return room - left.len(),
        };
        *text = rest;
    }
}

/// The codes of the first two characters, if both are from U+4000 to U+9FFF or from U+B000 to U+CFFF.
/// That is most Chinese and Hangul, and all of it is wide, so the first bytes tell without a table.
#[inline(always)]
fn two_ideographs(bytes: &[u8; 6]) -> Option<[u32; 2]> {
    let is_ideograph = |lead: u8| matches!(lead, 0xE4..=0xE9 | 0xEB | 0xEC);
    let code = |at: usize| join(join(u32::from(bytes[at] & 0x0F), bytes[at + 1]), bytes[at + 2]);
    (is_ideograph(bytes[0]) & is_ideograph(bytes[3])).then(|| [code(0), code(3)])
}

/// Adds the six bits of a continuation byte.
#[inline(always)]
fn join(code: u32, byte: u8) -> u32 {
    code << 6 | u32::from(byte & 0x3F)
}
