//! The typescript of script(1): raw output between two lines that script itself writes.

use std::io::{self, BufRead, Read};

use glasstty::screen::Size;
use memchr::memmem;

use super::BUFFER_BYTES;
use super::cast_header::recorded_size;
use super::lookahead::Lookahead;

pub(super) const FIRST_LINE: &[u8] = b"Script started on ";
const LAST_LINE: &[u8] = b"\nScript done on ";
/// Far more than a date and an exit code take.
const MAX_LAST_LINE_BYTES: usize = 256;

/// Takes the first line. Only util-linux states the size there, and only if it ran in a terminal.
pub(super) fn read_header(source: &mut Lookahead<impl Read>) -> io::Result<Option<Size>> {
    let mut len = source.peek_until(b'\n', BUFFER_BYTES)?.len() + 1;
    let has_command = memmem::find(source.peek_until(b'\n', len)?, b" [COMMAND=\"").is_some();
    // The command may have several lines.
    if has_command {
        let mut end = len;
        while end < BUFFER_BYTES && source.peek(end)?.len() >= end {
            if let [.., b'"' | b'>', b']', b'\n'] | [.., b'"' | b'>', b']', b'\r', b'\n'] =
                source.peek(end)?[..end]
            {
                len = end;
                break;
            }
            end += 1;
        }
    }
    let bytes = source.peek(len)?;
    let len = len.min(bytes.len());
    let line = String::from_utf8_lossy(&bytes[..len]);
    let field = |name: &str| line.rsplit_once(name)?.1.split_once('"')?.0.parse().ok();
    let size = field(" LINES=\"").zip(field(" COLUMNS=\""));
    source.consume(len);
    Ok(size.map(|(rows, columns)| recorded_size(rows, columns)))
}

/// How many of the next bytes are surely output. That is none at the end, or at script's last line.
pub(super) fn output_len(source: &mut Lookahead<impl Read>) -> io::Result<usize> {
    if source.has_at(0, LAST_LINE)? {
        let rest = &source.peek(MAX_LAST_LINE_BYTES)?[1..];
        if rest.len() + 1 < MAX_LAST_LINE_BYTES && !rest.trim_ascii_end().contains(&b'\n') {
            return Ok(0);
        }
    }
    let bytes = source.peek(1)?;
    let Some(rest) = bytes.get(1..) else { return Ok(0) };
    let split_mark =
        || memchr::memrchr(b'\n', rest).filter(|&at| LAST_LINE.starts_with(&rest[at..]));
    Ok(1 + memmem::find(rest, LAST_LINE).or_else(split_mark).unwrap_or(rest.len()))
}
