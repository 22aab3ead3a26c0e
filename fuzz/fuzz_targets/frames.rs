//! Frame assembly against a naive one. The first bytes choose the reads and the buffer.
#![no_main]

#[path = "../../tests/oracles/mod.rs"]
mod oracles;

/// Stands for most of a full piece, which a fuzzer would hardly build by itself.
const FILLER: u8 = b'*';

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[read, buffer], input)) = data.split_first_chunk() else { return };
    let mut stream = Vec::new();
    for &byte in input {
        if byte == FILLER && stream.len() < 16_000 {
            stream.extend(b"ICAg".repeat(1023));
        } else {
            stream.push(byte);
        }
    }
    oracles::frames::check(&stream, &[read.into(), 4096], usize::from(buffer).pow(2));
});
