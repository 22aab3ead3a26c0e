//! The frames that wait to be sent, in a buffer that their owner holds.

use super::MAX_FRAME_ID;
use crate::storage::move_within;

#[derive(Clone, Debug)]
pub(crate) struct SendQueue {
    /// The unsent bytes.
    start: usize,
    end: usize,
    last_frame_id: u32,
}

impl SendQueue {
    pub(crate) const EMPTY: Self = Self { start: 0, end: 0, last_frame_id: 0 };

    #[inline]
    pub(crate) fn unsent<'a>(&self, buffer: &'a [u8]) -> &'a [u8] {
        buffer.get(self.start..self.end).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn consume(&mut self, len: usize) {
        self.start += len.min(self.end - self.start);
        if self.start == self.end {
            self.start = 0;
            self.end = 0;
        }
    }

    /// Where the next Message goes. It is 0 when all has been sent.
    #[inline]
    pub(crate) fn end(&self) -> usize {
        self.end
    }

    /// Frame ids count from 1, and wrap to 1.
    #[inline]
    pub(crate) fn next_frame_id(&self) -> u32 {
        if self.last_frame_id < MAX_FRAME_ID { self.last_frame_id + 1 } else { 1 }
    }

    /// Adds a Message whose frames have been written at the end, with the next id.
    #[inline]
    pub(crate) fn add(&mut self, len: usize) {
        self.end += len;
        self.last_frame_id = self.next_frame_id();
    }

    /// Notes bytes that are no frame, and so take no id.
    pub(crate) fn add_bytes(&mut self, len: usize) {
        self.end += len;
    }

    /// Frees the room of what has been sent.
    #[inline]
    pub(crate) fn move_to_front(&mut self, buffer: &mut [u8]) {
        if self.start > 0 {
            move_within(buffer, self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
        }
    }
}

#[cfg(test)]
impl SendQueue {
    pub(crate) fn after(last_frame_id: u32) -> Self {
        Self { last_frame_id, ..Self::EMPTY }
    }
}
