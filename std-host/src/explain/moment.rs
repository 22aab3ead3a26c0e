//! The screen at one blink or flash, kept for showing it.

use glasstty::blinks::{BlankedRow, Blink, Flash};
use glasstty::scanner::Scanner;
use glasstty::screen::{Color, Glyph, Options, Position, Row, Screen, Size};

use super::tallies::Flicker;
use crate::report::HeapScreen;
use crate::report::svg::GlyphRow;

pub(super) const EXCERPT_ROWS: usize = 4;
const EXCERPT_COLUMNS: u16 = 96;
const SAMPLE_COLUMNS: u16 = 60;

#[derive(Clone, Debug)]
pub(super) struct Moment {
    pub(super) flicker: Flicker,
    pub(super) columns: u16,
    /// The screen when it was over. The rows of a flash are as they were before it.
    pub(super) rows: Vec<Vec<Spot>>,
    /// For a flash, all rows when it was over.
    pub(super) after: Option<Vec<GlyphRow>>,
}

/// A glyph of the screen, and what had become of its place.
#[derive(Clone, Debug)]
pub(super) struct Spot {
    pub(super) column: u16,
    pub(super) glyph: Glyph,
    /// The character that the place had lost.
    pub(super) lost: Option<char>,
    pub(super) has_blinked: bool,
}

/// A few rows of a finding: each with a label such as its number, its text, and a `^` under each cell that was away.
#[derive(Clone, Debug, Default)]
pub(super) struct Excerpt {
    pub(super) rows: Vec<(String, String, String)>,
    pub(super) other_rows: usize,
}

/// What a row showed before it was blanked: its glyphs, or else only its characters.
#[derive(Clone, Debug)]
pub(super) struct Blanked {
    index: u16,
    glyphs: GlyphRow,
    characters: Vec<(u16, char)>,
}

impl Blanked {
    pub(super) fn of(row: &BlankedRow<'_>) -> Self {
        let (glyphs, characters) = match row.erased() {
            Some(erased) => (used_glyphs(&erased), Vec::new()),
            None => (Vec::new(), row.characters().collect()),
        };
        Self { index: row.index(), glyphs, characters }
    }

    fn glyphs(&self, plain: &mut PlainGlyphs) -> GlyphRow {
        let mut glyphs = self.glyphs.clone();
        for &(column, character) in &self.characters {
            let end = glyphs.last().map_or(0, |(column, glyph)| column + glyph.width());
            let gap = (end..column).map(|column| (column, ' '));
            glyphs.extend(
                gap.chain([(column, character)]).filter_map(|(at, one)| Some((at, plain.of(one)?))),
            );
        }
        glyphs
    }
}

/// Makes glyphs without a style, which only a screen can do.
pub(super) struct PlainGlyphs(HeapScreen);

impl PlainGlyphs {
    pub(super) fn new() -> Self {
        Self(Screen::on_heap(Size::new(1, 2), Options::FIRMWARE))
    }

    pub(super) fn of(&mut self, character: char) -> Option<Glyph> {
        Scanner::new().feed(format!("\r{character}").as_bytes(), &mut self.0.sink(&mut ()).ok()?);
        self.0.row(0)?.glyph(0)
    }
}

/// The glyphs of a row, up to where it is known to be blank.
pub(super) fn used_glyphs(row: &Row<'_>) -> GlyphRow {
    let used = row.runs().last().map_or(0, |run| run.columns().end);
    row.glyphs().take_while(|(column, _)| usize::from(*column) < used).collect()
}

/// With `is_away`, the inked glyphs are marked as having been lost.
fn spots(glyphs: GlyphRow, is_away: bool) -> Vec<Spot> {
    let spot = |(column, glyph): (u16, Glyph)| {
        let (first, style) = (glyph.chars().next().unwrap_or(' '), glyph.style());
        let is_inked = first != ' ' || style.background() != Color::Default || style.is_inverse();
        Spot { column, glyph, lost: is_away.then_some(first), has_blinked: is_away && is_inked }
    };
    glyphs.into_iter().map(spot).collect()
}

impl Moment {
    pub(super) fn of_blink(blink: &Blink<'_>, flicker: Flicker) -> Self {
        let (mut rows, mut columns): (Vec<Vec<Spot>>, u16) = (Vec::new(), 0);
        for row in blink.rows() {
            let used = row.runs().last().map_or(0, |run| run.columns().end);
            let spots = row.glyphs().map(|(column, glyph)| {
                columns = column + glyph.width();
                let lost = blink.lost_at(Position::new(rows.len() as u16, column));
                Spot { column, glyph, lost, has_blinked: false }
            });
            let spots = spots
                .filter(|spot| usize::from(spot.column) < used || spot.lost.is_some())
                .collect();
            rows.push(spots);
        }
        for (row, run) in blink.runs() {
            let spots = &mut rows[usize::from(row)];
            let start = spots.partition_point(|spot| spot.column < run.start);
            let in_run = spots[start..].iter_mut().take_while(|spot| spot.column < run.end);
            in_run.for_each(|spot| spot.has_blinked = true);
        }
        Self { flicker, columns, rows, after: None }
    }

