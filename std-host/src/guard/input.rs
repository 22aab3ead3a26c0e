//! Types our standard input into the command.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::pty::console::Keyboard;
use crate::pty::{Error, Session};

/// A terminal has no end of input, only a ^D for one read. So it is typed again this often.
const END_INTERVAL: Duration = Duration::from_millis(100);
/// After some text, ^D ends no input: it only hands the command the line so far.
const CTRL_D: u8 = 0x04;
/// A terminal that is not in raw mode drops what a line has beyond 4,096 bytes, or 1,024 on macOS.
const MAX_LINE_BYTES: usize = if cfg!(target_os = "linux") { 4000 } else { 1000 };
/// Line ends, and the keys that empty the line: ^C, ^D, ^U, ^Z and ^\.
const NEW_LINE_KEYS: &[u8] = b"\n\r\x03\x04\x15\x1a\x1c";
/// The time that a command has to choose raw mode, where it would read the ^D of a long line as text.
const START_TIME: Duration = Duration::from_millis(500);

pub(super) struct Input {
    /// `None` once it has ended.
    keyboard: Option<Keyboard>,
    /// `None` where a person's keys come one by one, and are passed on as they are.
    lines: Option<Lines>,
    last_typed: Instant,
}

/// Piped text on its way into a terminal.
struct Lines {
    waiting: VecDeque<u8>,
    line_len: usize,
    is_after_cr: bool,
    began: Instant,
}

impl Input {
    pub(super) fn new(is_attached: bool, comes_by_key: bool) -> Self {
        let began = Instant::now();
        let lines = Lines { waiting: VecDeque::new(), line_len: 0, is_after_cr: false, began };
        let keyboard = is_attached.then(Keyboard::new);
        Self { keyboard, lines: (!comes_by_key).then_some(lines), last_typed: began }
    }

    pub(super) fn forward(&mut self, session: &mut Session) -> Result<(), Error> {
        if session.has_pending_input() {
            return Ok(());
        }
        let mut buffer = [0; 64 << 10];
        let is_waiting = self.lines.as_ref().is_some_and(|lines| !lines.waiting.is_empty());
        let typed = match &mut self.keyboard {
            _ if is_waiting => &[][..],
            Some(keyboard) => {
                match keyboard.read(&mut buffer, Duration::ZERO).map_err(Error::Io)? {
                    None => return Ok(()),
                    Some(0) => {
                        self.keyboard = None;
                        return Ok(());
                    }
                    Some(len) => &buffer[..len],
                }
            }
            None if self.last_typed.elapsed() < END_INTERVAL => return Ok(()),
            None if session.has_unread_input() => &[],
            None => &[CTRL_D],
        };
        self.last_typed = Instant::now();
        match &mut self.lines {
            Some(lines) => {
                lines.waiting.extend(typed);
                session.write(&lines.take_keys(cfg!(unix) && !session.is_raw()))
            }
            None => session.write(typed),
        }
    }
}

impl Lines {
    /// The keys for as much of the waiting text as can be typed now.
    fn take_keys(&mut self, has_line_limit: bool) -> Vec<u8> {
        let mut keys = Vec::new();
        while let Some(&byte) = self.waiting.front() {
            if !has_line_limit || NEW_LINE_KEYS.contains(&byte) {
                self.line_len = 0;
            } else if self.line_len < MAX_LINE_BYTES {
                self.line_len += 1;
            } else if self.began.elapsed() < START_TIME {
                break;
            } else {
                keys.push(CTRL_D);
                self.line_len = 1;
            }
            // CR is the Enter key, so the LF of a CR LF would end a second line.
            if !(self.is_after_cr && byte == b'\n') {
                keys.push(byte);
            }
            self.is_after_cr = byte == b'\r';
            self.waiting.pop_front();
        }
        keys
    }
}
