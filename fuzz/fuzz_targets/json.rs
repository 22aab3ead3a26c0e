//! Strict JSON and the schemas against serde_json.
#![no_main]

#[path = "../../tests/oracles/mod.rs"]
mod oracles;

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    oracles::json::check(json);
});
