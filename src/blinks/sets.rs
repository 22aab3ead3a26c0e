//! Sets of rows and of columns, a bit for each.

use core::ops::Range;

/// On a screen with more rows than a word has bits, a bit stands for several.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowSet(pub(super) usize);

impl RowSet {
    const BITS: usize = usize::BITS as usize;

    #[inline]
    fn bit(row: usize) -> usize {
        1 << (row % Self::BITS)
    }

    #[inline]
    pub(super) fn add(&mut self, row: usize) {
        self.0 |= Self::bit(row);
    }

    #[inline]
    pub(super) fn has(self, row: usize) -> bool {
        self.0 & Self::bit(row) != 0
    }

    #[inline]
    pub(super) fn add_all(&mut self, rows: Range<usize>) {
        let bits = if rows.len() < Self::BITS { (1 << rows.len()) - 1 } else { usize::MAX };
        self.0 |= bits.rotate_left((rows.start % Self::BITS) as u32);
    }

    #[inline]
    pub(super) fn rows(self, height: usize) -> impl Iterator<Item = usize> {
        let (mut bits, mut base) = (self.0, 0);
        core::iter::from_fn(move || {
            if bits == 0 {
                bits = self.0;
                base += Self::BITS;
            }
            let row = base + bits.trailing_zeros() as usize;
            bits &= bits.wrapping_sub(1);
            (row < height && self.0 != 0).then_some(row)
        })
    }
}

/// The columns of a row that one word stands for.
pub(super) const WORD: usize = u32::BITS as usize;

/// The words of a row's set of columns. The last is spare, so that a window can start anywhere.
pub(super) const fn words_for(columns: usize) -> usize {
    columns.div_ceil(WORD) + 1
}

/// The bits of the 32 columns from `start` on.
#[inline]
pub(super) fn window(set: &[u32], start: usize) -> u32 {
    let pair = u64::from(set[start / WORD]) | u64::from(set[start / WORD + 1]) << WORD;
    (pair >> (start % WORD)) as u32
}

/// Adds or removes these of the 32 columns from `start` on.
#[inline]
pub(super) fn toggle(set: &mut [u32], start: usize, bits: u32) {
    let pair = u64::from(bits) << (start % WORD);
    set[start / WORD] ^= pair as u32;
    set[start / WORD + 1] ^= (pair >> WORD) as u32;
}

/// The first columns of the set that are side by side, from `start` on.
#[inline]
pub(super) fn run_from(set: &[u32], mut start: usize) -> Option<Range<usize>> {
    let columns = (set.len() - 1) * WORD;
    while start < columns && window(set, start) == 0 {
        start += WORD;
    }
    start += (start < columns).then(|| window(set, start).trailing_zeros() as usize)?;
    let mut end = start;
    while end < columns && window(set, end) & 1 != 0 {
        end += window(set, end).trailing_ones() as usize;
    }
    Some(start..end)
}

/// A word with its lowest bits set, from 1 of them to all.
#[inline]
pub(super) fn lowest(count: usize) -> u32 {
    u32::MAX >> (WORD - count.min(WORD))
}

/// Cuts columns into windows.
#[inline]
pub(super) fn windows(mut columns: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    core::iter::from_fn(move || {
        let window = columns.start..columns.end.min(columns.start + WORD);
        columns.start += WORD;
        (!window.is_empty()).then_some(window)
    })
}

#[inline]
pub(super) fn has_three_adjacent(bits: u32) -> bool {
    bits & bits >> 1 & bits >> 2 != 0
}

/// The numbers of the bits that are set, from the lowest.
#[inline]
pub(super) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
