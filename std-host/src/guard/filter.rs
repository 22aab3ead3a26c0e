//! Decides which output may be shown, and when.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::ops::Range;
use std::time::{Duration, Instant};

use glasstty::detect::{Detector, Evidence, Finding, Rules};
use glasstty::scanner::Scanner;

use crate::run::Undo;

/// The most that waits to be shown, and for how long, in case it becomes evidence.
const HOLD_BYTES: usize = 4096;
const HOLD_TIME: Duration = Duration::from_millis(100);
/// After this much silence, a program has said all that it has to say.
const DRAINED: Duration = Duration::from_millis(50);

pub(super) struct Filter<'a> {
    out: &'a mut dyn Write,
    scanner: Scanner,
    detector: Detector,
    finding: Option<Finding>,
    /// The output that has not been shown. The detector has yet to see it from `judged` on.
    held: Vec<u8>,
    judged: usize,
    shown: u64,
    /// The parts of the stream that are not to be shown, in order.
    hidden: VecDeque<Range<u64>>,
    held_since: Instant,
    last_output: Instant,
    undo: Undo,
}

impl<'a> Filter<'a> {
    pub(super) fn new(out: &'a mut dyn Write) -> Self {
        Self {
            out,
            scanner: Scanner::new(),
            detector: Detector::new(Rules::EXACT),
            finding: None,
            held: Vec::new(),
            judged: 0,
            shown: 0,
            hidden: VecDeque::new(),
            held_since: Instant::now(),
            last_output: Instant::now(),
            undo: Undo::new(),
        }
    }

    pub(super) fn finding(&self) -> Option<Finding> {
        self.finding
    }

    pub(super) fn receive(&mut self, output: &[u8]) {
        if self.held.is_empty() {
            self.held_since = Instant::now();
        }
        self.held.extend_from_slice(output);
    }

    /// Leaves out these parts of the stream, unless a part's start has been shown already.
    pub(super) fn hide(&mut self, parts: Vec<Range<u64>>) {
        self.hidden.extend(parts.into_iter().filter(|part| part.start >= self.shown));
    }

    /// Looks at what was received, and shows what is safe.
    pub(super) fn judge(&mut self, rules: Rules) -> io::Result<()> {
        self.detector.set_rules(rules);
        self.scanner.feed(&self.held[self.judged..], &mut self.detector);
        self.judged = self.held.len();
        self.finding = self.detector.finding();
        self.release(rules)?;
        self.last_output = Instant::now();
        Ok(())
    }

    /// Lets time pass.
    pub(super) fn tick(&mut self, rules: Rules) -> io::Result<()> {
        self.detector.set_rules(rules);
        if self.last_output.elapsed() >= DRAINED {
            self.finding = self.detector.finding_when_drained();
        }
        self.release(rules)
    }

    /// Shows the rest, or after a finding puts the terminal right.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        match self.finding {
            Some(_) => self.out.write_all(&self.undo.sequences()),
            None => self.show(self.held.len()),
        }?;
        self.out.flush()
    }

    fn release(&mut self, rules: Rules) -> io::Result<()> {
        // An unfinished sequence shows nothing, so it can wait for ever.
        if self.finding.is_none() && self.held_since.elapsed() >= HOLD_TIME {
            self.detector.set_rules(Rules::EXACT);
        }
        let mut safe = self.detector.undecided_from().saturating_sub(self.shown) as usize;
        let suspicion = self.detector.finding_when_drained().map(|finding| finding.evidence);
        self.detector.set_rules(rules);
        if suspicion == Some(Evidence::PagerPrompt) {
            safe = safe.min(memchr::memrchr(b'\n', &self.held).map_or(0, |index| index + 1));
        }
        if self.finding.is_none() {
            safe = safe.max(self.held.len().saturating_sub(HOLD_BYTES));
        }
        if safe > 0 { self.show(safe) } else { Ok(()) }
    }

    /// Passes on the first `len` bytes that are held, less the hidden ones.
    fn show(&mut self, len: usize) -> io::Result<()> {
        let (mut visible, mut from) = (Vec::new(), 0);
        while let Some(part) =
            self.hidden.front().filter(|part| part.start < self.shown + len as u64)
        {
            visible.extend_from_slice(&self.held[from..(part.start - self.shown) as usize]);
            from = (part.end - self.shown) as usize;
            self.hidden.pop_front();
        }
        let len = len.max(from);
        visible.extend_from_slice(&self.held[from..len]);
        self.held.drain(..len);
        self.judged -= len;
        self.shown += len as u64;
        self.held_since = Instant::now();
        self.undo.watch(&visible);
        self.out.write_all(&visible)?;
        self.out.flush()
    }
}
