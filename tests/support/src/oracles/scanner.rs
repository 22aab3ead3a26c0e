//! A reference parser: a whole input, one byte at a time, and no fast path.

use glasstty::scanner::{Discard, StringEnd};

use super::events::{Event, Header, push_joined};

const ESC: u8 = 0x1B;
const ABORTS: [u8; 3] = [0x18, 0x1A, ESC];

pub fn parse(input: &[u8]) -> Vec<Event> {
    let mut parser = Parser { rest: input, events: Vec::new() };
    while let Some(&byte) = parser.rest.first() {
        if byte != ESC {
            parser.ground();
        } else if parser.escape().is_none() {
            parser.push(Event::Discarded(Discard::Aborted));
        }
    }
    parser.events
}

struct Parser<'a> {
    rest: &'a [u8],
    events: Vec<Event>,
}

impl Parser<'_> {
    fn push(&mut self, event: Event) {
        push_joined(&mut self.events, event);
    }

    fn ground(&mut self) {
        let len = self.rest.iter().take_while(|&&byte| byte != ESC).count();
        for character in String::from_utf8_lossy(self.rest.split_off(..len).unwrap()).chars() {
            if character.is_control() {
                self.push(Event::Control(character as u8));
            } else {
                self.push(Event::Text(character.to_string()));
            }
        }
    }

    /// Steps over DEL and C0 to the next byte that belongs to a sequence; `None` aborts it.
    fn peek(&mut self, execute: bool) -> Option<u8> {
        loop {
            let byte = *self.rest.first().filter(|byte| !ABORTS.contains(byte))?;
            if !byte.is_ascii_control() {
                return Some(byte);
            }
            self.rest = &self.rest[1..];
            if execute && byte != 0x7F {
                self.push(Event::Control(byte));
            }
        }
    }

    fn escape(&mut self) -> Option<()> {
        self.rest = &self.rest[1..];
        let mut intermediates = Vec::new();
        let final_byte = loop {
            let byte = self.peek(true).filter(u8::is_ascii)?;
            self.rest = &self.rest[1..];
            if byte >= 0x30 {
                break byte;
            }
            intermediates.push(byte);
        };
        let event = match (intermediates.len(), final_byte) {
            (0, b'[') => self.header(true)?.map(Event::Csi),
            (0, b'P') => match self.header(false)? {
                Some(header) => Some(self.string(Event::Dcs(header))),
                None => {
                    let before = self.events.len();
                    let end = self.string(Event::Dcs(Header::default()));
                    self.events.truncate(before);
                    (end == Event::End(StringEnd::St)).then_some(None)?
                }
            },
            (0, b']' | b'_' | b'^' | b'X') => Some(self.string(Event::Start(final_byte))),
            (0..=2, _) => Some(Event::Escape(intermediates, final_byte)),
            _ => None,
        };
        self.push(event.unwrap_or(Event::Discarded(Discard::Malformed)));
        Some(())
    }

    /// `None` if aborted, `Some(None)` if malformed.
    fn header(&mut self, execute: bool) -> Option<Option<Header>> {
        let mut body = Vec::new();
        loop {
            let byte = self.peek(execute)?;
            self.rest = &self.rest[1..];
            if (0x40..0x7F).contains(&byte) {
                return Some(interpret(&body, byte));
            }
            body.push(byte);
        }
    }

    /// Pushes the start and the data, and returns the end.
    fn string(&mut self, start: Event) -> Event {
        let bel_ends = start == Event::Start(b']');
        self.push(start);
        if bel_ends && let [kind @ (b'R' | b'P'), after @ ..] = self.rest {
            let wanted = if *kind == b'P' { 7 } else { 0 };
            let len = after.iter().take(wanted).take_while(|&&byte| byte >= b' ').count();
            self.rest = &after[len..];
            if len == wanted {
                return Event::End(StringEnd::Aborted);
            }
        }
        let (len, end) = loop {
            match self.rest {
                [] => break (0, StringEnd::EndOfInput),
                [ESC] => break (1, StringEnd::EndOfInput),
                [ESC, b'\\', ..] => break (2, StringEnd::St),
                [0x07, ..] if bel_ends => break (1, StringEnd::Bel),
                [byte, ..] if ABORTS.contains(byte) => break (0, StringEnd::Aborted),
                [byte, rest @ ..] => {
                    self.rest = rest;
                    self.push(Event::Data(vec![*byte]));
                }
            }
        };
        self.rest = &self.rest[len..];
        Event::End(end)
    }
}

fn interpret(body: &[u8], final_byte: u8) -> Option<Header> {
    let marker = body.first().copied().filter(|byte| b"<=>?".contains(byte));
    let body = &body[usize::from(marker.is_some())..];
    let split = body.iter().take_while(|byte| (b'0'..=b';').contains(byte)).count();
    let (parameters, intermediates) = body.split_at(split);
    if !intermediates.iter().all(|byte| (0x20..0x30).contains(byte)) {
        return None;
    }
    let (mut params, mut count) = (Vec::new(), 0);
    for parameter in parameters.split(|&byte| byte == b';').filter(|_| !parameters.is_empty()) {
        let mut values = Vec::new();
        for digits in parameter.split(|&byte| byte == b':') {
            count += 1;
            if count <= 32 {
                let digits = str::from_utf8(digits).unwrap();
                values.push((!digits.is_empty()).then(|| digits.parse().unwrap_or(u16::MAX)));
            }
        }
        params.extend((!values.is_empty()).then_some(values));
    }
    Some(Header {
        marker,
        params,
        intermediates: intermediates.iter().take(2).copied().collect(),
        final_byte,
        overflowed: count > 32 || intermediates.len() > 2,
    })
}
