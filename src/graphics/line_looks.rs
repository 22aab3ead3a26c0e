//! From the letters of a line to the look of each of its cells.

use super::look::Look;
use super::source::Letters;
use crate::screen::{Cell, Screen, Style};
use crate::storage::Storage;

/// Gives the look of one cell after another, without end.
pub(super) struct LineLooks<'a, C> {
    letters: &'a mut dyn Letters,
    screen: &'a Screen<C>,
    /// The last letter's style, and the look of an empty cell in it.
    known: Option<(Style, Look)>,
    right_half: Option<Look>,
}

impl<'a, C: Storage<Cell>> LineLooks<'a, C> {
    pub(super) fn new(letters: &'a mut dyn Letters, screen: &'a Screen<C>) -> Self {
        Self { letters, screen, known: None, right_half: None }
    }

    #[inline(never)]
    pub(super) fn next_cell(&mut self) -> Look {
        if let Some(look) = self.right_half {
            self.right_half = None;
            return look;
        }
        let letter = self.letters.next_letter();
        let empty = match self.known {
            Some((style, look)) if style == letter.style => look,
            _ => self.known.insert((letter.style, Look::empty(letter.style, self.screen))).1,
        };
        let look = empty.showing(letter);
        if letter.is_wide {
            self.right_half = Some(look.right_half());
        }
        look
    }
}
