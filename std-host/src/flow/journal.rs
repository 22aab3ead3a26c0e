//! The steps of a run with their screens, kept for its report.

use std::collections::VecDeque;
use std::time::Duration;

use serde_json::Value;

use crate::driver::{Driver, Error};
use crate::report::Svg;
use crate::script::Flicker;

/// `drive` takes steps without end, so past either limit the oldest are dropped.
const MAX_ENTRIES: usize = 1000;
const MAX_PICTURE_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Journal {
    pub(super) entries: VecDeque<Entry>,
    pub(super) dropped: usize,
    picture_bytes: usize,
    /// The first failure, which is never dropped.
    pub(super) failure: Option<Entry>,
    /// What the first threshold on flicker has failed for, or else all that has been found by the end.
    pub(super) flicker: Option<Flicker>,
}

/// A step, or the program's ending.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// Such as `Step 3: assertText`.
    pub(super) title: String,
    pub(super) fields: String,
    /// Since the program's start.
    pub(super) time: Duration,
    pub(super) error: Option<Error>,
    /// False for an error too, if the step only asked.
    pub(super) has_failed: bool,
    pub(super) value: Value,
    /// The screen, as SVG and as text.
    pub(super) picture: String,
    pub(super) text: String,
}

impl Entry {
    /// One that has passed, with the screen as it is now.
    pub(super) fn new(title: String, driver: &Driver) -> Self {
        Self {
            title,
            fields: String::new(),
            time: driver.program.started.elapsed(),
            error: None,
            has_failed: false,
            value: Value::Null,
            picture: Svg::new(driver.last_screen()).to_string(),
            text: driver.last_screen().to_string(),
        }
    }
}

impl Journal {
    /// Whether the first failure is the one that the flicker has caused.
    pub(super) fn has_failed_for_flicker(&self) -> bool {
        let error = self.failure.as_ref().and_then(|entry| entry.error.as_ref());
        error
            .zip(self.flicker.as_ref())
            .is_some_and(|(error, flicker)| error.detail() == flicker.text)
    }

    pub(super) fn push(&mut self, entry: Entry) {
        if entry.has_failed && self.failure.is_none() {
            self.failure = Some(entry.clone());
        }
        self.picture_bytes += entry.picture.len();
        self.entries.push_back(entry);
        while (self.entries.len() > MAX_ENTRIES || self.picture_bytes > MAX_PICTURE_BYTES)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.picture_bytes -= oldest.picture.len();
            self.dropped += 1;
        }
    }
}
