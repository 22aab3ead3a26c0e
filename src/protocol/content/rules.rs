//! The rules of styled text and of lines, as far as they do not depend on a Block's text.

use unicode_segmentation::UnicodeSegmentation;

use super::read::{Part, holds_lines, read};
use super::{Flow, LINES, PLAIN, STYLED};
use crate::protocol::json::{Cursor, Str};
use crate::protocol::{Content, Edit, ErrorCode};
use crate::simd::char_count;

/// The session keeps a Block's [`Shape`] in the two bits above its serial.
const SHAPE_SHIFT: u32 = 62;
pub(in crate::protocol) const SERIAL_MASK: u64 = (1 << SHAPE_SHIFT) - 1;
/// The longest standard emoji has 35 bytes.
const MAX_FILL_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Plain,
    Styled,
    Lines,
    /// Of type `text/lines`, but without a line for the next one to join.
    NoLines,
}

pub(in crate::protocol) fn has_schema(edit: &Edit<'_>) -> bool {
    let is_ours = |content: &Content<'_>| {
        content.is_fragment() || [STYLED, LINES].contains(&content.named_type())
    };
    let content = edit.content().filter(is_ours);
    !is_empty_extend(edit) && content.is_none_or(|content| read(content, &mut |_| {}).is_some())
}

pub(in crate::protocol) fn is_empty_extend(edit: &Edit<'_>) -> bool {
    matches!(edit, Edit::Extend { fragment, .. } if is_empty(*fragment))
}

/// See [`Listing::fit`](super::Listing::fit).
pub(super) fn fit<const HAS_STYLED: bool, const HAS_LINES: bool>(
    edit: &Edit<'_>,
    serial: &mut u64,
) -> Result<usize, ErrorCode> {
    let Some(content) = edit.content() else { return Ok(0) };
    let kept = match (edit.base_operation_id(), content.named_type()) {
        (Some(_), _) => [Shape::Plain, Shape::Styled, Shape::Lines, Shape::NoLines]
            [(*serial >> SHAPE_SHIFT) as usize],
        (None, PLAIN) => Shape::Plain,
        (None, STYLED) if HAS_STYLED => Shape::Styled,
        (None, LINES) if HAS_LINES => Shape::NoLines,
        _ => return Err(ErrorCode::UnsupportedContentType),
    };
    let (added, shape) = match (kept, content.as_plain()) {
        (Shape::Plain, Some(text)) => Some((char_count(text.as_bytes(), text.len()), kept)),
        (Shape::Plain, None) | (_, Some(_)) => None,
        _ if is_empty(content) => Some((0, kept)),
        _ if holds_lines(content) == (kept == Shape::Styled) => None,
        (Shape::Styled, None) => count_spans(content).map(|added| (added, kept)),
        _ if HAS_LINES => count_lines(content, kept).map(|added| (added, Shape::Lines)),
        _ => None,
    }
    .ok_or(ErrorCode::InvalidContent)?;
    *serial = *serial & SERIAL_MASK | (shape as u64) << SHAPE_SHIFT;
    Ok(added)
}

fn is_empty(content: Content<'_>) -> bool {
    let mut cursor = Cursor::new(content.as_json().unwrap_or_default());
    cursor.enter(b'[').is_some() && !cursor.has_more()
}

/// Like the next, gives the scalars of the logical text if no rule is broken.
fn count_spans(content: Content<'_>) -> Option<usize> {
    let (mut scalars, mut is_valid) = (0, true);
    read(content, &mut |part| match part {
        Part::Span(text, _) => scalars += scalars_of(text),
        _ => is_valid = false,
    })?;
    is_valid.then_some(scalars)
}

fn count_lines(content: Content<'_>, kept: Shape) -> Option<usize> {
    let (mut scalars, mut is_valid, mut last_flow) = (0, true, None);
    read(content, &mut |part| match part {
        Part::Line { flow, has_attributes } => {
            let is_first = last_flow.replace(flow).is_none();
            scalars += usize::from(!is_first);
            is_valid &= !(is_first && kept == Shape::Lines && has_attributes);
        }
        Part::Continuation(text, _) => is_valid &= !has_break(text),
        Part::Span(text, _) => {
            scalars += scalars_of(text);
            is_valid &=
                !has_break(text) && (last_flow != Some(Flow::Fill) || is_one_grapheme(text));
        }
        Part::Fault => is_valid = false,
    })?;
    is_valid.then_some(scalars)
}

fn scalars_of(text: Str<'_>) -> usize {
    text.pieces().map(|piece| char_count(&piece, piece.len())).sum()
}

/// JSON can hold one only as an escape.
fn has_break(text: Str<'_>) -> bool {
    text.escaped && text.pieces().any(|piece| matches!(*piece, [b'\r' | b'\n']))
}

fn is_one_grapheme(text: Str<'_>) -> bool {
    let scratch = &mut heapless::Vec::<u8, MAX_FILL_BYTES>::new();
    let bytes = Some(text.short(scratch)).filter(|bytes| bytes.len() <= MAX_FILL_BYTES);
    bytes
        .and_then(|bytes| str::from_utf8(bytes).ok())
        .is_some_and(|text| text.graphemes(true).count() == 1)
}
