//! The findings as an SVG document: where the screen flickers, what that looks like, and when.

use std::fmt::{self, Write};
use std::ops::Range;

use super::advice::Fault;
use super::diagnostic::counted;
use super::history::Damage;
use super::moment::{Moment, PlainGlyphs, Spot};
use super::tallies::{Flicker, Tallies};
use crate::report::svg::{self, GlyphRow, HEIGHT, WIDTH};
use crate::report::{HeapScreen, Timeline};

const MARGIN: u32 = 16;
const GAP: u32 = 12;
const LINE: u32 = 22;
const NARROWEST: u32 = 720;
const TIMELINE_HEIGHT: u32 = 56;
/// Frames of up to so many rows stand above each other at their full size. Taller ones stand side by side.
const STACKED_ROWS: usize = 5;
const LABEL_WIDTH: u32 = 80;
const FEWEST_COLUMNS: u16 = 30;
const PAGE: &str = "#23262e";
const INK: &str = "#e8eaf0";
const FAINT: &str = "#a9afbd";
const HEAT: &str = "#ff4d3d";

pub(crate) struct Picture<'a> {
    pub(super) tallies: Tallies,
    pub(super) damages: Vec<Damage>,
    /// The rows that the history has lost or has got again.
    pub(super) history_timeline: Timeline,
    /// It gives the colours, and is shown if there is no finding.
    pub(super) screen: &'a HeapScreen,
    /// Where the timeline ends: in milliseconds, or without times in bytes.
    pub(super) end: u64,
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heat = self.tallies.heat();
        let columns = heat.first().map_or(0, Vec::len) as u32;
        let mut page = Page {
            body: String::new(),
            top: MARGIN,
            width: (columns * WIDTH).max(NARROWEST),
            screen: self.screen,
        };
        if let Some(worst) = self.tallies.worst() {
            Self::heat_map(&mut page, &heat, worst)?;
            frames(&mut page, worst)?;
            self.timeline(&mut page, &self.tallies.timeline, "cell")?;
        } else if self.damages.is_empty() {
            page.heading("No text blinks, and no other flicker was found", "the last screen")?;
            let rows = Vec::from_iter(self.screen.rows().map(|row| row.glyphs().collect()));
            let used = self.screen.to_string().lines().count().max(1);
            page.top += page.frame([MARGIN, columns * WIDTH], columns, &rows[..used], "")?;
        }
        if !self.damages.is_empty() {
            page.top += if page.body.is_empty() { 0 } else { GAP };
            self.damages.iter().try_for_each(|damage| history(&mut page, damage, columns))?;
            self.timeline(&mut page, &self.history_timeline, "row")?;
        }
        let (width, height) = (page.width + 2 * MARGIN, page.top + MARGIN);
        svg::open(f, width, height)?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="{PAGE}"/>"#)?;
        writeln!(f, "{}</svg>", page.body)
    }
}

