//! The names of keys.

use glasstty::screen::{Key, Modifiers};

const NAMES: [(&str, Key); 21] = [
    ("enter", Key::Enter),
    ("tab", Key::Tab),
    ("escape", Key::Escape),
    ("backspace", Key::Backspace),
    ("delete", Key::Delete),
    ("insert", Key::Insert),
    ("space", Key::Char(' ')),
    ("up", Key::Up),
    ("down", Key::Down),
    ("left", Key::Left),
    ("right", Key::Right),
    ("home", Key::Home),
    ("end", Key::End),
    ("pageup", Key::PageUp),
    ("pagedown", Key::PageDown),
    ("keypadenter", Key::KeypadEnter),
    ("keypadplus", Key::Keypad('+')),
    ("keypadminus", Key::Keypad('-')),
    ("keypadmultiply", Key::Keypad('*')),
    ("keypaddivide", Key::Keypad('/')),
    ("keypaddecimal", Key::Keypad('.')),
];

/// Case, spaces, `_` and `-` do not matter, unless one of the last two is the key itself.
pub(crate) fn parse(name: &str) -> Result<(Key, Modifiers), String> {
    let mut plain = name.to_lowercase().replace([' ', '_', '-'], "");
    if name.ends_with("+-") || name.ends_with("+_") {
        plain.extend(name.chars().last());
    }
    let (mut rest, mut modifiers) = (plain.as_str(), Modifiers::NONE);
    let prefixes =
        [("ctrl+", Modifiers::CONTROL), ("alt+", Modifiers::ALT), ("shift+", Modifiers::SHIFT)];
    while let Some((after, modifier)) =
        prefixes.iter().find_map(|(prefix, modifier)| Some((rest.strip_prefix(prefix)?, *modifier)))
    {
        (rest, modifiers) = (after, modifiers | modifier);
    }
    let holds = |modifier| modifiers | modifier == modifiers;
    let character = rest.parse::<char>().ok().filter(|character| !character.is_control());
    let key = match character {
        Some(letter @ 'a'..='z') if holds(Modifiers::SHIFT) => {
            Some(Key::Char(letter.to_ascii_uppercase()))
        }
        // Which character Shift makes of any other depends on the keyboard.
        Some(_) if holds(Modifiers::SHIFT) => None,
        Some(character) if character.is_ascii() && holds(Modifiers::CONTROL) => {
            Some(Key::Char(character))
        }
        Some(character) if modifiers == Modifiers::ALT => Some(Key::Char(character)),
        Some(_) => None,
        None => {
            let function = (1..=12).find(|number| rest == format!("f{number}")).map(Key::Function);
            let digit = ('0'..='9').find(|digit| rest == format!("keypad{digit}")).map(Key::Keypad);
            function.or(digit).or(NAMES.iter().find(|(name, _)| *name == rest).map(|(_, key)| *key))
        }
    };
    key.map(|key| (key, modifiers)).ok_or_else(|| {
        let names = NAMES.map(|(name, _)| name).join(", ");
        format!("unknown key {name:?}; the keys are {names}, keypad0 to keypad9, f1 to f12, and ctrl+ with an ASCII character, also with alt+ or shift+; send other characters as text")
    })
}
