//! Reads a text file as editors save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Reads UTF-8, or UTF-16 with a byte-order mark. An error is the part of a message that follows the file's name.
pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .map_err(|error| format!(": {error}"))?;
    if bytes.len() as u64 > max_bytes {
        return Err(format!(": the file is larger than {} MiB", max_bytes >> 20));
    }
    text_of(&bytes)
}

pub(crate) fn text_of(bytes: &[u8]) -> Result<String, String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(format!(
            "{}: the file is not {}; save it as UTF-8",
            place(before),
            encoding.name()
        ));
    }
    Ok(text.into_owned())
}

/// `:line:column` of what comes after `before`, counted in characters from 1.
pub(crate) fn place(before: &str) -> String {
    let line = before.rsplit('\n').next().unwrap_or_default();
    format!(":{}:{}", before.matches('\n').count() + 1, line.chars().count() + 1)
}
