//! Runs a program in a pseudo-terminal. Nothing else in this crate spawns, signals or reaps.
//!
//! ```
//! # #[cfg(unix)] {
//! use glasstty_host::pty::{Command, Output};
//!
//! let mut session = Command::new("echo").args(["hello"]).spawn()?;
//! let mut output = Vec::new();
//! while let Output::Bytes(bytes) = session.read(None)? {
//!     output.extend_from_slice(bytes);
//! }
//! let status = session.finish(|_| {})?;
//! assert_eq!((&output[..], status.code()), (&b"hello\r\n"[..], Some(0)));
//! # }
//! # Ok::<(), glasstty_host::pty::Error>(())
//! ```
//!
//! It is built on portable-pty, and corrects it where a test or a measurement would go wrong:
//!
//! | portable-pty would | So the module |
//! |---|---|
//! | type a newline and ^D when its writer is dropped | writes to the descriptor itself |
//! | run in `$HOME` by default, and when the directory is missing | checks the directory and passes an absolute path |
//! | look for `sub/program` in `PATH`, and give a text-only error | resolves the program first |
//! | report success after a failed `exec`, whose child then aborts | checks the `#!` line first; on Linux it also sees afterwards that nothing was executed |
//! | show death by a signal as exit code 1 | asks the process itself |
//! | send SIGHUP to one pid, even a reaped one | signals the group before it reaps the leader: SIGTERM, and SIGKILL after 1 s |
//! | give no end of output while a descendant holds the terminal | reads on for at most 250 ms or 1 MiB after the exit, and takes EIO as the end |
//! | leave the program's end to the program, whose last close can drop unread output on macOS and the BSDs | holds it open there, until the program has exited and its output is read |
//! | let the program block while nobody reads | reads while it writes, and while the program stops |
//! | inherit `TERM`, and set `SHELL` even in a cleared environment | sets both |
//! | on Windows, wait for the answer to a cursor query | answers it |
//!
//! A descendant that leaves the process group is not ended. Until a program puts its terminal in raw
//! mode, input is echoed and lines are cut at 4,096 bytes, so a protocol client needs raw mode.

mod command;
#[cfg(any(windows, test))]
mod conpty;
#[cfg_attr(unix, path = "console_unix.rs")]
#[cfg_attr(windows, path = "console_windows.rs")]
pub(crate) mod console;
mod interrupts;
#[cfg(unix)]
pub(crate) mod job;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod session;
mod signal;
mod status;

pub use command::Command;
pub use interrupts::catch_interrupts;
pub use session::{Output, Session};
pub use status::ExitStatus;

pub(crate) use signal::Signal;

pub(crate) use interrupts::caught_signal;
pub(crate) use platform::{keep_private, make_private};
pub(crate) use session::check_available;

/// Why flicker cannot be judged in a session that [is repainted](Session::is_repainted).
pub(crate) const REPAINTED: &str = "flicker cannot be judged: this Windows console (ConPTY before 1.22) repaints the \
    program's output; put a newer conpty.dll and OpenConsole.exe beside the executable that starts the program";

/// Why a program could not be run, or its terminal not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program never started.
    #[error("cannot run `{program}`: {reason}")]
    #[non_exhaustive]
    Spawn {
        /// The program as it was named.
        program: String,
        /// The cause, for people.
        reason: String,
    },
    /// The system gave no pseudo-terminal.
    #[error("cannot open a PTY: {reason}")]
    #[non_exhaustive]
    Unavailable {
        /// The cause, for people.
        reason: String,
    },
    /// More than 16 MiB of input would wait for a program that does not read it.
    #[error("the program does not read its input")]
    InputFull,
    /// A system call on the terminal, the process or the output failed.
    #[error(transparent)]
    Io(std::io::Error),
}
