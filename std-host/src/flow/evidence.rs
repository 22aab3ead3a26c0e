//! The evidence folder. Its files are private, and none is overwritten unless the user asks for that.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::file::Flow;
use super::run::{Capture, Run};
use crate::driver::Driver;
use crate::files::{at, create_new, create_private};
use crate::script::{Action, captures};

const RESULT: &str = "result.json";
pub(super) const TRANSCRIPT: &str = "raw-transcript.ansi";
pub(super) const RECORDING: &str = "terminal-recording.cast";
pub(super) const VIDEO: &str = "window-video.mp4";

pub(super) struct Evidence(PathBuf);

/// A folder that a run may use, with the files of an earlier run that have to go first.
pub(super) struct Checked {
    folder: PathBuf,
    old_files: Vec<PathBuf>,
}

impl Checked {
    pub(super) fn open(self) -> io::Result<Evidence> {
        fs::create_dir_all(&self.folder).map_err(at(&self.folder))?;
        self.old_files.iter().try_for_each(|file| fs::remove_file(file).map_err(at(file)))?;
        Ok(Evidence(self.folder))
    }
}

impl Evidence {
    /// It changes nothing, so that a suite can check all its folders first.
    pub(super) fn check(folder: &Path, flow: &Flow, replaces: bool) -> io::Result<Checked> {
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
        let planned = planned(flow).artifacts;
        let mut needed = files_of(&serde_json::to_value(planned)?).into_iter();
        if let Some(name) = needed.find(|name| is_there(name) && !old_files.contains(name)) {
            return refuse(&format!(
                "it holds {name}, which this run would write and no result from an earlier run lists; move it, or choose another folder"
            ));
        }
        let old_files = old_files.iter().map(|name| folder.join(name)).collect();
        Ok(Checked { folder: folder.to_owned(), old_files })
    }

    /// Writes the result that stays if this process is killed. It lists every file that may follow.
    pub(super) fn begin(&self, flow: &Flow) -> io::Result<()> {
        self.write(RESULT, &json_of(&planned(flow))?)
    }

    pub(super) fn conclude(&self, run: &Run) -> io::Result<()> {
        let file = self.path(RESULT);
        create_private(&file)
            .and_then(|mut opened| opened.write_all(&json_of(run)?))
            .map_err(at(&file))
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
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
fn planned(flow: &Flow) -> Run {
    let numbered = (1..).zip(&flow.steps).filter_map(|(number, step)| match &step.action {
        Action::Capture(name) => Some(format!("{number}-{name}")),
        _ => None,
    });
    let capture = |name: String| {
        let endings = captures::ENDINGS.into_iter().chain(flow.is_native.then_some("png"));
        Capture { files: endings.map(|ending| format!("{name}.screen.{ending}")).collect(), name }
    };
    let mut run = Run::new();
    run.fail("the run has not ended".into());
    run.artifacts.captures =
        numbered.chain(["final".into(), "failure".into()]).map(capture).collect();
    run.artifacts.transcript = Some(TRANSCRIPT);
    run.artifacts.recording = Some(RECORDING);
    run.artifacts.video = flow.is_native.then_some(VIDEO);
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
    let all = of_captures.chain(["transcript", "recording", "video"].map(|key| &artifacts[key]));
    let is_plain =
        |name: &&str| *name != RESULT && Path::new(name).file_name() == Some(name.as_ref());
    let names = BTreeSet::from_iter(all.filter_map(Value::as_str).filter(is_plain));
    names.into_iter().map(String::from).collect()
}
