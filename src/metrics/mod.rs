//! A sink that counts how a stream redraws, and thresholds that judge the counts.
//!
//! ```
//! use glasstty::metrics::{Metrics, Thresholds};
//! use glasstty::scanner::Scanner;
//!
//! let mut metrics = Metrics::new([0; 1024]);
//! let mut scanner = Scanner::new();
//! scanner.feed(b"\x1b[2J\x1b[Hframe 1\x1b[2J\x1b[Hframe 2", &mut metrics);
//! scanner.finish(&mut metrics);
//!
//! let mut thresholds = Thresholds::new();
//! thresholds.max_full_screen_clears = Some(1);
//! let violation = thresholds.check(&metrics.report(), None).next().unwrap();
//! assert_eq!(violation.to_string(), "fullScreenClears=2 is above the maximum of 1");
//! ```

mod counter;
mod markers;
mod report;
mod thresholds;

pub use report::{
    ControlChars, Dec2026, Flicker, FullScreenClears, LineErases, Markers, Report, Sequences,
};
pub use thresholds::{Metric, Thresholds, Violation};

use crate::scanner::{Csi, Escape, Flow, Sink, StringEnd, StringStart, Text};
use crate::screen::iterm2_update;
use crate::storage::Storage;
use counter::Counter;
use markers::MarkerReader;

/// Counts clears, erases, synchronized updates and markers. It never pauses the scanner.
#[derive(Clone, Debug)]
pub struct Metrics<S> {
    counter: Counter,
    in_osc: bool,
    markers: MarkerReader,
    storage: S,
}

impl<S: Storage> Metrics<S> {
    /// Starts counting. `storage` remembers markers, to find duplicates, and may be empty.
    ///
    /// An id of up to 22 bytes whose seq is a counter takes 64 bytes, however long the stream.
    pub const fn new(storage: S) -> Self {
        Self { counter: Counter::new(), in_osc: false, markers: MarkerReader::new(), storage }
    }

    /// The counts so far. A synchronized update that is still open counts as unbalanced.
    pub fn report(&self) -> Report {
        self.counter.report()
    }

    /// Counts from zero again, as after a program's start. It still knows the modes and the markers.
    pub fn reset_counts(&mut self) {
        self.counter.reset_counts();
    }
}

impl<S: Storage> Sink for Metrics<S> {
    #[inline(always)]
    fn text(&mut self, text: Text<'_>) -> Flow {
        self.counter.text(text.char_count());
        Flow::Continue
    }

    #[inline(always)]
    fn control(&mut self, code: u8) -> Flow {
        self.counter.control(code);
        Flow::Continue
    }

    #[inline(always)]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        self.counter.csi(csi);
        Flow::Continue
    }

    #[inline]
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        self.counter.escape(escape);
        Flow::Continue
    }

    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        self.in_osc = matches!(start, StringStart::Osc);
        self.markers.begin();
        if let Some(is_open) = iterm2_update(start) {
            self.counter.synchronize(is_open);
        }
        Flow::Continue
    }

    fn string_data(&mut self, data: &[u8]) -> Flow {
        if self.in_osc {
            self.markers.push(data);
        }
        Flow::Continue
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        match (end.is_complete(), self.in_osc) {
            (true, true) => self.counter.osc(self.markers.end(&mut self.storage)),
            (true, false) => self.counter.other_escape(),
            (false, _) => {}
        }
        Flow::Continue
    }

    #[inline]
    fn consumed(&mut self, bytes: usize) {
        self.counter.consumed(bytes);
    }
}
