//! A display in memory.

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;

pub struct Framebuffer {
    pub size: Size,
    pub pixels: Vec<[u8; 3]>,
    /// The pixels that it will still take before it fails.
    pub budget: usize,
    /// How many times it has been told where to draw.
    pub windows: usize,
    /// The row of `pixels` that it shows first.
    pub top: u32,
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
            windows: 0,
            top: 0,
        }
    }

    pub fn scroll_to(&mut self, top: u32) -> Result<(), &'static str> {
        assert!(top < self.size.height.max(1));
        self.budget.checked_sub(1).map(|_| self.top = top).ok_or("the display failed")
    }

    /// What it shows.
    pub fn picture(&self) -> Vec<[u8; 3]> {
        let (above, below) = self.pixels.split_at((self.top * self.size.width) as usize);
        [below, above].concat()
    }

    /// The same with a letter for each pixel.
    pub fn sketch(&self) -> Vec<String> {
        let letter = |pixel: &[u8; 3]| match pixel {
            [0, 0, 0] => '.',
            [0xE5, 0xE5, 0xE5] => '#',
            [0xCD, 0, 0] => 'r',
            [0, 0, 9] => 'b',
            _ => '?',
        };
        let line = |row: &[[u8; 3]]| row.iter().map(letter).collect();
        self.picture().chunks(self.size.width as usize).map(line).collect()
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
        self.windows += 1;
        for Pixel(point, color) in pixels {
            assert!(self.bounding_box().contains(point), "{point} is outside the display");
            self.budget = self.budget.checked_sub(1).ok_or("the display failed")?;
            self.pixels[point.y as usize * self.size.width as usize + point.x as usize] =
                [color.r(), color.g(), color.b()];
        }
        Ok(())
    }
}
