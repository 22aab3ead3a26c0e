//! The manual's loop, on a display that needs no driver.
#![no_std]
#![no_main]

use footprint::drawing::Display;
use footprint::manual::measure;
use glasstty::screen::{Cell, Options, Size};

const SIZE: Size = Size::new(24, 80);
const CELLS: usize = Options::FIRMWARE.cells(SIZE);

#[cortex_m_rt::entry]
fn main() -> ! {
    let cells = footprint::in_static!([Cell; CELLS] = [Cell::BLANK; CELLS]);
    measure(cells, SIZE, Display, |_| {})
}
