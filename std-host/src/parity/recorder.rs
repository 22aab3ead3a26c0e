//! Streams a side's output to disk.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use glasstty::screen::Size;

use super::artifacts;
use crate::pty::REPAINTED;
use crate::recording::CastWriter;
use crate::run::{CaptureSummary, Happening};

pub(super) struct Recorder {
    raw: File,
    stderr: File,
    cast: CastWriter<File>,
}

impl Recorder {
    pub(super) fn new([raw, stderr, cast]: [&Path; 3], size: Size) -> io::Result<Self> {
        Ok(Self {
            raw: artifacts::create(raw)?,
            stderr: artifacts::create(stderr)?,
            cast: CastWriter::new(artifacts::create(cast)?, size)?,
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

    /// A recording that is not all of the program's output says so, and then fails thresholds.
    pub(super) fn finish(mut self, capture: &CaptureSummary) -> io::Result<()> {
        if capture.output_limit_exceeded {
            self.cast.mark_cut("the side printed more than its limit")?;
        } else if capture.is_repainted {
            self.cast.mark_cut(REPAINTED)?;
        }
        self.cast.finish().map(drop)
    }
}
