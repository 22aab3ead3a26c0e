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

const PREFIXES: [(&str, Modifiers); 4] = [
    ("ctrl+", Modifiers::CONTROL),
    ("alt+", Modifiers::ALT),
    ("shift+", Modifiers::SHIFT),
    ("super+", Modifiers::SUPER),
];

fn held(modifiers: Modifiers) -> impl Iterator<Item = (&'static str, Modifiers)> {
    PREFIXES.into_iter().filter(move |&(_, modifier)| modifiers | modifier == modifiers)
}

/// The name of each modifier that is held, with the key press without it. Shift alone is part of a character.
pub(super) fn without_each_modifier(
    key: Key,
    modifiers: Modifiers,
) -> impl Iterator<Item = (&'static str, Key, Modifiers)> {
    let is_in_character = matches!(key, Key::Char(character) if character != ' ')
        && modifiers | Modifiers::CONTROL != modifiers;
    held(modifiers).filter(move |&(_, one)| !(is_in_character && one == Modifiers::SHIFT)).map(
        move |(prefix, one)| {
            let others = held(modifiers).filter(|&(_, other)| other != one);
            let key = match key {
                Key::Char(letter) if one == Modifiers::SHIFT => {
                    Key::Char(letter.to_ascii_lowercase())
                }
                _ => key,
            };
            (
                prefix.trim_end_matches('+'),
                key,
                others.fold(Modifiers::NONE, |all, (_, other)| all | other),
            )
        },
    )
}

pub(super) fn name_of(key: Key, modifiers: Modifiers) -> String {
    let name = match (key, NAMES.iter().find(|(_, named)| *named == key)) {
        (_, Some((name, _))) => (*name).to_owned(),
        (Key::Char(character), _) => character.to_lowercase().to_string(),
        (Key::Function(number), _) => format!("f{number}"),
        (Key::Keypad(digit), _) => format!("keypad{digit}"),
        _ => format!("{key:?}"),
    };
    String::from_iter(held(modifiers).map(|(prefix, _)| prefix)) + &name
}

/// A single character is that very key. In any other name, case, spaces, `_` and `-` do not matter,
/// unless one of the last two is the key itself.
pub(crate) fn parse(name: &str) -> Result<(Key, Modifiers), String> {
    if let Some(character) = name.parse::<char>().ok().filter(|character| !character.is_control()) {
        return Ok((Key::Char(character), Modifiers::NONE));
    }
    let mut plain = name.to_lowercase().replace([' ', '_', '-'], "");
    if name.ends_with("+-") || name.ends_with("+_") {
        plain.extend(name.chars().last());
    }
    let (mut rest, mut modifiers) = (plain.as_str(), Modifiers::NONE);
    while let Some((after, modifier)) =
        PREFIXES.iter().find_map(|(prefix, modifier)| Some((rest.strip_prefix(prefix)?, *modifier)))
    {
        rest = after;
        modifiers = modifiers | modifier;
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
        Some(character) if modifiers != Modifiers::NONE && !holds(Modifiers::CONTROL) => {
            Some(Key::Char(character))
        }
        Some(_) => None,
        None => {
            let function = (1..=12).find(|number| rest == format!("f{number}")).map(Key::Function);
            let digit = ('0'..='9').find(|digit| rest == format!("keypad{digit}")).map(Key::Keypad);
            function.or(digit).or(NAMES.iter().find(|(name, _)| *name == rest).map(|(_, key)| *key))
        }
    };
    key.map(|key| (key, modifiers)).ok_or_else(|| {
        let names = NAMES.map(|(name, _)| name).join(", ");
        format!("unknown key {name:?}; the keys are {names}, keypad0 to keypad9, f1 to f12, and any single character; ctrl+ goes with an ASCII character, shift+ with a letter, and alt+ and super+ with any")
    })
}
