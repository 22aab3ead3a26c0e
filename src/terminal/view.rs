//! Walks the document: the lines and Blocks above the screen, and then the screen's normal rows.

use super::document::Document;
use super::landmarks::{self, Flowed};
use super::layout::Layout;
use super::position::TextPosition;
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
    pub(super) next_block: Slot,
}

/// What holds a position: the part after a gap, or a row of the screen.
#[derive(Clone, Copy)]
pub(super) enum Spot {
    Above(Gap),
    Screen(usize),
}

/// A line or a Block, laid out from one of its rows.
pub(super) struct Part<'a> {
    pub(super) content: Content<'a>,
    /// For a Block: its serial, and where its text ends that is above the screen.
    serial: u64,
    end: usize,
    pub(super) before: Gap,
    pub(super) after: Gap,
}

#[derive(Clone)]
pub(super) enum Content<'a> {
    Line(LineLayout<'a>),
    Block(Layout<'a>),
}

/// The start of a row.
pub(super) enum Place<'a> {
    Above(Part<'a>),
    Screen(usize),
}

pub(super) struct ScreenRow<'a> {
    pub(super) row: Row<'a>,
    pub(super) start: TextPosition,
    pub(super) block: Slot,
    /// For an ordinary row: whether it starts a line, and its columns that belong to the line.
    pub(super) starts_line: bool,
    pub(super) len: usize,
}

impl Part<'_> {
    pub(super) fn position(&self) -> TextPosition {
        TextPosition {
            line: self.after.boundary.line,
            serial: self.serial,
            offset: self.content.offset(),
        }
    }
}

impl Content<'_> {
    pub(super) fn offset(&self) -> usize {
        match self {
            Self::Line(layout) => layout.offset,
            Self::Block(layout) => layout.offset(),
        }
    }

    /// Goes to the next row. Returns whether there is one, and it starts before `end`.
    fn next_row(&mut self, end: usize) -> bool {
        let has_row = match self {
            Self::Line(layout) => layout.next_row(),
            Self::Block(layout) => layout.next_row(),
        };
        has_row && self.offset() < end
    }

    /// Goes on to the row `count` above the one that starts at `end` or after it, as far as it can.
    /// Gives the number of rows before that one.
    #[inline(never)]
    fn go_to_before(&mut self, end: usize, count: usize) -> usize {
        let (mut ahead, mut rows) = (self.clone(), 1);
        while ahead.next_row(end) {
            rows += 1;
        }
        (count..rows).for_each(|_| _ = self.next_row(end));
        rows
    }
}

impl Iterator for Content<'_> {
    type Item = Glyph;

    fn next(&mut self) -> Option<Glyph> {
        match self {
            Self::Line(layout) => layout.next(),
            Self::Block(layout) => layout.next(),
        }
    }
}

