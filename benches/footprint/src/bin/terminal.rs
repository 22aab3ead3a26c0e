//! The whole terminal with metrics and detector, sized as for the microbit.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::mem::MaybeUninit;

use footprint::{in_static, measure};
use glasstty::detect::{Detector, Rules};
use glasstty::history::History;
use glasstty::metrics::Metrics;
use glasstty::protocol::{Endpoint, Limits};
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::terminal::Terminal;

const SIZE: Size = Size::new(12, 40);
const OPTIONS: Options = {
    let mut options = Options::FIRMWARE.with_query_answers();
    options.marks = 8;
    options
};
const CELLS: usize = OPTIONS.cells(SIZE);
const SESSION: usize = Limits::FIRMWARE.session_bytes(4);

type Whole = Terminal<&'static mut [Cell], &'static mut [u8]>;

#[cortex_m_rt::entry]
fn main() -> ! {
    let terminal = build();
    let watchers = in_static!((Metrics<[u8; 64]>, Detector) = (Metrics::new([0; 64]), Detector::new(Rules::HEURISTIC)));
    measure(&mut |input| {
        if input.is_empty() {
            look_at(terminal);
        }
        terminal.consume_replies(black_box(terminal.replies()).len());
        terminal.feed_with(input, watchers).unwrap_or(0)
    })
}

#[inline(never)]
fn build() -> &'static mut Whole {
    macro_rules! bytes {
        ($len:expr) => {
            in_static!([u8; $len] = [0; $len])
        };
    }
    in_static!(MaybeUninit<Whole> = MaybeUninit::uninit()).write(Terminal::new(
        Screen::new(in_static!([Cell; CELLS] = [Cell::BLANK; CELLS]), SIZE, OPTIONS),
        History::new(bytes!(2048), usize::MAX),
        Endpoint::new(bytes!(1024), bytes!(SESSION), bytes!(400), Limits::FIRMWARE),
        bytes!(1344),
    ))
}

#[inline(never)]
fn look_at(terminal: &mut Whole) {
    for row in terminal.screen().rows() {
        row.glyphs().for_each(|glyph| _ = black_box(&glyph));
    }
}
