//! The style that `assertStyle` asks for.

use glasstty::screen::{Color, Style};
use serde_json::{Map, Value, json};

use crate::document::{Node, Object};

pub(super) const KEYS: [&str; 11] = [
    "text",
    "foreground",
    "background",
    "bold",
    "faint",
    "italic",
    "underline",
    "blink",
    "inverse",
    "hidden",
    "strikethrough",
];
const COLOR_NAMES: [&str; 8] =
    ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/// The fields that were given, spelt as [`describe`] spells them.
pub(super) struct Wanted(pub(super) Map<String, Value>);

impl Wanted {
    pub(super) fn read(node: &Node<'_>, step: &Object<'_>) -> Option<Self> {
        let given = Vec::from_iter(step.members().filter(|(key, _)| KEYS[1..].contains(key)));
        if given.is_empty() {
            return node.reject(format_args!("needs one of {}", KEYS[1..].join(", ")));
        }
        let read = |(key, node): (&str, &Node<'_>)| {
            let value =
                if key.ends_with("ground") { read_color(node)? } else { node.boolean()?.into() };
            Some((key.to_owned(), value))
        };
        Some(Self(given.into_iter().filter_map(read).collect()))
    }

    /// The same fields of `style`.
    pub(super) fn fields_of(&self, style: Style) -> Map<String, Value> {
        let all = describe(style);
        self.0.keys().map(|key| (key.clone(), all[key].clone())).collect()
    }
}

fn describe(style: Style) -> Value {
    json!({
        "foreground": describe_color(style.foreground()),
        "background": describe_color(style.background()),
        "bold": style.is_bold(),
        "faint": style.is_faint(),
        "italic": style.is_italic(),
        "underline": style.is_underlined(),
        "blink": style.is_blinking(),
        "inverse": style.is_inverse(),
        "hidden": style.is_hidden(),
        "strikethrough": style.is_struck_through(),
    })
}

fn describe_color(color: Color) -> Value {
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

fn read_color(node: &Node<'_>) -> Option<Value> {
    if !node.is_string() {
        return node.integer(0..=255).map(|index| describe_color(Color::Indexed(index)));
    }
    let name = node.string()?.to_lowercase().replace([' ', '_', '-'], "");
    let is_hex =
        |digits: &str| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    if name == "default" || name.strip_prefix('#').is_some_and(is_hex) {
        return Some(name.into());
    }
    let mut named = (0..16).map(|index| describe_color(Color::Indexed(index)));
    named.find(|known| known.as_str().is_some_and(|known| known.replace('-', "") == name)).or_else(|| {
        node.reject("must be default, a name such as red or bright-red, a number from 0 to 255, or #rrggbb")
    })
}