/// Many of these are kept from being inlined, so that their needs of stack do not add up.
impl<'a, C: Storage<Cell>, S: Storage> View<'a, C, S> {
    #[inline(never)]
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
    #[inline(never)]
    pub(super) fn part_after(&self, before: Gap) -> Option<Part<'a>> {
        let (Document { history, blocks, .. }, block) = (self.document, before.next_block);
        if blocks.has_left(block) && blocks.rank(block) <= history.rank(before.boundary) {
            let (content, after) = (
                Content::Block(blocks.layout(block, 0, self.columns)),
                Gap { next_block: blocks.next(block), ..before },
            );
            return Some(Part {
                content,
                serial: blocks.serial(block),
                end: blocks.end_above(block),
                before,
                after,
            });
        }
        let (layout, boundary) = history.line_after(before.boundary, self.columns, self.goes_on)?;
        Some(Part {
            content: Content::Line(layout),
            serial: 0,
            end: usize::MAX,
            before,
            after: Gap { boundary, ..before },
        })
    }

    pub(super) fn screen_rows(&self) -> impl Iterator<Item = ScreenRow<'a>> + use<'a, C, S> {
        let (Document { history, blocks, first_shown, .. }, columns) =
            (self.document, self.columns);
        let (mut rows, mut line) = (self.screen.normal_rows(), history.end().line);
        let mut goes_on_at = self.goes_on.map(|starts_wide| history.continuation(starts_wide));
        let enter = move |block: Slot| match block.get() {
            Some(_) => (
                block,
                blocks.place(block),
                blocks.layout(block, blocks.row_starts(block).0, columns),
            ),
            None => (block, (usize::MAX, 0), blocks.layout(block, 0, columns)),
        };
        let ((mut block, (mut gap, mut left), mut layout), mut next) =
            (enter(*first_shown), rows.next());
        core::iter::from_fn(move || {
            let row = core::mem::replace(&mut next, rows.next())?;
            if gap == 0 {
                let start =
                    TextPosition { line, serial: blocks.serial(block), offset: layout.offset() };
                let found = ScreenRow { row, start, block, starts_line: false, len: 0 };
                layout.next_row();
                (left, goes_on_at) = (left - 1, None);
                if left == 0 {
                    (block, (gap, left), layout) = enter(blocks.next(block));
                }
                return Some(found);
            }
            gap -= 1;
            let next = next.filter(|next| next.continues && gap > 0);
            let len = next.map_or(row.text_len(), |next| row.wrapped_len(next.starts_wide()));
            let (starts_line, offset) = (goes_on_at.is_none(), goes_on_at.unwrap_or(0));
            (line, goes_on_at) =
                (line + u64::from(starts_line), next.map(|_| offset.saturating_add(len)));
            Some(ScreenRow {
                row,
                start: TextPosition { line, serial: 0, offset },
                block: Slot::NONE,
                starts_line,
                len,
            })
        })
    }

    /// The position as it is now, and what holds it. One whose content is gone moves to the next
    /// content kept.
    #[inline(never)]
    pub(super) fn find(&self, mut position: TextPosition) -> (TextPosition, Spot) {
        if position.serial != 0 {
            if let Some(found) = self.find_in_block(position.serial, position.offset) {
                return found;
            }
            let blocks = &self.document.blocks;
            let next = blocks
                .from(blocks.first)
                .map(|block| blocks.serial(block))
                .find(|&serial| serial > position.serial);
            position = TextPosition { line: position.line.saturating_add(1), serial: 0, offset: 0 };
            let next = next.and_then(|serial| self.find_in_block(serial, 0));
            if let Some(found) = next.filter(|(start, _)| *start < position) {
                return found;
            }
        }
        if position.line >= self.document.history.start().line
            && let Some((_, spot)) = self.last_starting(&|start| *start <= position)
        {
            return (position, spot);
        }
        match self.start_of(self.first_gap()) {
            Some(start) => (start, Spot::Above(self.first_gap())),
            None => self.last_on_screen(&|_| true, 1).unwrap_or((position, Spot::Screen(0))),
        }
    }

    /// The row that holds a position which has been found.
    #[inline(never)]
    pub(super) fn row_of(&self, position: TextPosition, spot: Spot) -> Place<'a> {
        let mut place = self.place_at(spot);
        if let Place::Above(part) = &mut place {
            if let Content::Block(layout) = &mut part.content {
                let offset = position.offset.min(part.end.saturating_sub(1));
                let mut reader = self.document.blocks.reader(part.before.next_block, offset);
                // A position between CR and LF belongs to the line that they end.
                if reader.peek_byte() == Some(b'\n') {
                    reader.back_over(|byte| byte == b'\r');
                }
                let text = Flowed { serial: part.serial, columns: self.columns };
                let start = self.document.landmarks.row_start(text, reader, reader.offset + 1);
                *layout = Layout::new(start, self.columns);
            }
            let is_in_part =
                (part.position().line, part.serial) == (position.line, position.serial);
            let end = if is_in_part { position.offset.saturating_add(1) } else { usize::MAX };
            part.content.go_to_before(end.min(part.end), 1);
        }
        place
    }

    #[inline(never)]
    pub(super) fn step(&self, place: &mut Place<'a>) {
        match place {
            Place::Screen(row) => *row += 1,
            Place::Above(part) => {
                if !part.content.next_row(part.end) {
                    *place = self.place_at(Spot::Above(part.after));
                }
            }
        }
    }

    /// Goes up by `count` rows, and says how many of them there were not.
    #[inline(never)]
    pub(super) fn back(&self, place: &mut Place<'a>, mut count: usize) -> usize {
        let (mut gap, mut end) = match place {
            Place::Screen(row) if count <= *row => {
                *row -= count;
                return 0;
            }
            Place::Screen(row) => {
                count -= core::mem::take(row);
                (self.gap_before(self.last_gap()), usize::MAX)
            }
            Place::Above(part) => (Some(part.before), part.content.offset()),
        };
        while let (Some(before), 1..) = (gap, count) {
            *place = self.place_at(Spot::Above(before));
            if let Place::Above(part) = place
                && part.content.offset() < end
            {
                let rows;
                if let Content::Block(layout) = &mut part.content {
                    let reader = self.document.blocks.reader(before.next_block, end.min(part.end));
                    let text = Flowed { serial: part.serial, columns: self.columns };
                    let row_start =
                        |reader, end| self.document.landmarks.row_start(text, reader, end);
                    (*layout, rows) = landmarks::back(reader, count, self.columns, row_start);
                } else {
                    rows = part.content.go_to_before(end, count);
                }
                count = count.saturating_sub(rows);
            }
            (gap, end) = (self.gap_before(before), usize::MAX);
        }
        count
    }

    fn place_at(&self, spot: Spot) -> Place<'a> {
        match spot {
            Spot::Above(gap) => self.part_after(gap).map_or(Place::Screen(0), Place::Above),
            Spot::Screen(row) => Place::Screen(row),
        }
    }

    #[inline(never)]
    fn start_of(&self, gap: Gap) -> Option<TextPosition> {
        self.part_after(gap).as_ref().map(Part::position)
    }

    /// Ordinary output can renumber the lines on the screen, so a Block is found by its serial.
    fn find_in_block(&self, serial: u64, offset: usize) -> Option<(TextPosition, Spot)> {
        let (start, spot) = self.last_starting(&|start| {
            start.serial != 0 && (start.serial, start.offset) <= (serial, offset)
        })?;
        (start.serial == serial).then_some((TextPosition { offset, ..start }, spot))
    }

    /// The last row of the screen, or else the last part above it, whose start passes a test.
    fn last_starting(
        &self,
        passes: &dyn Fn(&TextPosition) -> bool,
    ) -> Option<(TextPosition, Spot)> {
        self.last_on_screen(passes, usize::MAX).or_else(|| self.last_above(passes))
    }

    #[inline(never)]
    fn last_on_screen(
        &self,
        passes: &dyn Fn(&TextPosition) -> bool,
        rows: usize,
    ) -> Option<(TextPosition, Spot)> {
        let mut found = None;
        for (index, row) in (0..rows).zip(&mut self.screen_rows()) {
            if passes(&row.start) {
                found = Some((row.start, Spot::Screen(index)));
            }
        }
        found
    }

    #[inline(never)]
    fn last_above(&self, passes: &dyn Fn(&TextPosition) -> bool) -> Option<(TextPosition, Spot)> {
        let mut gap = self.last_gap();
        loop {
            gap = self.gap_before(gap)?;
            // Laying a line out costs far more than stepping over it.
            let (line, serial) = (gap.boundary.line, self.document.blocks.serial(gap.next_block));
            if [0, serial].iter().any(|&serial| passes(&TextPosition { line, serial, offset: 0 }))
                && let Some(start) = self.start_of(gap).filter(passes)
            {
                return Some((start, Spot::Above(gap)));
            }
        }
    }

    fn first_gap(&self) -> Gap {
        Gap { boundary: self.document.history.start(), next_block: self.document.blocks.first }
    }

    fn last_gap(&self) -> Gap {
        let Document { history, blocks, first_shown, .. } = self.document;
        let next_block =
            if blocks.has_left(*first_shown) { blocks.next(*first_shown) } else { *first_shown };
        Gap { boundary: history.end(), next_block }
    }

    fn gap_before(&self, gap: Gap) -> Option<Gap> {
        let Document { history, blocks, .. } = self.document;
        let previous = blocks.previous(gap.next_block).get();
        match previous.filter(|&block| blocks.rank(block) >= history.rank(gap.boundary)) {
            Some(next_block) => Some(Gap { next_block, ..gap }),
            None => history.before(gap.boundary).map(|boundary| Gap { boundary, ..gap }),
        }
    }
}
