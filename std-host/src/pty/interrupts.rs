//! Turns Ctrl-C and its kin into an orderly stop.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::signals;

static CAUGHT: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

/// From now on Ctrl-C, SIGTERM, SIGQUIT and SIGHUP do not end this process, but every read, with
/// [`Output::Interrupted`](super::Output::Interrupted).
///
/// A program in a PTY has a session of its own, so those signals do not reach it. Call this in
/// `main`, so that an interrupt leaves no process behind. A signal that is ignored, as SIGHUP is
/// under nohup, stays ignored.
pub fn catch_interrupts() -> io::Result<()> {
    for signal in signals::stop_signals() {
        let caught = Arc::clone(CAUGHT.get_or_init(Arc::default));
        signal_hook::flag::register_usize(signal, caught, signal as usize)?;
    }
    Ok(())
}

/// The number of the signal that has been caught, if any.
pub(crate) fn caught_signal() -> Option<i32> {
    CAUGHT.get().map(|caught| caught.load(Ordering::Relaxed) as i32).filter(|&signal| signal > 0)
}
