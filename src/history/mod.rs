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

mod layout;
mod lines;
mod record;
mod reflow;
mod ring;

pub use lines::InHistory;

pub(crate) use layout::{Boundary, LineLayout};

use core::fmt;
use core::ops::Range;

use crate::screen::{Cell, Row, RowKind, RowWriter, Rows, Screen, Scrollback};
use crate::storage::Storage;
use record::{
    CHUNK_BYTES, CONTINUES, ENDS_BLANK, Encoder, HEADER_BYTES, PARTIAL, Record, Records,
    TRAILER_BYTES, header_bytes,
};
use reflow::Survey;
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
        let gone = Gone { bytes: 0, line: 0, columns: 0, ends_blank: false };
        Self {
            log: Log {
                ring: Ring::new(),
                rows: 0,
                max_rows,
                last_line: 0,
                gone,
                survey: Survey::NONE,
            },
            storage,
        }
    }

    /// All the text there is: these lines, and then those of the screen's normal buffer. Lines are
    /// joined by LF, and have no spaces at their ends.
    pub fn text_with<'a>(&'a self, screen: &'a Screen<impl Storage<Cell>>) -> impl fmt::Display {
        lines::WholeText { history: self, screen }
    }

    /// The screen's [`dump`](Screen::dump), after all these lines.
    pub fn dump_with<'a>(&'a self, screen: &'a Screen<impl Storage<Cell>>) -> impl fmt::Display {
        screen.dump_after(move |painter| {
            for mut line in self.lines_above(screen) {
                painter.row(&mut line.clone(), false)?;
                while line.next_row() {
                    painter.row(&mut line.clone(), true)?;
                }
                if line.ends_in_blank_row() {
                    painter.row(&mut core::iter::empty(), true)?;
                }
            }
            Ok(())
        })
    }

    /// Drops the rows before a [rank](Self::rank).
    pub(crate) fn drop_before(&mut self, rank: u64) {
        while self.log.gone.bytes < rank && self.log.drop_oldest(self.storage.slice()).is_some() {}
    }

    /// Counts a row that starts a line, if the history keeps no rows, and returns whether it did.
    /// It is always inlined, since it is all that scrolling then costs.
    #[inline(always)]
    pub(crate) fn count_unkept_line(&mut self, row: &Row<'_>) -> bool {
        let is_unkept = self.log.max_rows == 0 && !row.is_continuation();
        if is_unkept {
            let Gone { bytes, line, .. } = self.log.gone;
            let (columns, ends_blank) = (row.columns, row.ends_blank());
            self.log.gone = Gone { bytes: bytes + 1, line: line + 1, columns, ends_blank };
            self.log.last_line += 1;
        }
        is_unkept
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
        self.log.push(&mut self.storage, row, partial);
    }

    fn continue_line(&mut self, next_starts_wide: bool, columns: usize) -> usize {
        self.log.continue_line(self.storage.slice_mut(), next_starts_wide, columns).unwrap_or(0)
    }

    fn pop(&mut self, writer: &mut RowWriter<'_, '_>) -> bool {
        self.log.pop(self.storage.slice_mut(), writer).is_some()
    }

    /// A history holds nothing that is on the screen.
    fn displace(&mut self, _: Range<usize>) {}

    fn drop_rows(&mut self) {
        let log = &mut self.log;
        let bytes = log.gone.bytes + log.ring.len as u64;
        log.gone = Gone { bytes, line: log.last_line, columns: 0, ends_blank: false };
        log.ring = Ring::new();
        log.rows = 0;
    }
}

/// The history without its storage, so that flash holds its code once.
#[derive(Clone, Debug)]
struct Log {
    ring: Ring,
    rows: usize,
    max_rows: usize,
    /// Lines are numbered from 1 as they come, so that a position can name one.
    last_line: u64,
    gone: Gone,
    survey: Survey,
}

/// What has left at the old end.
#[derive(Clone, Debug)]
struct Gone {
    bytes: u64,
    /// The last line that has, wholly or in part, and how much of it.
    line: u64,
    columns: usize,
    ends_blank: bool,
}

impl Gone {
    /// Where in its line a row starts that continues what is gone.
    fn offset(&self, starts_wide: bool) -> usize {
        self.columns.saturating_sub(usize::from(self.ends_blank && starts_wide))
    }

