//! Feeds a console of 80 by 24 all the input, and then draws it through the mipidsi driver. Only the
//! drawing is counted.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;

use embedded_graphics::mono_font::ascii::FONT_6X10;
use footprint::manual::Wires;
use footprint::screen::OPTIONS;
use footprint::{console, input, measure};
use glasstty::graphics::{Painter, Panel};
use glasstty::screen::Size;
use mipidsi::options::{Orientation, Rotation};
use mipidsi::{Builder, interface::SpiInterface, models::ST7796};

#[cortex_m_rt::entry]
fn main() -> ! {
    let console = console!(Size::new(24, 80), OPTIONS);
    let _ = console.feed(input().1);
    let mut buffer = [0; 512];
    let builder = Builder::new(ST7796, SpiInterface::new(Wires, Wires, &mut buffer));
    let builder = builder.orientation(Orientation::new().rotate(Rotation::Deg90));
    let Ok(display) = builder.init(&mut Wires) else { panic!() };
    let (mut painter, mut panel) = (Painter::new(&FONT_6X10), Panel::new(display));
    // Only the first call finds anything to draw.
    measure(&mut |input| {
        let _ = painter.draw(console, &mut panel, black_box(Duration::ZERO));
        input.len()
    })
}
