//! A screen, its history and the protocol's endpoint behind one [`feed`](Terminal::feed): a
//! terminal whose history applications can revise.
//!
//! The history and the screen together are one document of ordinary lines and Blocks. A Block keeps
//! its source text, and is laid out only where it is looked at, so a change far back moves nothing.
//!
//! ```
//! use glasstty::history::History;
//! use glasstty::protocol::{Endpoint, Limits};
//! use glasstty::screen::{Cell, Options, Screen, Size};
//! use glasstty::terminal::{Terminal, TextPosition};
//!
//! const SIZE: Size = Size::new(2, 20);
//! const OPTIONS: Options = Options::FIRMWARE.with_query_answers();
//! let mut terminal = Terminal::new(
//!     Screen::new([Cell::BLANK; OPTIONS.cells(SIZE)], SIZE, OPTIONS),
//!     History::new([0; 2048], 100),
//!     Endpoint::new([0; 2048], [0; 2048], [0; 2048], Limits::FIRMWARE),
//!     [0; 2048],
//! );
//! terminal.feed(b"one\r\ntwo\r\nthree\x1b[6n")?;
//! assert_eq!(terminal.replies(), b"\x1b[2;6R");
//! assert_eq!(terminal.screen().to_string(), "two\nthree");
//!
//! terminal.scroll(-1);
//! assert_eq!(terminal.viewport().next().unwrap().to_string(), "one");
//! assert_eq!(terminal.text(TextPosition::START, TextPosition::END).to_string(), "one\ntwo\nthree");
//! # Ok::<(), glasstty::terminal::TerminalError>(())
//! ```

mod blocks;
mod copy;
mod document;
mod dump;
mod edit;
mod landmarks;
mod layout;
mod position;
mod redraw;
mod resize;
mod scrollbar;
mod search;
mod selection;
mod source;
mod styled;
#[cfg(any(test, fuzzing))]
mod verify;
mod view;
mod viewport;
mod viewport_row;
mod walk;
mod wrap;

pub use position::{Anchor, TextPosition};
pub use scrollbar::Scrollbar;
pub use search::{Search, SearchError};
pub use selection::SelectionUnit;
pub use viewport_row::ViewportRow;

use core::fmt;

use crate::history::History;
use crate::protocol::{
    ContentSupport, ContextId, ContextState, Diagnostic, Endpoint, EndpointError, Inbox,
};
use crate::scanner::{Scanner, Sink};
use crate::screen::{Abilities, Cell, Equip, FlickerCells, Screen, ScreenError, Size};
use crate::storage::Storage;
use crate::view_changes::ViewChanges;
use document::Document;
use edit::{Edited, Editor};
use selection::Selection;
use styled::Styled;

/// Why a terminal takes no input, or keeps its size.
///
/// ```
/// # use glasstty::{history::History, protocol::{Endpoint, Limits}, screen::*, terminal::Terminal};
/// use glasstty::terminal::TerminalError;
///
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE.with_query_answers());
/// # let endpoint = Endpoint::new([0; 2048], [0; 2048], [0; 2048], Limits::FIRMWARE);
/// # let mut terminal = Terminal::new(screen, History::new([0; 2048], 100), endpoint, [0; 2048]);
/// terminal.feed(b"\x1b[6n")?;
/// assert_eq!(terminal.feed(b"more"), Err(TerminalError::RepliesFull));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum TerminalError {
    /// The rows or the columns are not from 1 to [`Size::MAX`].
    InvalidSize,
    /// The screen's storage, or the flicker's, is too small for the size.
    StorageTooSmall,
    /// Send [`Terminal::replies`] until there are none, and try again.
    RepliesFull,
    /// The input has ended.
    Finished,
}

impl From<ScreenError> for TerminalError {
    fn from(error: ScreenError) -> Self {
        match error {
            ScreenError::InvalidSize => Self::InvalidSize,
            ScreenError::StorageTooSmall => Self::StorageTooSmall,
            ScreenError::RepliesFull => Self::RepliesFull,
        }
    }
}

impl fmt::Display for TerminalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidSize => ScreenError::InvalidSize.fmt(f),
            Self::StorageTooSmall => ScreenError::StorageTooSmall.fmt(f),
            Self::RepliesFull => f.write_str("the terminal's replies must be sent first"),
            Self::Finished => f.write_str("the terminal's input has ended"),
        }
    }
}

impl core::error::Error for TerminalError {}

/// A whole terminal. `C` stores its cells, and `S` each of its other parts.
///
/// In a loop: [`feed`](Self::feed) it, send its [`replies`](Self::replies) until there are none, and
/// go on with the bytes that it has not consumed.
///
/// ```
/// # use glasstty::{history::History, protocol::{Endpoint, Limits}, screen::*, terminal::Terminal};
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE.with_query_answers());
/// # let endpoint = Endpoint::new([0; 2048], [0; 2048], [0; 2048], Limits::FIRMWARE);
/// # let mut terminal = Terminal::new(screen, History::new([0; 2048], 100), endpoint, [0; 2048]);
/// let (mut output, mut sent) = (&b"\x1b[5nready"[..], Vec::new());
/// while !output.is_empty() {
///     output = &output[terminal.feed(output)?..];
///     while let reply @ [_, ..] = terminal.replies() {
///         sent.extend_from_slice(reply);
///         terminal.consume_replies(reply.len());
///     }
/// }
/// assert_eq!((&sent[..], &*terminal.screen().to_string()), (&b"\x1b[0n"[..], "ready"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Terminal<C, S> {
    scanner: Scanner,
    inbox: Inbox,
    rows_for_blocks: usize,
    selection: Option<Selection>,
    pub(crate) view_changes: ViewChanges,
    document: Document<S>,
    endpoint: Endpoint<S>,
    screen: Screen<C>,
}

