//! The loops that SSE2 and NEON share. Each supplies the tests on one block of bytes.

#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
#[cfg_attr(target_arch = "x86_64", path = "sse2.rs")]
mod block;

use super::{C1_LEAD, DEL, count_chars_bytewise, ends_ascii, ends_text};
use block::Block;

#[inline(always)]
pub(crate) fn ascii_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, block::ascii_end, ends_ascii)
}

#[inline(always)]
pub(crate) fn text_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, block::text_end, ends_text)
}

#[inline]
pub(crate) fn char_count(text: &str) -> usize {
    let (blocks, rest) = text.as_bytes().as_chunks();
    blocks.iter().map(block::char_count).sum::<usize>() + count_chars_bytewise(rest)
}

#[inline(always)]
fn find(
    bytes: &[u8],
    mut at: usize,
    in_block: impl Fn(&Block) -> Option<usize>,
    stops: impl Fn(u8) -> bool,
) -> usize {
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        if let Some(offset) = in_block(block) {
            return at + offset;
        }
        at += size_of::<Block>();
    }
    while bytes.get(at).is_some_and(|&byte| !stops(byte)) {
        at += 1;
    }
    at
}
