//! What `scan` and `explain` measure: a recording, or a command that they run.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use glasstty::screen::Size;

use super::input::{Input, SizeFlags, Source};
use super::outcome::Outcome;
use crate::files::{self, Kind};
use crate::pty::{self, Command};
use crate::run::{Capture, LocalTerminal, Meter, Mode, Program, Recorder};

#[derive(Debug, clap::Args)]
pub(super) struct Subject {
    #[command(flatten)]
    pub(super) input: Input,

    /// A command to run instead, with its arguments
    #[arg(last = true, conflicts_with_all = ["input", "raw", "convert_eol", "convert_cr"])]
    pub(super) command: Vec<OsString>,

    #[command(flatten)]
    pub(super) size: SizeFlags,

    /// Stop the command after this long [default: never]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    timeout_ms: Option<u64>,

    /// Keep the command's output: as an asciicast if FILE ends in .cast, else the exact bytes
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
}

impl Subject {
    /// Opens the recording. `None` says that there is a command to [run](Self::run) instead.
    pub(super) fn open(&self) -> anyhow::Result<Option<Source>> {
        if !self.command.is_empty() {
            return Ok(None);
        }
        let for_a_command = self.timeout_ms.is_some() || self.record.is_some();
        anyhow::ensure!(!for_a_command, "--timeout-ms and --record need a command after `--`");
        self.input.open().map(Some)
    }

    /// Runs the command on the screen of `meter`, and shows it on the local terminal if one is given.
    pub(super) fn run(
        &self,
        mut meter: Meter,
        local: Option<LocalTerminal>,
    ) -> anyhow::Result<(Meter, Outcome)> {
        let (size, record) = (meter.screen().size(), self.record.as_deref());
        let mut command = Command::new(&self.command[0]);
        if let Some(term) = local.as_ref().and_then(|_| super::real_term()) {
            command.env("TERM", term);
        }
        // An earlier recording is not emptied for a command that cannot start.
        command.args(&self.command[1..]).size(size).check()?;
        if let Some(path) = record {
            files::check_overwrite(path, Kind::Recording, &self.command)?;
        }
        let name = || record.map_or("the command".into(), |path| path.display().to_string());
        let recorder = record.map(|path| record_into(path, size)).transpose().with_context(name)?;
        meter.chunk_size = self.input.chunk_size.get();
        let mut program = Program::new(meter, recorder.unwrap_or_default());
        program.observer = local.map(|local| Box::new(local) as _);
        pty::catch_interrupts()?;
        let plan = Capture { command, mode: Mode::Native, timeout_ms: self.timeout_ms, input: &[] };
        let capture = plan.run(&mut program);
        let capture = program.recorder.check().and(capture).with_context(name)?;
        if let Some(error) = capture.spawn_error {
            anyhow::bail!(error);
        }
        program.meter.finish()?;
        Ok((program.meter, Outcome::new(Some(capture), None)))
    }
}

fn record_into(path: &Path, size: Size) -> io::Result<Recorder> {
    let file = Some(files::create_private(path)?);
    let is_cast = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cast"));
    let mut recorder =
        Recorder::new(size, if is_cast { [None, None, file] } else { [file, None, None] });
    recorder.check().map(|()| recorder)
}
