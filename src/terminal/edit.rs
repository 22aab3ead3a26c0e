//! Carries out Operations: makes room, changes the text, and redraws the rows that it reaches.
//!
//! A Block that grows takes the free rows at the bottom, and then scrolls what is above it away. One
//! that shrinks on a full screen brings that back.

use super::blocks::{Block, INDEX_SLOTS, RECORD_SLOTS};
use super::document::Document;
use super::source::Source;
use super::view::View;
use super::viewport::Anchor;
use crate::protocol::{Adapter, AdapterError, Change, Diagnostic, Edit, Lifecycle};
use crate::screen::{Cell, NormalBuffer, Origin, Row, Rows, Screen};
use crate::storage::Storage;

pub(super) struct Editor<'a, C, S> {
    pub(super) document: &'a mut Document<S>,
    pub(super) screen: &'a mut Screen<C>,
    pub(super) diagnostic: &'a mut Option<Diagnostic>,
}

impl<C: Storage<Cell>, S: Storage> Adapter for Editor<'_, C, S> {
    /// Only what is older than the Block may go to make room for it.
    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        let needed = self.slots_needed(change).ok_or(AdapterError::ResourceExhausted)?;
        let blocks = &mut self.document.blocks;
        let mut free = blocks.available(needed);
        let mut older =
            blocks.from(blocks.first).take_while(|block| block.serial < change.serial());
        while free < needed {
            free += older.next().ok_or(AdapterError::ResourceExhausted)?.slots();
        }
        Ok(())
    }

    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        let needed = self.slots_needed(change).ok_or(AdapterError::Failed)?;
        while self.document.blocks.available(needed) < needed {
            self.evict_oldest().ok_or(AdapterError::Failed)?;
        }
        self.settle_anchor();
        let buffer = &mut self.screen.normal_buffer().or(Err(AdapterError::Failed))?;
        let (document, edit) = (&mut *self.document, change.operation().edit);
        document.columns = buffer.columns();
        if let Edit::Append { lifecycle, .. } = edit {
            let mut block = document.blocks.create(
                change.serial(),
                change.context(),
                lifecycle == Lifecycle::Mutable,
            );
            document.blocks.splice(&mut block, 0, text_of(change));
            document.append(buffer, block);
        } else if let Some(mut block) = document.blocks.find_mutable(change.serial()) {
            if edit == Edit::Seal {
                document.blocks.seal(&mut block);
                document.blocks.save(&block);
            } else {
                document.revise(buffer, block, change);
            }
        }
        Ok(())
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) {
        *self.diagnostic = Some(diagnostic);
    }
}

fn text_of<'a>(change: &Change<'a>) -> &'a str {
    change.operation().edit.content().and_then(|content| content.as_plain()).unwrap_or_default()
}

