//! The title, and the answers to a program's queries. No answer repeats text from the stream.

use super::Interpreter;
use super::extension::Event;
use super::state::State;
use super::strings::Unanswered;
use crate::input::EncodedInput;
use crate::scanner::{Csi, Flow, printable_start};

const VERSION: &str = concat!("\x1bP>|glasstty ", env!("CARGO_PKG_VERSION"), "\x1b\\");

impl Interpreter<'_> {
    /// Any control sequence that changes nothing. Most are queries.
    #[inline(never)]
    pub(super) fn query(&mut self, csi: Csi<'_>) -> Flow {
        if let Some(flow) = self.offer(&Event::Csi(csi)) {
            return flow;
        }
        let first = csi.values().first().copied().unwrap_or(0);
        let (size, position) = (self.state.size, self.state.reported_position());
        let unanswered = match (csi.private_marker(), csi.intermediates(), csi.final_byte(), first)
        {
            // A VT220 with colour.
            (None, [], b'c', 0) => return self.answer(b"\x1b[?62;22c", &[]),
            // The version is xterm.js's; programs take it for xterm's patch number.
            (Some(b'>'), [], b'c', 0) => return self.answer(b"\x1b[>0;276;0c", &[]),
            (Some(b'>'), [], b'q', 0) => return self.answer(VERSION.as_bytes(), &[]),
            (None, [], b'n', 5) => return self.answer(b"\x1b[0n", &[]),
            (None, [], b'n', 6) => return self.answer(b"\x1b[#;#R", &position),
            (Some(b'?'), [], b'n', 6) => return self.answer(b"\x1b[?#;#R", &position),
            (None, [], b't', 18) => {
                return self.answer(b"\x1b[8;#;#t", &[size.rows.into(), size.columns.into()]);
            }
            (marker @ (None | Some(b'?')), [b'$'], b'p', _) => {
                let status =
                    self.state.mode(marker.is_some(), first).map_or(0, |set| 2 - u32::from(set));
                let pattern: &[u8] = if marker.is_some() { b"\x1b[?#;#$y" } else { b"\x1b[#;#$y" };
                return self.answer(pattern, &[first.into(), status]);
            }
            (Some(b'='), [], b'c', _) => Unanswered::TertiaryAttributes,
            (None | Some(b'?'), [], b'n', _) => Unanswered::Status,
            (Some(b'?'), [], b'u', _) => Unanswered::KeyboardFlags,
            (Some(b'?'), [], b'm', _) => Unanswered::KeyModifiers,
            (Some(b'?'), [], b'S', _) => Unanswered::GraphicsAttributes,
            (None, [], b't', 11 | 13..=16 | 19..=21) => Unanswered::WindowReport,
            _ => return Flow::Continue,
        };
        self.state.replies.leave_unanswered(unanswered)
    }

    pub(super) fn device_control(&mut self, header: Csi<'_>) -> Flow {
        match (header.intermediates(), header.final_byte()) {
            ([b'$'], b'q') => self.state.replies.leave_unanswered(Unanswered::Setting),
            ([b'+'], b'q') => self.state.replies.leave_unanswered(Unanswered::Capability),
            _ => Flow::Continue,
        }
    }

    /// The OSC has ended, with this terminator.
    pub(super) fn operating_system_command(&mut self, terminator: &[u8]) -> Flow {
        let State { strings, replies, .. } = &mut *self.state;
        let colors = match &strings.start[..] {
            [b'0' | b'2', b';', title @ ..] => {
                strings.title.clear();
                // Controls are left out, and the title ends where it stops being UTF-8.
                let mut rest = title;
                loop {
                    let text = printable_start(rest).as_str().as_bytes();
                    let _always_fits = strings.title.extend_from_slice(text);
                    rest = match rest.get(text.len()..) {
                        Some([..b' ' | 0x7F, after @ ..] | [0xC2, 0x80..0xA0, after @ ..]) => after,
                        _ => return Flow::Continue,
                    };
                }
            }
            b"10;?" => 0..1,
            b"10;?;?" => 0..2,
            b"11;?" => 1..2,
            [b'5', b'2', b';', .., b'?'] => {
                return replies.leave_unanswered(Unanswered::Clipboard);
            }
            [b'4', b';', .., b'?'] | [b'1', b'0'..=b'9', b';', .., b'?'] => {
                return replies.leave_unanswered(Unanswered::Color);
            }
            _ => return Flow::Continue,
        };
        let mut flow = Flow::Continue;
        for index in colors {
            let mut answer = EncodedInput::format(b"\x1b]#;", &[10 + index]);
            let color = if index == 0 {
                self.state.options.foreground
            } else {
                self.state.options.background
            };
            answer.push_color(color);
            answer.push(terminator);
            flow = self.state.reply(&answer);
        }
        flow
    }

    /// It may pause, so that the answer is sent before the program's next output takes effect.
    #[cold]
    pub(super) fn answer(&mut self, pattern: &[u8], numbers: &[u32]) -> Flow {
        self.state.reply(&EncodedInput::format(pattern, numbers))
    }
}

impl State {
    /// The column that CUP calls the first.
    pub(super) fn origin_column(&self) -> usize {
        if self.modes.origin { self.margins.left.into() } else { 0 }
    }

    /// The cursor's row and column as CUP would name them.
    pub(super) fn reported_position(&self) -> [u32; 2] {
        let top = if self.modes.origin { self.region.start } else { 0 };
        let column = self.cursor.column.min(usize::from(self.size.columns) - 1);
        [self.cursor.row.saturating_sub(top), column.saturating_sub(self.origin_column())]
            .map(|index| index as u32 + 1)
    }

    #[cold]
    pub(super) fn reply(&mut self, answer: &[u8]) -> Flow {
        if self.replies.queue.extend_from_slice(answer).is_err() {
            self.replies.leave_unanswered(Unanswered::WhileFull);
        }
        if self.options.answers_queries { Flow::Pause } else { Flow::Continue }
    }
}

impl EncodedInput {
    /// Adds a colour as `rgb:rrrr/gggg/bbbb`.
    pub(super) fn push_color(&mut self, color: [u8; 3]) {
        self.push(b"rgb");
        let mut separator = b':';
        for level in &color {
            let digit = |value: u8| value + if value < 10 { b'0' } else { b'a' - 10 };
            let (high, low) = (digit(level >> 4), digit(level & 15));
            self.push(&[separator, high, low, high, low]);
            separator = b'/';
        }
    }
}
