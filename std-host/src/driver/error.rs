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
    /// Lines that say more than the cause, such as a diff.
    detail: String,
    context: String,
    /// The stored snapshot and the screen's, if they differ.
    sides: Option<Box<[String; 2]>>,
    /// Whether a later frame would not change the verdict.
    is_for_good: bool,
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
            detail: String::new(),
            context: String::new(),
            sides: None,
            is_for_good: false,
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

    pub(crate) fn with_detail(mut self, detail: &str) -> Self {
        self.context = format!("{detail}\n{}", self.context).trim_start_matches('\n').into();
        self.detail = detail.to_owned();
        self
    }

    pub(super) fn with_sides(self, stored: &str, snapshot: &str) -> Self {
        Self { sides: Some([stored.into(), snapshot.into()].into()), ..self }
    }

    /// Marks a mismatch that is not to be tried again.
    pub(crate) fn for_good(self) -> Self {
        Self { is_for_good: true, ..self }
    }

    pub(super) fn may_pass_later(&self) -> bool {
        self.kind == ErrorKind::Mismatch && !self.is_for_good
    }

    /// Adds why the waiting for a mismatch to go has ended.
    pub(super) fn ending_in(self, kind: ErrorKind, why: impl fmt::Display) -> Self {
        Self { kind, cause: format!("{}; {why}", self.cause), ..self }
    }

    /// For a reader who gets the screen anyway.
    pub(crate) fn without_screen(&self) -> String {
        format!("{}\n{}", self.cause, self.detail).trim_end().to_owned()
    }

    pub(crate) fn detail(&self) -> &str {
        &self.detail
    }

    pub(crate) fn sides(&self) -> Option<&[String; 2]> {
        self.sides.as_deref()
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
