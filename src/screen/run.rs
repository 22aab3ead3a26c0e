//! Rows and lines as runs of one style.

use core::fmt::{self, Write};
use core::iter::Take;
use core::ops::Range;

use super::glyph::Extras;
use super::grid::CellChars;
use super::{Color, Glyph, Link, Style};

/// Neighbouring cells of one style, borrowed from a row or a line. It displays as its text.
///
/// `G` is the iterator over its glyphs, which depends on where the run is from.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// Scanner::new().feed("a \x1b[1m世界".as_bytes(), &mut screen.sink(&mut ())?);
/// let bold = screen.row(0).unwrap().runs().nth(1).unwrap();
/// assert!(bold.style().is_bold());
/// assert_eq!((bold.columns(), &*bold.to_string()), (2..6, "世界"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Run<'a, G> {
    pub(super) style: Style,
    pub(super) extras: Extras,
    pub(super) columns: Range<usize>,
    pub(super) glyphs: G,
    /// Its text, if it is on the screen. That is quicker to read than glyphs.
    pub(super) stored: Option<CellChars<'a>>,
}

impl<'a, G: Iterator<Item = Glyph> + Clone> Run<'a, G> {
    /// The style of all its cells.
    #[inline]
    pub fn style(&self) -> Style {
        self.style
    }

    /// The colour of their underline. The default is that of the text.
    #[inline]
    pub fn underline_color(&self) -> Color {
        self.extras.underline_color()
    }

    /// The hyperlink that they are part of.
    #[inline]
    pub fn link(&self) -> Option<Link> {
        self.extras.link()
    }

    /// The columns that it takes, counted from the start of its row or line.
    #[inline]
    pub fn columns(&self) -> Range<usize> {
        self.columns.clone()
    }

    /// Its glyphs, from left to right.
    #[inline]
    pub fn glyphs(&self) -> G {
        self.glyphs.clone()
    }

    /// Its text: each character with its marks, and a space for an empty cell.
    #[inline]
    pub fn chars(&self) -> impl Iterator<Item = char> + use<'a, G> {
        match self.stored.clone() {
            Some(stored) => Chars::Stored(stored),
            None => Chars::OfGlyphs(self.glyphs().flat_map(|glyph| glyph.shown_chars())),
        }
    }

    pub(crate) fn map_glyphs<H>(self, map: impl FnOnce(G) -> H) -> Run<'a, H> {
        Run {
            style: self.style,
            extras: self.extras,
            columns: self.columns,
            glyphs: map(self.glyphs),
            stored: self.stored,
        }
    }
}

enum Chars<'a, G> {
    Stored(CellChars<'a>),
    OfGlyphs(G),
}

impl<G: Iterator<Item = char>> Iterator for Chars<'_, G> {
    type Item = char;

    #[inline(always)]
    fn next(&mut self) -> Option<char> {
        match self {
            Self::Stored(chars) => chars.next(),
            Self::OfGlyphs(chars) => chars.next(),
        }
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, char) -> B>(self, first: B, step: F) -> B {
        match self {
            Self::Stored(chars) => chars.fold(first, step),
            Self::OfGlyphs(chars) => chars.fold(first, step),
        }
    }
}

/// Cuts any glyphs into runs, by reading ahead to each change of style.
pub(crate) fn runs_of<'a, G>(mut glyphs: G) -> impl Iterator<Item = Run<'a, Take<G>>>
where
    G: Iterator<Item = Glyph> + Clone,
{
    let mut end = 0;
    core::iter::from_fn(move || {
        let (first, start) = (glyphs.clone(), end);
        let (style, extras) = glyphs.clone().next().map(|glyph| (glyph.style(), glyph.extras))?;
        let mut count = 0;
        for glyph in
            first.clone().take_while(|glyph| glyph.style() == style && glyph.extras == extras)
        {
            (count, end) = (count + 1, end + usize::from(glyph.width()));
        }
        glyphs.nth(count - 1);
        Some(Run { style, extras, columns: start..end, glyphs: first.take(count), stored: None })
    })
}

impl<G: Iterator<Item = Glyph> + Clone> fmt::Display for Run<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().try_for_each(|character| f.write_char(character))
    }
}

impl<G: Iterator<Item = Glyph> + Clone> fmt::Debug for Run<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} |{self}| {:?}", self.columns, self.style)
    }
}
