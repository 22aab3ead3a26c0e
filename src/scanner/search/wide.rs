//! One machine word at a time, for every CPU without vectors.
//!
//! Small CPUs load a word in one step only if it is aligned, and cannot count zeros. So aligned
//! words skip what holds no match, and single bytes do the rest.

use super::{C1_LEAD, DEL, count_chars_bytewise, ends_ascii, ends_text};
use crate::word::{any, below, equal, repeat};

#[inline(never)]
pub(crate) fn ascii_len(bytes: &[u8]) -> usize {
    let marks = |word: usize| word.wrapping_sub(repeat(b' ')) | word.wrapping_add(repeat(1));
    find(bytes, marks, ends_ascii)
}

#[inline(never)]
pub(crate) fn text_len(bytes: &[u8]) -> usize {
    find(bytes, |word| below(word, b' ') | equal(word, DEL) | equal(word, C1_LEAD), ends_text)
}

pub(crate) fn char_count(bytes: &[u8], len: usize) -> usize {
    count_chars_bytewise(bytes, len)
}

#[inline(always)]
fn find(bytes: &[u8], marks: impl Fn(usize) -> usize, stops: fn(u8) -> bool) -> usize {
    let mut rest = bytes;
    loop {
        while rest.as_ptr().cast::<usize>().is_aligned()
            && let Some((word, after)) = rest.split_first_chunk::<{ size_of::<usize>() }>()
            // SAFETY: the bytes are aligned and as many as a `usize`, and any bytes make a valid one.
            && !any(marks(unsafe { word.as_ptr().cast::<usize>().read() }))
        {
            rest = after;
        }
        match rest {
            [byte, after @ ..] if !stops(*byte) => rest = after,
            _ => return bytes.len() - rest.len(),
        }
    }
}
