//! The terminal's end of the protocol: scanner events in; changes, replies and diagnostics out.

pub(super) mod adapter;
mod replies;
pub(super) mod session;
pub(super) mod store;

use core::fmt;

use crate::protocol::wire::diagnostic::Diagnostic;
use crate::protocol::wire::frame::{Arrival, Assembler, FrameSink, Receiver};
use crate::protocol::wire::message::{self, Answer, Envelope, ErrorCode, Kind, Message, Reading};
use crate::scanner::{Flow, Sink};
use crate::storage::{Storage, grown};
use adapter::{Adapter, ContextId, ContextState, NameBuffer};
use replies::Replies;
use session::{AcceptFailed, Limits, Outcome, Session};

/// Why an endpoint takes no input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum EndpointError {
    /// The reply buffer is full. Send some of [`Endpoint::replies`] and try again.
    RepliesFull,
    /// The input has ended.
    Finished,
    /// The adapter failed to accept a change, or the host aborted. That is final.
    Stopped,
}

impl fmt::Display for EndpointError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RepliesFull => "the endpoint's replies must be sent first",
            Self::Finished => "the endpoint's input has ended",
            Self::Stopped => "the endpoint has stopped",
        })
    }
}

impl core::error::Error for EndpointError {}

/// The terminal's end of the protocol.
///
/// In a loop: give its [`sink`](Self::sink) to the scanner, send its [`replies`](Self::replies),
/// and say how much was sent with [`consume_replies`](Self::consume_replies). The sink pauses the
/// scanner when the replies must be sent first. Finishing the scanner reports an unfinished Message
/// and closes the open Contexts; after that the endpoint refuses input.
///
/// ```
/// use glasstty::protocol::{Buffers, Endpoint, Limits, Message};
/// use glasstty::scanner::Scanner;
///
/// const LIMITS: Limits = Limits::FIRMWARE;
/// let mut endpoint = Endpoint::new(Buffers { message: [0; 1024], session: [0; LIMITS.session_bytes(4)], replies: [0; 400] }, LIMITS);
/// let mut scanner = Scanner::new();
///
/// let mut request = [0; 128];
/// let len = Message::ContextOpen { request_id: "r1" }.encode(1, &mut request)?;
/// let (mut input, mut sent) = (&request[..len], Vec::new());
/// while !input.is_empty() {
///     let consumed = scanner.feed(input, &mut endpoint.sink(&mut ())?);
///     input = &input[consumed..];
///     sent.extend_from_slice(endpoint.replies());
///     endpoint.consume_replies(endpoint.replies().len());
/// }
/// scanner.finish(&mut endpoint.sink(&mut ())?);
/// assert!(sent.starts_with(b"\x1b]9002;1;1;0;0;"));
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Endpoint<M, S = M, R = M> {
    assembler: Assembler,
    state: State,
    buffers: Buffers<M, S, R>,
}

/// The memory of an [`Endpoint`]. Each buffer may be of its own type.
#[derive(Clone, Debug)]
#[expect(clippy::exhaustive_structs, reason = "the caller supplies every one")]
pub struct Buffers<M, S, R> {
    /// The JSON of one Message. [`MAX_MESSAGE_BYTES`](super::MAX_MESSAGE_BYTES) is enough for any.
    pub message: M,
    /// Contexts and ids; see [`Limits::session_bytes`].
    pub session: S,
    /// Frames until they are sent. A reply needs 224 bytes, plus 1.35 times its ids as JSON spells them.
    pub replies: R,
}

impl<M: Storage, S: Storage, R: Storage> Endpoint<M, S, R> {
    /// An endpoint with no Context yet, which answers "unsupported".
    pub const fn new(buffers: Buffers<M, S, R>, limits: Limits) -> Self {
        Self {
            assembler: Assembler::new(),
            state: State {
                session: Session::new(&limits),
                replies: Replies::new(limits.id_bytes),
                id_bytes: limits.id_bytes,
                supported: false,
                ended: None,
            },
            buffers,
        }
    }

