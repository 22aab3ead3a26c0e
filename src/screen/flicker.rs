//! Counts characters that were erased and came back unchanged in the same place.

use core::mem::take;
use core::ops::Range;

use super::erase_hooks::{BeforeErase, EraseHooks};
use super::grid::{Cell, Grid, marks};
use super::{Row, Screen, Scrollback, Size};
use crate::Error;
use crate::scanner::Sink;
use crate::storage::{Storage, grown};

/// No character has this bit, so a hash with it is never taken for one.
const NO_CHARACTER: u32 = 1 << 21;

/// Counts the redrawing that the user saw and that changed nothing.
///
/// It is one of the [`Abilities`](super::Abilities) of a screen, and remembers
/// what was erased in storage of its own, so a screen without it pays nothing.
///
/// ```
/// use glasstty::scanner::Scanner;
/// use glasstty::screen::{Cell, FlickerCells, Options, Screen, Size};
///
/// const SIZE: Size = Size::new(2, 10);
/// let mut screen = Screen::new([Cell::BLANK; 64], SIZE, Options::FIRMWARE);
/// let (mut flicker, mut nothing) = (FlickerCells::new([0; SIZE.flicker_words()]), ());
/// let input = b"tick 1\r\x1b[Ktick 2";
/// Scanner::new().feed(input, &mut screen.sink_with_flicker(&mut nothing, &mut flicker)?);
/// assert_eq!(flicker.count(&screen), 4);
/// # Ok::<(), glasstty::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FlickerCells<S> {
    tally: Tally,
    storage: S,
}

#[derive(Clone, Debug)]
struct Tally {
    count: u64,
    /// The size that the storage is laid out for.
    size: Option<Size>,
    /// The erase in progress follows text, and so drops the memory of blank cells.
    forgets: bool,
}

impl<S: Storage<Cell>> Screen<S> {
    /// [`sink_with`](Self::sink_with), for counting flicker alone.
    pub fn sink_with_flicker<'a, F: Storage<u32>>(
        &'a mut self,
        scrollback: &'a mut dyn Scrollback,
        flicker: &'a mut FlickerCells<F>,
    ) -> Result<impl Sink + use<'a, S, F>, Error> {
        self.sink_with(scrollback, flicker)
    }
}

impl<S: Storage<u32>> FlickerCells<S> {
    /// `storage` needs [`Size::flicker_words`] words.
    pub const fn new(storage: S) -> Self {
        Self { tally: Tally { count: 0, size: None, forgets: false }, storage }
    }

    /// The count so far, with the characters that have come back on `screen` since its last erase.
    pub fn count(&self, screen: &Screen<impl Storage<Cell>>) -> u64 {
        let Some(size) = self.tally.size.filter(|&size| size == screen.size()) else {
            return self.tally.count;
        };
        let (row_counts, places) = self.storage.slice().split_at(size.rows.into());
        let rows = screen.rows().zip(places.chunks(size.columns.into())).zip(row_counts);
        let came_back = rows.filter(|(_, count)| **count > 0).map(|((row, places), _)| {
            let shown = row.cells.iter().map(|&cell| identity(cell, row.pool));
            shown.zip(places).filter(|(shown, place)| *shown == Some(**place)).count() as u64
        });
        self.tally.count + came_back.sum::<u64>()
    }

    /// Keeps the count so far, and forgets what was erased. Call it before a resize, which would
    /// otherwise lose what has come back since the last erase.
    pub fn settle(&mut self, screen: &Screen<impl Storage<Cell>>) {
        (self.tally.count, self.tally.size) = (self.count(screen), None);
    }

    fn plane(&mut self) -> Plane<'_> {
        let rows = self.tally.size.map_or(0, |size| size.rows.into());
        let (row_counts, places) = self.storage.slice_mut().split_at_mut(rows);
        Plane { tally: &mut self.tally, row_counts, places }
    }

    /// Returns whether the storage will do. A new size forgets what was erased, since the places
    /// are no longer the same.
    pub(super) fn prepare(&mut self, size: Size) -> bool {
        let len = size.flicker_words();
        let Some(words) = grown(&mut self.storage, len).get_mut(..len) else { return false };
        if self.tally.size.replace(size) != Some(size) {
            words.fill(0);
        }
        true
    }
}

impl<S: Storage<u32>> EraseHooks for FlickerCells<S> {
    fn begin_erase(&mut self, screen: BeforeErase<'_, '_>) {
        self.tally.forgets = screen.follows_text;
        if screen.follows_text {
            self.plane().settle(screen.grid, screen.pool, screen.follows_move);
        }
    }

    fn erase(&mut self, cells: &Row<'_>, row: usize, columns: Range<usize>, remember: bool) {
        self.plane().erase(cells, row, columns, remember);
    }
}

struct Plane<'a> {
    tally: &'a mut Tally,
    /// How many places of each row remember something.
    row_counts: &'a mut [u32],
    /// What each place remembers, or zero.
    places: &'a mut [u32],
}

impl Plane<'_> {
    /// Each place that remembers and shows a character again counts if it is the same, and forgets.
    fn settle(&mut self, grid: &mut Grid<'_>, pool: &[Cell], has_moved: bool) {
        for (row, count) in self.row_counts.iter_mut().enumerate().filter(|(_, count)| **count > 0)
        {
            if !grid.entry_mut(row).take_unseen() && !has_moved {
                continue;
            }
            for (place, &cell) in self.places[row * grid.columns..].iter_mut().zip(grid.used(row)) {
                if *place != 0
                    && let Some(shown) = identity(cell, pool)
                {
                    self.tally.count += u64::from(shown == *place);
                    (*place, *count) = (0, *count - 1);
                }
            }
        }
    }

    fn erase(&mut self, cells: &Row<'_>, row: usize, mut columns: Range<usize>, remember: bool) {
        let (count, places) = (&mut self.row_counts[row], &mut self.places[row * cells.columns..]);
        if self.tally.forgets && *count > 0 {
            for place in &mut places[columns.clone()] {
                *count -= u32::from(take(place) != 0);
            }
        }
        if remember {
            // Erasing the right half of a wide character takes all of it.
            columns.start -= usize::from(
                cells.cells.get(columns.start).is_some_and(|cell| cell.content().is_right_half()),
            );
            for (place, &cell) in
                places[..columns.end].iter_mut().zip(cells.cells).skip(columns.start)
            {
                if let Some(shown) = identity(cell, cells.pool) {
                    *count += u32::from(*place == 0);
                    *place = shown;
                }
            }
        }
    }
}

/// The character, or a hash of it and its marks; `None` for a space or nothing.
fn identity(cell: Cell, pool: &[Cell]) -> Option<u32> {
    if !cell.content().has_marks() {
        return Some(cell.content().code()).filter(|&character| character > ' '.into());
    }
    let mix = |hash: u32, character: char| (hash ^ u32::from(character)).wrapping_mul(0x0100_0193);
    Some(marks::glyph(pool, cell).chars().fold(0, mix) | NO_CHARACTER)
}
