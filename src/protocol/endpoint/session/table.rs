//! Rows of 32-bit words at a fixed place in the session storage, oldest first.

use crate::storage::move_within;

const WORD: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Table {
    start: u32,
    len: u32,
    capacity: u32,
    row_bytes: u32,
}

impl Table {
    pub(super) const fn new(start: usize, capacity: usize, row_words: usize) -> Self {
        let row_bytes = (row_words * WORD) as u32;
        Self { start: start as u32, len: 0, capacity: capacity as u32, row_bytes }
    }

    /// Where the room for the table ends.
    pub(super) const fn end(&self) -> usize {
        self.offset(self.capacity as usize)
    }

    pub(super) fn len(&self) -> usize {
        self.len as usize
    }

    pub(super) fn is_full(&self) -> bool {
        self.len == self.capacity
    }

    pub(super) fn read<const N: usize>(&self, memory: &[u8], row: usize) -> [u32; N] {
        let mut words = [0; N];
        self.read_into(memory, row, &mut words);
        words
    }

    pub(super) fn write(&self, memory: &mut [u8], row: usize, words: &[u32]) {
        let stored = memory.get_mut(self.offset(row)..).unwrap_or_default().as_chunks_mut().0;
        for (stored, word) in stored.iter_mut().zip(words) {
            *stored = word.to_le_bytes();
        }
    }

    /// The first row that has `words` from this field on.
    pub(super) fn position(&self, memory: &[u8], field: usize, words: &[u32]) -> Option<usize> {
        (0..self.len()).find(|&row| {
            let stored = self.words_from(memory, self.offset(row) + field * WORD);
            stored.zip(words).all(|(stored, &word)| stored == word)
        })
    }

    /// Adds a row to a table that is not full.
    pub(super) fn push(&mut self, memory: &mut [u8], words: &[u32]) {
        self.write(memory, self.len(), words);
        self.len += 1;
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    pub(super) fn remove(&mut self, memory: &mut [u8], row: usize) {
        move_within(memory, self.offset(row + 1)..self.offset(self.len()), self.offset(row));
        self.len -= 1;
    }

    fn read_into(&self, memory: &[u8], row: usize, words: &mut [u32]) {
        for (word, stored) in words.iter_mut().zip(self.words_from(memory, self.offset(row))) {
            *word = stored;
        }
    }

    fn words_from(&self, memory: &[u8], offset: usize) -> impl Iterator<Item = u32> {
        let stored = memory.get(offset..).unwrap_or_default().as_chunks().0;
        stored.iter().map(|&bytes| u32::from_le_bytes(bytes))
    }

    const fn offset(&self, row: usize) -> usize {
        self.start as usize + row * self.row_bytes as usize
    }
}
