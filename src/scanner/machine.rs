//! The state machine that takes one byte at a time.
//!
//! It reads whatever the fast paths leave: sequences that are split across reads, rare or
//! malformed. It knows nothing of sinks, so flash holds it once.

use super::{BEL, CAN, Csi, DEL, ESC, Escape, Params, SUB, StringEnd, StringStart};

/// As many as xterm.js and vte keep, and one bit each in a `u32`.
pub(super) const MAX_VALUES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Ground,
    /// Inside a UTF-8 character that the end of a read has split.
    Character,
    Escape,
    /// After `ESC [`.
    Csi,
    /// After `ESC P`, before the header's final byte.
    Dcs,
    /// Inside a string, which BEL does not end.
    String,
    Osc,
    /// After `ESC ]`, until it is known not to be one of Linux's two that have no terminator.
    OscStart,
    /// After an ESC inside a string.
    StringEscape,
}

/// What one byte amounts to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Nothing,
    Control,
    Csi,
    Escape,
    StringStart,
    StringEnd(StringEnd),
    Malformed,
    /// The sequence is cut short. The byte belongs to what follows and must be read again.
    Aborted,
    /// An open string is cut short, and the byte must be read again.
    StringAborted,
    /// Nothing has happened, but the byte must be read again.
    Again,
}

/// The bytes come first, because a Cortex-M0 reaches only 32 of them in one instruction.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Machine {
    pub(super) state: State,
    /// The sequence broke the grammar. A string with such a header is swallowed whole.
    pub(super) malformed: bool,
    /// The final byte of the escape that opened the current string.
    introducer: u8,
    marker: u8,
    /// Values begun, counting one past the limit.
    value_count: u8,
    /// Intermediates seen, counting one past the limit.
    intermediate_count: u8,
    intermediates: [u8; 2],
    omitted: u32,
    joined: u32,
    pub(super) values: [u16; MAX_VALUES],
}

impl Machine {
    pub(super) const fn new() -> Self {
        Self {
            state: State::Ground,
            values: [0; MAX_VALUES],
            omitted: 0,
            joined: 0,
            value_count: 0,
            intermediates: [0; 2],
            intermediate_count: 0,
            marker: 0,
            malformed: false,
            introducer: 0,
        }
    }

    /// Enters the state after an ESC.
    #[inline]
    pub(super) fn begin_escape(&mut self) {
        self.state = State::Escape;
        self.omitted = u32::MAX;
        self.joined = 0;
        self.value_count = 0;
        self.intermediate_count = 0;
        self.marker = 0;
        self.malformed = false;
    }

    /// Takes a byte of a sequence, or one that may end a string.
    #[inline(never)]
    pub(super) fn step(&mut self, byte: u8) -> Step {
        match (self.state, byte) {
            (State::OscStart, _) => self.start_osc(byte),
            (State::StringEscape, b'\\') => self.end_string(StringEnd::St),
            (State::StringEscape, _) => {
                let step = self.abort();
                self.begin_escape();
                step
            }
            (State::String | State::Osc, ESC) => {
                self.state = State::StringEscape;
                Step::Nothing
            }
            (_, CAN | SUB | ESC) => self.abort(),
            (State::String | State::Osc, _) => self.end_string(StringEnd::Bel),
            (_, DEL) | (State::Dcs, ..0x20) => Step::Nothing,
            (_, ..0x20) => Step::Control,
            (_, 0x20..0x30) => {
                let count = self.intermediate_count;
                if let Some(slot) = self.intermediates.get_mut(usize::from(count)) {
                    *slot = byte;
                }
                self.intermediate_count = count.min(2) + 1;
                Step::Nothing
            }
            (State::Escape, _) => self.end_escape(byte),
            (_, 0x40..DEL) => self.end_header(),
            _ => {
                self.parameter_byte(byte);
                Step::Nothing
            }
        }
    }

    #[inline]
    pub(super) fn may_end_string(&self, byte: u8) -> bool {
        matches!(byte, CAN | SUB | ESC) || (byte == BEL && self.state == State::Osc)
    }

    #[inline]
    pub(super) fn takes_parameters(&self) -> bool {
        self.intermediate_count == 0
    }

