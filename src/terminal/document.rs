//! The history and the Blocks as the screen's scrollback: what scrolling and damage do to them.
//!
//! The screen shows the end of the document. A Block's row that leaves it is not copied, since the
//! Block has its text. Ordinary output that touches a Block's row ends the Block above that row,
//! which gives the same result however late it is noticed.

use core::ops::Range;

use super::blocks::{Block, Blocks};
use super::layout::Layout;
use super::viewport::Anchor;
use crate::history::History;
use crate::pool::Slot;
use crate::screen::{Glyph, NormalBuffer, Origin, Row, Rows, Scrollback};
use crate::storage::Storage;

#[derive(Clone, Debug)]
pub(super) struct Document<S> {
    /// The oldest Block with a row on the screen. All later ones have rows there too.
    pub(super) first_shown: Slot,
    /// The width that those rows are laid out for.
    pub(super) columns: usize,
    pub(super) anchor: Option<Anchor>,
    pub(super) blocks: Blocks<S>,
    pub(super) history: History<S>,
}

impl<S: Storage> Document<S> {
    pub(super) const fn new(history: History<S>, block_storage: S) -> Self {
        Self {
            first_shown: Slot::NONE,
            columns: 1,
            anchor: None,
            blocks: Blocks::new(block_storage),
            history,
        }
    }

    /// The Blocks on the screen, each with its first row there.
    pub(super) fn shown(&self) -> impl Iterator<Item = (Block, usize)> {
        self.blocks.from(self.first_shown).scan(0, |end, block| {
            *end += block.gap + block.rows;
            Some((block, *end - block.rows))
        })
    }

    /// The row after the last Block's.
    pub(super) fn end_of_shown(&self) -> usize {
        self.shown().last().map_or(0, |(block, top)| top + block.rows)
    }

    /// The Block that the row just above the screen belongs to.
    pub(super) fn block_above(&self) -> Option<Block> {
        let newest = match self.blocks.load(self.first_shown) {
            Some(block) if block.has_left() => return Some(block),
            Some(block) => block.previous,
            None => self.blocks.last,
        };
        self.blocks.load(newest).filter(|block| block.rank == self.next_rank())
    }

    /// The rank of what leaves the screen now.
    pub(super) fn next_rank(&self) -> u64 {
        self.history.rank(self.history.end())
    }

    pub(super) fn find_damage(&mut self, buffer: &NormalBuffer<'_>) {
        self.damage(|rows| rows.clone().position(|row| buffer.row(row).changed));
    }

    /// Removes a Block. Its rows on the screen stay, as ordinary ones.
    pub(super) fn dissolve(&mut self, block: Block) {
        if block.rows > 0 {
            self.widen_gap(block.next, block.gap + block.rows);
        }
        if self.first_shown == block.slot {
            self.first_shown = block.next;
        }
        self.blocks.remove(block);
    }

    pub(super) fn widen_gap(&mut self, slot: Slot, rows: usize) {
        if let Some(block) = self.blocks.load(slot) {
            self.blocks.save(&Block { gap: block.gap + rows, ..block });
        }
    }

    /// Counts up to `count` more of the Block's rows as being at the top of the screen. Gives their
    /// layout, for the caller to draw, and their number.
    pub(super) fn reveal(&mut self, mut block: Block, count: usize) -> (Layout<'_>, usize) {
        let end = if block.rows == 0 { block.source.len } else { block.first_row };
        let (mut layout, count) =
            Layout::back(self.blocks.reader(&block, end), count, self.columns);
        block.first_row = layout.offset();
        if block.rows == 0 {
            layout.skip_rows(count - 1);
            (block.last_row, block.gap) = (layout.offset(), 0);
        }
        (block.rows, self.first_shown) = (block.rows + count, block.slot);
        self.blocks.save(&block);
        (self.blocks.layout(&block, block.first_row, self.columns), count)
    }

    /// Keeps an ordinary row. The Blocks before any row that this pushes out go with it.
    pub(super) fn push_ordinary(&mut self, row: &Row<'_>, partial: bool) {
        let continues = row.continues && self.block_above().is_none();
        self.history.push(&Row { continues, ..*row }, partial);
        let oldest = self.history.rank(self.history.start());
        while let Some(block) = self
            .blocks
            .load(self.blocks.first)
            .filter(|block| block.rows == 0 && block.rank < oldest)
        {
            self.blocks.remove(block);
        }
    }

    /// Notes that the screen's first row has left, if it is a Block's.
    #[inline(never)]
    fn push_block_row(&mut self, row: &Row<'_>) -> Option<()> {
        let mut block = self.blocks.load(self.first_shown)?;
        if block.gap == 0 && row.changed {
            self.cut(block, 0);
            block = self.blocks.load(self.first_shown)?;
        }
        if block.gap > 0 {
            self.blocks.save(&Block { gap: block.gap - 1, ..block });
            return None;
        }
        let mut layout = self.blocks.layout(&block, block.first_row, self.columns);
        layout.next_row();
        (block.first_row, block.rows, block.rank) =
            (layout.offset(), block.rows - 1, self.next_rank());
        if block.rows == 0 {
            self.first_shown = block.next;
        }
        self.blocks.save(&block);
        Some(())
    }

    /// Ends each Block above the first of its rows that `first_lost` picks.
    fn damage(&mut self, first_lost: impl Fn(Range<usize>) -> Option<usize>) {
        let (mut slot, mut end) = (self.first_shown, 0);
        while let Some(block) = self.blocks.load(slot) {
            let top = end + block.gap;
            (slot, end) = (block.next, top + block.rows);
            if let Some(kept) = first_lost(top..end) {
                end = if kept == 0 { top - block.gap } else { top + kept };
                self.cut(block, kept);
            }
        }
    }

    fn cut(&mut self, mut block: Block, kept_rows: usize) {
        self.blocks.note_damage(&mut block);
        if kept_rows == 0 && !block.has_left() {
            return self.dissolve(block);
        }
        let mut layout = self.blocks.layout(&block, block.first_row, self.columns);
        layout.skip_rows(kept_rows);
        let len = layout.offset();
        self.blocks.splice(&mut block, len, "");
        self.widen_gap(block.next, block.rows - kept_rows);
        self.blocks.save(&Block { rows: kept_rows, ..block });
        if kept_rows == 0 {
            self.first_shown = block.next;
        }
    }
}

impl<S: Storage> Scrollback for Document<S> {}

impl<S: Storage> Rows for Document<S> {
    /// Even rows that are not kept are counted, so that positions stay true.
    fn keeps_rows(&self) -> bool {
        true
    }

    fn push(&mut self, row: &Row<'_>, partial: bool) {
        if self.blocks.first == Slot::NONE {
            self.history.push(row, partial);
        } else if self.push_block_row(row).is_none() {
            self.push_ordinary(row, partial);
        }
    }

    /// Here it serves the rows that were parked, so the screen gains a row even if none is left.
    fn pop(&mut self, columns: usize, put: &mut dyn FnMut(&Glyph)) -> Option<Origin> {
        if let Some(block) = self.block_above() {
            return Some(self.reveal(block, 1).0.draw_row(put));
        }
        self.widen_gap(self.first_shown, 1);
        self.history.pop(columns, put)
    }

    fn drop_rows(&mut self) {
        while let Some(mut block) = self.blocks.load(self.blocks.first).filter(Block::has_left) {
            self.blocks.note_damage(&mut block);
            self.dissolve(block);
        }
        self.history.drop_rows();
    }

    fn displace(&mut self, moved: Range<usize>) {
        self.damage(|rows| rows.clone().position(|row| moved.contains(&row)));
    }
}
