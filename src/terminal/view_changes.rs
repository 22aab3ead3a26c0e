//! What a renderer has to know about a viewport, besides the changes of its screen.

/// What has happened to a viewport since its changes were last forgotten.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewChanges {
    /// How many rows the user has moved it down, or if negative, up.
    pub(crate) scrolled: isize,
    /// Whether the rows above the screen may have changed in any other way.
    pub(crate) is_edited: bool,
    pub(super) was_scrolled_back: bool,
}

impl ViewChanges {
    pub(crate) const NONE: Self = Self { scrolled: 0, is_edited: false, was_scrolled_back: false };

    pub(super) fn add_scroll(&mut self, rows: isize) {
        self.scrolled = self.scrolled.wrapping_add(rows);
    }

    /// Whether all rows count as changed, or none. `None` if the viewport has shown the screen all
    /// along, so that the screen's own damage holds.
    pub(super) fn all_changed(self, is_scrolled_back: bool) -> Option<bool> {
        (is_scrolled_back || self.was_scrolled_back).then_some(self.is_edited || self.scrolled != 0)
    }
}
