//! Keys, as terminals other than xterm send them.

use super::Modes;
use super::{EncodedInput, Key, Modifiers};

/// The keys of a kind of terminal, for a host whose `TERM` is not xterm's. Only the sets that a
/// program names are linked.
///
/// These terminals tell no modifiers with arrows and function keys, so Shift and Control are left
/// out there, and Alt is an Escape before the key. A key that the terminal lacks sends nothing.
#[derive(Clone, Copy, Debug)]
pub struct KeySet {
    term: &'static str,
    encode: fn(&Modes, Key, Modifiers) -> EncodedInput,
}

impl KeySet {
    /// What [`Modes::encode_key`] sends.
    pub const XTERM: Self = Self { term: "xterm-256color", encode: Modes::encode_key };
    /// The Linux console, with F1 to F20.
    pub const LINUX: Self = Self { term: "linux", encode: linux };
    /// The VT100. It has no editing keys, and F5 to F10 are keys of its keypad.
    pub const VT100: Self = Self { term: "vt100", encode: vt100 };
    /// The VT220. It has no F5, and Home and End are its Find and Select.
    pub const VT220: Self = Self { term: "vt220", encode: vt220 };

    /// The value of `TERM` whose terminfo entry describes these keys.
    pub const fn term(self) -> &'static str {
        self.term
    }

    /// The bytes for a key in these modes.
    pub fn encode(self, modes: &Modes, key: Key, modifiers: Modifiers) -> EncodedInput {
        (self.encode)(modes, key, modifiers)
    }
}

fn linux(modes: &Modes, key: Key, modifiers: Modifiers) -> EncodedInput {
    let own = match key {
        Key::Function(number @ 1..=5) => text(&[0x1B, b'[', b'[', b'@' + number]),
        Key::Begin => text(b"\x1b[G"),
        Key::Tab if modifiers.has(Modifiers::SHIFT) => text(b"\x1b\t"),
        _ => return with_editing_keys(modes, key, modifiers),
    };
    with_alt(&own, modifiers)
}

fn vt100(modes: &Modes, key: Key, modifiers: Modifiers) -> EncodedInput {
    match key {
        Key::Function(number @ 5..=10) => {
            with_alt(&[0x1B, b'O', b"tuvlwx"[usize::from(number - 5)]], modifiers)
        }
        _ => common(&with_backspace(modes), key, modifiers),
    }
}

fn vt220(modes: &Modes, key: Key, modifiers: Modifiers) -> EncodedInput {
    with_editing_keys(&with_backspace(modes), key, modifiers)
}

/// The entries of both of DEC's terminals say that Backspace sends BS.
fn with_backspace(modes: &Modes) -> Modes {
    Modes { backarrow: true, ..*modes }
}

fn with_editing_keys(modes: &Modes, key: Key, modifiers: Modifiers) -> EncodedInput {
    const F6_TO_F20: [u8; 15] = [17, 18, 19, 20, 21, 23, 24, 25, 26, 28, 29, 31, 32, 33, 34];
    let number = match key {
        Key::Home => 1,
        Key::Insert => 2,
        Key::Delete => 3,
        Key::End => 4,
        Key::PageUp => 5,
        Key::PageDown => 6,
        Key::Function(number @ 6..=20) => F6_TO_F20[usize::from(number - 6)],
        _ => return common(modes, key, modifiers),
    };
    with_alt(&EncodedInput::format(b"\x1b[#~", &[number.into()]), modifiers)
}

/// The keys that a VT100 has.
fn common(modes: &Modes, key: Key, modifiers: Modifiers) -> EncodedInput {
    match key {
        Key::Char(_) | Key::Enter | Key::Backspace | Key::Escape => {
            modes.encode_plain_key(key, modifiers)
        }
        Key::Tab
        | Key::Up
        | Key::Down
        | Key::Right
        | Key::Left
        | Key::Function(1..=4)
        | Key::Keypad(_)
        | Key::KeypadEnter => with_alt(&modes.encode_plain_key(key, Modifiers::NONE), modifiers),
        _ => EncodedInput::default(),
    }
}

fn with_alt(key: &[u8], modifiers: Modifiers) -> EncodedInput {
    let mut encoded = text(if modifiers.has(Modifiers::ALT) { b"\x1b" } else { b"" });
    encoded.push(key);
    encoded
}

fn text(bytes: &[u8]) -> EncodedInput {
    EncodedInput::format(bytes, &[])
}
