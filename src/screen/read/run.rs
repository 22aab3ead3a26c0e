//! Rows and lines as runs of one style.

use core::fmt::{self, Write};
use core::iter::Take;
use core::ops::Range;

use super::origin::Origin;
use crate::screen::glyph::{Extras, Glyph};
use crate::screen::grid::CellChars;
use crate::screen::{Color, Link, Style};
use crate::util::Either;

/// Neighbouring cells of one style, borrowed from a row or a line. It displays as its text.
///
/// `O` is the [origin](Origin) of its row.
#[derive(Clone)]
pub struct Run<'a, O: Origin = ()> {
    pub(super) style: Style,
    pub(super) extras: Extras,
    pub(super) columns: Range<usize>,
    /// Its cells if it is on the screen, since those are quicker to read than glyphs.
    pub(super) text: Either<CellChars<'a>, Take<O::Glyphs>>,
}

impl<'a, O: Origin> Run<'a, O> {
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
    pub fn glyphs(&self) -> impl Iterator<Item = Glyph> + Clone + use<'a, O> {
        match &self.text {
            Either::Left(cells) => Either::Left(cells.glyphs()),
            Either::Right(glyphs) => Either::Right(glyphs.clone()),
        }
    }

    /// Its text: each character with its marks, and a space for an empty cell.
    #[inline]
    pub fn chars(&self) -> impl Iterator<Item = char> + use<'a, O> {
        match self.text.clone() {
            Either::Left(chars) => Either::Left(chars),
            Either::Right(glyphs) => Either::Right(glyphs.flat_map(|glyph| glyph.shown_chars())),
        }
    }
}

/// Cuts the glyphs that reach into some columns into runs, by reading ahead to each change of style.
pub(super) fn runs_of<'a, O: Origin>(
    mut glyphs: O::Glyphs,
    columns: Range<usize>,
) -> impl Iterator<Item = Run<'a, O>> {
    let mut end = 0;
    core::iter::from_fn(move || {
        loop {
            let (first, start) = (glyphs.clone(), end);
            let glyph = glyphs.next().filter(|_| start < columns.end && !columns.is_empty())?;
            end += usize::from(glyph.width());
            if end <= columns.start {
                continue;
            }
            let (style, extras, mut count) = (glyph.style(), glyph.extras, 1);
            let mut ahead = glyphs.clone();
            while end < columns.end
                && let Some(next) = ahead.next()
                && (next.style(), next.extras) == (style, extras)
            {
                end += usize::from(next.width());
                count += 1;
            }
            if count > 1 {
                glyphs.nth(count - 2);
            }
            let text = Either::Right(first.take(count));
            return Some(Run { style, extras, columns: start..end, text });
        }
    })
}

impl<O: Origin> fmt::Display for Run<'_, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().try_for_each(|character| f.write_char(character))
    }
}

impl<O: Origin> fmt::Debug for Run<'_, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} |{self}| {:?}", self.columns, self.style)
    }
}
