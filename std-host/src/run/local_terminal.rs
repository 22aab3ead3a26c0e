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

/// Output of this size is part of a flood, and the caller may prepare more while the terminal takes it.
const FLOOD_BYTES: usize = 64 << 10;

/// The terminal on standard input, in raw mode. Dropping it switches off whatever the program has left on.
pub(crate) struct LocalTerminal {
    out: Outlet,
    undo: Undo,
    keyboard: Keyboard,
    follows_size: bool,
    denies_updates: bool,
    /// Whether what follows the program is to start on a line of its own.
    pub(crate) ends_line: bool,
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
        Some(Self { out, undo, keyboard, follows_size, denies_updates, ends_line: true, _raw_mode })
    }

    pub(crate) fn size(&self) -> Option<Size> {
        console::input_size()
            .map(|size| Size::new(size.rows.min(LARGEST), size.columns.min(LARGEST)))
    }

    pub(crate) fn show(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.undo.watch(bytes);
        if bytes.len() < FLOOD_BYTES {
            self.out.write_all(bytes)
        } else {
            self.out.begin_write(bytes)
        }
    }

    /// Adds what comes within `wait` to `typed`, and returns whether the terminal is still there.
    pub(crate) fn read(&mut self, typed: &mut Vec<u8>, wait: Duration) -> io::Result<bool> {
        let mut buffer = [0; 4096];
        let len = self.keyboard.read(&mut buffer, wait)?;
        typed.extend_from_slice(&buffer[..len.unwrap_or(0)]);
        Ok(len != Some(0))
    }
}

impl Observer for LocalTerminal {
    fn observe(&mut self, event: Event<'_>, _: Instant) -> io::Result<()> {
        if let Event::Output(bytes) = event {
            let _the_findings_do_not_depend_on_it = self.show(bytes);
        }
        Ok(())
    }

    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>> {
        self.read(typed, Duration::ZERO)?;
        if self.denies_updates {
            deny_updates(typed);
        }
        Ok(self.size().filter(|_| self.follows_size))
    }
}

impl Drop for LocalTerminal {
    fn drop(&mut self) {
        let sequences = self.undo.sequences();
        let without_line_end = sequences.strip_suffix(b"\r\n").filter(|_| !self.ends_line);
        let written = self.out.write_all(without_line_end.unwrap_or(&sequences));
        let _terminal_may_be_gone = written.and_then(|()| self.out.flush());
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
