//! Frame assembly over whole strings, beside the streaming decoder.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glasstty::protocol::{Decoder, Diagnostic, Layer, Message};
use glasstty::scanner::{Flow, Scanner, StringEnd};

use super::events::{Event, reads};

/// Asserts that the decoder finds in `input` the Messages and the framing errors that are there.
pub fn check(input: &[u8], sizes: &[usize], buffer_len: usize) {
    let describe = |result: Result<Message<'_>, Diagnostic>| match result {
        Err(diagnostic) if diagnostic.layer() == Layer::Framing => None,
        result => Some(format!("{result:?}")),
    };
    let expected: Vec<Option<String>> = assemble(input)
        .into_iter()
        .map(|json| match json? {
            json if json.len() > buffer_len => describe(Err(Diagnostic::MessageBufferFull)),
            mut json => describe(Message::decode(&mut json)),
        })
        .collect();

    let (mut buffer, mut found) = (vec![0; buffer_len], Vec::new());
    let (mut scanner, mut decoder) = (Scanner::new(), Decoder::new(&mut buffer[..]));
    let mut sink = decoder.sink(|result| {
        found.push(describe(result));
        Flow::Continue
    });
    for read in reads(input, sizes) {
        assert_eq!(scanner.feed(read, &mut sink), read.len());
    }
    scanner.finish(&mut sink);
    drop(sink);
    assert_eq!(found, expected);
}

/// Each Message's JSON, and `None` for each framing error.
pub fn assemble(input: &[u8]) -> Vec<Option<Vec<u8>>> {
    let mut found = Vec::new();
    let mut open: Option<(u32, u32, Vec<u8>)> = None;
    let mut events = super::scanner::parse(input).into_iter().peekable();
    while let Some(event) = events.next() {
        let mut content = Vec::new();
        if event == Event::Start(b']')
            && let Some(Event::Data(data)) = events.next_if(|next| matches!(next, Event::Data(_)))
        {
            content = data;
        }
        let before = open.take();
        if content != b"9002" && !content.starts_with(b"9002;") {
            found.extend(before.map(|_| None));
            continue;
        }
        let terminated = events.next() == Some(Event::End(StringEnd::St));
        let Some((id, index, more, piece)) = frame(&content).filter(|_| terminated) else {
            found.push(None);
            continue;
        };
        let mut json = match before {
            before if index == 0 => {
                found.extend(before.map(|_| None));
                Vec::new()
            }
            Some((open_id, last, json)) if (open_id, last + 1) == (id, index) => json,
            _ => {
                found.push(None);
                continue;
            }
        };
        json.extend(piece);
        match (json.len() > 1_048_576, more) {
            (true, _) => found.push(None),
            (false, true) => open = Some((id, index, json)),
            (false, false) => found.push(Some(json)),
        }
    }
    found.extend(open.map(|_| None));
    found
}

fn frame(content: &[u8]) -> Option<(u32, u32, bool, Vec<u8>)> {
    let fields: Vec<&str> = str::from_utf8(content).ok()?.split(';').collect();
    let ["9002", "1", id, index, more @ ("0" | "1"), payload] = fields[..] else {
        return None;
    };
    let number = |text: &str| text.parse().ok().filter(|number: &u32| number.to_string() == text);
    let (id, index, more) = (number(id)?, number(index)?, more == "1");
    let piece = STANDARD.decode(payload).ok()?;
    let sizes = if more { 3072..=3072 } else { 1..=3072 };
    ((1..=2_147_483_647).contains(&id) && index <= 341 && sizes.contains(&piece.len()))
        .then_some((id, index, more, piece))
}
