//! Test data from the repository, and the seed of every property test.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Every vector is fed whole, a byte at a time, and in reads that fit no sequence.
pub const READ_SIZES: [usize; 3] = [usize::MAX, 1, 7];

/// The cases of one file in tests/vectors, each with its decoded input.
pub fn vectors(name: &str) -> Vec<(Value, Vec<u8>)> {
    let path = Path::new(REPOSITORY).join(format!("tests/vectors/{name}.jsonl"));
    let case = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let input = STANDARD.decode(case["input"].as_str().unwrap()).unwrap();
        (case, input)
    };
    fs::read_to_string(path).unwrap().lines().map(case).collect()
}

pub fn corpus() -> Vec<Vec<u8>> {
    let folder = Path::new(REPOSITORY).join("benches/corpus");
    let entries = [&folder, &folder.join("second")].map(|folder| fs::read_dir(folder).unwrap());
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    let recordings =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "ansi"));
    let files: Vec<_> = recordings.map(|path| fs::read(path).unwrap()).collect();
    assert!(!files.is_empty());
    files
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
