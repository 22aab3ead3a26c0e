//! The memory of a frame, and what can be told by comparing the next frame with it.

use core::fmt::{self, Write};
use core::ops::Range;

use crate::screen::dump::LinkWriter;
use crate::screen::{Color, Extras, Glyph, Link, Row, Run, Size, Style};
use crate::storage::move_within;
use crate::util::hash::Hash;

/// The words for each cell, and for each row.
pub(super) const WORDS: usize = 3;

/// The longest run of ASCII that is read in one piece.
pub(super) const RUN_BYTES: usize = 256;

/// What a cell shows: its style and its character, or a hash of a glyph that has more than those.
pub(super) type Look = [u32; WORDS];
pub(super) type Rows<'a> = &'a dyn Fn(usize) -> Row<'a>;

/// The bits of a look's last word, above the character.
const WIDE: u32 = 1 << 24;
const HASHED: u32 = 1 << 25;
const INK: u32 = 1 << 26;
const BLANK: Look = [0; WORDS];
const RIGHT_HALF: Look = [0, 0, WIDE | INK];
/// No glyph has this look, so the cell differs from all.
const UNKNOWN: Look = [0, 0, 1 << 27];

/// How a row is joined to the row above it, in the reader.
pub(super) const BREAK: u32 = 0;
pub(super) const WRAP: u32 = 1;
pub(super) const EITHER: u32 = 2;

/// A row must lose this many cells of ink to count, so that a backspace does not.
const FEWEST_LOST_CELLS: usize = 3;

/// A glyph with its columns, or a run of erased cells.
pub(super) struct Span {
    pub(super) columns: Range<usize>,
    pub(super) glyph: Glyph,
    look: Look,
}

impl Span {
    /// Notes the span in a row's memory, and returns whether it differs. A row without memory is blank.
    pub(super) fn store(&self, cells: &mut [Look]) -> bool {
        let Some(cells) = cells.get_mut(self.columns.clone()) else { return self.look != BLANK };
        let rest = if self.glyph.wide { RIGHT_HALF } else { self.look };
        let differs = cells[0] != self.look || cells[1..].iter().any(|cell| *cell != rest);
        if differs {
            cells.fill(rest);
            cells[0] = self.look;
        }
        differs
    }
}

/// The spans of a row, which cover all its columns.
pub(super) fn spans<'a>(
    row: &Row<'a>,
    write_link: LinkWriter<'a>,
) -> impl Iterator<Item = Span> + use<'a> {
    let (mut glyphs, width) = (row.stored_glyphs().peekable(), row.columns);
    let (mut column, mut link) = (0, (0, Hash::EMPTY));
    core::iter::from_fn(move || {
        let start = column;
        let glyph = glyphs.next().or_else(|| (start < width).then_some(Glyph::EMPTY))?;
        column += usize::from(glyph.width());
        if glyph.is_erased() {
            while glyphs.next_if_eq(&glyph).is_some() {
                column += 1;
            }
            if glyph.style() == Style::PLAIN && glyphs.peek().is_none() {
                column = width;
            }
        }
        if glyph.extras.link != link.0 {
            link = (glyph.extras.link, link_hash(glyph.link(), write_link));
        }
        Some(Span { columns: start..column, look: look_of(&glyph, link.1), glyph })
    })
}

/// A link is known by its target, since a program that redraws it may get it another number.
fn link_hash(link: Option<Link>, write_link: LinkWriter<'_>) -> Hash {
    let mut hash = Hash::EMPTY;
    link.and_then(|link| write_link(link, &mut hash));
    hash
}

/// A hash of what a row shows. It is the same however many blank cells the row stores at its end.
pub(super) fn row_hash(row: &Row<'_>, write_link: LinkWriter<'_>) -> u64 {
    let last = (0..row.cells.len() as u16).rfind(|&column| row.glyph(column) != Some(Glyph::EMPTY));
    let (mut hash, buffer) = (Hash::EMPTY, &mut [0; RUN_BYTES]);
    for run in row.runs_in(0..last.map_or(0, |last| last + 1)) {
        mix_run(&mut hash, &run, run.to_ascii(buffer), write_link);
    }
    hash.to_number()
}

