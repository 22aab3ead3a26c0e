//! Tests on all the bytes of a machine word at once.
//!
//! A test sets the top bit of each byte that matches. A carry or borrow can also mark bytes above a
//! true match, never below it, so the lowest mark is always right.

pub(crate) type WordBytes = [u8; size_of::<usize>()];

pub(crate) const fn repeat(byte: u8) -> usize {
    usize::from_le_bytes([byte; size_of::<usize>()])
}

/// Marks the bytes below `bound`, which is at most 0x80.
#[inline(always)]
pub(crate) fn below(word: usize, bound: u8) -> usize {
    word.wrapping_sub(repeat(bound)) & !word
}

#[inline(always)]
pub(crate) fn equal(word: usize, byte: u8) -> usize {
    below(word ^ repeat(byte), 1)
}

/// The index of the lowest marked byte.
#[inline(always)]
pub(crate) fn first(marks: usize) -> Option<usize> {
    let marks = marks & repeat(0x80);
    (marks != 0).then(|| {
        if usize::BITS == 64 {
            marks.trailing_zeros() as usize / 8
        } else {
            // Small CPUs have no instruction that counts zeros.
            count_low_bits((marks.wrapping_sub(1) & !marks) >> 7)
        }
    })
}

/// How many bytes have their lowest bit set.
#[inline(always)]
pub(crate) fn count_low_bits(word: usize) -> usize {
    (word & repeat(1)).wrapping_mul(repeat(1)) >> (usize::BITS - 8)
}
