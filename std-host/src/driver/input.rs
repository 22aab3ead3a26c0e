//! Types into the program. Each method first catches up, so as to encode for the current modes.
//!
//! Programs take what comes in one read for a paste, so each input waits until the last has been read.

use std::time::{Duration, Instant};

use glasstty::screen::{Key, Modifiers};

use super::reading::PAUSE;
use super::{Driver, Error, ErrorKind, keys};
use crate::pty::Signal;

/// Escape and the next key would read as Alt and that key, or as a sequence. Programs tell them
/// apart by time: with `ttimeoutlen=100`, its default, vim needs about 126 ms.
const ESCAPE_GAP: Duration = Duration::from_millis(250);
/// A program need not read its input at all, and Ctrl-C must still get through to it.
const READ_PATIENCE: Duration = Duration::from_secs(5);
/// Ink and others draw their prompt first, and then leave line mode. What is typed in between is
/// echoed, and reaches them as one line. Each wait in vain halves this, until raw mode does come.
const RAW_MODE_PATIENCE: Duration = Duration::from_millis(300);

/// What is known of the last input, and of how the program takes input.
#[derive(Default)]
pub(super) struct Typing {
    was_sent: bool,
    is_escape: bool,
    is_stopped: bool,
    /// How many waits for raw mode in a row have been in vain.
    line_mode_waits: u32,
    /// A wait has come after it, so the program may have drawn a new prompt.
    pub(super) is_before_a_wait: bool,
    /// False if there is none, or if it queues behind input that was waited for in vain.
    is_awaited: bool,
}

impl Driver {
    /// Types text, which must hold no control character.
    pub fn send_text(&mut self, text: &str) -> Result<(), Error> {
        if text.contains(char::is_control) {
            return Err(Error::new(
                ErrorKind::Invalid,
                "text must hold no control character; press keys, or paste",
            ));
        }
        self.prepare_input()?;
        let modes = self.screen().modes();
        let mut bytes = Vec::with_capacity(text.len());
        for character in text.chars() {
            bytes.extend_from_slice(&modes.encode_key(Key::Char(character), Modifiers::NONE));
        }
        Ok(self.session.write(&bytes)?)
    }

    /// Presses keys by name, in any case: `enter`, `tab`, `escape`, `backspace`, `delete`, `insert`,
    /// `space`, `up`, `down`, `left`, `right`, `home`, `end`, `pageup`, `pagedown`, `f1` to `f12`,
    /// `keypad0` to `keypad9`, and `keypad` with `enter`, `plus`, `minus`, `multiply`, `divide` or `decimal`.
    /// `ctrl+`, `alt+` and `shift+` go before those, or before a character.
    pub fn press(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Error> {
        let keys: Result<Vec<_>, _> =
            names.into_iter().map(|name| keys::parse(name.as_ref())).collect();
        let keys = keys.map_err(|cause| Error::new(ErrorKind::Invalid, cause))?;
        keys.into_iter().try_for_each(|(key, modifiers)| self.press_key(key, modifiers))
    }

    /// Presses one key. What follows Escape is sent after a gap. A modifier that the program cannot
    /// receive is [observed](Self::observations).
    pub fn press_key(&mut self, key: Key, modifiers: Modifiers) -> Result<(), Error> {
        self.prepare_input()?;
        let modes = self.screen().modes();
        let bytes = modes.encode_key(key, modifiers);
        for (name, others) in keys::without_each_modifier(key, modifiers) {
            if modes.encode_key(key, others) == bytes {
                let key = keys::name_of(key, modifiers);
                self.observe(format!("{key} was sent without {name}: the program has not asked for a keyboard protocol that tells it."));
            }
        }
        self.typing.is_escape = bytes.ends_with(b"\x1b");
        Ok(self.session.write(&bytes)?)
    }

    /// Pastes text, bracketed if the program asked for that.
    pub fn paste(&mut self, text: &str) -> Result<(), Error> {
        self.prepare_input()?;
        let bytes = Vec::from_iter(self.screen().modes().encode_paste(text)).concat();
        Ok(self.session.write(&bytes)?)
    }

    /// Sends bytes as they are, for what no other method can send.
    pub fn send_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.prepare_input()?;
        self.typing.is_escape = bytes.ends_with(b"\x1b");
        Ok(self.session.write(bytes)?)
    }

    /// Gives the terminal the focus, or takes it away. If the program has not asked to be told, that is [observed](Self::observations).
    pub fn focus(&mut self, is_focused: bool) -> Result<(), Error> {
        self.prepare_input()?;
        let report = self.screen().modes().encode_focus(is_focused);
        if report.is_empty() {
            self.observe("The program has not asked for focus events, so none was sent.".into());
        }
        Ok(self.session.write(&report)?)
    }

    /// Sends the program a signal by its name, such as `SIGUSR1`, once it has read its input. Its children get none.
    pub fn signal(&mut self, name: &str) -> Result<(), Error> {
        let signal = Signal::named(name).map_err(|cause| Error::new(ErrorKind::Invalid, cause))?;
        // A program that has been stopped reads nothing until it is continued.
        if !std::mem::replace(&mut self.typing.is_stopped, signal.stops()) {
            self.wait_until_read()?;
        }
        self.ensure_running()?;
        Ok(self.session.signal(signal)?)
    }

    /// Returns at once for a line that has not been ended, unless the terminal is in raw mode.
    pub(super) fn wait_until_read(&mut self) -> Result<(), Error> {
        let end = self.deadline().min(Instant::now() + READ_PATIENCE);
        while self.typing.is_awaited && self.session.has_unread_input() && !self.has_ended {
            self.typing.is_awaited = Instant::now() < end;
            self.pump(Instant::now() + PAUSE, end)?;
        }
        Ok(())
    }

    fn wait_for_raw_mode(&mut self) -> Result<(), Error> {
        let patience = RAW_MODE_PATIENCE / 2_u32.saturating_pow(self.typing.line_mode_waits);
        let end = self.deadline().min(self.last_output + patience);
        while !self.session.is_raw() && !self.has_ended && Instant::now() < end {
            self.pump(Instant::now() + PAUSE, end)?;
        }
        self.typing.line_mode_waits =
            if self.session.is_raw() { 0 } else { self.typing.line_mode_waits.saturating_add(1) };
        Ok(())
    }

    pub(super) fn prepare_input(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.typing.is_before_a_wait) || !self.typing.was_sent {
            self.wait_for_raw_mode()?;
        }
        self.wait_until_read()?;
        if std::mem::take(&mut self.typing.is_escape) {
            self.read_for(ESCAPE_GAP)?;
        }
        self.typing.is_awaited |= !self.typing.was_sent || !self.session.has_unread_input();
        self.typing.was_sent = true;
        self.ensure_running()?;
        self.meter.note_key();
        self.tap.iter_mut().for_each(|tap| tap.typed());
        Ok(())
    }

    /// It reads the output that is waiting first.
    fn ensure_running(&mut self) -> Result<(), Error> {
        self.read_waiting(self.deadline())?;
        match self.exit_status()? {
            Some(status) => {
                Err(self
                    .error(ErrorKind::Exited, format_args!("the program has exited ({status})")))
            }
            None => Ok(()),
        }
    }
}
