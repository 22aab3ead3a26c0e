//! The Block protocol, version 1, with which an application appends Blocks of text to a terminal's
//! history and revises them later.
//!
//! [`Endpoint`] is the terminal's end. It checks every Message, answers it, and tells an
//! [`Adapter`] what changed; [`Store`] is an adapter that keeps the content. To show the Blocks
//! too, use a [`Terminal`](crate::terminal::Terminal). [`Client`] is the application's end.
//! [`Message`] and [`Decoder`] write and read the wire format in both directions.

mod adapter;
mod client;
mod content;
mod decoder;
mod diagnostic;
mod endpoint;
mod frame;
mod json;
mod message;
mod replies;
mod session;
mod store;

pub use adapter::{Adapter, AdapterError, Change, ContextId, ContextState};
pub use client::{
    BlockHandle, BlockRecord, Client, ClientError, ClientEvent, ContextHandle, Line, Span, Unsent,
    Wrap,
};
pub use content::ContentSupport;
pub use decoder::Decoder;
pub use diagnostic::{Diagnostic, Layer};
pub use endpoint::{Buffers, Endpoint, EndpointError};
pub use frame::MAX_MESSAGE_BYTES;
pub use message::{
    Content, ContentTypes, Edit, EncodeError, ErrorCode, Failure, Lifecycle, Message, Operation,
};
pub use session::Limits;
pub use store::{BlockSnapshot, ContextSnapshot, Store, StoredText};

pub(crate) use content::{Cost, Flow, Markup, PrefixReader, Stretch};
pub(crate) use endpoint::Inbox;