    /// Answers "supported", which promises applications that the host really shows their Blocks.
    #[must_use]
    pub const fn with_support(mut self) -> Self {
        self.state.supported = true;
        self
    }

    /// The sink for one call to the scanner, alone or in a tuple with others.
    pub fn sink<'a>(
        &'a mut self,
        adapter: &'a mut dyn Adapter,
    ) -> Result<impl Sink + use<'a, M, S, R>, EndpointError> {
        let mut sink = self.borrow(adapter);
        sink.receiver.check_ready()?;
        Ok(sink)
    }

    /// Takes a Message that is already decoded, as if its frames had arrived. It has no frame id, so
    /// it never counts as the first of an application that has restarted.
    pub fn handle(
        &mut self,
        message: &Message<'_>,
        adapter: &mut dyn Adapter,
    ) -> Result<(), EndpointError> {
        let mut call = self.borrow(adapter).receiver;
        call.check_ready()?;
        let envelope = message.envelope();
        if !envelope.has_its_ids() {
            call.diagnostic(Diagnostic::MissingId);
        } else if message.has_valid_body(call.adapter.content_support().schema()) {
            call.receive(&Reading::Valid(*message));
        } else {
            call.receive(&Reading::Invalid(envelope, Default::default()));
        }
        self.state.ended.map_or(Ok(()), Err)
    }

    /// The frames that wait to be sent to the application.
    pub fn replies(&self) -> &[u8] {
        self.state.replies.queue.unsent(self.buffers.replies.slice())
    }

    /// Drops the first `len` bytes of [`replies`](Self::replies), which have been sent.
    pub fn consume_replies(&mut self, len: usize) {
        self.state.replies.queue.consume(len);
    }

    /// Gives up an open Context for good, because ordinary output has destroyed its rendering.
    ///
    /// Nothing is sent and nothing is sealed. The Context's slot and ids are freed, and later Operations
    /// and closes get `context_not_open`. Returns whether the Context was open.
    pub fn invalidate(
        &mut self,
        context: ContextId,
        adapter: &mut dyn Adapter,
    ) -> Result<bool, EndpointError> {
        self.state.ended.map_or(Ok(()), Err)?;
        Ok(self.state.session.invalidate(self.buffers.session.slice_mut(), context, adapter))
    }

    /// Stops for good, as an error from [`Adapter::accept`] does: every later call that takes input fails.
    /// Nothing is sealed or rolled back, and the state stays readable.
    pub fn abort(&mut self) {
        self.state.ended = Some(EndpointError::Stopped);
    }

    /// The state of a Context, or `None` if it was never opened.
    pub fn context_state(&self, context: ContextId) -> Option<ContextState> {
        self.state.session.context_state(self.buffers.session.slice(), context)
    }

    /// A sink that pauses at each Message and leaves it in `inbox`, for an adapter that needs what
    /// other sinks of the same pass have borrowed.
    pub(crate) fn deferring_sink<'a>(
        &'a mut self,
        inbox: &'a mut Inbox,
    ) -> impl Sink + use<'a, M, S, R> {
        FrameSink {
            assembler: &mut self.assembler,
            buffer: &mut self.buffers.message,
            receiver: inbox,
        }
    }

    /// Puts bytes that are no frame behind the replies, if they fit.
    pub(crate) fn queue_reply(&mut self, bytes: &[u8]) -> bool {
        self.state.replies.push_bytes(&mut self.buffers.replies, bytes)
    }

    pub(crate) fn check_ready(&mut self) -> Result<(), EndpointError> {
        self.borrow(&mut ()).receiver.check_ready()
    }

    /// Handles the Message that a [deferring sink](Self::deferring_sink) has left in its inbox.
    #[inline(never)]
    pub(crate) fn deliver(&mut self, (len, arrival): (usize, Arrival), adapter: &mut dyn Adapter) {
        let FrameSink { buffer, mut receiver, .. } = self.borrow(adapter);
        receiver.message(&mut buffer.slice_mut()[..len], arrival);
    }

    pub(crate) fn reset(&mut self) {
        self.borrow(&mut ()).receiver.reset();
    }

    pub(crate) fn finish(&mut self) {
        self.borrow(&mut ()).receiver.finished();
    }

    fn borrow<'a>(&'a mut self, adapter: &'a mut dyn Adapter) -> FrameSink<'a, Call<'a>> {
        FrameSink {
            assembler: &mut self.assembler,
            buffer: &mut self.buffers.message,
            receiver: Call {
                state: &mut self.state,
                session_storage: &mut self.buffers.session,
                reply_buffer: &mut self.buffers.replies,
                adapter,
            },
        }
    }
}

