//! The evidence folder. Its files are private, and none is ever overwritten.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::run::Capture;
use crate::driver::Driver;
use crate::files::at;
use crate::pty::keep_private;
use crate::snapshot::Snapshot;
use crate::svg::Svg;

pub(super) const RESULT: &str = "result.json";
pub(super) const TRANSCRIPT: &str = "raw-transcript.ansi";
pub(super) const RECORDING: &str = "terminal-recording.cast";
pub(super) const VIDEO: &str = "window-video.mp4";

pub(super) struct Evidence(PathBuf);

impl Evidence {
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        let at = at(folder);
        fs::create_dir_all(folder).map_err(at)?;
        for entry in fs::read_dir(folder).map_err(at)? {
            let name = entry.map_err(at)?.file_name().to_string_lossy().into_owned();
            if [RESULT, TRANSCRIPT, RECORDING, VIDEO].contains(&&*name) || name.contains(".screen.")
            {
                let cause = format!(
                    "it holds {name} from an earlier run; choose another folder, or remove this one"
                );
                return Err(at(io::Error::new(io::ErrorKind::AlreadyExists, cause)));
            }
        }
        Ok(Self(folder.to_owned()))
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
        let (exit, snapshot) = (driver.exit_status().ok().flatten(), Snapshot::of(driver.screen()));
        let text =
            snapshot.lines.iter().fold(snapshot.heading() + "\n", |text, line| text + line + "\n");
        let mut json = serde_json::to_value(snapshot)?;
        json["exit"] =
            exit.map(|exit| json!({"code": exit.code(), "exitCode": exit.code(), "signal": exit.signal_name()})).into();
        let texts = [
            ("txt", text),
            ("json", format!("{json:#}\n")),
            ("svg", Svg::new(driver.screen()).to_string()),
        ];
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
