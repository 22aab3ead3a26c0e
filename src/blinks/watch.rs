//! The screen's observer, which applies the rules to what the screen does.

use core::fmt;
use core::ops::Range;

use super::Cause;
use super::ink::{Blanking, has_ink, has_ink_before, last_ink_within};
use super::memory::Memory;
use super::place::Loss;
use crate::Error;
use crate::scanner::{Scanner, Sink};
use crate::screen::{
    Act, Eraser, GridCell, Interpreter, Observer, Offsets, Row, Shown, Size, View,
};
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
    follows_history: bool,
}

impl<'a> Watch<'a> {
    pub(super) fn new(mut memory: Memory<'a>, input: &[u8]) -> Self {
        let (address, start) = (input.as_ptr().addr(), memory.ledger.offsets.input);
        memory.horizon += input.len() as u64;
        let follows_history = memory.receive.follows_history();
        Self {
            memory,
            input: address..address + input.len(),
            start,
            is_rewriting: false,
            follows_history,
        }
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
                    erase(memory, screen, row, columns, by);
                }
                memory.touch_settled(row);
            }
            Act::ShiftLines { rows, columns, up } if can_lose => {
                shift_lines(memory, screen, rows, columns, up)
            }
            Act::ShiftLines { .. } => memory.ledger.has_update_scrolled = true,
            Act::Wrap => memory.receive.wrap(),
            Act::EraseHistory => memory.receive.history_erased(screen.offset),
            Act::BeginRewrite(by) => {
                self.is_rewriting = true;
                if can_lose {
                    // The function may blank any place, so all lose their characters for now.
                    memory.settle(screen);
                    memory.look(screen);
                    let loss = memory.loss(cause(by), screen.offset);
                    for index in 0..memory.height() {
                        let characters = memory.lose(screen, index, 0..memory.columns, loss);
                        memory.note_ink_before_rewrite(screen, index, characters);
                    }
                }
            }
            Act::EndRewrite(by) => {
                self.is_rewriting = false;
                if memory.can_be_seen() {
                    let loss = memory.loss(cause(by), screen.offset);
                    memory.keep_shown(screen, loss);
                    memory.blank_rewritten_rows(screen, loss);
                }
                memory.touch_rows(0..memory.height());
            }
            Act::Update { is_open: true } => memory.begin_update(screen),
            Act::Update { is_open: false } => memory.end_update(screen, screen.offset),
        }
    }

    fn scroll(&mut self, screen: &View<'_>, rows: Range<usize>, up: isize, is_kept: bool) -> bool {
        let memory = &mut self.memory;
        if is_kept && self.follows_history {
            let goes_on = rows.len() > 1 && screen.row_at(1).is_continuation();
            memory.receive.row_to_history(&screen.row_at(0), goes_on, screen.offset);
        }
        if memory.can_be_seen() {
            memory.look(screen);
            if !screen.pen.erased().colors_blanks() {
                let (all, loss) = (0..memory.height(), memory.loss(Cause::Scroll, screen.offset));
                if memory.blank_if_emptied(screen, all, leaving(rows, up), loss) {
                    memory.count_inked_rows(screen);
                }
            }
        } else {
            memory.ledger.has_update_scrolled = true;
        }
        self.follows_history || memory.has_waiting_rows()
    }

    fn draw_at_top(&mut self, offset: u64) {
        self.memory.receive.draw_at_top(offset);
    }

    fn wants_spaces(&self) -> bool {
        self.memory.can_be_seen()
    }

    fn overwrite(&mut self, screen: &View<'_>, row: usize, column: usize, text: &[u8]) -> usize {
        let loss = self.memory.loss(Cause::Spaces, self.offset_of(text));
        if text[0] == b' '
            && !screen.pen.colors_blanks()
            && let Some(len) = blank_with_spaces(&mut self.memory, screen, row, column, text, loss)
        {
            return len;
        }
        self.memory.overwrite(screen, row, column, text, loss)
    }

    fn written(&mut self, row: usize, columns: Range<usize>) {
        self.memory.touch(row, columns);
    }

    fn changed(&mut self, rows: Range<usize>) {
        self.memory.touch_rows(rows);
    }
}

