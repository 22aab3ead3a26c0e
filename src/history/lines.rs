//! The history as lines of text.

use core::{fmt, mem};

use super::History;
use super::glyphs::Packed;
use super::layout::LineLayout;
use crate::screen::{Cell, Glyph, Laid, Origin, Row, RowLayout, Screen, Stored, Trimmed};
use crate::storage::Storage;

/// The [origin](Origin) of a row that is a line of a [`History`].
#[derive(Clone)]
pub struct InHistory<'a>(LineGlyphs<'a>);

impl Origin for InHistory<'_> {}

impl<'a> Laid for InHistory<'a> {
    type Glyphs = LineGlyphs<'a>;

    fn laid_out(&self) -> Option<LineGlyphs<'a>> {
        Some(self.0)
    }
}

/// The glyphs of a line, up to its last character.
#[doc(hidden)]
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "other crates cannot name it")]
pub struct LineGlyphs<'a>(LineLayout<'a>);

impl Iterator for LineGlyphs<'_> {
    type Item = Glyph;

    fn next(&mut self) -> Option<Glyph> {
        self.0.has_text().then(|| self.0.take_glyph())
    }
}

impl<'a> RowLayout for LineGlyphs<'a> {
    type Text = Packed<'a>;

    fn take_stored(&mut self) -> Option<Stored<Packed<'a>>> {
        self.0.has_text().then(|| self.0.take_text(usize::MAX))?
    }
}

impl fmt::Debug for InHistory<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("InHistory")
    }
}

impl<S: Storage> History<S> {
    /// The lines, oldest first, with wrapped rows joined. They are the same at any width. The last
    /// may go on in the screen's first row.
    pub fn lines(&self) -> impl Iterator<Item = Row<'_, InHistory<'_>>> {
        let lines = self.layouts(u16::MAX, None);
        lines.map(|line| Row::blank(0).with_origin(InHistory(LineGlyphs(line))))
    }
}

pub(super) struct WholeText<'a, H, C> {
    pub(super) history: &'a History<H>,
    pub(super) screen: &'a Screen<C>,
}

impl<H: Storage, C: Storage<Cell>> fmt::Display for WholeText<'_, H, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut text, mut is_first) = (Trimmed::new(f), true);
        for mut line in self.history.lines_above(self.screen) {
            if !mem::take(&mut is_first) {
                text.line_break();
            }
            line.write_text(0..usize::MAX, &mut text)?;
        }
        let mut rows = self.screen.normal_rows().peekable();
        while let Some(row) = rows.next() {
            if !mem::take(&mut is_first) && !row.is_continuation() {
                text.line_break();
            }
            let next = rows.peek().filter(|next| next.is_continuation());
            let len = row.wrapped_len(next.is_some_and(Row::starts_wide));
            let glyphs = row.glyphs().take_while(|(column, _)| usize::from(*column) < len);
            text.write(glyphs.map(|(_, glyph)| glyph))?;
        }
        Ok(())
    }
}
