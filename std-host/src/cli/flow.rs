//! `glasstty flow`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use crate::flow::{Ended, Error, FLOW_ENDING, Missing, Runner, Status, Suite, Support};
use crate::text::visible;
use crate::{files, pty};

use super::{UNUSABLE, check_output, exit_code};

const BLOCKED: u8 = 3;

/// Drive a terminal program through the steps of JSON files, and keep the evidence
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glasstty flow examples/flows/frames.flow.json --out target/frames
  glasstty flow tests/ui --out target/ui --replace --jobs 4 --junit target/ui.xml

Exit code: 0 passed; 1 failed; 2 for a usage error or an invalid flow; 3 if this machine lacks something.
That of several flows is the highest of theirs.")]
pub(super) struct Args {
    /// A flow; or several, or a directory with *.flow.json files at any depth, which each get a folder in --out
    #[arg(id = "file", value_name = "FILE", required_unless_present = "probe")]
    files: Vec<PathBuf>,

    /// Where the evidence goes; it must not hold an earlier run
    #[arg(long, value_name = "DIR", required_unless_present = "probe")]
    out: Option<PathBuf>,

    /// Replace the files that an earlier run's result.json lists, and no other
    #[arg(long)]
    replace: bool,

    /// How many flows run at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,

    /// Also write a report for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Write each snapshot that is missing or differs, and let it pass
    #[arg(long)]
    update_snapshots: bool,

    /// The project's folder: by default a flow starts only programs in it
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,

    /// Admit any program of this name, a shell too
    #[arg(long, value_name = "PROGRAM")]
    allow: Vec<String>,

    /// Let a flow set this environment variable
    #[arg(long, value_name = "NAME")]
    allow_env: Vec<String>,

    /// The time for each flow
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
    for name in &args.allow_env {
        runner.allow_env(name);
    }
    runner.update_snapshots(args.update_snapshots).replace(args.replace);
    let result = match &args.out {
        Some(out) if !args.probe => run_flows(args, &runner, out),
        _ => probe(&args.files, &runner),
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

/// Returns the last words, and the exit code.
fn run_flows(args: &Args, runner: &Runner, out: &Path) -> Result<(String, u8), Error> {
    let check = |file| files::check_overwrite(file, files::Kind::Junit, &args.files);
    args.junit.as_deref().map_or(Ok(()), check)?;
    let write_junit =
        |all: &[Ended]| args.junit.iter().try_for_each(|file| Ended::write_junit(all, file));
    // An earlier report must not stay to be taken for this run's, however this one ends.
    let write_placeholder = |cause: String| {
        write_junit(&[Ended {
            name: "all flows".into(),
            run: Err(io::Error::other(cause)),
            duration: Duration::ZERO,
        }])
    };
    write_placeholder("the run has not ended".into())?;
    pty::catch_interrupts()?;
    let is_single = matches!(&args.files[..], [file] if !file.is_dir());
    let suite = Suite::prepare(runner, &args.files, out, is_single)
        .inspect_err(|error| _ = write_placeholder(error.to_string()))?;
    let mut all = suite.run(args.jobs.into(), |ended| {
        if !is_single {
            let _the_summary_will_say_so = writeln!(io::stdout(), "{}", line_of(ended));
        }
    });
    write_junit(&all)?;
    suite.write_index(&all)?;
    let code = all.iter().map(|ended| verdict_of(ended).1).max().unwrap_or(UNUSABLE);
    let text = match all.pop_if(|_| is_single) {
        Some(only) => only.run?.to_string(),
        None => summary(&all),
    };
    let [report, out] = [&suite.first_page(), out].map(|path| visible(&path.display().to_string()));
    Ok((format!("{text}\nReport: {report}\nEvidence: {out}"), code))
}

/// A word, and an exit code.
fn verdict_of(ended: &Ended) -> (&'static str, u8) {
    match ended.run.as_ref().map(|run| run.status) {
        Ok(Status::Passed) => ("passed", 0),
        Ok(Status::Blocked) => ("blocked", BLOCKED),
        Ok(_) => ("failed", 1),
        Err(_) => ("without a result", UNUSABLE),
    }
}

fn line_of(ended: &Ended) -> String {
    let (word, reason) = match &ended.run {
        Ok(run) => (verdict_of(ended).0.to_uppercase(), run.reason.clone()),
        Err(error) => ("ERROR".into(), Some(error.to_string())),
    };
    let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
    visible(&format!("{word} {} ({:.1} s){reason}", ended.name, ended.duration.as_secs_f64()))
}

/// Each flow that has more to say than its line, and then the counts.
fn summary(all: &[Ended]) -> String {
    let runs = all
        .iter()
        .filter_map(|ended| Some((visible(&ended.name), ended.run.as_ref().ok()?.to_string())));
    let details = runs
        .filter(|(_, text)| text.contains('\n'))
        .map(|(name, text)| format!("\n{name}: {text}\n"));
    let mut verdicts = Vec::from_iter(all.iter().map(verdict_of));
    verdicts.sort_by_key(|&(_, code)| code);
    let counts = verdicts
        .chunk_by(|one, other| one == other)
        .map(|same| format!("{} {}", same.len(), same[0].0));
    format!("{}\n{}", String::from_iter(details), Vec::from_iter(counts).join(", "))
}

fn probe(paths: &[PathBuf], runner: &Runner) -> Result<(String, u8), Error> {
    let mut supports = if paths.is_empty() { runner.probe(None)? } else { Vec::new() };
    for path in paths {
        for (_, file) in files::find(path, FLOW_ENDING).map_err(files::at(path))? {
            supports.extend(runner.probe(Some(&file))?);
        }
    }
    Ok(describe(&supports))
}

fn describe(supports: &[Support]) -> (String, u8) {
    let line = |Support { name, missing, .. }: &Support| match missing {
        Some(Missing { reason, remediation }) => {
            visible(&format!("{name}: unavailable: {reason}. {remediation}"))
        }
        None => format!("{name}: available"),
    };
    let is_blocked = supports.iter().any(|support| support.is_needed && support.missing.is_some());
    let mut seen = std::collections::HashSet::new();
    let lines = supports.iter().map(line).filter(|line| seen.insert(line.clone()));
    (Vec::from_iter(lines).join("\n"), if is_blocked { BLOCKED } else { 0 })
}
