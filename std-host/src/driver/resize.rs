//! Resizes the terminal, and waits for the program to redraw.

use std::time::{Duration, Instant};

use glasstty::screen::{LONGEST_UPDATE, Size};

use super::{Driver, Error};
use crate::run::after;

/// How long a screen must stay as it is to count as at rest, unless the test says.
pub(crate) const SETTLE: Duration = Duration::from_millis(150);
/// A program need not redraw at all.
const FRAME_PATIENCE: Duration = Duration::from_secs(1);
/// An animation never comes to rest.
const REST_PATIENCE: Duration = Duration::from_secs(3);

impl Driver {
    /// Changes the size of the PTY and of the screen. It then waits up to a second for the program's next
    /// frame, and up to 3 seconds for the screen to come to rest. It does not fail if either never comes.
    pub fn resize(&mut self, size: Size) -> Result<(), Error> {
        self.resize_and_settle(size, SETTLE, None)
    }

    /// With `patience`, each of the two waits may take that long.
    pub(crate) fn resize_and_settle(
        &mut self,
        size: Size,
        settle: Duration,
        patience: Option<Duration>,
    ) -> Result<(), Error> {
        let (began, deadline) = (Instant::now(), self.deadline());
        // What is waiting was written for the old size.
        self.read_waiting(deadline)?;
        self.ensure_sound()?;
        let is_new = size != self.last_screen().size();
        if is_new {
            self.program.response.note_input(&[]);
        }
        self.program.resize(size).map_err(|error| self.failed(error))?;
        self.wait_for_start()?;

        let end = |driver: &Self, usual: Duration| {
            driver.deadline().min(after(Instant::now(), patience.unwrap_or(usual)))
        };
        let frame_end = end(self, FRAME_PATIENCE);
        while is_new && self.program.response.is_due && self.pump(frame_end, frame_end)? {}
        let _an_animation_is_no_failure = self.settle(settle, end(self, REST_PATIENCE))?;
        self.finish_frame(Instant::now() + LONGEST_UPDATE)?;
        if self.is_out_of_time() {
            return Err(self.gave_up("the program to redraw", began));
        }
        self.ensure_sound()
    }
}
