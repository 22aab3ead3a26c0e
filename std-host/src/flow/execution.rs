//! A program under test, from its start to its verdict, for a flow and for `glasstty drive`.

use std::io;

use glasstty::screen::Options;
use serde_json::Value;

use super::evidence::{Concluded, Evidence, RECORDING, TRANSCRIPT};
use super::journal::{Entry, Journal};
use super::run::{Answered, Assertion, Run, Status};
use super::window::Window;
use crate::driver::{Driver, Error, ErrorKind, Finished, HISTORY_ROWS};
use crate::pty::{self, Command, ExitStatus};
use crate::run::{Meter, Program, Recorder};
use crate::script::{Action, Check, Flicker, Step};
use crate::text::visible;

/// Call [`step`](Self::step) for each step, then [`wind_down`](Self::wind_down) and [`end`](Self::end).
pub(crate) struct Execution<'a> {
    pub(crate) driver: Driver,
    /// Without it, nothing of a step is kept once that has been answered.
    evidence: Option<&'a Evidence>,
    run: Run,
    journal: Journal,
    steps: usize,
    /// Whether the steps go on after a failure, as those of `drive` do.
    pub(crate) goes_on: bool,
}

/// What one step has come to.
pub(crate) struct Outcome {
    pub(crate) error: Option<Error>,
    /// Whether there is an error, but one that does not fail the run.
    pub(crate) is_only_an_answer: bool,
    /// What the step was asked for, or null.
    pub(crate) value: Value,
    /// Why a threshold on flicker has failed, or null.
    pub(crate) findings: Value,
    pub(crate) observations: Vec<String>,
}

impl<'a> Execution<'a> {
    /// Starts the program. Its output goes into the evidence, up to `max_bytes`.
    pub(crate) fn start(
        command: &Command,
        evidence: Option<&'a Evidence>,
        max_bytes: u64,
    ) -> Result<Self, pty::Error> {
        Self::start_in(None, command, evidence, max_bytes)
    }

    pub(super) fn start_in(
        window: Option<Window>,
        command: &Command,
        evidence: Option<&'a Evidence>,
        max_bytes: u64,
    ) -> Result<Self, pty::Error> {
        // A window answers the queries itself.
        let mut options = Options::XTERM;
        options.answers_queries = window.is_none();
        let meter = Meter::new(command.size, options, HISTORY_ROWS);
        let meter = meter.map_err(|error| pty::Error::Io(io::Error::other(error)))?;
        let session = command.spawn()?;
        let mut program = Program::new(meter, Recorder::default());
        if let Some(evidence) = evidence {
            let create = |name| evidence.create(name).map(Some).map_err(pty::Error::Io);
            program.recorder =
                Recorder::new(command.size, [create(TRANSCRIPT)?, None, create(RECORDING)?]);
            program.recorder.limit = Some(max_bytes);
        }
        program.observer = window.map(|window| Box::new(window) as _);
        program.start(session);
        let (driver, run, journal) = (Driver::for_steps(program), Run::new(), Journal::default());
        Ok(Self { driver, evidence, run, journal, steps: 0, goes_on: false })
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.run.status != Status::Passed
    }

    pub(crate) fn step(&mut self, step: &Step) -> Outcome {
        self.steps += 1;
        let (number, mut check) = (self.steps, Check::default());
        let mut result = step.perform(&mut self.driver, &mut check);
        let Check { expected, actual, value, flicker } = check;
        if self.evidence.is_some() {
            let (action, passed) = (step.name, result.is_ok());
            if !expected.is_null() {
                let check = (!step.is_checked).then_some(false);
                self.run.assertions.push(Assertion {
                    step: number,
                    action,
                    expected,
                    actual,
                    passed,
                    check,
                });
            } else if !value.is_null() {
                self.run.values.push(Answered { step: number, action, value: value.clone() });
            }
        }
        if let Action::Capture(name) = &step.action {
            result = result.and_then(|()| self.capture(&format!("{number}-{name}")));
        }
        let crash = self.crash();
        let has_crashed = crash.is_some();
        let error = result.err().or(crash);
        let failure =
            error.as_ref().filter(|error| has_crashed || step.is_failed_by(error, &self.driver));
        let is_only_an_answer = error.is_some() && failure.is_none();
        self.note(format!("Step {number}: {}", step.name), |entry| Entry {
            fields: step.fields.clone(),
            error: error.clone(),
            has_failed: failure.is_some(),
            value: value.clone(),
            ..entry
        });
        if let Some(error) = failure {
            self.fail(step.failure(number, error), error);
        }
        let findings = flicker.as_ref().map_or(Value::Null, |flicker| flicker.findings.clone());
        if failure.is_some() && self.journal.flicker.is_none() {
            self.journal.flicker = flicker;
        }
        Outcome {
            error,
            is_only_an_answer,
            value,
            findings,
            observations: self.take_observations(),
        }
    }

