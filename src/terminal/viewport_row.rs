//! One row of what the user is looking at.

use core::fmt;
use core::iter::Take;

use super::layout::{Layout, Reader};
use super::position::TextPosition;
use super::view::ItemLayout;
use crate::screen::{CellGlyphs, Glyph, Row, Run, Style, Trimmed, runs_of};

/// One row of a viewport. It displays as its text, without the spaces at its end.
///
/// ```
/// # use glasstty::{history::History, protocol::{Endpoint, Limits}, screen::*, terminal::Terminal};
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE.with_query_answers());
/// # let endpoint = Endpoint::new([0; 2048], [0; 2048], [0; 2048], Limits::FIRMWARE);
/// # let mut terminal = Terminal::new(screen, History::new([0; 2048], 100), endpoint, [0; 2048]);
/// terminal.feed(b"one\r\ntwo\r\nthree")?;
/// terminal.scroll(-1);
/// let rows = Vec::from_iter(terminal.viewport().map(|row| (row.to_string(), row.screen_row())));
/// assert_eq!(rows, [("one".into(), None), ("two".into(), Some(0))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct ViewportRow<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) start: Option<TextPosition>,
    pub(super) wraps: bool,
    pub(super) columns: u16,
}

#[derive(Clone)]
pub(super) enum Kind<'a> {
    /// Before the start of the text, or after the end of the screen.
    Blank,
    Above(ItemLayout<'a>),
    Screen {
        cells: Row<'a>,
        index: u16,
        /// For a Block's row: its text from there on.
        text: Option<Reader<'a>>,
        /// For any other: its columns that belong to its line.
        len: usize,
    },
}

impl<'a> ViewportRow<'a> {
    /// Every glyph from left to right, with its column.
    pub fn glyphs(&self) -> impl Iterator<Item = (u16, Glyph)> + use<'a> {
        let (mut kind, columns, mut column) = (self.kind.clone(), self.columns, 0);
        core::iter::from_fn(move || {
            let glyph = match &mut kind {
                _ if column >= columns => return None,
                Kind::Above(layout) => layout.next(),
                Kind::Screen { cells, .. } => cells.glyph(column),
                Kind::Blank => None,
            };
            let glyph = glyph.unwrap_or_else(|| Glyph::blank(Style::PLAIN));
            column += glyph.width();
            Some((column - glyph.width(), glyph))
        })
    }

    /// The row as runs of one style, from left to right. Any columns after the last run are empty,
    /// in the default style.
    pub fn runs(
        &self,
    ) -> impl Iterator<Item = Run<'a, impl Iterator<Item = Glyph> + Clone + use<'a>>> + use<'a>
    {
        let (mut on_screen, mut above) = match &self.kind {
            Kind::Blank => (None, None),
            Kind::Above(layout) => (None, Some(runs_of(layout.clone()))),
            Kind::Screen { cells, .. } => (Some(cells.cell_runs(0..cells.cells.len())), None),
        };
        core::iter::from_fn(move || match &mut on_screen {
            Some(runs) => Some(runs.next()?.map_glyphs(RunGlyphs::Screen)),
            None => Some(above.as_mut()?.next()?.map_glyphs(RunGlyphs::Above)),
        })
    }

    /// The row of the screen that this is, if any: for drawing the cursor, or only what has changed.
    pub fn screen_row(&self) -> Option<u16> {
        if let Kind::Screen { index, .. } = self.kind { Some(index) } else { None }
    }

    /// Where its text starts. `None` outside the document.
    pub fn start(&self) -> Option<TextPosition> {
        self.start
    }

    /// Whether its line goes on in the next row, with no line break between them.
    pub fn wraps(&self) -> bool {
        self.wraps
    }

    /// The text in this column; beyond the text of the row, its end. `None` where there is no
    /// [`start`](Self::start).
    pub fn position_at(&self, column: u16) -> Option<TextPosition> {
        let start = self.start?;
        let mut layout = match &self.kind {
            Kind::Blank => return None,
            Kind::Above(layout) => layout.clone(),
            Kind::Screen { text: Some(text), .. } => {
                ItemLayout::Block(Layout::new(*text, self.columns.into()))
            }
            Kind::Screen { cells, len, .. } => {
                let is_right_half = column < self.columns && cells.glyph(column).is_none();
                let column = usize::from(column - u16::from(is_right_half)).min(*len);
                return Some(TextPosition { offset: start.offset.saturating_add(column), ..start });
            }
        };
        let mut end = if let ItemLayout::Line(line) = &mut layout {
            line.skip_ascii(column.into()) as u16
        } else {
            0
        };
        loop {
            let before = layout.offset();
            let glyph = layout.next();
            end += glyph.as_ref().map_or(0, Glyph::width);
            match (glyph, &layout) {
                (Some(_), _) if end <= column => {}
                (Some(_), ItemLayout::Block(block)) => {
                    return Some(TextPosition { offset: block.glyph_start, ..start });
                }
                _ => return Some(TextPosition { offset: before, ..start }),
            }
        }
    }
}

#[derive(Clone)]
enum RunGlyphs<'a> {
    Screen(CellGlyphs<'a>),
    Above(Take<ItemLayout<'a>>),
}

impl Iterator for RunGlyphs<'_> {
    type Item = Glyph;

    #[inline]
    fn next(&mut self) -> Option<Glyph> {
        match self {
            Self::Screen(glyphs) => glyphs.next(),
            Self::Above(glyphs) => glyphs.next(),
        }
    }
}

impl fmt::Display for ViewportRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Trimmed::new(f).write(self.glyphs().map(|(_, glyph)| glyph))
    }
}

impl fmt::Debug for ViewportRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "|{self}|")
    }
}
