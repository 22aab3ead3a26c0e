//! A Block's text as it was sent: a list of chunks, so that it grows without moving anything.

use crate::protocol::{Markup, Stretch};
use crate::simd;
use crate::storage::pool::{Pool, SLOT_BYTES, Slot, SlotBytes};

/// The words of a chunk. The first chunk's `PREVIOUS` leads to the last chunk.
const PREVIOUS: usize = 0;
const NEXT: usize = 1;
const LINK_BYTES: usize = 8;
/// Every chunk but the last is full.
const CHUNK_BYTES: usize = SLOT_BYTES - LINK_BYTES;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub(crate) first: Slot,
    pub(crate) markup: Markup,
    pub(crate) chunks: usize,
    pub(crate) len: usize,
}

impl Source {
    pub(crate) const EMPTY: Self =
        Self { first: Slot::NONE, markup: Markup::NONE, chunks: 0, len: 0 };

    /// An upper bound of the slots that it takes to add this many bytes.
    pub(crate) fn slots_to_add(&self, bytes: usize) -> usize {
        let bytes = bytes.saturating_sub(self.chunks * CHUNK_BYTES - self.len);
        // A Cortex-M0 cannot divide, and 11/256 is just above 1/24.
        (bytes * 11).div_ceil(256)
    }

    pub(crate) fn push(&mut self, pool: &mut Pool<'_>, mut text: &[u8]) {
        let mut last = pool.link(self.first, PREVIOUS);
        while !text.is_empty() {
            if self.len == self.chunks * CHUNK_BYTES {
                let chunk = pool.allocate();
                pool.set_link(chunk, PREVIOUS, last);
                pool.set_link(last, NEXT, chunk);
                self.first = self.first.get().unwrap_or(chunk);
                last = chunk;
                pool.set_link(self.first, PREVIOUS, last);
                self.chunks += 1;
            }
            let room = self.chunks * CHUNK_BYTES - self.len;
            let (piece, rest) = text.split_at(room.min(text.len()));
            text = rest;
            pool.slots[last.index()][SLOT_BYTES - room..][..piece.len()].copy_from_slice(piece);
            self.len += piece.len();
        }
    }

    /// Keeps the first `len` bytes of the text. The caller cuts the markup.
    pub(crate) fn truncate(&mut self, pool: &mut Pool<'_>, len: usize) {
        let mut last = pool.link(self.first, PREVIOUS);
        while self.chunks * CHUNK_BYTES >= len + CHUNK_BYTES {
            let previous = pool.link(last, PREVIOUS);
            pool.free(last);
            last = previous;
            self.chunks -= 1;
        }
        if len == 0 {
            self.first = Slot::NONE;
            last = Slot::NONE;
        }
        pool.set_link(last, NEXT, Slot::NONE);
        pool.set_link(self.first, PREVIOUS, last);
        self.len = len;
    }

    /// The bytes that stay if this many characters go from the end of the logical text.
    pub(crate) fn len_without(&self, slots: &[SlotBytes], characters: usize) -> usize {
        let mut end = self.reader::<()>(slots, usize::MAX);
        (0..characters + usize::from(self.markup.has_lines(slots))).for_each(|_| end.back());
        end.offset
    }

    /// A reader at this byte, or at the end. It is found from the nearer end.
    pub(crate) fn reader<'a, C>(&self, slots: &'a [SlotBytes], offset: usize) -> Reader<'a, C> {
        let offset = offset.min(self.len);
        let (mut chunk, mut start) = (self.first, 0);
        if offset > self.len / 2 {
            chunk = chunk.link(slots, PREVIOUS);
            start = (self.chunks - 1) * CHUNK_BYTES;
        }
        while start > offset {
            chunk = chunk.link(slots, PREVIOUS);
            start -= CHUNK_BYTES;
        }
        while start + CHUNK_BYTES < offset {
            chunk = chunk.link(slots, NEXT);
            start += CHUNK_BYTES;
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
pub(crate) struct Reader<'a, C> {
    pub(crate) slots: &'a [SlotBytes],
    chunk: Slot,
    /// The next byte's index within the chunk. It may be just past the chunk's end.
    index: usize,
    pub(crate) offset: usize,
    len: usize,
    /// For a styled Block: the code that lays it out, and a stretch from which a layout seeks its own.
    pub(crate) styled: Option<C>,
    pub(crate) stretch: Stretch,
}

/// What takes a reader back to an offset without a search. It holds as long as the byte there is kept.
#[cfg(all(feature = "alloc", not(target_os = "none")))]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bookmark {
    chunk: Slot,
    index: u8,
    stretch: Stretch,
}

