//! What is remembered about one place.

use super::{Cause, LONGEST_BLINK};
use crate::screen::{Cell, Row, marks};

/// The words of a place.
pub(super) type Words = [u32; 4];
const LOST: usize = 0;
/// While it remembers: the clock at the loss. Afterwards: the number of the settling that ended that.
const TIME: usize = 1;
/// The low bits of the loss's offset in the stream.
const OFFSET: usize = 2;
/// What it showed when the screen last came to rest.
const RESTED: usize = 3;

/// An identity is a character, or zero for none. With marks it is a hash that has this bit, and
/// the right half of a wide character has the next.
const HASHED: u32 = 1 << 21;
const RIGHT_HALF: u32 = 1 << 22;
const IDENTITY: u32 = (1 << 23) - 1;
const CAUSE_SHIFT: u32 = 24;
const HAS_BLINKED: u32 = 1 << 30;
const REMEMBERS: u32 = 1 << 31;

/// How and when places lose their characters.
#[derive(Clone, Copy)]
pub(super) struct Loss {
    pub(super) cause: Cause,
    pub(super) clock: u32,
    pub(super) offset: u32,
}

pub(super) trait Place {
    fn remembers(&self) -> bool;
    fn lost(&self) -> u32;
    fn cause(&self) -> usize;
    fn offset(&self) -> u32;
    /// In nanoseconds.
    fn age(&self, clock: u32) -> u32;
    fn rested(&self) -> u32;
    fn was_settled_in(&self, settling: u32) -> bool;
    fn has_blinked_in(&self, settling: u32, cause: Cause) -> bool;

    fn lose(&mut self, identity: u32, loss: Loss);
    fn forget(&mut self);
    fn settle(&mut self, settling: u32, has_blinked: bool);
    fn rest(&mut self, identity: u32);

    #[inline]
    fn is_too_old(&self, clock: u32) -> bool {
        self.age(clock) > LONGEST_BLINK.subsec_nanos()
    }
}

impl Place for Words {
    #[inline]
    fn remembers(&self) -> bool {
        self[LOST] & REMEMBERS != 0
    }

    #[inline]
    fn lost(&self) -> u32 {
        self[LOST] & IDENTITY
    }

    #[inline]
    fn cause(&self) -> usize {
        (self[LOST] >> CAUSE_SHIFT & 7) as usize
    }

    #[inline]
    fn offset(&self) -> u32 {
        self[OFFSET]
    }

    #[inline]
    fn age(&self, clock: u32) -> u32 {
        clock.wrapping_sub(self[TIME])
    }

    #[inline]
    fn rested(&self) -> u32 {
        self[RESTED]
    }

    #[inline]
    fn was_settled_in(&self, settling: u32) -> bool {
        !self.remembers() && self[LOST] != 0 && self[TIME] == settling
    }

    #[inline]
    fn has_blinked_in(&self, settling: u32, cause: Cause) -> bool {
        self[LOST] & !IDENTITY == HAS_BLINKED | (cause as u32) << CAUSE_SHIFT
            && self[TIME] == settling
    }

    #[inline]
    fn lose(&mut self, identity: u32, Loss { cause, clock, offset }: Loss) {
        self[LOST] = identity | (cause as u32) << CAUSE_SHIFT | REMEMBERS;
        (self[TIME], self[OFFSET]) = (clock, offset);
    }

    #[inline]
    fn forget(&mut self) {
        self[LOST] = 0;
    }

    #[inline]
    fn settle(&mut self, settling: u32, has_blinked: bool) {
        self[LOST] = self[LOST] & !REMEMBERS | (u32::from(has_blinked) * HAS_BLINKED);
        self[TIME] = settling;
    }

    #[inline]
    fn rest(&mut self, identity: u32) {
        self[RESTED] = identity;
    }
}

/// The identity of `cell`, which is in this column of the row.
#[inline(always)]
pub(super) fn identity(row: &Row<'_>, column: usize, cell: &Cell) -> u32 {
    let content = cell.content();
    if content.has_marks() | content.is_right_half() {
        return rare_identity(row, column);
    }
    if content.code() > ' '.into() { content.code() } else { 0 }
}

#[inline(always)]
pub(super) fn is_blank(cell: &Cell) -> bool {
    cell.content().is_none() | (cell.content() == b' '.into())
}

#[inline(never)]
fn rare_identity(row: &Row<'_>, column: usize) -> u32 {
    let is_right_half = row.cells[column].content().is_right_half();
    let cell = row.cells[column.saturating_sub(is_right_half.into())];
    let mix = |hash: u32, character: char| (hash ^ u32::from(character)).wrapping_mul(0x0100_0193);
    let whole = match cell.content().has_marks() {
        true => marks::glyph(row.pool, cell).chars().fold(0, mix) % HASHED | HASHED,
        false => cell.content().code(),
    };
    whole | (u32::from(is_right_half) * RIGHT_HALF)
}

/// The character of an identity: U+FFFD for one with marks, and `None` for a right half.
pub(super) fn character(identity: u32) -> Option<char> {
    let character = char::from_u32(identity).unwrap_or(char::REPLACEMENT_CHARACTER);
    (identity & RIGHT_HALF == 0).then_some(character)
}
