//! What a terminal sends for keys, pastes, the mouse and focus, as xterm does in the current modes.

mod key_sets;
mod keys;
mod modes;
mod mouse;

pub use key_sets::KeySet;
pub use keys::{Key, KeyAction, Modifiers};
pub use modes::{CursorShape, Modes, MouseTracking};
pub use mouse::{MouseButton, MouseEvent};

pub(crate) use keys::control_character;
pub(crate) use mouse::ROWS_PER_NOTCH;

use core::ops::Deref;

use crate::util::decimal;

/// The encodings that [`Extension::KEYS`](crate::screen::Extension::KEYS) adds. It gives `None` for a key
/// that is sent as ever. The character is the key's own on the base layout.
pub(crate) type KeyEncoder =
    fn(&Modes, Key, Option<char>, Modifiers, KeyAction) -> Option<EncodedInput>;

/// The kitty protocol's flag with which a program asks for the shifted key and the base layout's.
pub(crate) const ALTERNATE_KEYS: u8 = 4;

/// A few bytes to send to the program. It derefs to them, and may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EncodedInput(heapless::Vec<u8, 32, u8>);

impl Deref for EncodedInput {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl EncodedInput {
    /// `pattern` with each `#` replaced by the next of `numbers`.
    #[inline(never)]
    pub(crate) fn format(pattern: &[u8], numbers: &[u32]) -> Self {
        let (mut encoded, mut numbers) = (Self::default(), numbers.iter());
        for byte in pattern {
            match (byte, numbers.as_slice()) {
                (b'#', [number, ..]) => {
                    encoded.push(decimal::format_bytes((*number).into(), &mut [0; 10]));
                    numbers.next();
                }
                _ => encoded.push(&[*byte]),
            }
        }
        encoded
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let _always_fits = self.0.extend_from_slice(bytes);
    }
}

impl Modes {
    /// The pieces to send for pasted text, in brackets if the program asked for them.
    ///
    /// Line breaks become CR, as if typed. Other controls but tab are left out, so that the text
    /// can neither end the paste nor interrupt the program.
    pub fn encode_paste<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let is_special = |character: char| character.is_control() && character != '\t';
        let mut after_return = false;
        let pieces = text.split_inclusive(is_special).flat_map(move |piece| {
            let is_break = piece.ends_with(['\r', '\n']) && !(after_return && piece == "\n");
            after_return = piece.ends_with('\r');
            [piece.trim_end_matches(is_special), if is_break { "\r" } else { "" }]
        });
        let [open, close] = if self.bracketed_paste { ["\x1b[200~", "\x1b[201~"] } else { [""; 2] };
        [open]
            .into_iter()
            .chain(pieces)
            .chain([close])
            .filter(|piece| !piece.is_empty())
            .map(str::as_bytes)
    }

    /// The bytes for gaining or losing the focus: none if the program did not ask for them.
    pub fn encode_focus(&self, focused: bool) -> EncodedInput {
        let report: &[u8] = if focused { b"\x1b[I" } else { b"\x1b[O" };
        EncodedInput::format(if self.focus_events { report } else { b"" }, &[])
    }
}
