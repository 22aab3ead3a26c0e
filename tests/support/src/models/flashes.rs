//! The rule for flashes, done naively. The model of blinks tells it of each row that it sees go blank.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use glasstty::blinks::Cause;

/// For each row, the columns that show a character or a background colour.
pub type Ink = Vec<BTreeSet<u16>>;

/// A flash: its cause, its rows, its cells, its start, its duration and its offset.
pub type FoundFlash = (Cause, Vec<u16>, u32, Duration, Duration, u64);

pub struct Blanked {
    pub cause: Cause,
    pub cells: usize,
    pub offset: u64,
    /// Where the space is that has covered the last ink.
    pub space: Option<u16>,
}

struct Row {
    blanked: Blanked,
    since: Duration,
    /// `None` while it is blank.
    away: Option<Duration>,
}

struct Open {
    began: Duration,
    rows: BTreeMap<u16, Row>,
    inked: Option<usize>,
    is_burst_over: bool,
    is_asked_for: bool,
    has_blink: bool,
}

impl Open {
    fn blank_rows(&self) -> usize {
        self.rows.values().filter(|row| row.away.is_none()).count()
    }

    fn is_most(&self, rows: usize) -> bool {
        rows >= 3 && self.inked.is_some_and(|inked| rows > inked / 2)
    }
}

#[derive(Default)]
pub struct Flashes {
    /// `None` without times.
    now: Option<Duration>,
    asked_at: Option<Duration>,
    open: Option<Open>,
    pub found: Vec<FoundFlash>,
}

impl Flashes {
    fn now(&self) -> Duration {
        self.now.unwrap_or_default()
    }

    pub fn begin_read(&mut self, now: Duration) {
        let is_after_pause = now - self.now() >= Duration::from_millis(10);
        self.now = Some(now);
        let Some(open) = &mut self.open else { return };
        open.is_burst_over |= is_after_pause;
        if (open.is_burst_over && open.blank_rows() == 0)
            || now - open.began > Duration::from_millis(1500)
        {
            self.close();
        }
    }

    pub fn note_input(&mut self, now: Duration) {
        self.close();
        self.asked_at = Some(now);
    }

    pub fn note_blink(&mut self) {
        self.open.iter_mut().for_each(|open| open.has_blink = true);
    }

    /// `ink` is the screen at that moment.
    pub fn blank(&mut self, row: u16, blanked: Blanked, ink: &Ink) {
        let now = self.now();
        self.look_at(row, blanked.space.or(ink[usize::from(row)].first().copied()));
        if let Some(open) = &self.open {
            let is_brief = self.now.is_some() && now - open.began < Duration::from_millis(100);
            let is_new_flash = match open.rows.get(&row) {
                None => open.is_burst_over,
                Some(Row { away: Some(_), .. }) if open.is_burst_over || !is_brief => true,
                Some(_) => return,
            };
            if is_new_flash {
                self.look(ink);
                if self.open.as_ref().is_some_and(|open| open.is_most(open.blank_rows())) {
                    return;
                }
                self.close();
            }
        }
        let open = self.open.get_or_insert(Open {
            began: now,
            rows: BTreeMap::new(),
            inked: None,
            is_burst_over: false,
            is_asked_for: self.asked_at.is_some_and(|at| now - at <= Duration::from_secs(1)),
            has_blink: false,
        });
        open.rows.insert(row, Row { blanked, since: now, away: None });
    }

    pub fn count_inked_rows(&mut self, ink: &Ink) {
        if let Some(open) = self.open.as_mut().filter(|open| open.rows.len() >= 3) {
            let is_blank = |row: &u16| open.rows.get(row).is_some_and(|row| row.away.is_none());
            let had_ink =
                (0..).zip(ink).filter(|(row, columns)| is_blank(row) || !columns.is_empty());
            open.inked = open.inked.or(Some(had_ink.count()));
        }
    }

    pub fn look(&mut self, ink: &Ink) {
        (0..).zip(ink).for_each(|(row, columns)| self.look_at(row, columns.first().copied()));
    }

    fn look_at(&mut self, index: u16, first_ink: Option<u16>) {
        let now = self.now();
        let row = self.open.as_mut().and_then(|open| open.rows.get_mut(&index));
        let (Some(row @ Row { away: None, .. }), Some(first_ink)) = (row, first_ink) else {
            return;
        };
        let is_indented = row.blanked.space.is_some_and(|space| first_ink > space);
        match is_indented && now - row.since < Duration::from_millis(10) {
            true => self.withdraw(index),
            false => row.away = Some(now - row.since),
        }
    }

    pub fn withdraw(&mut self, index: u16) {
        self.open
            .iter_mut()
            .for_each(|open| open.rows.retain(|&at, row| at != index || row.away.is_some()));
    }

    pub fn close(&mut self) {
        let Some(open) = self.open.take() else { return };
        let is_broad = open.is_most(open.rows.len() - open.blank_rows());
        let counts = |Row { blanked, away, .. }: &Row| {
            let is_quick =
                *away <= Some(Duration::from_millis(100)) && blanked.cause != Cause::SplitUpdate;
            away.is_some() && (is_broad || (is_quick && blanked.cells >= 3))
        };
        let (indices, rows): (Vec<u16>, Vec<&Row>) =
            open.rows.iter().filter(|(_, row)| counts(row)).unzip();
        let Some(first) = rows.iter().map(|row| &row.blanked).min_by_key(|blanked| blanked.offset)
        else {
            return;
        };
        if open.is_asked_for {
            self.asked_at = None;
        } else if !open.has_blink {
            let cells = rows.iter().map(|row| row.blanked.cells as u32).sum();
            let longest = rows.iter().filter_map(|row| row.away).max().unwrap();
            self.found.push((first.cause, indices, cells, open.began, longest, first.offset));
        }
    }
}
