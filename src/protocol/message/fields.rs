//! One pass over the JSON that notes where each known member stands, whatever the order or kind.

use core::ops::Range;

use crate::protocol::json::{self, Item, JsonError, Str, Token};

/// Room for the longest member name or kind.
pub(super) type Scratch = heapless::Vec<u8, 24>;

/// Every member of every schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Version,
    Kind,
    RequestId,
    OperationId,
    ContextId,
    Body,
    BlockId,
    Lifecycle,
    Content,
    ContentType,
    Data,
    Base,
    Fragment,
    Retain,
    Replacement,
    Outcome,
    ContentTypes,
    Error,
    ErrorCode,
    ErrorMessage,
    Code,
    Message,
}

const FIELD_COUNT: usize = Field::Message as usize + 1;

/// The set of the named fields, as bits.
macro_rules! set {
    ($($field:ident),*) => { 0 $(| 1 << Field::$field as u32)* };
}
pub(super) use set;

impl Field {
    #[inline]
    pub(super) fn bit(self) -> u32 {
        1 << self as u32
    }

    #[inline]
    fn named(parent: Option<Self>, name: &[u8]) -> Option<Self> {
        Some(match (parent, name) {
            (None, b"version") => Self::Version,
            (None, b"kind") => Self::Kind,
            (None, b"request_id") => Self::RequestId,
            (None, b"operation_id") => Self::OperationId,
            (None, b"context_id") => Self::ContextId,
            (None, b"body") => Self::Body,
            (Some(Self::Body), b"block_id") => Self::BlockId,
            (Some(Self::Body), b"base_operation_id") => Self::Base,
            (Some(Self::Body), b"fragment") => Self::Fragment,
            (Some(Self::Body), b"lifecycle") => Self::Lifecycle,
            (Some(Self::Body), b"content") => Self::Content,
            (Some(Self::Body), b"retain") => Self::Retain,
            (Some(Self::Body), b"replacement") => Self::Replacement,
            (Some(Self::Body), b"outcome") => Self::Outcome,
            (Some(Self::Body), b"optional_content_types") => Self::ContentTypes,
            (Some(Self::Body), b"error") => Self::Error,
            (Some(Self::Body), b"code") => Self::Code,
            (Some(Self::Body), b"message") => Self::Message,
            (Some(Self::Content), b"type") => Self::ContentType,
            (Some(Self::Content), b"data") => Self::Data,
            (Some(Self::Error), b"code") => Self::ErrorCode,
            (Some(Self::Error), b"message") => Self::ErrorMessage,
            _ => return None,
        })
    }

    #[inline]
    fn takes(self, token: Token) -> bool {
        let fields: u32 = match token {
            Token::Number => set!(Version, Retain, Data),
            Token::Object => set!(Body, Content, Error, Data),
            Token::Array => set!(ContentTypes, Data),
            Token::Bool => set!(Data),
            Token::String { .. } => !set!(Version, Retain, Body, Content, Error, ContentTypes),
            Token::Null | Token::End => 0,
        };
        fields & self.bit() != 0
    }
}

#[derive(Debug)]
pub(super) struct Fields {
    /// The fields that are there and have the right type.
    pub(super) present: u32,
    /// Those that are strings with escapes.
    pub(super) escaped: u32,
    /// Whether there is anything else: an unknown, null or mistyped member.
    pub(super) stray: bool,
    /// The end of the last whole token.
    pub(super) end: usize,
    spans: [[u32; 2]; FIELD_COUNT],
}

impl Fields {
    #[inline]
    pub(super) fn new() -> Self {
        Self { present: 0, escaped: 0, stray: false, end: 0, spans: [[0; 2]; FIELD_COUNT] }
    }

    /// Notes the members of `json`. After an error, those before it have been noted.
    #[inline(never)]
    pub(super) fn collect(&mut self, json: &[u8]) -> Result<(), JsonError> {
        // The known field being read, and how many levels of unknown content are open in it.
        let (mut parent, mut unknown_depth) = (None, 0_u8);
        let mut scratch = Scratch::new();
        json::read(json, |Item { name, token, start, end }| {
            self.end = end;
            let opens = matches!(token, Token::Object | Token::Array);
            if token == Token::End {
                if unknown_depth > 0 {
                    unknown_depth -= 1;
                } else if let Some(field) = parent {
                    self.spans[field as usize][1] = end as u32;
                    parent = match field {
                        Field::Body => None,
                        Field::Data => Some(Field::Content),
                        _ => Some(Field::Body),
                    };
                }
            } else if unknown_depth == 0
                && let Some(name) = name
                && let Some(field) = Field::named(parent, name.short(&mut scratch))
                && field.takes(token)
            {
                self.present |= field.bit();
                if token == (Token::String { escaped: true }) {
                    self.escaped |= field.bit();
                }
                self.spans[field as usize] = [start as u32, end as u32];
                if opens {
                    parent = Some(field);
                }
            } else {
                self.stray |= match parent {
                    Some(Field::Data) => false,
                    Some(Field::ContentTypes) => !matches!(token, Token::String { .. }),
                    _ => true,
                };
                unknown_depth += u8::from(opens);
            }
        })
    }

    #[inline]
    pub(super) fn has(&self, field: Field) -> bool {
        self.present & field.bit() != 0
    }

    /// The place of the whole value. It is empty for an absent field.
    #[inline]
    pub(super) fn span(&self, field: Field) -> Range<usize> {
        let [start, end] = self.spans[field as usize];
        start as usize..end as usize
    }

    /// The place of a string's text, without the quotes.
    #[inline]
    pub(super) fn text_span(&self, field: Field) -> Range<usize> {
        text_span(self.spans[field as usize])
    }

    #[inline]
    pub(super) fn string<'a>(&self, json: &'a [u8], field: Field) -> Str<'a> {
        Str { raw: &json[self.text_span(field)], escaped: self.escaped & field.bit() != 0 }
    }

    /// Undoes the escapes of the strings in `escaped`, and shortens their spans to match.
    #[inline]
    pub(super) fn unescape(&mut self, json: &mut [u8]) {
        for span in &mut self.spans {
            if self.escaped == 0 {
                break;
            }
            if self.escaped & 1 != 0 {
                span[1] = span[0] + 2 + json::unescape_in_place(&mut json[text_span(*span)]) as u32;
            }
            self.escaped >>= 1;
        }
    }
}

#[inline]
fn text_span([start, end]: [u32; 2]) -> Range<usize> {
    if end < start + 2 { 0..0 } else { start as usize + 1..end as usize - 1 }
}
