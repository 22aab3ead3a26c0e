//! Walks the document: the lines and Blocks above the screen, and then the screen's normal rows.

use super::blocks::Block;
use super::document::Document;
use super::layout::Layout;
use super::viewport::TextPosition;
use crate::history::{Boundary, LineLayout};
use crate::pool::Slot;
use crate::screen::{Cell, Glyph, Row, Screen};
use crate::storage::Storage;

pub(super) struct View<'a, C, S> {
    pub(super) document: &'a Document<S>,
    screen: &'a Screen<C>,
    columns: usize,
    /// If the screen's first row continues a line: whether with a wide character.
    goes_on: Option<bool>,
}

/// A place between two parts above the screen.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    boundary: Boundary,
    next_block: Slot,
}

/// A line or a Block, laid out from one of its rows.
#[derive(Clone)]
pub(super) struct Part<'a> {
    pub(super) content: Content<'a>,
    /// Its number if it is a line, else that of the line before it.
    pub(super) line: u64,
    before: Gap,
    pub(super) after: Gap,
}

#[derive(Clone)]
pub(super) enum Content<'a> {
    Line(LineLayout<'a>),
    Block(Block, Layout<'a>),
}

/// The start of a row.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "there is no heap to box it on")]
pub(super) enum Place<'a> {
    Above(Part<'a>),
    Screen(usize),
}

pub(super) struct ScreenRow<'a> {
    pub(super) row: Row<'a>,
    pub(super) start: TextPosition,
    pub(super) block: Option<(Block, Layout<'a>)>,
    /// For an ordinary row: whether it starts a line, and its columns that belong to the line.
    pub(super) starts_line: bool,
    pub(super) len: usize,
}

impl Part<'_> {
    pub(super) fn position(&self) -> TextPosition {
        let (serial, offset) = match &self.content {
            Content::Line(layout) => (0, layout.offset),
            Content::Block(block, layout) => (block.serial, layout.offset()),
        };
        TextPosition { line: self.line, serial, offset }
    }

    /// Goes to its next row above the screen, if there is one.
    fn next_row(&mut self) -> bool {
        match &mut self.content {
            Content::Line(layout) => layout.next_row(),
            Content::Block(block, layout) => {
                layout.next_row() && layout.offset() < end_above(block)
            }
        }
    }
}

impl Iterator for Content<'_> {
    type Item = Glyph;

    fn next(&mut self) -> Option<Glyph> {
        match self {
            Self::Line(layout) => layout.next(),
            Self::Block(_, layout) => layout.next(),
        }
    }
}

/// Where the text ends that is above the screen.
fn end_above(block: &Block) -> usize {
    if block.rows == 0 { block.source.len } else { block.first_row }
}

impl<'a, C: Storage<Cell>, S: Storage> View<'a, C, S> {
    pub(super) fn new(document: &'a Document<S>, screen: &'a Screen<C>) -> Self {
        let first = screen
            .normal_rows()
            .next()
            .filter(|row| row.continues && document.block_above().is_none());
        Self {
            document,
            screen,
            columns: screen.size().columns.into(),
            goes_on: first.map(|row| row.starts_wide()),
        }
    }

