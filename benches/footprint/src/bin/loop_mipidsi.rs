//! The manual's loop, on an ST7789 through the mipidsi driver, whose buffer of 512 bytes is on the stack.
#![no_std]
#![no_main]

use footprint::manual::{Wires, measure};
use glasstty::screen::{Cell, Options, Size};
use mipidsi::{Builder, interface::SpiInterface, models::ST7789};

const SIZE: Size = Size::new(32, 40);
const CELLS: usize = Options::FIRMWARE.cells(SIZE);

#[cortex_m_rt::entry]
fn main() -> ! {
    let cells = footprint::in_static!([Cell; CELLS] = [Cell::BLANK; CELLS]);
    let mut buffer = [0; 512];
    let interface = SpiInterface::new(Wires, Wires, &mut buffer);
    let Ok(display) = Builder::new(ST7789, interface).init(&mut Wires) else { panic!() };
    measure(cells, SIZE, display, |_| {})
}
