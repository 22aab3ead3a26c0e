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
//! # Ok::<(), glasstty::Error>(())
//! ```

mod cursor;
mod damage;
mod dispatch;
mod dump;
mod edit;
mod extension;
mod extensions;
mod flood;
mod glyph;
mod grid;
mod interpreter;
mod mirror;
mod modes;
mod normal;
mod observed;
mod observer;
mod options;
mod print;
mod read;
mod replies;
mod resize;
mod scrollback;
mod shared_grid;
mod state;
mod strings;
mod style;
mod unicode;
mod update;
pub(crate) mod width;

pub use crate::geometry::{Position, Size};
pub use crate::input::{
    CursorShape, EncodedInput, Key, KeyAction, KeySet, Modes, Modifiers, MouseButton, MouseEvent,
    MouseTracking,
};
pub use damage::Scroll;
pub use extension::Extension;
pub use glyph::Glyph;
pub use grid::Cell;
pub use mirror::{Mirror, Relay};
pub use observer::Observer;
pub use options::Options;
pub use read::origin::{GridOrigin, Origin};
pub use read::row::Row;
pub use read::run::Run;
pub use scrollback::Scrollback;
pub use style::{Color, Link, Style, Underline};
pub use update::{LONGEST_UPDATE, iterm2_update};

pub(crate) use glyph::{Extras, MAX_PLAIN_MARKS};
pub(crate) use grid::{
    Content, GridCell, RowKind, RowWriter, ShellMark, StoredStyle, Wanted, extras, marks,
};
pub(crate) use normal::NormalBuffer;
pub(crate) use observer::{Act, Eraser, Offsets, Shown, View};
#[cfg(feature = "embedded-graphics")]
pub(crate) use read::appearance::block;
pub(crate) use read::origin::{Laid, RowLayout, Stored, StoredText};
pub(crate) use read::trimmed::Trimmed;
pub(crate) use scrollback::Rows;
pub(crate) use update::UPDATE_MODE;

use core::fmt;

use crate::Error;
use crate::scanner::Sink;
use crate::storage::{FixedStorage, Storage, grown, move_within};
use damage::Moves;
use grid::{Grid, Pool, RowEntry};
use observer::Observation;
use state::State;

/// What a terminal shows. It displays as its rows of text, without spaces and empty rows at the end.
///
/// This is the part of a [`Terminal`](crate::terminal::Terminal) that keeps the cells. To use it alone,
/// give its [`sink`](Self::sink) to a scanner, and send its [`replies`](Self::replies) after each call.
#[derive(Clone, Debug)]
pub struct Screen<S> {
    state: State,
    /// If the pool is here, the storage holds only the buffers.
    #[cfg(feature = "alloc")]
    heap: Option<grid::HeapPool>,
    storage: S,
}

/// A screen with its memory taken apart and its types erased, so that flash holds it once.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "other crates see only a sink")]
#[repr(C)]
pub struct Interpreter<'a> {
    state: &'a mut State,
    observation: Option<Observation<'a>>,
    grid: Grid<'a>,
    /// The buffer that is not shown. It has no rows if the two share one grid.
    hidden: Grid<'a>,
    pool: Pool<'a>,
    /// `None` if it keeps nothing.
    scrollback: Option<&'a mut dyn Scrollback>,
}

impl<S: FixedStorage<Cell>> Screen<S> {
    /// A blank screen in an array of [`Options::cells`] cells, or in a reference to one.
    ///
    /// A size of no rows or no columns, as a PTY reports before it is set up, gets the default ones.
    ///
    /// # Panics
    ///
    /// If the array is too short for the size. In a `const` or a `static`, that is a compile error.
    /// For a size that is known only at run time, use [`try_new`](Self::try_new).
    ///
    /// ```compile_fail,E0080
    /// # use glasstty::screen::{Cell, Options, Screen, Size};
    /// static SCREEN: Screen<[Cell; 10]> = Screen::new([Cell::BLANK; 10], Size::new(24, 80), Options::FIRMWARE);
    /// ```
    pub const fn new(storage: S, size: Size, options: Options) -> Self {
        let size = size.or_default();
        assert!(
            size.is_valid() && options.cells(size) <= S::CAPACITY,
            "too few cells for the size"
        );
        Self::unchecked(storage, size, options)
    }
}

