//! The JSON artifacts, and the writing of files. An error names its file.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::comparison::{Comparison, Run, Side, now};
use super::scenario::Scenario;
use crate::files::at;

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
