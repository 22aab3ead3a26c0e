//! Carries out one step.

use glasstty::screen::Position;
use serde_json::{Value, json};

use super::{Action, Step, Stored};
use crate::driver::{Driver, Error, Match, SnapshotForm};
use crate::meter::NO_OUTPUT;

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
        Action::ClickAt(button, at) => driver.click_with(*button, *at),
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
            (check.expected, check.actual) = (json!(sought.text), json!(driver.screen().title()));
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
            let cursor = driver.screen().cursor();
            check.actual = describe(cursor);
            let [found, expected] =
                [cursor, *wanted].map(|at| format!("{}:{}", at.row + 1, at.column + 1));
            driver
                .ensure(cursor == *wanted, format_args!("the cursor is at {found}, not {expected}"))
        }
        Action::AssertRunning => {
            check.expected = json!("running");
            driver.catch_up()?;
            let ending = driver.exit_status()?.map(|status| format!("exited ({status})"));
            check.actual = json!(ending.as_deref().unwrap_or("running"));
            driver.ensure(
                ending.is_none(),
                format_args!("the program has {}", ending.unwrap_or_default()),
            )
        }
        Action::AssertExited(code) => {
            check.expected = code.map_or(json!("exited"), Value::from);
            let status = driver.wait_for_exit()?;
            check.actual = status.code().map_or(json!(status.to_string()), Value::from);
            driver.ensure(!status.is_crash(), format_args!("the program crashed ({status})"))?;
            let holds = code.is_none() || status.code() == *code;
            driver.ensure(
                holds,
                format_args!("expected exit code {}, but got {status}", check.expected),
            )
        }
        Action::AssertStyle(sought, wanted) => {
            let query = &sought.query()?;
            check.expected = wanted.0.clone().into();
            driver.assert_shows(query)?;
            let first_misfit = |Match { styles, .. }| {
                styles
                    .into_iter()
                    .map(|style| wanted.fields_of(style))
                    .find(|fields| *fields != wanted.0)
            };
            let misfits: Option<Vec<_>> =
                driver.find(query)?.into_iter().map(first_misfit).collect();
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
            driver.catch_up()?;
            let violations =
                thresholds.breaches(driver.meter()).into_iter().map(|(reason, _)| reason);
            let violations = Vec::from_iter(
                (!driver.meter().has_had_output())
                    .then(|| NO_OUTPUT.into())
                    .into_iter()
                    .chain(violations),
            );
            check.actual = json!(violations);
            driver.ensure(violations.is_empty(), violations.join("; "))
        }
    }
}
