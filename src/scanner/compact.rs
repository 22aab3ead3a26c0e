//! The scanner's loop for short reads, and for all reads on bare metal, where flash is scarce.
//!
//! It validates UTF-8 as it measures a run, and calls each of the sink's larger methods from one
//! place, so that flash holds it once.

use super::machine::{MAX_VALUES, State, Step, is_parameter};
use super::split_character::{Progress, is_excluded, is_lead};
use super::{Csi, DEL, ESC, Flow, Scanner, Sink, Text};
use crate::BARE_METAL;
use crate::simd::{self, C1_LEAD};

impl Scanner {
    /// Takes a read of one byte, if that is of a common kind.
    #[inline(always)]
    pub(super) fn take_lone_byte<S: Sink + ?Sized>(&mut self, input: &[u8], sink: &mut S) -> bool {
        let machine = &mut self.machine;
        match (input, machine.state) {
            ([b' '..DEL], State::Ground) => {
                // SAFETY: the one byte is ASCII.
                sink.text(Text { text: unsafe { str::from_utf8_unchecked(input) }, chars: 1 });
            }
            ([byte @ b'0'..=b';'], State::Csi) if machine.takes_parameters() => {
                machine.parameter(*byte)
            }
            ([ESC], State::Ground) if !BARE_METAL => {
                sink.escape_byte(0);
                machine.begin_escape();
            }
            ([b'['], State::Escape) if !BARE_METAL && machine.takes_parameters() => {
                machine.state = State::Csi
            }
            _ => return false,
        }
        true
    }

    /// Gives what is left of `input`.
    #[cfg_attr(target_os = "none", inline(always))]
    #[cfg_attr(not(target_os = "none"), inline(never))]
    pub(super) fn feed_compact<'a, S: Sink + ?Sized>(
        &mut self,
        input: &'a [u8],
        sink: &mut S,
    ) -> &'a [u8] {
        let mut rest = input;
        while self.take(&mut rest, input.len(), sink) == Some(Flow::Continue) {}
        rest
    }

    /// Takes an event, or a byte of one, from the start of `rest`. `None` if that is empty.
    #[inline(always)]
    fn take<S: Sink + ?Sized>(
        &mut self,
        rest: &mut &[u8],
        read_len: usize,
        sink: &mut S,
    ) -> Option<Flow> {
        let (before, machine) = (*rest, &mut self.machine);
        let byte = *rest.split_off_first()?;
        let csi = 'csi: {
            let step = 'step: {
                let text = if machine.state == State::Ground {
                    if byte == ESC {
                        sink.escape_byte(read_len - before.len());
                        if let Some(csi) = plain_csi(rest, &mut machine.values) {
                            break 'csi csi;
                        }
                        machine.begin_escape();
                        return Some(Flow::Continue);
                    } else if byte < b' ' || byte == DEL {
                        break 'step Step::Control;
                    }
                    let ascii = before.get(..simd::ascii_len(before))?;
                    let text = match before.get(ascii.len()) {
                        Some(0x80..) => printable_start(before),
                        _ => Text {
                            // SAFETY: the bytes are ASCII.
                            text: unsafe { str::from_utf8_unchecked(ascii) },
                            chars: ascii.len(),
                        },
                    };
                    match text {
                        Text { chars: 0, .. } if is_lead(byte) => {
                            self.character.begin(byte);
                            machine.state = State::Character;
                            return Some(Flow::Continue);
                        }
                        Text { chars: 0, .. } => Text::replacement(),
                        text => {
                            *rest = before.get(text.text.len()..)?;
                            text
                        }
                    }
                } else if machine.state == State::Csi
                    && is_parameter(byte)
                    && machine.takes_parameters()
                {
                    machine.parameter(byte);
                    while let [byte, after @ ..] = *rest
                        && is_parameter(*byte)
                    {
                        machine.parameter(*byte);
                        *rest = after;
                    }
                    return Some(Flow::Continue);
                } else if machine.state == State::Character {
                    let progress = self.character.push(byte);
                    if !matches!(progress, Progress::Unfinished) {
                        machine.state = State::Ground;
                    }
                    match progress {
                        Progress::Unfinished => return Some(Flow::Continue),
                        Progress::Text(text) => Text { text, chars: 1 },
                        Progress::C1 => break 'step Step::Control,
                        Progress::Broken => {
                            *rest = before;
                            Text::replacement()
                        }
                    }
                } else {
                    if matches!(machine.state, State::String | State::Osc) {
                        let len = before
                            .iter()
                            .take_while(|&&byte| !machine.may_end_string(byte))
                            .count();
                        if let Some((data @ [_, ..], after)) = before.split_at_checked(len) {
                            *rest = after;
                            return Some(if machine.malformed {
                                Flow::Continue
                            } else {
                                sink.string_data(data)
                            });
                        } else if byte == ESC {
                            sink.escape_byte(read_len - before.len());
                        }
                    }
                    break 'step machine.step(byte);
                };
                return Some(sink.text(text));
            };
            if let Step::Csi = step {
                break 'csi machine.csi(byte);
            }
            let (taken, flow) = self.deliver(step, byte, sink);
            *rest = if taken == 0 { before } else { *rest };
            return Some(flow);
        };
        Some(sink.csi(csi))
    }
}

