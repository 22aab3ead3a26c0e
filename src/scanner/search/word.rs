//! One machine word at a time, for every other CPU.

use super::{C1_LEAD, DEL};
use crate::word::{below, count_low_bits, equal, first, repeat};

pub(super) type Block = crate::word::WordBytes;

#[inline(always)]
pub(super) fn ascii_end(block: &Block) -> Option<usize> {
    let word = usize::from_le_bytes(*block);
    first(word.wrapping_sub(repeat(b' ')) | word.wrapping_add(repeat(1)))
}

#[inline(always)]
pub(super) fn text_end(block: &Block) -> Option<usize> {
    let word = usize::from_le_bytes(*block);
    first(below(word, b' ') | equal(word, DEL) | equal(word, C1_LEAD))
}

#[inline(always)]
pub(super) fn char_count(block: &Block) -> usize {
    let word = usize::from_le_bytes(*block);
    count_low_bits(!word >> 7 | word >> 6)
}
