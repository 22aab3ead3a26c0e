//! A console of 80 by 24, on a display that scrolls.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;

use embedded_graphics::mono_font::ascii::FONT_6X10;
use footprint::drawing::{Display, measure};
use footprint::screen::OPTIONS;
use footprint::{built_in_static, console};
use glasstty::graphics::{Painter, Panel};
use glasstty::screen::Size;

#[cortex_m_rt::entry]
fn main() -> ! {
    let console = console!(Size::new(24, 80), OPTIONS);
    let painter = built_in_static!(Painter = Painter::new(&FONT_6X10));
    let mut panel = Panel::new(Display).with_scrolling(Display::scroll);
    measure(&mut |input| {
        if input.is_empty() {
            console.scroll(black_box(-1));
        }
        let consumed = console.feed(input).unwrap_or(0);
        let Ok(()) = painter.draw(console, &mut panel, black_box(Duration::ZERO));
        consumed
    })
}