    /// The part that follows a gap, at its first row.
    pub(super) fn part_after(&self, before: Gap) -> Option<Part<'a>> {
        let Document { history, blocks, .. } = self.document;
        let is_next =
            |block: &Block| block.has_left() && block.rank <= history.rank(before.boundary);
        let (content, after) = if let Some(block) = blocks.load(before.next_block).filter(is_next) {
            (
                Content::Block(block, blocks.layout(&block, 0, self.columns)),
                Gap { next_block: block.next, ..before },
            )
        } else {
            let (layout, boundary) =
                history.line_after(before.boundary, self.columns, self.goes_on)?;
            (Content::Line(layout), Gap { boundary, ..before })
        };
        Some(Part { content, line: after.boundary.line, before, after })
    }

    pub(super) fn screen_rows(&self) -> impl Iterator<Item = ScreenRow<'a>> + use<'a, C, S> {
        let (Document { history, blocks, first_shown, .. }, columns) =
            (self.document, self.columns);
        let (mut rows, mut line) = (self.screen.normal_rows().peekable(), history.end().line);
        let mut goes_on_at = self.goes_on.map(|starts_wide| history.continuation(starts_wide));
        let load = move |slot| {
            blocks.load(slot).map(|block| (block, blocks.layout(&block, block.first_row, columns)))
        };
        let mut next_block = load(*first_shown);
        core::iter::from_fn(move || {
            let row = rows.next()?;
            if let Some((block, layout)) = next_block.as_mut().filter(|(block, _)| block.gap == 0) {
                let start = TextPosition { line, serial: block.serial, offset: layout.offset() };
                let found = ScreenRow {
                    row,
                    start,
                    block: Some((*block, layout.clone())),
                    starts_line: false,
                    len: 0,
                };
                layout.next_row();
                (block.rows, goes_on_at) = (block.rows - 1, None);
                if block.rows == 0 {
                    next_block = load(block.next);
                }
                return Some(found);
            }
            next_block.iter_mut().for_each(|(block, _)| block.gap -= 1);
            let is_last = next_block.as_ref().is_some_and(|(block, _)| block.gap == 0);
            let next = rows.peek().filter(|next| next.continues && !is_last);
            let len = next.map_or(row.text_len(), |next| row.wrapped_len(next.starts_wide()));
            let (starts_line, offset) = (goes_on_at.is_none(), goes_on_at.unwrap_or(0));
            (line, goes_on_at) =
                (line + u64::from(starts_line), next.map(|_| offset.saturating_add(len)));
            Some(ScreenRow {
                row,
                start: TextPosition { line, serial: 0, offset },
                block: None,
                starts_line,
                len,
            })
        })
    }

    pub(super) fn first_place(&self) -> Place<'a> {
        let gap =
            Gap { boundary: self.document.history.start(), next_block: self.document.blocks.first };
        self.part_after(gap).map_or(Place::Screen(0), Place::Above)
    }

    /// The position as it is now, and the part that holds it or the row of the screen. One whose
    /// content is gone moves to the next content kept.
    pub(super) fn find(&self, position: TextPosition) -> (TextPosition, Place<'a>) {
        let mut position = position;
        if position.serial != 0 {
            if let Some(found) = self.find_in_block(position.serial, position.offset) {
                return found;
            }
            let blocks = &self.document.blocks;
            let next = blocks.from(blocks.first).find(|block| block.serial > position.serial);
            position = TextPosition { line: position.line.saturating_add(1), serial: 0, offset: 0 };
            let next = next.and_then(|block| self.find_in_block(block.serial, 0));
            if let Some(found) = next.filter(|(start, _)| *start < position) {
                return found;
            }
        }
        let oldest = self.document.history.start().line;
        let found = (position.line >= oldest)
            .then(|| self.last_starting(&|start| *start <= position))
            .flatten();
        found.map(|(_, place)| (position, place)).unwrap_or_else(|| {
            let place = self.first_place();
            (self.position_of(&place).unwrap_or(position), place)
        })
    }

    /// Ordinary output can renumber the lines on the screen, so a Block is found by its serial.
    fn find_in_block(&self, serial: u64, offset: usize) -> Option<(TextPosition, Place<'a>)> {
        let (start, place) = self.last_starting(&|start| {
            start.serial != 0 && (start.serial, start.offset) <= (serial, offset)
        })?;
        (start.serial == serial).then_some((TextPosition { offset, ..start }, place))
    }

    pub(super) fn screen_row_of(&self, position: TextPosition) -> Option<usize> {
        if let Place::Screen(row) = self.find(position).1 { Some(row) } else { None }
    }

    /// The row that holds a position.
    pub(super) fn row_of(&self, position: TextPosition) -> Place<'a> {
        let (position, mut place) = self.find(position);
        if let Place::Above(part) = &mut place {
            if let Content::Block(block, layout) = &mut part.content {
                let mut line_start = self
                    .document
                    .blocks
                    .reader(block, position.offset.min(end_above(block).saturating_sub(1)));
                // A position between CR and LF belongs to the line that they end.
                if line_start.peek_byte() == Some(b'\n') {
                    line_start.back_over(|byte| byte == b'\r');
                }
                while line_start.back_over(|byte| byte != b'\n' && byte != b'\r') {}
                *layout = Layout::new(line_start, self.columns);
            }
            let mut next = part.clone();
            while next.next_row() && next.position() <= position {
                *part = next.clone();
            }
        }
        place
    }

    pub(super) fn position_of(&self, place: &Place<'a>) -> Option<TextPosition> {
        match place {
            Place::Above(part) => Some(part.position()),
            Place::Screen(row) => self.screen_rows().nth(*row).map(|row| row.start),
        }
    }

    pub(super) fn step(&self, place: &mut Place<'a>) {
        match place {
            Place::Screen(row) => *row += 1,
            Place::Above(part) => {
                if !part.next_row() {
                    *place = self.part_after(part.after).map_or(Place::Screen(0), Place::Above);
                }
            }
        }
    }

    /// Goes up by `count` rows, and says how many of them there were not.
    pub(super) fn back(&self, place: Place<'a>, mut count: usize) -> (Place<'a>, usize) {
        let mut gap = match &place {
            Place::Screen(row) if count <= *row => return (Place::Screen(row - count), 0),
            Place::Screen(row) => {
                count -= row;
                self.last_gap()
            }
            Place::Above(_) if count == 0 => return (place, 0),
            Place::Above(part) => {
                if let Some(found) =
                    self.back_within(part.before, part.position().offset, &mut count)
                {
                    return (Place::Above(found), 0);
                }
                part.before
            }
        };
        while let Some(earlier) = self.gap_before(gap) {
            gap = earlier;
            if let Some(found) = self.back_within(gap, usize::MAX, &mut count) {
                return (Place::Above(found), 0);
            }
        }
        (self.first_place(), count)
    }

    /// The row `count` above the one at `end`, in the part after `gap`. Else `count` is what is left.
    fn back_within(&self, gap: Gap, end: usize, count: &mut usize) -> Option<Part<'a>> {
        let mut part = self.part_after(gap).filter(|part| part.position().offset < end)?;
        let rows = if let Content::Block(block, layout) = &mut part.content {
            let rows;
            (*layout, rows) = Layout::back(
                self.document.blocks.reader(block, end.min(end_above(block))),
                *count,
                self.columns,
            );
            rows
        } else {
            let (mut ahead, mut rows) = (part.clone(), 1);
            while ahead.next_row() && ahead.position().offset < end {
                rows += 1;
            }
            (*count..rows).for_each(|_| _ = part.next_row());
            rows
        };
        *count = count.saturating_sub(rows);
        (*count == 0).then_some(part)
    }

    /// The last row of the screen, or else the last part above it, whose start passes a test.
    fn last_starting(
        &self,
        passes: &dyn Fn(&TextPosition) -> bool,
    ) -> Option<(TextPosition, Place<'a>)> {
        if let Some((index, row)) =
            self.screen_rows().enumerate().filter(|(_, row)| passes(&row.start)).last()
        {
            return Some((row.start, Place::Screen(index)));
        }
        let gaps =
            core::iter::successors(self.gap_before(self.last_gap()), |gap| self.gap_before(*gap));
        // Laying a line out costs far more than stepping over it.
        let may_pass = |gap: &Gap| {
            let serial = self.document.blocks.load(gap.next_block).map_or(0, |block| block.serial);
            [0, serial]
                .iter()
                .any(|&serial| passes(&TextPosition { line: gap.boundary.line, serial, offset: 0 }))
        };
        let mut parts = gaps.filter(may_pass).filter_map(|gap| self.part_after(gap));
        parts
            .find(|part| passes(&part.position()))
            .map(|part| (part.position(), Place::Above(part)))
    }

    fn last_gap(&self) -> Gap {
        let first_shown = self.document.blocks.load(self.document.first_shown);
        let next_block = first_shown
            .map_or(Slot::NONE, |block| if block.has_left() { block.next } else { block.slot });
        Gap { boundary: self.document.history.end(), next_block }
    }

    fn gap_before(&self, gap: Gap) -> Option<Gap> {
        let Document { history, blocks, .. } = self.document;
        let previous =
            blocks.load(blocks.load(gap.next_block).map_or(blocks.last, |block| block.previous));
        match previous.filter(|block| block.rank >= history.rank(gap.boundary)) {
            Some(block) => Some(Gap { next_block: block.slot, ..gap }),
            None => history.before(gap.boundary).map(|boundary| Gap { boundary, ..gap }),
        }
    }
}
