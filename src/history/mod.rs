//! The rows that have scrolled off a screen, in caller-supplied storage.
//!
//! ```
//! use glasstty::history::History;
//! use glasstty::scanner::Scanner;
//! use glasstty::screen::{Cell, Options, Screen, Size};
//!
//! let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 5), Options::FIRMWARE);
//! let mut history = History::new([0; 1024], 100);
//! Scanner::new().feed(b"a long line\r\nnext\r\nlast", &mut screen.sink(&mut history)?);
//!
//! assert_eq!(history.lines().next().unwrap().to_string(), "a long line");
//! assert_eq!(history.text_with(&screen).to_string(), "a long line\nnext\nlast");
//! # Ok::<(), glasstty::Error>(())
//! ```

mod encoder;
mod glyphs;
mod layout;
mod lines;
mod log;
#[cfg(all(feature = "alloc", not(target_os = "none")))]
mod place;
mod record;
mod reflow;
mod ring;
mod text;

pub use lines::InHistory;

pub(crate) use glyphs::Packed;
pub(crate) use layout::{Boundary, LineLayout};
#[cfg(all(feature = "alloc", not(target_os = "none")))]
pub(crate) use place::LinePlace;

use core::fmt;
use core::ops::Range;

use crate::screen::{Cell, Row, RowWriter, Rows, Screen, Scrollback, ShellMark};
use crate::storage::Storage;
use log::Log;

/// Keeps the rows that leave a screen, with their styles. When it is full the oldest go.
///
/// A row takes 12 bytes, 1 for each ASCII character, 3 for each other, and 9 for each change of style.
#[derive(Debug)]
pub struct History<S> {
    log: Log,
    storage: S,
}

impl<S: Clone> Clone for History<S> {
    /// The copy may be given to a terminal of another width, so it can reflow.
    fn clone(&self) -> Self {
        let mut log = self.log.clone();
        log.reflow = Some(Log::pop_reflowed);
        Self { log, storage: self.storage.clone() }
    }
}

impl<S: Storage> History<S> {
    /// An empty history that holds at most `max_rows`, and no more than fit in `storage`.
    pub const fn new(storage: S, max_rows: usize) -> Self {
        Self { log: Log::new(max_rows), storage }
    }

    /// All the text there is: these lines, and then those of the screen's normal buffer. Lines are
    /// joined by LF, and have no spaces at their ends.
    pub fn text_with<'a>(&'a self, screen: &'a Screen<impl Storage<Cell>>) -> impl fmt::Display {
        lines::WholeText { history: self, screen }
    }

    /// The screen's [`dump`](Screen::dump), after all these lines.
    pub fn dump_with<'a>(&'a self, screen: &'a Screen<impl Storage<Cell>>) -> impl fmt::Display {
        screen.dump_after(move |above| {
            for mut line in self.lines_above(screen) {
                above.row(Some(line), false, line.shell_mark())?;
                while line.next_row() {
                    above.row(Some(line), true, ShellMark::NONE)?;
                }
                if line.ends_in_blank_row() {
                    above.row(None::<LineLayout<'_>>, true, ShellMark::NONE)?;
                }
            }
            Ok(())
        })
    }

    /// Drops the rows before a [rank](Self::rank).
    pub(crate) fn drop_before(&mut self, rank: u64) {
        while self.log.gone.bytes < rank && self.log.drop_oldest(self.storage.slice()).is_some() {}
    }

    /// Drops all but this many of the newest rows.
    pub(crate) fn keep_newest(&mut self, rows: usize) {
        while self.log.rows > rows && self.log.drop_oldest(self.storage.slice()).is_some() {}
    }

    /// Counts a row that starts a line, if the history keeps no rows, and returns whether it did.
    /// It is always inlined, since it is all that scrolling then costs.
    #[inline(always)]
    pub(crate) fn count_unkept_line(&mut self, row: &Row<'_>) -> bool {
        let is_unkept = self.log.max_rows == 0 && !row.is_continuation();
        if is_unkept {
            self.log.count_line(row);
        }
        is_unkept
    }

    /// Adds a line of printable ASCII in the default style, as the rows that it takes at this width.
    #[inline]
    pub(crate) fn push_line(&mut self, mut text: &[u8], columns: usize) {
        let mut continues = false;
        while !(continues && text.is_empty()) {
            let (row, rest) = text.split_at(columns.min(text.len()));
            self.log.push_ascii(&mut self.storage, row, columns, continues);
            text = rest;
            continues = true;
        }
    }

    /// The rows that it takes at this width, if that is known without counting them.
    pub(crate) fn rows_at(&self, columns: usize) -> Option<usize> {
        self.log.rows_at(columns)
    }

    /// A number that changes whenever a row is given back to the screen, where output can reach it.
    pub(crate) fn pops(&self) -> u32 {
        self.log.pops
    }

    /// For an owner that calls [`note_resize`](Self::note_resize), in the place of [`Rows::push`].
    #[inline]
    pub(crate) fn push_row(&mut self, row: &Row<'_>, partial: bool) {
        self.log.push(&mut self.storage, row, partial);
    }

    /// For such an owner, in the place of [`Rows::pop`].
    pub(crate) fn pop_row(&mut self, writer: &mut RowWriter<'_, '_>) -> bool {
        self.log.pop(self.storage.slice_mut(), writer).is_some()
    }

    /// From now on, a row may have to come back at another width than it left with.
    pub(crate) fn note_resize(&mut self) {
        self.log.reflow = Some(Log::pop_reflowed);
    }

    pub(crate) fn keep_at_least(&mut self, rows: usize) {
        self.log.max_rows = self.log.max_rows.max(rows);
    }
}

impl<S: Storage> Scrollback for History<S> {}

impl<S: Storage> Rows for History<S> {
    fn keeps_rows(&self) -> bool {
        self.log.max_rows > 0
    }

    fn holds_rows(&self) -> bool {
        self.log.rows > 0
    }

    fn push(&mut self, row: &Row<'_>, partial: bool) {
        // A bare screen does not tell of its resizes, and a terminal may take this history over.
        self.note_resize();
        self.push_row(row, partial);
    }

    fn continue_line(&mut self, next_starts_wide: bool, columns: usize) -> usize {
        self.log.continue_line(self.storage.slice_mut(), next_starts_wide, columns).unwrap_or(0)
    }

    fn pop(&mut self, writer: &mut RowWriter<'_, '_>) -> bool {
        self.log.pop_reflowed(self.storage.slice_mut(), writer).is_some()
    }

    /// A history holds nothing that is on the screen.
    fn displace(&mut self, _: Range<usize>) {}

    fn drop_rows(&mut self) {
        self.log.drop_all();
    }
}