/// Adds a run to a row's hash. `ascii` is its text, if that is ASCII of at most [`RUN_BYTES`].
pub(super) fn mix_run(
    hash: &mut Hash,
    run: &Run<'_>,
    ascii: Option<&[u8]>,
    write_link: LinkWriter<'_>,
) {
    // This takes half the time of `Hash::mix`.
    let add =
        |text: u64, word: u64| (text.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let text = match ascii.map(<[u8]>::as_chunks) {
        Some((words, rest)) => {
            let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            add(words.iter().copied().map(u64::from_le_bytes).fold(1, add), last)
        }
        None => run.chars().map(u64::from).fold(2, add),
    };
    let [foreground, background] = run.style().to_words();
    let extras = run.extras.underline ^ short(link_hash(run.link(), write_link).to_number());
    for word in [text as u32, (text >> 32) as u32 ^ extras, foreground, background] {
        hash.mix(word);
    }
}

fn look_of(glyph: &Glyph, mut hash: Hash) -> Look {
    let (style, character) = (glyph.style(), glyph.lone_char());
    let is_space = glyph.is_empty() || character == Some(' ');
    let has_ink = !is_space || style.is_inverse() || style.background() != Color::Default;
    let flags = (u32::from(glyph.wide) * WIDE) | (u32::from(has_ink) * INK);
    let [foreground, background] = style.to_words();
    if glyph.extras == Extras::NONE && (glyph.is_empty() || character.is_some()) {
        return [foreground, background, character.map_or(0, u32::from) | flags];
    }
    let words = [foreground, background, glyph.extras.underline].into_iter();
    words.chain(glyph.chars().map(u32::from)).for_each(|word| hash.mix(word));
    let number = hash.to_number();
    [number as u32, (number >> 32) as u32, HASHED | flags]
}

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| self.mix(byte.into()));
        Ok(())
    }
}

/// A row's hash as a frame keeps it. It is zero for a blank row, and only serves to find rows that have moved.
pub(super) fn short(hash: u64) -> u32 {
    (hash >> 32 ^ hash) as u32
}

/// What one buffer of the reader shows.
pub(super) struct Frame<'a> {
    pub(super) hashes: &'a mut [u32],
    pub(super) joints: &'a mut [u32],
    /// Room for the hashes of the next frame's rows.
    next_hashes: &'a mut [u32],
    cells: &'a mut [Look],
    width: usize,
}

impl<'a> Frame<'a> {
    pub(super) fn new(memory: &'a mut [u32], size: Size) -> Self {
        let (height, width) = (usize::from(size.rows), usize::from(size.columns));
        let (hashes, rest) = memory[..size.mirror_words()].split_at_mut(height);
        let (joints, rest) = rest.split_at_mut(height);
        let (next_hashes, cells) = rest.split_at_mut(height);
        Self { hashes, joints, next_hashes, cells: cells.as_chunks_mut().0, width }
    }

    /// The cells of a row. There are none below the last.
    pub(super) fn cells(&mut self, row: usize) -> &mut [Look] {
        let rest = self.cells.get_mut(row.saturating_mul(self.width)..).unwrap_or_default();
        rest.get_mut(..self.width).unwrap_or_default()
    }

    pub(super) fn erase_row(&mut self, row: usize) {
        self.cells(row).fill(BLANK);
    }

    pub(super) fn clear(&mut self) {
        self.scroll(0..self.hashes.len(), self.hashes.len() as isize);
    }

    pub(super) fn forget(&mut self) {
        self.hashes.fill(0);
        self.joints.fill(EITHER);
        self.cells.fill(UNKNOWN);
    }

    /// Takes these rows, which have no links and no wraps, for what the reader shows.
    pub(super) fn remember(&mut self, rows: Rows<'_>) {
        self.clear();
        self.survey(rows, &|_, _| None);
        self.end_survey();
        for row in 0..self.hashes.len() {
            spans(&rows(row), &|_, _| None).for_each(|span| _ = span.store(self.cells(row)));
        }
    }

