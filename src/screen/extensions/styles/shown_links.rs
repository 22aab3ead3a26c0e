//! On the heap, a link keeps its URI for as long as it is on the screen.
//!
//! The ring of links overwrites its oldest. So several times in each of its rounds, the links that
//! the screen shows are copied out of it.

use alloc::collections::BinaryHeap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;
use core::{fmt, mem};

use super::links::Links;
use crate::screen::Interpreter;
use crate::screen::Link;
use crate::screen::grid::extras::resolve;
use crate::screen::grid::{Grid, HeapPool, Pool};

/// The most that the copies take together, as the history and the Blocks of a terminal on the heap.
const MAX_BYTES: usize = 64 << 20;

impl Interpreter<'_> {
    /// Call it before a link is written into the ring, which is at this place in the pool.
    pub(super) fn copy_shown_links(&mut self, place: Range<usize>) {
        let pens = self.state.pens();
        let Pool::Heap(heap) = &mut self.pool else { return };
        let ring = Links::new(&heap.cells[place]);
        let Some(next) = ring.has_advanced_since(heap.links_copied_at) else { return };
        let cells = [&self.grid, &self.hidden].into_iter().flat_map(Grid::cells_in_use);
        let styles = cells.map(|cell| cell.style().get(&heap.cells)).chain(pens);
        let mut shown = Vec::from_iter(
            styles.filter_map(|style| resolve(&heap.cells, style).1.link()).map(|link| link.0),
        );
        // Neighbours mostly share a link, which leaves little to sort. A heapsort takes the least code.
        shown.dedup();
        shown = BinaryHeap::from(shown).into_sorted_vec();
        shown.dedup();
        let (mut copies, mut bytes) = (Vec::new(), 0);
        for number in shown {
            let from_ring = || ring.text(Link(number), true).map(|text| text.to_string());
            let copied = index_of(&heap.links, number).map(|at| mem::take(&mut heap.links[at].1));
            if let Some(text) = copied.or_else(from_ring) {
                bytes += text.len();
                if bytes > MAX_BYTES {
                    break;
                }
                copies.push((number, text));
            }
        }
        heap.links = copies;
        heap.links_copied_at = next;
    }
}

/// A link's text from the ring if that still has it, or else from its copy.
pub(super) fn or_copy(
    in_ring: Option<impl fmt::Display>,
    heap: Option<&HeapPool>,
    link: Link,
    with_parameters: bool,
) -> Option<impl fmt::Display> {
    in_ring.map(LinkText::InRing).or_else(|| {
        let copies = &heap?.links;
        let (_, text) = copies.get(index_of(copies, link.0)?)?;
        Some(LinkText::Copied(if with_parameters { text } else { text.split_once(';')?.1 }))
    })
}

fn index_of(copies: &[(u32, String)], number: u32) -> Option<usize> {
    copies.binary_search_by_key(&number, |copy| copy.0).ok()
}

enum LinkText<'a, T> {
    InRing(T),
    Copied(&'a str),
}

impl<T: fmt::Display> fmt::Display for LinkText<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InRing(text) => text.fmt(f),
            Self::Copied(text) => f.write_str(text),
        }
    }
}
