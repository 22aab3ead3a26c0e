//! Writes rows as ANSI, from the top down, so that a terminal ends up with the same cells and wraps.

use core::fmt::{self, Write};

use crate::screen::extensions::characters::clusters::{Cluster, ends_joined, is_wide};
use crate::screen::glyph::Extras;
use crate::screen::style::Sgr;
use crate::screen::width::width;
use crate::screen::{
    Color, Glyph, Link, MAX_PLAIN_MARKS, RowLayout, ShellMark, Size, StoredText, Style,
};

/// Writes the parameters and the URI of a link.
pub(in crate::screen) type LinkWriter<'a> = &'a dyn Fn(Link, &mut dyn Write) -> Option<fmt::Result>;

/// The terminal that reads this has autowrap on, and no margins, shifts or clusters.
pub(crate) struct RowPainter<'a> {
    pub(in crate::screen) out: &'a mut dyn Write,
    write_link: LinkWriter<'a>,
    size: Size,
    /// The reader's pen.
    style: Style,
    extras: Extras,
    /// Whether protection is that of SPA, and whether any has been written.
    pub(super) uses_spa: bool,
    pub(super) has_protected: bool,
    /// The mark of the next row, and whether the shell would draw its last prompt again after a resize.
    pub(in crate::screen) shell_mark: ShellMark,
    pub(super) redraws_prompt: bool,
    above: Above,
}

/// How the row before ended.
#[derive(Clone, Copy)]
enum Above {
    Nothing,
    /// With a character in the last column, so a wrap is pending.
    Full,
    /// With an empty cell of this style.
    Empty(Style, Extras),
    /// With such a cell, which belongs to the line and is no gap before a wide character.
    Blank(Style, Extras),
}

/// How far a row has been written.
#[derive(Default)]
struct Progress {
    /// That of the next glyph.
    column: u16,
    /// Where the reader's cursor is, or `u16::MAX` if that is not known.
    cursor: u16,
}

impl<'a> RowPainter<'a> {
    pub(in crate::screen) fn new(
        out: &'a mut dyn Write,
        write_link: LinkWriter<'a>,
        size: Size,
    ) -> Self {
        Self {
            out,
            write_link,
            size,
            style: Style::PLAIN,
            extras: Extras::NONE,
            uses_spa: false,
            has_protected: false,
            shell_mark: ShellMark::NONE,
            redraws_prompt: false,
            above: Above::Nothing,
        }
    }

    /// The cursor is at the top left of a blank buffer.
    pub(super) fn begin_buffer(&mut self) {
        self.above = Above::Nothing;
    }

    /// The next row. Any columns after its glyphs are empty.
    pub(in crate::screen) fn row(
        &mut self,
        glyphs: &mut dyn Iterator<Item = Glyph>,
        continues: bool,
    ) -> fmt::Result {
        let mut glyphs = glyphs.peekable();
        self.begin_row(glyphs.peek().filter(|first| !first.is_empty()), continues)?;
        self.write_shell_mark()?;
        self.above = Above::Empty(Style::PLAIN, Extras::NONE);
        self.glyphs(&mut glyphs, &mut Progress::default())
    }

    /// The next row, if it is from above the screen. Most of that is written a style at a time.
    pub(super) fn laid_out_row(&mut self, mut row: impl RowLayout, continues: bool) -> fmt::Result {
        let (whole, first) = (row, continues.then(|| { row }.next()).flatten());
        self.begin_row(first.as_ref().filter(|first| !first.is_empty()), continues)?;
        self.write_shell_mark()?;
        self.above = Above::Empty(Style::PLAIN, Extras::NONE);
        let (progress, buffer) = (&mut Progress::default(), &mut [0; 128]);
        while let Some(mut stored) = row.take_stored() {
            loop {
                if let (text, columns @ 1..) = stored.text.take_simple(buffer) {
                    self.go_to_next_glyph(progress)?;
                    self.set_pen(stored.style, stored.extras)?;
                    self.out.write_str(text)?;
                    progress.column += columns as u16;
                    progress.cursor = progress.column;
                    if progress.column == self.size.columns {
                        self.above = Above::Full;
                    }
                }
                let Some(glyph) = stored.text.next_glyph() else { break };
                // Empty cells come together, so that they can be erased at once.
                let blanks = core::iter::from_fn(|| {
                    let mut ahead = stored.text;
                    let next = ahead.next_glyph().filter(Glyph::is_empty)?;
                    stored.text = ahead;
                    Some(next)
                });
                let glyphs = core::iter::once(glyph).chain(blanks);
                let (style, extras) = (stored.style, stored.extras);
                self.glyphs(&mut glyphs.map(|glyph| glyph.with_look(style, extras)), progress)?;
            }
        }
        self.glyphs(&mut row, progress)?;
        if let Above::Empty(style, extras) = self.above
            && progress.column == self.size.columns
            && whole.fills_row()
        {
            self.above = Above::Blank(style, extras);
        }
        Ok(())
    }

