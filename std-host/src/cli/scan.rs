//! `glasstty scan`.

use std::io::{self, Write};
use std::process::ExitCode;

use glasstty::metrics::{Metrics, Report};
use glasstty::scanner::{Flow, Scanner};
use glasstty::screen::Options;
use glasstty::storage::CappedVec;
use serde::Serialize;

use super::input::Source;
use super::outcome::Outcome;
use super::subject::Subject;
use super::{check_output, table};
use crate::explain::{Diagnostics, Finding};
use crate::recording::Event;
use crate::run::Meter;
use crate::script::Thresholds;

/// Print the redraw metrics of a recording, or of a command run in a PTY
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glasstty scan session.cast
  glasstty scan --require-no-flicker --max-full-screen-clears 0 -- ./my-app --demo

Exit code: 0; 1 if a threshold fails; 2 for a usage error, unreadable input or a command that cannot start.")]
pub(super) struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    thresholds: Thresholds,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Scan<'a> {
    metrics: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    blink_cells: Option<u64>,
    /// Only where a threshold on flicker fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<&'a [Finding]>,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (metrics, meter, mut outcome) = measure(&args.subject, args.thresholds.judges_flicker())?;
    let mut breaches = args.thresholds.breaches(&metrics, meter.as_ref());
    let explanation = breaches.last_mut().and_then(|breach| breach.explanation.take());
    if !args.thresholds.is_empty() {
        outcome.judge(metrics.bytes > 0, breaches);
    }
    let blink_cells = meter.as_ref().map(Meter::blink_cells);
    check_output(if args.json {
        let findings = explanation.as_ref().map(|explanation| &explanation.findings[..]);
        let scan = Scan { metrics, blink_cells, findings, outcome: &outcome };
        writeln!(io::stdout(), "{}", serde_json::to_string(&scan)?)
    } else {
        let out = &mut anstream::stdout();
        table::write(out, &metrics, blink_cells)
            .and_then(|()| {
                explanation.iter().try_for_each(|found| write!(out, "\n{:#}", Diagnostics(found)))
            })
            .and_then(|()| outcome.write(out))
    })?;
    Ok(outcome.exit_code())
}

/// There is no meter for a recording of unknown size, since that gets no screen.
fn measure(subject: &Subject, explains: bool) -> anyhow::Result<(Report, Option<Meter>, Outcome)> {
    let new_meter = |size, options, history_rows| {
        Meter::new(size, options, history_rows)
            .map(|meter| if explains { meter } else { meter.only_counting() })
    };
    let Some(source) = subject.open()? else {
        let size = subject.size.or(None).unwrap_or_default();
        let meter = new_meter(size, Options::XTERM.with_query_answers(), 0)?;
        let (meter, outcome) = subject.run(meter, None)?;
        return Ok((meter.report(), Some(meter), outcome));
    };
    let Some(size) = source.size(&subject.size)? else {
        let (metrics, cut) = measure_without_screen(source)?;
        return Ok((metrics, None, Outcome::new(None, cut)));
    };
    let mut meter = new_meter(size, Options::XTERM, source.rows_for_resizes())?;
    let cut = source.measure(&mut meter)?;
    Ok((meter.report(), Some(meter), Outcome::new(None, cut)))
}

fn measure_without_screen(source: Source) -> anyhow::Result<(Report, Option<String>)> {
    let mut scanner = Scanner::new();
    let mut metrics = Metrics::new(CappedVec::new(Meter::MARKER_BYTES));
    let cut = source.play(|event| {
        if let Event::Output(bytes) = event {
            scanner.feed(bytes, &mut metrics);
        }
        Ok(Flow::Continue)
    })?;
    scanner.finish(&mut metrics);
    Ok((metrics.report(), cut))
}
