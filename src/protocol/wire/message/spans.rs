//! The schemas of the optional content types: reads the JSON of spans and lines.

use super::{Content, Edit};
use crate::protocol::wire::json::{Cursor, Str};
use crate::screen::{Color, Style};

pub(crate) const PLAIN: &str = "text/plain";
pub(crate) const STYLED: &str = "text/styled";
pub(crate) const LINES: &str = "text/lines";

pub(crate) type HasSchema = fn(&Edit<'_>) -> bool;

/// Room for the longest member name.
type Scratch = heapless::Vec<u8, 16>;

/// How a line is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineFlow {
    /// As plain text. Styled text is one such line, with its line breaks in it.
    Plain,
    Word,
    Char,
    /// Its one grapheme repeats across the width.
    Fill,
}

/// The content, in the order of its logical text.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    /// A line starts. Its continuation comes next, and then its spans.
    Line {
        flow: LineFlow,
        has_attributes: bool,
    },
    Continuation(Str<'a>, Style),
    Span(Str<'a>, Style),
    /// The content matches the schema but breaks another rule of its type. The other parts still
    /// come.
    Fault,
}

/// Whether an edit's content matches the schema of its type, if that is one of the optional types.
pub(crate) fn has_schema(edit: &Edit<'_>) -> bool {
    let is_ours = |content: &Content<'_>| {
        content.is_fragment() || [STYLED, LINES].contains(&content.named_type())
    };
    let content = edit.content().filter(is_ours);
    !is_empty_extend(edit) && content.is_none_or(|content| read(content, &mut |_| {}).is_some())
}

pub(crate) fn is_empty_extend(edit: &Edit<'_>) -> bool {
    matches!(edit, Edit::Extend { fragment, .. } if is_empty(*fragment))
}

pub(crate) fn is_empty(content: Content<'_>) -> bool {
    let mut cursor = Cursor::new(content.as_json().unwrap_or_default());
    cursor.enter(b'[').is_some() && !cursor.has_more()
}

/// Whether the content is of type `text/lines`. A fragment or a replacement does not name its type,
/// so its first element decides.
pub(crate) fn holds_lines(content: Content<'_>) -> bool {
    let has_spans = || {
        let (mut cursor, scratch) = (Cursor::new(content.as_json()?), &mut Scratch::new());
        cursor.enter(b'[').and_then(|()| cursor.enter(b'{'))?;
        while cursor.member()?.short(scratch) != b"spans" {
            cursor.skip();
        }
        Some(())
    };
    if content.is_fragment() { has_spans().is_some() } else { content.named_type() == LINES }
}

/// Shows `visit` the parts of content that is not plain. `None` if it breaks the schema.
pub(crate) fn read<'a>(content: Content<'a>, visit: &mut dyn FnMut(Part<'a>)) -> Option<()> {
    let mut cursor = Cursor::new(content.as_json()?);
    if !holds_lines(content) {
        return read_spans(&mut cursor, Part::Span, visit).map(drop);
    }
    cursor.enter(b'[')?;
    while cursor.has_more() {
        read_line(&mut cursor, visit)?;
    }
    Some(())
}

fn read_line<'a>(cursor: &mut Cursor<'a>, visit: &mut dyn FnMut(Part<'a>)) -> Option<()> {
    let mut spans = None;
    let mut continuation = None;
    let mut wrap = None;
    let mut fill = None;
    let scratch = &mut Scratch::new();
    cursor.enter(b'{')?;
    while let Some(name) = cursor.member() {
        let mut value = *cursor;
        match name.short(scratch) {
            b"spans" => spans = Some(value),
            b"continuation" => continuation = Some(value),
            b"wrap" => wrap = Some(value.string()?),
            b"fill" => fill = Some(value.boolean()?),
            _ => return None,
        }
        cursor.skip();
    }
    let flow = match (fill, wrap.map(|wrap| wrap.short(scratch))) {
        (None, None | Some(b"word")) => Some(LineFlow::Word),
        (None, Some(b"char")) => Some(LineFlow::Char),
        (Some(true), None) if continuation.is_none() => Some(LineFlow::Fill),
        _ => None,
    };
    let has_attributes = fill.is_some() || wrap.is_some() || continuation.is_some();
    visit(Part::Line { flow: flow.unwrap_or(LineFlow::Word), has_attributes });
    if let Some(continuation) = &mut continuation {
        read_spans(continuation, Part::Continuation, visit)?;
    }
    let count = read_spans(&mut spans?, Part::Span, visit)?;
    if flow.is_none() || (flow == Some(LineFlow::Fill) && count != 1) {
        visit(Part::Fault);
    }
    Some(())
}

