//! A strict RFC 8259 reader for one object, with no recursion and no heap.
//!
//! serde-json-core cannot do this job: it refuses valid surrogate pairs, accepts raw controls,
//! `[,1]` and duplicate names, and recurses without limit. The reader leaves UTF-8 to its caller,
//! who checks the whole text in one pass.

mod cursor;
mod digest;
mod number;
mod string;

pub(crate) use cursor::Cursor;
pub(crate) use digest::Digest;
pub(crate) use number::integer;
pub(crate) use string::{Str, strings_of, unescape_in_place};

use nom::bytes::streaming::tag;
use nom::{IResult, Parser};

use crate::protocol::wire::diagnostic::Diagnostic;
use crate::protocol::wire::frame::MAX_MESSAGE_BYTES;

const MAX_DEPTH: usize = 32;
/// Member names across the objects that are open at one time.
pub(crate) const MAX_NAMES: usize = 128;
const OFFSET_BITS: u32 = MAX_MESSAGE_BYTES.ilog2();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Null,
    Bool,
    Number,
    String {
        escaped: bool,
    },
    Array,
    Object,
    /// Of an array or an object.
    End,
}

/// A token with the name it stands under, and its place. A string's place includes its quotes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<'a> {
    pub(crate) name: Option<Str<'a>>,
    pub(crate) token: Token,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JsonError {
    /// All is well so far, but the text stops.
    CutShort,
    Invalid(Diagnostic),
}

const SYNTAX: JsonError = JsonError::Invalid(Diagnostic::InvalidJson);

impl From<nom::Err<()>> for JsonError {
    fn from(error: nom::Err<()>) -> Self {
        if error.is_incomplete() { Self::CutShort } else { SYNTAX }
    }
}

impl From<JsonError> for Diagnostic {
    fn from(error: JsonError) -> Self {
        match error {
            JsonError::CutShort => Self::InvalidJson,
            JsonError::Invalid(diagnostic) => diagnostic,
        }
    }
}

/// Shows `visit` every item inside the one object that `json` must be.
#[inline]
pub(crate) fn read<'a>(json: &'a [u8], visit: &mut dyn FnMut(&Item<'a>)) -> Result<(), JsonError> {
    walk(json, Some(&mut Names::new()), visit)
}

/// Reads `json` as [`read`] does. Without `names` it finds no duplicate members, and spares half a
/// kilobyte of stack.
fn walk<'a>(
    json: &'a [u8],
    names: Option<&mut Names>,
    visit: &mut dyn FnMut(&Item<'a>),
) -> Result<(), JsonError> {
    if json.len() > MAX_MESSAGE_BYTES {
        return Err(JsonError::Invalid(Diagnostic::MessageTooLarge));
    }
    let mut nesting = Nesting::new(names);
    let mut rest = expect(json, b'{')?;
    let mut is_first = true;
    loop {
        let in_object = nesting.in_object();
        let mut name = None;
        let mut next = next_byte(rest)?;
        let (after, token) = if next.byte == if in_object { b'}' } else { b']' } {
            if !nesting.close() {
                return if next_byte(next.rest).is_ok() { Err(SYNTAX) } else { Ok(()) };
            }
            (next.rest, Token::End)
        } else {
            if !is_first {
                next = next_byte(expect(rest, b',')?)?;
            }
            if in_object {
                if next.byte != b'"' {
                    return Err(SYNTAX);
                }
                let (after_name, text) = string::string(next.rest)?;
                nesting.add_name(json, json.len() - next.rest.len(), text)?;
                name = Some(text);
                next = next_byte(expect(after_name, b':')?)?;
            }
            value(next.byte, &json[json.len() - next.rest.len() - 1..])?
        };
        rest = after;
        is_first = matches!(token, Token::Object | Token::Array);
        if is_first {
            nesting.open(token == Token::Object)?;
        }
        let (start, end) = (json.len() - next.rest.len() - 1, json.len() - rest.len());
        visit(&Item { name, token, start, end });
    }
}

/// The member names of the open objects. Each entry has a few bits of the name's hash, above its
/// offset in the text.
type Names = heapless::Vec<u32, MAX_NAMES>;

/// The open arrays and objects, and the names in them.
struct Nesting<'n> {
    names: Option<&'n mut Names>,
    /// For each level inside the outermost, where the names of the level around it begin.
    outer_starts: heapless::Vec<u8, { MAX_DEPTH - 1 }>,
    names_start: u8,
    /// One bit a level, the innermost lowest.
    objects: u32,
}

