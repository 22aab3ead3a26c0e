//! Kernels that take many bytes at a time. Each kind of CPU has the same ones:
//!
//! - `ascii_len(bytes)` and `long_ascii_len(bytes)`: how many bytes at the start are printable ASCII;
//! - `text_len(bytes)`: how many come before the first C0, DEL or [`C1_LEAD`];
//! - `char_count(bytes, len)`: how many characters the first `len` bytes hold;
//! - `spread(triples, bytes, tail)`: writes four triples of words, each a byte and then `tail`;
//! - `gather(triples, tail)`: the first words of eight triples, if each is ASCII and followed by `tail`.

#[allow(dead_code, reason = "only vectors have them")]
mod lanes;
#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little",
    not(glasstty_portable)
))]
mod neon;
mod quad;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(glasstty_portable)))]
mod sse2;
#[cfg(all(
    any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
        all(target_arch = "wasm32", target_feature = "simd128"),
    ),
    not(glasstty_portable)
))]
mod vector;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128", not(glasstty_portable)))]
mod wasm;
#[allow(dead_code, reason = "where there are vectors, only the tests use this plain twin")]
mod words;

pub(crate) use quad::Quad;
// The names of `vector` hide those of `words`, where it exists.
#[cfg(all(
    any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
        all(target_arch = "wasm32", target_feature = "simd128"),
    ),
    not(glasstty_portable)
))]
pub(crate) use vector::{ascii_len, char_count, gather, long_ascii_len, spread, text_len};
#[allow(unused_imports, reason = "hidden where there are vectors")]
pub(crate) use words::*;

const DEL: u8 = 0x7F;

/// The first byte of U+0080 to U+00BF, which hold the C1 controls.
pub(crate) const C1_LEAD: u8 = 0xC2;

/// A wrapper around three words, such as a screen's cell.
pub(crate) trait Triple {
    fn words(&self) -> &[u32; 3];
    fn words_mut(&mut self) -> &mut [u32; 3];
}

impl Triple for [u32; 3] {
    #[inline]
    fn words(&self) -> &Self {
        self
    }

    #[inline]
    fn words_mut(&mut self) -> &mut Self {
        self
    }
}

#[inline]
fn ends_ascii(byte: u8) -> bool {
    !(b' '..DEL).contains(&byte)
}

#[inline]
fn ends_text(byte: u8) -> bool {
    matches!(byte, ..b' ' | DEL | C1_LEAD)
}

#[inline(never)]
fn count_chars_bytewise(bytes: &[u8], len: usize) -> usize {
    bytes.iter().take(len).filter(|&&byte| byte & 0xC0 != 0x80).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kernel_agrees_with_its_plain_twin_on_any_byte_at_any_place() {
        for (place, byte, start) in
            (0..70).flat_map(|place| (0..=255).map(move |byte| (place, byte, place % 9)))
        {
            let mut buffer = [b'a'; 80];
            buffer[start + place] = byte;
            let bytes = &buffer[start..];
            let first = |stops: fn(u8) -> bool| if stops(byte) { place } else { bytes.len() };
            assert_eq!([ascii_len(bytes), words::ascii_len(bytes)], [first(ends_ascii); 2]);
            assert_eq!(long_ascii_len(bytes), first(ends_ascii));
            assert_eq!([text_len(bytes), words::text_len(bytes)], [first(ends_text); 2]);
            assert_eq!(char_count(bytes, 40), words::char_count(bytes, 40));
            let (four, tail) = (bytes[place & !3..].first_chunk().unwrap(), [!0 << 9, 7]);
            let [mut fast, mut plain] = [[[1; 3]; 4], [[2; 3]; 4]];
            spread(&mut fast, four, tail);
            words::spread(&mut plain, four, tail);
            assert_eq!(fast, plain);
        }
    }

    #[test]
    fn gathering_refuses_any_bit_but_those_of_an_ascii_byte() {
        let (text, tail) = (*b"\0abcdef\x7f", [!0 << 9, 7]);
        for (place, word, bit) in (0..8 * 3 * 32).map(|all| (all / 96, all / 32 % 3, all % 32)) {
            let mut triples = text.map(|byte| [byte.into(), tail[0], tail[1]]);
            triples[place][word] ^= 1 << bit;
            let expected = (word == 0 && bit < 7).then(|| triples.map(|triple| triple[0] as u8));
            assert_eq!([gather(&triples, tail), words::gather(&triples, tail)], [expected; 2]);
        }
    }
}
