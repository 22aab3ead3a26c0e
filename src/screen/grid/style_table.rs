//! The styles that [small cells](super::small_cell) name by their index. The table is the start of the pool.
//!
//! An entry never changes while a cell has it. When none is free, a sweep of the grids frees those that
//! no cell has. If that finds none, the style is shown as the nearest in the table.

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::cell::{Cell, StyleRole};
use super::small_cell::STYLES;
use super::{Grid, Pool, extras};
use crate::screen::Style;

/// The two words of a style. Those of the default style are zeros, which also mark a free entry.
type Entry = [u32; 2];

/// The first two entries are always the default style and hidden text, so that all text has a stand-in
/// that is as visible or as hidden as it should be.
const HIDDEN: usize = 1;
const FIXED: usize = 2;

/// A style as a cell holds it: its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StoredStyle(pub(super) u32);

impl StoredStyle {
    pub(crate) const PLAIN: Self = Self(0);

    /// The style as the pen had it, or its stand-in.
    #[inline]
    pub(crate) fn get(self, pool: &[Cell]) -> Style {
        let entry = must_cast_slice::<_, u32>(pool).as_chunks().0.get(self.0 as usize);
        entry.map_or(Style::PLAIN, |&words| Style::from_words(words))
    }
}

/// What the screen's state has of the table.
#[derive(Clone, Debug)]
pub(in crate::screen) struct StyleTable {
    /// For each [`StyleRole`], the last style that was stored and what that gave. The caller may not
    /// have written it yet, so a sweep keeps it.
    last: [(Style, StoredStyle); 2],
    /// Whether one of those may be a stand-in.
    has_stand_in: bool,
}

impl StyleTable {
    pub(in crate::screen) const CELLS: usize =
        size_of::<[Entry; STYLES]>().div_ceil(size_of::<Cell>());
    pub(in crate::screen) const NEW: Self =
        Self { last: [(Style::PLAIN, StoredStyle::PLAIN); 2], has_stand_in: false };

    /// Makes an empty table of whatever the pool held.
    pub(in crate::screen) fn format(pool: &mut [Cell]) {
        let entries = entries(pool);
        *entries = [[0; 2]; STYLES];
        entries[HIDDEN] = Style::HIDDEN.to_words();
    }

    #[inline]
    pub(in crate::screen) fn store(
        &mut self,
        pool: &mut Pool<'_>,
        grids: [&Grid<'_>; 2],
        role: StyleRole,
        style: Style,
    ) -> StoredStyle {
        // An erase or a scroll may make room, so both styles are looked for again after it.
        if matches!(role, StyleRole::Erasing) && core::mem::take(&mut self.has_stand_in) {
            self.last.iter_mut().for_each(|(style, _)| *style = Style::IMPOSSIBLE);
        }
        if self.last[role as usize].0 != style {
            self.change(pool, &grids, role, &style);
        }
        self.last[role as usize].1
    }

    #[inline(never)]
    fn change(
        &mut self,
        pool: &mut [Cell],
        grids: &[&Grid<'_>; 2],
        role: StyleRole,
        &style: &Style,
    ) {
        // The other role's entry may be waiting to be written, but this role's is not.
        let waiting = self.last[1 - role as usize].1;
        let index = find_or_add(entries(pool), grids, waiting, style.to_words());
        self.has_stand_in |= index.is_none();
        let index = index.unwrap_or_else(|| nearest(pool, extras::resolve(pool, style).0));
        self.last[role as usize] = (style, StoredStyle(index as u32));
    }
}

fn entries(pool: &mut [Cell]) -> &mut [Entry; STYLES] {
    let (entries, _) = must_cast_slice_mut::<_, u32>(pool).as_chunks_mut();
    entries.first_chunk_mut().expect("the pool starts with the table")
}

fn find_or_add(
    entries: &mut [Entry; STYLES],
    grids: &[&Grid<'_>; 2],
    waiting: StoredStyle,
    wanted: Entry,
) -> Option<usize> {
    // Word by word, since comparing arrays would be a call of `memcmp`.
    let find = |from: usize, [first, second]: Entry| {
        (from..STYLES).find(|&index| entries[index][0] == first && entries[index][1] == second)
    };
    if let Some(index) = find(0, wanted) {
        return Some(index);
    }
    let index = find(FIXED, [0; 2]).or_else(|| sweep(entries, grids, waiting))?;
    entries[index] = wanted;
    Some(index)
}

/// Frees the entries that no cell has, and returns one of them.
#[cold]
fn sweep(
    entries: &mut [Entry; STYLES],
    grids: &[&Grid<'_>; 2],
    waiting: StoredStyle,
) -> Option<usize> {
    let mut is_seen = [false; STYLES];
    is_seen[..FIXED].fill(true);
    let mut unseen = STYLES - FIXED;
    let mut see = |StoredStyle(index)| {
        unseen -= usize::from(!core::mem::replace(&mut is_seen[index as usize % STYLES], true));
        // A picture has a style for each cell, and would otherwise cost a whole sweep for each.
        (unseen > 0).then_some(())
    };
    see(waiting)?;
    for grid in grids {
        for row in 0..grid.height() {
            grid.used(row).iter().try_for_each(|cell| see(cell.style()))?;
        }
    }
    let mut freed = 0;
    for index in (0..STYLES).filter(|&index| !is_seen[index]) {
        entries[index] = [0; 2];
        freed = index;
    }
    Some(freed)
}

/// The index of the style that looks most like this one. Text stays hidden or legible, as it was.
#[cold]
fn nearest(pool: &[Cell], wanted: Style) -> usize {
    if wanted.is_hidden() {
        return HIDDEN;
    }
    let [ink, paper] = wanted.rough_colors();
    let (mut best, mut least) = (0, u32::MAX);
    for index in 0..STYLES {
        let style = StoredStyle(index as u32).get(pool);
        if style.is_hidden() || style.extras_index().is_some() {
            continue;
        }
        let [other_ink, other_paper] = style.rough_colors();
        // The paper covers more of a cell than the ink.
        let mut cost = 2 * distance(paper, other_paper);
        if cost < least {
            cost += distance(ink, other_ink) + u32::from(!style.has_attributes_of(wanted)) * 32;
        }
        if cost < least && 2 * distance(other_ink, other_paper) >= distance(ink, paper) {
            best = index;
            least = cost;
        }
    }
    best
}

/// The sum of the differences in red, green and blue.
#[inline(never)]
fn distance(one: u32, other: u32) -> u32 {
    let of = |shift: u32| u32::from(((one >> shift) as u8).abs_diff((other >> shift) as u8));
    of(0) + of(8) + of(16)
}
