//! The fast paths: runs of text, and sequences that lie whole in one read.
//!
//! A fast path that meets anything unusual gives up without a trace, and the state machine reads
//! the same bytes again.
//!
//! The search for the end of a run also shows whether the run is ASCII, which then needs no
//! validation. A whole sequence is parsed in local variables. On output that is dense with
//! sequences, most of the remaining time goes to mispredicted branches.

use super::common::{self, Window, digits};
use super::machine::{MAX_VALUES, State};
use super::{Csi, DEL, ESC, Flow, Params, Scanner, Sink, Text};
use crate::simd;

/// How far ahead UTF-8 is validated in one go. A pause throws that work away, so it is bounded.
const VALIDATION_WINDOW: usize = 4096;
/// A run that is longer than most lines is likely to go on for much longer.
const LONG_RUN: usize = 192;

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
        let (mut at, far) = (0, input.len().saturating_sub(size_of::<Window>()));
        loop {
            while at < far {
                // SAFETY: a whole window lies between `far` and the end, and it needs no alignment.
                let window = unsafe { &*input.as_ptr().add(at).cast::<Window>() };
                if window[0] == ESC {
                    sink.escape_byte(read_len - input.len() + at);
                }
                let Some((len, flow)) = common::event(window, &mut self.machine.values, sink)
                else {
                    break;
                };
                at += len;
                if flow == Flow::Pause {
                    return (at, flow);
                }
            }
            let Some(rest @ [byte, ..]) = input.get(at..) else { return (at, Flow::Continue) };
            if *byte == ESC && at >= far {
                sink.escape_byte(read_len - rest.len());
            }
            let (len, flow) = self.any_event(rest, unchecked, sink);
            at += len;
            if flow == Flow::Pause || self.machine.state != State::Ground {
                return (at, flow);
            }
        }
    }

    /// Takes an event, or begins one. A call of its own, which leaves the registers to the loop.
    #[inline(never)]
    fn any_event<S: Sink + ?Sized>(
        &mut self,
        input: &[u8],
        unchecked: &mut usize,
        sink: &mut S,
    ) -> (usize, Flow) {
        let [byte, after @ ..] = input else { return (0, Flow::Continue) };
        let (rest, flow) = if *byte == ESC {
            if let Some((csi, after)) = whole_csi(after, &mut self.machine.values) {
                (after, sink.csi(csi))
            } else {
                self.machine.begin_escape();
                (after, Flow::Continue)
            }
        } else if *byte >= b' '
            && let Some((text, after)) = text_run(input, unchecked)
        {
            (after, sink.text(text))
        } else if *byte <= DEL {
            (after, sink.control(*byte))
        } else {
            (after, self.begin_character(*byte, sink))
        };
        (input.len() - rest.len(), flow)
    }
}

/// The run that `input` starts with, unless that is empty, and what follows it.
#[inline(always)]
fn text_run<'a>(input: &'a [u8], unchecked: &mut usize) -> Option<(Text<'a>, &'a [u8])> {
    let (len, chars) = measure_run(input, unchecked)?;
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
    let ascii_len = match input.split_first_chunk::<LONG_RUN>() {
        Some((start, rest)) => match simd::ascii_len(start) {
            LONG_RUN => LONG_RUN + simd::long_ascii_len(rest),
            len => len,
        },
        None => simd::ascii_len(input),
    };
    // In binary data most such bytes start no character, and vector code is slow to say so.
    let Some(tail @ [0xC2..=0xF4, 0x80..0xC0, ..]) = input.get(ascii_len..) else {
        return Some((ascii_len, ascii_len));
    };
    if *unchecked >= tail.len() {
        *unchecked = tail.len() - valid_len(tail);
    }
    let tail_len = unicode_len(tail.get(..tail.len() - *unchecked)?);
    let Some(most) = tail_len.checked_sub(1) else { return Some((ascii_len, ascii_len)) };
    // The bound shows the compiler that this is not ASCII. If a sink asks no more, nothing is counted.
    Some((ascii_len + tail_len, ascii_len + simd::char_count(tail, tail_len).min(most)))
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
        rest = rest.get(simd::text_len(rest)..).unwrap_or_default();
        match rest {
            [simd::C1_LEAD, 0xA0..=0xFF, after @ ..] => rest = after,
            _ => return valid.len() - rest.len(),
        }
    }
}

/// Reads any control sequence without an intermediate from after its ESC, and gives what follows it.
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
            let (value, len, next) = digits(window).unwrap_or_else(|| {
                omitted |= 1 << count;
                (0, 0, window[0])
            });
            *slot = value;
            byte = next;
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
