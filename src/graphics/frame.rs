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
use super::look::Look;
use super::panel::Panel;
use super::selected::{Selected, difference};
use super::source::{Glyphs, Source};
use crate::screen::{Cell, CursorShape, Row, Screen, Size};
use crate::storage::Storage;
use crate::terminal::ViewChanges;
use crate::util::hash::Hash;

/// What the display shows, as far as the source will not remember it.
#[derive(Clone, Debug)]
pub(super) struct Shown {
    size: Size,
    view: View,
    cursor: Option<Cursor>,
    selected: Selected,
}

impl Shown {
    fn selected(shown: Option<&Self>) -> &Selected {
        shown.map_or(&Selected(None), |shown| &shown.selected)
    }
}

#[derive(Clone, Copy, Debug)]
struct View {
    /// The line of the screen's first row.
    screen_top: i32,
    /// How many lines are not the screen's, and a hash of them. Nothing else notes their changes.
    others: u16,
    digest: Hash,
}

#[derive(Clone, Debug, PartialEq)]
struct Cursor {
    line: i32,
    /// Two for a wide character.
    columns: Range<u16>,
    shape: CursorShape,
    color: Option<[u8; 3]>,
}

/// Brings the display and `shown` up to date. After an error that is `None`.
#[inline(never)]
pub(super) fn draw<D: DrawTarget, M: Storage<u32>>(
    source: &impl Source,
    panel: &mut Panel<D, M>,
    fonts: &Fonts<'_>,
    shown: &mut Option<Shown>,
    is_cursor_lit: bool,
    selected: &Selected,
) -> Result<(), D::Error> {
    let (screen, changes) = (source.screen(), source.view_changes());
    let (size, height) = (screen.size(), i32::from(screen.height()));
    let before = shown.take().filter(|before| before.size == size);
    let old_selected = Shown::selected(before.as_ref());
    let (view, unchanged_others) = match &before {
        Some(before) if changes == ViewChanges::NONE && old_selected == selected => {
            (before.view, before.view.others)
        }
        _ => survey(source, selected, before.as_ref().map(|before| before.view)),
    };

    // By how many lines the hardware moves the picture up.
    let mut shift = 0;
    if let Some(top) = panel.top() {
        if let Some(before) = &before {
            shift =
                best_shift(screen, changes, before.view.screen_top == 0 && view.screen_top == 0);
        }
        if before.is_none() || shift != 0 {
            let top =
                if before.is_none() { 0 } else { (i32::from(top) + shift).rem_euclid(height) };
            panel.set_top(top as u16, fonts.layout.cell.height)?;
        }
    }

    let job = &mut Job { panel, fonts, size, trusts_memory: before.is_some() };
    let has_only_shifted =
        before.is_some() && !changes.is_edited && changes.scrolled == shift as isize;
    let unchanged_others = if shift == 0 { unchanged_others } else { 0 };
    if unchanged_others < view.others {
        let (mut count, mut result) = (0, Ok(()));
        source.visit_other_rows(&mut |line, glyphs| {
            count += 1;
            let selected = selected.columns(line);
            let is_same = difference(old_selected.columns(line + shift), &selected).is_empty();
            let is_shown = count <= unchanged_others
                || (has_only_shifted && is_same && (0..height).contains(&(line + shift)));
            if !is_shown && result.is_ok() {
                result = draw_glyphs(job, screen, line as u16, glyphs, selected);
            }
        });
        result?;
    }

    let cursor = cursor_of(screen, view.screen_top).filter(|_| is_cursor_lit);
    let now = Shown { size, view, cursor, selected: selected.clone() };
    draw_screen_rows(job, screen, (before.as_ref(), shift), &now)?;
    *shown = Some(now);
    Ok(())
}

/// `before` is what the display showed until it was moved up by `shift` lines.
#[inline(never)]
fn draw_screen_rows<D: DrawTarget, M: Storage<u32>>(
    job: &mut Job<'_, D, M>,
    screen: &Screen<impl Storage<Cell>>,
    (before, shift): (Option<&Shown>, i32),
    Shown { size, view, cursor, selected }: &Shown,
) -> Result<(), D::Error> {
    let (height, old_selected) = (i32::from(screen.height()), Shown::selected(before));
    // A row is in place if the display has it, after the shift, on the line where it now belongs.
    let old_top = before.map(|before| before.view.screen_top - shift);
    let (lines, kept) = (0..height, (-shift).max(0)..height.min(height - shift));
    let old_cursor = before.and_then(|before| before.cursor.clone());
    let old_cursor = old_cursor.map(|cursor| Cursor { line: cursor.line - shift, ..cursor });
    let moved_cursors = if old_cursor == *cursor { [&None; 2] } else { [&old_cursor, cursor] };
    let cursor_lines = moved_cursors.map(|cursor| cursor.as_ref().map_or(-1, |cursor| cursor.line));
    let has_selection = selected.0.is_some() || old_selected.0.is_some();
    for (line, (origin, changed)) in (view.screen_top..).zip(screen.changes()) {
        let is_in_place = kept.contains(&line)
            && origin.zip(old_top).is_some_and(|(origin, top)| origin as i32 + top == line);
        if is_in_place
            && changed.is_empty()
            && line != cursor_lines[0]
            && line != cursor_lines[1]
            && !has_selection
        {
            continue;
        }
        if lines.contains(&line)
            && let Some(row) = screen.row((line - view.screen_top) as u16)
        {
            let changed = if is_in_place { changed } else { 0..size.columns };
            let selected = selected.columns(line);
            let toggled = difference(old_selected.columns(line + shift), &selected);
            let ranges = [
                changed,
                toggled,
                columns_in(moved_cursors[0], line),
                columns_in(moved_cursors[1], line),
            ];
            let cursor = cursor.as_ref().filter(|cursor| cursor.line == line);
            draw_columns(job, screen, (line as u16, row), ranges, cursor, selected)?;
        }
    }
    Ok(())
}