    /// Takes a digit or a separator.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn parameter(&mut self, byte: u8) {
        if self.value_count == 0 {
            self.values[0] = 0;
            self.value_count = 1;
        }
        let index = usize::from(self.value_count).wrapping_sub(1);
        let Some(value) = self.values.get_mut(index) else { return };
        if byte <= b'9' {
            let grown = u32::from(*value) * 10 + u32::from(byte & 0x0F);
            *value = if grown >> 16 == 0 { grown as u16 } else { u16::MAX };
            self.omitted &= !(1 << index);
        } else {
            self.joined |= u32::from(!byte & 1) << index;
            self.value_count += 1;
            self.values.get_mut(index + 1).into_iter().for_each(|next| *next = 0);
        }
    }

    /// Drops the sequence or string in progress.
    pub(super) fn abort(&mut self) -> Step {
        let in_string = matches!(
            self.state,
            State::String | State::Osc | State::OscStart | State::StringEscape
        );
        self.state = State::Ground;
        if in_string && !self.malformed { Step::StringAborted } else { Step::Aborted }
    }

    #[inline]
    pub(super) fn csi(&self, final_byte: u8) -> Csi<'_> {
        let count = usize::from(self.value_count);
        Csi {
            params: Params {
                values: self.values.get(..count).unwrap_or(&self.values),
                omitted: self.omitted,
                joined: self.joined,
            },
            intermediates: self.intermediates(),
            marker: self.marker,
            final_byte,
            overflowed: count > MAX_VALUES || self.intermediate_count > 2,
        }
    }

    #[inline]
    pub(super) fn escape(&self, final_byte: u8) -> Escape<'_> {
        Escape { intermediates: self.intermediates(), final_byte }
    }

    #[inline]
    pub(super) fn string_start(&self, final_byte: u8) -> StringStart<'_> {
        match self.introducer {
            b']' => StringStart::Osc,
            b'_' => StringStart::Apc,
            b'^' => StringStart::Pm,
            b'X' => StringStart::Sos,
            _ => StringStart::Dcs(self.csi(final_byte)),
        }
    }

    #[inline]
    fn intermediates(&self) -> &[u8] {
        let kept = self.intermediates.get(..self.intermediate_count.into());
        kept.unwrap_or(&self.intermediates)
    }

    fn end_escape(&mut self, byte: u8) -> Step {
        // No escape holds a byte beyond ASCII; it is more likely text after a stray ESC.
        if byte > DEL {
            return self.abort();
        }
        self.introducer = byte;
        let (state, step) = match (self.intermediate_count, byte) {
            (0, b'[') => (State::Csi, Step::Nothing),
            (0, b'P') => (State::Dcs, Step::Nothing),
            (0, b']') => (State::OscStart, Step::StringStart),
            (0, b'_' | b'^' | b'X') => (State::String, Step::StringStart),
            (..=2, _) => (State::Ground, Step::Escape),
            _ => (State::Ground, Step::Malformed),
        };
        self.state = state;
        step
    }

    /// `ESC ] R` and `ESC ] P nrrggbb` set the palette of Linux's console. They end by themselves.
    fn start_osc(&mut self, byte: u8) -> Step {
        let count = self.value_count;
        self.value_count += 1;
        if byte < b' ' || (count == 0 && byte | 2 != b'R') {
            self.state = State::Osc;
            Step::Again
        } else if count == 7 || (count == 0 && byte == b'R') {
            self.state = State::Ground;
            Step::StringEnd(StringEnd::Aborted)
        } else {
            Step::Nothing
        }
    }

    fn end_header(&mut self) -> Step {
        let (state, step) = match (self.state, self.malformed) {
            (State::Dcs, false) => (State::String, Step::StringStart),
            (State::Dcs, true) => (State::String, Step::Nothing),
            (_, false) => (State::Ground, Step::Csi),
            (_, true) => (State::Ground, Step::Malformed),
        };
        self.state = state;
        step
    }

    fn end_string(&mut self, end: StringEnd) -> Step {
        self.state = State::Ground;
        if self.malformed { Step::Malformed } else { Step::StringEnd(end) }
    }

    fn parameter_byte(&mut self, byte: u8) {
        if self.intermediate_count > 0 || byte > DEL {
            self.malformed = true;
        } else if byte > b';' {
            self.malformed |= self.marker != 0 || self.value_count > 0;
            self.marker = byte;
        } else {
            self.parameter(byte);
        }
    }
}

/// Whether the byte is a digit or a separator.
#[inline(always)]
pub(super) fn is_parameter(byte: u8) -> bool {
    (b'0'..=b';').contains(&byte)
}
