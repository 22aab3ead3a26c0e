//! Reads scenario and flow files as editors save them, and collects every problem with its place.

use std::path::Path;

use serde_json::value::RawValue;

use super::node::{Document, Node};
use crate::files::decode::{self, place};
use crate::text::visible;

pub(crate) const MAX_BYTES: u64 = 1 << 20;

/// What is wrong with a scenario or a flow. It displays as one problem a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .problems.join("\n"))]
#[non_exhaustive]
pub struct InvalidFile {
    /// Each as `file:line:column: field: cause`, in the order of the file, and safe to print.
    pub problems: Vec<String>,
}

/// Gives the file's value to `interpret`, which reports problems through the nodes and goes on.
pub(crate) fn read<T>(
    path: &Path,
    interpret: impl FnOnce(Node<'_>) -> Option<T>,
) -> Result<T, InvalidFile> {
    read_text(&path.display().to_string(), decode::read(path, MAX_BYTES), interpret)
}

/// Gives `interpret` the value in bytes that are no file. Problems are reported under `name`.
pub(crate) fn read_bytes<T>(
    name: &str,
    bytes: &[u8],
    interpret: impl FnOnce(Node<'_>) -> Option<T>,
) -> Result<T, InvalidFile> {
    read_text(name, decode::text_of(bytes), interpret)
}

fn read_text<T>(
    name: &str,
    text: Result<String, String>,
    interpret: impl FnOnce(Node<'_>) -> Option<T>,
) -> Result<T, InvalidFile> {
    let invalid =
        |cause: String| InvalidFile { problems: vec![visible(&format!("{name}{cause}"))] };
    let text = text.map_err(invalid)?;
    let json = without_comments(&text);
    let root: &RawValue =
        serde_json::from_str(&json).map_err(|error| invalid(syntax_error(&text, &json, &error)))?;

    let document = Document { text: &json, problems: Default::default() };
    let value = interpret(Node::root(&document, root.get()));
    let mut problems = document.problems.into_inner();
    problems.sort_by_key(|(offset, _)| *offset);
    let describe = |(offset, cause): &(usize, String)| {
        visible(&format!("{name}{}: {cause}", place(&text[..*offset])))
    };
    value
        .filter(|_| problems.is_empty())
        .ok_or_else(|| InvalidFile { problems: problems.iter().map(describe).collect() })
}

/// Comments and trailing commas become spaces, byte for byte, so every place stays where it is.
fn without_comments(text: &str) -> String {
    let mut json = text.to_owned();
    // It stops at a lone slash, which it has blanked. Put back, that is reported as bad JSON.
    if json_strip_comments::strip(&mut json).is_err()
        && let Some(slash) = text.bytes().zip(json.bytes()).rposition(|(old, new)| old != new)
    {
        json.replace_range(slash..=slash, "/");
    }
    json
}

/// serde_json's words, or plainer ones for what people write in the belief that it is JSON.
fn syntax_error(text: &str, json: &str, error: &serde_json::Error) -> String {
    let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
    let end = (lines.map(str::len).sum::<usize>() + error.column()).min(text.len());
    let offset = (0..end).rfind(|&offset| text.is_char_boundary(offset)).unwrap_or(0);
    let (before, after) = text.split_at(offset);
    let message = error.to_string();
    let cause = match after.chars().next() {
        _ if text.trim().is_empty() => "the file is empty",
        _ if text.contains('\0') => {
            "the file has NUL bytes, as UTF-32 and UTF-16 without a byte-order mark do; save it as UTF-8"
        }
        _ if error.is_eof() => "the file ends in the middle of its JSON",
        _ if message.starts_with("invalid escape") => {
            r"invalid escape: write a backslash as \\ and ESC as \u001b"
        }
        Some('`') => "a Markdown fence is no part of JSON",
        Some('N' | 'I') if after.starts_with("NaN") || after.starts_with("Infinity") => {
            "JSON has no NaN or Infinity"
        }
        Some('/') => "a comment starts with // or /*",
        Some('\'' | '“' | '”' | '‘') => "JSON strings need straight double quotes",
        Some('\u{A0}') => "JSON allows no no-break space here",
        _ => message.split(" at line ").next().unwrap_or_default(),
    };
    format!("{}: {cause}", place(before))
}
