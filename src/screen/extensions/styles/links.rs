//! The targets of hyperlinks, in a ring where the newest overwrite the oldest.
//!
//! A link's number is one more than the count of cells that were written before it. So rows in the
//! history can hold the number alone, and one whose target is gone is never taken for another.

use core::fmt::{self, Write};
use core::ops::{Deref, DerefMut};

use crate::screen::extensions::words::{CELL_BYTES, Words, cells_for_words};
use crate::screen::{Cell, Link};

/// The longest that the parameters and the URI may be together.
const MAX_BYTES: usize = 4096;

/// The words before the index. `NEXT` counts the cells of all links so far, and `REACH` those
/// that have ever been written to, by a link that was not kept too.
const NEXT: usize = 0;
const REACH: usize = 1;
/// The bytes so far of the open OSC, which stand after the next link's first cell.
const STAGED: usize = 2;
/// For each hash, the last link that had it.
const INDEX: usize = 3;

/// The bytes of one cell.
type Piece = [u8; CELL_BYTES];

/// The storage for a ring of this many cells.
pub(super) const fn cells(ring: usize) -> usize {
    cells_for_words(INDEX + index_len(ring)) + ring
}

const fn index_len(ring: usize) -> usize {
    ring.div_ceil(8)
}

/// A link's first cell holds its number, its length, and where its URI starts. Its text follows.
#[derive(Clone, Copy)]
pub(super) struct Links<C> {
    words: Words<C>,
    /// A power of two.
    ring: usize,
}

impl<C: Deref<Target = [Cell]>> Links<C> {
    /// `cells` are as many as [`cells`] gave for some ring.
    pub(super) fn new(cells: C) -> Self {
        Self { ring: 1 << cells.len().max(1).ilog2(), words: Words(cells) }
    }

    /// The length of a link's text and where its URI starts, unless it has been overwritten.
    fn entry(&self, Link(number): Link) -> Option<[usize; 2]> {
        let [found, len, uri_start] = *self.words.0[self.index(number.wrapping_sub(1))].words();
        let is_kept = (self.words.get(REACH).wrapping_sub(number) as usize) < self.ring;
        (is_kept && number != 0 && found == number)
            .then(|| [len, uri_start].map(|offset| MAX_BYTES.min(offset as usize)))
    }

    /// Where in the storage the ring's cell of this count is.
    fn index(&self, cell: u32) -> usize {
        self.words.0.len() - self.ring + (cell as usize & (self.ring - 1))
    }

    /// A link's text, cell by cell, with spaces after its end.
    fn pieces(&self, link: Link, len: usize) -> impl Iterator<Item = Piece> + Clone {
        (0..len.div_ceil(CELL_BYTES))
            .map(move |cell| piece_of(&self.words.0[self.index(link.0.wrapping_add(cell as u32))]))
    }

    fn bytes(&self, link: Link, len: usize) -> impl Iterator<Item = u8> + Clone {
        self.pieces(link, len).flatten().take(len)
    }

    /// The next link's number, if a quarter of the ring has been written since this one was next.
    /// A link is used again only within half of the ring, so none that is in use has been overwritten yet.
    #[cfg(feature = "alloc")]
    pub(super) fn has_advanced_since(&self, number: u32) -> Option<u32> {
        let next = self.words.get(NEXT);
        (next.wrapping_sub(number) as usize >= self.ring / 4).then_some(next)
    }

    /// The URI, and if asked the parameters and a semicolon before it.
    pub(super) fn text(
        self,
        link: Link,
        with_parameters: bool,
    ) -> Option<impl fmt::Display + use<C>> {
        let [len, uri_start] = self.entry(link)?;
        Some(LinkText {
            links: self,
            link,
            len,
            start: if with_parameters { 0 } else { uri_start },
        })
    }
}

impl<C: DerefMut<Target = [Cell]>> Links<C> {
    pub(super) fn begin(&mut self) {
        self.words.set(STAGED, 0);
    }

