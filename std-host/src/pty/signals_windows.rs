//! Signals on Windows, where a process inherits no wish to ignore one.

use std::io;

/// The signals that ask a process to stop.
pub(super) fn stop_signals() -> impl Iterator<Item = i32> {
    signal_hook::consts::TERM_SIGNALS.iter().copied()
}

pub(super) fn keep_exit_statuses() -> io::Result<()> {
    Ok(())
}
