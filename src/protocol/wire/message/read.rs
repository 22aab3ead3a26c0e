//! Checks the fields against the schema of their kind, and builds the Message.

use super::fields::{Field, Fields, Scratch, set};
use super::spans::HasSchema;
use super::{
    Content, ContentTypes, Edit, Envelope, ErrorCode, Failure, Kind, Lifecycle, Message, Operation,
    PLAIN_TEXT, has_schema_alone,
};
use crate::protocol::wire::diagnostic::Diagnostic;
use crate::protocol::wire::json::{self, Digest, JsonError};

/// A Message whose version, kind and ids are known, so that it can be answered.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reading<'a> {
    Valid(Message<'a>),
    /// It breaks its schema. Only a request has a digest, by which a retry is known.
    Invalid(Envelope<'a>, Digest),
    /// It did not fit the buffer.
    Partial(Envelope<'a>),
}

impl<'a> Message<'a> {
    /// Reads a Message from its JSON, which is overwritten as escapes are undone.
    pub fn decode(json: &'a mut [u8]) -> Result<Self, Diagnostic> {
        Self::decode_with(json, Some(has_schema_alone))
    }

    pub(crate) fn decode_with(
        json: &'a mut [u8],
        has_schema: Option<HasSchema>,
    ) -> Result<Self, Diagnostic> {
        match read(json, true, has_schema)? {
            Reading::Valid(message) => Ok(message),
            _ => Err(Diagnostic::InvalidMessage),
        }
    }
}

/// Reads a Message's JSON. If `whole` is false, that is only the start of it, which may still give
/// the ids for a reply.
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn read(
    json: &mut [u8],
    whole: bool,
    has_schema: Option<HasSchema>,
) -> Result<Reading<'_>, Diagnostic> {
    let mut fields = Fields::new();
    match fields.collect(json) {
        Err(JsonError::CutShort) if !whole => {}
        result => result?,
    }
    let mut scratch = Scratch::new();
    let kind = Kind::named(fields.string(json, Field::Kind).short(&mut scratch));
    let version = integer(&fields, json, Field::Version);
    let content_type = fields.string(json, Field::ContentType);
    let is_plain = content_type.short(&mut scratch) == PLAIN_TEXT.as_bytes();
    if !is_plain {
        // Data of another type stays JSON.
        fields.escaped &= !Field::Data.bit();
    }
    let mut digest = Digest::default();
    if whole && kind.is_some_and(|kind| kind.is_request() && !has_shape(&fields, kind, 0)) {
        digest = Digest::of_json(json)?;
    }
    build(&mut fields, json, Summary { whole, version, kind, is_plain, digest, has_schema })
}

/// What the first look at a Message has found.
struct Summary {
    whole: bool,
    version: Option<u64>,
    kind: Option<Kind>,
    is_plain: bool,
    digest: Digest,
    has_schema: Option<HasSchema>,
}

/// Builds the Message from its fields. On bare metal it is not inlined, so that its stack does not
/// add to that of reading the JSON.
#[cfg_attr(target_os = "none", inline(never))]
fn build<'a>(
    fields: &mut Fields,
    json: &'a mut [u8],
    Summary { whole, version, kind, is_plain, digest, has_schema }: Summary,
) -> Result<Reading<'a>, Diagnostic> {
    fields.unescape(json);
    // The buffer's end may have cut a character.
    let json = if whole { json } else { &json[..fields.end] };
    let text = simdutf8::basic::from_utf8(json).map_err(|_| Diagnostic::InvalidUtf8)?;

    let values = Values { fields, text, is_plain };
    let envelope = match (version, kind) {
        (Some(1), Some(kind)) => values.envelope(kind).ok_or(Diagnostic::MissingId),
        (Some(1), None) => Err(Diagnostic::UnknownKind),
        _ => Err(Diagnostic::UnknownVersion),
    };
    if !whole {
        return envelope.map(Reading::Partial).or(Err(Diagnostic::MessageBufferFull));
    }
    let envelope = envelope?;
    Ok(match values.message(envelope) {
        Some(message) if message.has_valid_body(has_schema) => Reading::Valid(message),
        _ => Reading::Invalid(envelope, digest),
    })
}

/// Whether there are the envelope of `kind` and the fields in `body`, and nothing else.
fn has_shape(fields: &Fields, kind: Kind, body: u32) -> bool {
    let id = if kind.has_operation_id() { set!(OperationId) } else { set!(RequestId) };
    let context_id = if kind.has_context_id() { set!(ContextId) } else { 0 };
    !fields.stray && fields.present == set!(Version, Kind, Body) | id | context_id | body
}

fn integer(fields: &Fields, json: &[u8], field: Field) -> Option<u64> {
    fields.has(field).then(|| json::integer(&json[fields.span(field).start..]))?
}

/// The fields once their escapes are undone.
struct Values<'a, 'f> {
    fields: &'f Fields,
    text: &'a str,
    is_plain: bool,
}

