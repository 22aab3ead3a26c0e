//! The unit of a screen's storage, and the map of its bits.
//!
//! Storage is one slice of [`Cell`]s of three words, which serve in several roles. Only the view of
//! each role knows its bits: [`Content`] and [`Style`] here, and those of `entry`, `marks` and `extras`.
//! Before the grids comes the *pool*: the marks, and then the words of each extension.
//!
//! | Role | First word | Second word | Third word |
//! |---|---|---|---|
//! | A place on the screen | Its [`Content`] | Foreground | Background |
//! | A row's entry in the table | Where its cells start | How many are in use | Flags |
//! | A mark in the pool | What it was added to | The mark | The next free entry |
//! | A style's extras in the pool | Foreground | The underline's colour | A link |
//!
//! | Bits | Content | Foreground | Background | A row's flags |
//! |---|---|---|---|---|
//! | From 0 | 21: a character, or a mark's index | 24: colour | 24: colour | 3: see `entry` |
//! | Then | 3: marked, wide, right half | 2: kind of colour, or an index of extras | 2: kind of colour | 26: its changed columns |
//! | Then | 3: a row's flags during a resize | 3: bold to italic; 3: underline | 4: blink to strikethrough; 1: protected | |
//! | Spare | 5 | 0 | 1 | 3 |

use crate::screen::Style;
use crate::simd;

/// The 12-byte unit of a screen's storage. Read a screen through [`Row`](crate::screen::Row).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cell(pub(super) [u32; 3]);

impl Cell {
    /// A value to fill an array with. It is all zeros, so a `static` of them takes no flash.
    pub const BLANK: Self = Self([0; 3]);

    #[inline]
    pub(crate) fn new(Content(content): Content, style: Style) -> Self {
        let [foreground, background] = style.to_words();
        Self([content, foreground, background])
    }

    #[inline]
    pub(crate) fn content(self) -> Content {
        Content(self.0[0])
    }

    #[inline]
    pub(crate) fn style(self) -> Style {
        Style::from_words([self.0[1], self.0[2]])
    }

