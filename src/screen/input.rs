//! What a terminal sends for keys, pastes, the mouse and focus, as xterm does in the current modes.

use core::ops::{BitOr, Deref};

use super::{Modes, MouseTracking, Position};
use crate::decimal;

/// A key.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// use glasstty::screen::{Key, Modifiers};
///
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// Scanner::new().feed(b"\x1b[?1h", &mut screen.sink(&mut ())?);
/// assert_eq!(&*screen.modes().encode_key(Key::Home, Modifiers::NONE), b"\x1bOH");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are those on the keys")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Key {
    /// A key that types this character, with Shift already applied.
    Char(char),
    Enter,
    Tab,
    Backspace,
    Escape,
    Up,
    Down,
    Right,
    Left,
    Home,
    End,
    Insert,
    Delete,
    PageUp,
    PageDown,
    /// F1 to F12. Any other number sends nothing.
    Function(u8),
}

/// The modifier keys that are held. Combine them with `|`.
///
/// ```
/// # use glasstty::screen::{Cell, Options, Screen, Size};
/// use glasstty::screen::{Key, Modifiers};
///
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// let held = Modifiers::CONTROL | Modifiers::SHIFT;
/// assert_eq!(&*screen.modes().encode_key(Key::Left, held), b"\x1b[1;6D");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Modifiers(u8);

#[expect(missing_docs, reason = "the names are those on the keys")]
impl Modifiers {
    pub const NONE: Self = Self(0);
    pub const SHIFT: Self = Self(1);
    pub const ALT: Self = Self(2);
    pub const CONTROL: Self = Self(4);

    fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A mouse button.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// use glasstty::screen::{Modifiers, MouseButton, MouseEvent, Position};
///
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// Scanner::new().feed(b"\x1b[?1000;1006h", &mut screen.sink(&mut ())?);
/// let (press, at) = (MouseEvent::Press(MouseButton::Right), Position::new(0, 4));
/// assert_eq!(&*screen.modes().encode_mouse(press, at, Modifiers::NONE), b"\x1b[<2;5;1M");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum MouseButton {
    Left,
    Middle,
    Right,
}

/// Something that the mouse does.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// use glasstty::screen::{Modifiers, MouseEvent, Position};
///
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// Scanner::new().feed(b"\x1b[?1000h", &mut screen.sink(&mut ())?);
/// let encode = |event| screen.modes().encode_mouse(event, Position::new(0, 0), Modifiers::NONE);
/// assert!(encode(MouseEvent::Move).is_empty() && !encode(MouseEvent::ScrollUp).is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum MouseEvent {
    /// A button goes down.
    Press(MouseButton),
    /// It comes up.
    Release(MouseButton),
    /// The mouse moves while it is down.
    Drag(MouseButton),
    /// The mouse moves with no button down.
    Move,
    /// The wheel turns away from the user.
    ScrollUp,
    /// It turns towards the user.
    ScrollDown,
}

/// A few bytes to send to the program. It derefs to them, and may be empty.
///
/// ```
/// # use glasstty::screen::{Cell, Options, Screen, Size};
/// use glasstty::screen::{Key, Modifiers};
///
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// let mut pty = Vec::new();
/// pty.extend_from_slice(&screen.modes().encode_key(Key::Char('c'), Modifiers::CONTROL));
/// assert_eq!(pty, [0x03]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EncodedInput(heapless::Vec<u8, 32, u8>);

impl Deref for EncodedInput {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl EncodedInput {
    /// `pattern` with each `#` replaced by the next of `numbers`.
    #[inline(never)]
    pub(super) fn format(pattern: &[u8], numbers: &[u32]) -> Self {
        let (mut encoded, mut numbers) = (Self::default(), numbers.iter());
        for byte in pattern {
            match (byte, numbers.as_slice()) {
                (b'#', [number, ..]) => {
                    encoded.push(decimal::format((*number).into(), &mut [0; 10]).as_bytes());
                    numbers.next();
                }
                _ => encoded.push(&[*byte]),
            }
        }
        encoded
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        let _always_fits = self.0.extend_from_slice(bytes);
    }
}

impl Modes {
    /// The bytes for a key. Send a lone Escape by itself: what follows it at once reads as Alt.
    ///
    /// ```
    /// use glasstty::scanner::Scanner;
    /// use glasstty::screen::{Cell, Key, Modifiers, Options, Screen, Size};
    ///
    /// let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
    /// assert_eq!(&*screen.modes().encode_key(Key::Up, Modifiers::NONE), b"\x1b[A");
    /// Scanner::new().feed(b"\x1b[?1h", &mut screen.sink(&mut ())?);
    /// assert_eq!(&*screen.modes().encode_key(Key::Up, Modifiers::NONE), b"\x1bOA");
    /// # Ok::<(), glasstty::screen::ScreenError>(())
    /// ```
    pub fn encode_key(&self, key: Key, modifiers: Modifiers) -> EncodedInput {
        let modifier = u32::from(modifiers.0) + 1;
        let lettered = |letter: u8, application: bool| match modifiers {
            Modifiers::NONE => {
                EncodedInput::format(&[0x1B, if application { b'O' } else { b'[' }, letter], &[])
            }
            _ => EncodedInput::format(&[0x1B, b'[', b'1', b';', b'#', letter], &[modifier]),
        };
        let numbered = |number: u8| match modifiers {
            Modifiers::NONE => EncodedInput::format(b"\x1b[#~", &[number.into()]),
            _ => EncodedInput::format(b"\x1b[#;#~", &[number.into(), modifier]),
        };
        let typed = |text: &[u8]| {
            let mut encoded = EncodedInput::default();
            encoded.push(if modifiers.has(Modifiers::ALT) { b"\x1b" } else { b"" });
            encoded.push(text);
            encoded
        };
        let control = modifiers.has(Modifiers::CONTROL);
        match key {
            Key::Char(character) => {
                let character =
                    control_character(character).filter(|_| control).unwrap_or(character);
                typed(character.encode_utf8(&mut [0; 4]).as_bytes())
            }
            Key::Enter => typed(if self.newline { b"\r\n" } else { b"\r" }),
            Key::Tab => typed(if modifiers.has(Modifiers::SHIFT) { b"\x1b[Z" } else { b"\t" }),
            Key::Backspace => typed(if control { b"\x08" } else { b"\x7f" }),
            Key::Escape => typed(b"\x1b"),
            Key::Up => lettered(b'A', self.application_cursor_keys),
            Key::Down => lettered(b'B', self.application_cursor_keys),
            Key::Right => lettered(b'C', self.application_cursor_keys),
            Key::Left => lettered(b'D', self.application_cursor_keys),
            Key::Home => lettered(b'H', self.application_cursor_keys),
            Key::End => lettered(b'F', self.application_cursor_keys),
            Key::Insert => numbered(2),
            Key::Delete => numbered(3),
            Key::PageUp => numbered(5),
            Key::PageDown => numbered(6),
            Key::Function(number @ 1..=4) => lettered(b'O' + number, true),
            Key::Function(number @ 5..=12) => {
                numbered([15, 17, 18, 19, 20, 21, 23, 24][usize::from(number - 5)])
            }
            Key::Function(_) => EncodedInput::default(),
        }
    }

