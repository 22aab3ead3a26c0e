//! Finds and creates files, keeps outputs from destroying them, and names them in errors.

pub(crate) mod decode;

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::pty::{keep_private, make_private};

/// How much of a file is read to tell its kind.
const START_BYTES: u64 = 64 << 10;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Flow,
    Scenario,
    Snapshot,
    Recording,
    Svg,
    Junit,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Flow => "a flow",
            Self::Scenario => "a scenario",
            Self::Snapshot => "a snapshot",
            Self::Recording => "a recording",
            Self::Svg => "an SVG picture",
            Self::Junit => "a JUnit report",
        }
    }

    fn by_name(path: &Path) -> Option<Self> {
        const ENDINGS: [(&str, Kind); 7] = [
            (".flow.json", Kind::Flow),
            (".scenario.json", Kind::Scenario),
            (".snap", Kind::Snapshot),
            (".cast", Kind::Recording),
            (".ansi", Kind::Recording),
            (".svg", Kind::Svg),
            (".xml", Kind::Junit),
        ];
        let name = path.to_string_lossy().to_lowercase();
        ENDINGS.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, kind)| kind)
    }

    fn by_content(start: &[u8]) -> Option<Self> {
        // Without its NULs, the ASCII in a UTF-16 file reads as it does in any other.
        let text = String::from_utf8_lossy(start).replace('\0', "");
        let has = |word: &str| text.contains(word);
        if has("\x1b") || (has(r#""version""#) && has(r#""o","#)) {
            Some(Self::Recording)
        } else if text.starts_with('<') && has("<testsuite") {
            Some(Self::Junit)
        } else if text.starts_with('<') && has("<svg") {
            Some(Self::Svg)
        } else if has(r#""target""#) && has(r#""steps""#) {
            Some(Self::Flow)
        } else if has(r#""commands""#) && has(r#""fixed""#) {
            Some(Self::Scenario)
        } else {
            has("\n--- styles").then_some(Self::Snapshot)
        }
    }
}

/// Refuses an output of this kind at `path` if it would replace one of `inputs`, or a file of another kind.
///
/// A forgotten argument makes an option take the first input for its file, as in `--svg *.cast`.
pub(crate) fn check_overwrite(
    path: &Path,
    kind: Kind,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> io::Result<()> {
    // Nothing is lost by writing to a new or an empty file, a pipe or a device.
    if !fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(());
    }
    let refuse = |what: &str| {
        let reason = format!(
            "this is {what}, and would be overwritten with {}; name another file, or remove this one",
            kind.name()
        );
        Err(at(path)(io::Error::new(io::ErrorKind::AlreadyExists, reason)))
    };
    let real_path = fs::canonicalize(path).map_err(at(path))?;
    if inputs.into_iter().any(|input| fs::canonicalize(input).is_ok_and(|real| real == real_path)) {
        return refuse("an input");
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    read.map_err(at(path))?;
    let signs = [Kind::by_name(path), Kind::by_name(&real_path), Kind::by_content(&start)];
    match signs.into_iter().flatten().find(|&found| found != kind) {
        Some(other) => refuse(other.name()),
        // Any bytes can be a raw recording, and a snapshot can be any text.
        None if signs.contains(&Some(kind)) || matches!(kind, Kind::Recording | Kind::Snapshot) => {
            Ok(())
        }
        None => refuse("a file of another kind"),
    }
}

/// Creates or empties a file that only its owner can read, since a program's output may hold secrets.
pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    let file = keep_private(File::options().write(true).create(true).truncate(true)).open(path)?;
    make_private(&file).map(|()| file)
}

/// Creates a private file that must not exist yet. An error names it.
pub(crate) fn create_new(path: &Path) -> io::Result<File> {
    keep_private(File::options().write(true).create_new(true)).open(path).map_err(at(path))
}

/// Puts the path before an error's message.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> io::Error + Copy {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// The file, or the files with this ending in the folder and its subfolders, in order.
///
/// Each comes with its name from there on, without the ending, such as `menu/open`.
pub(crate) fn find(path: &Path, ending: &str) -> io::Result<Vec<(String, PathBuf)>> {
    if !path.is_dir() {
        return Ok(vec![(name_of(path, ending), path.to_owned())]);
    }
    let (mut files, mut visited) = (Vec::new(), HashSet::new());
    let mut folders = VecDeque::from([(String::new(), path.to_owned())]);
    while let Some((prefix, folder)) = folders.pop_front() {
        // A symlink can lead back to a folder that has been read.
        if !visited.insert(folder.canonicalize()?) {
            continue;
        }
        let entries = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(at(&folder))?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            // Hidden names are editors' lock files, macOS's `._` companions and tools' own folders.
            if name.starts_with('.') || name == "node_modules" {
                continue;
            } else if path.is_dir() {
                folders.push_back((format!("{prefix}{name}/"), path));
            } else if name.ends_with(ending) {
                files.push((format!("{prefix}{}", name_of(&path, ending)), path));
            }
        }
    }
    if files.is_empty() {
        return Err(io::Error::other(format!("the directory has no *{ending} file")));
    }
    Ok(files)
}

fn name_of(file: &Path, ending: &str) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    [ending, ".json"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(&name)
        .to_owned()
}
