//! A byte string of any length, as a list of slots that grows and shrinks at its end.
//!
//! Valid UTF-8 is cut only between characters, so each piece is text by itself.

use core::cmp::Ordering;
use core::iter;

use super::{Pool, SLOT_BYTES, Slot, SlotBytes};

const NEXT: usize = 0;
/// The first slot's `PREVIOUS` leads to the last slot.
const PREVIOUS: usize = 1;
const LEN_BYTE: usize = 8;
const PIECE_START: usize = LEN_BYTE + 1;
const PIECE_BYTES: usize = SLOT_BYTES - PIECE_START;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chain(pub(crate) Slot);

impl Chain {
    pub(crate) const EMPTY: Self = Self(Slot::NONE);

    pub(crate) fn new(pool: &mut Pool<'_>, bytes: &[u8]) -> Self {
        let mut chain = Self::EMPTY;
        chain.push(pool, bytes);
        chain
    }

    /// The slots that `bytes` take as a chain of their own. Pushing them never takes more.
    pub(crate) fn slots_for(mut bytes: &[u8]) -> usize {
        let mut count = 0;
        while !bytes.is_empty() {
            bytes = split(bytes, PIECE_BYTES).1;
            count += 1;
        }
        count
    }

    /// An upper bound of [`slots_for`](Self::slots_for) that needs only the length.
    pub(crate) const fn most_slots_for(len: usize) -> usize {
        len.div_ceil(16)
    }

    pub(crate) fn push(&mut self, pool: &mut Pool<'_>, mut bytes: &[u8]) {
        let mut last = pool.link(self.0, PREVIOUS);
        loop {
            if let Some(slot) = pool.slots.get_mut(last.index()) {
                let used = usize::from(slot[LEN_BYTE]);
                let room = slot.get_mut(PIECE_START + used..).unwrap_or_default();
                let (piece, rest) = split(bytes, room.len());
                bytes = rest;
                iter::zip(room, piece).for_each(|(to, from)| *to = *from);
                slot[LEN_BYTE] = (used + piece.len()) as u8;
            }
            if bytes.is_empty() {
                return;
            }
            let fresh = pool.allocate();
            if self.0 == Slot::NONE {
                self.0 = fresh;
            }
            pool.set_link(last, NEXT, fresh);
            pool.set_link(fresh, PREVIOUS, last);
            pool.set_link(self.0, PREVIOUS, fresh);
            last = fresh;
        }
    }

    /// Removes the last `count` characters of UTF-8, in time that depends on `count` alone.
    pub(crate) fn pop_chars(&mut self, pool: &mut Pool<'_>, mut count: usize) {
        while count > 0 && self.0 != Slot::NONE {
            let last = pool.link(self.0, PREVIOUS);
            let mut kept = piece(pool.slots, last);
            while let (1.., [rest @ .., byte]) = (count, kept) {
                count -= usize::from(starts_char(*byte));
                kept = rest;
            }
            let kept = kept.len() as u8;
            if let (1.., Some(slot)) = (kept, pool.slots.get_mut(last.index())) {
                slot[LEN_BYTE] = kept;
                return;
            }
            if last == self.0 {
                self.0 = Slot::NONE;
            } else {
                let previous = pool.link(last, PREVIOUS);
                pool.set_link(previous, NEXT, Slot::NONE);
                pool.set_link(self.0, PREVIOUS, previous);
            }
            pool.free(last);
        }
    }

    /// Whether [`pop_chars`](Self::pop_chars) of `count` characters would free `wanted` slots. It
    /// looks at no more slots than that.
    pub(crate) fn frees(self, slots: &[SlotBytes], mut count: usize, wanted: usize) -> bool {
        let mut slot = self.0;
        for freed in 0..wanted {
            if slot == Slot::NONE || (freed > 0 && slot == self.0) {
                return false;
            }
            slot = slot.link(slots, PREVIOUS);
            let chars = piece(slots, slot).iter().filter(|&&byte| starts_char(byte));
            match count.checked_sub(chars.count()) {
                Some(left) => count = left,
                None => return false,
            }
        }
        true
    }

    pub(crate) fn free(self, pool: &mut Pool<'_>) {
        let mut next = self.0;
        while let Some(slot) = next.get() {
            next = pool.link(slot, NEXT);
            pool.free(slot);
        }
    }

    pub(crate) fn pieces(self, slots: &[SlotBytes]) -> impl Iterator<Item = &[u8]> + Clone {
        iter::successors(self.0.get(), |slot| slot.link(slots, NEXT).get())
            .map(|slot| piece(slots, slot))
    }

    /// How `bytes` compare with the chain's.
    pub(crate) fn compare(self, slots: &[SlotBytes], bytes: &[u8]) -> Ordering {
        // Ids are short: a plain loop beats a call to `memcmp`.
        let mut bytes = bytes.iter();
        for piece in self.pieces(slots) {
            for stored in piece {
                match bytes.next() {
                    Some(byte) if byte == stored => {}
                    byte => return byte.cmp(&Some(stored)),
                }
            }
        }
        bytes.len().cmp(&0)
    }
}

fn piece(slots: &[SlotBytes], slot: Slot) -> &[u8] {
    let piece = slots.get(slot.index()).and_then(|bytes| {
        let len = usize::from(bytes[LEN_BYTE]);
        bytes.get(PIECE_START..PIECE_START + len)
    });
    piece.unwrap_or_default()
}

/// Cuts off at most `room` bytes, and up to three fewer to keep a character whole.
fn split(bytes: &[u8], room: usize) -> (&[u8], &[u8]) {
    let mut cut = room;
    while cut > room.saturating_sub(3) && bytes.get(cut).is_some_and(|&byte| !starts_char(byte)) {
        cut -= 1;
    }
    bytes.split_at_checked(cut).unwrap_or((bytes, &[]))
}

fn starts_char(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}
