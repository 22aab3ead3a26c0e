//! The fast paths: runs of text, and common sequences that lie whole in one read.
//!
//! A fast path that meets anything unusual gives up without a trace, and the state machine reads
//! the same bytes again.

use super::machine::MAX_VALUES;
use super::{Csi, DEL, ESC, Escape, Flow, Params, Scanner, Sink, Text, search};

/// How far ahead UTF-8 is validated in one go. A pause throws that work away, so it is bounded.
const VALIDATION_WINDOW: usize = 4096;
/// Enough for every mode and colour, and too few to overflow.
const FAST_DIGITS: usize = 4;

impl Scanner {
    /// Scans until the input ends, the sink pauses or the state changes.
    ///
    /// `unchecked` lasts for one read and starts as its length. It counts the bytes at the read's
    /// end that UTF-8 validation has not reached; all between here and those are valid.
    #[inline(never)]
    pub(super) fn ground<S: Sink + ?Sized>(
        &mut self,
        input: &[u8],
        read_len: usize,
        unchecked: &mut usize,
        sink: &mut S,
    ) -> (usize, Flow) {
        let mut rest = input;
        while let [byte, after @ ..] = rest {
            let flow;
            if *byte == ESC {
                sink.escape_byte(read_len - rest.len());
                if let Some((csi, after)) = whole_csi(after, &mut self.machine.values) {
                    (rest, flow) = (after, sink.csi(csi));
                } else if let Some((escape, after)) = whole_designation(after) {
                    (rest, flow) = (after, sink.escape(escape));
                } else {
                    self.machine.begin_escape();
                    return (input.len() - after.len(), Flow::Continue);
                }
            } else if *byte >= b' '
                && let Some((text, after)) = text_run(rest, unchecked)
            {
                (rest, flow) = (after, sink.text(text));
            } else if *byte <= DEL {
                (rest, flow) = (after, sink.control(*byte));
            } else {
                return (input.len() - after.len(), self.begin_character(*byte, sink));
            }
            if flow == Flow::Pause {
                return (input.len() - rest.len(), flow);
            }
        }
        (input.len(), Flow::Continue)
    }
}

/// The run that `input` starts with, unless that is empty, and what follows it.
#[inline(always)]
fn text_run<'a>(input: &'a [u8], unchecked: &mut usize) -> Option<(Text<'a>, &'a [u8])> {
    let (len, chars) = match input {
        // Pictures and borders colour one character at a time. A branch sees that sooner than a
        // vector search, whose result the next sequence would have to wait for.
        [0xE0..=0xEF, _, _, ESC, ..] if *unchecked < input.len() => (3, 1),
        _ => measure_run(input, unchecked)?,
    };
    let (run, rest) = input.split_at_checked(len).filter(|_| len > 0)?;
    // SAFETY: the run is ASCII, validated UTF-8, or the one and then the other. It is cut between
    // characters: in what is validated, the scanner steps only over whole characters or past an
    // ASCII byte, and a run ends before an ASCII byte, before a C1 or where validation did.
    let text = unsafe { str::from_utf8_unchecked(run) };
    Some((Text { text, chars }, rest))
}

/// The bytes and the characters of the run that `input` starts with.
#[inline(always)]
fn measure_run(input: &[u8], unchecked: &mut usize) -> Option<(usize, usize)> {
    let ascii_len = search::ascii_len(input);
    let Some(tail @ [0x80..=0xFF, ..]) = input.get(ascii_len..) else {
        return Some((ascii_len, ascii_len));
    };
    if *unchecked >= tail.len() {
        *unchecked = tail.len() - valid_len(tail);
    }
    let tail_len = unicode_len(tail.get(..tail.len() - *unchecked)?);
    Some((ascii_len + tail_len, ascii_len + search::char_count(tail, tail_len)))
}

/// The length of the valid UTF-8 that `bytes` start with, up to the window.
#[inline(never)]
fn valid_len(bytes: &[u8]) -> usize {
    let mut window = bytes.get(..VALIDATION_WINDOW).unwrap_or(bytes);
    // An error costs vector code a second, scalar pass, so leave out a character that is split.
    if let [whole @ .., 0xC0..=0xFF]
    | [whole @ .., 0xE0..=0xFF, _]
    | [whole @ .., 0xF0..=0xFF, _, _] = window
    {
        window = whole;
    }
    simdutf8::compat::from_utf8(window).map_or_else(|error| error.valid_up_to(), str::len)
}

/// How much of valid UTF-8 comes before the first C0, DEL or C1.
#[inline(always)]
fn unicode_len(valid: &[u8]) -> usize {
    let mut rest = valid;
    loop {
        rest = rest.get(search::text_len(rest)..).unwrap_or_default();
        match rest {
            [search::C1_LEAD, 0xA0..=0xFF, after @ ..] => rest = after,
            _ => return valid.len() - rest.len(),
        }
    }
}

/// Reads a control sequence from after its ESC, and gives what follows it.
#[inline(always)]
fn whole_csi<'a, 'v>(
    input: &'a [u8],
    values: &'v mut [u16; MAX_VALUES],
) -> Option<(Csi<'v>, &'a [u8])> {
    let [b'[', first, after_first @ ..] = input else { return None };
    let (mut byte, mut rest) = (*first, after_first);
    let (mut marker, mut count, mut omitted, mut joined) = (0, 0, 0, 0);
    if byte < b'@' {
        if byte > b';' {
            marker = byte;
        } else {
            rest = &input[1..];
        }
        loop {
            let (slot, window) = (values.get_mut(count)?, rest.first_chunk()?);
            let len;
            if let Some(number) = digits(window) {
                (*slot, len, byte) = number;
            } else {
                (*slot, len, byte) = (0, 0, window[0]);
                omitted |= 1 << count;
            }
            rest = rest.get(len + 1..)?;
            count += 1;
            if byte >= b'@' {
                break;
            } else if byte != b';' {
                joined |= (byte == b':').then(|| 1 << (count - 1))?;
            }
        }
        // `CSI ? h` has no parameter, not an omitted one.
        if marker != 0 && count == 1 && omitted == 1 {
            return None;
        }
    }
    let params = Params { values: values.get(..count)?, omitted, joined };
    let csi = Csi { params, intermediates: &[], marker, final_byte: byte, overflowed: false };
    (b'@'..DEL).contains(&byte).then_some((csi, rest))
}

/// The value and the number of the digits that `window` starts with, and the byte after them.
#[inline(always)]
fn digits(window: &[u8; FAST_DIGITS + 1]) -> Option<(u16, usize, u8)> {
    let digit_at = |at: usize| {
        Some(u32::from(window[at]).wrapping_sub(b'0'.into())).filter(|&digit| digit <= 9)
    };
    let mut value = digit_at(0)?;
    let mut len = 1;
    while len < FAST_DIGITS
        && let Some(digit) = digit_at(len)
    {
        (value, len) = (value * 10 + digit, len + 1);
    }
    Some((value as u16, len, window[len]))
}

/// Reads an escape with one intermediate, from after its ESC: terminfo's `sgr0` holds `ESC ( B`.
#[inline(always)]
fn whole_designation(input: &[u8]) -> Option<(Escape<'_>, &[u8])> {
    match input {
        [intermediate @ b' '..b'0', final_byte @ b'0'..DEL, rest @ ..] => {
            let intermediates = core::slice::from_ref(intermediate);
            Some((Escape { intermediates, final_byte: *final_byte }, rest))
        }
        _ => None,
    }
}
