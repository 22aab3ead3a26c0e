//! `glasstty screen`.

use std::cell;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::files::{self, Kind};
use crate::recording::Event;
use crate::report::Svg;
use anyhow::Context;
use glasstty::history::History;
use glasstty::protocol::{Buffers, ContentSupport, Endpoint, Limits, MAX_MESSAGE_BYTES};
use glasstty::scanner::Flow;
use glasstty::screen::{Cell, Options, Screen};
use glasstty::storage::{CappedVec, Storage};
use glasstty::terminal::{Terminal, TextPosition};

use super::check_output;
use super::input::{Input, SizeFlags, checked};
use crate::report::ScreenJson;

/// The rows that are kept without `--history` once there are Blocks, which last only as long.
const ROWS_FOR_BLOCKS: usize = 100_000;
/// The storage of the history, and that of the Blocks.
const TEXT_BYTES: usize = 128 << 20;
const SESSION_BYTES: usize = 256 << 20;
const REPLY_BYTES: usize = 64 << 10;

/// Print the screen that a recording ends on
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    size: SizeFlags,

    /// Print all the text: the rows that scrolled off, with their Blocks, then the normal buffer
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
    let is_full = cell::Cell::new(false);
    let terminal = play(args, &is_full)?;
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
        let report = ScreenJson::new(screen, whole_text.as_deref());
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

fn play<'a>(
    args: &Args,
    is_full: &'a cell::Cell<bool>,
) -> anyhow::Result<Terminal<CappedVec<Cell>, Watched<'a>>> {
    let source = args.input.open()?;
    let rows = if args.history { usize::MAX } else { source.rows_for_resizes() };
    let size = source.size(&args.size)?.unwrap_or_default();
    let [message, session, replies] = [MAX_MESSAGE_BYTES, SESSION_BYTES, REPLY_BYTES]
        .map(|cap| Watched { bytes: CappedVec::new(cap), is_full: None });
    let text = || Watched { bytes: CappedVec::new(TEXT_BYTES), is_full: Some(is_full) };
    let mut terminal = Terminal::with_blocks(
        Screen::on_heap(size, Options::XTERM),
        History::new(text(), rows),
        Endpoint::new(Buffers { message, session, replies }, Limits::HOST),
        text(),
    )
    .with_content_support(ContentSupport::ALL)
    .with_rows_for_blocks(ROWS_FOR_BLOCKS);
    if let Some(theme) = args.svg.as_ref().and_then(|_| source.theme()) {
        terminal.set_theme(theme.foreground, theme.background, &theme.palette)?;
    }
    source.play(|event| {
        match event {
            Event::Output(bytes) => terminal.process(bytes, |_| {})?,
            Event::Resize(size) => terminal.resize(checked(size)?)?,
        }
        Ok(if args.history && is_full.get() { Flow::Pause } else { Flow::Continue })
    })?;
    terminal.finish(&mut ())?;
    anyhow::ensure!(
        !(args.history && is_full.get()),
        "the history takes more than {} MiB, so it cannot be printed whole; split the recording",
        TEXT_BYTES >> 20
    );
    Ok(terminal)
}

/// A terminal drops its oldest text when its storage cannot grow. This storage tells when it cannot.
struct Watched<'a> {
    bytes: CappedVec,
    is_full: Option<&'a cell::Cell<bool>>,
}

impl Storage for Watched<'_> {
    fn slice(&self) -> &[u8] {
        self.bytes.slice()
    }

    fn slice_mut(&mut self) -> &mut [u8] {
        self.bytes.slice_mut()
    }

    fn try_grow(&mut self, len: usize) {
        let old_len = self.slice().len();
        self.bytes.try_grow(len);
        if let Some(is_full) = self.is_full
            && len > old_len
            && self.slice().len() == old_len
        {
            is_full.set(true);
        }
    }
}
