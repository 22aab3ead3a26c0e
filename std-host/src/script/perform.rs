//! Carries out one step.

use glasstty::screen::Position;
use serde_json::{Value, json};

use super::{Action, Exit, Step, Stored};
use crate::driver::{Driver, Error, Match, SnapshotForm};
use crate::run::{NO_OUTPUT, NO_RESPONSE};

/// What an assertion wanted, and what it found. Null where there is nothing to say.
#[derive(Default)]
pub(crate) struct Check {
    pub(crate) expected: Value,
    pub(crate) actual: Value,
}

impl Step {
    /// A capture only catches up here; its files are the caller's to write.
    pub(crate) fn perform(&self, driver: &mut Driver, check: &mut Check) -> Result<(), Error> {
        driver.begin_step(self.timeout)?;
        perform(driver, &self.action, check)
    }
}

impl Stored {
    fn form(&self) -> Result<SnapshotForm, Error> {
        let form =
            if self.has_styles { SnapshotForm::new().with_styles() } else { SnapshotForm::new() };
        let form = self.region.into_iter().fold(form, SnapshotForm::within);
        self.masks.iter().try_fold(form, |form, mask| form.masking(mask))
    }
}

fn perform(driver: &mut Driver, action: &Action, check: &mut Check) -> Result<(), Error> {
    match action {
        Action::WaitForStable(settle) => driver.wait_for_stable(*settle),
        Action::WaitForText(sought, settle) => {
            check.expected = json!(sought.text);
            driver.wait_for(sought.query()?)?;
            settle.map_or(Ok(()), |settle| driver.wait_for_stable(settle))
        }
        Action::WaitForNoText(sought) => {
            check.expected = json!(sought.text);
            driver.wait_for_no(sought.query()?)
        }
        Action::Wait(time) => driver.run_for(*time),
        Action::SendText(text) => driver.send_text(text),
        Action::SendKeys(keys) => {
            keys.iter().try_for_each(|&(key, modifiers)| driver.press_key(key, modifiers))
        }
        Action::Paste(text) => driver.paste(text),
        Action::SendBytes(bytes) => driver.send_bytes(bytes),
        Action::ClickAt(button, at) => driver.click(*button, *at),
        Action::ClickOn(button, sought) => driver.click_on(*button, sought.query()?),
        Action::Scroll(notches, at) => driver.scroll(*notches, *at),
        Action::Drag(from, to) => driver.drag(*from, *to),
        Action::Focus(is_focused) => driver.focus(*is_focused),
        Action::Signal(name) => driver.signal(name),
        Action::ResetMetrics => driver.reset_metrics(),
        Action::Resize(size, settle) => {
            driver.resize(*size).and_then(|()| driver.wait_for_stable(*settle))
        }
        Action::Capture(_) => driver.catch_up(),
        Action::AssertText(sought) => {
            check.expected = json!(sought.text);
            driver.assert_shows(sought.query()?)
        }
        Action::AssertNotText(sought) => {
            check.expected = json!(sought.text);
            driver.assert_lacks(sought.query()?)
        }
        Action::AssertTitle(sought) => {
            let result = driver.assert_title(sought.query()?);
            check.expected = json!(sought.text);
            check.actual = json!(driver.last_screen().title());
            result
        }
        Action::AssertMode(mode, is_set) => {
            check.expected = json!({"mode": mode, "set": is_set});
            driver.assert_mode(*mode, *is_set)
        }
        Action::AssertSnapshot(stored) => {
            check.expected = json!(stored.name);
            driver.assert_snapshot(&stored.file, &stored.form()?)
        }
        Action::AssertCursor(wanted) => {
            let describe = |at: Position| json!({"row": at.row + 1, "column": at.column + 1});
            check.expected = describe(*wanted);
            driver.catch_up()?;
            let cursor = driver.last_screen().cursor();
            check.actual = describe(cursor);
            let [found, expected] =
                [cursor, *wanted].map(|at| format!("{}:{}", at.row + 1, at.column + 1));
            driver
                .ensure(cursor == *wanted, format_args!("the cursor is at {found}, not {expected}"))
        }
        Action::AssertRunning => {
            check.expected = json!("running");
            driver.catch_up()?;
            let ending = driver.peek_status()?.map(|status| format!("exited ({status})"));
            check.actual = json!(ending.as_deref().unwrap_or("running"));
            driver.ensure(
                ending.is_none(),
                format_args!("the program has {}", ending.unwrap_or_default()),
            )
        }
        Action::AssertExited(exit) => assert_exited(driver, exit, check),
        Action::AssertStyle(sought, wanted) => {
            let asks_for_concealed = wanted.0.get("hidden") == Some(&Value::Bool(true));
            let query = sought.query()?;
            let query = &if asks_for_concealed { query.including_concealed() } else { query };
            check.expected = wanted.0.clone().into();
            let first_misfit = |Match { styles, .. }| {
                styles
                    .into_iter()
                    .map(|style| wanted.fields_of(style))
                    .find(|fields| *fields != wanted.0)
            };
            let misfits: Option<Vec<_>> =
                driver.find_shown(query)?.into_iter().map(first_misfit).collect();
            let holds = misfits.is_none();
            check.actual =
                misfits.map_or(check.expected.clone(), |found| found.into_iter().next().into());
            driver.ensure(
                holds,
                format_args!("{query} has the style {}, not {}", check.actual, check.expected),
            )
        }
        Action::AssertMetrics(thresholds) => {
            check.expected = json!("within the thresholds");
            thresholds.note.into_iter().for_each(|note| driver.observe(note.into()));
            driver.catch_up_to_measure()?;
            let meter = &driver.program.meter;
            let silence = match meter.has_had_output {
                true => driver.program.response.is_missing().then_some(NO_RESPONSE),
                false => Some(NO_OUTPUT),
            };
            let breaches = thresholds.breaches(&meter.report(), Some(meter));
            let breaches = breaches.into_iter().map(|breach| breach.reason);
            let violations = Vec::from_iter(silence.map(String::from).into_iter().chain(breaches));
            check.actual = json!(violations);
            driver.ensure(violations.is_empty(), violations.join("; "))
        }
    }
}

fn assert_exited(driver: &mut Driver, exit: &Exit, check: &mut Check) -> Result<(), Error> {
    check.expected = match exit {
        Exit::Fine => json!("exited"),
        Exit::Code(code) => json!(code),
        Exit::Signal(name) => json!(format!("killed by {name}")),
    };
    let status = driver.wait_for_status()?;
    check.actual = status.code().map_or(json!(status.to_string()), Value::from);
    let wanted = match exit {
        Exit::Fine => return driver.ensure_ended_well(status),
        Exit::Code(code) => format!("exit code {code}"),
        Exit::Signal(name) => format!("a death by {name}"),
    };
    let _is_checked_below = driver.wait_for_exit()?;
    driver
        .ensure(check.actual == check.expected, format_args!("expected {wanted}, but got {status}"))
}
