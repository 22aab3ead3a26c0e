//! What `index.js` calls. It holds each terminal as a pointer to a [`Host`], and nothing else calls these.
//!
//! A function with more to say than a number leaves it in the host's `Answer`.
#![no_std]

extern crate alloc;

mod answer;
mod events;
mod host;
mod input;
mod rows;
mod selection;
mod state;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::RefCell;

use glasstty::detect::{Detector, Rules};
use glasstty::events::{Event, Events};
use glasstty::metrics::{Metrics, Report};
use glasstty::scanner::Flow;
use glasstty::screen::Size;
use glasstty::storage::CappedVec;
use glasstty::terminal::{HeapTerminal, Terminal, TextPosition};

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
    let answer = RefCell::new(answer);
    let events = events.sink(|event| {
        events::tell(event, &mut answer.borrow_mut());
        Flow::Continue
    });
    let sink = &mut (metrics, detector, events);
    let Some(mut rest) = input else { return terminal.finish(sink).is_ok() };
    loop {
        let Ok(consumed) = terminal.feed_with(rest, &mut *sink) else { return false };
        if let Some(title) = terminal.take_restored_title() {
            events::tell(Event::Title(title), &mut answer.borrow_mut());
        }
        take_replies(terminal, replies);
        rest = &rest[consumed..];
        if rest.is_empty() {
            return true;
        }
    }
}

fn take_replies(terminal: &mut HeapTerminal, replies: &mut Vec<u8>) {
    while let reply @ [_, ..] = terminal.replies() {
        replies.extend_from_slice(reply);
        terminal.consume_replies(usize::MAX);
    }
}

/// Answers with the replies that a change by the host has led to.
#[unsafe(no_mangle)]
pub extern "C" fn replies(Host { terminal, replies, answer, .. }: &mut Host) {
    take_replies(terminal, replies);
    answer.clear();
    answer.bytes(replies);
    replies.clear();
}

#[unsafe(no_mangle)]
pub extern "C" fn reset(host: &mut Host) -> bool {
    host.terminal.reset().is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn clear_history(host: &mut Host) -> bool {
    host.terminal.clear_history().is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn abandon_update(host: &mut Host) {
    host.terminal.abandon_update();
}

#[unsafe(no_mangle)]
pub extern "C" fn is_idle(host: &mut Host) -> bool {
    host.terminal.is_idle()
}

#[unsafe(no_mangle)]
pub extern "C" fn dump(Host { terminal, answer, .. }: &mut Host) {
    answer.clear();
    answer.text(&terminal.dump());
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
