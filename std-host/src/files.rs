//! What the harnesses share in writing files.

use std::io;
use std::path::Path;

/// Puts the path before an error's message.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> io::Error + Copy {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
