//! `glasstty screen`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::files::{self, Kind};
use crate::recording::Event;
use crate::svg::Svg;
use anyhow::Context;
use glasstty::scanner::Flow;
use glasstty::screen::Cell;
use glasstty::storage::CappedVec;
use glasstty::terminal::{Terminal, TextPosition};

use super::check_output;
use super::input::{Input, SizeFlags, checked};
use crate::screen_report::Report;

/// The rows kept for `--history`, and for the Blocks among them.
const HISTORY_ROWS: usize = 100_000;

/// Print the screen that a recording ends on
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    size: SizeFlags,

    /// Print all the text that is kept: the last 100,000 rows that scrolled off, with their Blocks, then the normal buffer
    #[arg(long)]
    history: bool,

    /// Also draw the screen as a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Print JSON instead of text
    #[arg(long)]
    json: bool,

    /// Print the ANSI that rebuilds the screen in a fresh terminal of its size, with its styles, cursor and modes
    #[arg(long, conflicts_with = "json")]
    ansi: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.svg {
        files::check_overwrite(path, Kind::Svg, args.input.path())?;
    }
    let terminal = play(args)?;
    let screen = terminal.screen();
    if let Some(path) = &args.svg {
        std::fs::write(path, Svg::new(screen).to_string())
            .with_context(|| path.display().to_string())?;
    }
    let whole_text = (args.history && !args.ansi)
        .then(|| terminal.text(TextPosition::START, TextPosition::END).to_string());

    let mut out = BufWriter::new(io::stdout().lock());
    let written = if args.ansi && args.history {
        write!(out, "{}", terminal.dump())
    } else if args.ansi {
        write!(out, "{}", screen.dump())
    } else if args.json {
        let report = Report::new(screen, whole_text.as_deref());
        serde_json::to_writer(&mut out, &report)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out))
    } else {
        let text = whole_text.unwrap_or_else(|| screen.to_string());
        let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        write!(out, "{text}{end}")
    };
    check_output(written.and_then(|()| out.flush())).map(|_| ExitCode::SUCCESS)
}

fn play(args: &Args) -> anyhow::Result<Terminal<CappedVec<Cell>, CappedVec>> {
    let source = args.input.open()?;
    let rows = if args.history { HISTORY_ROWS } else { source.rows_for_resizes() };
    let terminal = Terminal::on_heap(source.size(&args.size)?.unwrap_or_default(), rows);
    let mut terminal = terminal.with_rows_for_blocks(HISTORY_ROWS);
    if let Some(theme) = args.svg.as_ref().and_then(|_| source.theme()) {
        terminal.set_theme(theme.foreground, theme.background, &theme.palette)?;
    }
    source.play(|event| {
        match event {
            Event::Output(mut bytes) => {
                while !bytes.is_empty() {
                    bytes = &bytes[terminal.feed(bytes)?..];
                    while !terminal.replies().is_empty() {
                        terminal.consume_replies(usize::MAX);
                    }
                }
            }
            Event::Resize(size) => terminal.resize(checked(size)?)?,
        }
        Ok(Flow::Continue)
    })?;
    terminal.finish(&mut ())?;
    Ok(terminal)
}
