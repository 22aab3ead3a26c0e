//! The evidence folder. Its files are private, and none is overwritten unless the user asks for that.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Missing;
use super::journal::Journal;
use super::report::{Failure, REPORT, Report};
use super::run::{Artifacts, Capture, Run};
use crate::driver::Driver;
use crate::files::{at, create_new, create_private};
use crate::script::captures;
use crate::text::visible;

const RESULT: &str = "result.json";
const BLINKS: &str = "blinks.svg";
pub(super) const TRANSCRIPT: &str = "raw-transcript.ansi";
pub(super) const RECORDING: &str = "terminal-recording.cast";
pub(super) const VIDEO: &str = "window-video.mp4";

/// Call [`begin`](Self::begin) before the program starts, and [`conclude`](Self::conclude) last.
pub(crate) struct Evidence {
    folder: PathBuf,
    plan: Plan,
}

/// What is known of a run before it starts.
#[derive(Default)]
pub(crate) struct Plan {
    /// What its report is headed with.
    pub(crate) name: String,
    /// The names of its captures, each after the number of its step.
    pub(crate) captures: Vec<String>,
    pub(crate) has_window: bool,
}

/// A run that is over, with what its report needs.
pub(crate) struct Concluded {
    pub(crate) run: Run,
    pub(super) journal: Journal,
}

/// A folder that a run may use, with the files of an earlier run that have to go first.
pub(crate) struct Checked {
    evidence: Evidence,
    old_files: Vec<PathBuf>,
}

impl Concluded {
    pub(crate) fn not_started(cause: impl Display) -> Self {
        let mut run = Run::new();
        run.fail(visible(&cause.to_string()));
        Self { run, journal: Journal::default() }
    }

    pub(super) fn blocked(missing: Missing) -> Self {
        let mut run = Run::new();
        run.block(missing);
        Self { run, journal: Journal::default() }
    }
}

impl Checked {
    pub(crate) fn open(self) -> io::Result<Evidence> {
        fs::create_dir_all(&self.evidence.folder).map_err(at(&self.evidence.folder))?;
        self.old_files.iter().try_for_each(|file| fs::remove_file(file).map_err(at(file)))?;
        Ok(self.evidence)
    }
}

impl Evidence {
    /// It changes nothing, so that a suite can check all its folders first.
    pub(crate) fn check(folder: &Path, plan: Plan, replaces: bool) -> io::Result<Checked> {
        let refuse =
            |cause: &str| Err(at(folder)(io::Error::new(io::ErrorKind::AlreadyExists, cause)));
        let is_there = |name: &String| folder.join(name).symlink_metadata().is_ok();
        let mut old_files = Vec::new();
        if is_there(&RESULT.into()) {
            if !replaces {
                return refuse(
                    "it holds result.json from an earlier run; choose another folder, or pass --replace",
                );
            }
            let Some(listed) = listed_in(&folder.join(RESULT)) else {
                return refuse("its result.json is not that of a flow, so it is not replaced");
            };
            // The result goes last, since it is what shows the others to be ours.
            old_files.extend(listed.into_iter().filter(is_there).chain([RESULT.into()]));
        }
        let planned = planned(&plan).artifacts;
        let mut needed = files_of(&serde_json::to_value(planned)?).into_iter();
        if let Some(name) = needed.find(|name| is_there(name) && !old_files.contains(name)) {
            return refuse(&format!(
                "it holds {name}, which this run would write and no result from an earlier run lists; move it, or choose another folder"
            ));
        }
        let old_files = old_files.iter().map(|name| folder.join(name)).collect();
        Ok(Checked { evidence: Self { folder: folder.to_owned(), plan }, old_files })
    }

    /// Writes the result that stays if this process is killed. It lists every file that may follow.
    pub(crate) fn begin(&self) -> io::Result<()> {
        self.write(RESULT, &json_of(&planned(&self.plan))?)
    }

    /// Adds captures that were not planned to that result.
    pub(super) fn list_captures(&self, captures: &[Capture]) -> io::Result<()> {
        let mut run = planned(&self.plan);
        run.artifacts.captures.extend_from_slice(captures);
        self.rewrite_result(&run)
    }

