//! Clears and flicker cells over time, in fixed memory, and their picture.

use std::fmt;
use std::time::Duration;

use super::launch::SIDES;

const BUCKETS: usize = 128;
/// The picture's measures, in pixels.
const BUCKET_WIDTH: usize = 6;
const LEFT: usize = 16;
const WIDTH: usize = 2 * LEFT + BUCKETS * BUCKET_WIDTH;
const PANEL_HEIGHT: usize = 120;
const BAR_HEIGHT: u64 = 60;
const CLEAR_COLOUR: &str = "#b3261e";
const CELL_COLOUR: &str = "#e08a00";

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    clears: u64,
    cells: u64,
}

/// The buckets grow wider, a doubling at a time, as the capture goes on.
#[derive(Clone, Debug)]
pub(super) struct Timeline {
    bucket_ms: u64,
    buckets: Vec<Counts>,
    total: Counts,
    end_ms: u64,
}

impl Timeline {
    pub(super) fn new() -> Self {
        let buckets = vec![Counts::default(); BUCKETS];
        Self { bucket_ms: 1, buckets, total: Counts::default(), end_ms: 0 }
    }

    /// Takes the totals so far. That of the cells can fall, when a character is written over.
    pub(super) fn record(&mut self, time: Duration, clears: u64, cells: u64) {
        self.end_at(time.as_millis() as u64);
        let bucket = &mut self.buckets[(self.end_ms / self.bucket_ms) as usize];
        bucket.clears += clears - self.total.clears;
        bucket.cells = (bucket.cells + cells).saturating_sub(self.total.cells);
        self.total = Counts { clears, cells };
    }

    pub(super) fn end_at(&mut self, ms: u64) {
        self.end_ms = ms;
        self.reach(ms);
    }

    fn reach(&mut self, ms: u64) {
        while ms / self.bucket_ms >= BUCKETS as u64 {
            let merge = |pair: &[Counts]| Counts {
                clears: pair[0].clears + pair[1].clears,
                cells: pair[0].cells + pair[1].cells,
            };
            self.buckets = self.buckets.chunks(2).map(merge).collect();
            self.buckets.resize(BUCKETS, Counts::default());
            self.bucket_ms *= 2;
        }
    }
}

/// Displays as SVG: base above fixed, on the same scales.
pub(super) struct Picture<'a>(pub(super) [&'a Timeline; 2]);

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end_ms = self.0[0].end_ms.max(self.0[1].end_ms);
        let mut timelines = self.0.map(Timeline::clone);
        timelines.iter_mut().for_each(|timeline| timeline.reach(end_ms));
        let all = timelines.iter().flat_map(|timeline| &timeline.buckets);
        let most_cells = all.map(|bucket| bucket.cells).max().unwrap_or(0);
        let used = (end_ms / timelines[0].bucket_ms) as usize + 1;

        let height = 2 * PANEL_HEIGHT + 30;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="14">"#
        )?;
        writeln!(f, r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#)?;
        for (index, timeline) in timelines.iter().enumerate() {
            draw_panel(f, index, timeline, used, most_cells.max(1))?;
        }
        let (y, right, bucket_ms) = (height - 12, WIDTH - LEFT, timelines[0].bucket_ms);
        writeln!(f, r#"<g fill="dimgray" font-size="12"><text x="{LEFT}" y="{y}">0 ms</text>"#)?;
        writeln!(
            f,
            r#"<text x="{}" y="{y}" text-anchor="middle">the tallest bar is {most_cells} cells in {bucket_ms} ms</text>"#,
            WIDTH / 2
        )?;
        writeln!(f, r#"<text x="{right}" y="{y}" text-anchor="end">{end_ms} ms</text></g></svg>"#)
    }
}

fn draw_panel(
    f: &mut fmt::Formatter<'_>,
    index: usize,
    timeline: &Timeline,
    used: usize,
    most_cells: u64,
) -> fmt::Result {
    let (top, Counts { clears, cells }) = (index * PANEL_HEIGHT, timeline.total);
    let (title, marks, floor) = (top + 24, top + 38, (top + PANEL_HEIGHT) as u64 - 4);
    writeln!(
        f,
        r#"<text x="{LEFT}" y="{title}"><tspan font-weight="bold">{}</tspan><tspan x="80" fill="{CLEAR_COLOUR}">▼ {clears} clears</tspan><tspan x="220" fill="{CELL_COLOUR}">▮ {cells} flicker cells</tspan></text>"#,
        SIDES[index]
    )?;
    let step = (BUCKETS * BUCKET_WIDTH) as f64 / used as f64;
    for (index, bucket) in timeline.buckets.iter().enumerate() {
        let left = LEFT as f64 + index as f64 * step;
        if bucket.cells > 0 {
            let height = (bucket.cells * BAR_HEIGHT).div_ceil(most_cells);
            writeln!(
                f,
                r#"<rect x="{left:.1}" y="{}" width="{:.1}" height="{height}" fill="{CELL_COLOUR}"/>"#,
                floor - height,
                step - 1.0
            )?;
        }
        if bucket.clears > 0 {
            writeln!(
                f,
                r#"<path d="M{:.1} {marks}h8l-4 10z" fill="{CLEAR_COLOUR}"/>"#,
                left + step / 2.0 - 4.5
            )?;
        }
    }
    let length = (timeline.end_ms / timeline.bucket_ms + 1) as f64 * step;
    writeln!(f, r#"<path d="M{LEFT} {floor}.5h{length:.1}" stroke="gray"/>"#)
}
