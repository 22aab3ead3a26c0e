//! Runs a base and a fixed build of a program under the same conditions, and says whether the fix
//! removed the flicker. Scenario files and artifacts are those of qwen-code's tui-parity.
//!
//! ```no_run
//! use glasstty_host::parity::{Harness, Outcome, Overall};
//!
//! let run = Harness::new("target/parity").run(&["tests/redraw.scenario.json"], |_| {})?;
//! assert_eq!(run.overall, Overall::Pass, "{:?}", run.errors);
//! assert_eq!(run.comparisons[0].outcome, Outcome::BaseFailsFixedPasses);
//! # Ok::<(), std::io::Error>(())
//! ```

mod artifacts;
mod binding;
mod comparison;
mod handshake;
mod markdown;
mod report;
mod scenario;
mod side;
mod timeline;

pub use comparison::{Comparison, Outcome, Overall, Run, Side, Verdict};
pub use handshake::handshake;

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use crate::capture::Mode;
use crate::{pty, visible};
use scenario::{Launch, SIDES, Scenario};

/// Runs scenarios, and writes their artifacts into one folder.
#[derive(Clone, Debug)]
pub struct Harness {
    out: PathBuf,
    root: Option<PathBuf>,
    overrides: [Option<Vec<String>>; 2],
    glasstty: Option<PathBuf>,
    max_output_bytes: u64,
}

impl Harness {
    /// The default of [`max_output_bytes`](Self::max_output_bytes): 1 GiB.
    pub const MAX_OUTPUT_BYTES: u64 = 1 << 30;

    /// A harness that writes into `out`. A rerun replaces only its own files there.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self {
            out: out.into(),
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

    /// The same for the fixed command.
    pub fn fixed(&mut self, argv: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.overrides[1] = Some(argv.into_iter().map(Into::into).collect());
        self
    }

    /// The program that the name `glasstty` means. By default it is looked for in `PATH`.
    pub fn glasstty(&mut self, program: impl Into<PathBuf>) -> &mut Self {
        self.glasstty = Some(program.into());
        self
    }

    /// A side that prints more than this is stopped, and its capture fails.
    pub fn max_output_bytes(&mut self, bytes: u64) -> &mut Self {
        self.max_output_bytes = bytes;
        self
    }

    /// Checks these scenario files, and the `*.scenario.json` files of these folders. If all are
    /// valid it runs them, and shows `each` every comparison as it is made.
    ///
    /// Problems are in the result's `errors`. This fails only if `run-summary.json` cannot be written.
    pub fn run(
        &self,
        paths: &[impl AsRef<Path>],
        mut each: impl FnMut(&Comparison),
    ) -> io::Result<Run> {
        let summary_file = self.out.join("run-summary.json");
        artifacts::prepare(&self.out, &["run-summary.json"])?;
        let (mut errors, mut comparisons) = (Vec::new(), Vec::new());
        let scenarios = self.load(paths, &mut errors);
        for scenario in &scenarios {
            if !errors.is_empty() {
                break;
            }
            match self.compare(scenario) {
                Ok(comparison) => {
                    each(&comparison);
                    comparisons.push(comparison);
                }
                Err(error) => errors.push(visible(&format!("{}: {error}", scenario.id))),
            }
        }
        let run = Run::new(errors, comparisons);
        artifacts::write_json(&summary_file, &artifacts::run_summary(&run))?;
        Ok(run)
    }

    fn load(&self, paths: &[impl AsRef<Path>], errors: &mut Vec<String>) -> Vec<Scenario> {
        let mut files = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            match scenario_files(path) {
                Ok(found) => files.extend(found),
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
            binding::problems(&scenario.commands, &scenario.compare_params, scenario.size);
        problems.iter().map(|problem| format!("after overrides, {problem}")).collect()
    }

    fn compare(&self, scenario: &Scenario) -> io::Result<Comparison> {
        let folder = self.out.join(&scenario.id);
        artifacts::prepare(&folder, &["comparison.json", "report.md", "timeline.svg"])?;
        SIDES.iter().try_for_each(|name| artifacts::prepare(&folder.join(name), &side::FILES))?;
        let run = |index: usize| {
            let side = side::run(self, scenario, index, &folder.join(SIDES[index]))?;
            pty::interrupt().map_or(Ok(side), |_| Err(io::Error::other("interrupted")))
        };
        let comparison = Comparison::new(scenario, run(0)?, run(1)?, folder.join("report.md"));
        let overridden = self.overrides.each_ref().map(Option::is_some);
        let json = artifacts::comparison(scenario, &comparison, overridden);
        artifacts::write_json(&folder.join("comparison.json"), &json)?;
        let timelines = comparison.sides().map(|side| &side.timeline);
        artifacts::write(&folder.join("timeline.svg"), timeline::Picture(timelines))?;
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

fn scenario_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // As a shell's `*` does, this leaves out editors' lock files and macOS's `._` companions.
        if name.ends_with(".scenario.json") && !name.starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    if files.is_empty() {
        return Err(io::Error::other("the directory has no *.scenario.json file"));
    }
    Ok(files)
}