#[cfg(all(feature = "alloc", not(target_os = "none")))]
impl<C> Reader<'_, C> {
    pub(crate) fn bookmark(&self) -> Bookmark {
        Bookmark { chunk: self.chunk, index: self.index as u8, stretch: self.stretch }
    }

    pub(crate) fn at_bookmark(
        self,
        Bookmark { chunk, index, stretch }: Bookmark,
        offset: usize,
    ) -> Self {
        Self { chunk, index: index.into(), offset, stretch, ..self }
    }
}

impl<'a, C: Copy> Reader<'a, C> {
    pub(crate) fn is_at_end(&self) -> bool {
        self.offset == self.len
    }

    /// Steps over the byte before, if `is_wanted` says so.
    pub(crate) fn back_over(&mut self, is_wanted: impl Fn(u8) -> bool) -> bool {
        if self.offset > 0 && self.index == 0 {
            self.chunk = self.chunk.link(self.slots, PREVIOUS);
            self.index = CHUNK_BYTES;
        }
        let steps = self.offset > 0 && is_wanted(self.byte(self.index - 1));
        self.index -= usize::from(steps);
        self.offset -= usize::from(steps);
        steps
    }

    /// Goes back to the start of the character before.
    pub(crate) fn back(&mut self) {
        while self.back_over(|byte| byte & 0xC0 == 0x80) {}
        self.back_over(|_| true);
    }

    /// Takes up to `most` [whole glyphs](Self::take_ascii_glyphs) of ASCII, and says how many.
    pub(crate) fn skip_ascii(&mut self, most: usize) -> usize {
        let start = self.offset;
        while !self.take_ascii_glyphs(most - (self.offset - start)).is_empty() {}
        self.offset - start
    }

    /// Does what [`take_ascii`](Self::take_ascii) does, but leaves a character that a mark may follow.
    #[inline]
    pub(crate) fn take_ascii_glyphs(&mut self, most: usize) -> &'a [u8] {
        match self.take_ascii(most) {
            [before @ .., _] if self.peek_byte().is_some_and(|byte| !byte.is_ascii()) => {
                self.back_over(|_| true);
                before
            }
            ascii => ascii,
        }
    }

    /// Takes up to `most` printable ASCII characters, as far as they lie together in memory.
    pub(crate) fn take_ascii(&mut self, most: usize) -> &'a [u8] {
        if self.peek_byte().is_none() {
            return &[];
        }
        let start = self.chunk.index() * size_of::<SlotBytes>() + LINK_BYTES + self.index;
        let rest = &self.slots.as_flattened()[start..];
        // Looking past the chunk lets a vector search run at its full width.
        let len = simd::ascii_len(&rest[..rest.len().min(size_of::<SlotBytes>())]);
        let len = len.min(most).min(CHUNK_BYTES - self.index).min(self.len - self.offset);
        self.index += len;
        self.offset += len;
        &rest[..len]
    }

    /// Takes a line break, if one is next.
    pub(crate) fn skip_break(&mut self) -> bool {
        self.skip_if(|byte| byte == b'\r') | self.skip_if(|byte| byte == b'\n')
    }

    #[inline]
    pub(crate) fn peek_byte(&mut self) -> Option<u8> {
        if self.is_at_end() {
            return None;
        } else if self.index == CHUNK_BYTES {
            self.chunk = self.chunk.link(self.slots, NEXT);
            self.index = 0;
        }
        Some(self.byte(self.index))
    }

    #[inline]
    pub(crate) fn skip_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> bool {
        let steps = self.peek_byte().is_some_and(is_wanted);
        self.index += usize::from(steps);
        self.offset += usize::from(steps);
        steps
    }

    pub(crate) fn skip_to(&mut self, offset: usize) {
        while self.offset < offset && self.peek_byte().is_some() {
            let step = (CHUNK_BYTES - self.index).min(offset.min(self.len) - self.offset);
            self.index += step;
            self.offset += step;
        }
    }

    #[inline]
    fn next_byte(&mut self) -> Option<u8> {
        let byte = self.peek_byte()?;
        self.index += 1;
        self.offset += 1;
        Some(byte)
    }

    #[inline]
    fn byte(&self, index: usize) -> u8 {
        self.slots[self.chunk.index()][LINK_BYTES + index]
    }
}

impl<C: Copy> Iterator for Reader<'_, C> {
    type Item = char;

    /// An offset that was taken before an Update can be in the middle of a character. The rest of
    /// that character is skipped.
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
