//! Captures one side of a scenario, streaming its output to disk, and judges it.

use std::io;
use std::path::Path;

use glasstty::screen::Options;

use super::commands::SIDES;
use super::comparison::{Side, Verdict};
use super::handshake::{self, NONCE_VARIABLE};
use super::scenario::Scenario;
use super::{Runner, artifacts, stepping};
use crate::driver::Driver;
use crate::files::{at, create_new};
use crate::pty::Command;
use crate::report::Svg;
use crate::run::{Capture, CaptureSummary, Mode, Program, ROWS_FOR_RESIZES, Recorder};
use crate::run::{Meter, NO_OUTPUT};
use crate::run::{NO_RESPONSE, Response};

/// Runs the base side, or if its result is given, the fixed side. Its files go into the scenario's folder.
pub(super) fn run(
    runner: &Runner,
    scenario: &Scenario,
    base: Option<&Side>,
    folder: &Path,
) -> io::Result<Side> {
    let index = usize::from(base.is_some());
    let folder = &folder.join(SIDES[index]);
    let [raw, stderr, cast, screen_text, picture, blinks, summary] =
        artifacts::SIDE_FILES.map(|name| folder.join(name));
    let files = [create_new(&raw)?, create_new(&stderr)?, create_new(&cast)?];
    let mut options = Options::XTERM;
    options.answers_queries = scenario.answers_queries;
    options.ignores_updates = scenario.ignores_updates;
    let history_rows = if scenario.steps.is_empty() { 0 } else { ROWS_FOR_RESIZES };
    let meter = Meter::new(scenario.size, options, history_rows).map_err(io::Error::other)?;
    let mut program = Program::new(meter, Recorder::new(scenario.size, files.map(Some)));
    program.max_bytes = runner.max_output_bytes;
    let mut driver = Driver::for_steps(program);

    let mode = scenario.commands[index].mode;
    let (argv, missing_script) = resolve(runner, &scenario.commands[index].argv)?;
    let nonce = (mode == Mode::Wrapped).then(handshake::new_nonce).transpose()?;
    let command = command(scenario, &argv, nonce.as_deref());
    let plan =
        Capture { command, mode, timeout_ms: Some(scenario.timeout_ms), input: &scenario.input };
    let has_no_pty = std::env::var("TUI_PARITY_NO_PTY").is_ok_and(|value| value == "1");
    let capture = if mode == Mode::Native && has_no_pty {
        Ok(plan.refused("TUI_PARITY_NO_PTY=1 is set"))
    } else if missing_script {
        // node would start and exit with 1, which would pass for a base side that shows the fault.
        Ok(plan.not_started(Some(format!("cannot run `node`: there is no script {}", argv[1]))))
    } else if scenario.steps.is_empty() {
        plan.run(&mut driver.program)
    } else {
        stepping::run(&mut driver, &plan, scenario, folder).or_else(|error| plan.summary_of(error))
    };
    let Program { meter, recorder, response, .. } = &mut driver.program;
    let mut capture = recorder.check().and(capture).map_err(at(folder))?;
    meter.finish().map_err(io::Error::other)?;
    if let Some(nonce) = nonce {
        let is_verified = handshake::is_in(&raw, &nonce).map_err(at(&raw))?;
        capture.tty.handshake = Some(if is_verified { "verified" } else { "missing" });
    }

    let metrics = meter.report();
    let breaches = if capture.spawned {
        scenario.thresholds.breaches(&metrics, Some(meter))
    } else {
        Vec::new()
    };
    // A scenario that waives the exit code does not mean a crash of the fixed side.
    let mut reasons = capture
        .failures(scenario.requires_exit_code_zero || (base.is_some() && capture.has_crashed));
    reasons.extend(breaches.iter().map(|breach| breach.reason.clone()));
    if let (Some(base), []) = (base, &reasons[..]) {
        reasons.extend(lack_of_output(scenario, base, meter, response));
        reasons.extend(lack_of_input(base, &capture));
    }
    let side = Side {
        command: argv,
        capture,
        metrics,
        blink_cells: meter.blink_cells(),
        explanation: meter.explanation(),
        screen: meter.screen().to_string(),
        verdict: if reasons.is_empty() { Verdict::Pass } else { Verdict::Fail },
        reasons,
        has_drawn: meter.has_drawn(),
        has_responded: response.has_output,
        exceeds_maximum: breaches.iter().any(|breach| breach.is_above_maximum),
    };
    artifacts::write(
        &screen_text,
        String::from_iter(side.screen.lines().flat_map(|line| [line, "\n"])),
    )?;
    artifacts::write(&picture, Svg::new(meter.screen()))?;
    artifacts::write(&blinks, meter.picture())?;
    artifacts::write_json(&summary, &artifacts::side_summary(scenario, SIDES[index], &side))?;
    Ok(side)
}

/// A blank screen does not flicker, but that is no fix.
fn lack_of_output(
    scenario: &Scenario,
    base: &Side,
    fixed: &Meter,
    response: &Response,
) -> Option<String> {
    let report = fixed.report();
    let has_less =
        base.has_drawn || (base.metrics.printable_chars > 0 && report.printable_chars == 0);
    if has_less && !fixed.has_drawn() {
        Some("no output: it prints no character to see, and the base side does".into())
    } else if !fixed.has_had_output && scenario.judges_output() {
        Some(NO_OUTPUT.into())
    } else if base.has_responded && !response.has_output {
        Some("no output: it is silent where the base side draws".into())
    } else {
        (response.is_missing() && scenario.judges_output()).then(|| NO_RESPONSE.into())
    }
}

/// A side that ends early is spared the input that shows the fault.
fn lack_of_input(base: &Side, fixed: &CaptureSummary) -> Option<String> {
    (fixed.unsent_steps > base.capture.unsent_steps)
        .then(|| "ended early: it did not get all the input that the base side got".into())
}

/// The words to run, and whether they name a script for node that is not there.
fn resolve(runner: &Runner, argv: &[String]) -> io::Result<(Vec<String>, bool)> {
    let is_script = |word: &str| {
        !word.starts_with('-') && [".js", ".mjs", ".cjs"].iter().any(|end| word.ends_with(end))
    };
    let (mut argv, mut missing_script) = (argv.to_vec(), false);
    match (&mut argv[..], &runner.glasstty) {
        ([program, ..], Some(glasstty)) if program == "glasstty" => {
            *program = glasstty.display().to_string()
        }
        ([program, script, ..], _) if program == "node" && is_script(script) => {
            let path = runner.script_root()?.join(&*script);
            *script = path.display().to_string();
            missing_script = !path.exists();
        }
        _ => {}
    }
    Ok((argv, missing_script))
}

fn command(scenario: &Scenario, argv: &[String], nonce: Option<&str>) -> Command {
    let mut command = Command::new(&argv[0]);
    command.args(&argv[1..]).size(scenario.size);
    for (name, value) in &scenario.env {
        command.env(name, value);
    }
    command.env("LINES", scenario.size.rows.to_string());
    command.env("COLUMNS", scenario.size.columns.to_string()).env("TUI_PARITY", "1");
    if let Some(nonce) = nonce {
        command.env(NONCE_VARIABLE, nonce);
    }
    command
}
