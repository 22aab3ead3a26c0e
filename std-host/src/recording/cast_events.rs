//! Reads an asciicast's events: `[time, code, data]` in v2 and v3, and `[delay, data]` in v1.
//!
//! serde_json would hold a whole string in memory, and one string can be a whole recording. So
//! strings are unescaped here, a piece at a time.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use glasstty::screen::Size;
use serde::de::IgnoredAny;

use super::cast_header::{Header, Stop, recorded_size};
use super::json::{Fault, JsonAhead};
use super::lookahead::Lookahead;
use super::unescape::{SHORT_ESCAPES, unescape_common};
use super::{BUFFER_BYTES, CUT_LABEL, Error, Event, Step, Theme};

/// Far more than a time takes.
const MAX_TIME_BYTES: usize = 1024;

pub(super) struct CastEvents {
    pub(super) theme: Option<Result<Theme, String>>,
    /// Whether to give every [`Step`]. Reading the times costs more than some commands do in all.
    pub(super) gives_all_steps: bool,
    /// The time of the latest event, and whether the file counts each from the one before.
    time: Duration,
    has_intervals: bool,
    line: u64,
    /// The line on which the event began that is being read.
    event_line: u64,
    /// In v1: the object around the frames, which goes on after them.
    outer: Option<Header>,
    has_ended: bool,
    /// The error to end with, after a marker has said that output is missing.
    marked_cut: Option<Error>,
    /// The kind of the event whose data is being read.
    open: Option<Kind>,
    piece: Piece,
}

/// A part of a string, unescaped. Its buffer has room for one character past the limit.
struct Piece {
    buffer: Vec<u8>,
    len: usize,
}

impl Piece {
    fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    fn room(&mut self) -> &mut [u8] {
        self.buffer.get_mut(self.len..BUFFER_BYTES).unwrap_or_default()
    }

