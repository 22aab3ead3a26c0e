//! Runs a flow from launch to result.

use std::io;
use std::time::{Duration, Instant};

use glasstty::screen::Options;

use super::Runner;
use super::evidence::Evidence;
use super::file::Flow;
use super::recorder::Recorder;
use super::run::{Assertion, Run, Status};
use super::support::probe;
use super::video::Video;
use super::watchers::Watchers;
use super::window::Window;
use crate::driver::{Driver, Error, ErrorKind, Finished, SeenSnapshots};
use crate::pty::REPAINTED;
use crate::script::{Action, Check, Step};

pub(super) fn run(
    runner: &Runner,
    flow: &Flow,
    evidence: &Evidence,
    snapshots: &SeenSnapshots,
) -> io::Result<Run> {
    evidence.begin(flow)?;
    let mut run = Run::new();
    let needed = probe(Some(flow)).into_iter().filter(|support| support.is_needed);
    let missing = needed.filter_map(|support| support.missing).next();
    match missing.map_or_else(|| flow.is_native.then(Window::open).transpose(), Err) {
        Ok(window) => launch(runner, flow, evidence, snapshots, window, &mut run)?,
        Err(missing) => run.block(missing),
    }
    evidence.conclude(&run)?;
    Ok(run)
}

fn launch(
    runner: &Runner,
    flow: &Flow,
    evidence: &Evidence,
    snapshots: &SeenSnapshots,
    window: Option<Window>,
    run: &mut Run,
) -> io::Result<()> {
    let mut command = flow.command.clone();
    command.size = window.as_ref().and_then(Window::size).unwrap_or(command.size);
    let video = window.as_ref().and_then(|window| Video::start(window.id(), evidence, run));
    let recorder = Recorder::new(evidence, command.size, runner.max_transcript_bytes)?;
    // A window answers the queries itself.
    let mut options = Options::XTERM;
    options.answers_queries = window.is_none();
    let mut driver = match Driver::spawn_for_steps(&command, options, false) {
        Ok(driver) => driver,
        Err(error) => {
            video.into_iter().for_each(|video| video.finish(evidence, run));
            run.fail(error.cause().to_owned());
            recorder.finish(run);
            return Ok(());
        }
    };
    driver.set_tap(Watchers { recorder, window });
    driver.set_update_snapshots(runner.updates_snapshots);
    driver.limit = Instant::now().checked_add(runner.timeout);
    driver.seen_snapshots = snapshots.clone();
    let mut execution = Execution { driver, evidence, run, timeout: runner.timeout };
    execution.all_steps(&flow.steps);
    let mut driver = execution.driver;

    video.into_iter().for_each(|video| video.finish(evidence, run));
    if driver.is_repainted()
        && let Some(watchers) = driver.tap::<Watchers>()
    {
        watchers.recorder.mark_cut(REPAINTED);
    }
    match driver.end() {
        Ok(Finished { status, fault: Some(fault), .. }) => match &run.reason {
            None => {
                run.failure_screen = driver.error(ErrorKind::Exited, &fault).context().to_owned();
                run.fail(fault);
            }
            Some(reason) if reason.contains(&status.to_string()) => {}
            Some(_) => run.observations.push(format!("Besides, {fault}.")),
        },
        Ok(_) => {}
        Err(error) => run.fail(error.cause().to_owned()),
    }
    if let Some(watchers) = driver.take_tap::<Watchers>() {
        watchers.recorder.finish(run);
    }
    Ok(())
}

struct Execution<'a> {
    driver: Driver,
    evidence: &'a Evidence,
    run: &'a mut Run,
    timeout: Duration,
}

impl Execution<'_> {
    fn all_steps(&mut self, steps: &[Step]) {
        for (number, step) in (1..).zip(steps) {
            if let Err(error) = self.step(number, step) {
                let is_late = error.kind() == ErrorKind::TimedOut && self.driver.is_out_of_time();
                let note = if is_late {
                    format!(" (the whole run may take {} ms)", self.timeout.as_millis())
                } else {
                    String::new()
                };
                self.run.fail(step.failure(number, &error) + &note);
                self.run.failure_screen = error.context().to_owned();
                break;
            }
        }
        let has_passed = self.run.status == Status::Passed;
        let caught_up = self.driver.wind_down(has_passed);
        if let Err(error) =
            caught_up.and(self.capture(if has_passed { "final" } else { "failure" }))
        {
            self.run.fail(error.cause().to_owned());
        }
        self.run.observations.extend(self.driver.take_observations());
        let meter = self.driver.last_meter();
        self.run.metrics = Some(meter.report());
        self.run.blink_cells = Some(meter.blink_cells());
    }

    fn step(&mut self, number: usize, step: &Step) -> Result<(), Error> {
        let mut check = Check::default();
        let result = step.perform(&mut self.driver, &mut check);
        let Check { expected, actual } = check;
        if !expected.is_null() {
            let assertion = Assertion {
                step: number,
                action: step.name,
                expected,
                actual,
                passed: result.is_ok(),
            };
            self.run.assertions.push(assertion);
        }
        match &step.action {
            Action::Capture(name) => {
                result.and_then(|()| self.capture(&format!("{number}-{name}")))
            }
            _ => result,
        }
    }

    /// The screen's files are written even if the window has gone.
    fn capture(&mut self, name: &str) -> Result<(), Error> {
        let is_idle = self.driver.last_meter().terminal().is_idle();
        let window = self.driver.tap().and_then(|watchers: &mut Watchers| watchers.window.as_mut());
        let picture = window.map(|window| window.picture(is_idle)).transpose();
        let (png, failure) = picture.map_or_else(|error| (None, Err(error)), |png| (png, Ok(())));
        let captured = self.evidence.capture(name, &mut self.driver, png);
        let listed = captured.map(|capture| self.run.artifacts.captures.push(capture));
        listed.and(failure).map_err(|error| self.driver.error(ErrorKind::Io, error))
    }
}
