//! The one seam for what watches a screen without changing it, such as the counter of blinks.
//!
//! The screen tells its observer of each [`Act`] at the place where it carries that out. Text is too
//! frequent for that, so a screen with an observer takes text through a sink of its own, in `observed`.
//! A screen without one pays a test of a pointer where it erases or scrolls, and links nothing else.
//!
//! Between two calls to the scanner there is no observer. It learns of a resize, or of an abandoned
//! update, from the screen when its next call is prepared.

use core::ops::Range;

use super::grid::{Cell, Grid, RowEntry};
use super::{Interpreter, Row, Size, Style};
use crate::Error;

/// What watches a screen at work, such as the [`Watch`](crate::blinks::Watch) of a counter of blinks. Give it to
/// [`Screen::sink_with`](super::Screen::sink_with) or to [`Terminal::feed_with`](crate::terminal::Terminal::feed_with).
/// Firmware that names none does not link it. No other crate can implement this.
pub trait Observer {
    /// A call to the scanner begins, on a screen of this size.
    #[doc(hidden)]
    fn begin(&mut self, size: Size) -> Result<Offsets, Error>;

    /// The call has ended. The observer keeps the offsets for the next one.
    #[doc(hidden)]
    fn end(&mut self, offsets: Offsets);

    /// Where in the stream this text is, which is a part of the scanner's input.
    #[doc(hidden)]
    fn offset_of(&self, text: &[u8]) -> u64;

    #[doc(hidden)]
    fn observe(&mut self, screen: &View<'_>, act: Act);

    /// These rows are about to scroll up by so many, or if that is negative, down. With `is_kept`, the first
    /// of them goes into the history. Returns whether the observer has to see the next scroll too. Otherwise the
    /// screen may leave out scrolls that keep a character on it, until it has told of something else.
    #[doc(hidden)]
    fn scroll(&mut self, screen: &View<'_>, rows: Range<usize>, up: isize, is_kept: bool) -> bool;

    /// The first place of the normal buffer is about to be written or erased. `offset` is that of the latest ESC.
    #[doc(hidden)]
    fn draw_at_top(&mut self, offset: u64);

    /// Whether it has to see each space that covers ink. The screen asks at the start of a call
    /// and after each [`Act::Update`], and otherwise only tells it where text has been [written](Self::written).
    #[doc(hidden)]
    fn wants_spaces(&self) -> bool;

    /// ASCII text is about to be written from this column on, within the row. Returns how much of
    /// it, at least one byte, the screen may write before it calls again with the rest.
    #[doc(hidden)]
    fn overwrite(&mut self, screen: &View<'_>, row: usize, column: usize, text: &[u8]) -> usize;

    /// Other text has been written within these columns, with no space that the observer wants to see.
    /// The screen gathers the text of one row, and tells of it before any later act.
    #[doc(hidden)]
    fn written(&mut self, row: usize, columns: Range<usize>);

    /// Some of these rows have scrolled, or cells have been moved or written in them. This is gathered too.
    #[doc(hidden)]
    fn changed(&mut self, rows: Range<usize>);
}

/// What the screen is doing. Each act comes before the cells change.
#[doc(hidden)]
#[derive(Debug)]
pub enum Act {
    /// These columns of a row become blank.
    Erase { row: usize, columns: Range<usize>, by: Eraser },
    /// DL moves these columns of these rows up by so many, or if that is negative, IL moves them down.
    ShiftLines { rows: Range<usize>, columns: Range<usize>, up: isize },
    /// Text goes on in the next row, since it has reached the end of one.
    Wrap,
    /// ED 3 or a full reset erases the history.
    EraseHistory,
    /// A function begins that may blank or replace any cell, such as a switch of buffers.
    BeginRewrite(Eraser),
    /// That function is done. The acts between the two were its parts.
    EndRewrite(Eraser),
    /// A synchronized update begins, or ends. Either may come twice in a row.
    Update { is_open: bool },
}

/// The kind of function that blanks cells.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Eraser {
    /// ED, a full reset, DECCOLM, or a function on a rectangle.
    Display,
    /// EL or ECH.
    Line,
    Spaces,
    BufferSwitch,
}

/// Two places in the stream, counted in bytes from its start.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Offsets {
    /// The start of the scanner's input.
    pub(crate) input: u64,
    /// The latest ESC.
    pub(crate) escape: u64,
}

/// The rows that a screen shows, during a call to the scanner or between two.
pub(crate) trait Shown {
    fn row_at(&self, index: usize) -> Row<'_>;
}

/// The screen as an observer sees it during a call to the scanner.
#[doc(hidden)]
#[derive(Debug)]
pub struct View<'a> {
    grid: &'a Grid<'a>,
    pool: &'a [Cell],
    /// Where in the stream the cause of the act is: the ESC of its sequence, or its space.
    pub(crate) offset: u64,
    /// The style of the text that is printed now. An erase leaves its background colour.
    pub(crate) pen: Style,
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn new(grid: &'a Grid<'a>, pool: &'a [Cell], offset: u64, pen: Style) -> Self {
        Self { grid, pool, offset, pen }
    }
}

