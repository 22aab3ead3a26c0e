//! The frames that wait for the host to send them.

use crate::protocol::wire::frame::{SendQueue, frame_in_place, most_frame_bytes};
use crate::protocol::wire::message::{Answer, Envelope, write_answer};
use crate::storage::{Storage, grown};

/// The JSON of the longest reply without its ids: a `context.close.response` with a conflict.
const LONGEST_FIXED_JSON: usize = 143;
/// The length of `\u001F`.
const LONGEST_ESCAPE: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct Replies {
    pub(super) queue: SendQueue,
    /// The size of the longest reply that the limits allow.
    longest: usize,
}

impl Replies {
    pub(super) const fn new(id_bytes: u16) -> Self {
        Self {
            queue: SendQueue::EMPTY,
            longest: most_frame_bytes(LONGEST_FIXED_JSON + 2 * LONGEST_ESCAPE * id_bytes as usize),
        }
    }

    /// Whether sending must come first, because it would make room that the next reply may need.
    pub(super) fn is_full(&mut self, storage: &mut dyn Storage) -> bool {
        self.queue.end() > 0 && self.room(storage).len() < self.longest
    }

    /// Whether every reply that this Message could get would fit.
    pub(super) fn can_answer(
        &mut self,
        storage: &mut dyn Storage,
        envelope: &Envelope<'_>,
    ) -> bool {
        let room = self.room(storage).len();
        room >= self.longest || {
            let ids = escaped_len(envelope.id) + escaped_len(envelope.context_id);
            room >= most_frame_bytes(LONGEST_FIXED_JSON + ids)
        }
    }

    /// Adds the reply to a Message for which [`can_answer`](Self::can_answer) held.
    pub(super) fn push(
        &mut self,
        storage: &mut dyn Storage,
        envelope: &Envelope<'_>,
        answer: &Answer<'_>,
    ) {
        let room = self.room(storage);
        let json_len = write_answer(envelope, answer, room);
        let written =
            json_len.and_then(|len| frame_in_place(room, len, self.queue.next_frame_id()));
        debug_assert!(written.is_some());
        self.queue.add(written.unwrap_or(0));
    }

    /// Adds bytes that are no frame, and returns whether there was room for them.
    pub(super) fn push_bytes(&mut self, storage: &mut dyn Storage, bytes: &[u8]) -> bool {
        let Some(room) = self.room(storage).get_mut(..bytes.len()) else { return false };
        room.copy_from_slice(bytes);
        self.queue.add_bytes(bytes.len());
        true
    }

    fn room<'a>(&mut self, storage: &'a mut dyn Storage) -> &'a mut [u8] {
        let wanted = self.queue.end() + self.longest;
        let buffer = grown(storage, wanted);
        if buffer.len() < wanted {
            self.queue.move_to_front(buffer);
        }
        &mut buffer[self.queue.end()..]
    }
}

fn escaped_len(id: &str) -> usize {
    let len_of = |byte| match byte {
        ..b' ' => LONGEST_ESCAPE,
        b'"' | b'\\' => 2,
        _ => 1,
    };
    id.bytes().map(len_of).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::wire::frame::MAX_FRAME_ID;
    use crate::protocol::wire::message::{ErrorCode, Message};

    #[test]
    fn frame_ids_wrap_to_one() {
        let (mut replies, mut storage) = (Replies::new(8), [0; 1024]);
        replies.queue = SendQueue::after(MAX_FRAME_ID - 1);
        let reply = Message::CapabilityResponse { request_id: "r", outcome: Ok(None) };
        for header in ["\x1b]9002;1;2147483647;0;0;", "\x1b]9002;1;1;0;0;", "\x1b]9002;1;2;0;0;"] {
            replies.push(&mut storage, &reply.envelope(), &Answer::Capability(None));
            assert!(replies.queue.unsent(&storage).starts_with(header.as_bytes()));
            replies.queue.consume(usize::MAX);
        }
    }

    #[test]
    fn no_reply_is_longer_than_the_bound() {
        let mut longest = 0;
        for &code in ErrorCode::ALL {
            let (failure, last_context) = (code.into(), "context-18446744073709551615");
            let request_id = "r";
            let operation_id = "o";
            let context_id = "c";
            for (reply, id_bytes) in [
                (Message::CapabilityResponse { request_id, outcome: Err(failure) }, 1),
                (Message::ContextOpenResponse { request_id, outcome: Ok(last_context) }, 1),
                (Message::ContextOpenResponse { request_id, outcome: Err(failure) }, 1),
                (
                    Message::ContextCloseResponse { request_id, context_id, outcome: Err(failure) },
                    2,
                ),
                (Message::OperationError { operation_id, context_id, failure }, 2),
            ] {
                if let Ok(len) = reply.encode_json(&mut [0; 256]) {
                    longest = longest.max(len - id_bytes);
                }
            }
        }
        assert_eq!(longest, LONGEST_FIXED_JSON);
    }
}
