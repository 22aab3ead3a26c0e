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
    pub(in crate::screen) extras: Extras,
    columns: Range<usize>,
    text: Text<'a, O::Glyphs>,
}

/// Where a run's text is. Cells and stored text are far quicker to read than glyphs that are laid out.
#[derive(Clone, Copy)]
enum Text<'a, G: RowLayout> {
    Cells(CellChars<'a>),
    Stored(G::Text),
    /// The glyphs in this many columns.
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
            Text::LaidOut(mut glyphs, mut left) => {
                Either::Right(Either::Right(core::iter::from_fn(move || {
                    let glyph = (left > 0).then(|| glyphs.next())??;
                    left = left.saturating_sub(glyph.width().into());
                    Some(glyph)
                })))
            }
        }
    }

    /// Its text: each character with its marks, and a space for an empty cell.
    #[inline]
    pub fn chars(&self) -> impl Iterator<Item = char> + use<'a, O> {
        match self.text {
            Text::Cells(chars) => Either::Left(chars),
            Text::Stored(chars) => Either::Right(Either::Left(chars)),
            Text::LaidOut(glyphs, columns) => {
                Either::Right(Either::Right(LaidOutChars { glyphs, columns, given: 0 }))
            }
        }
    }
}

impl Run<'_> {
    /// Its text, if that is all ASCII and fits in `buffer`.
    #[inline]
    pub(in crate::screen) fn to_ascii<'b>(&self, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
        if let Text::Cells(cells) = self.text { cells.to_ascii(buffer) } else { None }
    }
}

/// The characters of the glyphs in some columns.
struct LaidOutChars<G> {
    glyphs: G,
    columns: usize,
    /// How many characters of the first glyph have been given.
    given: usize,
}

impl<G: RowLayout> Iterator for LaidOutChars<G> {
    type Item = char;

    /// It lends only a copy of the layout, so that the compiler can keep a run's other kinds of text,
    /// which share this memory, in registers.
    #[inline]
    fn next(&mut self) -> Option<char> {
        let mut ahead = (self.columns > 0).then_some(self.glyphs)?;
        let (character, width) = char_of_next(&mut ahead, self.given)?;
        self.given += 1;
        if width > 0 {
            *self = Self { glyphs: ahead, columns: self.columns.saturating_sub(width), given: 0 };
        }
        Some(character)
    }

    #[inline]
    fn fold<B, F: FnMut(B, char) -> B>(mut self, mut sum: B, mut step: F) -> B {
        loop {
            let mut ahead = self.glyphs;
            if self.given == 0
                && let Some(stored) = take_within(&mut ahead, self.columns)
            {
                self = Self { glyphs: ahead, columns: self.columns - stored.columns, given: 0 };
                sum = stored.text.fold(sum, &mut step);
            } else if let Some(character) = self.next() {
                sum = step(sum, character);
            } else {
                return sum;
            }
        }
    }
}

/// One of the characters of the next glyph. If it is the last, the glyph's width comes with it, and else zero.
#[inline(never)]
fn char_of_next(glyphs: &mut impl RowLayout, index: usize) -> Option<(char, usize)> {
    let glyph = glyphs.next()?;
    let mut characters = glyph.shown_chars().skip(index);
    Some((characters.next()?, if characters.next().is_none() { glyph.width().into() } else { 0 }))
}

/// The next stored glyphs, if they fit in these columns. Otherwise `glyphs` is of no more use.
#[cfg_attr(not(target_os = "none"), inline(never))]
fn take_within<G: RowLayout>(glyphs: &mut G, columns: usize) -> Option<Stored<G::Text>> {
    let can_fit = !crate::BARE_METAL && columns > 0;
    can_fit.then(|| glyphs.take_stored())?.filter(|stored| stored.columns <= columns)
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
                Text::LaidOut(glyphs, columns) => Text::LaidOut(glyphs, columns),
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
            let (style, extras) = (glyph.style(), glyph.extras);
            while let left @ 1.. = self.wanted.end.saturating_sub(self.column) {
                let mut ahead = self.glyphs;
                let next = take_within(&mut ahead, left)
                    .map(|stored| (stored.style, stored.extras, stored.columns))
                    .or_else(|| {
                        ahead = self.glyphs;
                        ahead.next().map(|next| (next.style(), next.extras, next.width().into()))
                    });
                let Some((.., columns)) = next.filter(|next| (next.0, next.1) == (style, extras))
                else {
                    break;
                };
                self.column += columns;
                self.glyphs = ahead;
            }
            let text = Text::LaidOut(first, self.column - start);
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
