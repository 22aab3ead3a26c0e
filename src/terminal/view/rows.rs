//! Moves through the document by rows, and counts them.

use super::{Item, ItemBoundary, ItemLayout, ItemOrRow, RowStart, View};
use crate::screen::Cell;
use crate::storage::Storage;
use crate::terminal::blocks::landmarks::{self, BlockAtWidth};
use crate::terminal::blocks::layout::Layout;
use crate::terminal::position::TextPosition;

/// Goes down the rows above the screen, and lays out only the items that it has to.
pub(super) struct Walk<'a> {
    /// The boundary before its row's item.
    between: ItemBoundary,
    /// That item, laid out from the row. `None` at its first row, until it is needed.
    item: Option<Item<'a>>,
}

impl From<ItemBoundary> for Walk<'_> {
    fn from(between: ItemBoundary) -> Self {
        Self { between, item: None }
    }
}

impl<'a, C: Storage<Cell>, S: Storage, T: Storage> View<'a, C, S, T> {
    /// The row that holds a position. The arguments are what [`find`](Self::find) has given.
    #[inline(never)]
    pub(crate) fn row_of(&self, position: TextPosition, holder: ItemOrRow) -> RowStart<'a> {
        if let Some(item) = self.indexed_row_of(position, holder) {
            return RowStart::Above(item);
        }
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

    /// That row as the index finds it, if there is an index and the row is above the screen.
    pub(crate) fn indexed_row_of(
        &self,
        position: TextPosition,
        holder: ItemOrRow,
    ) -> Option<Item<'a>> {
        let ItemOrRow::Item(_) = holder else { return None };
        Some(self.indexed_position(position)??.0)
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
                *place = self.first_row_of(ItemOrRow::Item(self.boundary_after(item)));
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

    /// The row that a walk has come to, unless that is the screen's first.
    pub(super) fn row_at<'w>(&self, walk: &'w mut Walk<'a>) -> Option<&'w mut Item<'a>> {
        if walk.item.is_none() {
            walk.item = self.item_after(walk.between);
        }
        walk.item.as_mut()
    }

    /// Goes down a row, and returns whether there was one to pass.
    #[inline]
    pub(super) fn walk_on(&self, walk: &mut Walk<'a>) -> bool {
        if self.skip_line_before(walk, u64::MAX) {
            return true;
        }
        let Some(item) = self.row_at(walk) else { return false };
        if !item.layout.next_row(item.end) {
            *walk = self.boundary_after(item).into();
        }
        true
    }

    /// Passes a line that a glance shows to take one row, if its number is lower than this one.
    #[inline]
    pub(super) fn skip_line_before(&self, walk: &mut Walk<'a>, line: u64) -> bool {
        if walk.item.is_some() || self.is_before_block(walk.between) {
            return false;
        }
        let after = self.document.history.after_short_line(walk.between.in_history, self.columns);
        let after = after.filter(|after| after.line < line);
        after.inspect(|after| walk.between.in_history = *after).is_some()
    }

    /// The number of rows above the screen.
    pub(crate) fn rows_above(&self) -> usize {
        let (history, blocks) = (&self.document.history, &self.document.blocks);
        let known = history.rows_at(self.columns).filter(|_| !blocks.has_left(blocks.first));
        let known = known.or_else(|| self.indexed_len());
        if crate::VERIFY
            && let Some(rows @ ..256) = known
        {
            assert_eq!(rows, self.count_rows(None));
        }
        known.unwrap_or_else(|| self.count_rows(None))
    }

    /// The number of rows before this one.
    pub(crate) fn rows_before(&self, place: &RowStart<'a>) -> usize {
        match place {
            RowStart::Screen(row) => self.rows_above() + row,
            RowStart::Above(item) => match self.indexed_position(item.position()).flatten() {
                Some((_, number)) => number,
                None => self.count_rows(Some(item)),
            },
        }
    }

    /// Counts the rows before that of an item, or before the screen.
    #[inline(never)]
    fn count_rows(&self, until: Option<&Item<'a>>) -> usize {
        let (mut walk, mut rows) = (Walk::from(self.first_boundary()), 0);
        loop {
            let is_there = until.is_some_and(|until| {
                let is_at_row = |item: &mut Item<'_>| item.layout.offset() >= until.layout.offset();
                walk.between == until.before && self.row_at(&mut walk).is_some_and(is_at_row)
            });
            if is_there || !self.walk_on(&mut walk) {
                return rows;
            }
            rows += 1;
        }
    }

    /// Goes down by `count` rows but not into the screen, and returns by how many it has gone.
    pub(crate) fn forward(&self, place: &mut RowStart<'a>, count: usize) -> usize {
        if let (RowStart::Above(item), 1..) = (&*place, count)
            && let Some(Some((_, from))) = self.indexed_position(item.position())
            && let Some(item) = self.indexed_row(from.saturating_add(count))
        {
            *place = item.map_or(RowStart::Screen(0), RowStart::Above);
            return count.min(self.rows_above() - from);
        }
        let mut gone = 0;
        while gone < count && matches!(place, RowStart::Above(_)) {
            self.step(place);
            gone += 1;
        }
        gone
    }

    /// [`back`](Self::back) by way of the index, if there is one.
    fn jump_back(&self, place: &mut RowStart<'a>, count: usize) -> Option<usize> {
        let from = match place {
            RowStart::Screen(row) => self.indexed_len()? + *row,
            RowStart::Above(item) => self.indexed_position(item.position())??.1,
        };
        *place = self
            .indexed_row(from.saturating_sub(count))?
            .map_or(RowStart::Screen(0), RowStart::Above);
        Some(count.saturating_sub(from))
    }

    /// Goes up by `count` rows, and returns by how many it fell short at the start of the document.
    #[inline(never)]
    pub(crate) fn back(&self, place: &mut RowStart<'a>, mut count: usize) -> usize {
        match place {
            RowStart::Screen(row) if count <= *row => {
                *row -= count;
                return 0;
            }
            _ if count == 0 => return 0,
            _ => {}
        }
        if let Some(short) = self.jump_back(place, count) {
            return short;
        }
        let (mut between, mut end) = match place {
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
        let (mut ahead, mut rows) = (*self, 1);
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