    pub(super) fn stage(&mut self, data: &[u8]) {
        let (link, start) = (self.next_link(), self.words.get(STAGED) as usize);
        let end = start.saturating_add(data.len()).min(MAX_BYTES + 1);
        self.words.set(STAGED, end as u32);
        if self.fits(end) {
            let (mut at, mut rest) = (start, data);
            while !rest.is_empty() {
                let (index, within) =
                    (self.index(link.0.wrapping_add((at / CELL_BYTES) as u32)), at % CELL_BYTES);
                let cell = &mut self.words.0[index];
                let piece =
                    rest.first_chunk().filter(|_| within == 0).copied().unwrap_or_else(|| {
                        let mut piece =
                            if within == 0 { [b' '; CELL_BYTES] } else { piece_of(cell) };
                        piece[within..]
                            .iter_mut()
                            .zip(rest)
                            .for_each(|(place, byte)| *place = *byte);
                        piece
                    });
                let words = piece.as_chunks().0;
                *cell.words_mut() = [0, 1, 2].map(|word| u32::from_le_bytes(words[word]));
                at = at + CELL_BYTES - within;
                rest = rest.get(CELL_BYTES - within..).unwrap_or_default();
            }
            let reach = link.0.wrapping_add(end.div_ceil(CELL_BYTES) as u32);
            if reach.wrapping_sub(self.words.get(REACH)).cast_signed() > 0 {
                self.words.set(REACH, reach);
            }
        }
    }

    /// The link that has been staged. `None` if it has no URI, is too long, or is not plain text.
    pub(super) fn commit(&mut self) -> Option<Link> {
        let (link, len) = (self.next_link(), self.words.get(STAGED) as usize);
        let uri_start =
            1 + self.bytes(link, len).position(|byte| byte == b';').filter(|_| self.fits(len))?;
        let (mut hash, mut is_plain_ascii) = (0_u32, true);
        for piece in self.pieces(link, len) {
            for word in piece.as_chunks().0.iter().copied().map(u32::from_le_bytes) {
                hash = (hash ^ word).wrapping_mul(0x9E37_79B1).rotate_left(15);
                // A byte's top bit is set here if it is below a space, or above `~`.
                is_plain_ascii &=
                    (word.wrapping_sub(0x2020_2020) | word.wrapping_add(0x0101_0101) | word)
                        & 0x8080_8080
                        == 0;
            }
        }
        let is_text =
            |character: Option<char>| character.is_some_and(|character| !character.is_control());
        if uri_start == len || !(is_plain_ascii || characters(self.bytes(link, len)).all(is_text)) {
            return None;
        }
        let slot = INDEX + (hash as usize & (index_len(self.ring) - 1));
        // A program that redraws its links must not use up the ring. An old link would go too soon.
        let known = Link(self.words.get(slot));
        let is_young = (link.0.wrapping_sub(known.0) as usize) < self.ring / 2;
        if is_young
            && self.entry(known) == Some([len, uri_start])
            && self.pieces(known, len).eq(self.pieces(link, len))
        {
            return Some(known);
        }
        let first = self.index(link.0.wrapping_sub(1));
        *self.words.0[first].words_mut() = [link.0, len as u32, uri_start as u32];
        self.words.set(slot, link.0);
        self.words.set(NEXT, link.0.wrapping_add(len.div_ceil(CELL_BYTES) as u32));
        Some(link)
    }

    fn next_link(&self) -> Link {
        Link(self.words.get(NEXT).wrapping_add(1))
    }

    fn fits(&self, len: usize) -> bool {
        len <= MAX_BYTES && len.div_ceil(CELL_BYTES) < self.ring / 2
    }
}

fn piece_of(cell: &Cell) -> Piece {
    let mut piece = [0; CELL_BYTES];
    piece.copy_from_slice(cell.words().map(u32::to_le_bytes).as_flattened());
    piece
}

/// `None` stands for bytes that are not UTF-8.
fn characters(mut bytes: impl Iterator<Item = u8>) -> impl Iterator<Item = Option<char>> {
    core::iter::from_fn(move || {
        let mut encoded = [bytes.next()?, 0, 0, 0];
        if encoded[0].is_ascii() {
            return Some(Some(encoded[0].into()));
        }
        let len = (encoded[0].leading_ones() as usize).min(4);
        encoded[1..len].fill_with(|| bytes.next().unwrap_or(0));
        Some(str::from_utf8(&encoded[..len]).ok().and_then(|text| text.chars().next()))
    })
}

struct LinkText<C> {
    links: Links<C>,
    link: Link,
    start: usize,
    len: usize,
}

impl<C: Deref<Target = [Cell]>> fmt::Display for LinkText<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        characters(self.links.bytes(self.link, self.len).skip(self.start))
            .flatten()
            .try_for_each(|character| f.write_char(character))
    }
}
