//! The rule for flashes. A cell has *ink* if it shows a character or a background colour.
//!
//! 1. A row that loses the last of its ink is *blanked*, and joins the open flash or opens one.
//! 2. The blank rows are *looked at* before anything can take ink from them, at either end of an update
//!    and after each read. One that has ink then has got it again.
//! 3. The flash is *closed* and judged when nothing more can join it, or when the next one opens.

use core::ops::Range;
use core::time::Duration;

use super::PAUSE;
use super::answer::LONGEST_WAIT;
use super::cause::Cause;
use super::flash::{
    BlankedRow, FEWEST_CELLS, FEWEST_ROWS, Flash, LONGEST_FLASH, LONGEST_ROW_FLASH, OpenFlash,
    Phase, RESTED_INK, RowInk, SCRATCH,
};
use super::memory::Memory;
use super::place::{LONGEST_BLINK, Loss, events, is_character};
use super::sets::{RowSet, run_from};
use crate::screen::{GridCell, Row, Shown};

/// How a row is blanked.
#[derive(Clone, Copy)]
pub(super) enum Blanking {
    /// An erase is about to take its ink, of which so many cells are characters.
    Erase { characters: u32 },
    /// Spaces are about to cover its ink, which ends in this column.
    Spaces { last_column: usize },
    /// It scrolls away, or is blank already. It had so many inked cells.
    Other { cells: u32 },
}