    /// Moves some rows up by `count`, or if that is negative, down.
    pub(super) fn scroll(&mut self, rows: Range<usize>, count: isize) {
        slide(&mut self.hashes[rows.clone()], count, 0);
        slide(&mut self.joints[rows.clone()], count, BREAK);
        let cells = &mut self.cells[rows.start * self.width..rows.end * self.width];
        slide(cells, count * self.width as isize, BLANK);
    }

    /// Takes the hashes of the next frame.
    pub(super) fn survey(&mut self, rows: Rows<'_>, write_link: LinkWriter<'_>) {
        for (row, next) in self.next_hashes.iter_mut().enumerate() {
            *next = short(row_hash(&rows(row), write_link));
        }
    }

    /// The frame that was surveyed has been drawn.
    pub(super) fn end_survey(&mut self) {
        self.hashes.copy_from_slice(self.next_hashes);
    }

    /// After a survey: the region and the count of a scroll that brings this row and the next ones
    /// into place. It keeps more rows than it uncovers, and uncovers none that is right already.
    pub(super) fn scroll_for(&self, row: usize) -> Option<(Range<usize>, isize)> {
        let (old, new) = (&*self.hashes, &*self.next_hashes);
        let is_due = |row: &usize| new[*row] != old[*row] && new[*row] != 0;
        let origins = (0..old.len()).filter(|&origin| old[origin] == new[row]);
        let origin = is_due(&row).then(|| origins.min_by_key(|origin| origin.abs_diff(row)))??;
        let len = old[origin..].iter().zip(&new[row..]).take_while(|(old, new)| old == new).count();
        let mut uncovered = if origin > row { row + len..origin + len } else { origin..row };
        let pays = len >= uncovered.len()
            && (row..row + len).filter(is_due).count() >= 2
            && uncovered.all(|row| new[row] != old[row] || new[row] == 0);
        pays.then(|| (row.min(origin)..row.max(origin) + len, origin as isize - row as isize))
    }

    /// See [`Mirror::loses_ink`](super::Mirror::loses_ink). The first `departed` rows have scrolled off.
    pub(super) fn loses_ink(
        &mut self,
        rows: Rows<'_>,
        departed: usize,
        write_link: LinkWriter<'_>,
    ) -> bool {
        self.survey(rows, write_link);
        let (mut lost_rows, mut has_moved) = (0, false);
        for row in 0..self.hashes.len().saturating_sub(departed) {
            let (old, new) = (&self.hashes[departed..], &*self.next_hashes);
            let is_elsewhere = |other| new[other] == old[row] && old.get(other) != Some(&old[row]);
            if old[row] == new[row] || old[row] == 0 {
                continue;
            } else if (0..new.len()).any(is_elsewhere) {
                has_moved = true;
                continue;
            }
            let (cells, mut lost, mut is_redrawn) = (self.cells(row + departed), 0, false);
            for Span { columns, look, .. } in spans(&rows(row), write_link) {
                match look[2] & INK {
                    0 => lost += cells[columns].iter().filter(|old| old[2] & INK != 0).count(),
                    _ => is_redrawn |= cells[columns.start] != look,
                }
            }
            lost_rows += usize::from(lost >= FEWEST_LOST_CELLS && !is_redrawn);
        }
        // A pager that scrolls loses one row, and may get a blank one.
        lost_rows > usize::from(has_moved)
            || (departed > 0 && self.next_hashes.iter().all(|&hash| hash == 0))
    }
}

/// Moves the items towards the start by `count`, or if that is negative, towards the end.
fn slide<T: Copy>(items: &mut [T], count: isize, blank: T) {
    let (len, distance) = (items.len(), count.unsigned_abs());
    if count > 0 {
        move_within(items, distance..len, 0);
        items[len - distance..].fill(blank);
    } else if count < 0 {
        move_within(items, 0..len - distance, distance);
        items[..distance].fill(blank);
    }
}
