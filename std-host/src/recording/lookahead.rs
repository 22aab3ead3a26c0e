//! A buffered reader that can look at bytes without taking them.
//!
//! It reads no further than it is asked to look, so that a live stream is not held up.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use super::BUFFER_BYTES;

pub(super) struct Lookahead<R> {
    source: R,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// A look has met the end, and no read has reported that yet. A terminal says it only once.
    has_ended: bool,
}

impl<R: Read> Lookahead<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, buffer: vec![0; BUFFER_BYTES], unread: 0..0, has_ended: false }
    }

    /// All the unread bytes in the buffer: at least `len`, unless the source ends first.
    #[inline]
    pub(super) fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        while self.unread.len() < len && !self.has_ended {
            self.read_more()?;
        }
        Ok(&self.buffer[self.unread.clone()])
    }

    /// Whether `bytes` come at this offset.
    pub(super) fn has_at(&mut self, offset: usize, bytes: &[u8]) -> io::Result<bool> {
        for (index, byte) in (offset..).zip(bytes) {
            if self.peek(index + 1)?.get(index) != Some(byte) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The bytes before the first `end`, and at most `limit` of them.
    pub(super) fn peek_until(&mut self, end: u8, limit: usize) -> io::Result<&[u8]> {
        self.peek_while(0, limit, |byte| byte != end)
    }

    /// The bytes from an offset on for as long as they are wanted, and at most `limit` of them.
    pub(super) fn peek_while(
        &mut self,
        offset: usize,
        limit: usize,
        is_wanted: impl Fn(u8) -> bool,
    ) -> io::Result<&[u8]> {
        let mut end = offset;
        while end - offset < limit
            && self.peek(end + 1)?.get(end).is_some_and(|&byte| is_wanted(byte))
        {
            end += 1;
        }
        Ok(self.peek(end)?.get(offset..end).unwrap_or_default())
    }

    fn read_more(&mut self) -> io::Result<()> {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        if self.unread.end == self.buffer.len() {
            self.buffer.resize(self.unread.end + BUFFER_BYTES, 0);
        }
        let len = read_past_signals(&mut self.source, &mut self.buffer[self.unread.end..])?;
        self.unread.end += len;
        self.has_ended = len == 0;
        Ok(())
    }
}

impl<R: Read> Read for Lookahead<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() && !self.has_ended && into.len() >= BUFFER_BYTES {
            return read_past_signals(&mut self.source, into);
        }
        let len = self.fill_buf()?.read(into)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R: Read> BufRead for Lookahead<R> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.has_ended &= !self.peek(1)?.is_empty();
        Ok(&self.buffer[self.unread.clone()])
    }

    #[inline]
    fn consume(&mut self, len: usize) {
        self.unread.start += len;
    }
}

fn read_past_signals(source: &mut impl Read, into: &mut [u8]) -> io::Result<usize> {
    loop {
        match source.read(into) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// How many of the bytes come before `mark`, or before a start of it that the next read may complete.
pub(super) fn len_before(bytes: &[u8], mark: &[u8]) -> usize {
    let split = || (1..mark.len()).rfind(|&len| bytes.ends_with(&mark[..len])).unwrap_or(0);
    memchr::memmem::find(bytes, mark).unwrap_or_else(|| bytes.len() - split())
}
