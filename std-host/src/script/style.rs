//! The style that `assertStyle` asks for.

use glasstty::screen::{Color, Style};
use serde_json::{Map, Value};

use super::{Node, Object};
use crate::driver::styles;

pub(super) const KEYS: [&str; 14] = [
    "text",
    "regex",
    "region",
    "history",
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

/// The fields that were given, spelt as [`styles::fields`] spells them.
pub(crate) struct Wanted(pub(super) Map<String, Value>);

impl Wanted {
    pub(super) fn read(node: &Node<'_>, step: &Object<'_>) -> Option<Self> {
        let given = Vec::from_iter(step.members().filter(|(key, _)| KEYS[4..].contains(key)));
        if given.is_empty() {
            return node.reject(format_args!("needs one of {}", KEYS[4..].join(", ")));
        }
        let read = |(key, node): (&str, &Node<'_>)| {
            let value =
                if key.ends_with("ground") { read_color(node)? } else { node.boolean()?.into() };
            Some((key.to_owned(), value))
        };
        Some(Self(given.into_iter().filter_map(read).collect()))
    }

    /// The values that `style` has for the fields that were given.
    pub(super) fn fields_of(&self, style: Style) -> Map<String, Value> {
        let asked = styles::fields(style).into_iter().filter(|(key, _)| self.0.contains_key(*key));
        asked.map(|(key, value)| (key.to_owned(), value)).collect()
    }
}

fn read_color(node: &Node<'_>) -> Option<Value> {
    if !node.is_string() {
        return node.integer(0..=255).map(|index| styles::color(Color::Indexed(index)));
    }
    let name = node.string()?.to_lowercase().replace([' ', '_', '-'], "");
    let is_hex =
        |digits: &str| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    if name == "default" || name.strip_prefix('#').is_some_and(is_hex) {
        return Some(name.into());
    }
    let mut named = (0..16).map(|index| styles::color(Color::Indexed(index)));
    named.find(|known| known.as_str().is_some_and(|known| known.replace('-', "") == name)).or_else(|| {
        node.reject("must be default, a name such as red or bright-red, a number from 0 to 255, or #rrggbb")
    })
}
