//! The scanner, with a sink that takes every kind of event and may pause at each.
#![no_std]
#![no_main]

use footprint::{in_static, measure};
use glasstty::scanner::{Csi, Discard, Escape, Flow, Scanner, Sink, StringEnd, StringStart, Text};

struct Opaque;

macro_rules! opaque {
    ($($method:ident($event:ty))*) => {$(
        fn $method(&mut self, event: $event) -> Flow {
            consume(&event)
        }
    )*};
}

impl Sink for Opaque {
    opaque! {
        text(Text<'_>) control(u8) csi(Csi<'_>) escape(Escape<'_>) discarded(Discard)
        string_start(StringStart<'_>) string_data(&[u8]) string_end(StringEnd)
    }
}

fn consume<T>(event: *const T) -> Flow {
    #[inline(never)]
    fn look_at(event: *const ()) -> Flow {
        core::hint::black_box((event, Flow::Continue)).1
    }
    look_at(event.cast())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    measure(&mut |input| {
        if input.is_empty() {
            scanner.finish(&mut Opaque);
        }
        scanner.feed(input, &mut Opaque)
    })
}
