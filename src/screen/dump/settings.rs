//! The modes of the terminal that reads a dump or a diff, and the sequences that change them.

use core::fmt::{self, Write};

use super::write_mode;
use crate::screen::extensions::state::SAVABLE_MODES;
use crate::screen::{Modes, Screen};

const ORIGIN: u32 = bit(6);
const AUTOWRAP: u32 = bit(7);
const VISIBLE: u32 = bit(25);
const KEYPAD: u32 = bit(66);
const CLUSTERS: u32 = bit(2027);
/// Blinking is part of the cursor's style. The buffers and synchronized updates are the caller's business.
const LEFT_OUT: u32 = bit(12) | bit(47) | bit(1047) | bit(1049) | bit(2026);

/// Each private mode has a bit, by its place among those that can be saved.
const fn bit(number: u16) -> u32 {
    let mut index = 0;
    while SAVABLE_MODES[index] != number {
        index += 1;
    }
    1 << index
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::screen) struct Settings {
    private: u32,
    insert: bool,
    newline: bool,
    cursor_style: u8,
    other_keys: u8,
    /// The flags of the kitty keyboard protocol in the buffer that is shown, and in the other.
    key_flags: u8,
    hidden_key_flags: u8,
}

impl Settings {
    pub(in crate::screen) const INITIAL: Self = Self::new(AUTOWRAP | VISIBLE, Modes::INITIAL);

    const fn new(private: u32, modes: Modes) -> Self {
        let Modes { insert, newline, other_keys, key_flags, .. } = modes;
        let cursor_style = modes.cursor_style();
        Self { private, insert, newline, cursor_style, other_keys, key_flags, hidden_key_flags: 0 }
    }

    pub(in crate::screen) fn of<S>(screen: &Screen<S>) -> Self {
        let modes = screen.state.modes;
        // A screen without the layout extension notes the mode of margins, but does not report it.
        let is_set = |&mode: &u16| screen.private_mode(mode).unwrap_or(mode == 69 && modes.margins);
        Self::new(SAVABLE_MODES.into_iter().filter(is_set).map(bit).sum::<u32>() & !LEFT_OUT, modes)
    }

    /// These settings, without those that a dump writes with each buffer or after the cursor's own cell.
    pub(super) fn for_dump(self) -> Self {
        let private = self.private & !CLUSTERS | AUTOWRAP;
        Self { private, insert: false, key_flags: 0, ..self }
    }

    /// These settings, without those that change where text goes.
    pub(in crate::screen) fn for_drawing(self) -> Self {
        Self { private: self.private & !(ORIGIN | CLUSTERS) | AUTOWRAP, insert: false, ..self }
    }

    pub(in crate::screen) fn without_key_flags(self) -> Self {
        Self { key_flags: 0, ..self }
    }

    pub(in crate::screen) fn hiding_cursor(self) -> Self {
        Self { private: self.private & !VISIBLE, ..self }
    }

    /// These settings, but with a cursor that `current` hides still hidden.
    pub(in crate::screen) fn keeping_cursor_as(self, current: &Self) -> Self {
        if current.private & VISIBLE == 0 { self.hiding_cursor() } else { self }
    }

    pub(in crate::screen) fn switch_buffer(&mut self) {
        core::mem::swap(&mut self.key_flags, &mut self.hidden_key_flags);
    }

    /// Writes what differs, and returns whether that has moved the cursor.
    pub(in crate::screen) fn change(
        &mut self,
        to: Self,
        out: &mut dyn Write,
    ) -> Result<bool, fmt::Error> {
        let changed = self.private ^ to.private;
        // Resetting one of the mouse's modes ends the others too, so the resets come first.
        for (mut bits, is_set) in [(changed & !to.private, false), (changed & to.private, true)] {
            while bits != 0 {
                let index = bits.trailing_zeros();
                match 1 << index {
                    KEYPAD => out.write_str(if is_set { "\x1b=" } else { "\x1b>" }),
                    _ => write_mode(out, SAVABLE_MODES[index as usize], is_set),
                }?;
                bits &= bits - 1;
            }
        }
        for (number, old, new) in [(4, self.insert, to.insert), (20, self.newline, to.newline)] {
            if old != new {
                write!(out, "\x1b[{number}{}", if new { 'h' } else { 'l' })?;
            }
        }
        if self.cursor_style != to.cursor_style {
            write!(out, "\x1b[{} q", to.cursor_style)?;
        }
        if self.other_keys != to.other_keys {
            write!(out, "\x1b[>4;{}m", to.other_keys)?;
        }
        if self.key_flags != to.key_flags {
            write!(out, "\x1b[={}u", to.key_flags)?;
        }
        *self = Self { hidden_key_flags: self.hidden_key_flags, ..to };
        Ok(changed & ORIGIN != 0)
    }
}
