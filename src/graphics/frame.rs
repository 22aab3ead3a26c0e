//! Decides which cells to draw, from what the display shows and what has changed since.
//!
//! A *line* here is a row of the viewport, to tell it from a row of the screen. Lines are signed,
//! because the screen may begin above the viewport.
//!
//! The steps of a drawing are not inlined, so that their needs of stack do not add up on a
//! Cortex-M0.

use core::ops::Range;

use embedded_graphics::prelude::DrawTarget;

use super::brush::{Brush, Job};
use super::fonts::Fonts;
use super::line_looks::LineLooks;
use super::panel::Panel;
use super::selected::{Selected, difference};
use super::source::{Letters, Source};
use crate::screen::{Cell, CursorShape, Row, Screen, Size};
use crate::storage::Storage;
use crate::terminal::ViewChanges;
use crate::util::hash::Hash;

/// What the display shows, as far as the source will not remember it.
#[derive(Clone, Debug)]
pub(super) struct Shown {
    size: Size,
    view: View,
    cursor: Cursor,
    selected: Selected,
}

impl Shown {
    /// Before the first drawing and after an error. It has no lines, so none of them can be kept.
    pub(super) const UNKNOWN: Self = Self {
        size: Size::new(0, 0),
        view: View::SCREEN,
        cursor: Cursor::HIDDEN,
        selected: Selected(None),
    };
}

#[derive(Clone, Copy, Debug)]
struct View {
    /// The line of the screen's first row.
    screen_top: i32,
    /// How many lines are not the screen's, and a hash of them. Nothing else notes their changes.
    others: u32,
    digest: Hash,
}

impl View {
    const SCREEN: Self = Self { screen_top: 0, others: 0, digest: Hash::EMPTY };
}

#[derive(Clone, Debug, PartialEq)]
struct Cursor {
    line: i32,
    /// Two for a wide character, and none while it is hidden.
    columns: Range<u16>,
    shape: CursorShape,
    color: Option<[u8; 3]>,
}

impl Cursor {
    const HIDDEN: Self = Self { line: -1, columns: 0..0, shape: CursorShape::Block, color: None };

    fn columns_in(&self, line: i32) -> Range<u16> {
        if self.line == line { self.columns.clone() } else { 0..0 }
    }
}

/// One drawing. `before` is what the display showed until it was moved up by `shift` lines.
struct Frame<'a, D: DrawTarget, M, C> {
    job: Job<'a, D, M>,
    screen: &'a Screen<C>,
    before: &'a Shown,
    shift: i32,
    now: &'a Shown,
}

/// Brings the display and `shown` up to date.
#[inline(never)]
pub(super) fn draw<D: DrawTarget, M: Storage<u32>>(
    source: &impl Source,
    panel: &mut Panel<D, M>,
    fonts: &Fonts<'_>,
    shown: &mut Shown,
    is_cursor_lit: bool,
    selected: &Selected,
) -> Result<(), D::Error> {
    let (screen, changes) = (source.screen(), source.view_changes());
    let (size, height) = (screen.size(), i32::from(screen.height()));
    let is_known = shown.size == size;
    let before = &core::mem::replace(shown, Shown::UNKNOWN);
    let (view, unchanged_others) =
        if is_known && changes == ViewChanges::NONE && before.selected == *selected {
            (before.view, before.view.others)
        } else {
            survey(source, selected, &before.view)
        };

    // By how many lines the hardware moves the picture up.
    let mut shift = 0;
    if let Some(top) = panel.top() {
        let mut top = i32::from(top);
        if is_known {
            shift = best_shift(screen, changes, before.view.screen_top | view.screen_top == 0);
        }
        if !is_known || shift != 0 {
            top = if is_known { top + shift } else { 0 };
            // The shift is less than the height, so this needs no division.
            top += height * (i32::from(top < 0) - i32::from(top >= height));
            panel.set_top(top as u16, fonts.layout.cell.height)?;
        }
    }

    let cursor = cursor_of(screen, view.screen_top, is_cursor_lit);
    let now = Shown { size, view, cursor, selected: selected.clone() };
    let job = Job { panel, fonts, size, trusts_memory: is_known };
    let frame = &mut Frame { job, screen, before, shift, now: &now };
    let has_only_shifted = !changes.is_edited && changes.scrolled == shift as isize;
    let unchanged_others = if is_known && shift == 0 { unchanged_others } else { 0 };
    if unchanged_others < view.others {
        let (mut count, mut result) = (0, Ok(()));
        source.visit_other_rows(&mut |line, letters| {
            count += 1;
            let is_shown = count <= unchanged_others
                || (has_only_shifted && frame.keeps(line) && frame.toggled(line).is_empty());
            if !is_shown && result.is_ok() {
                let all = 0..size.columns;
                result = frame.draw_line(line, letters, all.clone(), &[all]);
            }
        });
        result?;
    }
    frame.draw_screen_rows()?;
    *shown = now;
    Ok(())
}

