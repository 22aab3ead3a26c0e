//! The application's end of the protocol. It does no I/O, and is told the time.

mod blocks;
mod check;
mod input;
mod lines;
mod output;
mod styled;

pub use blocks::{BlockHandle, BlockRecord};
pub use lines::{Line, Span, Wrap};
pub use styled::Unsent;

use core::fmt;
use core::time::Duration;

use crate::protocol::wire::diagnostic::Diagnostic;
use crate::protocol::wire::message::spans::{LINES, PLAIN, STYLED};
use crate::protocol::wire::message::{ContentTypes, ErrorCode, Message};
use crate::storage::Storage;
use crate::util::decimal;
use input::{Found, Input};
use output::Output;

const MAX_CONTEXTS: usize = 4;
const MAX_CONTEXT_ID_BYTES: usize = 128;
/// With a counter after it, a request id fits a firmware terminal's 64 bytes.
const MAX_PREFIX_BYTES: usize = 48;

/// Why a client does not do what it was asked. No Block or Context has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ClientError {
    /// The terminal has not said that it supports the protocol.
    Unsupported,
    /// Send [`Client::output`] and try again.
    OutputFull,
    /// The output buffer cannot hold the Message even when it is empty.
    BufferTooSmall,
    /// The prefix of request ids is longer than 48 bytes.
    PrefixTooLong,
    /// Four Contexts are in use, or every [`BlockRecord`] is, or a Context has used all its ids.
    Exhausted,
    /// The Context has not opened yet, or it has ended.
    ContextNotOpen,
    /// The Block is sealed, or its Context has ended.
    BlockSealed,
    /// An Operation has failed, or plain text and lines are mixed, so the Block's text is not known. Set all of it.
    OutOfStep,
}

impl fmt::Display for ClientError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unsupported => "the terminal has not said that it supports Blocks",
            Self::OutputFull => "the client's output must be sent first",
            Self::BufferTooSmall => "the client's output buffer is too small for the Message",
            Self::PrefixTooLong => "the prefix of request ids is longer than 48 bytes",
            Self::Exhausted => "the client has no room for another Context, Block or id",
            Self::ContextNotOpen => "the Context is not open",
            Self::BlockSealed => "the Block can no longer change",
            Self::OutOfStep => "an Operation has failed, so the Block's whole text must be set",
        })
    }
}

impl core::error::Error for ClientError {}

/// What a [`Client`] has found in its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ClientEvent<'a> {
    /// Input that is no reply: the user's keys, and answers to other queries.
    Keys(&'a [u8]),
    /// The negotiation is over: the terminal supports the protocol.
    Supported,
    /// The negotiation is over: the terminal said no, or nothing in time.
    Unsupported,
    /// The Context takes Operations now.
    Opened(ContextHandle),
    /// The terminal has closed it.
    Closed(ContextHandle),
    /// The terminal has dealt with everything before the last [`Client::sync`].
    Synced,
    /// The terminal refused to open or to close the Context, refused an Operation in it, or lacks a
    /// Block's last edit.
    #[non_exhaustive]
    Failed {
        /// The Context. After `context_not_open`, or a failed opening, it has ended.
        context: ContextHandle,
        /// The cause.
        code: ErrorCode,
    },
    /// The terminal has given up the Block's Context, and lacks the last text that was sent for it.
    /// Append that text in a new Context. [`Failed`](Self::Failed) follows the last of these.
    Lost(BlockHandle),
    /// A reply could not be read.
    Unreadable(Diagnostic),
}

/// Names a Context of one client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ContextHandle(u32);

/// The application's end of the protocol.
///
/// Send its [`output`](Self::output) to the terminal, and [`feed`](Self::feed) it all that comes
/// back; also feed it nothing at its [`deadline`](Self::deadline). Times are from any fixed moment.
///
/// ```
/// use core::time::Duration;
/// use glasstty::protocol::{BlockRecord, Client, ClientEvent};
///
/// let mut client = Client::new([0; 512], [0; 512], [BlockRecord::UNUSED; 4]);
/// client.negotiate("demo-4711-", Duration::from_millis(500))?;
/// assert!(client.output().starts_with(b"\x1b]9002;"));
///
/// let mut is_supported = true;
/// client.feed(b"", Duration::from_secs(1), |event| is_supported = event != ClientEvent::Unsupported);
/// assert!(!is_supported && client.open().is_err());
/// # Ok::<(), glasstty::protocol::ClientError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Client<S, R> {
    input: Input<S>,
    output: Output<S>,
    state: State,
    records: R,
}