    /// Comparing with [`BLANK`](Self::BLANK) instead would be a call of `memcmp` on a small CPU.
    #[inline]
    pub(in crate::screen) fn is_blank(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    /// Whether it holds more than a space or nothing.
    #[inline]
    pub(crate) fn shows_character(&self) -> bool {
        self.0[0] > b' '.into()
    }

    /// For an extension, which keeps its state in the pool.
    pub(in crate::screen) fn words(&self) -> &[u32; 3] {
        &self.0
    }

    pub(in crate::screen) fn words_mut(&mut self) -> &mut [u32; 3] {
        &mut self.0
    }

    /// Writes a cell for each byte of `ascii`, which is as long as `cells`.
    #[inline(always)]
    pub(in crate::screen) fn write_ascii(cells: &mut [Self], ascii: &[u8], style: Style) {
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
    fn write_block<const LEN: usize>(cells: &mut [Self], ascii: &[u8], at: usize, style: Style) {
        let (cells, ascii) = (&mut cells[at..][..LEN], &ascii[at..][..LEN]);
        for (cells, bytes) in cells.as_chunks_mut().0.iter_mut().zip(ascii.as_chunks().0) {
            simd::spread(cells, bytes, style.to_words());
        }
    }

    /// How many cells at the start have this style, which the first has, and the union of their
    /// contents' bits.
    #[inline(always)]
    pub(in crate::screen) fn run_in(cells: &[Self], style: Style) -> (usize, Content) {
        const BLOCK: usize = 4;
        let (mut len, mut all) = (1, cells[0].0[0]);
        // Pictures have a style for each cell.
        if cells.get(1).is_none_or(|cell| cell.style() != style) {
            return (len, Content(all));
        }
        let [foreground, background] = style.to_words();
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
    #[inline]
    pub(crate) fn read_ascii(cells: &[Self; 8], style: Style) -> Option<[u8; 8]> {
        simd::gather(cells, style.to_words())
    }

    #[inline]
    pub(crate) fn set_content(&mut self, Content(content): Content) {
        self.0[0] = content;
    }
}

impl simd::Triple for Cell {
    #[inline]
    fn words(&self) -> &[u32; 3] {
        &self.0
    }

    #[inline]
    fn words_mut(&mut self) -> &mut [u32; 3] {
        &mut self.0
    }
}

/// What a place on the screen holds, apart from its style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Content(pub(super) u32);

/// The character, or zero for none. With `MARKED` it is an index into the pool of marks.
pub(super) const VALUE: u32 = (1 << 21) - 1;
const MARKED: u32 = 1 << 21;
/// Any value within these bits is a character, since the surrogates start above them.
const SIMPLE: u32 = (1 << 15) - 1;
/// The left half of a wide character, which has the value, and the right half, which has none.
const WIDE: u32 = 1 << 22;
const RIGHT_HALF: u32 = 1 << 23;
/// A resize packs all rows into one stream of cells. The first cell of each row has these flags.
const STARTS_ROW: u32 = 1 << 24;
const ROW_CONTINUES: u32 = 1 << 25;
const ROW_IS_WATCHED: u32 = 1 << 26;

/// What a row is, apart from its cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowKind {
    /// The row above has wrapped onto it.
    pub(crate) continues: bool,
    /// Whoever put it there wants to know when output writes to it, which ends this.
    pub(crate) is_watched: bool,
}

impl Content {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const RIGHT_HALF: Self = Self(RIGHT_HALF);

    #[inline]
    pub(crate) fn new(character: char, is_wide: bool) -> Self {
        Self::of_code(character.into(), is_wide)
    }

    /// `code` is that of a character.
    #[inline]
    pub(in crate::screen) fn of_code(code: u32, is_wide: bool) -> Self {
        Self(code + u32::from(is_wide) * WIDE)
    }

    #[inline]
    pub(crate) fn with_bits_of(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) fn word(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) fn is_none(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub(crate) fn is_wide(self) -> bool {
        self.0 & WIDE != 0
    }

    #[inline]
    pub(crate) fn is_right_half(self) -> bool {
        self.0 & RIGHT_HALF != 0
    }

    #[inline]
    pub(crate) fn has_marks(self) -> bool {
        self.0 & MARKED != 0
    }

    /// Whether it is nothing, or one narrow character that [`simple_char`](Self::simple_char) can read.
    #[inline]
    pub(in crate::screen) fn is_simple(self) -> bool {
        self.0 & !SIMPLE == 0
    }

    /// Such a character, and a space for nothing. It needs no check, so it takes no branch.
    #[inline]
    pub(in crate::screen) fn simple_char(self) -> char {
        char::from_u32((self.0 as i16).max(b' '.into()) as u32).unwrap_or(' ')
    }

    /// The character's code, or zero for none. With marks it is their index in the pool instead.
    #[inline]
    pub(crate) fn code(self) -> u32 {
        self.0 & VALUE
    }

    /// The byte of an ASCII character without marks, or zero for none.
    #[inline]
    pub(crate) fn ascii(self) -> Option<u8> {
        (self.0 < 0x80).then_some(self.0 as u8)
    }

    pub(in crate::screen) fn widened(self) -> Self {
        Self(self.0 | WIDE)
    }

    pub(in crate::screen) fn narrowed(self) -> Self {
        Self(self.0 & !WIDE)
    }

    /// As wide as this, but standing for an entry in the pool of marks.
    pub(super) fn with_marks_at(self, index: u32) -> Self {
        Self(self.0 & WIDE | MARKED | index)
    }

    /// This content as the first cell of a row in a resize's stream.
    pub(in crate::screen) fn starting_row(self, kind: RowKind) -> Self {
        let [continues, is_watched] = [kind.continues, kind.is_watched].map(u32::from);
        Self(self.0 | STARTS_ROW | (continues * ROW_CONTINUES) | (is_watched * ROW_IS_WATCHED))
    }

    pub(in crate::screen) fn starts_row(self) -> bool {
        self.0 & STARTS_ROW != 0
    }

    /// Undoes [`starting_row`](Self::starting_row).
    pub(in crate::screen) fn split_row_start(self) -> (Self, RowKind) {
        let kind = RowKind {
            continues: self.0 & ROW_CONTINUES != 0,
            is_watched: self.0 & ROW_IS_WATCHED != 0,
        };
        (Self(self.0 & (STARTS_ROW - 1)), kind)
    }
}

impl From<u8> for Content {
    /// The byte is ASCII.
    #[inline]
    fn from(byte: u8) -> Self {
        Self(byte.into())
    }
}
