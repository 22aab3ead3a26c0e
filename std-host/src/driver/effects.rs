//! What a program does to its terminal besides drawing: it writes to the clipboard, and changes settings.

use glasstty::events::{Event, Events};
use glasstty::scanner::{Flow, Scanner};
use glasstty::storage::CappedVec;

use super::page::composed;
use super::query::compile;
use super::{Driver, Error, ErrorKind};
use crate::run::Undo;

/// The longest OSC, in which a write to the clipboard is Base64.
const MAX_OSC_BYTES: usize = 16 << 20;
/// An error quotes no more of the clipboard than this.
const QUOTED_CHARS: usize = 200;

/// Follows the output that the screen takes.
pub(super) struct Effects {
    scanner: Scanner,
    events: Events<CappedVec>,
    /// The last write, or why there is none to look at.
    clipboard: Result<String, &'static str>,
    undo: Undo,
}

impl Effects {
    pub(super) fn new() -> Self {
        Self {
            scanner: Scanner::new(),
            events: Events::new(CappedVec::new(MAX_OSC_BYTES)),
            clipboard: Err("the program has not written to the clipboard (OSC 52)"),
            undo: Undo::new(),
        }
    }

    pub(super) fn watch(&mut self, output: &[u8]) {
        self.undo.watch(output);
        let receive = |event: Event<'_>| {
            match event {
                Event::Clipboard { data, .. } => {
                    let text = String::from_utf8(data.into());
                    self.clipboard =
                        text.map_err(|_| "the clipboard holds bytes that are not UTF-8");
                }
                Event::Dropped => {
                    self.clipboard =
                        Err("the last write to the clipboard was not Base64, or had over 16 MiB");
                }
                _ => {}
            }
            Flow::Continue
        };
        self.scanner.feed(output, &mut self.events.sink(receive));
    }
}

impl Driver {
    /// Catches up, and fails unless the program's last write to the clipboard (OSC 52) was exactly this text.
    pub fn assert_clipboard(&mut self, text: &str) -> Result<(), Error> {
        self.check_clipboard(&format!("{text:?}"), |copied| copied == text)
    }

    /// Catches up, and fails unless the last write to the clipboard has this [pattern](super::Query::pattern)
    /// in it. Unlike a pattern for the screen, it may match control characters.
    pub fn assert_clipboard_matches(&mut self, pattern: &str) -> Result<(), Error> {
        let regex = compile(pattern)?;
        self.check_clipboard(&format!("/{pattern}/"), |copied| regex.is_match(&composed(copied)))
    }

    /// Waits for the exit, and fails if the program has left the terminal changed. The error names each
    /// difference from a fresh terminal:
    ///
    /// - modes, such as the alternate screen, the mouse, bracketed paste and the keypad;
    /// - the scroll region, and the cursor's visibility and shape;
    /// - kitty's keyboard flags, on either screen, and modifyOtherKeys;
    /// - the palette and the other colours, and a style or a character set that is still on;
    /// - an open link, synchronized update or sequence;
    /// - raw mode, except on Windows, which does not show it.
    ///
    /// The title and the cursor's position may change.
    ///
    /// It does not ask how the program has ended, so a bad ending still fails the test.
    pub fn assert_terminal_restored(&mut self) -> Result<(), Error> {
        let _is_judged_later = self.wait_for_status()?;
        let changes = self.left_changed();
        let cause = format!("the program has left the terminal changed: {}", changes.join("; "));
        self.ensure(changes.is_empty(), cause).map_err(Error::for_good)
    }

    /// What differs from a fresh terminal, in words.
    pub(crate) fn left_changed(&mut self) -> Vec<String> {
        let mut changes = self.effects.undo.left_changed(self.last_screen());
        if self.program.session().is_raw() {
            changes.push("the line discipline is in raw mode".into());
        }
        changes
    }

    /// The start of the last write to the clipboard.
    pub(crate) fn clipboard_start(&self) -> Option<String> {
        let copied = self.effects.clipboard.as_ref().ok()?;
        let more = copied.chars().nth(QUOTED_CHARS).map(|_| '…');
        Some(copied.chars().take(QUOTED_CHARS).chain(more).collect())
    }

    fn check_clipboard(&mut self, wanted: &str, holds: impl Fn(&str) -> bool) -> Result<(), Error> {
        self.catch_up()?;
        let copied = self.effects.clipboard.as_ref();
        let copied = copied.map_err(|cause| self.error(ErrorKind::Mismatch, cause))?;
        let start = self.clipboard_start().unwrap_or_default();
        self.ensure(holds(copied), format_args!("the clipboard holds {start:?}, not {wanted}"))
    }
}
