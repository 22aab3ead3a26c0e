//! One function for each target. It turns the fuzzer's bytes into a case, and asks an oracle.

mod cast;
mod events;
mod explain;
mod files;
mod message;
mod metrics;
mod recording;
mod steps;

pub use cast::cast;
pub use events::events;
pub use explain::explain;
pub use files::{flow, scenario};
pub use message::message;
pub use metrics::metrics;
pub use recording::recording;
pub use steps::{blinks, c_interface, document, dump, mirror, screen, session, terminal};

use crate::oracles;

/// The scanner against the reference parser. The first bytes choose the reads and the pauses.
pub fn scanner(data: &[u8]) {
    let Some((&[first, second, pauses], input)) = data.split_first_chunk() else { return };
    let expected = oracles::scanner::parse(input);
    assert_eq!(oracles::events::scan(input, &[usize::MAX], 0), expected);
    let (sizes, pauses) = ([first.into(), second.into()], u64::from_le_bytes([pauses; 8]));
    assert_eq!(oracles::events::scan(input, &sizes, pauses), expected);
}

/// Strict JSON and the schemas against serde_json.
pub fn json(data: &[u8]) {
    oracles::json::check(data);
}

/// Frame assembly against a naive one. The first bytes choose the reads and the buffer.
pub fn frames(data: &[u8]) {
    /// Stands for most of a full piece, which a fuzzer would hardly build by itself.
    const FILLER: u8 = b'*';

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
}
