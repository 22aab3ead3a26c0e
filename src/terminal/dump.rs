//! A terminal with its history, as ANSI.

use core::fmt;

use super::view::{ItemLayout, ItemOrRow, RowStart};
use super::{BlockPart, Terminal};
use crate::screen::Cell;
use crate::storage::Storage;

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// The screen's [`dump`](crate::screen::Screen::dump), after all the rows above it. Blocks
    /// become ordinary text.
    pub fn dump(&self) -> impl fmt::Display {
        self.screen.dump_after(|painter| {
            let view = self.view();
            let mut place = view.first_row_of(ItemOrRow::Item(view.first_boundary()));
            let mut continues = false;
            while let RowStart::Above(item) = &place {
                if let ItemLayout::Line(line) = &item.layout {
                    painter.shell_mark = line.shell_mark();
                }
                painter.laid_out_row(item.layout, continues)?;
                continues = view.step(&mut place);
            }
            Ok(())
        })
    }
}
