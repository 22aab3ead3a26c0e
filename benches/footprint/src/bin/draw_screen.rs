//! A screen of 40 by 12 on a plain display.
#![no_std]
#![no_main]

use embedded_graphics::mono_font::ascii::FONT_6X10;
use footprint::drawing::{Display, measure};
use footprint::in_static;
use footprint::screen::{OPTIONS, SIZE};
use glasstty::graphics::Painter;
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Screen};

const CELLS: usize = OPTIONS.cells(SIZE);

#[cortex_m_rt::entry]
fn main() -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let cells = in_static!([Cell; CELLS] = [Cell::BLANK; CELLS]);
    let screen =
        footprint::built_in_static!(Screen<&mut [Cell]> = Screen::new(cells, SIZE, OPTIONS));
    let painter = footprint::built_in_static!(Painter = Painter::new(&FONT_6X10));
    measure(&mut |input| {
        let consumed = screen.sink(&mut ()).map_or(0, |mut sink| scanner.feed(input, &mut sink));
        let Ok(()) = painter.draw_screen(screen, &mut Display);
        consumed
    })
}
