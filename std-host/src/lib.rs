//! The parts of [glasstty] that need an operating system: running a real program in a [`pty`], and
//! reading and writing a [`recording`] of its output.

pub mod pty;
pub mod recording;

/// The size of a terminal, in cells. The default is 24 rows by 80 columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// The height.
    pub rows: u16,
    /// The width.
    pub columns: u16,
}

impl Size {
    /// Rows first, as terminals count.
    pub const fn new(rows: u16, columns: u16) -> Self {
        Self { rows, columns }
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::new(24, 80)
    }
}
