//! The scanner's loop for bare metal, where a read is often one byte and flash is scarce.
//!
//! It has no second parser for whole sequences, and validates UTF-8 as it measures a run. Each of
//! the sink's methods is called from one place, so that flash holds it once.

use super::machine::{State, Step};
use super::search::{self, C1_LEAD};
use super::split_character::{Progress, is_excluded, is_lead};
use super::{DEL, ESC, Flow, Scanner, Sink, Text};

impl Scanner {
    /// Gives what is left of `input`.
    #[inline(always)]
    pub(super) fn feed_compact<'a, S: Sink + ?Sized>(
        &mut self,
        input: &'a [u8],
        sink: &mut S,
    ) -> &'a [u8] {
        let mut rest = input;
        'bytes: while let [byte, after @ ..] = rest {
            let (byte, machine, before) = (*byte, &mut self.machine, rest);
            rest = after;
            let flow = 'event: {
                let step = 'step: {
                    let text = match machine.state {
                        State::Ground if (b' '..DEL).contains(&byte) && after.is_empty() => {
                            // SAFETY: the one byte is ASCII.
                            Text { text: unsafe { str::from_utf8_unchecked(before) }, chars: 1 }
                        }
                        State::Ground if byte == ESC => {
                            sink.escape_byte(input.len() - before.len());
                            machine.begin_escape();
                            if let [b'[', after @ ..] = after {
                                (machine.state, rest) = (State::Csi, after);
                            }
                            continue 'bytes;
                        }
                        State::Ground if byte < b' ' || byte == DEL => break 'step Step::Control,
                        State::Ground => match run(before) {
                            Text { chars: 0, .. } if is_lead(byte) => {
                                self.character.begin(byte);
                                machine.state = State::Character;
                                continue 'bytes;
                            }
                            Text { chars: 0, .. } => Text::replacement(),
                            text => {
                                rest = before.get(text.text.len()..).unwrap_or_default();
                                text
                            }
                        },
                        State::Csi
                            if (b'0'..=b';').contains(&byte) && machine.takes_parameters() =>
                        {
                            rest = machine.parameters(before);
                            continue 'bytes;
                        }
                        State::Csi if (b'@'..DEL).contains(&byte) && !machine.malformed => {
                            machine.state = State::Ground;
                            break 'step Step::Csi;
                        }
                        State::Character => {
                            let text = match self.character.push(byte) {
                                Progress::Unfinished => continue 'bytes,
                                Progress::Text(text) => Some(Text { text, chars: 1 }),
                                Progress::C1 => None,
                                Progress::Broken => {
                                    rest = before;
                                    Some(Text::replacement())
                                }
                            };
                            machine.state = State::Ground;
                            let Some(text) = text else { break 'step Step::Control };
                            text
                        }
                        State::String | State::Osc if !machine.may_end_string(byte) => {
                            let len = before
                                .iter()
                                .take_while(|&&byte| !machine.may_end_string(byte))
                                .count();
                            let data;
                            (data, rest) = before.split_at_checked(len).unwrap_or_default();
                            break 'event if machine.malformed {
                                Flow::Continue
                            } else {
                                sink.string_data(data)
                            };
                        }
                        state => {
                            if byte == ESC && matches!(state, State::String | State::Osc) {
                                sink.escape_byte(input.len() - before.len());
                            }
                            break 'step machine.step(byte);
                        }
                    };
                    break 'event sink.text(text);
                };
                let (taken, flow) = self.deliver(step, byte, sink);
                rest = if taken == 0 { before } else { rest };
                flow
            };
            if flow == Flow::Pause {
                break;
            }
        }
        rest
    }
}

/// The whole, valid and printable characters that `input` starts with. There may be none.
#[inline(never)]
fn run(input: &[u8]) -> Text<'_> {
    let (mut rest, mut trailing_bytes) = (input, 0);
    while let [lead, after @ ..] = rest {
        let is_trailing = |byte: &u8| (*byte as i8) < -0x40;
        let (more, after) = match (*lead, after) {
            (b' '..DEL, _) => (0, after.get(search::ascii_len(after)..).unwrap_or_default()),
            (C1_LEAD, [..0xA0, ..]) => break,
            (C1_LEAD..0xE0, [second, after @ ..]) if is_trailing(second) => (1, after),
            (0xE0..=0xF4, [second, third, after @ ..])
                if is_trailing(second) && is_trailing(third) && !is_excluded(*lead, *second) =>
            {
                match after {
                    _ if *lead < 0xF0 => (2, after),
                    [fourth, after @ ..] if is_trailing(fourth) => (3, after),
                    _ => break,
                }
            }
            _ => break,
        };
        (rest, trailing_bytes) = (after, trailing_bytes + more);
    }
    let len = input.len() - rest.len();
    // SAFETY: each character up to `len` has been checked against the table of well-formed UTF-8.
    let text = unsafe { str::from_utf8_unchecked(input.get(..len).unwrap_or_default()) };
    Text { text, chars: len - trailing_bytes }
}