impl<'a> Values<'a, '_> {
    fn envelope(&self, kind: Kind) -> Option<Envelope<'a>> {
        let id = if kind.has_operation_id() { Field::OperationId } else { Field::RequestId };
        let envelope = Envelope {
            kind,
            id: self.string(id),
            context_id: if kind.has_context_id() { self.string(Field::ContextId) } else { "" },
        };
        envelope.has_its_ids().then_some(envelope)
    }

    fn message(&self, Envelope { kind, id, .. }: Envelope<'a>) -> Option<Message<'a>> {
        let (request_id, context_id) = (id, self.string(Field::ContextId));
        let (message, body) = match kind {
            Kind::CapabilityQuery => (Message::CapabilityQuery { request_id }, 0),
            Kind::ContextOpen => (Message::ContextOpen { request_id }, 0),
            Kind::ContextClose => (Message::ContextClose { request_id, context_id }, 0),
            _ if kind.is_operation() => {
                let (edit, body) = self.edit(kind)?;
                let block_id = self.string(Field::BlockId);
                let operation = Operation { operation_id: id, context_id, block_id, edit };
                (Message::Operation(operation), body | set!(BlockId))
            }
            Kind::OperationError => {
                let (failure, body) = self.failure(Field::Code, Field::Message)?;
                (Message::OperationError { operation_id: id, context_id, failure }, body)
            }
            _ => self.response(kind, request_id, context_id)?,
        };
        has_shape(self.fields, kind, body).then_some(message)
    }

    /// Gives the edit, and the set of the fields that it was built from.
    fn edit(&self, kind: Kind) -> Option<(Edit<'a>, u32)> {
        let base_operation_id = self.string(Field::Base);
        Some(match kind {
            Kind::Append => {
                let lifecycle = Lifecycle::named(self.string(Field::Lifecycle).as_bytes())?;
                let content = self.content()?;
                (Edit::Append { lifecycle, content }, set!(Lifecycle, Content, ContentType, Data))
            }
            Kind::Update => {
                let content = self.content()?;
                (Edit::Update { content }, set!(Content, ContentType, Data))
            }
            Kind::Extend => {
                let fragment = self.data(Field::Fragment);
                (Edit::Extend { base_operation_id, fragment }, set!(Base, Fragment))
            }
            Kind::ReplaceSuffix => {
                let retain = integer(self.fields, self.text.as_bytes(), Field::Retain)?;
                let replacement = self.data(Field::Replacement);
                let edit = Edit::ReplaceSuffix { base_operation_id, retain, replacement };
                (edit, set!(Base, Retain, Replacement))
            }
            _ => (Edit::Seal, 0),
        })
    }

    fn response(
        &self,
        kind: Kind,
        request_id: &'a str,
        context_id: &'a str,
    ) -> Option<(Message<'a>, u32)> {
        let (outcome, body) = match (kind, self.string(Field::Outcome)) {
            (_, "error") => {
                let (failure, body) = self.failure(Field::ErrorCode, Field::ErrorMessage)?;
                (Err(failure), body | set!(Error))
            }
            (Kind::CapabilityResponse, "supported") => (Ok(()), set!(ContentTypes)),
            (Kind::ContextOpenResponse, "opened") => (Ok(()), set!(ContextId)),
            (Kind::CapabilityResponse, "unsupported") | (Kind::ContextCloseResponse, "closed") => {
                (Ok(()), 0)
            }
            _ => return None,
        };
        let message = match kind {
            Kind::CapabilityResponse => {
                let json = self.json(Field::ContentTypes);
                let types = (!json.is_empty()).then_some(ContentTypes { json });
                Message::CapabilityResponse { request_id, outcome: outcome.map(|()| types) }
            }
            Kind::ContextOpenResponse => {
                Message::ContextOpenResponse { request_id, outcome: outcome.map(|()| context_id) }
            }
            _ => Message::ContextCloseResponse { request_id, context_id, outcome },
        };
        Some((message, body | set!(Outcome)))
    }

    fn failure(&self, code: Field, message: Field) -> Option<(Failure<'a>, u32)> {
        let failure = Failure {
            code: ErrorCode::named(self.string(code).as_bytes())?,
            message: self.fields.has(message).then(|| self.string(message)),
        };
        Some((failure, code.bit() | self.fields.present & message.bit()))
    }

    fn content(&self) -> Option<Content<'a>> {
        if self.is_plain {
            Some(self.data(Field::Data)).filter(|content| content.other_type.is_none())
        } else {
            Some(Content::from_json(self.string(Field::ContentType), self.json(Field::Data)))
        }
    }

    /// Plain text for a string, and otherwise JSON without a type.
    fn data(&self, field: Field) -> Content<'a> {
        if self.text.as_bytes().get(self.fields.span(field).start) == Some(&b'"') {
            Content::plain(self.string(field))
        } else {
            Content::from_json("", self.json(field))
        }
    }

    /// Empty for an absent field.
    fn string(&self, field: Field) -> &'a str {
        self.text.get(self.fields.text_span(field)).unwrap_or_default()
    }

    fn json(&self, field: Field) -> &'a str {
        self.text.get(self.fields.span(field)).unwrap_or_default()
    }
}
