//! Runs a command on a screen of our own, and shows only its whole frames on the user's terminal.
//!
//! Like the guard it holds output back, so it reads the session itself. It measures nothing, and it
//! sleeps until there is output or a key, or until a frame is due.

mod history;
mod requests;
mod smoother;
mod terminal;

use std::time::{Duration, Instant};
use std::{io, mem};

use crate::pty::{self, Command, ExitStatus, Output, job};
use smoother::Smoother;
use terminal::Terminal;

/// How often the window's size is looked at, and whether the command has stopped.
const TICK: Duration = Duration::from_millis(20);
/// How often keys are looked for while output keeps coming.
const KEY_INTERVAL: Duration = Duration::from_millis(2);

/// Runs `leader`, which [leads](job::lead) the command's session. The terminal is put right however this ends.
pub(crate) fn run(leader: &Command) -> anyhow::Result<ExitStatus> {
    let mut session = leader.spawn_on_our_terminal()?;
    job::take_keyboard()?;
    let Some(terminal) = Terminal::wait_for_foreground() else {
        return Ok(session.finish(|_| {})?);
    };
    let mut smoother = Smoother::new(terminal)?;
    let (mut size, mut last_poll, mut is_stopped) = (leader.size, Instant::now(), false);
    while !smoother.has_lost_terminal() {
        // A command that has stopped gets a whole tick, so that its last output is shown first.
        let tick = Instant::now() + TICK;
        let wake = smoother.deadline().filter(|_| !is_stopped).map_or(tick, |due| due.min(tick));
        let is_idle = match session.read(Some(wake))? {
            Output::Bytes(bytes) => smoother.feed(bytes).map(|()| false)?,
            Output::TimedOut => true,
            _ => break,
        };
        if is_idle && mem::take(&mut is_stopped) {
            smoother.suspend(job::stop_ourselves)?;
            session.signal(pty::Signal::named("CONT").expect("that is a signal"))?;
        }
        if is_idle || last_poll.elapsed() >= KEY_INTERVAL {
            last_poll = Instant::now();
            is_stopped |= session.is_stopped();
            smoother.poll(!session.has_pending_input())?;
        }
        if smoother.size() != size {
            size = smoother.size();
            session.resize(size)?;
        }
        session.write_unless_full(&smoother.take_input())?;
    }
    let status = session.try_finish(|output| match output {
        Output::Bytes(bytes) => smoother.feed(bytes).map_err(io::Error::other),
        _ => Ok(()),
    })?;
    smoother.settle().map(|()| status)
}
