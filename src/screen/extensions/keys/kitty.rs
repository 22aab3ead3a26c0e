//! Keys as the kitty keyboard protocol sends them.

use crate::input::{ALTERNATE_KEYS, EncodedInput};
use crate::screen::{Key, KeyAction, Modifiers};

/// The flags.
const DISAMBIGUATE: u8 = 1;
const ACTIONS: u8 = 2;
const ALL_KEYS: u8 = 8;
const TEXT: u8 = 16;

/// The protocol's numbers, from Unicode's private use area.
const F13: u32 = 57376;
const KEYPAD: u32 = 57399;
/// The keypad in the order of its numbers.
const KEYPAD_KEYS: &str = "0123456789./*-+\r=,";

/// `None` for a key that is sent as without the protocol.
pub(super) fn encode(
    flags: u8,
    key: Key,
    base: Option<char>,
    mut modifiers: Modifiers,
    action: KeyAction,
) -> Option<EncodedInput> {
    let has = |flag: u8| flags & flag != 0;
    let action =
        if action == KeyAction::Repeat && !has(ACTIONS) { KeyAction::Press } else { action };
    let (number, final_byte) = number_of(key)?;
    let typed = if let Key::Char(character) | Key::Keypad(character) = key {
        Some(character)
    } else {
        None
    };
    let shifted =
        typed.filter(|&character| matches!(key, Key::Char(_)) && u32::from(character) != number);
    if shifted.is_some() {
        modifiers = modifiers | Modifiers::SHIFT;
    }
    let text = typed.filter(|_| {
        action != KeyAction::Release && modifiers | Modifiers::SHIFT == Modifiers::SHIFT
    });
    // These three stay usable, so that a user can type `reset` after a program has crashed.
    let is_basic = matches!(key, Key::Enter | Key::Tab | Key::Backspace)
        && (modifiers == Modifiers::NONE || action == KeyAction::Release);
    if (action == KeyAction::Release && !has(ACTIONS))
        || (!has(ALL_KEYS) && (is_basic || (!has(DISAMBIGUATE) && action == KeyAction::Press)))
    {
        return None;
    } else if let Some(character) = text.filter(|_| !has(ALL_KEYS)) {
        return Some(EncodedInput::format(character.encode_utf8(&mut [0; 4]).as_bytes(), &[]));
    }

    let (text, shifted) = (text.filter(|_| has(TEXT)), shifted.filter(|_| has(ALTERNATE_KEYS)));
    let base = base.map(u32::from).filter(|&base| base != number && matches!(key, Key::Char(_)));
    let has_modifiers = modifiers != Modifiers::NONE || action != KeyAction::Press;
    let mut encoded = EncodedInput::format(b"\x1b[", &[]);
    let mut add = |pattern: &[u8], number: Option<u32>| {
        encoded.push(
            &number.map(|number| EncodedInput::format(pattern, &[number])).unwrap_or_default(),
        );
    };
    add(b"#", (number != 1 || has_modifiers || final_byte == b'u').then_some(number));
    add(b":#", shifted.map(u32::from));
    add(if shifted.is_some() { b":#" } else { b"::#" }, base.filter(|_| has(ALTERNATE_KEYS)));
    add(b";#", has_modifiers.then_some(u32::from(modifiers.0) + 1));
    add(b":#", (action != KeyAction::Press).then_some(action as u32));
    add(if has_modifiers { b";#" } else { b";;#" }, text.map(u32::from));
    encoded.push(&[final_byte]);
    Some(encoded)
}

/// A key's number, and the byte that ends its sequence.
fn number_of(key: Key) -> Option<(u32, u8)> {
    let keypad = |character: char| Some((KEYPAD + KEYPAD_KEYS.find(character)? as u32, b'u'));
    Some(match key {
        Key::Char(character) => (unshifted(character).into(), b'u'),
        Key::Keypad(character) => keypad(character)?,
        Key::KeypadEnter => keypad('\r')?,
        Key::Enter => (13, b'u'),
        Key::Tab => (9, b'u'),
        Key::Backspace => (127, b'u'),
        Key::Escape => (27, b'u'),
        Key::Up => (1, b'A'),
        Key::Down => (1, b'B'),
        Key::Right => (1, b'C'),
        Key::Left => (1, b'D'),
        Key::Begin => (1, b'E'),
        Key::End => (1, b'F'),
        Key::Home => (1, b'H'),
        Key::Insert => (2, b'~'),
        Key::Delete => (3, b'~'),
        Key::PageUp => (5, b'~'),
        Key::PageDown => (6, b'~'),
        // F3 has no letter, since `CSI R` reports the cursor.
        Key::Function(number @ (1 | 2 | 4)) => (1, b'O' + number),
        Key::Function(number @ 3..=12) => {
            ([13, 0, 15, 17, 18, 19, 20, 21, 23, 24][usize::from(number - 3)], b'~')
        }
        Key::Function(number @ 13..=35) => (F13 + u32::from(number - 13), b'u'),
        Key::Function(_) => return None,
    })
}

/// Only a letter tells which key it is on. For other characters that depends on the keyboard.
fn unshifted(character: char) -> char {
    // The table of all Unicode's letters would take 11 KiB of flash.
    if crate::BARE_METAL {
        return character.to_ascii_lowercase();
    }
    let mut lower = character.to_lowercase();
    lower.next().filter(|_| lower.next().is_none()).unwrap_or(character)
}
