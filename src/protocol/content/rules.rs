//! The rules of styled text and of lines, as far as they do not depend on a Block's text.

use unicode_segmentation::UnicodeSegmentation;

use crate::protocol::wire::json::Str;
use crate::protocol::wire::message::spans::{
    LINES, LineFlow, PLAIN, Part, STYLED, holds_lines, is_empty, read,
};
use crate::protocol::wire::message::{Content, Edit, ErrorCode};
use crate::simd::char_count;

/// The session keeps a Block's [`Shape`] in the two bits above its serial.
const SHAPE_SHIFT: u32 = 62;
pub(crate) const SERIAL_MASK: u64 = (1 << SHAPE_SHIFT) - 1;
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

/// The scalars in the text of `text/styled` content, or `None` if it breaks a rule.
fn count_spans(content: Content<'_>) -> Option<usize> {
    let (mut scalars, mut is_valid) = (0, true);
    read(content, &mut |part| match part {
        Part::Span(text, _) => scalars += scalars_of(text),
        _ => is_valid = false,
    })?;
    is_valid.then_some(scalars)
}

/// The scalars in the logical text of `text/lines` content, or `None` if it breaks a rule.
fn count_lines(content: Content<'_>, kept: Shape) -> Option<usize> {
    let mut scalars = 0;
    let mut is_valid = true;
    let mut last_flow = None;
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
                !has_break(text) && (last_flow != Some(LineFlow::Fill) || is_one_grapheme(text));
        }
        Part::Fault => is_valid = false,
    })?;
    is_valid.then_some(scalars)
}

fn scalars_of(text: Str<'_>) -> usize {
    text.pieces().map(|piece| char_count(&piece, piece.len())).sum()
}

/// Whether the text has a line break, which JSON can hold only as an escape.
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
