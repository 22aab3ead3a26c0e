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
/// How long a look at the screen straight after input waits for the program's answer to be complete.
const EFFECT_PATIENCE: Duration = Duration::from_millis(250);
/// An answer is taken to be complete when the output pauses this long.
const EFFECT_PAUSE: Duration = Duration::from_millis(30);
/// In line mode the system silently drops what a line has beyond this many bytes.
const MAX_LINE_BYTES: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };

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
    /// Whether no look at the screen has waited for its effect yet.
    is_fresh: bool,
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
        let modes = self.last_screen().modes();
        let mut bytes = Vec::with_capacity(text.len());
        for character in text.chars() {
            bytes.extend_from_slice(&modes.encode_key(Key::Char(character), Modifiers::NONE));
        }
        self.send(&bytes)
    }

    /// Presses keys by name, in any case: `enter`, `tab`, `escape`, `backspace`, `delete`, `insert`,
    /// `space`, `up`, `down`, `left`, `right`, `home`, `end`, `pageup`, `pagedown`, `f1` to `f12`,
    /// `keypad0` to `keypad9`, and `keypad` with `enter`, `plus`, `minus`, `multiply`, `divide` or `decimal`.
    /// A single character, such as `q`, `Q` or `?`, is a key too. `ctrl+`, `alt+`, `shift+` and `super+` go before any of them.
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
        let modes = self.last_screen().modes();
        let bytes = modes.encode_key(key, modifiers);
        for (name, other_key, others) in keys::without_each_modifier(key, modifiers) {
            if modes.encode_key(other_key, others) == bytes {
                let key = keys::name_of(key, modifiers);
                self.observe(format!("{key} was sent without {name}: the program has not asked for a keyboard protocol that tells it."));
            }
        }
        self.typing.is_escape = bytes.ends_with(b"\x1b");
        self.send(&bytes)?;
        // Under a keyboard protocol Ctrl-C is a sequence, but it means what its byte does.
        if let (Key::Char(character @ ('c' | '\\')), Modifiers::CONTROL) = (key, modifiers) {
            self.ending.note_sent(signal_of(character as u8 & 0x1F));
        }
        Ok(())
    }

    /// Pastes text, bracketed if the program asked for that.
    pub fn paste(&mut self, text: &str) -> Result<(), Error> {
        self.prepare_input()?;
        let bytes = Vec::from_iter(self.last_screen().modes().encode_paste(text)).concat();
        self.send(&bytes)
    }

    /// Sends bytes as they are, for what no other method can send.
    pub fn send_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.prepare_input()?;
        self.typing.is_escape = bytes.ends_with(b"\x1b");
        let is_by_a_person = !bytes.is_empty() && self.program.meter.is_by_a_person(bytes);
        if is_by_a_person { self.send(bytes) } else { self.write(bytes) }
    }

    /// Gives the terminal the focus, or takes it away. If the program has not asked to be told, that is [observed](Self::observations).
    pub fn focus(&mut self, is_focused: bool) -> Result<(), Error> {
        self.prepare_input()?;
        let report = self.last_screen().modes().encode_focus(is_focused);
        if report.is_empty() {
            self.observe("The program has not asked for focus events, so none was sent.".into());
        }
        self.write(&report)
    }

    /// Sends the program a signal by its name, such as `SIGUSR1`, once it has read its input. Its children get none.
    pub fn signal(&mut self, name: &str) -> Result<(), Error> {
        let signal = Signal::named(name).map_err(|cause| Error::new(ErrorKind::Invalid, cause))?;
        // A program that has been stopped reads nothing until it is continued.
        if !std::mem::replace(&mut self.typing.is_stopped, signal.stops()) {
            self.wait_until_read()?;
        }
        self.ensure_running()?;
        self.ending.note_sent(Some(&signal.name()));
        Ok(self.program.session().signal(signal)?)
    }

    /// Sends a person's input, which excuses the redraw that follows.
    pub(super) fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.program.note_key()?;
        self.write(bytes)
    }

    /// Writes input that [`prepare_input`](Self::prepare_input) has made way for.
    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let takes_lines = cfg!(unix) && !self.program.session().is_raw();
        let mut lines = bytes.split(|byte| b"\r\n".contains(byte));
        self.ensure(
            !takes_lines || lines.all(|line| line.len() <= MAX_LINE_BYTES),
            format_args!(
                "the terminal is in line mode, and would cut a line at {MAX_LINE_BYTES} bytes"
            ),
        )?;
        self.program.session().write(bytes)?;
        self.program.response.note_input(if takes_lines { bytes } else { &[] });
        self.ending.note_sent(bytes.last().copied().and_then(signal_of));
        self.typing.is_fresh = true;
        Ok(())
    }

    /// Lets the program answer the last input, unless a wait has already seen it do so.
    pub(super) fn wait_for_effect(&mut self) -> Result<(), Error> {
        let was_seen = self.typing.is_before_a_wait && !self.program.response.is_due;
        if !std::mem::take(&mut self.typing.is_fresh) || was_seen || self.typing.is_stopped {
            return Ok(());
        }
        self.wait_until_read()?;
        let end = self.deadline().min(Instant::now() + EFFECT_PATIENCE);
        while self.program.response.is_due && self.pump(end, end)? {}
        while self.pump(end.min(Instant::now() + EFFECT_PAUSE), end)? {}
        Ok(())
    }

    /// Returns at once for a line that has not been ended, unless the terminal is in raw mode.
    pub(super) fn wait_until_read(&mut self) -> Result<(), Error> {
        let end = self.deadline().min(Instant::now() + READ_PATIENCE);
        while self.typing.is_awaited
            && self.program.session().has_unread_input()
            && !self.program.has_ended
        {
            self.typing.is_awaited = Instant::now() < end;
            self.pump(Instant::now() + PAUSE, end)?;
        }
        Ok(())
    }

    fn wait_for_raw_mode(&mut self) -> Result<(), Error> {
        let patience = RAW_MODE_PATIENCE / 2_u32.saturating_pow(self.typing.line_mode_waits);
        let end = self.deadline().min(self.program.last_output + patience);
        while !self.program.session().is_raw() && !self.program.has_ended && Instant::now() < end {
            self.pump(Instant::now() + PAUSE, end)?;
        }
        self.typing.line_mode_waits = if self.program.session().is_raw() {
            0
        } else {
            self.typing.line_mode_waits.saturating_add(1)
        };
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
        self.typing.is_awaited |=
            !self.typing.was_sent || !self.program.session().has_unread_input();
        self.typing.was_sent = true;
        self.ensure_running()
    }

    /// It reads the output that is waiting first.
    fn ensure_running(&mut self) -> Result<(), Error> {
        self.read_waiting(self.deadline())?;
        self.held_error.take().map_or(Ok(()), Err)?;
        match self.peek_status()? {
            Some(status) => Err(self.exited(format_args!("the program has exited ({status})"))),
            None => Ok(()),
        }
    }
}

/// The signal that a terminal makes of this byte.
fn signal_of(byte: u8) -> Option<&'static str> {
    match byte {
        0x03 => Some("SIGINT"),
        0x1C => Some("SIGQUIT"),
        _ => None,
    }
}
