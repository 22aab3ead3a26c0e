//! What a program does to the user's history: erasing it, and filling it with copies.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::mem::take;
use std::time::Duration;

use glasstty::blinks::LineDigest;
use glasstty::screen::Row;

use super::advice::Fault;
use super::finding::{Finding, First};
use super::moment::{EXCERPT_ROWS, text_of, used_glyphs};
use super::recent::Recent;
use crate::report::svg::GlyphRow;
use crate::report::{HeapScreen, Timeline};

/// A line that has this many newer ones below it is forgotten, as many terminals would do.
const KEPT_LINES: usize = 10_000;
/// The rows of the history that are kept for showing.
const SHOWN_ROWS: usize = 16;
/// A redraw is over once the program has been quiet for this long.
const PAUSE: Duration = Duration::from_millis(100);
/// The first erase this soon after a key or a resize is one that the user has asked for.
const LONGEST_ANSWER: Duration = Duration::from_secs(1);
/// A program may erase the history once, as when it starts.
const FEWEST_ERASES: u64 = 2;

/// The latest lines of the history that have text. They are numbered from the start of the output.
#[derive(Debug, Default)]
struct Lines {
    digests: VecDeque<LineDigest>,
    first_number: u64,
    /// How often each digest occurs among the first `counted` of them. Output that never redraws counts none.
    counts: HashMap<LineDigest, u32>,
    counted: usize,
}

impl Lines {
    fn next_number(&self) -> u64 {
        self.first_number + self.digests.len() as u64
    }

    #[inline]
    fn push(&mut self, digest: LineDigest) {
        if self.digests.len() == KEPT_LINES
            && let Some(oldest) = self.digests.pop_front()
        {
            self.first_number += 1;
            if self.counted > 0 {
                self.uncount(oldest);
            }
        }
        self.digests.push_back(digest);
    }

    fn pop(&mut self) {
        if let Some(newest) = self.digests.pop_back().filter(|_| self.counted > self.digests.len())
        {
            self.uncount(newest);
        }
    }

    fn uncount(&mut self, digest: LineDigest) {
        self.counted -= 1;
        if let Entry::Occupied(mut count) = self.counts.entry(digest) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }

    fn clear(&mut self) {
        self.first_number = self.next_number();
        self.digests.clear();
        self.counts.clear();
        self.counted = 0;
    }

    /// Counts the lines before this number, and returns whether there are any.
    fn count_until(&mut self, number: u64) -> bool {
        let len = (number.saturating_sub(self.first_number) as usize).min(self.digests.len());
        for &digest in self.digests.range(self.counted.min(len)..len) {
            *self.counts.entry(digest).or_default() += 1;
        }
        self.counted = self.counted.max(len);
        self.counted > 0
    }
}

/// Output that draws again what may have scrolled off.
#[derive(Clone, Copy, Debug)]
struct Redraw {
    first: First,
    /// The number of the first line that it pushes into the history.
    first_line: u64,
    has_copied: bool,
}

/// A row of the history, kept for showing it.
#[derive(Clone, Debug)]
pub(super) struct ShownRow {
    pub(super) glyphs: GlyphRow,
    line: LineDigest,
    /// The most times that the history has held its line. It is zero unless this row is a copy.
    pub(super) copies: u32,
}

/// A finding about the history, and the rows that it shows.
#[derive(Clone, Debug)]
pub(super) struct Damage {
    pub(super) finding: Finding,
    pub(super) rows: Vec<ShownRow>,
}

/// Follows the rows that scroll off the screen, in bounded memory.
#[derive(Debug)]
pub(super) struct HistoryWatch {
    /// `None` without times.
    now: Option<Duration>,
    asked_at: Option<Duration>,
    lines: Lines,
    /// The line that has left in part, and how many of its rows have.
    line: LineDigest,
    line_rows: u64,
    /// The rows that have left since the last erase, and the first of them that have text.
    rows: u64,
    oldest: Vec<ShownRow>,
    redraw: Option<Redraw>,
    /// The rows from the first copy on.
    copied: Vec<ShownRow>,
    erases: Option<Damage>,
    copies: Option<Finding>,
    /// The rows that were lost or copied, over time.
    pub(super) timeline: Timeline,
}