/// Blanking.
impl Memory<'_> {
    /// The places must have been settled, and must remember the characters that the row loses.
    #[inline(never)]
    pub(super) fn blank(&mut self, rows: &impl Shown, index: usize, how: Blanking, mut loss: Loss) {
        let (cells, last_column) = match how {
            Blanking::Erase { characters } => (self.ink_taken(rows, index, characters), 0),
            Blanking::Spaces { last_column } => {
                let (cells, first) = self.earlier_ink(index, loss);
                loss.offset = first;
                (cells.max(1), last_column)
            }
            Blanking::Other { cells } => (cells, 0),
        };
        // However the spaces are cut into pieces, the last of them covers only the last ink.
        let first_ink = match how {
            Blanking::Spaces { last_column } => Some(last_column),
            _ => self.is_waiting(index).then(|| first_ink(&rows.row_at(index))).flatten(),
        };
        self.look_at(index, first_ink);
        if !self.join_flash(rows, index, how) {
            return;
        }
        let Some(flash) = &mut self.ledger.flash else { return };
        let is_first = flash.rows.0 == 0;
        flash.rows.add(index);
        flash.waiting_rows.add(index);
        flash.blanked += 1;
        flash.waiting += 1;
        RowInk(&mut self.inks[index]).blank(loss, cells, last_column);
        self.receive.row_blanked(&BlankedRow {
            index,
            is_first,
            erased: matches!(how, Blanking::Erase { .. }).then(|| rows.row_at(index)),
            // A scroll loses nothing, so any losses of the row are those of an earlier picture.
            set: if loss.cause == Cause::Scroll as u8 { &[] } else { self.sets.row(index) },
            places: self.places.row(index),
            rested: self.rested.row(index),
        });
    }

    /// Opens a flash for a row that is blanked, unless the open one will do. Returns whether the row joins it.
    fn join_flash(&mut self, rows: &impl Shown, index: usize, how: Blanking) -> bool {
        let (now, phase) = (self.ledger.now, RowInk(&self.inks[index]).phase());
        if let Some(flash) = self.ledger.flash {
            if !flash.is_burst_over && phase == Phase::Absent {
                return true;
            }
            // Output that never pauses would otherwise be one flash, however often it blanks a row.
            let is_brief = self.ledger.has_times && now - flash.began < LONGEST_ROW_FLASH;
            if phase == Phase::Blank || (!flash.is_burst_over && is_brief) {
                return false;
            }
            self.look(rows);
            // A spinner on a screen that has been cleared must not hide that it is blank.
            if self.ledger.flash.is_some_and(|flash| flash.is_most(flash.waiting)) {
                return false;
            }
            self.close_flash(rows, matches!(how, Blanking::Spaces { .. }).then_some(index));
        }
        let is_asked_for =
            self.ledger.asked_at.is_some_and(|at| now.saturating_sub(at) <= LONGEST_WAIT);
        self.ledger.flash = Some(OpenFlash {
            began: now,
            rows: RowSet(0),
            blanked: 0,
            waiting_rows: RowSet(0),
            waiting: 0,
            inked: None,
            is_burst_over: false,
            is_asked_for,
            has_blink: false,
        });
        true
    }

    /// Call it after each act that blanks rows. Most flashes are of one row, and never need this count.
    #[inline]
    pub(super) fn count_inked_rows(&mut self, rows: &impl Shown) {
        if let Some(flash) = &mut self.ledger.flash
            && flash.inked.is_none()
            && flash.blanked >= FEWEST_ROWS
        {
            let had_ink = |(index, words): &(usize, _)| {
                RowInk(*words).phase() == Phase::Blank || has_ink(&rows.row_at(*index))
            };
            flash.inked = Some(self.inks.iter().enumerate().filter(had_ink).count() as u32);
        }
    }

    /// How much ink a row has had whose cells are about to go. If so many `characters` among them are enough
    /// for a flash, colours are not counted.
    fn ink_taken(&mut self, rows: &impl Shown, index: usize, characters: u32) -> u32 {
        if characters >= FEWEST_CELLS {
            return characters;
        }
        let row = rows.row_at(index);
        let now = row.cells.iter().filter(|cell| is_inked(&row, cell)).count() as u32;
        now.max(self.earlier_ink(index, self.loss(Cause::Spaces, self.horizon)).0)
    }

    /// How much ink a row had that may have lost it bit by bit: at the last rest, or else the characters
    /// that it has lost in this burst. With that comes the offset of the first of those losses, or that of `last`.
    pub(super) fn earlier_ink(&mut self, index: usize, last: Loss) -> (u32, u32) {
        // No loss is older than a blink may be.
        let burst = (self.ledger.now - self.ledger.burst_began).min(LONGEST_BLINK).subsec_nanos();
        let (mut lost, mut bytes_ago, mut end) = (0, 0, 0);
        while let Some(run) = run_from(self.sets.get(index), end) {
            end = run.end;
            for (place, len) in events(&self.places.get(index)[run]) {
                if place.age(last.clock) <= burst {
                    lost += len;
                    bytes_ago = last.offset.wrapping_sub(place.offset()).max(bytes_ago);
                }
            }
        }
        let rested = &self.rested.row(index)[..self.rested_lens[index] as usize];
        let characters = rested.iter().filter(|&&identity| is_character(identity)).count() as u32;
        (
            lost.max(characters).max(self.inks[index][RESTED_INK]),
            last.offset.wrapping_sub(bytes_ago),
        )
    }

    /// Among the rows of `area`, those that are `leaving` are about to go, and blank ones will come. If no
    /// ink is left in the area then, it is blanked as a whole, with the rows that have left it since the last rest.
    /// Returns whether that is so.
    #[inline]
    pub(super) fn blank_if_emptied(
        &mut self,
        rows: &impl Shown,
        area: Range<usize>,
        leaving: Range<usize>,
        loss: Loss,
    ) -> bool {
        let is_inked = |index: usize| has_ink(&rows.row_at(index));
        let mut staying = (leaving.end..area.end).chain((area.start..leaving.start).rev());
        if !leaving.clone().any(is_inked) || staying.any(is_inked) {
            return false;
        }
        self.settle(rows);
        for index in area {
            if is_inked(index) || self.inks[index][RESTED_INK] > 0 {
                let cells = self.ink_taken(rows, index, 0);
                self.blank(rows, index, Blanking::Other { cells }, loss);
            }
        }
        true
    }

    /// A function that may blank any row is about to take so many characters from this one.
    pub(super) fn note_ink_before_rewrite(
        &mut self,
        rows: &impl Shown,
        index: usize,
        characters: u32,
    ) {
        let is_inked = characters > 0 || has_ink(&rows.row_at(index));
        self.inks[index][SCRATCH] =
            if is_inked { self.ink_taken(rows, index, characters) } else { 0 };
    }

    pub(super) fn blank_rewritten_rows(&mut self, rows: &impl Shown, loss: Loss) {
        for index in 0..self.height() {
            let cells = self.inks[index][SCRATCH];
            if cells > 0 && !has_ink(&rows.row_at(index)) {
                self.blank(rows, index, Blanking::Other { cells }, loss);
            }
        }
        self.count_inked_rows(rows);
    }
}

