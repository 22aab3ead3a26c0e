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
//! # Ok::<(), glasstty::screen::ScreenError>(())
//! ```

use glasstty::history::History;
use glasstty::metrics::{Metrics, Report};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, FlickerCells, Options, Screen, ScreenError, Size};
use glasstty::storage::CappedVec;

/// For the rows that a resize can bring back onto the screen.
const HISTORY_BYTES: usize = 2 << 20;

/// A scanner, metrics and a screen together, on the heap and in bounded memory.
#[derive(Debug)]
pub struct Meter {
    scanner: Scanner,
    metrics: Metrics<CappedVec>,
    screen: Screen<CappedVec<Cell>>,
    history: History<CappedVec>,
    flicker: FlickerCells<CappedVec<u32>>,
}

impl Meter {
    /// The storage for markers: enough for any number with counted seqs, or some 60,000 UUIDs.
    pub const MARKER_BYTES: usize = 8 << 20;

    /// A blank screen that keeps no history.
    pub fn new(size: Size, options: Options) -> Result<Self, ScreenError> {
        Self::with_history(size, options, 0)
    }

    /// The same, but keeping this many rows, in at most 2 MiB, for a resize to bring back.
    pub fn with_history(size: Size, options: Options, rows: usize) -> Result<Self, ScreenError> {
        let mut meter = Self {
            scanner: Scanner::new(),
            metrics: Metrics::new(CappedVec::new(Self::MARKER_BYTES)),
            screen: Screen::on_heap(size, options),
            history: History::new(CappedVec::new(HISTORY_BYTES), rows),
            flicker: FlickerCells::new(CappedVec::new(usize::MAX)),
        };
        meter.screen.sink(&mut meter.history)?;
        Ok(meter)
    }

    /// Takes output, and adds the answers to any queries to `replies`.
    pub fn feed(&mut self, mut output: &[u8], replies: &mut Vec<u8>) -> Result<(), ScreenError> {
        while !output.is_empty() {
            let sink = self.screen.sink_with_flicker(&mut self.history, &mut self.flicker)?;
            output = &output[self.scanner.feed(output, &mut (&mut self.metrics, sink))..];
            replies.extend_from_slice(self.screen.replies());
            self.screen.consume_replies(usize::MAX);
        }
        Ok(())
    }

    /// Changes the screen's size.
    pub fn resize(&mut self, size: Size) -> Result<(), ScreenError> {
        self.flicker.settle(&self.screen);
        self.screen.resize(size, &mut self.history)
    }

    /// Ends the output.
    pub fn finish(&mut self) -> Result<(), ScreenError> {
        let sink = self.screen.sink_with_flicker(&mut self.history, &mut self.flicker)?;
        self.scanner.finish(&mut (&mut self.metrics, sink));
        Ok(())
    }

    /// The screen.
    pub fn screen(&self) -> &Screen<CappedVec<Cell>> {
        &self.screen
    }

    /// The metrics so far.
    pub fn report(&self) -> Report {
        self.metrics.report()
    }

    /// The flicker cells so far, as if the output ended here.
    pub fn flicker_cells(&self) -> u64 {
        self.flicker.count(&self.screen)
    }

    /// Whether the output so far ends outside any sequence.
    pub(crate) fn is_idle(&self) -> bool {
        self.scanner.is_idle()
    }
}
