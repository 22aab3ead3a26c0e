//! The manual's loop, on 128 by 64 pixels through the ssd1306 driver, whose frame buffer is on the stack.
#![no_std]
#![no_main]

use footprint::manual::{Wires, measure};
use glasstty::screen::{Cell, Options, Size};
use ssd1306::{I2CDisplayInterface, Ssd1306, prelude::*};

const SIZE: Size = Size::new(6, 21);
const CELLS: usize = Options::FIRMWARE.cells(SIZE);

#[cortex_m_rt::entry]
fn main() -> ! {
    let cells = footprint::in_static!([Cell; CELLS] = [Cell::BLANK; CELLS]);
    let display =
        Ssd1306::new(I2CDisplayInterface::new(Wires), DisplaySize128x64, DisplayRotation::Rotate0);
    let mut display = display.into_buffered_graphics_mode();
    let _ = display.init();
    measure(cells, SIZE, display, |display| _ = display.flush())
}
