//! Lays out the rows of a styled Block: styles, word wrap, prefixes and fills.
//!
//! A line may have a *continuation*, such as a hanging indent, which is the *prefix* of each of its
//! rows but the first. A *fill* is a line whose one grapheme repeats across the width. Where a row
//! ends depends on the text up to the first glyph that does not fit it, and on nothing later.

use super::layout::{Characters, Layout, Reader, Spelling};
use crate::protocol::{LineFlow, PrefixReader};
use crate::screen::width::width;
use crate::screen::{Glyph, MAX_PLAIN_MARKS};
use crate::storage::pool::SlotBytes;

/// More spaces than this at one break go on in an empty row, so that the work for a row has a bound.
const MAX_HIDDEN_SPACES: usize = 1024;

#[derive(Clone, Copy)]
struct Prefix<'a> {
    slots: &'a [SlotBytes],
    reader: PrefixReader,
}

impl Iterator for Prefix<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        self.reader.next(self.slots).map(|(character, _)| character)
    }
}

impl Characters for Prefix<'_> {
    fn may_be_at_mark(&mut self) -> bool {
        true
    }
}

pub(crate) fn layout(reader: Reader<'_>, columns: usize) -> Layout<'_> {
    let mut layout = Layout::plain(reader, columns);
    start_row(&mut layout);
    layout
}

/// Decides the row's prefix, and where its text ends.
fn start_row(layout: &mut Layout<'_>) {
    let Reader { slots, offset, .. } = layout.reader;
    let stretch = layout.reader.stretch.seek(slots, offset);
    layout.reader.stretch = stretch;
    layout.glyph_start = offset;
    layout.row_end = usize::MAX;
    layout.prefix = PrefixReader::END;
    layout.pen.column = 0;
    layout.pen.queued = Spelling::default();
    let (mut ahead, continuation) = (*layout, stretch.continuation(slots));
    if !continuation.is_at_end() && layout.continues() {
        ahead.prefix = continuation;
        skip_prefix(&mut ahead);
        if ahead.prefix.is_at_end() && { ahead }.next_plain().is_some() {
            layout.prefix = continuation;
        } else {
            ahead = *layout;
        }
    }
    if stretch.flow(slots) == LineFlow::Word {
        layout.row_end = end_of_words(&mut ahead);
    }
}

pub(crate) fn next_glyph(layout: &mut Layout<'_>) -> Option<Glyph> {
    if !layout.prefix.is_at_end() {
        return next_in_prefix(layout);
    }
    let slots = layout.reader.slots;
    if layout.pen.queued.is_empty() {
        if layout.offset() >= layout.row_end {
            return None;
        } else if is_fill(layout) && layout.reader.peek_byte() == Some(b'\n') {
            repeat_fill(layout);
        }
    }
    let glyph = layout.next_plain()?;
    layout.reader.stretch = layout.reader.stretch.seek(slots, layout.glyph_start);
    Some(glyph.with_style(layout.reader.stretch.style(slots)))
}

pub(crate) fn next_row(layout: &mut Layout<'_>) {
    let flow = layout.reader.stretch.flow(layout.reader.slots);
    match flow {
        LineFlow::Word => layout.reader.skip_to(layout.row_end),
        LineFlow::Fill => while layout.reader.skip_if(|byte| byte != b'\n') {},
        LineFlow::Plain | LineFlow::Char => {
            skip_prefix(layout);
            layout.skip_what_fits();
        }
    }
    let most_hidden =
        if flow == LineFlow::Word { MAX_HIDDEN_SPACES } else { (flow == LineFlow::Char).into() };
    (0..most_hidden).take_while(|_| layout.reader.skip_if(|byte| byte == b' ')).for_each(drop);
    layout.reader.skip_break();
    start_row(layout);
}

pub(crate) fn is_fill(layout: &Layout<'_>) -> bool {
    layout.reader.stretch.flow(layout.reader.slots) == LineFlow::Fill
}

/// Gives an offset such that the rows which start before it are not moved by cutting the text at
/// `cut`. That is the start of the word that is cut, since a shortened word may fit the row above.
pub(crate) fn settled_before(mut cut: Reader<'_>, columns: usize) -> usize {
    if cut.stretch.seek(cut.slots, cut.offset).flow(cut.slots) == LineFlow::Word {
        // No row holds more characters than this.
        for _ in 0..columns * (MAX_PLAIN_MARKS + 2) {
            if !cut.clone().back_over(|byte| byte != b' ' && byte != b'\n') {
                break;
            }
            cut.back();
        }
    }
    cut.offset
}

/// The next glyph of the row's prefix. A tab or a label takes several glyphs, and the prefix's
/// reader stays on it until the last, so that all get its style.
fn next_in_prefix(layout: &mut Layout<'_>) -> Option<Glyph> {
    let mut ahead = Prefix { slots: layout.reader.slots, reader: layout.prefix };
    let mut after_first = ahead.reader;
    let (_, style) = after_first.next(ahead.slots)?;
    let is_spelling = !layout.pen.queued.is_empty();
    let glyph = layout.pen.next(&mut ahead)?;
    if layout.pen.queued.is_empty() {
        layout.prefix = if is_spelling { after_first } else { ahead.reader };
    }
    Some(glyph.with_style(style))
}

fn skip_prefix(layout: &mut Layout<'_>) {
    while next_in_prefix(layout).is_some() {}
}

/// At the end of a fill's grapheme: goes back to its start, if all of it fits once more.
fn repeat_fill(layout: &mut Layout<'_>) {
    let mut start = layout.reader;
    while start.back_over(|byte| byte != b'\n') {}
    let (mut pen, mut text) = (layout.pen, start);
    pen.column = 0;
    while pen.next(&mut text).is_some() {}
    if pen.column <= layout.pen.room() {
        layout.reader = start;
    }
}

/// Fills the row greedily, and gives the offset at which its text ends.
fn end_of_words(layout: &mut Layout<'_>) -> usize {
    let mut last_break = None;
    let mut was_space = false;
    let mut was_wide = false;
    loop {
        let start = layout.offset();
        let Some(byte) = layout.reader.peek_byte().filter(|&byte| byte != b'\n') else {
            return start;
        };
        let is_wide =
            !byte.is_ascii() && layout.reader.clone().next().is_some_and(|next| width(next) == 2);
        if (byte == b' ' && !was_space) || (is_wide && was_wide) {
            last_break = Some(start);
        }
        was_space = byte == b' ';
        was_wide = is_wide;
        let mut after = layout.reader;
        if layout.pen.room() > 0
            && after.skip_if(|byte| matches!(byte, b' '..0x7F))
            && !after.may_be_at_mark()
        {
            layout.reader = after;
            layout.pen.column += 1;
        } else if layout.next_plain().is_some() {
            layout.pen.column += core::mem::take(&mut layout.pen.queued).len();
        } else {
            return last_break.unwrap_or(start);
        }
    }
}
