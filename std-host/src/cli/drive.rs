//! `glasstty drive`.

use std::ffi::OsString;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::input::SizeFlags;
use super::{check_output, complain, exit_code};
use crate::driver::Driver;
use crate::pty::{self, Command, ExitStatus};
use crate::report::ScreenJson;
use crate::run::Outlet;
use crate::script::document::{self, MAX_BYTES};
use crate::script::{Check, Rules, Step, captures};

/// How long the program's output is read before the next look for a step, and the other way round.
const TURN: Duration = Duration::from_millis(1);

/// Run a command, take the steps of a UI test on standard input, and answer each with the screen
#[derive(Debug, clap::Args)]
#[command(
    after_help = r#"Each line is one step of a flow, and each answer is a line {passed, reason?, exit?, screen}.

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

    /// The command, with its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(Serialize)]
struct Answer<'a> {
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    observations: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit: Option<Value>,
    screen: ScreenJson<'a>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut command = Command::new(&args.command[0]);
    command.args(&args.command[1..]).size(args.size.or(None).unwrap_or_default());
    pty::catch_interrupts()?;
    let mut driver = Driver::spawn(&command)?;
    driver.is_judged_last = true;
    driver.set_update_snapshots(args.update_snapshots);
    let mut out = Outlet::new(io::stdout());
    let (lines, mut has_failed, mut is_heard) = (read_lines(), false, true);
    while is_heard && pty::caught_signal().is_none() {
        let line = match lines.recv_timeout(TURN) {
            Ok(line) => line?,
            Err(RecvTimeoutError::Disconnected) => break,
            // The program must not block on its output, or wait for an answer, while the client thinks.
            Err(RecvTimeoutError::Timeout) => {
                let _the_next_step_will_say_so = driver.read_for(TURN);
                continue;
            }
        };
        let reason = perform(&mut driver, &line).err();
        let exit = driver.peek_status()?;
        // A later step may yet ask for an exit code, but none can ask for a crash.
        let crash = exit
            .filter(ExitStatus::is_crash)
            .map(|status| format!("the program crashed ({status})"));
        let reason = reason.or(crash);
        has_failed |= reason.is_some();
        let answer = Answer {
            passed: reason.is_none(),
            reason,
            observations: driver.take_observations(),
            exit: exit.map(captures::exit_json),
            screen: ScreenJson::new(driver.last_screen(), None),
        };
        let written = write_answer(&mut out, &answer);
        is_heard = pty::caught_signal().is_some() || check_output(written)?;
    }
    let _the_exit_is_what_counts = driver.wind_down(true);
    let fault = driver.end()?.fault;
    // After a signal, standard error may be as blocked as standard output.
    if let Some(fault) = fault.as_ref().filter(|_| pty::caught_signal().is_none()) {
        complain(&anyhow::anyhow!("{fault}"));
    }
    Ok(exit_code((has_failed || fault.is_some() || !is_heard).into()))
}

/// It is written piece by piece, since a screen full of long links makes a very long line.
fn write_answer(out: impl Write, answer: &Answer<'_>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, answer)?;
    writeln!(out)?;
    out.flush()
}

fn perform(driver: &mut Driver, line: &[u8]) -> Result<(), String> {
    if line.len() as u64 > MAX_BYTES {
        return Err("the line is longer than 1 MiB".into());
    }
    let rules = Rules { fixed_size: None, find_snapshot: &|name| Ok(name.into()) };
    let step = document::read_bytes("step", line, |node| Step::read(&node, &rules));
    let result =
        step.map_err(|invalid| invalid.to_string())?.perform(driver, &mut Check::default());
    result.map_err(|error| error.without_screen())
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