impl Picture<'_> {
    fn heat_map(page: &mut Page<'_>, heat: &[Vec<u32>], worst: &Moment) -> fmt::Result {
        let most = heat.iter().flatten().copied().max().unwrap_or(1);
        page.heading(
            "Where it flickers",
            &format!("the deepest red has been away {}", counted(most.into(), "time")),
        )?;
        let mut overlay = String::new();
        for (row, counts) in (0..).zip(heat) {
            let mut column = 0;
            for run in counts.chunk_by(u32::eq) {
                let (left, top, width) = (column * WIDTH, row * HEIGHT, run.len() as u32 * WIDTH);
                if run[0] > 0 {
                    let opacity = 0.2 + 0.45 * f64::from(run[0]) / f64::from(most);
                    writeln!(
                        overlay,
                        r#"<rect x="{left}" y="{top}" width="{width}" height="{HEIGHT}" fill="{HEAT}" opacity="{opacity:.2}"/>"#
                    )?;
                }
                column += run.len() as u32;
            }
        }
        let is_used = |row: usize| {
            heat[row].iter().any(|&count| count > 0)
                || worst.rows.get(row).is_some_and(|spots| !spots.is_empty())
        };
        let used = (0..heat.len()).rfind(|&row| is_used(row)).map_or(1, |last| last + 1);
        // The rows of a flash are from before it and the others from after it, so together they were never a screen.
        let mut rows =
            worst.after.clone().unwrap_or_else(|| glyphs(worst, 0..worst.rows.len(), |_| true));
        rows.resize(used, Vec::new());
        let columns = heat[0].len() as u32;
        page.top += page.frame([MARGIN, columns * WIDTH], columns, &rows, &overlay)? + GAP;
        Ok(())
    }

    /// `unit` is what the timeline counts.
    fn timeline(&self, page: &mut Page<'_>, timeline: &Timeline, unit: &str) -> fmt::Result {
        let (bars, step) = timeline.until(self.end);
        let amount = |amount: u64| match (self.tallies.has_times, amount) {
            (true, 1000..) => format!("{:.1} s", amount as f64 / 1000.0),
            (true, _) => format!("{amount} ms"),
            (false, _) => counted(amount, "byte"),
        };
        let most = bars.iter().copied().max().unwrap_or(0).max(1);
        page.heading(
            "When",
            &format!("the tallest bar is {} in {}", counted(most, unit), amount(step)),
        )?;
        let (pitch, bottom) =
            (f64::from(page.width) / bars.len() as f64, page.top + TIMELINE_HEIGHT);
        for (index, &cells) in bars.iter().enumerate().filter(|(_, cells)| **cells > 0) {
            let height = (cells as f64 / most as f64 * f64::from(TIMELINE_HEIGHT)).max(1.0);
            let (left, top) =
                (f64::from(MARGIN) + index as f64 * pitch, f64::from(bottom) - height);
            writeln!(
                page.body,
                r#"<rect x="{left:.1}" y="{top:.1}" width="{pitch:.1}" height="{height:.1}" fill="{HEAT}"/>"#
            )?;
        }
        writeln!(
            page.body,
            r#"<rect x="{MARGIN}" y="{bottom}" width="{}" height="1" fill="{FAINT}"/>"#,
            page.width
        )?;
        page.top = bottom + 4;
        for (quarter, anchor) in (0..).zip(["start", "middle", "middle", "middle", "end"]) {
            let left = MARGIN + (page.width - 1) * quarter / 4;
            writeln!(
                page.body,
                r#"<rect x="{left}" y="{bottom}" width="1" height="5" fill="{FAINT}"/>"#
            )?;
            page.label(
                left,
                anchor,
                &amount(step.saturating_mul(bars.len() as u64) / 4 * u64::from(quarter)),
            )?;
        }
        page.top += LINE - 4;
        Ok(())
    }
}

fn frames(page: &mut Page<'_>, worst: &Moment) -> fmt::Result {
    let Flicker { fault, cells, first: start, duration } = worst.flicker;
    page.heading(&format!("The worst {}", fault.kind()), &fault.story())?;
    let mut blinking = worst.blinking_rows().map(|(index, _)| index);
    let first = blinking.next().unwrap_or(0);
    let rows = first..blinking.next_back().unwrap_or(first) + 1;
    let (start, away) = match (start.ms, duration.as_millis()) {
        (None, _) => (format!("byte {}", start.offset), String::new()),
        (Some(ms), 0) => (format!("{:.3} s", ms as f64 / 1000.0), " for under 1 ms".into()),
        (Some(ms), away) => (format!("{:.3} s", ms as f64 / 1000.0), format!(" for {away} ms")),
    };
    let frames = [
        (format!("1. Before {start}"), before(worst, rows.clone())),
        (format!("2. Blank{away}"), glyphs(worst, rows.clone(), |spot| spot.lost.is_none())),
        match &worst.after {
            Some(after) => ("3. After".into(), after[rows.clone()].to_vec()),
            None => (
                format!("3. After: {} back", counted(cells.into(), "cell")),
                glyphs(worst, rows.clone(), |_| true),
            ),
        },
    ];
    // Empty columns at the right would only make the rest smaller.
    let all_rows = frames.iter().flat_map(|(_, glyphs)| glyphs);
    let used = all_rows.filter_map(|glyphs| glyphs.last()).map(|(column, _)| column + 2).max();
    let (columns, top) =
        (u32::from(used.unwrap_or(0).max(FEWEST_COLUMNS).min(worst.columns)), page.top);
    let third = (page.width - 2 * GAP) / 3;
    for (index, (label, glyphs)) in (0..).zip(frames) {
        let mut place = [MARGIN, columns * WIDTH];
        if rows.len() > STACKED_ROWS {
            page.top = top;
            place = [MARGIN + index * (third + GAP), third.min(columns * WIDTH)];
        }
        page.label(place[0], "start", &label)?;
        page.top += LINE;
        page.top += page.frame(place, columns, &glyphs, "")? + GAP / 2;
    }
    page.top += GAP / 2;
    Ok(())
}

