//! `glasstty explain`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use glasstty::screen::Options;
use serde::Serialize;

use super::input::{Input, Played, SizeFlags};
use super::live::{self, LiveFlags};
use super::measured::{Judgement, lack_of_evidence};
use super::{check_output, exit_code, table};
use crate::explain::{Diagnostics, Explanation};
use crate::files::{self, Kind};
use crate::run::CaptureSummary;
use crate::run::Meter;
use crate::run::local_terminal::Seat;
use crate::script::thresholds::blink_breach;

const NO_TIMES: &str = "The input has no times and no keys, so text that was away for long, or that a key hid and \
    brought back, counts too.\nAn asciicast has them: glasstty explain --record FILE.cast -- COMMAND";
const NO_SIZE: &str = "The input does not tell its size, so 24 rows by 80 columns were assumed: give --rows and --cols.";

/// Say where a recording or a command flickers, why, and what to change
#[derive(Debug, clap::Args)]
#[command(
    after_help = "With a terminal on standard input, the command is shown and gets the keyboard.

Examples:
  glasstty explain session.cast --svg blinks.svg
  glasstty explain --record flicker.cast -- ./my-app

Exit code: 0; 1 if --max-blink-cells fails; 2 for a usage error, unreadable input or a command that cannot start."
)]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,

    /// A command to run instead, with its arguments
    #[arg(last = true, conflicts_with_all = ["input", "raw", "convert_eol"])]
    command: Vec<OsString>,

    /// Print JSON instead of text
    #[arg(long)]
    json: bool,

    /// Also draw where the screen blinks, the worst blink, and a timeline
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Judge as on a terminal without synchronized updates (mode 2026), and tell a command so
    #[arg(long)]
    ignore_sync: bool,

    /// Fail above this many blink cells, or if the output is missing, incomplete or of unknown size
    #[arg(long, value_name = "N")]
    max_blink_cells: Option<u64>,

    #[command(flatten)]
    size: SizeFlags,

    #[command(flatten)]
    live: LiveFlags,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    #[serde(flatten)]
    explanation: Explanation,
    #[serde(flatten)]
    source: Source,
    #[serde(flatten)]
    judgement: Option<Judgement>,
}

/// What is known about the output besides its bytes.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Source {
    has_times: bool,
    has_size: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    capture: Option<CaptureSummary>,
    #[serde(skip)]
    played: Played,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(svg) = &args.svg {
        let inputs = args.command.iter().map(Path::new).chain(args.input.path());
        files::check_overwrite(svg, Kind::Svg, inputs)?;
        let record = args.live.record.as_ref().map(path::absolute).transpose()?;
        anyhow::ensure!(record != Some(path::absolute(svg)?), "--svg and --record name one file");
    }
    let (mut meter, source) = match args.command.split_first() {
        Some(command) => run_command(args, command)?,
        None => play(args)?,
    };
    meter.finish()?;
    let explainer = meter.explainer.as_ref().expect("the meter explains");
    let (explanation, has_output) = (explainer.explanation(), meter.has_had_output);
    let judgement = args.max_blink_cells.map(|maximum| {
        let lack = lack_of_evidence(&source.played, source.capture.as_ref(), has_output);
        let breach = blink_breach(maximum, source.has_size.then_some(&meter));
        Judgement::new(lack.into_iter().chain(breach.map(|breach| breach.reason)).collect())
    });
    let report = Report { explanation, source, judgement };
    // First, so that a picture that cannot be written does not cost the findings of a session by hand.
    check_output(match args.json {
        true => writeln!(io::stdout(), "{}", serde_json::to_string(&report)?),
        false => write_text(&mut anstream::stdout(), &report, has_output),
    })?;
    if let Some(path) = &args.svg {
        let picture = explainer.picture(meter.screen());
        std::fs::write(path, picture.to_string()).with_context(|| path.display().to_string())?;
    }
    Ok(exit_code(report.judgement.is_some_and(|judgement| !judgement.reasons.is_empty()).into()))
}

fn run_command(args: &Args, command: (&OsString, &[OsString])) -> anyhow::Result<(Meter, Source)> {
    let seat = Seat::find(args.size.or(None).is_none());
    let size = args.size.or(seat.as_ref().and_then(|_| Seat::size())).unwrap_or_default();
    // A real terminal answers the queries itself.
    let mut options = Options::XTERM;
    options.answers_queries = seat.is_none();
    options.ignores_updates = args.ignore_sync;
    let history_rows = if seat.is_some() { super::input::LARGEST.into() } else { 0 };
    let mut meter = Meter::new(size, options, history_rows)?.only_explaining();
    let capture = live::run(command, &args.live, &mut meter, args.input.chunk_size.get(), seat)?;
    Ok((
        meter,
        Source { has_times: true, has_size: true, capture: Some(capture), played: Played::Whole },
    ))
}

fn play(args: &Args) -> anyhow::Result<(Meter, Source)> {
    args.live.refuse_for_a_recording()?;
    let mut recording = args.input.open()?;
    let (size, has_times) = (recording.size(&args.size)?, recording.give_all_steps());
    let mut options = Options::XTERM;
    options.ignores_updates = args.ignore_sync;
    let meter = Meter::new(size.unwrap_or_default(), options, recording.rows_for_resizes());
    let mut meter = meter?.only_explaining();
    if let Some(theme) = args.svg.as_ref().and_then(|_| recording.theme()) {
        meter.terminal.set_theme(theme.foreground, theme.background, &theme.palette)?;
    }
    let played = recording.measure(&mut meter)?;
    Ok((meter, Source { has_times, has_size: size.is_some(), capture: None, played }))
}

fn write_text(
    out: &mut impl Write,
    Report { explanation, source, judgement }: &Report,
    has_output: bool,
) -> io::Result<()> {
    match has_output {
        false => writeln!(out, "There was no output.")?,
        true => write!(out, "{:#}", Diagnostics(explanation))?,
    }
    let caveats = [(!source.has_times, NO_TIMES), (!source.has_size, NO_SIZE)];
    for (_, caveat) in caveats.into_iter().filter(|(applies, _)| *applies && has_output) {
        writeln!(out, "{caveat}")?;
    }
    table::write_ending(out, source.capture.as_ref(), judgement.as_ref())
}
