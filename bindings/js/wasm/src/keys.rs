//! The bytes for a key or a paste, which is the host's input.

use glasstty::screen::{Key, Modifiers};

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

/// The answer is empty if no key has that name.
#[unsafe(no_mangle)]
pub extern "C" fn encode_key(
    Host { terminal, input, answer, .. }: &mut Host,
    shift: bool,
    alt: bool,
    control: bool,
    meta: bool,
) {
    let all = [
        (shift, Modifiers::SHIFT),
        (alt, Modifiers::ALT),
        (control, Modifiers::CONTROL),
        (meta, Modifiers::SUPER),
    ];
    let held = all
        .into_iter()
        .filter(|(is_held, _)| *is_held)
        .fold(Modifiers::NONE, |held, (_, one)| held | one);
    answer.clear();
    if let Some(key) = str::from_utf8(input).ok().and_then(key_named) {
        answer.bytes(&terminal.screen().modes().encode_key(key, held));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn encode_paste(Host { terminal, input, answer, .. }: &mut Host) {
    let pieces = terminal.screen().modes().encode_paste(str::from_utf8(input).unwrap_or_default());
    answer.clear();
    answer.bytes(&alloc::vec::Vec::from_iter(pieces.flatten().copied()));
}

fn key_named(name: &str) -> Option<Key> {
    let named = NAMED.iter().find(|(known, _)| *known == name).map(|(_, key)| *key);
    let function = || name.strip_prefix('F')?.parse().ok().map(Key::Function);
    named.or_else(function).or_else(|| name.parse().ok().map(Key::Char))
}
