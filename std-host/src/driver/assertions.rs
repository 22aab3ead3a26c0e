//! Waits and assertions that take a [`Query`], and those on the terminal's state.

use std::time::{Duration, Instant};

use glasstty::screen::{Glyph, Position, Style};

use super::{Driver, Error, ErrorKind, Match, Query, search, styles};
use crate::pty::REPAINTED;

/// How long text must be gone to count as absent. A program that redraws without synchronized
/// updates takes its text away for a moment each time.
const SHORTEST_ABSENCE: Duration = Duration::from_millis(2);
/// How long counts that hold no answer to their input wait for one.
const RESPONSE_PATIENCE: Duration = Duration::from_secs(1);

impl Driver {
    /// Catches up, and gives every place where the screen shows it, in reading order.
    pub fn find(&mut self, query: impl Into<Query>) -> Result<Vec<Match>, Error> {
        let query = &query.into();
        self.catch_up_for(query)?;
        self.places_of(query)
    }

    /// Asserts that the screen shows it, and gives its places on that very screen.
    pub(super) fn find_shown(&mut self, query: &Query) -> Result<Vec<Match>, Error> {
        self.assert_shows(query)?;
        self.places_of(query)
    }

    /// Catches up, and gives what a cell shows, with its style.
    pub fn cell(&mut self, at: Position) -> Result<Glyph, Error> {
        self.catch_up()?;
        // The second cell of a wide character has no glyph of its own.
        let glyph = self.last_screen().row(at.row).and_then(|row| {
            let left = at.column.checked_sub(1).and_then(|column| row.glyph(column));
            left.filter(|left| left.width() == 2).or(row.glyph(at.column))
        });
        glyph.ok_or_else(|| self.error(ErrorKind::Invalid, "the place is outside the screen"))
    }

    /// Catches up, and fails unless the screen shows it.
    pub fn assert_shows(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        self.catch_up_for(query)?;
        self.ensure_shown(query)
    }

    /// Catches up, and fails if the screen shows it, or if the program runs and has drawn nothing.
    pub fn assert_lacks(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        query.check()?;
        self.catch_up_with_a_picture().map_err(Error::for_good)?;
        self.ensure(self.is_absent(query)?, format_args!("the screen shows {query}"))
            .map_err(Error::for_good)
    }

    /// Catches up, and fails unless some place shows it with all its characters in a style that `is_wanted`.
    pub fn assert_style(
        &mut self,
        query: impl Into<Query>,
        is_wanted: impl Fn(Style) -> bool,
    ) -> Result<(), Error> {
        let query = &query.into();
        let Some(misfit) = self.misfit(query, is_wanted)? else { return Ok(()) };
        let words = Some(styles::in_words(misfit)).filter(|words| !words.is_empty());
        let words = words.as_deref().unwrap_or("default");
        Err(self.error(ErrorKind::Mismatch, format_args!("{query} has the style {words}")))
    }

    /// Asserts that the screen shows it. Gives the first style that is not wanted, unless some place has none.
    pub(crate) fn misfit(
        &mut self,
        query: &Query,
        is_wanted: impl Fn(Style) -> bool,
    ) -> Result<Option<Style>, Error> {
        let first = |Match { styles, .. }| styles.into_iter().find(|&style| !is_wanted(style));
        let misfits: Option<Vec<_>> = self.find_shown(query)?.into_iter().map(first).collect();
        let Some(misfits) = misfits else { return Ok(None) };
        self.ensure(!misfits.is_empty(), format_args!("{query} matches no cell"))?;
        Ok(Some(misfits[0]))
    }

    /// Catches up, and fails unless the cursor is there.
    pub fn assert_cursor(&mut self, at: Position) -> Result<(), Error> {
        self.catch_up()?;
        let cursor = self.last_screen().cursor();
        let [found, wanted] = [cursor, at].map(place);
        self.ensure(cursor == at, format_args!("the cursor is at {found}, not {wanted}"))
    }

