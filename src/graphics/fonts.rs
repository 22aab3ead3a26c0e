//! From the look of a cell to its pixels.

use embedded_graphics::image::ImageDrawable;
use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::prelude::{OriginDimensions, Point, Size};
use embedded_graphics::primitives::Rectangle;

use super::canvas::{CellLayout, Slot, Stamp, Stroke};
use super::look::Look;
use super::{shapes, symbols};

#[derive(Clone, Debug)]
pub(super) struct Fonts<'a> {
    pub(super) layout: CellLayout,
    regular: Face<'a>,
    bold: Option<Face<'a>>,
    fallback: Option<Face<'a>>,
    is_studied: bool,
}

impl<'a> Fonts<'a> {
    pub(super) const fn new(font: &'a MonoFont<'a>) -> Self {
        let Size { width, height } = font.character_size;
        Self {
            layout: CellLayout::new(Size::new(width + font.character_spacing, height)),
            regular: Face::new(font),
            bold: None,
            fallback: None,
            is_studied: false,
        }
    }

    pub(super) const fn set_bold(&mut self, font: &'a MonoFont<'a>) {
        self.bold = Some(Face::new(font));
        self.is_studied = false;
    }

    pub(super) const fn set_fallback(&mut self, font: &'a MonoFont<'a>) {
        self.fallback = Some(Face::new(font));
        self.is_studied = false;
    }

    /// Looks up what drawing needs to know of each font. Call it before drawing; the constructor
    /// cannot, since it is `const`.
    pub(super) fn study(&mut self) {
        if !core::mem::replace(&mut self.is_studied, true) {
            self.regular.study();
            self.bold.iter_mut().for_each(Face::study);
            self.fallback.iter_mut().for_each(Face::study);
        }
    }

    #[inline(never)]
    pub(super) fn draw(&self, look: Look, slot: &mut Slot<'_>) {
        let Size { width: cell_width, height } = self.layout.cell;
        let (character, width) = (look.character(), cell_width << u32::from(look.has(Look::WIDE)));
        let is_drawn = character == ' '
            || shapes::draw(character, width, height, slot)
            || self.draw_letter(character, look.has(Look::BOLD), slot)
            || symbols::draw(character, width, height, slot);
        if !is_drawn {
            slot.fill([0, 1, width - 1, height.saturating_sub(2)]);
            slot.paint([1, 2, width.saturating_sub(3), height.saturating_sub(4)], Stroke::Clear);
        }
        if look.has(Look::UNDERLINED) {
            slot.fill([0, height - 1, width, 1]);
        }
        if look.has(Look::STRUCK_THROUGH) {
            slot.fill([0, height / 2, width, 1]);
        }
        if look.has(Look::BAR_CURSOR) {
            slot.paint([0, 0, (cell_width / 4).max(1), height], Stroke::Invert);
        }
        if look.has(Look::UNDERLINE_CURSOR) {
            let thickness = height.div_ceil(8);
            slot.paint([0, height - thickness, width, thickness], Stroke::Invert);
        }
    }

    /// Returns whether a font has the character.
    fn draw_letter(&self, character: char, is_bold: bool, slot: &mut Slot<'_>) -> bool {
        let faces = [
            (self.bold.as_ref().filter(|_| is_bold), false),
            (Some(&self.regular), is_bold),
            (self.fallback.as_ref(), is_bold),
        ];
        for &(face, is_doubled) in &faces {
            if let Some(face) = face
                && let Some(area) = face.area_of(character)
            {
                let drop = self.regular.font.baseline.wrapping_sub(face.font.baseline) as i32;
                let Ok(()) =
                    face.font.image.draw_sub_image(&mut Stamp { slot, drop, is_doubled }, &area);
                return true;
            }
        }
        false
    }
}

/// A font, with what is slow to ask it for: its mapping is a search through all its characters.
#[derive(Clone, Debug)]
struct Face<'a> {
    font: &'a MonoFont<'a>,
    /// The glyph of every character that the font lacks, which is its question mark.
    missing: usize,
    /// The glyph of the space, if the rest of ASCII follows it in order.
    space: Option<usize>,
    glyphs_per_row: u32,
}

impl<'a> Face<'a> {
    const fn new(font: &'a MonoFont<'a>) -> Self {
        Self { font, missing: 0, space: None, glyphs_per_row: 0 }
    }

    fn study(&mut self) {
        let index = |character: char| self.font.glyph_mapping.index(character);
        let space = index(' ');
        let is_in_order =
            (b' '..=b'~').all(|byte| index(byte.into()) == space + usize::from(byte - b' '));
        self.missing = index(char::MAX);
        self.space = is_in_order.then_some(space);
        self.glyphs_per_row =
            self.font.image.size().width.checked_div(self.font.character_size.width).unwrap_or(0);
    }

    /// Where the font's image has the character.
    fn area_of(&self, character: char) -> Option<Rectangle> {
        let index = match (character, self.space) {
            (' '..='~', Some(space)) => space + (character as usize - ' ' as usize),
            _ => Some(self.font.glyph_mapping.index(character))
                .filter(|&index| index != self.missing || character == '?')?,
        } as u32;
        let (row, size) = (index.checked_div(self.glyphs_per_row)?, self.font.character_size);
        let column = index - row * self.glyphs_per_row;
        Some(Rectangle::new(Point::zero() + size.component_mul(Size::new(column, row)), size))
    }
}
