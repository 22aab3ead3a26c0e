//! How a capture went: whether the program started, had a terminal, kept to its limits and ended well.

use serde::Serialize;

use super::program::Program;
use crate::pty::{self, ExitStatus};

/// How a command's output is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// In a PTY.
    #[default]
    Native,
    /// On pipes, which says nothing of how a real program behaves in a terminal.
    Fixture,
    /// On pipes around the caller's own PTY wrapper, which must prove itself by a handshake.
    Wrapped,
}

/// How a capture went. As JSON, it has the fields of tui-parity's.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CaptureSummary {
    /// Whether the program started.
    pub spawned: bool,
    /// Why it did not.
    pub spawn_error: Option<String>,
    /// Its exit code, unless a signal ended it.
    pub exit_code: Option<i32>,
    /// The signal that ended it, such as `SIGKILL`.
    pub signal: Option<String>,
    /// Whether it, or the measuring of its output, was stopped for taking too long.
    pub timed_out: bool,
    /// The time that it had.
    pub timeout_ms: Option<u64>,
    /// The time that it took, with the ending of its process group.
    pub duration_ms: u64,
    /// Its output; in a PTY, all of it.
    pub stdout_bytes: u64,
    /// Its standard error, on pipes.
    pub stderr_bytes: u64,
    /// Whether it was stopped for printing too much.
    pub output_limit_exceeded: bool,
    /// Why one of a scenario's steps failed, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_step: Option<String>,
    /// Whether it still ran after the last of those steps, and was ended. That is no bad exit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_ended: bool,
    /// The evidence that it had a terminal.
    pub(crate) tty: Tty,
    /// The steps of input that were not yet due when the program ended.
    #[serde(skip)]
    pub(crate) unsent_steps: usize,
    /// Whether it died of a fault of its own, such as SIGSEGV.
    #[serde(skip)]
    pub(crate) has_crashed: bool,
    /// Whether the console repainted its output, which fails any verdict.
    #[serde(skip)]
    pub(crate) is_repainted: bool,
}

/// The terminal of a capture.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Tty {
    /// How the output was taken.
    pub(crate) mode: Mode,
    /// `portable-pty`, if a PTY was opened.
    pub(crate) backend: Option<&'static str>,
    /// Whether one was.
    pub(crate) allocated: bool,
    /// Its height.
    pub(crate) rows: u16,
    /// Its width.
    pub(crate) columns: u16,
    /// For a wrapped capture, `verified` or `missing`.
    pub(crate) handshake: Option<&'static str>,
}

impl CaptureSummary {
    /// Fills in what is known once `program` has been ended.
    pub(crate) fn note_exit(&mut self, program: &Program, status: ExitStatus) {
        self.spawned = true;
        self.exit_code = status.code();
        self.signal = status.signal_name();
        self.has_crashed = status.is_crash();
        self.duration_ms = program.started.elapsed().as_millis() as u64;
        self.stdout_bytes = program.stdout_bytes;
        self.stderr_bytes = program.stderr_bytes;
        self.output_limit_exceeded = program.is_past_limit;
        self.is_repainted = program.is_repainted;
        self.tty.allocated = self.tty.mode == Mode::Native;
        self.tty.backend = self.tty.allocated.then_some("portable-pty");
    }

    /// Whether it has crashed, or has ended by itself other than with code 0.
    pub(crate) fn has_exited_badly(&self) -> bool {
        self.has_crashed || (!self.was_ended && self.exit_code != Some(0))
    }

    /// Why the command did not end by itself, and with code 0 if that is required, as reasons for
    /// a verdict.
    pub(crate) fn failures(&self, requires_exit_code_zero: bool) -> Vec<String> {
        if let Some(error) = &self.spawn_error {
            return vec![format!("spawn failed: {error}")];
        }
        let timeout = self.timeout_ms.filter(|_| self.timed_out);
        let bytes = self.output_limit_exceeded.then_some(self.stdout_bytes + self.stderr_bytes);
        let no_handshake = "PTY wrapper handshake missing: the output lacks the marker with this run's nonce, so nothing shows that the program had a terminal";
        let exit = match (self.exit_code, &self.signal) {
            (_, Some(signal)) => Some(format!("exit code missing: killed by {signal}")),
            (code, None) => code.filter(|&code| code != 0).map(|code| format!("exit code {code}")),
        };
        let failures = [
            timeout.map(|ms| format!("timed out after {ms} ms")),
            bytes.map(|bytes| format!("output limit of {bytes} bytes exceeded")),
            (self.tty.handshake == Some("missing")).then(|| no_handshake.into()),
            self.failed_step.clone(),
            exit.filter(|_| requires_exit_code_zero && self.has_exited_badly()),
            self.is_repainted.then(|| pty::REPAINTED.into()),
        ];
        failures.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capture_that_the_console_repainted_fails_even_after_a_good_exit() {
        for (is_repainted, reasons) in [(false, vec![]), (true, vec![pty::REPAINTED])] {
            let capture = CaptureSummary { exit_code: Some(0), is_repainted, ..Default::default() };
            assert_eq!(capture.failures(true), reasons);
            assert_eq!(capture.failures(false), reasons);
        }
    }
}
