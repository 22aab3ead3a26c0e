//! The rows above the screen in a dump, and the normal buffer whose rows wait among them.
//!
//! A screen with a [shared grid](crate::screen::shared_grid) learns where its normal buffer's cursors are
//! only when the rows come back. A dump cannot wait for that, so it measures the rows to find the same places.

use core::fmt;

use super::row_painter::RowPainter;
use crate::screen::state::{Cursor, State, WaitingRows};
use crate::screen::{Glyph, RowLayout, ShellMark};

/// Gives each row above the screen to [`RowsAbove`], from the top.
pub(super) type History<'a> = &'a dyn Fn(&mut RowsAbove<'_, '_>) -> fmt::Result;

/// Takes the rows above the screen.
pub(crate) enum RowsAbove<'a, 'b> {
    /// Paints so many more of them.
    Paint(&'a mut RowPainter<'b>, usize),
    /// Tells the columns of each row's text, and whether it goes on from the row above.
    Measure(&'a mut dyn FnMut(usize, bool)),
}

impl RowsAbove<'_, '_> {
    /// `mark` is that of the row's line. `None` stands for a row without cells.
    pub(crate) fn row(
        &mut self,
        row: Option<impl RowLayout>,
        continues: bool,
        mark: ShellMark,
    ) -> fmt::Result {
        match self {
            Self::Paint(_, 0) => Ok(()),
            Self::Paint(painter, left) => {
                *left -= 1;
                painter.shell_mark = mark;
                match row {
                    Some(row) => painter.laid_out_row(row, continues),
                    None => painter.row(&mut core::iter::empty(), continues),
                }
            }
            Self::Measure(tell) => {
                tell(row.map_or(0, |mut row| text_len(&mut row)), continues);
                Ok(())
            }
        }
    }
}

fn text_len(glyphs: &mut dyn Iterator<Item = Glyph>) -> usize {
    let (mut column, mut len) = (0, 0);
    for glyph in glyphs {
        column += usize::from(glyph.width());
        len = if glyph.is_empty() { len } else { column };
    }
    len
}

/// The normal buffer as it will be once its waiting rows have come back.
pub(super) struct Landing {
    /// Which of the rows above will be the screen's first. It is negative if the history has lost some.
    top: isize,
    rows_above: isize,
    /// The cursor and the saved one.
    pub(super) cursors: [Cursor; 2],
}

impl Landing {
    pub(super) fn of(state: &State, history: History<'_>) -> Result<Self, fmt::Error> {
        let WaitingRows { rows, is_reflowed, after_cursors, .. } = state.waiting;
        let (height, columns) = (usize::from(state.size.rows), usize::from(state.size.columns));
        let old = [state.normal_cursor, state.hidden_saved.cursor];
        // `left` counts columns of text and line breaks, as `after_cursors` does.
        let (mut rows_above, mut left) = (0, 0_usize);
        history(&mut RowsAbove::Measure(&mut |len, continues| {
            rows_above += 1;
            left = left.wrapping_add(len + usize::from(!continues));
        }))?;
        // Reflow has moved the text that such a cursor is in.
        let has_moved = |index: usize| is_reflowed && old[index].row < rows;
        let mut places = [0, 1].map(|index| {
            let row = rows_above + old[index].row as isize - rows as isize;
            if has_moved(index) {
                (-1, 0)
            } else {
                (row, old[index].column.min(columns - usize::from(is_reflowed)))
            }
        });
        let mut row = 0;
        history(&mut RowsAbove::Measure(&mut |len, continues| {
            left = left.wrapping_sub(len + usize::from(!continues));
            for (index, place) in places.iter_mut().enumerate() {
                let after = after_cursors[index].saturating_sub(left);
                if has_moved(index) && after <= len {
                    *place = (row, len - after);
                }
            }
            row += 1;
        }))?;
        let mut top = places[0].0 - old[0].row.min(height - 1) as isize;
        if is_reflowed {
            top = top.max(places[0].0.min(rows_above - height as isize)).max(0);
        }
        let cursors = [0, 1].map(|index| {
            let (row, column) = places[index];
            let is_above = has_moved(index) && row < top;
            Cursor::within(row - top, if is_above { 0 } else { column }, height, columns)
        });
        Ok(Self { top, rows_above, cursors })
    }

    /// Paints the history and the rows of the normal buffer, which has this height.
    pub(super) fn paint(
        &self,
        painter: &mut RowPainter<'_>,
        history: History<'_>,
        height: usize,
    ) -> fmt::Result {
        let blank_rows = |painter: &mut RowPainter<'_>, count: isize| {
            (0..count).try_for_each(|_| painter.row(&mut core::iter::empty(), false))
        };
        let end = self.top + height as isize;
        blank_rows(painter, -self.top)?;
        history(&mut RowsAbove::Paint(painter, end.max(0) as usize))?;
        blank_rows(painter, end - self.rows_above)
    }
}