#[derive(Clone, Debug)]
struct State {
    support: Support,
    best_type: BestType,
    prefix: heapless::String<MAX_PREFIX_BYTES, u8>,
    last_request: u32,
    last_sync: u32,
    /// The first so many records are all in use, so the search for a free one starts after them.
    records_in_use: usize,
    contexts: [Option<Context>; MAX_CONTEXTS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Support {
    No,
    Asked { request: u32, deadline: Duration },
    Yes,
}

/// The richest content type among those that the terminal lists.
#[derive(Clone, Copy, Debug)]
enum BestType {
    Lines,
    Styled,
    Plain,
}

impl BestType {
    fn among(types: ContentTypes<'_>) -> Self {
        [Self::Lines, Self::Styled]
            .into_iter()
            .find(|best| types.contains(best.name()))
            .unwrap_or(Self::Plain)
    }

    fn name(self) -> &'static str {
        [LINES, STYLED, PLAIN][self as usize]
    }
}

#[derive(Clone, Debug)]
struct Context {
    /// The number of the request that opens it.
    handle: ContextHandle,
    /// Empty until it has opened.
    id: heapless::String<MAX_CONTEXT_ID_BYTES, u8>,
    closing_request: Option<u32>,
    /// The last Operation ID and the last Block ID. Both are plain counters, which a terminal can
    /// remember in constant room.
    last_operation: u32,
    last_block: u32,
    /// The Operation ID of the last [check](check).
    last_check: u32,
}

impl<S: Storage, R: Storage<BlockRecord>> Client<S, R> {
    /// A client that has not negotiated yet.
    ///
    /// - `output_buffer` holds frames until they are sent. Its size bounds a Message: three
    ///   quarters of it must fit the terminal's Message buffer. 320 bytes will do.
    /// - `reply_buffer` holds the JSON of one reply. 256 bytes will do for glasstty's.
    /// - `records` has one item for each Block that is mutable at one time.
    pub const fn new(output_buffer: S, reply_buffer: S, records: R) -> Self {
        let state = State {
            support: Support::No,
            best_type: BestType::Plain,
            prefix: heapless::String::new(),
            last_request: 0,
            last_sync: 0,
            records_in_use: 0,
            contexts: [const { None }; MAX_CONTEXTS],
        };
        Self { input: Input::new(reply_buffer), output: Output::new(output_buffer), state, records }
    }

    /// Asks whether the terminal supports the protocol. An answer after `deadline` counts as a no.
    ///
    /// `prefix` starts every request id. Make it differ from that of every other program that uses
    /// the terminal at the same time. glasstty's terminal notices a client that starts again with the
    /// same prefix; another terminal may answer with what it told the earlier one.
    pub fn negotiate(&mut self, prefix: &str, deadline: Duration) -> Result<(), ClientError> {
        self.state.prefix = prefix.try_into().or(Err(ClientError::PrefixTooLong))?;
        let request =
            self.request(None, |request_id, _| Message::CapabilityQuery { request_id })?;
        self.state.support = Support::Asked { request, deadline };
        Ok(())
    }

    /// Asks for a Context. It can be used after [`ClientEvent::Opened`].
    pub fn open(&mut self) -> Result<ContextHandle, ClientError> {
        self.state.check_support()?;
        let free =
            self.state.contexts.iter().position(Option::is_none).ok_or(ClientError::Exhausted)?;
        let handle =
            ContextHandle(self.request(None, |request_id, _| Message::ContextOpen { request_id })?);
        let id = heapless::String::new();
        self.state.contexts[free] = Some(Context {
            handle,
            id,
            closing_request: None,
            last_operation: 0,
            last_block: 0,
            last_check: 0,
        });
        Ok(handle)
    }

