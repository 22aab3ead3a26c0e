//! A scanner, a screen and its history behind one [`feed`](Console::feed), with a viewport that the
//! user can scroll back. It is a [`terminal`](crate::terminal) without the protocol, in about half
//! of the flash.
//!
//! ```
//! use glasstty::console::Console;
//! use glasstty::history::History;
//! use glasstty::screen::{Cell, Options, Screen, Size};
//!
//! const SIZE: Size = Size::new(2, 20);
//! const OPTIONS: Options = Options::FIRMWARE.with_query_answers();
//! let mut console = Console::new(
//!     Screen::new([Cell::BLANK; OPTIONS.cells(SIZE)], SIZE, OPTIONS),
//!     History::new([0; 2048], 100),
//! );
//! console.feed(b"one\r\ntwo\r\nthree")?;
//! console.scroll(-1);
//! assert_eq!(console.viewport().next().unwrap().to_string(), "one");
//! # Ok::<(), glasstty::screen::ScreenError>(())
//! ```

mod row;
mod viewport;

pub use row::ConsoleRow;

use crate::history::History;
use crate::scanner::{Scanner, Sink};
use crate::screen::{Cell, Rows, Screen, ScreenError, Size};
use crate::storage::Storage;
use crate::view_changes::ViewChanges;
use viewport::Anchor;

/// A screen with scrollback. `C` stores its cells, and `S` its history.
///
/// In a loop: [`feed`](Self::feed) it, send its [`replies`](Self::replies) until there are none, and
/// go on with the bytes that it has not consumed.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE.with_query_answers());
/// let mut console = Console::new(screen, History::new([0; 2048], 100));
/// assert_eq!(console.feed(b"\x1b[5nready"), Ok(4));
/// assert_eq!(console.replies(), b"\x1b[0n");
/// console.consume_replies(4);
/// assert_eq!(console.feed(b"ready"), Ok(5));
/// ```
#[derive(Clone, Debug)]
pub struct Console<C, S> {
    scanner: Scanner,
    anchor: Option<Anchor>,
    pub(crate) view_changes: ViewChanges,
    history: History<S>,
    screen: Screen<C>,
}

impl<C: Storage<Cell>, S: Storage> Console<C, S> {
    /// Joins parts that have not been used yet.
    pub const fn new(screen: Screen<C>, history: History<S>) -> Self {
        Self {
            scanner: Scanner::new(),
            anchor: None,
            view_changes: ViewChanges::NONE,
            history,
            screen,
        }
    }

    /// Takes a program's output, and returns how much of it. That is all, unless replies wait.
    pub fn feed(&mut self, input: &[u8]) -> Result<usize, ScreenError> {
        self.feed_with(input, &mut ())
    }

    /// The same in one pass with another sink, such as events. It also returns when that sink pauses.
    pub fn feed_with(&mut self, input: &[u8], sink: &mut impl Sink) -> Result<usize, ScreenError> {
        let consumed = self.scanner.feed(input, &mut (self.screen.sink(&mut self.history)?, sink));
        self.note_edit();
        Ok(consumed)
    }

    /// See [`Screen::replies`].
    pub fn replies(&self) -> &[u8] {
        self.screen.replies()
    }

    /// See [`Screen::consume_replies`].
    pub fn consume_replies(&mut self, len: usize) {
        self.screen.consume_replies(len);
    }

    /// Changes the size, and lays out the lines anew. After an error nothing has changed.
    pub fn resize(&mut self, size: Size) -> Result<(), ScreenError> {
        self.screen.resize(size, &mut self.history)?;
        self.note_edit();
        // A larger screen may have taken the anchor's row back.
        self.scroll(0);
        Ok(())
    }

    /// See [`Screen::set_theme`].
    pub fn set_theme(
        &mut self,
        foreground: [u8; 3],
        background: [u8; 3],
        palette: &[[u8; 3]],
    ) -> Result<(), ScreenError> {
        self.note_edit();
        self.screen.set_theme(foreground, background, palette)
    }

    /// See [`Screen::set_cell_size`].
    pub fn set_cell_size(&mut self, width: u16, height: u16) {
        self.screen.set_cell_size(width, height);
    }

    /// The screen.
    pub fn screen(&self) -> &Screen<C> {
        &self.screen
    }

    /// The rows that have left the screen.
    pub fn history(&self) -> &History<S> {
        &self.history
    }

    /// See [`Screen::forget_changes`].
    pub fn forget_changes(&mut self) {
        self.view_changes = ViewChanges::NONE;
        self.screen.forget_changes();
    }

    #[cfg(feature = "embedded-graphics")]
    pub(crate) fn end_update(&mut self) {
        self.screen.end_update();
    }

    fn note_edit(&mut self) {
        self.view_changes.is_edited = true;
        self.anchor = self.anchor.filter(|_| self.history.holds_rows());
    }
}
