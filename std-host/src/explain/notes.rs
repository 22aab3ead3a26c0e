//! Habits of a program that do harm, but are no finding.

use std::cell::Cell;
use std::mem::take;

use glasstty::scanner::{Csi, Escape, Flow, Sink, Text};
use glasstty::screen::Size;
use serde::Serialize;

use super::wrapping;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Note {
    pub(super) kind: &'static str,
    pub(super) count: u64,
    pub(super) advice: &'static str,
    #[serde(skip)]
    pub(super) story: &'static str,
}

#[derive(Clone, Copy)]
enum Habit {
    TallFrame,
    ClearedScrollback,
    FullClear,
    CursorHop,
    CursorStyle,
    OpenUpdate,
    LayoutJump,
    WrappedRedraw,
}

/// For each habit: how often a sound program may do it, its name, what it means, and the advice.
const NOTES: [(u64, &str, &str, &str); 8] = [
    (
        1,
        "tall-frame",
        "a frame is taller than the screen, so it cannot be redrawn in place",
        "Keep the part that changes shorter than the screen, and print finished lines once above it (in Ink, with <Static>).",
    ),
    (
        0,
        "cleared-scrollback",
        "the user's scrollback is erased, and a window that was scrolled back jumps",
        r"Leave out \e[3J and \ec.",
    ),
    (
        2,
        "full-clears",
        "the whole screen is cleared, which some terminals show as a flash or copy into the scrollback",
        r"Clear once at the start; after that go to the top with \e[H and write over the old frame.",
    ),
    (
        9,
        "cursor-hops",
        "the visible cursor jumps to another row to draw, and is seen there",
        r"Send \e[?25l before you draw, and \e[?25h when the cursor is back in its place.",
    ),
    (
        4,
        "cursor-style",
        "the cursor is given the style that it has, which restarts its blinking",
        r"Send \e[N q only when the style changes.",
    ),
    (
        0,
        "open-update",
        "a synchronized update is left open, which freezes the screen until the terminal gives up",
        r"Send \e[?2026l at the end of every frame, before the program waits or exits.",
    ),
    (
        1,
        "layout-jump",
        "text moves to another row and back between whole frames, because a line above it comes and goes",
        "Keep the height of the layout steady: leave an empty line in the place of one that is not shown.",
    ),
    (
        wrapping::ALLOWED,
        "wrapped-redraw",
        "a line is wider than the screen and wraps, so the redraw starts too low and leaves old rows behind",
        "Cut each line that you redraw to the width of the terminal, or move up by the rows that the lines have taken, not by their number.",
    ),
];

/// The habits that the counter of blinks tells of.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Told {
    pub(super) layout_jumps: u64,
    pub(super) updates_left_open: u64,
}

#[derive(Debug)]
pub(super) struct Habits {
    counts: [u64; NOTES.len()],
    rows: u64,
    is_cursor_visible: bool,
    /// The visible cursor has gone to another row, and nothing has been drawn since.
    has_hopped: bool,
    cursor_row: Option<u16>,
    cursor_style: Option<u16>,
    /// The line feeds since the program last went back to the start of its frame, if it has.
    frame_lines: Option<u64>,
    /// The rows that it has gone up since its last line feed.
    rows_up: u64,
    is_home: bool,
}

impl Habits {
    pub(super) fn new(size: Size) -> Self {
        Self {
            counts: [0; NOTES.len()],
            rows: size.rows.into(),
            is_cursor_visible: true,
            has_hopped: false,
            cursor_row: None,
            cursor_style: None,
            frame_lines: None,
            rows_up: 0,
            is_home: false,
        }
    }

    /// Output between two commands of a user is no frame.
    pub(super) fn note_key(&mut self) {
        self.frame_lines = None;
    }

    pub(super) fn reset_counts(&mut self) {
        self.counts.fill(0);
    }

    pub(super) fn resize(&mut self, size: Size) {
        self.rows = size.rows.into();
    }

    /// Three of the habits are counted elsewhere.
    pub(super) fn notes(&self, told: Told, wrapped_redraws: u64) -> Vec<Note> {
        let mut counts = self.counts;
        counts[Habit::LayoutJump as usize] = told.layout_jumps;
        counts[Habit::WrappedRedraw as usize] = wrapped_redraws;
        counts[Habit::OpenUpdate as usize] = told.updates_left_open;
        let notes = NOTES.into_iter().zip(counts).filter(|((allowed, ..), count)| count > allowed);
        notes.map(|((_, kind, story, advice), count)| Note { kind, count, advice, story }).collect()
    }

