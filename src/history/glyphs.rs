//! Reads the glyphs of a record: one at a time, a style at a time, or as plain text.
//!
//! An ASCII character is its byte, and an empty cell a zero. Any other character or mark takes three
//! bytes, with flags above its code: unlike UTF-8 that can be written without a branch, which mixed
//! scripts would mispredict. No text holds a C0 control, so one of those announces a new style.

use core::ops::Range;

use super::ring::Ring;
use crate::screen::width::{common_width, width};
use crate::screen::{Extras, Glyph, Stored, StoredText, Style};
use crate::{BARE_METAL, simd};

/// The two words of a style follow.
pub(super) const STYLE: u8 = 1;
/// The two words of a style follow, and then the two of its extras: the underline and the link.
pub(super) const FULL_STYLE: u8 = 2;
pub(super) const STYLE_BYTES: usize = 9;
pub(super) const FULL_STYLE_BYTES: usize = 17;
/// A character of three bytes: a flag that tells it from ASCII, whether it is wide, whether it is
/// a mark that joins the character before, and its code.
pub(super) const LONG: u32 = 1 << 23;
pub(super) const WIDE: u32 = 1 << 22;
pub(super) const JOINS: u32 = 1 << 21;
const CODE: u32 = JOINS - 1;
/// What one vector search looks at.
const VECTOR_BYTES: usize = 32;

/// The glyphs that a record stores, from one of them on.
#[derive(Clone, Copy)]
pub(super) struct Glyphs<'a> {
    pub(super) ring: &'a Ring,
    pub(super) bytes: &'a [u8],
    /// The offsets in the ring of the next glyph, and of the end of the last.
    pub(super) at: usize,
    pub(super) end: usize,
    style: Style,
    extras: Extras,
}

impl<'a> Glyphs<'a> {
    pub(super) fn new(ring: &'a Ring, bytes: &'a [u8], offsets: Range<usize>) -> Self {
        let Range { start: at, end } = offsets;
        Self { ring, bytes, at, end, style: Style::PLAIN, extras: Extras::NONE }
    }

    /// Goes on to where a copy of it has read. Assigning the whole copy would link `memmove`, which takes
    /// 1.3 KB of a Cortex-M0's flash.
    #[inline]
    pub(super) fn catch_up_with(&mut self, ahead: &Self) {
        (self.at, self.style, self.extras) = (ahead.at, ahead.style, ahead.extras);
    }

    pub(super) fn is_done(&self) -> bool {
        self.at == self.end
    }

