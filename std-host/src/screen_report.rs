//! What `glasstty screen --json` and `glasstty drive` print of a screen.

use glasstty::screen::{Cell, CursorShape, Link, Screen};
use glasstty::storage::CappedVec;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use crate::snapshot::Snapshot;

type HeapScreen = Screen<CappedVec<Cell>>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report<'a> {
    #[serde(flatten)]
    screen: Snapshot,
    title: &'a str,
    cursor_shape: &'static str,
    cursor_visible: bool,
    #[serde(serialize_with = "write_links")]
    links: &'a HeapScreen,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<Vec<&'a str>>,
}

/// A stretch of text with one link. It may run over soft wraps, and its start is counted from 1.
#[derive(Serialize)]
struct ShownLink {
    row: usize,
    column: u16,
    text: String,
    uri: String,
}

impl<'a> Report<'a> {
    pub(crate) fn new(screen: &'a HeapScreen, whole_text: Option<&'a str>) -> Self {
        Self {
            screen: Snapshot::of(screen),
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