impl<C: Storage<Cell>, S: Storage> Terminal<C, S> {
    /// Joins parts that have not been used yet. The endpoint will answer "supported".
    ///
    /// In `block_storage` a Block takes 64 bytes, 64 more until it is sealed, and 32 for every 24
    /// of its text. When either that or the history is full, the oldest content goes.
    pub const fn new(
        screen: Screen<C>,
        history: History<S>,
        endpoint: Endpoint<S>,
        block_storage: S,
    ) -> Self {
        Self {
            scanner: Scanner::new(),
            inbox: Inbox { message: None, diagnostic: None, has_reset: false },
            rows_for_blocks: 0,
            selection: None,
            view_changes: ViewChanges::NONE,
            document: Document::new(history, block_storage),
            endpoint: endpoint.with_support(),
            screen,
        }
    }

    /// Lets the history keep this many rows from the first Message on. A Block lasts only as long
    /// as the rows after it, so this is for a host that otherwise has no use for a history.
    #[must_use]
    pub const fn with_rows_for_blocks(mut self, rows: usize) -> Self {
        self.rows_for_blocks = rows;
        self
    }

    /// Also takes these optional content types, and lists them to applications. In `block_storage` a
    /// styled Block takes 32 bytes more, and 32 for each line, each change of style, and every five
    /// characters of a continuation.
    #[must_use]
    pub const fn with_content_support(mut self, support: ContentSupport) -> Self {
        (self.document.content_support, self.document.blocks.styled) =
            (support, Some(&Styled::CODE));
        self
    }

    /// Takes a program's output, and returns how much of it. That is all, unless replies wait.
    pub fn feed(&mut self, input: &[u8]) -> Result<usize, TerminalError> {
        let mut consumed = self.feed_with(input, &mut ())?;
        while consumed < input.len()
            && let Ok(more) = self.feed_with(&input[consumed..], &mut ())
        {
            consumed += more;
        }
        Ok(consumed)
    }

    /// The same in one pass with another sink, such as metrics. It also returns after each Message,
    /// and when that sink pauses.
    pub fn feed_with(
        &mut self,
        input: &[u8],
        sink: &mut impl Sink,
    ) -> Result<usize, TerminalError> {
        self.check_ready()?;
        let consumed = self.scan(input, sink, ())?;
        self.settle().map(|()| consumed)
    }

    /// The same, with optional abilities of the screen. They see what the program prints, but not
    /// the drawing of Blocks. Give a terminal the same ones in every call.
    pub fn feed_with_abilities(
        &mut self,
        input: &[u8],
        sink: &mut impl Sink,
        abilities: impl Abilities,
    ) -> Result<usize, TerminalError> {
        self.check_ready()?;
        let consumed = self.scan(input, sink, abilities)?;
        self.settle().map(|()| consumed)
    }

    /// [`feed_with_abilities`](Self::feed_with_abilities), for counting flicker alone. A change to a
    /// Block is never flicker.
    pub fn feed_with_flicker(
        &mut self,
        input: &[u8],
        sink: &mut impl Sink,
        flicker: &mut FlickerCells<impl Storage<u32>>,
    ) -> Result<usize, TerminalError> {
        self.feed_with_abilities(input, sink, flicker)
    }

    /// Ends the input, for `sink` too, which may be `&mut ()`. Open Contexts are closed.
    pub fn finish(&mut self, sink: &mut impl Sink) -> Result<(), TerminalError> {
        self.view_changes.is_edited = true;
        {
            let frames = self.endpoint.deferring_sink(&mut self.inbox);
            self.scanner.finish(&mut (self.screen.sink(&mut self.document)?, frames, sink));
        }
        self.settle().map(|()| self.endpoint.finish())
    }

    /// The next bytes for the program: answers to queries and reply frames, in the order of their
    /// causes. More may follow once these are consumed.
    pub fn replies(&self) -> &[u8] {
        // The screen pauses after an answer and no input is taken until that is sent, so the
        // endpoint's are the older.
        let frames = self.endpoint.replies();
        if frames.is_empty() { self.screen.replies() } else { frames }
    }

    /// Drops the first `len` bytes of [`replies`](Self::replies), which have been sent.
    pub fn consume_replies(&mut self, len: usize) {
        if self.endpoint.replies().is_empty() {
            self.screen.consume_replies(len);
        } else {
            self.endpoint.consume_replies(len);
        }
    }