/// Looking, and closing.
impl Memory<'_> {
    #[inline]
    pub(super) fn has_waiting_rows(&self) -> bool {
        self.ledger.flash.as_ref().is_some_and(|flash| flash.waiting > 0)
    }

    #[inline]
    pub(super) fn is_waiting(&self, index: usize) -> bool {
        RowInk(&self.inks[index]).phase() == Phase::Blank
    }

    #[inline]
    pub(super) fn look(&mut self, rows: &impl Shown) {
        if self.has_waiting_rows() {
            self.look_at_waiting_rows(rows);
        }
    }

    #[inline(never)]
    fn look_at_waiting_rows(&mut self, rows: &impl Shown) {
        let Some(flash) = &self.ledger.flash else { return };
        let mut left = RowSet(0);
        for index in flash.waiting_rows.rows(self.height()) {
            if self.is_waiting(index) {
                match first_ink(&rows.row_at(index)) {
                    None => left.add(index),
                    ink => self.look_at(index, ink),
                }
            }
        }
        self.ledger.flash.iter_mut().for_each(|flash| flash.waiting_rows = left);
    }

    /// The row's ink starts in this column, if it has any.
    fn look_at(&mut self, index: usize, first_ink: Option<usize>) {
        let clock = self.ledger.clock();
        let (Some(column), true) = (first_ink, self.is_waiting(index)) else { return };
        let mut row = RowInk(&mut self.inks[index]);
        // Text that is indented further than the old text covers all of that before its first word.
        if row.cause() == Cause::Spaces && column > row.last_column() && row.age(clock) < PAUSE {
            return self.withdraw(index);
        }
        row.ink_again(clock);
        self.ledger.flash.iter_mut().for_each(|flash| flash.waiting -= 1);
    }

    /// A blank row turns out to be no part of a flash.
    pub(super) fn withdraw(&mut self, index: usize) {
        if let (true, Some(flash)) = (self.is_waiting(index), &mut self.ledger.flash) {
            flash.blanked -= 1;
            flash.waiting -= 1;
            RowInk(&mut self.inks[index]).leave();
        }
    }

    /// A read comes at `now`, perhaps after a pause.
    pub(super) fn age_flash(&mut self, rows: &impl Shown, now: Duration, is_after_pause: bool) {
        let Some(flash) = &mut self.ledger.flash else { return };
        flash.is_burst_over |= is_after_pause;
        if (flash.is_burst_over && flash.waiting == 0) || now - flash.began > LONGEST_FLASH {
            self.close_flash(rows, None);
        }
    }

    /// The rows that are still blank are forgotten. `covered` is the row that spaces are blanking now, if there is one.
    #[inline(never)]
    pub(super) fn close_flash(&mut self, rows: &impl Shown, covered: Option<usize>) {
        let Some(open) = self.ledger.flash.take() else { return };
        // A blink needs no judging, except to see whether it was the answer to a key.
        if (!open.has_blink || open.is_asked_for)
            && let Some(verdict) = open.judge(self.inks, self.horizon)
        {
            if open.is_asked_for {
                self.ledger.asked_at = None;
            } else {
                self.ledger.flashes += 1;
                self.ledger.flash_cells += u64::from(verdict.cells);
                let covered = covered.map(|index| BlankedRow {
                    index,
                    is_first: true,
                    erased: None,
                    set: self.sets.get(index),
                    places: self.places.get(index),
                    rested: self.rested.get(index),
                });
                self.receive.flash(&Flash { open, verdict, inks: self.inks, rows, covered });
            }
        }
        open.rows.rows(self.height()).for_each(|index| RowInk(&mut self.inks[index]).leave());
    }
}

/// `cell` is one of the row's.
#[inline]
fn is_inked(row: &Row<'_>, cell: &GridCell) -> bool {
    cell.shows_character() || cell.style().get(row.pool).colors_blanks()
}

#[inline]
fn first_ink(row: &Row<'_>) -> Option<usize> {
    row.cells.iter().position(|cell| is_inked(row, cell))
}

#[inline]
pub(super) fn has_ink(row: &Row<'_>) -> bool {
    let is_inked = |cell| is_inked(row, cell);
    row.cells.last().is_some_and(is_inked) || row.cells.iter().any(is_inked)
}

/// The inked cells of a row, as far as it matters for a flash.
#[inline]
pub(super) fn few_inked(row: &Row<'_>) -> u32 {
    row.cells.iter().filter(|cell| is_inked(row, cell)).take(FEWEST_CELLS as usize).count() as u32
}

/// Whether a row has ink before a column. A wide character that the column cuts does not count, since it goes whole.
#[inline]
pub(super) fn has_ink_before(row: &Row<'_>, column: usize) -> bool {
    let Some(cell) = row.cells.get(column) else { return has_ink(row) };
    row.cells[..column - usize::from(cell.content().is_right_half())]
        .iter()
        .rev()
        .any(|cell| is_inked(row, cell))
}

/// If clearing these columns takes all the ink of a row that has some, the column in which it takes the last.
#[inline]
pub(super) fn last_ink_within(row: &Row<'_>, columns: Range<usize>) -> Option<usize> {
    let cells = row.cells;
    if columns.start >= cells.len() || columns.is_empty() || has_ink_before(row, columns.start) {
        return None;
    }
    let last = cells.iter().rposition(|cell| is_inked(row, cell))?;
    let last = (last - usize::from(cells[last].content().is_right_half())).max(columns.start);
    (last < columns.end).then_some(last)
}
