//! What can be drawn.

use super::look::Letter;
use crate::screen::{Cell, Glyph, Screen};
use crate::storage::Storage;
use crate::terminal::{BlockPart, Terminal, ViewChanges};

/// What a [`Painter`](super::Painter) can draw: a [`Screen`], or the viewport of a [`Terminal`],
/// with Blocks or without. No other type can implement this.
pub trait Source: Viewed {}

impl<C: Storage<Cell>> Source for Screen<C> {}
impl<C: Storage<Cell>, S: Storage, B: BlockPart> Source for Terminal<C, S, B> {}

/// The glyphs of a row, as a painter reads them.
#[doc(hidden)]
pub trait Letters {
    /// The next from left to right, and after the last that of an empty cell.
    fn next_letter(&mut self) -> Letter;
}

impl<I: Iterator<Item = Glyph>> Letters for I {
    fn next_letter(&mut self) -> Letter {
        self.next().as_ref().map_or(Letter::NONE, Letter::of)
    }
}

/// What a painter asks of a source. Other crates cannot name it, which seals [`Source`].
#[doc(hidden)]
pub trait Viewed {
    type Cells: Storage<Cell>;

    fn screen(&self) -> &Screen<Self::Cells>;

    fn view_changes(&self) -> ViewChanges;

    fn is_scrolled_back(&self) -> bool;

    /// Visits the rows of the viewport that are not the screen's, each with its number. Returns the
    /// number that the screen's first row has, which is the height if none of its rows is in view.
    fn visit_other_rows(&self, visit: &mut dyn FnMut(i32, &mut dyn Letters)) -> i32;

    fn screen_mut(&mut self) -> &mut Screen<Self::Cells>;

    fn forget_changes(&mut self);
}

impl<C: Storage<Cell>> Viewed for Screen<C> {
    type Cells = C;

    fn screen(&self) -> &Self {
        self
    }

    fn view_changes(&self) -> ViewChanges {
        ViewChanges::NONE
    }

    fn is_scrolled_back(&self) -> bool {
        false
    }

    fn visit_other_rows(&self, _: &mut dyn FnMut(i32, &mut dyn Letters)) -> i32 {
        0
    }

    fn screen_mut(&mut self) -> &mut Self {
        self
    }

    fn forget_changes(&mut self) {
        Screen::forget_changes(self);
    }
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Viewed for Terminal<C, S, B> {
    type Cells = C;

    fn screen(&self) -> &Screen<C> {
        Terminal::screen(self)
    }

    fn screen_mut(&mut self) -> &mut Screen<C> {
        Terminal::screen_mut(self)
    }

    fn view_changes(&self) -> ViewChanges {
        self.view_changes
    }

    fn is_scrolled_back(&self) -> bool {
        Terminal::is_scrolled_back(self)
    }

    #[inline(never)]
    fn visit_other_rows(&self, visit: &mut dyn FnMut(i32, &mut dyn Letters)) -> i32 {
        self.visit_rows_off_screen(|line, mut glyphs| {
            visit(line, &mut core::iter::from_fn(|| glyphs.as_mut()?.next()))
        })
    }

    fn forget_changes(&mut self) {
        Terminal::forget_changes(self);
    }
}
