//! Runs a UI test from a JSON file, and keeps its evidence. It is a thin layer over the
//! [`driver`](crate::driver); the format is that of pi-ui-extend's terminal flows.
//!
//! ```no_run
//! use glasstty_host::flow::{Runner, Status};
//!
//! let run = Runner::new().allow("vim").run("tests/edit.flow.json", "target/edit")?;
//! assert_eq!(run.status, Status::Passed, "{run}");
//! # Ok::<(), glasstty_host::flow::Error>(())
//! ```

mod evidence;
mod execution;
mod file;
mod fixture;
mod journal;
mod junit;
mod launch;
mod missing;
mod playing;
mod report;
mod run;
mod suite;
mod support;
mod video;
mod window;

pub use run::{Assertion, Run, Status};

pub(crate) use evidence::{Concluded, Evidence, Plan};
pub(crate) use execution::{Execution, Outcome};
pub(crate) use missing::Missing;
pub(crate) use suite::{Ended, FLOW_ENDING, Suite};
pub(crate) use support::Support;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::driver::SeenSnapshots;
use crate::script::InvalidFile;
use file::Flow;

/// The rules and limits that flows run under.
#[derive(Clone, Debug)]
pub struct Runner {
    root: PathBuf,
    allowed: Vec<String>,
    allowed_variables: Vec<String>,
    updates_snapshots: bool,
    replaces: bool,
    glasstty: Option<PathBuf>,
    timeout: Duration,
    max_transcript_bytes: u64,
}

/// Why a flow was not run, or left no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is invalid, or breaks a launch rule.
    #[error(transparent)]
    Invalid(#[from] InvalidFile),
    /// The folder for the evidence holds an earlier run, or cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Runner {
    pub(crate) const TIMEOUT: Duration = Duration::from_secs(120);
    pub(crate) const MAX_TRANSCRIPT_BYTES: u64 = 1 << 20;

    /// A runner that starts only the programs of the project in the current directory.
    pub fn new() -> Self {
        Self {
            root: ".".into(),
            allowed: Vec::new(),
            allowed_variables: Vec::new(),
            updates_snapshots: false,
            replaces: false,
            glasstty: None,
            timeout: Self::TIMEOUT,
            max_transcript_bytes: Self::MAX_TRANSCRIPT_BYTES,
        }
    }

    /// The project's folder.
    pub fn root(&mut self, root: impl Into<PathBuf>) -> &mut Self {
        self.root = root.into();
        self
    }

    /// Admits any program of this name, with any arguments.
    pub fn allow(&mut self, program: impl Into<String>) -> &mut Self {
        self.allowed.push(program.into());
        self
    }

    /// Lets a file set the environment variable of this name.
    pub fn allow_env(&mut self, name: impl Into<String>) -> &mut Self {
        self.allowed_variables.push(name.into());
        self
    }

    /// Whether a snapshot that is missing or differs is written, and passes.
    pub fn update_snapshots(&mut self, updates: bool) -> &mut Self {
        self.updates_snapshots = updates;
        self
    }

    /// Whether the files that an earlier run's `result.json` lists are replaced. No other file ever is.
    pub fn replace(&mut self, replaces: bool) -> &mut Self {
        self.replaces = replaces;
        self
    }

    /// The program that the name `glasstty` means. By default it is looked for in `PATH`.
    pub fn glasstty(&mut self, program: impl Into<PathBuf>) -> &mut Self {
        self.glasstty = Some(program.into());
        self
    }

    /// The time for a whole flow: two minutes by default.
    pub fn timeout(&mut self, timeout: Duration) -> &mut Self {
        self.timeout = timeout;
        self
    }

    /// How much of the output the transcript and the recording keep: 1 MiB by default.
    pub fn max_transcript_bytes(&mut self, bytes: u64) -> &mut Self {
        self.max_transcript_bytes = bytes;
        self
    }

    /// Checks the whole file, runs it, and writes the evidence into `out`.
    pub fn run(&self, file: impl AsRef<Path>, out: impl AsRef<Path>) -> Result<Run, Error> {
        let flow = Flow::read(file.as_ref(), self)?;
        let evidence = Evidence::check(out.as_ref(), flow.plan(), self.replaces)?.open()?;
        Ok(playing::play(self, &flow, &evidence, &SeenSnapshots::default())?)
    }

    /// Checks the whole file and the launch rules, and runs nothing.
    pub fn check(&self, file: impl AsRef<Path>) -> Result<(), InvalidFile> {
        Flow::read(file.as_ref(), self).map(drop)
    }

    /// What this machine supports. With a file, that is checked, and what it needs is marked.
    pub(crate) fn probe(&self, file: Option<&Path>) -> Result<Vec<Support>, Error> {
        let flow = file.map(|file| Flow::read(file, self)).transpose()?;
        Ok(support::probe(flow.as_ref()))
    }
}

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}
