//! An extension's part of the pool, as numbered words and bytes.

use core::ops::{Deref, DerefMut};

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use crate::screen::Cell;

pub(in crate::screen) const CELL_BYTES: usize = size_of::<Cell>();

pub(in crate::screen) const fn cells_for_words(words: usize) -> usize {
    words.div_ceil(3)
}

/// What lies beyond the cells reads as zero, as does a screen that has had no input.
#[derive(Clone, Copy)]
pub(in crate::screen) struct Words<C>(pub(in crate::screen) C);

impl<C: Deref<Target = [Cell]>> Words<C> {
    pub(in crate::screen) fn get(&self, index: usize) -> u32 {
        must_cast_slice(&self.0).get(index).copied().unwrap_or(0)
    }

    /// Byte `index`, counted from the start of word `start`.
    pub(in crate::screen) fn byte(&self, start: usize, index: usize) -> u8 {
        self.get(start + index / 4).to_le_bytes()[index % 4]
    }

    /// Bytes that were stored after a word with their length. They are cut to `N`.
    pub(in crate::screen) fn counted_bytes<const N: usize>(
        &self,
        start: usize,
    ) -> heapless::Vec<u8, N, u8> {
        (0..N.min(self.get(start) as usize)).map(|index| self.byte(start + 1, index)).collect()
    }
}

impl<C: DerefMut<Target = [Cell]>> Words<C> {
    pub(in crate::screen) fn set(&mut self, index: usize, word: u32) {
        if let Some(place) = must_cast_slice_mut(&mut self.0).get_mut(index) {
            *place = word;
        }
    }

    pub(in crate::screen) fn set_byte(&mut self, start: usize, index: usize, byte: u8) {
        let mut bytes = self.get(start + index / 4).to_le_bytes();
        bytes[index % 4] = byte;
        self.set(start + index / 4, u32::from_le_bytes(bytes));
    }
}
