//! Tells an asciicast from raw bytes by its first line.

use std::io::{self, BufRead, BufReader, Read};

use serde_json::Value;

use super::{BUFFER_BYTES, Error, fill};
use glasstty::screen::Size;

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";
const UTF16_STARTS: [&[u8]; 2] = [b"\xFF\xFE{\0", b"\xFE\xFF\0{"];

pub(super) struct Header {
    pub(super) size: Size,
    /// Where the header ends, in bytes and in lines.
    pub(super) len: usize,
    pub(super) line: u64,
}

/// Reads until the first line is whole or can be no header, so that a live stream is not held up.
pub(super) fn read_start(source: impl Read) -> io::Result<Vec<u8>> {
    let (mut source, mut start) = (BufReader::new(source), Vec::new());
    loop {
        let more = fill(&mut source)?;
        let len = more.len();
        start.extend_from_slice(more);
        source.consume(len);
        let text = text_of(&start);
        let may_be_a_bom =
            [UTF8_BOM].iter().chain(&UTF16_STARTS).any(|bom| bom.starts_with(&start));
        let may_be_a_header =
            matches!(text, [] | [b'{', ..]) && memchr::memchr3(b'\n', b'\r', 0x1B, text).is_none();
        if len == 0 || start.len() >= BUFFER_BYTES || !(may_be_a_bom || may_be_a_header) {
            return Ok(start);
        }
    }
}

/// The header, or `None` for raw bytes: JSON output too, unless it has a version and a size.
pub(super) fn parse(start: &[u8]) -> Result<Option<Header>, Error> {
    let text = text_of(start);
    let before = &start[..start.len() - text.len()];
    let line = 1 + memchr::memchr_iter(b'\n', before).count() as u64;
    let invalid = |reason: &str| Err(Error::InvalidCast { line, reason: reason.into() });
    if UTF16_STARTS.iter().any(|utf16| start.starts_with(utf16)) {
        return invalid("the file is UTF-16, but an asciicast must be saved as UTF-8");
    }
    let first_line = text.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let header: Value = serde_json::from_slice(first_line).unwrap_or_default();
    let (rows, columns) = match &header["term"] {
        Value::Object(_) => (&header["term"]["rows"], &header["term"]["cols"]),
        _ => (&header["height"], &header["width"]),
    };
    let (Some(version), Some(rows), Some(columns)) =
        (header["version"].as_f64(), rows.as_f64(), columns.as_f64())
    else {
        return Ok(None);
    };
    if version != 2.0 && version != 3.0 {
        return invalid(&format!("this is asciicast v{version}; only v2 and v3 can be read"));
    }
    let cells = |count: f64| (f64::from(count as u16) == count).then_some(count as u16);
    let (Some(rows), Some(columns)) = (cells(rows), cells(columns)) else {
        return invalid("the terminal's size must be whole numbers up to 65,535");
    };
    Ok(Some(Header { size: Size::new(rows, columns), len: before.len() + first_line.len(), line }))
}

fn text_of(start: &[u8]) -> &[u8] {
    start.strip_prefix(UTF8_BOM).unwrap_or(start).trim_ascii_start()
}
