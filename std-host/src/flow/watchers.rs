//! What watches a flow's output besides the driver's screen.

use std::io;
use std::time::{Duration, Instant};

use glasstty::screen::Size;

use super::recorder::Recorder;
use super::window::{self, Window};
use crate::driver::Tap;
use crate::run::Meter;

/// The driver owns it for as long as the program runs.
pub(super) struct Watchers {
    pub(super) recorder: Recorder,
    pub(super) window: Option<Window>,
}

impl Tap for Watchers {
    fn output(&mut self, bytes: &[u8], _: &Meter, deadline: Instant) -> io::Result<()> {
        self.recorder.output(bytes);
        self.window.as_mut().map_or(Ok(()), |window| window.show(bytes, deadline))
    }

    fn resized(&mut self, size: Size) {
        self.recorder.resized(size);
    }

    fn typed(&mut self) {
        self.recorder.typed();
    }

    fn poll_interval(&self) -> Option<Duration> {
        self.window.as_ref().map(|_| window::POLL_INTERVAL)
    }

    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>> {
        self.window
            .as_mut()
            .map_or(Ok(None), |window| window.take_input(typed).map(|()| window.size()))
    }
}