    /// Takes up to `most` of the next glyphs, if they are ASCII without marks, in the style of the
    /// last. It may leave any of them to `next`.
    #[inline]
    pub(super) fn take_ascii(&mut self, most: usize) -> &'a [u8] {
        let Some((ahead, unread)) = self.ahead() else { return &[] };
        let mut len = simd::ascii_len(ahead).min(unread).min(most);
        if len < unread && is_mark(ahead[len]) {
            len = len.saturating_sub(1);
        }
        self.at += len;
        &ahead[..len]
    }

    /// Takes the glyphs up to the next change of style, as far as they fit in `most` columns.
    #[inline]
    pub(super) fn take_stored(&mut self, most: usize) -> Option<Stored<Packed<'a>>> {
        let (ahead, unread) = self.ahead()?;
        let start = match ahead[0] {
            first @ (STYLE | FULL_STYLE) => self.take_style(first, |at| word(&ahead[1 + at..])),
            _ => 0,
        };
        let (mut at, mut columns, mut ends_run) = (start, 0, false);
        while at < unread {
            let (len, width) = match ahead[at] {
                STYLE | FULL_STYLE => {
                    ends_run = true;
                    break;
                }
                first @ 0x80.. => (3, width_of(first)),
                _ => {
                    let len = simd::ascii_len(&ahead[at..]).min(unread - at).min(most - columns);
                    (len.max(1), len.max(1))
                }
            };
            if columns + width > most {
                break;
            }
            at += len;
            columns += width;
        }
        self.at += at;
        let text = Packed { bytes: &ahead[start..at], is_ascii: columns == at - start };
        (columns > 0).then_some(Stored {
            style: self.style,
            extras: self.extras,
            columns,
            ends_run,
            text,
        })
    }

    /// Writes the glyphs in the next `most` columns as UTF-8, with a space for an empty cell. Returns
    /// the bytes and the columns written, or `None` if `buffer` may be too short for them.
    #[inline]
    pub(super) fn copy_text(&self, most: usize, buffer: &mut [u8]) -> Option<(usize, usize)> {
        let (ahead, unread) = self.ahead()?;
        // Three bytes become four at most, and ASCII is copied in whole vectors.
        let buffer = buffer.get_mut(..unread + unread / 2 + VECTOR_BYTES)?;
        let (mut at, mut len, mut columns) = (0, 0, 0);
        while at < unread && (columns < most || is_mark(ahead[at])) {
            match ahead[at..] {
                [STYLE, ..] => at += STYLE_BYTES,
                [FULL_STYLE, ..] => at += FULL_STYLE_BYTES,
                [first @ 0x80..=0xFF, second, third, ..] => {
                    len += character([first, second, third]).encode_utf8(&mut buffer[len..]).len();
                    at += 3;
                    columns += width_of(first);
                }
                ref rest => {
                    let count = match rest.first_chunk::<VECTOR_BYTES>() {
                        Some(block) if rest[0] != 0 => {
                            buffer[len..][..VECTOR_BYTES].copy_from_slice(block);
                            simd::ascii_len(block).min(unread - at).min(most - columns)
                        }
                        _ => {
                            buffer[len] = rest[0].max(b' ');
                            1
                        }
                    };
                    at += count;
                    len += count;
                    columns += count;
                }
            }
        }
        Some((len, columns))
    }

    /// The next glyph, and after the last one blanks.
    pub(super) fn next_or_blank(&mut self) -> Glyph {
        self.next().unwrap_or_else(|| Glyph::blank(Style::PLAIN))
    }

    /// The memory from the next glyph on, and how much of it the glyphs take. Looking past them lets a
    /// vector search run at its full width. `None` if there are none, or the ring's end cuts them.
    /// Bare metal reads glyphs only one at a time, which takes the least flash.
    #[inline]
    fn ahead(&self) -> Option<(&'a [u8], usize)> {
        let (ahead, unread) = (self.ring.memory_from(self.bytes, self.at), self.end - self.at);
        (!BARE_METAL && (1..=ahead.len()).contains(&unread)).then_some((ahead, unread))
    }

    /// Reads a change of style from the words after its first byte, and returns its size.
    #[inline]
    fn take_style(&mut self, first: u8, word: impl Fn(usize) -> u32) -> usize {
        self.style = Style::from_words([word(0), word(4)]);
        if first == STYLE {
            self.extras = Extras::NONE;
            return STYLE_BYTES;
        }
        self.extras = Extras { underline: word(8), link: word(12) };
        FULL_STYLE_BYTES
    }

    fn peek(&self) -> Option<u8> {
        (!self.is_done()).then(|| self.ring.byte(self.bytes, self.at))
    }

    /// Reads the next character, as its code with its flags.
    #[inline]
    fn character(&mut self) -> Option<u32> {
        let first = self.byte()?;
        Some(if first < 0x80 { first } else { first << 16 | self.byte()? << 8 | self.byte()? })
    }

    fn byte(&mut self) -> Option<u32> {
        let byte = self.peek()?;
        self.at += 1;
        Some(byte.into())
    }
}

impl Iterator for Glyphs<'_> {
    type Item = Glyph;

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn next(&mut self) -> Option<Glyph> {
        if let first @ (STYLE | FULL_STYLE) = self.peek()? {
            let (Self { ring, bytes, .. }, words) = (*self, self.at + 1);
            self.at += self.take_style(first, |at| ring.word(bytes, words + at));
        }
        let first = self.character()?;
        let mut glyph = Glyph::new(first & CODE, self.style, first & WIDE != 0);
        glyph.extras = self.extras;
        while self.peek().is_some_and(is_mark) {
            glyph.push(self.character()? & CODE);
        }
        Some(glyph)
    }
}

