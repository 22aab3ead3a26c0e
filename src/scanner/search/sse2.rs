//! Sixteen bytes at a time with SSE2, which every x86-64 CPU has.

use core::arch::x86_64::*;

use super::{C1_LEAD, DEL};

pub(super) type Block = [u8; 16];

#[inline(always)]
pub(super) fn ascii_end(block: &Block) -> Option<usize> {
    // SAFETY: this module is compiled only where SSE2 is enabled.
    first(unsafe {
        // Adding one turns DEL and everything above it negative, or for 0xFF zero.
        let raised = _mm_add_epi8(load(block), _mm_set1_epi8(1));
        _mm_movemask_epi8(_mm_cmplt_epi8(raised, _mm_set1_epi8(0x21)))
    })
}

#[inline(always)]
pub(super) fn text_end(block: &Block) -> Option<usize> {
    let bytes = load(block);
    // SAFETY: this module is compiled only where SSE2 is enabled.
    first(unsafe {
        let c0 = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(0x1F)), bytes);
        let del = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(DEL as i8));
        let c1 = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(C1_LEAD as i8));
        _mm_movemask_epi8(_mm_or_si128(c0, _mm_or_si128(del, c1)))
    })
}

#[inline(always)]
pub(super) fn char_count(block: &Block) -> usize {
    // SAFETY: this module is compiled only where SSE2 is enabled.
    unsafe {
        let starts = _mm_cmpgt_epi8(load(block), _mm_set1_epi8(0xBF_u8 as i8));
        let halves = _mm_sad_epu8(_mm_and_si128(starts, _mm_set1_epi8(1)), _mm_setzero_si128());
        (_mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4)) as usize
    }
}

#[inline(always)]
fn load(block: &Block) -> __m128i {
    // SAFETY: the block is 16 readable bytes, and this load needs no alignment.
    unsafe { _mm_loadu_si128(block.as_ptr().cast()) }
}

#[inline(always)]
fn first(mask: i32) -> Option<usize> {
    (mask != 0).then(|| mask.trailing_zeros() as usize)
}
