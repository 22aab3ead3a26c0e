//! The loops that all kinds of vectors share. Each supplies the tests on one block of bytes.

use super::lanes::{BLOCK, Block};
#[cfg(target_arch = "aarch64")]
use super::neon as block;
#[cfg(target_arch = "x86_64")]
use super::sse2 as block;
#[cfg(target_arch = "wasm32")]
use super::wasm as block;
use super::{count_chars_bytewise, ends_ascii, ends_text};

pub(crate) use block::{gather, spread};

#[inline(always)]
pub(crate) fn ascii_len(bytes: &[u8]) -> usize {
    find(bytes, block::mark_ascii, ends_ascii)
}

/// Gives what [`ascii_len`] does, and is faster on a run of hundreds of bytes.
#[inline(always)]
pub(crate) fn long_ascii_len(bytes: &[u8]) -> usize {
    let (blocks, _) = bytes.as_chunks();
    let groups = blocks.as_chunks::<4>().0.iter().take_while(|group| block::are_ascii(group));
    let len = groups.count() * 4 * BLOCK;
    len + ascii_len(bytes.get(len..).unwrap_or_default())
}

#[inline(always)]
pub(crate) fn text_len(bytes: &[u8]) -> usize {
    find(bytes, block::mark_text, ends_text)
}

#[inline(always)]
pub(crate) fn char_count(mut bytes: &[u8], mut len: usize) -> usize {
    let mut count = 0;
    while let Some((block, rest)) = bytes.split_first_chunk() {
        if len <= BLOCK {
            return count + block::char_count(block, len as u8);
        }
        count += block::char_count(block, BLOCK as u8);
        bytes = rest;
        len -= BLOCK;
    }
    count + count_chars_bytewise(bytes, len)
}

/// Two blocks a step: most runs then end in the first, where the branch is easy to predict.
#[inline(always)]
fn find(bytes: &[u8], marks: impl Fn(&Block) -> block::Marks, stops: fn(u8) -> bool) -> usize {
    let mut rest = bytes;
    while let Some((low, after)) = rest.split_first_chunk()
        && let Some((high, after)) = after.split_first_chunk()
    {
        if let Some(offset) = block::first(marks(low), marks(high)) {
            return bytes.len() - rest.len() + offset;
        }
        rest = after;
    }
    bytes.len() - rest.len() + rest.iter().take_while(|&&byte| !stops(byte)).count()
}