    fn push(&mut self, bytes: &[u8]) {
        self.buffer[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Output,
    Resize,
    Input,
    Marker,
    /// The exit status and the codes of later versions change no screen.
    Ignored,
}

impl CastEvents {
    pub(super) fn new(line: u64, header: Header, has_frames: bool) -> Self {
        let has_intervals = has_frames || header.version() == Some(3.0);
        let (theme, outer) = (header.theme(), has_frames.then_some(header));
        let piece = Piece { buffer: vec![0; BUFFER_BYTES + 4], len: 0 };
        Self {
            theme,
            gives_all_steps: false,
            time: Duration::ZERO,
            has_intervals,
            line,
            event_line: line,
            outer,
            has_ended: false,
            marked_cut: None,
            open: None,
            piece,
        }
    }

    pub(super) fn next(
        &mut self,
        source: &mut Lookahead<impl Read>,
    ) -> Result<Option<Step<'_>>, Error> {
        loop {
            let kind = match self.open.take() {
                Some(kind) => kind,
                None if !self.find_event(source)? => {
                    return self.marked_cut.take().map_or(Ok(None), Err);
                }
                None => match self.read_head(source)? {
                    Some(kind @ (Kind::Output | Kind::Resize)) if self.gives_all_steps => {
                        self.open = Some(kind);
                        return Ok(Some(Step::Read(self.time)));
                    }
                    Some(kind) => kind,
                    None => continue,
                },
            };
            if self.read_piece(source)? {
                self.expect(source, b']')?;
            } else {
                self.open = Some(kind);
            }
            if kind == Kind::Output && self.piece.len > 0 {
                return Ok(Some(Step::Event(Event::Output(self.piece.bytes()))));
            } else if kind == Kind::Input {
                return Ok(Some(Step::Input(self.time, self.piece.bytes())));
            } else if kind == Kind::Marker
                && let Some(reason) = self.piece.bytes().strip_prefix(CUT_LABEL.as_bytes())
            {
                let reason = format!("it was cut: {}", String::from_utf8_lossy(reason));
                let line = self.event_line;
                self.marked_cut = Some(Error::InvalidCast { line, reason, is_cut: true });
            } else if kind == Kind::Resize {
                let size = str::from_utf8(self.piece.bytes()).ok().and_then(parse_size);
                let size =
                    size.ok_or_else(|| self.invalid(r#"expected a size such as "80x24""#))?;
                return Ok(Some(Step::Event(Event::Resize(size))));
            }
        }
    }

    /// The size in a v1 cast that has been read to its end.
    pub(super) fn size_after_frames(&self) -> Result<Option<Size>, Error> {
        let size = self.outer.as_ref().map(|header| header.check(true));
        size.transpose().map_err(|cause| Error::invalid(self.line, cause))
    }

    /// Steps over what stands between events, and returns whether another follows.
    fn find_event(&mut self, source: &mut Lookahead<impl Read>) -> Result<bool, Error> {
        while !self.has_ended {
            let token = self.next_token(source)?;
            self.event_line = self.line;
            match (token, self.outer.is_some()) {
                (None, false) => {
                    // A source that is still being written may have more at the next call.
                    source.fill_buf()?;
                    return Ok(false);
                }
                (Some(b'#'), false) => {
                    source.skip_until(b'\n')?;
                    self.line += 1;
                }
                (Some(b','), true) => source.consume(1),
                (Some(b']'), true) => self.read_after_frames(source)?,
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Reads up to the quote that opens the data. An event whose data is no string is read whole.
    fn read_head(&mut self, source: &mut Lookahead<impl Read>) -> Result<Option<Kind>, Error> {
        if let (None, Some(len)) = (&self.outer, usual_head_len(source.peek(1)?)) {
            if self.gives_all_steps {
                let time = source.peek(len)?[1..].split(|&byte| byte == b',').next();
                self.note_time(time.unwrap_or_default());
            }
            source.consume(len);
            return Ok(Some(Kind::Output));
        }
        self.expect(source, b'[')?;
        self.read_time(source)?;
        self.expect(source, b',')?;
        self.expect(source, b'"')?;
        if self.outer.is_some() {
            return Ok(Some(Kind::Output));
        } else if !self.read_piece(source)? {
            return Err(self.invalid(self.shape()));
        }
        let kind = match self.piece.bytes() {
            [b'o'] => Kind::Output,
            [b'r'] => Kind::Resize,
            [b'm'] => Kind::Marker,
            [b'i'] if self.gives_all_steps => Kind::Input,
            _ => Kind::Ignored,
        };
        self.expect(source, b',')?;
        if !matches!(kind, Kind::Output | Kind::Resize) && self.next_token(source)? != Some(b'"') {
            let mut json = JsonAhead::new(source, 0);
            json.value::<IgnoredAny>()?.map_err(|fault| self.fault("the event's data", fault))?;
            let len = json.offset;
            self.take(source, len)?;
            return self.expect(source, b']').map(|()| None);
        }
        self.expect(source, b'"').map(|()| Some(kind))
    }

    fn read_time(&mut self, source: &mut Lookahead<impl Read>) -> Result<(), Error> {
        self.next_token(source)?;
        let is_part = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-');
        let mut len = 0;
        while len < MAX_TIME_BYTES && source.peek(len + 1)?.get(len).is_some_and(is_part) {
            len += 1;
        }
        let is_number = serde_json::from_slice::<IgnoredAny>(&source.peek(len)?[..len]).is_ok();
        self.note_time(&source.peek(len)?[..len]);
        source.consume(len);
        if is_number { Ok(()) } else { Err(self.unexpected(source, self.shape())) }
    }

    /// Time never goes back, whatever the file says.
    fn note_time(&mut self, number: &[u8]) {
        let seconds: f64 =
            str::from_utf8(number).ok().and_then(|text| text.parse().ok()).unwrap_or(0.0);
        // Whole microseconds, so that an interval of 10 ms is no shorter than that.
        let time = Duration::from_micros((seconds * 1e6).round() as u64);
        self.time =
            if self.has_intervals { self.time.saturating_add(time) } else { self.time.max(time) };
    }

    /// Reads the rest of a v1 cast, from the bracket that closes its frames.
    fn read_after_frames(&mut self, source: &mut Lookahead<impl Read>) -> Result<(), Error> {
        let mut json = JsonAhead::new(source, 1);
        json.pass(b',')?;
        match self.outer.get_or_insert_default().read_members(&mut json)? {
            Stop::End => {}
            Stop::Frames => return Err(self.invalid("the asciicast has `stdout` twice")),
            Stop::Fault(fault) => return Err(self.fault("what follows the frames", fault)),
        }
        let len = json.offset;
        self.take(source, len)?;
        self.has_ended = true;
        match self.next_token(source)? {
            Some(_) => Err(Error::invalid(self.line, "there is more after the asciicast's end")),
            None => Ok(()),
        }
    }

    /// Reads part of a string into `piece`, and returns whether it reached the closing quote.
    fn read_piece(&mut self, source: &mut Lookahead<impl Read>) -> Result<bool, Error> {
        self.piece.len = 0;
        loop {
            let (read, written) = unescape_common(source.peek(1)?, self.piece.room());
            source.consume(read);
            self.piece.len += written;
            let (available, room) = (source.peek(1)?, self.piece.room().len());
            let available = &available[..available.len().min(room)];
            let plain = memchr::memchr3(b'"', b'\\', b'\n', available).unwrap_or(available.len());
            self.piece.push(&available[..plain]);
            let next = available.get(plain).copied();
            source.consume(plain);
            match next {
                Some(b'"') => {
                    source.consume(1);
                    return Ok(true);
                }
                Some(b'\\') => self.read_escape(source)?,
                None if room == 0 => return Ok(false),
                None if plain > 0 => {}
                _ => return Err(self.unexpected(source, "the line ends inside the event's data")),
            }
        }
    }

    fn read_escape(&mut self, source: &mut Lookahead<impl Read>) -> Result<(), Error> {
        source.consume(1);
        let byte = match source
            .peek(1)?
            .first()
            .map(|&letter| (letter, SHORT_ESCAPES[usize::from(letter)]))
        {
            Some((_, byte @ 1..)) => byte,
            Some((b'u', _)) => return self.read_code_point(source),
            _ => {
                return Err(
                    self.unexpected(source, "the event's data has an escape that JSON does not")
                );
            }
        };
        source.consume(1);
        self.piece.push(&[byte]);
        Ok(())
    }

    /// Starts at the `u`. A lone surrogate becomes U+FFFD, as bad UTF-8 does in the scanner.
    fn read_code_point(&mut self, source: &mut Lookahead<impl Read>) -> Result<(), Error> {
        let (unit, digits) = hexadecimal(source, 1)?;
        source.consume(1 + digits);
        if digits < 4 {
            return Err(self.unexpected(source, r"\u needs four hexadecimal digits"));
        }
        let mut low = None;
        if (0xD800..0xDC00).contains(&unit)
            && source.has_at(0, br"\u")?
            && let (unit @ 0xDC00..0xE000, 4) = hexadecimal(source, 2)?
        {
            source.consume(6);
            low = Some(unit);
        }
        let character = char::decode_utf16([unit].into_iter().chain(low)).flatten().next();
        let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
        self.piece.push(character.encode_utf8(&mut [0; 4]).as_bytes());
        Ok(())
    }

    /// The next byte that is no white space, left unread.
    fn next_token(&mut self, source: &mut Lookahead<impl Read>) -> io::Result<Option<u8>> {
        loop {
            match source.peek(1)?.first() {
                Some(b' ' | b'\t' | b'\r') => {}
                Some(b'\n') => self.line += 1,
                other => return Ok(other.copied()),
            }
            source.consume(1);
        }
    }

    fn expect(&mut self, source: &mut Lookahead<impl Read>, token: u8) -> Result<(), Error> {
        if self.next_token(source)? != Some(token) {
            return Err(self.unexpected(source, self.shape()));
        }
        source.consume(1);
        Ok(())
    }

    /// Takes bytes that have been looked at, and counts their lines.
    fn take(&mut self, source: &mut Lookahead<impl Read>, len: usize) -> io::Result<()> {
        self.line += memchr::memchr_iter(b'\n', &source.peek(len)?[..len]).count() as u64;
        source.consume(len);
        Ok(())
    }

    fn shape(&self) -> &'static str {
        match self.outer {
            Some(_) => r#"expected a frame such as [1.5, "text"]"#,
            None => r#"expected an event such as [1.5, "o", "text"]"#,
        }
    }

    /// The error for the next byte. With only white space left, the file has been cut.
    #[cold]
    fn unexpected(&mut self, source: &mut Lookahead<impl Read>, reason: &str) -> Error {
        match self.next_token(source) {
            Ok(Some(_)) => self.invalid(reason),
            Ok(None) => self.cut(),
            Err(error) => error.into(),
        }
    }

    fn fault(&self, part: &str, fault: Fault) -> Error {
        match fault {
            Fault::Cut => self.cut(),
            Fault::Damaged(cause) => self.invalid(&format!("{part} is damaged: {cause}")),
        }
    }

    fn cut(&self) -> Error {
        let part = if self.outer.is_some() { "the asciicast" } else { "an event" };
        let reason = format!("the file ends inside {part}");
        Error::InvalidCast { line: self.event_line, reason, is_cut: true }
    }

    fn invalid(&self, reason: &str) -> Error {
        Error::invalid(self.event_line, reason)
    }
}

/// The length of the start of an output event, if `bytes` begin with one as recorders spell it.
fn usual_head_len(bytes: &[u8]) -> Option<usize> {
    fn after_digits(bytes: &[u8]) -> Option<&[u8]> {
        let len = bytes.iter().take(20).take_while(|byte| byte.is_ascii_digit()).count();
        (len > 0).then(|| &bytes[len..])
    }
    let time = bytes.strip_prefix(b"[")?;
    let fraction = time.strip_prefix(b"0").or_else(|| after_digits(time))?.strip_prefix(b".")?;
    let rest = after_digits(fraction)?;
    let data = rest.strip_prefix(br#", "o", ""#).or_else(|| rest.strip_prefix(br#","o",""#))?;
    Some(bytes.len() - data.len())
}

/// The value of up to four hexadecimal digits at this offset, and their number.
#[inline]
fn hexadecimal(source: &mut Lookahead<impl Read>, offset: usize) -> io::Result<(u16, usize)> {
    let bytes = source.peek(offset + 4)?.iter().skip(offset).take(4);
    let digits = bytes.map_while(|&byte| char::from(byte).to_digit(16));
    Ok(digits.fold((0, 0), |(unit, count), digit| (unit << 4 | digit as u16, count + 1)))
}

fn parse_size(text: &str) -> Option<Size> {
    let (columns, rows) = text.split_once('x')?;
    Some(recorded_size(rows.parse().ok()?, columns.parse().ok()?))
}
