//! Mode 2027: a cell holds an extended grapheme cluster, as UAX 29 defines it.
//!
//! The cell before the cursor is all the state there is, so a read may end anywhere.

use unicode_segmentation::GraphemeCursor;
use unicode_width::UnicodeWidthStr;

use crate::BARE_METAL;
use crate::screen::Interpreter;
use crate::screen::glyph::MAX_MARKS;
use crate::screen::grid::{Content, marks};
use crate::screen::width::{common_width, is_spacing, width};

/// The text of a cell, and room for one more character.
pub(in crate::screen) type Cluster = heapless::String<{ 4 * (MAX_MARKS + 2) }, u8>;

/// Whether two such characters in a row are always two clusters.
pub(in crate::screen) fn stands_alone(character: char) -> bool {
    character.is_ascii() || (!BARE_METAL && common_width(character.into()) != 0)
}

/// Whether the last character of `text` belongs to the cluster before it.
pub(in crate::screen) fn ends_joined(text: &str) -> bool {
    let last = text.char_indices().next_back().map_or(0, |(start, _)| start);
    GraphemeCursor::new(last, text.len(), true).is_boundary(text, 0) == Ok(false)
}

/// Whether a cluster of several characters takes two columns.
pub(in crate::screen) fn is_wide(cluster: &str) -> bool {
    let uncounted = cluster.chars().filter(|&character| is_spacing(character));
    cluster.width() + uncounted.map(width).sum::<usize>() > 1
}

impl Interpreter<'_> {
    pub(in crate::screen) fn type_in_cluster(&mut self, character: char) {
        let before = self.last_written_column();
        if before.is_some_and(|column| self.join(column, character)) {
            return;
        }
        // A lone Hangul vowel has no width, but it starts a cluster.
        // A mark starts none, and an invisible control takes no marks.
        let joins = |pair: [char; 2]| ends_joined(&Cluster::from_iter(pair));
        if width(character) == 0 && !joins(['a', character]) && joins([character, '\u{301}']) {
            self.type_content(Content::new(character, false));
        } else {
            self.type_character(character);
        }
    }

    /// Returns whether the character has joined the cell in this column.
    fn join(&mut self, column: usize, character: char) -> bool {
        let old = self.cell_at(column).content();
        let mut text =
            Cluster::from_iter(marks::glyph(&self.pool, self.cell_at(column)).shown_chars());
        if text.push(character).is_err() || !ends_joined(&text) {
            return false;
        }
        let changes_width = old.is_wide() != (is_wide(&text) && self.grid.columns > 1);
        let lacks_room = changes_width
            && !old.is_wide()
            && !self.state.modes.autowrap
            && column + 2 > self.row_end();
        // Two characters with widths of their own would make a narrow cell that no output could draw again.
        if lacks_room && width(character) > 0 {
            return false;
        }
        self.add_mark_at(column, character, MAX_MARKS);
        let has_joined = self.cell_at(column).content() != old;
        if has_joined && changes_width && !lacks_room {
            self.change_width(column);
        }
        has_joined
    }

    /// Takes back the cell before the cursor, and prints it again in its other width.
    fn change_width(&mut self, column: usize) {
        let (mut cell, row) = (self.cell_at(column), self.state.cursor.row);
        let was_wide = cell.content().is_wide();
        // Storing a style may free those that no cell has, so it is done while this cell is still there.
        let (blank, _) = (self.blank(), self.pen());
        let old_width = 1 + usize::from(was_wide);
        self.state.cursor.column = column;
        self.state.margins.is_wrap_pending = false;
        if self.state.modes.insert && self.is_between_margins() {
            self.shift_row(row, column, old_width, false);
        } else {
            self.grid.erase(row, column..column + old_width, blank);
        }
        cell.set_content(if was_wide {
            cell.content().narrowed()
        } else {
            cell.content().widened()
        });
        self.type_cell(cell);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_that_stand_alone_join_none_of_their_kind() {
        for character in (' '..=char::MAX).filter(|&character| stands_alone(character)) {
            for other in [character, 'a', '가', '😀'] {
                assert!(!ends_joined(&Cluster::from_iter([character, other])), "{character:?}");
                assert!(!ends_joined(&Cluster::from_iter([other, character])), "{character:?}");
            }
        }
    }
}
