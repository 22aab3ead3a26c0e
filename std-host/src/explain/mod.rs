//! Turns what the core's [counter](glasstty::blinks) sees into what a maintainer needs: where a program
//! flickers, why, and what to change.

mod advice;
mod diagnostic;
mod finding;
mod history;
mod moment;
mod notes;
mod picture;
mod recent;
mod tallies;
mod wrapping;

pub(crate) use diagnostic::Diagnostics;
pub(crate) use finding::Finding;
pub(crate) use picture::Picture;

use std::cell::Cell;
use std::time::Duration;

use glasstty::blinks::{BlankedRow, Blink, Blinks, Flash, Receiver};
use glasstty::scanner::Sink;
use glasstty::screen::{Row, Size};
use glasstty::storage::CappedVec;
use serde::Serialize;

use crate::report::{HeapScreen, Timeline};
use history::HistoryWatch;
use notes::{Habits, HabitsSink, Note, Told};
use recent::Recent;
use tallies::Tallies;
use wrapping::{Frames, FramesSink, Wraps};

/// Follows a program's output beside its terminal, in memory that depends only on the screen's size.
#[derive(Debug)]
pub(crate) struct Explainer {
    tallies: Tallies,
    history: HistoryWatch,
    told: Told,
    is_in_update: bool,
    habits: Habits,
    frames: Frames,
    wraps: Wraps,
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
    /// One for each kind and cause. Those with the most cells come first, and those about the history last.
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
            tallies: Tallies::new(screen.size(), false),
            history: HistoryWatch::new(),
            told: Told::default(),
            is_in_update: false,
            habits: Habits::new(screen.size()),
            frames: Frames::default(),
            wraps: Wraps::default(),
            now_ms: None,
            clears: Timeline::new(),
            recent: Recent::default(),
        }
    }

    /// The sink for the scanner and the receiver for the counter, which work in the same pass.
    pub(crate) fn parts(&mut self) -> (impl Sink, impl Receiver) {
        let Self { tallies, history, told, is_in_update, habits, frames, wraps, .. } = self;
        let (wraps, is_in_update) = (Cell::from_mut(wraps), Cell::from_mut(is_in_update));
        (
            (HabitsSink { habits, is_in_update }, FramesSink { frames, wraps }),
            Collector { tallies, history, told, is_in_update, wraps },
        )
    }

    pub(crate) fn begin_read(&mut self, time: Duration) {
        self.now_ms = Some(time.as_millis() as u64);
        self.tallies.has_times = true;
        self.history.begin_read(time, self.is_in_update);
    }

    /// A key is pressed, or the window is about to be resized.
    pub(crate) fn note_input(&mut self, time: Duration) {
        self.history.note_input(time);
        self.habits.note_key();
        self.frames.forget(Cell::from_mut(&mut self.wraps));
    }

    /// Keeps the output that has just been fed, so that a finding can quote it.
    pub(crate) fn remember(&mut self, output: &[u8]) {
        self.tallies.quote_from(&self.recent);
        self.history.quote_from(&self.recent);
        self.recent.push(output);
    }

    /// Takes the number of full-screen clears so far.
    pub(crate) fn note_clears(&mut self, total: u64) {
        self.clears.add(self.now_ms.unwrap_or(0), total - self.clears.total);
    }

    pub(crate) fn reset_counts(&mut self, size: Size) {
        self.tallies = Tallies::new(size, self.now_ms.is_some());
        self.history.reset_counts();
        self.told = Told::default();
        self.habits.reset_counts();
        self.frames.short_redraws = 0;
        self.clears = Timeline::new();
    }

    pub(crate) fn begin_resize(&mut self, screen: &HeapScreen) {
        self.history.begin_resize(screen);
    }

    pub(crate) fn end_resize(&mut self, screen: &HeapScreen) {
        self.history.end_resize(screen);
        self.tallies.resize(screen.size());
        self.habits.resize(screen.size());
    }

    /// What has been found so far, with the flash that is still open.
    pub(crate) fn explanation(
        &self,
        blinks: &Blinks<CappedVec<u32>>,
        screen: &HeapScreen,
    ) -> Explanation {
        let tallies = self.tallies_so_far(blinks, screen);
        let mut findings = tallies.findings();
        findings.extend(self.history.damages().into_iter().map(|damage| damage.finding));
        findings.iter_mut().for_each(|finding| finding.quote_from(&self.recent, true));
        let updates_left_open = self.told.updates_left_open + u64::from(self.is_in_update);
        let mut notes =
            self.habits.notes(Told { updates_left_open, ..self.told }, self.frames.short_redraws);
        notes.retain(|note| findings.iter().all(|finding| finding.cause != note.kind));
        let (blinks, clears) = (tallies.timeline, self.clears.clone());
        Explanation { blink_cells: blinks.total, findings, notes, blinks, clears }
    }

    pub(crate) fn picture<'a>(
        &self,
        blinks: &Blinks<CappedVec<u32>>,
        screen: &'a HeapScreen,
    ) -> Picture<'a> {
        Picture {
            tallies: self.tallies_so_far(blinks, screen),
            damages: self.history.damages(),
            history_timeline: self.history.timeline.clone(),
            screen,
            end: self.now_ms.unwrap_or(self.recent.end()),
        }
    }

    fn tallies_so_far(&self, blinks: &Blinks<CappedVec<u32>>, screen: &HeapScreen) -> Tallies {
        struct OpenFlash(Tallies);
        impl Receiver for OpenFlash {
            fn flash(&mut self, flash: &Flash<'_>) {
                self.0.add_flash(flash);
            }
        }
        let mut open = OpenFlash(self.tallies.clone());
        blinks.show_open_flash(screen, &mut open);
        open.0
    }
}

/// Hands what the counter sees to the part that keeps it.
struct Collector<'a> {
    tallies: &'a mut Tallies,
    history: &'a mut HistoryWatch,
    told: &'a mut Told,
    is_in_update: &'a Cell<bool>,
    wraps: &'a Cell<Wraps>,
}

impl Receiver for Collector<'_> {
    fn blink(&mut self, blink: &Blink<'_>) {
        self.tallies.add_blink(blink);
    }

    fn flash(&mut self, flash: &Flash<'_>) {
        self.tallies.add_flash(flash);
    }

    fn row_blanked(&mut self, row: &BlankedRow<'_>) {
        self.tallies.note_blanked(row);
    }

    fn layout_jump(&mut self) {
        self.told.layout_jumps += 1;
    }

    fn update(&mut self, is_open: bool) {
        self.is_in_update.set(is_open);
    }

    fn update_left_open(&mut self) {
        self.told.updates_left_open += 1;
    }

    fn wrap(&mut self) {
        self.wraps.set(Wraps { has_wrapped: true, ..self.wraps.get() });
    }

    /// A redraw that starts lower has had all of its frame on the screen, so none of that is in the history.
    fn draw_at_top(&mut self, offset: u64) {
        self.history.begin_redraw(offset);
    }

    fn follows_history(&self) -> bool {
        true
    }

    fn row_to_history(&mut self, row: &Row<'_>, goes_on: bool, offset: u64) {
        if self.wraps.get().leaves_copies {
            self.history.begin_redraw(offset);
        }
        self.history.push(row, goes_on);
    }

    fn history_erased(&mut self, offset: u64) {
        self.history.erase(offset);
    }
}
