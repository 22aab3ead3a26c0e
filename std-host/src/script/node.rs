//! A JSON value that knows its place in the file.
//!
//! If a value is not what is asked for, the method reports a problem at that place and gives `None`.
//! So the caller can read on, and the user learns of all problems at once.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

/// Finding a problem's line takes a pass over the file, and nobody reads more.
const MAX_PROBLEMS: usize = 100;
/// The largest whole number that every JSON reader holds exactly.
const MAX_INTEGER: u64 = (1 << 53) - 1;
/// No key of ours is near one that is longer than this.
const MAX_WORD_BYTES: usize = 40;

pub(super) struct Document<'a> {
    pub(super) text: &'a str,
    /// Each problem that has been reported, with its offset in the text.
    pub(super) problems: RefCell<Vec<(usize, String)>>,
}

#[derive(Clone)]
pub(crate) struct Node<'a> {
    document: &'a Document<'a>,
    /// A part of the document's text.
    json: &'a str,
    /// Such as `steps[2].text`.
    path: String,
}

pub(crate) struct Object<'a> {
    node: Node<'a>,
    /// Each name, with the node of the name and that of the value.
    members: Vec<(String, Node<'a>, Node<'a>)>,
}

impl<'a> Node<'a> {
    pub(super) fn root(document: &'a Document<'a>, json: &'a str) -> Self {
        Self { document, json, path: String::new() }
    }

    /// Reports a problem here. The result is for the caller to return.
    pub(crate) fn reject<T>(&self, cause: impl Display) -> Option<T> {
        let offset = self.json.as_ptr().addr() - self.document.text.as_ptr().addr();
        let mut problems = self.document.problems.borrow_mut();
        if problems.len() < MAX_PROBLEMS {
            let separator = if self.path.is_empty() { "" } else { ": " };
            problems.push((offset, format!("{}{separator}{cause}", self.path)));
        }
        None
    }

    /// The value on one line.
    pub(super) fn compact(&self) -> String {
        let value = serde_json::from_str::<serde_json::Value>(self.json);
        value.map(|value| value.to_string()).unwrap_or_default()
    }

    pub(crate) fn is_array(&self) -> bool {
        self.json.starts_with('[')
    }

    pub(crate) fn is_string(&self) -> bool {
        self.json.starts_with('"')
    }

    pub(crate) fn is_object(&self) -> bool {
        self.json.starts_with('{')
    }

    pub(crate) fn is_false(&self) -> bool {
        self.json == "false"
    }

    pub(crate) fn boolean(&self) -> Option<bool> {
        self.json.parse().ok().or_else(|| self.reject("must be true or false"))
    }

    pub(crate) fn count(&self) -> Option<u64> {
        self.integer(0..=MAX_INTEGER)
    }

    pub(crate) fn positive(&self) -> Option<u64> {
        self.integer(1..=MAX_INTEGER)
    }

