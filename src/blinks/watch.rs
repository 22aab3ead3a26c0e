//! Stands between the scanner and the screen, and tells the memory what each event does.

use core::fmt;
use core::ops::Range;

use super::losing::{Printable, shows_character};
use super::memory::Memory;
use super::place::Loss;
use super::{Blink, Blinks, Cause};
use crate::BARE_METAL;
use crate::scanner::{Csi, Discard, Escape, Flow, Sink, StringEnd, StringStart, Text};
use crate::screen::{Abilities, Effect, Equip, Interpreter};
use crate::storage::Storage;

/// The ability that [`Blinks::watch`] gives.
///
/// ```
/// use glasstty::blinks::Blinks;
/// use glasstty::screen::{Cell, FlickerCells};
/// use glasstty::terminal::{Terminal, TerminalError};
///
/// fn count_both(
///     terminal: &mut Terminal<&mut [Cell], &mut [u8]>,
///     (flicker, blinks): (&mut FlickerCells<&mut [u32]>, &mut Blinks<&mut [u32]>),
///     input: &[u8],
/// ) -> Result<usize, TerminalError> {
///     terminal.feed_with_abilities(input, &mut (), (flicker, blinks.watch(input, &mut |_| {})))
/// }
/// ```
pub struct Watch<'a, S> {
    blinks: &'a mut Blinks<S>,
    /// The addresses of the input. Text is a part of it, and so tells its own offset.
    input: Range<usize>,
    receive: &'a mut dyn FnMut(&Blink<'_>),
}

impl<'a, S> Watch<'a, S> {
    pub(super) fn new(
        blinks: &'a mut Blinks<S>,
        input: &[u8],
        receive: &'a mut dyn FnMut(&Blink<'_>),
    ) -> Self {
        let start = input.as_ptr().addr();
        Self { blinks, input: start..start + input.len(), receive }
    }
}

impl<S> fmt::Debug for Watch<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}

impl<S: Storage<u32>> Abilities for Watch<'_, S> {}

impl<S: Storage<u32>> Equip for Watch<'_, S> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn equip<'a>(self, screen: Interpreter<'a>) -> Option<impl Sink + 'a>
    where
        Self: 'a,
    {
        let mut memory = self.blinks.memory(screen.size(), self.receive)?;
        memory.ledger.honours_updates &= !screen.ignores_updates();
        memory.horizon += self.input.len() as u64;
        Some(Watched { screen, memory, input: self.input })
    }
}

struct Watched<'a> {
    screen: Interpreter<'a>,
    memory: Memory<'a>,
    input: Range<usize>,
}

