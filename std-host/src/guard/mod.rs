//! Runs a command for a console that can only show lines, and stops it if it takes over the screen.
//!
//! ```
//! # #[cfg(unix)] {
//! use glasstty_host::guard::{Ending, Guard};
//! use glasstty_host::pty::Command;
//!
//! let guard = Guard::new(Command::new("printf").args([r"starting\n\033[?1049h"]));
//! let mut shown = Vec::new();
//! let ending = guard.run(&mut shown)?;
//! assert!(matches!(ending, Ending::Stopped(_)));
//! assert_eq!(shown, b"starting\r\n");
//! # }
//! # Ok::<(), glasstty_host::pty::Error>(())
//! ```

mod buffered;
mod filter;
mod input;
mod responder;

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use glasstty::detect::{Finding, Rules};

use crate::pty::{Command, Error, ExitStatus, Output, console};
use filter::Filter;
use input::Input;
use responder::Responder;

/// How often keys and the window's size are looked at.
const TICK: Duration = Duration::from_millis(10);

/// A command under watch.
#[derive(Clone, Debug)]
pub struct Guard {
    command: Command,
    rules: Rules,
    is_attached: bool,
}

/// How a guarded command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// By itself, or by an [interrupt](crate::pty::catch_interrupts).
    Exited(ExitStatus),
    /// It showed itself to be full-screen. [`glasstty::detect::message`] is what to tell the user.
    Stopped(Finding),
}

impl Guard {
    /// A guard with every heuristic, for a command that gets no input.
    pub fn new(command: &Command) -> Self {
        let mut command = command.clone();
        // A guarded command does real work, which may depend on its CI service. Nothing is measured.
        command.inherits_ci = true;
        Self { command, rules: Rules::HEURISTIC, is_attached: false }
    }

    /// Sets the rules that hold while the command's terminal is in raw mode. At other times only
    /// the alternate screen counts, because stopping a command is drastic.
    pub fn rules(&mut self, rules: Rules) -> &mut Self {
        self.rules = rules;
        self
    }

    /// Gives the command this process's standard input, and the size of its terminal.
    ///
    /// What comes from a terminal or a pipe is typed. On Unix, a redirected file is handed over as it is.
    pub fn attach(&mut self) -> &mut Self {
        self.is_attached = true;
        self
    }

    /// Runs the command in a PTY, and passes its output on as it comes.
    ///
    /// On evidence it passes on nothing further, ends the process group, undoes the modes, colours and
    /// style that were left on, and leaves the cursor at the start of a line.
    ///
    /// It answers the command's queries itself, unless it is [attached](Self::attach) to a terminal.
    pub fn run(&self, out: &mut dyn Write) -> Result<Ending, Error> {
        let is_interactive =
            self.is_attached && io::stdin().is_terminal() && io::stdout().is_terminal();
        let raw_mode = is_interactive.then(|| console::RawMode::enter(false)).and_then(Result::ok);
        let own_size = || self.is_attached.then(console::size).flatten();
        let mut command = self.command.clone();
        // Input that does not come key by key has been shown already, or is not meant to be.
        command.size = own_size().unwrap_or(command.size);
        command.echoes = raw_mode.is_some();
        // A file holds data and no keys, so it does not go through the terminal.
        command.inherits_stdin = self.is_attached && console::is_input_a_file();

        let mut session = command.spawn()?;
        let mut filter = Filter::new(out);
        let mut input = Input::new(self.is_attached && !command.inherits_stdin, raw_mode.is_some());
        let mut responder = raw_mode.is_none().then(|| Responder::new(command.size));
        // A terminal that the output reaches would answer too, and the shell would read that.
        let hides_queries = self.is_attached
            && (io::stdin().is_terminal()
                || io::stdout().is_terminal()
                || io::stderr().is_terminal());
        let mut next_tick = Instant::now();
        while filter.finding().is_none() {
            match session.read(Some(next_tick))? {
                Output::Bytes(bytes) => {
                    filter.receive(bytes);
                    let answered = responder
                        .as_mut()
                        .map(|responder| responder.answer(bytes))
                        .unwrap_or_default();
                    if hides_queries {
                        filter.hide(answered.queries);
                    }
                    session.write_unless_full(&answered.answers)?;
                    filter.judge(if session.is_raw() { self.rules } else { Rules::EXACT })
                }
                Output::TimedOut => {
                    next_tick = Instant::now() + TICK;
                    input.forward(&mut session)?;
                    if let Some(size) = own_size().filter(|&size| size != command.size) {
                        command.size = size;
                        let report = responder.as_mut().map(|responder| responder.resize(size));
                        session.resize(size)?;
                        session.write_unless_full(&report.unwrap_or_default())?;
                    }
                    filter.tick(if session.is_raw() { self.rules } else { Rules::EXACT })
                }
                _ => break,
            }
            .map_err(Error::Io)?;
        }
        let status = session.try_finish(|output| {
            let (Output::Bytes(bytes), None) = (output, filter.finding()) else { return Ok(()) };
            filter.receive(bytes);
            filter.judge(Rules::EXACT)
        })?;
        filter.finish().map_err(Error::Io)?;
        Ok(filter.finding().map_or(Ending::Exited(status), Ending::Stopped))
    }

    /// Runs the command to its end on pipes, and then writes all its output, or none if it used the
    /// alternate screen. Meanwhile the output waits in a temporary file.
    pub fn run_buffered(
        &self,
        out: &mut dyn Write,
        errors: &mut dyn Write,
    ) -> Result<Ending, Error> {
        buffered::run(&self.command, self.is_attached, [out, errors])
    }
}
