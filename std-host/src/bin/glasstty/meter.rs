//! One pass that gives the metrics and, where the size is known, the flicker cells and the replies.

use glasstty::history::History;
use glasstty::metrics::{Metrics, Report};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, FlickerCells, Options, Screen, ScreenError, Size};
use glasstty::storage::CappedVec;

/// Room for any number of counted markers, or some 60,000 UUIDs, within 16 MB for the process.
const MARKER_BYTES: usize = 8 << 20;
/// For the rows that a resize can bring back onto the screen.
const HISTORY_BYTES: usize = 2 << 20;

pub struct Meter {
    scanner: Scanner,
    metrics: Metrics<CappedVec>,
    screen: Option<Screen<CappedVec<Cell>>>,
    history: History<CappedVec>,
    flicker: FlickerCells<CappedVec<u32>>,
}

impl Meter {
    pub fn new(size: Option<Size>, options: Options, history_rows: usize) -> Self {
        Self {
            scanner: Scanner::new(),
            metrics: Metrics::new(CappedVec::new(MARKER_BYTES)),
            screen: size.map(|size| Screen::on_heap(size, options)),
            history: History::new(CappedVec::new(HISTORY_BYTES), history_rows),
            flicker: FlickerCells::new(CappedVec::new(
                Size::new(Size::MAX, Size::MAX).flicker_words(),
            )),
        }
    }

    /// Adds the answers to any queries to `replies`.
    pub fn feed(&mut self, mut bytes: &[u8], replies: &mut Vec<u8>) -> Result<(), ScreenError> {
        let Some(screen) = &mut self.screen else {
            self.scanner.feed(bytes, &mut self.metrics);
            return Ok(());
        };
        while !bytes.is_empty() {
            let sink = screen.sink_with_flicker(&mut self.history, &mut self.flicker)?;
            bytes = &bytes[self.scanner.feed(bytes, &mut (&mut self.metrics, sink))..];
            replies.extend_from_slice(screen.replies());
            screen.consume_replies(usize::MAX);
        }
        Ok(())
    }

    pub fn resize(&mut self, size: Size) -> Result<(), ScreenError> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        // A new size forgets what was erased, so count what has come back so far.
        Scanner::new().finish(&mut screen.sink_with_flicker(&mut self.history, &mut self.flicker)?);
        screen.resize(size, &mut self.history)
    }

    pub fn finish(mut self) -> Result<(Report, Option<u64>), ScreenError> {
        match &mut self.screen {
            Some(screen) => {
                let sink = screen.sink_with_flicker(&mut self.history, &mut self.flicker)?;
                self.scanner.finish(&mut (&mut self.metrics, sink));
            }
            None => self.scanner.finish(&mut self.metrics),
        }
        Ok((self.metrics.report(), self.screen.map(|_| self.flicker.count())))
    }
}
