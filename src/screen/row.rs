//! A row, for reading.

use core::fmt;

use super::Glyph;
use super::grid::{Cell, RowEntry, RowKind, marks};
use super::trimmed::Trimmed;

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
    pub(crate) marks: &'a [Cell],
    pub(crate) columns: usize,
    pub(crate) kind: RowKind,
    pub(super) is_undrawn: bool,
}

impl<'a> Row<'a> {
    /// `cells` are all those of the grid.
    #[inline]
    pub(super) fn new(
        entry: RowEntry<&Cell>,
        cells: &'a [Cell],
        marks: &'a [Cell],
        columns: usize,
    ) -> Self {
        let cells = &cells[entry.start()..][..entry.used()];
        Self { cells, marks, columns, kind: entry.kind(), is_undrawn: entry.is_undrawn() }
    }

    pub(crate) fn blank(columns: usize) -> Self {
        Self { cells: &[], marks: &[], columns, kind: RowKind::default(), is_undrawn: false }
    }

    pub(crate) fn with_kind(self, kind: RowKind) -> Self {
        Self { kind, ..self }
    }

    /// What the cell in this column shows. `None` for the right half of a wide character, and
    /// beyond the row's end.
    pub fn glyph(&self, column: u16) -> Option<Glyph> {
        let cell = self.cells.get(usize::from(column)).copied().unwrap_or_default();
        (usize::from(column) < self.columns && !cell.content().is_right_half())
            .then(|| marks::glyph(self.marks, cell))
    }

    /// Every glyph from left to right, with its column.
    pub fn glyphs(&self) -> impl Iterator<Item = (u16, Glyph)> + use<'a> {
        let row = *self;
        (0..self.columns as u16).filter_map(move |column| Some((column, row.glyph(column)?)))
    }

    /// Whether the row above wrapped onto this one, so that they are parts of one line.
    pub fn is_continuation(&self) -> bool {
        self.kind.continues
    }

    /// Whether it may have changed since [`Screen::forget_changes`](super::Screen::forget_changes).
    /// The cursor is no part of a row.
    pub fn has_changed(&self) -> bool {
        self.is_undrawn
    }

    pub(crate) fn starts_wide(&self) -> bool {
        self.cells.first().is_some_and(|cell| cell.content().is_wide())
    }

    /// The columns that belong to the line when it goes on in another row. A wide character that
    /// did not fit has left a blank that does not.
    pub(crate) fn wrapped_len(&self, next_starts_wide: bool) -> usize {
        let ends_blank =
            self.cells.get(self.columns - 1).is_none_or(|cell| cell.content().is_none());
        self.columns - usize::from(ends_blank && next_starts_wide)
    }

    /// The columns up to the last character.
    pub(crate) fn text_len(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.content().is_none()).map_or(0, |last| last + 1)
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Trimmed::new(f).write(self.glyphs().map(|(_, glyph)| glyph))
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "|{self}|")
    }
}
