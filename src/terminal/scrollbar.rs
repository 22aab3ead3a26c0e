//! How long the document is, and where in it the viewport stands.

use super::{BlockPart, Terminal};
use crate::screen::Cell;
use crate::storage::Storage;

/// What a scrollbar shows, in rows at the screen's width.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// # let mut terminal = Console::new(screen, History::new([0; 2048], 100));
/// terminal.feed(b"one\r\ntwo\r\nthree\r\nfour")?;
/// terminal.scroll(-1);
/// let bar = terminal.scrollbar();
/// assert_eq!((bar.len, bar.offset), (4, 1));
///
/// // The user drags it to the top.
/// terminal.scroll(-(bar.offset as isize));
/// assert_eq!(terminal.scrollbar().offset, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Scrollbar {
    /// The rows above the screen and those of the screen together.
    pub len: usize,
    /// How many of them are above the viewport.
    pub offset: usize,
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// The document's length and the viewport's offset. On the alternate buffer there is only the screen.
    ///
    /// It is always exact. With an [index](Self::with_index), as on the heap, only the rows that have come
    /// or changed since the last call are counted, and after a resize all of them once. Without one, it
    /// may take a pass over the history.
    pub fn scrollbar(&self) -> Scrollbar {
        let screen_rows = usize::from(self.screen.height());
        if self.screen.is_alternate() {
            return Scrollbar { len: screen_rows, offset: 0 };
        }
        let view = self.view();
        let above = view.rows_above();
        let offset =
            if self.is_scrolled_back() { view.rows_before(&self.top(&view).0) } else { above };
        Scrollbar { len: above + screen_rows, offset }
    }
}