    /// Waits until the screen shows it.
    pub fn wait_for(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        if query.finds_history {
            return self.eventually(|driver| driver.assert_shows(query));
        }
        let mut was_absent = false;
        self.wait(&query.to_string(), |meter| {
            let search = if was_absent { search::shows_anew } else { search::shows };
            let is_shown = search(meter.screen(), query);
            was_absent = matches!(is_shown, Ok(false));
            meter.terminal.forget_changes();
            is_shown
        })
    }

    /// Waits until the screen has been without it for 2 ms, as when a spinner has gone.
    ///
    /// A program that has drawn nothing yet is waited for.
    /// Text that has yet to appear is absent too, so wait for it first.
    pub fn wait_for_no(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        query.check()?;
        self.wait_for_effect()?;
        self.typing.is_before_a_wait = true;
        self.wait_for_start()?;
        let (began, deadline) = (Instant::now(), self.deadline());
        self.read_waiting(deadline)?;
        let mut sure_at = None;
        while self.finish_frame(deadline)? {
            let is_absent = self.is_absent(query)?
                && (self.program.has_ended || self.program.meter.has_drawn());
            let was_due = sure_at.is_some_and(|time| time <= Instant::now());
            // The screen has been as it is since the last output.
            let absent_since = began.max(self.program.last_output);
            sure_at = is_absent.then(|| sure_at.unwrap_or(absent_since + SHORTEST_ABSENCE));
            if is_absent && (was_due || self.program.has_ended) && self.program.is_fed() {
                return self.ensure_sound();
            }
            // The read that makes sure must not end before it has begun.
            let until =
                sure_at.map_or(deadline, |time| time.max(Instant::now() + SHORTEST_ABSENCE / 2));
            let is_late = Instant::now() >= deadline;
            let has_news = self.has_news(until, deadline)?;
            if (!has_news && !is_absent) || is_late {
                break;
            }
        }
        let what = match self.program.meter.has_drawn() {
            true => format!("{query} to go"),
            false => "the program to draw anything".into(),
        };
        Err(self.gave_up(&what, began))
    }

    /// Catches up, and fails unless the title is this text, or has this pattern in it.
    pub fn assert_title(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = query.into();
        self.catch_up()?;
        let title = super::page::composed(self.last_screen().title());
        let holds =
            query.pattern.as_ref().map_or(title == query.text, |pattern| pattern.is_match(&title));
        self.ensure(holds, format_args!("the title is {title:?}, not {query}"))
    }

    /// Catches up, and fails unless this private mode is set, or reset. After the exit, that tells
    /// whether the program has restored the terminal.
    pub fn assert_mode(&mut self, mode: u16, is_set: bool) -> Result<(), Error> {
        self.catch_up()?;
        let found = self.last_screen().private_mode(mode);
        let found = found.ok_or_else(|| {
            Error::new(ErrorKind::Invalid, format_args!("mode {mode} is not known"))
        })?;
        self.ensure(
            found == is_set,
            format_args!("mode {mode} is {}", if found { "set" } else { "not set" }),
        )
    }

    /// Catches up, and lets the [meter](Self::meter) count from here.
    pub fn reset_metrics(&mut self) -> Result<(), Error> {
        self.catch_up()?;
        self.program.meter.reset_counts();
        self.program.response.reset();
        Ok(())
    }

    /// Catches up, having waited for the output that input since a reset of the counts must bring.
    pub(crate) fn catch_up_to_measure(&mut self) -> Result<(), Error> {
        self.wait_for_effect()?;
        let end = self.deadline().min(Instant::now() + RESPONSE_PATIENCE);
        while self.program.response.is_missing() && self.pump(end, end)? {}
        self.read_to_frame()?;
        self.ensure(!self.program.is_repainted, REPAINTED).map_err(Error::for_good)
    }

    /// A look at the history is costly, and misses nothing by skipping frames. So it takes all the output
    /// that is waiting, even when it is being tried again.
    fn catch_up_for(&mut self, query: &Query) -> Result<(), Error> {
        if query.finds_history {
            self.attempt.forget_frame();
        }
        self.catch_up()
    }
}

/// A place as messages name it, counted from 1.
pub(super) fn place(at: Position) -> String {
    format!("{}:{}", u32::from(at.row) + 1, u32::from(at.column) + 1)
}
