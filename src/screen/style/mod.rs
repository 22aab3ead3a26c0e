//! Colours and attributes.

mod sgr;
mod spelling;

pub(super) use sgr::extended_color;
pub(super) use spelling::Sgr;

use core::fmt;

/// A colour as the program named it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Color {
    /// The terminal's own foreground or background.
    Default,
    /// One of 256. The 16 basic colours are the first, however they were spelt.
    Indexed(u8),
    /// Red, green and blue.
    Rgb(u8, u8, u8),
}

impl Color {
    /// Red, green and blue in xterm's palette, or `None` for the default colour.
    pub fn to_rgb(self) -> Option<[u8; 3]> {
        const BASIC: [u32; 16] = [
            0x000000, 0xCD0000, 0x00CD00, 0xCDCD00, 0x0000EE, 0xCD00CD, 0x00CDCD, 0xE5E5E5,
            0x7F7F7F, 0xFF0000, 0x00FF00, 0xFFFF00, 0x5C5CFF, 0xFF00FF, 0x00FFFF, 0xFFFFFF,
        ];
        const CUBE: [u8; 6] = [0, 95, 135, 175, 215, 255];
        Some(match self {
            Self::Default => return None,
            Self::Rgb(red, green, blue) => [red, green, blue],
            Self::Indexed(index @ ..16) => {
                let [_, rgb @ ..] = BASIC[usize::from(index)].to_be_bytes();
                rgb
            }
            Self::Indexed(index @ 232..) => [8 + 10 * (index - 232); 3],
            Self::Indexed(index) => {
                // Each product and shift is a division by 6, which a Cortex-M0 lacks.
                let all = usize::from(index - 16);
                let (pair, red) = ((all * 171) >> 10, (all * 57) >> 11);
                [CUBE[red], CUBE[pair - 6 * red], CUBE[all - 6 * pair]]
            }
        })
    }

    const fn to_word(self) -> u32 {
        match self {
            Self::Default => 0,
            Self::Indexed(index) => INDEXED | index as u32,
            Self::Rgb(red, green, blue) => RGB | u32::from_be_bytes([0, red, green, blue]),
        }
    }

    #[inline]
    pub(super) fn from_word(word: u32) -> Self {
        let [_, red, green, blue] = word.to_be_bytes();
        match word & (INDEXED | RGB) {
            0 => Self::Default,
            INDEXED => Self::Indexed(blue),
            _ => Self::Rgb(red, green, blue),
        }
    }
}

const INDEXED: u32 = 1 << 24;
const RGB: u32 = 1 << 25;
const COLOR: u32 = (1 << 26) - 1;
/// In a stored style's foreground: the bits below are the index of its extras, which have the colour.
const HAS_EXTRAS: u32 = INDEXED | RGB;

/// The attributes in the foreground's word.
const BOLD: u32 = 1 << 26;
const FAINT: u32 = 1 << 27;
const ITALIC: u32 = 1 << 28;
/// Three bits: zero, or the shape's number in SGR 4.
const UNDERLINE: u32 = 7 << UNDERLINE_SHIFT;
const UNDERLINE_SHIFT: u32 = 29;
/// Those in the background's.
const BLINK: u32 = 1 << 26;
const INVERSE: u32 = 1 << 27;
const HIDDEN: u32 = 1 << 28;
const STRIKETHROUGH: u32 = 1 << 29;
/// DECSCA sets this one, and no SGR resets it.
const PROTECTED: u32 = 1 << 30;

/// The shape of an underline. Without [`Extension::styles`](super::Extension::styles), all are single.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Underline {
    Single = 1,
    Double,
    Curly,
    Dotted,
    Dashed,
}

/// A hyperlink. Cells with the same one belong together, and [`Screen::uri`](super::Screen::uri)
/// says where it leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Link(pub(super) u32);

/// The colours and attributes of a cell. The default has none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Style([u32; 2]);

macro_rules! attributes {
    ($($method:ident $word:literal $bit:ident $doc:literal,)*) => {
        impl Style {$(
            #[doc = $doc]
            #[inline]
            pub fn $method(self) -> bool {
                self.0[$word] & $bit != 0
            }
        )*}

        impl fmt::Debug for Style {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{:?} on {:?}", self.foreground(), self.background())?;
                $(if self.$method() { f.write_str(concat!(", ", stringify!($method)))?; })*
                match self.underline() {
                    None | Some(Underline::Single) => Ok(()),
                    Some(shape) => write!(f, ", {shape:?}"),
                }
            }
        }
    };
}

attributes! {
    is_bold 0 BOLD "SGR 1.",
    is_faint 0 FAINT "SGR 2.",
    is_italic 0 ITALIC "SGR 3.",
    is_underlined 0 UNDERLINE "SGR 4 or 21, in any shape.",
    is_blinking 1 BLINK "SGR 5.",
    is_inverse 1 INVERSE "SGR 7. The colours are given before the swap.",
    is_hidden 1 HIDDEN "SGR 8.",
    is_struck_through 1 STRIKETHROUGH "SGR 9.",
    is_protected 1 PROTECTED "DECSCA or SPA: a selective erase leaves the cell alone.",
}

