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

mod assertions;
mod ending;
mod error;
mod input;
pub(crate) mod keys;
mod mouse;
mod page;
mod query;
mod reading;
mod search;
mod snapshots;
mod stability;
pub(crate) mod styles;

pub use crate::run::Meter;
pub use error::{Error, ErrorKind};
pub use query::{Match, Query, Region};
pub use snapshots::SnapshotForm;

pub(crate) use ending::Finished;
pub(crate) use input::full_signal_name;
pub(crate) use snapshots::SeenSnapshots;

use std::any::Any;
use std::time::{Duration, Instant};
use std::{fmt, io};

use glasstty::screen::{Cell, LONGEST_UPDATE, Options, Screen, Size, Style};
use glasstty::storage::CappedVec;

use crate::pty::Command;
use crate::run::{NO_RESPONSE, Response};
use ending::{Ending, Program};
use input::Typing;
use stability::Stability;

/// The rows that a resize can bring back, as many as `glasstty screen` keeps for a recording.
const HISTORY_ROWS: usize = 1000;
/// How long after its start a program that has drawn nothing is taken to be still starting.
const START_PATIENCE: Duration = Duration::from_secs(5);
/// A year stands in for a time that is too long to add.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 86_400);

/// A program in a PTY, and its screen. Dropping it ends the program's process group.
///
/// A program that ends badly fails the next call, or else the drop panics. That is a crash, or any
/// other ending but exit code 0 that the test has neither caused nor asked for with
/// [`wait_for_exit`](Self::wait_for_exit).
///
/// Output is read, and queries are answered, only during its calls. So the screen never changes
/// under an assertion, and a program with much to print waits while the test does something else.
///
/// Waits and assertions see only whole frames: while a synchronized update (mode 2026) is open, they
/// wait for its end. As a terminal does, they give up on that after a second.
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
    session: Program,
    meter: Meter,
    timeout: Duration,
    /// No wait goes on past this.
    pub(crate) limit: Option<Instant>,
    /// The waits of one step of a flow share its time, which ends here.
    step_end: Option<Instant>,
    started: Instant,
    last_output: Instant,
    /// Output that has been read, but is not on the screen yet.
    unfed: Vec<u8>,
    /// How much longer the open synchronized update is waited for.
    update_patience: Duration,
    /// The program has exited, and all its output has been read.
    has_ended: bool,
    typing: Typing,
    response: Response,
    ending: Ending,
    /// The failure of a method that cannot return one. The next call, or the drop, reports it.
    held_error: Option<Error>,
    updates_snapshots: bool,
    pub(crate) seen_snapshots: SeenSnapshots,
    observations: Vec<String>,
    tap: Option<Box<dyn Tap>>,
}

/// Sees all that the screen does, and may be a second terminal of the program.
pub(crate) trait Tap: Any + Send {
    /// `meter` has taken the bytes, unless they came as the program was being ended.
    fn output(&mut self, bytes: &[u8], meter: &Meter, deadline: Instant) -> io::Result<()>;

    fn resized(&mut self, size: Size);

    /// The driver is about to send input.
    fn typed(&mut self);

    /// How often to [`poll`](Self::poll) while waiting for output, if at all.
    fn poll_interval(&self) -> Option<Duration>;

    /// Adds to what is typed, and gives the size that the terminal should have.
    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>>;
}

impl Driver {
    /// Starts the program. Each wait may take 15 seconds.
    pub fn spawn(command: &Command) -> Result<Self, Error> {
        let mut driver =
            Self::spawn_for_steps(command, Options::XTERM.with_query_answers(), false)?;
        driver.ending.is_judged_last = false;
        Ok(driver)
    }

    /// Starts the program for a list of steps. Only [`end`](Self::end) judges how it has ended.
    pub(crate) fn spawn_for_steps(
        command: &Command,
        options: Options,
        explains: bool,
    ) -> Result<Self, Error> {
        let meter = Meter::new(command.size, options, HISTORY_ROWS);
        let meter = meter.map_err(|error| Error::new(ErrorKind::Invalid, error))?;
        Ok(Self {
            meter: if explains { meter.explaining() } else { meter },
            session: Program(Some(command.spawn()?)),
            timeout: Duration::from_secs(15),
            limit: None,
            step_end: None,
            started: Instant::now(),
            last_output: Instant::now(),
            unfed: Vec::new(),
            update_patience: LONGEST_UPDATE,
            has_ended: false,
            typing: Typing::default(),
            response: Response::default(),
            ending: Ending::judged_last(),
            held_error: None,
            updates_snapshots: false,
            seen_snapshots: SeenSnapshots::default(),
            observations: Vec::new(),
            tap: None,
        })
    }

