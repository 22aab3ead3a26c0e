//! Lays out the newest line for a new width, to give its last row back to the screen.
//!
//! Records keep the width at which they left the screen. A line is the same at any width, so a
//! resize rewrites no text. It costs one pass over each line that comes back, which notes in every
//! record where it falls at the new width; from there, a row costs only itself.

use super::Log;
use super::record::{CONTINUES, OPEN, PARTIAL, Record, Records};
use crate::screen::Glyph;

/// The records whose indents hold: those from this rank on, for this width.
#[derive(Clone, Debug)]
pub(super) struct Survey {
    rank: u64,
    columns: usize,
}

impl Survey {
    pub(super) const NONE: Self = Self { rank: u64::MAX, columns: 0 };
}

/// Where a row starts within the records.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowInRecords {
    pub(super) record: Record,
    /// The columns of that record before the row, and the offset at which their bytes end.
    pub(super) column: usize,
    pub(super) offset: usize,
    pub(super) continues: bool,
}

impl Log {
    /// The start of the newest row on a screen this wide, and the columns that its text takes.
    pub(super) fn last_row(
        &mut self,
        bytes: &mut [u8],
        columns: usize,
    ) -> Option<(RowInRecords, usize)> {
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
    pub(super) fn stops_short(&self, bytes: &[u8], start: RowInRecords, columns: usize) -> bool {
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
            for glyph in records.glyphs_within(record, records.stored_line_len(record)) {
                starts_row(&glyph, &mut filled, columns);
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
    pub(super) fn walk(
        self,
        start: RowInRecords,
        visit: &mut dyn FnMut(RowInRecords, &Glyph, bool),
    ) {
        let (mut next, mut skipped) = (Some(start.record), start.column);
        while let Some(record) = next {
            next = self.at(record.end);
            let mut glyphs = self.glyphs(record);
            let len = self.stored_line_len(record);
            let mut column = 0;
            while column < len || (next.is_none() && !record.is(OPEN) && !glyphs.unread.is_empty())
            {
                let place =
                    RowInRecords { record, column, offset: glyphs.unread.start, continues: true };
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
