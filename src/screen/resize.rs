//! Resizing in place, with no memory but the screen's own.
//!
//! Each buffer is packed into a stream of its cells, in which a flag marks where the new rows
//! start. The streams are cut to the new height, moved to the ends of their buffers' new places,
//! and unpacked from there, so that writing never overtakes reading.

use core::ops::Range;

use super::Interpreter;
use super::damage::Moves;
use super::extension::Event;
use super::grid::{Cell, Grid, GridCell, Pool, RowKind, Wanted};
use super::state::{Cursor, State};
use super::{Row, Scrollback, Size};
use crate::storage::move_within;

/// `buffers` is long enough for the old size and for the new one.
pub(super) fn resize(
    state: &mut State,
    mut pool: Pool<'_>,
    buffers: &mut [Cell],
    scrollback: &mut dyn Scrollback,
    size: Size,
) {
    let old_size = state.size;
    state.end_margins();
    state.saved.waits_at_margin = false;
    state.hidden_saved.waits_at_margin = false;
    let streams = Interpreter::new(state, pool.reborrow(), buffers, Some(scrollback)).pack(size);
    move_streams(buffers, &streams, old_size, size);
    let count = 1 + usize::from(state.options.alternate_buffer);
    for (memory, stream) in buffers.chunks_mut(Grid::storage_for(size)).zip(&streams).take(count) {
        stream.unpack(&mut Grid::new(memory, size.rows.into(), size.columns.into()));
    }
    state.size = size;
    state.waiting.note_change(size.columns != old_size.columns);
    state.moves = Moves::redraw(0..size.rows.into());
    state.region = 0..size.rows.into();
    state.tab_stops.extend(size.columns.into());
    Interpreter::new(state, pool, buffers, Some(scrollback)).complete(&streams);
}

impl Interpreter<'_> {
    /// The streams of the grids, in the order of memory.
    fn pack(mut self, size: Size) -> [Stream; 2] {
        if size.columns != self.state.size.columns {
            self.offer(&Event::Reflow);
        }
        let state = &mut *self.state;
        if !state.in_alternate {
            state.normal_cursor = Cursor::default();
        }
        let [normal_cursors, alternate_cursors] =
            [false, true].map(|alternate| state.cursors_of(alternate).map(|cursor| *cursor));
        let alternate = |grid| Stream::new(grid, &self.pool, alternate_cursors, size, None);
        if state.rows_wait_in_history() {
            return [alternate(&mut self.grid), Stream::default()];
        }
        let mut nothing = ();
        let scrollback: &mut dyn Scrollback =
            self.scrollback.take().map_or(&mut nothing, |kept| kept);
        let (normal_grid, alternate_grid) = match state.in_alternate {
            true => (&mut self.hidden, &mut self.grid),
            false => (&mut self.grid, &mut self.hidden),
        };
        let normal = Stream::new(normal_grid, &self.pool, normal_cursors, size, Some(scrollback));
        if state.options.alternate_buffer {
            [normal, alternate(alternate_grid)]
        } else {
            // Without a grid to follow, the alternate buffer's saved cursor only has to stay inside.
            let mut cursors = alternate_cursors.map(|cursor| (cursor.row as isize, cursor.column));
            cursors[1].1 = cursors[1].1.min(usize::from(size.columns) - 1);
            [normal, Stream { cursors, ..Stream::default() }]
        }
    }

    /// Pulls rows back from the scrollback, and lets the cursors follow their text.
    fn complete(mut self, [first, second]: &[Stream; 2]) {
        if self.state.shows_second_grid() {
            core::mem::swap(&mut self.grid, &mut self.hidden);
        }
        if first.gap > 0 {
            self.pull_from_scrollback(0, Wanted::Gap);
        }
        let (height, columns) = (self.grid.height(), self.grid.columns);
        // The rows to pull into are blank, and at the bottom until all are known.
        let pulled = (0..first.rows_wanted)
            .take_while(|count| self.pull_from_scrollback(height - 1 - count, Wanted::Row))
            .count();
        self.grid.rotate_up(0..height, height - pulled);

        // The cursors of waiting rows find their places when those come back.
        let are_waiting = self.state.rows_wait_in_history();
        let mut place = |alternate: bool, stream: &Stream, down: usize| {
            let cursors = self.state.cursors_of(alternate);
            for (cursor, (row, column)) in cursors.into_iter().zip(stream.cursors) {
                *cursor = Cursor::within(row + down as isize, column, height, columns);
            }
        };
        place(are_waiting, first, pulled);
        if !are_waiting {
            place(true, second, 0);
        }
        self.offer(&Event::NewSize);
    }
}

