//! The history as plain text, for copying and searching.

use core::fmt;
use core::ops::Range;

use super::History;
use super::layout::{Boundary, LineLayout};
use super::record::{CONTINUES, Records};
use crate::screen::{StoredText, Trimmed};
use crate::storage::Storage;

impl<S: Storage> History<S> {
    /// Writes whole lines from a boundary on, each after an LF and without spaces at its end, as long
    /// as they fit `buffer` and `is_wanted` takes the boundary after them. Returns the text, and the
    /// boundary after it. This is many times as fast as a layout, but may stop before any line.
    pub(crate) fn copy_lines<'b>(
        &self,
        mut from: Boundary,
        is_wanted: impl Fn(Boundary) -> bool,
        buffer: &'b mut [u8],
    ) -> (&'b mut str, Boundary) {
        let (records, mut len) = (self.log.records(self.storage.slice()), 0);
        while let Some((line_len, after)) = copy_line(records, from, &mut buffer[len..])
            && is_wanted(after)
        {
            len += line_len;
            from = after;
        }
        (simdutf8::basic::from_utf8_mut(&mut buffer[..len]).unwrap_or_default(), from)
    }
}

/// `None` for the newest line, which may go on in the screen.
#[inline]
fn copy_line(records: Records<'_>, from: Boundary, buffer: &mut [u8]) -> Option<(usize, Boundary)> {
    let mut record = records.at(from.offset).filter(|first| !first.is(CONTINUES))?;
    *buffer.first_mut()? = b'\n';
    let mut len = 1;
    loop {
        let (glyphs, next) = (records.glyphs(record), records.at(record.end)?);
        let is_last = !next.is(CONTINUES);
        let wanted = if is_last { record.line_len(None) } else { records.stored_line_len(record) };
        let (written, columns) =
            if glyphs.is_done() { (0, 0) } else { glyphs.copy_text(wanted, &mut buffer[len..])? };
        len += written;
        if is_last {
            let len = 1 + buffer[1..len].trim_ascii_end().len();
            return Some((len, Boundary { offset: record.end, line: from.line + 1 }));
        }
        let blanks = buffer.get_mut(len..len + wanted.saturating_sub(columns))?;
        blanks.fill(b' ');
        len += blanks.len();
        record = next;
    }
}

impl LineLayout<'_> {
    /// Writes the line from here, less what is outside these offsets.
    pub(crate) fn write_text(
        &mut self,
        offsets: Range<usize>,
        out: &mut Trimmed<'_, '_>,
    ) -> fmt::Result {
        self.skip_to(offsets.start);
        while self.has_text() && self.offset < offsets.end {
            let Some(mut stored) = self.take_text(offsets.end - self.offset) else {
                out.write([self.take_glyph()].into_iter())?;
                continue;
            };
            let buffer = &mut [0; 256];
            loop {
                out.write_str(stored.text.take_simple(buffer).0)?;
                let Some(glyph) = stored.text.next_glyph() else { break };
                out.write([glyph].into_iter())?;
            }
        }
        Ok(())
    }
}
