//! An xterm-compatible screen in caller-supplied storage, from 1 by 1 up.
//!
//! ```
//! use glasstty::scanner::Scanner;
//! use glasstty::screen::{Cell, Color, Options, Screen, Size};
//!
//! const SIZE: Size = Size::new(3, 20);
//! let mut screen = Screen::new([Cell::BLANK; Options::FIRMWARE.cells(SIZE)], SIZE, Options::FIRMWARE);
//! Scanner::new().feed(b"Loading\r\x1b[K\x1b[32mDone\r\n$ ", &mut screen.sink(&mut ())?);
//!
//! assert_eq!(screen.to_string(), "Done\n$");
//! let first = screen.row(0).and_then(|row| row.glyph(0)).unwrap();
//! assert_eq!(first.style().foreground(), Color::Indexed(2));
//! # Ok::<(), glasstty::screen::ScreenError>(())
//! ```

mod abilities;
mod appearance;
pub(crate) mod characters;
mod cursor;
mod damage;
mod dialogue;
mod dispatch;
mod edit;
mod erase_hooks;
mod extension;
mod flicker;
mod foresight;
mod geometry;
mod glyph;
mod grid;
mod input;
mod modes;
mod normal;
mod parking;
mod print;
mod queries;
mod resize;
mod row;
mod run;
mod scrollback;
mod state;
mod style;
mod trimmed;
mod unicode;
mod xterm;

pub use abilities::Abilities;
pub use damage::Scroll;
pub use extension::Extension;
pub use flicker::FlickerCells;
pub use geometry::{Options, Position, Size};
pub use glyph::Glyph;
pub use grid::Cell;
pub use input::{EncodedInput, Key, KeyAction, KeySet, Modifiers, MouseButton, MouseEvent};
pub use modes::{CursorShape, Modes, MouseTracking};
pub use row::Row;
pub use run::Run;
pub use scrollback::Scrollback;
pub use style::{Color, Link, Style, Underline};

pub(crate) use abilities::Equip;
#[cfg(feature = "embedded-graphics")]
pub(crate) use appearance::block;
pub(crate) use foresight::Effect;
pub(crate) use glyph::Extras;
pub(crate) use glyph::MAX_PLAIN_MARKS;
pub(crate) use grid::{Content, RowKind, RowWriter, extras, marks};
pub(crate) use normal::NormalBuffer;
pub(crate) use row::CellGlyphs;
pub(crate) use run::runs_of;
pub(crate) use scrollback::Rows;
pub(crate) use state::Live;
pub(crate) use trimmed::Trimmed;

use core::fmt;

use crate::scanner::Sink;
use crate::storage::{Storage, grown, move_within};
use damage::Moves;
use grid::{Pool, RowEntry};
use state::State;

/// Why a screen takes no input, or keeps its size.
///
/// ```
/// use glasstty::screen::{Cell, Options, Screen, ScreenError, Size};
///
/// let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// assert_eq!(screen.resize(Size::new(24, 80), &mut ()), Err(ScreenError::StorageTooSmall));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum ScreenError {
    /// The rows or the columns are not from 1 to [`Size::MAX`].
    InvalidSize,
    /// The storage is smaller than [`Options::cells`], or the flicker's than [`Size::flicker_words`].
    StorageTooSmall,
    /// Send some of [`Screen::replies`] and try again.
    RepliesFull,
}

impl fmt::Display for ScreenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidSize => "a screen has 1 to 4,096 rows and columns",
            Self::StorageTooSmall => "the storage is too small for the screen's size",
            Self::RepliesFull => "the screen's replies must be sent first",
        })
    }
}

impl core::error::Error for ScreenError {}

