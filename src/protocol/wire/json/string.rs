//! JSON strings: the token, and its meaning once the escapes are undone.

use core::iter;
use core::ops::{Deref, Range};

use nom::bytes::streaming::{tag, take};
use nom::combinator::{map_opt, verify};
use nom::sequence::preceded;
use nom::{IResult, Needed, Parser};

use crate::util::word::{self, WordBytes};

/// The text between the quotes of a string that [`string`] has accepted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Str<'a> {
    pub(crate) raw: &'a [u8],
    pub(crate) escaped: bool,
}

impl<'a> Str<'a> {
    /// The UTF-8 that the string stands for.
    pub(crate) fn bytes(self) -> Unescaped<'a> {
        Unescaped::new(self.raw)
    }

    /// The UTF-8 that the string stands for, in pieces of whole characters: each escape, and the
    /// text between them.
    #[inline]
    pub(crate) fn pieces(self) -> impl Iterator<Item = Piece<'a>> {
        let mut rest = self.raw;
        iter::from_fn(move || {
            if *rest.first()? == b'\\' {
                let (after, character) = escape(rest).ok()?;
                rest = after;
                let mut bytes = [0; 4];
                let len = encode(character, &mut bytes);
                return Some(Piece::Escape(bytes, len));
            }
            let (text, after) = (rest, if self.escaped { skip_plain(rest) } else { &[] });
            rest = after;
            Some(Piece::Text(&text[..text.len() - after.len()]))
        })
    }

    /// The UTF-8 that the string stands for, as one slice. Escapes are undone in `scratch`; if that
    /// is too short, the result is empty.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn short<'s, const N: usize>(self, scratch: &'s mut heapless::Vec<u8, N>) -> &'s [u8]
    where
        'a: 's,
    {
        if self.escaped { self.unescape_into(scratch) } else { self.raw }
    }

    /// A cheap hash that is equal for equal strings, and tells the member names of a Message apart.
    pub(super) fn quick_hash(self) -> u32 {
        let (len, first, last) = if self.escaped {
            self.escaped_outline()
        } else {
            (self.raw.len(), self.raw.first().copied(), self.raw.last().copied())
        };
        (len as u32) << 7 ^ u32::from(first.unwrap_or(0)) << 3 ^ u32::from(last.unwrap_or(0))
    }

    /// Whether this equals the string whose text `json` starts with.
    pub(crate) fn is_at(self, json: &[u8]) -> bool {
        self.bytes().eq(Unescaped::new(json))
    }

    pub(super) fn compare_at(self, json: &[u8]) -> core::cmp::Ordering {
        self.bytes().cmp(Unescaped::new(json))
    }

    #[cold]
    fn unescape_into<const N: usize>(self, scratch: &mut heapless::Vec<u8, N>) -> &[u8] {
        scratch.clear();
        if self.bytes().all(|byte| scratch.push(byte).is_ok()) { scratch } else { &[] }
    }

    #[cold]
    fn escaped_outline(self) -> (usize, Option<u8>, Option<u8>) {
        self.bytes().fold((0, None, None), |(len, first, _), byte| {
            (len + 1, first.or(Some(byte)), Some(byte))
        })
    }
}

/// A piece of a string. It dereferences to its UTF-8.
pub(crate) enum Piece<'a> {
    Text(&'a [u8]),
    Escape([u8; 4], usize),
}

impl Deref for Piece<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Text(text) => text,
            Self::Escape(bytes, len) => &bytes[..*len],
        }
    }
}

/// Reads a string from after its opening quote.
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn string(input: &[u8]) -> IResult<&[u8], Str<'_>, ()> {
    let (mut rest, mut escaped) = (input, false);
    loop {
        rest = skip_plain(rest);
        match rest {
            [b'"', after @ ..] => {
                let raw = &input[..input.len() - rest.len()];
                return Ok((after, Str { raw, escaped }));
            }
            [] => return Err(nom::Err::Incomplete(Needed::Unknown)),
            _ => {
                rest = escape(rest)?.0;
                escaped = true;
            }
        }
    }
}

/// The strings in a JSON text that has been read already.
pub(crate) fn strings_of(mut json: &[u8]) -> impl Iterator<Item = Str<'_>> + Clone {
    iter::from_fn(move || {
        let quote = json.iter().position(|&byte| byte == b'"')?;
        let (rest, text) = string(&json[quote + 1..]).ok()?;
        json = rest;
        Some(text)
    })
}

