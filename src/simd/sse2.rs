//! Sixteen bytes at a time with SSE2, which every x86-64 CPU has.

use core::arch::x86_64::*;

use super::lanes::{Block, OFFSETS, assert_plain_words};
use super::{C1_LEAD, DEL, Triple};

/// A bit for each byte that does not stop a run.
pub(super) type Marks = u32;

#[inline]
pub(super) fn mark_ascii(block: &Block) -> Marks {
    // SAFETY: this module is compiled only where SSE2 is enabled.
    unsafe {
        // Adding one turns DEL and everything above it negative, or for 0xFF zero.
        let raised = _mm_add_epi8(load(block), _mm_set1_epi8(1));
        _mm_movemask_epi8(_mm_cmpgt_epi8(raised, _mm_set1_epi8(0x20))) as u32
    }
}

/// One test for four blocks, on the greatest of their bytes.
#[inline]
pub(super) fn are_ascii(blocks: &[Block; 4]) -> bool {
    // SAFETY: this module is compiled only where SSE2 is enabled.
    unsafe {
        // Taking a space away leaves printable ASCII as 0 to 0x5E, and all else above that.
        let [a, b, c, d] =
            blocks.each_ref().map(|block| _mm_sub_epi8(load(block), _mm_set1_epi8(0x20)));
        let most = _mm_max_epu8(_mm_max_epu8(a, b), _mm_max_epu8(c, d));
        _mm_movemask_epi8(_mm_adds_epu8(most, _mm_set1_epi8(0x21))) == 0
    }
}

#[inline]
pub(super) fn mark_text(block: &Block) -> Marks {
    let bytes = load(block);
    // SAFETY: this module is compiled only where SSE2 is enabled.
    unsafe {
        // Only the top bits count, and the sum has its own set for all but C0.
        let not_c0 = _mm_adds_epu8(bytes, _mm_set1_epi8(0x60));
        let del = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(DEL as i8));
        let c1 = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(C1_LEAD as i8));
        _mm_movemask_epi8(_mm_andnot_si128(_mm_or_si128(del, c1), not_c0)) as u32
    }
}

/// The offset of the first stop in two blocks.
#[inline]
pub(super) fn first(low: Marks, high: Marks) -> Option<usize> {
    let stops = !(low | high << 16);
    (stops != 0).then(|| stops.trailing_zeros() as usize)
}

/// The characters that start in the first `len` bytes.
#[inline]
pub(super) fn char_count(block: &Block, len: u8) -> usize {
    // SAFETY: this module is compiled only where SSE2 is enabled.
    unsafe {
        let starts = _mm_cmpgt_epi8(load(block), _mm_set1_epi8(0xBF_u8 as i8));
        let inside = _mm_cmpgt_epi8(_mm_set1_epi8(len as i8), load(&OFFSETS));
        let ones = _mm_and_si128(_mm_and_si128(starts, inside), _mm_set1_epi8(1));
        let halves = _mm_sad_epu8(ones, _mm_setzero_si128());
        (_mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4)) as usize
    }
}

/// Three stores for four triples, where plain code takes eight.
#[inline(always)]
pub(crate) fn spread<T: Triple>(triples: &mut [T; 4], bytes: &[u8; 4], tail: [u32; 2]) {
    assert_plain_words(triples);
    let [second, third] = tail.map(|word| word as i32);
    // SAFETY: this module is compiled only where SSE2 is enabled. The triples are twelve words that
    // safe code may write, which is as large as three vectors, and the store needs no alignment.
    unsafe {
        let zero = _mm_setzero_si128();
        let bytes = _mm_cvtsi32_si128(i32::from_le_bytes(*bytes));
        let words = _mm_unpacklo_epi16(_mm_unpacklo_epi8(bytes, zero), zero);
        // Each of these holds two of the bytes, and the tail.
        let tails = _mm_setr_epi32(second, third, second, third);
        let (low, high) = (_mm_unpacklo_epi32(words, tails), _mm_unpackhi_epi32(words, tails));
        let vectors = triples.as_mut_ptr().cast::<__m128i>();
        _mm_storeu_si128(vectors, _mm_shuffle_epi32(low, 0b10_11_01_00));
        _mm_storeu_si128(vectors.add(1), _mm_shuffle_epi32(high, 0b01_00_11_01));
        _mm_storeu_si128(vectors.add(2), _mm_shuffle_epi32(high, 0b11_01_10_11));
    }
}

/// Six loads for eight triples.
#[inline(always)]
pub(crate) fn gather<T: Triple>(triples: &[T; 8], tail: [u32; 2]) -> Option<[u8; 8]> {
    assert_plain_words(triples);
    let [second, third] = tail.map(|word| word as i32);
    // SAFETY: this module is compiled only where SSE2 is enabled. Four triples are twelve words,
    // which is as large as three vectors, and the load needs no alignment.
    unsafe {
        let mut strays = _mm_setzero_si128();
        let mut four = |at: usize| {
            let vector =
                |index: usize| _mm_loadu_si128(triples[at..].as_ptr().cast::<__m128i>().add(index));
            // Where the tails agree, only the first words are left, each in a lane of its own.
            let a = _mm_xor_si128(vector(0), _mm_setr_epi32(0, second, third, 0));
            let b = _mm_xor_si128(vector(1), _mm_setr_epi32(second, third, 0, second));
            let c = _mm_xor_si128(vector(2), _mm_setr_epi32(third, 0, second, third));
            let rest = _mm_or_si128(
                _mm_or_si128(
                    _mm_and_si128(a, _mm_setr_epi32(!0x7F, !0, !0, !0x7F)),
                    _mm_and_si128(b, _mm_setr_epi32(!0, !0, !0x7F, !0)),
                ),
                _mm_and_si128(c, _mm_setr_epi32(!0, !0x7F, !0, !0)),
            );
            strays = _mm_or_si128(strays, rest);
            _mm_shuffle_epi32(_mm_or_si128(_mm_or_si128(a, b), c), 0b01_10_11_00)
        };
        let halves = _mm_packs_epi32(four(0), four(4));
        let bytes = _mm_cvtsi128_si64(_mm_packus_epi16(halves, halves)).to_le_bytes();
        (_mm_movemask_epi8(_mm_cmpeq_epi8(strays, _mm_setzero_si128())) == 0xFFFF).then_some(bytes)
    }
}

#[inline]
fn load(block: &Block) -> __m128i {
    // SAFETY: the block is 16 readable bytes, and this load needs no alignment.
    unsafe { _mm_loadu_si128(block.as_ptr().cast()) }
}
