//! A screen, or a region of it, as one text. It is in the composed form, NFC, since a person sees
//! no difference between that and any other.

use std::borrow::Cow;
use std::ops::Range;
use std::time::{Duration, Instant};

use glasstty::screen::{Position, Style};
use regex::Regex;
use unicode_normalization::char::{compose, is_combining_mark};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Error, ErrorKind, Region};
use crate::report::HeapScreen;

/// Finding every match can take the square of the screen's size, for a pattern that is made for it.
const MAX_MATCHING_TIME: Duration = Duration::from_secs(1);

/// The rows and the columns to read.
#[derive(Clone)]
pub(super) struct Window {
    pub(super) rows: Range<u16>,
    pub(super) columns: Range<u16>,
    /// Whether a row that has wrapped goes on in the next without a line feed.
    pub(super) joins_rows: bool,
    /// Whether concealed text is read. Otherwise its cells are blanks, as a person sees them.
    pub(super) reveals: bool,
}

impl Window {
    /// A region off the screen shows nothing, and so would pass for one that lacks a text.
    pub(super) fn of(screen: &HeapScreen, region: Option<Region>) -> Result<Self, Error> {
        let size = screen.size();
        let region = region.unwrap_or(Region::new(Position::new(0, 0), size));
        let cut = |start: u16, len: u16, end: u16| start..start.saturating_add(len).min(end);
        let rows = cut(region.corner.row, region.size.rows, size.rows);
        let columns = cut(region.corner.column, region.size.columns, size.columns);
        if rows.is_empty() || columns.is_empty() {
            let cause = format!("the region of {region} has no cell of the screen");
            return Err(Error::new(ErrorKind::Invalid, cause).with_screen(screen));
        }
        Ok(Self { rows, joins_rows: columns == (0..size.columns), reveals: false, columns })
    }

    /// Visits each character with a line feed after each line. Of a row's unused end it visits
    /// `most_blanks` at most. Without `needs_columns`, a position has only the column of its run.
    pub(super) fn walk(
        &self,
        screen: &HeapScreen,
        (most_blanks, needs_columns): (usize, bool),
        mut visit: impl FnMut(char, Style, Position),
    ) {
        for (index, row) in self.rows.clone().filter_map(|index| Some((index, screen.row(index)?)))
        {
            let may_join = self.joins_rows && index + 1 < self.rows.end;
            let next = screen.row(index + 1).filter(|next| may_join && next.is_continuation());
            // A wide character that did not fit has left a blank that is no part of the text.
            let has_gap =
                next.and_then(|next| next.glyph(0)).is_some_and(|glyph| glyph.width() == 2)
                    && row
                        .glyph(self.columns.end - 1)
                        .is_some_and(|glyph| glyph.chars().next().is_none());
            let (end, mut used) = (self.columns.end - u16::from(has_gap), self.columns.start);
            for run in row.runs_in(self.columns.start..end) {
                let mut at = Position::new(index, run.columns().start as u16);
                if run.style().is_hidden() && !self.reveals {
                    for column in run.columns() {
                        visit(' ', run.style(), Position::new(index, column as u16));
                    }
                } else if needs_columns {
                    for glyph in run.glyphs() {
                        let blank = glyph.chars().next().is_none().then_some(' ');
                        glyph
                            .chars()
                            .chain(blank)
                            .for_each(|character| visit(character, run.style(), at));
                        at.column += glyph.width();
                    }
                } else {
                    run.chars().for_each(|character| visit(character, run.style(), at));
                }
                used = run.columns().end as u16;
            }
            (used..end)
                .take(most_blanks)
                .for_each(|column| visit(' ', Style::default(), Position::new(index, column)));
            if next.is_none() {
                visit('\n', Style::default(), Position::new(index, end - 1));
            }
        }
    }

    /// The text alone, which is far quicker to get than a [`Page`]. It is not composed yet.
    pub(super) fn text(&self, screen: &HeapScreen, most_blanks: usize) -> String {
        let mut text = String::new();
        self.walk(screen, (most_blanks, false), |character, _, _| text.push(character));
        text
    }
}

#[derive(Default)]
pub(super) struct Page {
    pub(super) text: String,
    /// For each byte of the text.
    pub(super) cells: Vec<(Style, Position)>,
}

impl Page {
    /// The blanks at the end of a line are left out if `is_left_out` says so of their style.
    pub(super) fn of(
        screen: &HeapScreen,
        window: &Window,
        is_left_out: impl Fn(Style) -> bool,
    ) -> Self {
        let Self { mut text, mut cells } = Self::default();
        // Where the last character starts that later ones may yet be composed with.
        let mut start = 0;
        window.walk(screen, (usize::MAX, true), |character, style, at| {
            while character == '\n'
                && text.ends_with(' ')
                && cells.last().is_some_and(|&(style, _)| is_left_out(style))
            {
                text.pop();
                cells.pop();
            }
            let joins = |last| compose(last, character).is_some();
            if character.is_ascii()
                || !(is_combining_mark(character) || text.chars().next_back().is_some_and(joins))
            {
                start = text.len();
            }
            if character.is_ascii() {
                text.push(character);
            } else {
                let cluster = String::from_iter(text.drain(start..).chain([character]).nfc());
                text += &cluster;
            }
            cells.resize(text.len(), (style, at));
        });
        Self { text, cells }
    }

    /// The bytes of each match that has any.
    pub(super) fn matches(&self, pattern: &Regex) -> Result<Vec<Range<usize>>, Error> {
        let began = Instant::now();
        let in_time = |found: regex::Match<'_>| match began.elapsed() < MAX_MATCHING_TIME {
            true => Ok(found.range()),
            false => Err(Error::new(
                ErrorKind::Invalid,
                format_args!("finding all matches of /{pattern}/ takes over a second"),
            )),
        };
        let all = pattern.find_iter(&self.text).map(in_time);
        all.filter(|found| !found.as_ref().is_ok_and(Range::is_empty)).collect()
    }
}

pub(super) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { String::from_iter(text.nfc()).into() }
}

/// Without the blanks at the ends of its lines.
pub(super) fn trimmed(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(|line| line.trim_end_matches(' '))).join("\n")
}
