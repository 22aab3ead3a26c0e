//! The side pool for combining marks.
//!
//! An entry is one mark and what it was added to: a character or another entry. Entries never
//! change, so cells can be copied and overwritten without a thought for them. When the pool is
//! full, a sweep of the grids finds the entries that no cell leads to.

use super::cell::{Cell, Glyph, MARKED, MAX_MARKS, VALUE, WIDE};
use super::grid::Grid;

/// The words of an entry.
const INNER: usize = 0;
const MARK: usize = 1;
/// The next free entry plus one, or during a sweep `REACHED`.
const LINK: usize = 2;
const REACHED: u32 = u32::MAX;

/// The entries that a cell's value can name.
pub(super) const MAX_ENTRIES: u32 = VALUE;

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    /// The first free entry plus one.
    free: u32,
    touched: u32,
    /// The marks still to be asked for before another sweep is worth its cost.
    patience: u32,
}

impl Ledger {
    pub(super) const fn new() -> Self {
        Self { free: 0, touched: 0, patience: 0 }
    }

    /// `content` with one more mark, or as it is if there is no room for that.
    pub(super) fn add(
        &mut self,
        pool: &mut [Cell],
        grids: [&Grid<'_>; 2],
        content: u32,
        mark: char,
    ) -> u32 {
        if entries(pool, content).count() >= MAX_MARKS || pool.is_empty() {
            return content;
        }
        self.patience = self.patience.saturating_sub(1);
        if self.free == 0 && self.touched as usize == pool.len() && self.patience == 0 {
            self.sweep(pool, grids, content);
        }
        let index = if let Some(index) = self.free.checked_sub(1) {
            self.free = pool[index as usize].0[LINK];
            index
        } else if (self.touched as usize) < pool.len() {
            self.touched += 1;
            self.touched - 1
        } else {
            return content;
        };
        pool[index as usize] = Cell([content & (VALUE | MARKED), mark.into(), 0]);
        content & WIDE | MARKED | index
    }

    #[cold]
    fn sweep(&mut self, pool: &mut [Cell], grids: [&Grid<'_>; 2], held: u32) {
        let cells =
            grids.into_iter().flat_map(|grid| (0..grid.height()).flat_map(|row| grid.used(row)));
        let mut looked_at = 0_u32;
        for mut content in cells.map(|cell| cell.content()).chain([held]) {
            looked_at += 1;
            while content & MARKED != 0 {
                let entry = &mut pool[(content & VALUE) as usize].0;
                (entry[LINK], content) = (REACHED, entry[INNER]);
            }
        }
        let mut freed = 0;
        for (Cell(entry), number) in pool.iter_mut().zip(1..) {
            if core::mem::take(&mut entry[LINK]) != REACHED {
                (entry[LINK], self.free, freed) = (self.free, number, freed + 1);
            }
        }
        // A pool that stays full must not cost a sweep for every mark.
        let cost = (looked_at + pool.len() as u32) / 256;
        self.patience = if freed < cost { cost } else { 0 };
    }
}

pub(crate) fn glyph(pool: &[Cell], cell: Cell) -> Glyph {
    let mut glyph = Glyph::blank(cell.style());
    let mut base = cell.content();
    let mut push = |code| _ = glyph.chars.push(char::from_u32(code).unwrap_or_default());
    for entry in entries(pool, base) {
        push(entry[MARK]);
        base = entry[INNER];
    }
    if base & VALUE != 0 {
        push(base & VALUE);
    }
    glyph.chars.reverse();
    glyph.wide = cell.is(WIDE);
    glyph
}

/// The entries of a cell's content, the last mark first.
fn entries(pool: &[Cell], mut content: u32) -> impl Iterator<Item = [u32; 3]> {
    core::iter::from_fn(move || {
        let Cell(entry) =
            *pool.get((content & VALUE) as usize).filter(|_| content & MARKED != 0)?;
        content = entry[INNER];
        Some(entry)
    })
}
