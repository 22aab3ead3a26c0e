//! A screen as the ANSI that rebuilds it in a fresh terminal.
//!
//! The cells come first, while the reader still has its initial modes. Then come the settings, and
//! last the cursor, which `cursor` writes.

mod above;
mod cursor;
mod row_painter;
mod settings;

use core::fmt::{self, Write};

use crate::screen::extension::Group;
use crate::screen::extensions::keys::flag_stack;
use crate::screen::extensions::state::palette::{FOREGROUND, SLOTS, set_color};
use crate::screen::extensions::state::{SAVABLE_MODES, prompts, saved_mode, titles};
use crate::screen::extensions::words::Words;
use crate::screen::glyph::Extras;
use crate::screen::state::{Charset, Charsets, Cursor, Protection, Saved};
use crate::screen::{Cell, Link, Screen, Style, UPDATE_MODE};
use crate::storage::Storage;
pub(crate) use above::RowsAbove;
use above::{History, Landing};
pub(super) use row_painter::{LinkWriter, RowPainter};
pub(super) use settings::Settings;

impl<S: Storage<Cell>> Screen<S> {
    /// The screen as ANSI that rebuilds it in a fresh terminal of the same size: both buffers, the
    /// cursors, the pen, the modes, the regions, the tab stops, the charsets, the titles and the
    /// program's colours. Write it to anything; it needs no heap. An empty cell whose style has more
    /// than a background colour becomes a space, or keeps only that colour if it is the gap before a
    /// wrapped wide character.
    ///
    /// It leaves out the history, and so also any normal rows that wait there while the alternate buffer is
    /// shown. [`History::dump_with`](crate::history::History::dump_with) includes them.
    ///
    /// Take it while the scanner [is idle](crate::scanner::Scanner::is_idle), and the rest of the
    /// stream can follow it.
    pub fn dump(&self) -> impl fmt::Display {
        self.dump_after(|_| Ok(()))
    }

    /// `history` gives the rows above the screen, from the top. It may be called several times.
    pub(crate) fn dump_after(
        &self,
        history: impl Fn(&mut RowsAbove<'_, '_>) -> fmt::Result,
    ) -> impl fmt::Display {
        Dump { screen: self, history }
    }

    /// Writes the parameters and the URI of a link, unless they are gone.
    pub(super) fn write_link(&self, link: Link, out: &mut dyn Write) -> Option<fmt::Result> {
        Some(write!(out, "{}", self.link_text(link, true)?))
    }

    fn dump_to(&self, painter: &mut RowPainter<'_>, history: History<'_>) -> fmt::Result {
        let state = &self.state;
        painter.redraws_prompt = prompts::is_redrawn(self.state_words());
        self.dump_saved_modes(painter.out)?;
        // A terminal without a second buffer of our kind clears this again, and no harm is done.
        if !state.in_alternate && self.has_hidden_alternate() {
            painter.out.write_str("\x1b[?1049h")?;
            self.dump_buffer(painter, true)?;
            self.dump_saved_cursor(painter, true, &state.hidden_saved, "\x1b7")?;
            painter.out.write_str("\x1b[?1049l")?;
            painter.begin_buffer();
        }
        let (mut cursor, mut saved) = (state.normal_cursor, state.hidden_saved);
        if state.rows_wait_in_history() {
            let landing = Landing::of(state, history)?;
            [cursor, saved.cursor] = landing.cursors;
            if self.saves_before_painting(&saved) {
                self.dump_saved_cursor(painter, false, &saved, "\x1b7")?;
                painter.out.write_str("\x1b[H")?;
            }
            landing.paint(painter, history, self.height().into())?;
        } else {
            history(&mut RowsAbove::Paint(painter, usize::MAX))?;
        }
        self.dump_buffer(painter, false)?;
        if state.in_alternate {
            self.enter_alternate(painter, cursor, &saved)?;
            self.dump_buffer(painter, true)?;
        }
        painter.set_pen(Style::PLAIN, Extras::NONE)?;
        // Only a soft reset makes protected cells unprotected again.
        if painter.has_protected && state.protection == Protection::Off {
            painter.out.write_str("\x1b[!p")?;
            self.dump_key_flags_again(painter.out)?;
        }
        self.dump_saved_cursor(painter, state.in_alternate, &state.saved, "\x1b7")?;
        self.dump_tab_stops(painter.out)?;
        self.dump_titles_and_colors(painter.out)?;
        self.dump_modes(painter.out)?;
        self.dump_cursor(painter)
    }