#[cfg(feature = "alloc")]
impl Endpoint<crate::storage::CappedVec> {
    /// An endpoint with [`Limits::HOST`] that takes any Message, and grows to 256 MiB of session
    /// storage and 64 KiB of replies.
    pub const fn on_heap() -> Self {
        use crate::storage::CappedVec;
        let buffers = Buffers {
            message: CappedVec::new(super::wire::frame::MAX_MESSAGE_BYTES),
            session: CappedVec::new(256 << 20),
            replies: CappedVec::new(64 << 10),
        };
        Self::new(buffers, Limits::HOST)
    }
}

/// What a [deferring sink](Endpoint::deferring_sink) has found.
#[derive(Clone, Debug)]
pub(crate) struct Inbox {
    /// A Message that has arrived: its length in the Message buffer, and how it came.
    pub(crate) message: Option<(usize, Arrival)>,
    pub(crate) diagnostic: Option<Diagnostic>,
    /// There was a reset. It came before the Message, since a Message ends the scan.
    pub(crate) has_reset: bool,
}

impl Receiver for &mut Inbox {
    fn message(&mut self, json: &mut [u8], arrival: Arrival) -> Flow {
        self.message = Some((json.len(), arrival));
        Flow::Pause
    }

    fn reset(&mut self) {
        self.has_reset = true;
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) -> Flow {
        self.diagnostic = Some(diagnostic);
        Flow::Continue
    }
}

#[derive(Clone, Debug)]
struct State {
    session: Session,
    replies: Replies,
    id_bytes: u16,
    supported: bool,
    ended: Option<EndpointError>,
}

/// The endpoint for the length of a call, with its types erased so that flash holds its code once.
///
/// Reading a Message, acting on it and replying are not inlined, so that their needs of stack do
/// not add up on a Cortex-M0.
struct Call<'a> {
    state: &'a mut State,
    session_storage: &'a mut dyn Storage,
    reply_buffer: &'a mut dyn Storage,
    adapter: &'a mut dyn Adapter,
}

