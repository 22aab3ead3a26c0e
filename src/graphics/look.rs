//! All that decides the pixels of one cell.

use embedded_graphics::pixelcolor::Rgb888;

use crate::screen::{Cell, CursorShape, Glyph, Screen};
use crate::storage::Storage;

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

    pub(super) const BOLD: u32 = 1 << 21;
    pub(super) const UNDERLINED: u32 = 1 << 22;
    pub(super) const STRUCK_THROUGH: u32 = 1 << 23;
    pub(super) const WIDE: u32 = 1 << 24;
    pub(super) const RIGHT_HALF: u32 = 1 << 25;
    pub(super) const BAR_CURSOR: u32 = 1 << 26;
    pub(super) const UNDERLINE_CURSOR: u32 = 1 << 27;
    /// The colours change places only after they have been made legible. Otherwise red in inverse
    /// would look like plain text on a monochrome display, and a red cursor like none.
    const INVERTED: u32 = 1 << 28;

    /// The look of a glyph's first cell.
    pub(super) fn of(glyph: &Glyph, screen: &Screen<impl Storage<Cell>>) -> Self {
        let style = glyph.style();
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let mut code = SPACE;
        if !style.is_hidden() {
            code = glyph.first_code().max(SPACE);
            code |= flag(style.is_bold() && code != SPACE, Self::BOLD)
                | flag(style.is_underlined(), Self::UNDERLINED)
                | flag(style.is_struck_through(), Self::STRUCK_THROUGH);
        }
        code |= flag(glyph.wide, Self::WIDE);
        let [ink, paper] = screen.colors(style);
        let (ink, paper) = (word_of(ink), word_of(paper));
        if style.is_inverse() {
            Self { code: code | Self::INVERTED, ink: paper, paper: ink }
        } else {
            Self { code, ink, paper }
        }
    }

    pub(super) fn right_half(self) -> Self {
        Self { code: self.code | Self::RIGHT_HALF, ..self }
    }

    pub(super) fn selected_if(self, is_selected: bool) -> Self {
        Self { code: if is_selected { self.code ^ Self::INVERTED } else { self.code }, ..self }
    }

    /// A cell has only two colours, so a cursor that is a line takes that of the ink.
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
    pub(super) fn colors<C: PartialEq>(self, color: &dyn Fn(Rgb888) -> C) -> [C; 2] {
        let (mut ink, paper) = (color(rgb(self.ink, 0)), color(rgb(self.paper, 0)));
        if ink == paper && self.ink != self.paper {
            let away = if brightness(self.ink) < brightness(self.paper) { -1 } else { 1 };
            let steps =
                (3..=8).map(|power| away << power).chain((3..=8).map(|power| -away << power));
            let mut inks = steps.map(|step| color(rgb(self.ink, step)));
            ink = inks.find(|ink| *ink != paper).unwrap_or(ink);
        }
        if self.has(Self::INVERTED) { [paper, ink] } else { [ink, paper] }
    }

    pub(super) fn has_colors_of(self, other: Self) -> bool {
        (self.ink, self.paper) == (other.ink, other.paper)
            && self.has(Self::INVERTED) == other.has(Self::INVERTED)
    }
}

fn word_of([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

fn rgb(color: u32, lighter_by: i32) -> Rgb888 {
    let channel = |shift: u32| (i32::from((color >> shift) as u8) + lighter_by).clamp(0, 255) as u8;
    Rgb888::new(channel(0), channel(8), channel(16))
}

fn brightness(color: u32) -> u32 {
    let [red, green, blue, _] = color.to_le_bytes().map(u32::from);
    3 * red + 6 * green + blue
}
