//! `glasstty smooth`.

use std::ffi::OsString;
use std::process::ExitCode;

use super::guard::{CANNOT_RUN, code_of};
use super::{complain, exit_code};
use crate::pty::{self, Command, ExitStatus};

/// Run a command without its flicker: only its whole frames reach your terminal
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  glasstty smooth -- ./my-app

Exit code: the command's; 127 if it cannot be run.")]
pub(super) struct Args {
    /// Be the process that leads the command's session
    #[cfg(unix)]
    #[arg(long, hide = true)]
    lead: bool,

    /// The command, with its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut command = Command::new(&args.command[0]);
    command.args(&args.command[1..]);
    Ok(exit_code(match smooth(args, &command) {
        Ok(status) => code_of(status),
        // The terminal may be gone, so nothing more is said. The signal gives the code.
        Err(_) if pty::caught_signal().is_some() => 0,
        Err(error) if matches!(error.downcast_ref(), Some(pty::Error::Spawn { .. })) => {
            complain(&error);
            CANNOT_RUN
        }
        Err(error) => return Err(error),
    }))
}

#[cfg(unix)]
fn smooth(args: &Args, command: &Command) -> anyhow::Result<ExitStatus> {
    command.check()?;
    if args.lead {
        return Ok(pty::job::lead(command)?);
    }
    // Frames need a terminal that has a size and can move its cursor, and that no other job is using.
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let Some(size) = pty::console::size().filter(|_| !is_dumb && !pty::console::is_in_background())
    else {
        return Err(command.replace_this_process().into());
    };
    let mut leader = Command::new(std::env::current_exe()?);
    leader.args(["smooth", "--lead", "--"]).args(&args.command).size(size);
    pty::catch_interrupts()?;
    crate::smooth::run(&leader)
}

/// A Windows console is left as it is.
#[cfg(windows)]
fn smooth(_: &Args, command: &Command) -> anyhow::Result<ExitStatus> {
    Err(command.replace_this_process().into())
}
