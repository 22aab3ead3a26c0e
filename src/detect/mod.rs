//! A sink that tells from a command's output that it is taking over the terminal, for hosts that
//! can only show lines.
//!
//! ```
//! use glasstty::detect::{self, Detector, Evidence, Rules};
//! use glasstty::scanner::Scanner;
//!
//! let (mut scanner, mut detector) = (Scanner::new(), Detector::new(Rules::EXACT));
//! scanner.feed(b"Opening\r\n\x1b[?10", &mut detector);
//! assert_eq!((detector.finding(), detector.undecided_from()), (None, 9));
//! scanner.feed(b"49h", &mut detector);
//!
//! let finding = detector.finding().unwrap();
//! assert_eq!((finding.evidence, finding.offset), (Evidence::AlternateScreen, 9));
//! assert_eq!(detect::suggestion(["vim", "-R", "a.txt"]).unwrap().to_string(), "cat a.txt");
//! ```

mod advice;
mod pager;
mod repaint;
mod words;

pub use advice::{message, suggestion};

use core::fmt;

use crate::scanner::{Csi, Discard, Escape, Flow, Sink, StringEnd, StringStart, Text};
use pager::Pager;
use repaint::Repaint;

/// What counts as evidence, besides the alternate screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rules {
    /// [`Evidence::Repaint`].
    pub repaint: bool,
    /// [`Evidence::PagerPrompt`].
    pub pager_prompt: bool,
    /// Under `TERM=screen`, pagers mark their prompt with SGR 3, which is otherwise italic.
    pub italic_is_standout: bool,
}

impl Rules {
    /// Only the alternate screen.
    pub const EXACT: Self = Self { repaint: false, pager_prompt: false, italic_is_standout: false };
    /// Also the heuristics, for output under any `TERM`.
    pub const HEURISTIC: Self =
        Self { repaint: true, pager_prompt: true, italic_is_standout: true };
}

/// How a full-screen program shows itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Evidence {
    /// Private mode 47, 1047 or 1049 was set or reset.
    AlternateScreen,
    /// Within 4 KiB of a screen clear came a scroll region or three absolutely addressed rows; or,
    /// with the cursor hidden or the keypad taken, five lines of text whose rest was erased.
    Repaint,
    /// After 15 or more lines, or after `(END)` in standout, the output ends in a lone `:` or in standout text.
    PagerPrompt,
}

impl Evidence {
    /// `alternate-screen`, `repaint` or `pager-prompt`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::AlternateScreen => "alternate-screen",
            Self::Repaint => "repaint",
            Self::PagerPrompt => "pager-prompt",
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Evidence, and its place in the stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Finding {
    /// The rule that matched.
    pub evidence: Evidence,
    /// The bytes that came before the mode sequence; or before the clear, and any scroll region and
    /// move to the top left that led up to it. For a pager's prompt, all the bytes so far.
    pub offset: u64,
}

/// Watches for evidence, and keeps the first. It never pauses the scanner.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Detector {
    // The flags come first, because a Cortex-M0 reaches only 32 bytes in one instruction.
    rules: Rules,
    evidence: Option<Evidence>,
    in_sequence: bool,
    pager: Pager,
    repaint: Repaint,
    /// The bytes before the scanner's current call.
    read_start: u64,
    sequence_start: u64,
    evidence_start: u64,
}

impl Detector {
    /// A detector at the start of a stream.
    pub const fn new(rules: Rules) -> Self {
        Self {
            rules,
            evidence: None,
            in_sequence: false,
            pager: Pager::new(),
            read_start: 0,
            sequence_start: 0,
            evidence_start: 0,
            repaint: Repaint::new(),
        }
    }

