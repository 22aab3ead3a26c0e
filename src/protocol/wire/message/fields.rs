//! One pass over the JSON that notes where each known member stands, whatever the order or kind.

use core::ops::Range;

use crate::protocol::wire::json::{self, Item, JsonError, Str, Token};

/// Room for the longest member name or kind.
pub(super) type Scratch = heapless::Vec<u8, 24>;

macro_rules! fields {
    (@parent) => { None };
    (@parent $parent:ident) => { Some(Field::$parent) };
    ($($field:ident $name:literal $(in $parent:ident)?,)*) => {
        /// Every member of every schema.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Field { $($field,)* }

        /// Each field with the field that holds it, and its name. Those of an Extend come first and
        /// in their usual order, since that is the most frequent Message.
        const FIELDS: &[(Field, Option<Field>, &[u8])] =
            &[$((Field::$field, fields!(@parent $($parent)?), $name),)*];
    };
}

fields! {
    Version b"version",
    Kind b"kind",
    OperationId b"operation_id",
    ContextId b"context_id",
    Body b"body",
    BlockId b"block_id" in Body,
    Base b"base_operation_id" in Body,
    Fragment b"fragment" in Body,
    Retain b"retain" in Body,
    Replacement b"replacement" in Body,
    Lifecycle b"lifecycle" in Body,
    Content b"content" in Body,
    ContentType b"type" in Content,
    Data b"data" in Content,
    RequestId b"request_id",
    Outcome b"outcome" in Body,
    ContentTypes b"optional_content_types" in Body,
    Error b"error" in Body,
    ErrorCode b"code" in Error,
    ErrorMessage b"message" in Error,
    Code b"code" in Body,
    Message b"message" in Body,
}

/// The set of the named fields, as bits.
macro_rules! set {
    ($($field:ident),*) => { 0 $(| 1 << Field::$field as u32)* };
}
pub(super) use set;

impl Field {
    pub(super) fn bit(self) -> u32 {
        1 << self as u32
    }

    /// `expected` is the index of the field that most likely comes now.
    fn named(parent: Option<Self>, name: &[u8], expected: usize) -> Option<Self> {
        let matches = |known: &&(Self, Option<Self>, &[u8])| known.1 == parent && known.2 == name;
        let guess = FIELDS.get(expected).filter(matches);
        guess.or_else(|| FIELDS.iter().find(matches)).map(|known| known.0)
    }

    fn takes(self, token: Token) -> bool {
        let fields: u32 = match token {
            Token::Number => set!(Version, Retain, Data),
            Token::Object => set!(Body, Content, Error, Data),
            Token::Array => set!(ContentTypes, Data, Fragment, Replacement),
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
    spans: [[u32; 2]; FIELDS.len()],
}

impl Fields {
    pub(super) fn new() -> Self {
        Self { present: 0, escaped: 0, stray: false, end: 0, spans: [[0; 2]; FIELDS.len()] }
    }

    /// Notes the members of `json`. After an error, those before it have been noted. It is not
    /// inlined, so that the JSON reader's stack is free again afterwards.
    #[inline(never)]
    pub(super) fn collect(&mut self, json: &[u8]) -> Result<(), JsonError> {
        // The known field being read, and how many levels of unknown content are open in it.
        let (mut parent, mut unknown_depth) = (None, 0_u8);
        let (mut scratch, mut expected) = (Scratch::new(), 0);
        json::read(json, &mut |&Item { name, token, start, end }| {
            self.end = end;
            let opens = matches!(token, Token::Object | Token::Array);
            if token == Token::End {
                if unknown_depth > 0 {
                    unknown_depth -= 1;
                } else if let Some(field) = parent {
                    self.spans[field as usize][1] = end as u32;
                    parent = FIELDS[field as usize].1;
                }
            } else if unknown_depth == 0
                && let Some(name) = name
                && let Some(field) = Field::named(parent, name.short(&mut scratch), expected)
                && field.takes(token)
            {
                self.present |= field.bit();
                expected = field as usize + 1;
                if token == (Token::String { escaped: true }) {
                    self.escaped |= field.bit();
                }
                self.spans[field as usize] = [start as u32, end as u32];
                if opens {
                    parent = Some(field);
                }
            } else {
                self.stray |= match parent {
                    Some(Field::Data | Field::Fragment | Field::Replacement) => false,
                    Some(Field::ContentTypes) => !matches!(token, Token::String { .. }),
                    _ => true,
                };
                unknown_depth += u8::from(opens);
            }
        })
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.present & field.bit() != 0
    }

    /// The place of the whole value. It is empty for an absent field.
    pub(super) fn span(&self, field: Field) -> Range<usize> {
        let [start, end] = self.spans[field as usize];
        start as usize..end as usize
    }

    /// The place of a string's text, without the quotes.
    pub(super) fn text_span(&self, field: Field) -> Range<usize> {
        text_span(self.spans[field as usize])
    }

    pub(super) fn string<'a>(&self, json: &'a [u8], field: Field) -> Str<'a> {
        Str { raw: &json[self.text_span(field)], escaped: self.escaped & field.bit() != 0 }
    }

    /// Undoes the escapes of the strings in `escaped`, and shortens their spans to match.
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

fn text_span([start, end]: [u32; 2]) -> Range<usize> {
    if end < start + 2 { 0..0 } else { start as usize + 1..end as usize - 1 }
}
