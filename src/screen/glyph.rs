//! A cell as it is read.

use core::fmt::{self, Write};

use super::{Color, Link, Style};

/// The most characters that a cell keeps after its first. The longest standard emoji needs them all.
pub(super) const MAX_MARKS: usize = 9;
/// The most that it keeps without regard to grapheme clusters.
pub(crate) const MAX_PLAIN_MARKS: usize = 8;

/// What a cell shows: a character with its combining marks, or nothing, and a style.
///
/// It displays as its text, and as a space if it has none.
#[derive(Clone, PartialEq, Eq)]
pub struct Glyph {
    /// The character and its marks, three to a word from the low bits up, and then zeros. Unlike an
    /// array with a length, this stays in registers.
    codes: [u64; 3],
    tenth: u32,
    style: Style,
    pub(crate) extras: Extras,
    pub(crate) wide: bool,
}

const CODE_BITS: u32 = 21;
const _: () = assert!(MAX_MARKS == 3 * (u64::BITS / CODE_BITS) as usize);

impl Glyph {
    pub(super) const EMPTY: Self =
        Self { codes: [0; 3], tenth: 0, style: Style::PLAIN, extras: Extras::NONE, wide: false };
    pub(crate) const MAX_CHARS: usize = 1 + MAX_MARKS;

    /// `code` is that of a character, or zero for none.
    #[inline]
    pub(crate) fn new(code: u32, style: Style, wide: bool) -> Self {
        Self { codes: [code.into(), 0, 0], tenth: 0, style, extras: Extras::NONE, wide }
    }

    #[inline]
    pub(crate) fn blank(style: Style) -> Self {
        Self::new(0, style, false)
    }

    #[inline]
    pub(crate) fn plain(character: char) -> Self {
        Self::new(character.into(), Style::PLAIN, false)
    }

    #[inline]
    pub(crate) fn with_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    #[inline]
    pub(super) fn with_look(self, style: Style, extras: Extras) -> Self {
        Self { style, extras, ..self }
    }

    /// The character and then its marks. Nothing for a cell that was erased or never written.
    #[inline]
    pub fn chars(&self) -> impl Iterator<Item = char> {
        unpack(self.codes, self.tenth)
    }

    /// The columns that it takes: 1 or 2.
    #[inline]
    pub fn width(&self) -> u16 {
        1 + u16::from(self.wide)
    }

    /// Its colours and attributes.
    #[inline]
    pub fn style(&self) -> Style {
        self.style
    }

    /// The colour of its underline. The default is that of the text.
    #[inline]
    pub fn underline_color(&self) -> Color {
        self.extras.underline_color()
    }

    /// The hyperlink that it is part of.
    #[inline]
    pub fn link(&self) -> Option<Link> {
        self.extras.link()
    }

    /// The character and then its marks, or a space for an empty cell.
    #[inline]
    pub(super) fn shown_chars(&self) -> impl Iterator<Item = char> + use<> {
        let [first, second, third] = self.codes;
        unpack([first.max(b' '.into()), second, third], self.tenth)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.codes[0] == 0
    }

    /// The code of its character without the marks, or zero.
    #[cfg(feature = "embedded-graphics")]
    pub(crate) fn first_code(&self) -> u32 {
        self.codes[0] as u32 & ((1 << CODE_BITS) - 1)
    }

    /// Whether an erase can leave it: it has no character, and no style but a background colour.
    pub(super) fn is_erased(&self) -> bool {
        self.is_empty() && self.style == self.style.erased() && self.extras == Extras::NONE
    }

    /// Its character, if it has one and no mark.
    #[inline]
    pub(crate) fn lone_char(&self) -> Option<char> {
        self.chars().next().filter(|_| self.codes[0] >> CODE_BITS == 0)
    }

    /// Word by word: a copy of the whole would make the compiler keep this glyph in memory.
    #[inline(always)]
    pub(super) fn copy_from(&mut self, other: &Self) {
        let [first, second, third] = other.codes;
        self.codes = [first, second, third];
        self.tenth = other.tenth;
        self.style = other.style;
        self.extras = other.extras;
    }

    /// Adds a mark after the character, and returns whether there was room.
    pub(crate) fn push(&mut self, mark: u32) -> bool {
        let Some(word) = self.codes.iter_mut().find(|word| **word >> (2 * CODE_BITS) == 0) else {
            let has_room = self.tenth == 0;
            self.tenth = if has_room { mark } else { self.tenth };
            return has_room;
        };
        *word |= match *word {
            0 => mark.into(),
            one if one >> CODE_BITS == 0 => u64::from(mark) << CODE_BITS,
            _ => u64::from(mark) << (2 * CODE_BITS),
        };
        true
    }
}

#[inline(always)]
fn unpack(
    [mut word, mut second, mut third]: [u64; 3],
    mut tenth: u32,
) -> impl Iterator<Item = char> {
    core::iter::from_fn(move || {
        if word == 0 {
            word = second;
            second = third;
            third = core::mem::take(&mut tenth).into();
        }
        let code = word as u32 & ((1 << CODE_BITS) - 1);
        word >>= CODE_BITS;
        match code {
            0 => None,
            // These are all characters, so the check is dropped.
            1..0xD800 => char::from_u32(code),
            _ => late_char(code),
        }
    })
}

/// A call, so that the common characters take a branch and not the whole check.
#[cold]
#[inline(never)]
fn late_char(code: u32) -> Option<char> {
    char::from_u32(code)
}

impl fmt::Display for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown_chars().try_for_each(|character| f.write_char(character))
    }
}

impl fmt::Debug for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = if self.is_empty() { &"" as &dyn fmt::Display } else { self };
        write!(f, "|{text}| of width {}, {:?}", self.width(), self.style)?;
        if self.extras == Extras::NONE { Ok(()) } else { write!(f, ", {:?}", self.extras) }
    }
}

/// What a glyph has besides its style: the underline's colour, and a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    /// A colour as a style's word holds it.
    pub(crate) underline: u32,
    /// Zero for none.
    pub(crate) link: u32,
}

impl Extras {
    pub(crate) const NONE: Self = Self { underline: 0, link: 0 };

    #[inline]
    pub(crate) fn underline_color(self) -> Color {
        Color::from_word(self.underline)
    }

    #[inline]
    pub(crate) fn link(self) -> Option<Link> {
        (self.link != 0).then_some(Link(self.link))
    }
}
