//! Walks the document: the lines and Blocks above the screen, and then the screen's normal rows.
//!
//! Above the screen the document is a list of items. An item is an ordinary line or a Block.

#[cfg(all(feature = "alloc", not(target_os = "none")))]
mod index;
#[cfg(not(all(feature = "alloc", not(target_os = "none"))))]
#[path = "no_index.rs"]
mod index;
mod positions;
mod rows;

pub(super) use index::RowIndex;

use super::blocks::layout::{Layout, Reader};
use super::blocks::list::{BlockList, Placement};
use super::document::Document;
use super::position::TextPosition;
use crate::history::{Boundary, LineLayout, Packed};
use crate::screen::{Cell, Glyph, Row, RowLayout, Screen, Stored};
use crate::storage::Storage;
use crate::storage::pool::Slot;

pub(crate) struct View<'a, C, S, T> {
    pub(crate) document: &'a Document<S, T>,
    screen: &'a Screen<C>,
    columns: usize,
    /// `Some` if the screen's first row continues a line of the history. It says whether that row
    /// starts with a wide character.
    goes_on: Option<bool>,
    /// Whether this is a view of the alternate buffer, which has no history and no Blocks.
    is_alternate: bool,
}

/// A place between two items above the screen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ItemBoundary {
    pub(crate) in_history: Boundary,
    pub(crate) next_block: Slot,
}

/// What holds a position: the item after a boundary, or a row of the screen.
#[derive(Clone, Copy)]
pub(crate) enum ItemOrRow {
    Item(ItemBoundary),
    Row(usize),
}

/// A line or a Block, laid out from one of its rows.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub(crate) layout: ItemLayout<'a>,
    /// The number of the line, or for a Block that of the line before it.
    line: u64,
    /// For a Block: its serial, and where its text ends that is above the screen.
    serial: u64,
    end: usize,
    pub(crate) before: ItemBoundary,
}

/// The glyphs of a row above the screen.
#[doc(hidden)]
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, private_interfaces, reason = "other crates cannot name it")]
pub enum ItemLayout<'a> {
    Line(LineLayout<'a>),
    Block(Layout<'a>, &'static BlockCode),
}

/// The code that lays Blocks out. Rows reach it through this table, so that a console does not link it.
pub(crate) struct BlockCode {
    next_glyph: fn(&mut Layout<'_>) -> Option<Glyph>,
    take_ascii: for<'a> fn(&mut Layout<'a>) -> (&'a [u8], bool),
    next_row: fn(&mut Layout<'_>) -> bool,
}

/// The start of a row.
pub(crate) enum RowStart<'a> {
    Above(Item<'a>),
    Screen(usize),
}

pub(crate) struct ScreenRow<'a> {
    pub(crate) row: Row<'a>,
    pub(crate) start: TextPosition,
    pub(crate) block: Slot,
    /// For a Block's row: its text from there on.
    pub(crate) text: Option<Reader<'a>>,
    /// For an ordinary row: whether it starts a line, and its columns that belong to the line.
    pub(crate) starts_line: bool,
    pub(crate) len: usize,
    /// Whether its line goes on in the next row.
    pub(crate) wraps: bool,
}

/// The next Block on the screen, with the rows that are left before it and of it.
struct ShownBlock<'a> {
    block: Slot,
    place: Placement,
    layout: Layout<'a>,
}

impl<'a> ShownBlock<'a> {
    fn new<T: Storage>(blocks: &'a BlockList<T>, block: Slot, columns: usize) -> Option<Self> {
        let block = block.get().filter(|_| BlockList::<T>::CAN_EXIST)?;
        let layout = blocks.layout(block, blocks.row_starts(block).first, columns);
        Some(Self { block, place: blocks.place(block), layout })
    }

    /// Goes down a row, and after the Block's last to the next Block.
    #[inline(never)]
    fn step<T: Storage>(shown: &mut Option<Self>, blocks: &'a BlockList<T>, columns: usize) {
        let Some(Self { block, place, layout }) = shown else { return };
        layout.next_row();
        place.rows -= 1;
        if place.rows == 0 {
            *shown = Self::new(blocks, blocks.next(*block), columns);
        }
    }
}

