//! Hosts that do not send UTF-8 with CR LF. Each translation is reached through a pointer, so that
//! only the firmware that names it links it.

use super::keys::{KeyBytes, KeyError};

/// The most bytes that one byte of input becomes.
const GROWTH: usize = 3;

/// A character set of one byte for each character, whose lower half is ASCII.
#[derive(Clone, Copy, Debug)]
pub struct Charset {
    decode: fn(u8) -> char,
    encode: fn(Charset, &[u8], &mut KeyBytes) -> Result<(), KeyError>,
}

impl Charset {
    /// ISO 8859-1.
    pub const LATIN_1: Self = Self { decode: char::from, encode };
    /// Code page 437, of the IBM PC and of bulletin boards. Bytes below 32 stay controls.
    pub const CP437: Self =
        Self { decode: |byte| yore::code_pages::CP437.decode_byte(byte), encode };
}

fn encode(charset: Charset, key: &[u8], queue: &mut KeyBytes) -> Result<(), KeyError> {
    // An old mouse report has bytes above 127 that are no text.
    let Ok(text) = str::from_utf8(key) else {
        return queue.extend_from_slice(key).map_err(|_| KeyError::QueueFull);
    };
    text.chars().try_for_each(|character| {
        let byte = (0..=u8::MAX).find(|&byte| (charset.decode)(byte) == character);
        queue.push(byte.ok_or(KeyError::NotInCharset)?).map_err(|_| KeyError::QueueFull)
    })
}

/// Rewrites the first so many bytes of a buffer, and returns their new number.
type Translation = fn(&mut Line, &mut [u8], usize) -> usize;

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    translation: Option<Translation>,
    adds_returns: bool,
    adds_line_feeds: bool,
    /// The last byte was a CR, which has been given an LF.
    has_added_line_feed: bool,
    charset: Option<Charset>,
}

impl Line {
    pub(super) const PLAIN: Self = Self {
        translation: None,
        adds_returns: false,
        adds_line_feeds: false,
        has_added_line_feed: false,
        charset: None,
    };

    pub(super) const fn with_returns(self) -> Self {
        Self { translation: Some(Self::expand), adds_returns: true, ..self }
    }

    pub(super) const fn with_line_feeds(self) -> Self {
        Self { translation: Some(Self::expand), adds_line_feeds: true, ..self }
    }

    pub(super) const fn with_charset(self, charset: Charset) -> Self {
        Self { translation: Some(Self::expand), charset: Some(charset), ..self }
    }

    pub(super) fn encode(&self, key: &[u8], queue: &mut KeyBytes) -> Result<(), KeyError> {
        match self.charset {
            Some(charset) => (charset.encode)(charset, key, queue),
            None => queue.extend_from_slice(key).map_err(|_| KeyError::QueueFull),
        }
    }

    /// The part of the buffer to read into.
    pub(super) fn room<'a>(&self, buffer: &'a mut [u8]) -> &'a mut [u8] {
        // A third of up to 4 KiB, without the division that a Cortex-M0 lacks.
        let third = (buffer.len().min(1 << 12) * 0x5556) >> 16;
        if self.translation.is_some() {
            buffer.get_mut(..third).unwrap_or_default()
        } else {
            buffer
        }
    }

    /// Translates the `len` bytes that were read into the [room](Self::room), and says how many they are now.
    pub(super) fn translate(&mut self, buffer: &mut [u8], len: usize) -> usize {
        self.translation.map_or(len, |translate| translate(self, buffer, len))
    }

    fn expand(&mut self, buffer: &mut [u8], len: usize) -> usize {
        // From the far end, the input stays ahead of what it is turned into.
        let (start, mut written) = ((GROWTH - 1) * len, 0);
        buffer.copy_within(..len, start);
        for index in start..start + len {
            let (byte, mut utf8) = (buffer[index], [0; 4]);
            let bytes: &[u8] = match (byte, self.charset) {
                (b'\n', _) if self.has_added_line_feed => b"",
                (b'\n', _) if self.adds_returns => b"\r\n",
                (b'\r', _) if self.adds_line_feeds => b"\r\n",
                (0x80.., Some(charset)) => (charset.decode)(byte).encode_utf8(&mut utf8).as_bytes(),
                _ => &[byte],
            };
            buffer[written..][..bytes.len()].copy_from_slice(bytes);
            written += bytes.len();
            self.has_added_line_feed = self.adds_line_feeds && byte == b'\r';
        }
        written
    }
}
