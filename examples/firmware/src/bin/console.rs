//! A console of 80 by 24 with 2 KiB of history, which fits a micro:bit's 16 KiB of RAM with its stack.
//!
//! These boards have no display, so the bell writes the history and the screen to the defmt log.
#![no_std]
#![no_main]

#[cfg_attr(board = "microbit", path = "../microbit.rs")]
#[cfg_attr(board = "mps2", path = "../mps2.rs")]
mod board;
#[path = "../stack.rs"]
mod stack;
#[path = "../uart.rs"]
mod uart;

use defmt_semihosting as _;
use glasstty::console::Console;
use glasstty::events::{Event, Events};
use glasstty::history::History;
use glasstty::io::{self, Pump};
use glasstty::scanner::Flow;
use glasstty::screen::{Cell, Options, Screen, Size};

use uart::Uart;

const SIZE: Size = Size::new(24, 80);
const CELLS: usize = Options::FIRMWARE.cells(SIZE);
const HISTORY_BYTES: usize = 2048;

type BoardConsole = Console<&'static mut [Cell; CELLS], &'static mut [u8; HISTORY_BYTES]>;

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` turns each of these into a `&'static mut`.
    static mut SCREEN: [Cell; CELLS] = [Cell::BLANK; CELLS];
    static mut HISTORY: [u8; HISTORY_BYTES] = [0; HISTORY_BYTES];
    static mut CONSOLE: Option<BoardConsole> = None;

    serve(build(SCREEN, HISTORY, CONSOLE))
}

/// A function of its own, so that the console is on the stack only until it is in its place.
#[inline(never)]
fn build(
    cells: &'static mut [Cell; CELLS],
    history: &'static mut [u8; HISTORY_BYTES],
    place: &'static mut Option<BoardConsole>,
) -> &'static mut BoardConsole {
    let screen = Screen::new(cells, SIZE, Options::FIRMWARE);
    place.insert(Console::new(screen, History::new(history, usize::MAX)))
}

#[inline(never)]
fn serve(console: &mut BoardConsole) -> ! {
    let (mut uart, mut pump, mut events) = (Uart::new(), Pump::new([0; 32]), Events::new([0; 0]));
    loop {
        let mut has_rung = false;
        let mut bell = events.sink(|event| {
            has_rung |= event == Event::Bell;
            Flow::Continue
        });
        // After an error, the next call goes on where this one stopped.
        let _ = pump.step(&mut uart, &mut io::console(console, &mut bell));
        drop(bell);
        if has_rung {
            show(console);
        }
    }
}

#[inline(never)]
fn show(console: &BoardConsole) {
    for line in console.history().lines() {
        defmt::info!("line: |{}|", line);
    }
    for (index, row) in console.screen().rows().enumerate() {
        defmt::info!("row {}: |{}|", index, row);
    }
    defmt::info!("stack: {}", stack::peak());
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    defmt::error!("panic");
    cortex_m::asm::udf()
}
