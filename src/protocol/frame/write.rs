//! Turns a Message's JSON into frames within the same buffer.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{MAX_HEADER_BYTES, OSC_NUMBER, PIECE_BYTES, VERSION};
use crate::decimal;

const OSC: &[u8] = b"\x1b]";
const ST: &[u8] = b"\x1b\\";
/// Whole Base64 groups, and a divisor of the piece.
const STEP: usize = 48;

/// An upper bound of the frames' size for `json_len` bytes of JSON.
pub(in crate::protocol) const fn most_frame_bytes(json_len: usize) -> usize {
    let overhead = OSC.len() + MAX_HEADER_BYTES + ST.len();
    json_len.div_ceil(3) * 4 + json_len.div_ceil(PIECE_BYTES) * overhead
}

/// Replaces the JSON at the start of `buffer` with its frames, and returns their size if they fit.
pub(in crate::protocol) fn frame_in_place(
    buffer: &mut [u8],
    json_len: usize,
    frame_id: u32,
) -> Option<usize> {
    // With the JSON at the far end, frames that fit never overtake the part still unread.
    let unread = buffer.len().checked_sub(json_len)?;
    buffer.copy_within(..json_len, unread);
    let mut cursor = Cursor { buffer, written: 0, unread };
    let frame_id = decimal::format(frame_id.into());
    let mut index = 0;
    while cursor.unread < cursor.buffer.len() {
        let end = cursor.buffer.len().min(cursor.unread + PIECE_BYTES);
        let more = if end < cursor.buffer.len() { b"1" } else { b"0" };
        cursor.write(OSC)?;
        let index_digits = decimal::format(index);
        for field in [OSC_NUMBER, VERSION, frame_id.as_bytes(), index_digits.as_bytes(), more] {
            cursor.write(field)?;
            cursor.write(b";")?;
        }
        while cursor.unread < end {
            let step = &cursor.buffer[cursor.unread..end.min(cursor.unread + STEP)];
            let mut encoded = [0; STEP / 3 * 4];
            let len = STANDARD.encode_slice(step, &mut encoded).ok()?;
            cursor.unread += step.len();
            cursor.write(&encoded[..len])?;
        }
        cursor.write(ST)?;
        index += 1;
    }
    Some(cursor.written)
}

struct Cursor<'a> {
    buffer: &'a mut [u8],
    written: usize,
    unread: usize,
}

impl Cursor<'_> {
    fn write(&mut self, bytes: &[u8]) -> Option<()> {
        let room = self.buffer.get_mut(self.written..self.unread)?;
        room.get_mut(..bytes.len())?.copy_from_slice(bytes);
        self.written += bytes.len();
        Some(())
    }
}