impl<S: Storage<Cell>> Screen<S> {
    /// A blank screen in any storage, such as a slice, if that has [`Options::cells`] cells.
    pub fn try_new(storage: S, size: Size, options: Options) -> Result<Self, Error> {
        let mut screen = Self::unchecked(storage, size.or_default(), options);
        screen.reserve(screen.size())?;
        Ok(screen)
    }

    const fn unchecked(storage: S, size: Size, options: Options) -> Self {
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
    ) -> Result<impl Sink + use<'a, S>, Error> {
        self.make_ready()?;
        Ok(self.interpreter(scrollback))
    }

    /// The sink for one call to the scanner, with an observer that is told what the screen does.
    #[inline]
    pub fn sink_with<'a>(
        &'a mut self,
        scrollback: &'a mut dyn Scrollback,
        observer: &'a mut dyn Observer,
    ) -> Result<impl Sink + use<'a, S>, Error> {
        self.make_ready()?;
        self.interpreter(scrollback).observed_by(observer)
    }

    /// Changes the size, and reflows the normal buffer. After an error nothing has changed.
    pub fn resize(&mut self, size: Size, scrollback: &mut dyn Scrollback) -> Result<(), Error> {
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

    /// The rows that are shown, from the top.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.height()).filter_map(|row| self.row(row))
    }

    /// One of the rows that are shown, counted from 0.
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

    /// Sets the size of a cell in pixels. Zero counts as 1.
    pub fn set_cell_size(&mut self, width: u16, height: u16) {
        let size = [width.max(1), height.max(1)];
        if core::mem::replace(&mut self.state.modes.cell_size, size) != size {
            self.tell_extensions(&extension::Event::NewSize);
        }
    }

    /// What a notch of the wheel at a cell sends to the program: a report if it has asked for the mouse, or
    /// else three arrows if it has set mode 1007 and shows the alternate buffer. Otherwise it is `None`.
    /// [`Terminal::turn_wheel`](crate::terminal::Terminal::turn_wheel) then scrolls the viewport.
    pub fn encode_wheel(
        &self,
        is_up: bool,
        at: Position,
        modifiers: Modifiers,
    ) -> Option<EncodedInput> {
        self.state.modes.encode_wheel(is_up, at, modifiers, self.is_alternate())
    }

    /// The first 128 bytes of the title, without any control characters.
    pub fn title(&self) -> &str {
        str::from_utf8(&self.state.strings.title).unwrap_or_default()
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
        &self.state.replies.queue
    }

    /// Drops the first `len` bytes of [`replies`](Self::replies), which have been sent. More may
    /// follow, if the program has asked for many colours at once.
    pub fn consume_replies(&mut self, len: usize) {
        let replies = &mut self.state.replies.queue;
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
        self.state.replies.unanswered
    }

    /// What the last unanswered query asked for, in words for people.
    pub fn last_unanswered_query(&self) -> Option<&'static str> {
        self.state.replies.last_unanswered.map(strings::Unanswered::description)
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

    /// From now on no answer is dropped, as if the options had [asked for that](Options::with_query_answers).
    pub(crate) const fn expect_replies_to_be_sent(&mut self) {
        self.state.options.answers_queries = true;
    }

    /// Does what RIS does, whatever replies are waiting.
    pub(crate) fn reset(&mut self, scrollback: &mut dyn Scrollback) -> Result<(), Error> {
        self.reserve(self.state.size)?;
        let (state, pool, buffers) = self.parts();
        state.after_text = false;
        Interpreter::new(state, pool, buffers, Some(scrollback)).reset();
        Ok(())
    }

    /// A screen that has had no input has no program to tell.
    fn tell_extensions(&mut self, event: &extension::Event<'_>) {
        if self.state.formatted {
            let (state, pool, buffers) = self.parts();
            Interpreter::new(state, pool, buffers, None).offer(event);
        }
    }

    /// The title, if the program has brought it back from its stack since this was last asked.
    pub(crate) fn take_restored_title(&mut self) -> Option<&str> {
        core::mem::take(&mut self.state.strings.is_title_restored).then(|| self.title())
    }

    /// The cursor's column, or while a wrap is pending the one after it.
    pub(crate) fn next_column(&self) -> u16 {
        self.state.next_column() as u16
    }

    pub(crate) fn height(&self) -> u16 {
        self.state.size.rows
    }

    /// `row` is below the height.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(crate) fn shown_row(&self, row: usize) -> Row<'_> {
        self.row_of(self.shown_buffer(), row)
    }

    /// The rows that are shown, for an observer between two calls to the scanner.
    pub(crate) fn shown_rows(&self) -> impl Shown {
        let buffer = self.storage.slice().get(self.buffer_start(self.shown_buffer())..);
        let buffer = buffer.filter(|_| self.state.formatted).unwrap_or_default();
        let (table, cells) = buffer.split_at_checked(self.height().into()).unwrap_or_default();
        observer::Buffer { table, cells, pool: self.pool(), columns: self.size().columns.into() }
    }

    /// The normal buffer's rows, unless they wait in the scrollback.
    pub(crate) fn normal_rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.buffer_rows(false)
    }

    /// The rows that are shown, or else those of the normal buffer.
    pub(crate) fn buffer_rows(&self, is_shown: bool) -> impl Iterator<Item = Row<'_>> {
        let are_waiting = !is_shown && self.state.rows_wait_in_history();
        let buffer = if is_shown { self.shown_buffer() } else { 0 };
        (0..if are_waiting { 0 } else { self.height().into() })
            .map(move |row| self.row_of(buffer, row))
    }

    #[inline(never)]
    pub(crate) fn normal_buffer(&mut self) -> Result<NormalBuffer<'_>, Error> {
        self.reserve(self.state.size)?;
        let (state, pool, buffers) = self.parts();
        Ok(NormalBuffer::new(Interpreter::new(state, pool, buffers, None)))
    }

    /// Makes sure that there is memory for the cells, and room for the replies to more input.
    #[inline(always)]
    pub(crate) fn make_ready(&mut self) -> Result<(), Error> {
        if !self.state.formatted {
            self.reserve(self.state.size)?;
        }
        if self.state.waits_for_replies() { Err(Error::RepliesFull) } else { Ok(()) }
    }

    /// The screen has been [made ready](Self::make_ready). That is a call of its own, since a Cortex-M0
    /// would copy an interpreter out of a `Result` byte by byte.
    #[inline(always)]
    pub(crate) fn interpreter<'a>(
        &'a mut self,
        scrollback: &'a mut dyn Scrollback,
    ) -> Interpreter<'a> {
        let (state, pool, buffers) = self.parts();
        Interpreter::new(state, pool, buffers, Some(scrollback))
    }

    #[cold]
    pub(crate) fn reserve(&mut self, size: Size) -> Result<(), Error> {
        if !size.is_valid() {
            return Err(Error::InvalidSize);
        }
        #[cfg(feature = "alloc")]
        if let Some(heap) = self.heap.as_mut().filter(|heap| heap.cells.is_empty()) {
            heap.cells.resize(self.state.options.pool_cells(), Cell::BLANK);
        }
        let needed = self.state.options.grid_cells(size).saturating_add(self.buffer_start(0));
        grown(&mut self.storage, needed).get(..needed).map(drop).ok_or(Error::StorageTooSmall)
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
        let after_pool = buffer * Grid::storage_for(self.state.size);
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
            Row::new(RowEntry(&table[row]), bytemuck::must_cast_slice(cells), pool, columns.into())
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
    ///
    /// A size of no rows or no columns, as a PTY reports before it is set up, gets the default ones.
    /// More than [`Size::MAX`] are cut to that.
    pub const fn on_heap(size: Size, options: Options) -> Self {
        let size = size.or_default().within_limits();
        let most = options.grid_cells(Size::new(Size::MAX, Size::MAX));
        Self {
            state: State::new(size, options),
            heap: Some(grid::HeapPool::new()),
            storage: crate::storage::CappedVec::new(most),
        }
    }

    /// This screen with its storage inside another type, for a host that has one type for screens on the
    /// heap and screens in fixed memory. That type must pass each call of [`Storage`] on.
    pub fn wrap_storage<S: Storage<Cell>>(
        self,
        wrap: impl FnOnce(crate::storage::CappedVec<Cell>) -> S,
    ) -> Screen<S> {
        Screen { state: self.state, heap: self.heap, storage: wrap(self.storage) }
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
