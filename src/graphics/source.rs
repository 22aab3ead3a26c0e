//! What can be drawn.

use crate::screen::{Cell, Glyph, Row, Screen};
use crate::storage::Storage;
use crate::terminal::{BlockPart, InViewport, Terminal, ViewChanges};

/// What a [`Painter`](super::Painter) can draw: a [`Screen`], or the viewport of a [`Terminal`],
/// with Blocks or without. No other type can implement this.
pub trait Source: Viewed {}

impl<C: Storage<Cell>> Source for Screen<C> {}
impl<C: Storage<Cell>, S: Storage, B: BlockPart> Source for Terminal<C, S, B> {}

pub(super) type Glyphs<'a> = &'a mut dyn Iterator<Item = (u16, Glyph)>;

/// What a painter asks of a source. Other crates cannot name it, which seals [`Source`].
#[doc(hidden)]
pub trait Viewed {
    type Cells: Storage<Cell>;

    fn screen(&self) -> &Screen<Self::Cells>;

    fn view_changes(&self) -> ViewChanges;

    fn is_scrolled_back(&self) -> bool;

    /// Visits the rows of the viewport that are not the screen's, each with its number. Returns the
    /// number that the screen's first row has, which is the height if none of its rows is in view.
    fn visit_other_rows(&self, visit: &mut dyn FnMut(i32, Glyphs<'_>)) -> i32;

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

    fn visit_other_rows(&self, _: &mut dyn FnMut(i32, Glyphs<'_>)) -> i32 {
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
    fn visit_other_rows(&self, visit: &mut dyn FnMut(i32, Glyphs<'_>)) -> i32 {
        visit_rows(&mut self.viewport(), visit)
    }

    fn forget_changes(&mut self) {
        Terminal::forget_changes(self);
    }
}

/// Finding the viewport takes much stack. In a call of their own, the rows are not on it until that is done.
#[inline(never)]
fn visit_rows<'a>(
    rows: &mut impl Iterator<Item = Row<'a, InViewport<'a>>>,
    visit: &mut dyn FnMut(i32, Glyphs<'_>),
) -> i32 {
    let (mut screen_top, mut number) = (None, 0);
    while let Some(row) = &rows.next() {
        match row.screen_row() {
            Some(index) => screen_top = Some(number - i32::from(index)),
            None => visit(number, &mut row.glyphs()),
        }
        number += 1;
    }
    screen_top.unwrap_or(number)
}
