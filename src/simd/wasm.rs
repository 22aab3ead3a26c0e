//! Sixteen bytes at a time with WebAssembly's vectors.

use core::arch::wasm32::*;

pub(crate) use super::words::gather;

use super::lanes::{Block, OFFSETS, assert_plain_words};
use super::{C1_LEAD, DEL, Triple};

/// All ones in the lane of each byte that stops a run.
pub(super) type Marks = v128;

#[inline]
pub(super) fn mark_ascii(block: &Block) -> Marks {
    u8x16_ge(u8x16_sub(load(block), u8x16_splat(b' ')), u8x16_splat(DEL - b' '))
}

#[inline]
pub(super) fn are_ascii(blocks: &[Block; 4]) -> bool {
    let [a, b, c, d] = blocks;
    !v128_any_true(v128_or(
        v128_or(mark_ascii(a), mark_ascii(b)),
        v128_or(mark_ascii(c), mark_ascii(d)),
    ))
}

#[inline]
pub(super) fn mark_text(block: &Block) -> Marks {
    let bytes = load(block);
    let others = v128_or(u8x16_eq(bytes, u8x16_splat(DEL)), u8x16_eq(bytes, u8x16_splat(C1_LEAD)));
    v128_or(u8x16_lt(bytes, u8x16_splat(b' ')), others)
}

/// The offset of the first stop in two blocks.
#[inline]
pub(super) fn first(low: Marks, high: Marks) -> Option<usize> {
    let stops = u32::from(u8x16_bitmask(low)) | u32::from(u8x16_bitmask(high)) << 16;
    (stops != 0).then(|| stops.trailing_zeros() as usize)
}

/// The characters that start in the first `len` bytes.
#[inline]
pub(super) fn char_count(block: &Block, len: u8) -> usize {
    let starts = i8x16_gt(load(block), u8x16_splat(0xBF));
    u8x16_bitmask(v128_and(starts, u8x16_lt(load(&OFFSETS), u8x16_splat(len)))).count_ones()
        as usize
}

#[inline(always)]
pub(crate) fn spread<T: Triple>(triples: &mut [T; 4], bytes: &[u8; 4], [second, third]: [u32; 2]) {
    assert_plain_words(triples);
    let words =
        u32x4_extend_low_u16x8(u16x8_extend_low_u8x16(u32x4_splat(u32::from_le_bytes(*bytes))));
    let (tail, out) = (u32x4(second, third, 0, 0), triples.as_mut_ptr().cast::<v128>());
    // SAFETY: the triples are twelve words that safe code may write, which is three vectors. A store needs no alignment.
    unsafe {
        v128_store(out, u32x4_shuffle::<0, 4, 5, 1>(words, tail));
        v128_store(out.add(1), u32x4_shuffle::<4, 5, 2, 4>(words, tail));
        v128_store(out.add(2), u32x4_shuffle::<5, 3, 4, 5>(words, tail));
    }
}

#[inline]
fn load(block: &Block) -> v128 {
    // SAFETY: the block is 16 readable bytes, and this load needs no alignment.
    unsafe { v128_load(block.as_ptr().cast()) }
}
