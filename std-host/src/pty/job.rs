//! Job control for a command that stands in a PTY in place of the user's own terminal.
//!
//! The system ignores Ctrl-Z for the leader of a session, since no shell could bring it back. So a
//! process of ours leads the session, runs the command as its job, and stops whenever that stops.

use std::io::{self, IsTerminal};
use std::os::unix::process::CommandExt;

use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::termios;

use super::{Command, Error, ExitStatus, console};

/// Runs the command in the foreground of the terminal on standard output, which is this session's.
#[expect(
    unsafe_code,
    reason = "a job takes the terminal between fork and exec, or it would race its first read"
)]
pub(crate) fn lead(command: &Command) -> Result<ExitStatus, Error> {
    let take_terminal = || termios::tcsetpgrp(io::stdout(), process::getpgrp());
    let mut job = command.with_our_streams()?;
    // Asking for standard output allocates the first time, so that happens here.
    let terminal = io::stdout();
    // SAFETY: Ignoring a signal runs no code. The closure only makes system calls, and takes no lock.
    unsafe {
        // A process in the background is otherwise stopped for taking the terminal.
        libc::signal(libc::SIGTTOU, libc::SIG_IGN);
        job.process_group(0).pre_exec(move || {
            termios::tcsetpgrp(&terminal, process::getpgrp())?;
            libc::signal(libc::SIGTTOU, libc::SIG_DFL);
            Ok(())
        });
    }
    let job = job.spawn().map_err(|error| command.cannot_run(error.to_string()))?;
    let job = Pid::from_child(&job);
    let follow = || loop {
        let waited =
            rustix::io::retry_on_intr(|| process::waitpid(Some(job), WaitOptions::UNTRACED))?;
        if let Some((_, status)) = waited.filter(|(_, status)| !status.stopped()) {
            // What the command leaves running would otherwise get SIGHUP when we exit.
            let _terminal_may_be_gone = take_terminal();
            return Ok(ExitStatus {
                code: status.exit_status(),
                signal: status.terminating_signal(),
            });
        }
        process::kill_process(process::getpid(), Signal::STOP)?;
        process::kill_process_group(job, Signal::CONT)?;
    };
    follow().map_err(Error::Io)
}

/// Stops our own job as Ctrl-Z would, and returns when it is continued.
pub(crate) fn stop_ourselves() {
    let _then_we_go_on = process::kill_current_process_group(Signal::TSTP);
}

/// Stops our own job if it is in the background, as a write to the terminal can, and says whether it was.
pub(crate) fn stop_if_in_background() -> bool {
    console::is_in_background() && process::kill_current_process_group(Signal::TTOU).is_ok()
}

/// Once the command has got a file or a pipe that was our standard input, makes that the terminal.
pub(crate) fn take_keyboard() -> io::Result<()> {
    if io::stdin().is_terminal() {
        return Ok(());
    }
    let name = termios::ttyname(io::stdout(), Vec::new())?;
    let terminal =
        rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
    Ok(rustix::stdio::dup2_stdin(terminal)?)
}
