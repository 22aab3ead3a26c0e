//! The history as lines of text.

use core::{fmt, iter};

use super::record::{CONTINUES, Record, Records};
use crate::screen::{Cell, Glyph, Run, Screen, Trimmed, runs_of};
use crate::storage::Storage;

/// A line of a [`History`](super::History). It displays as its text, without spaces at its end.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// use glasstty::history::History;
///
/// # let mut screen = Screen::new([Cell::BLANK; 64], Size::new(1, 5), Options::FIRMWARE);
/// let mut history = History::new([0; 256], 10);
/// Scanner::new().feed(b"\x1b[1mtwo rows\r\n", &mut screen.sink(&mut history)?);
/// let line = history.lines().next().unwrap();
/// assert!(line.to_string() == "two rows" && line.glyphs().all(|glyph| glyph.style().is_bold()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Line<'a> {
    records: Records<'a>,
    first: Record,
}

impl<'a> Line<'a> {
    /// Its glyphs, up to the last character.
    pub fn glyphs(&self) -> impl Iterator<Item = Glyph> + use<'a> {
        self.cloneable_glyphs()
    }

    /// The same as runs of one style.
    pub fn runs(
        &self,
    ) -> impl Iterator<Item = Run<'a, impl Iterator<Item = Glyph> + Clone + use<'a>>> + use<'a>
    {
        runs_of(self.cloneable_glyphs())
    }

    fn cloneable_glyphs(&self) -> impl Iterator<Item = Glyph> + Clone + use<'a> {
        let records = self.records;
        self.parts()
            .flat_map(move |record| records.glyphs_within(record, records.stored_line_len(record)))
    }

    fn parts(&self) -> impl Iterator<Item = Record> + Clone + use<'a> {
        let records = self.records;
        iter::successors(Some(self.first), move |record| {
            records.at(record.end).filter(|next| next.is(CONTINUES))
        })
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Trimmed::new(f).write(self.glyphs())
    }
}

impl fmt::Debug for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "|{self}|")
    }
}

pub(super) fn lines(records: Records<'_>) -> impl Iterator<Item = Line<'_>> {
    let line_at = move |start| records.at(start).map(|first| Line { records, first });
    iter::successors(line_at(0), move |line| line_at(line.parts().last()?.end))
}

pub(super) struct WholeText<'a, S> {
    pub(super) records: Records<'a>,
    pub(super) screen: &'a Screen<S>,
}

impl<S: Storage<Cell>> fmt::Display for WholeText<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (records, mut text) = (self.records, Trimmed::new(f));
        let mut rows = self.screen.normal_rows().peekable();
        let mut next_record = records.at(0);
        loop {
            let record = next_record;
            next_record = record.and_then(|record| records.at(record.end));
            let row = if record.is_none() { rows.next() } else { None };
            let next_starts_wide = match next_record {
                Some(next) => next.is(CONTINUES).then(|| records.starts_wide(next)),
                None => {
                    rows.peek().filter(|next| next.is_continuation()).map(|next| next.starts_wide())
                }
            };
            if let Some(record) = record {
                text.write(
                    records.glyphs_within(record, records.line_len(record, next_starts_wide)),
                )?;
            } else if let Some(row) = row {
                let len = row.wrapped_len(next_starts_wide == Some(true));
                text.write(
                    row.glyphs()
                        .filter(|(column, _)| usize::from(*column) < len)
                        .map(|(_, glyph)| glyph),
                )?;
            } else {
                return Ok(());
            }
            if next_starts_wide.is_none() {
                text.line_break();
            }
        }
    }
}
