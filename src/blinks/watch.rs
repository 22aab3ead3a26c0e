//! The screen's observer, which applies the rule to what the screen does.

use core::fmt;
use core::ops::Range;

use super::Cause;
use super::memory::Memory;
use crate::Error;
use crate::scanner::{Scanner, Sink};
use crate::screen::{Act, Eraser, Interpreter, Observer, Offsets, Size, View};
use crate::terminal::Companion;

/// The [`Observer`] that [`Blinks::watch`](super::Blinks::watch) gives. A terminal takes it in a pair
/// with a sink, which may be `()`:
///
/// ```
/// use glasstty::blinks::{Blink, Blinks, memory_words};
/// use glasstty::screen::Size;
/// use glasstty::terminal::Terminal;
///
/// const SIZE: Size = Size::new(2, 10);
/// let mut terminal = Terminal::on_heap(SIZE, 0);
/// let (mut blinks, receive) = (Blinks::new([0; memory_words(SIZE)]), &mut |_: &Blink| {});
/// let mut output = &b"same\r\x1b[Ksame"[..];
/// while !output.is_empty() {
///     let watch = blinks.watch(terminal.screen(), output, receive)?;
///     output = &output[terminal.feed_with(output, &mut ((), watch))?..];
///     terminal.consume_replies(usize::MAX);
/// }
/// blinks.end_read(terminal.screen(), receive);
/// assert_eq!(blinks.cells(), 4);
/// # Ok::<(), glasstty::Error>(())
/// ```
pub struct Watch<'a> {
    memory: Memory<'a>,
    /// The addresses of the input. Text is a part of it, and so tells its own offset.
    input: Range<usize>,
    /// Where that input starts in the stream.
    start: u64,
    /// The screen is between the begin and the end of a rewrite.
    is_rewriting: bool,
}

impl<'a> Watch<'a> {
    pub(super) fn new(mut memory: Memory<'a>, input: &[u8]) -> Self {
        let (address, start) = (input.as_ptr().addr(), memory.ledger.offsets.input);
        memory.horizon += input.len() as u64;
        Self { memory, input: address..address + input.len(), start, is_rewriting: false }
    }
}

impl fmt::Debug for Watch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}

impl<K: Sink> Companion for (K, Watch<'_>) {
    #[inline]
    fn scan<'a>(
        &'a mut self,
        scanner: &mut Scanner,
        input: &[u8],
        (frames, screen): (impl Sink, Interpreter<'a>),
    ) -> Result<usize, Error> {
        Ok(scanner.feed(input, &mut (frames, screen.observed_by(&mut self.1)?, &mut self.0)))
    }
}

impl Observer for Watch<'_> {
    fn begin(&mut self, size: Size) -> Result<Offsets, Error> {
        let fits =
            (self.memory.height(), self.memory.columns) == (size.rows.into(), size.columns.into());
        if fits { Ok(self.memory.ledger.offsets) } else { Err(Error::InvalidSize) }
    }

    fn end(&mut self, offsets: Offsets) {
        self.memory.ledger.offsets = offsets;
    }

    fn offset_of(&self, text: &[u8]) -> u64 {
        let address = text.as_ptr().addr();
        let index = if self.input.contains(&address) { address - self.input.start } else { 0 };
        self.start + index as u64
    }

    fn observe(&mut self, screen: &View<'_>, act: Act) {
        let memory = &mut self.memory;
        let can_lose = memory.can_be_seen() && !self.is_rewriting;
        match act {
            Act::Erase { row, columns, by } => {
                if can_lose {
                    memory.lose(screen, row, columns, memory.loss(cause(by), screen.offset));
                }
                memory.touch_settled(row);
            }
            Act::ShiftLines { rows, up } if can_lose => {
                let loss = memory.loss(Cause::DeleteLines, screen.offset);
                memory.lose_emptied_rows(screen, rows, up, loss);
            }
            Act::ShiftLines { .. } => {}
            Act::BeginRewrite(by) => {
                self.is_rewriting = true;
                if can_lose {
                    memory.lose_all(screen, memory.loss(cause(by), screen.offset));
                }
            }
            Act::EndRewrite(by) => {
                self.is_rewriting = false;
                if memory.can_be_seen() {
                    memory.keep_shown(screen, memory.loss(cause(by), screen.offset));
                }
                memory.touch_rows(0..memory.height());
            }
            Act::Update { is_open: true } => memory.begin_update(screen),
            Act::Update { is_open: false } => memory.end_update(screen, screen.offset),
        }
    }

    fn wants_spaces(&self) -> bool {
        self.memory.can_be_seen()
    }

    fn overwrite(&mut self, screen: &View<'_>, row: usize, column: usize, text: &[u8]) -> usize {
        let loss = self.memory.loss(Cause::Spaces, self.offset_of(text));
        self.memory.overwrite(screen, row, column, text, loss)
    }

    fn written(&mut self, row: usize, columns: Range<usize>) {
        self.memory.touch(row, columns);
    }

    fn changed(&mut self, rows: Range<usize>) {
        self.memory.touch_rows(rows);
    }
}

fn cause(eraser: Eraser) -> Cause {
    match eraser {
        Eraser::Display => Cause::EraseDisplay,
        Eraser::Line => Cause::EraseLine,
        Eraser::Spaces => Cause::Spaces,
        Eraser::ShiftLines => Cause::DeleteLines,
        Eraser::BufferSwitch => Cause::BufferSwitch,
    }
}
