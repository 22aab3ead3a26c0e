//! Finds the flicker that a person sees: blinks and flashes.
//!
//! A *blink* is text that vanishes from the screen and comes back. A *place* is a cell's position. It *loses* its
//! character when the screen can be seen without one there, which it cannot during a synchronized update. If the
//! same character is back within half a second, in one of three or more such places side by side, that place is a
//! *blink cell*.
//!
//! A *flash* is a row that is blank for a moment, or most of the screen that is blank for up to 1.5 s, whatever
//! is drawn there next. The manual's page on `glasstty explain` has both rules in full.
//!
//! Counting is slowest where text is written over text, since each character that a space covers must be
//! remembered.
//!
//! ```
//! use core::time::Duration;
//! use glasstty::blinks::{Blink, Blinks, Cause, memory_words};
//! use glasstty::scanner::Scanner;
//! use glasstty::screen::{Cell, Options, Screen, Size};
//!
//! const SIZE: Size = Size::new(2, 10);
//! let mut screen = Screen::new([Cell::BLANK; 64], SIZE, Options::FIRMWARE);
//! let (mut scanner, mut blinks) = (Scanner::new(), Blinks::new([0; memory_words(SIZE)]));
//! let mut found = None;
//! let receive = &mut |blink: &Blink| found = Some((blink.cause(), blink.duration()));
//! for (millis, read) in [(0, &b"ready"[..]), (100, b"\r     "), (130, b"\rready")] {
//!     blinks.begin_read(Duration::from_millis(millis), &screen, receive);
//!     let mut watch = blinks.watch(&screen, read, receive)?;
//!     scanner.feed(read, &mut screen.sink_with(&mut (), &mut watch)?);
//!     blinks.end_read(&screen, receive);
//! }
//! assert_eq!((blinks.cells(), found), (5, Some((Cause::Spaces, Duration::from_millis(30)))));
//! # Ok::<(), glasstty::Error>(())
//! ```

mod answer;
mod blink;
mod bulk;
mod cause;
mod digest;
mod flash;
mod ink;
mod memory;
mod place;
mod receiver;
mod rest;
mod rule;
mod sets;
mod watch;

pub use blink::Blink;
pub use cause::Cause;
pub use digest::LineDigest;
pub use flash::{BlankedRow, Flash};
pub use receiver::Receiver;
pub use watch::Watch;

use core::time::Duration;

use crate::Error;
use crate::screen::{Cell, LONGEST_UPDATE, Screen, Size};
use crate::storage::{Storage, grown};
use answer::Input;
use flash::{OpenFlash, ROW_WORDS, Verdict};
use memory::{Ledger, Memory};

/// After this long without output, a program has finished what it was drawing.
const PAUSE: Duration = Duration::from_millis(10);

/// A program may clear its screen once or twice, as when it starts and ends. So flashes count only once there
/// are this many, and then all of them do.
pub const FEWEST_FLASHES: u64 = 3;

/// How many words [`Blinks`] needs for a screen of this size: four for each cell, and a few for each row.
pub const fn memory_words(size: Size) -> usize {
    let columns = size.columns as usize;
    (size.rows as usize).saturating_mul(4 * columns + 3 * sets::words_for(columns) + 2 + ROW_WORDS)
}

/// Counts the blinks and the flashes of one screen, in storage of its own.
///
/// For each read of the program's output, call [`begin_read`](Self::begin_read), feed the bytes in
/// any pieces with the observer that [`watch`](Self::watch) gives, and call
/// [`end_read`](Self::end_read). Each of them may show the [`Receiver`] something. Output that has no
/// times is one long read. To count as a terminal without synchronized updates would show the output,
/// make the screen [ignore them](crate::screen::Options::ignoring_updates).
#[derive(Clone, Debug)]
pub struct Blinks<S> {
    ledger: Ledger,
    /// The size that the storage is laid out for. It is `None` until the first output.
    size: Option<Size>,
    storage: S,
}

impl<S: Storage<u32>> Blinks<S> {
    /// `storage` needs [`memory_words`] words.
    pub const fn new(storage: S) -> Self {
        Self { ledger: Ledger::NEW, size: None, storage }
    }

    /// The blink cells so far, and the cells of the flashes if there are [enough](FEWEST_FLASHES) of them.
    ///
    /// That includes the [open flash](Self::show_open_flash). If this turns out to be a blink, the count may fall.
    pub fn cells(&self) -> u64 {
        let Ledger { blink_cells, flashes, flash_cells, .. } = self.ledger;
        let open = self.open_flash().map(|(_, verdict)| u64::from(verdict.cells));
        let do_flashes_count = flashes + u64::from(open.is_some()) >= FEWEST_FLASHES;
        blink_cells + if do_flashes_count { flash_cells + open.unwrap_or(0) } else { 0 }
    }

    /// Shows `receive` the latest flash as it is so far, if more output could still add to it. Call this when
    /// the output has ended, or for a result in the meantime. It changes nothing, so that flash will be shown again.
    pub fn show_open_flash(&self, screen: &Screen<impl Storage<Cell>>, receive: &mut dyn Receiver) {
        if let Some((open, verdict)) =
            self.open_flash().filter(|_| self.size == Some(screen.size()))
        {
            receive.flash(&Flash {
                open,
                verdict,
                inks: self.inks(),
                rows: &screen.shown_rows(),
                covered: None,
            });
        }
    }

