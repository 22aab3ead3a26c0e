//! Lays out the newest line for a new width, to give its last row back to the screen.
//!
//! Records keep the width at which they left the screen. A line is the same at any width, so a
//! resize rewrites no text. It costs one pass over each line that comes back, which notes in every
//! record where it falls at the new width; from there, a row costs only itself.

use super::log::{Log, Survey};
use super::record::{CONTINUES, OPEN, PARTIAL, Record, Records, TRAILER_BYTES};
use crate::screen::{Glyph, RowKind, RowWriter, ShellMark, Wanted};

/// Where a row starts within the records.
#[derive(Clone, Copy, Debug)]
struct RowInRecords {
    record: Record,
    /// The columns of that record before the row, and the offset at which their bytes end.
    column: usize,
    offset: usize,
    continues: bool,
}

impl Log {
    pub(super) fn continue_line(
        &mut self,
        bytes: &mut [u8],
        next_starts_wide: bool,
        columns: usize,
    ) -> Option<usize> {
        let newest = self.records(bytes).before(self.ring.len)?;
        self.make_newest(bytes, newest.opened(newest.line_len(Some(next_starts_wide))));
        self.even_from = self.end_rank();
        // Indents from an earlier time at this width may count what has gone since.
        self.survey = Survey::NONE;
        Some(self.last_row(bytes, columns)?.1)
    }

    /// Gives back the newest row at the writer's width, whatever widths its line was stored at.
    pub(super) fn pop_reflowed(
        &mut self,
        bytes: &mut [u8],
        writer: &mut RowWriter<'_, '_>,
    ) -> Option<()> {
        let columns = writer.columns();
        let (start, _) = self.last_row(bytes, columns)?;
        if writer.wanted == Wanted::Row && self.stops_short(bytes, start, columns) {
            return None;
        }
        let records = self.records(bytes);
        writer.begin();
        records.walk(start, &mut |_, glyph, _| writer.put(glyph));
        let shell_mark = if start.continues { ShellMark::NONE } else { start.record.shell_mark() };
        writer.finish(RowKind { continues: start.continues, is_watched: false, shell_mark });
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
        let kept =
            if start.column > 0 { Some(start.record) } else { records.earlier_part(start.record) };
        self.cut_at(bytes, start.record, kept);
        self.last_line -= u64::from(!start.continues);
        self.rows -= removed - usize::from(start.column > 0);
        if let Some(record) = stays {
            self.make_newest(bytes, record);
            self.even_from = self.end_rank();
        }
        Some(())
    }

    /// The start of the newest row on a screen this wide, and the columns that its text takes.
    fn last_row(&mut self, bytes: &mut [u8], columns: usize) -> Option<(RowInRecords, usize)> {
        let mut first = self.records(bytes).before(self.ring.len)?;
        let mut filled = 0;
        if !first.is_row_of(columns) {
            self.note_indents(bytes, first, columns);
            let (records, mut span) = (self.records(bytes), 0);
            first = records.at(first.start)?;
            while span <= columns
                && let Some(earlier) = records.earlier_part(first)
            {
                first = earlier;
                span += records.stored_line_len(earlier);
            }
            filled = first.indent().unwrap_or(0);
        }
        let mut start = RowInRecords {
            record: first,
            column: 0,
            offset: first.start,
            continues: first.is(CONTINUES),
        };
        self.records(bytes).walk(start, &mut |place, glyph, is_text| {
            if is_text && starts_row(glyph, &mut filled, columns) {
                start = place;
            }
        });
        Some((start, filled))
    }

    /// A line that has lost its start no longer breaks where it did, so its newest row can stop
    /// short of the row after it.
    fn stops_short(&self, bytes: &[u8], start: RowInRecords, columns: usize) -> bool {
        let newest = self.records(bytes).before(self.ring.len);
        let has_lost_start = self.last_line == self.gone.line;
        let Some(newest) = newest.filter(|newest| has_lost_start && !newest.is_row_of(columns))
        else {
            return false;
        };
        let mut width = 0;
        self.records(bytes).walk(start, &mut |_, glyph, _| width += usize::from(glyph.width()));
        // The screen may also continue the end of a row that a resize began.
        let may_go_on = newest.is(OPEN) || (newest.is(PARTIAL) && start.offset == 0);
        may_go_on && width < columns
    }

    /// Gives every record of the newest line its indent for this width.
    fn note_indents(&mut self, bytes: &mut [u8], mut first: Record, columns: usize) {
        let rank = if self.survey.columns == columns { self.survey.rank } else { u64::MAX };
        let gone = self.gone.bytes;
        let indent =
            |record: Record| record.indent().filter(|_| gone + record.start as u64 >= rank);
        while indent(first).is_none()
            && let Some(earlier) = self.records(bytes).earlier_part(first)
        {
            first = earlier;
        }
        self.survey = Survey { rank: rank.min(gone + first.start as u64), columns };
        let (mut next, mut filled) = (Some(first), indent(first).unwrap_or(0));
        while let Some(record) = next {
            self.write_header(bytes, record.with_indent(filled));
            let records = self.records(bytes);
            let (mut glyphs, mut left) = (records.glyphs(record), records.stored_line_len(record));
            while left > 0 {
                let narrow = glyphs.take_ascii(left.min(columns)).len();
                if narrow > 0 {
                    filled += narrow;
                    filled -= if filled > columns { columns } else { 0 };
                    left -= narrow;
                } else {
                    let glyph = glyphs.next_or_blank();
                    starts_row(&glyph, &mut filled, columns);
                    left = left.saturating_sub(glyph.width().into());
                }
            }
            next = records.at(record.end);
        }
    }
}

/// Adds a glyph to a row that is this full, or else to a new one.
fn starts_row(glyph: &Glyph, filled: &mut usize, columns: usize) -> bool {
    let width = usize::from(glyph.width()).min(columns);
    let wraps = *filled + width > columns;
    *filled = width + if wraps { 0 } else { *filled };
    wraps
}

impl Records<'_> {
    /// Shows `visit` each glyph from `start` on: where it is, and whether it is part of the line or
    /// a blank after its end.
    fn walk(self, start: RowInRecords, visit: &mut dyn FnMut(RowInRecords, &Glyph, bool)) {
        let (mut next, mut skipped) = (Some(start.record), start.column);
        while let Some(record) = next {
            next = self.at(record.end);
            let mut glyphs = self.glyphs(record);
            let len = self.stored_line_len(record);
            let mut column = 0;
            while column < len || (next.is_none() && !record.is(OPEN) && !glyphs.is_done()) {
                let place = RowInRecords { record, column, offset: glyphs.at, continues: true };
                let glyph = glyphs.next_or_blank();
                if column >= skipped {
                    visit(place, &glyph, column < len);
                }
                column += usize::from(glyph.width());
            }
            skipped = 0;
        }
    }
}
