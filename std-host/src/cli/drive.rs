//! `glasstty drive`.

use std::ffi::OsString;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::input::SizeFlags;
use super::{check_output, exit_code};
use crate::flow::{Concluded, Evidence, Execution, Outcome, Plan, Runner};
use crate::pty::{self, Command};
use crate::report::ScreenJson;
use crate::run::Outlet;
use crate::script::document::{self, MAX_BYTES};
use crate::script::{Rules, Step, captures};

/// How long the program's output is read before the next look for a step, and the other way round.
const TURN: Duration = Duration::from_millis(1);

/// Run a command, take the steps of a UI test on standard input, and answer each with the screen
#[derive(Debug, clap::Args)]
#[command(
    after_help = r#"Each line is one step of a flow, and each answer is a line {passed, reason?, value?, exit?, screen}.
A step with "check": false only asks, and does not fail the run.

Example:
  echo '{"action": "waitForText", "text": "VIM"}' | glasstty drive -- vim

Exit code: 0; 1 if a step failed or the command ended badly; 2 for a usage error or a command that cannot start."#
)]
pub(super) struct Args {
    #[command(flatten)]
    size: SizeFlags,

    /// Write each snapshot that is missing or differs, and let it pass
    #[arg(long)]
    update_snapshots: bool,

    /// Keep the evidence of a flow there, with report.html; it must not hold an earlier run
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Replace the files that an earlier run's result.json lists, and no other
    #[arg(long, requires = "out")]
    replace: bool,

    /// Set a variable for the command, even one that it does not inherit, such as TERM or CI
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_variable)]
    env: Vec<(String, String)>,

    /// The command, with its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(Serialize)]
struct Answer<'a> {
    passed: bool,
    /// False if the step has not passed, but has only asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Value::is_null")]
    value: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    findings: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    observations: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit: Option<Value>,
    screen: ScreenJson<'a>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut command = Command::new(&args.command[0]);
    command.args(&args.command[1..]).size(args.size.or(None).unwrap_or_default());
    args.env.iter().for_each(|(name, value)| _ = command.env(name, value));
    pty::catch_interrupts()?;
    let open = |out: &PathBuf| {
        let plan = Plan { name: args.command[0].to_string_lossy().into(), ..Plan::default() };
        let evidence = Evidence::check(out, plan, args.replace)?.open()?;
        evidence.begin().map(|()| evidence)
    };
    let evidence = args.out.as_ref().map(open).transpose()?;
    let conclude =
        |concluded| evidence.as_ref().map(|evidence| evidence.conclude(concluded)).transpose();
    let mut execution = Execution::start(&command, evidence.as_ref(), Runner::MAX_TRANSCRIPT_BYTES)
        .inspect_err(|error| _ = conclude(Concluded::not_started(error)))?;
    execution.goes_on = true;
    execution.driver.set_update_snapshots(args.update_snapshots);
    let is_heard = answer_steps(&mut execution)?;
    if !is_heard || pty::caught_signal().is_some() {
        execution.cut_short();
    }
    execution.wind_down();
    let (concluded, fault) = execution.end();
    let has_failed = concluded.run.reason.is_some();
    conclude(concluded)?;
    // After a signal, standard error may be as blocked as standard output.
    if let Some(fault) = fault?.filter(|_| pty::caught_signal().is_none()) {
        let _nowhere_to_say_so = writeln!(io::stderr(), "glasstty: {fault}");
    }
    Ok(exit_code(has_failed.into()))
}

/// Goes on until the input ends or a signal comes. Returns false if the client has stopped reading.
fn answer_steps(execution: &mut Execution<'_>) -> anyhow::Result<bool> {
    let (lines, mut out) = (read_lines(), Outlet::new(io::stdout()));
    while pty::caught_signal().is_none() {
        let line = match lines.recv_timeout(TURN) {
            Ok(line) => line?,
            Err(RecvTimeoutError::Disconnected) => break,
            // The program must not block on its output, or wait for an answer, while the client thinks.
            Err(RecvTimeoutError::Timeout) => {
                let _the_next_step_will_say_so = execution.driver.read_for(TURN);
                continue;
            }
        };
        let Outcome { error, value, findings, observations, is_only_an_answer } =
            match read_step(&line) {
                Ok(step) => execution.step(&step),
                Err(problems) => execution.refuse(&problems),
            };
        let answer = Answer {
            passed: error.is_none(),
            check: is_only_an_answer.then_some(false),
            reason: error.map(|error| error.without_screen()),
            value,
            findings,
            observations,
            exit: execution.driver.peek_status()?.map(captures::exit_json),
            screen: ScreenJson::new(execution.driver.last_screen(), None),
        };
        let written = write_answer(&mut out, &answer);
        if pty::caught_signal().is_none() && !check_output(written)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn parse_variable(argument: &str) -> Result<(String, String), &'static str> {
    let pair = argument.split_once('=').filter(|(name, _)| !name.is_empty());
    pair.map(|(name, value)| (name.into(), value.into())).ok_or("it must be NAME=VALUE")
}

/// It is written piece by piece, since a screen full of long links makes a very long line.
fn write_answer(out: impl Write, answer: &Answer<'_>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, answer)?;
    writeln!(out)?;
    out.flush()
}

fn read_step(line: &[u8]) -> Result<Step, String> {
    if line.len() as u64 > MAX_BYTES {
        return Err("the line is longer than 1 MiB".into());
    }
    let rules = Rules { fixed_size: None, find_snapshot: &|name| Ok(name.into()) };
    let step = document::read_bytes("step", line, |node| Step::read(&node, &rules));
    step.map_err(|invalid| invalid.to_string())
}

/// The lines of standard input that are not blank. Of one that is too long, only the start is kept.
fn read_lines() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, lines) = mpsc::sync_channel(0);
    let next_line = || -> io::Result<Vec<u8>> {
        let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
        (&mut stdin).take(MAX_BYTES + 1).read_until(b'\n', &mut line)?;
        if line.len() as u64 > MAX_BYTES && !line.ends_with(b"\n") {
            stdin.skip_until(b'\n')?;
        }
        Ok(line)
    };
    thread::spawn(move || {
        let all = std::iter::repeat_with(next_line)
            .take_while(|line| !line.as_ref().is_ok_and(Vec::is_empty));
        all.filter(|line| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()))
            .try_for_each(|line| sender.send(line).ok())
    });
    lines
}
