//! Runs a command for `scan` or `explain`, and keeps its recording.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::files::{self, Kind};
use crate::pty::{self, Command};
use crate::recording::CastWriter;
use crate::run::Meter;
use crate::run::{Capture, CaptureSummary, Happening, Person};
use anyhow::Context;
use glasstty::screen::Size;

use crate::run::local_terminal::Seat;

#[derive(Debug, clap::Args)]
pub(super) struct LiveFlags {
    /// Stop the command after this long [default: never]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    timeout_ms: Option<u64>,

    /// Keep the command's output: as an asciicast if FILE ends in .cast, else the exact bytes
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
}

impl LiveFlags {
    pub(super) fn refuse_for_a_recording(&self) -> anyhow::Result<()> {
        let for_a_command = self.timeout_ms.is_some() || self.record.is_some();
        anyhow::ensure!(!for_a_command, "--timeout-ms and --record need a command after `--`");
        Ok(())
    }
}

/// Gives `meter` the output, in chunks of at most this size. The command gets the size of its screen.
pub(super) fn run(
    (program, args): (&OsString, &[OsString]),
    flags: &LiveFlags,
    meter: &mut Meter,
    chunk_size: usize,
    seat: Option<Seat>,
) -> anyhow::Result<CaptureSummary> {
    let (size, record) = (meter.screen().size(), flags.record.as_deref());
    let record_name = || record.map_or("the command".into(), |path| path.display().to_string());
    let mut command = Command::new(program);
    if let Some(term) = seat.as_ref().and_then(|_| super::real_term()) {
        command.env("TERM", term);
    }
    // An earlier recording is not emptied for a command that cannot start.
    command.args(args).size(size).check()?;
    if let Some(path) = record {
        files::check_overwrite(path, Kind::Recording, args.iter().chain([program]))?;
    }
    let mut recorder =
        record.map(|path| Recorder::new(path, size)).transpose().with_context(record_name)?;
    let mut capture = Capture::new(command);
    capture.chunk_size = chunk_size;
    if let Some(timeout_ms) = flags.timeout_ms {
        capture.timeout_ms(timeout_ms);
    }
    pty::catch_interrupts()?;
    let (mut keys, mut display) = seat.map(Seat::take).unzip();
    let person = keys.as_mut().map(|keys| keys as &mut dyn Person);
    let summary = capture.run(meter, person, |time, happening, _| {
        if let (Some(display), Happening::Output(bytes)) = (&mut display, &happening) {
            display.show(bytes);
        }
        recorder.as_mut().map_or(Ok(()), |recorder| recorder.write(time, happening))
    });
    drop((display, keys));
    let summary = summary.with_context(record_name)?;
    recorder.map_or(Ok(()), |recorder| recorder.finish(&summary)).with_context(record_name)?;
    summary.spawn_error.clone().map_or(Ok(summary), |error| Err(anyhow::anyhow!(error)))
}

/// How the command ended, unless that was by itself and with code 0.
pub(super) fn failure(summary: &CaptureSummary) -> Option<String> {
    pty::caught_signal().map(|_| "interrupted".into()).or(summary.failures(true).into_iter().next())
}

/// Nothing is buffered, so a recording outlives a SIGKILL.
enum Recorder {
    Raw(File),
    Cast(CastWriter<File>),
}

impl Recorder {
    fn new(path: &Path, size: Size) -> io::Result<Self> {
        let file = files::create_private(path)?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cast")) {
            CastWriter::new(file, size).map(Self::Cast)
        } else {
            Ok(Self::Raw(file))
        }
    }

    fn write(&mut self, time: Duration, happening: Happening<'_>) -> io::Result<()> {
        match (self, happening) {
            (Self::Raw(file), Happening::Output(bytes)) => file.write_all(bytes),
            (Self::Cast(cast), happening) => happening.record(time, cast),
            _ => Ok(()),
        }
    }

    fn finish(self, summary: &CaptureSummary) -> io::Result<()> {
        let Self::Cast(mut cast) = self else { return Ok(()) };
        if summary.is_repainted {
            cast.mark_cut(pty::REPAINTED)?;
        }
        cast.finish().map(drop)
    }
}