impl Call<'_> {
    fn check_ready(&mut self) -> Result<(), EndpointError> {
        self.state.ended.map_or(Ok(()), Err)?;
        if self.state.replies.is_full(self.reply_buffer) {
            return Err(EndpointError::RepliesFull);
        }
        Ok(())
    }

    #[inline(never)]
    fn receive(&mut self, reading: &Reading<'_>) {
        let envelope = match reading {
            Reading::Valid(message) => &message.envelope(),
            Reading::Invalid(envelope, _) | Reading::Partial(envelope) => envelope,
        };
        if let Err(diagnostic) = self.admit(reading, envelope) {
            return self.adapter.diagnostic(diagnostic);
        }
        if let Reading::Invalid(..) = reading {
            self.adapter.diagnostic(Diagnostic::InvalidMessage);
        }
        let session = &mut self.state.session;
        let memory = grown(self.session_storage, session.bytes_wanted(self.state.id_bytes.into()));
        let outcome = if memory.len() < session.tables_end() {
            self.adapter.diagnostic(Diagnostic::SessionStorageTooSmall);
            Err(ErrorCode::ResourceExhausted)
        } else if envelope.kind.is_request() {
            match reading {
                Reading::Valid(_) => session.request(memory, envelope, None, self.adapter),
                Reading::Invalid(_, digest) => {
                    session.request(memory, envelope, Some(digest), self.adapter)
                }
                Reading::Partial(_) => Err(ErrorCode::ResourceExhausted),
            }
        } else {
            let operation = match reading {
                Reading::Valid(Message::Operation(operation)) => Ok(operation),
                Reading::Partial(_) => Err(ErrorCode::ResourceExhausted),
                _ => Err(ErrorCode::InvalidMessage),
            };
            match session.operate(memory, envelope, operation, self.adapter) {
                Ok(Ok(())) => return,
                Ok(Err(AcceptFailed)) => {
                    self.state.ended = Some(EndpointError::Stopped);
                    return self.adapter.diagnostic(Diagnostic::AcceptFailed);
                }
                Err(code) => Err(code),
            }
        };
        self.reply(envelope, outcome);
    }

    /// Checks that a Message can be answered. One that cannot gets no reply, and changes nothing.
    fn admit(&mut self, reading: &Reading<'_>, envelope: &Envelope<'_>) -> Result<(), Diagnostic> {
        if !envelope.kind.is_request() && !envelope.kind.is_operation() {
            return Err(match reading {
                Reading::Valid(_) => Diagnostic::WrongDirection,
                Reading::Invalid(..) => Diagnostic::InvalidMessage,
                Reading::Partial(_) => Diagnostic::MessageBufferFull,
            });
        }
        let mut longest = envelope.id.len().max(envelope.context_id.len());
        if let Reading::Valid(Message::Operation(operation)) = reading {
            let base = operation.edit.base_operation_id().map_or(0, str::len);
            longest = longest.max(operation.block_id.len()).max(base);
        }
        if longest > self.state.id_bytes.into() {
            Err(Diagnostic::IdTooLong)
        } else if !self.state.replies.can_answer(self.reply_buffer, envelope) {
            Err(Diagnostic::ReplyBufferFull)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn reply(&mut self, request: &Envelope<'_>, outcome: Outcome) {
        let opened = &mut NameBuffer::default();
        let (kind, mut answer) = match request.kind {
            Kind::CapabilityQuery => {
                let types = self.state.supported.then_some(self.adapter.content_support().types());
                (Kind::CapabilityResponse, Answer::Capability(types))
            }
            Kind::ContextOpen => (Kind::ContextOpenResponse, Answer::Opened),
            Kind::ContextClose => (Kind::ContextCloseResponse, Answer::Closed),
            // An Operation is answered only when it fails.
            _ => (Kind::OperationError, Answer::Failed(ErrorCode::InternalError.into())),
        };
        let mut envelope = Envelope { kind, ..*request };
        match outcome {
            Ok(None) => {}
            Ok(Some(context)) => envelope.context_id = context.name(opened),
            Err(code) => answer = Answer::Failed(code.into()),
        }
        self.state.replies.push(self.reply_buffer, &envelope, &answer);
    }
}

/// A caller may keep feeding a sink that has paused, so each method looks at `ended` again.
impl Receiver for Call<'_> {
    fn message(&mut self, json: &mut [u8], arrival: Arrival) -> Flow {
        if self.state.ended.is_none() {
            match message::read(json, arrival.is_whole, self.adapter.content_support().schema()) {
                Ok(reading) => {
                    // This is how an application starts. If it has run before, as on a device that
                    // has rebooted, it repeats its request ids, and must not get the old Context.
                    if arrival.is_first
                        && matches!(reading, Reading::Valid(Message::CapabilityQuery { .. }))
                    {
                        self.state.session.forget_answers();
                    }
                    self.receive(&reading);
                }
                Err(diagnostic) => self.adapter.diagnostic(diagnostic),
            }
        }
        self.check_ready().map_or(Flow::Pause, |()| Flow::Continue)
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) -> Flow {
        if self.state.ended.is_none() {
            self.adapter.diagnostic(diagnostic);
        }
        Flow::Continue
    }

    fn reset(&mut self) {
        if self.state.ended.is_none() {
            self.state.session.reset(self.session_storage.slice_mut(), self.adapter);
        }
    }

    fn finished(&mut self) {
        if self.state.ended.is_none() {
            self.state.ended = Some(EndpointError::Finished);
            self.state.session.close_all(self.session_storage.slice_mut(), self.adapter);
        }
    }
}