impl Item<'_> {
    pub(crate) fn position(&self) -> TextPosition {
        TextPosition { line: self.line, serial: self.serial, offset: self.layout.offset() }
    }
}

impl<'a> ItemLayout<'a> {
    pub(crate) fn block(layout: Layout<'a>) -> Self {
        const CODE: BlockCode = BlockCode {
            next_glyph: |layout| layout.next(),
            take_ascii: |layout| layout.take_ascii(),
            next_row: |layout| layout.next_row(),
        };
        Self::Block(layout, &CODE)
    }

    pub(crate) fn offset(&self) -> usize {
        match self {
            Self::Line(layout) => layout.offset,
            Self::Block(layout, _) => layout.offset(),
        }
    }
}

impl Iterator for ItemLayout<'_> {
    type Item = Glyph;

    fn next(&mut self) -> Option<Glyph> {
        match self {
            Self::Line(layout) => layout.next(),
            Self::Block(layout, code) => (code.next_glyph)(layout),
        }
    }
}

impl<'a> RowLayout for ItemLayout<'a> {
    type Text = Packed<'a>;

    fn fills_row(self) -> bool {
        matches!(self, Self::Line(layout) if layout.fills_row())
    }

    #[inline]
    fn take_stored(&mut self) -> Option<Stored<Packed<'a>>> {
        match self {
            _ if crate::BARE_METAL => None,
            Self::Line(layout) => layout.take_stored(),
            Self::Block(layout, code) => {
                let (ascii, ends_run) = (code.take_ascii)(layout);
                Packed::plain(ascii, ends_run)
            }
        }
    }
}

/// The methods that hold a layout or a row are not inlined, so that their needs of stack do not add
/// up on a Cortex-M0.
impl<'a, C: Storage<Cell>, S: Storage, T: Storage> View<'a, C, S, T> {
    pub(crate) const HAS_BLOCKS: bool = BlockList::<T>::CAN_EXIST;

    pub(crate) fn new(
        document: &'a Document<S, T>,
        screen: &'a Screen<C>,
        is_alternate: bool,
    ) -> Self {
        let first = screen.normal_rows().next().filter(|row| {
            row.is_continuation() && !is_alternate && document.block_above().is_none()
        });
        Self {
            document,
            screen,
            columns: screen.size().columns.into(),
            goes_on: first.map(|row| row.starts_wide()),
            is_alternate,
        }
    }

