//! The terminal that this process runs in, where a person sees the program and types into it.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use glasstty::screen::Size;
use memchr::memmem;

use super::LARGEST;
use super::event::{Event, Observer};
use super::outlet::Outlet;
use super::undo::Undo;
use crate::pty::console::{self, Keyboard, RawMode};

/// The terminal on standard input, in raw mode. Dropping it switches off whatever the program has left on.
pub(crate) struct LocalTerminal {
    out: Outlet,
    undo: Undo,
    keyboard: Keyboard,
    follows_size: bool,
    denies_updates: bool,
    _raw_mode: RawMode,
}

impl LocalTerminal {
    /// `None` without a terminal on standard input, and in a background job.
    pub(crate) fn find(follows_size: bool, denies_updates: bool) -> Option<Self> {
        let _raw_mode = io::stdin().is_terminal().then(|| RawMode::enter(false))?.ok()?;
        // Standard output may be a file for the findings.
        let out = match io::stdout().is_terminal() {
            true => Outlet::new(io::stdout()),
            false => Outlet::new(File::options().write(true).open("/dev/tty").ok()?),
        };
        let (undo, keyboard) = (Undo::new(), Keyboard::new());
        Some(Self { out, undo, keyboard, follows_size, denies_updates, _raw_mode })
    }

    pub(crate) fn size(&self) -> Option<Size> {
        console::input_size()
            .map(|size| Size::new(size.rows.min(LARGEST), size.columns.min(LARGEST)))
    }
}

impl Observer for LocalTerminal {
    fn observe(&mut self, event: Event<'_>, _: Instant) -> io::Result<()> {
        if let Event::Output(bytes) = event {
            self.undo.watch(bytes);
            let _the_findings_do_not_depend_on_it = self.out.write_all(bytes);
        }
        Ok(())
    }

    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>> {
        let mut buffer = [0; 4096];
        let len = self.keyboard.read(&mut buffer, Duration::ZERO)?.unwrap_or(0);
        typed.extend_from_slice(&buffer[..len]);
        if self.denies_updates {
            deny_updates(typed);
        }
        Ok(self.size().filter(|_| self.follows_size))
    }
}

impl Drop for LocalTerminal {
    fn drop(&mut self) {
        let _terminal_may_be_gone = self.out.write_all(&self.undo.sequences());
    }
}

/// Turns the answer about mode 2026 into "unknown". Unlike our screen, a real terminal cannot be told to say that.
fn deny_updates(answers: &mut [u8]) {
    const ANSWER: &[u8] = b"\x1b[?2026;";
    for start in Vec::from_iter(memmem::find_iter(answers, ANSWER)) {
        if let [state @ b'1'..=b'4', b'$', ..] = &mut answers[start + ANSWER.len()..] {
            *state = b'0';
        }
    }
}
