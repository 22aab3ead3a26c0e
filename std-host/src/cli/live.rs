//! Runs a command for `scan`, and keeps its recording.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use crate::capture::{Capture, CaptureSummary};
use crate::meter::Meter;
use crate::pty::{self, Command, Output};
use crate::recording::CastWriter;
use anyhow::Context;
use glasstty::screen::Size;

/// Gives `meter` the output, in chunks of at most this size. The command gets the size of its screen.
pub(super) fn run(
    (program, args): (&OsString, &[OsString]),
    timeout_ms: Option<u64>,
    record: Option<&Path>,
    meter: &mut Meter,
    chunk_size: usize,
) -> anyhow::Result<CaptureSummary> {
    let size = meter.screen().size();
    let record_name = || record.map_or("the command".into(), |path| path.display().to_string());
    let mut command = Command::new(program);
    // An earlier recording is not emptied for a command that cannot start.
    command.args(args).size(size).check()?;
    let mut recorder =
        record.map(|path| Recorder::new(path, size)).transpose().with_context(record_name)?;
    let mut capture = Capture::new(command);
    capture.chunk_size = chunk_size;
    if let Some(timeout_ms) = timeout_ms {
        capture.timeout_ms(timeout_ms);
    }
    pty::catch_interrupts()?;
    let summary = capture.run(meter, |time, output, _| {
        let Output::Bytes(bytes) = output else { return Ok(()) };
        recorder.as_mut().map_or(Ok(()), |recorder| recorder.write(time, bytes))
    });
    let summary = summary.with_context(record_name)?;
    recorder.map_or(Ok(()), Recorder::finish).with_context(record_name)?;
    summary.spawn_error.clone().map_or(Ok(summary), |error| Err(anyhow::anyhow!(error)))
}

/// How the command ended, unless that was by itself and with code 0.
pub(super) fn failure(summary: &CaptureSummary) -> Option<String> {
    pty::caught_signal().map(|_| "interrupted".into()).or(summary.failures(true).into_iter().next())
}

enum Recorder {
    Raw(BufWriter<File>),
    Cast(CastWriter<BufWriter<File>>),
}

impl Recorder {
    fn new(path: &Path, size: Size) -> io::Result<Self> {
        let file = BufWriter::new(File::create(path)?);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cast")) {
            CastWriter::new(file, size).map(Self::Cast)
        } else {
            Ok(Self::Raw(file))
        }
    }

    fn write(&mut self, time: Duration, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Raw(file) => file.write_all(bytes),
            Self::Cast(cast) => cast.output(time, bytes),
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::Raw(mut file) => file.flush(),
            Self::Cast(cast) => cast.finish().map(drop),
        }
    }
}