/// The view now, and how many of its first lines outside the screen are as they were before.
#[inline(never)]
fn survey(source: &impl Source, selected: &Selected, before: Option<View>) -> (View, u16) {
    let mut others = 0;
    let mut digest = Hash::EMPTY;
    let mut unchanged = 0;
    if !source.is_scrolled_back() {
        return (View { screen_top: 0, others, digest }, 0);
    }
    let screen_top = source.visit_other_rows(&mut |line, glyphs| {
        digest.mix(line as u32);
        for (_, look) in looks(glyphs, source.screen(), selected.columns(line)) {
            look.to_words().iter().for_each(|&word| digest.mix(word));
        }
        others += 1;
        if before.is_some_and(|before| (before.others, before.digest) == (others, digest)) {
            unchanged = others;
        }
    });
    (View { screen_top, others, digest }, unchanged)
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

fn cursor_of(screen: &Screen<impl Storage<Cell>>, screen_top: i32) -> Option<Cursor> {
    let (modes, place) = (screen.modes(), screen.cursor());
    let row = screen.row(place.row).filter(|_| modes.cursor_visible)?;
    let start = place.column - u16::from(is_right_half(&row, place.column));
    Some(Cursor {
        line: screen_top + i32::from(place.row),
        columns: start..start + 1 + u16::from(is_right_half(&row, start + 1)),
        shape: modes.cursor_shape,
        color: screen.chosen_cursor_color(),
    })
}

fn columns_in(cursor: &Option<Cursor>, line: i32) -> Range<u16> {
    cursor
        .as_ref()
        .filter(|cursor| cursor.line == line)
        .map_or(0..0, |cursor| cursor.columns.clone())
}

fn is_right_half(row: &Row<'_>, column: u16) -> bool {
    row.cells.get(usize::from(column)).is_some_and(|cell| cell.content().is_right_half())
}

/// Draws the cells of a row that are in any of the ranges, each once, from left to right.
#[inline(never)]
fn draw_columns<D: DrawTarget, M: Storage<u32>>(
    job: &mut Job<'_, D, M>,
    screen: &Screen<impl Storage<Cell>>,
    (line, row): (u16, Row<'_>),
    ranges: [Range<u16>; 4],
    cursor: Option<&Cursor>,
    selected: Range<u16>,
) -> Result<(), D::Error> {
    let mut brush = Brush::new(job, line);
    let (mut done, mut blank) = (0, None);
    let next = |done: u16| {
        ranges
            .iter()
            .filter(|range| done.max(range.start) < range.end)
            .min_by_key(|range| range.start)
    };
    while let Some(range) = next(done) {
        for column in range.start.max(done)..range.end.min(row.columns as u16) {
            let is_right = is_right_half(&row, column);
            let read = || Some(Look::of(&row.glyph(column - u16::from(is_right))?, screen));
            // All cells after the stored ones look the same.
            let is_stored = usize::from(column) < row.cells.len();
            let look = if is_stored { read() } else { *blank.get_or_insert_with(read) };
            let Some(mut look) = look.map(|look| look.selected_if(selected.contains(&column)))
            else {
                break;
            };
            if is_right {
                look = look.right_half();
            }
            if let Some(cursor) = cursor.filter(|cursor| cursor.columns.contains(&column)) {
                look = look.under_cursor(cursor.shape, cursor.color);
            }
            brush.put(column, look)?;
        }
        done = range.end;
    }
    brush.flush()
}

#[inline(never)]
fn draw_glyphs<D: DrawTarget, M: Storage<u32>>(
    job: &mut Job<'_, D, M>,
    screen: &Screen<impl Storage<Cell>>,
    line: u16,
    glyphs: Glyphs<'_>,
    selected: Range<u16>,
) -> Result<(), D::Error> {
    let mut brush = Brush::new(job, line);
    looks(glyphs, screen, selected).try_for_each(|(column, look)| brush.put(column, look))?;
    brush.flush()
}

/// The look of each cell of a line, with its column.
fn looks(
    glyphs: Glyphs<'_>,
    screen: &Screen<impl Storage<Cell>>,
    selected: Range<u16>,
) -> impl Iterator<Item = (u16, Look)> {
    let mut right_half = None;
    core::iter::from_fn(move || {
        right_half.take().or_else(|| {
            let (column, glyph) = glyphs.next()?;
            let look = Look::of(&glyph, screen).selected_if(selected.contains(&column));
            right_half = glyph.wide.then(|| (column + 1, look.right_half()));
            Some((column, look))
        })
    })
}
