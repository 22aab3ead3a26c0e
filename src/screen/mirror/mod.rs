//! The ANSI that takes another terminal, the *reader*, from the last frame of a screen to this one.
//!
//! A mirror remembers each cell that the reader shows. It does not use the screen's own record of
//! changes, so a screen can have a painter and any number of mirrors, each at its own pace.
//!
//! Rows that have scrolled off are the top of a frame that is taller than the screen. That frame is
//! drawn from the top down, and the reader scrolls, into its own scrollback, when the drawing passes
//! its last row.

mod drawing;
mod frame;
mod relay;

pub use relay::Relay;

use core::fmt::{self, Write};
use core::ops::Range;

use super::dump::{LinkWriter, RowPainter, Settings};
use super::extensions::link_in_ring;
use super::grid::{Content, GridCell, StyleRole};
use super::{Cell, Glyph, Link, Position, Row, Screen, Size};
use crate::Error;
use crate::storage::{Storage, grown};
use drawing::{Drawing, PLACEHOLDER, placeholder_style};
use frame::Frame;

/// Keeps another terminal showing what a screen shows, as a multiplexer does.
///
/// `M` is its memory of the last frame: three words for each cell, as a painter's is. That
/// terminal must have the screen's size, and start with its initial modes.
#[derive(Clone, Debug)]
pub struct Mirror<M> {
    reader: Reader,
    memory: M,
}

/// What is known of the reader, besides its cells.
#[derive(Clone, Debug)]
struct Reader {
    /// Zero until the first frame.
    size: Size,
    /// Whether the memory has a frame for each buffer.
    has_two_frames: bool,
    is_alternate: bool,
    settings: Settings,
    /// The row of the tall frame, and the column, which is the width while a wrap is pending.
    cursor: Option<(usize, usize)>,
    /// How many rows of this frame have left the screen, and by how many the reader has scrolled so far.
    departed: usize,
    scrolled: usize,
    /// The last glyph of the row that was drawn last, and whether the drawing reached it.
    above: Glyph,
    is_above_redrawn: bool,
    /// The last row of the tall frame so far that continues the one above.
    last_wrap: usize,
    has_placeholders: bool,
    /// Where the screen's pool has the targets of links. A row that scrolls off comes without its screen.
    link_ring: Range<usize>,
}

impl Size {
    /// How many words a [`Mirror`] needs for a screen of this size. With twice as many, it need not draw
    /// the normal buffer again after the alternate one.
    pub const fn mirror_words(self) -> usize {
        self.rows as usize * (self.columns as usize + 1) * frame::WORDS
    }
}

impl<M: Storage<u32>> Mirror<M> {
    /// A mirror whose first frame replaces all that the terminal shows. `memory` needs [`Size::mirror_words`].
    pub const fn new(memory: M) -> Self {
        let reader = Reader {
            size: Size::new(0, 0),
            has_two_frames: false,
            is_alternate: false,
            settings: Settings::INITIAL,
            cursor: None,
            departed: 0,
            scrolled: 0,
            above: Glyph::EMPTY,
            is_above_redrawn: false,
            last_wrap: 0,
            has_placeholders: false,
            link_ring: 0..0,
        };
        Self { reader, memory }
    }

    /// Writes what has changed since the last call: the cells that differ, scrolls as scrolls, the
    /// cursor and the modes. After a resize that is every cell. It writes no synchronized update,
    /// title or palette.
    ///
    /// It erases no cell that it then draws, except in a row that has ceased to continue the row
    /// above: only an erase makes tmux forget a wrap.
    ///
    /// After [`Error::OutputFailed`], reset the terminal and go on with a new mirror.
    pub fn write_diff(
        &mut self,
        screen: &Screen<impl Storage<Cell>>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let is_resized = self.fit(screen)?;
        let write_link = |link: Link, out: &mut dyn Write| screen.write_link(link, out);
        let (memory, is_alternate) = (self.memory.slice_mut(), screen.is_alternate());
        let mut drawing = self.reader.drawing(out, &write_link);
        if is_alternate && !drawing.reader.is_alternate {
            // The normal buffer is brought up to date first, since it stays behind the other.
            if !is_resized && screen.options().alternate_buffer {
                drawing.frame(memory, &|row| screen.row_of(0, row))?;
                let cursor = screen.state.normal_cursor;
                drawing.place_cursor(cursor.row, cursor.column)?;
            }
            drawing.switch_buffer(memory, true)?;
        } else if !is_alternate {
            drawing.switch_buffer(memory, false)?;
        }
        drawing.frame(memory, &|row| screen.shown_row(row))?;
        let (wanted, cursor) = (Settings::of(screen), screen.state.cursor);
        // Setting the origin mode would end a pending wrap again.
        if cursor.column == screen.size().columns.into() && !screen.modes().origin {
            drawing.bring_about_wrap(cursor.row, &screen.shown_row(cursor.row))?;
        }
        drawing.set(wanted.keeping_cursor_as(&drawing.reader.settings))?;
        drawing.place_cursor(cursor.row, cursor.column)?;
        Ok(drawing.set(wanted)?)
    }