    /// A whole number, however it is spelt.
    pub(crate) fn integer<T: TryFrom<u64> + PartialOrd + Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        let number = self.json.parse::<f64>().ok().filter(|n| n.fract() == 0.0 && *n >= 0.0);
        let number = number.and_then(|number| T::try_from(number as u64).ok());
        number.filter(|number| range.contains(number)).or_else(|| {
            let (least, most) = (range.start(), range.end());
            let hint = if self.is_string() { ", without quotes" } else { "" };
            self.reject(format_args!("must be a whole number from {least} to {most}{hint}"))
        })
    }

    pub(crate) fn string(&self) -> Option<String> {
        serde_json::from_str(self.json).ok().or_else(|| {
            self.reject(if self.is_string() {
                "holds half of a surrogate pair"
            } else {
                "must be a string"
            })
        })
    }

    /// A string that `is_valid` accepts.
    pub(crate) fn string_where(
        &self,
        is_valid: impl Fn(&str) -> bool,
        rule: &str,
    ) -> Option<String> {
        Some(self.string()?).filter(|string| is_valid(string)).or_else(|| self.reject(rule))
    }

    /// The value that the string names.
    pub(crate) fn choice<T: Clone>(&self, choices: &[(&str, T)]) -> Option<T> {
        let word = self.string()?;
        let found = choices.iter().find(|(name, _)| *name == word);
        found.map(|(_, value)| value.clone()).or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|(name, _)| *name));
            self.reject(unknown("value", &word, &names))
        })
    }

    /// Reads every item, even after one has failed.
    pub(crate) fn list<T>(
        &self,
        lengths: RangeInclusive<usize>,
        read: impl Fn(Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(self.json) else {
            return self.reject("must be an array");
        };
        if items.is_empty() && !lengths.contains(&0) {
            return self.reject("must not be empty");
        } else if !lengths.contains(&items.len()) {
            return self.reject(format_args!("must have at most {} items", lengths.end()));
        }
        let read = |(index, item)| read(self.child(item, format!("{}[{index}]", self.path)));
        Vec::from_iter(items.into_iter().enumerate().map(read)).into_iter().collect()
    }

    /// An object with no other keys than these.
    pub(crate) fn object(&self, keys: &[&str]) -> Option<Object<'a>> {
        self.open_object().inspect(|object| object.allow_only(keys))
    }

    /// An object with any keys.
    pub(crate) fn open_object(&self) -> Option<Object<'a>> {
        let Ok(pairs) = serde_json::Deserializer::from_str(self.json).deserialize_map(Members)
        else {
            return self.reject("must be an object");
        };
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        for (key, value) in pairs {
            let key = self.child(key, self.path.clone());
            let name = key.string()?;
            if !seen.insert(name.clone()) {
                key.reject::<()>(format_args!("the key `{name}` is there twice"));
            }
            let dot = if self.path.is_empty() { "" } else { "." };
            let value = self.child(value, format!("{}{dot}{name}", self.path));
            members.push((name, key, value));
        }
        Some(Object { node: self.clone(), members })
    }

    fn child(&self, value: &'a RawValue, path: String) -> Self {
        Self { document: self.document, json: value.get(), path }
    }
}

impl<'a> Object<'a> {
    pub(crate) fn allow_only(&self, keys: &[&str]) {
        for (name, key, _) in
            self.members.iter().filter(|(name, ..)| !keys.contains(&&**name)).take(MAX_PROBLEMS)
        {
            key.reject::<()>(unknown("key", name, keys));
        }
    }

    /// Lets other tools' keys pass, but not one that looks like a slip: a near miss of one of `keys`,
    /// or one of `misplaced`, which has each word with where it belongs.
    pub(crate) fn allow_foreign(&self, keys: &[&str], misplaced: &[(&str, &str)]) {
        let others = self.members.iter().filter(|(name, ..)| !keys.contains(&&**name));
        for (name, key, _) in others.filter(|(name, ..)| name.len() <= MAX_WORD_BYTES) {
            let is_near = |word: &str, letters_per_slip: usize| {
                let slips = word.len() / letters_per_slip;
                name.len().abs_diff(word.len()) <= slips && distance(word, name) <= slips
            };
            if let Some(word) = keys.iter().find(|word| is_near(word, 3)) {
                key.reject::<()>(unknown("key", name, &[word]));
            } else if let Some((word, place)) = misplaced.iter().find(|(word, _)| is_near(word, 9))
            {
                key.reject::<()>(format_args!(
                    "`{name}` has no effect here; `{word}` belongs {place}"
                ));
            }
        }
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, &Node<'a>)> {
        self.members.iter().map(|(name, _, value)| (name.as_str(), value))
    }

    pub(crate) fn optional(&self, key: &str) -> Option<Node<'a>> {
        self.members().find(|(name, _)| *name == key).map(|(_, value)| value.clone())
    }

    pub(crate) fn required(&self, key: &str) -> Option<Node<'a>> {
        self.optional(key).or_else(|| self.node.reject(format_args!("`{key}` is required")))
    }
}

/// How many slips of the keyboard lie between two words, whatever their case.
pub(crate) fn distance(one: &str, other: &str) -> usize {
    strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase())
}

/// Says that `word` is none of `known`, and which of them is nearest.
fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let word: String = word.chars().take(80).collect();
    let distance = |name: &&&str| distance(name, &word);
    match known.iter().filter(|name| !name.starts_with('$')).min_by_key(distance) {
        Some(name) if distance(&name) <= name.len().div_ceil(2) => {
            format!("unknown {what} `{word}`; did you mean `{name}`?")
        }
        _ => format!("unknown {what} `{word}`; expected one of {}", known.join(", ")),
    }
}

/// Keeps an object's members in order, and as slices of the text.
struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(&'de RawValue, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
