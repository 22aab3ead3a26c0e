//! What a painter needs of the viewport. It reads the screen's own rows from the screen.

use super::view::{ItemLayout, RowStart};
use super::{BlockPart, Terminal};
use crate::screen::Cell;
use crate::storage::Storage;

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// Visits each row of the viewport that is not the screen's, with its number and, unless it is
    /// blank, its glyphs. Returns the number that the screen's first row has, which is the height if
    /// none of its rows is in view.
    ///
    /// Doing this through [`viewport`](Self::viewport) would take 2 KiB more flash.
    #[inline]
    pub(crate) fn visit_rows_off_screen(
        &self,
        mut visit: impl FnMut(i32, Option<ItemLayout<'_>>),
    ) -> i32 {
        let (view, height) = (self.shown_view(), i32::from(self.screen.height()));
        let (mut place, blank_rows) = self.top(&view);
        let mut screen_top = None;
        for number in 0..height {
            let mut glyphs = None;
            match &place {
                _ if number < blank_rows as i32 => {}
                RowStart::Above(item) => {
                    glyphs = Some(item.layout);
                    view.step(&mut place);
                }
                &RowStart::Screen(row) => {
                    if number < *screen_top.get_or_insert(number - row as i32) + height {
                        continue;
                    }
                }
            }
            visit(number, glyphs);
        }
        screen_top.unwrap_or(height)
    }
}
