//! The index of rows, with which a host finds a place in a long history without a pass over it.
//!
//! The index is a list of *marks*, each of which notes the number of a row and where its text is. It is
//! only a cache. Output adds nothing to it: whoever asks for a row first brings it up to date, by counting
//! the rows that have come or changed since. A resize empties it. Any code that changes text above the
//! screen, or takes it back onto the screen, must tell the index to forget that part.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use spin::mutex::SpinMutex;

use super::rows::Walk;
use super::{Item, ItemBoundary, ItemLayout, View};
use crate::history::LinePlace;
use crate::screen::Cell;
use crate::storage::Storage;
use crate::storage::pool::Slot;
use crate::terminal::blocks::layout::Layout;
use crate::terminal::blocks::source::Bookmark;
use crate::terminal::position::TextPosition;

/// The rows from one mark to the next. The documents of tests are short.
const SPACING: usize = if crate::VERIFY { 2 } else { 32 };

/// A document's marks, if it has been given an index. They are behind a lock, since reading the
/// terminal updates them. Nobody waits for it: a second thread does without the index meanwhile.
#[derive(Debug)]
pub(crate) struct RowIndex(Option<SpinMutex<Marks>>);

#[derive(Debug)]
struct Marks {
    list: VecDeque<Mark>,
    /// Where the document started when its first rows were last counted, and the number of that row.
    /// Numbers wrap around, and only their differences count.
    start: Option<TextPosition>,
    first_row: usize,
    /// Whether any mark [is stale](Mark::is_stale).
    has_stale: bool,
}

#[derive(Debug)]
struct Mark {
    row: usize,
    position: TextPosition,
    /// The rank of the boundary before the row's line or Block.
    rank: u64,
    /// The last Block that starts at the row or before it, and its serial.
    block: Slot,
    serial: u64,
    text: Resume,
    /// A Block has changed between the mark before and this one, so the rows there must be counted again.
    is_stale: bool,
}

#[derive(Clone, Copy, Debug)]
enum Resume {
    Line(LinePlace),
    Block(Bookmark),
}

impl Mark {
    /// Whether it lies before this byte of a Block.
    fn is_before(&self, serial: u64, offset: usize) -> bool {
        let own = if self.position.serial == 0 { usize::MAX } else { self.position.offset };
        (self.serial, own) < (serial, offset)
    }
}

impl RowIndex {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) const fn enable(&mut self) {
        let marks = Marks { list: VecDeque::new(), start: None, first_row: 0, has_stale: false };
        // A `const fn` cannot drop, and a new terminal's marks own no memory yet.
        core::mem::forget(self.0.replace(SpinMutex::new(marks)));
    }

    pub(crate) fn exists(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn clear(&mut self) {
        self.forget_lines_from(0);
    }

    /// The rows from this rank on may change, or go back to the screen.
    pub(crate) fn forget_lines_from(&mut self, rank: u64) {
        let Some(Marks { list, start, .. }) = self.0.as_mut().map(SpinMutex::get_mut) else {
            return;
        };
        let kept = list.partition_point(|mark| match mark.text {
            Resume::Line(place) => place.rank < rank,
            Resume::Block(_) => mark.rank < rank,
        });
        list.truncate(kept);
        *start = start.filter(|_| kept > 0);
    }

    /// The rows of a Block that start at this byte or after it may change, or go back to the screen.
    pub(crate) fn forget_block_from(&mut self, serial: u64, offset: usize) {
        let Some(marks) = self.0.as_mut().map(SpinMutex::get_mut) else { return };
        let start = marks.list.partition_point(|mark| mark.is_before(serial, offset));
        let own =
            marks.list.range(start..).take_while(|mark| mark.position.serial == serial).count();
        marks.list.drain(start..start + own);
        if let Some(next) = marks.list.get_mut(start) {
            next.is_stale = true;
            marks.has_stale = true;
        }
    }
}

/// A copy counts its rows anew.
impl Clone for RowIndex {
    fn clone(&self) -> Self {
        let mut copy = Self::NONE;
        if self.0.is_some() {
            copy.enable();
        }
        copy
    }
}

