//! Messages out of a byte stream, with no session.

use super::diagnostic::Diagnostic;
use super::frame::{Arrival, Assembler, FrameSink, Receiver};
use super::message::Message;
use crate::scanner::{Flow, Sink};
use crate::storage::Storage;

/// Reads the Messages of either direction among the scanner's events.
///
/// ```
/// use glasstty::protocol::{Decoder, Message};
/// use glasstty::scanner::{Flow, Scanner};
///
/// let mut frames = [0; 128];
/// let len = Message::CapabilityQuery { request_id: "r1" }.encode(1, &mut frames)?;
///
/// let mut queries = 0;
/// let mut decoder = Decoder::new([0; 1024]);
/// Scanner::new().feed(&frames[..len], &mut decoder.sink(|message| {
///     queries += u32::from(matches!(message, Ok(Message::CapabilityQuery { .. })));
///     Flow::Continue
/// }));
/// assert_eq!(queries, 1);
/// # Ok::<(), glasstty::protocol::EncodeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Decoder<M> {
    assembler: Assembler,
    message_buffer: M,
}

impl<M: Storage> Decoder<M> {
    /// `message_buffer` holds the JSON of one Message.
    pub const fn new(message_buffer: M) -> Self {
        Self { assembler: Assembler::new(), message_buffer }
    }

    /// A sink that shows `receive` each Message, or what was wrong with it.
    pub fn sink(
        &mut self,
        receive: impl FnMut(Result<Message<'_>, Diagnostic>) -> Flow,
    ) -> impl Sink {
        self.sink_with(|json| Message::decode(json), receive)
    }

    /// A sink for a client. Replies have no content, so it links none of the schemas for that.
    pub(crate) fn reply_sink(
        &mut self,
        receive: impl FnMut(Result<Message<'_>, Diagnostic>) -> Flow,
    ) -> impl Sink {
        self.sink_with(|json| Message::decode_with(json, None), receive)
    }

    fn sink_with(
        &mut self,
        decode: Decode,
        receive: impl FnMut(Result<Message<'_>, Diagnostic>) -> Flow,
    ) -> impl Sink {
        FrameSink {
            assembler: &mut self.assembler,
            buffer: &mut self.message_buffer,
            receiver: Callback { decode, receive },
        }
    }
}

type Decode = fn(&mut [u8]) -> Result<Message<'_>, Diagnostic>;

struct Callback<F> {
    decode: Decode,
    receive: F,
}

impl<F: FnMut(Result<Message<'_>, Diagnostic>) -> Flow> Receiver for Callback<F> {
    fn message(&mut self, json: &mut [u8], arrival: Arrival) -> Flow {
        (self.receive)(if arrival.is_whole {
            (self.decode)(json)
        } else {
            Err(Diagnostic::MessageBufferFull)
        })
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) -> Flow {
        (self.receive)(Err(diagnostic))
    }
}