macro_rules! setters {
    ($($method:ident $word:literal $bit:ident $doc:literal,)*) => {
        impl Style {$(
            #[doc = $doc]
            #[must_use]
            pub const fn $method(mut self) -> Self {
                self.0[$word] |= $bit;
                self
            }
        )*}
    };
}

setters! {
    bold 0 BOLD "This style in bold.",
    faint 0 FAINT "This style, but faint.",
    italic 0 ITALIC "This style in italics.",
    inverse 1 INVERSE "This style with its colours swapped.",
    struck_through 1 STRIKETHROUGH "This style with a line through the text.",
}

impl Style {
    pub(crate) const PLAIN: Self = Self([0; 2]);

    /// The default style, to build another from, as for a [`Span`](crate::protocol::Span).
    pub const fn new() -> Self {
        Self::PLAIN
    }

    /// This style with another colour of the text.
    #[must_use]
    pub const fn with_foreground(self, color: Color) -> Self {
        Self([self.0[0] & !COLOR | color.to_word(), self.0[1]])
    }

    /// This style with another colour behind the text.
    #[must_use]
    pub const fn with_background(self, color: Color) -> Self {
        Self([self.0[0], self.0[1] & !COLOR | color.to_word()])
    }

    /// This style with a single underline.
    #[must_use]
    pub const fn underlined(self) -> Self {
        Self([self.0[0] & !UNDERLINE | 1 << UNDERLINE_SHIFT, self.0[1]])
    }

    /// The colour of the text.
    #[inline]
    pub fn foreground(self) -> Color {
        Color::from_word(self.0[0])
    }

    /// The colour behind the text.
    #[inline]
    pub fn background(self) -> Color {
        Color::from_word(self.0[1])
    }

    /// The shape of the underline, if there is one.
    #[inline]
    pub fn underline(self) -> Option<Underline> {
        use Underline::{Curly, Dashed, Dotted, Double, Single};
        let number = (self.0[0] >> UNDERLINE_SHIFT) as usize;
        [Single, Double, Curly, Dotted, Dashed].get(number.wrapping_sub(1)).copied()
    }

    /// `number` is that of a shape, or zero.
    pub(super) fn set_underline(&mut self, number: u32) {
        underline(&mut self.0[0], number);
    }

    pub(super) fn set_protected(&mut self, is_protected: bool) {
        self.0[1] = self.0[1] & !PROTECTED | (u32::from(is_protected) * PROTECTED);
    }

    /// For a style as it is stored: where in the pool its extras are, if it has any.
    #[inline]
    pub(super) fn extras_index(self) -> Option<usize> {
        (!self.0[0] & HAS_EXTRAS == 0).then_some((self.0[0] & (INDEXED - 1)) as usize)
    }

    pub(super) fn with_extras_at(self, index: usize) -> Self {
        self.with_foreground_word(HAS_EXTRAS | index as u32)
    }

    pub(super) fn foreground_word(self) -> u32 {
        self.0[0] & COLOR
    }

    #[inline]
    pub(super) fn with_foreground_word(mut self, color: u32) -> Self {
        paint(&mut self.0[0], color & COLOR);
        self
    }

    /// For storing it. Only this module knows what the bits mean.
    #[inline]
    pub(crate) fn to_words(self) -> [u32; 2] {
        self.0
    }

    #[inline]
    pub(crate) fn from_words(words: [u32; 2]) -> Self {
        Self(words)
    }

    /// Whether a space in this style differs from the screen's background.
    #[inline]
    pub(crate) fn colors_blanks(self) -> bool {
        self.0[1] & (COLOR | INVERSE) != 0
    }

    /// What an erase leaves behind: the background colour alone.
    pub(crate) fn erased(self) -> Self {
        Self([0, self.0[1] & COLOR])
    }
}

/// What the table of styles needs to choose a stand-in.
#[cfg(all(any(target_os = "none", glasstty_portable), not(glasstty_large_cells)))]
impl Style {
    /// No pen has this.
    pub(super) const IMPOSSIBLE: Self = Self([u32::MAX; 2]);
    pub(super) const HIDDEN: Self = Self([0, HIDDEN]);

    /// The ink and the paper as `0xRRGGBB`, in xterm's palette and for light text on black.
    #[inline]
    pub(super) fn rough_colors(self) -> [u32; 2] {
        let (ink, paper) =
            (Self::rough_color(self.0[0], 0xE5_E5E5), Self::rough_color(self.0[1], 0));
        if self.is_inverse() { [paper, ink] } else { [ink, paper] }
    }

    pub(super) fn has_attributes_of(self, other: Self) -> bool {
        ((self.0[0] ^ other.0[0]) | (self.0[1] ^ other.0[1])) & !COLOR == 0
    }

    #[inline(never)]
    fn rough_color(word: u32, default: u32) -> u32 {
        if word & RGB != 0 {
            return word & (INDEXED - 1);
        }
        let rgb = Color::from_word(word).to_rgb();
        rgb.map_or(default, |[red, green, blue]| u32::from_be_bytes([0, red, green, blue]))
    }
}

const fn underline(word: &mut u32, shape: u32) {
    *word = *word & !UNDERLINE | shape << UNDERLINE_SHIFT;
}

const fn paint(word: &mut u32, color: u32) {
    *word = *word & !COLOR | color;
}