    /// Writes the report and the result. A report that cannot be written does not change the verdict.
    pub(crate) fn conclude(&self, Concluded { mut run, journal }: Concluded) -> io::Result<Run> {
        if let Some(flicker) = &journal.flicker {
            run.findings = flicker.findings.clone();
            self.write_extra(BLINKS, &flicker.picture, &mut run, |artifacts| &mut artifacts.blinks);
        }
        let report = Report { name: &self.plan.name, run: &run, journal: &journal }.to_string();
        self.write_extra(REPORT, &report, &mut run, |artifacts| &mut artifacts.report);
        run.failure_html = Failure(&run, &journal).to_string();
        self.rewrite_result(&run).map(|()| run)
    }

    /// Writes a file that the verdict does not depend on, and lists it once it has been made.
    fn write_extra(
        &self,
        name: &'static str,
        content: &str,
        run: &mut Run,
        place: fn(&mut Artifacts) -> &mut Option<&'static str>,
    ) {
        let made = self.create(name).inspect(|_| *place(&mut run.artifacts) = Some(name));
        if let Err(error) = made.and_then(|mut file| file.write_all(content.as_bytes())) {
            run.observations.push(format!("{name} is incomplete: {error}"));
        }
    }

    fn rewrite_result(&self, run: &Run) -> io::Result<()> {
        let file = self.path(RESULT);
        create_private(&file)
            .and_then(|mut opened| opened.write_all(&json_of(run)?))
            .map_err(at(&file))
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(super) fn create(&self, name: &str) -> io::Result<File> {
        create_new(&self.path(name))
    }

    pub(super) fn write(&self, name: &str, content: &[u8]) -> io::Result<()> {
        self.create(name)?.write_all(content).map_err(at(&self.path(name)))
    }

    /// Writes the screen as `<name>.screen.*`.
    pub(super) fn capture(
        &self,
        name: &str,
        driver: &mut Driver,
        png: Option<Vec<u8>>,
    ) -> io::Result<Capture> {
        let texts = captures::texts(driver)?;
        let contents = texts.into_iter().map(|(ending, text)| (ending, text.into_bytes()));
        let write = |(ending, content): (&str, Vec<u8>)| {
            let file = format!("{name}.screen.{ending}");
            self.write(&file, &content).map(|()| file)
        };
        let files =
            contents.chain(png.map(|png| ("png", png))).map(write).collect::<Result<_, _>>()?;
        Ok(Capture { name: name.to_owned(), files })
    }
}

fn json_of(run: &Run) -> io::Result<Vec<u8>> {
    Ok(format!("{}\n", serde_json::to_string_pretty(run)?).into())
}

/// A run that has not ended, with all the files that it may write.
fn planned(plan: &Plan) -> Run {
    let capture = |name: String| {
        let endings = captures::ENDINGS.into_iter().chain(plan.has_window.then_some("png"));
        Capture { files: endings.map(|ending| format!("{name}.screen.{ending}")).collect(), name }
    };
    let mut run = Run::new();
    run.fail("the run has not ended".into());
    run.artifacts.captures = plan
        .captures
        .iter()
        .cloned()
        .chain(["final".into(), "failure".into()])
        .map(capture)
        .collect();
    run.artifacts.transcript = Some(TRANSCRIPT);
    run.artifacts.recording = Some(RECORDING);
    run.artifacts.video = plan.has_window.then_some(VIDEO);
    run.artifacts.report = Some(REPORT);
    run.artifacts.blinks = Some(BLINKS);
    run
}

/// The files that a result lists, if it is that of a flow. A run that is killed as it writes leaves an empty one.
fn listed_in(file: &Path) -> Option<Vec<String>> {
    let text = fs::read(file).ok()?;
    let result: Value = serde_json::from_slice(&text).unwrap_or_default();
    let is_ours = result["status"].is_string() && result["artifacts"]["captures"].is_array();
    (text.is_empty() || is_ours).then(|| files_of(&result["artifacts"]))
}

/// Only names in the folder itself count, since a result may have been edited.
fn files_of(artifacts: &Value) -> Vec<String> {
    let captures = artifacts["captures"].as_array().into_iter().flatten();
    let of_captures = captures.filter_map(|capture| capture["files"].as_array()).flatten();
    let all = of_captures
        .chain(["transcript", "recording", "video", "report", "blinks"].map(|key| &artifacts[key]));
    let is_plain =
        |name: &&str| *name != RESULT && Path::new(name).file_name() == Some(name.as_ref());
    let names = BTreeSet::from_iter(all.filter_map(Value::as_str).filter(is_plain));
    names.into_iter().map(String::from).collect()
}
