//! Writes a row's cells as the bytes that [`glyphs`](super::glyphs) reads.

use core::hint::select_unpredictable;

use super::glyphs::{FULL_STYLE, FULL_STYLE_BYTES, JOINS, LONG, STYLE, STYLE_BYTES, WIDE};
use crate::screen::{Cell, Content, Extras, GridCell, Row, StoredStyle, Style, extras, marks};

/// A wide character with all its marks.
const LONGEST_GLYPH: usize = 10 * 3 + 1;
pub(super) const CHUNK_BYTES: usize = if crate::BARE_METAL { 96 } else { 512 };

/// Turns a row's glyphs into bytes, a chunk at a time.
pub(super) trait Encode {
    /// Writes as much as surely fits, and returns its length. The rest of `chunk` is left with anything.
    fn fill(&mut self, chunk: &mut [u8]) -> usize;

    fn is_done(&self) -> bool;
}

/// Printable ASCII in the default style is stored as it is.
impl Encode for &[u8] {
    #[inline]
    fn fill(&mut self, chunk: &mut [u8]) -> usize {
        let (text, rest) = self.split_at(self.len().min(chunk.len()));
        chunk[..text.len()].copy_from_slice(text);
        *self = rest;
        text.len()
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.is_empty()
    }
}

/// Encodes a row's cells.
#[derive(Clone, Copy)]
pub(super) struct Encoder<'a> {
    /// Those that are still to come.
    cells: &'a [GridCell],
    pool: &'a [Cell],
    style: StoredStyle,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(row: &Row<'a>) -> Self {
        Self { cells: row.cells, pool: row.pool, style: StoredStyle::PLAIN }
    }
}

impl Encode for Encoder<'_> {
    #[inline]
    fn is_done(&self) -> bool {
        self.cells.is_empty()
    }

    #[inline]
    fn fill(&mut self, chunk: &mut [u8]) -> usize {
        let (Self { mut cells, pool, mut style }, mut len) = (*self, 0);
        while let [cell, rest @ ..] = cells
            && len + FULL_STYLE_BYTES + LONGEST_GLYPH <= chunk.len()
        {
            if cell.style() != style {
                style = cell.style();
                len += put_style(
                    &mut chunk[len..][..FULL_STYLE_BYTES],
                    extras::resolve(pool, style.get(pool)),
                );
            }
            if cell.content().has_marks() {
                let mut flags = u32::from(cell.content().is_wide()) * WIDE;
                for character in (0..).map_while(|at| marks::char_at(pool, cell.content(), at)) {
                    len += put(
                        chunk,
                        len,
                        core::mem::replace(&mut flags, JOINS) | u32::from(character),
                    );
                }
                cells = rest;
                continue;
            }
            // A run in one style. Most are ASCII, which has a loop of its own.
            let is_ascii =
                |cell: &GridCell| cell.content().ascii().is_some() && cell.style() == style;
            if !crate::BARE_METAL && cell.content().ascii().is_some() {
                let run = copy_ascii_blocks(cells, style, &mut chunk[len..]);
                len += run;
                cells = &cells[run..];
            }
            let mut run = 0;
            for (byte, cell) in
                chunk[len..].iter_mut().zip(cells).take_while(|(_, cell)| is_ascii(cell))
            {
                *byte = cell.content().code() as u8;
                run += 1;
            }
            len += run;
            cells = &cells[run..];
            while let [cell, rest @ ..] = cells
                && !cell.content().has_marks()
                && cell.style() == style
                && len + 4 <= chunk.len()
            {
                len += put_content(chunk, len, cell.content());
                cells = rest;
            }
        }
        self.cells = cells;
        self.style = style;
        len
    }
}

/// Writes a change of style, and returns its size. It is always inlined, since every row that
/// scrolls away passes through here.
#[inline(always)]
fn put_style(bytes: &mut [u8], (style, extras): (Style, Extras)) -> usize {
    let mut put = |at: usize, word: u32| bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
    put(1, style.to_words()[0]);
    put(5, style.to_words()[1]);
    if extras == Extras::NONE {
        bytes[0] = STYLE;
        return STYLE_BYTES;
    }
    put(9, extras.underline);
    put(13, extras.link);
    bytes[0] = FULL_STYLE;
    FULL_STYLE_BYTES
}

/// Copies whole blocks of cells for as long as they are ASCII in this style, and returns how many
/// cells that is. Within a block there is no branch. It is always inlined, as the encoder's inner
/// loop.
#[inline(always)]
fn copy_ascii_blocks(cells: &[GridCell], style: StoredStyle, bytes: &mut [u8]) -> usize {
    const BLOCK: usize = 8;
    let mut len = 0;
    for (cells, bytes) in cells.as_chunks::<BLOCK>().0.iter().zip(bytes.as_chunks_mut::<BLOCK>().0)
    {
        let Some(ascii) = GridCell::read_ascii(cells, style) else { return len };
        *bytes = ascii;
        len += BLOCK;
    }
    // The last block overlaps the one before, which spares a loop whose length the CPU cannot foresee.
    if let (Some(last), Some(bytes)) = (cells.last_chunk(), bytes.get_mut(..cells.len()))
        && let (Some(ascii), Some(bytes)) =
            (GridCell::read_ascii(last, style), bytes.last_chunk_mut())
    {
        *bytes = ascii;
        return cells.len();
    }
    len
}

/// Writes content without marks, and returns its size: nothing for the right half of a character.
#[cfg_attr(target_os = "none", inline)]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn put_content(chunk: &mut [u8], at: usize, content: Content) -> usize {
    put(chunk, at, content.code() | (u32::from(content.is_wide()) * WIDE))
        * usize::from(!content.is_right_half())
}

/// Writes a code with its flags, and returns its size.
#[cfg_attr(target_os = "none", inline)]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn put(chunk: &mut [u8], at: usize, content: u32) -> usize {
    let is_ascii = content < 0x80;
    let word = select_unpredictable(is_ascii, content << 24, (content | LONG) << 8);
    chunk[at..at + 4].copy_from_slice(&word.to_be_bytes());
    select_unpredictable(is_ascii, 1, 3)
}
