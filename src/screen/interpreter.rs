//! Sets the interpreter up for a call, and connects it to the pool and the scrollback.

use core::ops::Range;

use super::grid::{Cell, Content, Grid, GridCell, Pool, RowWriter, StoredStyle, StyleRole, Wanted};
use super::state::State;
use super::{Interpreter, Scrollback, Style};

impl<'a> Interpreter<'a> {
    /// `buffers` is long enough. It holds the normal buffer and then the alternate one.
    /// It is always inlined, so that the interpreter is built where it stays.
    #[inline(always)]
    pub(super) fn new(
        state: &'a mut State,
        mut pool: Pool<'a>,
        buffers: &'a mut [Cell],
        scrollback: Option<&'a mut dyn Scrollback>,
    ) -> Self {
        if !state.formatted {
            state.format(&mut pool, buffers);
        }
        let (rows, columns) = (usize::from(state.size.rows), usize::from(state.size.columns));
        let buffer_cells = Grid::storage_for(state.size);
        let (mut shown, rest) = buffers.split_at_mut(buffer_cells);
        let mut hidden = &mut rest[..if state.options.alternate_buffer { buffer_cells } else { 0 }];
        if state.shows_second_grid() {
            core::mem::swap(&mut shown, &mut hidden);
        }
        let (grid, hidden) = (Grid::new(shown, rows, columns), Grid::new(hidden, rows, columns));
        if crate::VERIFY {
            [&grid, &hidden].iter().for_each(|grid| grid.verify(&pool));
        }
        let scrollback = scrollback.filter(|scrollback| scrollback.keeps_rows());
        Self { state, grid, hidden, pool, scrollback, observation: None }
    }

    /// A cell as an erase leaves it.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn blank(&mut self) -> GridCell {
        GridCell::new(Content::NONE, self.store(StyleRole::Erasing, self.state.pen.erased()))
    }

    /// The pen, for the cells that are about to be written.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn pen(&mut self) -> StoredStyle {
        self.store(StyleRole::Text, self.state.pen)
    }

    /// The result holds until the next call for the same role, and for as long as a cell has it.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn store(&mut self, role: StyleRole, style: Style) -> StoredStyle {
        self.state.ledger.styles.store(&mut self.pool, [&self.grid, &self.hidden], role, style)
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn push_to_scrollback(&mut self, row: usize) {
        if let Some(scrollback) = &mut self.scrollback {
            scrollback.push(&self.grid.row(row, &self.pool), false);
        }
    }

    /// Fills a row with the scrollback's newest, and returns whether there was one to take.
    pub(super) fn pull_from_scrollback(&mut self, row: usize, wanted: Wanted) -> bool {
        let scrollback = self.scrollback.take();
        let Some(scrollback) = scrollback else { return false };
        let is_pulled = scrollback.pop(&mut RowWriter { wanted, ..self.writer(row) });
        self.scrollback = Some(scrollback);
        is_pulled
    }

    pub(super) fn writer(&mut self, row: usize) -> RowWriter<'_, 'a> {
        self.collect_spilled();
        let Self { grid, hidden, pool, state, .. } = self;
        RowWriter {
            grid,
            hidden,
            pool: pool.reborrow(),
            ledger: &mut state.ledger,
            row: row as u16,
            column: 0,
            wanted: Wanted::Row,
        }
    }

    /// Lets a pool on the heap free what it no longer needs. No content may be held outside the grids.
    #[inline]
    pub(super) fn collect_spilled(&mut self) {
        #[cfg(feature = "alloc")]
        if let Pool::Heap(heap) = &mut self.pool
            && heap.is_collection_due()
        {
            super::grid::marks::collect(heap, [&self.grid, &self.hidden], self.state.pens());
        }
    }

    pub(super) fn note_displaced(&mut self, rows: Range<usize>) {
        if let (Some(scrollback), false) = (&mut self.scrollback, self.state.in_alternate) {
            scrollback.displace(rows);
        }
    }

    /// These rows have moved up by `count`, or if that is negative, down.
    pub(super) fn note_scroll(&mut self, rows: Range<usize>, count: isize) {
        self.note_change(rows.clone());
        self.state.moves.add_scroll(rows, count);
    }
}
