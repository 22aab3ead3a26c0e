//! Finds where a run of bytes ends, many bytes at a time.
//!
//! One block type per CPU looks at a fixed number of bytes; the loops here serve them all, and
//! finish the last bytes of the input one by one.

#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little",
    not(glasstty_portable)
))]
#[path = "neon.rs"]
mod block;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(glasstty_portable)))]
#[path = "sse2.rs"]
mod block;
#[cfg(any(
    glasstty_portable,
    not(any(
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
        all(target_arch = "x86_64", target_feature = "sse2"),
    ))
))]
#[path = "word.rs"]
mod block;

use super::DEL;
use block::Block;

/// The first byte of U+0080 to U+00BF, which hold the C1 controls.
pub(super) const C1_LEAD: u8 = 0xC2;

/// The position of the first byte at or after `at` that is not printable ASCII, else the length.
#[inline(always)]
pub(super) fn ascii_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, block::ascii_end, |byte| !(b' '..DEL).contains(&byte))
}

/// The position of the first C0, DEL or [`C1_LEAD`] at or after `at`, else the length.
#[inline(always)]
pub(super) fn text_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, block::text_end, |byte| matches!(byte, ..b' ' | DEL | C1_LEAD))
}

#[inline]
pub(crate) fn char_count(text: &str) -> usize {
    let (blocks, rest) = text.as_bytes().as_chunks();
    let in_blocks: usize = blocks.iter().map(block::char_count).sum();
    in_blocks + rest.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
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
