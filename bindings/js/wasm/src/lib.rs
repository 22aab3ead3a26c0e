//! What `index.js` calls. It holds each terminal as a pointer to a [`Host`], and nothing else calls these.
//!
//! A function with more to say than a number leaves it in the host's `Answer`.
#![no_std]

extern crate alloc;

mod answer;
mod events;
mod host;
mod keys;
mod rows;

use alloc::boxed::Box;
use alloc::vec::Vec;

use glasstty::detect::{Detector, Rules};
use glasstty::events::Events;
use glasstty::metrics::{Metrics, Report};
use glasstty::scanner::Flow;
use glasstty::screen::{CursorShape, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::{Terminal, TextPosition};

use answer::Answer;
use host::Host;

const MARKER_BYTES: usize = 8 << 20;
const EVENT_BYTES: usize = 1 << 20;

#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

/// JavaScript sees this as a `WebAssembly.RuntimeError`.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}

/// Null if there is no memory for a screen of this size.
#[unsafe(no_mangle)]
pub extern "C" fn create(
    rows: u16,
    columns: u16,
    history_rows: usize,
    is_heuristic: bool,
) -> Option<Box<Host>> {
    let mut host = Box::new(Host {
        terminal: Terminal::on_heap(Size::new(rows, columns), history_rows),
        metrics: Metrics::new(CappedVec::new(MARKER_BYTES)),
        detector: Detector::new(if is_heuristic { Rules::HEURISTIC } else { Rules::EXACT }),
        events: Events::new(CappedVec::new(EVENT_BYTES)),
        input: Vec::new(),
        replies: Vec::new(),
        answer: Answer::default(),
    });
    feed(&mut host, Some(&[])).then_some(host)
}

#[unsafe(no_mangle)]
pub extern "C" fn dispose(_: Box<Host>) {}

/// Room for the next call's input, or null.
#[unsafe(no_mangle)]
pub extern "C" fn input(host: &mut Host, len: usize) -> *mut u8 {
    if host.input.try_reserve(len.saturating_sub(host.input.len())).is_err() {
        return core::ptr::null_mut();
    }
    host.input.resize(len, 0);
    host.input.as_mut_ptr()
}

/// Where the last answer is.
#[unsafe(no_mangle)]
pub extern "C" fn answer(host: &mut Host) -> &[usize; 4] {
    host.answer.places()
}

/// Takes the input, or else ends it. Answers with the events, and then any replies.
#[unsafe(no_mangle)]
pub extern "C" fn write(host: &mut Host, is_end: bool) -> bool {
    let input = core::mem::take(&mut host.input);
    host.answer.clear();
    let has_worked = feed(host, (!is_end).then_some(&input));
    if !host.replies.is_empty() {
        host.answer.bytes(b"replies").bytes(&host.replies);
        host.replies.clear();
    }
    host.input = input;
    has_worked
}

fn feed(
    Host { terminal, metrics, detector, events, replies, answer, .. }: &mut Host,
    input: Option<&[u8]>,
) -> bool {
    let events = events.sink(|event| {
        events::tell(event, answer);
        Flow::Continue
    });
    let sink = &mut (metrics, detector, events);
    let Some(mut rest) = input else { return terminal.finish(sink).is_ok() };
    loop {
        let Ok(consumed) = terminal.feed_with(rest, &mut *sink) else { return false };
        while let reply @ [_, ..] = terminal.replies() {
            replies.extend_from_slice(reply);
            terminal.consume_replies(usize::MAX);
        }
        rest = &rest[consumed..];
        if rest.is_empty() {
            return true;
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resize(host: &mut Host, rows: u16, columns: u16) -> bool {
    host.terminal.resize(Size::new(rows, columns)).is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn scroll(host: &mut Host, rows: isize) {
    host.terminal.scroll(rows);
}

#[unsafe(no_mangle)]
pub extern "C" fn state(Host { terminal, answer, .. }: &mut Host) {
    let (screen, modes) = (terminal.screen(), terminal.screen().modes());
    let (Size { rows, columns, .. }, cursor) = (screen.size(), screen.cursor());
    answer.clear();
    answer.numbers(
        [
            rows,
            columns,
            cursor.row + 1,
            cursor.column + 1,
            screen.is_alternate().into(),
            modes.cursor_visible.into(),
        ]
        .map(u32::from),
    );
    let shape = match modes.cursor_shape {
        CursorShape::Underline => "underline",
        CursorShape::Bar => "bar",
        _ => "block",
    };
    answer.text(&shape).text(&screen.title());
}

#[unsafe(no_mangle)]
pub extern "C" fn text(Host { terminal, answer, .. }: &mut Host, has_history: bool) {
    answer.clear();
    if has_history {
        answer.text(&terminal.text(TextPosition::START, TextPosition::END));
    } else {
        answer.text(terminal.screen());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn metrics(Host { metrics, answer, .. }: &mut Host) {
    answer.clear();
    answer.text(&metrics.report().to_json(&mut [0; Report::MAX_JSON_BYTES]).unwrap_or_default());
}

#[unsafe(no_mangle)]
pub extern "C" fn finding(Host { detector, answer, .. }: &mut Host) {
    answer.clear();
    if let Some(found) = detector.finding_when_drained() {
        answer
            .text(&found.evidence.as_str())
            .numbers([(found.offset >> 32) as u32, found.offset as u32]);
    }
}
