//! A whole terminal: a scanner, a screen and its history, with a viewport, a selection and a search.
//!
//! Give it a program's output with [`process`](Terminal::process), which hands back the replies for the
//! program and the events for the host. Then draw its [`viewport`](Terminal::viewport).
//!
//! ```
//! use glasstty::screen::{Cell, Options, Screen, Size};
//! use glasstty::{console::Console, events::Event, history::History};
//!
//! const SIZE: Size = Size::new(2, 20);
//! let screen = Screen::new([Cell::BLANK; Options::FIRMWARE.cells(SIZE)], SIZE, Options::FIRMWARE);
//! let mut console = Console::new(screen, History::new([0; 2048], 100));
//!
//! let mut sent = Vec::new();
//! console.process(b"one\r\ntwo\x1b[6n\r\nthree", |event| {
//!     if let Event::Reply(bytes) = event {
//!         sent.extend_from_slice(bytes);
//!     }
//! })?;
//! assert_eq!(sent, b"\x1b[2;4R");
//!
//! console.scroll(-1);
//! assert!(console.viewport().map(|row| row.to_string()).eq(["one", "two"]));
//! # Ok::<(), glasstty::Error>(())
//! ```
//!
//! [`Blocks`], the pieces of text that applications can revise, are a part that a terminal has only if
//! it is [made with them](Terminal::with_blocks). A [`Console`](crate::console::Console) is a terminal without.

mod blocks;
mod copy;
mod document;
mod dump;
mod feed;
mod log;
#[cfg(feature = "embedded-graphics")]
mod painted;
mod position;
mod prompts;
mod scrollbar;
mod search;
mod selection;
mod view;
mod view_changes;
mod viewport;
mod viewport_row;
mod walk;
mod with_blocks;

pub use feed::Companion;
pub use position::{Anchor, TextPosition};
pub use scrollbar::Scrollbar;
pub use search::{Search, SearchError};
pub use selection::SelectionUnit;
pub use viewport_row::InViewport;
pub use with_blocks::Blocks;
#[cfg(feature = "alloc")]
pub use with_blocks::HeapTerminal;

pub(crate) use view_changes::ViewChanges;

use crate::Error;
use crate::events::{Events, OscBuffer};
use crate::history::History;
use crate::scanner::{Scanner, Sink};
use crate::screen::{Cell, Rows, Screen, Size};
use crate::storage::Storage;
use document::Document;
use selection::{Selection, SelectionParts};

/// A terminal. `C` stores its cells and `S` its history, and `B` is [`Blocks`] or `()`.
///
/// A host makes one with [`on_heap`](Self::on_heap), whose type is [`HeapTerminal`]. Firmware uses
/// [`Console::new`](Self::new) or [`with_blocks`](Self::with_blocks).
#[derive(Clone, Debug)]
pub struct Terminal<C, S, B: BlockPart = Blocks<S>> {
    scanner: Scanner,
    selection: Option<Selection>,
    selection_parts: SelectionParts<Self>,
    pub(crate) view_changes: ViewChanges,
    document: Document<S, B::Text>,
    part: B,
    screen: Screen<C>,
    events: Events<OscBuffer>,
}

/// What a terminal has for Blocks: [`Blocks`], or `()` for none. Without them it links none of the protocol.
pub trait BlockPart: Sized {
    /// The storage of the Blocks' text.
    #[doc(hidden)]
    type Text: Storage;

    /// Collects the protocol's frames, and pauses after each whole Message.
    #[doc(hidden)]
    fn sink(&mut self) -> impl Sink {}

    /// The replies that are older than those of the screen.
    #[doc(hidden)]
    fn replies(&self) -> &[u8] {
        &[]
    }

    #[doc(hidden)]
    fn consume_replies(&mut self, _len: usize) {}

    /// Makes sure that there is room for the replies to more input.
    #[doc(hidden)]
    fn make_ready(&mut self, _screen: &mut Screen<impl Storage<Cell>>) -> Result<(), Error> {
        Ok(())
    }

    /// Carries out what the sink has collected.
    #[doc(hidden)]
    fn settle(
        _terminal: &mut Terminal<impl Storage<Cell>, impl Storage, Self>,
    ) -> Result<(), Error> {
        Ok(())
    }

    #[doc(hidden)]
    fn finish(&mut self) {}

