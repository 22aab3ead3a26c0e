//! Plays a flow's file from its launch to its result.

use std::io;
use std::time::Instant;

use super::Runner;
use super::evidence::{Concluded, Evidence};
use super::execution::Execution;
use super::file::Flow;
use super::fixture::FixtureCopy;
use super::run::Run;
use super::support::probe;
use super::video::Video;
use super::window::Window;
use crate::driver::{ErrorKind, SeenSnapshots};

pub(super) fn play(
    runner: &Runner,
    flow: &Flow,
    evidence: &Evidence,
    snapshots: &SeenSnapshots,
) -> io::Result<Run> {
    evidence.begin()?;
    let needed = probe(Some(flow)).into_iter().filter(|support| support.is_needed);
    let missing = needed.filter_map(|support| support.missing).next();
    evidence.conclude(
        match missing.map_or_else(|| flow.is_native.then(Window::open).transpose(), Err) {
            Ok(window) => launch(runner, flow, evidence, snapshots, window),
            Err(missing) => Concluded::blocked(missing),
        },
    )
}

fn launch(
    runner: &Runner,
    flow: &Flow,
    evidence: &Evidence,
    snapshots: &SeenSnapshots,
    window: Option<Window>,
) -> Concluded {
    let mut command = flow.command.clone();
    command.size = window.as_ref().and_then(Window::size).unwrap_or(command.size);
    let copy = flow.fixture.as_ref().map(|fixture| FixtureCopy::new(fixture, &mut command));
    let copy = match copy.transpose() {
        Ok(copy) => copy,
        Err(error) => {
            return Concluded::not_started(format_args!("the fixture cannot be copied: {error}"));
        }
    };
    // The video starts before the run does, and ends before the window is closed.
    let mut filming = Run::new();
    let video =
        window.as_ref().and_then(|window| Video::start(window.id(), evidence, &mut filming));
    let started =
        Execution::start_in(window, &command, Some(evidence), runner.max_transcript_bytes);
    let played = started.map(|mut execution| {
        execution.driver.set_update_snapshots(runner.updates_snapshots);
        execution.driver.limit = Instant::now().checked_add(runner.timeout);
        execution.driver.seen_snapshots = snapshots.clone();
        all_steps(&mut execution, runner, flow);
        execution
    });
    video.into_iter().for_each(|video| video.finish(evidence, &mut filming));
    let mut concluded = played.map_or_else(Concluded::not_started, |execution| execution.end().0);
    concluded.run.artifacts.video = filming.artifacts.video;
    concluded.run.observations.extend(filming.observations);
    copy.into_iter().for_each(|copy| copy.finish(&mut concluded.run));
    concluded
}

fn all_steps(execution: &mut Execution<'_>, runner: &Runner, flow: &Flow) {
    for step in &flow.steps {
        let error = execution.step(step).error;
        if execution.has_failed() {
            let has_timed_out = error.is_some_and(|error| error.kind() == ErrorKind::TimedOut);
            if has_timed_out && execution.driver.is_out_of_time() {
                execution.add_to_reason(&format!(
                    " (the whole run may take {} ms)",
                    runner.timeout.as_millis()
                ));
            }
            break;
        }
    }
    execution.wind_down();
}
