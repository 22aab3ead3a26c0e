//! Drives a terminal program from a test, and asserts on what a person would see.
//!
//! ```
//! # #[cfg(unix)] {
//! use glasstty_host::driver::Driver;
//! use glasstty_host::pty::Command;
//!
//! let script = "printf 'Name? '; read name; echo Hello, $name";
//! let mut app = Driver::spawn(Command::new("sh").args(["-c", script]))?;
//! app.wait_for_text("Name?")?;
//! app.send_text("Ada")?;
//! app.press(["enter"])?;
//! assert_eq!(app.wait_for_exit()?.code(), Some(0));
//! assert_eq!(app.screen().to_string(), "Name? Ada\nHello, Ada");
//! # }
//! # Ok::<(), glasstty_host::driver::Error>(())
//! ```

mod error;
mod input;
pub(crate) mod keys;
mod search;
mod stability;

pub use error::{Error, ErrorKind};

use std::time::{Duration, Instant};
use std::{fmt, io};

use glasstty::screen::{Cell, Options, Screen, Size, Style};
use glasstty::storage::CappedVec;

use crate::meter::Meter;
use crate::pty::{Command, ExitStatus, Output, Session};
use stability::Stability;

/// The rows that a resize can bring back, as many as `glasstty screen` keeps for a recording.
const HISTORY_ROWS: usize = 1000;
/// Catching up ends when the output pauses this long, or, under a flood, after the second.
const CATCH_UP: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(25)];

/// A program in a PTY, and its screen. Dropping it ends the program's process group.
///
/// Output is read, and queries are answered, only during its calls. So the screen never changes
/// under an assertion, and a program with much to print waits while the test does something else.
///
/// ```
/// # #[cfg(unix)] {
/// use glasstty_host::driver::Driver;
/// use glasstty_host::pty::Command;
///
/// let mut app = Driver::spawn(Command::new("printf").args([r"\033[1mReady"]))?;
/// app.wait_for_text("Ready")?;
/// assert!(app.styles_of("Ready")[0].iter().all(|style| style.is_bold()));
/// assert_eq!(app.meter().report().full_screen_clears.total, 0);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Driver {
    session: Session,
    meter: Meter,
    timeout: Duration,
    /// No wait goes on past this.
    pub(crate) limit: Option<Instant>,
    /// The program has exited, and all its output has been read.
    has_ended: bool,
    /// The last thing typed was the Escape key.
    after_escape: bool,
    tap: Box<dyn Tap>,
}

/// Sees all that the screen does, and may stand in for it as the program's terminal.
pub(crate) trait Tap: Send {
    fn output(&mut self, _bytes: &[u8], _deadline: Instant) -> io::Result<()> {
        Ok(())
    }

    fn resized(&mut self, _size: Size) {}

    /// How often to [`poll`](Self::poll), if at all. Then the screen answers no query.
    fn poll_interval(&self) -> Option<Duration> {
        None
    }

    /// Adds to what is typed, and gives the size that the terminal should have.
    fn poll(&mut self, _typed: &mut Vec<u8>) -> io::Result<Option<Size>> {
        Ok(None)
    }
}

impl Tap for () {}

impl Driver {
    /// Starts the program. Each wait may take 15 seconds.
    pub fn spawn(command: &Command) -> Result<Self, Error> {
        Self::spawn_tapped(command, Box::new(()))
    }

    pub(crate) fn spawn_tapped(command: &Command, tap: Box<dyn Tap>) -> Result<Self, Error> {
        let mut options = Options::HOST;
        options.answers_queries = tap.poll_interval().is_none();
        let meter = Meter::with_history(command.size, options, HISTORY_ROWS);
        Ok(Self {
            meter: meter.map_err(|error| Error::new(ErrorKind::Invalid, error))?,
            session: command.spawn()?,
            timeout: Duration::from_secs(15),
            limit: None,
            has_ended: false,
            after_escape: false,
            tap,
        })
    }

    /// Sets how long each wait may take from now on.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// The screen after the output that has been read. It displays as its text, ready for a snapshot.
    pub fn screen(&self) -> &Screen<CappedVec<Cell>> {
        self.meter.screen()
    }

    /// The metrics and flicker cells of that output, and the terminal with its history.
    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Whether that screen shows `text`. It may run over a soft wrap, or into a row's blank end.
    pub fn shows(&self, text: &str) -> bool {
        search::shows(self.screen(), text)
    }

    /// For each place where that screen shows `text`, the styles of its characters, spaces apart.
    pub fn styles_of(&self, text: &str) -> Vec<Vec<Style>> {
        search::styles(self.screen(), text)
    }

