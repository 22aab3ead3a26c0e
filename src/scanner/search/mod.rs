//! Finds where a run of bytes ends, many bytes at a time. Each kind of CPU has the same three:
//!
//! - `ascii_len(bytes)`: how many bytes at the start are printable ASCII;
//! - `text_len(bytes)`: how many come before the first C0, DEL or [`C1_LEAD`];
//! - `char_count(bytes, len)`: how many characters the first `len` bytes hold.

#[cfg_attr(
    all(
        not(glasstty_portable),
        any(
            all(target_arch = "x86_64", target_feature = "sse2"),
            all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
        )
    ),
    path = "vector.rs"
)]
mod wide;

pub(crate) use wide::char_count;
pub(super) use wide::{ascii_len, text_len};

use super::DEL;

/// The first byte of U+0080 to U+00BF, which hold the C1 controls.
pub(super) const C1_LEAD: u8 = 0xC2;

#[inline(always)]
fn ends_ascii(byte: u8) -> bool {
    !(b' '..DEL).contains(&byte)
}

#[inline(always)]
fn ends_text(byte: u8) -> bool {
    matches!(byte, ..b' ' | DEL | C1_LEAD)
}

#[inline(never)]
fn count_chars_bytewise(bytes: &[u8], len: usize) -> usize {
    bytes.iter().take(len).filter(|&&byte| byte & 0xC0 != 0x80).count()
}
