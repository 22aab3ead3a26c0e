//! `glasstty flow`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use crate::flow::{Error, Missing, Runner, Status, Support};
use crate::{pty, visible};

use super::{UNUSABLE, check_output, exit_code, warn};

const BLOCKED: u8 = 3;

/// Drive a terminal program through the steps of a JSON file, and keep the evidence
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  glasstty flow examples/flows/frames.flow.json --out target/frames

Exit code: 0 passed; 1 failed; 2 for a usage error or an invalid flow; 3 if this machine lacks something.")]
pub(super) struct Args {
    /// The flow
    #[arg(required_unless_present = "probe")]
    file: Option<PathBuf>,

    /// Where the evidence goes; it must not hold an earlier run
    #[arg(long, value_name = "DIR", required_unless_present = "probe")]
    out: Option<PathBuf>,

    /// The project's folder: by default a flow starts only programs in it
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,

    /// Admit any program of this name, a shell too
    #[arg(long, value_name = "PROGRAM")]
    allow: Vec<String>,

    /// The time for the whole run
    #[arg(long, value_name = "MS", default_value_t = Runner::TIMEOUT.as_millis() as u64, value_parser = clap::value_parser!(u64).range(1..))]
    timeout_ms: u64,

    /// How much of the output the transcript and the recording keep
    #[arg(long, value_name = "N", default_value_t = Runner::MAX_TRANSCRIPT_BYTES)]
    max_transcript_bytes: u64,

    /// Run nothing, but list what this machine supports; with a flow, check it and what it needs
    #[arg(long)]
    probe: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut runner = Runner::new();
    runner.root(&args.root).glasstty(std::env::current_exe()?);
    runner
        .timeout(Duration::from_millis(args.timeout_ms))
        .max_transcript_bytes(args.max_transcript_bytes);
    for program in &args.allow {
        runner.allow(program);
    }
    let result = match (&args.file, &args.out) {
        (Some(file), Some(out)) if !args.probe => {
            pty::catch_interrupts()?;
            runner.run(file, out).map(|mut run| {
                if let Some(note) = run.unchecked_exit.take() {
                    run.observations.retain(|other| *other != note);
                    warn(note);
                }
                let code = match run.status {
                    Status::Passed => 0,
                    Status::Blocked => BLOCKED,
                    _ => 1,
                };
                (format!("{run}\nEvidence: {}", visible(&out.display().to_string())), code)
            })
        }
        (file, _) => runner.probe(file.as_deref()).map(|supports| describe(&supports)),
    };
    match result {
        Ok((text, code)) => check_output(writeln!(io::stdout(), "{text}")).map(|_| exit_code(code)),
        Err(Error::Invalid(invalid)) => {
            for problem in &invalid.problems {
                let _nowhere_to_say_so = writeln!(io::stderr(), "error: {problem}");
            }
            Ok(UNUSABLE.into())
        }
        Err(error) => Err(error.into()),
    }
}

fn describe(supports: &[Support]) -> (String, u8) {
    let line = |Support { name, missing, .. }: &Support| match missing {
        Some(Missing { reason, remediation }) => {
            visible(&format!("{name}: unavailable: {reason}. {remediation}"))
        }
        None => format!("{name}: available"),
    };
    let is_blocked = supports.iter().any(|support| support.is_needed && support.missing.is_some());
    (Vec::from_iter(supports.iter().map(line)).join("\n"), if is_blocked { BLOCKED } else { 0 })
}