/// Undoes the escapes in a string's text and returns its new length.
///
/// Spaces cover the rest of a character that was half overwritten, so that a buffer that was UTF-8
/// stays UTF-8. One that was not stays broken, since an escape gives a whole character.
pub(crate) fn unescape_in_place(raw: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    while let Some(&byte) = raw.get(read) {
        if byte == b'\\'
            && let Ok((rest, character)) = escape(&raw[read..])
        {
            read = raw.len() - rest.len();
            written += encode(character, &mut raw[written..]);
        } else {
            raw[written] = byte;
            read += 1;
            written += 1;
        }
    }
    raw[written..]
        .iter_mut()
        .take_while(|byte| **byte & 0xC0 == 0x80)
        .for_each(|byte| *byte = b' ');
    written
}

/// The bytes of a string's text, up to its closing quote if that is there.
#[derive(Clone)]
pub(crate) struct Unescaped<'a> {
    raw: &'a [u8],
    encoded: [u8; 4],
    unsent: Range<usize>,
}

impl<'a> Unescaped<'a> {
    fn new(raw: &'a [u8]) -> Self {
        Self { raw, encoded: [0; 4], unsent: 0..0 }
    }
}

impl Iterator for Unescaped<'_> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        if self.unsent.is_empty() {
            if let [byte, rest @ ..] = self.raw
                && is_plain(*byte)
            {
                self.raw = rest;
                return Some(*byte);
            }
            let (rest, character) = escape(self.raw).ok()?;
            self.raw = rest;
            self.unsent = 0..encode(character, &mut self.encoded);
        }
        self.encoded.get(self.unsent.next()?).copied()
    }
}

fn encode(character: char, room: &mut [u8]) -> usize {
    character.encode_utf8(room).len()
}

#[inline]
fn skip_plain(mut input: &[u8]) -> &[u8] {
    // On a microcontroller an unaligned word costs more than its bytes.
    while !crate::BARE_METAL
        && let Some((bytes, rest)) = input.split_first_chunk::<{ size_of::<WordBytes>() }>()
    {
        let bytes = usize::from_le_bytes(*bytes);
        let marks = word::below(bytes, b' ') | word::equal(bytes, b'"') | word::equal(bytes, b'\\');
        if let Some(offset) = word::first(marks) {
            return &input[offset..];
        }
        input = rest;
    }
    while let [byte, rest @ ..] = input
        && is_plain(*byte)
    {
        input = rest;
    }
    input
}

#[inline]
fn is_plain(byte: u8) -> bool {
    byte >= b' ' && byte != b'"' && byte != b'\\'
}

/// Reads one escape. It is not inlined, which keeps the loops over plain text small.
#[inline(never)]
fn escape(input: &[u8]) -> IResult<&[u8], char, ()> {
    let (rest, letter) = preceded(tag(&b"\\"[..]), take(1_usize)).parse(input)?;
    let character = match letter {
        [letter @ (b'"' | b'\\' | b'/')] => char::from(*letter),
        b"b" => '\u{8}',
        b"f" => '\u{C}',
        b"n" => '\n',
        b"r" => '\r',
        b"t" => '\t',
        _ => return unicode_escape(input),
    };
    Ok((rest, character))
}

/// One `\uXXXX`, or two that make a surrogate pair.
fn unicode_escape(input: &[u8]) -> IResult<&[u8], char, ()> {
    let (mut rest, mut code) = code_unit(input)?;
    if (0xD800..0xDC00).contains(&code) {
        let (after, low) = verify(code_unit, |unit| (0xDC00..0xE000).contains(unit)).parse(rest)?;
        rest = after;
        code = 0x1_0000 + ((code & 0x3FF) << 10 | low & 0x3FF);
    }
    Ok((rest, char::from_u32(code).ok_or(nom::Err::Error(()))?))
}

fn code_unit(input: &[u8]) -> IResult<&[u8], u32, ()> {
    let hex = |digits: &[u8]| {
        let mut digits = digits.iter().map(|&digit| char::from(digit).to_digit(16));
        digits.try_fold(0, |unit, digit| Some(unit << 4 | digit?))
    };
    preceded(tag(&b"\\u"[..]), map_opt(take(4_usize), hex)).parse(input)
}
