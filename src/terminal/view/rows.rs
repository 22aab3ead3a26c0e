//! Moves through the document by rows, and counts them.

use super::{Item, ItemBoundary, ItemLayout, ItemOrRow, RowStart, View};
use crate::screen::Cell;
use crate::storage::Storage;
use crate::terminal::blocks::landmarks::{self, BlockAtWidth};
use crate::terminal::blocks::layout::Layout;
use crate::terminal::document::Document;
use crate::terminal::position::TextPosition;

impl<'a, C: Storage<Cell>, S: Storage, T: Storage> View<'a, C, S, T> {
    /// The row that holds a position. The arguments are what [`find`](Self::find) has given.
    #[inline(never)]
    pub(crate) fn row_of(&self, position: TextPosition, holder: ItemOrRow) -> RowStart<'a> {
        let mut place = self.first_row_of(holder);
        if let RowStart::Above(item) = &mut place {
            if Self::HAS_BLOCKS
                && let ItemLayout::Block(layout, _) = &mut item.layout
            {
                let offset = position.offset.min(item.end.saturating_sub(1));
                let mut reader = self.document.blocks.reader(item.before.next_block, offset);
                // A position between CR and LF belongs to the line that they end.
                if reader.peek_byte() == Some(b'\n') {
                    reader.back_over(|byte| byte == b'\r');
                }
                let text = BlockAtWidth { serial: item.serial, columns: self.columns };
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
    pub(crate) fn step(&self, place: &mut RowStart<'a>) -> bool {
        let (row, after_block) = match place {
            RowStart::Screen(row) => {
                *row += 1;
                (*row, false)
            }
            RowStart::Above(item) => {
                if item.layout.next_row(item.end) {
                    return self.continues(item);
                }
                let after_block = item.serial != 0;
                *place = self.first_row_of(ItemOrRow::Item(item.after));
                let RowStart::Screen(row) = place else { return false };
                (*row, after_block)
            }
        };
        // A line of a Block can go on only in a row of that Block.
        self.screen
            .row(row as u16)
            .is_some_and(|row| row.is_continuation() && (row.kind.is_watched || !after_block))
    }

    /// Whether the row before has wrapped onto the one that the item is laid out from.
    pub(crate) fn continues(&self, item: &Item<'a>) -> bool {
        match &item.layout {
            ItemLayout::Block(layout, _) if Self::HAS_BLOCKS => layout.continues(),
            layout => layout.offset() > 0,
        }
    }

    /// The rows of the items from one boundary to a later one.
    pub(crate) fn rows_between(&self, mut from: ItemBoundary, to: ItemBoundary) -> usize {
        let Document { history, blocks, .. } = self.document;
        let mut rows = 0;
        while from != to {
            let block = from.next_block;
            let is_line =
                !blocks.has_left(block) || blocks.rank(block) > history.rank(from.in_history);
            if is_line && let Some(after) = history.after_short_line(from.in_history, self.columns)
            {
                from.in_history = after;
                rows += 1;
                continue;
            }
            let Some(item) = self.item_after(from) else { break };
            from = item.after;
            rows += item.layout.rows_before(item.end);
        }
        rows
    }

    /// How many rows of the item lie before the one that it is laid out from.
    pub(crate) fn rows_into(&self, item: &Item<'a>) -> usize {
        let first = self
            .item_after(item.before)
            .filter(|first| first.layout.offset() < item.layout.offset());
        first.map_or(0, |first| first.layout.rows_before(item.layout.offset()))
    }

    /// Goes up by `count` rows, and returns by how many it fell short at the start of the document.
    #[inline(never)]
    pub(crate) fn back(&self, place: &mut RowStart<'a>, mut count: usize) -> usize {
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
            *place = self.first_row_of(ItemOrRow::Item(before));
            if let RowStart::Above(item) = place
                && item.layout.offset() < end
            {
                let rows = if Self::HAS_BLOCKS
                    && let ItemLayout::Block(layout, _) = &mut item.layout
                {
                    let reader = self.document.blocks.reader(before.next_block, end.min(item.end));
                    let text = BlockAtWidth { serial: item.serial, columns: self.columns };
                    let row_start =
                        |reader, end| self.document.landmarks.row_start(text, reader, end);
                    let (earlier, rows) = landmarks::back(reader, count, self.columns, row_start);
                    *layout = earlier;
                    rows
                } else {
                    item.layout.go_to_before(end, count)
                };
                count = count.saturating_sub(rows);
            }
            between = self.boundary_before(before);
            end = usize::MAX;
        }
        count
    }

    pub(crate) fn first_row_of(&self, holder: ItemOrRow) -> RowStart<'a> {
        match holder {
            ItemOrRow::Item(between) => {
                self.item_after(between).map_or(RowStart::Screen(0), RowStart::Above)
            }
            ItemOrRow::Row(row) => RowStart::Screen(row),
        }
    }
}

impl ItemLayout<'_> {
    /// Goes to the next row. Returns whether there is one, and it starts before `end`.
    fn next_row(&mut self, end: usize) -> bool {
        let has_row = match self {
            Self::Line(layout) => layout.next_row(),
            Self::Block(layout, code) => (code.next_row)(layout),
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
    fn go_to_before(&mut self, end: usize, count: usize) -> usize {
        let rows = self.rows_before(end);
        (count..rows).for_each(|_| _ = self.next_row(end));
        rows
    }
}
