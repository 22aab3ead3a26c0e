//! Turns the core's [blinks](glasstty::blinks) into what a maintainer needs: where a program
//! flickers, why, and what to change.

mod advice;
mod diagnostic;
mod findings;
mod moment;
mod notes;
mod picture;
mod recent;

pub(crate) use diagnostic::Diagnostics;
pub(crate) use findings::Findings;

use std::time::Duration;

use glasstty::screen::Size;
use serde::Serialize;

use crate::report::{HeapScreen, Timeline};
use findings::Finding;
use notes::{Habits, Note};
use picture::Picture;
use recent::Recent;

/// Follows a program's output beside its terminal, in memory that depends only on the screen's size.
#[derive(Debug)]
pub(crate) struct Explainer {
    pub(crate) findings: Findings,
    pub(crate) habits: Habits,
    /// The time of the latest read in milliseconds, unless the output has no times.
    now_ms: Option<u64>,
    clears: Timeline,
    recent: Recent,
}

/// What has been found, as JSON has it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Explanation {
    blink_cells: u64,
    /// One for each cause, the most cells first.
    pub(crate) findings: Vec<Finding>,
    pub(crate) notes: Vec<Note>,
    /// The blink cells over time.
    #[serde(skip)]
    pub(crate) blinks: Timeline,
    /// The full-screen clears over time.
    #[serde(skip)]
    pub(crate) clears: Timeline,
}

impl Explainer {
    pub(crate) fn new(screen: &HeapScreen) -> Self {
        Self {
            findings: Findings::new(screen.size()),
            habits: Habits::new(screen.size(), screen.options().ignores_updates),
            now_ms: None,
            clears: Timeline::new(),
            recent: Recent::default(),
        }
    }

    pub(crate) fn begin_read(&mut self, time: Duration) {
        self.now_ms = Some(time.as_millis() as u64);
        self.findings.has_times = true;
        self.habits.begin_read(time);
    }

    /// Keeps the output that has just been fed, so that a finding can quote it.
    pub(crate) fn remember(&mut self, output: &[u8]) {
        self.findings.quote_from(&self.recent);
        self.recent.push(output);
    }

    /// Takes the number of full-screen clears so far.
    pub(crate) fn note_clears(&mut self, total: u64) {
        self.clears.add(self.now_ms.unwrap_or(0), total - self.clears.total);
    }

    pub(crate) fn reset_counts(&mut self, size: Size) {
        self.findings = Findings::new(size);
        self.findings.has_times = self.now_ms.is_some();
        self.habits.reset_counts();
        self.clears = Timeline::new();
    }

    pub(crate) fn resize(&mut self, size: Size) {
        self.findings.resize(size);
        self.habits.resize(size);
    }

    pub(crate) fn explanation(&self) -> Explanation {
        Explanation {
            blink_cells: self.findings.timeline.total,
            findings: self.findings.sorted(&self.recent),
            notes: self.habits.notes(),
            blinks: self.findings.timeline.clone(),
            clears: self.clears.clone(),
        }
    }

    pub(crate) fn picture<'a>(&'a self, screen: &'a HeapScreen) -> Picture<'a> {
        Picture { findings: &self.findings, screen, end: self.now_ms.unwrap_or(self.recent.end()) }
    }
}
