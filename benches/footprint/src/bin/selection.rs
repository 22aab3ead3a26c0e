//! A terminal on which the user selects words.
#![no_std]
#![no_main]

use core::hint::black_box;

use footprint::terminal::{SIZE, Terminal, run};
use glasstty::screen::Position;
use glasstty::terminal::SelectionUnit;

#[cortex_m_rt::entry]
fn main() -> ! {
    run(footprint::terminal!(SIZE), select)
}

#[inline(never)]
fn select(terminal: &mut Terminal) {
    terminal.select(black_box(Position::new(0, 0)), black_box(SelectionUnit::Word));
    terminal.extend_selection(black_box(Position::new(9, 9)));
    black_box(terminal.selected_cells());
}
