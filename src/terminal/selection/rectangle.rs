//! A selection of the same columns in each of some rows.

use core::fmt;
use core::ops::Range;

use super::SelectionUnit;
use super::cells::Edge;
use super::shown::Area;
use crate::screen::{Cell, Position, Row, Trimmed};
use crate::storage::Storage;
use crate::terminal::walk::Found;
use crate::terminal::{BlockPart, InViewport, Terminal, TextPosition};

/// The code for rectangles of a terminal `T`, which is linked only if one is ever begun.
#[derive(Clone, Debug)]
pub(super) struct RectangleCode<T> {
    pub(super) extend: fn(&mut T, Position),
    pub(super) area: fn(&T) -> Option<Area>,
    pub(super) write: fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result,
}

/// A rectangle as it is now.
struct Rectangle {
    first_row: Found,
    last_row: TextPosition,
    columns: Range<u16>,
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// Begins a rectangular selection at the left edge of a cell of the viewport, as a click with Alt does.
    /// [`extend_selection`](Self::extend_selection) moves its other corner.
    ///
    /// Its text has a line for each row, without the spaces at its end. It is cleared when the width
    /// changes, or any text on its lines.
    pub fn select_rectangle(&mut self, at: Position) {
        self.selection_parts.rectangle = Some(RectangleCode {
            extend: Self::extend_rectangle,
            area: Self::rectangle_area,
            write: Self::write_rectangle,
        });
        self.set_rectangle(None, at);
    }

    /// That code, if the selection is a rectangle.
    pub(super) fn rectangle_code(&self) -> Option<&RectangleCode<Self>> {
        self.selection.as_ref()?.corners.and(self.selection_parts.rectangle.as_ref())
    }

    fn extend_rectangle(&mut self, to: Position) {
        if let (Some(rectangle), Some(selection)) = (self.rectangle(), self.selection)
            && let Some([column, _]) = selection.corners
        {
            let row =
                if selection.is_reversed { rectangle.last_row } else { rectangle.first_row.0 };
            self.set_rectangle(Some((row, column)), to);
        }
    }

    /// `fixed` is the start of the row where the user began, and the column.
    fn set_rectangle(&mut self, fixed: Option<(TextPosition, u16)>, to: Position) {
        let Some(edge) = self.edge_at(Position::new(to.row, 0)) else { return };
        let view = self.shown_view();
        let (position, holder) = view.find(edge.position);
        let place = view.row_of(position, holder);
        let Some(row) = self.rows_to_end(view, place).next().and_then(|row| row.start()) else {
            return;
        };
        let column = to.column.min(self.screen.size().columns);
        let (fixed_row, fixed_column) = fixed.unwrap_or((row, column));
        let (first, last) = (row.min(fixed_row), row.max(fixed_row));
        let edges = [first, last.at(usize::MAX)].map(Edge::at);
        self.set_selection(Some(edges), SelectionUnit::Character, row < fixed_row);
        if let Some(selection) = &mut self.selection {
            selection.corners = Some([fixed_column, column]);
            selection.last_row = last.offset;
        }
    }

    fn rectangle(&self) -> Option<Rectangle> {
        let selection = self.selection.as_ref()?;
        let [first, second] = selection.corners?;
        let ([_, end], first_row) = self.selected_edges(&self.shown_view())?;
        let last_row = end.position.at(selection.last_row);
        Some(Rectangle { first_row, last_row, columns: first.min(second)..first.max(second) })
    }

    fn rectangle_area(&self) -> Option<Area> {
        let Rectangle { first_row: (first, _), last_row, columns } = self.rectangle()?;
        let mut rows = (0..)
            .zip(self.shown_rows())
            .filter_map(|(index, row)| (first..=last_row).contains(&row.start()?).then_some(index));
        let top = rows.next().filter(|_| !columns.is_empty())?;
        Some(Area {
            start: Position::new(top, columns.start),
            end: Position::new(rows.last().unwrap_or(top), columns.end),
            is_rectangle: true,
        })
    }

    fn write_rectangle(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Rectangle { first_row: (first, holder), last_row, columns }) = self.rectangle()
        else {
            return Ok(());
        };
        let (view, out) = (self.shown_view(), &mut Trimmed::new(f));
        let place = view.row_of(first, holder);
        for row in self.rows_to_end(view, place).take_while(|row| row.start() <= Some(last_row)) {
            let columns = row.widened(columns.clone());
            let glyphs = row.glyphs().take_while(|(column, _)| *column < columns.end);
            out.write(glyphs.filter(|(column, _)| *column >= columns.start).map(|(_, it)| it))?;
            out.line_break();
        }
        Ok(())
    }
}

impl<'a> Row<'a, InViewport<'a>> {
    /// These columns, with the whole of a wide character that they cut.
    pub(super) fn widened(&self, columns: Range<u16>) -> Range<u16> {
        let cuts = |column: u16| {
            let is_inside = !columns.is_empty() && usize::from(column) < self.columns;
            u16::from(is_inside && self.glyph(column).is_none())
        };
        columns.start - cuts(columns.start)..columns.end + cuts(columns.end)
    }
}