/// Moves each stream to the end of its buffer's new place.
fn move_streams(buffers: &mut [Cell], [first, second]: &[Stream; 2], old: Size, new: Size) {
    // All is counted in a grid's cells, of which a unit of storage may hold several.
    let cells: &mut [GridCell] = bytemuck::must_cast_slice_mut(buffers);
    let scale = size_of::<Cell>() / size_of::<GridCell>();
    let [table, old, new] =
        [old.rows.into(), Grid::storage_for(old), Grid::storage_for(new)].map(|len| len * scale);
    let (first_len, second_len) = (first.cells.len(), second.cells.len());
    // First together at the start, so that neither is in the other's way.
    move_within(cells, table + first.cells.start..table + first.cells.end, 0);
    if second_len > 0 {
        let start = old + table + second.cells.start;
        move_within(cells, start..start + second_len, first_len);
        move_within(cells, first_len..first_len + second_len, 2 * new - second_len);
    }
    move_within(cells, 0..first_len, new - first_len);
}

#[derive(Debug, Default)]
struct Stream {
    /// The rows that stay on the screen, among the old grid's cells.
    cells: Range<usize>,
    /// The columns at the start of the first row that the scrollback holds.
    gap: usize,
    /// The row and the column of the cursor and of the saved one, whose row may have left the screen.
    cursors: [(isize, usize); 2],
    /// How many rows of the scrollback should come back above these.
    rows_wanted: usize,
}

impl Stream {
    /// Packs a grid. Only the normal buffer comes with a scrollback, and only it reflows.
    fn new(
        grid: &mut Grid<'_>,
        pool: &[Cell],
        cursors: [Cursor; 2],
        size: Size,
        scrollback: Option<&mut dyn Scrollback>,
    ) -> Self {
        let (rows, columns, old_rows) =
            (usize::from(size.rows), usize::from(size.columns), grid.height());
        let (cursor, is_normal) = (cursors[0], scrollback.is_some());
        let reflows = is_normal && columns != grid.columns;
        let mut nothing = ();
        let scrollback: &mut dyn Scrollback = scrollback.map_or(&mut nothing, |kept| kept);

        let mut gap = 0;
        if reflows && grid.continues(0) {
            let starts_wide = grid.row(0, pool).starts_wide();
            gap = scrollback.continue_line(starts_wide, columns);
            gap = if gap + usize::from(starts_wide) < columns { gap } else { 0 };
        }
        // A shorter screen loses the rows below the cursor first.
        let kept_rows = old_rows.min(rows.max(cursor.row + 1));
        let packed = Packer::run(grid, kept_rows, cursors, columns, reflows, gap);

        // The bottom stays put, so a taller screen gets rows from above only if the cursor is there.
        let new_blank_rows =
            if cursor.row + 1 < old_rows { rows.saturating_sub(old_rows) } else { 0 };
        let mut total = packed.rows + new_blank_rows;
        if !scrollback.holds_rows() && kept_rows <= rows {
            total = packed.rows_in_use.max(packed.cursors[0].row + 1);
        }
        let leaving = total.saturating_sub(rows).min(packed.cursors[0].row);

        let mut kept = 0..0;
        for index in 0..leaving + rows {
            let Some(len) = first_row_len(&grid.cells[kept.end..packed.len]) else { break };
            let range = kept.end..kept.end + len;
            kept.end = range.end;
            if index < leaving {
                kept.start = range.end;
                let cells = &mut grid.cells[range];
                let kind = cells[0].take_row_kind();
                let row = Row { cells, pool, kind, ..Row::blank(columns - gap) };
                scrollback.push(&row, core::mem::take(&mut gap) > 0);
            }
        }
        let cursors =
            packed.cursors.map(|cursor| (cursor.row as isize - leaving as isize, cursor.column));
        Self {
            cells: kept,
            gap,
            cursors,
            rows_wanted: if is_normal {
                rows.saturating_sub(packed.rows + new_blank_rows)
            } else {
                0
            },
        }
    }

