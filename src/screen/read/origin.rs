//! Where a row is from.

use core::convert::Infallible;
use core::marker::PhantomData;

use crate::screen::Style;
use crate::screen::glyph::{Extras, Glyph};

/// Where a [`Row`](super::row::Row) is from. It is a type, so that reading the screen neither links nor steps over the
/// code that reads the history. No other crate can implement this.
pub trait Origin: Laid {}

/// The origin of a [`Row`](super::row::Row) that has the screen's width, and so has a cell in each column: the screen or a
/// viewport. A line of the history has no width.
pub trait GridOrigin: Origin {}

/// How a row that has no cells is laid out. Other crates cannot name this, which seals [`Origin`].
#[doc(hidden)]
pub trait Laid: Clone {
    type Glyphs: RowLayout;

    /// `None` for a row whose cells are on the screen.
    fn laid_out(&self) -> Option<Self::Glyphs>;
}

/// The glyphs of such a row.
#[doc(hidden)]
pub trait RowLayout: Iterator<Item = Glyph> + Copy {
    type Text: StoredText;

    /// Takes the next glyphs at once, as far as they have one style and lie together in memory.
    /// It may leave any of them to `next`.
    fn take_stored(&mut self) -> Option<Stored<Self::Text>>;

    /// Whether the last column belongs to an ordinary line, and is not a blank after its text.
    fn fills_row(self) -> bool {
        false
    }
}

/// Glyphs of one style, as they are stored.
#[doc(hidden)]
#[derive(Debug)]
pub struct Stored<T> {
    pub(crate) style: Style,
    pub(crate) extras: Extras,
    pub(crate) columns: usize,
    /// Whether they are known to be followed by another style, or by the row's end.
    pub(crate) ends_run: bool,
    pub(crate) text: T,
}

/// Their text. It iterates over each character with its marks, and a space for an empty cell.
#[doc(hidden)]
pub trait StoredText: Iterator<Item = char> + Copy {
    /// Takes the next glyph, and gives it without its style.
    fn next_glyph(&mut self) -> Option<Glyph>;

    /// Takes glyphs for as long as each is one character of that character's own width. Gives their
    /// text, which may be put in `buffer`, and their columns.
    fn take_simple<'b>(&'b mut self, buffer: &'b mut [u8]) -> (&'b str, usize);
}

/// The glyphs, or the text, of a row that is never laid out.
#[doc(hidden)]
#[derive(Debug)]
pub struct Never<T>(Infallible, PhantomData<T>);

impl<T> Copy for Never<T> {}

impl<T> Clone for Never<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Iterator for Never<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match self.0 {}
    }
}

impl RowLayout for Never<Glyph> {
    type Text = Never<char>;

    fn take_stored(&mut self) -> Option<Stored<Never<char>>> {
        match self.0 {}
    }
}

impl StoredText for Never<char> {
    fn next_glyph(&mut self) -> Option<Glyph> {
        match self.0 {}
    }

    fn take_simple<'b>(&'b mut self, _: &'b mut [u8]) -> (&'b str, usize) {
        match self.0 {}
    }
}

impl Origin for () {}
impl GridOrigin for () {}

impl Laid for () {
    type Glyphs = Never<Glyph>;

    #[inline]
    fn laid_out(&self) -> Option<Never<Glyph>> {
        None
    }
}
