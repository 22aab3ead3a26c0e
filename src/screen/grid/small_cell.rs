//! A grid's cell on bare metal: one word, with an index into the [table of styles](super::style_table).
//!
//! | Bits | Hold |
//! |---|---|
//! | From 0 | 24: its [`Content`] |
//! | Then | 2: a row's flags during a resize |
//! | Then | 6: the index of its style |

use bytemuck::{Pod, Zeroable};

use super::cell::{Content, RowKind, ShellMark};
pub(crate) use super::style_table::StoredStyle;
pub(in crate::screen) use super::style_table::StyleTable;
use crate::simd::Quad;

const CONTENT: u32 = (1 << 24) - 1;
const STYLE_SHIFT: u32 = 26;
pub(super) const STYLES: usize = 1 << (u32::BITS - STYLE_SHIFT);

/// A resize packs all rows into one stream of cells. In the first cell of each row these bits are not zero:
/// the row starts a line, or continues one, or with both bits starts one that has a shell's mark.
const ROW_KIND: u32 = STARTS_LINE | CONTINUES;
const STARTS_LINE: u32 = 1 << 24;
const CONTINUES: u32 = 1 << 25;
/// That cell is never a right half, so this bit is free. It says that the row is watched, or that its mark
/// is that of output. The mark of a watched row counts for nothing.
const ROW_FLAG: u32 = Content::RIGHT_HALF.0;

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

    /// The words of four cells' contents.
    #[inline]
    pub(crate) fn contents(cells: &[Self; 4]) -> Quad {
        Quad::new(cells.map(|cell| cell.content().word()))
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
        let (bits, flag) = match kind.shell_mark {
            _ if kind.continues => (CONTINUES, kind.is_watched),
            mark if mark == ShellMark::NONE || kind.is_watched => (STARTS_LINE, kind.is_watched),
            mark => (ROW_KIND, mark == ShellMark::OUTPUT),
        };
        self.0 |= bits | (u32::from(flag) * ROW_FLAG);
    }

    pub(in crate::screen) fn starts_row(self) -> bool {
        self.0 & ROW_KIND != 0
    }

    pub(in crate::screen) fn take_row_kind(&mut self) -> RowKind {
        let (bits, flag) = (self.0 & ROW_KIND, self.0 & ROW_FLAG != 0);
        self.0 &= !(ROW_KIND | ROW_FLAG);
        let shell_mark = if flag { ShellMark::OUTPUT } else { ShellMark::PROMPT };
        match bits {
            ROW_KIND => RowKind { shell_mark, ..RowKind::default() },
            _ => RowKind { continues: bits == CONTINUES, is_watched: flag, ..RowKind::default() },
        }
    }
}
