//! Lets an assertion wait for the frame that passes it.

use std::time::Instant;

use super::{Driver, Error, ErrorKind};

/// How an assertion is being tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attempt {
    Only,
    First,
    /// A new frame has just been read. Catching up would skip it.
    Again,
}

impl Attempt {
    /// Returns whether the frame that was read for this attempt had yet to be looked at.
    pub(super) fn forget_frame(&mut self) -> bool {
        let had_frame = *self == Self::Again;
        if had_frame {
            *self = Self::First;
        }
        had_frame
    }
}

impl Driver {
    /// Tries an assertion now and on each new frame, until it passes or the timeout has come.
    ///
    /// What waiting cannot put right fails at once: [`assert_lacks`](Self::assert_lacks), the metrics, a
    /// snapshot whose file is missing, and anything after the program's exit.
    ///
    /// ```
    /// # #[cfg(unix)] {
    /// # use glasstty_host::{driver::Driver, pty::Command};
    /// let script = r"printf item; sleep 0.1; printf '\r\033[7mitem'";
    /// let mut app = Driver::spawn(Command::new("sh").args(["-c", script]))?;
    /// app.eventually(|app| app.assert_style("item", |style| style.is_inverse()))?;
    /// # }
    /// # Ok::<(), glasstty_host::driver::Error>(())
    /// ```
    pub fn eventually<T>(
        &mut self,
        assertion: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outer = std::mem::replace(&mut self.attempt, Attempt::First);
        let outcome = self.retry(assertion);
        self.attempt = outer;
        outcome
    }

    fn retry<T>(
        &mut self,
        mut assertion: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (began, deadline) = (Instant::now(), self.deadline());
        loop {
            let outcome = assertion(self);
            self.typing.is_before_a_wait = true;
            let error = match outcome {
                Err(error) if error.may_pass_later() => error,
                outcome => return outcome,
            };
            if !(self.has_news(deadline, deadline)? && self.finish_frame(deadline)?) {
                return Err(self.gave_up_on(error, began));
            }
            self.attempt = Attempt::Again;
        }
    }

    fn gave_up_on(&mut self, error: Error, began: Instant) -> Error {
        match self.peek_status() {
            Ok(Some(status)) if self.program.is_fed() => {
                self.ending.is_known = true;
                error
                    .ending_in(ErrorKind::Exited, format_args!("the program has exited ({status})"))
            }
            _ => {
                let waited = began.elapsed().as_millis();
                error.ending_in(ErrorKind::TimedOut, format_args!("timed out after {waited} ms"))
            }
        }
    }
}
