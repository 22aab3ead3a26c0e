//! A screen, and a mirror that writes its diff after each read.
#![no_std]
#![no_main]

use core::fmt::{self, Write};
use core::hint::black_box;

use footprint::screen::{OPTIONS, SIZE};
use footprint::{built_in_static, in_static, measure, screen};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Mirror, Screen};

const WORDS: usize = SIZE.mirror_words();

struct Port;

impl Write for Port {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        black_box(text);
        Ok(())
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let screen =
        built_in_static!(Screen<&mut [Cell; OPTIONS.cells(SIZE)]> = screen!(SIZE, OPTIONS));
    let words = in_static!([u32; WORDS] = [0; WORDS]);
    let mirror = built_in_static!(Mirror<&mut [u32]> = Mirror::new(words));
    measure(&mut |input| {
        screen.consume_replies(black_box(screen.replies()).len());
        let consumed = screen.sink(&mut ()).map_or(0, |mut sink| scanner.feed(input, &mut sink));
        black_box(mirror.write_diff(screen, &mut Port)).map_or(0, |()| consumed)
    })
}
