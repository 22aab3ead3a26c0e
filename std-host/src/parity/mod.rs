//! Runs a base and a fixed build of a program under the same conditions, and says whether the fix
//! removed the flicker. Scenario files and artifacts are those of qwen-code's tui-parity.
//!
//! ```no_run
//! use glasstty_host::parity::{Outcome, Overall, Runner};
//!
//! let run = Runner::new().run(&["tests/redraw.scenario.json"], "target/parity")?;
//! assert_eq!(run.overall, Overall::Pass, "{:?}", run.errors);
//! assert_eq!(run.comparisons[0].outcome, Outcome::BaseFailsFixedPasses);
//! # Ok::<(), std::io::Error>(())
//! ```

mod artifacts;
mod commands;
mod comparison;
mod handshake;
mod markdown;
mod report;
mod scenario;
mod side;
mod stepping;
mod timeline;

pub use crate::run::CaptureSummary;
pub use comparison::{Comparison, Outcome, Overall, Run, Side, Verdict};

pub(crate) use handshake::handshake;

use std::collections::HashMap;
use std::io;
use std::path::{self, Path, PathBuf};

use crate::run::Mode;
use crate::script::InvalidFile;
use crate::text::visible;
use crate::{files, pty};
use artifacts::RUN_SUMMARY;
use commands::{Launch, SIDES};
use scenario::Scenario;

/// The settings that scenarios run under.
#[derive(Clone, Debug)]
pub struct Runner {
    root: Option<PathBuf>,
    overrides: [Option<Vec<String>>; 2],
    glasstty: Option<PathBuf>,
    max_output_bytes: u64,
}

impl Runner {
    pub(crate) const MAX_OUTPUT_BYTES: u64 = 1 << 30;

    /// A runner that takes each scenario as it is.
    pub fn new() -> Self {
        Self {
            root: None,
            overrides: [None, None],
            glasstty: None,
            max_output_bytes: Self::MAX_OUTPUT_BYTES,
        }
    }

    /// Where a relative script path after `node` starts. By default that is the enclosing git work
    /// tree, else the current directory.
    pub fn root(&mut self, root: impl Into<PathBuf>) -> &mut Self {
        self.root = Some(root.into());
        self
    }

    /// Replaces the base command of a single scenario. It runs in a PTY.
    pub fn base(&mut self, argv: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.overrides[0] = Some(argv.into_iter().map(Into::into).collect());
        self
    }

    /// Replaces the fixed command of a single scenario. It runs in a PTY.
    pub fn fixed(&mut self, argv: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.overrides[1] = Some(argv.into_iter().map(Into::into).collect());
        self
    }

    /// The program that the name `glasstty` means. By default it is looked for in `PATH`.
    pub fn glasstty(&mut self, program: impl Into<PathBuf>) -> &mut Self {
        self.glasstty = Some(program.into());
        self
    }

    /// A side that prints more than this is stopped, and its capture fails. The default is 1 GiB.
    pub fn max_output_bytes(&mut self, bytes: u64) -> &mut Self {
        self.max_output_bytes = bytes;
        self
    }

    /// Checks these scenario files, and the `*.scenario.json` files at any depth in these folders, and runs nothing.
    pub fn check(&self, paths: &[impl AsRef<Path>]) -> Result<(), InvalidFile> {
        let mut problems = Vec::new();
        self.load(paths, &mut problems);
        if problems.is_empty() { Ok(()) } else { Err(InvalidFile { problems }) }
    }

    /// Checks them, runs them if all are valid, and writes the artifacts into `out`. A rerun
    /// replaces only its own files there, but one that ends in an error removes all earlier verdicts.
    ///
    /// Problems are in the result's `errors`. This fails only if `run-summary.json` cannot be written.
    pub fn run(&self, paths: &[impl AsRef<Path>], out: impl AsRef<Path>) -> io::Result<Run> {
        self.run_showing(paths, out.as_ref(), |_| {})
    }

    /// Runs the scenarios, and shows `each` every comparison as it is made.
    pub(crate) fn run_showing(
        &self,
        paths: &[impl AsRef<Path>],
        out: &Path,
        mut each: impl FnMut(&Comparison),
    ) -> io::Result<Run> {
        artifacts::prepare_run(out)?;
        let (mut errors, mut comparisons) = (Vec::new(), Vec::new());
        let scenarios = self.load(paths, &mut errors);
        // Now, since this process may be killed before a scenario has its turn.
        let forgotten = scenarios
            .iter()
            .try_for_each(|scenario| artifacts::forget_verdict(&out.join(&scenario.id)));
        errors.extend(forgotten.err().map(|error| visible(&error.to_string())));
        for scenario in &scenarios {
            if !errors.is_empty() {
                break;
            }
            match self.compare(scenario, &out.join(&scenario.id)) {
                Ok(comparison) => {
                    each(&comparison);
                    comparisons.push(comparison);
                }
                Err(error) => errors.push(visible(&format!("{}: {error}", scenario.id))),
            }
        }
        conclude(out, errors, comparisons)
    }

