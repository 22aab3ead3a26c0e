//! Turns Ctrl-C and its kin into an orderly stop, and respects the signals that this process ignores.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts;

/// The signals that ask a process to stop.
#[cfg(unix)]
const STOP_SIGNALS: &[i32] = &[consts::SIGHUP, consts::SIGINT, consts::SIGQUIT, consts::SIGTERM];
#[cfg(windows)]
const STOP_SIGNALS: &[i32] = consts::TERM_SIGNALS;

static CAUGHT: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

/// From now on Ctrl-C, SIGTERM, SIGQUIT and SIGHUP do not end this process, but every read, with
/// [`Output::Interrupted`](super::Output::Interrupted).
///
/// A program in a PTY has a session of its own, so those signals do not reach it. Call this in
/// `main`, so that an interrupt leaves no process behind. A signal that is ignored, as SIGHUP is
/// under nohup, stays ignored.
pub fn catch_interrupts() -> io::Result<()> {
    for &signal in STOP_SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        let caught = Arc::clone(CAUGHT.get_or_init(Arc::default));
        signal_hook::flag::register_usize(signal, caught, signal as usize)?;
    }
    Ok(())
}

/// The number of the signal that has been caught, if any.
pub(crate) fn caught_signal() -> Option<i32> {
    CAUGHT.get().map(|caught| caught.load(Ordering::Relaxed) as i32).filter(|&signal| signal > 0)
}

/// While SIGCHLD is ignored, the system throws a child's exit status away. A handler prevents that.
pub(super) fn keep_exit_statuses() -> io::Result<()> {
    #[cfg(unix)]
    if is_ignored(consts::SIGCHLD) {
        signal_hook::flag::register(consts::SIGCHLD, Arc::default())?;
    }
    Ok(())
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe wrapper tells how a signal is handled")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: All zeros are a valid `sigaction`. Given no new action, the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// A Windows process inherits no wish to ignore a signal.
#[cfg(windows)]
fn is_ignored(_signal: i32) -> bool {
    false
}
