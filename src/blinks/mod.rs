//! Finds text that vanishes from the screen and comes back: the flicker that a person sees.
//!
//! A *place* is a cell's position. It *loses* its character when the screen can be seen without
//! one there, which it cannot during a synchronized update. If the same character is back within
//! half a second, in one of three or more such places side by side, that place is a *blink cell*.
//! The manual's page on `glasstty explain` has the whole rule.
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

mod blink;
mod cause;
mod memory;
mod place;
mod rule;
mod sets;
mod watch;

pub use blink::Blink;
pub use cause::Cause;
pub use watch::Watch;

use core::time::Duration;

use crate::Error;
use crate::screen::{Cell, LONGEST_UPDATE, Screen, Size};
use crate::storage::{Storage, grown};
use memory::{Ledger, Memory};
use place::LONGEST_BLINK;

/// After this long without output, a program has finished what it was drawing.
const PAUSE: Duration = Duration::from_millis(10);

/// How many words [`Blinks`] needs for a screen of this size: four for each cell, and a few for each row.
pub const fn memory_words(size: Size) -> usize {
    let columns = size.columns as usize;
    (size.rows as usize).saturating_mul(4 * columns + 2 * sets::words_for(columns) + 1)
}

/// Counts the blink cells of one screen, in storage of its own.
///
/// For each read of the program's output, call [`begin_read`](Self::begin_read), feed the bytes in
/// any pieces with the observer that [`watch`](Self::watch) gives, and call
/// [`end_read`](Self::end_read). Each of them may show `receive` some blinks. Output that has no
/// times is one long read. To count as a terminal without synchronized updates would show the output,
/// make the screen [ignore them](crate::screen::Options::ignoring_updates).
#[derive(Clone, Debug)]
pub struct Blinks<S> {
    ledger: Ledger,
    /// The size that the storage is laid out for. It is `None` until the first output.
    size: Option<Size>,
    /// When the losses that are too old were last forgotten.
    swept_at: Duration,
    storage: S,
}

impl<S: Storage<u32>> Blinks<S> {
    /// `storage` needs [`memory_words`] words.
    pub const fn new(storage: S) -> Self {
        Self { ledger: Ledger::NEW, size: None, swept_at: Duration::ZERO, storage }
    }

    /// The blink cells so far.
    pub fn cells(&self) -> u64 {
        self.ledger.cells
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
        receive: &mut dyn FnMut(&Blink<'_>),
    ) {
        let now = now.max(self.ledger.now);
        let (gap, is_sweep_due) = (now - self.ledger.now, now - self.swept_at > LONGEST_BLINK);
        if is_sweep_due {
            self.swept_at = now;
        }
        let Some(mut memory) = self.size.and_then(|_| self.memory_of(screen, receive)) else {
            self.ledger.now = now;
            return;
        };
        let rows = &screen.shown_rows();
        match memory.ledger.update_began {
            Some(began) if now - began > LONGEST_UPDATE => {
                memory.end_update(rows, memory.ledger.offsets.escape);
            }
            None if gap >= PAUSE => memory.rest(rows, None),
            _ => {}
        }
        memory.ledger.now = now;
        // A place keeps only four seconds of the clock, so none may get much older than a blink.
        if is_sweep_due {
            let clock = memory.ledger.clock();
            memory.forget_where(|_, _, place| gap > LONGEST_BLINK || place.is_too_old(clock));
        }
    }

    /// The observer for feeding `input` to `screen`. It fails if the storage is too small for that screen.
    pub fn watch<'a>(
        &'a mut self,
        screen: &Screen<impl Storage<Cell>>,
        input: &[u8],
        receive: &'a mut dyn FnMut(&Blink<'_>),
    ) -> Result<Watch<'a>, Error> {
        Ok(Watch::new(self.memory_of(screen, receive).ok_or(Error::StorageTooSmall)?, input))
    }

    /// All of the read has been fed.
    pub fn end_read(
        &mut self,
        screen: &Screen<impl Storage<Cell>>,
        receive: &mut dyn FnMut(&Blink<'_>),
    ) {
        if let Some(mut memory) = self.size.and_then(|_| self.memory_of(screen, receive))
            && memory.can_be_seen()
        {
            memory.settle(&screen.shown_rows());
        }
    }

    /// Forgets what has been lost. Call it when the user presses a key or resizes the window: text
    /// that the user hides and brings back has not blinked.
    pub fn forget(&mut self) {
        if let Some(size) = self.size
            && let Some(mut memory) = self.memory(size, &mut |_| {})
        {
            memory.forget_where(|_, _, _| true);
        }
    }

    /// The memory, once it has caught up with what the host has done to the screen since the last call:
    /// a resize, or abandoning an update.
    fn memory_of<'a>(
        &'a mut self,
        screen: &Screen<impl Storage<Cell>>,
        receive: &'a mut dyn FnMut(&Blink<'_>),
    ) -> Option<Memory<'a>> {
        let mut memory = self.memory(screen.size(), receive)?;
        if !memory.can_be_seen() && !screen.modes().synchronized_output {
            memory.end_update(&screen.shown_rows(), memory.ledger.offsets.escape);
        }
        Some(memory)
    }

    /// A new size forgets everything, since the places are no longer the same.
    fn memory<'a>(
        &'a mut self,
        size: Size,
        receive: &'a mut dyn FnMut(&Blink<'_>),
    ) -> Option<Memory<'a>> {
        let words = grown(&mut self.storage, memory_words(size)).get_mut(..memory_words(size))?;
        let is_new = self.size.replace(size) != Some(size);
        if is_new {
            words.fill(0);
            self.ledger.span = Ledger::NEW.span;
        }
        let mut memory = Memory::new(&mut self.ledger, words, size, receive);
        if is_new {
            memory.touch_rows(0..memory.height());
        }
        Some(memory)
    }
}
