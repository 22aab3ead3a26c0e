//! Runs a command to its end under a time limit.

use std::io;
use std::time::{Duration, Instant};

use super::program::{Program, Progress, after};
use super::summary::{CaptureSummary, Mode, Tty};
use crate::pty::{self, Command};

/// A command, and the conditions to run it under.
pub(crate) struct Capture<'a> {
    pub(crate) command: Command,
    pub(crate) mode: Mode,
    pub(crate) timeout_ms: Option<u64>,
    /// What to type, each after a delay from the one before.
    pub(crate) input: &'a [(Duration, String)],
}

impl Capture<'_> {
    /// Runs the command to its end, the timeout or an interrupt, and then ends its process group.
    ///
    /// A command that cannot start is no error: the summary says so.
    pub(crate) fn run(&self, program: &mut Program) -> io::Result<CaptureSummary> {
        self.follow(program).or_else(|error| self.summary_of(error))
    }

    /// The summary of a command that could not start. Any other error is passed on.
    pub(crate) fn summary_of(&self, error: pty::Error) -> io::Result<CaptureSummary> {
        match error {
            pty::Error::Io(error) => Err(error),
            pty::Error::Unavailable { .. } => Ok(self.refused(&error.to_string())),
            _ => Ok(self.not_started(Some(error.to_string()))),
        }
    }

    pub(crate) fn refused(&self, reason: &str) -> CaptureSummary {
        self.not_started(Some(format!("native TTY capture refused: {reason}")))
    }

    pub(crate) fn not_started(&self, spawn_error: Option<String>) -> CaptureSummary {
        let size = self.command.size;
        CaptureSummary {
            spawn_error,
            timeout_ms: self.timeout_ms,
            tty: Tty { mode: self.mode, rows: size.rows, columns: size.columns, ..Tty::default() },
            unsent_steps: self.input.len(),
            ..CaptureSummary::default()
        }
    }

    fn follow(&self, program: &mut Program) -> Result<CaptureSummary, pty::Error> {
        program.start(match self.mode {
            Mode::Native => self.command.spawn()?,
            Mode::Fixture | Mode::Wrapped => self.command.spawn_piped()?,
        });
        let mut summary = self.not_started(None);
        let deadline =
            after(program.started, self.timeout_ms.map_or(Duration::MAX, Duration::from_millis));
        let (mut steps, mut last_step) = (self.input, program.started);
        while !program.is_past_limit {
            program.recorder.check().map_err(pty::Error::Io)?;
            if steps.is_empty() {
                program.session().close_input();
            }
            let due = steps.first().map_or(deadline, |(delay, _)| after(last_step, *delay));
            match program.advance(due.min(deadline), deadline)? {
                Progress::Output => {}
                Progress::Ended | Progress::Interrupted => break,
                Progress::TimedOut if Instant::now() >= deadline => {
                    // A program that has exited is not late because a descendant holds its output.
                    summary.timed_out = program.session().exit_status()?.is_none();
                    break;
                }
                Progress::TimedOut => {
                    summary.unsent_steps -= usize::from(program.session().exit_status()?.is_none());
                    program
                        .send(steps.split_off_first().map_or("", |(_, data)| data).as_bytes())?;
                    last_step = Instant::now();
                }
            }
        }
        let status = program.end(deadline)?;
        // Output that there was no time to measure must not pass for output without flicker.
        summary.timed_out |= !program.is_measuring && Instant::now() >= deadline;
        summary.note_exit(program, status);
        Ok(summary)
    }
}
