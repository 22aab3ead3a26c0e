//! The fast way for text beyond ASCII: each character is decoded straight into its cells.
//! `print_any` is its plain twin, which bare metal and the rare modes use.

use super::Interpreter;
use super::grid::{Content, GridCell, StoredStyle};
use super::width::{common_width, width};

impl Interpreter<'_> {
    /// The screen has two columns or more, and is neither inserting nor drawing lines.
    #[inline(never)]
    pub(super) fn print_unicode(&mut self, mut text: &str) {
        let pen = self.pen();
        loop {
            let (cursor, mut rest) = (self.state.cursor, text.as_bytes());
            let blank = GridCell::new(Content::NONE, pen);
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
///
/// Characters of one kind tend to follow each other, so the common kinds have short loops of their own.
#[inline(always)]
fn fill(cells: &mut [GridCell], text: &mut &[u8], pen: StoredStyle) -> usize {
    let (room, mut cells) = (cells.len(), cells);
    loop {
        while let Some((bytes, rest)) = text.split_first_chunk::<6>()
            && starts_ideograph(bytes[0])
            && starts_ideograph(bytes[3])
            && cells.len() >= 4
        {
            let (pair, after) = cells.split_at_mut(4);
            cells = after;
            for (cells, bytes) in pair.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0) {
                *cells = wide(join_three(bytes), pen);
            }
            *text = rest;
        }
        let (code, rest) = match **text {
            [lead @ 0xE0..0xF0, second, third, ref rest @ ..] => {
                let bytes = &[lead, second, third];
                if is_line(bytes) && !cells.is_empty() {
                    let count = take_lines(cells, text, pen);
                    cells = &mut cells[count..];
                    *text = &text[3 * count..];
                    continue;
                }
                (join_three(bytes), rest)
            }
            [..0x80, ..] if !cells.is_empty() => {
                let count = take_ascii(cells, text, pen);
                cells = &mut cells[count..];
                *text = &text[count..];
                continue;
            }
            [lead @ 0x80..0xE0, second, ref rest @ ..] => {
                (join(u32::from(lead & 0x1F), second), rest)
            }
            [lead @ 0xF0..=0xFF, second, third, fourth, ref rest @ ..] => {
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
                *cell = GridCell::new(Content::of_code(code, false), pen);
                after
            }
            (2, [left, right, after @ ..]) => {
                [*left, *right] = wide(code, pen);
                after
            }
            (_, left) => return room - left.len(),
        };
        *text = rest;
    }
}

/// Writes the ASCII that `text` starts with, as far as it fits, and counts it.
#[inline(always)]
fn take_ascii(cells: &mut [GridCell], text: &[u8], pen: StoredStyle) -> usize {
    let (room, mut count) = (cells.len().min(text.len()), 0);
    let (cells, text) = (&mut cells[..room], &text[..room]);
    while let Some(bytes) = text[count..].first_chunk::<8>()
        && u64::from_ne_bytes(*bytes) & 0x8080_8080_8080_8080 == 0
    {
        GridCell::write_ascii(&mut cells[count..], bytes, pen);
        count += 8;
    }
    while let Some(&byte @ ..0x80) = text.get(count) {
        cells[count] = GridCell::new(byte.into(), pen);
        count += 1;
    }
    count
}

/// Writes the [lines and blocks](is_line) that `text` starts with, as far as they fit, and counts them.
#[inline(always)]
fn take_lines(cells: &mut [GridCell], text: &[u8], pen: StoredStyle) -> usize {
    let mut count = 0;
    for (cell, bytes) in cells.iter_mut().zip(text.as_chunks().0) {
        if !is_line(bytes) {
            break;
        }
        *cell = GridCell::new(Content::of_code(join_three(bytes), false), pen);
        count += 1;
    }
    count
}

/// From U+2500 to U+25BF: lines, blocks and the first shapes, which are all narrow.
#[inline]
pub(super) fn is_line(bytes: &[u8; 3]) -> bool {
    matches!(bytes, [0xE2, 0x94..=0x96, _])
}

/// From U+4000 to U+9FFF, or from U+B000 to U+CFFF. That is most Chinese and Hangul, and all of it is wide.
#[inline]
fn starts_ideograph(lead: u8) -> bool {
    const STARTS: [bool; 256] = {
        let (mut starts, mut lead) = ([false; 256], 0xE4);
        while lead <= 0xEC {
            starts[lead] = lead != 0xEA;
            lead += 1;
        }
        starts
    };
    STARTS[usize::from(lead)]
}

#[inline]
fn wide(code: u32, pen: StoredStyle) -> [GridCell; 2] {
    [GridCell::new(Content::of_code(code, true), pen), GridCell::new(Content::RIGHT_HALF, pen)]
}

/// The code of a valid character of three bytes.
#[inline]
pub(super) fn join_three(&[lead, second, third]: &[u8; 3]) -> u32 {
    // The bits that mark each byte's place add up to a constant.
    (u32::from(lead) << 12) + (u32::from(second) << 6) + u32::from(third) - 0xE_2080
}

/// Adds the six bits of a continuation byte.
#[inline]
fn join(code: u32, byte: u8) -> u32 {
    code << 6 | u32::from(byte & 0x3F)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_bytes_tell_the_code_and_the_width() {
        for character in '\u{800}'..='\u{FFFF}' {
            let mut bytes = [0; 3];
            character.encode_utf8(&mut bytes);
            assert_eq!(join_three(&bytes), u32::from(character));
            assert!(!is_line(&bytes) || width(character) == 1, "{character:?}");
            assert!(!starts_ideograph(bytes[0]) || width(character) == 2, "{character:?}");
        }
    }
}
