//! From the look of a cell to its pixels.

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::prelude::{OriginDimensions, Size};

use super::canvas::{CellLayout, Slot, Stroke, small_quotient};
use super::look::Look;
use super::{image, shapes, symbols};

const BOLD: usize = 0;
const FALLBACK: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Fonts<'a> {
    pub(super) layout: CellLayout,
    /// The bold, the regular and the fallback font, in the order in which they are asked.
    faces: [Option<Face<'a>>; 3],
    baseline: u32,
    is_studied: bool,
}

impl<'a> Fonts<'a> {
    pub(super) const fn new(font: &'a MonoFont<'a>) -> Self {
        let Size { width, height } = font.character_size;
        Self {
            layout: CellLayout::new(Size::new(width + font.character_spacing, height)),
            faces: [None, Some(Face::new(font)), None],
            baseline: font.baseline,
            is_studied: false,
        }
    }

    pub(super) const fn set_bold(&mut self, font: &'a MonoFont<'a>) {
        self.faces[BOLD] = Some(Face::new(font));
        self.is_studied = false;
    }

    pub(super) const fn set_fallback(&mut self, font: &'a MonoFont<'a>) {
        self.faces[FALLBACK] = Some(Face::new(font));
        self.is_studied = false;
    }

    /// Looks up what drawing needs to know of each font. Call it before drawing; the constructor
    /// cannot, since it is `const`.
    pub(super) fn study(&mut self) {
        if !core::mem::replace(&mut self.is_studied, true) {
            self.faces.iter_mut().flatten().for_each(Face::study);
        }
    }

    #[inline(never)]
    pub(super) fn draw(&self, look: Look, slot: &mut Slot<'_>) {
        let Size { width: cell_width, height } = self.layout.cell;
        let (character, width) = (look.character(), cell_width << u32::from(look.has(Look::WIDE)));
        let is_drawn = character == ' '
            || (character >= shapes::FIRST && shapes::draw(character, width, height, slot))
            || self.draw_letter(character, look.has(Look::BOLD), slot)
            || symbols::draw(character, width, height, slot);
        if !is_drawn {
            slot.fill(0, 1, width - 1, height.saturating_sub(2));
            slot.paint(1, 2, width.saturating_sub(3), height.saturating_sub(4), Stroke::Clear);
        }
        if look.has(Look::LINES) {
            self.draw_lines(look, width, slot);
        }
    }

    /// Draws what lies over a character.
    #[inline(never)]
    fn draw_lines(&self, look: Look, width: u32, slot: &mut Slot<'_>) {
        let Size { width: cell_width, height } = self.layout.cell;
        if look.has(Look::UNDERLINED) {
            slot.fill(0, height - 1, width, 1);
        }
        if look.has(Look::STRUCK_THROUGH) {
            slot.fill(0, height / 2, width, 1);
        }
        if look.has(Look::BAR_CURSOR) {
            slot.paint(0, 0, (cell_width / 4).max(1), height, Stroke::Invert);
        }
        if look.has(Look::UNDERLINE_CURSOR) {
            let thickness = height.div_ceil(8);
            slot.paint(0, height - thickness, width, thickness, Stroke::Invert);
        }
    }

    /// Returns whether a font has the character.
    fn draw_letter(&self, character: char, is_bold: bool, slot: &mut Slot<'_>) -> bool {
        for index in usize::from(!is_bold)..self.faces.len() {
            if let Some(face) = &self.faces[index]
                && let Some(area) = face.area_of(character)
            {
                let drop = self.baseline.wrapping_sub(face.font.baseline) as i32;
                image::copy(&face.font.image, &area, drop, slot);
                let is_narrow = self.layout.cell.width < 8;
                // Three strokes side by side fill a narrow cell already.
                let is_full = is_narrow && matches!(character, 'M' | 'N' | 'W' | 'm' | 'w');
                if is_bold && index != BOLD && !is_full {
                    slot.embolden(is_narrow);
                }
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
        Self { font, missing: 0, space: None, glyphs_per_row: 1 }
    }

    fn study(&mut self) {
        let index = |character: char| self.font.glyph_mapping.index(character);
        let space = index(' ');
        let is_in_order =
            (b' '..=b'~').all(|byte| index(byte.into()) == space + usize::from(byte - b' '));
        self.missing = index(char::MAX);
        self.space = is_in_order.then_some(space);
        let width = self.font.character_size.width.max(1);
        self.glyphs_per_row = small_quotient(self.font.image.size().width, width).max(1);
    }

    /// Where the font's image has the character: left, top, width and height.
    fn area_of(&self, character: char) -> Option<[u32; 4]> {
        let index = match (character, self.space) {
            (' '..='~', Some(space)) => space + (character as usize - ' ' as usize),
            _ => Some(self.font.glyph_mapping.index(character))
                .filter(|&index| index != self.missing || character == '?')?,
        } as u32;
        let (mut column, mut top, size) = (index, 0, self.font.character_size);
        // The rows are few, so this is faster than a Cortex-M0's routine for division.
        while let Some(rest) = column.checked_sub(self.glyphs_per_row) {
            column = rest;
            top += size.height;
        }
        Some([column * size.width, top, size.width, size.height])
    }
}
