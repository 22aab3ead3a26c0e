//! A terminal on a UART, with no allocator.
//!
//! The UART carries only the terminal's input and its replies. These boards have no display, so
//! whenever the line falls silent the rows that have changed go to the defmt log, with the metrics.
#![no_std]
#![no_main]

#[cfg_attr(board = "microbit", path = "microbit.rs")]
#[cfg_attr(board = "mps2", path = "mps2.rs")]
mod board;
mod report;
mod sizes;
mod stack;
mod uart;

use defmt_semihosting as _;
use embedded_io::ReadReady;
use glasstty::detect::{Detector, Rules};
use glasstty::history::History;
use glasstty::io::{self, Pump};
use glasstty::metrics::Metrics;
use glasstty::protocol::{Buffers, Endpoint, Limits};
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::terminal::Terminal;

use sizes::chosen::{BLOCK_BYTES, COLUMNS, HISTORY_BYTES, MARKS, MUTABLE_BLOCKS, ROWS};
use uart::Uart;

const SIZE: Size = Size::new(ROWS, COLUMNS);
const OPTIONS: Options = {
    let mut options = Options::FIRMWARE;
    options.marks = MARKS;
    options
};
const CELLS: usize = OPTIONS.cells(SIZE);
/// Ids of 64 bytes, and 4 open Contexts.
const LIMITS: Limits = Limits::FIRMWARE;
const MESSAGE_BYTES: usize = 1024;
const SESSION_BYTES: usize = LIMITS.session_bytes(MUTABLE_BLOCKS);
/// One reply that repeats two ids of the greatest length.
const REPLY_BYTES: usize = 400;

type BoardTerminal = Terminal<&'static mut [Cell; CELLS], &'static mut [u8]>;
type Watchers = (Metrics<[u8; 64]>, Detector);

struct Memory {
    cells: [Cell; CELLS],
    history: [u8; HISTORY_BYTES],
    blocks: [u8; BLOCK_BYTES],
    message: [u8; MESSAGE_BYTES],
    session: [u8; SESSION_BYTES],
    replies: [u8; REPLY_BYTES],
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` turns each of these into a `&'static mut`.
    static mut MEMORY: Memory = Memory {
        cells: [Cell::BLANK; CELLS],
        history: [0; HISTORY_BYTES],
        blocks: [0; BLOCK_BYTES],
        message: [0; MESSAGE_BYTES],
        session: [0; SESSION_BYTES],
        replies: [0; REPLY_BYTES],
    };
    static mut TERMINAL: Option<BoardTerminal> = None;
    static mut WATCHERS: Watchers = (Metrics::new([0; 64]), Detector::new(Rules::EXACT));

    let terminal = build(MEMORY, TERMINAL);
    let (mut uart, mut pump) = (Uart::new(), Pump::new([0; 32]));
    defmt::info!("ready: {}", terminal);
    loop {
        serve(&mut pump, &mut uart, terminal, WATCHERS);
        if falls_silent(&mut uart) {
            report::changed_rows(terminal);
            report::figures(WATCHERS);
        }
    }
}

/// Waits for input for a few tenths of a second at 16 MHz, and returns whether none came.
fn falls_silent(uart: &mut Uart) -> bool {
    !(0..500_000).any(|_| uart.read_ready() == Ok(true))
}

/// Takes one read of the UART, and sends the replies.
#[inline(never)]
fn serve(
    pump: &mut Pump<[u8; 32]>,
    uart: &mut Uart,
    terminal: &mut BoardTerminal,
    watchers: &mut Watchers,
) {
    if let Err(error) = pump.step(uart, &mut io::console(terminal, watchers)) {
        defmt::error!("pump: {}", error);
    }
    if let Some(diagnostic) = terminal.take_diagnostic() {
        defmt::warn!("diagnostic: {}", diagnostic);
    }
}

/// A function of its own, so that the terminal is on the stack only until it is in its place.
#[inline(never)]
fn build(
    memory: &'static mut Memory,
    place: &'static mut Option<BoardTerminal>,
) -> &'static mut BoardTerminal {
    let Memory { cells, history, blocks, message, session, replies } = memory;
    place.insert(BoardTerminal::with_blocks(
        Screen::new(cells, SIZE, OPTIONS),
        History::new(history, usize::MAX),
        Endpoint::new(Buffers { message, session, replies }, LIMITS),
        blocks,
    ))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    defmt::error!("panic");
    cortex_m::asm::udf()
}
