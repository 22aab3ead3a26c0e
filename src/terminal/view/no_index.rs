//! Stands in for the index of rows where there can be none: without a heap, and on bare metal.

use super::{Item, View};
use crate::terminal::position::TextPosition;

#[derive(Clone, Debug)]
pub(crate) struct RowIndex;

impl RowIndex {
    pub(crate) const NONE: Self = Self;

    #[cfg(feature = "alloc")]
    pub(crate) const fn enable(&mut self) {}

    pub(crate) fn exists(&self) -> bool {
        false
    }

    pub(crate) fn clear(&mut self) {}

    pub(crate) fn forget_lines_from(&mut self, _rank: u64) {}

    pub(crate) fn forget_block_from(&mut self, _serial: u64, _offset: usize) {}
}

impl<'a, C, S, T> View<'a, C, S, T> {
    pub(crate) fn indexed_len(&self) -> Option<usize> {
        None
    }

    pub(crate) fn indexed_row(&self, _number: usize) -> Option<Option<Item<'a>>> {
        None
    }

    pub(crate) fn indexed_position(&self, _: TextPosition) -> Option<Option<(Item<'a>, usize)>> {
        None
    }
}