    /// Writes a row that a [`Relay`] has been given, so that it reaches the terminal's own scrollback.
    /// The next diff completes the frame. Returns a hash of the row's cells and of its wrap.
    ///
    /// The screen needs a [second buffer](super::Options::alternate_buffer), and a diff since it got its size.
    pub fn write_scrolled(&mut self, row: &Row<'_>, out: &mut dyn Write) -> Result<u64, Error> {
        if row.columns != usize::from(self.reader.size.columns) {
            return Err(Error::InvalidSize);
        }
        let ring = row.pool.get(self.reader.link_ring.clone());
        let write_link = |link: Link, out: &mut dyn Write| {
            Some(write!(out, "{}", link_in_ring(ring.filter(|ring| !ring.is_empty())?, link)?))
        };
        let (memory, index) = (self.memory.slice_mut(), self.reader.departed);
        let mut drawing = self.reader.drawing(out, &write_link);
        drawing.switch_buffer(memory, false)?;
        let hash = drawing.row(&mut drawing.reader.frame(memory), index, index, row)?;
        drawing.reset_pen()?;
        self.reader.departed += 1;
        let hash = hash.unwrap_or_else(|| frame::row_hash(row, &write_link));
        debug_assert_eq!(hash, frame::row_hash(row, &write_link));
        Ok(hash ^ u64::from(row.is_continuation()))
    }

    /// Whether the next diff would take ink away and put nothing in its place, as happens in the middle
    /// of a redraw. *Ink* is a character or a background colour. A host may wait a moment for more output.
    pub fn loses_ink(&mut self, screen: &Screen<impl Storage<Cell>>) -> bool {
        let write_link = |link: Link, out: &mut dyn Write| screen.write_link(link, out);
        let Self { reader, memory } = self;
        reader.size == screen.size()
            && reader.frame(memory.slice_mut()).loses_ink(
                &|row| screen.shown_row(row),
                reader.departed,
                &write_link,
            )
    }

    /// Returns the terminal to the normal buffer and to its initial modes, and erases its screen.
    pub fn write_clear(&mut self, out: &mut dyn Write) -> Result<(), Error> {
        let memory = self.memory.slice_mut();
        let mut drawing = self.reader.drawing(out, &|_, _| None);
        drawing.set(Settings::INITIAL)?;
        drawing.switch_buffer(memory, false)?;
        drawing.set(Settings::INITIAL)?;
        out.write_str("\x1b[H\x1b[2J")?;
        self.reader.frame(memory).clear();
        self.reader.start_frame(Some((0, 0)));
        Ok(())
    }

    /// Starts on a terminal that shows other text in its normal buffer, and has its cursor at `cursor`.
    ///
    /// The screen's cursor goes there too. Its cells before `end` become placeholders for that text,
    /// and the others blank. Diffs then leave the text alone, until the screen scrolls, erases or
    /// overwrites its placeholders. While the screen shows its alternate buffer, this does nothing.
    pub fn take_over(
        &mut self,
        screen: &mut Screen<impl Storage<Cell>>,
        cursor: Position,
        end: Position,
    ) -> Result<(), Error> {
        if screen.is_alternate() {
            return Ok(());
        }
        self.fit(screen)?;
        let mut nothing = ();
        screen.make_ready()?;
        let mut interpreter = screen.interpreter(&mut nothing);
        let (columns, end_row) = (interpreter.grid.columns, usize::from(end.row));
        for row in 0..interpreter.grid.height() {
            interpreter.grid.clear(row, GridCell::BLANK);
            let len = if row == end_row { columns.min(end.column.into()) } else { columns };
            if row <= end_row && len > 0 {
                let style = interpreter.store(StyleRole::Text, placeholder_style(row));
                let cell = GridCell::new(Content::new(PLACEHOLDER, false), style);
                interpreter.grid.overwrite(row, 0..len, GridCell::BLANK).fill(cell);
            }
        }
        interpreter.go_to(cursor.row.into(), cursor.column.into());
        drop(interpreter);
        if core::mem::take(&mut self.reader.is_alternate) {
            self.reader.settings.switch_buffer();
        }
        self.reader.has_placeholders = true;
        self.reader.frame(self.memory.slice_mut()).remember(&|row| screen.shown_row(row));
        self.reader.start_frame(Some((cursor.row.into(), cursor.column.into())));
        Ok(())
    }

    /// Returns whether the size is new. Nothing is then known of the reader's cells.
    fn fit(&mut self, screen: &Screen<impl Storage<Cell>>) -> Result<bool, Error> {
        let (reader, size) = (&mut self.reader, screen.size());
        if reader.size == size {
            return Ok(false);
        }
        let words = size.mirror_words();
        let memory = grown(&mut self.memory, 2 * words);
        if memory.len() < words {
            return Err(Error::StorageTooSmall);
        }
        reader.size = size;
        reader.has_two_frames = memory.len() >= 2 * words;
        reader.link_ring = screen.options().link_ring().unwrap_or(0..0);
        reader.start_frame(None);
        memory.chunks_exact_mut(words).take(2).for_each(|frame| Frame::new(frame, size).forget());
        Ok(true)
    }
}

impl Reader {
    /// The memory of the buffer that the reader shows.
    fn frame<'a>(&self, memory: &'a mut [u32]) -> Frame<'a> {
        let is_second = self.is_alternate && self.has_two_frames;
        Frame::new(&mut memory[usize::from(is_second) * self.size.mirror_words()..], self.size)
    }

    fn start_frame(&mut self, cursor: Option<(usize, usize)>) {
        self.cursor = cursor;
        self.departed = 0;
        self.scrolled = 0;
    }

    fn drawing<'a>(
        &'a mut self,
        out: &'a mut dyn Write,
        write_link: LinkWriter<'a>,
    ) -> Drawing<'a> {
        Drawing { painter: RowPainter::new(out, write_link, self.size), write_link, reader: self }
    }
}

impl From<fmt::Error> for Error {
    fn from(_: fmt::Error) -> Self {
        Self::OutputFailed
    }
}
