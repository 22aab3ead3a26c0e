//! Notices a redraw that falls short of the start of its frame, because lines of that frame have wrapped.

use std::cell::Cell;

use glasstty::scanner::{Csi, Flow, Sink, Text};

/// A line editor may go back on a wrapped line once or twice for reasons of its own.
pub(super) const ALLOWED: u64 = 2;

/// What the sink that follows the cursor and the receiver that follows the screen tell each other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wraps {
    /// Whether text has wrapped since the cursor last went back.
    pub(super) has_wrapped: bool,
    /// Whether the redraws keep falling short, so that each leaves a copy of its first rows behind.
    pub(super) leaves_copies: bool,
}

/// A *frame* here is what a program prints between two times that it goes back, by a carriage return or a move up.
#[derive(Debug, Default)]
pub(super) struct Frames {
    /// The redraws that have fallen short, and how many of the latest all have.
    pub(super) short_redraws: u64,
    streak: u64,
    /// The line feeds in the frame, less the rows that the cursor has gone up after it.
    lines: i64,
    has_wrapped: bool,
    cursor: Cursor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Cursor {
    #[default]
    OnNewLine,
    AfterText,
    /// It has gone back to the start of a row that has text, which is no redraw if a line feed follows.
    Returned,
    MovedUp,
}

impl Frames {
    /// What has been printed so far is no frame.
    #[inline]
    pub(super) fn forget(&mut self, wraps: &Cell<Wraps>) {
        if self.has_wrapped || self.streak > 0 {
            *self = Self { short_redraws: self.short_redraws, ..Self::default() };
        }
        self.lines = 0;
        self.cursor = Cursor::OnNewLine;
        wraps.take();
    }

    /// The screen has printed each text before this sink is shown it, so the wraps are collected before the redraw's first.
    #[inline]
    fn go_back(&mut self, cursor: Cursor, wraps: &Cell<Wraps>) {
        self.cursor = cursor;
        self.has_wrapped |= wraps.get().has_wrapped;
        wraps.set(Wraps { has_wrapped: false, leaves_copies: self.streak >= ALLOWED });
    }

    #[inline(never)]
    fn begin_redraw(&mut self) {
        // A program that moves up by one row for each line has not reckoned with the wraps.
        let is_short = self.has_wrapped && self.lines == 0;
        self.short_redraws += u64::from(is_short);
        self.streak = if is_short { self.streak + 1 } else { 0 };
        self.has_wrapped = false;
        self.lines = 0;
    }
}

/// The sink for one call to the scanner.
pub(super) struct FramesSink<'a> {
    pub(super) frames: &'a mut Frames,
    pub(super) wraps: &'a Cell<Wraps>,
}

impl Sink for FramesSink<'_> {
    #[inline]
    fn text(&mut self, _: Text<'_>) -> Flow {
        if matches!(self.frames.cursor, Cursor::Returned | Cursor::MovedUp) {
            self.frames.begin_redraw();
        }
        self.frames.cursor = Cursor::AfterText;
        Flow::Continue
    }

    #[inline]
    fn control(&mut self, code: u8) -> Flow {
        let frames = &mut *self.frames;
        if code == b'\r' && frames.cursor == Cursor::AfterText {
            frames.go_back(Cursor::Returned, self.wraps);
        } else if code == b'\n' {
            // A frame may start with an empty line.
            if frames.cursor == Cursor::MovedUp {
                frames.begin_redraw();
            }
            frames.lines += 1;
            frames.cursor = Cursor::OnNewLine;
        }
        Flow::Continue
    }

    #[inline]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        let first = || csi.values().first().map_or(1, |&first| first.max(1));
        match csi.final_byte() {
            b'm' | b'K' => {}
            b'A' | b'F' => {
                self.frames.lines -= i64::from(first());
                self.frames.go_back(Cursor::MovedUp, self.wraps);
            }
            b'G' if first() == 1 && self.frames.cursor == Cursor::AfterText => {
                self.frames.go_back(Cursor::Returned, self.wraps);
            }
            b'B' | b'E' => self.frames.lines += i64::from(first()),
            b'H' | b'f' | b'd' => self.frames.forget(self.wraps),
            _ => {}
        }
        Flow::Continue
    }
}
