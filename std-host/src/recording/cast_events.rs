//! Reads an asciicast's lines of `[time, code, data]`.
//!
//! serde_json would hold a whole line in memory, and one line can be a whole recording. So it reads
//! only the time and the code, and the data is unescaped here, a piece at a time.

use std::io::{BufRead, BufReader, Read};

use super::{BUFFER_BYTES, Error, Event, fill};
use glasstty::screen::Size;

/// Far more than a time and a code take.
const MAX_HEAD_BYTES: usize = 1024;
const SHAPE: &str = r#"expected an event such as [1.5, "o", "text"]"#;

#[derive(Debug)]
pub(super) struct CastEvents {
    line: u64,
    /// The code of the event whose data is being read.
    code: Option<String>,
    piece: Vec<u8>,
    /// `\u` escapes in a row, which may be surrogate pairs.
    utf16: Vec<u16>,
}

impl CastEvents {
    pub(super) fn new(line: u64) -> Self {
        Self { line, code: None, piece: Vec::new(), utf16: Vec::new() }
    }

    pub(super) fn next<R: Read>(
        &mut self,
        source: &mut BufReader<R>,
    ) -> Result<Option<Event<'_>>, Error> {
        loop {
            let code = match self.code.take() {
                Some(code) => code,
                None if self.find_event(source)? => self.read_head(source)?,
                None => return Ok(None),
            };
            let is_last_piece = self.read_piece(source)?;
            let (is_output, is_resize) = (code == "o", code == "r");
            if !is_last_piece {
                self.code = Some(code);
            } else if self.skip_spaces(source)? == Some(b']') {
                source.consume(1);
            } else {
                return Err(self.invalid(SHAPE));
            }
            // Input, markers, the exit status and codes of later versions change no screen.
            if is_output && !self.piece.is_empty() {
                return Ok(Some(Event::Output(&self.piece)));
            } else if is_resize {
                let size = str::from_utf8(&self.piece).ok().and_then(parse_size);
                let size =
                    size.ok_or_else(|| self.invalid(r#"expected a size such as "80x24""#))?;
                return Ok(Some(Event::Resize(size)));
            }
        }
    }

    /// Steps over blank lines and comments, and returns whether anything follows.
    fn find_event<R: Read>(&mut self, source: &mut BufReader<R>) -> Result<bool, Error> {
        while let Some(b'\n' | b'#') = self.skip_spaces(source)? {
            source.skip_until(b'\n')?;
            self.line += 1;
        }
        Ok(!source.buffer().is_empty())
    }

    /// Reads up to the quote that opens the data, and returns the code.
    fn read_head<R: Read>(&self, source: &mut BufReader<R>) -> Result<String, Error> {
        let (mut head, mut limited) = (Vec::new(), source.take(MAX_HEAD_BYTES as u64));
        for _quote in 0..3 {
            limited.read_until(b'"', &mut head)?;
        }
        head.extend(b"\"]");
        match serde_json::from_slice::<(f64, String, &str)>(&head) {
            Ok((_, code, _)) if !head.contains(&b'\n') => Ok(code),
            _ => Err(self.invalid(SHAPE)),
        }
    }

    /// Reads data into `piece`, and returns whether it reached the closing quote.
    fn read_piece<R: Read>(&mut self, source: &mut BufReader<R>) -> Result<bool, Error> {
        self.piece.clear();
        while self.piece.len() < BUFFER_BYTES {
            let available = fill(source)?;
            let plain = memchr::memchr3(b'"', b'\\', b'\n', available).unwrap_or(available.len());
            if plain > 0 {
                self.flush_utf16();
                self.piece.extend_from_slice(&available[..plain]);
                source.consume(plain);
                continue;
            }
            match self.read_bytes(source)? {
                [b'"'] => {
                    self.flush_utf16();
                    return Ok(true);
                }
                [b'\\'] => self.read_escape(source)?,
                _ => return Err(self.invalid("the line ends inside the event's data")),
            }
        }
        Ok(false)
    }

    fn read_escape<R: Read>(&mut self, source: &mut BufReader<R>) -> Result<(), Error> {
        let byte = match self.read_bytes(source)? {
            [byte @ (b'"' | b'\\' | b'/')] => byte,
            [b'b'] => 0x08,
            [b'f'] => 0x0C,
            [b'n'] => b'\n',
            [b'r'] => b'\r',
            [b't'] => b'\t',
            [b'u'] => {
                let mut digits = self.read_bytes::<4, R>(source)?.map(char::from).into_iter();
                let unit =
                    digits.try_fold(0, |unit, digit| Some(unit << 4 | digit.to_digit(16)? as u16));
                let unit = unit.ok_or_else(|| self.invalid(r"\u needs four hexadecimal digits"))?;
                if !(0xDC00..0xE000).contains(&unit) || self.utf16.len() > 1 {
                    self.flush_utf16();
                }
                self.utf16.push(unit);
                return Ok(());
            }
            _ => return Err(self.invalid("the event's data has an escape that JSON does not")),
        };
        self.flush_utf16();
        self.piece.push(byte);
        Ok(())
    }

    /// A lone surrogate becomes U+FFFD, as bad UTF-8 does in the scanner.
    fn flush_utf16(&mut self) {
        for character in char::decode_utf16(self.utf16.drain(..)) {
            let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
            self.piece.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }

    fn read_bytes<const N: usize, R: Read>(
        &self,
        source: &mut BufReader<R>,
    ) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        match source.read_exact(&mut bytes) {
            Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                Err(self.invalid("the file ends inside an event"))
            }
            result => Ok(result.map(|()| bytes)?),
        }
    }

    /// The next byte that is no space, left unread.
    fn skip_spaces<R: Read>(&self, source: &mut BufReader<R>) -> Result<Option<u8>, Error> {
        loop {
            match fill(source)?.first() {
                Some(b' ' | b'\t' | b'\r') => source.consume(1),
                other => return Ok(other.copied()),
            }
        }
    }

    fn invalid(&self, reason: &str) -> Error {
        Error::InvalidCast { line: self.line, reason: reason.into() }
    }
}

fn parse_size(text: &str) -> Option<Size> {
    let (columns, rows) = text.split_once('x')?;
    Some(Size::new(rows.parse().ok()?, columns.parse().ok()?))
}
