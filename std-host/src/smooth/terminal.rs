//! The user's terminal: what is written to it, and what it types and answers.

use std::io;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use glasstty::screen::{Position, Size};
use regex::bytes::Regex;

use crate::pty::{self, job};
use crate::run::LocalTerminal;

/// How long the terminal has to say where its cursor is.
const ANSWER_TIME: Duration = Duration::from_secs(2);
const FOREGROUND_INTERVAL: Duration = Duration::from_millis(50);

static POSITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\x1b\[(\d{1,4});(\d{1,4})R").expect("the pattern is valid"));

#[derive(Default)]
pub(super) struct Terminal {
    /// `None` while this process is stopped, and once the terminal has gone.
    local: Option<LocalTerminal>,
    /// Keys and answers that wait to be sent to the program.
    pub(super) input: Vec<u8>,
    /// How many of our own questions are open. Their answers must not reach the program.
    unanswered: usize,
}

impl Terminal {
    /// Takes the terminal. A job in the background stops until it is brought forward. `None` after a signal.
    pub(super) fn wait_for_foreground() -> Option<Self> {
        while pty::caught_signal().is_none() {
            if let Some(mut local) = LocalTerminal::find(true, false) {
                local.ends_line = false;
                return Some(Self { local: Some(local), ..Self::default() });
            } else if !job::stop_if_in_background() {
                break;
            }
            thread::sleep(FOREGROUND_INTERVAL);
        }
        None
    }

    pub(super) fn is_gone(&self) -> bool {
        self.local.is_none()
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.local.as_mut().map_or(Ok(()), |local| local.show(bytes))
    }

    /// Takes what comes within `wait`. Returns the answer to our latest question, if that was among it.
    pub(super) fn read(&mut self, wait: Duration) -> io::Result<Option<Position>> {
        if let Some(local) = &mut self.local
            && !local.read(&mut self.input, wait)?
        {
            self.local = None;
        }
        let mut position = None;
        while self.unanswered > 0
            && let Some(answer) = POSITION.captures(&self.input)
        {
            let [row, column] = [1, 2].map(|group| {
                String::from_utf8_lossy(&answer[group]).parse().unwrap_or(1_u16).saturating_sub(1)
            });
            self.input.drain(answer.get_match().range());
            self.unanswered -= 1;
            position = Some(Position::new(row, column));
        }
        Ok(position.filter(|_| self.unanswered == 0))
    }

    /// Asks where the cursor is. A terminal answers in order, so it has then answered all earlier
    /// queries too. One that has failed to answer in time is not asked again until it has.
    pub(super) fn ask_position(&mut self) -> io::Result<Option<Position>> {
        if self.unanswered > 0 {
            return Ok(None);
        }
        self.write(b"\x1b[6n")?;
        self.unanswered = 1;
        let deadline = Instant::now() + ANSWER_TIME;
        while Instant::now() < deadline && !self.is_gone() && pty::caught_signal().is_none() {
            if let Some(position) = self.read(deadline.saturating_duration_since(Instant::now()))? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Where the cursor is. If the terminal does not say, its text is scrolled until a fresh row is the first.
    pub(super) fn locate(&mut self, size: Size) -> io::Result<Position> {
        let Some(Position { row, column, .. }) = self.ask_position()? else {
            // The spaces wrap unless the cursor is in the first column, so text before it is kept.
            let feeds = " ".repeat(size.columns.into())
                + "\r\x1b[K"
                + &"\n".repeat(usize::from(size.rows) - 1);
            return self.write(format!("{feeds}\x1b[H").as_bytes()).map(|()| Position::default());
        };
        Ok(Position::new(row.min(size.rows - 1), column.min(size.columns - 1)))
    }
}
