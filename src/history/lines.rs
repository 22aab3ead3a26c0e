//! The history as lines of text.

use core::{fmt, iter, mem};

use super::History;
use super::record::{CONTINUES, Record, Records};
use crate::screen::{Cell, Glyph, Row, Run, Screen, Trimmed, runs_of};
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

pub(super) struct WholeText<'a, H, C> {
    pub(super) history: &'a History<H>,
    pub(super) screen: &'a Screen<C>,
}

impl<H: Storage, C: Storage<Cell>> fmt::Display for WholeText<'_, H, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut text, mut is_first) = (Trimmed::new(f), true);
        for mut line in self.history.lines_above(self.screen) {
            if !mem::take(&mut is_first) {
                text.line_break();
            }
            line.write_text(0..usize::MAX, &mut text)?;
        }
        let mut rows = self.screen.normal_rows().peekable();
        while let Some(row) = rows.next() {
            if !mem::take(&mut is_first) && !row.is_continuation() {
                text.line_break();
            }
            let next = rows.peek().filter(|next| next.is_continuation());
            let len = row.wrapped_len(next.is_some_and(Row::starts_wide));
            let glyphs = row.glyphs().take_while(|(column, _)| usize::from(*column) < len);
            text.write(glyphs.map(|(_, glyph)| glyph))?;
        }
        Ok(())
    }
}
