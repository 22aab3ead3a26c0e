//! Spells a style as flow files and snapshots do, such as `foreground=red bold`.

use glasstty::screen::{Color, Style};
use serde_json::Value;

const COLOR_NAMES: [&str; 8] =
    ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/// Each field of a style, with its value.
pub(crate) fn fields(style: Style) -> [(&'static str, Value); 10] {
    [
        ("foreground", color(style.foreground())),
        ("background", color(style.background())),
        ("bold", style.is_bold().into()),
        ("faint", style.is_faint().into()),
        ("italic", style.is_italic().into()),
        ("underline", style.is_underlined().into()),
        ("blink", style.is_blinking().into()),
        ("inverse", style.is_inverse().into()),
        ("hidden", style.is_hidden().into()),
        ("strikethrough", style.is_struck_through().into()),
    ]
}

pub(crate) fn color(color: Color) -> Value {
    match (color, color.to_rgb()) {
        (Color::Indexed(index @ ..8), _) => COLOR_NAMES[usize::from(index)].into(),
        (Color::Indexed(index @ ..16), _) => {
            format!("bright-{}", COLOR_NAMES[usize::from(index - 8)]).into()
        }
        (Color::Indexed(index), _) => index.into(),
        (_, Some([red, green, blue])) => format!("#{red:02x}{green:02x}{blue:02x}").into(),
        (_, None) => "default".into(),
    }
}

/// Such as `foreground=red bold`. It is empty for the default style.
pub(super) fn in_words(style: Style) -> String {
    words(style, |_| true)
}

/// The words for as much of the style as a space shows.
pub(super) fn on_a_space(style: Style) -> String {
    let has_ink = style.is_inverse() || style.is_underlined() || style.is_struck_through();
    words(style, |name| match name {
        "foreground" => has_ink,
        _ => ["background", "underline", "inverse", "strikethrough"].contains(&name),
    })
}

fn words(style: Style, is_shown: impl Fn(&str) -> bool) -> String {
    if style == Style::default() {
        return String::new();
    }
    let word = |(name, value): (&str, Value)| match value {
        _ if !is_shown(name) => None,
        Value::Bool(is_set) => is_set.then(|| name.to_owned()),
        Value::String(color) => (color != "default").then(|| format!("{name}={color}")),
        index => Some(format!("{name}={index}")),
    };
    Vec::from_iter(fields(style).into_iter().filter_map(word)).join(" ")
}
