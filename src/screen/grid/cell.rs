//! The unit of a screen's storage, and what a place on the screen holds.
//!
//! Storage is one slice of [`Cell`]s of three words, which serve in several roles. Only the view of
//! each role knows its bits. Before the grids comes the *pool*: on bare metal the table of styles, then
//! the marks, and then the words of each extension.
//!
//! | Role | View | First word | Second word | Third word |
//! |---|---|---|---|---|
//! | A place on the screen | `large_cell` | Its [`Content`] | Foreground | Background |
//! | On bare metal, three places | `small_cell` | One | One | One |
//! | A row's entry in the table | `entry` | Where its cells start | How many are in use | Flags |
//! | A mark in the pool | `marks` | What it was added to | The mark | The next free entry |
//! | A style's extras in the pool | `extras` | Foreground | The underline's colour | A link |

use bytemuck::{Pod, Zeroable};

/// The 12-byte unit of a screen's storage. It holds one place on the screen, or on bare metal three.
/// Read a screen through [`Row`](crate::screen::Row).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Cell(pub(super) [u32; 3]);

impl Cell {
    /// A value to fill an array with. It is all zeros, so a `static` of them takes no flash.
    pub const BLANK: Self = Self([0; 3]);

    /// For an extension, which keeps its state in the pool.
    pub(in crate::screen) fn words(&self) -> &[u32; 3] {
        &self.0
    }

    pub(in crate::screen) fn words_mut(&mut self) -> &mut [u32; 3] {
        &mut self.0
    }
}

/// What a style is stored for. A caller may hold one of each that is in no cell yet.
#[derive(Clone, Copy, Debug)]
pub(in crate::screen) enum StyleRole {
    Text,
    Erasing,
}

/// What a place on the screen holds, apart from its style. It has 24 bits.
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

/// What a row is, apart from its cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowKind {
    /// The row above has wrapped onto it.
    pub(crate) continues: bool,
    /// Whoever put it there wants to know when output writes to it, which ends this.
    pub(crate) is_watched: bool,
    /// Only a row that starts a line has one.
    pub(crate) shell_mark: ShellMark,
}

/// What a shell has said that a line starts, with OSC 133. It takes two bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShellMark(u8);

impl ShellMark {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const PROMPT: Self = Self(1);
    pub(crate) const OUTPUT: Self = Self(2);
    pub(crate) const MASK: u32 = 3;

    /// The mark in the lowest bits of a word.
    #[inline]
    pub(crate) fn from_bits(word: u32) -> Self {
        Self((word & Self::MASK) as u8)
    }

    #[inline]
    pub(crate) fn bits(self) -> u32 {
        self.0.into()
    }
}

impl Content {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const RIGHT_HALF: Self = Self(RIGHT_HALF);
    /// The bits of a [word](Self::word) that say that it does not tell the character by itself.
    pub(crate) const MARKED_OR_RIGHT_HALF: u32 = MARKED | RIGHT_HALF;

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
}

impl From<u8> for Content {
    /// The byte is ASCII.
    #[inline]
    fn from(byte: u8) -> Self {
        Self(byte.into())
    }
}
