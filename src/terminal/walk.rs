//! Goes through the text between two positions, for copying, selecting and searching.

use core::ops::{ControlFlow, Range};

use super::blocks::layout::{Reader, label};
use super::position::TextPosition;
use super::view::{ItemLayout, ItemOrRow, View};
use crate::history::LineLayout;
use crate::screen::{Cell, Glyph, Row};
use crate::storage::Storage;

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

pub(super) type Visit<'v> = &'v mut dyn FnMut(TextPosition, Text<'_>) -> ControlFlow<()>;

impl<'a, C: Storage<Cell>, S: Storage, T: Storage> View<'a, C, S, T> {
    /// Shows `visit` the pieces in their order. Both positions have been found.
    pub(super) fn pieces<B>(
        &self,
        (from, holder): Found,
        to: TextPosition,
        visit: &mut dyn FnMut(Piece<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let blocks = &self.document.blocks;
        let wanted = |start| offset_in(start, from)..offset_in(start, to);
        let block_text = |block, start| PieceText::Block(blocks.reader(block, wanted(start).start));
        let mut show = |start, starts_line: bool, text| {
            visit(Piece {
                start,
                follows_break: starts_line && start > from,
                wanted: wanted(start),
                text,
            })
        };
        let mut next =
            if let ItemOrRow::Item(between) = holder { self.item_after(between) } else { None };
        let mut last_block = 0;
        while let Some(item) = next.filter(|item| item.position() <= to) {
            let start = item.position();
            let text = match item.layout {
                ItemLayout::Block(..) => block_text(item.before.next_block, start),
                ItemLayout::Line(layout) => PieceText::Line(layout),
            };
            show(start, true, text)?;
            next = self.item_after(item.after);
            last_block = start.serial;
        }
        for row in self.screen_rows().take_while(|row| row.start <= to) {
            match row.block.get() {
                None => show(row.start, row.starts_line, PieceText::Row(row.row, row.len))?,
                Some(_) if row.start.serial == last_block => {}
                Some(block) => {
                    let start = row.start.at(0);
                    show(start, true, block_text(block, start))?;
                    last_block = start.serial;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Shows `visit` the text between two positions a little at a time, with an empty cell as a
    /// space.
    pub(super) fn walk(&self, from: Found, to: TextPosition, visit: Visit<'_>) {
        _ = self.pieces(from, to, &mut |piece| piece.walk(visit));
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
    while line.has_text() && line.offset < wanted.end {
        let (at, is_wanted) = (start.at(line.offset), line.offset >= wanted.start);
        let most = if is_wanted { wanted.end } else { wanted.start } - line.offset;
        // In text of another script, looking for ASCII before each glyph does not pay.
        match if was_ascii { line.take_ascii(most) } else { &[] } {
            [] => {
                let glyph = line.take_glyph();
                was_ascii = glyph.lone_char().is_none_or(|character| character.is_ascii_graphic());
                if is_wanted {
                    visit_glyph(at, &glyph, visit)?;
                }
            }
            ascii if is_wanted => visit(at, Text::Ascii(ascii))?,
            _ => {}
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
                    Some(label) => label.iter().map(|&byte| char::from(byte)).collect(),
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