    fn glyphs(
        &mut self,
        glyphs: &mut dyn Iterator<Item = Glyph>,
        progress: &mut Progress,
    ) -> fmt::Result {
        let mut glyphs = glyphs.peekable();
        while let Some(glyph) = glyphs.next() {
            let (mut column, style) = (progress.column + glyph.width(), glyph.style());
            let is_erased = glyph.is_erased();
            while is_erased && glyphs.next_if_eq(&glyph).is_some() {
                column += 1;
            }
            if !is_erased || style != Style::PLAIN {
                self.go_to_next_glyph(progress)?;
                self.set_pen(style, glyph.extras)?;
                progress.cursor = if is_erased {
                    write!(self.out, "\x1b[{}X", column - progress.column)?;
                    progress.column
                } else if self.glyph(&glyph, column == self.size.columns)? {
                    column
                } else {
                    // The reader may not agree on how wide that was.
                    u16::MAX
                };
                if column == self.size.columns {
                    self.above = if glyph.is_empty() {
                        Above::Empty(style, glyph.extras)
                    } else {
                        Above::Full
                    };
                }
            }
            progress.column = column;
        }
        Ok(())
    }

    fn go_to_next_glyph(&mut self, &mut Progress { column, cursor }: &mut Progress) -> fmt::Result {
        if cursor == column { Ok(()) } else { write!(self.out, "\x1b[{}G", column + 1) }
    }

    fn write_shell_mark(&mut self) -> fmt::Result {
        match core::mem::take(&mut self.shell_mark) {
            ShellMark::PROMPT if self.redraws_prompt => self.out.write_str("\x1b]133;A\x1b\\"),
            ShellMark::PROMPT => self.out.write_str("\x1b]133;A;redraw=0\x1b\\"),
            ShellMark::OUTPUT => self.out.write_str("\x1b]133;C\x1b\\"),
            _ => Ok(()),
        }
    }

    /// Only a wrap can make a row go on from the one above, so one is brought about.
    fn begin_row(&mut self, first: Option<&Glyph>, continues: bool) -> fmt::Result {
        let Size { rows, columns } = self.size;
        match (self.above, first) {
            (Above::Nothing, _) if !continues || rows == 1 => return Ok(()),
            _ if !continues => {
                // A new row takes the pen's background.
                if self.style.background() != Color::Default {
                    self.set_pen(Style::PLAIN, Extras::NONE)?;
                }
                return self.out.write_str("\r\n");
            }
            (Above::Nothing, _) => write!(self.out, "\x1b[{columns}G  \x1b[H\x1b[M")?,
            (Above::Full, Some(first))
                if first.style().background() == Color::Default
                    && first.lone_char().is_some_and(|first| width(first) > 0) =>
            {
                return Ok(());
            }
            (Above::Full, _) => self.out.write_char(' ')?,
            // The reader would take an empty cell there for a gap, so it gets a space.
            (Above::Blank(style, extras), Some(Glyph { wide: true, .. })) => {
                self.set_pen(style, extras)?;
                write!(self.out, "\x1b[{columns}G  ")?;
            }
            // A wide character wraps, and leaves the last column empty.
            (Above::Empty(style, extras) | Above::Blank(style, extras), _) if columns > 1 => {
                self.set_pen(style, extras)?;
                write!(self.out, "\x1b[{columns}G\u{3000}")?;
            }
            (Above::Empty(style, extras) | Above::Blank(style, extras), _) => {
                self.set_pen(style, extras)?;
                self.out.write_str("\r  ")?;
                if rows > 1 && (style, extras) == (style.erased(), Extras::NONE) {
                    // Erasing the cell would end the wrap again.
                    self.out.write_str("\x1b[A\x1b[P\x1b[B")?;
                }
            }
        }
        self.set_pen(Style::PLAIN, Extras::NONE)?;
        write!(self.out, "\r\x1b[{columns}X")
    }