    /// The stream stands at the end of the grid's cells.
    fn unpack(&self, grid: &mut Grid<'_>) {
        grid.format();
        let (mut start, mut gap) = (grid.cells.len() - self.cells.len(), self.gap);
        for row in 0..grid.height() {
            let Some(len) = first_row_len(&grid.cells[start..]) else { break };
            let kind = grid.cells[start].take_row_kind();
            let place = row * grid.columns;
            move_within(grid.cells, start..start + len, place + gap);
            grid.cells[place..place + gap].fill(GridCell::BLANK);
            // An empty row has one blank cell in the stream, only to carry its flags.
            let is_empty = gap + len == 1 && grid.cells[place].is_blank();
            grid.place_row(row, gap + len - usize::from(is_empty), kind);
            start += len;
            gap = 0;
        }
    }
}

/// Writes a grid's rows over its own cells, broken for a new width.
#[derive(Default)]
struct Packer {
    len: usize,
    rows: usize,
    /// Up to the last row that holds a character or is watched.
    rows_in_use: usize,
    column: usize,
    /// That of the row which the next cell starts, if it starts one.
    new_row: Option<RowKind>,
    /// The cursor and the saved one, at their new places.
    cursors: [Cursor; 2],
}

impl Packer {
    fn run(
        grid: &mut Grid<'_>,
        rows: usize,
        cursors: [Cursor; 2],
        columns: usize,
        reflows: bool,
        gap: usize,
    ) -> Self {
        grid.put_in_order();
        let mut packer = Self::default();
        for row in 0..rows {
            let old = grid.row(row, &[]);
            if row == 0 || !(reflows && old.kind.continues) {
                packer.begin_row(old.kind);
                packer.column = if row == 0 { gap } else { 0 };
            }
            let next = (reflows && row + 1 < rows)
                .then(|| grid.row(row + 1, &[]))
                .filter(|next| next.kind.continues);
            // Blanks after a line's end may have a colour, but they start no new row.
            let line_len = next.map_or(old.text_len(), |next| old.wrapped_len(next.starts_wide()));
            let (used, goes_on) = (old.cells.len(), next.is_some());
            let mut taken = 0;
            while taken < if goes_on { line_len } else { used } {
                let mut cell = if taken < used {
                    grid.cells[row * grid.columns + taken]
                } else {
                    GridCell::BLANK
                };
                if columns == 1 {
                    cell.set_content(cell.content().narrowed());
                }
                let is_dropped = cell.content().is_right_half() && columns == 1;
                if !is_dropped
                    && packer.column + 1 + usize::from(cell.content().is_wide()) > columns
                {
                    if !reflows || taken >= line_len {
                        break;
                    }
                    packer.begin_row(RowKind { continues: true, ..RowKind::default() });
                }
                for (index, cursor) in cursors.iter().enumerate() {
                    if *cursor == (Cursor { row, column: taken }) {
                        packer.place_cursor(index, 0, columns - 1);
                    }
                }
                if !is_dropped {
                    packer.put(grid.cells, cell);
                }
                taken += 1;
            }
            for (index, cursor) in cursors.iter().enumerate() {
                if cursor.row != row || cursor.column < taken {
                    continue;
                }
                // A pending wrap stays if the width does. One begins after a line that now fills its row.
                let may_pend = columns == grid.columns || (reflows && cursor.column == line_len);
                packer.place_cursor(index, cursor.column - taken, columns - usize::from(!may_pend));
            }
            if packer.new_row.is_some() && !goes_on {
                packer.put(grid.cells, GridCell::BLANK);
            }
        }
        // The saved cursor may be in a row that a shorter screen has lost.
        if let Some(below) = cursors[1].row.checked_sub(rows) {
            let column = cursors[1].column.min(columns - 1);
            packer.cursors[1] = Cursor { row: packer.rows + below, column };
        }
        packer
    }

    fn begin_row(&mut self, kind: RowKind) {
        self.new_row = Some(kind);
        self.rows += 1;
        self.column = 0;
    }

    fn put(&mut self, cells: &mut [GridCell], mut cell: GridCell) {
        if !cell.content().is_none() || self.new_row.is_some_and(|kind| kind.is_watched) {
            self.rows_in_use = self.rows;
        }
        if let Some(kind) = self.new_row.take() {
            cell.start_row(kind);
        }
        cells[self.len] = cell;
        self.len += 1;
        self.column += 1;
    }

    fn place_cursor(&mut self, index: usize, beyond: usize, last_column: usize) {
        self.cursors[index] =
            Cursor { row: self.rows - 1, column: last_column.min(self.column + beyond) };
    }
}

fn first_row_len(stream: &[GridCell]) -> Option<usize> {
    Some(1 + stream.get(1..)?.iter().take_while(|cell| !cell.starts_row()).count())
}
