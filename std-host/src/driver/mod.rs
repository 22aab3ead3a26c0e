//! Drives a terminal program from a test, and asserts on what a person would see.
//!
//! ```
//! # #[cfg(unix)] {
//! use glasstty_host::driver::Driver;
//! use glasstty_host::pty::Command;
//!
//! let script = "printf 'Name? '; read name; echo Hello, $name";
//! let mut app = Driver::spawn(Command::new("sh").args(["-c", script]))?;
//! app.wait_for("Name?")?;
//! app.send_text("Ada")?;
//! app.press(["enter"])?;
//! assert_eq!(app.wait_for_exit()?.code(), Some(0));
//! assert_eq!(app.screen().to_string(), "Name? Ada\nHello, Ada");
//! # }
//! # Ok::<(), glasstty_host::driver::Error>(())
//! ```

mod assertions;
mod effects;
mod ending;
mod error;
mod history;
mod input;
pub(crate) mod keys;
mod mouse;
mod page;
mod query;
mod reading;
mod region;
mod resize;
mod retry;
mod search;
mod snapshots;
mod stability;
pub(crate) mod styles;

pub use crate::run::Meter;
pub use error::{Error, ErrorKind};
pub use query::{Match, Query};
pub use region::Region;
pub use snapshots::SnapshotForm;

pub(crate) use ending::Finished;
pub(crate) use history::HISTORY_ROWS;
pub(crate) use query::compile;
pub(crate) use resize::SETTLE;
pub(crate) use snapshots::SeenSnapshots;

use std::fmt;
use std::time::{Duration, Instant};

use glasstty::screen::{Cell, LONGEST_UPDATE, Modifiers, Options, Screen};
use glasstty::storage::CappedVec;

use crate::pty::Command;
use crate::run::{NO_RESPONSE, Program, Recorder, after};
use effects::Effects;
use ending::Ending;
use input::Typing;
use retry::Attempt;
use stability::Stability;

/// How long after its start a program that has drawn nothing is taken to be still starting.
const START_PATIENCE: Duration = Duration::from_secs(5);

/// A program in a PTY, and its screen. Dropping it ends the program's process group.
///
/// A program that ends badly fails the next call, or else the drop panics. That is a crash, or any
/// other ending but exit code 0 that the test has neither caused nor asked for with
/// [`wait_for_exit`](Self::wait_for_exit).
///
/// Output is read, and queries are answered, only during its calls. So the screen never changes
/// under an assertion, and a program with much to print waits while the test does something else.
///
/// Waits and assertions see only whole frames: while a synchronized update is open, they
/// wait for its end. As a terminal does, they give up on that after a second.
pub struct Driver {
    pub(crate) program: Program,
    timeout: Duration,
    /// No wait goes on past this.
    pub(crate) limit: Option<Instant>,
    /// The waits of one step of a flow share its time, which ends here.
    step_end: Option<Instant>,
    /// How much longer the open synchronized update is waited for.
    update_patience: Duration,
    typing: Typing,
    /// What is held down while the mouse is used.
    mouse_modifiers: Modifiers,
    attempt: Attempt,
    effects: Effects,
    ending: Ending,
    /// Whether only [`end`](Self::end) judges the program's ending, since a later step may ask for it.
    is_judged_last: bool,
    /// The failure of a method that cannot return one. The next call, or the drop, reports it.
    held_error: Option<Error>,
    updates_snapshots: bool,
    pub(crate) seen_snapshots: SeenSnapshots,
    observations: Vec<String>,
}

impl Driver {
    /// Starts the program. Each wait may take 15 seconds.
    pub fn spawn(command: &Command) -> Result<Self, Error> {
        let meter = Meter::new(command.size, Options::XTERM.with_query_answers(), HISTORY_ROWS);
        let meter = meter.map_err(|error| Error::new(ErrorKind::Invalid, error))?;
        let mut program = Program::new(meter, Recorder::default());
        program.start(command.spawn()?);
        let mut driver = Self::for_steps(program);
        driver.is_judged_last = false;
        Ok(driver)
    }

    /// Takes over a program for a list of steps. It must have been started by the first of them.
    pub(crate) fn for_steps(program: Program) -> Self {
        Self {
            program,
            timeout: Duration::from_secs(15),
            limit: None,
            step_end: None,
            update_patience: LONGEST_UPDATE,
            typing: Typing::default(),
            mouse_modifiers: Modifiers::NONE,
            attempt: Attempt::Only,
            effects: Effects::new(),
            ending: Ending::default(),
            is_judged_last: true,
            held_error: None,
            updates_snapshots: false,
            seen_snapshots: SeenSnapshots::default(),
            observations: Vec::new(),
        }
    }

    /// Sets how long each wait may take from now on. The error of a wait that fails shows the screen,
    /// and any query that was left unanswered.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Catches up, and gives the screen. It displays as its text, ready for a snapshot.
    pub fn screen(&mut self) -> &Screen<CappedVec<Cell>> {
        let caught_up = self.read_to_frame();
        self.hold_error(caught_up);
        self.last_screen()
    }

