//! `glasstty scan`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::recording::Event;
use crate::run::Meter;
use crate::script::Thresholds;
use glasstty::metrics::Metrics;
use glasstty::scanner::{Flow, Scanner};
use glasstty::screen::Options;
use glasstty::storage::CappedVec;

use super::input::{Input, Played, SizeFlags, Source};
use super::live::LiveFlags;
use super::measured::{Judgement, Scan, lack_of_evidence};
use super::{check_output, exit_code, live, table};

/// Print the redraw metrics of a recording, or of a command run in a PTY
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glasstty scan session.cast
  glasstty scan --max-full-screen-clears 0 -- ./my-app --demo

Exit code: 0; 1 if a threshold fails; 2 for a usage error, unreadable input or a command that cannot start.")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,

    /// A command to run instead, with its arguments
    #[arg(last = true, conflicts_with_all = ["input", "raw", "convert_eol"])]
    command: Vec<OsString>,

    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    size: SizeFlags,

    #[command(flatten)]
    live: LiveFlags,

    #[command(flatten)]
    thresholds: Thresholds,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (mut scan, meter) = measure(args)?;
    scan.judgement = (!args.thresholds.is_empty()).then(|| {
        let breaches = args.thresholds.breaches(&scan.metrics, meter.as_ref());
        let lack = lack_of_evidence(&scan.played, scan.capture.as_ref(), scan.metrics.bytes > 0);
        Judgement::new(
            lack.into_iter().chain(breaches.into_iter().map(|breach| breach.reason)).collect(),
        )
    });

    check_output(if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&scan)?)
    } else {
        table::write(&mut anstream::stdout(), &scan)
    })?;
    Ok(exit_code(scan.judgement.is_some_and(|judgement| !judgement.reasons.is_empty()).into()))
}

fn measure(args: &Args) -> anyhow::Result<(Scan, Option<Meter>)> {
    let (mut meter, mut capture, mut played) = (None, None, Played::Whole);
    let metrics = if let Some(command) = args.command.split_first() {
        let size = args.size.or(None).unwrap_or_default();
        let meter = meter.insert(Meter::new(size, Options::XTERM.with_query_answers(), 0)?);
        capture = Some(live::run(command, &args.live, meter, args.input.chunk_size.get(), None)?);
        meter.finish()?;
        meter.report()
    } else {
        args.live.refuse_for_a_recording()?;
        let mut source = args.input.open()?;
        let Some(size) = source.size(&args.size)? else {
            return Ok((measure_without_screen(source)?, None));
        };
        let meter = meter.insert(Meter::new(size, Options::XTERM, source.rows_for_resizes())?);
        source.give_all_steps();
        played = source.measure(meter)?;
        meter.finish()?;
        meter.report()
    };
    let blink_cells = meter.as_ref().map(Meter::blink_cells);
    Ok((Scan { metrics, blink_cells, capture, played, judgement: None }, meter))
}

fn measure_without_screen(source: Source) -> anyhow::Result<Scan> {
    let (mut scanner, mut metrics) =
        (Scanner::new(), Metrics::new(CappedVec::new(Meter::MARKER_BYTES)));
    let played = source.play(|event| {
        if let Event::Output(bytes) = event {
            scanner.feed(bytes, &mut metrics);
        }
        Ok(Flow::Continue)
    })?;
    scanner.finish(&mut metrics);
    Ok(Scan {
        metrics: metrics.report(),
        blink_cells: None,
        capture: None,
        played,
        judgement: None,
    })
}
