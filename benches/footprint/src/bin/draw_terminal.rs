//! A whole terminal of 80 by 24 on a plain display.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;

use embedded_graphics::mono_font::ascii::FONT_6X10;
use footprint::drawing::{Display, measure};
use footprint::{built_in_static, terminal};
use glasstty::graphics::{Painter, Panel};
use glasstty::screen::{Cell, Size};
use glasstty::storage::Storage;
use glasstty::terminal::Terminal;

#[cortex_m_rt::entry]
fn main() -> ! {
    let terminal = terminal!(Size::new(24, 80));
    let painter = built_in_static!(Painter = Painter::new(&FONT_6X10));
    let mut panel = Panel::new(Display);
    measure(&mut |input| {
        if input.is_empty() {
            scroll_back(terminal);
        }
        terminal.consume_replies(black_box(terminal.replies()).len());
        let consumed = terminal.feed_with(input, &mut ()).unwrap_or(0);
        let Ok(()) = painter.draw(terminal, &mut panel, black_box(Duration::ZERO));
        consumed
    })
}

#[inline(never)]
fn scroll_back(terminal: &mut Terminal<impl Storage<Cell>, &mut [u8]>) {
    terminal.scroll(black_box(-1));
}
