//! All that decides the pixels of one cell.

use embedded_graphics::pixelcolor::Rgb888;

use crate::screen::{Cell, CursorShape, Glyph, Screen, Style};
use crate::storage::Storage;

/// The part of a glyph that decides its look. It is much smaller, and so quicker to pass.
#[derive(Clone, Copy, Debug)]
pub struct Letter {
    /// The character without its marks, or zero for none.
    code: u32,
    pub(super) style: Style,
    pub(super) is_wide: bool,
}

impl Letter {
    pub(super) const NONE: Self = Self { code: 0, style: Style::PLAIN, is_wide: false };

    #[inline]
    pub(super) fn of(glyph: &Glyph) -> Self {
        Self { code: glyph.first_code(), style: glyph.style(), is_wide: glyph.wide }
    }
}

/// Two cells with equal looks have the same pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Look {
    /// The character, and above it the flags.
    code: u32,
    ink: u32,
    paper: u32,
}

const CHARACTER: u32 = (1 << 21) - 1;
const SPACE: u32 = ' ' as u32;

impl Look {
    pub(super) const WORDS: usize = 3;
    /// An empty cell whose colours are both black.
    pub(super) const BLACK: Self = Self { code: SPACE, ink: 0, paper: 0 };

    pub(super) const BOLD: u32 = 1 << 21;
    pub(super) const UNDERLINED: u32 = 1 << 22;
    pub(super) const STRUCK_THROUGH: u32 = 1 << 23;
    pub(super) const WIDE: u32 = 1 << 24;
    pub(super) const RIGHT_HALF: u32 = 1 << 25;
    pub(super) const BAR_CURSOR: u32 = 1 << 26;
    pub(super) const UNDERLINE_CURSOR: u32 = 1 << 27;
    pub(super) const LINES: u32 =
        Self::UNDERLINED | Self::STRUCK_THROUGH | Self::BAR_CURSOR | Self::UNDERLINE_CURSOR;
    /// The colours change places only after they have been made legible. Otherwise red in inverse
    /// would look like plain text on a monochrome display, and a red cursor like none.
    const INVERTED: u32 = 1 << 28;

    /// The look of an empty cell in this style. Its colours take long to look up.
    pub(super) fn empty(style: Style, screen: &Screen<impl Storage<Cell>>) -> Self {
        let mut code = SPACE;
        if !style.is_hidden() {
            code |= flag(style.is_underlined(), Self::UNDERLINED)
                | flag(style.is_struck_through(), Self::STRUCK_THROUGH);
        }
        let [ink, paper] = screen.colors(style);
        let (ink, paper) = (word_of(ink), word_of(paper));
        if style.is_inverse() {
            Self { code: code | Self::INVERTED, ink: paper, paper: ink }
        } else {
            Self { code, ink, paper }
        }
    }

    /// The look of a letter's first cell, from that of an [empty](Self::empty) cell in its style.
    #[inline]
    pub(super) fn showing(self, Letter { code: character, style, is_wide }: Letter) -> Self {
        let mut code = self.code | flag(is_wide, Self::WIDE);
        if character > SPACE && !style.is_hidden() {
            code = code & !CHARACTER | character | flag(style.is_bold(), Self::BOLD);
        }
        Self { code, ..self }
    }

    pub(super) fn right_half(self) -> Self {
        Self { code: self.code | Self::RIGHT_HALF, ..self }
    }

    pub(super) fn selected_if(self, is_selected: bool) -> Self {
        Self { code: if is_selected { self.code ^ Self::INVERTED } else { self.code }, ..self }
    }

    /// A cell has only two colours, so a cursor that is a line takes that of the ink.
    #[inline(never)]
    pub(super) fn under_cursor(self, shape: CursorShape, color: Option<[u8; 3]>) -> Self {
        match (shape, color) {
            (CursorShape::Bar, _) => Self { code: self.code | Self::BAR_CURSOR, ..self },
            (CursorShape::Underline, _) => {
                Self { code: self.code | Self::UNDERLINE_CURSOR, ..self }
            }
            (CursorShape::Block, None) => Self { code: self.code ^ Self::INVERTED, ..self },
            (CursorShape::Block, Some(color)) => Self {
                code: self.code | Self::INVERTED,
                ink: word_of(color),
                paper: if self.has(Self::INVERTED) { self.ink } else { self.paper },
            },
        }
    }

    pub(super) fn character(self) -> char {
        char::from_u32(self.code & CHARACTER).unwrap_or(' ')
    }

    pub(super) fn has(self, flag: u32) -> bool {
        self.code & flag != 0
    }

    /// Whether all its pixels are of one colour.
    pub(super) fn is_blank(self) -> bool {
        self.code & !Self::INVERTED == SPACE
    }

    /// Blanks that differ only in an ink that they do not show give the same words.
    pub(super) fn to_words(self) -> [u32; Self::WORDS] {
        [self.code, if self.code == SPACE { 0 } else { self.ink }, self.paper]
    }

    /// The display's colours for the pixels that are set and for those that are not. They differ if
    /// the cell's own do, and if the display has two colours at all.
    #[inline(never)]
    pub(super) fn colors<C: PartialEq>(self, color: &dyn Fn(Rgb888) -> C) -> [C; 2] {
        let (mut ink, paper) = (color(rgb(self.ink, 0)), color(rgb(self.paper, 0)));
        // The ink moves away from the paper in ever larger steps, and if that fails, the other way.
        let mut step = if brightness(self.ink) < brightness(self.paper) { -8 } else { 8 };
        for _ in 0..12 {
            if ink != paper || self.ink == self.paper {
                break;
            }
            ink = color(rgb(self.ink, step));
            step = if step.abs() < 256 { 2 * step } else { -step / 32 };
        }
        if self.has(Self::INVERTED) { [paper, ink] } else { [ink, paper] }
    }

    pub(super) fn has_colors_of(self, other: Self) -> bool {
        (self.ink, self.paper) == (other.ink, other.paper)
            && self.has(Self::INVERTED) == other.has(Self::INVERTED)
    }
}

fn flag(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}

fn word_of([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

#[inline(never)]
fn rgb(color: u32, lighter_by: i32) -> Rgb888 {
    let channel = |shift: u32| (i32::from((color >> shift) as u8) + lighter_by).clamp(0, 255) as u8;
    Rgb888::new(channel(0), channel(8), channel(16))
}

fn brightness(color: u32) -> u32 {
    let [red, green, blue, _] = color.to_le_bytes();
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)
}
