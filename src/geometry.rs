//! Sizes and places, in cells.

/// The size of a terminal, in cells. The default is 24 rows by 80 columns.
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
    const DEFAULT: Self = Self::new(24, 80);

    /// Rows first, as terminals count.
    pub const fn new(rows: u16, columns: u16) -> Self {
        Self { rows, columns }
    }

    pub(crate) const fn is_valid(self) -> bool {
        matches!((self.rows, self.columns), (1..=Self::MAX, 1..=Self::MAX))
    }

    /// This size, with the default in place of a zero.
    pub(crate) const fn or_default(self) -> Self {
        Self::new(
            if self.rows == 0 { Self::DEFAULT.rows } else { self.rows },
            if self.columns == 0 { Self::DEFAULT.columns } else { self.columns },
        )
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn within_limits(self) -> Self {
        Self::new(
            if self.rows < Self::MAX { self.rows } else { Self::MAX },
            if self.columns < Self::MAX { self.columns } else { Self::MAX },
        )
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// A place on the screen, counted from 0. Places compare in reading order.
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