    /// Prints a glyph in the current pen, and returns whether every terminal knows its width.
    pub(in crate::screen) fn glyph(
        &mut self,
        glyph: &Glyph,
        is_last: bool,
    ) -> Result<bool, fmt::Error> {
        if let Some(character) = glyph.lone_char().filter(char::is_ascii) {
            return self.out.write_char(character).map(|()| true);
        }
        let text = Cluster::from_iter(glyph.shown_chars());
        let is_plain = self.is_plain(&text, glyph.wide);
        // A narrow cluster may be wide along the way, and must not wrap then.
        let may_wrap = is_last && !glyph.wide && !is_plain;
        self.out.write_str(if may_wrap { "\x1b[?7l" } else { "" })?;
        self.text(&text, Some(glyph.wide))?;
        self.out.write_str(if may_wrap { "\x1b[?7h" } else { "" })?;
        Ok(is_plain)
    }

    /// Prints the text of one cell, and so that it is wide or narrow if that is asked for.
    pub(super) fn text(&mut self, text: &str, is_wide_cell: Option<bool>) -> fmt::Result {
        let Some(first) = text.chars().next() else { return Ok(()) };
        if is_wide_cell.is_some_and(|is_wide| self.is_plain(text, is_wide)) {
            return self.out.write_str(text);
        }
        // The first character stays out of the mode, or it could join the cell before. So do any
        // marks at the end that would change the width.
        let start = if width(first) == 0 { 0 } else { first.len_utf8() };
        let (mut end, mut is_wide_now) = (text.len(), width(first) == 2);
        for (at, character) in text.char_indices() {
            let after = at + character.len_utf8();
            if at > 0 && ends_joined(&text[..after]) {
                is_wide_now = is_wide(&text[..after]);
            }
            if is_wide_cell == Some(is_wide_now)
                && text[after..].chars().all(|mark| width(mark) == 0)
            {
                end = after;
            }
        }
        write!(
            self.out,
            "{}\x1b[?2027h{}\x1b[?2027l{}",
            &text[..start],
            &text[start..end],
            &text[end..]
        )
    }

    /// Whether it is a character of its own width, with marks.
    pub(super) fn is_plain(&self, text: &str, is_wide: bool) -> bool {
        let mut widths =
            text.chars().map(|character| width(character).min(self.size.columns.into()));
        widths.next() == Some(1 + usize::from(is_wide))
            && widths.clone().count() <= MAX_PLAIN_MARKS
            && widths.all(|width| width == 0)
    }

    pub(in crate::screen) fn set_pen(&mut self, style: Style, extras: Extras) -> fmt::Result {
        if style.is_protected() != self.style.is_protected() {
            self.protect(style.is_protected())?;
        }
        if (style, extras.underline) != (self.style, self.extras.underline) {
            let sgr = Sgr { style, underline_color: extras.underline_color(), has_colons: false };
            self.out.write_str(&sgr.between("\x1b[", "m"))?;
        }
        if extras.link != self.extras.link {
            self.out.write_str("\x1b]8;")?;
            let written = extras.link().and_then(|link| (self.write_link)(link, self.out));
            written.unwrap_or_else(|| self.out.write_char(';'))?;
            self.out.write_str("\x1b\\")?;
        }
        self.style = style;
        self.extras = extras;
        Ok(())
    }

    pub(super) fn protect(&mut self, is_on: bool) -> fmt::Result {
        self.style.set_protected(is_on);
        self.has_protected = true;
        self.out.write_str(match (self.uses_spa, is_on) {
            (true, true) => "\x1bV",
            (true, false) => "\x1bW",
            (false, true) => "\x1b[1\"q",
            (false, false) => "\x1b[0\"q",
        })
    }
}
