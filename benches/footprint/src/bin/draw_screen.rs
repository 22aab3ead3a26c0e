//! A screen of 40 by 12 on a plain display.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;

use embedded_graphics::mono_font::ascii::FONT_6X10;
use footprint::drawing::{Display, measure};
use footprint::in_static;
use footprint::screen::{OPTIONS, SIZE};
use glasstty::graphics::{Painter, Panel};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Screen};

const CELLS: usize = OPTIONS.cells(SIZE);

#[cortex_m_rt::entry]
fn main() -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let cells = in_static!([Cell; CELLS] = [Cell::BLANK; CELLS]);
    let screen =
        footprint::built_in_static!(Screen<&mut [Cell; CELLS]> = Screen::new(cells, SIZE, OPTIONS));
    let painter = footprint::built_in_static!(Painter = Painter::new(&FONT_6X10));
    let mut panel = Panel::new(Display);
    measure(&mut |input| {
        let consumed = screen.sink(&mut ()).map_or(0, |mut sink| scanner.feed(input, &mut sink));
        let Ok(()) = painter.draw(screen, &mut panel, black_box(Duration::ZERO));
        consumed
    })
}
