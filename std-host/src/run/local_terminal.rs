//! Lets the person at this terminal see a command and type into it.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use glasstty::screen::Size;

use crate::pty::console::{self, Keyboard, RawMode};
use crate::run::Outlet;
use crate::run::Person;
use crate::run::Undo;

const LARGEST: u16 = 1000;

/// The terminal on standard input, in raw mode.
pub(crate) struct Seat {
    keys: Keys,
    display: Display,
}

pub(crate) struct Keys {
    keyboard: Keyboard,
    follows_size: bool,
    _raw_mode: RawMode,
}

/// When it is dropped, it switches off whatever the command has left on.
pub(crate) struct Display {
    out: Outlet,
    undo: Undo,
}

impl Seat {
    /// `None` without a terminal on standard input, and in a background job.
    pub(crate) fn find(follows_size: bool) -> Option<Self> {
        let raw_mode = io::stdin().is_terminal().then(|| RawMode::enter(false))?.ok()?;
        // Standard output may be a file for the findings.
        let out = match io::stdout().is_terminal() {
            true => Outlet::new(io::stdout()),
            false => Outlet::new(File::options().write(true).open("/dev/tty").ok()?),
        };
        let keys = Keys { keyboard: Keyboard::new(), follows_size, _raw_mode: raw_mode };
        Some(Self { keys, display: Display { out, undo: Undo::new() } })
    }

    pub(crate) fn size() -> Option<Size> {
        console::input_size()
            .map(|size| Size::new(size.rows.min(LARGEST), size.columns.min(LARGEST)))
    }

    /// Drop the display first, while its sequences are still passed on as they are.
    pub(crate) fn take(self) -> (Keys, Display) {
        (self.keys, self.display)
    }
}

impl Person for Keys {
    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>> {
        let mut buffer = [0; 4096];
        let len = self.keyboard.read(&mut buffer, Duration::ZERO)?.unwrap_or(0);
        typed.extend_from_slice(&buffer[..len]);
        Ok(Seat::size().filter(|_| self.follows_size))
    }
}

impl Display {
    pub(crate) fn show(&mut self, output: &[u8]) {
        self.undo.watch(output);
        let _the_findings_do_not_depend_on_it = self.out.write_all(output);
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let _terminal_may_be_gone = self.out.write_all(&self.undo.sequences());
    }
}

/// Turns a real terminal's answer about mode 2026 into "unknown".
pub(super) fn deny_updates(answers: &mut [u8]) {
    const ANSWER: &[u8] = b"\x1b[?2026;";
    for start in Vec::from_iter(memchr::memmem::find_iter(answers, ANSWER)) {
        if let [state @ b'1'..=b'4', b'$', ..] = &mut answers[start + ANSWER.len()..] {
            *state = b'0';
        }
    }
}
