//! Finds files, and names them in errors.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Puts the path before an error's message.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> io::Error + Copy {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// The file, or the files in the folder whose names have this ending, in order.
pub(crate) fn with_ending(path: &Path, ending: &str) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // As a shell's `*` does, this leaves out editors' lock files and macOS's `._` companions.
        if name.ends_with(ending) && !name.starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    if files.is_empty() {
        return Err(io::Error::other(format!("the directory has no *{ending} file")));
    }
    Ok(files)
}
