//! What can be drawn.

use crate::console::{Console, ConsoleRow};
use crate::screen::{Cell, Glyph, Screen};
use crate::storage::Storage;
use crate::terminal::{Terminal, ViewportRow};
use crate::view_changes::ViewChanges;

/// What a [`Painter`](super::Painter) can draw: a [`Screen`], or the viewport of a [`Console`] or a
/// [`Terminal`]. No other type can implement this.
///
/// ```
/// use core::time::Duration;
/// use embedded_graphics::{mock_display::MockDisplay, pixelcolor::Rgb565};
/// use glasstty::graphics::{Painter, Panel, Source};
///
/// fn show(painter: &mut Painter, source: &mut impl Source, panel: &mut Panel<MockDisplay<Rgb565>>) {
///     let Ok(()) = painter.draw(source, panel, Duration::ZERO);
/// }
/// ```
pub trait Source: Viewed {}

impl<C: Storage<Cell>> Source for Screen<C> {}
impl<C: Storage<Cell>, S: Storage> Source for Console<C, S> {}
impl<C: Storage<Cell>, S: Storage> Source for Terminal<C, S> {}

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

    fn end_update(&mut self);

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

    fn end_update(&mut self) {
        Screen::end_update(self);
    }

    fn forget_changes(&mut self) {
        Screen::forget_changes(self);
    }
}

/// A console and a terminal have the same methods, but rows of different types.
macro_rules! viewed {
    ($type:ident, $row:ident) => {
        impl<C: Storage<Cell>, S: Storage> Viewed for $type<C, S> {
            type Cells = C;

            fn screen(&self) -> &Screen<C> {
                $type::screen(self)
            }

            fn view_changes(&self) -> ViewChanges {
                self.view_changes
            }

            fn is_scrolled_back(&self) -> bool {
                $type::is_scrolled_back(self)
            }

            #[inline(never)]
            fn visit_other_rows(&self, visit: &mut dyn FnMut(i32, Glyphs<'_>)) -> i32 {
                // Finding the viewport takes much stack, so the rows are not on it until then.
                #[inline(never)]
                fn visit_all<'a>(
                    rows: &mut impl Iterator<Item = $row<'a>>,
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
                visit_all(&mut self.viewport(), visit)
            }

            fn end_update(&mut self) {
                $type::end_update(self);
            }

            fn forget_changes(&mut self) {
                $type::forget_changes(self);
            }
        }
    };
}

viewed!(Console, ConsoleRow);
viewed!(Terminal, ViewportRow);
