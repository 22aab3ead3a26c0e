//! The text of some cells, read without making glyphs.

use super::{Cell, Content, GridCell, StoredStyle, marks};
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
                for character in &mut self {
                    sum = step(sum, character);
                }
                sum
            }
        }
    }
}

#[cold]
fn marked_char(pool: &[Cell], content: Content, index: u8) -> Option<char> {
    marks::glyph(pool, GridCell::new(content, StoredStyle::PLAIN)).chars().nth(index.into())
}
