//! A Block's text as it was sent: a list of chunks, so that it grows without moving anything.

use crate::protocol::{Markup, Stretch};
use crate::storage::pool::{Pool, SLOT_BYTES, Slot, SlotBytes};

/// The first chunk's leads to the last.
const PREVIOUS: usize = 0;
const NEXT: usize = 1;
const LINK_BYTES: usize = 8;
/// Every chunk but the last is full.
const CHUNK_BYTES: usize = SLOT_BYTES - LINK_BYTES;

#[derive(Clone, Copy, Debug)]
pub(in crate::terminal) struct Source {
    pub(in crate::terminal) first: Slot,
    pub(in crate::terminal) markup: Markup,
    pub(in crate::terminal) chunks: usize,
    pub(in crate::terminal) len: usize,
}

impl Source {
    pub(in crate::terminal) const EMPTY: Self =
        Self { first: Slot::NONE, markup: Markup::NONE, chunks: 0, len: 0 };

    /// No fewer slots than it takes to add this many bytes.
    pub(in crate::terminal) fn slots_to_add(&self, bytes: usize) -> usize {
        let bytes = bytes.saturating_sub(self.chunks * CHUNK_BYTES - self.len);
        // A Cortex-M0 cannot divide, and 11/256 is just above 1/24.
        (bytes * 11).div_ceil(256)
    }

    pub(in crate::terminal) fn push(&mut self, pool: &mut Pool<'_>, mut text: &[u8]) {
        let mut last = pool.link(self.first, PREVIOUS);
        while !text.is_empty() {
            if self.len == self.chunks * CHUNK_BYTES {
                let chunk = pool.allocate();
                pool.set_link(chunk, PREVIOUS, last);
                pool.set_link(last, NEXT, chunk);
                (self.first, last) = (self.first.get().unwrap_or(chunk), chunk);
                pool.set_link(self.first, PREVIOUS, last);
                self.chunks += 1;
            }
            let room = self.chunks * CHUNK_BYTES - self.len;
            let piece;
            (piece, text) = text.split_at(room.min(text.len()));
            pool.slots[last.index()][SLOT_BYTES - room..][..piece.len()].copy_from_slice(piece);
            self.len += piece.len();
        }
    }

    /// Leaves the markup as it is.
    pub(in crate::terminal) fn truncate(&mut self, pool: &mut Pool<'_>, len: usize) {
        let mut last = pool.link(self.first, PREVIOUS);
        while self.chunks * CHUNK_BYTES >= len + CHUNK_BYTES {
            let previous = pool.link(last, PREVIOUS);
            pool.free(last);
            (last, self.chunks) = (previous, self.chunks - 1);
        }
        if len == 0 {
            (self.first, last) = (Slot::NONE, Slot::NONE);
        }
        pool.set_link(last, NEXT, Slot::NONE);
        pool.set_link(self.first, PREVIOUS, last);
        self.len = len;
    }

    /// The bytes that stay if this many characters go from the end of the logical text.
    pub(in crate::terminal) fn len_without(&self, slots: &[SlotBytes], characters: usize) -> usize {
        let mut end = self.reader::<()>(slots, usize::MAX);
        (0..characters + usize::from(self.markup.has_lines(slots))).for_each(|_| end.back());
        end.offset
    }

    /// A reader at this byte, or at the end. It is found from the nearer end.
    pub(in crate::terminal) fn reader<'a, C>(
        &self,
        slots: &'a [SlotBytes],
        offset: usize,
    ) -> Reader<'a, C> {
        let offset = offset.min(self.len);
        let (mut chunk, mut start) = (self.first, 0);
        if offset > self.len / 2 {
            (chunk, start) = (chunk.link(slots, PREVIOUS), (self.chunks - 1) * CHUNK_BYTES);
        }
        while start > offset {
            (chunk, start) = (chunk.link(slots, PREVIOUS), start - CHUNK_BYTES);
        }
        while start + CHUNK_BYTES < offset {
            (chunk, start) = (chunk.link(slots, NEXT), start + CHUNK_BYTES);
        }
        Reader {
            slots,
            chunk,
            index: offset - start,
            offset,
            len: self.len,
            styled: None,
            stretch: Stretch::NONE,
        }
    }
}

/// Iterates over the characters from a place in the text.
#[derive(Clone, Copy)]
pub(in crate::terminal) struct Reader<'a, C> {
    pub(in crate::terminal) slots: &'a [SlotBytes],
    chunk: Slot,
    /// Within the chunk. It may be at either end.
    index: usize,
    pub(in crate::terminal) offset: usize,
    len: usize,
    /// For a styled Block: the code that lays it out, and a stretch from which a layout seeks its own.
    pub(in crate::terminal) styled: Option<C>,
    pub(in crate::terminal) stretch: Stretch,
}

