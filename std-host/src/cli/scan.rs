//! `glasstty scan`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::meter::Meter;
use crate::recording::Event;
use glasstty::metrics::{Metrics, Thresholds};
use glasstty::scanner::{Flow, Scanner};
use glasstty::screen::Options;
use glasstty::storage::CappedVec;

use super::input::{Input, Played, SizeFlags, Source, checked};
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
    thresholds: ThresholdFlags,
}

#[derive(Debug, clap::Args)]
#[command(
    next_help_heading = "Thresholds (with any of them there must be output, all of it, and a command must exit with code 0 in time)"
)]
struct ThresholdFlags {
    /// CSI 2 J, CSI 3 J and ESC c together
    #[arg(long, value_name = "N")]
    max_full_screen_clears: Option<u64>,
    /// CSI 3 J
    #[arg(long, value_name = "N")]
    max_scrollback_clears: Option<u64>,
    /// CSI J in modes 0 and 1
    #[arg(long, value_name = "N")]
    max_partial_screen_erases: Option<u64>,
    /// CSI J straight after a move to the top left
    #[arg(long, value_name = "N")]
    max_home_erases: Option<u64>,
    /// CSI K
    #[arg(long, value_name = "N")]
    max_line_erases: Option<u64>,
    /// CSI J and CSI K outside a synchronized update
    #[arg(long, value_name = "N")]
    max_unsynced_erases: Option<u64>,
    /// Characters that were erased and came back unchanged; needs the terminal's size
    #[arg(long, value_name = "N")]
    max_flicker_cells: Option<u64>,
    /// Changes of the cursor's shape, each of which restarts its blink
    #[arg(long, value_name = "N")]
    max_cursor_style_changes: Option<u64>,
    /// Moves of a visible cursor outside a synchronized update
    #[arg(long, value_name = "N")]
    max_visible_cursor_moves: Option<u64>,
    /// Begins and ends of synchronized updates without a partner
    #[arg(long, value_name = "N")]
    max_dec2026_unbalanced: Option<u64>,
    /// OSC 697 markers that repeat an earlier one
    #[arg(long, value_name = "N")]
    max_duplicate_events: Option<u64>,
    /// Need a synchronized update, none unbalanced, and no marker outside one
    #[arg(long)]
    require_sync: bool,
    /// Need at least one OSC 697 marker
    #[arg(long)]
    require_event_markers: bool,
}

impl ThresholdFlags {
    fn thresholds(&self) -> Option<Thresholds> {
        let mut thresholds = Thresholds::new();
        thresholds.max_full_screen_clears = self.max_full_screen_clears;
        thresholds.max_scrollback_clears = self.max_scrollback_clears;
        thresholds.max_partial_screen_erases = self.max_partial_screen_erases;
        thresholds.max_home_erases = self.max_home_erases;
        thresholds.max_line_erases = self.max_line_erases;
        thresholds.max_unsynced_erases = self.max_unsynced_erases;
        thresholds.max_dec2026_unbalanced = self.max_dec2026_unbalanced;
        thresholds.max_duplicate_events = self.max_duplicate_events;
        thresholds.max_flicker_cells = self.max_flicker_cells;
        thresholds.max_cursor_style_changes = self.max_cursor_style_changes;
        thresholds.max_visible_cursor_moves = self.max_visible_cursor_moves;
        thresholds.require_sync = self.require_sync;
        thresholds.require_event_markers = self.require_event_markers;
        (thresholds != Thresholds::new()).then_some(thresholds)
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut scan = measure(args)?;
    scan.judgement = args.thresholds.thresholds().map(|thresholds| {
        let violations = thresholds
            .check(&scan.metrics, scan.flicker_cells)
            .map(|violation| violation.to_string());
        let lack = lack_of_evidence(&scan.played, scan.capture.as_ref(), scan.metrics.bytes);
        Judgement::new(lack.into_iter().chain(violations).collect())
    });

    check_output(if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&scan)?)
    } else {
        table::write(&mut anstream::stdout(), &scan)
    })?;
    Ok(exit_code(scan.judgement.is_some_and(|judgement| !judgement.reasons.is_empty()).into()))
}

fn measure(args: &Args) -> anyhow::Result<Scan> {
    let (mut meter, capture, played);
    if let Some(command) = args.command.split_first() {
        let size = args.size.or(None).unwrap_or_default();
        meter = Meter::new(size, Options::XTERM.with_query_answers())?;
        capture =
            Some(live::run(command, &args.live, &mut meter, args.input.chunk_size.get(), None)?);
        played = Played::Whole;
    } else {
        args.live.refuse_for_a_recording()?;
        let source = args.input.open()?;
        let Some(size) = source.size(&args.size)? else { return measure_without_screen(source) };
        (meter, capture) =
            (Meter::with_history(size, Options::XTERM, source.rows_for_resizes())?, None);
        played = source.play(|event| {
            match event {
                Event::Output(bytes) => meter.feed(bytes, &mut Vec::new())?,
                Event::Resize(size) => meter.resize(checked(size)?)?,
            }
            Ok(Flow::Continue)
        })?;
    }
    meter.finish()?;
    let (metrics, flicker_cells) = (meter.report(), Some(meter.flicker_cells()));
    Ok(Scan { metrics, flicker_cells, capture, played, judgement: None })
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
        flicker_cells: None,
        capture: None,
        played,
        judgement: None,
    })
}
