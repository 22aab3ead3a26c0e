//! The scanner against the reference parser. The first bytes choose the reads and the pauses.
#![no_main]

#[path = "../../tests/oracles/mod.rs"]
mod oracles;

use oracles::events::scan;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[first, second, pauses], input)) = data.split_first_chunk() else { return };
    let expected = oracles::scanner::parse(input);
    assert_eq!(scan(input, &[usize::MAX], 0), expected);
    let (sizes, pauses) = ([first.into(), second.into()], u64::from_le_bytes([pauses; 8]));
    assert_eq!(scan(input, &sizes, pauses), expected);
});
