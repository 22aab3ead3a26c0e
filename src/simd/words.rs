//! One machine word at a time, for every CPU without vectors.
//!
//! Small CPUs load a word in one step only if it is aligned, and cannot count zeros. So aligned
//! words skip what holds no match, and single bytes do the rest.

use super::{C1_LEAD, DEL, Triple, count_chars_bytewise, ends_ascii, ends_text};
use crate::util::word::{any, below, equal, repeat};

#[inline(never)]
pub(crate) fn ascii_len(bytes: &[u8]) -> usize {
    let marks = |word: usize| word.wrapping_sub(repeat(b' ')) | word.wrapping_add(repeat(1));
    find(bytes, marks, ends_ascii)
}

pub(crate) fn long_ascii_len(bytes: &[u8]) -> usize {
    ascii_len(bytes)
}

#[inline(never)]
pub(crate) fn text_len(bytes: &[u8]) -> usize {
    find(bytes, |word| below(word, b' ') | equal(word, DEL) | equal(word, C1_LEAD), ends_text)
}

pub(crate) fn char_count(bytes: &[u8], len: usize) -> usize {
    count_chars_bytewise(bytes, len)
}

#[inline]
pub(crate) fn spread<T: Triple>(triples: &mut [T; 4], bytes: &[u8; 4], [second, third]: [u32; 2]) {
    for (triple, &byte) in triples.iter_mut().zip(bytes) {
        *triple.words_mut() = [byte.into(), second, third];
    }
}

#[inline]
pub(crate) fn gather<T: Triple>(triples: &[T; 8], [second, third]: [u32; 2]) -> Option<[u8; 8]> {
    let strays = |words: &[u32; 3]| (words[0] & !0x7F) | (words[1] ^ second) | (words[2] ^ third);
    let all = triples.iter().fold(0, |all, triple| all | strays(triple.words()));
    (all == 0).then(|| triples.each_ref().map(|triple| triple.words()[0] as u8))
}

#[inline(always)]
fn find(bytes: &[u8], marks: impl Fn(usize) -> usize, stops: fn(u8) -> bool) -> usize {
    const WORD: usize = size_of::<usize>();
    // Many runs are shorter than it takes to get a search by words going.
    let to_aligned = WORD + (bytes.as_ptr().addr().wrapping_neg() & (WORD - 1));
    let (mut len, mut bytewise) = (0, bytes.get(..to_aligned).unwrap_or(bytes));
    loop {
        while let Some(&byte) = bytewise.get(len) {
            if stops(byte) {
                return len;
            }
            len += 1;
        }
        let Some(rest @ [_, ..]) = bytes.get(len..) else { return len };
        for word in rest.as_chunks::<WORD>().0 {
            // SAFETY: only the first round gets here, having reached an aligned byte. Each chunk is
            // as large as a `usize`, and any bytes make a valid one.
            if any(marks(unsafe { word.as_ptr().cast::<usize>().read() })) {
                break;
            }
            len += WORD;
        }
        bytewise = bytes;
    }
}
