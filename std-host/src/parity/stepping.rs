//! Captures a side by the scenario's steps, for a program that keeps running.

use std::path::Path;
use std::time::Duration;

use super::artifacts;
use super::scenario::Scenario;
use crate::driver::{Driver, ErrorKind, Finished};
use crate::pty::Error;
use crate::run::{Capture, CaptureSummary};
use crate::script::{Action, Check, captures};

/// Starts the driver's program, performs the steps, and ends it. The files of `capture` steps go into `folder`.
pub(super) fn run(
    driver: &mut Driver,
    plan: &Capture<'_>,
    scenario: &Scenario,
    folder: &Path,
) -> Result<CaptureSummary, Error> {
    driver.program.start(plan.command.spawn()?);
    driver.limit = driver.program.started.checked_add(Duration::from_millis(scenario.timeout_ms));
    let mut summary = plan.not_started(None);
    for (number, step) in (1..).zip(&scenario.steps) {
        if let Err(error) = step.perform(driver, &mut Check::default())
            && step.is_failed_by(&error, driver)
        {
            summary.timed_out = error.kind() == ErrorKind::TimedOut && driver.is_out_of_time();
            summary.failed_step = Some(step.failure(number, &error));
            break;
        } else if let Action::Capture(name) = &step.action {
            for (ending, text) in captures::texts(driver).map_err(Error::Io)? {
                let file = folder.join(format!("{number}-{name}.screen.{ending}"));
                artifacts::write(&file, text).map_err(Error::Io)?;
            }
        }
    }
    if let Err(error) = driver.wind_down(summary.failed_step.is_none()) {
        summary.failed_step.get_or_insert(format!("after the last step: {}", error.cause()));
    }
    let Finished { status, was_running, .. } = driver.end()?;
    summary.was_ended = was_running;
    summary.note_exit(&driver.program, status);
    Ok(summary)
}