impl<'n> Nesting<'n> {
    fn new(names: Option<&'n mut Names>) -> Self {
        Self { names, outer_starts: heapless::Vec::new(), names_start: 0, objects: 1 }
    }

    fn in_object(&self) -> bool {
        self.objects & 1 != 0
    }

    fn open(&mut self, object: bool) -> Result<(), JsonError> {
        let pushed = self.outer_starts.push(self.names_start);
        self.names_start = self.names.as_ref().map_or(0, |names| names.len() as u8);
        self.objects = self.objects << 1 | u32::from(object);
        pushed.map_err(|_| JsonError::Invalid(Diagnostic::JsonTooDeep))
    }

    /// Returns whether anything is still open.
    fn close(&mut self) -> bool {
        if let Some(names) = &mut self.names {
            names.truncate(self.names_start.into());
        }
        self.objects >>= 1;
        let outer_start = self.outer_starts.pop();
        self.names_start = outer_start.unwrap_or(0);
        outer_start.is_some()
    }

    fn add_name(&mut self, json: &[u8], offset: usize, name: Str<'_>) -> Result<(), JsonError> {
        let Some(names) = &mut self.names else { return Ok(()) };
        let duplicate = JsonError::Invalid(Diagnostic::DuplicateMember);
        let text_of = |entry: u32| &json[entry as usize & (MAX_MESSAGE_BYTES - 1)..];
        // A microcontroller's Messages are too short for the hash and the order to earn their flash.
        let hash = if crate::BARE_METAL { 0 } else { name.quick_hash() };
        let (entry, start) = (hash << OFFSET_BITS | offset as u32, usize::from(self.names_start));
        let is_alike = |other: &u32| (other ^ entry) >> OFFSET_BITS == 0;
        let added = if crate::BARE_METAL {
            if names[start..].iter().any(|&other| name.is_at(text_of(other))) {
                return Err(duplicate);
            }
            names.push(entry)
        } else if names[start..].iter().any(is_alike) {
            let place =
                find_among_alike(name, &names[start..], is_alike, text_of).ok_or(duplicate)?;
            names.insert(start + place, entry)
        } else {
            names.push(entry)
        };
        added.map_err(|_| JsonError::Invalid(Diagnostic::JsonTooWide))
    }
}

/// Where a name belongs, unless it is there. Names of one hash are kept in order, so that long ones
/// made to collide are not each compared with all the others.
#[cold]
fn find_among_alike<'a>(
    name: Str<'_>,
    names: &[u32],
    is_alike: impl Fn(&u32) -> bool,
    text_of: impl Fn(u32) -> &'a [u8],
) -> Option<usize> {
    let places: heapless::Vec<usize, MAX_NAMES> =
        (0..names.len()).filter(|&place| is_alike(&names[place])).collect();
    let index =
        places.binary_search_by(|&place| name.compare_at(text_of(names[place])).reverse()).err()?;
    Some(places.get(index).map_or(names.len(), |&place| place))
}

/// Reads a scalar, or the bracket that opens anything else. `input` starts with `first`.
#[inline]
fn value(first: u8, input: &[u8]) -> IResult<&[u8], Token, ()> {
    let literal = |word: &'static [u8], token| tag(word).map(|_| token).parse(input);
    match first {
        b'"' => {
            let (rest, Str { escaped, .. }) = string::string(&input[1..])?;
            Ok((rest, Token::String { escaped }))
        }
        b'{' => Ok((&input[1..], Token::Object)),
        b'[' => Ok((&input[1..], Token::Array)),
        b't' => literal(b"true", Token::Bool),
        b'f' => literal(b"false", Token::Bool),
        b'n' => literal(b"null", Token::Null),
        _ => Ok((number::number(input)?.0, Token::Number)),
    }
}

/// Takes the byte `wanted`, after any whitespace. Hosts inline this and the other steps that run
/// for every token.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn expect(input: &[u8], wanted: u8) -> Result<&[u8], JsonError> {
    match input {
        [byte, rest @ ..] if *byte == wanted => Ok(rest),
        _ => match next_byte(input)? {
            NextByte { byte, rest } if byte == wanted => Ok(rest),
            _ => Err(SYNTAX),
        },
    }
}

/// The first byte that is not whitespace, and what follows it.
struct NextByte<'a> {
    byte: u8,
    rest: &'a [u8],
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn next_byte(mut input: &[u8]) -> Result<NextByte<'_>, JsonError> {
    while let [byte, rest @ ..] = input {
        if *byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
            return Ok(NextByte { byte: *byte, rest });
        }
        input = rest;
    }
    Err(JsonError::CutShort)
}
