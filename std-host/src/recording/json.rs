//! Reads the JSON that lies ahead without taking it, since it may turn out to be a program's output.

use std::io::{self, Read};

use serde::de::DeserializeOwned;

use super::lookahead::Lookahead;

/// The furthest that it looks.
const MAX_BYTES: usize = 1 << 20;

pub(super) struct JsonAhead<'a, R> {
    source: &'a mut Lookahead<R>,
    /// How many unread bytes it has passed.
    pub(super) offset: usize,
}

/// Why what lies ahead is not the JSON that was asked for.
pub(super) enum Fault {
    /// The source ends too soon.
    Cut,
    /// The cause, for people.
    Damaged(String),
}

impl<'a, R: Read> JsonAhead<'a, R> {
    pub(super) fn new(source: &'a mut Lookahead<R>, offset: usize) -> Self {
        Self { source, offset }
    }

    /// Another look, from where this one is.
    pub(super) fn fork(&mut self) -> JsonAhead<'_, R> {
        JsonAhead::new(self.source, self.offset)
    }

    /// Passes white space, and gives the byte after it.
    pub(super) fn next_token(&mut self) -> io::Result<Option<u8>> {
        while self.byte()?.is_some_and(|byte| byte.is_ascii_whitespace()) {
            self.offset += 1;
        }
        self.byte()
    }

    /// Passes `token`, if that is next.
    pub(super) fn pass(&mut self, token: u8) -> io::Result<bool> {
        let is_next = self.next_token()? == Some(token);
        self.offset += usize::from(is_next);
        Ok(is_next)
    }

    /// Passes the next value.
    pub(super) fn value<T: DeserializeOwned>(&mut self) -> io::Result<Result<T, Fault>> {
        let start = self.offset;
        let mut values = serde_json::Deserializer::from_reader(&mut *self).into_iter();
        match values.next() {
            Some(Ok(value)) => {
                // It has read one byte past a number.
                self.offset = start + values.byte_offset();
                Ok(Ok(value))
            }
            Some(Err(error)) if error.is_io() => Err(error.into()),
            Some(Err(error)) if !error.is_eof() => {
                let message = error.to_string();
                Ok(Err(Fault::Damaged(message.split(" at line ").take(1).collect())))
            }
            _ => self.missing("a value").map(Err),
        }
    }

    /// The fault, where the next token is not what was `expected`.
    pub(super) fn missing(&mut self, expected: &str) -> io::Result<Fault> {
        Ok(match self.next_token()? {
            Some(_) => Fault::Damaged(format!("expected {expected}")),
            None if self.offset >= MAX_BYTES => Fault::Damaged("it is longer than 1 MiB".into()),
            None => Fault::Cut,
        })
    }

    pub(super) fn passed(&mut self) -> io::Result<&[u8]> {
        Ok(&self.source.peek(self.offset)?[..self.offset])
    }

    fn byte(&mut self) -> io::Result<Option<u8>> {
        if self.offset >= MAX_BYTES {
            return Ok(None);
        }
        Ok(self.source.peek(self.offset + 1)?.get(self.offset).copied())
    }
}

impl<R: Read> Read for JsonAhead<'_, R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.byte()?.as_slice().read(into)?;
        self.offset += len;
        Ok(len)
    }
}