    /// Sets how long each wait may take from now on.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Catches up, and gives the screen. It displays as its text, ready for a snapshot.
    pub fn screen(&mut self) -> &Screen<CappedVec<Cell>> {
        let caught_up = self.read_to_frame();
        self.hold_error(caught_up);
        self.meter.screen()
    }

    /// Catches up, and gives the metrics, the blink cells, and the terminal with its history.
    ///
    /// If the counts have measured nothing, the next call fails. That is so when the input since
    /// [`reset_metrics`](Self::reset_metrics) has brought no output, and under a Windows console that repaints it.
    pub fn meter(&mut self) -> &Meter {
        let measured = self.catch_up_to_measure();
        let measured =
            measured.and_then(|()| self.ensure(!self.response.is_missing(), NO_RESPONSE));
        self.hold_error(measured);
        &self.meter
    }

    /// Catches up, and tells whether the screen shows `text`. It may run over a soft wrap, or into a
    /// row's blank end. Composed and decomposed characters match each other.
    pub fn shows(&mut self, text: &str) -> bool {
        let is_shown = search::shows(self.screen(), &text.into());
        self.hold_error(is_shown).unwrap_or(false)
    }

    /// Catches up, and for each place where the screen shows `text`, gives the styles of its characters, spaces apart.
    pub fn styles_of(&mut self, text: &str) -> Vec<Vec<Style>> {
        let found = search::find(self.screen(), &text.into());
        self.hold_error(found).into_iter().flatten().map(|found| found.styles).collect()
    }

