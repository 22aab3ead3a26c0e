//! Writes a Message as compact JSON, with members in the protocol's order, and as frames.

use core::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Content, Edit, Envelope, Failure, Message, Operation};
use crate::decimal;
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::protocol::frame::{MAX_FRAME_ID, frame_in_place};

/// Why a Message was not written. The buffer's contents are then unspecified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EncodeError {
    /// The Message breaks its schema, for example with an empty id or fragment.
    InvalidMessage,
    /// The frame id is not from 1 to 2,147,483,647.
    InvalidFrameId,
    /// The JSON is above [`MAX_MESSAGE_BYTES`].
    MessageTooLarge,
    /// The buffer is too small.
    BufferFull,
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidMessage => "the Message does not match the schema of its kind",
            Self::InvalidFrameId => "the frame id is not from 1 to 2,147,483,647",
            Self::MessageTooLarge => "the Message is above 1,048,576 bytes",
            Self::BufferFull => "the buffer is too small for the Message",
        })
    }
}

impl core::error::Error for EncodeError {}

impl Message<'_> {
    /// Writes the Message's frames at the start of `buffer`, and returns their size.
    pub fn encode(&self, frame_id: u32, buffer: &mut [u8]) -> Result<usize, EncodeError> {
        if !(1..=MAX_FRAME_ID).contains(&frame_id) {
            return Err(EncodeError::InvalidFrameId);
        }
        let json_len = self.encode_json(buffer)?;
        frame_in_place(buffer, json_len, frame_id).ok_or(EncodeError::BufferFull)
    }

    /// Writes the Message's JSON at the start of `buffer`, and returns its size.
    pub fn encode_json(&self, buffer: &mut [u8]) -> Result<usize, EncodeError> {
        let envelope = self.envelope();
        if !envelope.has_its_ids() || !self.has_valid_body() {
            return Err(EncodeError::InvalidMessage);
        }
        let (limit, error) = if buffer.len() < MAX_MESSAGE_BYTES {
            (buffer.len(), EncodeError::BufferFull)
        } else {
            (MAX_MESSAGE_BYTES, EncodeError::MessageTooLarge)
        };
        serde_json_core::to_slice(&Value::Root(self, &envelope), &mut buffer[..limit])
            .or(Err(error))
    }
}

/// Any part of a Message. One type, so that flash holds the serializer once.
#[derive(Clone, Copy)]
enum Value<'a> {
    Absent,
    String(&'a str),
    /// JSON that is written as it is.
    Raw(&'a str),
    Root(&'a Message<'a>, &'a Envelope<'a>),
    Body(&'a Message<'a>),
    Content(&'a Content<'a>),
    Failure(&'a Failure<'a>),
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Absent => serializer.serialize_none(),
            Self::String(text) => serializer.serialize_str(text),
            // serde-json-core writes bytes without quotes or escapes.
            Self::Raw(json) => serializer.serialize_bytes(json.as_bytes()),
            Self::Root(message, &Envelope { kind, id, context_id }) => {
                let id_name = if kind.has_operation_id() { "operation_id" } else { "request_id" };
                let members = [
                    ("version", Self::Raw("1")),
                    ("kind", Self::String(kind.as_str())),
                    (id_name, Self::String(id)),
                    ("context_id", context_id.map_or(Self::Absent, Self::String)),
                    ("body", Self::Body(message)),
                ];
                object(serializer, &members)
            }
            Self::Body(message) => body(serializer, message),
            Self::Content(content) => {
                let data = content.as_plain().map_or(Self::Raw(content.data), Self::String);
                object(
                    serializer,
                    &[("type", Self::String(content.content_type())), ("data", data)],
                )
            }
            Self::Failure(Failure { code, message }) => {
                let message = message.map_or(Self::Absent, Self::String);
                object(serializer, &[("code", Self::String(code.as_str())), ("message", message)])
            }
        }
    }
}

fn body<S: Serializer>(serializer: S, message: &Message<'_>) -> Result<S::Ok, S::Error> {
    const NOTHING: (&str, Value<'_>) = ("", Value::Absent);
    let (outcome, detail) = match message {
        Message::CapabilityQuery { .. }
        | Message::ContextOpen { .. }
        | Message::ContextClose { .. } => {
            return object(serializer, &[]);
        }
        Message::Operation(operation) => return operation_body(serializer, operation),
        Message::OperationError { failure, .. } => {
            return Value::Failure(failure).serialize(serializer);
        }
        Message::CapabilityResponse { outcome: Err(failure), .. }
        | Message::ContextOpenResponse { outcome: Err(failure), .. }
        | Message::ContextCloseResponse { outcome: Err(failure), .. } => {
            ("error", ("error", Value::Failure(failure)))
        }
        Message::CapabilityResponse { outcome: Ok(Some(types)), .. } => {
            ("supported", ("optional_content_types", Value::Raw(types.json)))
        }
        Message::CapabilityResponse { .. } => ("unsupported", NOTHING),
        Message::ContextOpenResponse { .. } => ("opened", NOTHING),
        Message::ContextCloseResponse { .. } => ("closed", NOTHING),
    };
    object(serializer, &[("outcome", Value::String(outcome)), detail])
}

fn operation_body<S: Serializer>(
    serializer: S,
    operation: &Operation<'_>,
) -> Result<S::Ok, S::Error> {
    let base = operation.edit.base_operation_id().map_or(Value::Absent, Value::String);
    let mut members = [
        ("block_id", Value::String(operation.block_id)),
        ("base_operation_id", base),
        ("", Value::Absent),
        ("", Value::Absent),
    ];
    let digits;
    match &operation.edit {
        Edit::Append { lifecycle, content } => {
            members[2] = ("lifecycle", Value::String(lifecycle.as_str()));
            members[3] = ("content", Value::Content(content));
        }
        Edit::Update { content } => members[3] = ("content", Value::Content(content)),
        Edit::Extend { fragment, .. } => members[3] = ("fragment", Value::String(fragment.data)),
        Edit::ReplaceSuffix { retain, replacement, .. } => {
            digits = decimal::format(*retain);
            members[2] = ("retain", Value::Raw(&digits));
            members[3] = ("replacement", Value::String(replacement.data));
        }
        Edit::Seal => {}
    }
    object(serializer, &members)
}

fn object<S: Serializer>(
    serializer: S,
    members: &[(&'static str, Value<'_>)],
) -> Result<S::Ok, S::Error> {
    let mut object = serializer.serialize_struct("", members.len())?;
    for (name, value) in members {
        if !matches!(value, Value::Absent) {
            object.serialize_field(name, value)?;
        }
    }
    object.end()
}