    /// A row of the flash that is not among the `blanked` ones, or of which nothing is known, is shown as it has come back.
    pub(super) fn of_flash(flash: &Flash<'_>, flicker: Flicker, blanked: &[Blanked]) -> Self {
        let plain = &mut PlainGlyphs::new();
        let mut after = Vec::from_iter(flash.rows().map(|row| used_glyphs(&row)));
        if let Some(row) = flash.covered_row() {
            after[usize::from(row.index())] = Blanked::of(row).glyphs(plain);
        }
        let mut rows = Vec::from_iter(after.iter().map(|glyphs| spots(glyphs.clone(), false)));
        for index in flash.blanked_rows() {
            let before =
                blanked.iter().rfind(|row| row.index == index).map(|row| row.glyphs(plain));
            let before = before.filter(|glyphs| !glyphs.is_empty());
            rows[usize::from(index)] =
                spots(before.unwrap_or_else(|| after[usize::from(index)].clone()), true);
        }
        let last = flash.rows().next().and_then(|row| row.glyphs().last());
        let columns = last.map_or(1, |(column, glyph)| column + glyph.width());
        Self { flicker, columns, rows, after: Some(after) }
    }

    /// The rows that have blink cells, with their indices.
    pub(super) fn blinking_rows(&self) -> impl DoubleEndedIterator<Item = (usize, &[Spot])> {
        let rows = self.rows.iter().map(Vec::as_slice).enumerate();
        rows.filter(|(_, spots)| spots.iter().any(|spot| spot.has_blinked))
    }

    /// What blinked in the row that has the most words.
    pub(super) fn sample(&self) -> String {
        let spots = self
            .blinking_rows()
            .rev()
            .max_by_key(|(_, spots)| letters(spots))
            .map(|(_, spots)| spots);
        let (text, _) = spelt(spots.unwrap_or_default(), SAMPLE_COLUMNS, true);
        Vec::from_iter(text.split(' ').filter(|word| !word.is_empty())).join(" ")
    }

    /// The first rows that have words in them. A border says little about which part of the screen it is.
    pub(super) fn excerpt(&self) -> Excerpt {
        let mut rows = Vec::from_iter(self.blinking_rows());
        rows.sort_by_key(|(_, spots)| letters(spots) == 0);
        let other_rows = rows.drain(rows.len().min(EXCERPT_ROWS)..).count();
        rows.sort_by_key(|(index, _)| *index);
        let rows = rows.into_iter().map(|(index, spots)| {
            let (text, marks) = spelt(spots, EXCERPT_COLUMNS, false);
            ((index + 1).to_string(), text, marks)
        });
        Excerpt { rows: rows.collect(), other_rows }
    }
}

/// The text of a row, as far as an excerpt has room for it.
pub(super) fn text_of(glyphs: &GlyphRow) -> String {
    spelt(&spots(glyphs.clone(), false), EXCERPT_COLUMNS, false).0
}

fn letters(spots: &[Spot]) -> usize {
    spots
        .iter()
        .filter(|spot| spot.has_blinked && spot.glyph.chars().any(char::is_alphanumeric))
        .count()
}

/// So many columns of a row, with its first blink cell among them, and a line of marks for below it.
fn spelt(spots: &[Spot], columns: u16, is_only_blinking: bool) -> (String, String) {
    let first = spots.iter().find(|spot| spot.has_blinked).map_or(0, |spot| spot.column);
    let start = if is_only_blinking { first } else { first.saturating_sub(columns / 2) };
    let (mut text, mut marks) = (String::new(), String::new());
    let shown = spots.iter().filter(|spot| (start..start + columns).contains(&spot.column));
    for Spot { glyph, has_blinked, .. } in shown {
        match is_only_blinking && !has_blinked {
            true => text.push(' '),
            // These marks would turn the rest of our own line around.
            false => {
                text.extend(glyph.to_string().chars().filter(
                    |mark| !matches!(mark, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'),
                ))
            }
        }
        marks += &(if *has_blinked { "^" } else { " " }).repeat(glyph.width().into());
    }
    (text.trim_end().into(), marks.trim_end().into())
}
