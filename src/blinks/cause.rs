//! Why text was away.

use core::fmt;

/// What took the text away. It displays as its name in reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Cause {
    /// ED, a full reset, or the erase of a rectangle.
    EraseDisplay,
    /// EL or ECH.
    EraseLine,
    /// Spaces were written over it.
    Spaces,
    /// DL or IL deleted it, and left its row empty.
    DeleteLines,
    /// A switch to the alternate screen, or back.
    BufferSwitch,
    /// A synchronized update ended without it.
    SplitUpdate,
    /// A scroll left the whole screen blank. Only a flash has this cause.
    Scroll,
}

/// In the place of a cause's number: a synchronized update has only moved the text to another row.
pub(super) const MOVED: usize = Cause::ALL.len();

impl Cause {
    pub(super) const ALL: [Self; 7] = [
        Self::EraseDisplay,
        Self::EraseLine,
        Self::Spaces,
        Self::DeleteLines,
        Self::BufferSwitch,
        Self::SplitUpdate,
        Self::Scroll,
    ];
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EraseDisplay => "erase-display",
            Self::EraseLine => "erase-line",
            Self::Spaces => "spaces",
            Self::DeleteLines => "delete-lines",
            Self::BufferSwitch => "buffer-switch",
            Self::SplitUpdate => "split-update",
            Self::Scroll => "scroll",
        })
    }
}
