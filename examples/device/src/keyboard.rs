//! From the bytes of a PS/2 keyboard to the terminal's keys.

use glasstty::screen::{Key, Modifiers};
use pc_keyboard::layouts::Us104Key;
use pc_keyboard::{DecodedKey, HandleControl, KeyCode, PS2Keyboard, ScancodeSet2};

pub(crate) enum Action {
    Send(Key, Modifiers),
    ScrollBack,
    ScrollForward,
}

/// Name another layout here and in `new`.
pub(crate) struct Keyboard(PS2Keyboard<Us104Key, ScancodeSet2>);

impl Keyboard {
    pub(crate) const fn new() -> Self {
        // What Control does to a key depends on the terminal's modes, so it is left to the terminal.
        Self(PS2Keyboard::new(ScancodeSet2::new(), Us104Key, HandleControl::Ignore))
    }

    /// A byte that means nothing is dropped.
    pub(crate) fn add_byte(&mut self, byte: u8) -> Option<Action> {
        let event = self.0.add_byte(byte).ok()??;
        let code = event.code;
        let key = match self.0.process_keyevent(event)? {
            DecodedKey::Unicode(character) => typing_key(code, character),
            DecodedKey::RawKey(code) => other_key(code)?,
        };
        let held = self.0.get_modifiers();
        // The right Alt key is AltGr in most layouts, and has already chosen the character.
        let modifiers = [
            (held.is_shifted(), Modifiers::SHIFT),
            (held.is_ctrl(), Modifiers::CONTROL),
            (held.lalt, Modifiers::ALT),
        ];
        let modifiers = modifiers.into_iter().filter(|(is_held, _)| *is_held);
        Some(match (key, modifiers.fold(Modifiers::NONE, |all, (_, one)| all | one)) {
            (Key::PageUp, Modifiers::SHIFT) => Action::ScrollBack,
            (Key::PageDown, Modifiers::SHIFT) => Action::ScrollForward,
            (key, modifiers) => Action::Send(key, modifiers),
        })
    }
}

fn typing_key(code: KeyCode, character: char) -> Key {
    use KeyCode::*;
    match (code, character) {
        (NumpadEnter, _) => Key::KeypadEnter,
        (_, '\n') => Key::Enter,
        (_, '\t') => Key::Tab,
        (_, '\x08') => Key::Backspace,
        (_, '\x1b') => Key::Escape,
        (_, '\x7f') => Key::Delete,
        (Numpad0 | Numpad1 | Numpad2 | Numpad3 | Numpad4 | Numpad5 | Numpad6 | Numpad7, _)
        | (Numpad8 | Numpad9 | NumpadPeriod, _)
        | (NumpadAdd | NumpadSubtract | NumpadMultiply | NumpadDivide, _) => Key::Keypad(character),
        _ => Key::Char(character),
    }
}

fn other_key(code: KeyCode) -> Option<Key> {
    use KeyCode::*;
    const FUNCTION_KEYS: [KeyCode; 12] = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12];
    Some(match code {
        ArrowUp => Key::Up,
        ArrowDown => Key::Down,
        ArrowLeft => Key::Left,
        ArrowRight => Key::Right,
        Home => Key::Home,
        End => Key::End,
        Insert => Key::Insert,
        PageUp => Key::PageUp,
        PageDown => Key::PageDown,
        _ => Key::Function(1 + FUNCTION_KEYS.iter().position(|&key| key == code)? as u8),
    })
}
