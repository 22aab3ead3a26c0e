//! The events for a host, against a plain reading of the reference parser's strings.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glasstty::events::{Event, Events};
use glasstty::scanner::{Flow, Scanner};

use crate::oracles::{self, events::Event as Parsed};

/// The first bytes choose the reads, the buffer, and whether each event pauses.
pub fn events(data: &[u8]) {
    let Some((&[read, room], input)) = data.split_first_chunk() else { return };
    let (mut expected, mut osc) = (Vec::new(), None);
    for parsed in oracles::scanner::parse(input) {
        match parsed {
            Parsed::Control(0x07) => expected.push("Bell".into()),
            Parsed::Start(b']') => osc = Some(Vec::new()),
            Parsed::Data(data) => osc.iter_mut().for_each(|osc| osc.extend(&data)),
            Parsed::End(end) => match osc.take().filter(|_| end.is_complete()) {
                Some(osc) if osc.len() > room.into() => expected.push("Dropped".into()),
                osc => expected.extend(osc.as_deref().map(meaning)),
            },
            _ => {}
        }
    }

    let (mut buffer, mut seen) = (vec![0; room.into()], Vec::new());
    let (mut scanner, mut events) = (Scanner::new(), Events::new(&mut buffer[..]));
    let mut sink = events.sink(|event| {
        seen.push(format!("{event:?}"));
        if read % 2 == 0 { Flow::Continue } else { Flow::Pause }
    });
    for mut rest in input.chunks(usize::from(read / 2) + 1) {
        while !rest.is_empty() {
            rest = &rest[scanner.feed(rest, &mut sink)..];
        }
    }
    drop(sink);
    assert_eq!(seen, expected);
}

/// The event of an OSC, as `Debug` shows it.
fn meaning(osc: &[u8]) -> String {
    let fields = Vec::from_iter(osc.split(|&byte| byte == b';'));
    let text = |bytes: &[u8]| {
        bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()).replace(char::is_control, "")
    };
    let from = |index: usize| fields[index..].join(&b';');
    let number = |index: usize| str::from_utf8(fields.get(index)?).ok();
    let progress = |state: &str| {
        let percent = number(3).and_then(|percent| percent.parse::<u32>().ok());
        format!("Progress {{ state: {state}, percent: {:?} }}", percent.map(|it| it.min(100)))
    };
    let is_conemu = matches!(number(1).and_then(|it| it.parse::<u8>().ok()), Some(1..=12));
    match fields[..] {
        [b"0" | b"2", _, ..] => format!("Title({:?})", text(&from(1))),
        [b"7", _, ..] => format!("Directory({:?})", text(&from(1))),
        [b"52", selections, data, ..] if data != b"?" => {
            let mut data = from(2);
            data.retain(|byte| !byte.is_ascii_whitespace());
            data.resize(data.len().next_multiple_of(4), b'=');
            BASE64_STANDARD.decode(data).map_or("Dropped".into(), |data| {
                format!("Clipboard {{ selections: {:?}, data: {data:?} }}", text(selections))
            })
        }
        [b"133", b"A", ..] => "PromptStart".into(),
        [b"133", b"B", ..] => "CommandStart".into(),
        [b"133", b"C", ..] => "OutputStart".into(),
        [b"133", b"D", ..] => {
            format!("CommandEnd({:?})", number(2).and_then(|status| status.parse::<i32>().ok()))
        }
        [b"9", b"4"] | [b"9", b"4", b"", ..] => progress("Hidden"),
        [b"9", b"4", &[state @ b'0'..=b'4'], ..] => progress(
            ["Hidden", "Running", "Failed", "Indeterminate", "Paused"][usize::from(state - b'0')],
        ),
        [b"9", _, ..] if !is_conemu => {
            format!("Notification {{ title: \"\", body: {:?} }}", text(&from(1)))
        }
        [b"777", b"notify", title, ..] => {
            format!("Notification {{ title: {:?}, body: {:?} }}", text(title), text(&from(3)))
        }
        _ => format!("{:?}", Event::Other(osc)),
    }
}