    /// Counts a step that could not be read as one that has failed.
    pub(crate) fn refuse(&mut self, problems: &str) -> Outcome {
        self.steps += 1;
        let (cause, more) = problems.split_once('\n').unwrap_or((problems, ""));
        let error = self.driver.error(ErrorKind::Invalid, cause).with_detail(more);
        self.note_failure(format!("Step {}", self.steps), &error);
        self.fail(format!("step {} is invalid: {cause}", self.steps), &error);
        Outcome {
            error: Some(error),
            is_only_an_answer: false,
            value: Value::Null,
            findings: Value::Null,
            observations: Vec::new(),
        }
    }

    /// Fails a run whose steps have not all come.
    pub(crate) fn cut_short(&mut self) {
        self.run.fail("the run was cut short by a signal, or because its client had gone".into());
    }

    /// After the last step: lets the program finish its frame, and keeps that and the metrics.
    pub(crate) fn wind_down(&mut self) {
        let is_final = self.goes_on || !self.has_failed();
        let caught_up = self.driver.wind_down(is_final);
        // The client of `drive` has been told of each step, so after them only the ending counts.
        let caught_up = if self.goes_on { Ok(()) } else { caught_up };
        match caught_up.and(self.capture(if is_final { "final" } else { "failure" })) {
            Ok(()) if is_final => self.note("After the last step".into(), |entry| entry),
            Ok(()) => {}
            Err(error) => {
                self.note_failure("After the last step".into(), &error);
                self.run.fail(error.cause().to_owned());
            }
        }
        self.take_observations();
        let meter = &self.driver.program.meter;
        self.journal.flicker = self.journal.flicker.take().or_else(|| Flicker::of(meter));
        self.run.metrics = Some(meter.report());
        self.run.blink_cells = Some(meter.blink_cells());
    }

    /// Ends the program. Returns the run, and the fault of the ending if it has one.
    pub(crate) fn end(mut self) -> (Concluded, Result<Option<Error>, pty::Error>) {
        let ended = self.driver.end().map(|Finished { status, fault, .. }| {
            let error = self.driver.error(ErrorKind::Exited, fault?);
            match &self.run.reason {
                None => {
                    self.note_failure("The program's ending".into(), &error);
                    self.run.failure_screen = error.context().to_owned();
                    self.run.fail(error.cause().to_owned());
                }
                Some(reason) if reason.contains(&status.to_string()) => {}
                Some(_) => self.run.observations.push(format!("Besides, {}.", error.cause())),
            }
            Some(error)
        });
        if let Err(error) = &ended {
            self.run.fail(visible(&error.to_string()));
        }
        self.run.artifacts.transcript = Some(TRANSCRIPT);
        self.run.artifacts.recording = Some(RECORDING);
        note_gaps(&self.driver.program.recorder, &mut self.run);
        let Self { run, journal, .. } = self;
        (Concluded { run, journal }, ended)
    }

    /// Adds to the reason of a run that has failed.
    pub(super) fn add_to_reason(&mut self, note: &str) {
        self.run.reason.iter_mut().for_each(|reason| *reason += note);
    }

    /// Where steps go on, a later one may yet ask for an exit code. But none can ask for a crash.
    fn crash(&mut self) -> Option<Error> {
        let status = self.driver.peek_status().ok()?.filter(ExitStatus::is_crash)?;
        let cause = format!("the program crashed ({status})");
        self.goes_on.then(|| self.driver.error(ErrorKind::Exited, cause))
    }

    fn fail(&mut self, reason: String, error: &Error) {
        if self.has_failed() {
            return;
        }
        self.run.fail(reason);
        self.run.failure_screen = error.context().to_owned();
        if self.goes_on
            && let Err(error) = self.capture("failure")
        {
            self.run.observations.push(format!("The failure was not captured: {}.", error.cause()));
        }
    }

    fn note(&mut self, title: String, complete: impl FnOnce(Entry) -> Entry) {
        if self.evidence.is_some() {
            self.journal.push(complete(Entry::new(title, &self.driver)));
        }
    }

    fn note_failure(&mut self, title: String, error: &Error) {
        self.note(title, |entry| Entry { error: Some(error.clone()), has_failed: true, ..entry });
    }

    /// Gives the driver's new observations, and adds them to the run's.
    fn take_observations(&mut self) -> Vec<String> {
        let observations = self.driver.take_observations();
        for observation in &observations {
            if !self.run.observations.contains(observation) {
                self.run.observations.push(observation.clone());
            }
        }
        observations
    }

    /// The screen's files are written even if the window has gone.
    fn capture(&mut self, name: &str) -> Result<(), Error> {
        let Some(evidence) = self.evidence else { return Ok(()) };
        let Program { meter, observer, .. } = &mut self.driver.program;
        let is_idle = meter.terminal().is_idle();
        let picture = observer.as_mut().map_or(Ok(None), |window| window.picture(is_idle));
        let (png, failure) = picture.map_or_else(|error| (None, Err(error)), |png| (png, Ok(())));
        let captured = evidence.capture(name, &mut self.driver, png);
        let mut listed = captured.map(|capture| self.run.artifacts.captures.push(capture));
        // The captures of `drive` are not known beforehand.
        if self.goes_on {
            listed = listed.and_then(|()| evidence.list_captures(&self.run.artifacts.captures));
        }
        listed.and(failure).map_err(|error| self.driver.error(ErrorKind::Io, error))
    }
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
