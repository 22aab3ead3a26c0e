//! The cells to draw as selected, and the rows in which those have changed.

use core::ops::Range;

use super::rectangle::RectangleCode;
use crate::screen::{Cell, Position};
use crate::storage::Storage;
use crate::terminal::{BlockPart, Terminal};

/// What a terminal `T` keeps for selections in general. It reaches their code by pointers that selecting
/// sets, so that firmware which draws but never selects links none of it.
#[derive(Clone, Debug)]
pub(in crate::terminal) struct SelectionParts<T> {
    /// What was selected when the changes were last forgotten.
    drawn: Area,
    /// Whether the host has selected or deselected since then.
    pub(super) is_touched: bool,
    compare: Option<fn(&T) -> Comparison>,
    pub(super) rectangle: Option<RectangleCode<T>>,
}

/// What is selected now, and the rows that have to be drawn again for that.
type Comparison = (Area, Range<u16>);

impl<T> SelectionParts<T> {
    pub(in crate::terminal) const NONE: Self =
        Self { drawn: Area::EMPTY, is_touched: false, compare: None, rectangle: None };
}

/// Cells of the viewport: a stretch in reading order, or else the same columns of each row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub(super) start: Position,
    /// It is in the last row, after the last column.
    pub(super) end: Position,
    pub(super) is_rectangle: bool,
}

impl Area {
    const EMPTY: Self =
        Self { start: Position::new(0, 0), end: Position::new(0, 0), is_rectangle: false };

    fn rows(self) -> Range<u16> {
        self.start.row..self.end.row + u16::from(self.end.column > 0)
    }

    fn columns(self, row: u16, width: u16) -> Range<u16> {
        let column = |edge: Position, otherwise| {
            if self.is_rectangle || edge.row == row { edge.column } else { otherwise }
        };
        if self.rows().contains(&row) {
            column(self.start, 0)..column(self.end, width)
        } else {
            0..0
        }
    }
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// For each row of the [`viewport`](Self::viewport), the columns to draw as selected, which may be none.
    pub fn selected_columns(&self) -> impl Iterator<Item = Range<u16>> {
        let (area, width) = (self.selected_area(), self.screen.size().columns);
        (0..).zip(self.shown_rows()).map(move |(index, row)| match area.columns(index, width) {
            columns if area.is_rectangle => row.widened(columns),
            columns => columns,
        })
    }

    /// The rows of the viewport in which the selection may differ from the one that was drawn.
    #[inline]
    pub(in crate::terminal) fn reselected_rows(&self) -> Range<u16> {
        self.selection_parts.compare.map_or(0..0, |compare| compare(self).1)
    }

    #[inline]
    pub(in crate::terminal) fn note_selection_drawn(&mut self) {
        if let Some(compare) = self.selection_parts.compare {
            self.selection_parts.drawn = compare(self).0;
            self.selection_parts.is_touched = false;
        }
    }

    pub(super) fn note_selecting(&mut self) {
        self.selection_parts.is_touched = true;
        self.selection_parts.compare = Some(Self::compare_selection);
    }

    fn selected_area(&self) -> Area {
        let area = match self.rectangle_code() {
            Some(code) => (code.area)(self),
            None => self.selected_cells().map(|cells| Area {
                start: cells.start,
                end: cells.end,
                is_rectangle: false,
            }),
        };
        area.unwrap_or(Area::EMPTY)
    }

    fn compare_selection(&self) -> Comparison {
        let SelectionParts { drawn, is_touched, .. } = self.selection_parts;
        if !is_touched && !self.view_changes.is_edited && self.view_changes.scrolled == 0 {
            return (drawn, 0..0);
        }
        let (now, size, scroll) = (self.selected_area(), self.screen.size(), self.scrolls().next());
        let has_changed = |&row: &u16| {
            let new = now.columns(row, size.columns);
            // Only a rectangle is widened at a wide character, so equal columns may still look different.
            let is_other_kind = drawn.is_rectangle != now.is_rectangle && !new.is_empty();
            let differs = |old| is_other_kind || drawn.columns(old, size.columns) != new;
            // A host that moves its pixels has moved the old selection with them.
            let moved = scroll.as_ref().filter(|scroll| scroll.rows.contains(&row));
            differs(row)
                || moved.is_some_and(|scroll| differs(row.wrapping_add_signed(scroll.count)))
        };
        let first = (0..size.rows).find(has_changed).unwrap_or(size.rows);
        let end = (first..size.rows).rfind(has_changed).map_or(first, |last| last + 1);
        (now, first..end)
    }
}
