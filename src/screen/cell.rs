//! A cell as it is stored, and as it is read.

use core::fmt::{self, Write};

use super::Style;

/// The most combining marks that a cell keeps.
pub(crate) const MAX_MARKS: usize = 8;

/// The character, zero for none; or with `MARKED`, an index into the pool of marks.
pub(crate) const VALUE: u32 = (1 << 21) - 1;
pub(crate) const MARKED: u32 = 1 << 21;
/// The two halves of a wide character. The right one has no value.
pub(crate) const WIDE: u32 = 1 << 22;
pub(crate) const TAIL: u32 = 1 << 23;

/// The 12-byte unit of a screen's storage. Read a screen through [`Row`](super::Row).
///
/// ```
/// use glasstty::screen::{Cell, Options, Size};
///
/// const CELLS: usize = Options::FIRMWARE.cells(Size::new(12, 40));
/// assert_eq!(size_of_val(&[Cell::BLANK; CELLS]), 6288);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cell(pub(crate) [u32; 3]);

impl Cell {
    /// A value to fill an array with. It is all zeros, so a `static` of them takes no flash.
    pub const BLANK: Self = Self([0; 3]);

    pub(crate) fn new(content: u32, Style([foreground, background]): Style) -> Self {
        Self([content, foreground, background])
    }

    pub(crate) fn content(self) -> u32 {
        self.0[0]
    }

    pub(crate) fn style(self) -> Style {
        Style([self.0[1], self.0[2]])
    }

    pub(crate) fn is(self, flag: u32) -> bool {
        self.0[0] & flag != 0
    }
}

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

/// Writes text, but holds spaces back until something follows them on their line.
pub(crate) struct Trimmed<'a, 'f> {
    out: &'a mut fmt::Formatter<'f>,
    spaces: usize,
    breaks: usize,
}

impl<'a, 'f> Trimmed<'a, 'f> {
    pub(crate) fn new(out: &'a mut fmt::Formatter<'f>) -> Self {
        Self { out, spaces: 0, breaks: 0 }
    }

    /// Ends the line. Empty lines at the very end are held back too.
    pub(crate) fn line_break(&mut self) {
        (self.spaces, self.breaks) = (0, self.breaks + 1);
    }

    /// Writes what is held back, and then a character that is never held.
    pub(crate) fn write_exactly(&mut self, character: char) -> fmt::Result {
        self.flush()?;
        self.out.write_char(character)
    }

    pub(crate) fn flush(&mut self) -> fmt::Result {
        for (count, character) in [(&mut self.breaks, '\n'), (&mut self.spaces, ' ')] {
            (0..core::mem::take(count)).try_for_each(|_| self.out.write_char(character))?;
        }
        Ok(())
    }

    pub(crate) fn write(&mut self, mut glyphs: impl Iterator<Item = Glyph>) -> fmt::Result {
        glyphs.try_for_each(|glyph| {
            if let [] | [' '] = glyph.chars[..] {
                self.spaces += 1;
                return Ok(());
            }
            self.flush()?;
            fmt::Display::fmt(&glyph, self.out)
        })
    }
}
