//! Keys, as xterm sends them.

use core::ops::BitOr;

use super::{ALTERNATE_KEYS, EncodedInput, Modes};

/// A key.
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
    /// F1 to F12; in a [`KeySet`](super::KeySet) up to F20, and in the kitty keyboard protocol up to F35. Any other number sends nothing.
    Function(u8),
    /// A key of the numeric keypad: a digit, or one of `. , + - * / =`.
    Keypad(char),
    KeypadEnter,
    /// The keypad's 5 without Num Lock.
    Begin,
}

/// What has happened to a key. Only the kitty keyboard protocol tells these apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum KeyAction {
    /// It goes down.
    Press = 1,
    /// It is held, and repeats.
    Repeat,
    /// It comes up.
    Release,
}

/// The modifier keys that are held. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Modifiers(pub(crate) u8);

#[expect(missing_docs, reason = "the names are those on the keys")]
impl Modifiers {
    pub const NONE: Self = Self(0);
    pub const SHIFT: Self = Self(1);
    pub const ALT: Self = Self(2);
    pub const CONTROL: Self = Self(4);
    /// The Windows or Command key. As in xterm, a character ignores it unless the program has asked for a
    /// keyboard protocol, so take the desktop's shortcuts out first.
    pub const SUPER: Self = Self(8);

    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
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
    /// # Ok::<(), glasstty::Error>(())
    /// ```
    pub fn encode_key(&self, key: Key, modifiers: Modifiers) -> EncodedInput {
        self.encode_key_action(key, modifiers, KeyAction::Press)
    }

    /// The bytes for a key, for a host that also knows when keys repeat and come up. A release sends nothing
    /// unless the program has asked for it.
    pub fn encode_key_action(
        &self,
        key: Key,
        modifiers: Modifiers,
        action: KeyAction,
    ) -> EncodedInput {
        self.encode_any_key(key, None, modifiers, action)
    }

    /// The bytes for a key, for a host that also knows where on the keyboard it is. `base` is what that
    /// key types on the base layout, the US one, without Shift. Shortcuts then work in any script.
    ///
    /// ```
    /// # use glasstty::screen::{Cell, Key, KeyAction, Modifiers, Options, Screen, Size};
    /// # let modes = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE).modes();
    /// let press = |held| modes.encode_key_with_base(Key::Char('ф'), 'a', held, KeyAction::Press);
    /// assert_eq!(&*press(Modifiers::CONTROL), b"\x01");
    /// assert_eq!(&*press(Modifiers::NONE), "ф".as_bytes());
    /// ```
    pub fn encode_key_with_base(
        &self,
        mut key: Key,
        base: char,
        modifiers: Modifiers,
        action: KeyAction,
    ) -> EncodedInput {
        let base = Some(base.to_ascii_lowercase()).filter(char::is_ascii_graphic);
        let is_shortcut = match key {
            // A Latin layout has its shortcuts on its own letters, wherever those are.
            Key::Char(..='\x7f') => false,
            // Alt can go with its accented letters too, but those have no control characters.
            Key::Char(..='\u{24f}') => modifiers.has(Modifiers::CONTROL),
            Key::Char(_) => modifiers.has(Modifiers::CONTROL | Modifiers::ALT | Modifiers::SUPER),
            _ => false,
        };
        if let Some(base) = base
            && is_shortcut
            && self.key_flags & ALTERNATE_KEYS == 0
        {
            let is_shifted = modifiers.has(Modifiers::SHIFT);
            key = Key::Char(if is_shifted { base.to_ascii_uppercase() } else { base });
        }
        self.encode_any_key(key, base, modifiers, action)
    }

    /// The flags of the kitty keyboard protocol that are in force, or 0 if it is off.
    pub fn kitty_flags(&self) -> u8 {
        self.key_flags
    }

    #[inline]
    fn encode_any_key(
        &self,
        key: Key,
        base: Option<char>,
        modifiers: Modifiers,
        action: KeyAction,
    ) -> EncodedInput {
        match self.key_encoder.0.and_then(|encode| encode(self, key, base, modifiers, action)) {
            Some(encoded) => encoded,
            None if action == KeyAction::Release => EncodedInput::default(),
            None => self.encode_plain_key(key, modifiers),
        }
    }

    pub(super) fn encode_plain_key(&self, key: Key, modifiers: Modifiers) -> EncodedInput {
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
        let keypad = |letter: u8| match modifiers {
            Modifiers::NONE => lettered(letter, true),
            _ => EncodedInput::format(&[0x1B, b'O', b'#', letter], &[modifier]),
        };
        let typed = |text: &[u8]| {
            let mut encoded = EncodedInput::default();
            let is_keypad = matches!(key, Key::Keypad(_) | Key::KeypadEnter);
            encoded.push(if modifiers.has(Modifiers::ALT) && !is_keypad { b"\x1b" } else { b"" });
            encoded.push(text);
            encoded
        };
        let control = modifiers.has(Modifiers::CONTROL);
        match key {
            Key::Keypad(character @ ('*'..='9' | '=')) if self.application_keypad => {
                keypad(if character == '=' { b'X' } else { character as u8 + 0x40 })
            }
            Key::KeypadEnter if self.application_keypad => keypad(b'M'),
            Key::Char(character) | Key::Keypad(character) => {
                let character =
                    control_character(character).filter(|_| control).unwrap_or(character);
                typed(character.encode_utf8(&mut [0; 4]).as_bytes())
            }
            Key::Enter | Key::KeypadEnter => typed(if self.newline { b"\r\n" } else { b"\r" }),
            Key::Tab if modifiers.has(Modifiers::SHIFT) => EncodedInput::format(b"\x1b[Z", &[]),
            Key::Tab => typed(b"\t"),
            Key::Backspace => typed(if control != self.backarrow { b"\x08" } else { b"\x7f" }),
            Key::Escape => typed(b"\x1b"),
            Key::Up => lettered(b'A', self.application_cursor_keys),
            Key::Down => lettered(b'B', self.application_cursor_keys),
            Key::Right => lettered(b'C', self.application_cursor_keys),
            Key::Left => lettered(b'D', self.application_cursor_keys),
            Key::Home => lettered(b'H', self.application_cursor_keys),
            Key::End => lettered(b'F', self.application_cursor_keys),
            Key::Begin => lettered(b'E', self.application_cursor_keys),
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
}

pub(crate) fn control_character(character: char) -> Option<char> {
    Some(char::from(match u8::try_from(character).ok()? {
        byte @ b'@'..=b'~' => byte & 0x1F,
        b' ' | b'2' => 0,
        byte @ b'3'..=b'7' => byte - b'3' + 0x1B,
        b'/' => 0x1F,
        b'8' | b'?' => 0x7F,
        _ => return None,
    }))
}
