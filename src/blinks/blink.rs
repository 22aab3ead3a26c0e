//! One blink, as it is reported.

use core::fmt;
use core::ops::Range;
use core::time::Duration;

use super::cause::Cause;
use super::place::{Place, Places, character, identity};
use super::sets::{RowSet, run_from, window, words_for};
use crate::screen::{Position, Row, Shown};

/// The blink cells of one cause in one settling.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) cells: u32,
    pub(super) longest_nanos: u32,
    /// How far the first loss lies before the [horizon](super::memory::Memory::horizon).
    pub(super) bytes_ago: u32,
}

/// Text that has come back all at once, after one cause took it away.
pub struct Blink<'a> {
    pub(super) cause: Cause,
    pub(super) tally: Tally,
    pub(super) now: Duration,
    pub(super) offset: u64,
    /// Whether the settling has found blinks of no other cause.
    pub(super) is_only_cause: bool,
    pub(super) blinked_rows: RowSet,
    pub(super) places: Places<'a>,
    pub(super) rows: &'a dyn Shown,
}

impl Blink<'_> {
    /// What took the text away.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// How many blink cells it has. A wide character takes two.
    pub fn cells(&self) -> u32 {
        self.tally.cells
    }

    /// The time of its first loss.
    pub fn start(&self) -> Duration {
        self.now.saturating_sub(self.duration())
    }

    /// The time from its first loss until the text was found to be back.
    pub fn duration(&self) -> Duration {
        Duration::new(0, self.tally.longest_nanos)
    }

    /// Where in the stream the first loss is: the ESC of its sequence, or its space.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Its blink cells in reading order, as the row and the columns of those that are side by side.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = (u16, Range<u16>)> {
        let Places { blinked, places, columns, height, .. } = self.places;
        self.blinked_rows.rows(height).flat_map(move |row| {
            let (set, mut end) = (&blinked[row * words_for(columns)..][..words_for(columns)], 0);
            let is_ours = move |column: usize| {
                Place(&places[row * columns + column]).cause() == self.cause as usize
            };
            core::iter::from_fn(move || {
                loop {
                    let mut run = run_from(set, end)?;
                    end = run.end;
                    if !self.is_only_cause {
                        let Some(start) = run.clone().find(|&column| is_ours(column)) else {
                            continue;
                        };
                        end = (start..end).find(|&column| !is_ours(column)).unwrap_or(end);
                        run = start..end;
                    }
                    return Some((row as u16, run.start as u16..run.end as u16));
                }
            })
        })
    }

    /// The rows of the screen as it is now that the text is back.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.places.height).map(|row| self.rows.row_at(row))
    }

    /// The character that a place has been without, whether that has come back, or another, or none
    /// yet. It is U+FFFD for one with combining marks that has not come back.
    pub fn lost_at(&self, at: Position) -> Option<char> {
        let (index, column) = (usize::from(at.row), usize::from(at.column));
        let Places { sets, places, columns, .. } = self.places;
        let place = Place(places.get(index * columns + column).filter(|_| column < columns)?);
        if window(&sets[index * words_for(columns)..], column) & 1 == 0 {
            return None;
        }
        let row = self.rows.row_at(index);
        match row.cells.get(column).map(|cell| identity(&row, column, cell)) {
            Some(shown) if shown == place.lost() => row.glyph(at.column)?.chars().next(),
            _ => character(place.lost()),
        }
    }
}

impl fmt::Debug for Blink<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells by {} at byte {}", self.cells(), self.cause, self.offset)
    }
}
