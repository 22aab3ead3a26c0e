//! The pixels of a run of cells, one bit each, gathered so that the display takes them in one window.

use core::convert::Infallible;
use core::ops::Range;

use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::primitives::Rectangle;

/// 80 cells in a 6 by 10 font, or 40 where the stack is small. One more window costs next to nothing.
const BYTES: usize = if cfg!(target_os = "none") { 300 } else { 600 };

/// How cells of one size fit on a canvas.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellLayout {
    pub(super) cell: Size,
    /// The bytes for each row of pixels.
    stride: usize,
    /// The rows of pixels that fit. Only for a huge font is that less than a cell.
    pub(super) band: u32,
    pub(super) cells: u16,
}

impl CellLayout {
    pub(super) const fn new(cell: Size) -> Self {
        let (width, height) = (cell.width as usize, cell.height as usize);
        let one_cell = width.div_ceil(8);
        let (stride, band, cells) = if width == 0 || height == 0 {
            (0, 0, 1)
        } else if one_cell <= BYTES / height {
            (BYTES / height, height, BYTES / height * 8 / width)
        } else {
            (one_cell, if one_cell < BYTES { BYTES / one_cell } else { 1 }, 1)
        };
        Self { cell, stride, band: band as u32, cells: cells as u16 }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Stroke {
    Set,
    Clear,
    Invert,
}

#[repr(align(4))]
pub(super) struct Canvas([u8; BYTES]);

impl Canvas {
    pub(super) const BLANK: Self = Self([0; BYTES]);

    /// The place of the run's `index`th cell. `left` and `rows` say which part of a glyph it takes.
    pub(super) fn slot(
        &mut self,
        layout: &CellLayout,
        index: u16,
        left: u32,
        rows: Range<u32>,
    ) -> Slot<'_> {
        let (start, width) = (u32::from(index) * layout.cell.width, layout.cell.width);
        Slot { bits: &mut self.0, stride: layout.stride, start, left, width, rows }
    }

    /// The pixels of its top left corner, row by row.
    pub(super) fn pixels<C: Copy>(
        &self,
        layout: &CellLayout,
        size: Size,
        [ink, paper]: [C; 2],
    ) -> impl Iterator<Item = C> {
        let stride = layout.stride;
        let mut next_row = 0;
        let mut rows_left = size.height;
        // The bits of the current byte that are still to come lie below a marker bit.
        let (mut bits, mut index, mut left) = (1_u32, 0, 0);
        core::iter::from_fn(move || {
            if bits == 1 {
                if left == 0 {
                    rows_left = rows_left.checked_sub(1)?;
                    index = next_row;
                    next_row += stride;
                    left = size.width;
                }
                let (byte, count) = (self.0.get(index).copied().unwrap_or(0), left.min(8));
                bits = u32::from(byte) & ((1 << count) - 1) | 1 << count;
                index += 1;
                left -= count;
            }
            let is_set = bits & 1 != 0;
            bits >>= 1;
            Some(if is_set { ink } else { paper })
        })
    }

    /// Makes it blank again, after pixels have been set in this much of its top left corner.
    pub(super) fn clear(&mut self, layout: &CellLayout, size: Size) {
        for column in 0..size.width.div_ceil(8) as usize {
            let mut index = column;
            while let Some(byte) = self.0.get_mut(index) {
                *byte = 0;
                index += layout.stride;
            }
        }
    }
}

/// One cell of a canvas. It is drawn on in the coordinates of a glyph, and drops what lies outside.
pub(super) struct Slot<'a> {
    bits: &'a mut [u8],
    stride: usize,
    start: u32,
    left: u32,
    width: u32,
    rows: Range<u32>,
}

impl Slot<'_> {
    /// The rectangle is left, top, width and height.
    pub(super) fn paint(&mut self, [left, top, width, height]: [u32; 4], stroke: Stroke) {
        for y in top..top.saturating_add(height) {
            for x in left..left.saturating_add(width) {
                self.plot(x, y, stroke);
            }
        }
    }

    pub(super) fn fill(&mut self, rectangle: [u32; 4]) {
        self.paint(rectangle, Stroke::Set);
    }

    pub(super) fn plot(&mut self, x: u32, y: u32, stroke: Stroke) {
        let x = x.wrapping_sub(self.left);
        if x >= self.width || !self.rows.contains(&y) {
            return;
        }
        let (x, y) = ((self.start + x) as usize, (y - self.rows.start) as usize);
        if let Some(byte) = self.bits.get_mut(y * self.stride + x / 8) {
            let bit = 1 << (x % 8);
            *byte = match stroke {
                Stroke::Set => *byte | bit,
                Stroke::Clear => *byte & !bit,
                Stroke::Invert => *byte ^ bit,
            };
        }
    }
}

/// Takes a glyph of a font's image into a slot.
pub(super) struct Stamp<'a, 'b> {
    pub(super) slot: &'a mut Slot<'b>,
    /// How far to move it down, which may be negative.
    pub(super) drop: i32,
    pub(super) is_doubled: bool,
}

impl Stamp<'_, '_> {
    fn set(&mut self, x: i32, y: i32) {
        let (x, y) = (x as u32, y.wrapping_add(self.drop) as u32);
        self.slot.plot(x, y, Stroke::Set);
        if self.is_doubled {
            self.slot.plot(x.wrapping_add(1), y, Stroke::Set);
        }
    }
}

impl OriginDimensions for Stamp<'_, '_> {
    fn size(&self) -> Size {
        Size::new_equal(i32::MAX as u32)
    }
}

impl DrawTarget for Stamp<'_, '_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<BinaryColor>>,
    {
        let set = pixels.into_iter().filter(|Pixel(_, color)| color.is_on());
        set.for_each(|Pixel(point, _)| self.set(point.x, point.y));
        Ok(())
    }

    fn fill_contiguous<I>(&mut self, area: &Rectangle, colors: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = BinaryColor>,
    {
        let (mut colors, Point { x: left, y: top }) = (colors.into_iter(), area.top_left);
        for y in top..top + area.size.height as i32 {
            for x in left..left + area.size.width as i32 {
                if colors.next().is_some_and(BinaryColor::is_on) {
                    self.set(x, y);
                }
            }
        }
        Ok(())
    }
}
