//! Counts characters that were erased and came back unchanged in the same place.

use core::mem::take;
use core::ops::Range;

use super::cell::{Cell, MARKED, TAIL, VALUE};
use super::grid::Grid;
use super::state::State;
use super::{Row, Screen, Size, marks};
use crate::storage::{Storage, grown};

/// Counts the redrawing that the user saw and that changed nothing.
///
/// It is given to [`Screen::sink_with_flicker`](super::Screen::sink_with_flicker), and remembers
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
/// # Ok::<(), glasstty::screen::ScreenError>(())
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

/// What the screen tells of its erases. As a trait object, it takes no flash unless it is used.
pub(super) trait EraseWatcher {
    /// Once for each ED, EL, ECH or RIS, before it erases anything.
    fn begin_erase(&mut self, state: &mut State, grid: &mut Grid<'_>, marks: &[Cell]);
    fn erase(&mut self, cells: &Row<'_>, row: usize, columns: Range<usize>, remember: bool);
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
            let shown = row.cells.iter().map(|&cell| identity(cell, row.marks));
            shown.zip(places).filter(|(shown, place)| *shown == Some(**place)).count() as u64
        });
        self.tally.count + came_back.sum::<u64>()
    }

    /// Keeps the count so far, and forgets what was erased. Call it before a resize, which would
    /// otherwise lose what has come back since the last erase.
    pub fn settle(&mut self, screen: &Screen<impl Storage<Cell>>) {
        (self.tally.count, self.tally.size) = (self.count(screen), None);
    }

    /// A new size forgets what was erased, since the places are no longer the same.
    pub(super) fn prepare(&mut self, size: Size) -> Option<()> {
        let words =
            grown(&mut self.storage, size.flicker_words()).get_mut(..size.flicker_words())?;
        if self.tally.size.replace(size) != Some(size) {
            words.fill(0);
        }
        Some(())
    }

    fn plane(&mut self) -> Plane<'_> {
        let rows = self.tally.size.map_or(0, |size| size.rows.into());
        let (row_counts, places) = self.storage.slice_mut().split_at_mut(rows);
        Plane { tally: &mut self.tally, row_counts, places }
    }
}

impl<S: Storage<u32>> EraseWatcher for FlickerCells<S> {
    fn begin_erase(&mut self, state: &mut State, grid: &mut Grid<'_>, marks: &[Cell]) {
        self.tally.forgets = take(&mut state.printed);
        if self.tally.forgets {
            self.plane().settle(grid, marks, take(&mut state.has_unsettled_moves));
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
    fn settle(&mut self, grid: &mut Grid<'_>, marks: &[Cell], has_moved: bool) {
        for (row, count) in self.row_counts.iter_mut().enumerate().filter(|(_, count)| **count > 0)
        {
            if !grid.take_unsettled(row) && !has_moved {
                continue;
            }
            for (place, &cell) in self.places[row * grid.columns..].iter_mut().zip(grid.used(row)) {
                if *place != 0
                    && let Some(shown) = identity(cell, marks)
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
            columns.start -=
                usize::from(cells.cells.get(columns.start).is_some_and(|cell| cell.is(TAIL)));
            for (place, &cell) in
                places[..columns.end].iter_mut().zip(cells.cells).skip(columns.start)
            {
                if let Some(shown) = identity(cell, cells.marks) {
                    *count += u32::from(*place == 0);
                    *place = shown;
                }
            }
        }
    }
}

/// The character, or a hash of it and its marks; `None` for a space or nothing.
fn identity(cell: Cell, marks: &[Cell]) -> Option<u32> {
    if !cell.is(MARKED) {
        return Some(cell.content() & VALUE).filter(|&character| character > ' '.into());
    }
    let mix = |hash: u32, character: char| (hash ^ u32::from(character)).wrapping_mul(0x0100_0193);
    Some(marks::glyph(marks, cell).chars().fold(0, mix) | MARKED)
}
