//! The whole terminal with metrics and detector, sized as for the microbit.
#![no_std]
#![no_main]

use core::hint::black_box;

use footprint::{in_static, measure, terminal};
use glasstty::detect::{Detector, Rules};
use glasstty::metrics::Metrics;
use glasstty::screen::{Cell, Size};
use glasstty::terminal::Terminal;

#[cortex_m_rt::entry]
fn main() -> ! {
    let terminal = terminal!(Size::new(12, 40));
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
fn look_at(terminal: &Terminal<&mut [Cell], &mut [u8]>) {
    for row in terminal.screen().rows() {
        row.glyphs().for_each(|glyph| _ = black_box(&glyph));
    }
}