impl HistoryWatch {
    pub(super) fn new() -> Self {
        Self {
            now: None,
            asked_at: None,
            lines: Lines::default(),
            line: LineDigest::default(),
            line_rows: 0,
            rows: 0,
            oldest: Vec::new(),
            redraw: None,
            copied: Vec::new(),
            erases: None,
            copies: None,
            timeline: Timeline::new(),
        }
    }

    pub(super) fn begin_read(&mut self, now: Duration, is_in_update: bool) {
        let last = self.now.replace(now).unwrap_or(now);
        if now.saturating_sub(last) >= PAUSE && !is_in_update {
            self.redraw = None;
        }
    }

    /// A key is pressed or the window is resized.
    pub(super) fn note_input(&mut self, now: Duration) {
        self.asked_at = Some(now);
        self.redraw = None;
    }

    pub(super) fn reset_counts(&mut self) {
        self.redraw = None;
        self.copied.clear();
        self.erases = None;
        self.copies = None;
        self.timeline = Timeline::new();
    }

    /// A resize may move lines between the screen and the history. So before it, all lines of the screen
    /// are added, and [after it](Self::end_resize), as many as it then shows are taken off again.
    pub(super) fn begin_resize(&mut self, screen: &HeapScreen) {
        for line in lines_of(screen, take(&mut self.line)) {
            self.lines.push(line);
            self.rows += 1;
        }
        self.line_rows = 0;
    }

    pub(super) fn end_resize(&mut self, screen: &HeapScreen) {
        for _ in lines_of(screen, LineDigest::default()) {
            self.lines.pop();
            self.rows = self.rows.saturating_sub(1);
        }
    }

    /// The program draws over rows that it has drawn before, after the sequence at `offset`.
    #[inline]
    pub(super) fn begin_redraw(&mut self, offset: u64) {
        let first_line = self.lines.next_number();
        if self.redraw.is_none_or(|redraw| redraw.first_line != first_line) {
            self.redraw =
                Some(Redraw { first: First::new(self.now, offset), first_line, has_copied: false });
        }
    }

    #[inline]
    pub(super) fn push(&mut self, row: &Row<'_>, goes_on: bool) {
        self.line.add(row, goes_on);
        self.line_rows += 1;
        self.rows += 1;
        let has_text = self.line != LineDigest::default();
        if self.oldest.len() < EXCERPT_ROWS && self.erases.is_none() && has_text {
            self.oldest.push(ShownRow { glyphs: used_glyphs(row), line: self.line, copies: 0 });
        }
        if let Some(redraw) = self.redraw
            && redraw.first_line > self.lines.first_number
        {
            self.look_for_copy(row, goes_on, redraw);
        }
        if !goes_on {
            if has_text {
                self.lines.push(take(&mut self.line));
            }
            self.line_rows = 0;
        }
    }

    #[inline(never)]
    fn look_for_copy(&mut self, row: &Row<'_>, goes_on: bool, redraw: Redraw) {
        let earlier = (self.lines.count_until(redraw.first_line) && !goes_on)
            .then(|| self.lines.counts.get(&self.line));
        let copies = earlier.flatten().map_or(0, |earlier| earlier + 1);
        if copies == 0 && !goes_on && self.copies.is_none() {
            return self.copied.clear();
        }
        if self.copied.len() < SHOWN_ROWS {
            self.copied.push(ShownRow { glyphs: used_glyphs(row), line: self.line, copies });
            // Only the last row of a line tells what the line is.
            for earlier in self.copied.iter_mut().rev().take(self.line_rows as usize) {
                earlier.line = self.line;
                earlier.copies = copies;
            }
        }
        if copies > 0 {
            let same = self.copied.iter_mut().filter(|row| row.line == self.line);
            same.for_each(|row| row.copies = row.copies.max(copies));
            let finding = self
                .copies
                .get_or_insert_with(|| Finding::new(Fault::DuplicatedHistory, redraw.first));
            finding.count += u64::from(!redraw.has_copied);
            *finding.history_rows.get_or_insert(0) += self.line_rows;
            self.timeline.add(redraw.first.position(), self.line_rows);
            self.redraw = Some(Redraw { has_copied: true, ..redraw });
        }
    }

