//! Goes back by rows in a Block's text.
//!
//! Where a row starts depends on all of its line before it. So that a very long line is not laid
//! out again for every step back, some of its row starts are remembered as *landmarks*: one halfway
//! to the place that was asked for, one halfway from there, and so on.

use super::layout::{Layout, Reader};
use crate::BARE_METAL;

/// How many landmarks are remembered: enough for a few searches. A microcontroller has no room for
/// lines that would need them.
const KEPT: usize = if BARE_METAL { 0 } else { 64 };
/// The bytes that are cheap enough to lay out again. A fuzzer's lines are short.
const NEAR: usize = if cfg!(fuzzing) { 4 } else { 4096 };

/// A Block, by its serial, at one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockAtWidth {
    pub(crate) serial: u64,
    pub(crate) columns: usize,
}

/// Byte offsets at which rows are known to start, oldest first.
#[derive(Clone, Debug)]
pub(crate) struct Landmarks(heapless::Vec<(BlockAtWidth, usize), KEPT, u8>);

impl Landmarks {
    pub(crate) const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    /// Of an edited Block, only the rows that start before `settled` at this width keep their start.
    pub(crate) fn forget_from(&mut self, edited: BlockAtWidth, settled: usize) {
        self.0.retain(|(text, offset)| {
            text.serial != edited.serial || (*text == edited && *offset < settled)
        });
    }

    /// Goes back to the nearest known start of a row that lies before `end`.
    pub(crate) fn row_start<'a>(
        &self,
        text: BlockAtWidth,
        mut reader: Reader<'a>,
        end: usize,
    ) -> Reader<'a> {
        // Bare metal has no landmarks, but would still link this loop, and with it a division.
        let known =
            self.0.iter().filter(|(other, offset)| !BARE_METAL && *other == text && *offset < end);
        let nearest = known.map(|(_, offset)| *offset).max().unwrap_or(0);
        while reader.offset > nearest && reader.back_over(|byte| byte != b'\n' && byte != b'\r') {}
        reader
    }

    /// Goes back to the start of a row that lies shortly before `end`, and remembers new landmarks
    /// on the way to it.
    pub(crate) fn near_row_start<'a>(
        &mut self,
        text: BlockAtWidth,
        reader: Reader<'a>,
        end: usize,
    ) -> Reader<'a> {
        let mut start = self.row_start(text, reader, end);
        while !BARE_METAL && end - start.offset > 2 * NEAR {
            let mut layout = Layout::new(start, text.columns);
            let halfway = start.offset.midpoint(end);
            while layout.offset() < halfway && layout.next_row() {}
            if layout.offset() >= reader.offset {
                break;
            } else if self.0.is_full() {
                self.0.remove(0);
            }
            start = layout.reader;
            let _has_room = self.0.push((text, start.offset));
        }
        start
    }
}

/// Goes back `count` rows from `reader`, which is at the start of a row or at the end of the text.
/// Returns the layout from there, and how many rows it could go back. `row_start` is
/// [`Landmarks::row_start`] or [`Landmarks::near_row_start`].
pub(crate) fn back<'a>(
    mut reader: Reader<'a>,
    count: usize,
    columns: usize,
    mut row_start: impl FnMut(Reader<'a>, usize) -> Reader<'a>,
) -> (Layout<'a>, usize) {
    let mut found = 0;
    loop {
        let end = reader.offset;
        reader.back_over(|byte| byte == b'\n');
        reader.back_over(|byte| byte == b'\r');
        let mut layout = Layout::new(row_start(reader, end), columns);
        reader = layout.reader;
        found += layout.rows_before(end);
        if found >= count || reader.offset == 0 {
            layout.skip_rows(found.saturating_sub(count));
            return (layout, found.min(count));
        }
    }
}
