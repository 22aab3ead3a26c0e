//! The VT420's operations on rectangles. They ignore the margins, unless origin mode is on.

use core::ops::Range;

use crate::scanner::Csi;
use crate::screen::Interpreter;
use crate::screen::Style;
use crate::screen::dispatch::parameter;
use crate::screen::grid::{Content, GridCell, StyleRole};
use crate::screen::observer::Eraser;
use crate::screen::state::Protection;
use crate::screen::width::width;

struct Rectangle {
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Interpreter<'_> {
    /// DECCRA. There is one page, so the numbers of pages are ignored.
    pub(super) fn copy_rectangle(&mut self, csi: Csi<'_>) {
        let corner = [parameter(csi, 5), parameter(csi, 6), 0, 0];
        let (Some(from), Some(to)) = (self.rectangle_at(csi, 0), self.rectangle(corner)) else {
            return;
        };
        let (height, blank) = (from.rows.len().min(to.rows.len()), self.blank());
        let columns =
            from.columns.start..from.columns.start + from.columns.len().min(to.columns.len());
        self.note_change(to.rows.clone());
        for step in 0..height {
            // No row is overwritten before it is read.
            let offset = if to.rows.start <= from.rows.start { step } else { height - 1 - step };
            self.grid.copy(
                from.rows.start + offset,
                columns.clone(),
                [to.rows.start + offset, to.columns.start],
                blank,
            );
        }
    }

    /// DECFRA, with a character of one column.
    pub(super) fn fill_rectangle(&mut self, csi: Csi<'_>) {
        let character = char::from_u32(parameter(csi, 0).into());
        let character =
            character.filter(|&character| !character.is_control() && width(character) == 1);
        let (Some(character), Some(Rectangle { rows, columns })) =
            (character, self.rectangle_at(csi, 1))
        else {
            return;
        };
        let (cell, blank) =
            (GridCell::new(Content::new(character, false), self.pen()), self.blank());
        rows.for_each(|row| self.grid.overwrite(row, columns.clone(), blank).fill(cell));
    }

    /// DECERA, or DECSERA, which honours only the protection of DECSCA.
    pub(super) fn erase_rectangle(&mut self, csi: Csi<'_>, is_selective: bool) {
        let Some(Rectangle { rows, columns }) = self.rectangle_at(csi, 0) else { return };
        for row in rows {
            if is_selective && self.state.protection == Protection::FromSelective {
                self.erase_unprotected(row, columns.clone(), Eraser::Display);
            } else {
                self.erase(row, columns.clone(), Eraser::Display);
            }
        }
    }

    /// DECCARA, or DECRARA, which toggles. Unless DECSACE has asked for a rectangle, they take all
    /// the text from one corner to the other.
    pub(super) fn restyle_rectangle(&mut self, csi: Csi<'_>, toggles: bool) {
        let (Some(area), Some(whole)) = (self.rectangle_at(csi, 0), self.rectangle([0; 4])) else {
            return;
        };
        let codes = csi.values().get(4..).filter(|codes| !codes.is_empty()).unwrap_or(&[0]);
        let change =
            |style: Style| codes.iter().fold(style, |style, &code| restyled(style, code, toggles));
        for row in area.rows.clone() {
            let is_cut = |edge: usize| self.state.restyles_rectangles || row == edge;
            let start =
                if is_cut(area.rows.start) { area.columns.start } else { whole.columns.start };
            let end = if is_cut(area.rows.end - 1) { area.columns.end } else { whole.columns.end };
            for index in self.grid.open_for_restyling(row, start..end) {
                let cell = self.grid.cells[index];
                let style = self.store(StyleRole::Text, change(cell.style().get(&self.pool)));
                self.grid.cells[index] = GridCell::new(cell.content(), style);
            }
        }
    }

    fn rectangle_at(&self, csi: Csi<'_>, first: usize) -> Option<Rectangle> {
        self.rectangle([0, 1, 2, 3].map(|index| parameter(csi, first + index)))
    }

    /// The numbers count from 1, and zero means the edge. `None` if nothing is inside.
    fn rectangle(&self, [top, left, bottom, right]: [u16; 4]) -> Option<Rectangle> {
        let (rows, columns) = if self.state.modes.origin {
            (self.state.region.clone(), self.edges())
        } else {
            (0..self.grid.height(), 0..self.grid.columns)
        };
        let within = |all: Range<usize>, first: u16, last: u16| {
            let end = if last == 0 { all.end } else { all.end.min(all.start + usize::from(last)) };
            Some(all.start + usize::from(first.saturating_sub(1))..end)
                .filter(|part| !part.is_empty())
        };
        Some(Rectangle { rows: within(rows, top, bottom)?, columns: within(columns, left, right)? })
    }
}

/// `code` is that of SGR for bold, underline, blink, inverse or hidden, or zero for all five.
fn restyled(mut style: Style, code: u16, toggles: bool) -> Style {
    let attributes = [
        (1, 22, style.is_bold()),
        (4, 24, style.is_underlined()),
        (5, 25, style.is_blinking()),
        (7, 27, style.is_inverse()),
        (8, 28, style.is_hidden()),
    ];
    for (on, off, is_on) in attributes {
        let wanted = match code {
            _ if toggles && (code == on || (code == 0 && on != 8)) => {
                if is_on {
                    off
                } else {
                    on
                }
            }
            _ if toggles => continue,
            0 => off,
            _ if code == on || code == off => code,
            _ => continue,
        };
        style.apply_any(&[wanted], 0);
    }
    style
}
