//! One pass over a program's output that gives its metrics, its screen and its flicker cells.
//!
//! ```
//! use glasstty::screen::{Options, Size};
//! use glasstty_host::meter::Meter;
//!
//! let mut meter = Meter::new(Size::new(24, 80), Options::XTERM)?;
//! meter.feed(b"tick 1\r\x1b[Ktick 2", &mut Vec::new())?;
//! meter.finish()?;
//! assert_eq!(meter.screen().to_string(), "tick 2");
//! assert_eq!((meter.report().line_erases.total, meter.flicker_cells()), (1, 4));
//! # Ok::<(), glasstty::Error>(())
//! ```

use std::time::Duration;

use glasstty::history::History;
use glasstty::metrics::{Metrics, Report};
use glasstty::protocol::{Buffers, ContentSupport, Endpoint, Limits, MAX_MESSAGE_BYTES};
use glasstty::scanner::{Csi, Flow, Sink, Text};
use glasstty::screen::{Cell, FlickerCells, Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::{HeapTerminal, Terminal};

use crate::explain::{self, Explainer, Explanation, Picture};
use crate::recording::Theme;

/// The reason why no bytes at all fail any threshold.
pub(crate) const NO_OUTPUT: &str = "no output: there is nothing to judge";

/// The rows that are kept once a program speaks the protocol, since its Blocks last only as long.
const ROWS_FOR_BLOCKS: usize = 10_000;
const HISTORY_BYTES: usize = 2 << 20;
const BLOCK_BYTES: usize = 8 << 20;
const SESSION_BYTES: usize = 4 << 20;
const REPLY_BYTES: usize = 64 << 10;
/// A few bytes can repaint the whole screen. This many bytes times cells take some 50 ms at worst.
const MOMENT: usize = 1 << 26;

/// A terminal and metrics together, on the heap and in bounded memory.
///
/// ```
/// use glasstty::screen::{Options, Size};
/// use glasstty_host::meter::Meter;
///
/// let mut meter = Meter::new(Size::default(), Options::XTERM.with_query_answers())?;
/// let mut replies = Vec::new();
/// meter.feed(b"> \x1b[6n", &mut replies)?;
/// assert_eq!(replies, b"\x1b[1;3R");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Meter {
    terminal: HeapTerminal,
    metrics: Metrics<CappedVec>,
    flicker: FlickerCells<CappedVec<u32>>,
    /// The flicker cells when the counts were last reset.
    old_flicker_cells: u64,
    answers_queries: bool,
    has_had_output: bool,
    frames: FrameWatcher,
    explainer: Option<Box<Explainer>>,
    /// Whether the metrics and the flicker cells are left out.
    only_explains: bool,
}

impl Meter {
    /// The storage for markers: enough for any number with counted seqs, or some 60,000 UUIDs.
    pub(crate) const MARKER_BYTES: usize = 8 << 20;
    /// How long past a deadline output is still taken in. Only costly output needs that long.
    pub(crate) const OVERTIME: Duration = Duration::from_millis(250);

    /// A blank terminal. From the protocol's first Message on it keeps 10,000 rows of history in
    /// 2 MiB, and 8 MiB of Blocks.
    pub fn new(size: Size, options: Options) -> Result<Self, glasstty::Error> {
        Self::with_history(size, options, 0)
    }

    /// The same, but keeping this many rows from the start.
    pub fn with_history(
        size: Size,
        options: Options,
        rows: usize,
    ) -> Result<Self, glasstty::Error> {
        let [message, session, replies, history, blocks] =
            [MAX_MESSAGE_BYTES, SESSION_BYTES, REPLY_BYTES, HISTORY_BYTES, BLOCK_BYTES]
                .map(CappedVec::new);
        let endpoint = Endpoint::new(Buffers { message, session, replies }, Limits::HOST);
        let terminal = Terminal::with_blocks(
            Screen::on_heap(size, options),
            History::new(history, rows),
            endpoint,
            blocks,
        );
        let mut terminal = terminal
            .with_rows_for_blocks(ROWS_FOR_BLOCKS)
            .with_content_support(ContentSupport::ALL);
        if terminal.screen().size() != size {
            return Err(glasstty::Error::InvalidSize);
        }
        terminal.feed(&[])?;
        let metrics = Metrics::new(CappedVec::new(Self::MARKER_BYTES));
        Ok(Self {
            terminal,
            metrics,
            flicker: FlickerCells::new(CappedVec::new(usize::MAX)),
            old_flicker_cells: 0,
            answers_queries: options.answers_queries,
            has_had_output: false,
            frames: FrameWatcher::default(),
            explainer: None,
            only_explains: false,
        })
    }

    /// Counts blinks too, from reads that are announced with [`begin_read`](Self::begin_read).
    pub(crate) fn explaining(self, ignores_updates: bool) -> Self {
        let explainer = Explainer::new(self.screen().size(), ignores_updates);
        Self { explainer: Some(explainer.into()), ..self }
    }

    /// The same, and counts nothing else.
    pub(crate) fn only_explaining(self, ignores_updates: bool) -> Self {
        Self { only_explains: true, ..self.explaining(ignores_updates) }
    }

    /// The output from here on came in one read, this long after the start.
    pub(crate) fn begin_read(&mut self, time: Duration) {
        self.explainer
            .iter_mut()
            .for_each(|explainer| explainer.begin_read(time, self.terminal.screen()));
    }

    pub(crate) fn end_read(&mut self) {
        self.explainer.iter_mut().for_each(|explainer| explainer.end_read(self.terminal.screen()));
    }

