//! A grid's cell where memory is plenty: three words, which hold its content and its whole style.
//!
//! | Bits | First word | Second word | Third word |
//! |---|---|---|---|
//! | From 0 | 24: its [`Content`] | 24: foreground | 24: background |
//! | Then | 5: a row's flags during a resize | 2: kind of colour, or an index of extras | 2: kind of colour |
//! | Then | | 3: bold to italic; 3: underline | 4: blink to strikethrough; 1: protected |

use bytemuck::{Pod, Zeroable};

use super::cell::{Cell, Content, RowKind, ShellMark, StyleRole};
use super::{Grid, Pool};
use crate::screen::Style;
use crate::simd;

/// A resize packs all rows into one stream of cells. The first cell of each row has these flags.
const STARTS_ROW: u32 = 1 << 24;
const ROW_CONTINUES: u32 = 1 << 25;
const ROW_IS_WATCHED: u32 = 1 << 26;
const ROW_MARK_SHIFT: u32 = 27;

/// A place on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct GridCell([u32; 3]);

/// A style as a cell holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StoredStyle(Style);

/// These cells need no table of styles.
#[derive(Clone, Debug)]
pub(in crate::screen) struct StyleTable;

impl StoredStyle {
    pub(crate) const PLAIN: Self = Self(Style::PLAIN);

    /// The style as the pen had it.
    #[inline]
    pub(crate) fn get(self, _pool: &[Cell]) -> Style {
        self.0
    }
}

impl StyleTable {
    pub(in crate::screen) const CELLS: usize = 0;
    pub(in crate::screen) const NEW: Self = Self;

    pub(in crate::screen) fn format(_pool: &mut [Cell]) {}

    #[inline]
    pub(in crate::screen) fn store(
        &mut self,
        _: &mut Pool<'_>,
        _: [&Grid<'_>; 2],
        _: StyleRole,
        style: Style,
    ) -> StoredStyle {
        StoredStyle(style)
    }
}

impl GridCell {
    pub(crate) const BLANK: Self = Self([0; 3]);

    /// The units of storage that this many take.
    pub(in crate::screen) const fn storage_for(count: usize) -> usize {
        count
    }

    #[inline]
    pub(crate) fn new(Content(content): Content, StoredStyle(style): StoredStyle) -> Self {
        let [foreground, background] = style.to_words();
        Self([content, foreground, background])
    }

    #[inline]
    pub(crate) fn content(self) -> Content {
        Content(self.0[0])
    }

    /// The words of four cells' contents.
    #[inline]
    pub(crate) fn contents(cells: &[Self; 4]) -> simd::Quad {
        simd::Quad::firsts(cells)
    }

    #[inline]
    pub(crate) fn set_content(&mut self, Content(content): Content) {
        self.0[0] = content;
    }

    #[inline]
    pub(crate) fn style(self) -> StoredStyle {
        StoredStyle(Style::from_words([self.0[1], self.0[2]]))
    }

