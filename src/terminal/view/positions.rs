//! Finds what holds a position now.

use super::{Item, ItemBoundary, ItemOrRow, View};
use crate::screen::Cell;
use crate::storage::Storage;
use crate::terminal::position::TextPosition;

impl<C: Storage<Cell>, S: Storage, T: Storage> View<'_, C, S, T> {
    /// The position as it is now, and what holds it. One whose content is gone moves to the next
    /// content kept.
    #[inline(never)]
    pub(crate) fn find(&self, mut position: TextPosition) -> (TextPosition, ItemOrRow) {
        if self.is_alternate {
            position = position.max(TextPosition::line(TextPosition::BEFORE_ALTERNATE + 1));
        } else if Self::HAS_BLOCKS && position.serial != 0 {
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
            && let Some((_, holder)) = self.last_starting(position, &|start| *start <= position)
        {
            return (position, holder);
        }
        match self.start_of(self.first_boundary()) {
            Some(start) => (start, ItemOrRow::Item(self.first_boundary())),
            None => self.last_on_screen(&|_| true, 1).unwrap_or((position, ItemOrRow::Row(0))),
        }
    }

    pub(super) fn start_of(&self, between: ItemBoundary) -> Option<TextPosition> {
        self.item_after(between).as_ref().map(Item::position)
    }

    /// Ordinary output can renumber the lines on the screen, so a Block is found by its serial.
    fn find_in_block(&self, serial: u64, offset: usize) -> Option<(TextPosition, ItemOrRow)> {
        let blocks = &self.document.blocks;
        if serial < blocks.serial(blocks.first) {
            return None;
        }
        let (start, holder) = self
            .last_starting(TextPosition { line: 0, serial, offset }, &|start| {
                start.serial != 0 && (start.serial, start.offset) <= (serial, offset)
            })?;
        (start.serial == serial).then_some((TextPosition { offset, ..start }, holder))
    }

    /// The last row of the screen, or else the last item above it, whose start passes a test of whether
    /// it is at the target or before it.
    fn last_starting(
        &self,
        target: TextPosition,
        passes: &dyn Fn(&TextPosition) -> bool,
    ) -> Option<(TextPosition, ItemOrRow)> {
        let is_above = target.serial == 0 && target.line < self.document.history.end().line;
        if !is_above && let Some(found) = self.last_on_screen(passes, usize::MAX) {
            return Some(found);
        }
        match self.indexed_position(target) {
            Some(found) => found.map(|(row, _)| (row.position(), ItemOrRow::Item(row.before))),
            None => self.last_above(passes),
        }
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
            let line = between.in_history.line;
            let serial = self.document.blocks.serial(between.next_block);
            if [0, serial].iter().any(|&serial| passes(&TextPosition { line, serial, offset: 0 }))
                && let Some(start) = self.start_of(between).filter(passes)
            {
                return Some((start, ItemOrRow::Item(between)));
            }
        }
    }
}
