//! A queue of bytes in a circle. Offsets count from the oldest byte.

use crate::storage::{Storage, move_within};

#[derive(Clone, Debug)]
pub(super) struct Ring {
    start: usize,
    pub(super) len: usize,
}

impl Ring {
    pub(super) const fn new() -> Self {
        Self { start: 0, len: 0 }
    }

    /// Grows the storage, if it can grow, to have room for `more` bytes, and returns all of it. The
    /// first `written` of those are kept.
    pub(super) fn reserve<'a>(
        &mut self,
        storage: &'a mut dyn Storage,
        written: usize,
        more: usize,
    ) -> &'a mut [u8] {
        let old_len = storage.slice().len();
        if self.len + more > old_len {
            storage.try_grow((self.len + more).saturating_mul(2));
            let bytes = storage.slice_mut();
            // The part before the old end must reach the new one.
            if bytes.len() > old_len && self.start + self.len + written > old_len && old_len > 0 {
                let start = self.start + bytes.len() - old_len;
                move_within(bytes, self.start..old_len, start);
                self.start = start;
            }
        }
        storage.slice_mut()
    }

    /// The free room after the queue, as far as it lies together in memory.
    #[inline]
    pub(super) fn room<'a>(&self, bytes: &'a mut [u8]) -> &'a mut [u8] {
        let (index, free) = (self.index(bytes, self.len), bytes.len() - self.len);
        let end = bytes.len().min(index + free);
        &mut bytes[index..end]
    }

    pub(super) fn drop_oldest(&mut self, bytes: &[u8], len: usize) {
        self.start = self.index(bytes, len);
        self.len -= len;
    }

    /// Overwrites bytes of the queue, or bytes of the free room after it.
    pub(super) fn write(&self, bytes: &mut [u8], offset: usize, data: &[u8]) {
        let index = self.index(bytes, offset);
        let (before_end, wrapped) = data.split_at(data.len().min(bytes.len() - index));
        bytes[index..index + before_end.len()].copy_from_slice(before_end);
        if !wrapped.is_empty() {
            bytes[..wrapped.len()].copy_from_slice(wrapped);
        }
    }

    /// The memory from this offset to its end, whether or not that is part of the queue.
    #[inline]
    pub(super) fn memory_from<'a>(&self, bytes: &'a [u8], offset: usize) -> &'a [u8] {
        &bytes[self.index(bytes, offset)..]
    }

    pub(super) fn byte(&self, bytes: &[u8], offset: usize) -> u8 {
        bytes[self.index(bytes, offset)]
    }

    pub(super) fn word(&self, bytes: &[u8], offset: usize) -> u32 {
        if let Some(word) = bytes[self.index(bytes, offset)..].first_chunk() {
            return u32::from_le_bytes(*word);
        }
        (0..4).fold(0, |word, byte| word | u32::from(self.byte(bytes, offset + byte)) << (8 * byte))
    }

    #[inline]
    pub(super) fn two_words(&self, bytes: &[u8], offset: usize) -> [u32; 2] {
        match self.memory_from(bytes, offset).as_chunks().0 {
            [first, second, ..] if !crate::BARE_METAL => {
                [u32::from_le_bytes(*first), u32::from_le_bytes(*second)]
            }
            _ => [offset, offset + 4].map(|offset| self.word(bytes, offset)),
        }
    }

    #[inline]
    fn index(&self, bytes: &[u8], offset: usize) -> usize {
        let index = self.start + offset;
        if index >= bytes.len() { index - bytes.len() } else { index }
    }
}
