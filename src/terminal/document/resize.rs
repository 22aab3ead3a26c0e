//! Resizes a screen that has Blocks on it.
//!
//! The screen reflows cells, but a Block must be laid out from its text. So each Block shrinks to a
//! placeholder, one empty row that is marked as watched. The screen is resized, and the Blocks are
//! drawn again where their placeholders have ended up.

use core::ops::Range;

use super::Document;
use crate::Error;
use crate::screen::{Cell, NormalBuffer, Row, RowKind, RowWriter, Rows, Screen, Scrollback, Size};
use crate::storage::Storage;
use crate::terminal::blocks::list::Placement;

impl<S: Storage, T: Storage> Document<S, T> {
    pub(crate) fn resize(
        &mut self,
        screen: &mut Screen<impl Storage<Cell>>,
        size: Size,
    ) -> Result<(), Error> {
        screen.reserve(size)?;
        if size == screen.size() {
            return Ok(());
        }
        self.index.clear();
        self.history.note_resize();
        if self.blocks.is_empty() {
            return screen.resize(size, &mut Collapsed(self));
        }
        let was_full = {
            let buffer = &mut screen.normal_buffer()?;
            buffer.waiting_rows().is_none() && self.collapse(buffer)
        };
        screen.resize(size, &mut Collapsed(self))?;
        self.columns = size.columns.into();
        let buffer = &mut screen.normal_buffer()?;
        if buffer.waiting_rows().is_none() {
            self.expand(buffer);
            if was_full {
                self.pull(buffer, 0);
            }
        }
        Ok(())
    }

    /// Shrinks each Block on the screen to its placeholder, and returns whether the screen was full
    /// before.
    fn collapse(&mut self, buffer: &mut NormalBuffer<'_>) -> bool {
        let was_full = self.free_rows(buffer) == 0;
        // The rows of a Block that is gone may still be marked as watched, and would pass for
        // placeholders.
        buffer.stop_watching();
        if self.block_above().is_some() {
            buffer.start_line(0);
        }
        let (mut next, mut row) = (self.first_shown, 0);
        while let Some(block) = next.get() {
            let Placement { rows_above, rows } = self.blocks.place(block);
            buffer.close_rows(row + rows_above + 1, rows - 1);
            write_placeholder(&mut buffer.writer(row + rows_above));
            self.blocks.set_place(block, rows_above, 1);
            self.blocks.set_row_starts(block, 0, 0);
            next = self.blocks.next(block);
            row += rows_above + 1;
            if row < buffer.height() {
                buffer.start_line(row);
            }
        }
        was_full
    }

    /// Draws each Block at its placeholder.
    fn expand(&mut self, buffer: &mut NormalBuffer<'_>) {
        let (mut next, mut start) = (self.first_shown, 0);
        while let Some(block) = next.get() {
            next = self.blocks.next(block);
            match (start..buffer.height()).find(|&row| buffer.row(row).kind.is_watched) {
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
            let (layout, _) =
                self.rows_before(block, usize::MAX, buffer.height() + 1, self.columns);
            let from = layout.offset();
            self.redraw(buffer, block, 1, from);
        }
    }
}

fn write_placeholder(writer: &mut RowWriter<'_, '_>) {
    writer.begin();
    writer.finish(RowKind { is_watched: true, ..RowKind::default() });
}

/// The document as a scrollback during a resize, when every Block is one row.
struct Collapsed<'a, S, T>(&'a mut Document<S, T>);

impl<S: Storage, T: Storage> Scrollback for Collapsed<'_, S, T> {}

impl<S: Storage, T: Storage> Rows for Collapsed<'_, S, T> {
    fn keeps_rows(&self) -> bool {
        true
    }

    fn holds_rows(&self) -> bool {
        self.0.holds_rows()
    }

    fn push(&mut self, row: &Row<'_>, partial: bool) {
        let document = &mut *self.0;
        let Some(block) = document.first_shown.get().filter(|_| row.kind.is_watched) else {
            return document.push_ordinary(row, partial);
        };
        document.blocks.set_place(block, 0, 0);
        document.blocks.set_rank(block, document.next_rank());
        document.first_shown = document.blocks.next(block);
    }

    fn continue_line(&mut self, next_starts_wide: bool, columns: usize) -> usize {
        self.0.history.continue_line(next_starts_wide, columns)
    }

    fn pop(&mut self, writer: &mut RowWriter<'_, '_>) -> bool {
        let Some(block) = self.0.block_above() else { return self.0.history.pop(writer) };
        self.0.blocks.set_place(block, 0, 1);
        self.0.blocks.set_row_starts(block, 0, 0);
        self.0.first_shown = block;
        write_placeholder(writer);
        true
    }

    fn drop_rows(&mut self) {
        self.0.drop_rows();
    }

    fn displace(&mut self, rows: Range<usize>) {
        self.0.displace(rows);
    }
}
