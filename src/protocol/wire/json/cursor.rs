//! Steps through JSON that the reader has accepted already, for a caller who knows what to expect.

use super::{Str, integer, string};

/// A place in the JSON. Each method reads the next value, and gives nothing if that is of another type.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    pub(crate) fn new(json: &'a str) -> Self {
        Self(json.as_bytes())
    }

    /// Steps into an array or an object, given its opening bracket.
    #[inline]
    pub(crate) fn enter(&mut self, bracket: u8) -> Option<()> {
        (self.peek()? == bracket).then(|| self.0 = &self.0[1..])
    }

    /// Whether the array or the object has one more value. If not, this steps out of it.
    #[inline]
    pub(crate) fn has_more(&mut self) -> bool {
        match self.peek() {
            Some(b']' | b'}') => self.0 = &self.0[1..],
            next => return next.is_some(),
        }
        false
    }

    /// The name of the object's next member.
    #[inline]
    pub(crate) fn member(&mut self) -> Option<Str<'a>> {
        self.has_more().then(|| self.string())?
    }

    #[inline]
    pub(crate) fn string(&mut self) -> Option<Str<'a>> {
        self.enter(b'"')?;
        let (rest, text) = string::string(self.0).ok()?;
        self.0 = rest;
        Some(text)
    }

    pub(crate) fn boolean(&mut self) -> Option<bool> {
        let first = self.peek().filter(|first| matches!(first, b't' | b'f'))?;
        self.skip();
        Some(first == b't')
    }

    pub(crate) fn byte(&mut self) -> Option<u8> {
        self.peek()?;
        let value = integer(self.0)?.try_into().ok()?;
        self.skip();
        Some(value)
    }

    /// Steps over a value of any type.
    pub(crate) fn skip(&mut self) {
        let mut depth = 0_usize;
        while let Some(first) = self.peek() {
            let len = match first {
                b'"' => string::string(&self.0[1..]).map_or(1, |(_, text)| text.raw.len() + 2),
                b'[' | b'{' | b']' | b'}' => {
                    depth = if matches!(first, b'[' | b'{') {
                        depth + 1
                    } else {
                        depth.saturating_sub(1)
                    };
                    1
                }
                _ => self.0.iter().position(|byte| b",]}".contains(byte)).unwrap_or(self.0.len()),
            };
            self.0 = &self.0[len..];
            if depth == 0 {
                return;
            }
        }
    }

    /// The first byte of the next token. In valid JSON, commas and colons say no more than blanks do.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        while let [..=b' ' | b',' | b':', rest @ ..] = self.0 {
            self.0 = rest;
        }
        self.0.first().copied()
    }
}
