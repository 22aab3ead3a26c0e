//! The Block protocol, version 1, with which an application appends Blocks of text to a terminal's
//! history and revises them later.
//!
//! [`Endpoint`] is the terminal's end. It checks every Message, answers it, and tells an
//! [`Adapter`] what changed; [`Store`] is an adapter that keeps the content. To show the Blocks
//! too, use a [`Terminal`](crate::terminal::Terminal). [`Client`] is the application's end.
//! [`Message`] and [`Decoder`] write and read the wire format in both directions.

// Imports run one way: `client` and `endpoint` use `content`, and all three use `wire`.
mod client;
mod content;
mod endpoint;
mod wire;

pub use client::{
    BlockHandle, BlockRecord, Client, ClientError, ClientEvent, ContextHandle, Line, Span, Unsent,
    Wrap,
};
pub use content::ContentSupport;
pub use endpoint::adapter::{Adapter, AdapterError, Change, ContextId, ContextState};
pub use endpoint::session::Limits;
pub use endpoint::store::{BlockSnapshot, ContextSnapshot, Store, StoredText};
pub use endpoint::{Buffers, Endpoint, EndpointError};
pub use wire::decoder::Decoder;
pub use wire::diagnostic::{Diagnostic, Layer};
pub use wire::frame::MAX_MESSAGE_BYTES;
pub use wire::message::{
    Content, ContentTypes, Edit, EncodeError, ErrorCode, Failure, Lifecycle, Message, Operation,
};

pub(crate) use content::{Cost, Markup, PrefixReader, Stretch};
pub(crate) use endpoint::Inbox;
pub(crate) use wire::message::spans::LineFlow;
