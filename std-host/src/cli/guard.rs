//! `glasstty guard`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::guard::{Ending, Guard};
use crate::pty::{self, Command};
use crate::run::Outlet;
use anstream::{AutoStream, ColorChoice};
use glasstty::detect::{self, Rules};

use super::{check_output, complain, exit_code};

/// As `env` and `timeout` have them.
const STOPPED: u8 = 125;
pub(super) const CANNOT_RUN: u8 = 127;
/// What a shell reports when SIGPIPE ends a command.
const OUTPUT_CLOSED: u8 = 141;

/// Run a command, and stop it with a clear message if it needs a full-screen terminal
#[derive(Debug, clap::Args)]
#[command(after_help = "Exit code: the command's; 125 if it was stopped; 127 if it cannot be run.")]
pub(super) struct Args {
    /// Stop only for the alternate screen, not for a repaint or a pager's prompt
    #[arg(long)]
    alt_screen_only: bool,

    /// Run to the end on pipes, then print either all the output or only the message
    #[arg(long)]
    buffered: bool,

    /// The command, with its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut command = Command::new(&args.command[0]);
    command.args(&args.command[1..]);
    let mut rules = if args.alt_screen_only { Rules::EXACT } else { Rules::HEURISTIC };
    // With no real TERM, full-screen programs would not show themselves, but hang or ask questions.
    let term = super::real_term();
    rules.italic_is_standout = term.as_ref().is_some_and(|term| term.starts_with("screen"));
    if let Some(term) = term {
        command.env("TERM", term);
    }
    let mut guard = Guard::new(&command);
    guard.rules(rules).attach();

    pty::catch_interrupts()?;
    let mut out = Outlet::new(io::stdout());
    let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let ending = if args.buffered {
        guard.run_buffered(&mut out, &mut Outlet::new(io::stderr()))
    } else {
        guard.run(&mut out)
    };
    Ok(exit_code(match ending {
        // The output may be blocked, so nothing more is said. The signal gives the code.
        _ if pty::caught_signal().is_some() => 0,
        Ok(Ending::Exited(status)) => code_of(status),
        Ok(_) => {
            let words = Vec::from_iter(args.command.iter().map(|word| word.to_string_lossy()));
            let message = detect::message(words.iter().map(|word| &**word));
            let text = if has_colour { format!("{message:#}\n") } else { format!("{message}\n") };
            let written = out.write_all(text.as_bytes());
            if pty::caught_signal().is_none() {
                check_output(written)?;
            }
            STOPPED
        }
        Err(pty::Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => OUTPUT_CLOSED,
        Err(error @ pty::Error::Spawn { .. }) => {
            complain(&error.into());
            CANNOT_RUN
        }
        Err(error) => return Err(error.into()),
    }))
}

/// The code that a shell would report.
pub(super) fn code_of(status: pty::ExitStatus) -> u8 {
    // Windows has larger codes, whose low byte may be 0.
    let code = status.code().unwrap_or(128 + status.signal().unwrap_or(0));
    u8::try_from(code).unwrap_or(u8::MAX)
}
