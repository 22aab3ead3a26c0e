//! Synchronized updates: a program marks the begin and the end of a frame, so that nobody sees half of it.
//!
//! There are two spellings, which may be mixed: setting and resetting mode 2026, and iTerm2's
//! `DCS = 1 s` and `DCS = 2 s`. Updates do not nest, so the first end closes the update. A full reset does too.

use core::time::Duration;

use super::Interpreter;
use super::Screen;
use super::observer::Act;
use crate::scanner::{Flow, StringStart};

/// How long to wait for the end of a synchronized update before [abandoning](Screen::abandon_update) it.
///
/// Other terminals wait about as long, or less. It is enough for a full screen of styled text at 115,200 baud.
pub const LONGEST_UPDATE: Duration = Duration::from_secs(1);

/// The private mode that is set during an update.
pub(crate) const UPDATE_MODE: u16 = 2026;

/// Reads iTerm2's spelling of a synchronized update, for a sink that has no screen to ask. The result is
/// `Some(true)` if this control string begins an update, and `Some(false)` if it ends one.
pub fn iterm2_update(start: StringStart<'_>) -> Option<bool> {
    let StringStart::Dcs(header) = start else { return None };
    match (header.private_marker(), header.intermediates(), header.final_byte(), header.values()) {
        (Some(b'='), [], b's', &[step @ (1 | 2)]) => Some(step == 1),
        _ => None,
    }
}

impl<S> Screen<S> {
    /// Ends a synchronized update that the program has left open for [`LONGEST_UPDATE`], as if its end had
    /// come. Outside an update this does nothing. An observer of the screen is told at its next call.
    pub fn abandon_update(&mut self) {
        self.state.modes.synchronized_output = false;
    }
}

impl Interpreter<'_> {
    /// Begins or ends an update. After an end the screen may pause, so that its caller can show the frame.
    pub(super) fn set_update(&mut self, is_open: bool) -> Flow {
        if self.state.options.ignores_updates {
            return Flow::Continue;
        }
        self.tell(Act::Update { is_open });
        let state = &mut *self.state;
        let has_ended = state.modes.synchronized_output && !is_open;
        state.modes.synchronized_output = is_open;
        if has_ended && state.options.answers_queries { Flow::Pause } else { Flow::Continue }
    }
}
