//! The frames that wait to be sent to the terminal.

use super::ClientError;
use crate::protocol::Message;
use crate::protocol::frame::{most_frame_bytes, next_frame_id};
use crate::storage::{Storage, grown};

/// More than the JSON of any of our Messages without its text.
const ENVELOPE_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Output<S> {
    start: usize,
    end: usize,
    last_frame_id: u32,
    buffer: S,
}

impl<S: Storage> Output<S> {
    pub(super) const fn new(buffer: S) -> Self {
        Self { start: 0, end: 0, last_frame_id: 0, buffer }
    }

    pub(super) fn unsent(&self) -> &[u8] {
        &self.buffer.slice()[self.start..self.end]
    }

    pub(super) fn consume(&mut self, len: usize) {
        self.start += len.min(self.end - self.start);
        if self.start == self.end {
            (self.start, self.end) = (0, 0);
        }
    }

    /// Adds the whole Message, or nothing.
    pub(super) fn push(&mut self, message: &Message<'_>) -> Result<(), ClientError> {
        let text = if let Message::Operation(operation) = message {
            operation.edit.content()
        } else {
            None
        };
        let len = text
            .and_then(|text| text.as_plain())
            .map_or(0, str::len)
            .min(crate::protocol::MAX_MESSAGE_BYTES);
        // A control takes six bytes as JSON. Framing uses all the room that it is given.
        let most = self.end + most_frame_bytes(ENVELOPE_BYTES + 6 * len);
        let buffer = grown(&mut self.buffer, most);
        let (room, frame_id) =
            (self.end..most.min(buffer.len()), next_frame_id(self.last_frame_id));
        let no_room =
            if self.end > 0 { ClientError::OutputFull } else { ClientError::BufferTooSmall };
        self.end += message.encode(frame_id, &mut buffer[room]).or(Err(no_room))?;
        self.last_frame_id = frame_id;
        Ok(())
    }

    /// The most text that is worth trying in one Message.
    pub(super) fn most_text(&mut self, wanted: usize) -> usize {
        let wanted = wanted.min(crate::protocol::MAX_MESSAGE_BYTES);
        wanted.min(grown(&mut self.buffer, wanted).len())
    }
}