impl Sink for Watched<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn text(&mut self, text: Text<'_>) -> Flow {
        let (bytes, row) = (text.as_str().as_bytes(), self.screen.cursor_row());
        match self.screen.reach_of(bytes.len()) {
            Some(columns) if !self.may_lose(row, &columns, bytes) => {
                // A mark joins the character before it, which may be wide.
                self.memory.touch(row, columns.start.saturating_sub(2)..columns.end);
                self.screen.text(text)
            }
            _ => self.any_text(text),
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn control(&mut self, code: u8) -> Flow {
        if code >= 0x80 || (matches!(code, b'\n'..=0x0C) && self.screen.is_at_bottom()) {
            self.memory.touch_all();
        }
        self.screen.control(code)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        match self.screen.effect_of(csi) {
            Effect::Nothing => self.screen.csi(csi),
            effect => self.edit(csi, effect),
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        match (escape.intermediates(), escape.final_byte()) {
            ([b'(' | b')'], _) | ([], b'7' | b'8' | b'=' | b'>') => {}
            ([], b'c') => return self.reset(escape),
            _ => self.memory.touch_all(),
        }
        self.screen.escape(escape)
    }

    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        // iTerm2's spelling of a synchronized update.
        if let StringStart::Dcs(header) = start
            && (header.private_marker(), header.intermediates(), header.final_byte())
                == (Some(b'='), &[], b's')
        {
            match header.values() {
                [1] => self.memory.begin_update(&self.screen),
                [2] => self.memory.end_update(&self.screen),
                _ => {}
            }
        }
        self.screen.string_start(start)
    }

    fn string_data(&mut self, data: &[u8]) -> Flow {
        self.screen.string_data(data)
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        // It may end a Message, whose Block a terminal then draws.
        self.memory.touch_all();
        self.screen.string_end(end)
    }

    fn discarded(&mut self, why: Discard) -> Flow {
        self.screen.discarded(why)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn escape_byte(&mut self, index: usize) {
        self.memory.ledger.escape = self.memory.ledger.position + index as u64;
    }

    fn consumed(&mut self, bytes: usize) {
        self.memory.ledger.position += bytes as u64;
    }
}

impl Watched<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn is_seen(&self) -> bool {
        self.memory.ledger.update_began.is_none()
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn may_lose(&self, row: usize, columns: &Range<usize>, text: &[u8]) -> bool {
        match text {
            [byte] if !BARE_METAL => {
                let cell = || self.screen.shown_row(row).cells.get(columns.start);
                *byte == b' ' && self.is_seen() && cell().is_some_and(shows_character)
            }
            // A longer text mostly has a space.
            _ => {
                self.is_seen()
                    && columns.start < self.screen.used_in(row)
                    && (text.len() > 12 || text.contains(&b' '))
            }
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn any_text(&mut self, text: Text<'_>) -> Flow {
        let address = text.as_str().as_ptr().addr();
        let index = if self.input.contains(&address) { address - self.input.start } else { 0 };
        self.write(text, self.memory.ledger.position + index as u64);
        Flow::Continue
    }

    /// Prints up to each space that may lose a character, so that the places can be settled before it.
    #[inline(never)]
    fn write(&mut self, mut text: Text<'_>, offset: u64) {
        let mut loss = self.memory.loss(Cause::Spaces, offset);
        while let bytes @ [_, ..] = text.as_str().as_bytes() {
            let (row, reach) = (self.screen.cursor_row(), self.screen.reach_of(bytes.len()));
            let Printable { mut len, mut settled } = match &reach {
                Some(columns) if text.is_ascii() && self.is_seen() => {
                    self.memory.overwrite(&self.screen, row, columns.start, bytes, loss)
                }
                _ => Printable { len: self.len_before_space(bytes), settled: 0 },
            };
            if len == 0 {
                len = self.lose_to_spaces(bytes, loss);
                settled = len;
            }
            let start;
            (start, text) = text.split_at(len);
            let has_moved_rows = self.screen.moves_rows_in(|screen| _ = screen.text(start));
            match reach {
                Some(_) if settled == len => self.memory.touch_settled(row),
                Some(columns) if settled > 0 => {
                    self.memory.touch(row, columns.start + settled..columns.start + len)
                }
                Some(columns) => {
                    self.memory.touch(row, columns.start.saturating_sub(2)..columns.start + len)
                }
                None if has_moved_rows => self.memory.touch_all(),
                None => (row..=self.screen.cursor_row()).for_each(|row| self.memory.touch_row(row)),
            }
            loss = loss.later(len);
        }
    }

    /// How many bytes at the start of the text are sure to lose nothing.
    fn len_before_space(&self, bytes: &[u8]) -> usize {
        match self.is_seen() && self.screen.may_overwrite(bytes.len()) {
            true => bytes.iter().position(|&byte| byte == b' ').unwrap_or(bytes.len()),
            false => bytes.len(),
        }
    }

    /// For text that starts with spaces. Returns how many of them it has dealt with.
    #[inline(never)]
    fn lose_to_spaces(&mut self, bytes: &[u8], loss: Loss) -> usize {
        let Some((row, columns)) = self.screen.landing() else { return 1 };
        let len = bytes.iter().take(columns.len()).take_while(|&&byte| byte == b' ').count();
        self.memory.lose(&self.screen, row, columns.start..columns.start + len, loss);
        len
    }

    #[inline(never)]
    fn edit(&mut self, csi: Csi<'_>, effect: Effect) -> Flow {
        let row = self.screen.cursor_row();
        match effect {
            Effect::Nothing => {}
            Effect::CursorRow => self.memory.touch_row(row),
            Effect::Anything => self.memory.touch_all(),
            Effect::EraseInLine(columns) => {
                return self.erase(csi, Cause::EraseLine, columns, 0..0);
            }
            Effect::EraseInDisplay(columns, rows) => {
                return self.erase(csi, Cause::EraseDisplay, columns, rows);
            }
            Effect::ShiftLines(rows, up) => self.shift_lines(rows, up),
            Effect::ShiftPane => {
                return self.lose_any(Cause::DeleteLines, |screen| screen.apply(csi));
            }
            Effect::Rectangle => {
                return self.lose_any(Cause::EraseDisplay, |screen| screen.apply(csi));
            }
            Effect::Modes => return self.set_modes(csi),
            // A larger count is cut down by the screen, and scrolls everything away.
            Effect::Spaces(count) if self.is_seen() && count <= self.memory.area() => {
                for _ in 0..count {
                    self.write(Text::SPACE, self.memory.ledger.escape);
                }
                // As after any sequence, there is now nothing to repeat.
                return self.screen.discarded(Discard::Aborted);
            }
            Effect::Spaces(_) => self.memory.touch_all(),
        }
        self.screen.apply(csi)
    }

    fn erase(
        &mut self,
        csi: Csi<'_>,
        cause: Cause,
        columns: Range<usize>,
        rows: Range<usize>,
    ) -> Flow {
        let (loss, mut has_lost) = (self.loss(cause), false);
        let width = self.screen.size().columns.into();
        let whole_rows = rows.map(|row| (row, 0..width));
        for (row, columns) in
            core::iter::once((self.screen.cursor_row(), columns)).chain(whole_rows)
        {
            has_lost |= self.is_seen() && self.memory.lose(&self.screen, row, columns, loss);
            self.memory.touch_settled(row);
        }
        let flow = self.screen.apply(csi);
        if has_lost && self.screen.may_protect() {
            self.memory.keep_shown(&self.screen, loss);
        }
        flow
    }

    /// A row that gets other text has only scrolled. One that is left without any has lost its own.
    fn shift_lines(&mut self, rows: Range<usize>, up: isize) {
        let loss = self.loss(Cause::DeleteLines);
        for row in if self.is_seen() { rows.clone() } else { 0..0 } {
            let source = Some(row.wrapping_add_signed(up)).filter(|source| rows.contains(source));
            let brings_text = source.is_some_and(|source| {
                self.screen.shown_row(source).cells.iter().any(shows_character)
            });
            if !brings_text {
                self.memory.lose(&self.screen, row, 0..self.screen.size().columns.into(), loss);
            }
        }
        self.memory.touch_all();
    }

    #[inline(never)]
    fn reset(&mut self, escape: Escape<'_>) -> Flow {
        let flow = self.lose_any(Cause::EraseDisplay, |screen| screen.escape(escape));
        self.memory.end_update(&self.screen);
        flow
    }

    fn set_modes(&mut self, csi: Csi<'_>) -> Flow {
        let (names_update, is_set) = (csi.values().contains(&2026), csi.final_byte() == b'h');
        if names_update && is_set {
            self.memory.begin_update(&self.screen);
        }
        let flow = match csi.values().iter().any(|mode| matches!(mode, 47 | 1047 | 1049)) {
            true => self.lose_any(Cause::BufferSwitch, |screen| screen.apply(csi)),
            false => self.screen.apply(csi),
        };
        if names_update && !is_set {
            self.memory.end_update(&self.screen);
        }
        flow
    }

    /// For a rare event whose outcome is hard to foresee: all is lost, and what stays is taken back.
    fn lose_any(&mut self, cause: Cause, event: impl FnOnce(&mut Interpreter<'_>) -> Flow) -> Flow {
        let (loss, is_seen) = (self.loss(cause), self.is_seen());
        if is_seen {
            self.memory.settle(&self.screen);
            for row in 0..self.memory.height() {
                self.memory.lose(&self.screen, row, 0..self.screen.size().columns.into(), loss);
            }
        }
        let flow = event(&mut self.screen);
        if is_seen {
            self.memory.keep_shown(&self.screen, loss);
        }
        self.memory.touch_all();
        flow
    }

    fn loss(&self, cause: Cause) -> Loss {
        self.memory.loss(cause, self.memory.ledger.escape)
    }
}
