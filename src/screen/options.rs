//! What a screen has room for, and the storage that this needs.

use super::extension::{Dispatcher, Extension, Group};
use super::grid::marks::MAX_ENTRIES;
use super::grid::{Grid, StyleTable};
use crate::geometry::Size;
use crate::util::Code;

/// What a screen has room for, and how it behaves. Start from [`FIRMWARE`](Self::FIRMWARE) or
/// [`XTERM`](Self::XTERM), and change what you need.
///
/// ```
/// use glasstty::screen::{Options, Size};
///
/// let mut options = Options::FIRMWARE;
/// options.marks = 0;
/// assert!(options.cells(Size::new(12, 40)) < Options::FIRMWARE.cells(Size::new(12, 40)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Options {
    /// Whether the alternate buffer has storage of its own. Without it, the normal rows wait in the
    /// scrollback while it is shown, as far as they fit there.
    pub alternate_buffer: bool,
    /// The combining marks that the screen can hold at one time. Further ones are dropped, unless
    /// the screen is [on the heap](super::Screen::on_heap). Where this is 512 or fewer, equal marks on
    /// equal characters count as one. It may be [`MARKS_FOR_SIZE`](Self::MARKS_FOR_SIZE).
    pub marks: u32,
    /// Whether the screen pauses after each answer and each frame: see [`with_query_answers`](Self::with_query_answers).
    pub answers_queries: bool,
    /// Whether it is a terminal without synchronized updates: see [`ignoring_updates`](Self::ignoring_updates).
    pub ignores_updates: bool,
    /// The default colour of text, as a query for it is answered.
    pub foreground: [u8; 3],
    /// The default colour behind it.
    pub background: [u8; 3],
    /// For each group, its extension if that has been named.
    pub(super) extensions: [Option<&'static Extension>; Group::COUNT],
    /// The storage that they take together.
    pub(super) extension_cells: usize,
    pub(super) dispatcher: Code<Dispatcher>,
}

impl Options {
    /// As [`marks`](Self::marks): enough for a screen of ordinary Thai or Hindi, in the size that the
    /// screen is made with. That is 141 at 80 by 24, and never fewer than 32.
    pub const MARKS_FOR_SIZE: u32 = u32::MAX;

    /// For a microcontroller: one grid for both buffers, and [marks for its size](Self::MARKS_FOR_SIZE).
    pub const FIRMWARE: Self = Self {
        alternate_buffer: false,
        marks: Self::MARKS_FOR_SIZE,
        answers_queries: false,
        ignores_updates: false,
        foreground: [0xE5; 3],
        background: [0; 3],
        extensions: [None; Group::COUNT],
        extension_cells: 0,
        dispatcher: Code(None),
    };

    /// For a loop of your own that sends the [replies](super::Screen::replies) after each call: the
    /// screen pauses after each answer, and takes no input while their queue is full, so none is lost.
    /// It also pauses at the end of each synchronized update, when it shows a whole frame.
    ///
    /// Without this it never pauses, and drops the answers that do not fit the queue's 100 bytes.
    /// [`Terminal::process`](crate::terminal::Terminal::process) and the pump turn it on by themselves.
    #[must_use]
    pub const fn with_query_answers(self) -> Self {
        Self { answers_queries: true, ..self }
    }

    /// Makes a terminal that does not know synchronized updates. It ignores both mode 2026 and iTerm2's
    /// `DCS = 1 s`, and tells a program that asks that the mode is unknown.
    #[must_use]
    pub const fn ignoring_updates(self) -> Self {
        Self { ignores_updates: true, ..self }
    }

    /// The storage that a screen of this size needs, in units of 12 bytes. On bare metal it is less
    /// than half as much, since a place on the screen takes 4 bytes there.
    pub const fn cells(&self, size: Size) -> usize {
        self.grid_cells(size).saturating_add(self.for_size(size).pool_cells())
    }

    /// These options with a definite number of marks.
    pub(super) const fn for_size(self, size: Size) -> Self {
        // The more text there is, the more of its syllables are repeats.
        let marks = match size.rows as u32 * size.columns as u32 {
            _ if self.marks != Self::MARKS_FOR_SIZE => self.marks,
            ..64 => 32,
            places @ ..296 => 16 + places / 4,
            places => 81 + places / 32,
        };
        Self { marks, ..self }
    }

    /// The part of that which the buffers take.
    pub(super) const fn grid_cells(&self, size: Size) -> usize {
        let one = Grid::storage_for(size);
        // A checked multiplication is a long call on a Cortex-M0.
        if self.alternate_buffer { one.saturating_add(one) } else { one }
    }

    /// The styles and the marks, and after them the state of each extension.
    pub(super) const fn pool_cells(&self) -> usize {
        self.marks_end() + self.extension_cells
    }

    /// Where in the pool the marks end.
    pub(super) const fn marks_end(&self) -> usize {
        StyleTable::CELLS
            + (if self.marks < MAX_ENTRIES { self.marks } else { MAX_ENTRIES }) as usize
    }
}
