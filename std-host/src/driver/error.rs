//! A failure, with the screen at that moment.

use std::fmt::{self, Write};
use std::io;

use crate::pty;
use crate::report::HeapScreen;
use crate::report::ScreenText;
use crate::text::visible;

/// Why a step failed. `Display` and `Debug` both show the screen, so `?` or `unwrap` prints it.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    cause: String,
    /// How the screen differs from a snapshot.
    diff: String,
    context: String,
}

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program never started.
    Spawn,
    /// A wait ran out of time.
    TimedOut,
    /// The program exited too soon, or ended badly.
    Exited,
    /// An assertion does not hold, or the program is not ready for that kind of input.
    Mismatch,
    /// An argument makes no sense, such as an unknown key.
    Invalid,
    /// This process [caught a signal](pty::catch_interrupts).
    Interrupted,
    /// The system failed.
    Io,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self {
            kind,
            cause: visible(&cause.to_string()),
            diff: String::new(),
            context: String::new(),
        }
    }

    pub(super) fn with_screen(mut self, screen: &HeapScreen) -> Self {
        let snapshot = ScreenText::of(screen);
        self.context = snapshot.heading();
        for (number, line) in (1..).zip(&snapshot.lines) {
            let _strings_never_fail = write!(self.context, "\n{number:>3} │{line}");
        }
        if let Some(query) = screen.last_unanswered_query() {
            let count = screen.unanswered_queries();
            self.context +=
                &format!("\nQueries left unanswered: {count}; the last asked for {query}.");
        }
        self
    }

    pub(super) fn with_diff(mut self, diff: &str) -> Self {
        self.context = format!("{diff}\n{}", self.context);
        self.diff = diff.to_owned();
        self
    }

    /// For a reader who gets the screen anyway.
    pub(crate) fn without_screen(&self) -> String {
        format!("{}\n{}", self.cause, self.diff).trim_end().to_owned()
    }

    /// Its kind.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// The screen, and any query left unanswered.
    pub(crate) fn context(&self) -> &str {
        &self.context
    }
}

impl From<pty::Error> for Error {
    fn from(error: pty::Error) -> Self {
        let kind = match &error {
            pty::Error::Spawn { .. } | pty::Error::Unavailable { .. } => ErrorKind::Spawn,
            pty::Error::Io(error) if error.kind() == io::ErrorKind::InvalidInput => {
                ErrorKind::Invalid
            }
            _ => ErrorKind::Io,
        };
        Self::new(kind, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{}",
            self.cause,
            if self.context.is_empty() { "" } else { "\n" },
            self.context
        )
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
