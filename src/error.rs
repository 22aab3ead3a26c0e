//! The one error of screens and terminals.

use core::fmt;

/// Why a screen or a terminal takes no input, or keeps its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// As wide as a pointer, so that a `Result` which holds a sink is not written and copied byte by byte.
#[repr(usize)]
pub enum Error {
    /// The rows or the columns are not from 1 to [`Size::MAX`](crate::screen::Size::MAX).
    InvalidSize,
    /// The storage cannot hold a screen of this size.
    StorageTooSmall,
    /// There is no room for another reply. Send those that wait, and try again.
    RepliesFull,
    /// The terminal's input has been ended.
    Finished,
    /// The output of a [`Mirror`](crate::screen::Mirror) has refused a write.
    OutputFailed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidSize => "a screen has 1 to 4,096 rows and columns",
            Self::StorageTooSmall => "the storage is too small for the screen's size",
            Self::RepliesFull => "the replies must be sent first",
            Self::Finished => "the terminal's input has ended",
            Self::OutputFailed => "the output has refused a write",
        })
    }
}

impl core::error::Error for Error {}
