//! The cells that are drawn as selected.

use core::ops::Range;

use crate::screen::Position;

/// A range of the viewport's cells, in reading order.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Selected(pub(super) Option<Range<Position>>);

impl Selected {
    /// The selected columns of one line of the viewport. The range may go on past its last column.
    #[inline(never)]
    pub(super) fn columns(&self, line: i32) -> Range<u16> {
        let Some(Range { start, end }) = &self.0 else { return 0..0 };
        let column = |edge: &Position| match i32::from(edge.row) - line {
            ..0 => 0,
            0 => edge.column,
            1.. => u16::MAX,
        };
        column(start)..column(end)
    }
}

/// The columns from the first to the last that is in only one of the two.
pub(super) fn difference(old: Range<u16>, new: &Range<u16>) -> Range<u16> {
    if old.is_empty() || new.is_empty() {
        return if old.is_empty() { new.clone() } else { old };
    }
    let start =
        if old.start == new.start { old.end.min(new.end) } else { old.start.min(new.start) };
    let end = if old.end == new.end { old.start.max(new.start) } else { old.end.max(new.end) };
    start..end
}
