//! Sizes, places and options, and the storage that they need.

use super::extension::{Code, Dispatcher, Extension};
use super::grid::marks::MAX_ENTRIES;

/// The size of a terminal, in cells. The default is 24 rows by 80 columns.
///
/// ```
/// use glasstty::screen::Size;
///
/// let Size { rows, columns, .. } = Size::default();
/// assert_eq!(Size::new(rows, columns), Size::new(24, 80));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Size {
    /// The height.
    pub rows: u16,
    /// The width.
    pub columns: u16,
}

impl Size {
    /// The most rows, and the most columns, of a screen.
    pub const MAX: u16 = 4096;

    /// Rows first, as terminals count.
    pub const fn new(rows: u16, columns: u16) -> Self {
        Self { rows, columns }
    }

    /// The storage that [`FlickerCells`](super::FlickerCells) needs for a screen of this size.
    pub const fn flicker_words(self) -> usize {
        self.buffer_cells()
    }

    /// One for each place, and one for each row.
    pub(super) const fn buffer_cells(self) -> usize {
        self.rows as usize * (self.columns as usize + 1)
    }

    pub(super) fn is_valid(self) -> bool {
        (1..=Self::MAX).contains(&self.rows) && (1..=Self::MAX).contains(&self.columns)
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::new(24, 80)
    }
}

/// A place on the screen, counted from 0. Places compare in reading order.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// use glasstty::screen::Position;
///
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// Scanner::new().feed(b"\x1b[2;5H", &mut screen.sink(&mut ())?);
/// assert_eq!(screen.cursor(), Position::new(1, 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Position {
    /// From the top.
    pub row: u16,
    /// From the left.
    pub column: u16,
}

impl Position {
    /// The row first, as terminals count.
    pub const fn new(row: u16, column: u16) -> Self {
        Self { row, column }
    }
}

/// What a screen has room for, and how it behaves. Start from a preset and change what you need.
///
/// ```
/// use glasstty::screen::{Options, Size};
///
/// let mut options = Options::FIRMWARE.with_query_answers();
/// options.marks = 0;
/// assert_eq!(options.cells(Size::new(12, 40)), 12 * 41);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Options {
    /// Whether the alternate buffer has storage of its own. Without it, the normal rows wait in the
    /// scrollback while it is shown, as far as they fit there.
    pub alternate_buffer: bool,
    /// The combining marks that the screen can hold at one time. Further ones are dropped, unless
    /// the screen is [on the heap](super::Screen::on_heap).
    pub marks: u32,
    /// Whether queries get [replies](super::Screen::replies). Off in every preset.
    pub answers_queries: bool,
    /// The default colour of text, as a query for it is answered.
    pub foreground: [u8; 3],
    /// The default colour behind it.
    pub background: [u8; 3],
    pub(super) extensions: &'static [Extension],
    /// The storage that they take together.
    pub(super) extension_cells: usize,
    pub(super) dispatcher: Code<Dispatcher>,
}

impl Options {
    /// For a microcontroller: one grid for both buffers, and 32 marks.
    pub const FIRMWARE: Self = Self {
        alternate_buffer: false,
        marks: 32,
        answers_queries: false,
        foreground: [0xE5; 3],
        background: [0; 3],
        extensions: &[],
        extension_cells: 0,
        dispatcher: Code(None),
    };

    /// For a host: a grid for each buffer, and 16,384 marks.
    pub const HOST: Self = Self { alternate_buffer: true, marks: 16_384, ..Self::FIRMWARE };

    /// The same options, with queries answered.
    #[must_use]
    pub const fn with_query_answers(self) -> Self {
        Self { answers_queries: true, ..self }
    }

    /// The storage that a screen of this size needs, in cells of 12 bytes.
    pub const fn cells(&self, size: Size) -> usize {
        self.grid_cells(size).saturating_add(self.pool_cells())
    }

    /// The part of that which the buffers take.
    pub(super) const fn grid_cells(&self, size: Size) -> usize {
        let one = size.buffer_cells();
        // A checked multiplication is a long call on a Cortex-M0.
        if self.alternate_buffer { one.saturating_add(one) } else { one }
    }

    /// The marks, and after them the state of each extension.
    pub(super) const fn pool_cells(&self) -> usize {
        self.mark_cells() + self.extension_cells
    }

    pub(super) const fn mark_cells(&self) -> usize {
        (if self.marks < MAX_ENTRIES { self.marks } else { MAX_ENTRIES }) as usize
    }
}
