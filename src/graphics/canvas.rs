//! The pixels of a run of cells, one bit each, gathered so that the display takes them in one window.
//!
//! A word holds 32 pixels of a row, with the leftmost in its highest bit, as in a font's image. The
//! next word holds those below them, so that a glyph is written into words that follow each other.

use core::ops::Range;

use embedded_graphics::prelude::Size;

/// 80 cells in a 6 by 10 font, or 40 where the stack is small. One more window costs next to nothing.
const WORDS: usize = if cfg!(target_os = "none") { 80 } else { 150 };

/// How cells of one size fit on a canvas.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellLayout {
    pub(super) cell: Size,
    /// The rows of pixels that fit. Only for a huge font is that less than a cell.
    pub(super) band: u32,
    pub(super) cells: u32,
}

impl CellLayout {
    pub(super) const fn new(cell: Size) -> Self {
        let (width, height) = (cell.width as usize, cell.height as usize);
        let one_cell = width.div_ceil(32);
        let (band, cells) = if width == 0 || height == 0 {
            // No band fits, so nothing is drawn.
            (0, 1)
        } else if one_cell <= WORDS / height {
            (height, WORDS / height * 32 / width)
        } else {
            (if one_cell < WORDS { WORDS / one_cell } else { 1 }, 1)
        };
        Self { cell, band: band as u32, cells: cells as u32 }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Stroke {
    Set,
    Clear,
    Invert,
}

pub(super) struct Canvas([u32; WORDS]);

impl Canvas {
    pub(super) const BLANK: Self = Self([0; WORDS]);

    /// The place of the run's `index`th cell. `left` and `rows` say which part of a glyph it takes.
    #[inline]
    pub(super) fn slot(
        &mut self,
        layout: &CellLayout,
        index: u32,
        left: u32,
        rows: Range<u32>,
    ) -> Slot<'_> {
        let (start, width) = (index * layout.cell.width, layout.cell.width);
        Slot { words: &mut self.0, band: layout.band, start, columns: left..left + width, rows }
    }

    /// Reads its top left corner.
    pub(super) fn reader(&self, layout: &CellLayout, size: Size) -> Reader<'_> {
        Reader { words: &self.0, band: layout.band, size, row: 0, column: 0 }
    }
}

/// Goes through a corner of a canvas, row by row.
pub(super) struct Reader<'a> {
    words: &'a [u32; WORDS],
    band: u32,
    size: Size,
    row: u32,
    column: u32,
}

impl Reader<'_> {
    /// The display's driver inlines this iterator into its own loop, so it is small enough for registers.
    #[inline]
    pub(super) fn pixels<C: Copy>(&mut self, [ink, paper]: [C; 2]) -> impl Iterator<Item = C> {
        let (colors, mut bits, mut left) = ([paper, ink], 0, 0);
        core::iter::from_fn(move || {
            left -= 1;
            if left < 0 {
                let (word, count) = self.next_word();
                left = count.checked_sub(1)? as i32;
                bits = word;
            }
            let color = colors[(bits >> 31) as usize];
            bits <<= 1;
            Some(color)
        })
    }

    /// The next word, and how many of its pixels are in the corner. At the end those are none.
    #[inline(never)]
    fn next_word(&mut self) -> (u32, u32) {
        let index = self.column / 32 * self.band + self.row;
        let word = self.words.get(index as usize).filter(|_| self.row < self.size.height);
        let Some(&word) = word else { return (0, 0) };
        let left = self.size.width - self.column;
        if left > 32 {
            self.column += 32;
            return (word, 32);
        }
        self.column = 0;
        self.row += 1;
        (word, left)
    }
}

/// One cell of a canvas. It is drawn on in the coordinates of a glyph, and drops what lies outside.
pub(super) struct Slot<'a> {
    words: &'a mut [u32; WORDS],
    band: u32,
    /// The canvas's column of its first pixel.
    start: u32,
    /// The part of the glyph that it holds.
    columns: Range<u32>,
    rows: Range<u32>,
}

/// The part of a rectangle that lies in one word of each row.
struct Strip<'a> {
    words: &'a mut [u32],
    /// The pixels of a word that come before it, and its own.
    offset: u32,
    width: u32,
}

impl Strip<'_> {
    fn mask(&self) -> u32 {
        u32::MAX << (32 - self.width) >> self.offset
    }
}

