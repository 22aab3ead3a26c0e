//! From a file's bytes to its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::place;

const MAX_BYTES: u64 = 1 << 20;

/// UTF-8 with or without a byte-order mark, or UTF-16 with one. An error is what follows the
/// file's name in a message.
pub(super) fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| format!(": {error}"))?;
    match &bytes[..] {
        _ if bytes.len() as u64 > MAX_BYTES => Err(": the file is larger than 1 MiB".into()),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            Err(": the file is UTF-32; save it as UTF-8".into())
        }
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0, 1..=0xFF, ..] | [1..=0xFF, 0, ..] => {
            Err(": the file looks like UTF-16 without a byte-order mark; save it as UTF-8".into())
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match rest.utf8_chunks().next() {
            Some(chunk) if !chunk.invalid().is_empty() => {
                Err(format!("{}: the file is not UTF-8; save it as UTF-8", place(chunk.valid())))
            }
            chunk => Ok(chunk.map_or("", |chunk| chunk.valid()).into()),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let text = String::from_utf16(&Vec::from_iter(pairs.iter().copied().map(unit))).ok();
    text.filter(|_| odd.is_empty()).ok_or_else(|| ": the file is not valid UTF-16".into())
}
