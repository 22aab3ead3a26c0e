//! What a program asks of its host.

use core::ffi::{c_char, c_void};

use glasstty::events;
use glasstty::scanner::Flow;

use crate::handle::Opaque;
use crate::pointers::{input, out};
use crate::status::{Status, status};
use crate::terminal::Terminal;

/// What an event is. Later versions may add kinds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// BEL.
    Bell,
    /// `text` is the new title.
    Title,
    /// `text` is the bytes for the clipboard, which may be any. `name` has a letter for each selection.
    Clipboard,
    /// `text` is the working directory, as a `file:` URI.
    Directory,
    /// A shell's prompt starts.
    PromptStart,
    /// The command that the user types starts.
    CommandStart,
    /// Its output starts.
    OutputStart,
    /// It has ended. `number` is its exit status.
    CommandEnd,
    /// `text` is the message, and `name` its title.
    Notification,
    /// `number` is the percentage. `name` is `hidden`, `running`, `failed`, `indeterminate` or `paused`.
    Progress,
    /// `text` is all of some other OSC, unchecked.
    Other,
    /// An OSC was longer than `event_bytes`, or its Base64 was bad.
    Dropped,
}

/// What a program asks of its host. The strings have no NUL at their end, and last only as long as the callback.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// What it is.
    pub kind: EventKind,
    /// See the kind.
    pub text: *const c_char,
    /// Its bytes.
    pub text_len: usize,
    /// See the kind.
    pub name: *const c_char,
    /// Its bytes.
    pub name_len: usize,
    /// Whether the program has given a number.
    pub has_number: bool,
    /// See the kind.
    pub number: i32,
}

/// It gets the `context` that you have passed. It cannot use the terminal, which is being fed.
pub type EventCallback = Option<unsafe extern "C" fn(context: *mut c_void, event: *const Event)>;

/// Takes a program's output as `glasstty_terminal_feed` does, and calls `callback` for each event.
/// Use only one of the two on a terminal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_feed_with_events(
    terminal: *mut Terminal,
    bytes: *const u8,
    len: usize,
    consumed: *mut usize,
    callback: EventCallback,
    context: *mut c_void,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (mut terminal, bytes, consumed) =
            unsafe { (Terminal::borrow_mut(terminal)?, input(bytes, len)?, out(consumed)?) };
        let callback = callback.ok_or(Status::NullPointer)?;
        let Terminal { core, events } = &mut *terminal;
        let tell = |event: events::Event<'_>| {
            if let Some(event) = convert(event) {
                // SAFETY: the caller has given this function for this context.
                unsafe { callback(context, &event) };
            }
            Flow::Continue
        };
        let mut sink = events.sink(tell);
        let mut step = |bytes: &[u8]| {
            let taken = core.feed_with(bytes, &mut sink);
            if let Some(title) = core.take_restored_title() {
                let _never_pauses = tell(events::Event::Title(title));
            }
            taken
        };
        let mut taken = step(bytes)?;
        // Once some of the input is taken, replies that fill their buffer are no error.
        while let Some(rest @ [_, ..]) = bytes.get(taken..)
            && let Ok(more) = step(rest)
        {
            taken += more;
        }
        consumed.write(taken);
        Ok(())
    })
}

fn convert(event: events::Event<'_>) -> Option<Event> {
    use events::Event as Found;
    let (kind, text, name, number): (EventKind, &[u8], &str, Option<i32>) = match event {
        Found::Bell => (EventKind::Bell, b"", "", None),
        Found::Title(title) => (EventKind::Title, title.as_bytes(), "", None),
        Found::Clipboard { selections, data, .. } => (EventKind::Clipboard, data, selections, None),
        Found::Directory(uri) => (EventKind::Directory, uri.as_bytes(), "", None),
        Found::PromptStart => (EventKind::PromptStart, b"", "", None),
        Found::CommandStart => (EventKind::CommandStart, b"", "", None),
        Found::OutputStart => (EventKind::OutputStart, b"", "", None),
        Found::CommandEnd(status) => (EventKind::CommandEnd, b"", "", status),
        Found::Notification { title, body, .. } => {
            (EventKind::Notification, body.as_bytes(), title, None)
        }
        Found::Progress { state, percent, .. } => {
            (EventKind::Progress, b"", state.as_str(), percent.map(i32::from))
        }
        Found::Other(osc) => (EventKind::Other, osc, "", None),
        Found::Dropped => (EventKind::Dropped, b"", "", None),
        _ => return None,
    };
    Some(Event {
        kind,
        text: text.as_ptr().cast(),
        text_len: text.len(),
        name: name.as_ptr().cast(),
        name_len: name.len(),
        has_number: number.is_some(),
        number: number.unwrap_or(0),
    })
}
