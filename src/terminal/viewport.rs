//! What the user is looking at.

use core::fmt;

use super::Terminal;
use super::document::Document;
use super::position::{Anchor, TextPosition};
use super::view::{ItemLayout, ItemOrRow, RowStart, View};
use crate::pool::Slot;
use crate::screen::Trimmed;
use crate::screen::{Cell, Glyph, Position, Row, Rows, Style};
use crate::storage::Storage;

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
    kind: Kind<'a>,
    columns: u16,
}

#[derive(Clone)]
enum Kind<'a> {
    /// Before the start of the text, or after the end of the screen.
    Blank,
    Above(ItemLayout<'a>, TextPosition),
    Screen(Row<'a>, u16),
}

impl<'a> ViewportRow<'a> {
    /// Every glyph from left to right, with its column.
    pub fn glyphs(&self) -> impl Iterator<Item = (u16, Glyph)> + use<'a> {
        let (mut kind, columns, mut column) = (self.kind.clone(), self.columns, 0);
        core::iter::from_fn(move || {
            let glyph = match &mut kind {
                _ if column >= columns => return None,
                Kind::Above(content, _) => content.next(),
                Kind::Screen(row, _) => row.glyph(column),
                Kind::Blank => None,
            };
            let glyph = glyph.unwrap_or_else(|| Glyph::blank(Style::PLAIN));
            column += glyph.width();
            Some((column - glyph.width(), glyph))
        })
    }

    /// The row of the screen that this is, if any: for drawing the cursor, or only what has changed.
    pub fn screen_row(&self) -> Option<u16> {
        if let Kind::Screen(_, index) = self.kind { Some(index) } else { None }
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

impl<C: Storage<Cell>, S: Storage> Terminal<C, S> {
    /// The rows to show, as many as the screen has: the screen itself, unless the viewport is
    /// anchored and the normal buffer is shown.
    pub fn viewport(&self) -> impl Iterator<Item = ViewportRow<'_>> {
        let (view, size) = (self.view(), self.screen.size());
        let (mut place, mut blank_rows) = self.top(&view);
        (0..self.screen.height()).map(move |_| {
            let kind = match &place {
                _ if blank_rows > 0 => Kind::Blank,
                RowStart::Above(item) => Kind::Above(item.layout.clone(), item.position()),
                RowStart::Screen(row) => self
                    .screen
                    .row(*row as u16)
                    .map_or(Kind::Blank, |cells| Kind::Screen(cells, *row as u16)),
            };
            match blank_rows.checked_sub(1) {
                Some(left) => blank_rows = left,
                None => view.step(&mut place),
            }
            ViewportRow { kind, columns: size.columns }
        })
    }

    /// The anchor, or `None` while the viewport follows the tail.
    pub fn anchor(&self) -> Option<Anchor> {
        self.document
            .anchor
            .map(|anchor| Anchor { position: self.view().find(anchor.position).0, ..anchor })
    }

    /// Anchors the viewport, or with `None` lets it follow the tail. Nothing else but
    /// [`scroll`](Self::scroll) switches between the two.
    pub fn set_anchor(&mut self, anchor: Option<Anchor>) {
        self.document.anchor = anchor;
    }

    /// Moves the viewport down, or for a negative number up, and anchors its first row. On reaching
    /// the screen it follows the tail. While the alternate buffer is shown, this does nothing.
    pub fn scroll(&mut self, rows: isize) {
        if self.screen.is_alternate() {
            return;
        }
        let top = {
            let view = self.view();
            let (mut place, blank_rows) = self.top(&view);
            if rows < 0 {
                view.back(&mut place, rows.unsigned_abs());
            }
            for _ in blank_rows as isize..rows {
                let RowStart::Above(_) = place else { break };
                view.step(&mut place);
            }
            if let RowStart::Above(item) = place {
                Some((item.position(), item.before.next_block))
            } else {
                None
            }
        };
        self.document.anchor = top.map(|(position, _)| Anchor::new(position, 0));
        if let (false, Some((TextPosition { serial: 1.., offset, .. }, block))) =
            (crate::BARE_METAL, top)
        {
            // For the landmarks that this leaves, from which each frame finds its first row.
            self.document.rows_before(block, offset, 1, self.screen.size().columns.into());
        }
    }

    /// The text at a cell of the viewport; beyond the text of a row, its end. `None` outside the
    /// document, and on the alternate buffer.
    pub fn position_at(&self, at: Position) -> Option<TextPosition> {
        let row = self.viewport().nth(at.row.into()).filter(|_| !self.screen.is_alternate())?;
        let (mut content, start) = match row.kind {
            Kind::Blank => return None,
            Kind::Above(content, start) => (content, start),
            Kind::Screen(cells, index) => {
                let row = self.view().screen_rows().nth(index.into())?;
                let Some(block) = row.block.get() else {
                    let is_right_half =
                        at.column < cells.columns as u16 && cells.glyph(at.column).is_none();
                    let column = usize::from(at.column - u16::from(is_right_half)).min(row.len);
                    return Some(TextPosition {
                        offset: row.start.offset.saturating_add(column),
                        ..row.start
                    });
                };
                (
                    ItemLayout::Block(self.document.blocks.layout(
                        block,
                        row.start.offset,
                        cells.columns,
                    )),
                    row.start,
                )
            }
        };
        let mut end = 0;
        loop {
            let before = content.offset();
            let glyph = content.next();
            end += glyph.as_ref().map_or(0, Glyph::width);
            match (glyph, &content) {
                (Some(_), _) if end <= at.column => {}
                (Some(_), ItemLayout::Block(layout)) => {
                    return Some(TextPosition { offset: layout.glyph_start, ..start });
                }
                _ => return Some(TextPosition { offset: before, ..start }),
            }
        }
    }

    /// Before an Operation: the screen's row that holds the anchor, if one does.
    ///
    /// An anchor whose text is gone stands for the next text, and a new Block must not become that.
    /// So with no row in between, it is moved there now.
    #[inline(never)]
    pub(super) fn anchor_row(&mut self) -> Option<usize> {
        let Document { anchor, history, blocks, .. } = &self.document;
        let TextPosition { line, serial, .. } = anchor.as_ref()?.position;
        let is_from = |block: Slot| block != Slot::NONE && serial >= blocks.serial(block);
        let (is_gone, may_be_shown) = match serial {
            0 => (line <= history.start().line, true),
            _ => (!is_from(blocks.first), is_from(self.document.first_shown)),
        };
        // Finding it costs its distance from the tail, so that is left out where it changes nothing.
        let is_near =
            (may_be_shown && line >= history.end().line) || (is_gone && !history.holds_rows());
        if !is_near {
            return None;
        }
        let (position, holder) = self.view().find(anchor.as_ref()?.position);
        self.document.anchor.as_mut()?.position = position;
        if let ItemOrRow::Row(row) = holder { Some(row) } else { None }
    }

    #[inline(never)]
    pub(super) fn anchor_to(&mut self, row: usize) {
        let start = self.view().screen_rows().nth(row).map(|row| row.start);
        if let (Some(anchor), Some(start)) = (&mut self.document.anchor, start) {
            anchor.position = start;
        }
    }

    pub(super) fn view(&self) -> View<'_, C, S> {
        View::new(&self.document, &self.screen)
    }

    /// The first row that shows something, and the blank rows above it.
    fn top<'a>(&self, view: &View<'a, C, S>) -> (RowStart<'a>, usize) {
        let Some(anchor) = self.document.anchor.filter(|_| !self.screen.is_alternate()) else {
            return (RowStart::Screen(0), 0);
        };
        let row = anchor.row.min(self.screen.size().rows.saturating_sub(1));
        let (position, holder) = view.find(anchor.position);
        let mut place = view.row_of(position, holder);
        let blank_rows = view.back(&mut place, row.into());
        (place, blank_rows)
    }
}