    /// A person has typed, or used the mouse.
    pub(crate) fn note_key(&mut self) {
        self.end_read();
        self.explainer.iter_mut().for_each(|explainer| explainer.note_key());
    }

    /// Takes output. If the options say to answer queries, it adds all replies to `replies`.
    pub fn feed(
        &mut self,
        mut output: &[u8],
        replies: &mut Vec<u8>,
    ) -> Result<(), glasstty::Error> {
        while !output.is_empty() {
            output = &output[self.feed_some(output, replies)?..];
        }
        Ok(())
    }

    /// The same for the start of `output`, whose length it returns: no more than takes a moment,
    /// and nothing after the end of a synchronized update.
    pub(crate) fn feed_some(
        &mut self,
        output: &[u8],
        replies: &mut Vec<u8>,
    ) -> Result<usize, glasstty::Error> {
        let Size { rows, columns, .. } = self.screen().size();
        // Looking for blinks makes the costliest output some ten times as costly.
        let moment = if self.explainer.is_some() { MOMENT / 8 } else { MOMENT };
        let output = &output
            [..output.len().min((moment / (usize::from(rows) * usize::from(columns))).max(1))];
        self.has_had_output |= !output.is_empty();
        let sinks = &mut (&mut self.metrics, &mut self.frames);
        let (terminal, old_replies) = (&mut self.terminal, replies.len());
        let len = match &mut self.explainer {
            None => terminal.feed_with(output, (sinks, &mut self.flicker))?,
            Some(explainer) if self.only_explains => explainer.feed(terminal, output)?,
            Some(explainer) => explainer.feed_with(terminal, output, sinks, &mut self.flicker)?,
        };
        while let reply @ [_, ..] = self.terminal.replies() {
            if self.answers_queries {
                replies.extend_from_slice(reply);
            }
            self.terminal.consume_replies(usize::MAX);
        }
        if self.ignores_updates() {
            explain::deny_updates(&mut replies[old_replies..]);
        }
        Ok(len)
    }

    /// Whether the program has shown any character but a space. A Block is text too.
    pub(crate) fn has_drawn(&self) -> bool {
        self.frames.has_text || !self.screen().to_string().is_empty()
    }

    /// Unlike the count of bytes, this outlasts a reset.
    pub(crate) fn has_had_output(&self) -> bool {
        self.has_had_output
    }

    /// Every count starts again from zero.
    pub(crate) fn reset_counts(&mut self) {
        self.end_read();
        self.metrics.reset_counts();
        self.flicker.settle(self.terminal.screen());
        self.old_flicker_cells = self.flicker.count(self.screen());
        self.explainer
            .iter_mut()
            .for_each(|explainer| explainer.reset_counts(self.terminal.screen().size()));
    }

    pub(crate) fn forget_changes(&mut self) {
        self.terminal.forget_changes();
    }

    pub(crate) fn set_theme(&mut self, theme: &Theme) -> Result<(), glasstty::Error> {
        self.terminal.set_theme(theme.foreground, theme.background, &theme.palette)
    }

    /// Changes the terminal's size.
    pub fn resize(&mut self, size: Size) -> Result<(), glasstty::Error> {
        self.flicker.settle(self.terminal.screen());
        self.end_read();
        self.terminal.resize(size)?;
        self.explainer.iter_mut().for_each(|explainer| explainer.resize(size));
        Ok(())
    }

    /// Ends the output.
    pub fn finish(&mut self) -> Result<(), glasstty::Error> {
        self.end_read();
        self.terminal.finish(&mut self.metrics)
    }

    /// The terminal, with its history.
    pub fn terminal(&self) -> &HeapTerminal {
        &self.terminal
    }

    /// Its screen.
    pub fn screen(&self) -> &Screen<CappedVec<Cell>> {
        self.terminal.screen()
    }

    /// The metrics so far.
    pub fn report(&self) -> Report {
        self.metrics.report()
    }

    /// The flicker cells so far, as if the output ended here.
    pub fn flicker_cells(&self) -> u64 {
        self.flicker.count(self.screen()) - self.old_flicker_cells
    }

    /// The [blink cells](glasstty::blinks) so far. They need the time of each read, so only the
    /// meter of a [`Driver`](crate::driver::Driver) has them.
    pub fn blink_cells(&self) -> Option<u64> {
        self.explainer.as_ref().map(|explainer| explainer.blink_cells())
    }

    pub(crate) fn ignores_updates(&self) -> bool {
        self.explainer.as_ref().is_some_and(|explainer| explainer.ignores_updates)
    }

    /// It is empty unless the meter is [explaining](Self::explaining).
    pub(crate) fn explanation(&self) -> Explanation {
        self.explainer.as_ref().map(|explainer| explainer.explanation()).unwrap_or_default()
    }

    pub(crate) fn picture(&self) -> Option<Picture<'_>> {
        self.explainer.as_ref().map(|explainer| explainer.picture(self.screen()))
    }
}

/// Pauses the scanner at the end of each synchronized update, and notes the first visible text.
#[derive(Debug, Default)]
struct FrameWatcher {
    has_text: bool,
}

impl Sink for FrameWatcher {
    #[inline]
    fn text(&mut self, text: Text<'_>) -> Flow {
        if !self.has_text {
            self.has_text = !text.as_str().trim_start().is_empty();
        }
        Flow::Continue
    }

    #[inline]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        if csi.final_byte() == b'l' && csi.values().contains(&2026) {
            Flow::Pause
        } else {
            Flow::Continue
        }
    }
}
