//! `glasstty explain`.

use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use glasstty::screen::Options;
use serde::Serialize;

use super::check_output;
use super::outcome::Outcome;
use super::subject::Subject;
use crate::explain::{Diagnostics, Explanation};
use crate::files::{self, Kind};
use crate::run::{LocalTerminal, Meter, ROWS_FOR_RESIZES};
use crate::script::Thresholds;

const NO_TIMES: &str = "The input has no times and no keys, so text that was away for long, or that a key hid and \
    brought back, counts too.\nAn asciicast has them: glasstty explain --record FILE.cast -- COMMAND";
const NO_SIZE: &str = "The input does not tell its size, so 24 rows by 80 columns were assumed: give --rows and --cols.";
const ONLY_CELLS: &str =
    "But that judges only the number of blink cells. There is flicker, and --check fails on it.";

/// Say where a recording or a command flickers, why, and what to change
#[derive(Debug, clap::Args)]
#[command(
    after_help = "With a terminal on standard input, the command is shown and gets the keyboard.

Examples:
  glasstty explain session.cast --svg blinks.svg
  glasstty explain --record flicker.cast -- ./my-app
  glasstty explain --check -- ./my-app --demo

Exit code: 0; 1 if --check or --max-blink-cells fails; 2 for a usage error, unreadable input or a command that cannot start."
)]
pub(super) struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Print JSON instead of text
    #[arg(long)]
    json: bool,

    /// Also draw where the screen flickers, the worst moment, the damaged history, and a timeline
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Judge as on a terminal without synchronized updates, and tell a command so
    #[arg(long)]
    ignore_sync: bool,

    /// Fail on any finding, or if the output is missing, incomplete or of unknown size
    #[arg(long)]
    check: bool,

    /// Fail above this many blink cells, or if the output is missing, incomplete or of unknown size
    #[arg(long, value_name = "N")]
    max_blink_cells: Option<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    #[serde(flatten)]
    explanation: Explanation,
    has_times: bool,
    has_size: bool,
    #[serde(flatten)]
    outcome: Outcome,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let subject = &args.subject;
    if let Some(svg) = &args.svg {
        let inputs = subject.command.iter().map(Path::new).chain(subject.input.path());
        files::check_overwrite(svg, Kind::Svg, inputs)?;
        let record = subject.record.as_ref().map(path::absolute).transpose()?;
        anyhow::ensure!(record != Some(path::absolute(svg)?), "--svg and --record name one file");
    }
    let mut options = Options::XTERM;
    options.ignores_updates = args.ignore_sync;
    let (mut has_times, mut has_size) = (true, true);
    let (meter, mut outcome) = if let Some(source) = subject.open()? {
        let size = source.size(&subject.size)?;
        has_times = source.has_times();
        has_size = size.is_some();
        let meter = Meter::new(size.unwrap_or_default(), options, source.rows_for_resizes())?;
        let mut meter = meter.only_explaining();
        if let Some(theme) = args.svg.as_ref().and_then(|_| source.theme()) {
            meter.terminal.set_theme(theme.foreground, theme.background, &theme.palette)?;
        }
        let cut = source.measure(&mut meter)?;
        (meter, Outcome::new(None, cut))
    } else {
        run_command(subject, options)?
    };
    let mut thresholds = Thresholds { require_no_flicker: args.check, ..Thresholds::default() };
    thresholds.limits.max_blink_cells = args.max_blink_cells;
    if thresholds.judges_flicker() {
        let breaches = thresholds.breaches(&meter.report(), has_size.then_some(&meter));
        outcome.judge(meter.has_had_output, breaches);
    }
    let report = Report { explanation: meter.explanation(), has_times, has_size, outcome };
    // The findings come first, so that a picture that cannot be written does not cost those of a session by hand.
    check_output(match args.json {
        true => writeln!(io::stdout(), "{}", serde_json::to_string(&report)?),
        false => write_text(&mut anstream::stdout(), &report, meter.has_had_output),
    })?;
    if let Some(path) = &args.svg {
        std::fs::write(path, meter.picture().to_string())
            .with_context(|| path.display().to_string())?;
    }
    Ok(report.outcome.exit_code())
}

fn run_command(subject: &Subject, mut options: Options) -> anyhow::Result<(Meter, Outcome)> {
    let local = LocalTerminal::find(subject.size.or(None).is_none(), options.ignores_updates);
    let size = subject.size.or(local.as_ref().and_then(LocalTerminal::size)).unwrap_or_default();
    // A real terminal answers the queries itself.
    options.answers_queries = local.is_none();
    let history_rows = if local.is_some() { ROWS_FOR_RESIZES } else { 0 };
    subject.run(Meter::new(size, options, history_rows)?.only_explaining(), local)
}

fn write_text(out: &mut impl Write, report: &Report, has_output: bool) -> io::Result<()> {
    if has_output {
        write!(out, "{:#}", Diagnostics(&report.explanation))?;
        let caveats =
            [(!report.has_times).then_some(NO_TIMES), (!report.has_size).then_some(NO_SIZE)];
        caveats.iter().flatten().try_for_each(|caveat| writeln!(out, "{caveat}"))?;
    } else {
        writeln!(out, "There was no output.")?;
    }
    report.outcome.write(out)?;
    // The last line must not read as an all-clear while there are findings.
    if report.outcome.has_passed() && !report.explanation.findings.is_empty() {
        writeln!(out, "  {ONLY_CELLS}")?;
    }
    Ok(())
}
