//! The rule for every string in a step or a flow file.

use crate::document::Node;

const MAX_CHARS: usize = 4096;

pub(crate) fn read_string(node: Node<'_>) -> Option<String> {
    let is_valid =
        |text: &str| (1..=MAX_CHARS).contains(&text.chars().count()) && !text.contains('\0');
    node.string_where(is_valid, "must have 1 to 4,096 characters, and no NUL")
}
