//! Follows the last line, to tell whether it is a pager's prompt.

use crate::scanner::Csi;

/// Fewer lines than this are no page.
const PAGE_LINES: u8 = 15;
/// less and more say `(END)` in standout after the last line, however short the page is.
const END: u32 = u32::from_be_bytes(*b"(END");
const INVERSE: u8 = 1;
const ITALIC: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Line {
    Empty,
    Colon,
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Pager {
    line_feeds: u8,
    line: Line,
    pen: u8,
    /// The pen of the line's last character.
    printed_with: u8,
    /// The last four bytes of text in standout.
    last_bytes: u32,
}

impl Pager {
    pub(super) const fn new() -> Self {
        Self { line_feeds: 0, line: Line::Empty, pen: 0, printed_with: 0, last_bytes: 0 }
    }

    pub(super) fn is_prompt(&self, italic_is_standout: bool) -> bool {
        let standout = if italic_is_standout { INVERSE | ITALIC } else { INVERSE };
        self.line_feeds >= PAGE_LINES
            && (self.line == Line::Colon || self.printed_with & standout != 0)
    }

    #[inline]
    pub(super) fn line_has_text(&self) -> bool {
        self.line != Line::Empty
    }

    #[inline]
    pub(super) fn text(&mut self, text: &str) {
        let is_colon = self.line == Line::Empty && matches!(text.as_bytes(), [b':']);
        self.line = if is_colon { Line::Colon } else { Line::Other };
        self.printed_with = self.pen;
        if self.pen != 0 {
            self.look_for_end(text);
        }
    }

    fn look_for_end(&mut self, text: &str) {
        for &byte in text.as_bytes() {
            if byte == b')' && self.last_bytes == END {
                self.line_feeds = PAGE_LINES;
            }
            self.last_bytes = self.last_bytes << 8 | u32::from(byte);
        }
    }

    #[inline]
    pub(super) fn control(&mut self, code: u8) {
        if code == b'\n' || code == b'\r' {
            self.line_feeds += u8::from(code == b'\n' && self.line_feeds < PAGE_LINES);
            self.line = Line::Empty;
            self.printed_with = 0;
        }
    }

    /// Something has followed the last character that no pager puts after its prompt.
    #[inline]
    pub(super) fn interrupt(&mut self) {
        self.printed_with = 0;
        if self.line == Line::Colon {
            self.line = Line::Other;
        }
    }

    #[inline]
    pub(super) fn select_graphic_rendition(&mut self, csi: Csi<'_>) {
        if csi.values().is_empty() {
            self.pen = 0;
        }
        // Bit `n`: value `n` is a sub-parameter or part of a colour, and so no attribute.
        let mut skipped = csi.colons() << 1;
        let mut after_colour = false;
        for &value in csi.values() {
            let is_colour_kind = core::mem::take(&mut after_colour);
            match value {
                _ if skipped & 1 != 0 => {}
                _ if is_colour_kind => skipped |= if value == 2 { 0b1110 } else { 0b10 },
                0 => self.pen = 0,
                3 => self.pen |= ITALIC,
                7 => self.pen |= INVERSE,
                23 => self.pen &= !ITALIC,
                27 => self.pen &= !INVERSE,
                38 | 48 | 58 => after_colour = true,
                _ => {}
            }
            skipped >>= 1;
        }
    }
}
