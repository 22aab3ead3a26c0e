//! The evidence folder. Its files are private, and none is overwritten unless the user asks for that.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::run::Capture;
use crate::driver::Driver;
use crate::files::at;
use crate::pty::keep_private;
use crate::steps::captures::{self, is_capture};

pub(super) const RESULT: &str = "result.json";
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
    pub(super) fn check(folder: &Path, replaces: bool) -> io::Result<Checked> {
        let (at, mut old_files) = (at(folder), Vec::new());
        let refuse = |cause: String| Err(at(io::Error::new(io::ErrorKind::AlreadyExists, cause)));
        for entry in folder
            .exists()
            .then(|| fs::read_dir(folder))
            .transpose()
            .map_err(at)?
            .into_iter()
            .flatten()
        {
            let path = entry.map_err(at)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if ![RESULT, TRANSCRIPT, RECORDING, VIDEO].contains(&&*name) && !is_capture(&name) {
                continue;
            } else if !replaces {
                return refuse(format!(
                    "it holds {name} from an earlier run; choose another folder, or pass --replace"
                ));
            } else if name == RESULT && !is_our_result(&path) {
                return refuse(format!(
                    "its {RESULT} is not that of a flow, so it is not replaced"
                ));
            }
            old_files.push(path);
        }
        Ok(Checked { folder: folder.to_owned(), old_files })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub(super) fn create(&self, name: &str) -> io::Result<File> {
        keep_private(&mut File::options())
            .write(true)
            .create_new(true)
            .open(self.path(name))
            .map_err(at(&self.path(name)))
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
        let contents = texts.map(|(ending, text)| (ending, text.into_bytes())).into_iter();
        let write = |(ending, content): (&str, Vec<u8>)| {
            let file = format!("{name}.screen.{ending}");
            self.write(&file, &content).map(|()| file)
        };
        let files =
            contents.chain(png.map(|png| ("png", png))).map(write).collect::<Result<_, _>>()?;
        Ok(Capture { name: name.to_owned(), files })
    }
}

/// An empty one is what a run leaves that is killed as it writes.
fn is_our_result(file: &Path) -> bool {
    let Ok(text) = fs::read(file) else { return false };
    let result: Value = serde_json::from_slice(&text).unwrap_or_default();
    text.is_empty() || (result["status"].is_string() && result["artifacts"]["captures"].is_array())
}
