//! A flow's fixture: a folder of which each run gets a fresh copy, as its directory and its home.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::run::Run;
use crate::files::at;
use crate::pty::Command;

/// The variables that name the home folder.
pub(super) const HOME: &[&str] = if cfg!(windows) { &["HOME", "USERPROFILE"] } else { &["HOME"] };

/// It is outside the project, so that a program that looks upwards, as git does, finds nothing of that.
pub(super) struct FixtureCopy(TempDir);

impl FixtureCopy {
    /// Copies the folder, and has `command` run in the copy.
    pub(super) fn new(fixture: &Path, command: &mut Command) -> io::Result<Self> {
        // With no symlink on the way, the program finds its home and its directory to be the same.
        let parent = std::env::temp_dir().canonicalize()?;
        if parent.starts_with(fixture) {
            return Err(at(fixture)(io::Error::other("it holds the folder for temporary files")));
        }
        let copy = tempfile::Builder::new().prefix("glasstty-").tempdir_in(parent)?;
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            let source = fixture.join(&folder);
            for entry in fs::read_dir(&source).map_err(at(&source))? {
                let entry = entry?;
                let name = folder.join(entry.file_name());
                copy_entry(&entry, &name, copy.path()).map_err(at(&entry.path()))?;
                folders.extend(entry.file_type()?.is_dir().then_some(name));
            }
        }
        command.current_dir(copy.path());
        HOME.iter().for_each(|name| _ = command.env(name, copy.path()));
        Ok(Self(copy))
    }

    /// Removes the copy, unless the run has failed.
    pub(super) fn finish(self, run: &mut Run) {
        let path = self.0.path().display().to_string();
        if run.reason.is_some() {
            run.observations.push(format!("The copy of the fixture is kept in {path}."));
            run.artifacts.fixture_copy = Some(path);
            let _is_named_above = self.0.keep();
        } else if let Err(error) = self.0.close() {
            run.observations.push(format!("The copy of the fixture was not removed: {error}."));
        }
    }
}

/// `name` is the entry's path in the fixture. A folder is made empty.
fn copy_entry(entry: &fs::DirEntry, name: &Path, copy: &Path) -> io::Result<()> {
    let (kind, new) = (entry.file_type()?, copy.join(name));
    if kind.is_dir() {
        return fs::create_dir(new);
    } else if kind.is_file() {
        return fs::copy(entry.path(), new).map(drop);
    } else if !kind.is_symlink() {
        return Err(io::Error::other("it is neither a file, a folder nor a symlink"));
    }
    let target = fs::read_link(entry.path())?;
    // Through any other link, the program would change files that are no copies.
    let depth =
        target.components().try_fold(name.components().count() - 1, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            _ => None,
        });
    depth.ok_or_else(|| {
        io::Error::other("a symlink must be relative, and stay inside the fixture")
    })?;
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, new);
    #[cfg(not(unix))]
    Err(io::Error::other("symlinks are copied only on Unix"))
}
