//! A number that stands for the text of a line, for telling whether a history holds it twice.

use super::place::identity;
use crate::screen::{Content, GridCell, Row};

/// A hash of a line's text, whatever its styles and wherever it has wrapped. The default is that of a blank line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct LineDigest(u64);

/// The digest is a polynomial in this number, with a coefficient for each cell. It is 2^64 over the golden ratio.
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
/// This many cells are multiplied independently, so that the CPU need not wait for each in turn.
const BLOCK: usize = 8;

impl LineDigest {
    /// Adds the next row of the line. Unless the line `goes_on` after it, the spaces at its end are left out.
    #[inline]
    pub fn add(&mut self, row: &Row<'_>, goes_on: bool) {
        let text_len =
            || row.cells.iter().rposition(GridCell::shows_character).map_or(0, |last| last + 1);
        let cells = if goes_on { row.cells } else { &row.cells[..text_len()] };
        let step = |digest: u64, word: u32| digest.wrapping_mul(BASE).wrapping_add(word.into());
        let (blocks, rest) = cells.as_chunks::<BLOCK>();
        let (mut digest, mut all) = (self.0, Content::NONE);
        let mut add_cell = |digest: u64, cell: &GridCell| {
            all = all.with_bits_of(cell.content());
            step(digest, cell.content().word())
        };
        for block in blocks {
            digest = digest
                .wrapping_mul(BASE.wrapping_pow(BLOCK as u32))
                .wrapping_add(block.iter().fold(0, &mut add_cell));
        }
        digest = rest.iter().fold(digest, add_cell);
        if all.has_marks() {
            // The word of such a cell says where its marks are kept, and not what they are.
            let word = |(column, cell): (usize, &GridCell)| match cell.content().has_marks() {
                true => identity(row, column, cell),
                false => cell.content().word(),
            };
            digest = cells.iter().enumerate().map(word).fold(self.0, step);
        }
        self.0 = digest;
    }
}
