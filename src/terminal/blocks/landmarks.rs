//! Goes back by rows in a Block's text.
//!
//! Where a row starts depends on all of its line before it. So that a very long line is not laid out
//! again for every step back, some of its row starts are remembered: one halfway to the place that
//! was asked for, one halfway from there, and so on.

use super::layout::{Layout, Reader};
use crate::BARE_METAL;

/// A few searches' worth. A microcontroller has no such lines.
const KEPT: usize = if BARE_METAL { 0 } else { 64 };
/// The bytes that are cheap enough to lay out again. A fuzzer's lines are short.
const NEAR: usize = if cfg!(fuzzing) { 4 } else { 4096 };

/// A Block, by its serial, at one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::terminal) struct Flowed {
    pub(in crate::terminal) serial: u64,
    pub(in crate::terminal) columns: usize,
}

/// Oldest first.
#[derive(Clone, Debug)]
pub(in crate::terminal) struct Landmarks(heapless::Vec<(Flowed, usize), KEPT, u8>);

impl Landmarks {
    pub(in crate::terminal) const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    /// Of an edited Block, only the rows that start before `settled` at this width keep their start.
    pub(in crate::terminal) fn forget_from(&mut self, edited: Flowed, settled: usize) {
        if !BARE_METAL {
            self.0.retain(|(text, offset)| {
                text.serial != edited.serial || (*text == edited && *offset < settled)
            });
        }
    }

    /// Goes back to the nearest known start of a row that lies before `end`.
    pub(in crate::terminal) fn row_start<'a>(
        &self,
        text: Flowed,
        mut reader: Reader<'a>,
        end: usize,
    ) -> Reader<'a> {
        let known =
            self.0.iter().filter(|(other, offset)| !BARE_METAL && *other == text && *offset < end);
        let nearest = known.map(|(_, offset)| *offset).max().unwrap_or(0);
        while reader.offset > nearest && reader.back_over(|byte| byte != b'\n' && byte != b'\r') {}
        reader
    }

    /// The same, but one that is near, with new landmarks on the way to it.
    pub(in crate::terminal) fn near_row_start<'a>(
        &mut self,
        text: Flowed,
        reader: Reader<'a>,
        end: usize,
    ) -> Reader<'a> {
        let mut start = self.row_start(text, reader, end);
        while !BARE_METAL && end - start.offset > 2 * NEAR {
            let (mut layout, halfway) =
                (Layout::new(start, text.columns), start.offset.midpoint(end));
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

/// Goes back `count` rows from the start of one, or from the end. Also says how many there were.
/// `row_start` is one of the two methods above.
pub(in crate::terminal) fn back<'a>(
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
        found += layout.clone().rows_before(end);
        if found >= count || reader.offset == 0 {
            layout.skip_rows(found.saturating_sub(count));
            return (layout, found.min(count));
        }
    }
}