    fn has_hidden_alternate(&self) -> bool {
        let mut rows = (0..self.height().into()).map(|row| self.row_of(1, row));
        (self.state.options.alternate_buffer
            && rows.any(|row| !row.cells.is_empty() || row.is_continuation()))
            || self.state.hidden_saved != Saved::INITIAL
            || !self.key_flags(true).eq([0])
    }

    fn key_flags(&self, is_alternate: bool) -> impl Iterator<Item = u8> {
        let place = self.state.options.place_of(Group::Keys);
        flag_stack(
            Words(place.and_then(|place| self.pool().get(place)).unwrap_or_default()),
            is_alternate,
        )
    }

    /// Its rows, and its flags of the kitty keyboard protocol.
    fn dump_buffer(&self, painter: &mut RowPainter<'_>, is_alternate: bool) -> fmt::Result {
        let (state, height) = (&self.state, usize::from(self.height()));
        if state.options.alternate_buffer || is_alternate == state.in_alternate {
            let buffer = usize::from(is_alternate && state.options.alternate_buffer);
            for row in (0..height).map(|row| self.row_of(buffer, row)) {
                painter.shell_mark = row.kind.shell_mark;
                painter.row(&mut row.stored_glyphs(), row.is_continuation())?;
            }
        }
        self.dump_key_flags(painter.out, is_alternate)
    }

    /// A soft reset has cleared the flags of both buffers. Where they share a grid, a visit to the
    /// normal buffer would erase the alternate one, so the normal buffer's flags are then left out.
    fn dump_key_flags_again(&self, out: &mut dyn Write) -> fmt::Result {
        let (is_alternate, Cursor { row, column }) =
            (self.state.in_alternate, self.state.normal_cursor);
        if !self.key_flags(!is_alternate).eq([0]) && !self.state.rows_wait_in_history() {
            write_mode(out, 47, !is_alternate)?;
            self.dump_key_flags(out, !is_alternate)?;
            write!(out, "\x1b[{};{}H", row + 1, column + 1)?;
            write_mode(out, 47, is_alternate)?;
        }
        self.dump_key_flags(out, is_alternate)
    }

    fn dump_key_flags(&self, out: &mut dyn Write, is_alternate: bool) -> fmt::Result {
        self.key_flags(is_alternate).enumerate().try_for_each(|(index, flags)| {
            match (index, flags) {
                (0, 0) => Ok(()),
                (0, _) => write!(out, "\x1b[={flags}u"),
                _ => write!(out, "\x1b[>{flags}u"),
            }
        })
    }

    /// A saved wrap is brought about by printing its row's last cell again. The cells of waiting rows
    /// cannot be read, so then that is done while the screen is still blank.
    fn saves_before_painting(&self, saved: &Saved) -> bool {
        self.state.rows_wait_in_history() && self.waits_to_wrap(saved)
    }

    pub(super) fn waits_to_wrap(&self, saved: &Saved) -> bool {
        saved.waits_at_margin || saved.cursor.column == self.size().columns.into()
    }

    /// `cursor` and `saved` are those of the normal buffer.
    fn enter_alternate(
        &self,
        painter: &mut RowPainter<'_>,
        cursor: Cursor,
        saved: &Saved,
    ) -> fmt::Result {
        // More terminals know mode 1049, but it saves the cursor where it is.
        if saved.cursor == cursor && !self.waits_to_wrap(saved) {
            self.dump_saved_cursor(painter, false, saved, "\x1b[?1049h")?;
        } else {
            if !self.saves_before_painting(saved) {
                self.dump_saved_cursor(painter, false, saved, "\x1b7")?;
            }
            write!(painter.out, "\x1b[{};{}H\x1b[?47h", cursor.row + 1, cursor.column + 1)?;
        }
        painter.begin_buffer();
        painter.out.write_str("\x1b[H\x1b[J")
    }

