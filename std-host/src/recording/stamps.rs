//! Drops the time stamps that Buildkite puts before each line of a log: `ESC _ bk;t=… BEL`.
//!
//! BEL does not end an APC string, so a terminal would take the text after a stamp for part of it.

use std::io::{self, BufRead, Read};

use super::lookahead::{Lookahead, len_before};

const START: &[u8] = b"\x1b_bk;";
/// Far more than a stamp's fields take.
const MAX_FIELD_BYTES: usize = 256;

#[derive(Default)]
pub(super) struct Stamps {
    progress: Progress,
}

/// The first read of a live stream is given at once, even if it is only an ESC.
#[derive(Default, PartialEq)]
enum Progress {
    #[default]
    AtStart,
    AfterFirstEscape,
    Further,
}

impl Stamps {
    /// Takes any stamps, and gives the output up to the next. The caller consumes that.
    pub(super) fn next<'a>(
        &mut self,
        source: &'a mut Lookahead<impl Read>,
    ) -> io::Result<&'a [u8]> {
        let progress = std::mem::replace(&mut self.progress, Progress::Further);
        if progress == Progress::AtStart && source.peek(1)? == &START[..1] {
            self.progress = Progress::AfterFirstEscape;
            return source.fill_buf();
        } else if progress == Progress::AfterFirstEscape
            && let Some(len) = stamp_len(source, &START[1..])?
        {
            // The ESC is out, so the stamp's last byte is given as one that makes it harmless.
            source.consume(len - 1);
            return Ok(b"\\");
        }
        while let Some(len) = stamp_len(source, START)? {
            source.consume(len);
        }
        let bytes = source.fill_buf()?;
        let Some(rest) = bytes.get(1..) else { return Ok(bytes) };
        Ok(&bytes[..1 + len_before(rest, START)])
    }
}

fn stamp_len(source: &mut Lookahead<impl Read>, start: &[u8]) -> io::Result<Option<usize>> {
    if !source.has_at(0, start)? {
        return Ok(None);
    }
    let len =
        start.len() + source.peek_while(start.len(), MAX_FIELD_BYTES, |byte| byte >= b' ')?.len();
    Ok(source.has_at(len, b"\x07")?.then_some(len + 1))
}