/// What a terminal shows. It displays as its rows of text, without spaces and empty rows at the end.
///
/// Give its [`sink`](Self::sink) to the scanner. It never pauses, unless it is to
/// [answer queries](Options::answers_queries): then send its [`replies`](Self::replies) after each
/// call to the scanner, and go on with the unread bytes.
///
/// ```
/// # use glasstty::scanner::Scanner;
/// use glasstty::screen::{Cell, Options, Screen, Size};
///
/// let mut screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// Scanner::new().feed(b"\x1b]0;demo\x07one two", &mut screen.sink(&mut ())?);
/// screen.resize(Size::new(3, 4), &mut ())?;
/// assert_eq!((screen.title(), &*screen.to_string()), ("demo", "one\ntwo"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Screen<S> {
    state: State,
    /// If the pool is here, the storage holds only the buffers.
    #[cfg(feature = "alloc")]
    heap: Option<grid::HeapPool>,
    storage: S,
}

impl<S: Storage<Cell>> Screen<S> {
    /// A blank screen. `storage` needs [`Options::cells`] cells, which the first use checks.
    pub const fn new(storage: S, size: Size, options: Options) -> Self {
        Self {
            state: State::new(size, options),
            #[cfg(feature = "alloc")]
            heap: None,
            storage,
        }
    }

