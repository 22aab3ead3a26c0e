//! A display in memory.

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;

pub struct Framebuffer {
    pub size: Size,
    pub pixels: Vec<[u8; 3]>,
    /// The pixels that it will still take before it fails.
    pub budget: usize,
}

impl Framebuffer {
    /// It starts out in a colour that no test draws.
    pub fn new(screen: glasstty::screen::Size, font: &MonoFont<'_>) -> Self {
        let size =
            font.character_size.component_mul(Size::new(screen.columns.into(), screen.rows.into()));
        Self {
            size,
            pixels: vec![[1, 2, 3]; (size.width * size.height) as usize],
            budget: usize::MAX,
        }
    }
}

impl OriginDimensions for Framebuffer {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Framebuffer {
    type Color = Rgb888;
    type Error = &'static str;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Self::Error> {
        for Pixel(point, color) in pixels {
            assert!(self.bounding_box().contains(point), "{point} is outside the display");
            self.budget = self.budget.checked_sub(1).ok_or("the display failed")?;
            self.pixels[point.y as usize * self.size.width as usize + point.x as usize] =
                [color.r(), color.g(), color.b()];
        }
        Ok(())
    }
}