    /// The item that follows a boundary, at its first row.
    #[inline(never)]
    pub(crate) fn item_after(&self, before: ItemBoundary) -> Option<Item<'a>> {
        let (Document { history, blocks, .. }, block) = (self.document, before.next_block);
        if self.is_before_block(before) {
            return Some(Item {
                layout: ItemLayout::block(blocks.layout(block, 0, self.columns)),
                line: before.in_history.line,
                serial: blocks.serial(block),
                end: blocks.end_above(block),
                before,
            });
        }
        let (layout, line) =
            history.line_after(before.in_history, self.columns as u16, self.goes_on)?;
        Some(Item { layout: ItemLayout::Line(layout), line, serial: 0, end: usize::MAX, before })
    }

    /// The boundary after an item. For a line, this passes over the rest of it.
    pub(crate) fn boundary_after(
        &self,
        Item { layout, line, before, .. }: &Item<'a>,
    ) -> ItemBoundary {
        match layout {
            ItemLayout::Line(layout) => ItemBoundary { in_history: layout.end(*line), ..*before },
            ItemLayout::Block(..) => {
                ItemBoundary { next_block: self.document.blocks.next(before.next_block), ..*before }
            }
        }
    }

    /// Whether the item after a boundary is a Block.
    #[inline]
    pub(crate) fn is_before_block(&self, between: ItemBoundary) -> bool {
        let (Document { history, blocks, .. }, block) = (self.document, between.next_block);
        blocks.has_left(block) && blocks.rank(block) <= history.rank(between.in_history)
    }

    pub(crate) fn screen_rows(&self) -> impl Iterator<Item = ScreenRow<'a>> + use<'a, C, S, T> {
        let Document { history, blocks, first_shown, .. } = self.document;
        let columns = self.columns;
        let (mut line, first_shown) = match self.is_alternate {
            true => (TextPosition::BEFORE_ALTERNATE, Slot::NONE),
            false => (history.end().line, *first_shown),
        };
        let mut rows = self.screen.buffer_rows(self.is_alternate);
        let mut goes_on_at = self.goes_on.map(|starts_wide| history.continuation(starts_wide));
        let mut shown = ShownBlock::new(blocks, first_shown, columns);
        let mut next = rows.next();
        core::iter::from_fn(
            #[cfg_attr(not(target_os = "none"), inline(always))]
            move || {
                let row = core::mem::replace(&mut next, rows.next())?;
                let mut is_before_block = false;
                let wraps = next.is_some_and(|next| next.is_continuation());
                if let Some(ShownBlock { block, place, layout }) =
                    shown.as_mut().filter(|_| Self::HAS_BLOCKS)
                {
                    if place.rows_above == 0 {
                        let start = TextPosition {
                            line,
                            serial: blocks.serial(*block),
                            offset: layout.offset(),
                        };
                        let (block, text) = (*block, Some(layout.reader));
                        goes_on_at = None;
                        ShownBlock::step(&mut shown, blocks, columns);
                        return Some(ScreenRow {
                            row,
                            start,
                            block,
                            text,
                            starts_line: false,
                            len: 0,
                            wraps,
                        });
                    }
                    place.rows_above -= 1;
                    is_before_block = place.rows_above == 0;
                }
                let next = next.filter(|next| next.is_continuation() && !is_before_block);
                let len =
                    next.map_or_else(|| row.text_len(), |next| row.wrapped_len(next.starts_wide()));
                let (starts_line, offset) = (goes_on_at.is_none(), goes_on_at.unwrap_or(0));
                line += u64::from(starts_line);
                goes_on_at = next.map(|_| offset.saturating_add(len));
                Some(ScreenRow {
                    row,
                    start: TextPosition { line, serial: 0, offset },
                    block: Slot::NONE,
                    text: None,
                    starts_line,
                    len,
                    wraps,
                })
            },
        )
    }

    /// The position after the last text or Block on the screen, or the screen's start if it is
    /// blank.
    pub(crate) fn end_of_text(&self) -> TextPosition {
        let rows = self.screen_rows().enumerate();
        let last =
            rows.filter(|(index, row)| *index == 0 || row.len > 0 || row.text.is_some()).last();
        match last {
            Some((_, ScreenRow { start, text: None, len, .. })) => {
                start.at(start.offset.saturating_add(len))
            }
            Some((_, ScreenRow { start, block, .. })) => {
                let blocks = &self.document.blocks;
                start.at(blocks.source(block).len_without(blocks.slots(), 0))
            }
            None => TextPosition::START,
        }
    }

    pub(crate) fn first_boundary(&self) -> ItemBoundary {
        ItemBoundary {
            in_history: self.document.history.start(),
            next_block: self.document.blocks.first,
        }
    }

    pub(crate) fn last_boundary(&self) -> ItemBoundary {
        let Document { history, blocks, first_shown, .. } = self.document;
        let next_block =
            if blocks.has_left(*first_shown) { blocks.next(*first_shown) } else { *first_shown };
        ItemBoundary { in_history: history.end(), next_block }
    }

    pub(crate) fn boundary_before(&self, between: ItemBoundary) -> Option<ItemBoundary> {
        let Document { history, blocks, .. } = self.document;
        let previous = blocks.previous(between.next_block).get();
        match previous.filter(|&block| blocks.rank(block) >= history.rank(between.in_history)) {
            Some(next_block) => Some(ItemBoundary { next_block, ..between }),
            None => history
                .before(between.in_history)
                .map(|boundary| ItemBoundary { in_history: boundary, ..between }),
        }
    }
}
