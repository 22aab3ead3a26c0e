//! A console, which is scrolled and whose viewport is read.
#![no_std]
#![no_main]

use core::hint::black_box;

use footprint::screen::{OPTIONS, SIZE};
use footprint::{console, measure};

#[cortex_m_rt::entry]
fn main() -> ! {
    let console = console!(SIZE, OPTIONS);
    measure(&mut |input| {
        if input.is_empty() {
            console.scroll(black_box(-5));
            console.viewport().for_each(|row| row.glyphs().for_each(|glyph| _ = black_box(&glyph)));
            console.scroll_to_bottom();
        }
        console.consume_replies(black_box(console.replies()).len());
        console.feed(input).unwrap_or(0)
    })
}
