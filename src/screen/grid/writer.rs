//! Puts a whole row onto a grid, past the cursor and the modes: one that comes back from the
//! scrollback, or that another part of a terminal has laid out.

use super::{Content, Grid, GridCell, Pool, RowKind, StyleRole, marks};
use crate::screen::Glyph;
use crate::screen::glyph::Extras;

/// Call `begin`, `put` for each glyph, and `finish`. Until `begin` the row is left as it is.
#[doc(hidden)]
#[derive(Debug)]
pub struct RowWriter<'a, 'grid> {
    pub(in crate::screen) grid: &'a mut Grid<'grid>,
    /// The other buffer, which shares the pool of marks.
    pub(in crate::screen) hidden: &'a Grid<'grid>,
    pub(in crate::screen) pool: Pool<'a>,
    pub(in crate::screen) ledger: &'a mut marks::Ledger,
    pub(in crate::screen) row: u16,
    pub(in crate::screen) column: u16,
    pub(crate) wanted: Wanted,
}

/// What the screen wants of its scrollback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    /// A row to go above those that are on the screen.
    Row,
    /// A row to go above those that have just come back, and so were laid out together with it.
    NextRow,
    /// The start of a row whose end is on the screen already.
    Gap,
}

impl RowWriter<'_, '_> {
    pub(crate) fn columns(&self) -> usize {
        self.grid.columns
    }

    pub(crate) fn begin(&mut self) {
        if self.wanted != Wanted::Gap {
            self.grid.clear(self.row.into(), GridCell::BLANK);
        }
    }

    /// What passes the row's end is dropped.
    pub(crate) fn put(&mut self, glyph: &Glyph) {
        let start = usize::from(self.column);
        let end = self.grid.columns.min(start + usize::from(glyph.width()));
        let mut chars = glyph.chars();
        let mut content = Content::new(chars.next().unwrap_or_default(), end - start == 2);
        for mark in chars {
            content = self.ledger.add(&mut self.pool, [self.grid, self.hidden], content, mark);
        }
        if start < end {
            let mut style = glyph.style();
            if let Some(table) = self.ledger.extras.filter(|_| glyph.extras != Extras::NONE) {
                style = (table.attach)(
                    &mut self.pool,
                    table.start,
                    [self.grid, self.hidden],
                    style,
                    glyph.extras,
                );
            }
            let grids = [&*self.grid, self.hidden];
            let style = self.ledger.styles.store(&mut self.pool, grids, StyleRole::Text, style);
            let cells = self.grid.overwrite(self.row.into(), start..end, GridCell::BLANK);
            cells.fill(GridCell::new(Content::RIGHT_HALF, style));
            cells[0].set_content(content);
        }
        self.column = end as u16;
    }

    pub(crate) fn finish(&mut self, kind: RowKind) {
        self.grid.entry_mut(self.row.into()).set_kind(kind);
    }
}