    fn load(&self, paths: &[impl AsRef<Path>], errors: &mut Vec<String>) -> Vec<Scenario> {
        let mut files = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            match files::find(path, ".scenario.json") {
                Ok(found) => files.extend(found.into_iter().map(|(_, file)| file)),
                Err(error) => errors.push(format!("{}: {error}", path.display())),
            }
        }
        if paths.is_empty() {
            errors.push("no scenario was given".into());
        } else if files.len() > 1 && self.overrides.iter().any(Option::is_some) {
            errors.push(format!("an override needs exactly one scenario, not {}", files.len()));
        }
        if let Some(root) = self.root.as_ref().filter(|root| !root.is_dir()) {
            errors.push(format!("the root {} is not a directory", root.display()));
        }
        let (mut scenarios, mut file_of_id) = (Vec::new(), HashMap::new());
        for file in &files {
            let mut scenario = match Scenario::read(file) {
                Ok(scenario) => scenario,
                Err(invalid) => {
                    errors.extend(invalid.problems);
                    continue;
                }
            };
            let mut problems = self.apply_overrides(&mut scenario);
            if let Some(first) = file_of_id.insert(scenario.id.clone(), file) {
                problems.push(format!(
                    "the id `{}` is also that of {}",
                    scenario.id,
                    first.display()
                ));
            }
            errors.extend(problems.iter().map(|problem| format!("{}: {problem}", file.display())));
            scenarios.push(scenario);
        }
        errors.iter_mut().for_each(|error| *error = visible(error));
        scenarios
    }

    fn apply_overrides(&self, scenario: &mut Scenario) -> Vec<String> {
        if self.overrides.iter().all(Option::is_none) {
            return Vec::new();
        }
        for ((argv, launch), name) in self.overrides.iter().zip(&mut scenario.commands).zip(SIDES) {
            match argv {
                Some(argv) if argv.is_empty() => {
                    return vec![format!("the {name} override is empty")];
                }
                Some(argv) => *launch = Launch { argv: argv.clone(), mode: Mode::Native },
                None => {}
            }
        }
        let problems =
            commands::problems(&scenario.commands, &scenario.compare_params, scenario.size);
        problems.iter().map(|problem| format!("after overrides, {problem}")).collect()
    }

    fn compare(&self, scenario: &Scenario, folder: &Path) -> io::Result<Comparison> {
        artifacts::prepare_scenario(folder)?;
        let run = |base: Option<&Side>| {
            let side = side::run(self, scenario, base, folder)?;
            pty::caught_signal().map_or(Ok(side), |_| Err(io::Error::other("interrupted")))
        };
        let base = run(None)?;
        let fixed = run(Some(&base))?;
        let comparison = Comparison::new(scenario, base, fixed, folder.join("report.md"));
        let overridden = self.overrides.each_ref().map(Option::is_some);
        let json = artifacts::comparison(scenario, &comparison, overridden);
        artifacts::write_json(&folder.join("comparison.json"), &json)?;
        artifacts::write(&folder.join("timeline.svg"), timeline::Picture(comparison.sides()))?;
        artifacts::write(
            &comparison.report,
            report::Report { scenario, comparison: &comparison, overridden },
        )?;
        Ok(comparison)
    }

    fn script_root(&self) -> io::Result<PathBuf> {
        let here = path::absolute(self.root.as_deref().unwrap_or(Path::new(".")))?;
        let work_tree = here.ancestors().find(|folder| folder.join(".git").exists());
        Ok(work_tree.filter(|_| self.root.is_none()).unwrap_or(&here).to_owned())
    }
}

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}

/// Writes the summary of a run. After an error, no verdict of an earlier run stays beside it.
pub(crate) fn conclude(
    out: &Path,
    mut errors: Vec<String>,
    comparisons: Vec<Comparison>,
) -> io::Result<Run> {
    artifacts::prepare_run(out)?;
    if !errors.is_empty() {
        let forgotten = artifacts::forget_other_verdicts(out, &comparisons);
        errors.extend(forgotten.err().map(|error| visible(&error.to_string())));
    }
    let run = Run::new(errors, comparisons);
    artifacts::write_json(&out.join(RUN_SUMMARY), &artifacts::run_summary(&run))?;
    Ok(run)
}
