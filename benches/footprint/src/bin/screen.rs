//! The scanner and a screen of 12 by 40 that answers queries, and the reading of its rows.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::mem::MaybeUninit;

use footprint::{build, in_static, measure};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Options, Screen, Scrollback, Size};

const SIZE: Size = Size::new(12, 40);
const OPTIONS: Options = Options::FIRMWARE.with_query_answers();
const CELLS: usize = OPTIONS.cells(SIZE);

#[cortex_m_rt::entry]
fn main() -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let cells: &mut [Cell] = in_static!([Cell; CELLS] = [Cell::BLANK; CELLS]);
    let screen = in_static!(MaybeUninit<Screen<&mut [Cell]>> = MaybeUninit::uninit());
    let screen = build(screen, || Screen::new(cells, SIZE, OPTIONS));
    measure(&mut |input| {
        if input.is_empty() {
            for row in screen.rows().filter(|row| row.has_changed()) {
                row.glyphs().for_each(|glyph| _ = black_box(&glyph));
            }
            screen.forget_changes();
        }
        screen.consume_replies(black_box(screen.replies()).len());
        let mut nothing = ();
        let Ok(mut sink) = screen.sink(black_box::<&mut dyn Scrollback>(&mut nothing)) else {
            return 0;
        };
        if input.is_empty() {
            scanner.finish(&mut sink);
        }
        scanner.feed(input, &mut sink)
    })
}
