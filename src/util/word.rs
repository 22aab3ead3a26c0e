//! Tests on all the bytes of a machine word at once.
//!
//! A test sets the top bit of each byte that matches. A carry or borrow can also mark bytes above a
//! true match, never below it, so the lowest mark is always right.

pub(crate) type WordBytes = [u8; size_of::<usize>()];

/// A word that has this byte in every place.
pub(crate) const fn repeat(byte: u8) -> usize {
    usize::from_le_bytes([byte; size_of::<usize>()])
}

/// Marks the bytes below `bound`, which is at most 0x80.
#[inline]
pub(crate) fn below(word: usize, bound: u8) -> usize {
    word.wrapping_sub(repeat(bound)) & !word
}

/// Marks the bytes that equal `byte`.
#[inline]
pub(crate) fn equal(word: usize, byte: u8) -> usize {
    below(word ^ repeat(byte), 1)
}

/// Whether any byte is marked.
#[inline]
pub(crate) fn any(marks: usize) -> bool {
    marks & repeat(0x80) != 0
}

/// The index of the lowest marked byte.
#[inline]
pub(crate) fn first(marks: usize) -> Option<usize> {
    any(marks).then(|| (marks & repeat(0x80)).trailing_zeros() as usize / 8)
}
