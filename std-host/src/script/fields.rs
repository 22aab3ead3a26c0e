//! Reads the fields of steps.

use glasstty::screen::{Key, Modifiers, Options, Position, Screen, Size};

use super::{Action, Aim, Node, Object, Sought, Thresholds};
use crate::driver::{Region, compile, keys};
use crate::pty;
use crate::run::LARGEST;

const MAX_CHARS: usize = 4096;

pub(crate) fn read_string(node: Node<'_>) -> Option<String> {
    let is_valid =
        |text: &str| (1..=MAX_CHARS).contains(&text.chars().count()) && !text.contains('\0');
    node.string_where(is_valid, "must have 1 to 4,096 characters, and no NUL")
}

pub(crate) fn read_columns(node: Node<'_>) -> Option<u16> {
    node.integer(20..=300)
}

pub(crate) fn read_rows(node: Node<'_>) -> Option<u16> {
    node.integer(5..=120)
}

pub(super) fn read_position(step: &Object<'_>) -> Option<Position> {
    let [row, column] = ["row", "column"].map(|key| step.required(key)?.integer(1..=LARGEST));
    Some(Position::new(row? - 1, column? - 1))
}

pub(super) fn read_key(node: Node<'_>) -> Option<(Key, Modifiers)> {
    keys::parse(&read_string(node.clone())?).map_or_else(|cause| node.reject(cause), Some)
}

pub(super) fn read_name(node: Node<'_>) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    let is_valid = |name: &str| (1..=80).contains(&name.len()) && name.bytes().all(is_plain);
    node.string_where(is_valid, "must be 1 to 80 of A-Z, a-z, 0-9, _ and -")
}

pub(super) fn read_thresholds(node: &Node<'_>) -> Option<Thresholds> {
    let object = node.open_object()?;
    if object.members().all(|(_, value)| value.is_false()) {
        return node.reject("must hold a threshold");
    }
    Some(Thresholds::read(&object, &[]))
}

pub(super) fn read_sought(step: &Object<'_>) -> Option<Sought> {
    let [is_pattern, has_history] = ["regex", "history"].map(|key| read_flag(step, key));
    let (region, node) = (step.optional("region").and_then(read_region), step.required("text")?);
    let text = read_string(node.clone())?;
    let sought = Sought { text, is_pattern, has_history, region };
    let checked = sought.query().and_then(|query| query.check());
    checked.map_or_else(|error| node.reject(error), |()| Some(sought))
}

/// A field that is false unless it is given.
pub(super) fn read_flag(step: &Object<'_>, key: &str) -> bool {
    step.optional(key).and_then(|node| node.boolean()).unwrap_or(false)
}

/// A place, or a query.
pub(super) fn read_aim(step: &Object<'_>) -> Option<Aim> {
    let has_text = step.optional("text").is_some();
    let (misplaced, rule) = match has_text {
        true => (["row", "column"], "cannot be used with `text`"),
        false => (["regex", "region"], "needs `text`"),
    };
    misplaced
        .iter()
        .filter_map(|key| step.optional(key))
        .for_each(|node| _ = node.reject::<()>(rule));
    if has_text { read_sought(step).map(Aim::On) } else { read_position(step).map(Aim::At) }
}

pub(super) fn read_modifiers(node: Node<'_>) -> Option<Modifiers> {
    let names =
        [("ctrl", Modifiers::CONTROL), ("alt", Modifiers::ALT), ("shift", Modifiers::SHIFT)];
    let held = node.list(0..=names.len(), |node| node.choice(&names))?;
    Some(held.into_iter().fold(Modifiers::NONE, |all, one| all | one))
}

/// Unlike a screen, a clipboard can be empty, and can hold tabs and other controls.
pub(super) fn read_clipboard(step: &Object<'_>) -> Option<Action> {
    let (is_pattern, node) = (read_flag(step, "regex"), step.required("text")?);
    let text = match node.string()? {
        _ if is_pattern => read_pattern(node)?,
        text if text.is_empty() => text,
        _ => read_string(node)?,
    };
    Some(Action::AssertClipboard { text, is_pattern })
}

/// A pattern that may match anything, or nothing.
pub(super) fn read_pattern(node: Node<'_>) -> Option<String> {
    let pattern = read_string(node.clone())?;
    compile(&pattern).map_or_else(|error| node.reject(error), |_| Some(pattern))
}

pub(super) fn read_region(node: Node<'_>) -> Option<Region> {
    let region = node.object(&["row", "column", "rows", "columns"])?;
    let corner = read_position(&region);
    let [rows, columns] = ["rows", "columns"].map(|key| region.required(key)?.integer(1..=LARGEST));
    Some(Region::new(corner?, Size::new(rows?, columns?)))
}

/// Spaces may stand between the bytes.
pub(super) fn read_hex(node: Node<'_>) -> Option<Vec<u8>> {
    let text = read_string(node.clone())?;
    let words: Result<Vec<Vec<u8>>, _> = text.split_whitespace().map(hex::decode).collect();
    let bytes = words.ok().map(|words| words.concat()).filter(|bytes| !bytes.is_empty());
    bytes.or_else(|| node.reject("must be pairs of hexadecimal digits, such as 1b5b41"))
}

/// Gives the full name, such as `SIGTERM` for `term`.
pub(super) fn read_signal(node: Node<'_>) -> Option<String> {
    let signal = pty::Signal::named(&node.string()?);
    signal.map_or_else(|cause| node.reject(cause), |signal| Some(signal.name()))
}

/// A mode that the screen does not keep would always read as reset.
pub(super) fn read_mode(node: Node<'_>) -> Option<u16> {
    let (mode, screen) =
        (node.integer(1..=u16::MAX)?, Screen::on_heap(Size::default(), Options::XTERM));
    screen.private_mode(mode).map(|_| mode).or_else(|| {
        let known = (1..=u16::MAX)
            .filter(|&mode| screen.private_mode(mode).is_some())
            .map(|mode| mode.to_string());
        node.reject(format_args!(
            "must be a private mode that is known: {}",
            Vec::from_iter(known).join(", ")
        ))
    })
}
