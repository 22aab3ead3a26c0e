//! Picks out of a program's output what is for the user's terminal, and is no part of a frame.

use glasstty::scanner::{Csi, Flow, Sink, StringEnd, StringStart};
use glasstty::screen::iterm2_update;

/// A write to the clipboard can be long.
const MAX_OSC_BYTES: usize = 16 << 20;
/// The modes of input that are passed on as they are, since a frame cannot know the terminal's own setting:
/// a mouse encoding, the wheel as arrow keys, and the Meta and Alt keys.
const OTHER_INPUT_MODES: [u16; 5] = [1005, 1007, 1034, 1036, 1039];

/// A sink that pauses after each query that it passes on, after a wipe, and where the alternate buffer may end.
#[derive(Default)]
pub(super) struct Requests {
    pub(super) bytes: Vec<u8>,
    /// Whether the last sequence is a query that the user's terminal is to answer, and not the screen.
    pub(super) has_query: bool,
    pub(super) has_ended_update: bool,
    /// Whether the last sequence wipes the scrollback.
    pub(super) has_wiped: bool,
    /// Whether the last sequence may have switched buffers.
    pub(super) has_switched: bool,
    osc: Option<Vec<u8>>,
}

impl Requests {
    fn pass(&mut self, csi: Csi<'_>, values: &[u16]) {
        let values = Vec::from_iter(values.iter().map(u16::to_string)).join(";");
        self.bytes.extend(b"\x1b[".iter().chain(&csi.private_marker()));
        self.bytes.extend(values.as_bytes().iter().chain(csi.intermediates()));
        self.bytes.push(csi.final_byte());
    }

    fn note_query(&mut self, is_query: bool) -> Flow {
        self.has_query = is_query;
        if is_query { Flow::Pause } else { Flow::Continue }
    }
}

impl Sink for Requests {
    #[inline]
    fn control(&mut self, code: u8) -> Flow {
        if code == 0x07 {
            self.bytes.push(code);
        }
        Flow::Continue
    }

    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        let is_query =
            match (csi.private_marker(), csi.intermediates(), csi.final_byte(), csi.values()) {
                // The stack of titles, and the cursor's style, whose default only that terminal knows.
                (None, [], b't', [22 | 23, ..]) | (None, b" ", b'q', _) => false,
                // The keyboard protocols, the colour scheme, and sizes in pixels.
                (Some(b'?'), [], b'u', _) | (Some(b'?'), [], b'm', [4]) => true,
                (Some(b'?'), [], b'n', [996]) | (None, [], b't', [14 | 16]) => true,
                // Whether it has a mode of input, or grapheme clusters.
                (Some(b'?'), b"$", b'p', [9 | 67 | 1000..=1039 | 2004 | 2027 | 2031 | 2048]) => {
                    true
                }
                (Some(b'?'), [], letter @ (b'h' | b'l' | b'r'), modes) => {
                    for mode in modes
                        .iter()
                        .filter(|mode| OTHER_INPUT_MODES.contains(mode) && letter != b'r')
                    {
                        self.pass(csi, &[*mode]);
                    }
                    self.has_ended_update |= letter == b'l' && modes.contains(&2026);
                    self.has_switched = modes.iter().any(|mode| matches!(mode, 47 | 1047 | 1049));
                    // The terminal answers the mode of size reports with the first one.
                    self.has_query = letter == b'h' && modes.contains(&2048);
                    return if self.has_switched || self.has_query {
                        Flow::Pause
                    } else {
                        Flow::Continue
                    };
                }
                (None, [], b'J', [3, ..]) => {
                    self.has_wiped = true;
                    return Flow::Pause;
                }
                _ => return Flow::Continue,
            };
        self.pass(csi, csi.values());
        self.note_query(is_query)
    }

    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        self.has_ended_update |= iterm2_update(start) == Some(false);
        self.osc = matches!(start, StringStart::Osc).then(Vec::new);
        Flow::Continue
    }

    fn string_data(&mut self, data: &[u8]) -> Flow {
        self.osc.take_if(|osc| osc.len() + data.len() > MAX_OSC_BYTES);
        self.osc.iter_mut().for_each(|osc| osc.extend_from_slice(data));
        Flow::Continue
    }

    fn string_end(&mut self, end: StringEnd) -> Flow {
        let Some(osc) = self.osc.take().filter(|_| end.is_complete()) else {
            return Flow::Continue;
        };
        let digits = osc.split(|&byte| byte == b';').next().unwrap_or_default();
        let is_query = match String::from_utf8_lossy(digits).parse::<u16>() {
            // Titles, the directory, notifications, the pointer's shape, and resets of colours.
            Ok(0..=2 | 7 | 9 | 22 | 99 | 777 | 104 | 105 | 110..=119) => false,
            // Colours and the clipboard.
            Ok(4 | 5 | 10..=19 | 21 | 52) => osc.contains(&b'?'),
            // Links are part of the frame. The others draw, or mark a place that the frame has not reached.
            _ => return Flow::Continue,
        };
        let terminator = if end == StringEnd::Bel { "\x07" } else { "\x1b\\" };
        self.bytes.extend([b"\x1b]", &osc[..], terminator.as_bytes()].concat());
        self.note_query(is_query)
    }
}
