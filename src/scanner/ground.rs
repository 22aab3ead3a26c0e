//! The fast paths: runs of text, and common sequences that lie whole in one read.
//!
//! A fast path that meets anything unusual gives up without a trace, and the state machine reads
//! the same bytes again.

use super::machine::MAX_VALUES;
use super::{Csi, DEL, ESC, Escape, Flow, Params, Scanner, Sink, Text, search};

/// How far ahead UTF-8 is validated in one go. A pause throws that work away, so it is bounded.
const VALIDATION_WINDOW: usize = 4096;

/// Bare metal does without the shortcuts that gain least.
const HAS_FLASH_TO_SPARE: bool = !crate::BARE_METAL;

impl Scanner {
    /// Scans from `at` until the input ends, the sink pauses or the state changes.
    ///
    /// `valid_end` lasts for one `input` and starts at zero. If it lies beyond `at`, the bytes from
    /// an earlier position up to it are valid UTF-8.
    #[inline(always)]
    pub(super) fn ground<S: Sink + ?Sized>(
        &mut self,
        input: &[u8],
        mut at: usize,
        valid_end: &mut usize,
        sink: &mut S,
    ) -> (usize, Flow) {
        while let Some(&byte) = input.get(at) {
            let flow;
            if byte == ESC {
                if input.get(at + 1) == Some(&b'[')
                    && let Some((csi, end)) = whole_csi(input, at + 2, &mut self.machine.values)
                {
                    flow = sink.csi(csi);
                    at = end;
                } else if HAS_FLASH_TO_SPARE
                    && let Some((escape, end)) = whole_designation(input, at + 1)
                {
                    flow = sink.escape(escape);
                    at = end;
                } else {
                    self.machine.begin_escape();
                    return (at + 1, Flow::Continue);
                }
            } else if byte < b' ' || byte == DEL {
                flow = sink.control(byte);
                at += 1;
            } else if let Some(text) = text_run(input, at, valid_end) {
                flow = sink.text(text);
                at += text.text.len();
            } else {
                return (at + 1, self.begin_character(byte, sink));
            }
            if flow == Flow::Pause {
                return (at, flow);
            }
        }
        (at, Flow::Continue)
    }
}

/// The run at `start`, where no C0 or DEL stands; `None` if its first character is no whole text.
#[inline(always)]
fn text_run<'a>(input: &'a [u8], start: usize, valid_end: &mut usize) -> Option<Text<'a>> {
    let ascii_end = search::ascii_end(input, start);
    let mut end = ascii_end;
    if input.get(ascii_end).is_some_and(|&byte| byte > DEL) {
        if *valid_end <= ascii_end {
            *valid_end = ascii_end + valid_len(input.get(ascii_end..)?);
        }
        end = unicode_end(input.get(..*valid_end)?, ascii_end);
        if end == start {
            return None;
        }
    }
    // SAFETY: `start..ascii_end` is ASCII. `ascii_end..end` lies in validated UTF-8 and is cut at
    // character boundaries: the scanner only steps over whole characters there, and `unicode_end`
    // stops at an ASCII byte, at the first byte of a character or at the end of what is valid.
    let text = unsafe { str::from_utf8_unchecked(input.get_unchecked(start..end)) };
    Some(Text { text, ascii: end == ascii_end })
}

/// The length of the valid UTF-8 that `bytes` start with, up to the window.
#[inline(never)]
fn valid_len(bytes: &[u8]) -> usize {
    let mut len = bytes.len().min(VALIDATION_WINDOW);
    // An error costs a second, scalar pass, so leave out a character that the end has split.
    for (back, needs_more) in [(1, 0xC0), (2, 0xE0), (3, 0xF0)] {
        let lead = len.wrapping_sub(back);
        if HAS_FLASH_TO_SPARE && bytes.get(lead).is_some_and(|&byte| byte >= needs_more) {
            len = lead;
            break;
        }
    }
    match simdutf8::compat::from_utf8(bytes.get(..len).unwrap_or_default()) {
        Ok(text) => text.len(),
        Err(error) => error.valid_up_to(),
    }
}

/// The position of the first C0, DEL or C1 at or after `at`, in valid UTF-8.
#[inline(always)]
fn unicode_end(valid: &[u8], mut at: usize) -> usize {
    loop {
        at = search::text_end(valid, at);
        match valid.get(at..) {
            Some([search::C1_LEAD, 0xA0..=0xFF, ..]) => at += 2,
            _ => return at,
        }
    }
}

/// Reads a control sequence from after `ESC [`, and gives the position after it.
#[inline(always)]
fn whole_csi<'a>(
    input: &[u8],
    mut at: usize,
    values: &'a mut [u16; MAX_VALUES],
) -> Option<(Csi<'a>, usize)> {
    let mut byte = *input.get(at)?;
    let (mut marker, mut count, mut omitted, mut joined) = (0, 0, 0, 0);
    if byte < b'@' {
        if byte > b';' {
            marker = byte;
            at += 1;
            byte = *input.get(at)?;
        }
        if byte < b'@' {
            loop {
                let slot = values.get_mut(count)?;
                let mut value = u32::from(byte).wrapping_sub(b'0'.into());
                if value < 10 {
                    loop {
                        at += 1;
                        byte = *input.get(at)?;
                        let digit = u32::from(byte).wrapping_sub(b'0'.into());
                        if digit >= 10 {
                            break;
                        }
                        value = value * 10 + digit;
                        if value > u16::MAX.into() {
                            return None;
                        }
                    }
                    *slot = value as u16;
                } else {
                    *slot = 0;
                    omitted |= 1 << count;
                }
                count += 1;
                if byte != b';' {
                    if byte != b':' {
                        break;
                    }
                    joined |= 1 << (count - 1);
                }
                at += 1;
                byte = *input.get(at)?;
            }
        }
    }
    if !(b'@'..DEL).contains(&byte) {
        return None;
    }
    let csi = Csi {
        params: Params { values: values.get(..count)?, omitted, joined },
        intermediates: &[],
        marker,
        final_byte: byte,
        overflowed: false,
    };
    Some((csi, at + 1))
}

/// Reads an escape with one intermediate, from after ESC: terminfo's `sgr0` holds `ESC ( B`.
#[inline(always)]
fn whole_designation(input: &[u8], at: usize) -> Option<(Escape<'_>, usize)> {
    let [intermediate @ b' '..b'0', final_byte @ b'0'..DEL, ..] = input.get(at..)? else {
        return None;
    };
    let escape =
        Escape { intermediates: core::slice::from_ref(intermediate), final_byte: *final_byte };
    Some((escape, at + 2))
}
