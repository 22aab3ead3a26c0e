//! What the user is looking at.

use super::Console;
use super::row::{ConsoleRow, Kind};
use crate::history::{Boundary, LineLayout};
use crate::screen::{Cell, Row};
use crate::storage::Storage;

/// The text at the top of a viewport that has been scrolled back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    line: u64,
    /// The columns of the line before it.
    offset: usize,
}

/// A row of the history.
#[derive(Clone)]
struct Place<'a> {
    /// The boundaries before and after its line.
    line: [Boundary; 2],
    rows_before: usize,
    layout: LineLayout<'a>,
}

impl Place<'_> {
    /// Goes on in the line by at most `rows`, to the last row that starts at `offset` or before it.
    #[inline(never)]
    fn advance(&mut self, rows: usize, offset: usize) {
        let mut ahead = self.layout.clone();
        for _ in 0..rows {
            if !ahead.next_row() || ahead.offset > offset {
                break;
            }
            (self.layout, self.rows_before) = (ahead.clone(), self.rows_before + 1);
        }
    }
}

impl<C: Storage<Cell>, S: Storage> Console<C, S> {
    /// The rows to show, as many as the screen has: the screen itself, unless the viewport is
    /// scrolled back and the normal buffer is shown.
    pub fn viewport(&self) -> impl Iterator<Item = ConsoleRow<'_>> {
        let (mut place, mut index) = (self.top(), 0);
        (0..self.screen.height()).filter_map(move |_| {
            let kind = match &place {
                Some(Place { layout, .. }) => Kind::Above(layout.clone()),
                None => Kind::Screen { cells: self.screen.row(index)?, index },
            };
            index += u16::from(place.is_none());
            self.step(&mut place);
            Some(ConsoleRow { kind, columns: self.screen.size().columns })
        })
    }

    /// Moves the viewport down, or for a negative number up. It then keeps to its text while output
    /// flows, or if that is dropped, to the oldest. On reaching the screen, or when the history is
    /// cleared, it follows the output again. While the alternate buffer is shown, this does nothing.
    pub fn scroll(&mut self, rows: isize) {
        if self.screen.is_alternate() {
            return;
        }
        let (mut place, mut moved) = (self.top(), rows.min(0));
        if rows < 0 {
            moved = moved.wrapping_add_unsigned(self.back(&mut place, rows.unsigned_abs()));
        }
        while moved < rows && place.is_some() {
            self.step(&mut place);
            moved += 1;
        }
        self.anchor =
            place.map(|place| Anchor { line: place.line[1].line, offset: place.layout.offset });
        self.view_changes.add_scroll(moved);
    }

    /// Lets the viewport follow the output, as users expect when they type.
    pub fn scroll_to_bottom(&mut self) {
        self.view_changes.is_edited |= self.anchor.take().is_some();
    }

    /// Whether the viewport keeps to text in the history.
    pub fn is_scrolled_back(&self) -> bool {
        self.anchor.is_some()
    }

    /// The first row of the viewport, unless that is the screen's.
    #[inline(never)]
    fn top(&self) -> Option<Place<'_>> {
        let Anchor { line, offset } = self.anchor.filter(|_| !self.screen.is_alternate())?;
        let mut start = self.history.end();
        while start.line >= line
            && let Some(earlier) = self.history.before(start)
        {
            start = earlier;
        }
        let mut place = self.line_after(start)?;
        if place.line[1].line == line {
            place.advance(usize::MAX, offset);
        }
        Some(place)
    }

    #[inline(never)]
    fn line_after(&self, start: Boundary) -> Option<Place<'_>> {
        let goes_on = self.screen.row(0).filter(Row::is_continuation).map(|row| row.starts_wide());
        let columns = self.screen.size().columns.into();
        let (layout, end) = self.history.line_after(start, columns, goes_on)?;
        Some(Place { line: [start, end], rows_before: 0, layout })
    }

    #[inline(never)]
    fn step<'a>(&'a self, place: &mut Option<Place<'a>>) {
        let Some(Place { line: [_, end], rows_before, layout }) = place else { return };
        *rows_before += 1;
        if !layout.next_row() {
            *place = self.line_after(*end);
        }
    }

    /// Goes up by `count` rows, and says how many of them there were not.
    fn back<'a>(&'a self, place: &mut Option<Place<'a>>, mut count: usize) -> usize {
        let (mut start, mut rows_before) = match place {
            Some(place) => (place.line[0], place.rows_before),
            None => (self.history.end(), 0),
        };
        while count > rows_before
            && let Some(earlier) = self.history.before(start)
            && let Some(mut line) = self.line_after(earlier)
        {
            line.advance(usize::MAX, usize::MAX);
            count -= rows_before;
            (start, rows_before) = (earlier, line.rows_before + 1);
        }
        *place = self.line_after(start);
        if let Some(place) = place {
            place.advance(rows_before.saturating_sub(count), usize::MAX);
        }
        count.saturating_sub(rows_before)
    }
}
