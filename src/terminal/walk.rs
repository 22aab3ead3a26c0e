//! Goes through the text between two positions, for copying, selecting and searching.

use core::ops::{ControlFlow, Range};

use super::blocks::layout::{Layout, Reader, label};
use super::position::TextPosition;
use super::view::{ItemBoundary, ItemLayout, ItemOrRow, View};
use crate::history::{Boundary, LineLayout};
use crate::screen::{Cell, Glyph, Row};
use crate::storage::Storage;

/// How much text of whole lines is read at once. The documents of tests are short.
const SKIM_BYTES: usize = if crate::VERIFY { 64 } else { 4096 };

/// A position as it is now, and what holds it.
pub(super) type Found = (TextPosition, ItemOrRow);

/// A line above the screen, a Block, or an ordinary row of the screen.
pub(super) struct Piece<'a> {
    pub(super) start: TextPosition,
    /// Whether a line break between the two positions comes before it.
    pub(super) follows_break: bool,
    /// The offsets of the piece that lie between the two positions.
    pub(super) wanted: Range<usize>,
    pub(super) text: PieceText<'a>,
}

pub(super) enum PieceText<'a> {
    Line(LineLayout<'a>),
    /// A reader at the first wanted byte.
    Block(Reader<'a>),
    /// A row, with the number of its columns that belong to its line.
    Row(Row<'a>, usize),
    /// Many whole lines, each after an LF and without spaces at its end. They have no positions. Unless
    /// the visitor sets the flag to say that it is done with them, they come again one by one.
    Lines(&'a mut str, &'a mut bool),
}

/// The text at a position.
#[derive(Clone, Copy)]
pub(super) enum Text<'a> {
    /// A line starts here.
    Break,
    /// Each of these takes one offset.
    Ascii(&'a [u8]),
    /// A glyph, or in a Block a character or its label, and the offsets that it takes.
    Characters(&'a [char], usize),
}

type VisitPiece<'v> = &'v mut dyn FnMut(Piece<'_>) -> ControlFlow<()>;

pub(super) type Visit<'v> = &'v mut dyn FnMut(TextPosition, Text<'_>) -> ControlFlow<()>;

impl<'a, C: Storage<Cell>, S: Storage, T: Storage> View<'a, C, S, T> {
    /// Shows `visit` the pieces in their order. Both positions have been found. With `skims`, some
    /// may be [many lines](PieceText::Lines).
    pub(super) fn pieces(
        &self,
        (from, holder): Found,
        to: TextPosition,
        skims: bool,
        visit: VisitPiece<'_>,
    ) -> ControlFlow<()> {
        let blocks = &self.document.blocks;
        let wanted = |start| offset_in(start, from)..offset_in(start, to);
        let piece = |start, starts_line: bool, text| Piece {
            start,
            follows_break: starts_line && start > from,
            wanted: wanted(start),
            text,
        };
        // The index spares a pass over the start of a long line or Block.
        let mut next = self.indexed_row_of(from, holder).or_else(|| match holder {
            ItemOrRow::Item(between) => self.item_after(between),
            ItemOrRow::Row(_) => None,
        });
        let (mut last_block, mut skimmed) = (0, 0);
        while let Some(item) = next.as_ref().filter(|item| item.position() <= to) {
            let start = item.position();
            let text = match item.layout {
                ItemLayout::Block(Layout { mut reader, .. }, _) => {
                    reader.skip_to(wanted(start).start);
                    PieceText::Block(reader)
                }
                ItemLayout::Line(layout) => PieceText::Line(layout),
            };
            visit(piece(start, true, text))?;
            last_block = start.serial;
            if to.is_in_item_of(start) {
                break;
            }
            let mut between = self.boundary_after(item);
            if skims
                && !crate::BARE_METAL
                && between.in_history.line >= skimmed
                && !self.is_before_block(between)
            {
                skimmed = self.skim(&mut between, to, visit)?;
            }
            next = self.item_after(between);
        }
        for row in self.screen_rows().take_while(|row| row.start <= to) {
            match row.block.get() {
                None => visit(piece(row.start, row.starts_line, PieceText::Row(row.row, row.len)))?,
                Some(_) if row.start.serial == last_block => {}
                Some(block) => {
                    let start = row.start.at(0);
                    visit(piece(
                        start,
                        true,
                        PieceText::Block(blocks.reader(block, wanted(start).start)),
                    ))?;
                    last_block = start.serial;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Moves a boundary over the lines that `visit` is done with, up to the next Block and the line
    /// of `to`. Gives the number of the last line that it was shown.
    #[inline(never)]
    fn skim(
        &self,
        between: &mut ItemBoundary,
        to: TextPosition,
        visit: VisitPiece<'_>,
    ) -> ControlFlow<(), u64> {
        let (history, blocks, block) =
            (&self.document.history, &self.document.blocks, between.next_block);
        let end = if blocks.has_left(block) { blocks.rank(block) } else { u64::MAX };
        let is_wanted = |after: Boundary| after.line < to.line && history.rank(after) <= end;
        // A search often ends in the first few lines, so the amount grows from a little.
        let (buffer, mut len) = (&mut [0; SKIM_BYTES], SKIM_BYTES.min(512));
        loop {
            let (text, after) =
                history.copy_lines(between.in_history, is_wanted, &mut buffer[..len]);
            let (start, mut is_done) = (TextPosition::line(between.in_history.line + 1), false);
            if !text.is_empty() {
                let text = PieceText::Lines(text, &mut is_done);
                visit(Piece { start, follows_break: false, wanted: 0..usize::MAX, text })?;
            } else if len < SKIM_BYTES {
                is_done = true;
            }
            if !is_done {
                return ControlFlow::Continue(after.line);
            }
            between.in_history = after;
            len = SKIM_BYTES;
        }
    }

    /// Shows `visit` the text between two positions a little at a time, with an empty cell as a
    /// space.
    pub(super) fn walk(&self, from: Found, to: TextPosition, visit: Visit<'_>) {
        _ = self.pieces(from, to, false, &mut |piece| piece.walk(visit));
    }
}

/// Where a position lies in the line or the Block that starts here.
fn offset_in(start: TextPosition, position: TextPosition) -> usize {
    match position {
        _ if position.is_in_item_of(start) => position.offset,
        _ if position < start => 0,
        _ => usize::MAX,
    }
}

impl Piece<'_> {
    pub(super) fn walk(self, visit: Visit<'_>) -> ControlFlow<()> {
        let Self { start, follows_break, wanted, text } = self;
        if follows_break {
            visit(start, Text::Break)?;
        }
        match text {
            PieceText::Line(layout) => walk_line(layout, start, wanted, visit),
            PieceText::Block(reader) => walk_block(reader, start, wanted.end, visit),
            PieceText::Row(row, len) => wanted_glyphs(row, len, start, wanted)
                .try_for_each(|(offset, glyph)| visit_glyph(start.at(offset), &glyph, visit)),
            PieceText::Lines(..) => ControlFlow::Continue(()),
        }
    }
}

/// The glyphs of a row that are within `wanted`, with their offsets in the line.
pub(super) fn wanted_glyphs(
    row: Row<'_>,
    len: usize,
    start: TextPosition,
    wanted: Range<usize>,
) -> impl Iterator<Item = (usize, Glyph)> {
    let own = row.glyphs().take_while(move |(column, _)| usize::from(*column) < len);
    own.map(move |(column, glyph)| (start.offset.saturating_add(column.into()), glyph))
        .filter(move |(offset, _)| wanted.contains(offset))
}

fn walk_line(
    mut line: LineLayout<'_>,
    start: TextPosition,
    wanted: Range<usize>,
    visit: Visit<'_>,
) -> ControlFlow<()> {
    let mut was_ascii = true;
    line.skip_to(wanted.start);
    while line.has_text() && line.offset < wanted.end {
        let at = start.at(line.offset);
        // In text of another script, looking for ASCII before each glyph does not pay.
        match if was_ascii { line.take_ascii(wanted.end - line.offset) } else { &[] } {
            [] => {
                let glyph = line.take_glyph();
                was_ascii = glyph.lone_char().is_none_or(|character| character.is_ascii_graphic());
                visit_glyph(at, &glyph, visit)?;
            }
            ascii => visit(at, Text::Ascii(ascii))?,
        }
    }
    ControlFlow::Continue(())
}

pub(super) fn walk_block(
    mut reader: Reader<'_>,
    start: TextPosition,
    end: usize,
    visit: Visit<'_>,
) -> ControlFlow<()> {
    while reader.offset < end {
        let at = start.at(reader.offset);
        if let ascii @ [_, ..] = reader.take_ascii(end - at.offset) {
            visit(at, Text::Ascii(ascii))?;
        } else if reader.skip_break() {
            // A break at the very end is left out, since the next piece starts a line anyway.
            if !reader.is_at_end() {
                visit(start.at(reader.offset), Text::Break)?;
            }
        } else if let Some(character) = reader.next() {
            let spelt: heapless::Vec<char, 4, u8> =
                match label(character).filter(|_| character != '\t') {
                    Some(label) => label.collect(),
                    None => [character].into(),
                };
            visit(at, Text::Characters(&spelt, reader.offset - at.offset))?;
        } else {
            break;
        }
    }
    ControlFlow::Continue(())
}

#[inline]
fn visit_glyph(at: TextPosition, glyph: &Glyph, visit: Visit<'_>) -> ControlFlow<()> {
    if let Some(character) = glyph.lone_char() {
        return visit(at, Text::Characters(&[character], glyph.width().into()));
    }
    let (mut characters, mut count) = ([' '; Glyph::MAX_CHARS], 0);
    for (place, character) in characters.iter_mut().zip(glyph.chars()) {
        *place = character;
        count += 1;
    }
    visit(at, Text::Characters(&characters[..count.max(1)], glyph.width().into()))
}

impl Text<'_> {
    /// Shows `visit` the start, the characters and the end of each glyph.
    #[inline]
    pub(super) fn for_each_glyph(
        self,
        at: TextPosition,
        mut visit: impl FnMut(TextPosition, &[char], TextPosition) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match self {
            Self::Break => ControlFlow::Continue(()),
            Self::Ascii(bytes) => (at.offset..).zip(bytes).try_for_each(|(offset, &byte)| {
                visit(at.at(offset), &[byte.into()], at.at(offset + 1))
            }),
            Self::Characters(characters, len) => {
                visit(at, characters, at.at(at.offset.saturating_add(len)))
            }
        }
    }
}
