//! Places in the history that outlast a change to it, for the terminal's index of rows.

use super::History;
use super::layout::{Boundary, LineLayout};
use crate::storage::Storage;

/// Where a row of a line starts. Unlike a layout, it holds while rows come and older ones go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinePlace {
    /// That of the record which has its first glyph.
    pub(crate) rank: u64,
    /// The columns of that record from there on.
    left: u16,
}

impl<S: Storage> History<S> {
    /// The boundary that had this rank and this line before it, or the start if that is gone.
    pub(crate) fn boundary(&self, rank: u64, line: u64) -> Boundary {
        match rank.checked_sub(self.log.gone.bytes) {
            Some(offset @ 1..) => Boundary { offset: offset as usize, line },
            _ => self.start(),
        }
    }

    /// Where the row starts that `layout` is at the start of.
    pub(crate) fn place_of(&self, layout: &LineLayout<'_>) -> Option<LinePlace> {
        let rank = self.log.gone.bytes + layout.record()?.start as u64;
        Some(LinePlace { rank, left: layout.left })
    }

    /// Takes the layout of a line on to one of its rows, which starts at `offset` in the line.
    pub(crate) fn resume(&self, layout: &mut LineLayout<'_>, place: LinePlace, offset: usize) {
        let start = place.rank.saturating_sub(self.log.gone.bytes) as usize;
        if let Some(record) = layout.records().at(start) {
            layout.enter(record);
            layout.offset = offset - usize::from(layout.left - place.left);
            layout.skip_to(offset);
        }
    }
}
