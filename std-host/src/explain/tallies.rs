//! Adds up the blinks and the flashes: by cause, by place and over time.

use std::time::Duration;

use glasstty::blinks::{BlankedRow, Blink, FEWEST_FLASHES, Flash};
use glasstty::screen::Size;

use super::advice::Fault;
use super::finding::{Finding, First, millis};
use super::moment::{Blanked, Moment};
use super::recent::Recent;
use crate::report::Timeline;

/// Most blanked rows become no flash, and copying them takes a while. So they are copied only for this many
/// bursts at the start, and again after a flash that would have been shown with them.
const COPIED_BURSTS: u32 = 8;

#[derive(Clone, Debug)]
struct Tally {
    finding: Finding,
    has_row: Vec<bool>,
    /// The cells of the blink or the flash that the finding shows.
    most_cells: u32,
}

/// One blink or flash.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flicker {
    pub(super) fault: Fault,
    pub(super) cells: u32,
    pub(super) first: First,
    pub(super) duration: Duration,
}

impl Flicker {
    /// It is the worse the more cells are away, and the longer. Even within one read they may
    /// be away for a frame of the display.
    fn score(&self) -> u64 {
        u64::from(self.cells) * (millis(self.duration) + 16)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tallies {
    pub(super) has_times: bool,
    tallies: Vec<Tally>,
    /// How often each place has blinked, row by row. It covers every size that the screen has had.
    heat: Vec<Vec<u32>>,
    /// How often each row has flashed.
    flashes_of_rows: Vec<u32>,
    worst_blink: Option<Moment>,
    worst_flash: Option<Moment>,
    pub(super) timeline: Timeline,
    flashes: u64,
    /// The first flashes, which enter the timeline only once they count.
    early_flashes: Vec<Flicker>,
    /// The rows of the open flash, if they are being copied.
    blanked: Option<Vec<Blanked>>,
    bursts_to_copy: u32,
}

impl Tallies {
    pub(super) fn new(size: Size, has_times: bool) -> Self {
        let mut tallies = Self {
            has_times,
            tallies: Vec::new(),
            heat: Vec::new(),
            flashes_of_rows: Vec::new(),
            worst_blink: None,
            worst_flash: None,
            timeline: Timeline::new(),
            flashes: 0,
            early_flashes: Vec::new(),
            blanked: None,
            bursts_to_copy: COPIED_BURSTS,
        };
        tallies.resize(size);
        tallies
    }

    pub(super) fn resize(&mut self, size: Size) {
        let columns = self.heat.first().map_or(0, Vec::len).max(size.columns.into());
        self.heat.resize(self.heat.len().max(size.rows.into()), Vec::new());
        self.heat.iter_mut().for_each(|row| row.resize(columns, 0));
        self.flashes_of_rows.resize(self.heat.len(), 0);
    }

    pub(super) fn add_blink(&mut self, blink: &Blink<'_>) {
        let flicker = Flicker {
            fault: Fault::Blink(blink.cause()),
            cells: blink.cells(),
            first: First::new(self.has_times.then(|| blink.start()), blink.offset()),
            duration: blink.duration(),
        };
        let index = self.add(flicker);
        let tally = &mut self.tallies[index];
        tally.finding.blinks += 1;
        for (row, columns) in blink.runs() {
            tally.has_row[usize::from(row)] = true;
            let heat = &mut self.heat[usize::from(row)][columns.start.into()..columns.end.into()];
            heat.iter_mut().for_each(|count| *count += u32::from(*count < u32::MAX));
        }
        self.timeline.add(flicker.first.position(), flicker.cells.into());
        tally.keep_if_worse(&mut self.worst_blink, flicker, || Moment::of_blink(blink, flicker));
    }

    #[inline]
    pub(super) fn note_blanked(&mut self, row: &BlankedRow<'_>) {
        if row.is_first() {
            self.blanked = (self.bursts_to_copy > 0).then(Vec::new);
            self.bursts_to_copy = self.bursts_to_copy.saturating_sub(1);
        }
        self.blanked.iter_mut().for_each(|blanked| blanked.push(Blanked::of(row)));
    }

    pub(super) fn add_flash(&mut self, flash: &Flash<'_>) {
        let flicker = Flicker {
            fault: Fault::Flash(flash.cause()),
            cells: flash.cells(),
            first: First::new(self.has_times.then(|| flash.start()), flash.offset()),
            duration: flash.duration(),
        };
        let index = self.add(flicker);
        let tally = &mut self.tallies[index];
        for row in flash.blanked_rows().map(usize::from) {
            tally.has_row[row] = true;
            self.flashes_of_rows[row] = self.flashes_of_rows[row].saturating_add(1);
        }
        self.flashes += 1;
        self.early_flashes.push(flicker);
        if self.flashes >= FEWEST_FLASHES {
            for flicker in self.early_flashes.drain(..) {
                self.timeline.add(flicker.first.position(), flicker.cells.into());
            }
        }
        let worst = &mut self.worst_flash;
        if self.blanked.is_none() && tally.is_worse(worst, flicker) != [false; 2] {
            self.bursts_to_copy = COPIED_BURSTS;
        }
        match self.blanked.take() {
            Some(blanked) => {
                tally.keep_if_worse(worst, flicker, || Moment::of_flash(flash, flicker, &blanked))
            }
            // The rows as they have come back will do until a flash has been copied.
            None if tally.finding.count == 1 => {
                let moment = Moment::of_flash(flash, flicker, &[]);
                tally.show(&moment);
                worst.get_or_insert(moment);
            }
            None => {}
        }
    }

    /// Returns the index of the flicker's tally.
    fn add(&mut self, flicker: Flicker) -> usize {
        let index = self.tallies.iter().position(|tally| tally.finding.fault == flicker.fault);
        let index = index.unwrap_or_else(|| {
            let finding = Finding::new(flicker.fault, flicker.first);
            self.tallies.push(Tally { finding, has_row: Vec::new(), most_cells: 0 });
            self.tallies.len() - 1
        });
        let Tally { finding, has_row, .. } = &mut self.tallies[index];
        finding.count += 1;
        finding.cells += u64::from(flicker.cells);
        finding.longest_ms =
            finding.longest_ms.max(self.has_times.then(|| millis(flicker.duration)));
        if flicker.first.offset < finding.first.offset {
            finding.first = flicker.first;
            finding.quote = None;
        }
        has_row.resize(self.heat.len(), false);
        index
    }

    pub(super) fn quote_from(&mut self, recent: &Recent) {
        self.tallies.iter_mut().for_each(|tally| tally.finding.quote_from(recent, false));
    }

    fn do_flashes_count(&self) -> bool {
        self.flashes >= FEWEST_FLASHES
    }

    /// The most cells come first.
    pub(super) fn findings(&self) -> Vec<Finding> {
        let counts = |tally: &&Tally| {
            self.do_flashes_count() || !matches!(tally.finding.fault, Fault::Flash(_))
        };
        let finished =
            self.tallies.iter().filter(counts).map(|Tally { finding, has_row, .. }| {
                let rows = (1..).zip(has_row).filter(|(_, has)| **has).map(|(row, _)| row);
                Finding { rows: rows.collect(), ..finding.clone() }
            });
        let mut findings = Vec::from_iter(finished);
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.cells));
        findings
    }

