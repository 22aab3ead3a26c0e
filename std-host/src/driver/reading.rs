//! Takes the program's output onto the screen, up to a moment when that shows a whole frame.
//!
//! A frame is whole outside a synchronized update.

use std::time::{Duration, Instant};

use glasstty::screen::LONGEST_UPDATE;

use super::{Driver, Error, ErrorKind};
use crate::run::{Progress, after};

/// Output that is waiting has all been read when it pauses this long.
pub(super) const PAUSE: Duration = Duration::from_millis(1);
/// A flood never pauses.
const MAX_CATCH_UP: Duration = Duration::from_millis(25);

impl Driver {
    /// Reads the output that is waiting, and then to the end of an open synchronized update.
    ///
    /// An update gets a second to end. If the timeout comes first, this fails, since the screen
    /// would show half a frame. Straight after input, the program first gets a moment to answer.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        self.read_to_frame()?;
        self.ensure_sound()
    }

    /// Catches up before a check that a blank screen would pass, and fails if a running program has drawn nothing.
    pub(super) fn catch_up_with_a_picture(&mut self) -> Result<(), Error> {
        let has_exited = self.peek_status()?.is_some();
        self.catch_up()?;
        self.ensure(
            has_exited || self.program.has_ended || self.program.meter.has_drawn(),
            "the program has drawn nothing yet; wait for its first text",
        )
    }

    /// Catches up, but leaves the program's ending to be judged later.
    pub(super) fn read_to_frame(&mut self) -> Result<(), Error> {
        if self.attempt.forget_frame() {
            return Ok(());
        }
        self.wait_for_effect()?;
        let (began, deadline) = (Instant::now(), self.deadline());
        self.read_waiting(deadline)?;
        if !self.program.is_fed() {
            Err(self.gave_up("the screen to take in the output", began))
        } else if !self.finish_frame(deadline)? {
            Err(self.gave_up("the end of a synchronized update", began))
        } else {
            Ok(())
        }
    }

    /// It may stop in the middle of a frame.
    pub(super) fn read_waiting(&mut self, deadline: Instant) -> Result<(), Error> {
        let end = Instant::now() + MAX_CATCH_UP;
        while self.pump(Instant::now() + PAUSE, deadline)?
            && (Instant::now() < end || !self.program.is_fed())
        {}
        Ok(())
    }

    /// Reads for this long, or until the output ends.
    pub(crate) fn read_for(&mut self, time: Duration) -> Result<(), Error> {
        let end = after(Instant::now(), time);
        while self.pump(end, end)? {}
        Ok(())
    }

    /// Reads until a terminal would show the screen. Returns false if the deadline comes first.
    pub(crate) fn finish_frame(&mut self, deadline: Instant) -> Result<bool, Error> {
        while self.program.is_in_update()
            && !self.program.has_ended
            && !self.update_patience.is_zero()
        {
            let began = Instant::now();
            if began >= deadline {
                return Ok(false);
            }
            self.pump(deadline.min(began + self.update_patience), deadline)?;
            if self.program.is_in_update() {
                self.update_patience = self.update_patience.saturating_sub(began.elapsed());
            }
        }
        Ok(true)
    }

    /// Pumps, and returns whether the screen needs another look. The end of the output makes a blank
    /// screen final, so that is news too.
    pub(super) fn has_news(&mut self, until: Instant, deadline: Instant) -> Result<bool, Error> {
        let had_ended = self.program.has_ended;
        Ok(self.pump(until, deadline)? || self.program.has_ended != had_ended)
    }

    /// Puts more output on the screen. Returns false if none came by `until`, if none will, or if
    /// costly output has taken us well past the `deadline`.
    pub(super) fn pump(&mut self, until: Instant, deadline: Instant) -> Result<bool, Error> {
        self.attempt.forget_frame();
        self.program.observer_deadline = deadline.max(self.deadline());
        let progress = self.program.advance(until, deadline).map_err(|error| self.failed(error))?;
        self.effects.watch(&std::mem::take(&mut self.program.last_fed));
        // Each update gets its own second.
        if std::mem::take(&mut self.program.has_been_whole) {
            self.update_patience = LONGEST_UPDATE;
        }
        match progress {
            Progress::Output if self.program.is_past_limit => {
                Err(self.error(ErrorKind::Io, "there is too much output"))
            }
            Progress::Interrupted => Err(self.error(ErrorKind::Interrupted, "interrupted")),
            _ => Ok(progress == Progress::Output),
        }
    }
}
