//! One row of what the user is looking at.

use core::fmt;

use super::blocks::layout::{Layout, Reader};
use super::position::TextPosition;
use super::view::ItemLayout;
use crate::screen::{Glyph, GridOrigin, Laid, Origin, Row};

/// The [origin](Origin) of a row that is in a [viewport](super::Terminal::viewport). Such a row also
/// knows where its text starts, and which row of the screen it is.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// # let mut console = Console::new(screen, History::new([0; 2048], 100));
/// console.feed(b"one\r\ntwo\r\nthree")?;
/// console.scroll(-1);
/// let rows = Vec::from_iter(console.viewport().map(|row| (row.to_string(), row.screen_row())));
/// assert_eq!(rows, [("one".into(), None), ("two".into(), Some(0))]);
/// # Ok::<(), glasstty::Error>(())
/// ```
#[derive(Clone)]
pub struct InViewport<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) start: Option<TextPosition>,
    pub(super) wraps: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    /// Before the start of the text, or after the end of the screen.
    Blank,
    Above(ItemLayout<'a>),
    Screen {
        index: u16,
        /// For a Block's row: its text from there on.
        text: Option<Reader<'a>>,
        /// For any other: its columns that belong to its line.
        len: usize,
    },
}

impl Origin for InViewport<'_> {}
impl GridOrigin for InViewport<'_> {}

impl<'a> Laid for InViewport<'a> {
    type Glyphs = ItemLayout<'a>;

    #[inline]
    fn laid_out(&self) -> Option<ItemLayout<'a>> {
        if let Kind::Above(layout) = &self.kind { Some(*layout) } else { None }
    }
}

impl fmt::Debug for InViewport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InViewport").field("start", &self.start).finish_non_exhaustive()
    }
}

impl<'a> Row<'a, InViewport<'a>> {
    /// The row of the screen that this is, if any: for drawing the cursor, or only what has changed.
    pub fn screen_row(&self) -> Option<u16> {
        if let Kind::Screen { index, .. } = self.origin.kind { Some(index) } else { None }
    }

    /// Where its text starts. `None` outside the document.
    pub fn start(&self) -> Option<TextPosition> {
        self.origin.start
    }

    /// Whether its line goes on in the next row, with no line break between them.
    pub fn wraps(&self) -> bool {
        self.origin.wraps
    }

    /// The text in this column; beyond the text of the row, its end. `None` where there is no
    /// [`start`](Self::start).
    pub fn position_at(&self, column: u16) -> Option<TextPosition> {
        let start = self.start()?;
        let mut layout = match &self.origin.kind {
            Kind::Blank => return None,
            Kind::Above(layout) => *layout,
            Kind::Screen { text: Some(text), .. } => {
                ItemLayout::block(Layout::new(*text, self.columns))
            }
            Kind::Screen { len, .. } => {
                let is_right_half =
                    usize::from(column) < self.columns && self.glyph(column).is_none();
                let column = usize::from(column - u16::from(is_right_half)).min(*len);
                return Some(TextPosition { offset: start.offset.saturating_add(column), ..start });
            }
        };
        let mut end = 0;
        while let ItemLayout::Line(line) = &mut layout
            && let skipped @ 1.. = line.skip_stored(column - end)
        {
            end += skipped;
        }
        loop {
            let before = layout.offset();
            let glyph = layout.next();
            end += glyph.as_ref().map_or(0, Glyph::width);
            match (glyph, &layout) {
                (Some(_), _) if end <= column => {}
                (Some(_), ItemLayout::Block(block, _)) => {
                    return Some(TextPosition { offset: block.glyph_start, ..start });
                }
                _ => return Some(TextPosition { offset: before, ..start }),
            }
        }
    }
}
