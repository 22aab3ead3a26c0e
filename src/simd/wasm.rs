//! Sixteen bytes at a time with WebAssembly's vectors.

use core::arch::wasm32::*;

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

/// Six loads for eight triples.
#[inline(always)]
pub(crate) fn gather<T: Triple>(triples: &[T; 8], [second, third]: [u32; 2]) -> Option<[u8; 8]> {
    assert_plain_words(triples);
    // SAFETY: the triples are 24 words, which is six vectors. The read needs no alignment.
    let [a, b, c, d, e, f] = unsafe { triples.as_ptr().cast::<[v128; 6]>().read_unaligned() };
    // Where the tails agree, only the first words are left, each in a lane of its own.
    let strip = |low, high, tails, allowed| {
        let (low, high) = (v128_xor(low, tails), v128_xor(high, tails));
        (low, high, v128_andnot(v128_or(low, high), allowed))
    };
    let (a, d, strays_a) = strip(a, d, u32x4(0, second, third, 0), u32x4(0x7F, 0, 0, 0x7F));
    let (b, e, strays_b) = strip(b, e, u32x4(second, third, 0, second), u32x4(0, 0, 0x7F, 0));
    let (c, f, strays_c) = strip(c, f, u32x4(third, 0, second, third), u32x4(0, 0x7F, 0, 0));
    let any_of = |a, b, c| v128_or(v128_or(a, b), c);
    let bytes = u8x16_shuffle::<0, 12, 8, 4, 16, 28, 24, 20, 0, 0, 0, 0, 0, 0, 0, 0>(
        any_of(a, b, c),
        any_of(d, e, f),
    );
    let has_strays = v128_any_true(any_of(strays_a, strays_b, strays_c));
    (!has_strays).then_some(u64x2_extract_lane::<0>(bytes).to_le_bytes())
}

#[inline]
fn load(block: &Block) -> v128 {
    // SAFETY: the block is 16 readable bytes, and this load needs no alignment.
    unsafe { v128_load(block.as_ptr().cast()) }
}