    /// Changes the size, and lays out the lines and the Blocks anew. After an error nothing has changed.
    pub fn resize(&mut self, size: Size) -> Result<(), TerminalError> {
        self.view_changes.is_edited = true;
        Ok(self.document.resize(&mut self.screen, size)?)
    }

    /// See [`Screen::set_theme`].
    pub fn set_theme(
        &mut self,
        foreground: [u8; 3],
        background: [u8; 3],
        palette: &[[u8; 3]],
    ) -> Result<(), TerminalError> {
        self.view_changes.is_edited = true;
        Ok(self.screen.set_theme(foreground, background, palette)?)
    }

    /// See [`Screen::set_cell_size`].
    pub fn set_cell_size(&mut self, width: u16, height: u16) {
        self.screen.set_cell_size(width, height);
    }

    /// The screen, with the Blocks that reach into it.
    pub fn screen(&self) -> &Screen<C> {
        &self.screen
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

    /// The state of a Context, or `None` if it was never opened.
    pub fn context_state(&self, context: ContextId) -> Option<ContextState> {
        self.endpoint.context_state(context)
    }

    /// The last fault in the protocol's input since this was asked before.
    pub fn take_diagnostic(&mut self) -> Option<Diagnostic> {
        self.inbox.diagnostic.take()
    }

    /// See [`Scanner::is_idle`].
    pub fn is_idle(&self) -> bool {
        self.scanner.is_idle()
    }

    /// A call of its own on bare metal, so that its stack is free again for the Message.
    #[cfg_attr(target_os = "none", inline(never))]
    fn scan(
        &mut self,
        input: &[u8],
        sink: &mut impl Sink,
        abilities: impl Equip,
    ) -> Result<usize, ScreenError> {
        self.view_changes.is_edited = true;
        let frames = self.endpoint.deferring_sink(&mut self.inbox);
        let screen = abilities.equip(self.screen.live(&mut self.document)?);
        let screen = screen.ok_or(ScreenError::StorageTooSmall)?;
        Ok(self.scanner.feed(input, &mut (frames, screen, sink)))
    }

    fn check_ready(&mut self) -> Result<(), TerminalError> {
        match self.endpoint.check_ready() {
            Ok(()) if self.screen.replies().is_empty() => Ok(()),
            Ok(()) | Err(EndpointError::RepliesFull) => Err(TerminalError::RepliesFull),
            Err(_) => Err(TerminalError::Finished),
        }
    }

    /// After a scan: gives up the Contexts that it has reset or overwritten, and then takes its Message.
    #[inline(never)]
    fn settle(&mut self) -> Result<(), TerminalError> {
        if core::mem::take(&mut self.inbox.has_reset) {
            self.endpoint.reset();
        }
        if self.document.blocks.is_empty() && self.inbox.message.is_none() {
            return Ok(());
        }
        // Each step is a call of its own, so that their needs of stack do not add up.
        self.give_up_overwritten()?;
        if let Some(message) = self.inbox.message.take() {
            self.document.history.keep_at_least(self.rows_for_blocks);
            let anchor_row = self.anchor_row();
            let mut editor = Editor::new(&mut self.document, &mut self.inbox.diagnostic);
            self.endpoint.deliver(message, &mut editor);
            let Editor { edited, has_renumbered, .. } = editor;
            if let Some(row) = anchor_row.filter(|_| has_renumbered) {
                self.anchor_to(row);
            }
            if let Some(edited) = edited {
                self.show(edited)?;
            }
        }
        #[cfg(any(test, fuzzing))]
        self.document.verify(&mut self.screen.normal_buffer()?);
        Ok(())
    }

    #[inline(never)]
    fn give_up_overwritten(&mut self) -> Result<(), TerminalError> {
        self.document.find_overwritten(&self.screen.normal_buffer()?);
        while let Some(context) = self.document.blocks.take_overwritten() {
            let _may_be_closed = self.endpoint.invalidate(context, &mut ());
            self.selection = None;
        }
        Ok(())
    }

    #[inline(never)]
    fn show(&mut self, edited: Edited) -> Result<(), TerminalError> {
        self.document.show(&mut self.screen.normal_buffer()?, edited);
        if let Edited::Revised { slot, cut: Some(cut), .. } = edited {
            self.deselect_removed(self.document.blocks.serial(slot), cut);
        }
        Ok(())
    }
}

#[cfg(feature = "alloc")]
impl Terminal<crate::storage::CappedVec<Cell>, crate::storage::CappedVec> {
    /// A terminal with all of [xterm](crate::screen::Options::XTERM) and every content type.
    /// It answers queries, and grows as it needs to: up to `history_rows` rows in 64 MiB, and 64 MiB of Blocks.
    pub const fn on_heap(size: Size, history_rows: usize) -> Self {
        use crate::storage::CappedVec;
        let screen = Screen::on_heap(size, crate::screen::Options::XTERM.with_query_answers());
        let history = History::new(CappedVec::new(64 << 20), history_rows);
        Self::new(screen, history, Endpoint::on_heap(), CappedVec::new(64 << 20))
            .with_content_support(ContentSupport::ALL)
    }
}
