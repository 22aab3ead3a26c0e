//! Types our standard input into the command.

use std::time::{Duration, Instant};

use crate::pty::console::Keyboard;
use crate::pty::{Error, Session};

/// A terminal has no end of input, only a ^D for one read. So it is typed again this often.
const END_INTERVAL: Duration = Duration::from_millis(100);
const END_OF_INPUT: &[u8] = b"\x04";

pub(super) struct Input {
    /// `None` once it has ended.
    keyboard: Option<Keyboard>,
    last_typed: Instant,
}

impl Input {
    pub(super) fn new(is_attached: bool) -> Self {
        Self { keyboard: is_attached.then(Keyboard::new), last_typed: Instant::now() }
    }

    pub(super) fn forward(&mut self, session: &mut Session) -> Result<(), Error> {
        if session.has_pending_input() {
            return Ok(());
        }
        let mut buffer = [0; 64 << 10];
        let typed = match &mut self.keyboard {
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
            None => END_OF_INPUT,
        };
        self.last_typed = Instant::now();
        session.write(typed)
    }
}
