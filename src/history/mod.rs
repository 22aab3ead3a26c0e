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
//! # Ok::<(), glasstty::screen::ScreenError>(())
//! ```

mod lines;
mod record;
mod reflow;
mod ring;

pub use lines::Line;

use core::fmt;

use crate::screen::{Cell, Glyph, Row, Rows, Screen, Scrollback};
use crate::storage::Storage;
use record::{CONTINUES, HEADER_BYTES, PARTIAL, Record, Records, TRAILER_BYTES};
use ring::Ring;

/// Keeps the rows that leave a screen, with their styles. When it is full the oldest go.
///
/// A row takes 12 bytes, 1 for each ASCII character, 3 for each other, and 9 for each change of style.
#[derive(Clone, Debug)]
pub struct History<S> {
    log: Log,
    storage: S,
}

impl<S: Storage> History<S> {
    /// An empty history that holds at most `max_rows`, and no more than fit in `storage`.
    pub const fn new(storage: S, max_rows: usize) -> Self {
        Self { log: Log { ring: Ring::new(), rows: 0, max_rows }, storage }
    }

    /// The lines, oldest first, with wrapped rows joined. They are the same at any width. The last
    /// may go on in the screen's first row.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        lines::lines(self.log.records(self.storage.slice()))
    }

    /// All the text there is: these lines, and then those of the screen's normal buffer. Lines are
    /// joined by LF, and have no spaces at their ends.
    pub fn text_with<'a>(&'a self, screen: &'a Screen<impl Storage<Cell>>) -> impl fmt::Display {
        lines::WholeText { records: self.log.records(self.storage.slice()), screen }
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
        self.log.push(&mut self.storage, row, partial);
    }

    fn continue_line(&mut self, next_starts_wide: bool, columns: usize) -> usize {
        self.log.continue_line(self.storage.slice_mut(), next_starts_wide, columns).unwrap_or(0)
    }

    fn pop(&mut self, columns: usize, put: &mut dyn FnMut(&Glyph)) -> Option<bool> {
        self.log.pop(self.storage.slice_mut(), columns, put)
    }

    fn drop_rows(&mut self) {
        (self.log.ring, self.log.rows) = (Ring::new(), 0);
    }
}

/// The history without its storage, so that flash holds its code once.
#[derive(Clone, Debug)]
struct Log {
    ring: Ring,
    rows: usize,
    max_rows: usize,
}

impl Log {
    fn records<'a>(&'a self, bytes: &'a [u8]) -> Records<'a> {
        Records { ring: &self.ring, bytes }
    }

    /// A row that is larger than the whole storage leaves the history empty.
    fn push(&mut self, storage: &mut dyn Storage, row: &Row<'_>, partial: bool) {
        if self.rows == self.max_rows {
            self.drop_oldest(storage.slice());
        }
        // The record grows in the free room, and joins the ring only once it is whole.
        let mut len = Some(HEADER_BYTES);
        record::encode(row, |chunk| {
            len = len.and_then(|len| {
                let needed = len + chunk.len() + TRAILER_BYTES;
                let bytes = self.ring.reserve(storage, len, needed);
                while self.ring.len + needed > bytes.len() {
                    self.drop_oldest(bytes)?;
                }
                self.ring.write(bytes, self.ring.len + len, chunk);
                Some(len + chunk.len())
            });
        });
        if let Some(len) = len {
            let flags =
                if row.continues { CONTINUES } else { 0 } | if partial { PARTIAL } else { 0 };
            let (start, info) = (self.ring.len, row.columns as u32 | flags);
            self.make_newest(
                storage.slice_mut(),
                Record { start, end: start + len + TRAILER_BYTES, info },
            );
            self.rows += 1;
        }
    }

    fn continue_line(
        &mut self,
        bytes: &mut [u8],
        next_starts_wide: bool,
        columns: usize,
    ) -> Option<usize> {
        let records = self.records(bytes);
        let newest = records.before(self.ring.len)?;
        let len = records.line_len(newest, Some(next_starts_wide));
        self.make_newest(bytes, newest.opened(len));
        Some(self.records(bytes).last_row(columns)?.1)
    }

    fn pop(
        &mut self,
        bytes: &mut [u8],
        columns: usize,
        put: &mut dyn FnMut(&Glyph),
    ) -> Option<bool> {
        let records = self.records(bytes);
        let (start, _) = records.last_row(columns)?;
        records.walk(start, &mut |_, glyph, _| put(glyph));
        let removed =
            core::iter::successors(Some(start.record), |record| records.at(record.end)).count();
        // What stays of the line is noted as going on, unless it is a row of this width anyway.
        let stays = if start.column > 0 {
            Some(Record { end: start.offset + TRAILER_BYTES, ..start.record }.opened(start.column))
        } else {
            let before = records.before(start.record.start).filter(|_| start.continues);
            let before = before.filter(|before| !before.is_row_of(columns));
            before.map(|before| before.opened(records.stored_line_len(before)))
        };
        self.rows -= removed - usize::from(start.column > 0);
        self.ring.len = start.record.start;
        if let Some(record) = stays {
            self.make_newest(bytes, record);
        }
        Some(start.continues)
    }

    /// Writes a record's header and trailer, and ends the ring after it.
    fn make_newest(&mut self, bytes: &mut [u8], Record { start, end, info }: Record) {
        let len = ((end - start) as u32).to_le_bytes();
        for (offset, word) in
            [(start, len), (start + 4, info.to_le_bytes()), (end - TRAILER_BYTES, len)]
        {
            self.ring.write(bytes, offset, &word);
        }
        self.ring.len = end;
    }

    fn drop_oldest(&mut self, bytes: &[u8]) -> Option<()> {
        self.rows = self.rows.checked_sub(1)?;
        self.ring.drop_oldest(bytes, self.ring.word(bytes, 0) as usize);
        Some(())
    }
}
