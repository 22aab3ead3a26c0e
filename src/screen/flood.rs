//! A short cut for a flood of plain lines: those that would scroll off within the same read go straight
//! into the scrollback, and never become cells.

use super::{Interpreter, Style};
use crate::scanner::Sink;
use crate::simd;

/// How many rows are looked at before the rest of a read is judged by them.
const SAMPLE_ROWS: usize = 6;

/// Iterates over the texts of the lines that skip the screen.
pub(crate) struct Flood<'a> {
    /// The input after them.
    pub(crate) rest: &'a [u8],
    spare_rows: usize,
    columns: usize,
}

impl<'a> Iterator for Flood<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let (text, rest) = plain_line(self.rest)?;
        self.spare_rows = self.spare_rows.checked_sub(rows_of(text, self.columns))?;
        self.rest = rest;
        Some(text)
    }
}

#[inline]
fn rows_of(text: &[u8], columns: usize) -> usize {
    if text.len() <= columns { 1 } else { text.len().div_ceil(columns) }
}

/// The text of the line that `bytes` start with, and what follows it, if that line has only printable
/// ASCII and ends in CR LF.
#[inline]
fn plain_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (text, rest) = bytes.split_at_checked(simd::ascii_len(bytes))?;
    Some((text, rest.strip_prefix(b"\r\n")?))
}

impl Interpreter<'_> {
    /// If `input` starts with enough plain lines, this moves all rows into the scrollback, and gives the
    /// lines that are to follow them there. The scanner must be between events, and must be given the rest
    /// of the input next, which fills the screen again.
    pub(crate) fn begin_flood<'i>(&mut self, input: &'i [u8]) -> Option<Flood<'i>> {
        let (height, columns) = (self.grid.height(), self.grid.columns);
        if !self.scrolls_plainly() {
            return None;
        }
        // A read mostly starts within a line, whose end is printed as usual.
        let (first, rest) = input.split_at(simd::ascii_len(&input[..input.len().min(4 * columns)]));
        let lines = match rest {
            [b'\r', b'\n', lines @ ..] => lines,
            [b'\n', lines @ ..] if first.is_empty() && self.state.cursor.column == 0 => lines,
            _ => return None,
        };
        let (mut rest, mut rows) = (lines, 0);
        while let Some((text, after)) = plain_line(rest) {
            rows += rows_of(text, columns);
            rest = after;
            // At this rate the whole read would have too few rows to repay the search.
            let expected = rows as u64 * lines.len() as u64;
            if (SAMPLE_ROWS..height).contains(&rows)
                && expected < (lines.len() - rest.len()) as u64 * (height + height / 2) as u64
            {
                return None;
            }
        }
        let spare_rows = rows.checked_sub(height).filter(|&rows| rows > 0)?;
        self.print_ascii(first);
        self.control(b'\r');
        (0..height).for_each(|_| self.scroll_one_row());
        self.state.cursor.row = 0;
        Some(Flood { rest: lines, spare_rows, columns })
    }

    /// Whether the cursor is in the last row, and lines would do nothing but scroll through the whole screen.
    fn scrolls_plainly(&self) -> bool {
        let (state, height) = (&*self.state, self.grid.height());
        state.cursor.row + 1 == height
            && state.region == (0..height)
            && state.pen == Style::PLAIN
            && state.prints_plainly()
            && state.modes.autowrap
            && !(state.diverts_controls || state.in_alternate)
    }
}
