//! The side pool for combining marks.
//!
//! An entry is one mark and what it was added to: a character or another entry. Entries never
//! change, so cells can be copied and overwritten without a thought for them. When the pool is
//! full, a sweep of the grids finds the entries that no cell leads to.
//!
//! In a small pool, equal entries are stored once. A screen of Thai has 500 marks, but only 140 different entries.

use super::cell::{Cell, Content, VALUE};
use super::extras::{self, ExtrasTable};
use super::{Grid, GridCell, Pool, StyleTable};
use crate::screen::Style;
use crate::screen::glyph::{Glyph, MAX_MARKS};

/// The entries that a cell's content can name.
pub(in crate::screen) const MAX_ENTRIES: u32 = VALUE - FIRST;
/// The index of the first in the pool.
const FIRST: u32 = StyleTable::CELLS as u32;
/// A pool of up to this many is searched for an equal entry. A larger one has room to spare, and would take long.
const MOST_TO_SEARCH: u32 = 512;
/// The link of an entry that a sweep has found a cell for.
const REACHED: u32 = u32::MAX;

/// A cell in its role as an entry of the pool.
#[derive(Clone, Copy)]
struct MarkEntry(Cell);

impl MarkEntry {
    fn new(added_to: Content, mark: char) -> Self {
        Self(Cell([added_to.narrowed().0, mark.into(), 0]))
    }

    fn added_to(self) -> Content {
        Content(self.0.0[0])
    }

    fn mark(self) -> u32 {
        self.0.0[1]
    }

    /// The next free entry plus one, or during a sweep `REACHED`.
    fn link(entry: &mut Cell) -> &mut u32 {
        &mut entry.0[2]
    }
}

#[derive(Clone, Debug)]
pub(in crate::screen) struct Ledger {
    /// The first free entry plus one.
    free: u32,
    /// The indices after the last entry that has ever been used, and after the last of all.
    touched: u32,
    end: u32,
    /// The marks still to be asked for before another sweep is worth its cost.
    patience: u32,
    /// It is there from the first style with extras on.
    pub(in crate::screen) extras: Option<ExtrasTable>,
    pub(in crate::screen) styles: StyleTable,
}

impl Ledger {
    pub(in crate::screen) const fn new(end: usize) -> Self {
        Self {
            free: 0,
            touched: FIRST,
            end: end as u32,
            patience: 0,
            extras: None,
            styles: StyleTable::NEW,
        }
    }

    /// `content` with one more mark, or as it is if there is no room for that.
    pub(in crate::screen) fn add(
        &mut self,
        pool: &mut Pool<'_>,
        grids: [&Grid<'_>; 2],
        content: Content,
        mark: char,
    ) -> Content {
        let entry = MarkEntry::new(content, mark).0;
        self.patience = self.patience.saturating_sub(1);
        if self.end <= FIRST + MOST_TO_SEARCH {
            let is_equal = |&index: &u32| {
                let [added_to, mark, _] = pool[index as usize].0;
                mark == entry.0[1] && added_to == entry.0[0]
            };
            if let Some(index) = (FIRST..self.touched).find(is_equal) {
                return content.with_marks_at(index);
            }
        }
        if self.free == 0 && self.touched == self.end && self.patience == 0 {
            self.sweep(pool, grids, content);
        }
        let index = if let Some(index) = self.free.checked_sub(1) {
            self.free = *MarkEntry::link(&mut pool[index as usize]);
            index
        } else if self.touched < self.end {
            self.touched += 1;
            self.touched - 1
        } else {
            return pool.spill(entry).map_or(content, |index| content.with_marks_at(index as u32));
        };
        pool[index as usize] = entry;
        content.with_marks_at(index)
    }

    #[cold]
    fn sweep(&mut self, pool: &mut [Cell], grids: [&Grid<'_>; 2], held: Content) {
        let mut reach = |mut content: Content| {
            while content.has_marks() {
                let entry = &mut pool[content.code() as usize];
                // Entries that have spilled are collected by the pool itself.
                if content.code() < self.end {
                    *MarkEntry::link(entry) = REACHED;
                }
                content = MarkEntry(*entry).added_to();
            }
        };
        reach(held);
        let mut looked_at = 1_u32;
        for grid in grids {
            // `cells_in_use` takes more flash.
            for cells in (0..grid.height()).map(|row| grid.used(row)) {
                cells.iter().for_each(|cell| reach(cell.content()));
                looked_at += cells.len() as u32;
            }
        }
        let pool = &mut pool[FIRST as usize..self.end as usize];
        let mut freed = 0;
        for (entry, number) in pool.iter_mut().zip(FIRST + 1..) {
            if core::mem::take(MarkEntry::link(entry)) != REACHED {
                // Without its mark, no search finds it.
                *entry = Cell([0, 0, core::mem::replace(&mut self.free, number)]);
                freed += 1;
            }
        }
        // A pool that stays full must not cost a sweep for every mark.
        let cost = (looked_at + pool.len() as u32) / 256;
        self.patience = if freed < cost { cost } else { 0 };
    }
}

/// What a cell shows.
#[inline(always)]
pub(crate) fn glyph(pool: &[Cell], cell: GridCell) -> Glyph {
    let (content, style) = (cell.content(), cell.style().get(pool));
    let mut glyph = Glyph::new(content.code(), style, content.is_wide());
    if content.has_marks() | style.extras_index().is_some() {
        glyph.copy_from(&pooled_glyph(pool, content, style));
    }
    glyph
}

/// What these cells show.
#[inline]
pub(in crate::screen) fn glyphs<'a>(
    pool: &'a [Cell],
    cells: &'a [GridCell],
) -> impl Iterator<Item = Glyph> + Clone + use<'a> {
    cells.iter().filter(|cell| !cell.content().is_right_half()).map(move |cell| glyph(pool, *cell))
}