    /// Notes a reset by the host, for the next `settle`.
    #[doc(hidden)]
    fn note_reset(&mut self) {}
}

impl BlockPart for () {
    type Text = [u8; 0];
}

impl<C: Storage<Cell>, S: Storage> Terminal<C, S, ()> {
    /// A console, from a screen and a history that have not been used yet.
    pub const fn new(screen: Screen<C>, history: History<S>) -> Self {
        Self::assemble(screen, Document::new(history, []), (), OscBuffer::FIXED)
    }

    /// The rows that have left the screen.
    pub fn history(&self) -> &History<S> {
        &self.document.history
    }
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// Lets it keep an index of its rows on the heap, as [`on_heap`](Terminal::on_heap) does. Then scrolling,
    /// the scrollbar and finding a position cost the same in a history of any length. The index takes about
    /// 3 bytes for each row. On bare metal this does nothing.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub const fn with_index(mut self) -> Self {
        self.document.index.enable();
        self
    }

    /// The screen, which has the cursor, the title and the modes that encode keys.
    pub fn screen(&self) -> &Screen<C> {
        &self.screen
    }

    /// Changes the size, and lays out the text anew. After an error nothing has changed.
    ///
    /// The program may have asked to be told, and then waits for that. So send the replies afterwards:
    /// [`process`](Self::process) hands them over even if it gets no input.
    pub fn resize(&mut self, size: Size) -> Result<(), Error> {
        let is_reflowed = size.columns != self.screen.size().columns;
        self.view_changes.is_edited = true;
        self.document.resize(&mut self.screen, size)?;
        self.selection.take_if(|selection| is_reflowed && selection.is_rectangle());
        Ok(())
    }

    /// Drops the text above the screen, as `CSI 3 J` does, and also while the alternate buffer is shown.
    /// The output may be in the middle of a sequence.
    pub fn clear_history(&mut self) -> Result<(), Error> {
        self.view_changes.is_edited = true;
        match self.screen.normal_buffer()?.waiting_rows() {
            // These are the screen's own rows, which come back after the alternate buffer.
            Some(&mut rows @ 1..) => {
                self.document.history.keep_newest(rows);
                self.document.evict_blocks();
                self.document.anchor = None;
            }
            _ => self.document.drop_rows(),
        }
        B::settle(self)
    }

    /// Does a full reset, as RIS does: the screen, the history and the selection are cleared, the modes are
    /// reset, and every Context is invalidated. The size, the theme and the title stay.
    ///
    /// If the output is in the middle of a sequence or a character, that is still read to its end.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.screen.reset(&mut self.document)?;
        self.view_changes.is_edited = true;
        self.selection = None;
        self.part.note_reset();
        B::settle(self)
    }

    /// Sets the host's colours, as [`Screen::set_theme`] does. Send the replies afterwards, as after a [`resize`](Self::resize).
    pub fn set_theme(
        &mut self,
        foreground: [u8; 3],
        background: [u8; 3],
        palette: &[[u8; 3]],
    ) -> Result<(), Error> {
        self.view_changes.is_edited = true;
        self.screen.set_theme(foreground, background, palette)
    }

    /// Sets the size of a cell in pixels, which programs can ask for. Send the replies afterwards, as after a
    /// [`resize`](Self::resize).
    pub fn set_cell_size(&mut self, width: u16, height: u16) {
        self.screen.set_cell_size(width, height);
    }

    /// Call it after drawing. From then on, rows tell what has [changed](crate::screen::Row::has_changed) since.
    pub fn forget_changes(&mut self) {
        self.note_selection_drawn();
        self.view_changes = ViewChanges::NONE;
        self.view_changes.was_scrolled_back = self.is_scrolled_back();
        self.screen.forget_changes();
    }

    /// For the parts of this crate that change only the screen's modes and options.
    #[cfg(any(feature = "embedded-graphics", feature = "embedded-io"))]
    pub(crate) fn screen_mut(&mut self) -> &mut Screen<C> {
        &mut self.screen
    }

    const fn assemble(
        screen: Screen<C>,
        document: Document<S, B::Text>,
        part: B,
        osc: OscBuffer,
    ) -> Self {
        Self {
            scanner: Scanner::new(),
            selection: None,
            selection_parts: SelectionParts::NONE,
            view_changes: ViewChanges::NONE,
            document,
            part,
            screen,
            events: Events::new(osc),
        }
    }
}
