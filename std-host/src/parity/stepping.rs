//! Captures a side by the scenario's steps, for a program that keeps running.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use glasstty::screen::{Options, Size};

use super::artifacts;
use super::recorder::Recorder;
use super::scenario::Scenario;
use crate::driver::{Driver, ErrorKind, Finished, Tap};
use crate::run::Meter;
use crate::run::Response;
use crate::run::{Capture, CaptureSummary, Happening};
use crate::script::{Action, Check, captures};

/// The driver owns it for as long as the program runs.
struct Watcher {
    recorder: Recorder,
    began: Instant,
    /// The first failure to write.
    written: io::Result<()>,
    room: u64,
    is_past_limit: bool,
}

/// A capture's summary, what it has seen of the program's answers, and the recorder that it was given.
pub(super) type Captured = (CaptureSummary, Response, Recorder);

/// If the program starts, `meter` is replaced by the one that has taken its output.
pub(super) fn run(
    plan: &Capture,
    scenario: &Scenario,
    options: Options,
    meter: &mut Meter,
    recorder: Recorder,
    folder: &Path,
) -> io::Result<Captured> {
    let began = Instant::now();
    let mut driver = match Driver::spawn_for_steps(&plan.command, options, true) {
        Ok(driver) => driver,
        Err(error) => {
            let summary = plan.not_started(Some(error.cause().to_owned()));
            return Ok((summary, Response::default(), recorder));
        }
    };
    driver.set_tap(Watcher {
        recorder,
        began,
        written: Ok(()),
        room: plan.max_bytes,
        is_past_limit: false,
    });
    driver.limit = began.checked_add(Duration::from_millis(scenario.timeout_ms));
    let mut summary = plan.not_started(None);
    for (number, step) in (1..).zip(&scenario.steps) {
        if let Err(error) = step.perform(&mut driver, &mut Check::default()) {
            summary.timed_out = error.kind() == ErrorKind::TimedOut && driver.is_out_of_time();
            summary.failed_step = Some(step.failure(number, &error));
            break;
        } else if let Action::Capture(name) = &step.action {
            for (ending, text) in captures::texts(&mut driver)? {
                artifacts::write(&folder.join(format!("{number}-{name}.screen.{ending}")), text)?;
            }
        }
    }
    if let Err(error) = driver.wind_down(summary.failed_step.is_none()) {
        summary
            .failed_step
            .get_or_insert_with(|| format!("after the last step: {}", error.cause()));
    }
    summary.is_repainted = driver.is_repainted();
    let finished = driver.end();
    driver.swap_meter(meter);
    let watcher = driver.take_tap::<Watcher>();
    let Watcher { recorder, written, room, is_past_limit, .. } =
        *watcher.ok_or_else(|| io::Error::other("the recorder is lost"))?;
    (summary.stdout_bytes, summary.output_limit_exceeded) = (plan.max_bytes - room, is_past_limit);
    match finished {
        Ok(Finished { status, was_running, .. }) => {
            summary.was_ended = was_running;
            summary.note_exit(status, began.elapsed());
        }
        Err(error) if error.kind() == ErrorKind::Spawn => {
            summary = plan.not_started(Some(error.cause().to_owned()))
        }
        Err(error) => return Err(io::Error::other(error.cause().to_owned())),
    }
    written.map(|()| (summary, driver.response().clone(), recorder))
}

impl Watcher {
    fn note(&mut self, happening: Happening<'_>) {
        if self.written.is_ok() {
            self.written = self.recorder.write(self.began.elapsed(), &happening);
        }
    }
}

impl Tap for Watcher {
    fn output(&mut self, bytes: &[u8], _: &Meter, _: Instant) -> io::Result<()> {
        let kept = &bytes[..self.room.min(bytes.len() as u64) as usize];
        self.room -= kept.len() as u64;
        self.is_past_limit |= kept.len() < bytes.len();
        self.note(Happening::Output(kept));
        if self.is_past_limit { Err(io::Error::other("there is too much output")) } else { Ok(()) }
    }

    fn resized(&mut self, size: Size) {
        self.note(Happening::Resize(size));
    }

    fn typed(&mut self) {
        self.note(Happening::Key);
    }

    fn poll_interval(&self) -> Option<Duration> {
        None
    }

    fn poll(&mut self, _: &mut Vec<u8>) -> io::Result<Option<Size>> {
        Ok(None)
    }
}
