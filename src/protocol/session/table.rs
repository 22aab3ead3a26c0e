//! Rows of one width at a fixed place in the session storage, oldest first.

#[derive(Clone, Debug)]
pub(super) struct Table {
    start: u32,
    len: u32,
    capacity: u32,
    width: u8,
}

impl Table {
    pub(super) const fn new(start: usize, capacity: usize, width: u8) -> Self {
        Self { start: start as u32, len: 0, capacity: capacity as u32, width }
    }

    /// Where the room for the table ends.
    #[inline]
    pub(super) const fn end(&self) -> usize {
        self.offset(self.capacity as usize)
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.len == self.capacity
    }

    #[inline]
    pub(super) fn read<const N: usize>(&self, memory: &[u8], row: usize, field: usize) -> [u8; N] {
        let bytes = memory.get(self.offset(row) + field..).and_then(<[u8]>::first_chunk);
        bytes.copied().unwrap_or([0; N])
    }

    #[inline]
    pub(super) fn write(&self, memory: &mut [u8], row: usize, field: usize, value: &[u8]) {
        memory[self.offset(row) + field..][..value.len()].copy_from_slice(value);
    }

    /// The first row that has `value` in this field.
    pub(super) fn position<const N: usize>(
        &self,
        memory: &[u8],
        field: usize,
        value: [u8; N],
    ) -> Option<usize> {
        (0..self.len()).find(|&row| self.read(memory, row, field) == value)
    }

    /// Adds a row of zeros to a table that is not full, and returns its index.
    pub(super) fn push(&mut self, memory: &mut [u8]) -> usize {
        let row = self.len();
        memory[self.offset(row)..self.offset(row + 1)].fill(0);
        self.len += 1;
        row
    }

    pub(super) fn remove(&mut self, memory: &mut [u8], row: usize) {
        memory.copy_within(self.offset(row + 1)..self.offset(self.len()), self.offset(row));
        self.len -= 1;
    }

    #[inline]
    const fn offset(&self, row: usize) -> usize {
        self.start as usize + row * self.width as usize
    }
}