    /// The pieces to send for pasted text, in brackets if the program asked for them.
    ///
    /// Line breaks become CR, as if typed. Other controls but tab are left out, so that the text
    /// can neither end the paste nor interrupt the program.
    pub fn encode_paste<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let is_special = |character: char| character.is_control() && character != '\t';
        let mut after_return = false;
        let pieces = text.split_inclusive(is_special).flat_map(move |piece| {
            let is_break = piece.ends_with(['\r', '\n']) && !(after_return && piece == "\n");
            after_return = piece.ends_with('\r');
            [piece.trim_end_matches(is_special), if is_break { "\r" } else { "" }]
        });
        let [open, close] = if self.bracketed_paste { ["\x1b[200~", "\x1b[201~"] } else { [""; 2] };
        [open]
            .into_iter()
            .chain(pieces)
            .chain([close])
            .filter(|piece| !piece.is_empty())
            .map(str::as_bytes)
    }

    /// The bytes for a mouse event: none if the program did not ask for it, or if it asked for the
    /// old encoding and the position is beyond its 223 rows or columns.
    pub fn encode_mouse(
        &self,
        event: MouseEvent,
        at: Position,
        modifiers: Modifiers,
    ) -> EncodedInput {
        let (code, needs) = match event {
            MouseEvent::Press(button) => (button as u32, MouseTracking::Presses),
            MouseEvent::Release(button) if self.sgr_mouse => (button as u32, MouseTracking::Clicks),
            MouseEvent::Release(_) => (3, MouseTracking::Clicks),
            MouseEvent::ScrollUp => (64, MouseTracking::Clicks),
            MouseEvent::ScrollDown => (65, MouseTracking::Clicks),
            MouseEvent::Drag(button) => (32 + button as u32, MouseTracking::Drags),
            MouseEvent::Move => (35, MouseTracking::Motion),
        };
        let held =
            if self.mouse == MouseTracking::Presses { 0 } else { u32::from(modifiers.0) << 2 };
        let numbers = [code | held, u32::from(at.column) + 1, u32::from(at.row) + 1];
        match (event, numbers.map(|number| u8::try_from(number + 32))) {
            _ if (self.mouse as u8) < needs as u8 => EncodedInput::default(),
            (MouseEvent::Release(_), _) if self.sgr_mouse => {
                EncodedInput::format(b"\x1b[<#;#;#m", &numbers)
            }
            _ if self.sgr_mouse => EncodedInput::format(b"\x1b[<#;#;#M", &numbers),
            (_, [Ok(code), Ok(column), Ok(row)]) => {
                EncodedInput::format(&[0x1B, b'[', b'M', code, column, row], &[])
            }
            _ => EncodedInput::default(),
        }
    }

    /// The bytes for gaining or losing the focus: none if the program did not ask for them.
    pub fn encode_focus(&self, focused: bool) -> EncodedInput {
        let report: &[u8] = if focused { b"\x1b[I" } else { b"\x1b[O" };
        EncodedInput::format(if self.focus_events { report } else { b"" }, &[])
    }
}

fn control_character(character: char) -> Option<char> {
    Some(char::from(match u8::try_from(character).ok()? {
        byte @ (b'@'..=b'_' | b'a'..=b'z') => byte & 0x1F,
        b' ' | b'2' => 0,
        byte @ b'3'..=b'7' => byte - b'3' + 0x1B,
        b'/' => 0x1F,
        b'8' | b'?' => 0x7F,
        _ => return None,
    }))
}
