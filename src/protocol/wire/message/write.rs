//! Writes a Message as compact JSON, with members in the protocol's order, and as frames.

use core::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::spans::{self, HasSchema};
use super::{Content, ContentTypes, Edit, Envelope, Failure, Kind, Message, Operation};
use crate::protocol::wire::frame::{MAX_FRAME_ID, MAX_MESSAGE_BYTES, frame_in_place};
use crate::util::decimal;

/// Why a Message was not written. The buffer's contents are then unspecified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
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
        // An array has been checked as it was decoded, but perhaps as a replacement, which may be empty.
        let has_schema: HasSchema = |edit| !spans::is_empty_extend(edit);
        if !envelope.has_its_ids() || !self.has_valid_body(Some(has_schema)) {
            return Err(EncodeError::InvalidMessage);
        }
        let (limit, error) = if buffer.len() < MAX_MESSAGE_BYTES {
            (buffer.len(), EncodeError::BufferFull)
        } else {
            (MAX_MESSAGE_BYTES, EncodeError::MessageTooLarge)
        };
        let buffer = &mut buffer[..limit];
        let outcome = match *self {
            Self::CapabilityQuery { .. } | Self::ContextOpen { .. } | Self::ContextClose { .. } => {
                return write(&envelope, &[], buffer).ok_or(error);
            }
            Self::Operation(operation) => {
                return write_operation(&envelope, &operation, buffer).ok_or(error);
            }
            Self::CapabilityResponse { outcome, .. } => outcome.map(Answer::Capability),
            Self::ContextOpenResponse { outcome, .. } => outcome.map(|_| Answer::Opened),
            Self::ContextCloseResponse { outcome, .. } => outcome.map(|()| Answer::Closed),
            Self::OperationError { failure, .. } => Err(failure),
        };
        write_answer(&envelope, &outcome.unwrap_or_else(Answer::Failed), buffer).ok_or(error)
    }
}

/// The body of a Message that a terminal sends.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Answer<'a> {
    Capability(Option<ContentTypes<'a>>),
    Opened,
    Closed,
    Failed(Failure<'a>),
}

/// Writes the JSON of a reply, and gives its size if it fits.
pub(crate) fn write_answer(
    envelope: &Envelope<'_>,
    answer: &Answer<'_>,
    buffer: &mut [u8],
) -> Option<usize> {
    let failure;
    let (outcome, detail) = match *answer {
        Answer::Capability(Some(types)) => {
            ("supported", ("optional_content_types", Value::Raw(types.json)))
        }
        Answer::Capability(None) => ("unsupported", ("", Value::Absent)),
        Answer::Opened => ("opened", ("", Value::Absent)),
        Answer::Closed => ("closed", ("", Value::Absent)),
        Answer::Failed(Failure { code, message }) => {
            failure =
                [("code", Value::String(code.as_str())), ("message", Value::optional(message))];
            if envelope.kind == Kind::OperationError {
                return write(envelope, &failure, buffer);
            }
            ("error", ("error", Value::Object(&failure)))
        }
    };
    write(envelope, &[("outcome", Value::String(outcome)), detail], buffer)
}

fn write_operation(
    envelope: &Envelope<'_>,
    operation: &Operation<'_>,
    buffer: &mut [u8],
) -> Option<usize> {
    let content = operation.edit.content().unwrap_or(Content::plain(""));
    let data = content.as_plain().map_or(Value::Raw(content.data), Value::String);
    let typed = [("type", Value::String(content.named_type())), ("data", data)];
    let (nothing, digits) = (("", Value::Absent), &mut [0; decimal::MAX_DIGITS]);
    let (detail, last) = match operation.edit {
        Edit::Append { lifecycle, .. } => {
            (("lifecycle", Value::String(lifecycle.as_str())), ("content", Value::Object(&typed)))
        }
        Edit::Update { .. } => (nothing, ("content", Value::Object(&typed))),
        Edit::Extend { .. } => (nothing, ("fragment", data)),
        Edit::ReplaceSuffix { retain, .. } => {
            (("retain", Value::Raw(decimal::format(retain, digits))), ("replacement", data))
        }
        Edit::Seal => (nothing, nothing),
    };
    let block_id = ("block_id", Value::String(operation.block_id));
    let base = ("base_operation_id", Value::optional(operation.edit.base_operation_id()));
    write(envelope, &[block_id, base, detail, last], buffer)
}

#[inline(never)]
fn write(
    &Envelope { kind, id, context_id }: &Envelope<'_>,
    body: &[Member<'_>],
    buffer: &mut [u8],
) -> Option<usize> {
    let members = [
        ("version", Value::Raw("1")),
        ("kind", Value::String(kind.as_str())),
        (if kind.has_operation_id() { "operation_id" } else { "request_id" }, Value::String(id)),
        ("context_id", Value::optional(Some(context_id).filter(|id| !id.is_empty()))),
        ("body", Value::Object(body)),
    ];
    serde_json_core::to_slice(&Value::Object(&members), buffer).ok()
}

type Member<'a> = (&'static str, Value<'a>);

/// Any part of a Message. One type, so that flash holds the serializer once.
#[derive(Clone, Copy)]
enum Value<'a> {
    /// The member is left out.
    Absent,
    String(&'a str),
    /// JSON that is written as it is.
    Raw(&'a str),
    Object(&'a [Member<'a>]),
}

impl<'a> Value<'a> {
    fn optional(text: Option<&'a str>) -> Self {
        text.map_or(Self::Absent, Self::String)
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Absent => serializer.serialize_none(),
            Self::String(text) => serializer.serialize_str(text),
            // serde-json-core writes bytes without quotes or escapes.
            Self::Raw(json) => serializer.serialize_bytes(json.as_bytes()),
            Self::Object(members) => {
                let mut object = serializer.serialize_struct("", members.len())?;
                for (name, value) in
                    members.iter().filter(|(_, value)| !matches!(value, Self::Absent))
                {
                    object.serialize_field(name, value)?;
                }
                object.end()
            }
        }
    }
}
