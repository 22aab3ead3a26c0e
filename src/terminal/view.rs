//! Walks the document: the lines and Blocks above the screen, and then the screen's normal rows.
//!
//! Above the screen the document is a list of items. An item is an ordinary line or a Block.

use super::blocks::Placement;
use super::document::Document;
use super::landmarks::{self, Flowed};
use super::layout::Layout;
use super::position::TextPosition;
use super::source::Reader;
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
    /// Then the alternate buffer's rows are all that there is.
    is_alternate: bool,
}

/// A place between two items above the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ItemBoundary {
    in_history: Boundary,
    pub(super) next_block: Slot,
}

/// What holds a position: the item after a boundary, or a row of the screen.
#[derive(Clone, Copy)]
pub(super) enum ItemOrRow {
    Item(ItemBoundary),
    Row(usize),
}

/// A line or a Block, laid out from one of its rows.
pub(super) struct Item<'a> {
    pub(super) layout: ItemLayout<'a>,
    /// For a Block: its serial, and where its text ends that is above the screen.
    serial: u64,
    end: usize,
    pub(super) before: ItemBoundary,
    pub(super) after: ItemBoundary,
}

#[derive(Clone)]
pub(super) enum ItemLayout<'a> {
    Line(LineLayout<'a>),
    Block(Layout<'a>),
}

/// The start of a row.
pub(super) enum RowStart<'a> {
    Above(Item<'a>),
    Screen(usize),
}

pub(super) struct ScreenRow<'a> {
    pub(super) row: Row<'a>,
    pub(super) start: TextPosition,
    pub(super) block: Slot,
    /// For a Block's row: its text from there on.
    pub(super) text: Option<Reader<'a>>,
    /// For an ordinary row: whether it starts a line, and its columns that belong to the line.
    pub(super) starts_line: bool,
    pub(super) len: usize,
}

impl Item<'_> {
    pub(super) fn position(&self) -> TextPosition {
        TextPosition {
            line: self.after.in_history.line,
            serial: self.serial,
            offset: self.layout.offset(),
        }
    }
}

impl ItemLayout<'_> {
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

    /// Counts this row, and those after it that start before `end`.
    fn rows_before(&self, end: usize) -> usize {
        let (mut ahead, mut rows) = (self.clone(), 1);
        while ahead.next_row(end) {
            rows += 1;
        }
        rows
    }

    /// Goes on to the row `count` above the one that starts at `end` or after it, as far as it can.
    /// Gives the number of rows before that one.
    #[inline(never)]
    fn go_to_before(&mut self, end: usize, count: usize) -> usize {
        let rows = self.rows_before(end);
        (count..rows).for_each(|_| _ = self.next_row(end));
        rows
    }
}

