//! The callback trait, and the ways to combine its implementations.

use core::ops::BitOr;

use super::{Csi, Discard, Escape, StringEnd, StringStart, Text};

/// A callback's answer: go on, or return to the caller after this event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "a yes or a no")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Flow {
    /// Deliver the next event.
    Continue,
    /// End this call to [`Scanner::feed`](super::Scanner::feed). The event counts as delivered.
    Pause,
}

/// `a | b` pauses if either does.
impl BitOr for Flow {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        if self == Self::Pause { self } else { other }
    }
}

/// Receives the scanner's events, in stream order. Every method defaults to doing nothing.
///
/// `&mut` of a sink is a sink, and so is a tuple of up to four, whose members all see every event.
#[allow(unused_variables, reason = "the names document the arguments")]
pub trait Sink {
    /// Printable characters. A run may arrive in several pieces, but never a split character.
    #[inline]
    fn text(&mut self, text: Text<'_>) -> Flow {
        Flow::Continue
    }

    /// A C0 byte other than ESC, DEL, or U+0080 to U+009F as its code point.
    #[inline]
    fn control(&mut self, code: u8) -> Flow {
        Flow::Continue
    }

    /// A complete control sequence.
    #[inline]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        Flow::Continue
    }

    /// A complete escape sequence.
    #[inline]
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        Flow::Continue
    }

    /// A control string begins. Only its data and its end come before any other event.
    #[inline]
    fn string_start(&mut self, start: StringStart<'_>) -> Flow {
        Flow::Continue
    }

    /// The next piece of the open string: raw bytes, never empty, and not always UTF-8.
    #[inline]
    fn string_data(&mut self, data: &[u8]) -> Flow {
        Flow::Continue
    }

    /// The open string ends.
    #[inline]
    fn string_end(&mut self, end: StringEnd) -> Flow {
        Flow::Continue
    }

    /// A sequence was read and dropped.
    #[inline]
    fn discarded(&mut self, why: Discard) -> Flow {
        Flow::Continue
    }

    /// An ESC is at this index of the current call's input. It begins the next escape, control
    /// sequence or string, or it ends a string. With [`consumed`](Self::consumed), that gives a
    /// sequence's place in the stream.
    #[inline]
    fn escape_byte(&mut self, index: usize) {}

    /// A call to `feed` is about to return, having consumed this many bytes.
    #[inline]
    fn consumed(&mut self, bytes: usize) {}

    /// The stream has ended, and its last event has been delivered.
    #[inline]
    fn finished(&mut self) {}
}

/// Writes every method of [`Sink`] as a call to each of the given members.
macro_rules! forward_to {
    ($this:ident: $($member:expr),+) => {
        forward_to!(@event $this, text, Text<'_>, $($member),+);
        forward_to!(@event $this, control, u8, $($member),+);
        forward_to!(@event $this, csi, Csi<'_>, $($member),+);
        forward_to!(@event $this, escape, Escape<'_>, $($member),+);
        forward_to!(@event $this, string_start, StringStart<'_>, $($member),+);
        forward_to!(@event $this, string_data, &[u8], $($member),+);
        forward_to!(@event $this, string_end, StringEnd, $($member),+);
        forward_to!(@event $this, discarded, Discard, $($member),+);

        #[inline(always)]
        fn escape_byte(&mut $this, index: usize) {
            $($member.escape_byte(index);)+
        }

        #[inline]
        fn consumed(&mut $this, bytes: usize) {
            $($member.consumed(bytes);)+
        }

        #[inline]
        fn finished(&mut $this) {
            $($member.finished();)+
        }
    };
    (@event $this:ident, $method:ident, $event:ty, $($member:expr),+) => {
        #[inline(always)]
        fn $method(&mut $this, event: $event) -> Flow {
            $($member.$method(event))|+
        }
    };
}

impl Sink for () {}

impl<S: Sink + ?Sized> Sink for &mut S {
    forward_to!(self: (**self));
}

impl<A: Sink, B: Sink> Sink for (A, B) {
    forward_to!(self: self.0, self.1);
}

impl<A: Sink, B: Sink, C: Sink> Sink for (A, B, C) {
    forward_to!(self: self.0, self.1, self.2);
}

impl<A: Sink, B: Sink, C: Sink, D: Sink> Sink for (A, B, C, D) {
    forward_to!(self: self.0, self.1, self.2, self.3);
}
