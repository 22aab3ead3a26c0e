//! Reads the text between two positions.

use core::fmt;
use core::ops::Range;

use super::Terminal;
use super::layout::label;
use super::position::TextPosition;
use super::view::{ItemLayout, ItemOrRow, View};
use crate::pool::Slot;
use crate::screen::Cell;
use crate::screen::Trimmed;
use crate::storage::Storage;

impl<C: Storage<Cell>, S: Storage> Terminal<C, S> {
    /// The text of the history and the normal buffer between two positions, given in either order.
    ///
    /// A soft wrap adds nothing. Each line break, and each join of lines and Blocks, is one LF.
    /// Ordinary lines have no spaces at their ends. A Block keeps its tabs, and its other controls
    /// are the labels that the screen shows.
    pub fn text(&self, from: TextPosition, to: TextPosition) -> impl fmt::Display {
        Text { view: self.view(), ends: [from, to] }
    }
}

struct Text<'a, C, S> {
    view: View<'a, C, S>,
    ends: [TextPosition; 2],
}

impl<C: Storage<Cell>, S: Storage> fmt::Display for Text<'_, C, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ends = self.ends.map(|end| self.view.find(end));
        let [(first, _), (second, _)] = ends;
        if first > second {
            ends.reverse();
        }
        let [(from, place), (to, _)] = ends;
        let mut copier = Copier { out: Trimmed::new(f), from, to };
        let mut next =
            if let ItemOrRow::Item(between) = place { self.view.item_after(between) } else { None };
        let mut last_block = 0;
        while let Some(item) = next.filter(|item| item.position() <= to) {
            let start = item.position();
            copier.begin(start);
            match item.layout {
                ItemLayout::Block(_) => {
                    self.copy_block(&mut copier, item.before.next_block, start)?
                }
                ItemLayout::Line(mut layout) => {
                    layout.write_text(copier.offsets_in(start), &mut copier.out)?
                }
            }
            (next, last_block) = (self.view.item_after(item.after), start.serial);
        }
        for row in self.view.screen_rows().take_while(|row| row.start <= to) {
            if let Some(block) = row.block.get().filter(|_| row.start.serial != last_block) {
                let start = TextPosition { offset: 0, ..row.start };
                copier.begin(start);
                self.copy_block(&mut copier, block, start)?;
                last_block = start.serial;
            } else if row.starts_line {
                copier.begin(row.start);
            }
            let is_wanted = |column: u16| {
                let offset = row.start.offset.saturating_add(column.into());
                usize::from(column) < row.len
                    && (from..to).contains(&TextPosition { offset, ..row.start })
            };
            copier.out.write(
                row.row.glyphs().filter(|(column, _)| is_wanted(*column)).map(|(_, glyph)| glyph),
            )?;
        }
        // The blank rows at the screen's end are no text, unless a position names one.
        if to == TextPosition::END { Ok(()) } else { copier.out.flush() }
    }
}

impl<C: Storage<Cell>, S: Storage> Text<'_, C, S> {
    fn copy_block(
        &self,
        copier: &mut Copier<'_, '_>,
        block: Slot,
        start: TextPosition,
    ) -> fmt::Result {
        let Range { start, end } = copier.offsets_in(start);
        let mut reader = self.view.document.blocks.reader(block, start);
        while reader.offset < end {
            if reader.skip_break() {
                // The join with what follows stands for a break at the very end.
                if !reader.is_at_end() {
                    copier.out.line_break();
                }
                continue;
            }
            let Some(character) = reader.next() else { break };
            match label(character).filter(|_| character != '\t') {
                Some(label) => {
                    label.iter().try_for_each(|&byte| copier.out.write_exactly(byte.into()))
                }
                None => copier.out.write_exactly(character),
            }?;
        }
        Ok(())
    }
}

struct Copier<'a, 'f> {
    out: Trimmed<'a, 'f>,
    from: TextPosition,
    to: TextPosition,
}

impl Copier<'_, '_> {
    /// What is to be copied of the line or the Block that starts here.
    fn offsets_in(&self, start: TextPosition) -> Range<usize> {
        // A Block keeps its serial when the lines around it are renumbered.
        let is_inside = |end: TextPosition| {
            end.serial == start.serial && (start.serial != 0 || end.line == start.line)
        };
        let offset = |end: TextPosition| match end {
            _ if is_inside(end) => end.offset,
            _ if end < start => 0,
            _ => usize::MAX,
        };
        offset(self.from)..offset(self.to)
    }

    /// Joins a line or a Block to what came before it.
    fn begin(&mut self, start: TextPosition) {
        if start > self.from {
            self.out.line_break();
        }
    }
}
