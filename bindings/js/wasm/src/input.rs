//! The bytes for keys, pastes, the mouse and the focus.

use alloc::vec::Vec;

use glasstty::screen::{Key, KeyAction, Modifiers, MouseButton, MouseEvent, Position};

use crate::host::Host;

/// By their names in a browser's `KeyboardEvent`.
const NAMED: [(&str, Key); 14] = [
    ("Enter", Key::Enter),
    ("Tab", Key::Tab),
    ("Backspace", Key::Backspace),
    ("Escape", Key::Escape),
    ("ArrowUp", Key::Up),
    ("ArrowDown", Key::Down),
    ("ArrowLeft", Key::Left),
    ("ArrowRight", Key::Right),
    ("Home", Key::Home),
    ("End", Key::End),
    ("Insert", Key::Insert),
    ("Delete", Key::Delete),
    ("PageUp", Key::PageUp),
    ("PageDown", Key::PageDown),
];

/// The input is the key's name. `base` is a byte of ASCII or 0, and `action` is a press, a repeat or a release.
#[unsafe(no_mangle)]
pub extern "C" fn encode_key(
    Host { terminal, input, answer, .. }: &mut Host,
    base: u8,
    held: u8,
    action: u8,
) {
    let action = match action {
        0 => KeyAction::Press,
        1 => KeyAction::Repeat,
        _ => KeyAction::Release,
    };
    let (key, modes) = (str::from_utf8(input).ok().and_then(key_named), terminal.screen().modes());
    let bytes =
        key.map(|key| modes.encode_key_with_base(key, base.into(), modifiers(held), action));
    answer.clear();
    answer.bytes(&bytes.unwrap_or_default());
}

/// `action` is an index into the `MOUSE_ACTIONS` of `index.js`, and `button` is numbered as in a browser.
#[unsafe(no_mangle)]
pub extern "C" fn encode_mouse(
    Host { terminal, answer, .. }: &mut Host,
    action: u8,
    button: u8,
    row: u16,
    column: u16,
    held: u8,
) {
    let button = match button {
        0 => MouseButton::Left,
        1 => MouseButton::Middle,
        _ => MouseButton::Right,
    };
    let event = match action {
        0 => MouseEvent::Press(button),
        1 => MouseEvent::Release(button),
        2 => MouseEvent::Drag(button),
        _ => MouseEvent::Move,
    };
    answer.clear();
    answer.bytes(&terminal.screen().modes().encode_mouse(
        event,
        Position::new(row, column),
        modifiers(held),
    ));
}

#[unsafe(no_mangle)]
pub extern "C" fn turn_wheel(
    Host { terminal, answer, .. }: &mut Host,
    notches: i16,
    row: u16,
    column: u16,
    held: u8,
) {
    let bytes = terminal.turn_wheel(notches, Position::new(row, column), modifiers(held));
    answer.clear();
    answer.bytes(&Vec::from_iter(bytes));
}

#[unsafe(no_mangle)]
pub extern "C" fn encode_focus(Host { terminal, answer, .. }: &mut Host, has_focus: bool) {
    answer.clear();
    answer.bytes(&terminal.screen().modes().encode_focus(has_focus));
}

#[unsafe(no_mangle)]
pub extern "C" fn encode_paste(Host { terminal, input, answer, .. }: &mut Host) {
    let pieces = terminal.screen().modes().encode_paste(str::from_utf8(input).unwrap_or_default());
    answer.clear();
    answer.bytes(&Vec::from_iter(pieces.flatten().copied()));
}

fn key_named(name: &str) -> Option<Key> {
    let named = NAMED.iter().find(|(known, _)| *known == name).map(|(_, key)| *key);
    let function = || name.strip_prefix('F')?.parse().ok().map(Key::Function);
    named.or_else(function).or_else(|| name.parse().ok().map(Key::Char))
}

/// The bits are Shift, Alt, Control and Meta, from the lowest.
fn modifiers(bits: u8) -> Modifiers {
    let all = (0..).zip([Modifiers::SHIFT, Modifiers::ALT, Modifiers::CONTROL, Modifiers::SUPER]);
    all.filter(|(bit, _)| bits >> bit & 1 != 0).fold(Modifiers::NONE, |held, (_, one)| held | one)
}
