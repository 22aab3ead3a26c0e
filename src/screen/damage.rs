//! The rows that have changed by moving. What is written is noted in each row's own entry.

use core::ops::Range;

/// Rows that a renderer can move, and need not draw again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Scroll {
    /// The region that has scrolled, over its whole width.
    pub rows: Range<u16>,
    /// By how many rows its content has moved up, or if negative, down. That is never zero, and less
    /// than the region's height. The rows that this uncovers have changed in all their columns.
    pub count: i16,
}

/// All moves since the changes were last forgotten. Scrolls of one region add up to one scroll, and
/// after any other mixture the rows are simply drawn again.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    rows: Range<usize>,
    /// How far they have scrolled up, or `MIXED`.
    count: isize,
}

/// No scroll of a region can bring this back below the region's height.
const MIXED: isize = isize::MAX / 2;

impl Moves {
    pub(super) const NONE: Self = Self { rows: 0..0, count: 0 };

    /// Moves after which these rows are all to be drawn.
    pub(super) const fn redraw(rows: Range<usize>) -> Self {
        Self { rows, count: MIXED }
    }

    #[inline]
    pub(super) fn add_scroll(&mut self, rows: Range<usize>, count: isize) {
        if self.rows == rows {
            // Only a short cut, which bare metal leaves out to save flash.
            if !crate::BARE_METAL && self.count == MIXED {
                return;
            }
        } else if self.rows.start == self.rows.end {
            self.rows = rows;
        } else {
            *self = Self::redraw(self.rows.start.min(rows.start)..self.rows.end.max(rows.end));
        }
        self.count += count;
        if self.count.unsigned_abs() >= self.rows.len() {
            self.count = MIXED;
        }
    }

    pub(super) fn scroll(&self) -> Option<Scroll> {
        let rows = self.rows.start as u16..self.rows.end as u16;
        (self.count != 0 && self.count != MIXED)
            .then_some(Scroll { rows, count: self.count as i16 })
    }

    #[inline]
    pub(super) fn has_moved(&self, row: usize) -> bool {
        self.rows.contains(&row)
    }

    /// Whether the row has to be drawn whole, because no scroll brings what it shows.
    #[inline]
    pub(super) fn uncovers(&self, row: usize) -> bool {
        self.has_moved(row) && !self.has_moved(row.wrapping_add_signed(self.count))
    }

    /// The row that this one has been scrolled from, which may be itself. `None` if it is uncovered.
    #[cfg(feature = "embedded-graphics")]
    pub(super) fn origin(&self, row: usize) -> Option<usize> {
        let origin = if self.has_moved(row) { row.wrapping_add_signed(self.count) } else { row };
        (!self.uncovers(row)).then_some(origin)
    }
}
