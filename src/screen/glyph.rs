//! A cell as it is read.

use core::fmt::{self, Write};

use super::Style;

/// The most combining marks that a cell keeps.
pub(super) const MAX_MARKS: usize = 8;

/// What a cell shows: a character with its combining marks, or nothing, and a style.
///
/// It displays as its text, and as a space if it has none.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// Scanner::new().feed("世e\u{301}".as_bytes(), &mut screen.sink(&mut ())?);
/// let row = screen.row(0).unwrap();
/// assert_eq!(row.glyph(0).unwrap().width(), 2);
/// assert!(row.glyph(2).unwrap().chars().eq(['e', '\u{301}']));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glyph {
    pub(crate) chars: heapless::Vec<char, { 1 + MAX_MARKS }, u8>,
    pub(crate) style: Style,
    pub(crate) wide: bool,
}

impl Glyph {
    pub(crate) fn blank(style: Style) -> Self {
        Self { chars: heapless::Vec::new(), style, wide: false }
    }

    pub(crate) fn plain(character: char) -> Self {
        Self { chars: heapless::Vec::from_array([character]), style: Style::PLAIN, wide: false }
    }

    /// The character and then its marks. Nothing for a cell that was erased or never written.
    pub fn chars(&self) -> impl Iterator<Item = char> {
        self.chars.iter().copied()
    }

    /// The columns that it takes: 1 or 2.
    pub fn width(&self) -> u16 {
        1 + u16::from(self.wide)
    }

    /// Its colours and attributes.
    pub fn style(&self) -> Style {
        self.style
    }
}

impl fmt::Display for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.chars.is_empty() {
            return f.write_char(' ');
        }
        self.chars().try_for_each(|character| f.write_char(character))
    }
}
