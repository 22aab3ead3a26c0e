//! Each event as its name, and then its fields.

use glasstty::events::Event;

use crate::answer::Answer;

pub fn tell(event: Event<'_>, answer: &mut Answer) {
    match event {
        Event::Bell => answer.bytes(b"bell"),
        Event::Title(title) => answer.bytes(b"title").text(&title),
        Event::Clipboard { selections, data, .. } => {
            answer.bytes(b"clipboard").text(&selections).bytes(data)
        }
        Event::Directory(uri) => answer.bytes(b"directory").text(&uri),
        Event::PromptStart => answer.bytes(b"promptStart"),
        Event::CommandStart => answer.bytes(b"commandStart"),
        Event::OutputStart => answer.bytes(b"outputStart"),
        Event::CommandEnd(status) => answer.bytes(b"commandEnd").numbers(optional(status)),
        Event::Notification { title, body, .. } => {
            answer.bytes(b"notification").text(&title).text(&body)
        }
        Event::Progress { state, percent, .. } => answer
            .bytes(b"progress")
            .text(&state.as_str())
            .numbers(optional(percent.map(i32::from))),
        // The terminal has dealt with the protocol's frames and with hyperlinks.
        Event::Other(osc) if !osc.starts_with(b"9002;") && !osc.starts_with(b"8;") => {
            answer.bytes(b"osc").bytes(osc)
        }
        Event::Dropped => answer.bytes(b"dropped"),
        _ => answer,
    };
}

fn optional(number: Option<i32>) -> [u32; 2] {
    [number.is_some().into(), number.unwrap_or(0) as u32]
}