impl<D: DrawTarget, M: Storage<u32>, C: Storage<Cell>> Frame<'_, D, M, C> {
    /// Whether the display has on this line, after the shift, something that was drawn before.
    fn keeps(&self, line: i32) -> bool {
        self.job.trusts_memory && (0..self.now.size.rows.into()).contains(&(line + self.shift))
    }

    /// The columns of a line that have come into the selection, or left it.
    #[inline(never)]
    fn toggled(&self, line: i32) -> Range<u16> {
        let old = self.before.selected.columns(line + self.shift);
        difference(old, &self.now.selected.columns(line))
    }

    #[inline(never)]
    fn draw_screen_rows(&mut self) -> Result<(), D::Error> {
        let Self { screen, before, shift, now, .. } = *self;
        let old_cursor = Cursor { line: before.cursor.line - shift, ..before.cursor.clone() };
        let [left, entered] = match old_cursor == now.cursor {
            true => [&Cursor::HIDDEN; 2],
            false => [&old_cursor, &now.cursor],
        };
        let has_selection = now.selected.0.is_some() || before.selected.0.is_some();
        for (index, (origin, mut changed)) in (0..).zip(screen.changes()) {
            let line = now.view.screen_top + i32::from(index);
            // A row is in place if the display has it, after the shift, on the line where it now belongs.
            let old_line = origin.map(|origin| origin as i32 + before.view.screen_top);
            if !(self.keeps(line) && old_line == Some(line + shift)) {
                changed = 0..now.size.columns;
            }
            if changed.is_empty() && line != left.line && line != entered.line && !has_selection {
                continue;
            }
            if (0..now.size.rows.into()).contains(&line)
                && let Some(row) = screen.row(index)
            {
                let ranges =
                    [changed, self.toggled(line), left.columns_in(line), entered.columns_in(line)];
                let (mut start, mut end) = (now.size.columns, 0);
                for range in ranges.iter().filter(|range| !range.is_empty()) {
                    start = start.min(range.start);
                    end = end.max(range.end);
                }
                start -= u16::from(is_right_half(&row, start));
                let columns = start..end.min(now.size.columns);
                self.draw_line(line, &mut row.stored_glyphs_from(start), columns, &ranges)?;
            }
        }
        Ok(())
    }

    /// Draws those of `columns` that are in any of the ranges. The letters start where the columns do.
    #[inline(never)]
    fn draw_line(
        &mut self,
        line: i32,
        letters: &mut dyn Letters,
        columns: Range<u16>,
        ranges: &[Range<u16>],
    ) -> Result<(), D::Error> {
        let Shown { cursor, selected, .. } = self.now;
        let (under_cursor, selected) = (cursor.columns_in(line), selected.columns(line));
        let mut looks = LineLooks::new(letters, self.screen);
        let mut brush = Brush::new(&mut self.job, line as u16);
        for column in columns {
            let mut look = looks.next_cell().selected_if(selected.contains(&column));
            if under_cursor.contains(&column) {
                look = look.under_cursor(cursor.shape, cursor.color);
            }
            if ranges.iter().any(|range| range.contains(&column)) {
                brush.put(column, look)?;
            }
        }
        brush.flush()
    }
}

/// The view now, and how many of its first lines outside the screen are as they were before.
#[inline(never)]
fn survey(source: &impl Source, selected: &Selected, before: &View) -> (View, u32) {
    let (mut view, mut unchanged) = (View::SCREEN, 0);
    if source.is_scrolled_back() {
        view.screen_top = source.visit_other_rows(&mut |line, letters| {
            let (mut looks, selected) =
                (LineLooks::new(letters, source.screen()), selected.columns(line));
            view.digest.mix(line as u32);
            for column in 0..source.screen().size().columns {
                let look = looks.next_cell().selected_if(selected.contains(&column));
                look.to_words().iter().for_each(|&word| view.digest.mix(word));
            }
            view.others += 1;
            if (before.others, before.digest) == (view.others, view.digest) {
                unchanged = view.others;
            }
        });
    }
    (view, unchanged)
}

/// The hardware can only scroll all lines. For a region, that pays if fewer lines lie outside it
/// than it keeps.
fn best_shift(
    screen: &Screen<impl Storage<Cell>>,
    changes: ViewChanges,
    shows_screen: bool,
) -> i32 {
    let height = usize::from(screen.height());
    if changes.scrolled != 0 {
        return if changes.scrolled.unsigned_abs() < height { changes.scrolled as i32 } else { 0 };
    }
    let scroll = screen.scrolls().next().filter(|scroll| {
        let kept = scroll.rows.len() - usize::from(scroll.count.unsigned_abs());
        shows_screen && height - scroll.rows.len() < kept
    });
    scroll.map_or(0, |scroll| scroll.count.into())
}

fn cursor_of(screen: &Screen<impl Storage<Cell>>, screen_top: i32, is_lit: bool) -> Cursor {
    let (modes, place) = (screen.modes(), screen.cursor());
    let Some(row) = screen.row(place.row).filter(|_| is_lit && modes.cursor_visible) else {
        return Cursor::HIDDEN;
    };
    let start = place.column - u16::from(is_right_half(&row, place.column));
    Cursor {
        line: screen_top + i32::from(place.row),
        columns: start..start + 1 + u16::from(is_right_half(&row, start + 1)),
        shape: modes.cursor_shape,
        color: screen.chosen_cursor_color(),
    }
}

fn is_right_half(row: &Row<'_>, column: u16) -> bool {
    row.cells.get(usize::from(column)).is_some_and(|cell| cell.content().is_right_half())
}
