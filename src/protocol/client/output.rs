//! The frames that wait to be sent to the terminal.

use super::ClientError;
use crate::protocol::wire::frame::{
    MAX_MESSAGE_BYTES, SendQueue, frame_in_place, most_frame_bytes,
};
use crate::protocol::wire::message::{Content, Message, Operation};
use crate::storage::{Storage, grown};

/// More than the JSON of any of our Messages without its text.
const ENVELOPE_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Output<S> {
    queue: SendQueue,
    buffer: S,
}

impl<S: Storage> Output<S> {
    pub(super) const fn new(buffer: S) -> Self {
        Self { queue: SendQueue::EMPTY, buffer }
    }

    pub(super) fn unsent(&self) -> &[u8] {
        self.queue.unsent(self.buffer.slice())
    }

    pub(super) fn consume(&mut self, len: usize) {
        self.queue.consume(len);
    }

    /// Adds the whole Message, or nothing.
    pub(super) fn push(&mut self, message: &Message<'_>) -> Result<(), ClientError> {
        let text = if let Message::Operation(operation) = message {
            operation.edit.content()
        } else {
            None
        };
        let len = text.and_then(|text| text.as_plain()).map_or(0, str::len).min(MAX_MESSAGE_BYTES);
        // A control takes six bytes as JSON. Framing uses all the room that it is given.
        let end = self.queue.end();
        let most = end + most_frame_bytes(ENVELOPE_BYTES + 6 * len);
        let buffer = grown(&mut self.buffer, most);
        let room = end..most.min(buffer.len());
        let written = message.encode(self.queue.next_frame_id(), &mut buffer[room]);
        self.queue.add(written.or(Err(no_room(end)))?);
        Ok(())
    }

    /// Adds an Operation whose data `write` puts into the free room. If only a part of the data
    /// fits, that part is added only when the queue is empty, since otherwise sending would make
    /// more room.
    pub(super) fn push_written(
        &mut self,
        operation: Operation<'_>,
        content_type: &str,
        write: WriteContent<'_>,
    ) -> Result<(), ClientError> {
        const STAND_IN: &str = "0";
        let end = self.queue.end();
        let (no_room, is_first) = (no_room(end), end == 0);
        let room = &mut grown(&mut self.buffer, end + most_frame_bytes(MAX_MESSAGE_BYTES))[end..];
        let mut most = room.len().min(MAX_MESSAGE_BYTES);
        while most > 0 && most_frame_bytes(most) > room.len() {
            most -= most.div_ceil(64);
        }
        // The data is the Message's last value, so only closing braces follow it.
        let (content_type, braces) = match operation.edit.base_operation_id() {
            Some(_) => ("", "}}"),
            None => (content_type, "}}}"),
        };
        let message =
            Message::Operation(operation.with_content(Content::from_json(content_type, STAND_IN)));
        let start = message.encode_json(&mut room[..most]).or(Err(no_room))?
            - braces.len()
            - STAND_IN.len();
        let written = write(&mut room[start..most - braces.len()]);
        let (len, _) = written.filter(|&(_, is_all)| is_all || is_first).ok_or(no_room)?;
        room[start + len..][..braces.len()].copy_from_slice(braces.as_bytes());
        let json_len = start + len + braces.len();
        let room = &mut room[..most_frame_bytes(json_len)];
        let written = frame_in_place(room, json_len, self.queue.next_frame_id());
        self.queue.add(written.ok_or(no_room)?);
        Ok(())
    }

    /// The most text that is worth trying in one Message.
    pub(super) fn most_text(&mut self, wanted: usize) -> usize {
        let wanted = wanted.min(MAX_MESSAGE_BYTES);
        wanted.min(grown(&mut self.buffer, wanted).len())
    }
}

fn no_room(queued: usize) -> ClientError {
    if queued > 0 { ClientError::OutputFull } else { ClientError::BufferTooSmall }
}

/// Writes JSON into the room that it is given. It says how many bytes, and whether they are all of the content.
type WriteContent<'a> = &'a mut dyn FnMut(&mut [u8]) -> Option<(usize, bool)>;
