//! A program's output on its way into a terminal, and the replies on their way back.

use super::document::Document;
use super::{BlockPart, Terminal};
use crate::Error;
use crate::events::Event;
use crate::scanner::{Flow, Scanner, Sink};
use crate::screen::{Cell, Interpreter, Screen};
use crate::storage::Storage;

/// What shares a terminal's pass over the output: any [`Sink`], or a pair of a sink and the
/// [`Watch`](crate::blinks::Watch) that counts blinks. No other crate can add to these.
pub trait Companion {
    /// Scans `input` for the protocol's sink, the screen and this, and gives how much was taken.
    #[doc(hidden)]
    fn scan<'a>(
        &'a mut self,
        scanner: &mut Scanner,
        input: &[u8],
        sinks: (impl Sink, Interpreter<'a>),
    ) -> Result<usize, Error>;
}

impl<K: Sink> Companion for K {
    #[inline(always)]
    fn scan<'a>(
        &'a mut self,
        scanner: &mut Scanner,
        input: &[u8],
        sinks: (impl Sink, Interpreter<'a>),
    ) -> Result<usize, Error> {
        Ok(scanner.feed(input, &mut (sinks, self)))
    }
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// Takes all of a program's output, and shows `receive` what that gives rise to, in order: the
    /// [replies](Event::Reply) to send to the program, and the events that it asks of its host.
    ///
    /// It fails only after [`finish`](Self::finish), or if the heap has no room for the screen.
    pub fn process(
        &mut self,
        mut input: &[u8],
        mut receive: impl FnMut(Event<'_>),
    ) -> Result<(), Error> {
        self.screen.expect_replies_to_be_sent();
        let mut is_first_step = true;
        loop {
            while let reply @ [_, ..] = self.replies() {
                receive(Event::Reply(reply));
                self.consume_replies(usize::MAX);
            }
            if input.is_empty() {
                return Ok(());
            }
            if core::mem::take(&mut is_first_step) {
                input = self.take_flood(input)?;
            }
            self.view_changes.is_edited = true;
            let Self { scanner, screen, document, part, events, .. } = self;
            let consumed = {
                let events = &mut events.sink(|event| {
                    receive(event);
                    Flow::Continue
                });
                scan(scanner, screen, document, part, input, events)?
            };
            if let Some(title) = self.take_restored_title() {
                receive(Event::Title(title));
            }
            B::settle(self)?;
            input = &input[consumed..];
        }
    }

    /// Takes output for a pump, which cannot always send a reply at once. The [`replies`](Self::replies)
    /// wait in a queue, and there are no events.
    ///
    /// It returns how much it has taken, which is all unless that queue is full. On the heap the queue
    /// holds 64 KiB. If it is full from the start, the result is [`Error::RepliesFull`].
    pub fn feed(&mut self, input: &[u8]) -> Result<usize, Error> {
        let mut consumed = input.len() - self.take_flood(input)?.len();
        loop {
            match self.feed_with(&input[consumed..], &mut ()) {
                Ok(len) => consumed += len,
                Err(Error::RepliesFull) if consumed > 0 => return Ok(consumed),
                Err(error) => return Err(error),
            }
            if consumed == input.len() {
                return Ok(consumed);
            }
        }
    }

    /// One step of [`feed`](Self::feed), in the same pass as a [`Companion`], such as metrics.
    ///
    /// It returns how much it has taken. It stops when that sink pauses, and after each Message of the
    /// protocol, so call it again with the rest. A screen that [answers queries](crate::screen::Options::with_query_answers)
    /// also stops after each reply, after a restored title, and at the end of each synchronized update.
    pub fn feed_with(
        &mut self,
        input: &[u8],
        companion: &mut impl Companion,
    ) -> Result<usize, Error> {
        self.view_changes.is_edited = true;
        let Self { scanner, screen, document, part, .. } = self;
        let consumed = scan(scanner, screen, document, part, input, companion)?;
        B::settle(self).map(|()| consumed)
    }

    /// The next bytes for the program after a [`feed`](Self::feed), in the order of their causes. More may
    /// follow once these are consumed.
    pub fn replies(&self) -> &[u8] {
        match self.part.replies() {
            [] => self.screen.replies(),
            older => older,
        }
    }

    /// Drops the first `len` bytes of [`replies`](Self::replies), which have been sent.
    pub fn consume_replies(&mut self, len: usize) {
        match self.part.replies() {
            [] => self.screen.consume_replies(len),
            _ => self.part.consume_replies(len),
        }
    }

    /// The title, if the program has brought it back from its stack since this was last asked. For a host
    /// with an [`Events`](crate::events::Events) sink of its own: ask after each [`feed_with`](Self::feed_with).
    pub fn take_restored_title(&mut self) -> Option<&str> {
        self.screen.take_restored_title()
    }

    /// Ends a synchronized update that the program has left open, as [`Screen::abandon_update`] does.
    pub fn abandon_update(&mut self) {
        self.screen.abandon_update();
    }

    /// Whether the output so far ends between two sequences and two characters.
    pub fn is_idle(&self) -> bool {
        self.scanner.is_idle()
    }

    /// Ends the output, for `sink` too, which may be `&mut ()`. Open Contexts are closed.
    pub fn finish(&mut self, sink: &mut impl Sink) -> Result<(), Error> {
        self.view_changes.is_edited = true;
        self.scanner.finish(&mut (self.screen.sink(&mut self.document)?, self.part.sink(), sink));
        B::settle(self).map(|()| self.part.finish())
    }

    /// Puts plain lines that would scroll off within this read straight into the history, and gives the rest.
    #[inline]
    fn take_flood<'i>(&mut self, input: &'i [u8]) -> Result<&'i [u8], Error> {
        let Self { scanner, screen, document, part, .. } = self;
        let is_short = input.len() <= 2 * usize::from(screen.height());
        if crate::BARE_METAL || is_short || !scanner.is_idle() || !document.blocks.is_empty() {
            return Ok(input);
        }
        part.make_ready(screen)?;
        screen.make_ready()?;
        let Some(mut flood) = screen.interpreter(document).begin_flood(input) else {
            return Ok(input);
        };
        for text in &mut flood {
            document.history.push_line(text, screen.size().columns.into());
        }
        Ok(flood.rest)
    }
}

/// On bare metal it is a call of its own, so that its stack is free again for a Message.
#[cfg_attr(target_os = "none", inline(never))]
fn scan<B: BlockPart>(
    scanner: &mut Scanner,
    screen: &mut Screen<impl Storage<Cell>>,
    document: &mut Document<impl Storage, B::Text>,
    part: &mut B,
    input: &[u8],
    companion: &mut impl Companion,
) -> Result<usize, Error> {
    part.make_ready(screen)?;
    screen.make_ready()?;
    companion.scan(scanner, input, (part.sink(), screen.interpreter(document)))
}
