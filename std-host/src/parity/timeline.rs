//! `timeline.svg`: the clears and the blink cells of both sides over time, on the same scales.

use std::fmt;

use super::commands::SIDES;
use super::comparison::Side;

/// The picture's measures, in pixels.
const LEFT: u64 = 16;
const PLOT_WIDTH: u64 = 768;
const WIDTH: u64 = 2 * LEFT + PLOT_WIDTH;
const PANEL_HEIGHT: u64 = 120;
const HEIGHT: u64 = 2 * PANEL_HEIGHT + 30;
const BAR_HEIGHT: u64 = 60;
const CLEAR_COLOUR: &str = "#b3261e";
const CELL_COLOUR: &str = "#e08a00";

pub(super) struct Picture<'a>(pub(super) [&'a Side; 2]);

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end_ms = self.0[0].capture.duration_ms.max(self.0[1].capture.duration_ms);
        let [(base, bar_ms), (fixed, _)] = self.0.map(|side| side.explanation.blinks.until(end_ms));
        let most_cells = base.iter().chain(&fixed).copied().max().unwrap_or(0);
        let pitch = PLOT_WIDTH as f64 / base.len() as f64;
        let left_of = |bar: usize| LEFT as f64 + bar as f64 * pitch;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="14">"#
        )?;
        writeln!(f, r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#)?;
        for (index, bars) in [&base, &fixed].into_iter().enumerate() {
            let (side, top) = (self.0[index], index as u64 * PANEL_HEIGHT);
            let (title, marks, floor) = (top + 24, top + 38, top + PANEL_HEIGHT - 4);
            writeln!(
                f,
                r#"<text x="{LEFT}" y="{title}"><tspan font-weight="bold">{}</tspan><tspan x="80" fill="{CLEAR_COLOUR}">▼ {} clears</tspan><tspan x="220" fill="{CELL_COLOUR}">▮ {} blink cells</tspan></text>"#,
                SIDES[index], side.metrics.full_screen_clears.total, side.blink_cells
            )?;
            for (bar, cells) in bars.iter().enumerate().filter(|(_, cells)| **cells > 0) {
                let height = (cells * BAR_HEIGHT).div_ceil(most_cells);
                let (x, y) = (left_of(bar), floor - height);
                writeln!(
                    f,
                    r#"<rect x="{x:.1}" y="{y}" width="{pitch:.1}" height="{height}" fill="{CELL_COLOUR}"/>"#
                )?;
            }
            let (clears, _) = side.explanation.clears.until(end_ms);
            for (bar, _) in clears.iter().enumerate().filter(|(_, clears)| **clears > 0) {
                let x = left_of(bar) + pitch / 2.0 - 4.0;
                writeln!(f, r#"<path d="M{x:.1} {marks}h8l-4 10z" fill="{CLEAR_COLOUR}"/>"#)?;
            }
            let length = (side.capture.duration_ms / bar_ms + 1) as f64 * pitch;
            writeln!(f, r#"<path d="M{LEFT} {floor}.5h{length:.1}" stroke="gray"/>"#)?;
        }
        let (y, middle, right) = (HEIGHT - 12, WIDTH / 2, WIDTH - LEFT);
        writeln!(f, r#"<g fill="dimgray" font-size="12"><text x="{LEFT}" y="{y}">0 ms</text>"#)?;
        writeln!(
            f,
            r#"<text x="{middle}" y="{y}" text-anchor="middle">the tallest bar is {most_cells} cells in {bar_ms} ms</text>"#
        )?;
        writeln!(f, r#"<text x="{right}" y="{y}" text-anchor="end">{end_ms} ms</text></g></svg>"#)
    }
}
