//! What is remembered about one place: the character that it has lost, and how, when and where in the stream.

use core::ops::Deref;
use core::time::Duration;

use super::cause::Cause;
use crate::screen::{Cell, Content, GridCell, Row, marks};

/// Text that is away for longer has not blinked.
pub(super) const LONGEST_BLINK: Duration = Duration::from_millis(500);

/// The words of a place. They mean something only while it remembers a loss.
const LOST: usize = 0;
/// The clock at the loss; after a blink, the number of the settling that found it.
const TIME: usize = 1;
/// The low bits of the loss's offset in the stream.
const OFFSET: usize = 2;

/// An *identity* is the word of a cell's content. For a character with marks it is a hash that has
/// this bit, and a right half is the left one with a bit of its own.
const HASHED: u32 = 1 << 21;
const RIGHT_HALF: u32 = 1 << 23;
const IDENTITY: u32 = (1 << 24) - 1;
const CAUSE_SHIFT: u32 = 24;
const HAS_BLINKED: u32 = 1 << 30;

/// How and when places lose their characters.
#[derive(Clone, Copy)]
pub(super) struct Loss {
    /// The number of a [`Cause`], or [`MOVED`](super::cause::MOVED).
    pub(super) cause: u8,
    pub(super) clock: u32,
    pub(super) offset: u32,
}

impl Loss {
    /// The loss by a space so many bytes further on.
    #[inline]
    pub(super) fn later(self, bytes: usize) -> Self {
        Self { offset: self.offset.wrapping_add(bytes as u32), ..self }
    }
}

/// A view of a place's words, or of mutable ones.
pub(super) struct Place<W>(pub(super) W);

/// What a blink can read of the memory of all places.
#[derive(Clone, Copy)]
pub(super) struct Places<'a> {
    pub(super) sets: &'a [u32],
    pub(super) places: &'a [[u32; 3]],
    pub(super) columns: usize,
    pub(super) height: usize,
}

impl<W: Deref<Target = [u32; 3]>> Place<W> {
    #[inline]
    pub(super) fn lost(&self) -> u32 {
        self.0[LOST] & IDENTITY
    }

    #[inline]
    pub(super) fn cause(&self) -> usize {
        (self.0[LOST] >> CAUSE_SHIFT & 7) as usize
    }

    #[inline]
    pub(super) fn offset(&self) -> u32 {
        self.0[OFFSET]
    }

    /// In nanoseconds.
    #[inline]
    pub(super) fn age(&self, clock: u32) -> u32 {
        clock.wrapping_sub(self.0[TIME])
    }

    #[inline]
    pub(super) fn is_too_old(&self, clock: u32) -> bool {
        self.age(clock) > LONGEST_BLINK.subsec_nanos()
    }

    /// Whether showing this is a return of what it has lost.
    #[inline]
    pub(super) fn gets_back(&self, identity: u32, clock: u32) -> bool {
        (self.lost() == identity) & !self.is_too_old(clock)
    }

    /// Whether one event has taken the characters of both.
    #[inline]
    pub(super) fn is_lost_with(&self, other: &Self) -> bool {
        (self.offset(), self.cause(), self.0[TIME])
            == (other.offset(), other.cause(), other.0[TIME])
    }

    #[inline]
    pub(super) fn has_blinked_in(&self, settling: u32, cause: Cause) -> bool {
        let flags = HAS_BLINKED | (cause as u32) << CAUSE_SHIFT;
        (self.0[LOST] & !IDENTITY == flags) & (self.0[TIME] == settling)
    }
}

impl Place<&mut [u32; 3]> {
    #[inline]
    pub(super) fn lose(&mut self, identity: u32, Loss { cause, clock, offset }: Loss) {
        *self.0 = [identity | u32::from(cause) << CAUSE_SHIFT, clock, offset];
    }

    #[inline]
    pub(super) fn mark_as_blinked(&mut self, settling: u32) {
        self.0[LOST] |= HAS_BLINKED;
        self.0[TIME] = settling;
    }
}

/// The identity of `cell`, which is in this column of the row.
#[inline]
pub(super) fn identity(row: &Row<'_>, column: usize, cell: &GridCell) -> u32 {
    let content = cell.content();
    if content.has_marks() | content.is_right_half() {
        rare_identity(row.cells, row.pool, column)
    } else {
        content.word()
    }
}

/// The identity of the right half of a character that has this one.
#[inline]
pub(super) fn right_half_of(identity: u32) -> u32 {
    identity | RIGHT_HALF
}

/// Whether an identity, or the word of a content, is more than a space or nothing.
#[inline]
pub(super) fn is_character(identity: u32) -> bool {
    identity > ' '.into()
}

#[inline(never)]
fn rare_identity(cells: &[GridCell], pool: &[Cell], column: usize) -> u32 {
    let is_right_half = cells[column].content().is_right_half();
    let cell = cells[column.saturating_sub(is_right_half.into())];
    let mix = |hash: u32, character: char| (hash ^ u32::from(character)).wrapping_mul(0x0100_0193);
    let whole = match cell.content().has_marks() {
        true => (marks::glyph(pool, cell).chars().fold(0, mix) % HASHED) | HASHED,
        false => cell.content().word(),
    };
    whole | (u32::from(is_right_half) * RIGHT_HALF)
}

/// The character of an identity: U+FFFD for one with marks, and `None` for a right half.
pub(super) fn character(identity: u32) -> Option<char> {
    let character = char::from_u32(identity % (2 * HASHED)).unwrap_or(char::REPLACEMENT_CHARACTER);
    (identity & RIGHT_HALF == 0).then_some(character)
}

/// Whether a cell with this content has an identity other than the content's word.
#[inline]
pub(super) fn is_rare(content: Content) -> bool {
    content.has_marks() | content.is_right_half()
}