#[inline]
fn erase(
    memory: &mut Memory<'_>,
    screen: &View<'_>,
    index: usize,
    columns: Range<usize>,
    by: Eraser,
) {
    let (loss, is_spaces) = (memory.loss(cause(by), screen.offset), matches!(by, Eraser::Spaces));
    let characters = memory.lose(screen, index, columns.clone(), loss);
    let left = if is_spaces { screen.pen } else { screen.pen.erased() };
    if !left.colors_blanks()
        && let Some(last_column) = last_ink_within(&screen.row_at(index), columns)
    {
        let how = if is_spaces {
            Blanking::Spaces { last_column }
        } else {
            Blanking::Erase { characters }
        };
        memory.settle(screen);
        memory.blank(screen, index, how, loss);
        memory.count_inked_rows(screen);
    }
}

/// If the spaces at the start of `text` cover all the ink of the row, this blanks it and returns how many that takes.
#[inline]
fn blank_with_spaces(
    memory: &mut Memory<'_>,
    screen: &View<'_>,
    index: usize,
    start: usize,
    text: &[u8],
    loss: Loss,
) -> Option<usize> {
    let row = screen.row_at(index);
    if has_ink_before(&row, start) {
        return None;
    }
    let spaces = text.iter().take_while(|&&byte| byte == b' ').count();
    let last_column = last_ink_within(&row, start..start + spaces)?;
    memory.lose_some(screen, index, start..last_column + 1, loss, true);
    memory.touch_settled(index);
    memory.blank(screen, index, Blanking::Spaces { last_column }, loss.later(last_column - start));
    memory.count_inked_rows(screen);
    Some(last_column + 1 - start)
}

/// DL or IL is about to move these columns of these rows. Only the rows that it deletes lose anything, and
/// only if they are left empty. A row that other text moves into has scrolled, and forgets that it was empty.
fn shift_lines(
    memory: &mut Memory<'_>,
    screen: &View<'_>,
    rows: Range<usize>,
    columns: Range<usize>,
    up: isize,
) {
    memory.settle(screen);
    memory.look(screen);
    let (loss, deleted) =
        (memory.loss(Cause::DeleteLines, screen.offset), leaving(rows.clone(), up));
    let incoming = |index: usize| match index.wrapping_add_signed(up) {
        source if rows.contains(&source) => whole_characters(screen.row_at(source).cells, &columns),
        _ => &[],
    };
    for index in rows.clone() {
        if !deleted.contains(&index) && !memory.ledger.remembering.has(index) {
            continue;
        }
        if incoming(index).iter().any(GridCell::shows_character) {
            memory.sets.row(index).fill(0);
        } else if deleted.contains(&index) {
            memory.lose(screen, index, columns.clone(), loss);
        }
    }
    if columns.len() < memory.columns || screen.pen.erased().colors_blanks() {
        return;
    }
    if !memory.blank_if_emptied(screen, rows.clone(), deleted.clone(), loss) {
        for index in rows.clone() {
            let is_emptied = deleted.contains(&index) && has_ink(&screen.row_at(index));
            match (is_emptied || memory.is_waiting(index))
                .then(|| has_ink(&Row { cells: incoming(index), ..screen.row_at(index) }))
            {
                Some(true) => memory.withdraw(index),
                Some(false) if is_emptied => {
                    memory.blank(screen, index, Blanking::Erase { characters: 0 }, loss)
                }
                _ => {}
            }
        }
    }
    memory.count_inked_rows(screen);
}

/// The cells in these columns, without the half of a wide character at either edge.
fn whole_characters<'a>(cells: &'a [GridCell], columns: &Range<usize>) -> &'a [GridCell] {
    let cuts = |column: usize| {
        usize::from(cells.get(column).is_some_and(|cell| cell.content().is_right_half()))
    };
    let end = columns.end.min(cells.len());
    cells.get(columns.start + cuts(columns.start)..end - cuts(end)).unwrap_or_default()
}

/// Those of the rows that are pushed out when all of them move up by so many, or if that is negative, down.
#[inline]
fn leaving(rows: Range<usize>, up: isize) -> Range<usize> {
    let count = up.unsigned_abs().min(rows.len());
    if up > 0 { rows.start..rows.start + count } else { rows.end - count..rows.end }
}

fn cause(eraser: Eraser) -> Cause {
    match eraser {
        Eraser::Display => Cause::EraseDisplay,
        Eraser::Line => Cause::EraseLine,
        Eraser::Spaces => Cause::Spaces,
        Eraser::BufferSwitch => Cause::BufferSwitch,
    }
}