/// These give `None` if there is no index, and their callers then pass over the document.
impl<'a, C: Storage<Cell>, S: Storage, T: Storage> View<'a, C, S, T> {
    /// The number of rows above the screen.
    pub(crate) fn indexed_len(&self) -> Option<usize> {
        self.with_marks(|marks| self.recount(marks, marks.list.len()).wrapping_sub(marks.first_row))
    }

    /// The row above the screen that has this number, if there is one.
    pub(crate) fn indexed_row(&self, number: usize) -> Option<Option<Item<'a>>> {
        let (mut walk, from) =
            self.last_mark(&|mark, first_row| mark.row.wrapping_sub(first_row) <= number)?;
        (from..number).take_while(|_| self.walk_on(&mut walk)).for_each(drop);
        Some(self.row_at(&mut walk).copied())
    }

    /// The last row above the screen that starts at a position or before it, if there is one, and its
    /// number. For a position in a Block, only its serial and its offset count.
    pub(crate) fn indexed_position(
        &self,
        target: TextPosition,
    ) -> Option<Option<(Item<'a>, usize)>> {
        let TextPosition { serial, offset, .. } = target;
        let (mut walk, mut number) = self.last_mark(&|mark, _| match serial {
            0 => mark.position <= target,
            _ => mark.is_before(serial, offset.saturating_add(1)),
        })?;
        let mut found = None;
        loop {
            if serial == 0 && self.skip_line_before(&mut walk, target.line) {
                number += 1;
                continue;
            }
            let Some(&mut row) = self.row_at(&mut walk) else { break };
            let start = row.position();
            let is_beyond = match serial {
                0 => start > target,
                _ if start.serial == 0 => self.serial_before(row.before) >= serial,
                _ => (start.serial, start.offset) > (serial, offset),
            };
            if is_beyond {
                break;
            }
            found = Some((row, number));
            self.walk_on(&mut walk);
            number += 1;
        }
        Some(found)
    }

    /// A walk from the last mark that passes a test, or from the start, and the number of its row.
    fn last_mark(&self, passes: &dyn Fn(&Mark, usize) -> bool) -> Option<(Walk<'a>, usize)> {
        self.with_marks(|marks| {
            let first_row = marks.first_row;
            if marks.list.back().is_none_or(|last| passes(last, first_row)) {
                self.recount(marks, marks.list.len());
            }
            let (walk, row) =
                self.walk_to(marks, marks.list.partition_point(|mark| passes(mark, first_row)));
            (walk, row.wrapping_sub(first_row))
        })
    }

    /// Lends the marks once those of evicted text are gone, and all their numbers are right.
    fn with_marks<R>(&self, read: impl FnOnce(&mut Marks) -> R) -> Option<R> {
        let marks =
            &mut *self.document.index.0.as_ref().filter(|_| !self.is_alternate)?.try_lock()?;
        let start = self.start_of(self.first_boundary());
        if core::mem::replace(&mut marks.start, start) != start {
            while marks
                .list
                .front()
                .is_some_and(|mark| start.is_none_or(|start| mark.position < start))
            {
                marks.list.pop_front();
            }
            self.recount(marks, 0);
        }
        if core::mem::take(&mut marks.has_stale) {
            let mut index = 0;
            while let Some(skipped) = marks.list.range(index..).position(|mark| mark.is_stale) {
                index += skipped;
                self.recount(marks, index);
            }
        }
        Some(read(marks))
    }

    /// Counts the rows from the mark before this index on, and puts new marks among them, until it
    /// meets an old mark or the screen. Gives the number of the row there.
    fn recount(&self, marks: &mut Marks, index: usize) -> usize {
        let (mut walk, mut row) = self.walk_to(marks, index);
        let (mut new, mut unmarked, mut kept) = (Vec::new(), 0, index);
        let newest = self.document.history.newest_rank();
        loop {
            if kept < marks.list.len() {
                // A line that has lost its start may break elsewhere now, so the walk can miss marks.
                let here = self.row_at(&mut walk).map_or(TextPosition::END, |item| item.position());
                kept += marks.list.range(kept..).take_while(|mark| mark.position < here).count();
                if marks.list.get(kept).is_some_and(|mark| mark.position == here) {
                    break;
                }
            }
            if unmarked >= SPACING
                && let Some(mark) =
                    self.row_at(&mut walk).and_then(|item| self.mark(item, row, newest))
            {
                new.push(mark);
                unmarked = 0;
            }
            if !self.walk_on(&mut walk) {
                break;
            }
            row = row.wrapping_add(1);
            unmarked += 1;
        }
        if let Some(met) = marks.list.get_mut(kept) {
            met.is_stale = false;
            let growth = row.wrapping_sub(met.row);
            // Eviction comes with most output, so then the numbers before the mark change, not those after.
            if index == 0 {
                marks.first_row = marks.first_row.wrapping_sub(growth);
                new.iter_mut().for_each(|mark| mark.row = mark.row.wrapping_sub(growth));
            } else if growth != 0 {
                marks
                    .list
                    .range_mut(kept..)
                    .for_each(|mark| mark.row = mark.row.wrapping_add(growth));
            }
        }
        if kept > index || !new.is_empty() {
            marks.list.rotate_left(index);
            marks.list.drain(..kept - index);
            new.into_iter().rev().for_each(|mark| marks.list.push_front(mark));
            marks.list.rotate_right(index);
        }
        row
    }

    /// A mark for this row, unless it is in the newest record, whose text may still change.
    fn mark(&self, item: &Item<'a>, row: usize, newest: u64) -> Option<Mark> {
        let (history, blocks) = (&self.document.history, &self.document.blocks);
        let (block, text) = match &item.layout {
            ItemLayout::Line(layout) => {
                let place = history.place_of(layout).filter(|place| place.rank < newest)?;
                (blocks.previous(item.before.next_block), Resume::Line(place))
            }
            ItemLayout::Block(layout, _) => {
                (item.before.next_block, Resume::Block(layout.reader.bookmark()))
            }
        };
        let (position, rank) = (item.position(), history.rank(item.before.in_history));
        Some(Mark {
            row,
            position,
            rank,
            block,
            serial: blocks.serial(block),
            text,
            is_stale: false,
        })
    }

    /// A walk from the mark before this index, or from the start, and the number of its row.
    fn walk_to(&self, marks: &Marks, index: usize) -> (Walk<'a>, usize) {
        let Some(mark) = index.checked_sub(1).map(|index| &marks.list[index]) else {
            return (Walk::from(self.first_boundary()), marks.first_row);
        };
        let (history, blocks) = (&self.document.history, &self.document.blocks);
        let TextPosition { line, offset, .. } = mark.position;
        let is_kept = blocks.first != Slot::NONE && blocks.serial(blocks.first) <= mark.serial;
        let (line_before, next_block) = match mark.text {
            Resume::Block(_) => (line, mark.block),
            Resume::Line(_) if is_kept => (line.saturating_sub(1), blocks.next(mark.block)),
            Resume::Line(_) => (line.saturating_sub(1), blocks.first),
        };
        let mut walk = Walk::from(ItemBoundary {
            in_history: history.boundary(mark.rank, line_before),
            next_block,
        });
        if offset > 0 {
            match (self.row_at(&mut walk).map(|item| &mut item.layout), mark.text) {
                (Some(ItemLayout::Line(layout)), Resume::Line(place)) => {
                    history.resume(layout, place, offset)
                }
                (Some(ItemLayout::Block(layout, _)), Resume::Block(bookmark)) => {
                    *layout =
                        Layout::new(layout.reader.at_bookmark(bookmark, offset), self.columns);
                }
                _ => {}
            }
        }
        (walk, mark.row)
    }

    /// The serial of the last Block before a boundary, or zero.
    fn serial_before(&self, between: ItemBoundary) -> u64 {
        self.document.blocks.serial(self.document.blocks.previous(between.next_block))
    }
}
