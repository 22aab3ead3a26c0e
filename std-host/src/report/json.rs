//! A screen as JSON. Rows and columns count from 1 there.

use glasstty::screen::{CursorShape, Link};
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::HeapScreen;

/// The text and the cursor of a screen, as a capture keeps them.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ScreenText {
    cols: u16,
    rows: u16,
    buffer_type: &'static str,
    cursor: Cursor,
    /// The rows, without spaces and empty rows at the end.
    pub(crate) lines: Vec<String>,
    text: String,
}

#[derive(Serialize)]
struct Cursor {
    row: u16,
    column: u16,
}

impl ScreenText {
    pub(crate) fn of(screen: &HeapScreen) -> Self {
        let text = screen.to_string();
        Self {
            cols: screen.size().columns,
            rows: screen.size().rows,
            buffer_type: if screen.is_alternate() { "alternate" } else { "normal" },
            cursor: Cursor { row: screen.cursor().row + 1, column: screen.cursor().column + 1 },
            lines: text.lines().map(str::to_owned).collect(),
            text,
        }
    }

    /// The line above the rows of a text file.
    pub(crate) fn heading(&self) -> String {
        let Self { cols, rows, buffer_type, cursor: Cursor { row, column }, .. } = self;
        format!("# terminal {cols}x{rows} buffer={buffer_type} cursor={row}:{column}")
    }
}

/// All that `glasstty screen --json` and `glasstty drive` print of a screen.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ScreenJson<'a> {
    #[serde(flatten)]
    screen: ScreenText,
    title: &'a str,
    cursor_shape: &'static str,
    cursor_visible: bool,
    #[serde(serialize_with = "write_links")]
    links: &'a HeapScreen,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<Vec<&'a str>>,
}

/// A stretch of text with one link. It may run over soft wraps.
#[derive(Serialize)]
struct ShownLink {
    row: usize,
    column: u16,
    text: String,
    uri: String,
}

impl<'a> ScreenJson<'a> {
    pub(crate) fn new(screen: &'a HeapScreen, whole_text: Option<&'a str>) -> Self {
        Self {
            screen: ScreenText::of(screen),
            title: screen.title(),
            cursor_shape: match screen.modes().cursor_shape {
                CursorShape::Underline => "underline",
                CursorShape::Bar => "bar",
                _ => "block",
            },
            cursor_visible: screen.modes().cursor_visible,
            links: screen,
            history: whole_text.map(|text| text.lines().collect()),
        }
    }
}

/// Only one link is held at a time, since a screen can repeat a long URI in each of its cells.
fn write_links<S: Serializer>(screen: &&HeapScreen, serializer: S) -> Result<S::Ok, S::Error> {
    let mut links = serializer.serialize_seq(None)?;
    let mut open: Option<(Link, ShownLink)> = None;
    let mut close = |open: Option<(Link, ShownLink)>| {
        open.map_or(Ok(()), |(_, shown)| links.serialize_element(&shown))
    };
    for (row, cells) in (1..).zip(screen.rows()) {
        close(open.take_if(|_| !cells.is_continuation()))?;
        for (column, glyph) in cells.glyphs() {
            // A wide character that wraps leaves an empty cell behind, which is not text.
            if glyph.link().is_some() && glyph.chars().next().is_none() {
                continue;
            }
            close(open.take_if(|(link, _)| Some(*link) != glyph.link()))?;
            if let Some((_, shown)) = &mut open {
                shown.text.extend(glyph.chars());
            } else if let Some(link) = glyph.link()
                && let Some(uri) = screen.uri(link)
            {
                let (text, uri) = (glyph.to_string(), uri.to_string());
                open = Some((link, ShownLink { row, column: column + 1, text, uri }));
            }
        }
    }
    close(open)?;
    links.end()
}
