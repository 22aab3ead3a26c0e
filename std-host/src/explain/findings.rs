//! Adds up the blinks: by cause, by place and over time.

use std::fmt::Display;
use std::time::Duration;

use glasstty::blinks::{Blink, Cause};
use glasstty::screen::Size;
use serde::{Serialize, Serializer};

use super::advice::advice;
use super::moment::{Excerpt, First, Moment};
use super::recent::{Quote, Recent};
use crate::report::Timeline;

/// All the blinks of one cause.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    #[serde(serialize_with = "as_text")]
    pub(super) cause: Cause,
    pub(super) blinks: u64,
    pub(super) cells: u64,
    /// Counted from 1.
    pub(super) rows: Vec<u16>,
    /// `None` without times.
    pub(super) longest_ms: Option<u64>,
    pub(super) text: String,
    pub(super) first: First,
    pub(super) advice: &'static str,
    /// The rows of the blink with the most cells.
    #[serde(skip)]
    pub(super) excerpt: Excerpt,
    #[serde(skip)]
    pub(super) quote: Option<Quote>,
}

fn as_text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

#[derive(Debug)]
struct Tally {
    finding: Finding,
    has_blinked_in_row: Vec<bool>,
    most_cells: u32,
}

#[derive(Debug)]
pub(crate) struct Findings {
    pub(super) has_times: bool,
    tallies: Vec<Tally>,
    /// How often each place has blinked, row by row. It covers every size that the screen has had.
    pub(super) heat: Vec<Vec<u32>>,
    pub(super) worst: Option<Moment>,
    pub(super) timeline: Timeline,
}

impl Findings {
    pub(super) fn new(size: Size) -> Self {
        let mut findings = Self {
            has_times: false,
            tallies: Vec::new(),
            heat: Vec::new(),
            worst: None,
            timeline: Timeline::new(),
        };
        findings.resize(size);
        findings
    }

    pub(super) fn resize(&mut self, size: Size) {
        let columns = self.heat.first().map_or(0, Vec::len).max(size.columns.into());
        self.heat.resize(self.heat.len().max(size.rows.into()), Vec::new());
        self.heat.iter_mut().for_each(|row| row.resize(columns, 0));
    }

    /// What the blink counter shows each blink to. Without findings, blinks are only counted.
    pub(crate) fn receiver(mut findings: Option<&mut Self>) -> impl FnMut(&Blink<'_>) {
        move |blink| findings.iter_mut().for_each(|findings| findings.add(blink))
    }

    fn add(&mut self, blink: &Blink<'_>) {
        let millis = |time: Duration| {
            self.has_times.then(|| (time.as_micros() as u64).saturating_add(500) / 1000)
        };
        let first = First { ms: millis(blink.start()), offset: blink.offset() };
        let index = self.tallies.iter().position(|tally| tally.finding.cause == blink.cause());
        let index = index.unwrap_or_else(|| {
            self.tallies.push(Tally::new(blink.cause(), first));
            self.tallies.len() - 1
        });
        let Tally { finding, has_blinked_in_row, most_cells } = &mut self.tallies[index];
        finding.blinks += 1;
        finding.cells += u64::from(blink.cells());
        finding.longest_ms = finding.longest_ms.max(millis(blink.duration()));
        if first.offset < finding.first.offset {
            finding.first = first;
            finding.quote = None;
        }
        has_blinked_in_row.resize(self.heat.len(), false);
        for (row, columns) in blink.runs() {
            has_blinked_in_row[usize::from(row)] = true;
            let heat = &mut self.heat[usize::from(row)][columns.start.into()..columns.end.into()];
            heat.iter_mut().for_each(|count| *count = count.saturating_add(1));
        }
        self.timeline.add(first.ms.unwrap_or(first.offset), blink.cells().into());

        // Each look at the screen takes a while, so a blink must be clearly worse to get one.
        let is_worse = |score: u64, best: u64| score > best + best / 8;
        let is_largest = is_worse(blink.cells().into(), (*most_cells).into());
        let is_worst =
            self.worst.as_ref().is_none_or(|worst| is_worse(Moment::score(blink), worst.score));
        if is_largest || is_worst {
            let moment = Moment::of(blink, first);
            if is_largest {
                *most_cells = blink.cells();
                finding.excerpt = moment.excerpt();
                finding.text = moment.sample();
            }
            if is_worst {
                self.worst = Some(moment);
            }
        }
    }

    /// Takes the bytes around each first loss once they are all there.
    pub(super) fn quote_from(&mut self, recent: &Recent) {
        for Tally { finding, .. } in &mut self.tallies {
            if finding.quote.is_none() && recent.has_all_after(finding.first.offset) {
                finding.quote = recent.quote(finding.first.offset);
            }
        }
    }

    pub(super) fn sorted(&self, recent: &Recent) -> Vec<Finding> {
        let finished =
            self.tallies.iter().map(|Tally { finding, has_blinked_in_row, .. }| Finding {
                rows: (1..)
                    .zip(has_blinked_in_row)
                    .filter(|(_, has)| **has)
                    .map(|(row, _)| row)
                    .collect(),
                quote: finding.quote.clone().or_else(|| recent.quote(finding.first.offset)),
                ..finding.clone()
            });
        let mut findings = Vec::from_iter(finished);
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.cells));
        findings
    }
}

impl Tally {
    fn new(cause: Cause, first: First) -> Self {
        let finding = Finding {
            cause,
            blinks: 0,
            cells: 0,
            rows: Vec::new(),
            longest_ms: None,
            text: String::new(),
            first,
            advice: advice(cause),
            excerpt: Excerpt::default(),
            quote: None,
        };
        Self { finding, has_blinked_in_row: Vec::new(), most_cells: 0 }
    }
}
