//! Text as the screen and the history display it.

use core::fmt::{self, Write};

use crate::screen::glyph::Glyph;

/// Writes text, but holds spaces back until something follows them on their line.
pub(crate) struct Trimmed<'a, 'f> {
    out: &'a mut fmt::Formatter<'f>,
    spaces: usize,
    breaks: usize,
}

impl<'a, 'f> Trimmed<'a, 'f> {
    pub(crate) fn new(out: &'a mut fmt::Formatter<'f>) -> Self {
        Self { out, spaces: 0, breaks: 0 }
    }

    /// Ends the line. Empty lines at the very end are held back too.
    pub(crate) fn line_break(&mut self) {
        self.spaces = 0;
        self.breaks += 1;
    }

    /// Writes what is held back, and then a character that is never held.
    pub(crate) fn write_exactly(&mut self, character: char) -> fmt::Result {
        self.flush()?;
        self.out.write_char(character)
    }

    pub(crate) fn flush(&mut self) -> fmt::Result {
        if self.breaks | self.spaces != 0 {
            for (count, character) in [(&mut self.breaks, '\n'), (&mut self.spaces, ' ')] {
                (0..core::mem::take(count)).try_for_each(|_| self.out.write_char(character))?;
            }
        }
        Ok(())
    }

    /// Writes text that has no controls, but holds back the spaces at its end.
    pub(crate) fn write_str(&mut self, text: &str) -> fmt::Result {
        let trimmed = text.trim_ascii_end();
        if !trimmed.is_empty() {
            self.flush()?;
            self.out.write_str(trimmed)?;
        }
        self.spaces += text.len() - trimmed.len();
        Ok(())
    }

    /// Writes whole lines that have no spaces at their ends, each after an LF.
    pub(crate) fn write_lines(&mut self, lines: &str) -> fmt::Result {
        let text = lines.trim_ascii_end();
        self.spaces = 0;
        self.write_str(text)?;
        self.breaks += lines.len() - text.len();
        Ok(())
    }

    pub(crate) fn write(&mut self, mut glyphs: impl Iterator<Item = Glyph>) -> fmt::Result {
        glyphs.try_for_each(|glyph| {
            if glyph.is_empty() || glyph.lone_char() == Some(' ') {
                self.spaces += 1;
                return Ok(());
            }
            self.flush()?;
            fmt::Display::fmt(&glyph, self.out)
        })
    }
}
