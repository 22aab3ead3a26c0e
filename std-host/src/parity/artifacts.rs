//! The JSON artifacts, and the writing of files. An error names its file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::comparison::{Comparison, Run, Side, now};
use super::launch::SIDES;
use super::scenario::Scenario;
use crate::files::at;

pub(super) const RUN_SUMMARY: &str = "run-summary.json";

pub(super) fn run_summary(run: &Run) -> Value {
    let scenarios = run.comparisons.iter().map(|comparison| {
        json!({
            "scenarioId": comparison.scenario_id,
            "outcome": comparison.outcome,
            "baseVerdict": comparison.base.verdict,
            "fixedVerdict": comparison.fixed.verdict,
            "harnessPass": comparison.passes,
            "proves": comparison.proves,
            "doesNotProve": comparison.does_not_prove,
        })
    });
    json!({
        "generatedAt": now(),
        "overall": run.overall,
        "errors": run.errors,
        "scenarios": Value::from_iter(scenarios),
    })
}

pub(super) fn side_summary(scenario: &Scenario, name: &str, side: &Side) -> Value {
    json!({
        "scenarioId": scenario.id,
        "side": name,
        "command": side.command,
        "capture": side.capture,
        "answerQueries": scenario.answers_queries,
        "metrics": side.metrics,
        "flickerCells": side.flicker_cells,
        "blinkCells": side.blink_cells,
        "findings": side.explanation.findings,
        "notes": side.explanation.notes,
        "verdict": side.verdict,
        "reasons": side.reasons,
    })
}

pub(super) fn comparison(
    scenario: &Scenario,
    comparison: &Comparison,
    overridden: [bool; 2],
) -> Value {
    let Comparison { base, fixed, .. } = comparison;
    let delta = |(name, base, fixed): (&str, u64, u64)| {
        (name.to_owned(), json!(base as i64 - fixed as i64))
    };
    json!({
        "scenarioId": scenario.id,
        "description": scenario.description,
        "generatedAt": comparison.generated_at,
        "terminal": {"rows": scenario.size.rows, "columns": scenario.size.columns},
        "timeoutMs": scenario.timeout_ms,
        "compareParams": scenario.compare_params,
        "answerQueries": scenario.answers_queries,
        "ignoreSync": scenario.ignores_updates,
        "overridesApplied": {"base": overridden[0], "fixed": overridden[1]},
        "commands": {"base": base.command, "fixed": fixed.command},
        "sides": {"base": base, "fixed": fixed},
        "baseVerdict": base.verdict,
        "fixedVerdict": fixed.verdict,
        "deltas": Map::from_iter(comparison.counts().map(delta)),
        "outcome": comparison.outcome,
        "expectBaseFailure": scenario.expects_base_failure,
        "harnessPass": comparison.passes,
        "proves": scenario.proves,
        "doesNotProve": scenario.does_not_prove,
    })
}

/// Makes the folder, and removes an earlier run's files, so that none can be taken for this run's.
pub(super) fn prepare(folder: &Path, names: &[&str]) -> io::Result<()> {
    fs::create_dir_all(folder).map_err(at(folder))?;
    remove(folder, names)
}

/// Removes what the `capture` steps of an earlier run have written.
pub(super) fn remove_captures(folder: &Path) -> io::Result<()> {
    let names = fs::read_dir(folder)
        .map_err(at(folder))?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    names
        .filter(|name| crate::steps::captures::is_capture(name))
        .try_for_each(|name| remove(folder, &[&name]))
}

/// Removes the files of a scenario's folder that give a verdict. Its recordings stay.
pub(super) fn forget_verdict(folder: &Path) -> io::Result<()> {
    if !is_of_a_scenario(folder) {
        return Ok(());
    }
    SIDES.iter().try_for_each(|side| remove(&folder.join(side), &["summary.json"]))?;
    remove(folder, &["report.md", "comparison.json"])
}

/// The same for every scenario in `out` but these. An invalid file has no id to look for.
pub(super) fn forget_other_verdicts(out: &Path, kept: &[Comparison]) -> io::Result<()> {
    fs::read_dir(out).map_err(at(out))?.try_for_each(|entry| {
        let entry = entry.map_err(at(out))?;
        let is_kept = kept.iter().any(|comparison| entry.file_name() == *comparison.scenario_id);
        if is_kept { Ok(()) } else { forget_verdict(&entry.path()) }
    })
}

/// Whether a run has written this folder. Other folders may have files of the same names.
fn is_of_a_scenario(folder: &Path) -> bool {
    let text = fs::read(folder.join("comparison.json")).unwrap_or_default();
    let comparison: Value = serde_json::from_slice(&text).unwrap_or_default();
    comparison["harnessPass"].is_boolean()
        && comparison["scenarioId"].as_str().is_some_and(|id| folder.ends_with(id))
}

fn remove(folder: &Path, names: &[&str]) -> io::Result<()> {
    names.iter().map(|name| folder.join(name)).try_for_each(|file| match fs::remove_file(&file) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(at(&file)(error)),
        _ => Ok(()),
    })
}

pub(super) fn create(file: &Path) -> io::Result<BufWriter<File>> {
    File::create_new(file).map(BufWriter::new).map_err(at(file))
}

pub(super) fn write(file: &Path, content: impl Display) -> io::Result<()> {
    fs::write(file, content.to_string()).map_err(at(file))
}

pub(super) fn write_json(file: &Path, json: &Value) -> io::Result<()> {
    write(file, format_args!("{json:#}\n"))
}