    fn dump_saved_modes(&self, out: &mut dyn Write) -> fmt::Result {
        for (bit, &number) in SAVABLE_MODES.iter().enumerate() {
            if let Some(is_set) = saved_mode(self.state_words(), bit) {
                write_mode(out, number, is_set)?;
                write!(out, "\x1b[?{number}s")?;
                write_mode(out, number, is_initially_set(number))?;
            }
        }
        Ok(())
    }

    fn dump_tab_stops(&self, out: &mut dyn Write) -> fmt::Result {
        let stops =
            (1..self.size().columns.into()).filter(|&column| self.state.tab_stops.has(column));
        if stops.clone().eq((8..self.size().columns.into()).step_by(8)) {
            return Ok(());
        }
        out.write_str("\x1b[3g")?;
        stops.into_iter().try_for_each(|column| write!(out, "\x1b[{}G\x1bH", column + 1))
    }

    fn dump_titles_and_colors(&self, out: &mut dyn Write) -> fmt::Result {
        let words = self.state_words();
        for title in titles(words) {
            write!(out, "\x1b]2;{}\x1b\\\x1b[22;2t", str::from_utf8(&title).unwrap_or_default())?;
        }
        if !self.title().is_empty() || titles(words).next().is_some() {
            write!(out, "\x1b]2;{}\x1b\\", self.title())?;
        }
        for (slot, [red, green, blue]) in
            (0..SLOTS).filter_map(|slot| Some((slot, set_color(words, slot)?)))
        {
            match slot.checked_sub(FOREGROUND) {
                Some(offset) => write!(out, "\x1b]{};", 10 + offset)?,
                None => write!(out, "\x1b]4;{slot};")?,
            }
            write!(out, "rgb:{red:02x}/{green:02x}/{blue:02x}\x1b\\")?;
        }
        Ok(())
    }

    /// All but those that would change how the cursor's own cell is printed.
    fn dump_modes(&self, out: &mut dyn Write) -> fmt::Result {
        let (state, mut reader) = (&self.state, Settings::INITIAL);
        reader.change(Settings::of(self).for_dump(), out)?;
        if state.modes.synchronized_output {
            write_mode(out, UPDATE_MODE, true)?;
        }
        if state.restyles_rectangles {
            out.write_str("\x1b[2*x")?;
        }
        if state.region.len() < self.height().into() {
            write!(out, "\x1b[{};{}r", state.region.start + 1, state.region.end)?;
        }
        if state.has_margins() {
            write!(out, "\x1b[{};{}s", state.edges().start + 1, state.edges().end)?;
        }
        Ok(())
    }
}

struct Dump<'a, S, H> {
    screen: &'a Screen<S>,
    history: H,
}

impl<S: Storage<Cell>, H: Fn(&mut RowsAbove<'_, '_>) -> fmt::Result> fmt::Display
    for Dump<'_, S, H>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write_link = |link: Link, out: &mut dyn Write| self.screen.write_link(link, out);
        self.screen.dump_to(&mut RowPainter::new(f, &write_link, self.screen.size()), &self.history)
    }
}

fn is_initially_set(number: u16) -> bool {
    matches!(number, 7 | 25)
}

fn write_mode(out: &mut dyn Write, number: u16, is_set: bool) -> fmt::Result {
    write!(out, "\x1b[?{number}{}", if is_set { 'h' } else { 'l' })
}

pub(super) fn write_charsets(out: &mut dyn Write, from: Charsets, to: Charsets) -> fmt::Result {
    for ((old, new), set) in from.sets.into_iter().zip(to.sets).zip(['(', ')', '*', '+']) {
        let name = match new {
            _ if new == old => continue,
            Charset::Ascii => 'B',
            Charset::LineDrawing => '0',
            Charset::British => 'A',
        };
        write!(out, "\x1b{set}{name}")?;
    }
    if from.shift == to.shift {
        Ok(())
    } else {
        out.write_str(["\x0f", "\x0e", "\x1bn", "\x1bo"][usize::from(to.shift & 3)])
    }
}