/// A whole cell would be passed in memory, and reading it back from there stalls the common path.
#[cold]
fn pooled_glyph(pool: &[Cell], content: Content, style: Style) -> Glyph {
    let (mut marks, mut count, mut base) = ([0; MAX_MARKS], 0, content);
    for (mark, entry) in marks.iter_mut().zip(entries(pool, base)) {
        *mark = entry.mark();
        count += 1;
        base = entry.added_to();
    }
    let (style, extras) = extras::resolve(pool, style);
    let mut glyph = Glyph::new(base.code(), style, content.is_wide());
    glyph.extras = extras;
    marks.iter().take(count).rev().for_each(|&mark| _ = glyph.push(mark));
    glyph
}

/// One of the characters of a content that has marks: first its base, and then the marks in their order.
#[inline]
pub(crate) fn char_at(pool: &[Cell], content: Content, index: usize) -> Option<char> {
    let later_marks = count(pool, content).checked_sub(index.max(1))?;
    let entry = entries(pool, content).nth(later_marks)?;
    char::from_u32(if index == 0 { entry.added_to().code() } else { entry.mark() })
}

/// How many marks a cell's content has.
pub(in crate::screen) fn count(pool: &[Cell], content: Content) -> usize {
    entries(pool, content).count()
}

/// Frees the entries that have spilled onto the heap, and that neither a cell nor a pen leads to.
#[cfg(feature = "alloc")]
#[cold]
pub(in crate::screen) fn collect(
    heap: &mut super::HeapPool,
    grids: [&Grid<'_>; 2],
    pens: [Style; 3],
) {
    let mut is_reached = alloc::vec![false; heap.cells.len()];
    let mut looked_at = heap.cells.len();
    pens.iter().filter_map(|pen| pen.extras_index()).for_each(|index| is_reached[index] = true);
    for cell in grids.into_iter().flat_map(Grid::cells_in_use) {
        let added_to = entries(&heap.cells, cell.content()).map(MarkEntry::added_to);
        let marked = added_to.chain([cell.content()]).filter(|content| content.has_marks());
        let indices = marked.map(|content| content.code() as usize);
        indices
            .chain(cell.style().get(&heap.cells).extras_index())
            .for_each(|index| is_reached[index] = true);
        looked_at += 1;
    }
    heap.keep_only(&is_reached, looked_at);
}

/// The entries of a cell's content, the last mark first.
fn entries(pool: &[Cell], mut content: Content) -> impl Iterator<Item = MarkEntry> {
    core::iter::from_fn(move || {
        let entry = MarkEntry(*pool.get(content.code() as usize).filter(|_| content.has_marks())?);
        content = entry.added_to();
        Some(entry)
    })
}
