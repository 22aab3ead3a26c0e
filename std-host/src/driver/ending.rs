//! Ends the program, and judges how it ended.
//!
//! A crash always fails. Any other ending but exit code 0 fails unless the test has asked about it
//! or has caused it.

use std::time::{Duration, Instant};

use super::{Driver, Error, ErrorKind};
use crate::pty::{self, ExitStatus};

/// A program that fails on its last input, or straight after its last output, needs a moment.
const LINGER: Duration = Duration::from_millis(100);
/// The time for the last input to be read, and again for the last frame to be finished.
const WIND_DOWN: Duration = Duration::from_millis(1500);
/// The signals that ask a program to stop. It may answer them with any exit code.
const STOP_REQUESTS: [&str; 4] = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];

/// What the test has done to end the program, and what it knows of the ending.
#[derive(Default)]
pub(super) struct Ending {
    /// The names of the signals that it has sent, directly or by a key such as Ctrl-C.
    signals: Vec<String>,
    /// Whether the last thing that it sent was a request to stop.
    was_asked_to_stop: bool,
    /// Whether it has been given the status, or an error about it.
    pub(super) is_known: bool,
}

/// How the program ended, and the verdict on that.
pub(crate) struct Finished {
    pub(crate) status: ExitStatus,
    /// Whether it had to be ended.
    pub(crate) was_running: bool,
    /// Why that ending fails the test, if it does.
    pub(crate) fault: Option<String>,
}

impl Ending {
    /// Notes an input or a signal. `signal` is the name of the one that it stands for, if any.
    pub(super) fn note_sent(&mut self, signal: Option<&str>) {
        self.was_asked_to_stop = signal.is_some_and(|name| STOP_REQUESTS.contains(&name));
        if let Some(name) = signal.filter(|name| !self.signals.iter().any(|sent| sent == name)) {
            self.signals.push(name.to_owned());
        }
    }

    fn fault(&self, status: ExitStatus, was_running: bool) -> Option<String> {
        if status.is_crash() {
            let when = if was_running { " as it was being ended" } else { "" };
            return Some(format!("the program crashed{when} ({status})"));
        }
        let is_fine =
            was_running || status.code() == Some(0) || self.is_known || self.has_caused(status);
        (!is_fine)
            .then(|| format!("the program ended badly ({status}), and no step asked for that"))
    }

    fn has_caused(&self, status: ExitStatus) -> bool {
        // A shell or another wrapper reports a signal as 128 plus its number.
        let signal = status.signal().or(status.code().and_then(|code| code.checked_sub(128)));
        let name = signal.and_then(signal_hook::low_level::signal_name);
        self.signals.iter().any(|sent| Some(&**sent) == name)
            || (self.was_asked_to_stop && status.code().is_some())
    }
}

impl Driver {
    /// Waits until the program has exited and all its output has been read.
    ///
    /// A crash is an error. Any other status is the caller's to check, and fails no later call.
    /// So the compiler warns if it is thrown away:
    ///
    /// ```compile_fail
    /// #![deny(unused_must_use)]
    /// # fn test(mut app: glasstty_host::driver::Driver) {
    /// app.wait_for_exit().unwrap();
    /// # }
    /// ```
    pub fn wait_for_exit(&mut self) -> Result<ExitStatus, Error> {
        let status = self.wait_for_status()?;
        self.ending.is_known = true;
        self.held_error.take().map_or(Ok(()), Err)?;
        self.ensure_ended_well(status).map(|()| status)
    }

    /// How the program ended, if it has. That status is then the caller's to check, even a crash.
    pub fn exit_status(&mut self) -> Result<Option<ExitStatus>, Error> {
        let status = self.peek_status()?;
        self.ending.is_known |= status.is_some();
        Ok(status)
    }

    /// Gives the program a moment, ends its process group, and judges how it ended.
    ///
    /// Where a drop would panic, this returns the error.
    pub fn finish(mut self) -> Result<(), Error> {
        let _the_ending_is_what_counts = self.wind_down(true);
        self.finish_judged()
    }

    /// Waits for the exit, and leaves it to be judged.
    pub(crate) fn wait_for_status(&mut self) -> Result<ExitStatus, Error> {
        let (began, deadline) = (Instant::now(), self.deadline());
        while self.pump(deadline, deadline)? {}
        let status = self.peek_status()?.filter(|_| self.program.is_fed());
        status.ok_or_else(|| self.gave_up("the program to exit", began))
    }

    /// Runs a step that only asks. If the answer is no, it has not dealt with a bad ending either.
    pub(crate) fn only_asking(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let was_known = self.ending.is_known;
        step(self).inspect_err(|_| self.ending.is_known = was_known)
    }

    /// Judges a program that has ended by itself.
    pub(crate) fn ensure_ended_well(&mut self, status: ExitStatus) -> Result<(), Error> {
        self.ending.fault(status, false).map_or(Ok(()), |fault| Err(self.exited(fault)))
    }

    /// How the program ended, if it has. Unlike `exit_status`, this leaves it to be judged.
    pub(crate) fn peek_status(&mut self) -> Result<Option<ExitStatus>, Error> {
        Ok(self.program.session().exit_status()?)
    }

    /// After the last step: brings the screen to the frame that the program leaves.
    pub(crate) fn wind_down(&mut self, has_passed: bool) -> Result<(), Error> {
        if !has_passed {
            return self.finish_frame(Instant::now() + WIND_DOWN).map(drop);
        }
        self.limit = None;
        self.begin_step(WIND_DOWN)?;
        self.wait_for_effect()?;
        self.wait_until_read()?;
        self.read_for(LINGER)?;
        self.begin_step(WIND_DOWN)?;
        self.read_to_frame()
    }

    /// Ends the process group. What it prints from now on is recorded, but is not measured.
    pub(crate) fn end(&mut self) -> Result<Finished, pty::Error> {
        let was_running = matches!(self.peek_status(), Ok(None));
        self.program.is_measuring = false;
        let status = self.program.end(Instant::now())?;
        Ok(Finished { status, was_running, fault: self.ending.fault(status, was_running) })
    }

    /// Fails, once, for what has gone wrong since the last call without the test being told.
    pub(super) fn ensure_sound(&mut self) -> Result<(), Error> {
        self.held_error.take().map_or(Ok(()), Err)?;
        if !self.ending.is_known
            && !self.is_judged_last
            && let Some(status) = self.peek_status()?
            && self.ending.fault(status, false).is_some()
        {
            // The program's last words usually say what went wrong.
            self.read_for(WIND_DOWN)?;
            return self.ensure_ended_well(status);
        }
        Ok(())
    }

    fn finish_judged(&mut self) -> Result<(), Error> {
        let fault = self.end()?.fault;
        let fault = fault.map(|fault| self.error(ErrorKind::Exited, fault));
        self.held_error.take().or(fault).map_or(Ok(()), Err)
    }
}

impl Drop for Driver {
    /// Panics for a failure that no call has reported, since the test would otherwise pass.
    fn drop(&mut self) {
        let is_settled = self.ending.is_known && self.held_error.is_none();
        let has_finished = !self.program.has_session();
        if has_finished || is_settled || self.is_judged_last || std::thread::panicking() {
            return;
        }
        let _the_ending_is_what_counts = self.wind_down(true);
        if let Err(error) = self.finish_judged() {
            panic!("{error}");
        }
    }
}