impl Slot<'_> {
    /// Changes the pixels of a rectangle.
    #[inline(never)]
    pub(super) fn paint(&mut self, left: u32, top: u32, width: u32, height: u32, stroke: Stroke) {
        let rows = top.max(self.rows.start)..top.saturating_add(height);
        let mut x = left.max(self.columns.start);
        while let Some(strip) = self.strip(x..left + width, rows.clone()) {
            let mask = strip.mask();
            for word in strip.words {
                *word = match stroke {
                    Stroke::Set => *word | mask,
                    Stroke::Clear => *word & !mask,
                    Stroke::Invert => *word ^ mask,
                };
            }
            x += strip.width;
        }
    }

    #[inline(never)]
    pub(super) fn fill(&mut self, left: u32, top: u32, width: u32, height: u32) {
        self.paint(left, top, width, height, Stroke::Set);
    }

    /// Sets the pixels of a glyph, moved down by `drop`. It is this rectangle of an image whose rows
    /// take `pitch` bytes each.
    #[inline]
    pub(super) fn stamp(
        &mut self,
        image: &[u8],
        pitch: usize,
        &[left, top, width, height]: &[u32; 4],
        drop: i32,
    ) {
        let first = drop.max(self.rows.start as i32) as u32;
        let rows = first..drop.wrapping_add_unsigned(height).max(0) as u32;
        let top = (top + first).wrapping_sub(drop as u32) as usize;
        let (mut x, end) = (self.columns.start, width.min(self.columns.end));
        while x < end {
            // A strip also ends where a byte of the image does.
            let skipped = (left + x) % 8;
            let Some(strip) = self.strip(x..end.min(x + 8 - skipped), rows.clone()) else { return };
            let (turn, mask) = (8 + strip.offset - skipped, strip.mask());
            let bytes = image.get(top * pitch + (left + x) as usize / 8..).unwrap_or_default();
            stamp_strip(strip.words, bytes, pitch, turn, mask);
            x += strip.width;
        }
    }

    /// Makes strokes a pixel thicker, except where that would close a gap within the letter, or fill the
    /// last column, which parts it from the next. In a narrow font only the thinnest strokes grow, since a
    /// longer arc would turn `o` into `a`.
    #[inline(never)]
    pub(super) fn embolden(&mut self, is_narrow: bool) {
        for x in self.columns.clone().step_by(32) {
            let room = !(u32::MAX >> (self.columns.end - 1 - x).min(31));
            let column = self.start + (x - self.columns.start);
            let (first, offset) = ((column / 32 * self.band) as usize, column % 32);
            for index in first..first + self.band as usize {
                // The cell may go on in the word to the right.
                let Some([left, rest @ ..]) = self.words.get_mut(index..) else { return };
                let mut none = 0;
                let right = rest.get_mut(self.band as usize - 1).unwrap_or(&mut none);
                let bits = *left << offset | *right >> 1 >> (31 - offset);
                let growing = if is_narrow { bits & !(bits << 1 | bits >> 1) } else { bits };
                let mut bold = bits | growing >> 1 & !(bits << 1) & room;
                // A stroke that has no room on its right grows to the left.
                bold |= (growing & room & !(room << 1)) << 1 & !(bold >> 1);
                *left |= bold >> offset;
                *right |= bold << 1 << (31 - offset);
            }
        }
    }

    /// The first strip of a rectangle that starts neither to the left of the slot nor above it.
    /// `None` if they have no pixel in common.
    #[inline]
    fn strip(&mut self, columns: Range<u32>, rows: Range<u32>) -> Option<Strip<'_>> {
        let column = self.start + (columns.start - self.columns.start);
        let width = columns.end.min(self.columns.end).checked_sub(columns.start + 1)? + 1;
        let height = rows.end.min(self.rows.end).checked_sub(rows.start)?;
        let index = column / 32 * self.band + (rows.start - self.rows.start);
        let words = self.words.get_mut(index as usize..(index + height) as usize)?;
        Some(Strip { words, offset: column % 32, width: width.min(32 - column % 32) })
    }
}

/// Takes every `pitch`th byte into a word, turned to the right and masked. In a function of its own,
/// this loop has a Cortex-M0's few registers to itself.
#[inline(never)]
fn stamp_strip(words: &mut [u32], bytes: &[u8], pitch: usize, turn: u32, mask: u32) {
    let mut index = 0;
    for word in words {
        let Some(&byte) = bytes.get(index) else { return };
        *word |= u32::from(byte).rotate_right(turn) & mask;
        index += pitch;
    }
}

/// Divides by subtraction, for quotients that count a cell's pixels or a font's glyphs. A Cortex-M0 has
/// no instruction for division, and the routine takes 400 bytes. The divisor is not zero.
#[inline(never)]
pub(super) fn small_quotient(mut dividend: u32, divisor: u32) -> u32 {
    let mut quotient = 0;
    while let Some(rest) = dividend.checked_sub(divisor) {
        dividend = rest;
        quotient += 1;
    }
    quotient
}
