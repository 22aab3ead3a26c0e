//! Separates reply frames from keys.
//!
//! The scanner is for a program's output, and would swallow a lone ESC or `ESC ]`. In input those
//! are keys, which must be passed on as they came. So this looks for the start of a frame itself.

use core::time::Duration;

use crate::protocol::wire::decoder::Decoder;
use crate::protocol::wire::diagnostic::Diagnostic;
use crate::protocol::wire::frame::OSC_NUMBER;
use crate::protocol::wire::message::Message;
use crate::scanner::{Flow, Sink, StringEnd, StringStart};
use crate::storage::Storage;

const ESC: u8 = 0x1B;
const START: [u8; 7] =
    [ESC, b']', OSC_NUMBER[0], OSC_NUMBER[1], OSC_NUMBER[2], OSC_NUMBER[3], b';'];
/// How long `ESC` or `ESC ]` is held back in case a frame follows. Anything longer cannot be a key,
/// and may wait for `FRAME_PATIENCE`.
const KEY_PATIENCE: Duration = Duration::from_millis(50);
const FRAME_PATIENCE: Duration = Duration::from_secs(1);

pub(super) enum Found<'a> {
    Keys(&'a [u8]),
    Reply(Result<Message<'a>, Diagnostic>),
}

#[derive(Clone, Debug)]
pub(super) struct Input<S> {
    in_frame: bool,
    /// How much of a frame's start has come; in a frame, 1 after an ESC.
    held: usize,
    last_input: Duration,
    decoder: Decoder<S>,
}

impl<S: Storage> Input<S> {
    pub(super) const fn new(buffer: S) -> Self {
        Self { in_frame: false, held: 0, last_input: Duration::ZERO, decoder: Decoder::new(buffer) }
    }

    pub(super) fn deadline(&self) -> Option<Duration> {
        let patience = if self.in_frame || self.held > 2 { FRAME_PATIENCE } else { KEY_PATIENCE };
        (self.in_frame || self.held > 0).then(|| self.last_input.saturating_add(patience))
    }

    /// Time runs out only in a call without input, since input may have waited to be read.
    pub(super) fn feed(
        &mut self,
        mut input: &[u8],
        now: Duration,
        found: &mut dyn FnMut(Found<'_>),
    ) {
        if !input.is_empty() {
            self.last_input = now;
        } else if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.give_up(found);
        }
        while let [byte, rest @ ..] = input {
            if self.held == 0 && *byte != ESC {
                let in_frame = self.in_frame;
                let ends = |byte: &u8| *byte == ESC || (in_frame && !byte.is_ascii_graphic());
                let (run, after) =
                    input.split_at(input.iter().position(ends).unwrap_or(input.len()));
                input = after;
                match run {
                    [] => self.end_frame(StringEnd::Aborted, found),
                    _ if in_frame => _ = self.sink(found).string_data(run),
                    _ => found(Found::Keys(run)),
                }
            } else if self.in_frame && self.held == 1 {
                if *byte == b'\\' {
                    self.held = 0;
                    input = rest;
                }
                self.end_frame(
                    if *byte == b'\\' { StringEnd::St } else { StringEnd::Aborted },
                    found,
                );
            } else if *byte == START[self.held] {
                self.held += 1;
                input = rest;
                if self.held == START.len() {
                    self.held = 0;
                    self.in_frame = true;
                    let mut sink = self.sink(found);
                    sink.string_start(StringStart::Osc);
                    sink.string_data(&START[2..]);
                }
            } else {
                self.give_up(found);
            }
        }
    }

    fn give_up(&mut self, found: &mut dyn FnMut(Found<'_>)) {
        if self.in_frame {
            self.end_frame(StringEnd::Aborted, found);
        }
        if self.held > 0 {
            found(Found::Keys(&START[..core::mem::take(&mut self.held)]));
        }
    }

    fn end_frame(&mut self, end: StringEnd, found: &mut dyn FnMut(Found<'_>)) {
        self.in_frame = false;
        self.sink(found).string_end(end);
    }

    fn sink(&mut self, found: &mut dyn FnMut(Found<'_>)) -> impl Sink {
        self.decoder.reply_sink(|reply| {
            found(Found::Reply(reply));
            Flow::Continue
        })
    }
}