    /// Changes the rules from here on, as when the program enters or leaves raw mode.
    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
    }

    /// The first evidence so far, a pager's prompt aside.
    pub fn finding(&self) -> Option<Finding> {
        self.evidence.map(|evidence| Finding { evidence, offset: self.evidence_start })
    }

    /// The first evidence so far, or else a pager's prompt. Ask when the program has nothing more
    /// to say for now: the middle of ordinary output can look like a prompt.
    pub fn finding_when_drained(&self) -> Option<Finding> {
        let waits = self.rules.pager_prompt && self.pager.is_prompt(self.rules.italic_is_standout);
        let prompt = Finding { evidence: Evidence::PagerPrompt, offset: self.read_start };
        self.finding().or(waits.then_some(prompt))
    }

    /// The bytes that can be shown now. Those after them may yet turn out to be evidence: an
    /// unfinished sequence, or a recent clear or scroll region with what followed it.
    pub fn undecided_from(&self) -> u64 {
        let whole = if self.in_sequence { self.sequence_start } else { self.read_start };
        let undecided = if self.rules.repaint { self.repaint.earliest_start(whole) } else { whole };
        self.finding().map_or(undecided, |finding| finding.offset)
    }

    #[inline]
    fn found(&mut self, evidence: Evidence, offset: u64) {
        if self.evidence.is_none() {
            self.evidence = Some(evidence);
            self.evidence_start = offset;
        }
    }

    /// Ends a sequence that is no part of a prompt or a clear.
    fn other_sequence(&mut self) -> Flow {
        self.in_sequence = false;
        self.repaint.leave_home();
        self.pager.interrupt();
        Flow::Continue
    }
}

impl Sink for Detector {
    #[inline]
    fn text(&mut self, text: Text<'_>) -> Flow {
        self.in_sequence = false;
        self.repaint.leave_home();
        self.pager.text(text.as_str());
        Flow::Continue
    }

    #[inline]
    fn control(&mut self, code: u8) -> Flow {
        // CAN and SUB cancel a sequence, and other controls act in the middle of one.
        self.in_sequence &= code | 2 != 0x1A;
        // NUL is padding, which terminfo's vt100 puts between the two halves of a clear.
        if code != 0 {
            self.repaint.leave_home();
        }
        self.repaint.line_erased &= code != b'\n';
        self.pager.control(code);
        Flow::Continue
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        self.in_sequence = false;
        let start = self.sequence_start;
        match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
            (None, [], b'm') => self.pager.select_graphic_rendition(csi),
            (None, [], letter) => {
                if self.repaint.control_sequence(csi, start, self.pager.line_has_text())
                    && self.rules.repaint
                {
                    self.found(Evidence::Repaint, self.repaint.start());
                }
                if letter != b'K' {
                    self.pager.interrupt();
                }
            }
            (Some(b'?'), [], letter @ (b'h' | b'l')) => {
                for mode in csi.values() {
                    match mode {
                        25 => self.repaint.cursor_hidden = letter == b'l',
                        47 | 1047 | 1049 => self.found(Evidence::AlternateScreen, start),
                        _ => {}
                    }
                }
                return self.other_sequence();
            }
            _ => return self.other_sequence(),
        }
        Flow::Continue
    }

    #[inline]
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        self.in_sequence = false;
        // terminfo's way to end standout often chooses a character set too.
        if !escape.intermediates().is_empty() {
            return Flow::Continue;
        } else if let mode @ (b'=' | b'>') = escape.final_byte() {
            self.repaint.application_keypad = mode == b'=';
        }
        self.other_sequence()
    }

    #[inline]
    fn string_start(&mut self, _: StringStart<'_>) -> Flow {
        self.other_sequence()
    }

    #[inline]
    fn string_end(&mut self, end: StringEnd) -> Flow {
        // An ESC that aborts a string has begun the next sequence.
        self.in_sequence &= end == StringEnd::Aborted;
        Flow::Continue
    }

    #[inline]
    fn discarded(&mut self, why: Discard) -> Flow {
        self.in_sequence &= why == Discard::Aborted;
        Flow::Continue
    }

    #[inline]
    fn escape_byte(&mut self, index: usize) {
        self.in_sequence = true;
        self.sequence_start = self.read_start + index as u64;
    }

    #[inline]
    fn consumed(&mut self, bytes: usize) {
        self.read_start += bytes as u64;
    }
}