    /// Closes a Context, which seals its Blocks. Wait for [`ClientEvent::Closed`] or a failure
    /// before exiting, or the reply reaches whichever program comes next.
    ///
    /// It checks the Blocks as [`sync`](Self::sync) does, but then it is too late to mend them.
    pub fn close(&mut self, context: ContextHandle) -> Result<(), ClientError> {
        self.check_blocks(Some(context))?;
        let request = self.request(Some(context), |request_id, context_id| {
            Message::ContextClose { request_id, context_id }
        })?;
        self.state.open_context(context)?.closing_request = Some(request);
        self.state.release_blocks(self.records.slice_mut(), context);
        Ok(())
    }

    /// Asks for [`ClientEvent::Synced`]. Success is silent, so this is how to know of it.
    ///
    /// It also has the terminal [confirm](Self::is_confirmed) the text of up to 16 Blocks that have
    /// changed. If a frame of one was lost, [`ClientEvent::Failed`] comes first, and the Block is
    /// [out of step](Self::is_out_of_step) until its text is set again.
    pub fn sync(&mut self) -> Result<(), ClientError> {
        self.state.check_support()?;
        self.check_blocks(None)?;
        self.state.last_sync =
            self.request(None, |request_id, _| Message::CapabilityQuery { request_id })?;
        Ok(())
    }

    /// The frames that wait to be sent. Nothing else may be written in the middle of them.
    pub fn output(&self) -> &[u8] {
        self.output.unsent()
    }

    /// Drops the first `len` bytes of [`output`](Self::output), which have been sent.
    pub fn consume_output(&mut self, len: usize) {
        self.output.consume(len);
    }

    /// Takes all of the terminal's input, and shows `receive` what it amounts to.
    ///
    /// Keys come out unchanged. A lone Escape is held for 50 ms in case a frame follows, and an
    /// unfinished frame for 1 s.
    pub fn feed(&mut self, input: &[u8], now: Duration, mut receive: impl FnMut(ClientEvent<'_>)) {
        if matches!(self.state.support, Support::Asked { deadline, .. } if deadline <= now) {
            self.state.support = Support::No;
            receive(ClientEvent::Unsupported);
        }
        self.input.feed(input, now, &mut |found| match found {
            Found::Keys(keys) => receive(ClientEvent::Keys(keys)),
            Found::Reply(Err(diagnostic)) => receive(ClientEvent::Unreadable(diagnostic)),
            Found::Reply(Ok(reply)) => {
                if let Some(event) = self.state.take(&reply, self.records.slice_mut(), &mut receive)
                {
                    receive(event);
                }
            }
        });
    }

    /// When to feed it even if there is no input: to give up on the negotiation, or to hand over
    /// an Escape key that has turned out to start no reply.
    pub fn deadline(&self) -> Option<Duration> {
        let negotiation = if let Support::Asked { deadline, .. } = self.state.support {
            Some(deadline)
        } else {
            None
        };
        negotiation.into_iter().chain(self.input.deadline()).min()
    }

    /// Sends a request, and gives its number.
    fn request(
        &mut self,
        context: Option<ContextHandle>,
        message: impl for<'a> Fn(&'a str, &'a str) -> Message<'a>,
    ) -> Result<u32, ClientError> {
        let number = self.state.last_request.checked_add(1).ok_or(ClientError::Exhausted)?;
        let mut id = heapless::String::<{ MAX_PREFIX_BYTES + 10 }>::new();
        let _both_fit = (
            id.push_str(&self.state.prefix),
            id.push_str(decimal::format(number.into(), &mut [0; 10])),
        );
        let context = context.map(|context| self.state.open_context(context)).transpose()?;
        self.output.push(&message(&id, context.map_or("", |context| &context.id)))?;
        self.state.last_request = number;
        Ok(number)
    }
}

#[cfg(feature = "alloc")]
impl Client<crate::storage::CappedVec, crate::storage::CappedVec<BlockRecord>> {
    /// A client whose Messages may be as large as the protocol allows, with up to 65,536 mutable Blocks.
    pub const fn on_heap() -> Self {
        use crate::storage::CappedVec;
        Self::new(
            CappedVec::new(super::wire::frame::MAX_MESSAGE_BYTES),
            CappedVec::new(64 << 10),
            CappedVec::new(1 << 16),
        )
    }
}

impl State {
    fn check_support(&self) -> Result<(), ClientError> {
        if self.support == Support::Yes { Ok(()) } else { Err(ClientError::Unsupported) }
    }