    fn count(&mut self, habit: Habit) {
        self.counts[habit as usize] += 1;
    }

    fn clear_screen(&mut self) {
        self.count(Habit::FullClear);
        self.begin_frame();
    }

    fn begin_frame(&mut self) {
        if self.frame_lines.replace(0).is_some_and(|lines| lines >= self.rows) {
            self.count(Habit::TallFrame);
        }
    }

    #[inline]
    fn go_to_row(&mut self, row: Option<u16>, is_in_update: bool) {
        let is_same =
            std::mem::replace(&mut self.cursor_row, row).is_some_and(|old| Some(old) == row);
        self.has_hopped |= !is_same && self.is_cursor_visible && !is_in_update;
    }

    #[inline(never)]
    fn other_sequence(&mut self, csi: Csi<'_>, was_home: bool, is_in_update: bool) {
        let first = csi.values().first().copied().unwrap_or(0);
        match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
            (None, [], b'A' | b'F') => {
                self.go_to_row(None, is_in_update);
                if self.rows_up == 0 {
                    self.frame_lines =
                        self.frame_lines.filter(|&lines| lines >= self.rows).or(Some(0));
                }
                self.rows_up += u64::from(first.max(1));
                // The cursor stops at the top, so the frame's first lines are out of reach.
                if self.rows_up >= self.rows {
                    self.begin_frame();
                }
            }
            (None, [], b'B' | b'E') => self.go_to_row(None, is_in_update),
            (None, [], b'd') => self.go_to_row(Some(first.max(1)), is_in_update),
            (None, [], b'J') if first == 2 || (first == 0 && was_home) => self.clear_screen(),
            (None, [], b'J') if first == 3 => self.count(Habit::ClearedScrollback),
            (None, [b' '], b'q') if self.cursor_style.replace(first) == Some(first) => {
                self.count(Habit::CursorStyle)
            }
            (Some(b'?'), [], set @ (b'h' | b'l')) if csi.values().contains(&25) => {
                self.is_cursor_visible = set == b'h';
            }
            _ => {}
        }
    }
}

/// The sink for one call to the scanner.
pub(super) struct HabitsSink<'a> {
    pub(super) habits: &'a mut Habits,
    /// The counter's receiver keeps this, as the screen begins and ends updates.
    pub(super) is_in_update: &'a Cell<bool>,
}

impl Sink for HabitsSink<'_> {
    #[inline]
    fn text(&mut self, _: Text<'_>) -> Flow {
        let habits = &mut *self.habits;
        habits.is_home = false;
        if habits.has_hopped {
            habits.has_hopped = false;
            habits.counts[Habit::CursorHop as usize] += u64::from(habits.is_cursor_visible);
        }
        Flow::Continue
    }

    #[inline]
    fn control(&mut self, code: u8) -> Flow {
        let habits = &mut *self.habits;
        if code == b'\n' {
            if take(&mut habits.rows_up) > 0 {
                habits.frame_lines = Some(0);
            }
            habits.frame_lines = habits.frame_lines.map(|lines| lines + 1);
            habits.cursor_row = None;
            habits.is_home = false;
        }
        Flow::Continue
    }

    #[inline(always)]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        let habits = &mut *self.habits;
        match csi.final_byte() {
            b'm' | b'K' | b'C' | b'X' => {}
            b'H' | b'f' => {
                let row = csi.values().first().map_or(1, |&row| row.max(1));
                habits.is_home = csi.values().iter().all(|&value| value <= 1);
                habits.go_to_row(Some(row), self.is_in_update.get());
                // A program that addresses its rows scrolls on purpose.
                if row > 1 {
                    habits.frame_lines = None;
                }
            }
            _ => {
                let was_home = take(&mut habits.is_home);
                habits.other_sequence(csi, was_home, self.is_in_update.get());
            }
        }
        Flow::Continue
    }

    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        let habits = &mut *self.habits;
        if (escape.intermediates(), escape.final_byte()) == (&[], b'c') {
            habits.clear_screen();
            habits.count(Habit::ClearedScrollback);
            habits.is_cursor_visible = true;
            habits.cursor_style = None;
        }
        Flow::Continue
    }
}
