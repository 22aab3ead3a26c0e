//! A display in memory.

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

pub struct Framebuffer<C = Rgb888> {
    pub size: Size,
    pub pixels: Vec<C>,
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
        Self::with_pixels(screen, font, Rgb888::new(1, 2, 3))
    }

    /// What it shows.
    pub fn picture(&self) -> Vec<[u8; 3]> {
        let (above, below) = self.pixels.split_at((self.top * self.size.width) as usize);
        below.iter().chain(above).map(|color| [color.r(), color.g(), color.b()]).collect()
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

impl<C: PixelColor> Framebuffer<C> {
    pub fn with_pixels(screen: glasstty::screen::Size, font: &MonoFont<'_>, color: C) -> Self {
        let size =
            font.character_size.component_mul(Size::new(screen.columns.into(), screen.rows.into()));
        let pixels = vec![color; (size.width * size.height) as usize];
        Self { size, pixels, budget: usize::MAX, windows: 0, top: 0 }
    }

    pub fn scroll_to(&mut self, top: u32) -> Result<(), &'static str> {
        assert!(top < self.size.height.max(1));
        self.budget.checked_sub(1).map(|_| self.top = top).ok_or(FAILED)
    }
}

const FAILED: &str = "the display failed";

impl<C> OriginDimensions for Framebuffer<C> {
    fn size(&self) -> Size {
        self.size
    }
}

impl<C: PixelColor> DrawTarget for Framebuffer<C> {
    type Color = C;
    type Error = &'static str;

    fn draw_iter<I: IntoIterator<Item = Pixel<C>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Self::Error> {
        let area = |point: Point| Rectangle::new(point, Size::new_equal(1));
        pixels.into_iter().try_for_each(|Pixel(point, color)| self.fill_solid(&area(point), color))
    }

    fn fill_contiguous<I>(&mut self, area: &Rectangle, colors: I) -> Result<(), Self::Error>
    where
        I: IntoIterator<Item = C>,
    {
        assert_eq!(self.bounding_box().intersection(area), *area, "it is outside the display");
        self.windows += 1;
        let (mut colors, width) = (colors.into_iter(), area.size.width as usize);
        for y in area.rows() {
            self.budget = self.budget.checked_sub(width).ok_or(FAILED)?;
            let start = y as usize * self.size.width as usize + area.top_left.x as usize;
            self.pixels[start..][..width].fill_with(|| colors.next().unwrap());
        }
        Ok(())
    }
}