impl<C: Storage<Cell>, S: Storage> Editor<'_, C, S> {
    /// `None` if the Block has been evicted.
    fn slots_needed(&mut self, change: &Change<'_>) -> Option<usize> {
        let (len, blocks) = (text_of(change).len(), &mut self.document.blocks);
        Some(match change.operation().edit {
            Edit::Seal => 0,
            Edit::Append { lifecycle, .. } => {
                let index = usize::from(lifecycle == Lifecycle::Mutable) * INDEX_SLOTS;
                RECORD_SLOTS + index + Source::EMPTY.slots_to_add(len)
            }
            Edit::Update { .. } => Source::EMPTY
                .slots_to_add(len)
                .saturating_sub(blocks.find_mutable(change.serial())?.source.chunks),
            // Each character that goes frees a byte at least.
            _ => blocks
                .find_mutable(change.serial())?
                .source
                .slots_to_add(len.saturating_sub(change.removed_chars())),
        })
    }

    /// An anchor whose text is gone stands for the next text, and a new Block must not become that.
    fn settle_anchor(&mut self) {
        let Document { anchor, history, blocks, .. } = &*self.document;
        let is_gone = |Anchor { position, .. }: &Anchor| match position.serial {
            0 => position.line <= history.start().line,
            serial => blocks.load(blocks.first).is_none_or(|first| serial < first.serial),
        };
        if let Some(anchor) = anchor.filter(|anchor| !history.holds_rows() && is_gone(anchor)) {
            let position = View::new(self.document, self.screen).find(anchor.position).0;
            self.document.anchor = Some(Anchor { position, ..anchor });
        }
    }

    /// With a Block that has left the screen go all the lines before it.
    fn evict_oldest(&mut self) -> Option<()> {
        let block = self.document.blocks.load(self.document.blocks.first)?;
        if block.has_left() {
            self.document.history.drop_before(block.rank);
        }
        // Rows that turn ordinary renumber the lines from there on.
        let anchor = self.document.anchor.filter(|_| block.rows > 0);
        let row = anchor.and_then(|anchor| {
            View::new(self.document, self.screen).screen_row_of(anchor.position)
        });
        self.document.dissolve(block);
        let position = row.and_then(|row| {
            Some(View::new(self.document, self.screen).screen_rows().nth(row)?.start)
        });
        if let (Some(anchor), Some(position)) = (&mut self.document.anchor, position) {
            anchor.position = position;
        }
        Some(())
    }
}

impl<S: Storage> Document<S> {
    /// The rows at the bottom that hold neither text, nor a Block, nor the cursor.
    pub(super) fn free_rows(&self, buffer: &NormalBuffer<'_>) -> usize {
        buffer.height() - buffer.text_rows().max(self.end_of_shown()).max(buffer.cursor_row() + 1)
    }

    /// Lays a Block out anew from one of its rows: the last `stale` of them, which start at `from`.
    pub(super) fn redraw(
        &mut self,
        buffer: &mut NormalBuffer<'_>,
        block: Block,
        stale: usize,
        from: usize,
    ) {
        let end = self
            .shown()
            .find(|(shown, _)| shown.slot == block.slot)
            .map_or(stale, |(_, top)| top + block.rows);
        let count = self.blocks.layout(&block, from, self.columns).rows_before(usize::MAX);
        let (at, shown) = self.fit_rows(buffer, end - stale, stale, count);
        if let Some(mut block) = self.blocks.load(block.slot) {
            block.rows = block.rows - stale + shown;
            self.draw(buffer, block, from, count - shown, at..at + shown);
        }
    }

    /// Brings rows back from above, until no more than `free_rows` are free or none is left.
    pub(super) fn pull(&mut self, buffer: &mut NormalBuffer<'_>, free_rows: usize) {
        let mut wanted = self.free_rows(buffer).saturating_sub(free_rows);
        while wanted > 0 {
            if let Some(block) = self.block_above() {
                let (mut layout, count) = self.reveal(block, wanted);
                buffer.open_rows(0, count);
                (0..count).for_each(|row| buffer.draw(row, |put| layout.draw_row(put)));
                wanted -= count;
            } else if self.history.holds_rows() {
                buffer.open_rows(0, 1);
                let blank = Origin { continues: false, is_block: false };
                buffer.draw(0, |put| self.pop(self.columns, put).unwrap_or(blank));
                wanted -= 1;
            } else {
                return;
            }
        }
    }

