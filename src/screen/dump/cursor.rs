//! The end of a dump: the cursor, and all that decides how the next text is printed.
//!
//! No sequence sets a pending wrap, or the character that REP repeats. Only printing does, so the
//! cell before the cursor is printed once more.

use core::fmt;

use super::row_painter::RowPainter;
use super::write_charsets;
use crate::screen::extension::Group;
use crate::screen::extensions::characters::clusters::Cluster;
use crate::screen::glyph::Extras;
use crate::screen::grid::extras::resolve;
use crate::screen::state::{Cursor, Protection, Saved};
use crate::screen::{Cell, Glyph, Row, Screen, Style};
use crate::storage::Storage;

const SINGLE_SHIFTS: [&str; 4] = ["", "", "\x1bN", "\x1bO"];

impl<S: Storage<Cell>> Screen<S> {
    pub(super) fn dump_cursor(&self, painter: &mut RowPainter<'_>) -> fmt::Result {
        let state = &self.state;
        if state.protection != Protection::Off {
            painter.uses_spa = state.protection == Protection::Always;
            painter.protect(true)?;
        }
        let is_pending = state.next_column() > self.cursor().column.into();
        let before = self.glyph_before_cursor(is_pending);
        let [row, column] = state.reported_position();
        let Some(glyph) =
            before.filter(|glyph| is_pending || (state.after_text && !glyph.is_empty()))
        else {
            write!(painter.out, "\x1b[{row};{column}H")?;
            return self.dump_pen(painter);
        };
        let start = column + u32::from(is_pending) - u32::from(glyph.width());
        write!(painter.out, "\x1b[{row};{start}H")?;
        if state.modes.insert {
            // What follows makes way, and is pushed back.
            write!(painter.out, "\x1b[{}P\x1b[4h", glyph.width())?;
        }
        painter.set_pen(glyph.style(), glyph.extras)?;

        let mut text = Cluster::from_iter(glyph.chars());
        let has_pen = text.chars().count() > 1
            || (glyph.style(), glyph.extras) == resolve(self.pool(), state.pen);
        if let Some((shift, last)) =
            text.pop().and_then(|last| self.spelling(last)).filter(|_| state.after_text && has_pen)
        {
            painter.text(&text, (!state.modes.clusters).then_some(glyph.wide))?;
            self.dump_pen(painter)?;
            return write!(painter.out, "{shift}{last}");
        }
        painter.glyph(&glyph, true)?;
        let next = self.row(self.cursor().row + 1).filter(|_| start == self.size().columns.into());
        if must_be_empty(&glyph, next) && state.options.has(Group::Layout) {
            write!(painter.out, "\x1b[{row};{start};{row};{start}$z")?;
        }
        self.dump_pen(painter)
    }

    /// Takes on what was saved for a buffer, saves it with `save`, and returns to a plain pen.
    pub(super) fn dump_saved_cursor(
        &self,
        painter: &mut RowPainter<'_>,
        is_alternate: bool,
        saved: &Saved,
        save: &str,
    ) -> fmt::Result {
        let state = &self.state;
        let is_shown = is_alternate == state.in_alternate;
        let Cursor { row, column } = saved.cursor;
        let [origin_on, origin_off] = if saved.origin { ["\x1b[?6h", "\x1b[?6l"] } else { [""; 2] };
        painter.out.write_str(origin_on)?;
        let mut emptied = None;
        if self.waits_to_wrap(saved) {
            let row_at = |row: usize| match state.options.alternate_buffer {
                true => self.row_of(is_alternate.into(), row),
                false if is_shown => self.row_of(0, row),
                false => Row::blank(self.size().columns.into()),
            };
            let has_next = column == self.size().columns.into() && row + 1 < self.height().into();
            let next = has_next.then(|| row_at(row + 1));
            emptied = bring_about_wrap(painter, &row_at(row), next, saved)?;
        } else {
            write!(painter.out, "\x1b[{};{}H", row + 1, column + 1)?;
        }
        let (style, extras) = resolve(self.pool(), saved.pen);
        painter.set_pen(style, extras)?;
        write_charsets(painter.out, Saved::INITIAL.charsets, saved.charsets)?;
        write!(painter.out, "{save}{origin_off}")?;
        write_charsets(painter.out, saved.charsets, Saved::INITIAL.charsets)?;
        if let Some(style) = emptied {
            // Deleting the space, unlike erasing it, leaves the row's soft wrap alone.
            painter.set_pen(style, Extras::NONE)?;
            write!(painter.out, "\x1b[{};{column}H\x1b[P", row + 1)?;
        }
        if saved.waits_at_margin {
            painter.out.write_str("\x1b[?69l")?;
        }
        painter.set_pen(Style::PLAIN, Extras::NONE)
    }

