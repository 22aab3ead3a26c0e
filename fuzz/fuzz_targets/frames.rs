#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| glasstty_fuzz::checks::frames(data));
