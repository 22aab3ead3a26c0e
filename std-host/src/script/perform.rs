//! Carries out one step.

use std::time::Duration;

use glasstty::screen::Position;
use serde_json::{Value, json};

use super::style::Wanted;
use super::{Action, Aim, Exit, Flicker, Step, Stored};
use crate::driver::{Driver, Error, ErrorKind, Query, SnapshotForm, styles};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);

/// What a step has come to, besides passing or failing. Null where there is nothing to say.
#[derive(Default)]
pub(crate) struct Check {
    /// What an assertion wanted.
    pub(crate) expected: Value,
    /// What it found.
    pub(crate) actual: Value,
    /// What a step such as `getCell` was asked for.
    pub(crate) value: Value,
    /// Why a threshold on flicker has failed.
    pub(crate) flicker: Option<Flicker>,
}

impl Step {
    /// A capture only catches up here; its files are the caller's to write.
    pub(crate) fn perform(&self, driver: &mut Driver, check: &mut Check) -> Result<(), Error> {
        driver.begin_step(self.timeout.unwrap_or(DEFAULT_TIMEOUT))?;
        let mut act = |driver: &mut Driver| {
            driver.holding(self.modifiers, |driver| perform(driver, self, check))
        };
        if self.is_checked { act(driver) } else { driver.only_asking(act) }
    }

    /// Tries a positive assertion: once, or until the step's own timeout.
    fn look<T>(
        &self,
        driver: &mut Driver,
        mut assertion: impl FnMut(&mut Driver) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.timeout.is_some() { driver.eventually(assertion) } else { assertion(driver) }
    }

    fn find(&self, driver: &mut Driver, aim: &Aim) -> Result<Position, Error> {
        match aim {
            Aim::At(at) => Ok(*at),
            Aim::On(sought) => {
                let query = &sought.query()?;
                self.look(driver, |driver| driver.locate(query))
            }
        }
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

fn perform(driver: &mut Driver, step: &Step, check: &mut Check) -> Result<(), Error> {
    match &step.action {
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
        Action::Click(button, aim) => {
            step.find(driver, aim).and_then(|at| driver.click(*button, at))
        }
        Action::Hover(aim) => step.find(driver, aim).and_then(|at| driver.hover(at)),
        Action::Scroll(notches, at) => driver.scroll(*notches, *at),
        Action::Drag(from, to) => driver.drag(*from, *to),
        Action::Focus(is_focused) => driver.focus(*is_focused),
        Action::Signal(name) => driver.signal(name),
        Action::ResetMetrics => driver.reset_metrics(),
        Action::Resize(size, settle) => driver.resize_and_settle(*size, *settle, step.timeout),
        Action::Capture(_) | Action::GetScreen => driver.catch_up(),
        Action::Fail(reason) => Err(driver.error(ErrorKind::Mismatch, reason)),
        Action::GetCell(at) => {
            let glyph = driver.cell(*at)?;
            let text = Some(glyph.to_string()).filter(|text| !text.is_empty());
            let text = ("text", text.as_deref().unwrap_or(" ").into());
            check.value = [text].into_iter().chain(styles::fields(glyph.style())).collect();
            Ok(())
        }
        Action::GetMetrics => {
            let meter = driver.measure()?;
            check.value = json!({"metrics": meter.report(), "blinkCells": meter.blink_cells()});
            Ok(())
        }
        Action::AssertText(sought) => {
            check.expected = json!(sought.text);
            let query = &sought.query()?;
            step.look(driver, |driver| driver.assert_shows(query))
        }
        Action::AssertNotText(sought) => {
            check.expected = json!(sought.text);
            driver.assert_lacks(sought.query()?)
        }
        Action::AssertTitle(sought) => {
            let query = &sought.query()?;
            let result = step.look(driver, |driver| driver.assert_title(query));
            check.expected = json!(sought.text);
            check.actual = json!(driver.last_screen().title());
            result
        }
        Action::AssertMode(mode, is_set) => {
            check.expected = json!({"mode": mode, "set": is_set});
            step.look(driver, |driver| driver.assert_mode(*mode, *is_set))
        }
        Action::AssertSnapshot(stored) => {
            check.expected = json!(stored.name);
            let form = &stored.form()?;
            step.look(driver, |driver| driver.assert_snapshot(&stored.file, form))
        }
        Action::AssertCursor(wanted) => {
            let describe = |at: Position| json!({"row": at.row + 1, "column": at.column + 1});
            check.expected = describe(*wanted);
            let result = step.look(driver, |driver| driver.assert_cursor(*wanted));
            check.actual = describe(driver.last_screen().cursor());
            result
        }
        Action::AssertClipboard { text, is_pattern } => {
            check.expected = json!(text);
            let result = step.look(driver, |driver| match is_pattern {
                true => driver.assert_clipboard_matches(text),
                false => driver.assert_clipboard(text),
            });
            check.actual = json!(driver.clipboard_start());
            result
        }
        Action::AssertRestored => {
            check.expected = json!("restored");
            let result = driver.assert_terminal_restored();
            check.actual = json!(driver.left_changed());
            result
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
            step.look(driver, |driver| assert_style(driver, query, wanted, check))
        }
        Action::AssertMetrics(thresholds) => {
            check.expected = json!("within the thresholds");
            driver.judge(thresholds, check)
        }
    }
}

fn assert_style(
    driver: &mut Driver,
    query: &Query,
    wanted: &Wanted,
    check: &mut Check,
) -> Result<(), Error> {
    let misfit = driver.misfit(query, |style| wanted.fields_of(style) == wanted.0)?;
    check.actual = misfit.map_or(wanted.0.clone(), |style| wanted.fields_of(style)).into();
    driver.ensure(
        misfit.is_none(),
        format_args!("{query} has the style {}, not {}", check.actual, check.expected),
    )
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
