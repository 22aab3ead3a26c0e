//! Finds where a run of bytes ends, many bytes at a time. Each kind of CPU has the same three:
//!
//! - `ascii_end(bytes, at)`: the position of the first byte from `at` on that is not printable
//!   ASCII, else the length;
//! - `text_end(bytes, at)`: the same for the first C0, DEL or [`C1_LEAD`];
//! - `char_count(text)`.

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
pub(super) use wide::{ascii_end, text_end};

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

#[inline(always)]
fn count_chars_bytewise(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}
