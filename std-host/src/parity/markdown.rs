//! Puts other people's text into Markdown as it is, and so that it stays text.

use crate::text::visible;

/// A paragraph, or a code block if Markdown could make anything else of the text.
pub(super) fn prose(text: &str) -> String {
    let is_markup =
        |character: char| character.is_control() || r"\`*_[]<>|~&$@#".contains(character);
    let is_link = text.contains("://") || text.contains("www.");
    if text.starts_with(char::is_alphabetic) && !text.contains(is_markup) && !is_link {
        text.to_owned()
    } else {
        block(text)
    }
}

pub(super) fn block(text: &str) -> String {
    let fence = "`".repeat(3.max(longest_backticks(text) + 1));
    let line = |line: &str| Vec::from_iter(line.split('\t').map(visible)).join("\t") + "\n";
    format!("{fence}text\n{}{fence}", String::from_iter(text.lines().map(line)))
}

/// Code within a line. It is not safe in a table, where `|` ends a cell even inside code.
pub(super) fn code(text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", visible(text))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