impl<'a, C: Copy> Reader<'a, C> {
    pub(in crate::terminal) fn is_at_end(&self) -> bool {
        self.offset == self.len
    }

    /// Steps over the byte before, if `is_wanted` says so.
    pub(in crate::terminal) fn back_over(&mut self, is_wanted: impl Fn(u8) -> bool) -> bool {
        if self.offset > 0 && self.index == 0 {
            (self.chunk, self.index) = (self.chunk.link(self.slots, PREVIOUS), CHUNK_BYTES);
        }
        let steps = self.offset > 0 && is_wanted(self.byte(self.index - 1));
        (self.index, self.offset) =
            (self.index - usize::from(steps), self.offset - usize::from(steps));
        steps
    }

    /// Goes back to the start of the character before.
    pub(in crate::terminal) fn back(&mut self) {
        while self.back_over(|byte| byte & 0xC0 == 0x80) {}
        self.back_over(|_| true);
    }

    /// Takes up to `most` printable ASCII characters, and says how many. It leaves the last, which
    /// a mark may follow.
    pub(in crate::terminal) fn skip_ascii(&mut self, most: usize) -> usize {
        let start = self.offset;
        while self.offset - start < most && matches!(self.peek_byte(), Some(b' '..0x7F)) {
            (self.index, self.offset) = (self.index + 1, self.offset + 1);
        }
        let has_moved = self.offset > start;
        self.back_over(|_| has_moved);
        self.offset - start
    }

    /// Takes up to `most` printable ASCII characters, as far as they lie together in memory.
    pub(in crate::terminal) fn take_ascii(&mut self, most: usize) -> &'a [u8] {
        if crate::BARE_METAL || self.peek_byte().is_none() {
            return &[];
        }
        let rest = &self.slots[self.chunk.index()][LINK_BYTES + self.index..];
        let len = rest
            .iter()
            .take(most.min(self.len - self.offset))
            .take_while(|byte| matches!(byte, b' '..0x7F))
            .count();
        (self.index, self.offset) = (self.index + len, self.offset + len);
        &rest[..len]
    }

    /// Takes a line break, if one is next.
    pub(in crate::terminal) fn skip_break(&mut self) -> bool {
        self.skip_if(|byte| byte == b'\r') | self.skip_if(|byte| byte == b'\n')
    }

    #[inline]
    pub(in crate::terminal) fn peek_byte(&mut self) -> Option<u8> {
        if self.is_at_end() {
            return None;
        } else if self.index == CHUNK_BYTES {
            (self.chunk, self.index) = (self.chunk.link(self.slots, NEXT), 0);
        }
        Some(self.byte(self.index))
    }

    #[inline]
    pub(in crate::terminal) fn skip_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> bool {
        let steps = self.peek_byte().is_some_and(is_wanted);
        (self.index, self.offset) =
            (self.index + usize::from(steps), self.offset + usize::from(steps));
        steps
    }

    pub(in crate::terminal) fn skip_to(&mut self, offset: usize) {
        while self.offset < offset && self.peek_byte().is_some() {
            let step = (CHUNK_BYTES - self.index).min(offset.min(self.len) - self.offset);
            (self.index, self.offset) = (self.index + step, self.offset + step);
        }
    }

    #[inline]
    fn next_byte(&mut self) -> Option<u8> {
        let byte = self.peek_byte()?;
        (self.index, self.offset) = (self.index + 1, self.offset + 1);
        Some(byte)
    }

    #[inline]
    fn byte(&self, index: usize) -> u8 {
        self.slots[self.chunk.index()][LINK_BYTES + index]
    }
}

impl<C: Copy> Iterator for Reader<'_, C> {
    type Item = char;

    /// A position from before an Update can be in the middle of a character, whose rest is skipped.
    #[cfg_attr(not(target_os = "none"), inline)]
    fn next(&mut self) -> Option<char> {
        let (more, bits) = loop {
            match self.next_byte()? {
                byte @ ..0x80 => return Some(byte.into()),
                0x80..0xC0 => {}
                byte @ 0xC0..0xE0 => break (1, byte & 0x1F),
                byte @ 0xE0..0xF0 => break (2, byte & 0x0F),
                byte => break (3, byte & 0x07),
            }
        };
        let add = |code: u32, _| Some(code << 6 | u32::from(self.next_byte()? & 0x3F));
        char::from_u32((0..more).try_fold(bits.into(), add)?)
    }
}
