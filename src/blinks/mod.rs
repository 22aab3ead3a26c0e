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
//!     scanner.feed(read, &mut screen.sink_with(&mut (), blinks.watch(read, receive))?);
//!     blinks.end_read(&screen, receive);
//! }
//! assert_eq!((blinks.cells(), found), (5, Some((Cause::Spaces, Duration::from_millis(30)))));
//! # Ok::<(), glasstty::Error>(())
//! ```

mod blink;
mod losing;
mod memory;
mod place;
mod resting;
mod sets;
mod settling;
mod shown;
mod watch;

pub use blink::{Blink, Cause};
pub use watch::Watch;

use core::time::Duration;

use crate::screen::{Cell, LONGEST_UPDATE, Screen, Size};
use crate::storage::{Storage, grown};
use memory::{Ledger, Memory};

/// Text that is away for longer has not blinked.
const LONGEST_BLINK: Duration = Duration::from_millis(500);
/// After this long without output, a program has finished what it was drawing.
const PAUSE: Duration = Duration::from_millis(10);

/// How many words [`Blinks`] needs for a screen of this size: four for each cell, and a few for each row.
pub const fn memory_words(size: Size) -> usize {
    let columns = size.columns as usize;
    (size.rows as usize).saturating_mul(4 * columns + sets::words_for(columns) + 1)
}

/// Counts the blink cells of one screen, in storage of its own.
///
/// For each read of the program's output, call [`begin_read`](Self::begin_read), feed the bytes in
/// any pieces with the ability that [`watch`](Self::watch) gives, and call
/// [`end_read`](Self::end_read). Each of them may show `receive` some blinks. Output that has no
/// times is one long read.
///
/// ```
/// # use glasstty::{scanner::Scanner, screen::{Cell, Options, Screen, Size}};
/// use glasstty::blinks::{Blinks, memory_words};
///
/// # const SIZE: Size = Size::new(2, 10);
/// # let mut screen = Screen::new([Cell::BLANK; 64], SIZE, Options::FIRMWARE);
/// let mut blinks = Blinks::new([0; memory_words(SIZE)]).ignoring_updates();
/// let output = b"same\x1b[?2026h\r\x1b[Ksame\x1b[?2026l";
/// Scanner::new().feed(output, &mut screen.sink_with(&mut (), blinks.watch(output, &mut |_| {}))?);
/// blinks.end_read(&screen, &mut |_| {});
/// assert_eq!(blinks.cells(), 4);
/// # Ok::<(), glasstty::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blinks<S> {
    ledger: Ledger,
    /// The size that the storage is laid out for.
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

    /// Counts as a terminal would show it that does not know synchronized updates.
    #[must_use]
    pub const fn ignoring_updates(mut self) -> Self {
        self.ledger.honours_updates = false;
        self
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
        let Some(mut memory) = self.memory_of(screen, receive) else {
            return self.ledger.now = now;
        };
        match memory.ledger.update_began {
            Some(began) if now - began > LONGEST_UPDATE => memory.end_update(screen),
            None if gap >= PAUSE => memory.rest(screen, None),
            _ => {}
        }
        memory.ledger.now = now;
        // A place keeps only four seconds of the clock, so none may get much older than a blink.
        if is_sweep_due {
            let clock = memory.ledger.clock();
            memory.forget_where(|_, _, place| gap > LONGEST_BLINK || place.is_too_old(clock));
        }
    }

    /// The [ability](crate::screen::Abilities) for one call to the scanner, which is to be given `input`.
    pub fn watch<'a>(
        &'a mut self,
        input: &[u8],
        receive: &'a mut dyn FnMut(&Blink<'_>),
    ) -> Watch<'a, S> {
        Watch::new(self, input, receive)
    }

    /// All of the read has been fed.
    pub fn end_read(
        &mut self,
        screen: &Screen<impl Storage<Cell>>,
        receive: &mut dyn FnMut(&Blink<'_>),
    ) {
        if !self.is_in_update()
            && let Some(mut memory) = self.memory_of(screen, receive)
        {
            memory.settle(screen);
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

    /// Without a screen that can be read, or before the first output, there is nothing to look at.
    fn memory_of<'a>(
        &'a mut self,
        screen: &Screen<impl Storage<Cell>>,
        receive: &'a mut dyn FnMut(&Blink<'_>),
    ) -> Option<Memory<'a>> {
        self.size.and_then(|_| self.memory(screen.size(), receive))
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
            memory.touch_all();
        }
        Some(memory)
    }
}