    pub(super) fn worst(&self) -> Option<&Moment> {
        let flash = self.worst_flash.as_ref().filter(|_| self.do_flashes_count());
        flash.into_iter().chain(&self.worst_blink).max_by_key(|moment| moment.flicker.score())
    }

    /// How often each place has blinked or has been in a row that flashed.
    pub(super) fn heat(&self) -> Vec<Vec<u32>> {
        let row = |(blinks, &flashes): (&Vec<u32>, &u32)| {
            let flashes = if self.do_flashes_count() { flashes } else { 0 };
            Vec::from_iter(blinks.iter().map(|count| count.saturating_add(flashes)))
        };
        self.heat.iter().zip(&self.flashes_of_rows).map(row).collect()
    }
}

impl Tally {
    /// Whether `flicker` is larger than what this finding shows, and whether it is worse than the `worst`. Copying
    /// the screen takes a while, so a later flicker replaces an earlier one only if it is an eighth larger.
    fn is_worse(&self, worst: &Option<Moment>, flicker: Flicker) -> [bool; 2] {
        let is_more = |score: u64, best: u64| score > best + best / 8;
        [
            is_more(flicker.cells.into(), self.most_cells.into()),
            worst.as_ref().is_none_or(|worst| is_more(flicker.score(), worst.flicker.score())),
        ]
    }

    fn keep_if_worse(
        &mut self,
        worst: &mut Option<Moment>,
        flicker: Flicker,
        look: impl FnOnce() -> Moment,
    ) {
        let [is_largest, is_worst] = self.is_worse(worst, flicker);
        if is_largest || is_worst {
            let moment = look();
            if is_largest {
                self.most_cells = flicker.cells;
                self.show(&moment);
            }
            if is_worst {
                *worst = Some(moment);
            }
        }
    }

    fn show(&mut self, moment: &Moment) {
        self.finding.excerpt = moment.excerpt();
        self.finding.text = moment.sample();
    }
}
