//! Adds records to the ring, and drops the oldest to make room.

use super::encoder::{CHUNK_BYTES, Encode, Encoder};
use super::record::{
    CONTINUES, ENDS_BLANK, HEADER_BYTES, MARK_SHIFT, PARTIAL, Record, Records, TRAILER_BYTES,
};
use super::ring::Ring;
use crate::BARE_METAL;
use crate::screen::{Row, RowKind, RowWriter, ShellMark};
use crate::storage::Storage;

/// The history without its storage, so that flash holds its code once.
#[derive(Clone, Debug)]
pub(super) struct Log {
    pub(super) ring: Ring,
    pub(super) rows: usize,
    pub(super) max_rows: usize,
    /// Lines are numbered from 1 as they come, so that a position can name one.
    pub(super) last_line: u64,
    pub(super) gone: Gone,
    pub(super) survey: Survey,
    pub(super) pops: u32,
    /// Each record from this rank on is one row at this width. Bare metal does not keep this or
    /// the next: its histories are short enough to pass over.
    pub(super) even_from: u64,
    even_columns: u16,
    /// The columns of the newest line before its newest record, if they are known.
    pub(super) newest_offset: Option<usize>,
    /// What [`pop`](Self::pop) calls once the screen has been resized. It is a pointer, so that firmware
    /// which never resizes links no reflow: that is 3 KB.
    pub(super) reflow: Option<Pop>,
}

type Pop = fn(&mut Log, &mut [u8], &mut RowWriter<'_, '_>) -> Option<()>;

/// What has left at the old end.
#[derive(Clone, Debug)]
pub(super) struct Gone {
    pub(super) bytes: u64,
    /// The last line that has, wholly or in part, and how much of it.
    pub(super) line: u64,
    columns: usize,
    ends_blank: bool,
}

/// The records whose [indents](Record::indent) hold: those from this rank on, for this width.
#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub(super) rank: u64,
    pub(super) columns: usize,
}

impl Survey {
    pub(super) const NONE: Self = Self { rank: u64::MAX, columns: 0 };
}

