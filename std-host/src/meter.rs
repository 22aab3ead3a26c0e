//! One pass over a program's output that gives its metrics, its screen and its flicker cells.
//!
//! ```
//! use glasstty::screen::{Options, Size};
//! use glasstty_host::meter::Meter;
//!
//! let mut meter = Meter::new(Size::new(24, 80), Options::HOST)?;
//! meter.feed(b"tick 1\r\x1b[Ktick 2", &mut Vec::new())?;
//! meter.finish()?;
//! assert_eq!(meter.screen().to_string(), "tick 2");
//! assert_eq!((meter.report().line_erases.total, meter.flicker_cells()), (1, 4));
//! # Ok::<(), glasstty::terminal::TerminalError>(())
//! ```

use glasstty::history::History;
use glasstty::metrics::{Metrics, Report};
use glasstty::protocol::{Endpoint, Limits, MAX_MESSAGE_BYTES};
use glasstty::screen::{Cell, FlickerCells, Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::{Terminal, TerminalError};

/// The rows that are kept once a program speaks the protocol, since its Blocks last only as long.
const ROWS_FOR_BLOCKS: usize = 10_000;
const HISTORY_BYTES: usize = 2 << 20;
const BLOCK_BYTES: usize = 8 << 20;
const SESSION_BYTES: usize = 4 << 20;
const REPLY_BYTES: usize = 64 << 10;

/// A terminal and metrics together, on the heap and in bounded memory.
///
/// ```
/// use glasstty::screen::{Options, Size};
/// use glasstty_host::meter::Meter;
///
/// let mut meter = Meter::new(Size::default(), Options::HOST.with_query_answers())?;
/// let mut replies = Vec::new();
/// meter.feed(b"> \x1b[6n", &mut replies)?;
/// assert_eq!(replies, b"\x1b[1;3R");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Meter {
    terminal: Terminal<CappedVec<Cell>, CappedVec>,
    metrics: Metrics<CappedVec>,
    flicker: FlickerCells<CappedVec<u32>>,
}

impl Meter {
    /// The storage for markers: enough for any number with counted seqs, or some 60,000 UUIDs.
    pub(crate) const MARKER_BYTES: usize = 8 << 20;

    /// A blank terminal. From the protocol's first Message on it keeps 10,000 rows of history in
    /// 2 MiB, and 8 MiB of Blocks.
    pub fn new(size: Size, options: Options) -> Result<Self, TerminalError> {
        Self::with_history(size, options, 0)
    }

    /// The same, but keeping this many rows from the start.
    pub fn with_history(size: Size, options: Options, rows: usize) -> Result<Self, TerminalError> {
        let [message, session, replies, history, blocks] =
            [MAX_MESSAGE_BYTES, SESSION_BYTES, REPLY_BYTES, HISTORY_BYTES, BLOCK_BYTES]
                .map(CappedVec::new);
        let endpoint = Endpoint::new(message, session, replies, Limits::HOST);
        let terminal = Terminal::new(
            Screen::on_heap(size, options),
            History::new(history, rows),
            endpoint,
            blocks,
        );
        let mut terminal = terminal.with_rows_for_blocks(ROWS_FOR_BLOCKS);
        terminal.feed(&[])?;
        let metrics = Metrics::new(CappedVec::new(Self::MARKER_BYTES));
        Ok(Self { terminal, metrics, flicker: FlickerCells::new(CappedVec::new(usize::MAX)) })
    }

    /// Takes output. If the options say to answer queries, it adds all replies to `replies`.
    pub fn feed(&mut self, mut output: &[u8], replies: &mut Vec<u8>) -> Result<(), TerminalError> {
        while !output.is_empty() {
            output = &output[self.terminal.feed_with_flicker(
                output,
                &mut self.metrics,
                &mut self.flicker,
            )?..];
            while let reply @ [_, ..] = self.terminal.replies() {
                if self.screen().options().answers_queries {
                    replies.extend_from_slice(reply);
                }
                self.terminal.consume_replies(usize::MAX);
            }
        }
        Ok(())
    }

    /// Changes the terminal's size.
    pub fn resize(&mut self, size: Size) -> Result<(), TerminalError> {
        self.flicker.settle(self.terminal.screen());
        self.terminal.resize(size)
    }

    /// Ends the output.
    pub fn finish(&mut self) -> Result<(), TerminalError> {
        self.terminal.finish(&mut self.metrics)
    }

    /// The terminal, with its history.
    pub fn terminal(&self) -> &Terminal<CappedVec<Cell>, CappedVec> {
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
        self.flicker.count(self.screen())
    }
}