    /// Whether a synchronized update is open, so that the latest output has not been judged.
    pub fn is_in_update(&self) -> bool {
        self.ledger.update_began.is_some()
    }

    /// A read has come at `now`, which is the time since any fixed moment.
    pub fn begin_read(
        &mut self,
        now: Duration,
        screen: &Screen<impl Storage<Cell>>,
        receive: &mut dyn Receiver,
    ) {
        let now = now.max(self.ledger.now);
        let gap = now - self.ledger.now;
        self.ledger.has_times = true;
        self.ledger.input.take_if(|input| input.begin_read(now, self.ledger.offsets.input));
        let Some(mut memory) = self.size.and_then(|_| self.memory_of(screen, receive)) else {
            self.ledger.now = now;
            self.ledger.burst_began = now;
            return;
        };
        let rows = &screen.shown_rows();
        match memory.ledger.update_began {
            Some(began) if now - began > LONGEST_UPDATE => memory.abandon_update(rows),
            None if gap >= PAUSE => memory.rest(rows, None),
            _ => {}
        }
        memory.age_flash(rows, now, gap >= PAUSE);
        memory.ledger.now = now;
        if gap >= PAUSE {
            memory.ledger.burst_began = now;
        }
        if now > memory.ledger.sweep_at {
            memory.sweep(gap);
        }
    }

    /// The observer for feeding `input` to `screen`. It fails if the storage is too small for that screen.
    pub fn watch<'a>(
        &'a mut self,
        screen: &Screen<impl Storage<Cell>>,
        input: &[u8],
        receive: &'a mut dyn Receiver,
    ) -> Result<Watch<'a>, Error> {
        Ok(Watch::new(self.memory_of(screen, receive).ok_or(Error::StorageTooSmall)?, input))
    }

    /// All of the read has been fed.
    pub fn end_read(&mut self, screen: &Screen<impl Storage<Cell>>, receive: &mut dyn Receiver) {
        if let Some(mut memory) = self.size.and_then(|_| self.memory_of(screen, receive))
            && memory.can_be_seen()
        {
            let rows = &screen.shown_rows();
            memory.settle(rows);
            memory.look(rows);
        }
    }

    /// The user presses a key at `now`, or is about to resize the window. What has been lost or blanked is
    /// forgotten. The redraw that answers it is excused, and so is the first flash within the next second.
    pub fn note_input(
        &mut self,
        now: Duration,
        screen: &Screen<impl Storage<Cell>>,
        receive: &mut dyn Receiver,
    ) {
        self.forget(screen, receive);
        self.ledger.asked_at = Some(now);
        self.ledger.input =
            Some(Input::new(now, self.ledger.offsets.input, screen.size(), screen.cursor().row));
    }

    /// Starts counting again from zero, and forgets what has been lost or blanked.
    pub fn reset_counts(&mut self, screen: &Screen<impl Storage<Cell>>) {
        self.forget(screen, &mut ());
        self.ledger.blink_cells = 0;
        self.ledger.flashes = 0;
        self.ledger.flash_cells = 0;
    }

    fn forget(&mut self, screen: &Screen<impl Storage<Cell>>, receive: &mut dyn Receiver) {
        if let Some(mut memory) = self.size.and_then(|_| self.memory(screen.size(), receive)) {
            memory.close_flash(&screen.shown_rows(), None);
            memory.forget_where(|_, _, _| true);
        }
    }

    fn inks(&self) -> &[[u32; ROW_WORDS]] {
        let rows = self.size.map_or(0, |size| size.rows.into());
        self.storage.slice()[..rows * ROW_WORDS].as_chunks().0
    }

    /// The open flash, if it would count were it closed now.
    fn open_flash(&self) -> Option<(OpenFlash, Verdict)> {
        let open = self.ledger.flash.filter(OpenFlash::is_own_finding)?;
        Some((open, open.judge(self.inks(), self.ledger.offsets.input)?))
    }

    /// The memory, once it has caught up with what the host has done to the screen since the last call:
    /// a resize, or abandoning an update.
    fn memory_of<'a>(
        &'a mut self,
        screen: &Screen<impl Storage<Cell>>,
        receive: &'a mut dyn Receiver,
    ) -> Option<Memory<'a>> {
        let mut memory = self.memory(screen.size(), receive)?;
        if !memory.can_be_seen() && !screen.modes().synchronized_output {
            memory.abandon_update(&screen.shown_rows());
        }
        Some(memory)
    }

    /// A new size forgets everything, since the places are no longer the same.
    fn memory<'a>(&'a mut self, size: Size, receive: &'a mut dyn Receiver) -> Option<Memory<'a>> {
        let words = grown(&mut self.storage, memory_words(size)).get_mut(..memory_words(size))?;
        let is_new = self.size.replace(size) != Some(size);
        if is_new {
            words.fill(0);
            self.ledger.span = Ledger::NEW.span;
            self.ledger.flash = None;
        }
        let mut memory = Memory::new(&mut self.ledger, words, size, receive);
        if is_new {
            memory.touch_rows(0..memory.height());
        }
        Some(memory)
    }
}
