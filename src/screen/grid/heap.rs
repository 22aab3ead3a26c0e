//! The pool of a screen on the heap, which grows so that nothing on the screen is dropped.
//!
//! Marks and the extras of styles go into the fixed tables first, as on any screen. When those are
//! full, their entries *spill* into cells after the pool's end. Equal entries spill only once, and
//! those that the screen no longer shows are collected now and then.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::cell::{Cell, VALUE};

/// With fewer entries than this, a collection is not worth a pass over the screen.
const FEWEST_TO_COLLECT: usize = 1024;

#[derive(Clone, Debug)]
pub(in crate::screen) struct HeapPool {
    pub(in crate::screen) cells: Vec<Cell>,
    /// The index of each entry that has spilled.
    spilled: BTreeMap<[u32; 3], usize>,
    free: Vec<usize>,
    /// How many entries there may be before the next collection.
    limit: usize,
    /// The parameters and the URI of each link that was on the screen when the ring of links was
    /// about to go round, in the order of their numbers.
    pub(in crate::screen) links: Vec<(u32, String)>,
    /// The number of the next link at that time.
    pub(in crate::screen) links_copied_at: u32,
}

impl HeapPool {
    pub(in crate::screen) const fn new() -> Self {
        Self {
            cells: Vec::new(),
            spilled: BTreeMap::new(),
            free: Vec::new(),
            limit: FEWEST_TO_COLLECT,
            links: Vec::new(),
            links_copied_at: 0,
        }
    }

    /// The index of an entry with these words. `None` once a cell's bits could not name it.
    #[cold]
    pub(super) fn spill(&mut self, entry: Cell) -> Option<usize> {
        if let Some(&index) = self.spilled.get(entry.words()) {
            return Some(index);
        }
        let index = self.free.pop().unwrap_or(self.cells.len());
        if index >= VALUE as usize {
            return None;
        } else if index == self.cells.len() {
            self.cells.push(entry);
        }
        self.cells[index] = entry;
        self.spilled.insert(*entry.words(), index);
        Some(index)
    }

    pub(in crate::screen) fn is_collection_due(&self) -> bool {
        self.spilled.len() >= self.limit
    }

    /// Frees the entries that have not been reached. Finding that out took `looked_at` steps.
    pub(super) fn keep_only(&mut self, is_reached: &[bool], looked_at: usize) {
        self.spilled.retain(|_, &mut index| {
            if !is_reached[index] {
                self.free.push(index);
            }
            is_reached[index]
        });
        // The next collection comes late enough to cost a few steps for each new entry.
        self.limit = self.spilled.len() + FEWEST_TO_COLLECT.max(looked_at / 8);
    }
}
