//! The twelve Messages, and their way to and from JSON.

mod fields;
mod names;
mod read;
pub(crate) mod spans;
mod write;

pub use names::{ErrorCode, Lifecycle};
pub use write::EncodeError;

pub(crate) use names::Kind;
pub(crate) use read::{Reading, read};
pub(crate) use write::{Answer, write_answer};

use super::json::{MAX_NAMES, Str, strings_of};
use spans::{HasSchema, PLAIN as PLAIN_TEXT};

/// The largest integer that every JSON implementation holds exactly.
const MAX_RETAIN: u64 = (1 << 53) - 1;

/// One Message of the protocol's version 1. Every id is a non-empty opaque string.
///
/// The fields of each variant are fixed, because the protocol's schemas are closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the protocol's members, under their names")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Message<'a> {
    /// `capability.query`: does the terminal support the protocol?
    CapabilityQuery { request_id: &'a str },
    /// `context.open`: asks for a new Context.
    ContextOpen { request_id: &'a str },
    /// `context.close`: seals a Context's Blocks and ends it.
    ContextClose { request_id: &'a str, context_id: &'a str },
    /// One of the five `block.*` Messages.
    Operation(Operation<'a>),
    /// `capability.response`. `Ok(None)` is "unsupported".
    CapabilityResponse {
        request_id: &'a str,
        outcome: Result<Option<ContentTypes<'a>>, Failure<'a>>,
    },
    /// `context.open.response`, with the new Context's id.
    ContextOpenResponse { request_id: &'a str, outcome: Result<&'a str, Failure<'a>> },
    /// `context.close.response`.
    ContextCloseResponse {
        request_id: &'a str,
        context_id: &'a str,
        outcome: Result<(), Failure<'a>>,
    },
    /// `protocol.error`: an Operation failed.
    OperationError { operation_id: &'a str, context_id: &'a str, failure: Failure<'a> },
}

/// An atomic change to one Block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "the schema is closed")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Operation<'a> {
    /// Unique in its Context, and used up even if the Operation fails.
    pub operation_id: &'a str,
    /// The Context that holds the Block.
    pub context_id: &'a str,
    /// Unique in its Context.
    pub block_id: &'a str,
    /// What happens to the Block.
    pub edit: Edit<'a>,
}

impl<'a> Operation<'a> {
    pub(crate) fn with_content(mut self, new: Content<'a>) -> Self {
        if let Edit::Append { content, .. }
        | Edit::Update { content }
        | Edit::Extend { fragment: content, .. }
        | Edit::ReplaceSuffix { replacement: content, .. } = &mut self.edit
        {
            *content = new;
        }
        self
    }
}

/// What an [`Operation`] does. A `base_operation_id` names the Block's last successful edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the protocol's members, under their names")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Edit<'a> {
    /// `block.append`: adds a Block at the end of the history.
    Append { lifecycle: Lifecycle, content: Content<'a> },
    /// `block.update`: replaces all of the content.
    Update { content: Content<'a> },
    /// `block.extend`: adds a fragment, which is not empty, to the content.
    Extend { base_operation_id: &'a str, fragment: Content<'a> },
    /// `block.replace_suffix`: keeps `retain` Unicode scalars, fewer than there are, and replaces
    /// the rest.
    ReplaceSuffix { base_operation_id: &'a str, retain: u64, replacement: Content<'a> },
    /// `block.seal`: makes the Block immutable.
    Seal,
}

impl<'a> Edit<'a> {
    /// What the edit adds to the Block. Only a Seal has nothing.
    pub fn content(&self) -> Option<Content<'a>> {
        match *self {
            Self::Append { content, .. }
            | Self::Update { content }
            | Self::Extend { fragment: content, .. }
            | Self::ReplaceSuffix { replacement: content, .. } => Some(content),
            Self::Seal => None,
        }
    }

    pub(crate) fn base_operation_id(&self) -> Option<&'a str> {
        match *self {
            Self::Extend { base_operation_id, .. }
            | Self::ReplaceSuffix { base_operation_id, .. } => Some(base_operation_id),
            _ => None,
        }
    }
}

/// A Block's content, or a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Content<'a> {
    /// `None` for plain text. Empty for a fragment or a replacement that is an array, which names no type.
    other_type: Option<&'a str>,
    /// The text, or for another type its JSON.
    data: &'a str,
}

impl<'a> Content<'a> {
    /// Content of type `text/plain`.
    pub const fn plain(text: &'a str) -> Self {
        Self { other_type: None, data: text }
    }

    /// The text, if the type is `text/plain`.
    pub fn as_plain(&self) -> Option<&'a str> {
        self.other_type.is_none().then_some(self.data)
    }

    /// The data as it was sent, if the type is any other.
    pub fn as_json(&self) -> Option<&'a str> {
        self.other_type.map(|_| self.data)
    }

    /// The name of the type. That of a fragment or a replacement follows from its first element; an empty
    /// array, which suits lines too, counts as `text/styled`.
    pub fn content_type(&self) -> &'a str {
        match self.is_fragment() {
            true if spans::holds_lines(*self) => spans::LINES,
            true => spans::STYLED,
            false => self.named_type(),
        }
    }

    pub(crate) const fn from_json(content_type: &'a str, json: &'a str) -> Self {
        Self { other_type: Some(content_type), data: json }
    }

    pub(crate) fn named_type(&self) -> &'a str {
        self.other_type.unwrap_or(PLAIN_TEXT)
    }

    /// Whether it is a fragment or a replacement that is an array.
    pub(crate) fn is_fragment(&self) -> bool {
        self.other_type.is_some_and(str::is_empty)
    }
}