    /// Reads the output that is waiting.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        let end = Instant::now() + CATCH_UP[1];
        while self.pump(Instant::now() + CATCH_UP[0])? && Instant::now() < end {}
        Ok(())
    }

    /// Catches up, and fails unless the screen shows `text`.
    pub fn assert_text(&mut self, text: &str) -> Result<(), Error> {
        self.catch_up()?;
        self.ensure(self.shows(text), format_args!("the screen does not show {text:?}"))
    }

    /// Catches up, and fails if the screen shows `text`.
    pub fn assert_not_text(&mut self, text: &str) -> Result<(), Error> {
        self.catch_up()?;
        self.ensure(!self.shows(text), format_args!("the screen shows {text:?}"))
    }

    /// Waits until the screen shows `text`.
    pub fn wait_for_text(&mut self, text: &str) -> Result<(), Error> {
        self.wait_until(&format!("{text:?}"), |screen| search::shows(screen, text))
    }

    /// Waits until `is_met`, which is asked now and after each read. `what` names it in an error.
    ///
    /// It fails at once when the program has exited and all its output has been read.
    pub fn wait_until(
        &mut self,
        what: &str,
        mut is_met: impl FnMut(&Screen<CappedVec<Cell>>) -> bool,
    ) -> Result<(), Error> {
        let (began, deadline) = (Instant::now(), self.deadline());
        while !is_met(self.screen()) {
            if !self.pump(deadline)? {
                return Err(self.gave_up(what, began));
            }
        }
        Ok(())
    }

    /// Waits until the screen and the cursor have not changed for `settle`, and no synchronized
    /// update is open. Repainting the same picture is no change.
    pub fn wait_for_stable(&mut self, settle: Duration) -> Result<(), Error> {
        let (began, deadline) = (Instant::now(), self.deadline());
        let mut stability = Stability::new(self.screen(), settle);
        loop {
            let in_update = self.screen().modes().synchronized_output;
            if !in_update && (self.has_ended || stability.is_reached(self.screen())) {
                return Ok(());
            } else if self.has_ended || Instant::now() >= deadline {
                let what =
                    if in_update { "the end of a synchronized update" } else { "a stable screen" };
                return Err(self.gave_up(what, began));
            }
            let next_look = stability.next_look().filter(|_| !in_update);
            self.pump(next_look.map_or(deadline, |next| next.min(deadline)))?;
        }
    }

    /// Waits until the program has exited and all its output has been read.
    pub fn wait_for_exit(&mut self) -> Result<ExitStatus, Error> {
        let (began, deadline) = (Instant::now(), self.deadline());
        while self.pump(deadline)? {}
        self.exit_status()?.ok_or_else(|| self.gave_up("the program to exit", began))
    }

    /// How the program ended, if it has.
    pub fn exit_status(&mut self) -> Result<Option<ExitStatus>, Error> {
        Ok(self.session.exit_status()?)
    }

    /// Changes the size of the PTY and of the screen.
    pub fn resize(&mut self, size: Size) -> Result<(), Error> {
        // What is waiting was written for the old size.
        self.catch_up()?;
        self.apply_size(size)
    }

    /// Ends the process group as a drop does, and says how the program ended.
    pub fn finish(mut self) -> Result<ExitStatus, Error> {
        Ok(self.session.finish(|output| {
            if let Output::Bytes(bytes) = output {
                let _too_late_to_matter = self.tap.output(bytes, Instant::now());
            }
        })?)
    }

    pub(crate) fn ensure(&self, holds: bool, otherwise: impl fmt::Display) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.error(ErrorKind::Mismatch, otherwise)) }
    }

    pub(crate) fn error(&self, kind: ErrorKind, cause: impl fmt::Display) -> Error {
        Error::new(kind, cause).with_screen(self.screen())
    }

    fn apply_size(&mut self, size: Size) -> Result<(), Error> {
        self.meter.resize(size).map_err(|error| self.error(ErrorKind::Invalid, error))?;
        self.tap.resized(size);
        Ok(self.session.resize(size)?)
    }

    fn deadline(&self) -> Instant {
        // A year stands in for a timeout that is too long to add.
        let own = Instant::now() + self.timeout.min(Duration::from_secs(365 * 86_400));
        self.limit.map_or(own, |limit| limit.min(own))
    }

    fn gave_up(&mut self, what: &str, began: Instant) -> Error {
        match self.exit_status() {
            Ok(Some(status)) => self.error(
                ErrorKind::Exited,
                format_args!("the program exited ({status}) while we waited for {what}"),
            ),
            Ok(None) => {
                let waited = began.elapsed().as_millis();
                self.error(
                    ErrorKind::TimedOut,
                    format_args!("timed out after {waited} ms waiting for {what}"),
                )
            }
            Err(error) => error,
        }
    }

    /// Takes one read. Returns false if there was none by the deadline, or will be none.
    fn pump(&mut self, deadline: Instant) -> Result<bool, Error> {
        loop {
            let mut typed = Vec::new();
            let size =
                self.tap.poll(&mut typed).map_err(|error| self.error(ErrorKind::Io, error))?;
            if let Some(size) = size.filter(|&size| size != self.screen().size()) {
                self.apply_size(size)?;
            }
            self.session.write_unless_full(&typed)?;
            let next_poll = self.tap.poll_interval().map(|interval| Instant::now() + interval);
            let step_deadline = self.deadline();
            match self.session.read(Some(next_poll.map_or(deadline, |next| next.min(deadline))))? {
                Output::Bytes(bytes) => {
                    typed.clear();
                    let fed = self.meter.feed(bytes, &mut typed).map_err(io::Error::other);
                    let tapped = self.tap.output(bytes, step_deadline);
                    fed.and(tapped).map_err(|error| self.error(ErrorKind::Io, error))?;
                    self.session.write_unless_full(&typed)?;
                    return Ok(true);
                }
                Output::TimedOut if Instant::now() < deadline => {}
                Output::Interrupted => {
                    return Err(self.error(ErrorKind::Interrupted, "interrupted"));
                }
                output => {
                    self.has_ended = output == Output::End;
                    return Ok(false);
                }
            }
        }
    }
}

impl fmt::Debug for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver").field("session", &self.session).finish_non_exhaustive()
    }
}
