//! One row of a console's viewport.

use core::fmt;

use crate::history::LineLayout;
use crate::screen::{Glyph, Row, Style, Trimmed};

/// One row of a console's viewport. It displays as its text, without the spaces at its end.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// # let mut console = Console::new(screen, History::new([0; 2048], 100));
/// console.feed(b"one\r\ntwo\r\nthree")?;
/// console.scroll(-1);
/// let rows = Vec::from_iter(console.viewport().map(|row| (row.to_string(), row.screen_row())));
/// assert_eq!(rows, [("one".into(), None), ("two".into(), Some(0))]);
/// # Ok::<(), ScreenError>(())
/// ```
#[derive(Clone)]
pub struct ConsoleRow<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) columns: u16,
}

#[derive(Clone)]
pub(super) enum Kind<'a> {
    Above(LineLayout<'a>),
    Screen { cells: Row<'a>, index: u16 },
}

impl<'a> ConsoleRow<'a> {
    /// Every glyph from left to right, with its column.
    pub fn glyphs(&self) -> impl Iterator<Item = (u16, Glyph)> + use<'a> {
        let (mut kind, columns, mut column) = (self.kind.clone(), self.columns, 0);
        core::iter::from_fn(move || {
            let glyph = match &mut kind {
                _ if column >= columns => return None,
                Kind::Above(layout) => layout.next(),
                Kind::Screen { cells, .. } => cells.glyph(column),
            };
            let glyph = glyph.unwrap_or_else(|| Glyph::blank(Style::PLAIN));
            column += glyph.width();
            Some((column - glyph.width(), glyph))
        })
    }

    /// The row of the screen that this is, if any: for drawing the cursor, or only what has changed.
    pub fn screen_row(&self) -> Option<u16> {
        if let Kind::Screen { index, .. } = self.kind { Some(index) } else { None }
    }
}

impl fmt::Display for ConsoleRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Trimmed::new(f).write(self.glyphs().map(|(_, glyph)| glyph))
    }
}

impl fmt::Debug for ConsoleRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "|{self}|")
    }
}
