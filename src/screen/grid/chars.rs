//! The text of some cells, read without making glyphs.

use super::{Cell, Content, GridCell, marks};
use crate::screen::Glyph;

/// Gives each character with its marks, and a space for an empty cell.
#[derive(Clone, Copy)]
pub(in crate::screen) struct CellChars<'a> {
    cells: &'a [GridCell],
    pool: &'a [Cell],
    /// How many characters of the first cell have been given.
    given: u8,
    are_simple: bool,
}

impl<'a> CellChars<'a> {
    /// `all` is the union of their contents' bits.
    #[inline]
    pub(in crate::screen) fn new(cells: &'a [GridCell], pool: &'a [Cell], all: Content) -> Self {
        Self { cells, pool, given: 0, are_simple: all.is_simple() }
    }

    /// The text, if it is all ASCII and fits in `buffer`.
    #[inline]
    pub(in crate::screen) fn to_ascii(self, buffer: &mut [u8]) -> Option<&[u8]> {
        let (text, style) = (buffer.get_mut(..self.cells.len())?, self.cells.first()?.style());
        let ((blocks, rest), (cell_blocks, cells)) = (text.as_chunks_mut(), self.cells.as_chunks());
        for (block, cells) in blocks.iter_mut().zip(cell_blocks) {
            *block = GridCell::read_ascii(cells, style)?.map(|byte| byte.max(b' '));
        }
        for (byte, cell) in rest.iter_mut().zip(cells) {
            *byte = cell.content().ascii()?.max(b' ');
        }
        Some(text)
    }

    #[inline]
    pub(in crate::screen) fn glyphs(&self) -> impl Iterator<Item = Glyph> + Clone + use<'a> {
        marks::glyphs(self.pool, self.cells)
    }
}

impl Iterator for CellChars<'_> {
    type Item = char;

    #[inline(always)]
    fn next(&mut self) -> Option<char> {
        loop {
            let (cell, rest) = self.cells.split_first()?;
            let content = cell.content();
            if content.is_simple() {
                self.cells = rest;
                return Some(content.simple_char());
            } else if content.has_marks() {
                if let Some(character) = marked_char(self.pool, content, self.given) {
                    self.given += 1;
                    return Some(character);
                }
                self.given = 0;
            } else if content.is_wide() {
                self.cells = rest.get(1..).unwrap_or_default();
                return Some(char::from_u32(content.code()).unwrap_or(' '));
            } else if !content.is_right_half() {
                self.cells = rest;
                return Some(char::from_u32(content.code()).unwrap_or(' '));
            }
            self.cells = rest;
        }
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, char) -> B>(mut self, mut sum: B, mut step: F) -> B {
        let simple = |cell: &GridCell| cell.content().simple_char();
        match self.cells {
            [cell] if self.are_simple => step(sum, simple(cell)),
            cells if self.are_simple => cells.iter().map(simple).fold(sum, step),
            _ => {
                let mut batch = [' '; 32];
                loop {
                    if !crate::BARE_METAL && self.given == 0 {
                        let (len, rest) = unmarked_chars(self.cells, &mut batch);
                        self.cells = rest;
                        sum = batch[..len].iter().copied().fold(sum, &mut step);
                    }
                    let Some(character) = self.next() else { return sum };
                    sum = step(sum, character);
                }
            }
        }
    }
}

/// Fills `batch` from the cells before the first that has marks. Returns the number of characters, and the
/// cells that are left. No branch tells narrow from wide, since mixed scripts would mispredict it.
#[inline(never)]
fn unmarked_chars<'a>(mut cells: &'a [GridCell], batch: &mut [char]) -> (usize, &'a [GridCell]) {
    let mut len = 0;
    while let (Some(slot), [cell, rest @ ..]) = (batch.get_mut(len), cells)
        && !cell.content().has_marks()
    {
        *slot = char::from_u32(cell.content().code().max(b' '.into())).unwrap_or(' ');
        len += usize::from(!cell.content().is_right_half());
        cells = rest;
    }
    (len, cells)
}

/// It is not inlined, so that each user of the characters holds only the common cases.
#[inline(never)]
fn marked_char(pool: &[Cell], content: Content, index: u8) -> Option<char> {
    marks::char_at(pool, content, index.into())
}
