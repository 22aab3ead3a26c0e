//! Waits and assertions that take a [`Query`], and those on the terminal's state.

use std::time::{Duration, Instant};

use glasstty::screen::{Cell, Screen};
use glasstty::storage::CappedVec;

use super::{Driver, Error, ErrorKind, Match, Query, search};

/// A program that redraws without synchronized updates takes its text away for a moment each time.
const SHORTEST_ABSENCE: Duration = Duration::from_millis(2);

impl Driver {
    /// Every place where the screen shows it, in reading order.
    pub fn find(&self, query: impl Into<Query>) -> Result<Vec<Match>, Error> {
        search::find(self.screen(), &query.into())
    }

    /// Catches up, and fails unless the screen shows it.
    pub fn assert_shows(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        self.catch_up()?;
        self.ensure(
            search::shows(self.screen(), query)?,
            format_args!("the screen does not show {query}"),
        )
    }

    /// Catches up, and fails if the screen shows it.
    pub fn assert_lacks(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        self.catch_up()?;
        self.ensure(!search::shows(self.screen(), query)?, format_args!("the screen shows {query}"))
    }

    /// Waits until the screen shows it.
    pub fn wait_for(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        let mut search: fn(&Screen<CappedVec<Cell>>, &Query) -> Result<bool, Error> = search::shows;
        self.wait(&query.to_string(), |meter| {
            let is_shown =
                std::mem::replace(&mut search, search::shows_anew)(meter.screen(), query);
            meter.forget_changes();
            is_shown
        })
    }

    /// Waits until the screen has been without it for 2 ms, as when a spinner has gone.
    ///
    /// A program that has drawn nothing yet is waited for, as by [`wait_for_stable`](Self::wait_for_stable).
    /// Text that has yet to appear is absent too, so wait for it first.
    pub fn wait_for_no(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = &query.into();
        self.typing.is_before_a_wait = true;
        self.wait_for_start()?;
        let (began, deadline) = (Instant::now(), self.deadline());
        self.read_waiting(deadline)?;
        let mut sure_at = None;
        while self.finish_frame(deadline)? {
            let is_absent = !search::shows(self.screen(), query)?;
            let was_due = sure_at.is_some_and(|time| time <= Instant::now());
            // The screen has been as it is since the last output.
            let absent_since = began.max(self.last_output);
            sure_at = is_absent.then(|| sure_at.unwrap_or(absent_since + SHORTEST_ABSENCE));
            if is_absent && (was_due || self.has_ended) && self.unfed.is_empty() {
                return Ok(());
            }
            // The read that makes sure must not end before it has begun.
            let until =
                sure_at.map_or(deadline, |time| time.max(Instant::now() + SHORTEST_ABSENCE / 2));
            let is_late = Instant::now() >= deadline;
            if (!self.pump(until, deadline)? && !is_absent) || is_late {
                break;
            }
        }
        Err(self.gave_up(&format!("{query} to go"), began))
    }

    /// Catches up, and fails unless the title is this text, or has this pattern in it.
    pub fn assert_title(&mut self, query: impl Into<Query>) -> Result<(), Error> {
        let query = query.into();
        self.catch_up()?;
        let title = super::page::composed(self.screen().title());
        let holds =
            query.pattern.as_ref().map_or(title == query.text, |pattern| pattern.is_match(&title));
        self.ensure(holds, format_args!("the title is {title:?}, not {query}"))
    }

    /// Catches up, and fails unless this private mode is set, or reset. After the exit, that tells
    /// whether the program has restored the terminal.
    pub fn assert_mode(&mut self, mode: u16, is_set: bool) -> Result<(), Error> {
        self.catch_up()?;
        let found = self.screen().private_mode(mode);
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
        self.catch_up().map(|()| self.meter.reset_counts())
    }
}
