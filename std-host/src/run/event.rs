//! What happens while a program runs, and who is told of it.

use std::io;
use std::time::Instant;

use glasstty::screen::Size;

#[derive(Clone, Copy)]
pub(crate) enum Event<'a> {
    Output(&'a [u8]),
    /// Standard error, which is apart only for a program on pipes.
    Stderr(&'a [u8]),
    /// Input is being sent. It is not named, since it may be part of a password.
    Key,
    Resize(Size),
    /// The program has ended, and no more output will come.
    Exit,
}

/// A real terminal that shows the program too, and may type into it.
pub(crate) trait Observer: Send {
    /// It fails if it cannot take the event by `deadline`.
    fn observe(&mut self, event: Event<'_>, deadline: Instant) -> io::Result<()>;

    /// Adds its input to `typed`, and gives its size if the program is to follow that.
    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>>;

    /// A PNG of what it shows, if it can make one. `is_idle` says that the output so far ends
    /// between two sequences, and so leaves room for a query.
    fn picture(&mut self, _is_idle: bool) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }
}