/// Shows `visit` each span of an array, and returns how many there are.
fn read_spans<'a>(
    cursor: &mut Cursor<'a>,
    part: fn(Str<'a>, Style) -> Part<'a>,
    visit: &mut dyn FnMut(Part<'a>),
) -> Option<usize> {
    let (mut count, scratch) = (0, &mut Scratch::new());
    cursor.enter(b'[')?;
    while cursor.has_more() {
        let (mut text, mut style) = (None, Some(Style::PLAIN));
        cursor.enter(b'{')?;
        while let Some(name) = cursor.member() {
            match name.short(scratch) {
                b"text" => text = Some(cursor.string()?),
                b"style" => {
                    let start = *cursor;
                    cursor.enter(b'{')?;
                    style = read_style(cursor);
                    if style.is_none() {
                        *cursor = start;
                        cursor.skip();
                    }
                }
                _ => return None,
            }
        }
        match (text?, style) {
            (text, Some(style)) if !text.raw.is_empty() => visit(part(text, style)),
            _ => visit(Part::Fault),
        }
        count += 1;
    }
    Some(count)
}

/// Reads a style. The cursor is just inside its object.
fn read_style(cursor: &mut Cursor<'_>) -> Option<Style> {
    let (mut style, scratch) = (Style::PLAIN, &mut Scratch::new());
    while let Some(name) = cursor.member() {
        style = match name.short(scratch) {
            b"foreground" => style.with_foreground(read_color(cursor)?),
            b"background" => style.with_background(read_color(cursor)?),
            name => {
                let attribute = ATTRIBUTES.iter().find(|known| known.name.as_bytes() == name)?;
                if cursor.boolean()? { (attribute.set)(style) } else { style }
            }
        };
    }
    Some(style)
}

fn read_color(cursor: &mut Cursor<'_>) -> Option<Color> {
    let scratch = &mut Scratch::new();
    if let Some(name) = cursor.string() {
        return (name.short(scratch) == b"default").then_some(Color::Default);
    }
    cursor.enter(b'{')?;
    let color = match cursor.member()?.short(scratch) {
        b"palette" => Color::Indexed(cursor.byte()?),
        b"rgb" => {
            cursor.enter(b'[')?;
            let color = Color::Rgb(cursor.byte()?, cursor.byte()?, cursor.byte()?);
            (!cursor.has_more()).then_some(color)?
        }
        _ => return None,
    };
    (!cursor.has_more()).then_some(color)
}

/// A member of a style that is true or false.
pub(crate) struct Attribute {
    pub(crate) name: &'static str,
    set: fn(Style) -> Style,
    pub(crate) is_set: fn(Style) -> bool,
}

pub(crate) const ATTRIBUTES: [Attribute; 6] = [
    Attribute { name: "bold", set: Style::bold, is_set: Style::is_bold },
    Attribute { name: "faint", set: Style::faint, is_set: Style::is_faint },
    Attribute { name: "italic", set: Style::italic, is_set: Style::is_italic },
    Attribute { name: "underline", set: Style::underlined, is_set: Style::is_underlined },
    Attribute {
        name: "strikethrough",
        set: Style::struck_through,
        is_set: Style::is_struck_through,
    },
    Attribute { name: "inverse", set: Style::inverse, is_set: Style::is_inverse },
];