    fn add(&mut self, record: Record, starts_wide: impl FnOnce() -> bool) {
        let start = if record.is(CONTINUES) { self.offset(starts_wide()) } else { 0 };
        self.bytes += (record.end - record.start) as u64;
        self.line += u64::from(!record.is(CONTINUES));
        self.columns = start.saturating_add(record.columns());
        self.ends_blank = record.is(ENDS_BLANK);
    }
}

impl Log {
    fn records<'a>(&'a self, bytes: &'a [u8]) -> Records<'a> {
        Records { ring: &self.ring, bytes }
    }

    /// A row that is larger than the whole storage leaves the history empty.
    #[inline]
    fn push(&mut self, storage: &mut dyn Storage, row: &Row<'_>, partial: bool) {
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let flags = flag(row.is_continuation(), CONTINUES)
            | flag(partial, PARTIAL)
            | flag(row.ends_blank(), ENDS_BLANK);
        let info = row.columns as u32 | flags;
        self.last_line += u64::from(!row.is_continuation());
        if self.max_rows == 0 || self.keep(storage, row, info).is_none() {
            self.gone.add(Record { start: 0, end: 1, info }, || row.starts_wide());
        }
    }

    fn keep(&mut self, storage: &mut dyn Storage, row: &Row<'_>, info: u32) -> Option<()> {
        if self.rows == self.max_rows {
            self.drop_oldest(storage.slice());
        }
        // The record grows in the free room, and joins the ring only once it is whole.
        let (mut encoder, mut len) = (Encoder::new(row), HEADER_BYTES);
        // Mostly there is room for all of it in one piece.
        if !crate::BARE_METAL
            && let Some((header, room)) =
                self.ring.room(storage.slice_mut()).split_first_chunk_mut()
            && let Some(most) = room.len().checked_sub(TRAILER_BYTES)
        {
            let written = encoder.fill(&mut room[..most]);
            len += written;
            if encoder.is_done() {
                len += TRAILER_BYTES;
                *header = header_bytes(len, info);
                room[written..][..TRAILER_BYTES].copy_from_slice(&(len as u32).to_le_bytes());
                self.ring.len += len;
                self.rows += 1;
                return Some(());
            }
        }
        let mut chunk = [0; CHUNK_BYTES];
        loop {
            let written = encoder.fill(&mut chunk);
            let needed = len + written + TRAILER_BYTES;
            let bytes = self.ring.reserve(storage, len, needed);
            while self.ring.len + needed > bytes.len() {
                self.drop_oldest(bytes)?;
            }
            self.ring.write(bytes, self.ring.len + len, &chunk[..written]);
            len += written;
            if encoder.is_done() {
                let start = self.ring.len;
                self.make_newest(bytes, Record { start, end: start + needed, info });
                self.rows += 1;
                return Some(());
            }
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
        // Indents from an earlier time at this width may count what has gone since.
        self.survey = Survey::NONE;
        Some(self.last_row(bytes, columns)?.1)
    }

    fn pop(&mut self, bytes: &mut [u8], writer: &mut RowWriter<'_, '_>) -> Option<()> {
        let columns = writer.columns();
        let (start, _) = self.last_row(bytes, columns)?;
        if !writer.fills_gap && self.stops_short(bytes, start, columns) {
            return None;
        }
        let records = self.records(bytes);
        writer.begin();
        records.walk(start, &mut |_, glyph, _| writer.put(glyph));
        writer.finish(RowKind { continues: start.continues, is_watched: false });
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
        self.last_line -= u64::from(!start.continues);
        self.rows -= removed - usize::from(start.column > 0);
        self.ring.len = start.record.start;
        if let Some(record) = stays {
            self.make_newest(bytes, record);
        }
        Some(())
    }

    /// Writes a record's header and trailer, and ends the ring after it.
    fn make_newest(&mut self, bytes: &mut [u8], record: Record) {
        self.write_header(bytes, record);
        let len = (record.end - record.start) as u32;
        self.ring.write(bytes, record.end - TRAILER_BYTES, &len.to_le_bytes());
        self.ring.len = record.end;
    }

    fn write_header(&self, bytes: &mut [u8], Record { start, end, info }: Record) {
        self.ring.write(bytes, start, &header_bytes(end - start, info));
    }

    /// Drops the oldest row. A full history does so for each new one, so hosts inline it.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn drop_oldest(&mut self, bytes: &[u8]) -> Option<()> {
        let records = Records { ring: &self.ring, bytes };
        let oldest = records.at(0)?;
        self.gone.add(oldest, || records.starts_wide(oldest));
        self.rows -= 1;
        self.ring.drop_oldest(bytes, oldest.end);
        Some(())
    }
}
