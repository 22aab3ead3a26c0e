//! Lays out the newest line for a new width, to give its last row back to the screen.
//!
//! Records keep the width at which they left the screen. A line is the same at any width, so a
//! resize rewrites nothing and costs only the rows that come back.

use super::record::{CONTINUES, OPEN, Record, Records};
use crate::screen::Glyph;

/// A line of more rows than this is laid out from there, which keeps a resize quick.
const LONGEST_LINE: usize = 256;

/// Where a row starts within the records.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowStart {
    pub(super) record: Record,
    /// The columns of that record before the row, and the offset at which their bytes end.
    pub(super) column: usize,
    pub(super) offset: usize,
    pub(super) continues: bool,
}

impl Records<'_> {
    /// The start of the newest row on a screen this wide, and the columns that its text takes.
    pub(super) fn last_row(self, columns: usize) -> Option<(RowStart, usize)> {
        let mut first = self.before(self.ring.len)?;
        for _ in 0..if first.is_row_of(columns) { 0 } else { LONGEST_LINE } {
            let Some(earlier) = self.before(first.start).filter(|_| first.is(CONTINUES)) else {
                break;
            };
            first = earlier;
        }
        let mut start = RowStart {
            record: first,
            column: 0,
            offset: first.start,
            continues: first.is(CONTINUES),
        };
        let mut filled = 0;
        self.walk(start, &mut |place, glyph, is_text| {
            let width = usize::from(glyph.width()).min(columns);
            if is_text {
                if filled + width > columns {
                    (start, filled) = (place, 0);
                }
                filled += width;
            }
        });
        Some((start, filled))
    }

    /// Shows `visit` each glyph from `start` on: where it is, and whether it is part of the line or
    /// a blank after its end.
    #[inline(never)]
    pub(super) fn walk(self, start: RowStart, visit: &mut dyn FnMut(RowStart, &Glyph, bool)) {
        let (mut next, mut skipped) = (Some(start.record), start.column);
        while let Some(record) = next {
            next = self.at(record.end);
            let (mut glyphs, len, mut column) =
                (self.glyphs(record), self.stored_line_len(record), 0);
            while column < len || (next.is_none() && !record.is(OPEN) && !glyphs.unread.is_empty())
            {
                let place =
                    RowStart { record, column, offset: glyphs.unread.start, continues: true };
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
