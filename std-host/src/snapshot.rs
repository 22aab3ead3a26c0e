//! A screen as plain data, for JSON.

use glasstty::screen::{Cell, Screen};
use glasstty::storage::Storage;
use serde::Serialize;

/// The text and the cursor of a screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Snapshot {
    /// The width.
    pub(crate) cols: u16,
    /// The height.
    pub(crate) rows: u16,
    /// `normal` or `alternate`.
    pub(crate) buffer_type: &'static str,
    /// Where the cursor is.
    pub(crate) cursor: Cursor,
    /// The rows, without spaces and empty rows at the end.
    pub(crate) lines: Vec<String>,
    /// The same, joined by line feeds.
    pub(crate) text: String,
}

/// A place, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Cursor {
    /// From the top.
    pub(crate) row: u16,
    /// From the left.
    pub(crate) column: u16,
}

impl Snapshot {
    /// What `screen` shows now.
    pub(crate) fn of(screen: &Screen<impl Storage<Cell>>) -> Self {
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
