//! Keeps other people's text from acting on a terminal.

/// Spells out control characters, so that a name or a program's output can be printed safely.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
