//! The bytes of one vector, and what may be treated as vectors.

use super::Triple;

pub(super) const BLOCK: usize = 16;
pub(super) type Block = [u8; BLOCK];
pub(super) const OFFSETS: Block = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Shows that a `T` is its three words and nothing else. The compiler drops it.
#[inline]
pub(super) fn assert_plain_words<T: Triple>(triples: &[T]) {
    let is_words = |triple: &T| core::ptr::addr_eq(triple, triple.words());
    assert!(size_of::<T>() == size_of::<[u32; 3]>() && triples.iter().all(is_words));
}
