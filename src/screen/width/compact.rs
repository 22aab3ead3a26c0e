//! The widths of all characters as runs of one width, for bare metal. The table takes a third of the
//! flash of unicode-width's, and a binary search to read.

/// For each run, its first character times four, plus its width. A test below says when it is out of
/// date, and prints the new one.
const RUNS: &[u32] = &include!("runs.in");

/// An entry in flash has room for these low bits of a character. The bits above them are its page.
const PAGE_BITS: u32 = 14;
const PAGES: usize = (char::MAX as usize >> PAGE_BITS) + 1;

/// The runs without their pages, and for each page the index of the first run that starts in it or later.
static TABLE: ([u16; RUNS.len()], [u16; PAGES + 1]) = {
    let (mut entries, mut firsts) = ([0; RUNS.len()], [RUNS.len() as u16; PAGES + 1]);
    let mut index = RUNS.len();
    while index > 0 {
        index -= 1;
        entries[index] = RUNS[index] as u16;
        let mut page = 0;
        while page <= (RUNS[index] >> (PAGE_BITS + 2)) as usize {
            firsts[page] = index as u16;
            page += 1;
        }
    }
    (entries, firsts)
};

pub(super) fn width(character: char) -> usize {
    // Latin, Chinese and Hangul are spared the search.
    match character {
        ..'\u{300}' => return 1,
        '\u{3400}'..'\u{A000}' | '\u{AC00}'..'\u{D7A0}' => return 2,
        _ => {}
    }
    let (entries, firsts) = &TABLE;
    let page = character as usize >> PAGE_BITS;
    let [first, end] = [firsts[page], firsts[page + 1]].map(usize::from);
    let key = (character as u16) << 2 | 3;
    // The run may have started in an earlier page.
    let after = first + entries[first..end].partition_point(|&entry| entry <= key);
    usize::from(entries[after - 1] & 3)
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::screen::width::width_from_unicode;

    #[test]
    fn the_table_agrees_on_every_character() {
        let mut runs = Vec::from_iter(
            ('\0'..=char::MAX)
                .map(|character| u32::from(character) << 2 | width_from_unicode(character) as u32),
        );
        runs.dedup_by_key(|entry| *entry & 3);
        assert!(runs == RUNS, "runs.in should be {runs:#x?}");
        assert!(
            ('\0'..=char::MAX).all(|character| width(character) == width_from_unicode(character))
        );
    }
}
