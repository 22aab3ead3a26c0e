//! A row, for reading: one of the screen, a line of the history, or a row of a viewport.

use core::fmt;
use core::ops::Range;

use super::origin::{GridOrigin, Origin};
use super::run::{Run, RunCutter, Runs};
use super::trimmed::Trimmed;
use crate::screen::Style;
use crate::screen::glyph::Glyph;
use crate::screen::grid::{Cell, Grid, GridCell, RowEntry, RowKind, marks};

/// One row of text. It displays as that text, without the spaces at its end.
///
/// `O` says where it is from: `()` for the screen, and otherwise the history or a viewport. A function
/// that takes a `Row<'_, impl Origin>` can read all three.
#[derive(Clone, Copy)]
pub struct Row<'a, O = ()> {
    /// The cells after these are blank. A row that is not on the screen has none.
    pub(crate) cells: &'a [GridCell],
    pub(crate) pool: &'a [Cell],
    pub(crate) columns: usize,
    pub(crate) kind: RowKind,
    pub(crate) is_undrawn: bool,
    pub(crate) changed_columns: [u16; 2],
    pub(crate) origin: O,
}

impl<'a, O: Origin> Row<'a, O> {
    /// The row as runs of one style, from left to right. This is the fast way to read it. Any columns
    /// after the last run are empty, in the default style.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = Run<'a, O>> + use<'a, O> {
        self.runs_of(0..self.cells.len(), 0..usize::MAX)
    }

    /// Whether the row above wrapped onto this one, so that they are parts of one line.
    #[inline]
    pub fn is_continuation(&self) -> bool {
        self.kind.continues
    }

    /// The runs of these cells or, for a row that is laid out, those in these columns.
    #[inline]
    fn runs_of(&self, cells: Range<usize>, columns: Range<usize>) -> Runs<'a, O> {
        let laid_out = self.origin.laid_out().map(|glyphs| RunCutter::new(glyphs, columns));
        Runs { column: cells.start, cells: &self.cells[cells], pool: self.pool, laid_out }
    }
}

impl<'a, O: GridOrigin> Row<'a, O> {
    /// What the cell in this column shows. `None` for the right half of a wide character, and
    /// beyond the row's end.
    #[inline]
    pub fn glyph(&self, column: u16) -> Option<Glyph> {
        if self.origin.laid_out().is_some() {
            return self.glyphs().find(|(start, _)| *start == column).map(|(_, glyph)| glyph);
        }
        let cell = self.cells.get(usize::from(column)).copied().unwrap_or_default();
        (usize::from(column) < self.columns && !cell.content().is_right_half())
            .then(|| marks::glyph(self.pool, cell))
    }

    /// Every glyph from left to right, with its column.
    #[inline]
    pub fn glyphs(&self) -> impl Iterator<Item = (u16, Glyph)> + use<'a, O> {
        let Self { cells, pool, columns, .. } = *self;
        let (mut laid_out, mut column) = (self.origin.laid_out(), 0);
        core::iter::from_fn(move || {
            let glyph = match cells.get(column) {
                Some(&cell) => marks::glyph(pool, cell),
                None if column >= columns => return None,
                None => {
                    let next = laid_out.as_mut().and_then(Iterator::next);
                    next.unwrap_or_else(|| Glyph::blank(Style::PLAIN))
                }
            };
            let start = column as u16;
            // A branch, so that the next cell's place does not wait for this cell.
            column += if glyph.wide { core::hint::black_box(2) } else { 1 };
            Some((start, glyph))
        })
    }

    /// The [runs](Self::runs) in some columns only, with the whole of a wide character that they cut.
    #[inline]
    pub fn runs_in(&self, columns: Range<u16>) -> impl Iterator<Item = Run<'a, O>> + use<'a, O> {
        let [start, end] =
            [columns.start, columns.end].map(|column| self.cells.len().min(column.into()));
        let cuts = |column: usize| {
            usize::from(self.cells.get(column).is_some_and(|cell| cell.content().is_right_half()))
        };
        let whole = if start < end { start - cuts(start)..end + cuts(end) } else { 0..0 };
        self.runs_of(whole, columns.start.into()..columns.end.into())
    }

    /// Whether it may have changed since [`Screen::forget_changes`](crate::screen::Screen::forget_changes).
    /// The cursor is no part of a row.
    #[inline]
    pub fn has_changed(&self) -> bool {
        self.is_undrawn
    }

    /// The columns to draw again after the screen's [`scrolls`](crate::screen::Screen::scrolls): all from the
    /// first that may have changed to the last. The range is empty if there is none.
    #[inline]
    pub fn changed_columns(&self) -> Range<u16> {
        let [start, end] = self.changed_columns;
        start..end.min(self.columns as u16)
    }
}