    fn open_context(&mut self, handle: ContextHandle) -> Result<&mut Context, ClientError> {
        self.check_support()?;
        let is_open = |context: &&mut Context| {
            context.handle == handle && !context.id.is_empty() && context.closing_request.is_none()
        };
        self.contexts.iter_mut().flatten().find(is_open).ok_or(ClientError::ContextNotOpen)
    }

    /// Notes what a reply says, and gives the last event for it; any before that go to `earlier`. A
    /// reply that matches nothing of ours, such as an earlier program's, is dropped.
    fn take(
        &mut self,
        reply: &Message<'_>,
        records: &mut [BlockRecord],
        earlier: &mut dyn FnMut(ClientEvent<'_>),
    ) -> Option<ClientEvent<'static>> {
        let envelope = reply.envelope();
        let number = |id: &str| u32::try_from(decimal::parse(id.as_bytes())?).ok();
        let request = envelope.id.strip_prefix(&*self.prefix).and_then(number);
        if let Message::CapabilityResponse { outcome, .. } = reply {
            if matches!(self.support, Support::Asked { request: asked, .. } if Some(asked) == request)
            {
                let types = outcome.ok().flatten();
                let is_supported = types.is_some();
                self.best_type = types.map_or(BestType::Plain, BestType::among);
                self.support = if is_supported { Support::Yes } else { Support::No };
                return Some(if is_supported {
                    ClientEvent::Supported
                } else {
                    ClientEvent::Unsupported
                });
            }
            let sync = request.filter(|&request| request == self.last_sync)?;
            check::note_unanswered(records, sync, &mut |context| {
                earlier(ClientEvent::Failed { context, code: ErrorCode::ContentStateMismatch })
            });
            return Some(ClientEvent::Synced);
        }
        let is_meant = |context: &Context| match reply {
            Message::ContextOpenResponse { .. } => {
                context.id.is_empty() && request == Some(context.handle.0)
            }
            Message::ContextCloseResponse { .. } => {
                request.is_some() && request == context.closing_request
            }
            _ => context.id == envelope.context_id,
        };
        let entry = self.contexts.iter_mut().find(|entry| entry.as_ref().is_some_and(is_meant))?;
        let context = entry.as_mut()?;
        let handle = context.handle;
        let failed = |code| ClientEvent::Failed { context: handle, code };
        let event = match *reply {
            Message::ContextOpenResponse { outcome: Ok(id), .. } => match context.id.push_str(id) {
                Ok(()) => return Some(ClientEvent::Opened(handle)),
                Err(_) => failed(ErrorCode::ResourceExhausted),
            },
            Message::ContextCloseResponse { outcome: Ok(()), .. } => ClientEvent::Closed(handle),
            Message::OperationError { failure, .. }
                if failure.code != ErrorCode::ContextNotOpen
                    || context.closing_request.is_some() =>
            {
                let (operation, code) = (number(envelope.id)?, failure.code);
                // The checked Block may have been sealed or changed since. If an edit got this error
                // instead, the next edit or check of its Block fails too, so nothing is missed.
                let is_passed_check =
                    code == ErrorCode::InvalidContentBoundary && operation <= context.last_check;
                if !check::note_answer(records, handle, operation, code) && !is_passed_check {
                    blocks::note_failure(records, handle, operation, code);
                }
                return (!is_passed_check).then_some(failed(code));
            }
            Message::OperationError { failure, .. } => {
                blocks::lost_since(records, handle, number(envelope.id).unwrap_or(0))
                    .for_each(|block| earlier(ClientEvent::Lost(block)));
                failed(failure.code)
            }
            Message::ContextOpenResponse { outcome: Err(failure), .. }
            | Message::ContextCloseResponse { outcome: Err(failure), .. } => failed(failure.code),
            _ => return None,
        };
        *entry = None;
        self.release_blocks(records, handle);
        Some(event)
    }
}