/// The optional content types that a terminal supports. `text/plain` is never among them.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ContentTypes<'a> {
    /// An array of strings.
    pub(crate) json: &'a str,
}

impl ContentTypes<'_> {
    /// Plain text only.
    pub const NONE: Self = Self { json: "[]" };

    /// Whether the list holds this type.
    pub fn contains(&self, name: &str) -> bool {
        self.names().any(|known| known.bytes().eq(name.bytes()))
    }

    fn names(&self) -> impl Iterator<Item = Str<'_>> + Clone {
        strings_of(self.json.as_bytes())
    }

    fn is_valid(&self) -> bool {
        let mut names = self.names();
        // Finding a repeat takes time that grows with the square of the count, hence a limit.
        for _ in 0..=MAX_NAMES {
            let Some(name) = names.next() else { return true };
            let mut later = names.clone().take(MAX_NAMES);
            if name.raw.is_empty()
                || name.is_at(PLAIN_TEXT.as_bytes())
                || later.any(|other| name.is_at(other.raw))
            {
                break;
            }
        }
        false
    }
}

/// Lists are equal if they hold the same names in the same order, however those are spelt.
impl PartialEq for ContentTypes<'_> {
    fn eq(&self, other: &Self) -> bool {
        let mut others = other.names();
        self.names().all(|name| others.next().is_some_and(|other| name.is_at(other.raw)))
            && others.next().is_none()
    }
}

impl Eq for ContentTypes<'_> {}

/// Why a request or an Operation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "the schema is closed")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Failure<'a> {
    /// The cause, for programs.
    pub code: ErrorCode,
    /// The cause, for people. The endpoint sends none.
    pub message: Option<&'a str>,
}

impl From<ErrorCode> for Failure<'_> {
    fn from(code: ErrorCode) -> Self {
        Self { code, message: None }
    }
}

/// The kind of a Message and the ids on its envelope: all that a reply needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope<'a> {
    pub(crate) kind: Kind,
    /// The request's id or the Operation's.
    pub(crate) id: &'a str,
    /// Empty if there is none.
    pub(crate) context_id: &'a str,
}

impl<'a> Message<'a> {
    pub(crate) fn envelope(&self) -> Envelope<'a> {
        let (kind, id, context_id) = match *self {
            Self::CapabilityQuery { request_id } => (Kind::CapabilityQuery, request_id, ""),
            Self::ContextOpen { request_id } => (Kind::ContextOpen, request_id, ""),
            Self::ContextClose { request_id, context_id } => {
                (Kind::ContextClose, request_id, context_id)
            }
            Self::Operation(Operation { operation_id, context_id, edit, .. }) => {
                let kind = match edit {
                    Edit::Append { .. } => Kind::Append,
                    Edit::Update { .. } => Kind::Update,
                    Edit::Extend { .. } => Kind::Extend,
                    Edit::ReplaceSuffix { .. } => Kind::ReplaceSuffix,
                    Edit::Seal => Kind::Seal,
                };
                (kind, operation_id, context_id)
            }
            Self::CapabilityResponse { request_id, .. } => {
                (Kind::CapabilityResponse, request_id, "")
            }
            Self::ContextOpenResponse { request_id, outcome } => {
                (Kind::ContextOpenResponse, request_id, outcome.unwrap_or(""))
            }
            Self::ContextCloseResponse { request_id, context_id, .. } => {
                (Kind::ContextCloseResponse, request_id, context_id)
            }
            Self::OperationError { operation_id, context_id, .. } => {
                (Kind::OperationError, operation_id, context_id)
            }
        };
        Envelope { kind, id, context_id }
    }

    /// Whether the body keeps the rules that its types do not express. Without `has_schema`, for the
    /// optional content types, a fragment or a replacement must be a string.
    pub(crate) fn has_valid_body(&self, has_schema: Option<HasSchema>) -> bool {
        match *self {
            Self::Operation(Operation { block_id, edit, .. }) => {
                let content = edit.content().unwrap_or(Content::plain(""));
                let can_be_added =
                    content.other_type.is_none_or(|name| name.is_empty() && has_schema.is_some());
                let is_valid = match edit {
                    Edit::Extend { .. } => can_be_added && !content.data.is_empty(),
                    Edit::ReplaceSuffix { retain, .. } => can_be_added && retain <= MAX_RETAIN,
                    _ => !content.is_fragment(),
                };
                let is_valid = is_valid && has_schema.is_none_or(|has_schema| has_schema(&edit));
                is_valid && !block_id.is_empty() && edit.base_operation_id() != Some("")
            }
            Self::CapabilityResponse { outcome: Ok(Some(types)), .. } => types.is_valid(),
            Self::CapabilityResponse { outcome: Err(failure), .. }
            | Self::ContextOpenResponse { outcome: Err(failure), .. }
            | Self::ContextCloseResponse { outcome: Err(failure), .. } => {
                failure.code.answers_requests()
            }
            Self::ContextOpenResponse { outcome: Ok(context_id), .. } => !context_id.is_empty(),
            Self::OperationError { failure, .. } => failure.code != ErrorCode::RequestIdConflict,
            _ => true,
        }
    }
}

/// The schema check for a Message that is decoded without an endpoint. It leaves out Appends and
/// Updates, since whether those must keep a type's schema depends on the types that the endpoint
/// lists.
fn has_schema_alone(edit: &Edit<'_>) -> bool {
    edit.base_operation_id().is_none() || spans::has_schema(edit)
}

impl Envelope<'_> {
    pub(crate) fn has_its_ids(&self) -> bool {
        let lacks_context = self.kind.has_context_id() && self.context_id.is_empty();
        !self.id.is_empty() && !lacks_context
    }
}
