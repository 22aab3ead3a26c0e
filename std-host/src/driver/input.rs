//! Types into the program. Each method first catches up, so as to encode for the current modes.

use std::time::{Duration, Instant};

use glasstty::screen::{Key, Modifiers, MouseButton, MouseEvent, MouseTracking, Position};

use super::{Driver, Error, ErrorKind, keys};

/// Escape and the next key would read as Alt and that key, or as a sequence. Programs tell them
/// apart by time: vim's default is 100 ms.
const ESCAPE_GAP: Duration = Duration::from_millis(120);
/// The gap starts once the program has read the Escape, or after this long.
const ESCAPE_PATIENCE: Duration = Duration::from_secs(2);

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
        Ok(self.session.write(text.as_bytes())?)
    }

    /// Presses keys by name, in any case: `enter`, `tab`, `escape`, `backspace`, `delete`, `insert`,
    /// `space`, `up`, `down`, `left`, `right`, `home`, `end`, `pageup`, `pagedown`, `f1` to `f12`.
    /// `ctrl+`, `alt+` and `shift+` go before those, or before a character.
    pub fn press(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Error> {
        let keys: Result<Vec<_>, _> =
            names.into_iter().map(|name| keys::parse(name.as_ref())).collect();
        let keys = keys.map_err(|cause| Error::new(ErrorKind::Invalid, cause))?;
        keys.into_iter().try_for_each(|(key, modifiers)| self.press_key(key, modifiers))
    }

    /// Presses one key. What follows Escape is sent after a gap.
    pub fn press_key(&mut self, key: Key, modifiers: Modifiers) -> Result<(), Error> {
        self.prepare_input()?;
        let bytes = self.screen().modes().encode_key(key, modifiers);
        self.after_escape = bytes.ends_with(b"\x1b");
        Ok(self.session.write(&bytes)?)
    }

    /// Pastes text, bracketed if the program asked for that.
    pub fn paste(&mut self, text: &str) -> Result<(), Error> {
        self.prepare_input()?;
        let bytes = Vec::from_iter(self.screen().modes().encode_paste(text)).concat();
        Ok(self.session.write(&bytes)?)
    }

    /// Presses and releases the left button. It fails if the program has not asked for the mouse.
    pub fn click(&mut self, at: Position) -> Result<(), Error> {
        self.prepare_input()?;
        let (size, modes) = (self.screen().size(), self.screen().modes());
        self.ensure(
            at.row < size.rows && at.column < size.columns,
            "the place is outside the screen",
        )?;
        self.ensure(
            modes.mouse != MouseTracking::Off,
            "the program has not asked for mouse events",
        )?;
        let [press, release] = [MouseEvent::Press, MouseEvent::Release]
            .map(|event| modes.encode_mouse(event(MouseButton::Left), at, Modifiers::NONE));
        self.ensure(!press.is_empty(), "the program's mouse encoding cannot name that place")?;
        Ok(self.session.write(&[&*press, &*release].concat())?)
    }

    fn prepare_input(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.after_escape) {
            let patience = self.deadline().min(Instant::now() + ESCAPE_PATIENCE);
            while self.session.has_unread_input() && !self.has_ended && Instant::now() < patience {
                self.pump(Instant::now() + Duration::from_millis(1))?;
            }
            let end = Instant::now() + ESCAPE_GAP;
            while self.pump(end)? {}
        }
        self.catch_up()?;
        match self.exit_status()? {
            Some(status) => {
                Err(self
                    .error(ErrorKind::Exited, format_args!("the program has exited ({status})")))
            }
            None => Ok(()),
        }
    }
}