impl Iterator for ItemLayout<'_> {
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
    pub(super) fn new(
        document: &'a Document<S>,
        screen: &'a Screen<C>,
        is_alternate: bool,
    ) -> Self {
        let first = screen.normal_rows().next().filter(|row| {
            row.is_continuation() && !is_alternate && document.block_above().is_none()
        });
        Self {
            document,
            screen,
            columns: screen.size().columns.into(),
            goes_on: first.map(|row| row.starts_wide()),
            is_alternate,
        }
    }

    /// The item that follows a boundary, at its first row.
    #[inline(never)]
    pub(super) fn item_after(&self, before: ItemBoundary) -> Option<Item<'a>> {
        let (Document { history, blocks, .. }, block) = (self.document, before.next_block);
        if blocks.has_left(block) && blocks.rank(block) <= history.rank(before.in_history) {
            let (content, after) = (
                ItemLayout::Block(blocks.layout(block, 0, self.columns)),
                ItemBoundary { next_block: blocks.next(block), ..before },
            );
            return Some(Item {
                layout: content,
                serial: blocks.serial(block),
                end: blocks.end_above(block),
                before,
                after,
            });
        }
        let (layout, boundary) =
            history.line_after(before.in_history, self.columns, self.goes_on)?;
        Some(Item {
            layout: ItemLayout::Line(layout),
            serial: 0,
            end: usize::MAX,
            before,
            after: ItemBoundary { in_history: boundary, ..before },
        })
    }

    pub(super) fn screen_rows(&self) -> impl Iterator<Item = ScreenRow<'a>> + use<'a, C, S> {
        let (Document { history, blocks, first_shown, .. }, columns) =
            (self.document, self.columns);
        let (mut line, first_shown) = match self.is_alternate {
            true => (TextPosition::BEFORE_ALTERNATE, Slot::NONE),
            false => (history.end().line, *first_shown),
        };
        let mut rows = self.screen.buffer_rows(self.is_alternate);
        let mut goes_on_at = self.goes_on.map(|starts_wide| history.continuation(starts_wide));
        let enter = move |block: Slot| match block.get() {
            Some(_) => (
                block,
                blocks.place(block),
                blocks.layout(block, blocks.row_starts(block).first, columns),
            ),
            None => (
                block,
                Placement { rows_above: usize::MAX, rows: 0 },
                blocks.layout(block, 0, columns),
            ),
        };
        let (
            (mut block, Placement { rows_above: mut ordinary_rows, rows: mut left }, mut layout),
            mut next,
        ) = (enter(first_shown), rows.next());
        core::iter::from_fn(move || {
            let row = core::mem::replace(&mut next, rows.next())?;
            if ordinary_rows == 0 {
                let start =
                    TextPosition { line, serial: blocks.serial(block), offset: layout.offset() };
                let found = ScreenRow {
                    row,
                    start,
                    block,
                    text: Some(layout.reader),
                    starts_line: false,
                    len: 0,
                };
                layout.next_row();
                (left, goes_on_at) = (left - 1, None);
                if left == 0 {
                    (block, Placement { rows_above: ordinary_rows, rows: left }, layout) =
                        enter(blocks.next(block));
                }
                return Some(found);
            }
            ordinary_rows -= 1;
            let next = next.filter(|next| next.is_continuation() && ordinary_rows > 0);
            let len = next.map_or(row.text_len(), |next| row.wrapped_len(next.starts_wide()));
            let (starts_line, offset) = (goes_on_at.is_none(), goes_on_at.unwrap_or(0));
            (line, goes_on_at) =
                (line + u64::from(starts_line), next.map(|_| offset.saturating_add(len)));
            Some(ScreenRow {
                row,
                start: TextPosition { line, serial: 0, offset },
                block: Slot::NONE,
                text: None,
                starts_line,
                len,
            })
        })
    }

    /// The position as it is now, and what holds it. One whose content is gone moves to the next
    /// content kept.
    #[inline(never)]
    pub(super) fn find(&self, mut position: TextPosition) -> (TextPosition, ItemOrRow) {
        if self.is_alternate {
            position = position.max(TextPosition::line(TextPosition::BEFORE_ALTERNATE + 1));
        } else if position.serial != 0 {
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
            && let Some((_, holder)) = self.last_starting(&|start| *start <= position)
        {
            return (position, holder);
        }
        match self.start_of(self.first_boundary()) {
            Some(start) => (start, ItemOrRow::Item(self.first_boundary())),
            None => self.last_on_screen(&|_| true, 1).unwrap_or((position, ItemOrRow::Row(0))),
        }
    }

    /// After the last text or Block on the screen, or else at its start.
    pub(super) fn end_of_text(&self) -> TextPosition {
        let rows = self.screen_rows().enumerate();
        let last =
            rows.filter(|(index, row)| *index == 0 || row.len > 0 || row.text.is_some()).last();
        match last {
            Some((_, ScreenRow { start, text: None, len, .. })) => {
                start.at(start.offset.saturating_add(len))
            }
            Some((_, ScreenRow { start, block, .. })) => {
                let blocks = &self.document.blocks;
                start.at(blocks.source(block).len_without(blocks.slots(), 0))
            }
            None => TextPosition::START,
        }
    }

    /// The row that holds a position which has been found.
    #[inline(never)]
    pub(super) fn row_of(&self, position: TextPosition, holder: ItemOrRow) -> RowStart<'a> {
        let mut place = self.place_at(holder);
        if let RowStart::Above(item) = &mut place {
            if let ItemLayout::Block(layout) = &mut item.layout {
                let offset = position.offset.min(item.end.saturating_sub(1));
                let mut reader = self.document.blocks.reader(item.before.next_block, offset);
                // A position between CR and LF belongs to the line that they end.
                if reader.peek_byte() == Some(b'\n') {
                    reader.back_over(|byte| byte == b'\r');
                }
                let text = Flowed { serial: item.serial, columns: self.columns };
                let start = self.document.landmarks.row_start(text, reader, reader.offset + 1);
                *layout = Layout::new(start, self.columns);
            }
            let is_in_item =
                (item.position().line, item.serial) == (position.line, position.serial);
            let end = if is_in_item { position.offset.saturating_add(1) } else { usize::MAX };
            item.layout.go_to_before(end.min(item.end), 1);
        }
        place
    }

    /// Goes down a row, and returns whether the line goes on there.
    #[inline(never)]
    pub(super) fn step(&self, place: &mut RowStart<'a>) -> bool {
        let (row, after_block) = match place {
            RowStart::Screen(row) => {
                *row += 1;
                (*row, false)
            }
            RowStart::Above(item) => {
                if item.layout.next_row(item.end) {
                    return if let ItemLayout::Block(layout) = &item.layout {
                        layout.continues()
                    } else {
                        true
                    };
                }
                let after_block = item.serial != 0;
                *place = self.place_at(ItemOrRow::Item(item.after));
                let RowStart::Screen(row) = place else { return false };
                (*row, after_block)
            }
        };
        // Only its own rows can go on from a Block.
        self.screen
            .row(row as u16)
            .is_some_and(|row| row.is_continuation() && (row.kind.is_watched || !after_block))
    }

    /// The rows of the items from one boundary to a later one.
    pub(super) fn rows_between(&self, mut from: ItemBoundary, to: ItemBoundary) -> usize {
        let Document { history, blocks, .. } = self.document;
        let mut rows = 0;
        while from != to {
            let block = from.next_block;
            let is_line =
                !blocks.has_left(block) || blocks.rank(block) > history.rank(from.in_history);
            if is_line && let Some(after) = history.after_short_line(from.in_history, self.columns)
            {
                (from.in_history, rows) = (after, rows + 1);
                continue;
            }
            let Some(item) = self.item_after(from) else { break };
            (from, rows) = (item.after, rows + item.layout.rows_before(item.end));
        }
        rows
    }

    /// How many rows of the item lie before the one that it is laid out from.
    pub(super) fn rows_into(&self, item: &Item<'a>) -> usize {
        let first = self
            .item_after(item.before)
            .filter(|first| first.layout.offset() < item.layout.offset());
        first.map_or(0, |first| first.layout.rows_before(item.layout.offset()))
    }

    /// Goes up by `count` rows, and says how many of them there were not.
    #[inline(never)]
    pub(super) fn back(&self, place: &mut RowStart<'a>, mut count: usize) -> usize {
        let (mut between, mut end) = match place {
            RowStart::Screen(row) if count <= *row => {
                *row -= count;
                return 0;
            }
            RowStart::Screen(row) => {
                count -= core::mem::take(row);
                (self.boundary_before(self.last_boundary()), usize::MAX)
            }
            RowStart::Above(item) => (Some(item.before), item.layout.offset()),
        };
        while let (Some(before), 1..) = (between, count) {
            *place = self.place_at(ItemOrRow::Item(before));
            if let RowStart::Above(item) = place
                && item.layout.offset() < end
            {
                let rows;
                if let ItemLayout::Block(layout) = &mut item.layout {
                    let reader = self.document.blocks.reader(before.next_block, end.min(item.end));
                    let text = Flowed { serial: item.serial, columns: self.columns };
                    let row_start =
                        |reader, end| self.document.landmarks.row_start(text, reader, end);
                    (*layout, rows) = landmarks::back(reader, count, self.columns, row_start);
                } else {
                    rows = item.layout.go_to_before(end, count);
                }
                count = count.saturating_sub(rows);
            }
            (between, end) = (self.boundary_before(before), usize::MAX);
        }
        count
    }

    pub(super) fn place_at(&self, holder: ItemOrRow) -> RowStart<'a> {
        match holder {
            ItemOrRow::Item(between) => {
                self.item_after(between).map_or(RowStart::Screen(0), RowStart::Above)
            }
            ItemOrRow::Row(row) => RowStart::Screen(row),
        }
    }

    #[inline(never)]
    fn start_of(&self, between: ItemBoundary) -> Option<TextPosition> {
        self.item_after(between).as_ref().map(Item::position)
    }

    /// Ordinary output can renumber the lines on the screen, so a Block is found by its serial.
    fn find_in_block(&self, serial: u64, offset: usize) -> Option<(TextPosition, ItemOrRow)> {
        let (start, holder) = self.last_starting(&|start| {
            start.serial != 0 && (start.serial, start.offset) <= (serial, offset)
        })?;
        (start.serial == serial).then_some((TextPosition { offset, ..start }, holder))
    }

    /// The last row of the screen, or else the last item above it, whose start passes a test.
    fn last_starting(
        &self,
        passes: &dyn Fn(&TextPosition) -> bool,
    ) -> Option<(TextPosition, ItemOrRow)> {
        self.last_on_screen(passes, usize::MAX).or_else(|| self.last_above(passes))
    }

    #[inline(never)]
    fn last_on_screen(
        &self,
        passes: &dyn Fn(&TextPosition) -> bool,
        rows: usize,
    ) -> Option<(TextPosition, ItemOrRow)> {
        let (mut found, screen_rows) = (None, &mut self.screen_rows());
        for index in 0..rows {
            // By reference, so that the stack holds no copy of the row.
            let Some(row) = &screen_rows.next() else { break };
            if passes(&row.start) {
                found = Some((row.start, ItemOrRow::Row(index)));
            }
        }
        found
    }

    #[inline(never)]
    fn last_above(
        &self,
        passes: &dyn Fn(&TextPosition) -> bool,
    ) -> Option<(TextPosition, ItemOrRow)> {
        let mut between = self.last_boundary();
        loop {
            between = self.boundary_before(between)?;
            // Laying a line out costs far more than stepping over it.
            let (line, serial) =
                (between.in_history.line, self.document.blocks.serial(between.next_block));
            if [0, serial].iter().any(|&serial| passes(&TextPosition { line, serial, offset: 0 }))
                && let Some(start) = self.start_of(between).filter(passes)
            {
                return Some((start, ItemOrRow::Item(between)));
            }
        }
    }

    pub(super) fn first_boundary(&self) -> ItemBoundary {
        ItemBoundary {
            in_history: self.document.history.start(),
            next_block: self.document.blocks.first,
        }
    }

    pub(super) fn last_boundary(&self) -> ItemBoundary {
        let Document { history, blocks, first_shown, .. } = self.document;
        let next_block =
            if blocks.has_left(*first_shown) { blocks.next(*first_shown) } else { *first_shown };
        ItemBoundary { in_history: history.end(), next_block }
    }

    fn boundary_before(&self, between: ItemBoundary) -> Option<ItemBoundary> {
        let Document { history, blocks, .. } = self.document;
        let previous = blocks.previous(between.next_block).get();
        match previous.filter(|&block| blocks.rank(block) >= history.rank(between.in_history)) {
            Some(next_block) => Some(ItemBoundary { next_block, ..between }),
            None => history
                .before(between.in_history)
                .map(|boundary| ItemBoundary { in_history: boundary, ..between }),
        }
    }
}
