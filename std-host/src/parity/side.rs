//! Captures one side of a scenario, streaming its output to disk, and judges it.

use std::io;
use std::path::Path;

use glasstty::screen::Options;

use super::commands::SIDES;
use super::comparison::{Side, Verdict};
use super::handshake::{Challenge, NONCE_VARIABLE};
use super::recorder::Recorder;
use super::scenario::Scenario;
use super::{Runner, artifacts, stepping};
use crate::files::at;
use crate::pty::Command;
use crate::report::Svg;
use crate::run::{Capture, CaptureSummary, Happening, Mode};
use crate::run::{Meter, NO_OUTPUT};
use crate::run::{NO_RESPONSE, Response};

pub(super) const FILES: [&str; 7] = [
    "raw.ansi",
    "stderr.txt",
    "recording.cast",
    "screen.txt",
    "screen.svg",
    "blinks.svg",
    "summary.json",
];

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
        FILES.map(|name| folder.join(name));
    let mut recorder = Recorder::new([&raw, &stderr, &cast], scenario.size)?;
    let mut options = Options::XTERM;
    options.answers_queries = scenario.answers_queries;
    options.ignores_updates = scenario.ignores_updates;
    let mut meter = Meter::new(scenario.size, options, 0).map_err(io::Error::other)?.explaining();

    let mode = scenario.commands[index].mode;
    let (argv, missing_script) = resolve(runner, &scenario.commands[index].argv)?;
    let mut challenge = (mode == Mode::Wrapped).then(Challenge::new).transpose()?;
    let mut plan = Capture::new(command(scenario, &argv, challenge.as_ref()));
    plan.timeout_ms(scenario.timeout_ms);
    (plan.mode, plan.input, plan.max_bytes) =
        (mode, scenario.input.clone(), runner.max_output_bytes);

    let mut response = Response::default();
    let mut capture = if mode == Mode::Native
        && std::env::var("TUI_PARITY_NO_PTY").is_ok_and(|value| value == "1")
    {
        plan.refused("TUI_PARITY_NO_PTY=1 is set")
    } else if missing_script {
        // node would start and exit with 1, which would pass for a base side that shows the fault.
        plan.not_started(Some(format!("cannot run `node`: there is no script {}", argv[1])))
    } else if !scenario.steps.is_empty() {
        let capture;
        (capture, response, recorder) =
            stepping::run(&plan, scenario, options, &mut meter, recorder, folder)
                .map_err(at(folder))?;
        capture
    } else {
        let captured = plan.run(&mut meter, None, |time, happening, _| {
            if let Happening::Output(bytes) = happening {
                challenge.iter_mut().for_each(|challenge| challenge.watch(bytes));
                response.note_output(bytes);
            } else if let Happening::Key = happening {
                response.note_input(&[]);
            }
            recorder.write(time, &happening)
        });
        captured.map_err(at(folder))?
    };
    recorder.finish(&capture).map_err(at(folder))?;
    meter.finish().map_err(io::Error::other)?;
    capture.tty.handshake =
        challenge.map(|challenge| if challenge.is_met { "verified" } else { "missing" });

    let metrics = meter.report();
    let explainer = meter.explainer.as_ref().expect("the meter explains");
    let breaches = if capture.spawned {
        scenario.thresholds.breaches(&metrics, Some(&meter))
    } else {
        Vec::new()
    };
    // A scenario that waives the exit code does not mean a crash of the fixed side.
    let mut reasons = capture
        .failures(scenario.requires_exit_code_zero || (base.is_some() && capture.has_crashed));
    reasons.extend(breaches.iter().map(|breach| breach.reason.clone()));
    if let (Some(base), []) = (base, &reasons[..]) {
        reasons.extend(lack_of_output(scenario, base, &meter, &response));
        reasons.extend(lack_of_input(base, &capture));
    }
    let side = Side {
        command: argv,
        capture,
        metrics,
        blink_cells: meter.blink_cells(),
        explanation: explainer.explanation(),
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
    artifacts::write(&blinks, explainer.picture(meter.screen()))?;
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
            (*script, missing_script) = (path.display().to_string(), !path.exists());
        }
        _ => {}
    }
    Ok((argv, missing_script))
}

fn command(scenario: &Scenario, argv: &[String], challenge: Option<&Challenge>) -> Command {
    let mut command = Command::new(&argv[0]);
    command.args(&argv[1..]).size(scenario.size);
    for (name, value) in &scenario.env {
        command.env(name, value);
    }
    command.env("LINES", scenario.size.rows.to_string());
    command.env("COLUMNS", scenario.size.columns.to_string()).env("TUI_PARITY", "1");
    if let Some(challenge) = challenge {
        command.env(NONCE_VARIABLE, &challenge.nonce);
    }
    command
}
