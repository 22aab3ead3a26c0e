//! What is remembered about one place: the character that it has lost, and how, when and where in the stream.

use core::ops::Deref;
use core::time::Duration;

use crate::screen::{Cell, GridCell, Row, marks};

/// Text that is away for longer has not blinked.
pub(super) const LONGEST_BLINK: Duration = Duration::from_millis(500);

/// The words of a place. They mean something only while it remembers a loss.
const LOST: usize = 0;
/// The clock at the loss.
const TIME: usize = 1;
/// The low bits of the loss's offset in the stream.
const OFFSET: usize = 2;

/// An *identity* is the word of a cell's content. For a character with marks it is a hash that has
/// this bit, and a right half is the left one with a bit of its own.
const HASHED: u32 = 1 << 21;
const RIGHT_HALF: u32 = 1 << 23;
pub(super) const IDENTITY: u32 = (1 << 24) - 1;
const CAUSE_SHIFT: u32 = 24;

/// How and when places lose their characters.
#[derive(Clone, Copy)]
pub(super) struct Loss {
    /// The number of a [`Cause`](super::Cause), or [`MOVED`](super::cause::MOVED).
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
    pub(super) blinked: &'a [u32],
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
}

impl Place<&mut [u32; 3]> {
    #[inline]
    pub(super) fn lose(&mut self, identity: u32, Loss { cause, clock, offset }: Loss) {
        *self.0 = [identity | u32::from(cause) << CAUSE_SHIFT, clock, offset];
    }
}

/// Groups places side by side that one event has taken the characters of. It gives the first of each group, and its size.
#[inline]
pub(super) fn events(mut places: &[[u32; 3]]) -> impl Iterator<Item = (Place<&[u32; 3]>, u32)> {
    /// An erase takes many places, so this many are compared at once.
    const BLOCK: usize = 8;
    core::iter::from_fn(move || {
        let (first, mut len) = (places.first()?, 0);
        let difference = |other: &[u32; 3]| other[OFFSET] ^ first[OFFSET];
        while !crate::BARE_METAL
            && let Some(block) = places[len..].first_chunk::<BLOCK>()
            && block.iter().fold(0, |any, other| any | difference(other)) == 0
        {
            len += BLOCK;
        }
        len += places[len..].iter().take_while(|other| difference(other) == 0).count();
        places = &places[len..];
        Some((Place(first), len as u32))
    })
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