/// Some rows of the history. Those that were erased or are copies are red.
fn history(page: &mut Page<'_>, damage: &Damage, columns: u32) -> fmt::Result {
    let Damage { finding, rows } = damage;
    let is_erased = finding.fault == Fault::ClearedScrollback;
    let (title, legend) = match is_erased {
        true => ("The scrollback is erased", "Its first rows before the first erase"),
        false => (
            "The scrollback fills with copies",
            "Its rows from the first copy on. The red ones were there already.",
        ),
    };
    page.heading(title, &finding.extent())?;
    if rows.is_empty() {
        return Ok(());
    }
    page.label(MARGIN, "start", legend)?;
    page.top += LINE;
    let (width, mut overlay) = (columns * WIDTH, String::new());
    for (top, _) in
        (0..).step_by(HEIGHT as usize).zip(rows).filter(|(_, row)| is_erased || row.copies > 0)
    {
        writeln!(
            overlay,
            r#"<rect y="{top}" width="{width}" height="{HEIGHT}" fill="{HEAT}" opacity="0.35"/>"#
        )?;
    }
    // The labels stand beside the rows, which shrink if they would leave no room for them.
    let (top, shown_width) = (page.top, width.min(page.width - LABEL_WIDTH));
    let glyphs = Vec::from_iter(rows.iter().map(|row| row.glyphs.clone()));
    let height = page.frame([MARGIN, shown_width], columns, &glyphs, &overlay)?;
    for (index, row) in (0..).zip(rows).filter(|(_, row)| row.copies > 0) {
        page.top = (top + index * height / rows.len() as u32).saturating_sub(2);
        page.label(MARGIN + shown_width + GAP / 2, "start", &format!("{} times", row.copies))?;
    }
    page.top = top + height + GAP;
    Ok(())
}

fn glyphs(moment: &Moment, rows: Range<usize>, is_shown: impl Fn(&Spot) -> bool) -> Vec<GlyphRow> {
    let row = |spots: &Vec<Spot>| {
        spots
            .iter()
            .filter(|spot| is_shown(spot))
            .map(|spot| (spot.column, spot.glyph.clone()))
            .collect()
    };
    moment.rows[rows].iter().map(row).collect()
}

/// Only the characters are remembered, so one that has not come back is drawn without its style.
fn before(moment: &Moment, rows: Range<usize>) -> Vec<GlyphRow> {
    let mut plain = PlainGlyphs::new();
    let mut glyph_of =
        |spot: &Spot| match spot.lost.filter(|&lost| spot.glyph.chars().next() != Some(lost)) {
            Some(lost) => plain.of(lost),
            None => Some(spot.glyph.clone()),
        };
    let row = |spots: &Vec<Spot>| {
        spots.iter().filter_map(|spot| Some((spot.column, glyph_of(spot)?))).collect()
    };
    moment.rows[rows].iter().map(row).collect()
}

/// The document so far. None of its own words come from the screen, so they need no escaping.
struct Page<'a> {
    body: String,
    top: u32,
    width: u32,
    screen: &'a HeapScreen,
}

impl Page<'_> {
    fn heading(&mut self, title: &str, remark: &str) -> fmt::Result {
        let baseline = self.top + 14;
        self.top += LINE + 2;
        writeln!(
            self.body,
            r#"<text x="{MARGIN}" y="{baseline}" font-family="sans-serif" fill="{INK}"><tspan font-weight="bold">{title}:</tspan> {remark}</text>"#
        )
    }

    fn label(&mut self, left: u32, anchor: &str, text: &str) -> fmt::Result {
        let baseline = self.top + 15;
        writeln!(
            self.body,
            r#"<text x="{left}" y="{baseline}" font-family="sans-serif" font-size="13" text-anchor="{anchor}" fill="{FAINT}">{text}</text>"#
        )
    }

    /// Draws rows of a screen at this left edge and in this width, and returns their height.
    fn frame(
        &mut self,
        [left, width]: [u32; 2],
        columns: u32,
        rows: &[GlyphRow],
        overlay: &str,
    ) -> Result<u32, fmt::Error> {
        let (full_width, full_height) = (columns * WIDTH, rows.len() as u32 * HEIGHT);
        let height = (u64::from(full_height) * u64::from(width) / u64::from(full_width)) as u32;
        let rendering = if width < full_width { "auto" } else { "crispEdges" };
        writeln!(
            self.body,
            r#"<svg x="{left}" y="{}" width="{width}" height="{height}" viewBox="0 0 {full_width} {full_height}" shape-rendering="{rendering}">"#,
            self.top
        )?;
        svg::draw_rows(&mut self.body, rows, full_width, self.screen)?;
        writeln!(self.body, "{overlay}</svg>")?;
        Ok(height)
    }
}
