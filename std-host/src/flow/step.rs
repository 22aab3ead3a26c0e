//! Carries out one step.

use glasstty::screen::Position;
use serde_json::{Value, json};

use super::file::Action;
use crate::driver::{Driver, Error};
use crate::meter::NO_OUTPUT;

/// What an assertion wanted, and what it found. Null where there is nothing to say.
#[derive(Default)]
pub(super) struct Check {
    pub(super) expected: Value,
    pub(super) actual: Value,
}

/// A capture only catches up here; its files are the caller's to write.
pub(super) fn perform(
    driver: &mut Driver,
    action: &Action,
    check: &mut Check,
) -> Result<(), Error> {
    match action {
        Action::WaitForStable(settle) => driver.wait_for_stable(*settle),
        Action::WaitForText(text, settle) => {
            check.expected = json!(text);
            driver.wait_for_text(text)?;
            settle.map_or(Ok(()), |settle| driver.wait_for_stable(settle))
        }
        Action::SendText(text) => driver.send_text(text),
        Action::SendKeys(keys) => {
            keys.iter().try_for_each(|&(key, modifiers)| driver.press_key(key, modifiers))
        }
        Action::Paste(text) => driver.paste(text),
        Action::Click(at) => driver.click(*at),
        Action::Resize(size, settle) => {
            driver.resize(*size).and_then(|()| driver.wait_for_stable(*settle))
        }
        Action::Capture(_) => driver.catch_up(),
        Action::AssertText(text) => {
            check.expected = json!(text);
            driver.assert_text(text)
        }
        Action::AssertNotText(text) => {
            check.expected = json!(text);
            driver.assert_not_text(text)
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
        Action::AssertStyle(text, wanted) => {
            check.expected = wanted.0.clone().into();
            driver.assert_text(text)?;
            let first_misfit = |styles: Vec<_>| {
                styles
                    .into_iter()
                    .map(|style| wanted.fields_of(style))
                    .find(|fields| *fields != wanted.0)
            };
            let misfits: Option<Vec<_>> =
                driver.styles_of(text).into_iter().map(first_misfit).collect();
            let holds = misfits.is_none();
            check.actual =
                misfits.map_or(check.expected.clone(), |found| found.into_iter().next().into());
            driver.ensure(
                holds,
                format_args!("{text:?} has the style {}, not {}", check.actual, check.expected),
            )
        }
        Action::AssertMetrics(thresholds) => {
            check.expected = json!("within the thresholds");
            driver.catch_up()?;
            let report = driver.meter().report();
            let violations =
                thresholds.breaches(driver.meter()).into_iter().map(|(reason, _)| reason);
            let violations = Vec::from_iter(
                (report.bytes == 0).then(|| NO_OUTPUT.into()).into_iter().chain(violations),
            );
            check.actual = json!(violations);
            driver.ensure(violations.is_empty(), violations.join("; "))
        }
    }
}