impl Gone {
    /// Where in its line a row starts that continues what is gone.
    pub(super) fn offset(&self, starts_wide: bool) -> usize {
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
    pub(super) const fn new(max_rows: usize) -> Self {
        Self {
            ring: Ring::new(),
            rows: 0,
            max_rows,
            last_line: 0,
            gone: Gone { bytes: 0, line: 0, columns: 0, ends_blank: false },
            survey: Survey::NONE,
            pops: 0,
            even_from: 0,
            even_columns: 0,
            newest_offset: None,
            reflow: None,
        }
    }

    pub(super) fn records<'a>(&'a self, bytes: &'a [u8]) -> Records<'a> {
        Records { ring: &self.ring, bytes }
    }

    pub(super) fn rows_at(&self, columns: usize) -> Option<usize> {
        let is_even = self.even_from <= self.gone.bytes && columns == self.even_columns.into();
        (!BARE_METAL && is_even).then_some(self.rows)
    }

    /// Where in the newest line a row would go on, if that is known without a pass over the line.
    pub(super) fn continuation(&self, bytes: &[u8], starts_wide: bool) -> Option<usize> {
        let offset = self.newest_offset.filter(|_| !BARE_METAL)?;
        let newest = self.records(bytes).before(self.ring.len)?;
        Some(offset.saturating_add(newest.line_len(Some(starts_wide))))
    }

    /// Counts a row that starts a line, and does not keep it.
    #[inline]
    pub(super) fn count_line(&mut self, row: &Row<'_>) {
        let Gone { bytes, line, .. } = self.gone;
        let (columns, ends_blank) = (row.columns, row.ends_blank());
        self.gone = Gone { bytes: bytes + 1, line: line + 1, columns, ends_blank };
        self.last_line += 1;
    }

    pub(super) fn drop_all(&mut self) {
        let (bytes, line) = (self.end_rank(), self.last_line);
        self.gone = Gone { bytes, line, columns: 0, ends_blank: false };
        self.ring = Ring::new();
        self.rows = 0;
    }

    /// A row that is larger than the whole storage leaves the history empty.
    #[inline]
    pub(super) fn push(&mut self, storage: &mut impl Storage, row: &Row<'_>, partial: bool) {
        let flags = (u32::from(row.is_continuation()) * CONTINUES)
            | (u32::from(partial) * PARTIAL)
            | row.kind.shell_mark.bits() << MARK_SHIFT;
        let record = Record::of_row(row.columns, row.text_len(), flags);
        self.add(storage, record, Encoder::new(row), || row.starts_wide());
    }

    /// Adds a row of printable ASCII in the default style.
    #[inline]
    pub(super) fn push_ascii(
        &mut self,
        storage: &mut impl Storage,
        text: &[u8],
        columns: usize,
        continues: bool,
    ) {
        let record = Record::of_row(columns, text.len(), u32::from(continues) * CONTINUES);
        self.add(storage, record, text, || false);
    }

    #[inline]
    fn add(
        &mut self,
        storage: &mut impl Storage,
        record: Record,
        glyphs: impl Encode,
        starts_wide: impl Fn() -> bool,
    ) {
        self.note_new(storage.slice(), record, &starts_wide);
        if self.max_rows == 0 || self.keep(storage, record, glyphs).is_none() {
            self.gone.add(record, starts_wide);
        }
    }

    /// Counts a record that is about to be added.
    #[inline]
    fn note_new(&mut self, bytes: &[u8], record: Record, starts_wide: impl Fn() -> bool) {
        self.last_line += u64::from(!record.is(CONTINUES));
        if BARE_METAL {
            return;
        }
        self.newest_offset = match record.is(CONTINUES) {
            false => Some(0),
            true if self.rows == 0 => Some(self.gone.offset(starts_wide())),
            true => self.continuation(bytes, starts_wide()),
        };
        // A line has no row for a blank record at its end.
        let is_uneven = record.is(PARTIAL) || (record.is(CONTINUES) && record.text_len == 0);
        if is_uneven || record.columns() != self.even_columns.into() {
            self.even_columns = record.columns() as u16;
            self.even_from = self.end_rank() + u64::from(is_uneven);
        }
    }

    pub(super) fn end_rank(&self) -> u64 {
        self.gone.bytes + self.ring.len as u64
    }

    #[inline]
    fn keep(
        &mut self,
        storage: &mut impl Storage,
        record: Record,
        mut glyphs: impl Encode,
    ) -> Option<()> {
        if self.rows == self.max_rows {
            self.drop_oldest(storage.slice());
        }
        let mut written = 0;
        // Mostly there is room for all of it in one piece.
        if !BARE_METAL
            && let Some((header, room)) =
                self.ring.room(storage.slice_mut()).split_first_chunk_mut()
            && let Some(most) = room.len().checked_sub(TRAILER_BYTES)
        {
            written = glyphs.fill(&mut room[..most]);
            if glyphs.is_done() {
                let record =
                    Record { start: 0, end: HEADER_BYTES + written + TRAILER_BYTES, ..record };
                *header = record.header();
                room[written..][..TRAILER_BYTES].copy_from_slice(&record.trailer());
                self.ring.len += record.end;
                self.rows += 1;
                return Some(());
            }
        }
        self.add_in_chunks(storage, glyphs, written, record)
    }

    /// Adds a record of which `written` bytes of glyphs are in place. It grows in the free room, and
    /// joins the ring only once it is whole.
    #[cfg_attr(not(target_os = "none"), cold)]
    fn add_in_chunks(
        &mut self,
        storage: &mut dyn Storage,
        mut glyphs: impl Encode,
        written: usize,
        record: Record,
    ) -> Option<()> {
        let mut len = HEADER_BYTES + written;
        let mut chunk = [0; CHUNK_BYTES];
        loop {
            let written = glyphs.fill(&mut chunk);
            let needed = len + written + TRAILER_BYTES;
            let bytes = self.ring.reserve(storage, len, needed);
            while self.ring.len + needed > bytes.len() {
                self.drop_oldest(bytes)?;
            }
            self.ring.write(bytes, self.ring.len + len, &chunk[..written]);
            len += written;
            if glyphs.is_done() {
                let start = self.ring.len;
                self.make_newest(bytes, Record { start, end: start + needed, ..record });
                self.rows += 1;
                return Some(());
            }
        }
    }

    /// Moves the newest row into `writer`. Until a resize, each record is one row of the screen.
    pub(super) fn pop(&mut self, bytes: &mut [u8], writer: &mut RowWriter<'_, '_>) -> Option<()> {
        if let Some(reflow) = self.reflow {
            return reflow(self, bytes, writer);
        }
        let records = self.records(bytes);
        let newest = records.before(self.ring.len)?;
        let continues = newest.is(CONTINUES);
        writer.begin();
        records.glyphs(newest).for_each(|glyph| writer.put(&glyph));
        let shell_mark = if continues { ShellMark::NONE } else { newest.shell_mark() };
        writer.finish(RowKind { continues, is_watched: false, shell_mark });
        self.cut_at(bytes, newest, records.earlier_part(newest));
        self.last_line -= u64::from(!continues);
        self.rows -= 1;
        Some(())
    }

    /// Ends the ring before `first`. `kept` is the last record of the newest line that will stay.
    pub(super) fn cut_at(&mut self, bytes: &[u8], first: Record, kept: Option<Record>) {
        if !BARE_METAL {
            let records = self.records(bytes);
            let later = core::iter::successors(kept, |&record| records.later_part(record));
            let before_newest = later.filter(|record| record.end < self.ring.len);
            let len: usize = before_newest.map(|record| records.stored_line_len(record)).sum();
            self.newest_offset =
                kept.and(self.newest_offset).map(|offset| offset.saturating_sub(len));
        }
        self.pops = self.pops.wrapping_add(1);
        self.ring.len = first.start;
    }

    /// Writes a record's header and trailer, and ends the ring after it.
    pub(super) fn make_newest(&mut self, bytes: &mut [u8], record: Record) {
        self.write_header(bytes, record);
        self.ring.write(bytes, record.end - TRAILER_BYTES, &record.trailer());
        self.ring.len = record.end;
    }

    pub(super) fn write_header(&self, bytes: &mut [u8], record: Record) {
        self.ring.write(bytes, record.start, &record.header());
    }

    /// Drops the oldest row. A full history does so for each new one, so hosts inline it.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn drop_oldest(&mut self, bytes: &[u8]) -> Option<()> {
        let records = Records { ring: &self.ring, bytes };
        let oldest = records.at(0)?;
        self.gone.add(oldest, || records.starts_wide(oldest));
        self.rows -= 1;
        self.ring.drop_oldest(bytes, oldest.end);
        Some(())
    }
}
