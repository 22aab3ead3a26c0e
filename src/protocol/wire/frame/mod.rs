//! Frames: `ESC ] 9002 ; 1 ; frame_id ; index ; more ; base64 ESC \`, in both directions.

mod assembler;
mod header;
mod queue;
mod write;

pub(crate) use assembler::{Arrival, Assembler, FrameSink, Receiver};
pub(crate) use queue::SendQueue;
pub(crate) use write::{frame_in_place, most_frame_bytes};

/// The protocol's draft calls this number provisional.
pub(crate) const OSC_NUMBER: &[u8] = b"9002";
const VERSION: &[u8] = b"1";

/// The most JSON that one Message may hold.
pub const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// The JSON in every frame but a Message's last.
const PIECE_BYTES: usize = 3072;
const PIECE_CHARS: usize = PIECE_BYTES / 3 * 4;
const MAX_INDEX: u16 = (MAX_MESSAGE_BYTES / PIECE_BYTES) as u16;
pub(crate) const MAX_FRAME_ID: u32 = i32::MAX as u32;
/// The length of `9002;1;2147483647;341;1;`.
const MAX_HEADER_BYTES: usize = OSC_NUMBER.len() + 20;
