//! A row, for reading.

use core::ops::Range;
use core::{fmt, slice};

use super::grid::{Cell, CellChars, RowEntry, RowKind, extras, marks};
use super::trimmed::Trimmed;
use super::{Glyph, Run, Style};

/// One row of a screen. It displays as its text, without the spaces at its end.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// Scanner::new().feed(b"longer than a row", &mut screen.sink(&mut ())?);
/// let row = screen.row(1).unwrap();
/// assert!(row.is_continuation() && row.has_changed());
/// assert_eq!(row.to_string(), "n a row");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The cells after these are blank.
    pub(crate) cells: &'a [Cell],
    pub(crate) pool: &'a [Cell],
    pub(crate) columns: usize,
    pub(crate) kind: RowKind,
    pub(super) is_undrawn: bool,
    pub(super) changed_columns: [u16; 2],
}

impl<'a> Row<'a> {
    /// `cells` are all those of the grid.
    #[inline]
    pub(super) fn new(
        entry: RowEntry<&Cell>,
        cells: &'a [Cell],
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
        }
    }

    pub(crate) fn with_kind(self, kind: RowKind) -> Self {
        Self { kind, ..self }
    }

    /// What the cell in this column shows. `None` for the right half of a wide character, and
    /// beyond the row's end.
    #[inline]
    pub fn glyph(&self, column: u16) -> Option<Glyph> {
        let cell = self.cells.get(usize::from(column)).copied().unwrap_or_default();
        (usize::from(column) < self.columns && !cell.content().is_right_half())
            .then(|| marks::glyph(self.pool, cell))
    }

    /// Every glyph from left to right, with its column.
    #[inline]
    pub fn glyphs(&self) -> impl Iterator<Item = (u16, Glyph)> + use<'a> {
        let (Self { cells, pool, columns, .. }, mut column) = (*self, 0);
        core::iter::from_fn(move || {
            let glyph = match cells.get(column) {
                Some(&cell) => marks::glyph(pool, cell),
                None if column < columns => Glyph::blank(Style::PLAIN),
                None => return None,
            };
            let start = column as u16;
            // A branch, so that the next cell's place does not wait for this cell.
            column += if glyph.wide { core::hint::black_box(2) } else { 1 };
            Some((start, glyph))
        })
    }

    /// The row as runs of one style, from left to right. This is the fast way to read it. Any columns
    /// after the last run are empty, in the default style.
    #[inline]
    pub fn runs(
        &self,
    ) -> impl Iterator<Item = Run<'a, impl Iterator<Item = Glyph> + Clone + use<'a>>> + use<'a>
    {
        self.cell_runs(0..self.cells.len())
    }

    /// The same for some columns only, and for the whole of a wide character that they cut.
    #[inline]
    pub fn runs_in(
        &self,
        columns: Range<u16>,
    ) -> impl Iterator<Item = Run<'a, impl Iterator<Item = Glyph> + Clone + use<'a>>> + use<'a>
    {
        let [start, end] =
            [columns.start, columns.end].map(|column| self.cells.len().min(column.into()));
        let cuts = |column: usize| {
            usize::from(self.cells.get(column).is_some_and(|cell| cell.content().is_right_half()))
        };
        self.cell_runs(if start < end { start - cuts(start)..end + cuts(end) } else { 0..0 })
    }

    /// Whether the row above wrapped onto this one, so that they are parts of one line.
    #[inline]
    pub fn is_continuation(&self) -> bool {
        self.kind.continues
    }

    /// Whether it may have changed since [`Screen::forget_changes`](super::Screen::forget_changes).
    /// The cursor is no part of a row.
    #[inline]
    pub fn has_changed(&self) -> bool {
        self.is_undrawn
    }

    /// The columns to draw again after the screen's [`scrolls`](super::Screen::scrolls): all from the
    /// first that may have changed to the last. The range is empty if there is none.
    #[inline]
    pub fn changed_columns(&self) -> Range<u16> {
        let [start, end] = self.changed_columns;
        start..end.min(self.columns as u16)
    }

    #[inline]
    pub(crate) fn cell_runs(
        &self,
        columns: Range<usize>,
    ) -> impl Iterator<Item = Run<'a, CellGlyphs<'a>>> + use<'a> {
        let (pool, mut end, mut rest) = (self.pool, columns.start, &self.cells[columns]);
        core::iter::from_fn(move || {
            let (first, start) = (*rest.first()?, end);
            let style = first.style();
            let (len, all) = Cell::run_in(rest, style);
            let cells;
            ((cells, rest), end) = (rest.split_at(len), end + len);
            let glyphs = CellGlyphs { cells: cells.iter(), pool };
            let (style, extras) = extras::resolve(pool, style);
            Some(Run {
                style,
                extras,
                columns: start..end,
                glyphs,
                stored: Some(CellChars::new(cells, pool, all)),
            })
        })
    }

    /// The glyphs up to where the row is known to be blank.
    pub(super) fn stored_glyphs(&self) -> CellGlyphs<'a> {
        CellGlyphs { cells: self.cells.iter(), pool: self.pool }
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

/// The glyphs of some cells of a row.
#[derive(Clone)]
pub(crate) struct CellGlyphs<'a> {
    cells: slice::Iter<'a, Cell>,
    pool: &'a [Cell],
}

impl Iterator for CellGlyphs<'_> {
    type Item = Glyph;

    #[inline(always)]
    fn next(&mut self) -> Option<Glyph> {
        let cell = self.cells.find(|cell| !cell.content().is_right_half())?;
        Some(marks::glyph(self.pool, *cell))
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Trimmed::new(f).write(self.stored_glyphs())
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "|{self}|")
    }
}
