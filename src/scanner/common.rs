//! The fastest path: the events that make up most output, while the end of the read is far away.
//!
//! Each is read from a window of fixed size, so nothing checks a length.

use super::machine::MAX_VALUES;
use super::{Csi, DEL, ESC, Escape, Flow, Sink, Text};
use crate::simd;

/// Too short to hold more values than there is room for.
pub(super) type Window = [u8; 2 * MAX_VALUES];

/// Enough for every mode and colour, and too few to overflow.
const FAST_DIGITS: usize = 4;

/// Delivers the event that the window starts with, and gives its length. `None` if it is no common one.
#[inline(always)]
pub(super) fn event<S: Sink + ?Sized>(
    window: &Window,
    values: &mut [u16; MAX_VALUES],
    sink: &mut S,
) -> Option<(usize, Flow)> {
    let (len, chars) = match *window {
        [ESC, b'[', ..] => return plain_csi(window, values, sink),
        // terminfo's `sgr0` holds `ESC ( B`.
        [ESC, b' '..b'0', final_byte @ b'0'..DEL, ..] => {
            return Some((3, sink.escape(Escape { intermediates: &window[1..2], final_byte })));
        }
        [ESC, ..] => return None,
        [b'\r', b'\n', ..] => return Some(line_break(0, sink)),
        [code @ ..b' ', ..] => return Some((1, sink.control(code))),
        // Syntax colours, borders and pictures often style one character at a time. A branch sees
        // that sooner than a vector search, whose result the next sequence would have to wait for.
        [..DEL, next @ ..b' ', ..] => {
            let flow = text(window, 1, 1, sink)?;
            let ends_line = next == b'\r' && window[2] == b'\n' && flow == Flow::Continue;
            return Some(if ends_line { line_break(1, sink) } else { (1, flow) });
        }
        [..DEL, ..] => {
            let len = simd::ascii_len(window);
            // Mixed text, and text that goes on after the window, are quicker as one run.
            if let Some(0x80..) | None = window.get(len) {
                return None;
            }
            (len, len)
        }
        [0xE1..=0xEC, 0x80..0xC0, 0x80..0xC0, ESC, ..] => (3, 1),
        _ => return None,
    };
    Some((len, text(window, len, chars, sink)?))
}

/// Delivers the CR LF at this place, and gives the place after what has been delivered.
#[inline(always)]
fn line_break<S: Sink + ?Sized>(at: usize, sink: &mut S) -> (usize, Flow) {
    match sink.control(b'\r') {
        Flow::Continue => (at + 2, sink.control(b'\n')),
        Flow::Pause => (at + 1, Flow::Pause),
    }
}

#[inline(always)]
fn text<S: Sink + ?Sized>(window: &Window, len: usize, chars: usize, sink: &mut S) -> Option<Flow> {
    // SAFETY: `event` has matched printable ASCII, or one well-formed character of three bytes.
    let text = unsafe { str::from_utf8_unchecked(window.get(..len)?) };
    Some(sink.text(Text { text, chars }))
}

/// A control sequence that has only numbers and semicolons.
///
/// Most have two values or fewer, or set a colour with up to five. For those the sink is called from
/// places of their own, where the compiler knows the count and drops the sink's loops.
#[inline(always)]
fn plain_csi<S: Sink + ?Sized>(
    window: &Window,
    values: &mut [u16; MAX_VALUES],
    sink: &mut S,
) -> Option<(usize, Flow)> {
    let is_final = |byte: u8| (b'@'..DEL).contains(&byte);
    let Some((first, at, byte)) = value_at(window, 2) else {
        return is_final(window[2]).then(|| (3, sink.csi(Csi::plain(&[], window[2]))));
    };
    if byte != b';' {
        return is_final(byte).then(|| (at, sink.csi(Csi::plain(&[first], byte))));
    }
    let (second, at, byte) = value_at(window, at)?;
    if byte != b';' {
        return is_final(byte).then(|| (at, sink.csi(Csi::plain(&[first, second], byte))));
    }
    let (third, at, byte) = value_at(window, at)?;
    if byte != b';' {
        return (byte == b'm').then(|| (at, sink.csi(Csi::plain(&[first, second, third], b'm'))));
    }
    let (fourth, at, byte) = value_at(window, at)?;
    if byte != b';' {
        let four = [first, second, third, fourth];
        return (byte == b'm').then(|| (at, sink.csi(Csi::plain(&four, b'm'))));
    }
    let (fifth, mut at, mut byte) = value_at(window, at)?;
    let five = [first, second, third, fourth, fifth];
    if byte == b'm' {
        return Some((at, sink.csi(Csi::plain(&five, b'm'))));
    }
    let mut count = five.len();
    values[..count].copy_from_slice(&five);
    while byte == b';' {
        let (value, after, next) = value_at(window, at)?;
        values[count % MAX_VALUES] = value;
        at = after;
        byte = next;
        count += 1;
    }
    let values = values.get(..count).filter(|_| byte == b'm')?;
    Some((at, sink.csi(Csi::plain(values, b'm'))))
}

/// The number at this place, the place after the byte that ends it, and that byte.
#[inline(always)]
fn value_at(window: &Window, at: usize) -> Option<(u16, usize, u8)> {
    let (value, len, byte) = digits(window.get(at..)?.first_chunk()?)?;
    Some((value, at + len + 1, byte))
}

/// The value and the number of the digits that `window` starts with, and the byte after them.
#[inline(always)]
pub(super) fn digits(window: &[u8; FAST_DIGITS + 1]) -> Option<(u16, usize, u8)> {
    let digit_at = |at: usize| {
        Some(u32::from(window[at]).wrapping_sub(b'0'.into())).filter(|&digit| digit <= 9)
    };
    let mut value = digit_at(0)?;
    let mut len = 1;
    while len < FAST_DIGITS
        && let Some(digit) = digit_at(len)
    {
        value = value * 10 + digit;
        len += 1;
    }
    Some((value as u16, len, window[len]))
}