    /// The sequence at `offset` erases the history.
    pub(super) fn erase(&mut self, offset: u64) {
        let (rows, oldest) = (take(&mut self.rows), take(&mut self.oldest));
        if rows == 0 {
            return;
        }
        self.lines.clear();
        self.line = LineDigest::default();
        self.line_rows = 0;
        let waited = self.now.zip(self.asked_at.take()).map(|(now, at)| now.saturating_sub(at));
        if waited.is_some_and(|waited| waited <= LONGEST_ANSWER) {
            return;
        }
        let first = First::new(self.now, offset);
        let new =
            || Damage { finding: Finding::new(Fault::ClearedScrollback, first), rows: oldest };
        let finding = &mut self.erases.get_or_insert_with(new).finding;
        finding.count += 1;
        *finding.history_rows.get_or_insert(0) += rows;
        if finding.count == FEWEST_ERASES {
            self.timeline
                .add(finding.first.position(), finding.history_rows.unwrap_or(rows) - rows);
        }
        if finding.count >= FEWEST_ERASES {
            self.timeline.add(first.position(), rows);
        }
    }

    pub(super) fn quote_from(&mut self, recent: &Recent) {
        let findings =
            self.erases.iter_mut().map(|damage| &mut damage.finding).chain(&mut self.copies);
        findings.for_each(|finding| finding.quote_from(recent, false));
    }

    pub(super) fn damages(&self) -> Vec<Damage> {
        let erases = self.erases.clone().filter(|damage| damage.finding.count >= FEWEST_ERASES);
        let copies =
            self.copies.clone().map(|finding| Damage { finding, rows: self.copied.clone() });
        erases.into_iter().chain(copies).map(Damage::with_excerpt).collect()
    }
}

impl Damage {
    /// Of copies, it shows each row once, with how often the history has held it.
    fn with_excerpt(mut self) -> Self {
        let is_erased = self.finding.fault == Fault::ClearedScrollback;
        let excerpt = &mut self.finding.excerpt.rows;
        for row in self.rows.iter().filter(|row| is_erased || row.copies > 0) {
            let (text, label) = (
                text_of(&row.glyphs),
                if is_erased { String::new() } else { format!("{}x", row.copies) },
            );
            if excerpt.len() < EXCERPT_ROWS
                && (is_erased || excerpt.iter().all(|(_, shown, _)| *shown != text))
            {
                excerpt.push((label, text, String::new()));
            }
        }
        let texts = || excerpt.iter().map(|(_, text, _)| text.trim());
        let with_words = texts().find(|text| text.contains(char::is_alphanumeric));
        self.finding.text = with_words.or(texts().next()).unwrap_or_default().into();
        self
    }
}

/// The lines of the normal buffer that have text, if it is shown. The first goes on from `line`.
fn lines_of(screen: &HeapScreen, mut line: LineDigest) -> Vec<LineDigest> {
    let (mut rows, mut lines) =
        (screen.rows().filter(|_| !screen.is_alternate()).peekable(), Vec::new());
    while let Some(row) = rows.next() {
        let goes_on = rows.peek().is_some_and(Row::is_continuation);
        line.add(&row, goes_on);
        if !goes_on && line != LineDigest::default() {
            lines.push(take(&mut line));
        }
    }
    lines
}
