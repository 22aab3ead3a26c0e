//! Takes the program's output onto the screen, and finds the moments when that shows a whole frame.
//!
//! A frame is whole outside a synchronized update. A read may end one update and begin the next, so
//! the screen stops between the two, and the rest of the read waits in `unfed`.

use std::time::{Duration, Instant};

use glasstty::screen::LONGEST_UPDATE;
use memchr::memmem;

use super::{Driver, Error, ErrorKind};
use crate::pty::Output;
use crate::run::OVERTIME;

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
            has_exited || self.has_ended || self.meter.has_drawn(),
            "the program has drawn nothing yet; wait for its first text",
        )
    }

    /// Catches up, but leaves the program's ending to be judged later.
    pub(super) fn read_to_frame(&mut self) -> Result<(), Error> {
        self.wait_for_effect()?;
        let (began, deadline) = (Instant::now(), self.deadline());
        self.read_waiting(deadline)?;
        if !self.unfed.is_empty() {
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
            && (Instant::now() < end || !self.unfed.is_empty())
        {}
        Ok(())
    }

    /// Reads for this long, or until the output ends.
    pub(crate) fn read_for(&mut self, time: Duration) -> Result<(), Error> {
        let end = Instant::now() + time;
        while self.pump(end, end)? {}
        Ok(())
    }

    /// Reads until a terminal would show the screen. Returns false if the deadline comes first.
    pub(crate) fn finish_frame(&mut self, deadline: Instant) -> Result<bool, Error> {
        while self.is_in_update() && !self.has_ended && !self.update_patience.is_zero() {
            let began = Instant::now();
            if began >= deadline {
                return Ok(false);
            }
            self.pump(deadline.min(began + self.update_patience), deadline)?;
            if self.is_in_update() {
                self.update_patience = self.update_patience.saturating_sub(began.elapsed());
            }
        }
        Ok(true)
    }

    /// Puts more output on the screen. Returns false if none came by `until`, if none will, or if
    /// costly output has taken us well past the `deadline`.
    pub(super) fn pump(&mut self, until: Instant, deadline: Instant) -> Result<bool, Error> {
        let is_late = || Instant::now() >= deadline + OVERTIME;
        let has_output = if self.unfed.is_empty() { self.read(until)? } else { !is_late() };
        if !has_output {
            return Ok(false);
        }
        let (mut fed, mut replies) = (0, Vec::new());
        loop {
            let len = self.meter.feed_some(&self.unfed[fed..], &mut replies);
            fed += len.map_err(|error| self.error(ErrorKind::Io, error))?;
            let (is_whole, rest) = (!self.is_in_update(), &self.unfed[fed..]);
            if is_whole {
                self.update_patience = LONGEST_UPDATE;
            }
            if rest.is_empty() || (is_whole && may_leave_update_open(rest)) || is_late() {
                break;
            }
        }
        let deadline = deadline.max(self.deadline());
        let tapped = self
            .tap
            .as_mut()
            .map_or(Ok(()), |tap| tap.output(&self.unfed[..fed], &self.meter, deadline));
        self.unfed.drain(..fed);
        if self.unfed.is_empty() {
            self.meter.end_read();
        }
        tapped.map_err(|error| self.error(ErrorKind::Io, error))?;
        self.session.write_unless_full(&replies)?;
        Ok(true)
    }

    fn is_in_update(&self) -> bool {
        self.meter.screen().modes().synchronized_output
    }

    /// Takes one read into `unfed`. Returns false if there was none by then, or will be none.
    fn read(&mut self, until: Instant) -> Result<bool, Error> {
        loop {
            self.serve_tap()?;
            let next_poll = self
                .tap
                .as_ref()
                .and_then(|tap| tap.poll_interval())
                .map(|interval| Instant::now() + interval);
            match self.session.read(Some(next_poll.map_or(until, |next| next.min(until))))? {
                Output::Bytes(bytes) => {
                    self.unfed.extend_from_slice(bytes);
                    self.response.note_output(bytes);
                    self.last_output = Instant::now();
                    self.meter.begin_read(self.last_output - self.started);
                    return Ok(true);
                }
                Output::TimedOut if Instant::now() < until => {}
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

    /// Passes on what the tap has typed, and its size.
    fn serve_tap(&mut self) -> Result<(), Error> {
        let Some(tap) = &mut self.tap else { return Ok(()) };
        let mut typed = Vec::new();
        let size = tap.poll(&mut typed).map_err(|error| self.error(ErrorKind::Io, error))?;
        if let Some(size) = size.filter(|&size| size != self.meter.screen().size()) {
            self.apply_size(size)?;
        }
        Ok(self.session.write_unless_full(&typed)?)
    }
}

/// A guess, to save a look at every frame of a flood. A wrong one shows no half frame.
fn may_leave_update_open(output: &[u8]) -> bool {
    let has = |bytes: &[u8]| memmem::find(output, bytes).is_some();
    !has(b"2026l") && !has(b"=2s") && (has(b"2026") || has(b"=1s"))
}
