//! How a program ended.

use std::fmt;

use signal_hook::low_level::signal_name;

const CRASH_SIGNALS: [&str; 5] = ["SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE"];

/// How a program ended: with a code, or by a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "the program may have failed; check its code"]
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
        self.exception().is_some()
            || self.signal_name().is_some_and(|name| CRASH_SIGNALS.contains(&&*name))
    }

    /// On Windows, an exception that the program does not handle becomes its exit code.
    fn exception(&self) -> Option<u32> {
        const CTRL_C: u32 = 0xC000_013A;
        // The system's errors, a breakpoint, and the exceptions of C++ and of .NET.
        self.code.map(i32::cast_unsigned).filter(|&code| {
            code != CTRL_C
                && matches!(
                    code,
                    0xC000_0000..=0xCFFF_FFFF | 0x8000_0003 | 0xE06D_7363 | 0xE043_4352
                )
        })
    }

    /// Such as `SIGKILL`.
    pub(crate) fn signal_name(&self) -> Option<String> {
        let name = |signal| signal_name(signal).map_or(format!("signal {signal}"), str::to_owned);
        self.signal.map(name)
    }
}

impl fmt::Display for ExitStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.signal_name(), self.exception()) {
            (Some(name), _) => write!(f, "killed by {name}"),
            (None, Some(code)) => write!(f, "exception {code:#X}"),
            (None, None) => write!(f, "exit code {}", self.code.unwrap_or_default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_exception_is_a_crash_and_other_codes_are_not() {
        let status = |code: u32| ExitStatus { code: Some(code.cast_signed()), signal: None };
        assert!(status(0xC000_0005).is_crash());
        assert_eq!(status(0xC000_0005).to_string(), "exception 0xC0000005");
        assert!(![0, 1, u32::MAX, 0xC000_013A].into_iter().any(|code| status(code).is_crash()));
    }
}