    /// The Block comes after all that is on the screen, and the cursor on a fresh line after it.
    fn append(&mut self, buffer: &mut NormalBuffer<'_>, mut block: Block) {
        let count = self.blocks.layout(&block, 0, self.columns).rows_before(usize::MAX);
        let (cursor_row, last_row) = (buffer.cursor_row(), buffer.height() - 1);
        let (mut at, mut shown) = (0, 0);
        if let Some(parked) = buffer.parked_rows() {
            let blank = Row {
                cells: &[],
                marks: &[],
                columns: self.columns,
                continues: false,
                changed: true,
            };
            (*parked..cursor_row).for_each(|_| self.push_ordinary(&blank, false));
            let end = (cursor_row.max(*parked) + count).min(last_row);
            *parked = end;
            buffer.move_cursor_to_start_of(end);
        } else {
            at = buffer.text_rows().max(self.end_of_shown()).max(cursor_row);
            self.scroll_off(buffer, at.saturating_sub(last_row));
            at = at.min(last_row);
            buffer.start_line(at);
            buffer.move_cursor_to_start_of(at);
            (at, shown) = self.fit_rows(buffer, at, 0, count);
        }
        (block.rows, block.gap) = (shown, at - self.end_of_shown());
        self.blocks.link_last(block.slot);
        if shown > 0 {
            self.first_shown = self.first_shown.get().unwrap_or(block.slot);
        }
        self.draw(buffer, block, 0, count - shown, at..at + shown);
    }

    fn revise(&mut self, buffer: &mut NormalBuffer<'_>, mut block: Block, change: &Change<'_>) {
        let is_update = matches!(change.operation().edit, Edit::Update { .. });
        let mut end = self.blocks.reader(&block, if is_update { 0 } else { block.source.len });
        (0..if is_update { 0 } else { change.removed_chars() }).for_each(|_| end.back());
        let cut = end.offset;
        self.blocks.splice(&mut block, cut, text_of(change));
        self.blocks.save(&block);
        if let Some(anchor) =
            self.anchor.as_mut().filter(|anchor| anchor.position.serial == block.serial)
        {
            anchor.position.offset =
                anchor.position.offset.min(if is_update { block.source.len } else { cut });
        }
        if block.rows == 0 {
            return;
        }
        // A row keeps its start if its first character stays.
        let only_grows = change.removed_chars() == 0 && !is_update;
        let free_rows = if only_grows { usize::MAX } else { self.free_rows(buffer) };
        if cut > block.last_row {
            self.redraw(buffer, block, 1, block.last_row);
        } else if cut > block.first_row || block.first_row == 0 {
            self.redraw(buffer, block, block.rows, block.first_row);
        } else {
            buffer.close_rows(0, block.rows);
            self.blocks.save(&Block { rows: 0, ..block });
            self.first_shown = block.next;
        }
        if !only_grows && (free_rows == 0 || block.first_row > 0) {
            self.pull(buffer, free_rows);
        }
    }

    /// Turns `stale` rows at `at` into `count`, or as many as fit. Gives their place and number.
    fn fit_rows(
        &mut self,
        buffer: &mut NormalBuffer<'_>,
        at: usize,
        stale: usize,
        count: usize,
    ) -> (usize, usize) {
        if count <= stale {
            buffer.close_rows(at + count, stale - count);
            return (at, count);
        }
        let free_rows = self.free_rows(buffer);
        let more = (count - stale).min(free_rows + at);
        let leaving = more.saturating_sub(free_rows);
        self.scroll_off(buffer, leaving);
        buffer.open_rows(at - leaving + stale, more);
        (at - leaving, stale + more)
    }

    fn scroll_off(&mut self, buffer: &mut NormalBuffer<'_>, count: usize) {
        (0..count).for_each(|row| self.push(&buffer.row(row), false));
        buffer.close_rows(0, count);
    }

    /// Draws the rows from `from` on, after `hidden` that have no room, and saves the Block.
    fn draw(
        &mut self,
        buffer: &mut NormalBuffer<'_>,
        mut block: Block,
        from: usize,
        hidden: usize,
        rows: core::ops::Range<usize>,
    ) {
        let mut layout = self.blocks.layout(&block, from, self.columns);
        if hidden > 0 {
            layout.skip_rows(hidden);
            (block.first_row, block.rank) = (layout.offset(), self.next_rank());
        }
        for row in rows {
            block.last_row = layout.offset();
            buffer.draw(row, |put| layout.draw_row(put));
        }
        self.blocks.save(&block);
    }
}
