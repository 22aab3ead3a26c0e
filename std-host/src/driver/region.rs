//! The part of a screen that a query or a snapshot looks at.

use std::fmt;

use glasstty::screen::{Position, Size};

/// A rectangle of the screen. What reaches beyond the screen is cut off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub(super) corner: Position,
    pub(super) size: Size,
}

impl Region {
    /// From its top left corner, which counts from 0.
    pub const fn new(corner: Position, size: Size) -> Self {
        Self { corner, size }
    }
}

/// It counts from 1.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [row, column, rows, columns] =
            [self.corner.row, self.corner.column, self.size.rows, self.size.columns].map(u32::from);
        write!(f, "rows {}-{}, columns {}-{}", row + 1, row + rows, column + 1, column + columns)
    }
}
