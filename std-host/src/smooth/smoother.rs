//! Decides when a frame is whole, and keeps the user's terminal in step with the program's screen.

use std::mem;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use glasstty::scanner::Scanner;
use glasstty::screen::{LONGEST_UPDATE, Mirror, Options, Position, Relay, Screen, Size};
use glasstty::storage::CappedVec;
use memchr::memmem;
use regex::bytes::Regex;

use super::history::Output;
use super::requests::Requests;
use super::terminal::Terminal;
use crate::pty::console;
use crate::report::HeapScreen;

/// A frame ends after this much quiet, or this long after its first byte.
const QUIET: Duration = Duration::from_millis(2);
const LONGEST_FRAME: Duration = Duration::from_millis(40);
/// How long a frame that takes ink away waits for the ink to come back.
const HOLD: Duration = Duration::from_millis(150);
/// After this much quiet, a program is taken to have printed all its history again.
const REST: Duration = Duration::from_secs(1);
/// A frame of this size goes out even if it is not whole, which bounds the memory under a flood.
const MAX_FRAME_BYTES: usize = 256 << 10;
/// Enter, and Ctrl-L.
const CLEARING_KEYS: [u8; 2] = [b'\r', 0x0C];

/// A full reset, or a clear of the screen and any wipe after it.
static CLEAR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1bc|(\x1b\[H\x1b\[[02]?J|\x1b\[2J)(\x1b\[3J)?").expect("the pattern is valid")
});

pub(super) struct Smoother {
    terminal: Terminal,
    scanner: Scanner,
    screen: HeapScreen,
    requests: Requests,
    output: Output,
    last_output: Instant,
    /// When the first output came that has not been shown, when the open update began, and since when ink is held.
    unshown_since: Option<Instant>,
    update_since: Option<Instant>,
    held_since: Option<Instant>,
    /// The terminal may yet answer a query, and that must reach the program before any later answer of ours.
    owes_answers: bool,
    /// The terminal has changed its normal buffer by itself, while the alternate one was shown.
    is_normal_unknown: bool,
    /// Whether the next clear is to be passed on as one. Many terminals then keep the screen in their
    /// scrollback, which is wanted if the user has asked for the clear, or the screen has their own text.
    passes_clear: bool,
    has_cleared: bool,
}

impl Smoother {
    pub(super) fn new(terminal: Terminal) -> Result<Self> {
        let size = console::size().unwrap_or_default();
        let mut smoother = Self {
            terminal,
            scanner: Scanner::new(),
            screen: Screen::on_heap(size, Options::XTERM.with_query_answers()),
            requests: Requests::default(),
            output: Output::new(),
            last_output: Instant::now(),
            unshown_since: None,
            update_since: None,
            held_since: None,
            owes_answers: false,
            is_normal_unknown: false,
            passes_clear: false,
            has_cleared: false,
        };
        smoother.take_over(false)?;
        smoother.passes_clear = smoother.screen.cursor().row > 0;
        smoother.output.has_other_rows = smoother.passes_clear;
        Ok(smoother)
    }

    pub(super) fn size(&self) -> Size {
        self.screen.size()
    }

    pub(super) fn has_lost_terminal(&self) -> bool {
        self.terminal.is_gone()
    }

    /// The keys and the answers for the program.
    pub(super) fn take_input(&mut self) -> Vec<u8> {
        mem::take(&mut self.terminal.input)
    }

    /// When a frame is due, unless more output comes.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let frame_end =
            self.unshown_since.map(|since| (self.last_output + QUIET).min(since + LONGEST_FRAME));
        let rest = self.output.holds_replay().then_some(self.last_output + REST);
        let due = [frame_end, self.held_since.map(|since| since + HOLD), rest]
            .into_iter()
            .flatten()
            .min();
        self.update_since.map(|since| since + LONGEST_UPDATE).or(due)
    }

    /// Follows the terminal's size, takes its keys if there is room for them, and shows a frame that is due.
    pub(super) fn poll(&mut self, takes_keys: bool) -> Result<()> {
        if takes_keys {
            self.terminal.read(Duration::ZERO)?;
            self.passes_clear |=
                matches!(self.terminal.input[..], [key] if CLEARING_KEYS.contains(&key));
        }
        if let Some(size) = console::size().filter(|&size| size != self.size()) {
            self.settle()?;
            self.resize(size)?;
            self.take_over(true)?;
        }
        if self.deadline().is_none_or(|deadline| Instant::now() < deadline) {
            return Ok(());
        } else if self.last_output.elapsed() >= REST {
            self.output.pass_replay_on()?;
        }
        self.screen.abandon_update();
        self.update_since = None;
        self.end_frame()
    }

    pub(super) fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        let mut fed = 0;
        for clear in CLEAR.find_iter(bytes) {
            self.interpret(&bytes[fed..clear.start()])?;
            fed = clear.start();
            if clear.as_bytes() == b"\x1bc" && (self.passes_clear || self.output.has_rows()) {
                self.output.pass_replay_on()?;
                self.pass_clear_on()?;
                self.output.reset();
            } else if self.passes_clear
                && !self.screen.is_alternate()
                // A wipe would take the screen out of the scrollback again.
                && !clear.as_bytes().ends_with(b"3J")
            {
                self.pass_clear_on()?;
                self.output.has_other_rows = true;
            }
        }
        self.interpret(&bytes[fed..])
    }

    /// Shows all that is held back.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.output.pass_replay_on()?;
        self.show()
    }

    /// Gives the terminal back for as long as `stop` takes.
    pub(super) fn suspend(&mut self, stop: impl FnOnce()) -> Result<()> {
        self.settle()?;
        self.terminal = Terminal::default();
        stop();
        self.terminal = Terminal::wait_for_foreground().unwrap_or_default();
        self.resize(console::size().unwrap_or(self.size()))?;
        self.output.mirror = Mirror::new(CappedVec::new(usize::MAX));
        self.take_over(false)?;
        self.show()
    }

    fn resize(&mut self, size: Size) -> Result<()> {
        self.screen.resize(size, &mut ())?;
        // A program that has asked for reports of the size gets those of the terminal.
        self.screen.consume_replies(usize::MAX);
        Ok(())
    }

    fn pass_clear_on(&mut self) -> Result<()> {
        self.has_cleared = true;
        self.passes_clear = false;
        self.draw()?;
        Ok(self.output.mirror.write_clear(&mut self.output.frame)?)
    }

    fn interpret(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            let mut taken = Ok(());
            let mut relay = Relay(|row| taken = taken.and_then(|()| self.output.push(row)));
            let screen = self.screen.sink(&mut relay)?;
            bytes = &bytes[self.scanner.feed(bytes, &mut (screen, &mut self.requests))..];
            taken?;
            if mem::take(&mut self.requests.has_wiped) && !self.screen.is_alternate() {
                self.output.wipe()?;
            }
            self.last_output = Instant::now();
            self.unshown_since.get_or_insert(self.last_output);
            let has_switched = mem::take(&mut self.requests.has_switched);
            // A reset ends the alternate buffer too, but nothing of the normal one outlasts that.
            if !self.screen.is_alternate() && mem::take(&mut self.is_normal_unknown) && has_switched
            {
                self.terminal.write(b"\x1b[?1049l")?;
                self.take_over(true)?;
            }
            let is_in_update = self.screen.modes().synchronized_output;
            self.update_since = is_in_update.then(|| self.update_since.unwrap_or(self.last_output));
            self.answer()?;
            // The screen pauses at the end of an update. One that this read replaces need not be shown.
            let is_whole = mem::take(&mut self.requests.has_ended_update) && !is_in_update;
            if self.output.frame.len() + self.requests.bytes.len() > MAX_FRAME_BYTES {
                self.show()?;
            } else if is_whole && memmem::find(bytes, b"\x1b[?2026l").is_none() {
                self.end_frame()?;
            }
        }
        Ok(())
    }

    /// Has the query that the screen has stopped at answered, by the terminal or by the screen.
    fn answer(&mut self) -> Result<()> {
        let mut answer = Vec::new();
        while let reply @ [_, ..] = self.screen.replies() {
            answer.extend_from_slice(reply);
            self.screen.consume_replies(usize::MAX);
        }
        if mem::take(&mut self.requests.has_query) {
            self.owes_answers = true;
            // The answer may depend on a mode that only the frame sets.
            let is_midway = self.update_since.is_some() || self.held_since.is_some();
            return if is_midway {
                Ok(self.terminal.write(&mem::take(&mut self.requests.bytes))?)
            } else {
                self.show()
            };
        } else if !answer.is_empty() && mem::take(&mut self.owes_answers) {
            self.terminal.ask_position()?;
        }
        self.terminal.input.extend(answer);
        Ok(())
    }

    /// Shows the frame, unless it takes ink away that may yet come back.
    fn end_frame(&mut self) -> Result<()> {
        let is_blank = || self.screen.rows().all(|row| row.runs().next().is_none());
        if ((self.has_cleared && is_blank()) || self.output.mirror.loses_ink(&self.screen))
            && self.held_since.get_or_insert_with(Instant::now).elapsed() < HOLD
        {
            self.unshown_since = None;
            return Ok(());
        }
        self.show()
    }

    fn draw(&mut self) -> Result<()> {
        Ok(self.output.mirror.write_diff(&self.screen, &mut self.output.frame)?)
    }

    fn show(&mut self) -> Result<()> {
        self.draw()?;
        self.unshown_since = None;
        self.held_since = None;
        self.has_cleared = false;
        let (frame, requests) = (self.output.frame.as_bytes(), mem::take(&mut self.requests.bytes));
        if !frame.is_empty() {
            self.terminal.write(&[b"\x1b[?2026h", frame, b"\x1b[?2026l", &requests].concat())?;
        } else if !requests.is_empty() {
            self.terminal.write(&requests)?;
        }
        self.output.frame.clear();
        Ok(())
    }

    /// Goes on from whatever the terminal shows: text up to its cursor, or on its whole screen. After a
    /// resize that is the only way to know, since each terminal lays out its rows again in its own way.
    fn take_over(&mut self, is_all_text: bool) -> Result<()> {
        self.output.has_other_rows = true;
        self.is_normal_unknown = self.screen.is_alternate();
        if self.is_normal_unknown {
            return self.show();
        }
        let cursor = self.terminal.locate(self.size())?;
        let end = if is_all_text { Position::new(self.size().rows, 0) } else { cursor };
        Ok(self.output.mirror.take_over(&mut self.screen, cursor, end)?)
    }
}
