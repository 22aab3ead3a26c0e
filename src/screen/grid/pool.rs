//! The part of a screen's memory that is not its grids: the marks, and the state of each extension.

use core::ops::{Deref, DerefMut};

use super::Cell;
#[cfg(feature = "alloc")]
use super::heap::HeapPool;

/// The pool as one call borrows it. It derefs to its cells.
#[derive(Debug)]
pub(in crate::screen) enum Pool<'a> {
    /// The start of the caller's storage. What does not fit there is dropped.
    Fixed(&'a mut [Cell]),
    #[cfg(feature = "alloc")]
    Heap(&'a mut HeapPool),
}

impl Pool<'_> {
    /// Keeps an entry for which the fixed tables have no room, if the pool can grow, and returns its index.
    #[cfg_attr(not(feature = "alloc"), expect(unused_variables))]
    pub(in crate::screen) fn spill(&mut self, entry: Cell) -> Option<usize> {
        match self {
            Self::Fixed(_) => None,
            #[cfg(feature = "alloc")]
            Self::Heap(heap) => heap.spill(entry),
        }
    }

    pub(in crate::screen) fn reborrow(&mut self) -> Pool<'_> {
        match self {
            Self::Fixed(cells) => Pool::Fixed(cells),
            #[cfg(feature = "alloc")]
            Self::Heap(heap) => Pool::Heap(heap),
        }
    }
}

impl Deref for Pool<'_> {
    type Target = [Cell];

    #[inline]
    fn deref(&self) -> &[Cell] {
        match self {
            Self::Fixed(cells) => cells,
            #[cfg(feature = "alloc")]
            Self::Heap(heap) => &heap.cells,
        }
    }
}

impl DerefMut for Pool<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Cell] {
        match self {
            Self::Fixed(cells) => cells,
            #[cfg(feature = "alloc")]
            Self::Heap(heap) => &mut heap.cells,
        }
    }
}
