//! On the heap, a link keeps its URI for as long as it is on the screen.
//!
//! The ring of links overwrites its oldest. So several times in each of its rounds, the links that
//! the screen shows are copied out of it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::ToString;
use core::fmt;
use core::ops::Range;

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
        let shown = BTreeSet::from_iter(
            styles.filter_map(|style| resolve(&heap.cells, style).1.link()).map(|link| link.0),
        );
        let (mut copies, mut bytes) = (BTreeMap::new(), 0);
        for number in shown {
            let from_ring = || ring.text(Link(number), true).map(|text| text.to_string());
            if let Some(text) = heap.links.remove(&number).or_else(from_ring) {
                bytes += text.len();
                if bytes > MAX_BYTES {
                    break;
                }
                copies.insert(number, text);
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
        let text = heap?.links.get(&link.0)?;
        Some(LinkText::Copied(if with_parameters { text } else { text.split_once(';')?.1 }))
    })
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
