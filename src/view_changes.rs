//! What a painter has to know about a viewport, besides the changes of its screen.

/// What has happened to a viewport since its changes were last forgotten.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewChanges {
    /// How many rows the user has moved it down, or if negative, up.
    pub(crate) scrolled: isize,
    /// Whether the rows above the screen may have changed in any other way.
    pub(crate) is_edited: bool,
}

impl ViewChanges {
    pub(crate) const NONE: Self = Self { scrolled: 0, is_edited: false };

    pub(crate) fn add_scroll(&mut self, rows: isize) {
        self.scrolled = self.scrolled.wrapping_add(rows);
    }
}
