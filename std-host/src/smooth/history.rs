//! Sends the rows that scroll off to the user's scrollback, once, however often the program prints them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glasstty::Error;
use glasstty::screen::{Mirror, Row};
use glasstty::storage::CappedVec;

const WIPE: &str = "\x1b[3J";
/// A replay that grows beyond this is passed on at once.
const MAX_REPLAY_BYTES: usize = 8 << 20;

type HeapMirror = Mirror<CappedVec<u32>>;

/// The next frame as far as it has been written, and what the user's scrollback has got.
pub(super) struct Output {
    pub(super) mirror: HeapMirror,
    pub(super) frame: String,
    /// Whether the scrollback has rows that we have not counted, which no replay can match.
    pub(super) has_other_rows: bool,
    sent: Rows,
    replay: Option<Replay>,
}

/// The rows since the last wipe, in constant memory.
#[derive(Clone, Copy, Default, PartialEq)]
struct Rows {
    count: u64,
    hash: u64,
}

impl Rows {
    fn add(&mut self, row: u64) {
        self.count += 1;
        self.hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((self.hash, row));
    }
}

/// The rows that have scrolled off since a wipe that was held back, drawn for a cleared terminal.
struct Replay {
    mirror: HeapMirror,
    text: String,
    rows: Rows,
}

impl Output {
    pub(super) fn new() -> Self {
        Self {
            mirror: Mirror::new(CappedVec::new(usize::MAX)),
            frame: String::new(),
            has_other_rows: false,
            sent: Rows::default(),
            replay: None,
        }
    }

    /// Takes a row that has scrolled off the program's screen.
    pub(super) fn push(&mut self, row: &Row<'_>) -> Result<(), Error> {
        let Some(replay) = &mut self.replay else {
            self.sent.add(self.mirror.write_scrolled(row, &mut self.frame)?);
            return Ok(());
        };
        replay.rows.add(replay.mirror.write_scrolled(row, &mut replay.text)?);
        if replay.rows == self.sent && !self.has_other_rows {
            self.replay = None;
        } else if replay.text.len() > MAX_REPLAY_BYTES {
            self.pass_replay_on()?;
        }
        Ok(())
    }

    /// The program has wiped its history, and may print it again.
    pub(super) fn wipe(&mut self) -> Result<(), Error> {
        if self.sent.count == 0 {
            self.frame += WIPE;
            self.has_other_rows = false;
        } else {
            let mut mirror = self.mirror.clone();
            mirror.write_clear(&mut String::new())?;
            self.replay = Some(Replay { mirror, text: String::new(), rows: Rows::default() });
        }
        Ok(())
    }

    /// Whether the user's scrollback may hold any rows.
    pub(super) fn has_rows(&self) -> bool {
        self.has_other_rows || self.sent.count > 0
    }

    /// Adds a full reset to the frame. Some terminals then keep their scrollback, so no wipe may stand in for it.
    pub(super) fn reset(&mut self) {
        // The reset also ends the frame's synchronized update.
        self.frame += "\x1bc\x1b[?2026h";
        self.sent = Rows::default();
        self.has_other_rows = false;
    }

    /// Whether the user's scrollback differs from the program's.
    pub(super) fn holds_replay(&self) -> bool {
        self.replay.is_some()
    }

    /// Adds the wipe and the replay to the frame, if they are held back.
    pub(super) fn pass_replay_on(&mut self) -> Result<(), Error> {
        let Some(Replay { mirror, text, rows }) = self.replay.take() else { return Ok(()) };
        // Some terminals move a screen that is erased into their scrollback, so the wipe comes second.
        self.mirror.write_clear(&mut self.frame)?;
        self.frame.extend([WIPE, &text]);
        self.mirror = mirror;
        self.sent = rows;
        self.has_other_rows = false;
        Ok(())
    }
}
