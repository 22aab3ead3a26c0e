//! What the images that draw share.

use core::convert::Infallible;
use core::hint::black_box;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::{DrawTarget, IntoStorage, OriginDimensions, Pixel, Size};
use embedded_graphics::primitives::Rectangle;

/// Takes each pixel as a display's data register would, with one store.
pub struct Display;

impl Display {
    fn send(color: Rgb565) {
        static mut DATA: u16 = 0;
        // SAFETY: there is one thread, and no reference to it.
        unsafe { (&raw mut DATA).write_volatile(color.into_storage()) };
    }

    pub fn scroll(&mut self, top: u32) -> Result<(), Infallible> {
        black_box(top);
        Ok(())
    }
}

impl OriginDimensions for Display {
    fn size(&self) -> Size {
        Size::new(480, 240)
    }
}

impl DrawTarget for Display {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<Rgb565>>,
    {
        pixels.into_iter().for_each(|pixel| Self::send(black_box(pixel).1));
        Ok(())
    }

    fn fill_contiguous<I>(&mut self, area: &Rectangle, colors: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Rgb565>,
    {
        black_box(area);
        colors.into_iter().for_each(Self::send);
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Rgb565) -> Result<(), Infallible> {
        let Size { width, height } = black_box(area).size;
        (0..width * height).for_each(|_| Self::send(color));
        Ok(())
    }
}

/// [`measure`](crate::measure), after the screen has been filled with text and drawn.
pub fn measure(feed_and_draw: &mut dyn FnMut(&[u8]) -> usize) -> ! {
    for _ in 0..24 {
        feed_and_draw(b"The quick brown fox jumps over the dog\r\n");
    }
    crate::measure(feed_and_draw)
}
