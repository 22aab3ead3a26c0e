//! A display, with what it can do beyond being drawn on.

use core::fmt;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::DrawTarget;

use super::look::Look;
use crate::screen::Size;
use crate::storage::{Storage, grown};

/// How many words [`Panel::with_memory`] needs for a screen of this size: three for each cell.
pub const fn memory_words(size: Size) -> usize {
    (size.rows as usize * size.columns as usize).saturating_mul(Look::WORDS)
}

/// Sets the pixel row that a display shows at its top.
type Scrolling<D> = fn(&mut D, u32) -> Result<(), <D as DrawTarget>::Error>;

/// A display for [`Painter::draw`](super::Painter::draw), with its colours, its hardware scrolling
/// and a memory of what it shows. `M` stores that memory.
pub struct Panel<D: DrawTarget, M = [u32; 0]> {
    display: D,
    color: fn(Rgb888) -> D::Color,
    scrolling: Option<Scrolling<D>>,
    /// The row of the display's own memory that it shows at the top.
    top: u16,
    is_new: bool,
    memory: M,
}

impl<D: DrawTarget> Panel<D> {
    /// A display whose colours convert from red, green and blue, as those of embedded-graphics do.
    pub const fn new(display: D) -> Self
    where
        D::Color: From<Rgb888>,
    {
        Self::with_colors(display, D::Color::from)
    }

    /// A display with a mapping of your own, such as to the inks of e-paper, or to amber.
    pub const fn with_colors(display: D, color: fn(Rgb888) -> D::Color) -> Self {
        Self { display, color, scrolling: None, top: 0, is_new: true, memory: [] }
    }
}

impl<D: DrawTarget, M> Panel<D, M> {
    /// Scrolls with the display's hardware, so that only the rows that come into view are drawn.
    ///
    /// `scroll(display, y)` must make the display show pixel row `y` at the top, and the rows before
    /// `y` at the bottom. Set its scroll area to the screen's rows times the font's height first.
    #[must_use]
    pub fn with_scrolling(self, scroll: fn(&mut D, u32) -> Result<(), D::Error>) -> Self {
        Self { scrolling: Some(scroll), is_new: true, ..self }
    }

    /// Remembers what each cell shows, and draws only those that differ. `memory` needs
    /// [`memory_words`]; the cells that it has no room for are drawn as they are without it.
    pub fn with_memory<N: Storage<u32>>(self, memory: N) -> Panel<D, N> {
        let Self { display, color, scrolling, top, .. } = self;
        Panel { display, color, scrolling, top, is_new: true, memory }
    }

    /// The display.
    pub fn display(&self) -> &D {
        &self.display
    }

    /// The display, to flush it or to draw beside the screen. If you draw over the screen, go on
    /// with a new [`Painter`](super::Painter).
    pub fn display_mut(&mut self) -> &mut D {
        &mut self.display
    }

    pub(super) fn take_is_new(&mut self) -> bool {
        core::mem::take(&mut self.is_new)
    }
}

impl<D: DrawTarget, M> fmt::Debug for Panel<D, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Panel").field("top", &self.top).finish_non_exhaustive()
    }
}

impl<D: DrawTarget, M: Storage<u32>> Panel<D, M> {
    pub(super) fn color(&self, color: Rgb888) -> D::Color {
        (self.color)(color)
    }

    /// The row of the display's own memory that it shows at the top, if it can scroll.
    pub(super) fn top(&self) -> Option<u16> {
        self.scrolling.map(|_| self.top)
    }

    pub(super) fn set_top(&mut self, row: u16, cell_height: u32) -> Result<(), D::Error> {
        let Some(scroll) = self.scrolling else { return Ok(()) };
        self.top = row;
        scroll(&mut self.display, u32::from(row) * cell_height)
    }

    /// What the cell with this number shows, if the memory has room for it.
    pub(super) fn memory(&mut self, cell: usize) -> Option<&mut [u32; Look::WORDS]> {
        let start = cell * Look::WORDS;
        grown(&mut self.memory, start + Look::WORDS).get_mut(start..)?.first_chunk_mut()
    }
}
