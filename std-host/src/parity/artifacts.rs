//! The JSON artifacts, and the writing of files. An error names its file.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::commands::SIDES;
use super::comparison::{Comparison, Run, Side, now};
use super::scenario::Scenario;
use crate::files::{at, create_new};
use crate::script::captures;

pub(super) const RUN_SUMMARY: &str = "run-summary.json";
const SCENARIO_FILES: [&str; 3] = ["comparison.json", "report.md", "timeline.svg"];
pub(super) const SIDE_FILES: [&str; 7] = [
    "raw.ansi",
    "stderr.txt",
    "recording.cast",
    "screen.txt",
    "screen.svg",
    "blinks.svg",
    "summary.json",
];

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

/// Makes the folder, and removes an earlier run's summary, so that it cannot be taken for this run's.
pub(super) fn prepare_run(out: &Path) -> io::Result<()> {
    fs::create_dir_all(out).map_err(at(out))?;
    let file = out.join(RUN_SUMMARY);
    // A run that is killed as it writes leaves an empty one.
    let is_ours = |text: Vec<u8>| {
        let summary: Value = serde_json::from_slice(&text).unwrap_or_default();
        text.is_empty() || (summary["overall"].is_string() && summary["scenarios"].is_array())
    };
    if fs::read(&file).map_or(true, is_ours) {
        remove(out, &[RUN_SUMMARY])
    } else {
        Err(not_ours(&file))
    }
}

/// Makes a scenario's folders, and removes an earlier run's files. Other files of those names are an error.
pub(super) fn prepare_scenario(folder: &Path) -> io::Result<()> {
    let [base, fixed] = SIDES.map(|side| folder.join(side));
    // These are the first files that a run writes, and no error removes them.
    let has_recordings = SIDE_FILES[..3].iter().all(|name| base.join(name).exists());
    let is_ours = has_recordings || is_of_a_scenario(folder);
    let places = [(folder, &SCENARIO_FILES[..]), (&fixed, &SIDE_FILES), (&base, &SIDE_FILES)];
    let mut files =
        places.iter().flat_map(|(place, names)| names.iter().map(|name| place.join(name)));
    if let Some(file) = files.find(|file| !is_ours && file.exists()) {
        return Err(not_ours(&file));
    }
    for (place, names) in places {
        fs::create_dir_all(place).map_err(at(place))?;
        if is_ours && place != folder {
            remove_captures(place)?;
        }
        remove(place, names)?;
    }
    Ok(())
}

fn not_ours(file: &Path) -> io::Error {
    let cause = "no earlier run has written this, so it is not replaced; choose another folder";
    at(file)(io::Error::new(io::ErrorKind::AlreadyExists, cause))
}

/// Removes what the `capture` steps of an earlier run have written: each time three files with a step's number.
fn remove_captures(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder).map_err(at(folder))? {
        let file = entry.map_err(at(folder))?.file_name().to_string_lossy().into_owned();
        let Some(name) = file.strip_suffix(".screen.txt") else { continue };
        let is_numbered =
            name.split_once('-').is_some_and(|(number, _)| number.parse::<u8>().is_ok());
        let files = captures::ENDINGS.map(|ending| format!("{name}.screen.{ending}"));
        if is_numbered && files.iter().all(|file| folder.join(file).exists()) {
            remove(folder, &files.each_ref().map(String::as_str))?;
        }
    }
    Ok(())
}

/// Removes the files of a scenario's folder that give a verdict. Its recordings stay.
pub(super) fn forget_verdict(folder: &Path) -> io::Result<()> {
    if !is_of_a_scenario(folder) {
        return Ok(());
    }
    SIDES.iter().try_for_each(|side| remove(&folder.join(side), &["summary.json"]))?;
    remove(folder, &["report.md", "comparison.json"])
}

/// Removes the verdict of every scenario in `out` but these. An invalid file has no id to look for.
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

pub(super) fn write(file: &Path, content: impl Display) -> io::Result<()> {
    create_new(file)?.write_all(content.to_string().as_bytes()).map_err(at(file))
}

pub(super) fn write_json(file: &Path, json: &Value) -> io::Result<()> {
    write(file, format_args!("{json:#}\n"))
}