    /// Catches up, and gives the metrics, the blink cells, and the terminal with its history.
    ///
    /// If the counts have measured nothing, the next call fails. That is so when the input since
    /// [`reset_metrics`](Self::reset_metrics) has brought no output, and under a Windows console that repaints it.
    pub fn meter(&mut self) -> &Meter {
        let measured = self.measure().map(drop);
        self.hold_error(measured);
        &self.program.meter
    }

    /// Gives the meter, or fails at once if its counts have measured nothing.
    pub(crate) fn measure(&mut self) -> Result<&Meter, Error> {
        self.catch_up_to_measure()?;
        self.ensure(!self.program.response.is_missing(), NO_RESPONSE).map_err(Error::for_good)?;
        Ok(&self.program.meter)
    }

    /// Keeps the first error that a method cannot return, for the next call or the drop.
    fn hold_error(&mut self, result: Result<(), Error>) {
        self.held_error = self.held_error.take().or(result.err());
    }

    /// The screen as the last call has left it, so that a verdict and its evidence agree.
    pub(crate) fn last_screen(&self) -> &Screen<CappedVec<Cell>> {
        self.program.meter.screen()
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
        if self.finish_frame(deadline)? && is_met(&mut self.program.meter)? {
            self.read_waiting(deadline)?;
            self.ensure_sound()?;
        }
        self.held_error.take().map_or(Ok(()), Err)?;
        while !(self.finish_frame(deadline)? && is_met(&mut self.program.meter)?) {
            if !self.pump(deadline, deadline)? {
                return Err(self.gave_up(what, began));
            }
        }
        Ok(())
    }

    /// Waits until the screen and the cursor have not changed for `settle`. Repainting the same
    /// picture is no change, if the picture is whole for two thirds of that time.
    ///
    /// In the program's first 5 seconds, the time before it draws anything counts neither towards
    /// `settle` nor towards the timeout.
    pub fn wait_for_stable(&mut self, settle: Duration) -> Result<(), Error> {
        self.wait_for_start()?;
        let began = Instant::now();
        match self.settle(settle, self.deadline())? {
            Ok(()) => self.ensure_sound(),
            Err(what) => Err(self.gave_up(what, began)),
        }
    }

    /// Waits for a stable screen. If the deadline comes first, it names what it was waiting for.
    fn settle(
        &mut self,
        settle: Duration,
        deadline: Instant,
    ) -> Result<Result<(), &'static str>, Error> {
        self.typing.is_before_a_wait = true;
        // An update that is overdue is still a sign that the program has not finished.
        self.update_patience = LONGEST_UPDATE;
        let mut stability = None;
        loop {
            if !self.finish_frame(deadline)? {
                return Ok(Err("the end of a synchronized update"));
            }
            let stability =
                stability.get_or_insert_with(|| Stability::new(self.last_screen(), settle));
            if self.program.has_ended || stability.is_reached(self.last_screen()) {
                return Ok(Ok(()));
            } else if Instant::now() >= deadline {
                return Ok(Err("a stable screen"));
            }
            self.pump(stability.next_look().map_or(deadline, |next| next.min(deadline)), deadline)?;
        }
    }

    /// Lets the program run for this long, as for measuring an animation. It ends sooner if the program does.
    pub fn run_for(&mut self, time: Duration) -> Result<(), Error> {
        let began = Instant::now();
        let allowed =
            self.limit.map_or(time, |limit| limit.saturating_duration_since(began).min(time));
        self.typing.is_before_a_wait = true;
        self.read_for(allowed)?;
        if allowed < time && !self.program.has_ended {
            Err(self.gave_up("the time to pass", began))
        } else {
            self.ensure_sound()
        }
    }

    /// What a reader of the test should know, such as that a key's modifier could not be sent.
    pub fn observations(&self) -> &[String] {
        &self.observations
    }

    /// Gives the waits from here on this much time together.
    pub(crate) fn begin_step(&mut self, timeout: Duration) -> Result<(), Error> {
        self.timeout = timeout;
        self.step_end = Instant::now().checked_add(timeout);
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
        Error::new(kind, cause).with_screen(self.last_screen())
    }

    fn failed(&self, error: crate::pty::Error) -> Error {
        Error::from(error).with_screen(self.last_screen())
    }

    fn deadline(&self) -> Instant {
        let own = after(Instant::now(), self.timeout);
        [self.limit, self.step_end].into_iter().flatten().fold(own, Instant::min)
    }

    fn wait_for_start(&mut self) -> Result<(), Error> {
        let (began, end) = (Instant::now(), self.program.started + START_PATIENCE);
        let end = self.limit.map_or(end, |limit| limit.min(end));
        while !self.program.meter.has_drawn() && self.pump(end, end)? {}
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
            Ok(Some(status)) if self.program.is_fed() => self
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
        f.debug_struct("Driver").finish_non_exhaustive()
    }
}
