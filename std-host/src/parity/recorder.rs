//! Streams a side's output to disk.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use glasstty::screen::Size;

use super::artifacts;
use super::timeline::Timeline;
use crate::capture::Happening;
use crate::meter::Meter;
use crate::recording::CastWriter;

pub(super) struct Recorder {
    raw: BufWriter<File>,
    stderr: BufWriter<File>,
    cast: CastWriter<BufWriter<File>>,
    timeline: Timeline,
}

impl Recorder {
    pub(super) fn new([raw, stderr, cast]: [&Path; 3], size: Size) -> io::Result<Self> {
        Ok(Self {
            raw: artifacts::create(raw)?,
            stderr: artifacts::create(stderr)?,
            cast: CastWriter::new(artifacts::create(cast)?, size)?,
            timeline: Timeline::new(),
        })
    }

    pub(super) fn write(&mut self, time: Duration, happening: &Happening<'_>) -> io::Result<()> {
        match happening {
            Happening::Output(bytes) => self.raw.write_all(bytes)?,
            Happening::Stderr(bytes) => self.stderr.write_all(bytes)?,
            _ => {}
        }
        happening.record(time, &mut self.cast)
    }

    pub(super) fn note_counts(&mut self, time: Duration, meter: &Meter) {
        self.timeline.record(time, meter.report().full_screen_clears.total, meter.flicker_cells());
    }

    /// For when the meter counts from 0 again.
    pub(super) fn forget_counts(&mut self) {
        self.timeline = Timeline::new();
    }

    pub(super) fn finish(mut self, duration_ms: u64) -> io::Result<Timeline> {
        self.timeline.end_at(duration_ms);
        self.raw.flush().and(self.stderr.flush()).and(self.cast.finish()).map(|_| self.timeline)
    }
}
