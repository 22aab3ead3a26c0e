//! From a file's bytes to its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::place;

const MAX_BYTES: u64 = 1 << 20;

/// UTF-8, or UTF-16 with a byte-order mark. An error is what follows the file's name in a message.
pub(super) fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| format!(": {error}"))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(": the file is larger than 1 MiB".into());
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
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
