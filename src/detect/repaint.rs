//! Looks for a screen clear with a scroll region or addressed rows near it, before or after.
//!
//! `top` addresses no row once its processes fill the screen. It paints line after line, erasing
//! the rest of each. So does coloured `grep`, but that leaves the cursor and the keypad alone.

use crate::scanner::Csi;

/// How near, in bytes between the starts of two sequences.
const REACH: u16 = 4096;
/// An age beyond the reach of anything that is itself within reach.
const LONG_AGO: u16 = 3 * REACH;
/// As many as the summary of `top` has.
const PAINTED_LINES: u8 = 5;

/// The entries of `ages` after those of the three rows.
const REGION: usize = 3;
const CLEAR: usize = 4;
/// The start of what led up to the clear.
const LEAD_UP: usize = 5;

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Repaint {
    /// Nothing has been printed or moved since a move to the top left.
    at_home: bool,
    pub(super) cursor_hidden: bool,
    pub(super) application_keypad: bool,
    /// The last erase in a line came after this line began.
    pub(super) line_erased: bool,
    painted_lines: u8,
    /// The last three different rows that were addressed, newest first.
    rows: [u16; 3],
    /// How many bytes before `now` each thing was last seen.
    ages: [u16; 6],
    now: u64,
}

impl Repaint {
    pub(super) const fn new() -> Self {
        Self {
            at_home: false,
            cursor_hidden: false,
            application_keypad: false,
            line_erased: false,
            painted_lines: 0,
            rows: [0; 3],
            ages: [LONG_AGO; 6],
            now: 0,
        }
    }

    #[inline]
    pub(super) fn leave_home(&mut self) {
        self.at_home = false;
    }

    /// Takes a sequence with no marker or intermediate, and says whether there is a repaint now.
    /// `follows_text` is whether its line has any.
    #[inline]
    pub(super) fn control_sequence(
        &mut self,
        csi: Csi<'_>,
        start: u64,
        follows_text: bool,
    ) -> bool {
        self.advance_to(start);
        let value = |index: usize| csi.values().get(index).copied().unwrap_or(0);
        let first = value(0);
        let second = value(1);
        let mut is_home = false;
        match csi.final_byte() {
            b'K' if follows_text => {
                let is_first = !core::mem::replace(&mut self.line_erased, true);
                let paints = is_first && (self.cursor_hidden || self.application_keypad);
                self.painted_lines += u8::from(paints && self.painted_lines < PAINTED_LINES);
            }
            b'J' if first == 2 || (first == 0 && self.at_home) => {
                self.ages[LEAD_UP] = self.lead_up();
                self.ages[CLEAR] = 0;
                self.painted_lines = 0;
            }
            b'r' if first > 0 && second > 0 => self.ages[REGION] = 0,
            letter @ (b'H' | b'f' | b'd') => {
                is_home = letter != b'd' && first | second <= 1;
                self.address(first.max(1));
            }
            _ => {}
        }
        self.at_home = is_home;
        let nearest = self.ages[REGION].min(self.ages[2]);
        self.ages[CLEAR] <= REACH
            && (nearest <= self.ages[CLEAR] + REACH || self.painted_lines == PAINTED_LINES)
    }

    /// Where the repaint that has just been found starts.
    pub(super) fn start(&self) -> u64 {
        self.now - u64::from(self.ages[LEAD_UP])
    }

    /// Where a repaint would start that a sequence at `next` shows to be one.
    pub(super) fn earliest_start(&self, next: u64) -> u64 {
        let mut then = self.clone();
        then.advance_to(next);
        let open = if then.ages[CLEAR] <= REACH { then.ages[LEAD_UP] } else { 0 };
        next - u64::from(then.lead_up().max(open))
    }

    fn advance_to(&mut self, offset: u64) {
        let passed =
            (offset - core::mem::replace(&mut self.now, offset)).min(LONG_AGO.into()) as u16;
        self.ages.iter_mut().for_each(|age| *age = LONG_AGO.min(*age + passed));
    }

    /// How long ago a clear that came now would have begun, with the move and the region before it.
    /// Both take the cursor to the top left, where a message would overwrite something.
    fn lead_up(&self) -> u16 {
        let if_near = |age| if age <= REACH { age } else { 0 };
        if_near(self.ages[REGION]).max(if self.at_home { if_near(self.ages[0]) } else { 0 })
    }

    fn address(&mut self, addressed: u16) {
        let (mut row, mut age) = (addressed, 0);
        for (kept_row, kept_age) in self.rows.iter_mut().zip(&mut self.ages) {
            row = core::mem::replace(kept_row, row);
            age = core::mem::replace(kept_age, age);
            if row == addressed {
                break;
            }
        }
    }
}
