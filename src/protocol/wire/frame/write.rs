//! Turns a Message's JSON into frames within the same buffer.

use super::{MAX_HEADER_BYTES, OSC_NUMBER, PIECE_BYTES, VERSION};
use crate::storage::move_within;
use crate::util::base64::encode_group;
use crate::util::decimal;

const OSC: &[u8] = b"\x1b]";
const ST: &[u8] = b"\x1b\\";

/// An upper bound of the frames' size for `json_len` bytes of JSON.
pub(crate) const fn most_frame_bytes(json_len: usize) -> usize {
    let overhead = OSC.len() + MAX_HEADER_BYTES + ST.len();
    // A Cortex-M0 cannot divide: 11/32 is just above a third, and 2,048 is below a piece.
    json_len + json_len * 11 / 32 + 4 + (json_len / 2048 + 1) * overhead
}

/// Replaces the JSON at the start of `buffer` with its frames, and returns their size if they fit.
pub(crate) fn frame_in_place(buffer: &mut [u8], json_len: usize, frame_id: u32) -> Option<usize> {
    // With the JSON at the far end, frames that fit never overtake the part still unread.
    let unread = buffer.len().checked_sub(json_len)?;
    move_within(buffer, 0..json_len, unread);
    let mut cursor = Cursor { buffer, written: 0, unread };
    let mut index = 0;
    while cursor.unread < cursor.buffer.len() {
        let end = cursor.buffer.len().min(cursor.unread + PIECE_BYTES);
        let more = end < cursor.buffer.len();
        cursor.write(OSC)?;
        for field in [OSC_NUMBER, VERSION] {
            cursor.write(field)?;
            cursor.write(b";")?;
        }
        for field in [frame_id, index, more.into()] {
            cursor.write(decimal::format(field.into(), &mut [0; 10]).as_bytes())?;
            cursor.write(b";")?;
        }
        while cursor.unread < end {
            let group = encode_group(&cursor.buffer[cursor.unread..end]);
            cursor.unread = end.min(cursor.unread + 3);
            cursor.write(&group)?;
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
