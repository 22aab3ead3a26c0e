//! How a program ended.

use std::fmt;

use signal_hook::low_level::signal_name;

const CRASH_SIGNALS: [&str; 5] = ["SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE"];

/// How a program ended: with a code, or by a signal.
///
/// ```
/// # #[cfg(unix)] {
/// use glasstty_host::pty::Command;
///
/// let status = Command::new("cat").spawn()?.finish(|_| {})?;
/// assert_eq!((status.code(), &*status.to_string()), (None, "killed by SIGTERM"));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExitStatus {
    pub(super) code: Option<i32>,
    pub(super) signal: Option<i32>,
}

impl ExitStatus {
    /// The exit code, unless a signal ended the program.
    pub fn code(&self) -> Option<i32> {
        self.code
    }

    /// The number of the signal that ended the program, if one did.
    pub fn signal(&self) -> Option<i32> {
        self.signal
    }

    /// Whether a fault of its own ended the program.
    pub(crate) fn is_crash(&self) -> bool {
        self.signal_name().is_some_and(|name| CRASH_SIGNALS.contains(&&*name))
    }

    /// Such as `SIGKILL`.
    pub(crate) fn signal_name(&self) -> Option<String> {
        let name = |signal| signal_name(signal).map_or(format!("signal {signal}"), str::to_owned);
        self.signal.map(name)
    }
}

impl fmt::Display for ExitStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.signal_name() {
            Some(name) => write!(f, "killed by {name}"),
            None => write!(f, "exit code {}", self.code.unwrap_or_default()),
        }
    }
}
