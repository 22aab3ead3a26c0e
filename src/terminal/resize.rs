//! Resizes a screen that has Blocks on it.
//!
//! The screen reflows cells, but a Block must be laid out from its text. So each shrinks to one row
//! with a placeholder, travels through the resize as that, and is then drawn again.

use super::document::Document;
use crate::screen::{
    Cell, Glyph, NormalBuffer, Origin, Row, Rows, Screen, ScreenError, Scrollback, Size,
};
use crate::storage::Storage;

/// No cell of text holds a control.
const PLACEHOLDER: char = '\x01';

impl<S: Storage> Document<S> {
    pub(super) fn resize(
        &mut self,
        screen: &mut Screen<impl Storage<Cell>>,
        size: Size,
    ) -> Result<(), ScreenError> {
        screen.reserve(size)?;
        if self.blocks.is_empty() || size == screen.size() {
            return screen.resize(size, &mut Collapsed(self));
        }
        let buffer = &mut screen.normal_buffer()?;
        let was_full = buffer.parked_rows().is_none() && self.collapse(buffer);
        screen.resize(size, &mut Collapsed(self))?;
        self.columns = size.columns.into();
        let buffer = &mut screen.normal_buffer()?;
        if buffer.parked_rows().is_none() {
            self.expand(buffer);
            if was_full {
                self.pull(buffer, 0);
            }
        }
        Ok(())
    }

    /// Returns whether the screen was full.
    fn collapse(&mut self, buffer: &mut NormalBuffer<'_>) -> bool {
        let was_full = self.free_rows(buffer) == 0;
        if self.block_above().is_some() {
            buffer.start_line(0);
        }
        let (mut next, mut row) = (self.first_shown, 0);
        while let Some(block) = next.get() {
            let (gap, rows) = self.blocks.place(block);
            buffer.close_rows(row + gap + 1, rows - 1);
            buffer.draw(row + gap, &mut placeholder);
            self.blocks.set_place(block, gap, 1);
            self.blocks.set_row_starts(block, 0, 0);
            (next, row) = (self.blocks.next(block), row + gap + 1);
            if row < buffer.height() {
                buffer.start_line(row);
            }
        }
        was_full
    }

    fn expand(&mut self, buffer: &mut NormalBuffer<'_>) {
        let (mut next, mut start) = (self.first_shown, 0);
        while let Some(block) = next.get() {
            next = self.blocks.next(block);
            match (start..buffer.height()).find(|&row| is_placeholder(&buffer.row(row))) {
                Some(row) => {
                    self.blocks.set_place(block, row - start, 1);
                    start = row + 1;
                }
                // A shorter screen loses what is below the cursor.
                None => self.dissolve(block),
            }
        }
        next = self.first_shown;
        while let Some(block) = next.get() {
            next = self.blocks.next(block);
            // One more than fit, so that the Block is known to reach above the screen.
            let from =
                self.rows_before(block, usize::MAX, buffer.height() + 1, self.columns).0.offset();
            self.redraw(buffer, block, 1, from);
        }
    }
}

fn placeholder(put: &mut dyn FnMut(&Glyph)) -> Origin {
    put(&Glyph::plain(PLACEHOLDER));
    Origin { continues: false, is_block: true }
}

fn is_placeholder(row: &Row<'_>) -> bool {
    row.cells.first().is_some_and(|cell| cell.content() == PLACEHOLDER.into())
}

/// The document as a scrollback in which every Block is one row.
struct Collapsed<'a, S>(&'a mut Document<S>);

impl<S: Storage> Scrollback for Collapsed<'_, S> {}

impl<S: Storage> Rows for Collapsed<'_, S> {
    fn keeps_rows(&self) -> bool {
        true
    }

    fn holds_rows(&self) -> bool {
        self.0.holds_rows()
    }

    fn push(&mut self, row: &Row<'_>, partial: bool) {
        let document = &mut *self.0;
        let Some(block) = document.first_shown.get().filter(|_| is_placeholder(row)) else {
            return document.push_ordinary(row, partial);
        };
        document.blocks.set_place(block, 0, 0);
        document.blocks.set_rank(block, document.next_rank());
        document.first_shown = document.blocks.next(block);
    }

    fn continue_line(&mut self, next_starts_wide: bool, columns: usize) -> usize {
        self.0.history.continue_line(next_starts_wide, columns)
    }

    fn stops_short(&mut self, columns: usize) -> bool {
        self.0.block_above().is_none() && self.0.history.stops_short(columns)
    }

    fn pop(&mut self, columns: usize, put: &mut dyn FnMut(&Glyph)) -> Option<Origin> {
        let Some(block) = self.0.block_above() else { return self.0.history.pop(columns, put) };
        self.0.blocks.set_place(block, 0, 1);
        self.0.blocks.set_row_starts(block, 0, 0);
        self.0.first_shown = block;
        Some(placeholder(put))
    }
}