/// Takes what follows the ESC of a control sequence, if it lies whole in `input` and has only plain
/// numbers.
#[inline(always)]
fn plain_csi<'v>(input: &mut &[u8], values: &'v mut [u16; MAX_VALUES]) -> Option<Csi<'v>> {
    let [b'[', first, after @ ..] = *input else { return None };
    let (mut final_byte, mut rest, mut count) = (*first, after, 0);
    let marker = if final_byte == b'?' { final_byte } else { 0 };
    if final_byte < b'@' {
        let numbers = if marker == 0 { &input[1..] } else { after };
        let (found, len) = plain_numbers(numbers, values);
        let (&last, after) = numbers.get(len..)?.split_first()?;
        count = found;
        final_byte = last;
        rest = after;
    }
    let values = values.get(..count)?;
    (b'@'..DEL).contains(&final_byte).then(|| {
        *input = rest;
        Csi { marker, ..Csi::plain(values, final_byte) }
    })
}

/// Reads numbers between semicolons. Gives how many there are and their length in bytes, or a
/// length beyond any input.
#[inline(never)]
fn plain_numbers(input: &[u8], values: &mut [u16; MAX_VALUES]) -> (usize, usize) {
    let (mut bytes, mut count) = (input.iter(), 0);
    let mut next_digit = || bytes.next().map(|&byte| u32::from(byte).wrapping_sub(b'0'.into()));
    'numbers: while let Some(mut value @ ..=9) = next_digit() {
        let end = loop {
            match next_digit() {
                Some(digit @ ..=9) if value >> 12 == 0 => value = value * 10 + digit,
                Some(end) => break end,
                None => break 'numbers,
            }
        };
        let Some(slot) = values.get_mut(count) else { break };
        *slot = value as u16;
        count += 1;
        if end != u32::from(b';' - b'0') {
            return (count, input.len() - bytes.len() - 1);
        }
    }
    (0, usize::MAX)
}

/// The whole, valid and printable characters that `input` starts with. There may be none.
#[inline(never)]
pub(crate) fn printable_start(input: &[u8]) -> Text<'_> {
    let (mut rest, mut trailing_bytes) = (input, 0);
    while let [lead, after @ ..] = rest {
        let is_trailing = |byte: &u8| (*byte as i8) < -0x40;
        let (more, after) = match (*lead, after) {
            (b' '..DEL, _) => (0, after.get(simd::ascii_len(after)..).unwrap_or_default()),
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
        rest = after;
        trailing_bytes += more;
    }
    let len = input.len() - rest.len();
    // SAFETY: each character up to `len` has been checked against the table of well-formed UTF-8.
    let text = unsafe { str::from_utf8_unchecked(input.get(..len).unwrap_or_default()) };
    Text { text, chars: len - trailing_bytes }
}