    /// The sink for one call to the scanner. Rows that scroll off go to `scrollback`: a
    /// [`History`](crate::history::History), or `&mut ()` for none.
    #[inline(always)]
    pub fn sink<'a>(
        &'a mut self,
        scrollback: &'a mut dyn Scrollback,
    ) -> Result<impl Sink + use<'a, S>, ScreenError> {
        self.live(scrollback)
    }

    /// The same, with optional abilities. Give a screen the same ones in every call.
    #[inline(always)]
    pub fn sink_with<'a, A: Abilities + 'a>(
        &'a mut self,
        scrollback: &'a mut dyn Scrollback,
        abilities: A,
    ) -> Result<impl Sink + use<'a, S, A>, ScreenError> {
        abilities.equip(self.live(scrollback)?).ok_or(ScreenError::StorageTooSmall)
    }

    /// Changes the size, and reflows the normal buffer. After an error nothing has changed.
    pub fn resize(
        &mut self,
        size: Size,
        scrollback: &mut dyn Scrollback,
    ) -> Result<(), ScreenError> {
        if size != self.state.size {
            self.reserve(self.state.size)?;
            self.reserve(size)?;
            let (state, pool, buffers) = self.parts();
            resize::resize(state, pool, buffers, scrollback, size);
        }
        Ok(())
    }

    /// The size.
    pub fn size(&self) -> Size {
        self.state.size
    }

    /// The options that it was made with.
    pub fn options(&self) -> Options {
        self.state.options
    }

    /// The rows that are shown, from the top. A screen of an invalid size has none.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.height()).filter_map(|row| self.row(row))
    }

    /// One of them, counted from 0.
    pub fn row(&self, row: u16) -> Option<Row<'_>> {
        (row < self.height()).then(|| self.shown_row(row.into()))
    }

    /// Where the cursor is. While a wrap is pending, that is the last column.
    pub fn cursor(&self) -> Position {
        let column =
            (self.state.cursor.column as u16).min(self.state.size.columns.saturating_sub(1));
        Position::new(self.state.cursor.row as u16, column)
    }

    /// Whether the alternate buffer is shown.
    pub fn is_alternate(&self) -> bool {
        self.state.in_alternate
    }

    /// The modes.
    pub fn modes(&self) -> Modes {
        self.state.modes
    }

    /// The width and the height of a cell in pixels, which programs can ask for: 9 by 18 at first.
    pub fn cell_size(&self) -> [u16; 2] {
        self.state.modes.cell_size
    }

    /// Sets it. Zero counts as 1.
    pub fn set_cell_size(&mut self, width: u16, height: u16) {
        self.state.modes.cell_size = [width.max(1), height.max(1)];
    }

    /// The first 128 bytes of the title, without any control characters.
    pub fn title(&self) -> &str {
        str::from_utf8(&self.state.dialogue.title).unwrap_or_default()
    }

    /// What has scrolled since the changes were last forgotten. To bring a picture of the screen up to
    /// date, move its rows by each of these in turn, and then draw every row's
    /// [`changed_columns`](Row::changed_columns).
    pub fn scrolls(&self) -> impl Iterator<Item = Scroll> + use<S> {
        self.state.moves.scroll().into_iter()
    }

    /// Starts afresh with [`scrolls`](Self::scrolls), [`Row::changed_columns`] and [`Row::has_changed`].
    /// Call it after drawing.
    pub fn forget_changes(&mut self) {
        self.state.moves = Moves::NONE;
        let start = self.buffer_start(self.shown_buffer());
        if self.state.formatted {
            let table = &mut self.storage.slice_mut()[start..][..self.state.size.rows.into()];
            table.iter_mut().for_each(|entry| RowEntry(entry).note_drawn());
        }
    }

    /// The answers that wait to be sent to the program.
    pub fn replies(&self) -> &[u8] {
        &self.state.dialogue.replies
    }

    /// Drops the first `len` bytes of [`replies`](Self::replies), which have been sent. More may
    /// follow, if the program has asked for many colours at once.
    pub fn consume_replies(&mut self, len: usize) {
        let replies = &mut self.state.dialogue.replies;
        let len = len.min(replies.len());
        let end = replies.len();
        // Loops call this after every read, mostly with nothing.
        if end > 0 {
            move_within(replies, len..end, 0);
            replies.truncate(end - len);
        }
        if let Some(add) = self.state.more_replies {
            let (state, mut pool, _) = self.parts();
            add(state, &mut pool);
        }
    }

    /// How many queries came that the screen has no answer to.
    pub fn unanswered_queries(&self) -> u64 {
        self.state.dialogue.unanswered
    }

    /// What the last of them asked for, in words for people.
    pub fn last_unanswered_query(&self) -> Option<&'static str> {
        self.state.dialogue.last_unanswered
    }

    /// For each row: which one it was when the changes were last forgotten, and its changed columns.
    /// That is far quicker to find than the whole rows.
    #[cfg(feature = "embedded-graphics")]
    pub(crate) fn changes(&self) -> impl Iterator<Item = (Option<usize>, core::ops::Range<u16>)> {
        let table = self.storage.slice().get(self.buffer_start(self.shown_buffer())..);
        let table = table.filter(|_| self.state.formatted).unwrap_or_default();
        (0..self.height().into()).map(move |row| {
            let [start, end] =
                table.get(row).map_or([0; 2], |entry| RowEntry(entry).changed_columns());
            (self.state.moves.origin(row), start..end.min(self.state.size.columns))
        })
    }

    /// Stops waiting for a synchronized update to end.
    #[cfg(feature = "embedded-graphics")]
    pub(crate) fn end_update(&mut self) {
        self.state.modes.synchronized_output = false;
    }

    /// How many rows there are to read.
    pub(crate) fn height(&self) -> u16 {
        if self.state.size.is_valid() { self.state.size.rows } else { 0 }
    }

    /// `row` is below the height.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn shown_row(&self, row: usize) -> Row<'_> {
        self.row_of(self.shown_buffer(), row)
    }

    /// The normal buffer's rows, unless they are parked in the scrollback.
    pub(crate) fn normal_rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.buffer_rows(false)
    }

    /// The same, or the rows that are shown.
    pub(crate) fn buffer_rows(&self, is_shown: bool) -> impl Iterator<Item = Row<'_>> {
        let is_parked = !is_shown && self.state.rows_are_parked();
        let buffer = if is_shown { self.shown_buffer() } else { 0 };
        (0..if is_parked { 0 } else { self.height().into() })
            .map(move |row| self.row_of(buffer, row))
    }

    pub(crate) fn normal_buffer(&mut self) -> Result<NormalBuffer<'_>, ScreenError> {
        self.reserve(self.state.size)?;
        let (state, pool, buffers) = self.parts();
        Ok(NormalBuffer::new(Live::new(state, pool, buffers, None)))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn live<'a>(
        &'a mut self,
        scrollback: &'a mut dyn Scrollback,
    ) -> Result<Live<'a>, ScreenError> {
        if !self.state.formatted {
            self.reserve(self.state.size)?;
        }
        if self.state.dialogue.is_full() {
            return Err(ScreenError::RepliesFull);
        }
        let (state, pool, buffers) = self.parts();
        Ok(Live::new(state, pool, buffers, Some(scrollback)))
    }

    #[cold]
    pub(crate) fn reserve(&mut self, size: Size) -> Result<(), ScreenError> {
        if !size.is_valid() {
            return Err(ScreenError::InvalidSize);
        }
        #[cfg(feature = "alloc")]
        if let Some(heap) = self.heap.as_mut().filter(|heap| heap.cells.is_empty()) {
            heap.cells.resize(self.state.options.pool_cells(), Cell::BLANK);
        }
        let needed = self.state.options.grid_cells(size).saturating_add(self.buffer_start(0));
        grown(&mut self.storage, needed).get(..needed).map(drop).ok_or(ScreenError::StorageTooSmall)
    }

    /// The state, the pool and the buffers. Their memory has been [reserved](Self::reserve).
    #[inline]
    fn parts(&mut self) -> (&mut State, Pool<'_>, &mut [Cell]) {
        #[cfg(feature = "alloc")]
        if let Some(heap) = &mut self.heap {
            return (&mut self.state, Pool::Heap(heap), self.storage.slice_mut());
        }
        let (pool, buffers) =
            self.storage.slice_mut().split_at_mut(self.state.options.pool_cells());
        (&mut self.state, Pool::Fixed(pool), buffers)
    }

    /// It is empty until the first input.
    #[inline]
    fn pool(&self) -> &[Cell] {
        #[cfg(feature = "alloc")]
        if let Some(heap) = &self.heap {
            return &heap.cells;
        }
        &self.storage.slice()
            [..if self.state.formatted { self.state.options.pool_cells() } else { 0 }]
    }

    fn shown_buffer(&self) -> usize {
        usize::from(self.state.shows_second_grid())
    }

    fn buffer_start(&self, buffer: usize) -> usize {
        let after_pool = buffer * self.state.size.buffer_cells();
        #[cfg(feature = "alloc")]
        if self.heap.is_some() {
            return after_pool;
        }
        self.state.options.pool_cells() + after_pool
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn row_of(&self, buffer: usize, row: usize) -> Row<'_> {
        let columns = self.state.size.columns;
        let mut view = if self.state.formatted {
            let (pool, buffer) = (self.pool(), &self.storage.slice()[self.buffer_start(buffer)..]);
            let (table, cells) = buffer.split_at(self.state.size.rows.into());
            Row::new(RowEntry(&table[row]), cells, pool, columns.into())
        } else {
            Row::blank(columns.into())
        };
        view.is_undrawn |= self.state.moves.has_moved(row);
        if self.state.moves.uncovers(row) {
            view.changed_columns = [0, columns];
        }
        view
    }
}

#[cfg(feature = "alloc")]
impl Screen<crate::storage::CappedVec<Cell>> {
    /// A screen whose memory grows to fit any size, and all the marks and links that it shows.
    pub const fn on_heap(size: Size, options: Options) -> Self {
        let most = options.grid_cells(Size::new(Size::MAX, Size::MAX));
        Self {
            state: State::new(size, options),
            heap: Some(grid::HeapPool::new()),
            storage: crate::storage::CappedVec::new(most),
        }
    }
}

impl<S: Storage<Cell>> fmt::Display for Screen<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Trimmed::new(f);
        self.rows().try_for_each(|row| {
            text.write(row.stored_glyphs())?;
            text.line_break();
            Ok(())
        })
    }
}