impl<'a> Row<'a> {
    /// `cells` are all those of the grid.
    #[inline]
    pub(in crate::screen) fn new(
        entry: RowEntry<&Cell>,
        cells: &'a [GridCell],
        pool: &'a [Cell],
        columns: usize,
    ) -> Self {
        let cells = &cells[entry.start()..][..entry.used()];
        Self {
            cells,
            pool,
            columns,
            kind: entry.kind(),
            is_undrawn: entry.is_undrawn(),
            changed_columns: entry.changed_columns(),
            origin: (),
        }
    }

    pub(crate) fn blank(columns: usize) -> Self {
        Self {
            cells: &[],
            pool: &[],
            columns,
            kind: RowKind::default(),
            is_undrawn: false,
            changed_columns: [0; 2],
            origin: (),
        }
    }

    pub(crate) fn with_kind(self, kind: RowKind) -> Self {
        Self { kind, ..self }
    }

    /// This row as one from elsewhere.
    #[inline]
    pub(crate) fn with_origin<O>(self, origin: O) -> Row<'a, O> {
        let Self { cells, pool, columns, kind, is_undrawn, changed_columns, origin: () } = self;
        Row { cells, pool, columns, kind, is_undrawn, changed_columns, origin }
    }

    pub(crate) fn starts_wide(&self) -> bool {
        self.cells.first().is_some_and(|cell| cell.content().is_wide())
    }

    /// The columns that belong to the line when it goes on in another row. A wide character that
    /// did not fit has left a blank that does not.
    pub(crate) fn wrapped_len(&self, next_starts_wide: bool) -> usize {
        self.columns - usize::from(self.ends_blank() && next_starts_wide)
    }

    pub(crate) fn ends_blank(&self) -> bool {
        self.cells.get(self.columns - 1).is_none_or(|cell| cell.content().is_none())
    }

    /// The columns up to the last character.
    pub(crate) fn text_len(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.content().is_none()).map_or(0, |last| last + 1)
    }
}

impl Grid<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(in crate::screen) fn row<'r>(&'r self, row: usize, pool: &'r [Cell]) -> Row<'r> {
        Row::new(self.entry(row), self.cells, pool, self.columns)
    }

    /// The columns up to the row's last character.
    pub(in crate::screen) fn text_len(&self, row: usize) -> usize {
        self.row(row, &[]).text_len()
    }
}

impl<'a, O> Row<'a, O> {
    /// Its cells as a row of the screen.
    pub(crate) fn cells_alone(&self) -> Row<'a> {
        Row { cells: self.cells, pool: self.pool, ..Row::blank(self.columns) }
    }

    /// The glyphs of its cells, up to where the row is known to be blank.
    pub(in crate::screen) fn stored_glyphs(&self) -> impl Iterator<Item = Glyph> + use<'a, O> {
        marks::glyphs(self.pool, self.cells)
    }
}

#[cfg(feature = "embedded-graphics")]
impl<'a> Row<'a> {
    /// Its [stored glyphs](Self::stored_glyphs) from a column on.
    pub(crate) fn stored_glyphs_from(&self, column: u16) -> impl Iterator<Item = Glyph> + use<'a> {
        marks::glyphs(self.pool, self.cells.get(column.into()..).unwrap_or_default())
    }
}

impl<O: Origin> fmt::Display for Row<'_, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.origin.laid_out() {
            None => Trimmed::new(f).write(self.stored_glyphs()),
            Some(glyphs) => Trimmed::new(f).write(glyphs),
        }
    }
}

impl<O: Origin> fmt::Debug for Row<'_, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "|{self}|")
    }
}
