//! Copies a glyph out of a font's image.

use core::hash::{Hash, Hasher};

use embedded_graphics::image::{GetPixel, ImageRaw};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{OriginDimensions, Point, Size};

use super::canvas::Slot;

type Image<'a> = ImageRaw<'a, BinaryColor>;

/// Sets the pixels of this rectangle of the image in the slot, moved down by `drop`.
///
/// Asking an image for each pixel takes longer than all the rest of a drawing. It has no method that
/// lends its bytes, but it shows them to a hasher. Should it ever stop doing so, the slow way is taken.
pub(super) fn copy(image: &Image<'_>, area: &[u32; 4], drop: i32, slot: &mut Slot<'_>) {
    let Size { width, height } = image.size();
    let (pitch, mut is_done) = (width.div_ceil(8) as usize, false);
    image.hash(&mut Viewer(|bytes: &[u8]| {
        if bytes.len().wrapping_sub(pitch * height as usize) < pitch {
            slot.stamp(bytes, pitch, area, drop);
            is_done = true;
        }
    }));
    if !is_done {
        copy_each_pixel(image, area, drop, slot);
    }
}

#[cold]
fn copy_each_pixel(image: &Image<'_>, area: &[u32; 4], drop: i32, slot: &mut Slot<'_>) {
    let [left, top, width, height] = *area;
    for y in 0..height {
        for x in 0..width {
            let pixel = image.pixel(Point::new((left + x) as i32, (top + y) as i32));
            if pixel == Some(BinaryColor::On) {
                slot.fill(x, y.wrapping_add_signed(drop), 1, 1);
            }
        }
    }
}

/// Shows a function each slice of bytes that is hashed, and skips the numbers.
struct Viewer<F>(F);

impl<F: FnMut(&[u8])> Hasher for Viewer<F> {
    fn write(&mut self, bytes: &[u8]) {
        self.0(bytes);
    }

    fn write_u32(&mut self, _: u32) {}

    fn write_usize(&mut self, _: usize) {}

    fn finish(&self) -> u64 {
        0
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use embedded_graphics::mono_font::ascii::FONT_9X15;

    use super::super::canvas::{Canvas, CellLayout};
    use super::*;

    #[test]
    fn both_ways_give_the_same_pixels() {
        let layout = CellLayout::new(Size::new(7, 15));
        for (glyph, drop) in (1..16).zip(-7..) {
            let [fast, slow] = [copy, copy_each_pixel].map(|copy| {
                let mut canvas = Canvas::BLANK;
                let slot = &mut canvas.slot(&layout, glyph, glyph % 3, 0..15);
                copy(&FONT_9X15.image, &[9 * glyph, 30, 9, 15], drop, slot);
                Vec::from_iter(canvas.reader(&layout, Size::new(120, 15)).pixels([true, false]))
            });
            assert!(fast == slow && fast.contains(&true), "{glyph}");
        }
    }
}
