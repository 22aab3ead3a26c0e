//! Where a row is from.

use crate::screen::glyph::Glyph;

/// Where a [`Row`](super::row::Row) is from. It is a type, so that reading the screen neither links nor steps over the
/// code that reads the history. No other crate can implement this.
pub trait Origin: Laid {}

/// The origin of a [`Row`](super::row::Row) that has the screen's width, and so has a cell in each column: the screen or a
/// viewport. A line of the history has no width.
pub trait GridOrigin: Origin {}

/// How a row that has no cells is laid out. Other crates cannot name this, which seals [`Origin`].
#[doc(hidden)]
pub trait Laid: Clone {
    type Glyphs: Iterator<Item = Glyph> + Clone;

    /// `None` for a row whose cells are on the screen.
    fn laid_out(&self) -> Option<Self::Glyphs>;
}

/// The glyphs of a row that is never laid out.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum Never {}

impl Iterator for Never {
    type Item = Glyph;

    fn next(&mut self) -> Option<Glyph> {
        match *self {}
    }
}

impl Origin for () {}
impl GridOrigin for () {}

impl Laid for () {
    type Glyphs = Never;

    #[inline]
    fn laid_out(&self) -> Option<Never> {
        None
    }
}
