//! The screen at the end of one blink, kept for showing it.

use std::time::Duration;

use glasstty::blinks::{Blink, Cause};
use glasstty::screen::{Glyph, Position};
use serde::Serialize;

const EXCERPT_ROWS: usize = 4;
const EXCERPT_COLUMNS: u16 = 96;
const SAMPLE_COLUMNS: u16 = 60;

#[derive(Debug)]
pub(super) struct Moment {
    pub(super) cause: Cause,
    pub(super) cells: u32,
    pub(super) first: First,
    pub(super) duration: Duration,
    pub(super) score: u64,
    pub(super) columns: u16,
    pub(super) rows: Vec<Vec<Spot>>,
}

/// The first loss that ended in a blink.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct First {
    pub(super) ms: Option<u64>,
    pub(super) offset: u64,
}

/// A glyph of the screen, and what had become of its place.
#[derive(Debug)]
pub(super) struct Spot {
    pub(super) column: u16,
    pub(super) glyph: Glyph,
    /// The character that the place had lost.
    pub(super) lost: Option<char>,
    pub(super) has_blinked: bool,
}

/// A few rows of a blink: each with its number from 1, its text, and a `^` under each blink cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Excerpt {
    pub(super) rows: Vec<(usize, String, String)>,
    pub(super) other_rows: usize,
}

impl Moment {
    /// A blink is the worse the more cells are away, and the longer. Even within one read they may
    /// be away for a frame of the display.
    pub(super) fn score(blink: &Blink<'_>) -> u64 {
        u64::from(blink.cells()) * (blink.duration().as_millis() as u64 + 16)
    }

    pub(super) fn of(blink: &Blink<'_>, first: First) -> Self {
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
        let (cause, cells, duration) = (blink.cause(), blink.cells(), blink.duration());
        Self { cause, cells, first, duration, score: Self::score(blink), columns, rows }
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
            (index + 1, text, marks)
        });
        Excerpt { rows: rows.collect(), other_rows }
    }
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
