//! A terminal with its history, as ANSI.

use core::fmt;

use super::view::{ItemLayout, ItemOrRow, RowStart};
use super::{BlockPart, Terminal};
use crate::screen::{Cell, ShellMark};
use crate::storage::Storage;

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// The screen's [`dump`](crate::screen::Screen::dump), after all the rows above it. Blocks
    /// become ordinary text.
    pub fn dump(&self) -> impl fmt::Display {
        self.screen.dump_after(|above| {
            let view = self.view();
            let mut place = view.first_row_of(ItemOrRow::Item(view.first_boundary()));
            let mut continues = false;
            while let RowStart::Above(item) = &place {
                let mark = match &item.layout {
                    ItemLayout::Line(line) => line.shell_mark(),
                    _ => ShellMark::NONE,
                };
                above.row(Some(item.layout), continues, mark)?;
                continues = view.step(&mut place);
            }
            Ok(())
        })
    }
}
