//! A terminal in which the user searches, in both directions.
#![no_std]
#![no_main]

use core::hint::black_box;

use footprint::terminal::{SIZE, Terminal, run};
use glasstty::terminal::{Search, TextPosition};

#[cortex_m_rt::entry]
fn main() -> ! {
    run(footprint::terminal!(SIZE), search)
}

#[inline(never)]
fn search(terminal: &mut Terminal) {
    if let Ok(search) = &Search::new(black_box("error")) {
        black_box(terminal.find_next(search, black_box(TextPosition::START)));
        black_box(terminal.find_previous(search, black_box(TextPosition::END)));
    }
}