    /// Keeps the first error that a method cannot return, for the next call or the drop.
    fn hold_error<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| _ = self.held_error.get_or_insert(error)).ok()
    }

    /// The meter as the last call has left it, so that a verdict and its evidence agree.
    pub(crate) fn last_meter(&self) -> &Meter {
        &self.meter
    }

    pub(crate) fn swap_meter(&mut self, other: &mut Meter) {
        std::mem::swap(&mut self.meter, other);
    }

    /// Whether the console repaints the program's output, so that no count of redraws is right.
    pub(crate) fn is_repainted(&self) -> bool {
        self.session.is_repainted()
    }

    pub(crate) fn response(&self) -> &Response {
        &self.response
    }

    /// Catches up, and fails unless the screen shows `text`.
    pub fn assert_text(&mut self, text: &str) -> Result<(), Error> {
        self.assert_shows(text)
    }

    /// Catches up, and fails if the screen shows `text`.
    pub fn assert_not_text(&mut self, text: &str) -> Result<(), Error> {
        self.assert_lacks(text)
    }

    /// Waits until the screen shows `text`.
    pub fn wait_for_text(&mut self, text: &str) -> Result<(), Error> {
        self.wait_for(text)
    }

    /// Waits until `is_met`, which is asked now and after new output. `what` names it in an error.
    ///
    /// It fails at once when the program has exited and all its output has been read.
    pub fn wait_until(
        &mut self,
        what: &str,
        mut is_met: impl FnMut(&Screen<CappedVec<Cell>>) -> bool,
    ) -> Result<(), Error> {
        self.wait(what, |meter| Ok(is_met(meter.screen())))
    }

    fn wait(
        &mut self,
        what: &str,
        mut is_met: impl FnMut(&mut Meter) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let (began, deadline) = (Instant::now(), self.deadline());
        self.typing.is_before_a_wait = true;
        // What an earlier call has read counts only if the output that is waiting leaves it so.
        if self.finish_frame(deadline)? && is_met(&mut self.meter)? {
            self.read_waiting(deadline)?;
            self.ensure_sound()?;
        }
        self.held_error.take().map_or(Ok(()), Err)?;
        while !(self.finish_frame(deadline)? && is_met(&mut self.meter)?) {
            if !self.pump(deadline, deadline)? {
                return Err(self.gave_up(what, began));
            }
        }
        Ok(())
    }

    /// Waits until the screen and the cursor have not changed for `settle`. Repainting the same
    /// picture is no change.
    ///
    /// In the program's first 5 seconds, the time before it draws anything counts neither towards
    /// `settle` nor towards the timeout.
    pub fn wait_for_stable(&mut self, settle: Duration) -> Result<(), Error> {
        self.typing.is_before_a_wait = true;
        self.wait_for_start()?;
        // An update that is overdue is still a sign that the program has not finished.
        self.update_patience = LONGEST_UPDATE;
        let (began, deadline) = (Instant::now(), self.deadline());
        let mut stability = None;
        loop {
            if !self.finish_frame(deadline)? {
                return Err(self.gave_up("the end of a synchronized update", began));
            }
            let stability =
                stability.get_or_insert_with(|| Stability::new(self.meter.screen(), settle));
            if self.has_ended || stability.is_reached(self.meter.screen()) {
                return self.ensure_sound();
            } else if Instant::now() >= deadline {
                return Err(self.gave_up("a stable screen", began));
            }
            self.pump(stability.next_look().map_or(deadline, |next| next.min(deadline)), deadline)?;
        }
    }

    /// Lets the program run for this long, as for measuring an animation. It ends sooner if the program does.
    pub fn run_for(&mut self, time: Duration) -> Result<(), Error> {
        let (began, time) = (Instant::now(), time.min(LONGEST_TIMEOUT));
        let allowed =
            self.limit.map_or(time, |limit| limit.saturating_duration_since(began).min(time));
        self.typing.is_before_a_wait = true;
        self.read_for(allowed)?;
        if allowed < time && !self.has_ended {
            Err(self.gave_up("the time to pass", began))
        } else {
            self.ensure_sound()
        }
    }

    /// What a reader of the test should know, such as that a key's modifier could not be sent.
    pub fn observations(&self) -> &[String] {
        &self.observations
    }

    /// Changes the size of the PTY and of the screen.
    pub fn resize(&mut self, size: Size) -> Result<(), Error> {
        // What is waiting was written for the old size.
        self.read_waiting(self.deadline())?;
        self.ensure_sound()?;
        if size != self.meter.screen().size() {
            self.response.note_input(&[]);
        }
        self.apply_size(size)
    }

    /// Before any output has been read.
    pub(crate) fn set_tap(&mut self, tap: impl Tap) {
        self.tap = Some(Box::new(tap));
    }

    pub(crate) fn tap<T: Tap>(&mut self) -> Option<&mut T> {
        (&mut **self.tap.as_mut()? as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn take_tap<T: Tap>(&mut self) -> Option<Box<T>> {
        (self.tap.take()? as Box<dyn Any>).downcast().ok()
    }

    /// Gives the waits from here on this much time together.
    pub(crate) fn begin_step(&mut self, timeout: Duration) -> Result<(), Error> {
        (self.timeout, self.step_end) = (timeout, Instant::now().checked_add(timeout));
        if self.is_out_of_time() {
            Err(self.error(ErrorKind::TimedOut, "timed out before it began"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.limit.is_some_and(|limit| limit <= Instant::now())
    }

    pub(crate) fn take_observations(&mut self) -> Vec<String> {
        std::mem::take(&mut self.observations)
    }

    pub(crate) fn observe(&mut self, observation: String) {
        if !self.observations.contains(&observation) {
            self.observations.push(observation);
        }
    }

    pub(crate) fn ensure(&self, holds: bool, otherwise: impl fmt::Display) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.error(ErrorKind::Mismatch, otherwise)) }
    }

    pub(crate) fn error(&self, kind: ErrorKind, cause: impl fmt::Display) -> Error {
        Error::new(kind, cause).with_screen(self.meter.screen())
    }

    fn apply_size(&mut self, size: Size) -> Result<(), Error> {
        self.meter.resize(size).map_err(|error| self.error(ErrorKind::Invalid, error))?;
        self.tap.iter_mut().for_each(|tap| tap.resized(size));
        Ok(self.session.resize(size)?)
    }

    fn deadline(&self) -> Instant {
        let own = Instant::now() + self.timeout.min(LONGEST_TIMEOUT);
        [self.limit, self.step_end].into_iter().flatten().fold(own, Instant::min)
    }

    fn wait_for_start(&mut self) -> Result<(), Error> {
        let (began, end) = (Instant::now(), self.started + START_PATIENCE);
        let end = self.limit.map_or(end, |limit| limit.min(end));
        while !self.meter.has_drawn() && self.pump(end, end)? {}
        self.step_end = self.step_end.map(|step_end| step_end + began.elapsed());
        Ok(())
    }

    /// An error that tells the test how the program has ended, so that the drop need not.
    fn exited(&mut self, cause: impl fmt::Display) -> Error {
        self.ending.is_known = true;
        self.error(ErrorKind::Exited, cause)
    }

    fn gave_up(&mut self, what: &str, began: Instant) -> Error {
        match self.peek_status() {
            Ok(Some(status)) if self.unfed.is_empty() => self
                .exited(format_args!("the program exited ({status}) while we waited for {what}")),
            Ok(_) => {
                let waited = began.elapsed().as_millis();
                self.error(
                    ErrorKind::TimedOut,
                    format_args!("timed out after {waited} ms waiting for {what}"),
                )
            }
            Err(error) => error,
        }
    }
}

impl fmt::Debug for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver").field("session", &self.session.0).finish_non_exhaustive()
    }
}
