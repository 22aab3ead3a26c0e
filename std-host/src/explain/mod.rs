//! Turns the core's [blinks](glasstty::blinks) into what a maintainer needs: where a program
//! flickers, why, and what to change.

mod advice;
mod diagnostic;
mod findings;
mod moment;
mod notes;
mod picture;
mod recent;
mod timeline;

pub(crate) use diagnostic::Diagnostics;
pub(crate) use picture::Picture;

use std::time::Duration;

use glasstty::blinks::{Blink, Blinks};
use glasstty::scanner::Sink;
use glasstty::screen::{Cell, FlickerCells, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::HeapTerminal;
use memchr::memmem;
use serde::Serialize;

use findings::{Finding, Findings};
use notes::{Habits, Note};
use recent::Recent;

type HeapScreen = Screen<CappedVec<Cell>>;

/// Follows a program's output beside its terminal, in memory that depends only on the screen's size.
#[derive(Debug)]
pub(crate) struct Explainer {
    pub(crate) ignores_updates: bool,
    /// The time of the latest read, unless the output has no times.
    now: Option<Duration>,
    blinks: Blinks<CappedVec<u32>>,
    /// Their cells when the counts were last reset.
    old_cells: u64,
    findings: Findings,
    habits: Habits,
    recent: Recent,
}

/// What has been found, as JSON has it.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Explanation {
    pub(crate) blink_cells: u64,
    /// One for each cause, the most cells first.
    pub(crate) findings: Vec<Finding>,
    pub(crate) notes: Vec<Note>,
    #[serde(skip)]
    pub(crate) bytes: u64,
    /// The output ends inside a synchronized update, so its end has not been judged.
    #[serde(skip)]
    pub(crate) is_unfinished: bool,
}

impl Explainer {
    pub(crate) fn new(size: Size, ignores_updates: bool) -> Self {
        let blinks = Blinks::new(CappedVec::new(usize::MAX));
        Self {
            ignores_updates,
            now: None,
            blinks: if ignores_updates { blinks.ignoring_updates() } else { blinks },
            old_cells: 0,
            findings: Findings::new(size),
            habits: Habits::new(size, ignores_updates),
            recent: Recent::default(),
        }
    }

    pub(crate) fn begin_read(&mut self, time: Duration, screen: &HeapScreen) {
        self.end_read(screen);
        self.now = Some(time);
        self.findings.has_times = true;
        self.habits.begin_read(time);
        self.blinks.begin_read(time, screen, &mut |blink| self.findings.add(blink));
    }

    /// A second call does nothing.
    pub(crate) fn end_read(&mut self, screen: &HeapScreen) {
        self.blinks.end_read(screen, &mut |blink| self.findings.add(blink));
    }

    pub(crate) fn note_key(&mut self) {
        self.blinks.forget();
        self.habits.note_key();
    }

    pub(crate) fn reset_counts(&mut self, size: Size) {
        self.blinks.forget();
        (self.old_cells, self.findings) = (self.blinks.cells(), Findings::new(size));
        self.findings.has_times = self.now.is_some();
        self.habits.reset_counts();
    }

    pub(crate) fn resize(&mut self, size: Size) {
        self.note_key();
        self.findings.resize(size);
        self.habits.resize(size);
    }

    /// [`Terminal::feed_with`].
    pub(crate) fn feed(
        &mut self,
        terminal: &mut HeapTerminal,
        output: &[u8],
    ) -> Result<usize, glasstty::Error> {
        let receive = &mut |blink: &Blink<'_>| self.findings.add(blink);
        let len =
            terminal.feed_with(output, (&mut self.habits, self.blinks.watch(output, receive)))?;
        Ok(self.remember(&output[..len]))
    }

    /// The same in one pass with other counts.
    pub(crate) fn feed_with(
        &mut self,
        terminal: &mut HeapTerminal,
        output: &[u8],
        sink: &mut impl Sink,
        flicker: &mut FlickerCells<CappedVec<u32>>,
    ) -> Result<usize, glasstty::Error> {
        let receive = &mut |blink: &Blink<'_>| self.findings.add(blink);
        let abilities = (flicker, self.blinks.watch(output, receive));
        let len = terminal.feed_with(output, (&mut (sink, &mut self.habits), abilities))?;
        Ok(self.remember(&output[..len]))
    }

    pub(crate) fn blink_cells(&self) -> u64 {
        self.blinks.cells() - self.old_cells
    }

    pub(crate) fn explanation(&self) -> Explanation {
        Explanation {
            blink_cells: self.blink_cells(),
            findings: self.findings.sorted(&self.recent),
            notes: self.habits.notes(),
            bytes: self.recent.end(),
            is_unfinished: self.blinks.is_in_update(),
        }
    }

    pub(crate) fn picture<'a>(&'a self, screen: &'a HeapScreen) -> Picture<'a> {
        let end = self.now.map_or(self.recent.end(), |now| now.as_millis() as u64);
        Picture { findings: &self.findings, screen, end }
    }

    fn remember(&mut self, output: &[u8]) -> usize {
        self.findings.quote_from(&self.recent);
        self.recent.push(output);
        output.len()
    }
}

impl Explanation {
    /// Why the count does not pass for at most this many, and whether that is because it is more.
    pub(crate) fn breach(&self, maximum: u64) -> Option<(String, bool)> {
        let (count, unknown) = (
            self.blink_cells,
            "blinkCells is not measurable: the output ends inside a synchronized update",
        );
        if count > maximum {
            Some((format!("blinkCells={count} is above the maximum of {maximum}"), true))
        } else {
            self.is_unfinished.then(|| (unknown.into(), false))
        }
    }
}

/// Turns a terminal's answer about mode 2026 into "unknown".
pub(crate) fn deny_updates(answers: &mut [u8]) {
    const ANSWER: &[u8] = b"\x1b[?2026;";
    for start in Vec::from_iter(memmem::find_iter(answers, ANSWER)) {
        if let [state @ b'1'..=b'4', b'$', ..] = &mut answers[start + ANSWER.len()..] {
            *state = b'0';
        }
    }
}
