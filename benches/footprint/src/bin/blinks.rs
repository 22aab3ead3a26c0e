//! A screen and the counter of blinks.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;

use footprint::screen::{OPTIONS, SIZE};
use footprint::{built_in_static, in_static, measure, screen};
use glasstty::blinks::{Blink, Blinks};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Screen};

const WORDS: usize = glasstty::blinks::memory_words(SIZE);

#[cortex_m_rt::entry]
fn main() -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let screen =
        built_in_static!(Screen<&mut [Cell; OPTIONS.cells(SIZE)]> = screen!(SIZE, OPTIONS));
    let words = in_static!([u32; WORDS] = [0; WORDS]);
    let blinks = built_in_static!(Blinks<&mut [u32]> = Blinks::new(words));
    let (mut now, receive) =
        (Duration::ZERO, &mut |blink: &Blink<'_>| _ = black_box(blink.cells()));
    measure(&mut |input| {
        // As at 115,200 baud.
        now += Duration::new(0, 86_806 * input.len() as u32);
        screen.consume_replies(black_box(screen.replies()).len());
        blinks.begin_read(now, screen, receive);
        let consumed = blinks.watch(screen, input, receive).map_or(0, |mut watch| {
            screen
                .sink_with(&mut (), &mut watch)
                .map_or(0, |mut sink| scanner.feed(input, &mut sink))
        });
        blinks.end_read(screen, receive);
        consumed
    })
}
