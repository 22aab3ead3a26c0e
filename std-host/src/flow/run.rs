//! Runs a flow from launch to result.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glasstty::screen::Size;

use super::Runner;
use super::evidence::{Evidence, RESULT};
use super::file::{Action, Flow, Step};
use super::outcome::{Assertion, Outcome, Status, Support};
use super::recorder::Recorder;
use super::step::{self, Check};
use super::video::{self, Video};
use super::window::{self, Window};
use crate::driver::{Driver, Error, ErrorKind, Tap};
use crate::pty;

pub(super) fn probe(flow: Option<&Flow>) -> Vec<Support> {
    let is_native = flow.is_some_and(|flow| flow.is_native);
    let support = |name, is_needed, missing| Support { name, is_needed, missing };
    let no_pty = pty::check_available()
        .err()
        .map(|error| (error.to_string(), "Run where PTYs are available.".into()));
    let mut supports = vec![support("pty", flow.is_some(), no_pty)];
    // Connecting to a display can be slow, and a flow in a PTY has no use for one.
    if flow.is_none() || is_native {
        supports.push(support("native-terminal", is_native, window::missing()));
        supports.push(support("video", false, video::missing()));
    }
    supports.extend(flow.and_then(|flow| flow.installed_program.as_ref()).map(|program| {
        let missing = (
            format!("`{program}` is not installed"),
            format!("Install {program}, or put it in PATH."),
        );
        support("program", true, which::which(program).is_err().then_some(missing))
    }));
    supports
}

pub(super) fn run(runner: &Runner, flow: &Flow, out: &Path) -> io::Result<Outcome> {
    let (evidence, mut outcome) = (Evidence::open(out)?, Outcome::new());
    let needed = probe(Some(flow)).into_iter().filter(|support| support.is_needed);
    let missing = needed.filter_map(|support| support.missing).next();
    match missing.map_or_else(|| flow.is_native.then(Window::open).transpose(), Err) {
        Ok(window) => launch(runner, flow, &evidence, window, &mut outcome)?,
        Err(missing) => outcome.block(missing),
    }
    evidence.write(RESULT, format!("{}\n", serde_json::to_string_pretty(&outcome)?).as_bytes())?;
    Ok(outcome)
}

fn launch(
    runner: &Runner,
    flow: &Flow,
    evidence: &Evidence,
    window: Option<Window>,
    outcome: &mut Outcome,
) -> io::Result<()> {
    let mut command = flow.command.clone();
    command.size = window.as_ref().and_then(Window::size).unwrap_or(command.size);
    let video = window.as_ref().and_then(|window| Video::start(window.id(), evidence, outcome));
    let recorder = Recorder::new(evidence, command.size, runner.max_transcript_bytes)?;
    let watchers = Watchers(Arc::new(Mutex::new((Some(recorder), window))));
    let driver = match Driver::spawn_tapped(&command, Box::new(watchers.clone())) {
        Ok(driver) => {
            let deadline = Instant::now().checked_add(runner.timeout);
            let mut run = Run {
                driver,
                evidence,
                watchers: &watchers,
                outcome,
                deadline,
                timeout: runner.timeout,
            };
            run.all_steps(&flow.steps);
            Ok(run.driver)
        }
        Err(error) => Err(error),
    };
    video.into_iter().for_each(|video| video.finish(evidence, outcome));
    if let Err(error) = driver.and_then(Driver::finish) {
        outcome.fail(error.cause().to_owned());
    }
    watchers.lock().0.take().into_iter().for_each(|recorder| recorder.finish(outcome));
    Ok(())
}

struct Run<'a> {
    driver: Driver,
    evidence: &'a Evidence,
    watchers: &'a Watchers,
    outcome: &'a mut Outcome,
    deadline: Option<Instant>,
    timeout: Duration,
}

impl Run<'_> {
    fn all_steps(&mut self, steps: &[Step]) {
        for (number, step) in (1..).zip(steps) {
            if let Err(error) = self.step(number, step) {
                let is_late = error.kind() == ErrorKind::TimedOut && self.is_out_of_time();
                let note = if is_late {
                    format!(" (the whole run may take {} ms)", self.timeout.as_millis())
                } else {
                    String::new()
                };
                self.outcome.fail(format!(
                    "step {number} ({}) failed: {}{note}",
                    step.name,
                    error.cause()
                ));
                self.outcome.failure_screen = error.context().to_owned();
                break;
            }
        }
        let has_passed = self.outcome.status == Status::Passed;
        let caught_up = if has_passed { self.driver.catch_up() } else { Ok(()) };
        if let Err(error) =
            caught_up.and(self.capture(if has_passed { "final" } else { "failure" }))
        {
            self.outcome.fail(error.cause().to_owned());
        }
        let meter = self.driver.meter();
        (self.outcome.metrics, self.outcome.flicker_cells) =
            (Some(meter.report()), Some(meter.flicker_cells()));
    }

    fn step(&mut self, number: usize, step: &Step) -> Result<(), Error> {
        if self.is_out_of_time() {
            return Err(self.driver.error(ErrorKind::TimedOut, "timed out before it began"));
        }
        self.driver.set_timeout(step.timeout);
        self.driver.limit = self.deadline.into_iter().chain([Instant::now() + step.timeout]).min();
        let mut check = Check::default();
        let result = step::perform(&mut self.driver, &step.action, &mut check);
        let Check { expected, actual } = check;
        if !expected.is_null() {
            let assertion = Assertion {
                step: number,
                action: step.name,
                expected,
                actual,
                passed: result.is_ok(),
            };
            self.outcome.assertions.push(assertion);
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
        let is_idle = self.driver.meter().terminal().is_idle();
        let picture =
            self.watchers.lock().1.as_mut().map(|window| window.picture(is_idle)).transpose();
        let (png, failure) = picture.map_or_else(|error| (None, Err(error)), |png| (png, Ok(())));
        let captured = self.evidence.capture(name, &mut self.driver, png);
        let listed = captured.map(|capture| self.outcome.artifacts.captures.push(capture));
        listed.and(failure).map_err(|error| self.driver.error(ErrorKind::Io, error))
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= Instant::now())
    }
}

/// The recorder and the window, which the driver feeds and the run consults.
#[derive(Clone)]
struct Watchers(Arc<Mutex<(Option<Recorder>, Option<Window>)>>);

impl Watchers {
    fn lock(&self) -> MutexGuard<'_, (Option<Recorder>, Option<Window>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tap for Watchers {
    fn output(&mut self, bytes: &[u8], deadline: Instant) -> io::Result<()> {
        let (recorder, window) = &mut *self.lock();
        recorder.iter_mut().for_each(|recorder| recorder.output(bytes));
        window.as_mut().map_or(Ok(()), |window| window.show(bytes, deadline))
    }

    fn resized(&mut self, size: Size) {
        self.lock().0.iter_mut().for_each(|recorder| recorder.resized(size));
    }

    fn poll_interval(&self) -> Option<Duration> {
        self.lock().1.as_ref().map(|_| window::POLL_INTERVAL)
    }

    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>> {
        self.lock()
            .1
            .as_mut()
            .map_or(Ok(None), |window| window.take_input(typed).map(|()| window.size()))
    }
}
