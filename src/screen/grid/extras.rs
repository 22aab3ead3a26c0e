//! The parts of a style that do not fit in a cell: the underline's colour, and a link.
//!
//! A style that has them holds an index into the pool in place of its foreground colour, and the
//! entry there holds all three. So the pen stays two words, and printing costs what it always does.

use super::{Cell, Grid, Pool};
use crate::screen::{Extras, Style};

/// Where the entries are in the pool, and the code that makes one: it gives the style as a cell
/// stores it, or as it is if there is no room.
#[derive(Clone, Copy, Debug)]
pub(in crate::screen) struct ExtrasTable {
    pub(in crate::screen) start: usize,
    pub(in crate::screen) attach: Attach,
}

type Attach = fn(&mut Pool<'_>, usize, [&Grid<'_>; 2], Style, Extras) -> Style;

/// A style as a cell stores it, made whole.
#[inline]
pub(crate) fn resolve(pool: &[Cell], stored: Style) -> (Style, Extras) {
    let Some(index) = stored.extras_index() else { return (stored, Extras::NONE) };
    let [foreground, underline, link] = pool.get(index).copied().unwrap_or_default().0;
    (stored.with_foreground_word(foreground), Extras { underline, link })
}
