//! The part of a terminal that speaks the protocol, and has its Operations carried out.

use core::marker::PhantomData;

use super::blocks::styled::Styled;
use super::document::Document;
use super::document::edit::{Edited, Editor};
use super::{BlockPart, Terminal};
use crate::Error;
use crate::events::OscBuffer;
use crate::history::History;
use crate::protocol::{
    ContentSupport, ContextId, ContextState, Diagnostic, Endpoint, EndpointError, Inbox,
};
use crate::scanner::Sink;
use crate::screen::{Cell, Screen};
#[cfg(feature = "alloc")]
use crate::screen::{Options, Size};
#[cfg(feature = "alloc")]
use crate::storage::CappedVec;
use crate::storage::Storage;

/// The part of a [`Terminal`] that lets applications revise Blocks of text. `T` stores their text, and the
/// others are the [buffers](crate::protocol::Buffers) of its endpoint.
#[derive(Clone, Debug)]
pub struct Blocks<T, M = T, I = M, R = M> {
    inbox: Inbox,
    rows_for_blocks: usize,
    endpoint: Endpoint<M, I, R>,
    text: PhantomData<T>,
}

/// The type of a terminal [on the heap](Terminal::on_heap).
#[cfg(feature = "alloc")]
pub type HeapTerminal = Terminal<CappedVec<Cell>, CappedVec>;

#[cfg(feature = "alloc")]
impl HeapTerminal {
    /// A terminal for a host, with all of [xterm](Options::XTERM), and Blocks of every content type.
    /// It grows as it needs to, up to `history_rows` rows and 64 MiB of Blocks. The rows may take 64 MiB and
    /// 4 KiB more for each, which is enough for 300 columns with a colour in each.
    ///
    /// A size of no rows or no columns, as a PTY reports before it is set up, gets the default ones.
    pub const fn on_heap(size: Size, history_rows: usize) -> Self {
        let screen = Screen::on_heap(size, Options::XTERM.with_query_answers());
        let history_bytes = history_rows.saturating_mul(4 << 10).saturating_add(64 << 20);
        let history = History::new(CappedVec::new(history_bytes), history_rows);
        let document = Document::new(history, CappedVec::new(64 << 20));
        Self::assemble(screen, document, Blocks::new(Endpoint::on_heap()), OscBuffer::ON_HEAP)
            .with_content_support(ContentSupport::ALL)
            .with_index()
    }
}

