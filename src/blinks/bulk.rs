//! The loops over many cells at once, which are most of the counter's work.
//!
//! They take four cells at a time. Bare metal takes one, which needs less flash. The word of a cell's content
//! is its identity unless the cell [is rare](is_rare).

use super::place::{IDENTITY, is_character};
use super::sets::WORD;
use crate::BARE_METAL;
use crate::screen::{Content, GridCell};
use crate::simd::Quad;

/// Whether this word of a content, or several joined by `|`, is of a character with marks or of a right half.
#[inline]
pub(super) fn is_rare(word: u32) -> bool {
    word & Content::MARKED_OR_RIGHT_HALF != 0
}

#[inline]
fn splat(word: u32) -> Quad {
    Quad::new([word; 4])
}

#[inline]
fn has_rare(all: Quad) -> bool {
    all.and(splat(Content::MARKED_OR_RIGHT_HALF)).above(splat(0)) != 0
}

/// Calls `visit` with the start of each block of `BLOCK` items, such that the blocks cover `len` items. That is at least
/// one block, and at most 32 items. Blocks may overlap, which spares a loop whose length the CPU cannot foresee.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn for_blocks<const BLOCK: usize>(len: usize, mut visit: impl FnMut(usize)) {
    for block in 0..WORD / 2 / BLOCK {
        visit((block * BLOCK).min(len - BLOCK));
    }
    if len > WORD / 2 {
        for block in 1..=WORD / 2 / BLOCK {
            visit(len - block * BLOCK);
        }
    }
}

#[inline]
fn block_at<T, const BLOCK: usize>(items: &[T], start: usize) -> &[T; BLOCK] {
    &items[start..start + BLOCK].as_chunks().0[0]
}

/// A bit for each of up to 32 cells that shows a character, and whether any of them is rare.
#[inline]
pub(super) fn shown_among(cells: &[GridCell]) -> (u32, bool) {
    if BARE_METAL || cells.len() < 4 {
        let words = cells.iter().rev().map(|cell| cell.content().word());
        return words.fold((0, false), |(shown, rare), word| {
            (shown << 1 | u32::from(is_character(word)), rare | is_rare(word))
        });
    }
    let (mut all, mut shown) = (splat(0), 0);
    for_blocks::<4>(cells.len(), |at| {
        let four = GridCell::contents(block_at(cells, at));
        shown |= four.above(splat(b' '.into())) << at;
        all = all.or(four);
    });
    (shown, has_rare(all))
}

/// A bit for each of up to 32 cells that shows a character, and for each whose word is what its place has
/// lost. It is `None` if a cell is rare, or if there are too few for this to be quick.
#[inline]
pub(super) fn shown_and_same(cells: &[GridCell], places: &[[u32; 3]]) -> Option<(u32, u32)> {
    if BARE_METAL || cells.len() < 4 {
        return None;
    }
    let (places, mut all, mut shown, mut same) = (&places[..cells.len()], splat(0), 0, 0);
    for_blocks::<4>(cells.len(), |at| {
        let four = GridCell::contents(block_at(cells, at));
        shown |= four.above(splat(b' '.into())) << at;
        same |= four.equal(Quad::firsts(block_at(places, at)).and(splat(IDENTITY))) << at;
        all = all.or(four);
    });
    (!has_rare(all)).then_some((shown, same))
}

/// Copies the words of the cells' contents, and returns whether any of them is rare.
#[inline]
pub(super) fn copy_words(cells: &[GridCell], words: &mut [u32]) -> bool {
    let words = &mut words[..cells.len()];
    let Some((last, last_words)) =
        cells.last_chunk().zip(words.last_chunk_mut()).filter(|_| !BARE_METAL)
    else {
        words.iter_mut().zip(cells).for_each(|(word, cell)| *word = cell.content().word());
        return words.iter().any(|&word| is_rare(word));
    };
    let mut all = GridCell::contents(last);
    *last_words = all.words();
    for (four, words) in
        cells.as_chunks().0.iter().map(GridCell::contents).zip(words.as_chunks_mut().0)
    {
        *words = four.words();
        all = all.or(four);
    }
    has_rare(all)
}

/// A number of cells at the start that have these words and are not rare. More of them may.
#[inline]
pub(super) fn surely_same_len(cells: &[GridCell], words: &[u32]) -> usize {
    if BARE_METAL {
        return 0;
    }
    let (mut all, mut len) = (splat(0), 0);
    for (cells, words) in cells.as_chunks::<8>().0.iter().zip(words.as_chunks::<8>().0) {
        let [first, second] = [0, 4].map(|at| GridCell::contents(block_at(cells, at)));
        if first.equal(Quad::new(*block_at(words, 0)))
            & second.equal(Quad::new(*block_at(words, 4)))
            != 0b1111
        {
            break;
        }
        all = all.or(first).or(second);
        len += 8;
    }
    if has_rare(all) { 0 } else { len }
}

/// A bit for each space among up to 32 bytes of ASCII text.
#[inline]
pub(super) fn spaces_in(bytes: &[u8]) -> u32 {
    if BARE_METAL || bytes.len() < 8 {
        return bytes.iter().rev().fold(0, |spaces, &byte| spaces << 1 | u32::from(byte == b' '));
    }
    let mut spaces = 0;
    for_blocks::<8>(bytes.len(), |at| {
        // Of printable ASCII only a space stays below 128 when 95 is added. The product gathers those eight bits.
        let is_space = !(u64::from_le_bytes(*block_at(bytes, at)) + 0x5F5F_5F5F_5F5F_5F5F)
            & 0x8080_8080_8080_8080;
        spaces |= ((is_space.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32) << at;
    });
    spaces
}
