//! What `glasstty screen --json` and `glasstty drive` print of a screen.

use glasstty::screen::{Cell, CursorShape, Link, Screen};
use glasstty::storage::Storage;
use serde::Serialize;

use crate::snapshot::Snapshot;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report<'a> {
    #[serde(flatten)]
    screen: Snapshot,
    title: &'a str,
    cursor_shape: &'static str,
    cursor_visible: bool,
    links: Vec<ShownLink>,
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
    pub(crate) fn new(screen: &'a Screen<impl Storage<Cell>>, whole_text: Option<&'a str>) -> Self {
        Self {
            screen: Snapshot::of(screen),
            title: screen.title(),
            cursor_shape: match screen.modes().cursor_shape {
                CursorShape::Underline => "underline",
                CursorShape::Bar => "bar",
                _ => "block",
            },
            cursor_visible: screen.modes().cursor_visible,
            links: links(screen),
            history: whole_text.map(|text| text.lines().collect()),
        }
    }
}

fn links(screen: &Screen<impl Storage<Cell>>) -> Vec<ShownLink> {
    let mut links: Vec<ShownLink> = Vec::new();
    let mut open: Option<Link> = None;
    for (row, cells) in (1..).zip(screen.rows()) {
        open = open.filter(|_| cells.is_continuation());
        for (column, glyph) in cells.glyphs() {
            // A wide character that wraps leaves an empty cell behind, which is not text.
            if glyph.link().is_some() && glyph.chars().next().is_none() {
                continue;
            }
            match links.last_mut().filter(|_| open.is_some() && open == glyph.link()) {
                Some(link) => link.text.extend(glyph.chars()),
                None => {
                    let uri = glyph.link().and_then(|link| screen.uri(link));
                    open = glyph.link().filter(|_| uri.is_some());
                    links.extend(uri.map(|uri| ShownLink {
                        row,
                        column: column + 1,
                        text: glyph.to_string(),
                        uri: uri.to_string(),
                    }));
                }
            }
        }
    }
    links
}