impl<C: Storage<Cell>, S: Storage, T: Storage, M: Storage, I: Storage, R: Storage>
    Terminal<C, S, Blocks<T, M, I, R>>
{
    /// A terminal with Blocks, from parts that have not been used yet. Its replies must be sent.
    ///
    /// In `block_text` a Block takes 64 bytes, 64 more until it is sealed, and 32 for every 24 of its
    /// text. When either that or the history is full, the oldest content goes.
    ///
    /// ```
    /// use glasstty::protocol::{Buffers, Endpoint, Limits};
    /// use glasstty::screen::{Cell, Options, Screen, Size};
    /// use glasstty::{history::History, terminal::Terminal};
    ///
    /// const SIZE: Size = Size::new(12, 40);
    /// let screen = Screen::new([Cell::BLANK; Options::FIRMWARE.cells(SIZE)], SIZE, Options::FIRMWARE);
    /// let buffers = Buffers { message: [0; 1024], session: [0; 1600], replies: [0; 400] };
    /// let endpoint = Endpoint::new(buffers, Limits::FIRMWARE);
    /// let mut terminal = Terminal::with_blocks(screen, History::new([0; 2048], 100), endpoint, [0; 1344]);
    /// terminal.process(b"ready", |_| {})?;
    /// assert_eq!(terminal.screen().to_string(), "ready");
    /// # Ok::<(), glasstty::Error>(())
    /// ```
    pub const fn with_blocks(
        mut screen: Screen<C>,
        history: History<S>,
        endpoint: Endpoint<M, I, R>,
        block_text: T,
    ) -> Self {
        screen.expect_replies_to_be_sent();
        let document = Document::new(history, block_text);
        Self::assemble(screen, document, Blocks::new(endpoint), OscBuffer::FIXED)
    }

    /// Lets the history keep this many rows from the first Message on. A Block lasts only as long
    /// as the rows after it, so this is for a host that otherwise has no use for a history.
    #[must_use]
    pub const fn with_rows_for_blocks(mut self, rows: usize) -> Self {
        self.part.rows_for_blocks = rows;
        self
    }

    /// Also takes these optional content types, and lists them to applications. A styled Block takes
    /// 32 bytes more, and 32 for each line, each change of style, and every five characters of a continuation.
    #[must_use]
    pub const fn with_content_support(mut self, support: ContentSupport) -> Self {
        self.document.content_support = support;
        self.document.blocks.styled = Some(&Styled::CODE);
        self
    }

    /// The state of a Context, or `None` if it was never opened.
    pub fn context_state(&self, context: ContextId) -> Option<ContextState> {
        self.part.endpoint.context_state(context)
    }

    /// The last fault in the protocol's input since this was asked before.
    pub fn take_diagnostic(&mut self) -> Option<Diagnostic> {
        self.part.inbox.diagnostic.take()
    }

    /// Runs after each scan of input. It invalidates the Contexts that the input has reset or
    /// overwritten, and then handles the Message at which the scan stopped, if any.
    #[inline(never)]
    fn settle_blocks(&mut self) -> Result<(), Error> {
        if core::mem::take(&mut self.part.inbox.has_reset) {
            self.part.endpoint.reset();
        }
        self.part.take_answers(&mut self.screen);
        if self.document.blocks.is_empty() && self.part.inbox.message.is_none() {
            return Ok(());
        }
        // The steps are not inlined, so that their needs of stack do not add up on a Cortex-M0.
        self.give_up_overwritten()?;
        if let Some(message) = self.part.inbox.message.take() {
            self.document.history.keep_at_least(self.part.rows_for_blocks);
            let anchor_row = self.anchor_row();
            let mut editor = Editor::new(&mut self.document, &mut self.part.inbox.diagnostic);
            self.part.endpoint.deliver(message, &mut editor);
            let Editor { edited, has_renumbered, .. } = editor;
            if let Some(row) = anchor_row.filter(|_| has_renumbered) {
                self.anchor_to(row);
            }
            if let Some(edited) = edited {
                self.show(edited)?;
            }
        }
        if crate::VERIFY {
            self.document.verify(&mut self.screen.normal_buffer()?);
        }
        Ok(())
    }

    #[inline(never)]
    fn give_up_overwritten(&mut self) -> Result<(), Error> {
        self.document.find_overwritten(&self.screen.normal_buffer()?);
        while let Some(context) = self.document.blocks.take_overwritten() {
            let _may_be_closed = self.part.endpoint.invalidate(context, &mut ());
            self.selection = None;
        }
        Ok(())
    }

    #[inline(never)]
    fn show(&mut self, edited: Edited) -> Result<(), Error> {
        self.document.show(&mut self.screen.normal_buffer()?, edited);
        if let Edited::Revised { slot, cut: Some(cut), .. } = edited {
            self.deselect_removed(self.document.blocks.serial(slot), cut);
        }
        Ok(())
    }
}

impl<T: Storage, M: Storage, I: Storage, R: Storage> Blocks<T, M, I, R> {
    const fn new(endpoint: Endpoint<M, I, R>) -> Self {
        Self {
            inbox: Inbox { message: None, diagnostic: None, has_reset: false },
            rows_for_blocks: 0,
            endpoint: endpoint.with_support(),
            text: PhantomData,
        }
    }

    /// Moves the screen's answers behind the endpoint's replies, as far as they fit there. The screen
    /// pauses after each answer, so the two stay in the order of their causes.
    /// It is always inlined, since mostly there are none, and it runs twice for each read.
    #[inline(always)]
    fn take_answers(&mut self, screen: &mut Screen<impl Storage<Cell>>) {
        while !screen.replies().is_empty() && self.endpoint.queue_reply(screen.replies()) {
            screen.consume_replies(usize::MAX);
        }
    }
}

impl<T: Storage, M: Storage, I: Storage, R: Storage> BlockPart for Blocks<T, M, I, R> {
    type Text = T;

    fn sink(&mut self) -> impl Sink {
        self.endpoint.deferring_sink(&mut self.inbox)
    }

    fn replies(&self) -> &[u8] {
        self.endpoint.replies()
    }

    fn consume_replies(&mut self, len: usize) {
        self.endpoint.consume_replies(len);
    }

    fn make_ready(&mut self, screen: &mut Screen<impl Storage<Cell>>) -> Result<(), Error> {
        self.take_answers(screen);
        match self.endpoint.check_ready() {
            Ok(()) if screen.replies().is_empty() => Ok(()),
            Ok(()) | Err(EndpointError::RepliesFull) => Err(Error::RepliesFull),
            Err(_) => Err(Error::Finished),
        }
    }

    fn settle(
        terminal: &mut Terminal<impl Storage<Cell>, impl Storage, Self>,
    ) -> Result<(), Error> {
        terminal.settle_blocks()
    }

    fn finish(&mut self) {
        self.endpoint.finish();
    }

    fn note_reset(&mut self) {
        self.inbox.has_reset = true;
    }
}
