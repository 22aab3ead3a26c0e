//! Waits and assertions that take a [`Query`], and those on the terminal's state.

use std::time::{Duration, Instant};

use super::{Driver, Error, ErrorKind, Match, Query, search};
use crate::pty::REPAINTED;

/// How long text must be gone to count as absent. A program that redraws without synchronized
/// updates takes its text away for a moment each time.
const SHORTEST_ABSENCE: Duration = Duration::from_millis(2);
/// How long counts that hold no answer to their input wait for one.
const RESPONSE_PATIENCE: Duration = Duration::from_secs(1);

impl Driver {
    /// Catches up, and gives every place where the screen shows it, in reading order.
    pub fn find(&mut self, query: impl Into<Query>) -> Result<Vec<Match>, Error> {
        self.catch_up()?;
        search::find(self.last_screen(), &query.into())
    }

    /// Asserts that the screen shows it, and gives its places on that very screen.
    pub(crate) fn find_shown(&mut self, query: &Query) -> Result<Vec<Match>, Error> {
        self.assert_shows(query)?;
        search::find(self.last_screen(), query)
    }

    /// Catches up, and fails unless the screen shows it.
    pub fn assert_shows(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        self.catch_up()?;
        self.ensure(
            search::shows(self.last_screen(), query)?,
            format_args!("the screen does not show {query}"),
        )
    }

    /// Catches up, and fails if the screen shows it, or if the program runs and has drawn nothing.
    pub fn assert_lacks(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        query.check()?;
        self.catch_up_with_a_picture()?;
        self.ensure(
            !search::shows(self.last_screen(), query)?,
            format_args!("the screen shows {query}"),
        )
    }

    /// Waits until the screen shows it.
    pub fn wait_for(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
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
            let is_absent = !search::shows(self.last_screen(), query)?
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
            let had_ended = self.program.has_ended;
            // The end of the output makes a blank screen final, which takes one more look.
            let has_news = self.pump(until, deadline)? || self.program.has_ended != had_ended;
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
        self.ensure(!self.program.is_repainted, REPAINTED)
    }
}
