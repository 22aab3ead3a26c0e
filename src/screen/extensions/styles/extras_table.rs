//! The entries for the extras of styles: a hash table, so that equal styles are stored alike.
//!
//! An entry never changes while a cell leads to it. When there is no room, a sweep of the grids
//! frees the others.

use crate::screen::Style;
use crate::screen::glyph::Extras;
use crate::screen::grid::{Cell, Grid, Pool};

/// Before the entries: their number and the patience, and then the three pens.
pub(super) const HEADER_CELLS: usize = 2;
/// An entry is somewhere among this many from its hash on.
const WINDOW: usize = 32;
/// Flags in an entry's first word, above the colour.
const IN_USE: u32 = 1 << 31;
const REACHED: u32 = 1 << 30;

/// `len` is a power of two. The pens are those of the screen and of the saved cursors; only the
/// extension gives a pen extras, so what it notes here stays enough until it is called again.
pub(super) fn note_pens(table: &mut [Cell], len: usize, pens: [Style; 3]) {
    table[0].words_mut()[0] = len as u32;
    *table[1].words_mut() = pens.map(|pen| pen.extras_index().unwrap_or(0) as u32);
}

/// The style as a cell stores it, or as it is if there is no room.
pub(super) fn attach(
    pool: &mut Pool<'_>,
    start: usize,
    grids: [&Grid<'_>; 2],
    style: Style,
    extras: Extras,
) -> Style {
    let wanted = [style.foreground_word() | IN_USE, extras.underline, extras.link];
    let [len, patience, _] = *pool[start].words();
    let hash = wanted
        .iter()
        .fold(0_u32, |hash, word| (hash.rotate_left(5) ^ word).wrapping_mul(0x9E37_79B1));
    let window = (0..WINDOW.min(len as usize))
        .map(|step| start + HEADER_CELLS + (((hash >> 12) as usize + step) & (len as usize - 1)));
    let is_free = |pool: &[Cell], index: usize| pool[index].words()[0] & IN_USE == 0;

    if let Some(index) = window.clone().find(|&index| *pool[index].words() == wanted) {
        return style.with_extras_at(index);
    }
    pool[start].words_mut()[1] = patience.saturating_sub(1);
    if patience == 0 && !window.clone().any(|index| is_free(pool, index)) {
        sweep(pool, start, grids);
    }
    let mut entry = Cell::BLANK;
    *entry.words_mut() = wanted;
    let free = window.clone().find(|&index| is_free(pool, index));
    let Some(index) = free.or_else(|| pool.spill(entry)) else { return style };
    pool[index] = entry;
    style.with_extras_at(index)
}

#[cold]
fn sweep(pool: &mut [Cell], start: usize, grids: [&Grid<'_>; 2]) {
    let (len, pens) = (pool[start].words()[0], *pool[start + 1].words());
    let mut looked_at = len;
    // Entries that have spilled are collected by the pool itself.
    let own = start + HEADER_CELLS..start + HEADER_CELLS + len as usize;
    let reach = |pool: &mut [Cell], index: Option<usize>| {
        if let Some(index) = index.filter(|index| own.contains(index)) {
            pool[index].words_mut()[0] |= REACHED;
        }
    };
    pens.iter().for_each(|&index| reach(pool, Some(index as usize)));
    for cell in grids.into_iter().flat_map(Grid::cells_in_use) {
        reach(pool, cell.style().get(pool).extras_index());
        looked_at += 1;
    }
    let mut freed = 0;
    for [first, ..] in pool[own].iter_mut().map(Cell::words_mut) {
        freed += u32::from(*first & (IN_USE | REACHED) == IN_USE);
        *first = if *first & REACHED == 0 { 0 } else { *first & !REACHED };
    }
    // A table that stays full must not cost a sweep for every style.
    let cost = looked_at / 256;
    pool[start].words_mut()[1] = if freed < cost { cost } else { 0 };
}