impl Shown for View<'_> {
    #[inline]
    fn row_at(&self, index: usize) -> Row<'_> {
        self.grid.row(index, self.pool)
    }
}

/// The shown buffer between two calls. Its rows are quicker to get than the screen's, which note what has scrolled.
pub(crate) struct Buffer<'a> {
    /// It is empty until the screen's first use.
    pub(super) table: &'a [Cell],
    pub(super) cells: &'a [Cell],
    pub(super) pool: &'a [Cell],
    pub(super) columns: usize,
}

impl Shown for Buffer<'_> {
    #[inline]
    fn row_at(&self, index: usize) -> Row<'_> {
        match self.table.get(index) {
            Some(entry) => Row::new(
                RowEntry(entry),
                bytemuck::must_cast_slice(self.cells),
                self.pool,
                self.columns,
            ),
            None => Row::blank(self.columns),
        }
    }
}

/// An observer for the length of a call, with what it has yet to be told.
pub(super) struct Observation<'a> {
    pub(super) observer: &'a mut dyn Observer,
    /// The screen reaches its code for observers through these, so that firmware without one does not link it.
    pub(super) tell: fn(&mut Interpreter<'_>, Act),
    pub(super) tell_scroll: fn(&mut Interpreter<'_>, isize),
    pub(super) wants_spaces: bool,
    pub(super) wants_scrolls: bool,
    /// Where in the stream the latest ESC is, and the space that an extension is printing, if it is.
    pub(super) offset: u64,
    pub(super) space_offset: Option<u64>,
    /// The row that text went into last, or [`NO_ROW`], and the columns that the text lies within.
    pub(super) written_row: usize,
    pub(super) written_columns: Range<usize>,
    /// The rows that have changed in other ways lie within these.
    pub(super) changed_rows: Range<usize>,
}

pub(super) const NO_ROW: usize = usize::MAX;
/// An empty range that adds nothing to another.
pub(super) const NO_ROWS: Range<usize> = Range { start: NO_ROW, end: 0 };

impl Observation<'_> {
    #[inline]
    pub(super) fn note_written(&mut self, row: usize, columns: Range<usize>) {
        if row == self.written_row {
            self.written_columns.start = self.written_columns.start.min(columns.start);
            self.written_columns.end = self.written_columns.end.max(columns.end);
        } else {
            self.tell_written();
            self.written_row = row;
            self.written_columns = columns;
        }
    }

    #[inline]
    pub(super) fn tell_written(&mut self) {
        if self.written_row != NO_ROW {
            self.observer.written(self.written_row, self.written_columns.clone());
            self.written_row = NO_ROW;
        }
    }

    #[inline]
    pub(super) fn tell_gathered(&mut self) {
        self.tell_written();
        if self.changed_rows.end > 0 {
            self.observer.changed(core::mem::replace(&mut self.changed_rows, NO_ROWS));
        }
    }
}