    /// The glyph that ends at the cursor, if printing it again would lead back there.
    fn glyph_before_cursor(&self, is_pending: bool) -> Option<Glyph> {
        let (state, row) = (&self.state, self.row(self.cursor().row)?);
        let (end, edges) = (state.next_column(), state.edges());
        let (start, glyph) =
            row.glyphs().find(|(start, glyph)| usize::from(start + glyph.width()) == end)?;
        let meets_margin = usize::from(start) < edges.end && end >= edges.end;
        let is_reached = usize::from(start) >= state.origin_column()
            && (!meets_margin || (is_pending && end == edges.end));
        is_reached.then_some(glyph)
    }

    /// What prints as this character in the current charsets: a single shift or none, and a character.
    fn spelling(&self, character: char) -> Option<(&'static str, char)> {
        let charsets = self.state.charsets;
        let shifted = [2, 3].map(|set| (SINGLE_SHIFTS[set], charsets.sets[set]));
        [("", charsets.current())].into_iter().chain(shifted).find_map(|(shift, charset)| {
            let spelt = [character]
                .into_iter()
                .chain(' '..='~')
                .find(|&spelt| charset.map(spelt) == character)?;
            Some((shift, spelt))
        })
    }

    /// None of this moves the cursor. It ends with a sequence, after which REP repeats nothing.
    fn dump_pen(&self, painter: &mut RowPainter<'_>) -> fmt::Result {
        let (state, modes) = (&self.state, self.state.modes);
        let (style, extras) = resolve(self.pool(), state.pen);
        painter.set_pen(style, extras)?;
        write_charsets(painter.out, Saved::INITIAL.charsets, state.charsets)?;
        let sequences = [
            if modes.insert { "\x1b[4h" } else { "" },
            if modes.clusters { "\x1b[?2027h" } else { "" },
            if modes.autowrap { "\x1b[?7h" } else { "\x1b[?7l" },
            SINGLE_SHIFTS[usize::from(state.single_shift & 3)],
        ];
        sequences.iter().try_for_each(|sequence| painter.out.write_str(sequence))
    }
}

/// Prints the glyph before a saved cursor again, so that a wrap is pending. If that cell was erased,
/// it now holds a space, and its style is returned.
fn bring_about_wrap(
    painter: &mut RowPainter<'_>,
    cells: &Row<'_>,
    next: Option<Row<'_>>,
    saved: &Saved,
) -> Result<Option<Style>, fmt::Error> {
    let Cursor { row, column } = saved.cursor;
    if saved.waits_at_margin {
        write!(painter.out, "\x1b[?69h\x1b[1;{column}s")?;
    }
    let last = cells.glyphs().find(|(start, glyph)| usize::from(start + glyph.width()) == column);
    // A wide character may have been written across the margin since.
    let Some((start, glyph)) = last else {
        return write!(painter.out, "\x1b[{};{column}H", row + 1).map(|()| None);
    };
    write!(painter.out, "\x1b[{};{}H", row + 1, start + 1)?;
    painter.set_pen(glyph.style(), glyph.extras)?;
    painter.glyph(&glyph, true)?;
    Ok(must_be_empty(&glyph, next).then_some(glyph.style()))
}

/// Whether a cell that has been printed as a space is to be erased again. The gap before a wide character
/// in the `next` row is, even if it loses its attributes that way: a space would become part of the line.
fn must_be_empty(glyph: &Glyph, next: Option<Row<'_>>) -> bool {
    let is_gap = || next.is_some_and(|next| next.is_continuation() && next.starts_wide());
    glyph.is_erased() || (glyph.is_empty() && is_gap())
}
