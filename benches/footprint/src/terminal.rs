//! The whole terminal with metrics and detector.

use core::hint::black_box;

use glasstty::detect::{Detector, Rules};
use glasstty::metrics::Metrics;
use glasstty::screen::{Cell, Size};

use crate::parts::TERMINAL_OPTIONS;
use crate::{in_static, measure};

/// As for the microbit.
pub const SIZE: Size = Size::new(12, 40);

pub type Terminal = glasstty::terminal::Terminal<
    &'static mut [Cell; TERMINAL_OPTIONS.cells(SIZE)],
    &'static mut [u8],
>;

/// `at_end` uses the terminal once the input is in.
#[inline(always)]
pub fn run(terminal: &mut Terminal, at_end: impl Fn(&mut Terminal)) -> ! {
    let watchers = in_static!((Metrics<[u8; 64]>, Detector) = (Metrics::new([0; 64]), Detector::new(Rules::HEURISTIC)));
    measure(&mut |input| {
        if input.is_empty() {
            look_at(terminal);
            at_end(terminal);
        }
        terminal.consume_replies(black_box(terminal.replies()).len());
        terminal.feed_with(input, &mut *watchers).unwrap_or(0)
    })
}

#[inline(never)]
fn look_at(terminal: &Terminal) {
    for row in terminal.screen().rows() {
        row.glyphs().for_each(|glyph| _ = black_box(&glyph));
    }
}
