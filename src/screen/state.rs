//! Everything about a screen but its cells.

use core::ops::Range;

use super::damage::Moves;
use super::extension::Group;
use super::grid::{Cell, Grid, RowEntry, StyleTable, marks};
use super::strings::{Replies, Strings};
use super::{Interpreter, Modes, Options, Size, Style};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cursor {
    pub(super) row: usize,
    /// One past the last while a wrap is pending.
    pub(super) column: usize,
}

impl Cursor {
    /// The nearest place on a screen of this size. A cursor whose row is not there has no wrap pending.
    pub(super) fn within(row: isize, column: usize, rows: usize, columns: usize) -> Self {
        let nearest = row.min(rows as isize - 1).max(0);
        Self { row: nearest as usize, column: column.min(columns - usize::from(nearest != row)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Charset {
    Ascii,
    LineDrawing,
    British,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Charsets {
    /// G0 to G3.
    pub(super) sets: [Charset; 4],
    /// Which of them text is in.
    pub(super) shift: u8,
}

impl Charsets {
    #[inline]
    pub(super) fn current(&self) -> Charset {
        self.sets[usize::from(self.shift & 3)]
    }
}

/// The left and right margins. The screen itself only takes them away, in a resize.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Margins {
    /// How many columns lie outside each.
    pub(super) left: u16,
    pub(super) right: u16,
    /// The cursor has written the column at the right margin, and waits there to wrap.
    pub(super) is_wrap_pending: bool,
}

impl Margins {
    pub(super) const NONE: Self = Self { left: 0, right: 0, is_wrap_pending: false };
}

/// Which erases leave protected cells alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Protection {
    Off,
    /// After DECSCA.
    FromSelective,
    /// After SPA.
    Always,
}

/// What DECSC keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Saved {
    /// Its column is the one after the last character, also if a wrap was pending.
    pub(super) cursor: Cursor,
    /// A wrap was pending at a right margin. At the screen's edge the column alone says that.
    pub(super) waits_at_margin: bool,
    pub(super) pen: Style,
    pub(super) charsets: Charsets,
    pub(super) origin: bool,
}

impl Saved {
    pub(super) const INITIAL: Self = Self {
        cursor: Cursor { row: 0, column: 0 },
        waits_at_margin: false,
        pen: Style::PLAIN,
        charsets: Charsets { sets: [Charset::Ascii; 4], shift: 0 },
        origin: false,
    };
}

/// A bit for each of the first 512 columns. The stops beyond them repeat those of the last 8.
#[derive(Clone, Debug)]
pub(super) struct TabStops(pub(super) [u8; 64]);

impl TabStops {
    pub(super) const fn every_eighth(columns: u16) -> Self {
        let (mut stops, mut index) = ([0; 64], 0);
        while index < stops.len() {
            stops[index] = (index * 8 < columns as usize) as u8;
            index += 1;
        }
        Self(stops)
    }

    /// Goes on from the last stop in steps of eight, for a new width.
    pub(super) fn extend(&mut self, columns: usize) {
        let last = (0..=columns).rfind(|&column| self.has(column)).unwrap_or(0);
        (last..columns).step_by(8).for_each(|column| self.set(column, true));
    }

    pub(super) fn has(&self, column: usize) -> bool {
        self.0[(column / 8).min(63)] >> (column % 8) & 1 != 0
    }

    pub(super) fn set(&mut self, column: usize, stop: bool) {
        if let Some(bits) = self.0.get_mut(column / 8) {
            *bits = *bits & !(1 << (column % 8)) | u8::from(stop) << (column % 8);
        }
    }
}

/// The normal buffer's rows while they wait in the scrollback.
#[derive(Clone, Copy, Debug)]
pub(super) struct WaitingRows {
    /// How many rows wait, as they were laid out when they left.
    pub(super) rows: usize,
    /// Their text may take another number of rows now.
    pub(super) is_reflowed: bool,
    /// The columns of text and the line breaks after the cursor, and those after the saved one.
    /// They are the same at any width.
    pub(super) after_cursors: [usize; 2],
    /// How they come back after a change. As a pointer, it takes no flash unless one can happen.
    pub(super) refit: Option<fn(&mut Interpreter<'_>)>,
}

impl WaitingRows {
    pub(super) const NONE: Self =
        Self { rows: 0, is_reflowed: false, after_cursors: [0; 2], refit: None };
}

/// The fields stay in this order, with the busiest first: one instruction of a Cortex-M0 reaches
/// only the first 32 bytes of a struct for a byte, and the first 128 for a word.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct State {
    pub(super) charsets: Charsets,
    /// An extension wants to see text before the screen does, or every control function.
    pub(super) diverts_text: bool,
    pub(super) diverts_controls: bool,
    /// The event before this one was text, which REP can repeat.
    pub(super) after_text: bool,
    pub(super) in_alternate: bool,
    pub(super) formatted: bool,
    pub(super) modes: Modes,
    pub(super) size: Size,
    /// These four are the extensions' own, but too small and too often read for the pool.
    pub(super) margins: Margins,
    pub(super) protection: Protection,
    /// DECSACE.
    pub(super) restyles_rectangles: bool,
    /// The charset of the next character alone, or zero.
    pub(super) single_shift: u8,
    pub(super) cursor: Cursor,
    pub(super) pen: Style,
    /// The rows that scroll.
    pub(super) region: Range<usize>,
    pub(super) moves: Moves,
    pub(super) options: Options,
    /// Each buffer has a saved cursor of its own: the one that is shown, and the other.
    pub(super) saved: Saved,
    pub(super) hidden_saved: Saved,
    pub(super) tab_stops: TabStops,
    /// Where the normal buffer's cursor was when the alternate one took over.
    pub(super) normal_cursor: Cursor,
    /// The normal buffer's rows that wait in the scrollback, if the two share one grid.
    pub(super) waiting: WaitingRows,
    pub(super) ledger: marks::Ledger,
    pub(super) replies: Replies,
    pub(super) strings: Strings,
    /// Adds the answers that did not fit, given the pool. While it is there, the replies are full.
    pub(super) more_replies: Option<fn(&mut State, &mut [Cell])>,
}

impl State {
    pub(super) const fn new(size: Size, options: Options) -> Self {
        let options = options.for_size(size);
        Self {
            cursor: Saved::INITIAL.cursor,
            pen: Style::PLAIN,
            charsets: Saved::INITIAL.charsets,
            diverts_text: false,
            diverts_controls: false,
            margins: Margins::NONE,
            protection: Protection::Off,
            restyles_rectangles: false,
            single_shift: 0,
            modes: Modes::INITIAL,
            after_text: false,
            in_alternate: false,
            formatted: false,
            size,
            moves: Moves::redraw(0..size.rows as usize),
            region: 0..size.rows as usize,
            saved: Saved::INITIAL,
            hidden_saved: Saved::INITIAL,
            tab_stops: TabStops::every_eighth(size.columns),
            normal_cursor: Saved::INITIAL.cursor,
            waiting: WaitingRows::NONE,
            ledger: marks::Ledger::new(options.marks_end()),
            options,
            replies: Replies::new(),
            strings: Strings::new(),
            more_replies: None,
        }
    }

    /// Makes blank grids of whatever the storage held, at the screen's first use.
    #[cold]
    pub(super) fn format(&mut self, pool: &mut [Cell], buffers: &mut [Cell]) {
        let buffers = &mut buffers[..self.options.grid_cells(self.size)];
        self.formatted = true;
        let scratch =
            self.options.extensions[Group::Styles as usize].map_or(0, |last| last.scratch);
        let end = pool.len() - scratch;
        StyleTable::format(pool);
        pool[self.options.marks_end()..end].fill(Cell::BLANK);
        for buffer in buffers.chunks_mut(Grid::storage_for(self.size)) {
            Grid::new(buffer, self.size.rows.into(), self.size.columns.into()).format();
        }
        // The rows were blank before, too. If they have yet to be drawn, the moves say so.
        buffers
            .iter_mut()
            .take(self.size.rows.into())
            .for_each(|entry| RowEntry(entry).note_drawn());
    }

    /// The column after the last character that was written, which is the cursor's unless that waits to wrap.
    pub(super) fn next_column(&self) -> usize {
        self.cursor.column + usize::from(self.margins.is_wrap_pending)
    }

    /// Takes the left and right margins away. A cursor that waited at one goes on after its text.
    pub(super) fn end_margins(&mut self) {
        self.cursor.column = self.next_column();
        self.margins = Margins::NONE;
    }

    /// The cursor and the saved one, of the normal buffer or of the alternate one. A hidden alternate
    /// buffer has no cursor of its own, so an unused field stands in for it.
    pub(super) fn cursors_of(&mut self, alternate: bool) -> [&mut Cursor; 2] {
        if alternate == self.in_alternate {
            [&mut self.cursor, &mut self.saved.cursor]
        } else {
            [&mut self.normal_cursor, &mut self.hidden_saved.cursor]
        }
    }

    /// The style of the next text, and those of the saved cursors.
    pub(super) fn pens(&self) -> [Style; 3] {
        [self.pen, self.saved.pen, self.hidden_saved.pen]
    }

    /// Whether input has to wait until some replies have been sent.
    pub(super) fn waits_for_replies(&self) -> bool {
        self.options.answers_queries && self.replies.is_full()
    }

    /// Whether text surely goes into cells as it is. It takes one branch to tell.
    #[inline]
    pub(super) fn prints_plainly(&self) -> bool {
        let Charsets { sets: [first_set, ..], shift } = self.charsets;
        first_set as u8 | shift | u8::from(self.diverts_text) | u8::from(self.modes.insert) == 0
    }

    /// The alternate buffer is shown in a grid of its own, and the normal one is hidden.
    pub(super) fn shows_second_grid(&self) -> bool {
        self.in_alternate && self.options.alternate_buffer
    }

    /// The alternate buffer is shown in the only grid, and the normal rows wait in the scrollback.
    pub(super) fn rows_wait_in_history(&self) -> bool {
        self.in_alternate && !self.options.alternate_buffer
    }
}
