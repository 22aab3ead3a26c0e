//! A grid's cell on bare metal: one word, with an index into the [table of styles](super::style_table).
//!
//! | Bits | Hold |
//! |---|---|
//! | From 0 | 24: its [`Content`] |
//! | Then | 2: a row's flags during a resize |
//! | Then | 6: the index of its style |

use bytemuck::{Pod, Zeroable};

use super::cell::{Content, RowKind};
pub(crate) use super::style_table::StoredStyle;
pub(in crate::screen) use super::style_table::StyleTable;

const CONTENT: u32 = (1 << 24) - 1;
const STYLE_SHIFT: u32 = 26;
pub(super) const STYLES: usize = 1 << (u32::BITS - STYLE_SHIFT);

/// A resize packs all rows into one stream of cells. The first cell of each row has these flags.
const ROW_CONTINUES: u32 = 1 << 24;
const ROW_IS_WATCHED: u32 = 1 << 25;
/// No bit is left to mark that cell. But it is never a right half, so it is marked as one that has more content.
const STARTS_ROW: u32 = Content::RIGHT_HALF.0;
/// This stands in for the content if there is none. It is above all characters.
const NO_CONTENT: u32 = char::MAX as u32 + 1;

/// A place on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct GridCell(u32);

impl GridCell {
    pub(crate) const BLANK: Self = Self(0);

    /// The units of storage that this many take. That is a third, but a Cortex-M0 cannot divide.
    pub(in crate::screen) const fn storage_for(count: usize) -> usize {
        count.wrapping_mul(43).div_ceil(128)
    }

    #[inline]
    pub(crate) fn new(Content(content): Content, StoredStyle(index): StoredStyle) -> Self {
        Self(content | index << STYLE_SHIFT)
    }

    #[inline]
    pub(crate) fn content(self) -> Content {
        Content(self.0 & CONTENT)
    }

    #[inline]
    pub(crate) fn set_content(&mut self, content: Content) {
        *self = Self::new(content, self.style());
    }

    #[inline]
    pub(crate) fn style(self) -> StoredStyle {
        StoredStyle(self.0 >> STYLE_SHIFT)
    }

    #[inline]
    pub(in crate::screen) fn is_blank(self) -> bool {
        self.0 == 0
    }

    /// Writes a cell for each byte of `ascii`, which is as long as `cells`.
    #[inline]
    pub(in crate::screen) fn write_ascii(cells: &mut [Self], ascii: &[u8], style: StoredStyle) {
        for (cell, &byte) in cells.iter_mut().zip(ascii) {
            *cell = Self::new(byte.into(), style);
        }
    }

    /// How many cells at the start have this style, and the union of their contents' bits.
    pub(in crate::screen) fn run_in(cells: &[Self], style: StoredStyle) -> (usize, Content) {
        let run = cells.iter().take_while(|cell| cell.style() == style);
        run.fold((0, Content::NONE), |(len, all), cell| (len + 1, all.with_bits_of(cell.content())))
    }

    /// Their bytes, if they all hold ASCII or nothing, in this style.
    pub(crate) fn read_ascii(cells: &[Self; 8], style: StoredStyle) -> Option<[u8; 8]> {
        let is_ascii = |cell: &Self| cell.content().ascii().is_some() && cell.style() == style;
        cells.iter().all(is_ascii).then(|| cells.map(|cell| cell.0 as u8))
    }

    /// Makes it the first cell of a row in a resize's stream. Its content must not be read until
    /// [`take_row_kind`](Self::take_row_kind) has undone this.
    pub(in crate::screen) fn start_row(&mut self, kind: RowKind) {
        self.0 |= STARTS_ROW
            | (u32::from(self.content().is_none()) * NO_CONTENT)
            | (u32::from(kind.continues) * ROW_CONTINUES)
            | (u32::from(kind.is_watched) * ROW_IS_WATCHED);
    }

    pub(in crate::screen) fn starts_row(self) -> bool {
        self.0 & CONTENT > STARTS_ROW
    }

    pub(in crate::screen) fn take_row_kind(&mut self) -> RowKind {
        let (flags, content) = (self.0, self.0 & (STARTS_ROW - 1));
        self.set_content(if content == NO_CONTENT { Content::NONE } else { Content(content) });
        RowKind { continues: flags & ROW_CONTINUES != 0, is_watched: flags & ROW_IS_WATCHED != 0 }
    }
}
