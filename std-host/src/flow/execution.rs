//! Runs a flow from launch to result.

use std::io;
use std::time::{Duration, Instant};

use glasstty::screen::Options;

use super::Runner;
use super::evidence::{Evidence, RECORDING, TRANSCRIPT};
use super::file::Flow;
use super::run::{Assertion, Run, Status};
use super::support::probe;
use super::video::Video;
use super::window::Window;
use crate::driver::{Driver, Error, ErrorKind, Finished, SeenSnapshots};
use crate::run::{Meter, Program, ROWS_FOR_RESIZES, Recorder};
use crate::script::{Action, Check, Step};
use crate::text::visible;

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
    let files = [Some(evidence.create(TRANSCRIPT)?), None, Some(evidence.create(RECORDING)?)];
    run.artifacts.transcript = Some(TRANSCRIPT);
    run.artifacts.recording = Some(RECORDING);
    // A window answers the queries itself.
    let mut options = Options::XTERM;
    options.answers_queries = window.is_none();
    let meter = Meter::new(command.size, options, ROWS_FOR_RESIZES).map_err(io::Error::other)?;
    let mut program = Program::new(meter, Recorder::new(command.size, files));
    program.recorder.limit = Some(runner.max_transcript_bytes);
    program.observer = window.map(|window| Box::new(window) as _);
    match command.spawn() {
        Ok(session) => program.start(session),
        Err(error) => {
            video.into_iter().for_each(|video| video.finish(evidence, run));
            run.fail(visible(&error.to_string()));
            return Ok(());
        }
    }
    let mut driver = Driver::for_steps(program);
    driver.set_update_snapshots(runner.updates_snapshots);
    driver.limit = Instant::now().checked_add(runner.timeout);
    driver.seen_snapshots = snapshots.clone();
    let mut execution = Execution { driver, evidence, run, timeout: runner.timeout };
    execution.all_steps(&flow.steps);
    let mut driver = execution.driver;

    video.into_iter().for_each(|video| video.finish(evidence, run));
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
        Err(error) => run.fail(visible(&error.to_string())),
    }
    note_gaps(&driver.program.recorder, run);
    Ok(())
}

/// Says what the transcript and the recording lack. That never changes the verdict.
fn note_gaps(recorder: &Recorder, run: &mut Run) {
    run.artifacts.transcript_truncated = recorder.is_truncated;
    if let Some(limit) = recorder.limit.filter(|_| recorder.is_truncated) {
        let note = format!("The transcript and the recording keep only the first {limit} bytes.");
        run.observations.push(note);
    }
    for (name, error) in [(TRANSCRIPT, &recorder.raw_error), (RECORDING, &recorder.cast_error)] {
        run.observations.extend(error.iter().map(|error| format!("{name} is incomplete: {error}")));
    }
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
        let meter = &self.driver.program.meter;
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
        let Program { meter, observer, .. } = &mut self.driver.program;
        let is_idle = meter.terminal().is_idle();
        let picture = observer.as_mut().map_or(Ok(None), |window| window.picture(is_idle));
        let (png, failure) = picture.map_or_else(|error| (None, Err(error)), |png| (png, Ok(())));
        let captured = self.evidence.capture(name, &mut self.driver, png);
        let listed = captured.map(|capture| self.run.artifacts.captures.push(capture));
        listed.and(failure).map_err(|error| self.driver.error(ErrorKind::Io, error))
    }
}
