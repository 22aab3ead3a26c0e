//! Rows and lines as runs of one style.

use core::fmt::{self, Write};
use core::ops::Range;

use super::origin::{Origin, RowLayout, Stored, StoredText};
use crate::screen::glyph::{Extras, Glyph};
use crate::screen::grid::{Cell, CellChars, GridCell, extras};
use crate::screen::{Color, Link, Style};
use crate::util::Either;

/// Neighbouring cells of one style, borrowed from a row or a line. It displays as its text.
///
/// `O` is the [origin](Origin) of its row.
#[derive(Clone)]
pub struct Run<'a, O: Origin = ()> {
    style: Style,
    extras: Extras,
    columns: Range<usize>,
    text: Text<'a, O::Glyphs>,
}

/// Where a run's text is. Cells and stored text are far quicker to read than glyphs that are laid out.
#[derive(Clone, Copy)]
enum Text<'a, G: RowLayout> {
    Cells(CellChars<'a>),
    Stored(G::Text),
    /// This many glyphs.
    LaidOut(G, usize),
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
        let Self { style, extras, .. } = *self;
        match self.text {
            Text::Cells(cells) => Either::Left(cells.glyphs()),
            Text::Stored(mut text) => Either::Right(Either::Left(core::iter::from_fn(move || {
                Some(text.next_glyph()?.with_look(style, extras))
            }))),
            Text::LaidOut(glyphs, count) => Either::Right(Either::Right(glyphs.take(count))),
        }
    }

    /// Its text: each character with its marks, and a space for an empty cell.
    #[inline]
    pub fn chars(&self) -> impl Iterator<Item = char> + use<'a, O> {
        match self.text {
            Text::Cells(chars) => Either::Left(chars),
            Text::Stored(chars) => Either::Right(Either::Left(chars)),
            Text::LaidOut(glyphs, count) => {
                Either::Right(Either::Right(LaidOutChars { glyphs, count, given: 0 }))
            }
        }
    }
}

/// The characters of some glyphs.
struct LaidOutChars<G> {
    glyphs: G,
    count: usize,
    /// How many characters of the first glyph have been given.
    given: usize,
}

impl<G: RowLayout> Iterator for LaidOutChars<G> {
    type Item = char;

    /// It lends only a copy of the layout, so that the compiler can keep a run's other kinds of text,
    /// which share this memory, in registers.
    #[inline]
    fn next(&mut self) -> Option<char> {
        let (count, mut ahead) = (self.count.checked_sub(1)?, self.glyphs);
        let (character, is_last) = char_of_next(&mut ahead, self.given)?;
        self.given += 1;
        if is_last {
            *self = Self { glyphs: ahead, count, given: 0 };
        }
        Some(character)
    }
}

/// One of the characters of the next glyph, and whether it is the last.
#[inline(never)]
fn char_of_next(glyphs: &mut impl RowLayout, index: usize) -> Option<(char, bool)> {
    let mut characters = glyphs.next()?.shown_chars().skip(index);
    Some((characters.next()?, characters.next().is_none()))
}

/// The runs of a row. It has cells or is laid out, but not both.
pub(super) struct Runs<'a, O: Origin> {
    /// That of the first of the cells.
    pub(super) column: usize,
    pub(super) cells: &'a [GridCell],
    pub(super) pool: &'a [Cell],
    pub(super) laid_out: Option<RunCutter<O::Glyphs>>,
}

impl<'a, O: Origin> Iterator for Runs<'a, O> {
    type Item = Run<'a, O>;

    /// It is always inlined, so that a run of cells is never copied: a picture has one for each cell.
    #[inline(always)]
    fn next(&mut self) -> Option<Run<'a, O>> {
        let Some(first) = self.cells.first() else {
            // Built anew, the run never has its address taken, and so can stay in registers.
            let Run { style, extras, columns, text } = self.laid_out.as_mut()?.next::<O>()?;
            let text = match text {
                Text::Stored(text) => Text::Stored(text),
                Text::LaidOut(glyphs, count) => Text::LaidOut(glyphs, count),
                Text::Cells(_) => return None,
            };
            return Some(Run { style, extras, columns, text });
        };
        let (len, all) = GridCell::run_in(self.cells, first.style());
        let (cells, rest) = self.cells.split_at(len);
        let columns = self.column..self.column + len;
        self.cells = rest;
        self.column += len;
        let (style, extras) = extras::resolve(self.pool, first.style().get(self.pool));
        Some(Run {
            style,
            extras,
            columns,
            text: Text::Cells(CellChars::new(cells, self.pool, all)),
        })
    }
}

/// Cuts the glyphs that reach into some columns into runs.
pub(super) struct RunCutter<G> {
    glyphs: G,
    column: usize,
    wanted: Range<usize>,
}

impl<G: RowLayout> RunCutter<G> {
    pub(super) fn new(glyphs: G, wanted: Range<usize>) -> Self {
        Self { glyphs, column: 0, wanted }
    }

    #[inline(never)]
    fn next<'a, O: Origin<Glyphs = G>>(&mut self) -> Option<Run<'a, O>> {
        let (mut ahead, start) = (self.glyphs, self.column);
        if start >= self.wanted.start
            && let Some(Stored { style, extras, columns, ends_run: true, text }) =
                ahead.take_stored()
            && start + columns <= self.wanted.end
        {
            self.glyphs = ahead;
            self.column += columns;
            return Some(Run {
                style,
                extras,
                columns: start..self.column,
                text: Text::Stored(text),
            });
        }
        loop {
            let (first, start) = (self.glyphs, self.column);
            let is_wanted = start < self.wanted.end && !self.wanted.is_empty();
            let glyph = self.glyphs.next().filter(|_| is_wanted)?;
            self.column += usize::from(glyph.width());
            if self.column <= self.wanted.start {
                continue;
            }
            let (style, extras, mut count) = (glyph.style(), glyph.extras, 1);
            let mut ahead = self.glyphs;
            while self.column < self.wanted.end
                && let Some(next) = ahead.next()
                && (next.style(), next.extras) == (style, extras)
            {
                self.column += usize::from(next.width());
                self.glyphs = ahead;
                count += 1;
            }
            let text = Text::LaidOut(first, count);
            return Some(Run { style, extras, columns: start..self.column, text });
        }
    }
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