/// Glyphs of one style that lie together in memory. It iterates over their characters.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Packed<'a> {
    bytes: &'a [u8],
    is_ascii: bool,
}

impl<'a> Packed<'a> {
    /// Printable ASCII from elsewhere as glyphs in the default style, unless it is empty.
    #[inline]
    pub(crate) fn plain(ascii: &'a [u8], ends_run: bool) -> Option<Stored<Self>> {
        let (text, columns) = (Self { bytes: ascii, is_ascii: true }, ascii.len());
        let stored = Stored { style: Style::PLAIN, extras: Extras::NONE, columns, ends_run, text };
        (columns > 0).then_some(stored)
    }
}

impl Iterator for Packed<'_> {
    type Item = char;

    #[inline]
    fn next(&mut self) -> Option<char> {
        let (next, rest) = match *self.bytes {
            [first @ 0x80..=0xFF, second, third, ref rest @ ..] => {
                (character([first, second, third]), rest)
            }
            [byte, ref rest @ ..] => (byte.max(b' ').into(), rest),
            [] => return None,
        };
        self.bytes = rest;
        Some(next)
    }

    #[inline]
    fn fold<B, F: FnMut(B, char) -> B>(mut self, mut sum: B, mut step: F) -> B {
        if self.is_ascii {
            return self.bytes.iter().map(|&byte| byte.max(b' ').into()).fold(sum, step);
        }
        for character in &mut self {
            sum = step(sum, character);
        }
        sum
    }
}

impl StoredText for Packed<'_> {
    #[inline]
    fn next_glyph(&mut self) -> Option<Glyph> {
        let first = *self.bytes.first()?;
        let code = self.next().filter(|_| first != 0).map_or(0, u32::from);
        let mut glyph = Glyph::new(code, Style::PLAIN, first >= 0x80 && width_of(first) == 2);
        while self.bytes.first().is_some_and(|&byte| is_mark(byte)) {
            glyph.push(self.next()?.into());
        }
        Some(glyph)
    }

    #[inline]
    fn take_simple<'b>(&'b mut self, buffer: &'b mut [u8]) -> (&'b str, usize) {
        if self.is_ascii && !self.bytes.contains(&0) {
            let ascii = core::mem::take(&mut self.bytes);
            return (str::from_utf8(ascii).unwrap_or_default(), ascii.len());
        }
        let (mut len, mut columns) = (0, 0);
        while let ([first @ 1..=0xFF, ..], Some(room)) = (self.bytes, buffer.get_mut(len..len + 4))
        {
            let mut rest = *self;
            let Some(next) = rest.next() else { break };
            let stored_width = if next.is_ascii() { 1 } else { width_of(*first) };
            let has_own_width =
                common_width(next.into()) == stored_width || width(next) == stored_width;
            if !has_own_width || rest.bytes.first().is_some_and(|&byte| is_mark(byte)) {
                break;
            }
            len += next.encode_utf8(room).len();
            columns += stored_width;
            *self = rest;
        }
        (simdutf8::basic::from_utf8(&buffer[..len]).unwrap_or_default(), columns)
    }
}

/// Whether the character that starts with this byte joins the one before.
#[inline]
fn is_mark(byte: u8) -> bool {
    u32::from(byte) << 16 & (LONG | JOINS) == LONG | JOINS
}

/// The columns of the character of three bytes that starts with this one.
#[inline]
fn width_of(first: u8) -> usize {
    usize::from(!is_mark(first)) + usize::from(u32::from(first) << 16 & WIDE != 0)
}

#[inline]
fn character([first, second, third]: [u8; 3]) -> char {
    char::from_u32(u32::from_be_bytes([0, first, second, third]) & CODE).unwrap_or(' ')
}

#[inline]
fn word(bytes: &[u8]) -> u32 {
    bytes.first_chunk().map_or(0, |word| u32::from_le_bytes(*word))
}
