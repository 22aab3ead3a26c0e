//! Tells whether a program has answered its input.
//!
//! A program that hangs prints nothing, so it would keep to every threshold unless its silence is noticed.

use std::collections::VecDeque;

/// The reason why counts fail every threshold when the program has not answered its input.
pub(crate) const NO_RESPONSE: &str =
    "no output: the input since the metrics were reset brought none, so nothing was measured";

/// The input and the output since the counts were last reset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Response {
    was_reset: bool,
    has_input: bool,
    /// Whether the program has printed since the first input, or at all while there is no input.
    pub(crate) has_output: bool,
    /// Whether it has printed nothing since the last input.
    pub(crate) is_due: bool,
    /// What the terminal itself is about to print, even if the program hangs.
    echo: VecDeque<u8>,
}

impl Response {
    /// `echoed` is the part of the input that the terminal may show by itself, as it does in line mode.
    pub(crate) fn note_input(&mut self, echoed: &[u8]) {
        self.has_output &= self.has_input;
        self.has_input = true;
        self.is_due = true;
        for &byte in echoed {
            match byte {
                b'\r' | b'\n' => self.echo.extend(b"\r\n"),
                b'\t' | b' '..=b'~' | 0x80.. => self.echo.push_back(byte),
                // The erase character is shown by rubbing out another, if there is one.
                0x7F if self.echo.is_empty() => {}
                0x7F => self.echo.extend(b"\x08 \x08"),
                control => self.echo.extend([b'^', control + b'@']),
            }
        }
    }

    pub(crate) fn note_output(&mut self, bytes: &[u8]) {
        if bytes.iter().any(|&byte| self.echo.pop_front() != Some(byte)) {
            self.echo.clear();
            self.has_output = true;
            self.is_due = false;
        }
    }

    pub(crate) fn reset(&mut self) {
        *self = Self { was_reset: true, ..Self::default() };
    }

    /// Whether the counts were reset to measure some input, and that has brought no output.
    pub(crate) fn is_missing(&self) -> bool {
        self.was_reset && self.has_input && !self.has_output
    }
}