    /// Comparing with [`BLANK`](Self::BLANK) instead would be a call of `memcmp` on a small CPU.
    #[inline]
    pub(in crate::screen) fn is_blank(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    /// Writes a cell for each byte of `ascii`, which is as long as `cells`.
    #[inline(always)]
    pub(in crate::screen) fn write_ascii(cells: &mut [Self], ascii: &[u8], style: StoredStyle) {
        let (len, cells) = (ascii.len(), &mut cells[..ascii.len()]);
        // Writes overlap, which spares loops whose length the CPU cannot foresee.
        match len {
            _ if crate::BARE_METAL => {
                for (cell, &byte) in cells.iter_mut().zip(ascii) {
                    *cell = Self::new(byte.into(), style);
                }
            }
            0 => {}
            1..4 => {
                for at in [0, len / 2, len - 1] {
                    cells[at] = Self::new(ascii[at].into(), style);
                }
            }
            4..=8 => {
                Self::write_block::<4>(cells, ascii, 0, style);
                Self::write_block::<4>(cells, ascii, len - 4, style);
            }
            9..=16 => {
                Self::write_block::<8>(cells, ascii, 0, style);
                Self::write_block::<8>(cells, ascii, len - 8, style);
            }
            _ => {
                Self::write_block::<16>(cells, ascii, len - 16, style);
                let blocks = ascii[..len - 1].as_chunks::<16>().0;
                for (cells, ascii) in cells.as_chunks_mut::<16>().0.iter_mut().zip(blocks) {
                    Self::write_block::<16>(cells, ascii, 0, style);
                }
            }
        }
    }

    /// Writes the cells of `LEN` bytes from `at` on. `LEN` is a multiple of four.
    #[inline(always)]
    fn write_block<const LEN: usize>(
        cells: &mut [Self],
        ascii: &[u8],
        at: usize,
        style: StoredStyle,
    ) {
        let (cells, ascii) = (&mut cells[at..][..LEN], &ascii[at..][..LEN]);
        for (cells, bytes) in cells.as_chunks_mut().0.iter_mut().zip(ascii.as_chunks().0) {
            simd::spread(cells, bytes, style.0.to_words());
        }
    }

    /// How many cells at the start have this style, which the first has, and the union of their
    /// contents' bits.
    #[inline(always)]
    pub(in crate::screen) fn run_in(cells: &[Self], style: StoredStyle) -> (usize, Content) {
        const BLOCK: usize = 4;
        let (mut len, mut all) = (1, cells[0].0[0]);
        // Pictures have a style for each cell.
        if cells.get(1).is_none_or(|cell| cell.style() != style) {
            return (len, Content(all));
        }
        let [foreground, background] = style.0.to_words();
        let strays = |Self(words): &Self| {
            (u64::from(words[1]) | u64::from(words[2]) << 32)
                ^ (u64::from(foreground) | u64::from(background) << 32)
        };
        while !crate::BARE_METAL
            && let Some(block) = cells[len..].first_chunk::<BLOCK>()
            && block.iter().fold(0, |any, cell| any | strays(cell)) == 0
        {
            len += BLOCK;
            all = block.iter().fold(all, |all, cell| all | cell.0[0]);
        }
        while let Some(cell) = cells.get(len).filter(|cell| cell.style() == style) {
            len += 1;
            all |= cell.0[0];
        }
        (len, Content(all))
    }

    /// Their bytes, if they all hold ASCII or nothing, in this style.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn read_ascii(cells: &[Self; 8], style: StoredStyle) -> Option<[u8; 8]> {
        simd::gather(cells, style.0.to_words())
    }

    /// Makes it the first cell of a row in a resize's stream. Its content must not be read until
    /// [`take_row_kind`](Self::take_row_kind) has undone this.
    pub(in crate::screen) fn start_row(&mut self, kind: RowKind) {
        let [continues, is_watched] = [kind.continues, kind.is_watched].map(u32::from);
        self.0[0] |= STARTS_ROW
            | (continues * ROW_CONTINUES)
            | (is_watched * ROW_IS_WATCHED)
            | kind.shell_mark.bits() << ROW_MARK_SHIFT;
    }

    pub(in crate::screen) fn starts_row(self) -> bool {
        self.0[0] & STARTS_ROW != 0
    }

    pub(in crate::screen) fn take_row_kind(&mut self) -> RowKind {
        let flags = self.0[0];
        self.0[0] &= STARTS_ROW - 1;
        RowKind {
            continues: flags & ROW_CONTINUES != 0,
            is_watched: flags & ROW_IS_WATCHED != 0,
            shell_mark: ShellMark::from_bits(flags >> ROW_MARK_SHIFT),
        }
    }
}

impl simd::Triple for GridCell {
    #[inline]
    fn words(&self) -> &[u32; 3] {
        &self.0
    }

    #[inline]
    fn words_mut(&mut self) -> &mut [u32; 3] {
        &mut self.0
    }
}
