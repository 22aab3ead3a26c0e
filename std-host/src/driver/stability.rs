//! Tells a picture that stays from one that changes.
//!
//! A read can end in the middle of a repaint, with part of the picture erased and the cursor
//! astray. That is no change, as long as the picture is whole for most of the time.

use std::time::{Duration, Instant};

use glasstty::screen::{Glyph, Position, Style};

use crate::report::HeapScreen;

pub(super) struct Stability {
    settle: Duration,
    picture: Picture,
    since: Instant,
    /// When the picture was first seen in part, if it has not been whole since.
    partial_since: Option<Instant>,
    /// How long it was partial before that.
    partial_for: Duration,
}

#[derive(PartialEq)]
struct Picture {
    /// For each cell; `None` if it shows nothing.
    cells: Vec<Option<Glyph>>,
    cursor: Position,
}

impl Stability {
    pub(super) fn new(screen: &HeapScreen, settle: Duration) -> Self {
        Self::from_now(Picture::of(screen), settle)
    }

    /// Looks at the screen again.
    pub(super) fn is_reached(&mut self, screen: &HeapScreen) -> bool {
        let picture = Picture::of(screen);
        let partial_for =
            self.partial_for + self.partial_since.map_or(Duration::ZERO, |since| since.elapsed());
        if partial_for >= self.allowance() || !picture.is_part_of(&self.picture) {
            *self = Self::from_now(picture, self.settle);
        } else if picture == self.picture {
            self.partial_since = None;
            self.partial_for = partial_for;
        } else {
            self.partial_since.get_or_insert_with(Instant::now);
        }
        self.partial_since.is_none() && self.since.elapsed() >= self.settle
    }

    /// When to look again if no output comes.
    pub(super) fn next_look(&self) -> Option<Instant> {
        match self.partial_since {
            Some(since) => since.checked_add(self.allowance() - self.partial_for),
            None => self.since.checked_add(self.settle),
        }
    }

    fn from_now(picture: Picture, settle: Duration) -> Self {
        Self {
            settle,
            picture,
            since: Instant::now(),
            partial_since: None,
            partial_for: Duration::ZERO,
        }
    }

    fn allowance(&self) -> Duration {
        self.settle / 3
    }
}

impl Picture {
    fn of(screen: &HeapScreen) -> Self {
        let shows =
            |glyph: &Glyph| glyph.style() != Style::default() || glyph.chars().any(|c| c != ' ');
        let columns = 0..screen.size().columns;
        let cells =
            screen.rows().flat_map(|row| columns.clone().map(move |column| row.glyph(column)));
        Self { cells: cells.map(|glyph| glyph.filter(shows)).collect(), cursor: screen.cursor() }
    }

    fn is_part_of(&self, whole: &Self) -> bool {
        self.cells.len() == whole.cells.len()
            && self
                .cells
                .iter()
                .zip(&whole.cells)
                .all(|(cell, whole)| cell.is_none() || cell == whole)
    }
}
