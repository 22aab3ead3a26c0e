//! What the painter sends to a display of 80 by 24 in a 6 by 10 font. Nothing here is timed: the
//! figures are counted, so every run gives the same.

use embedded_graphics::mono_font::ascii::FONT_6X10;
use glasstty::screen::Size;
use glasstty::terminal::Terminal;
use support::rigs::easel::{Easel, Kit};
use support::rigs::serial;

const SIZE: Size = Size::new(24, 80);
const KITS: [Kit; 4] = [Kit::PLAIN, Kit::SCROLLING, Kit::MEMORY, Kit::BOTH];
const LOG: &[u8] = include_bytes!("corpus/plain-log.ansi");
const BYTES_A_SECOND: usize = 11_520;

fn main() {
    println!("| Cells drawn for | Plain | Scrolling | Memory | Both |\n|---|--:|--:|--:|--:|");
    let typed = cells("A typed character", 0, "a", 0);
    let spinner = cells("A step of a spinner", 0, "\x08/", 0);
    let scroll = cells("A scroll by one line", 0, "\r\n", 0);
    cells("The same in an editor, above its status line", 0, "\x1b7\x1b[1;23r\x1b[S\x1b8", 0);
    cells("Scrolling back by one line", 0, "", -1);
    let idle = cells("No change, scrolled back", -30, "", 0);
    cells("A new line, scrolled back", -30, "\r\nmore", 0);
    let update = cells("The first half of a synchronized update", 0, "\x1b[?2026h\x1b[2J", 0);

    println!(
        "\n| A log at 115,200 baud | Plain | Scrolling | Memory | Both |\n|---|--:|--:|--:|--:|"
    );
    for seconds in [0.1, 10.0] {
        let log = &LOG[..(seconds * BYTES_A_SECOND as f64) as usize];
        let served = KITS.map(|kit| serial::serve(log, kit));
        let each = |figure: fn(&serial::Served) -> u128| served.each_ref().map(figure);
        row(&format!("{seconds} s: ms of SPI"), each(|served| served.bus_time.as_millis()));
        row(
            &format!("{seconds} s: ms until the last byte is shown"),
            each(|served| served.lag.as_millis()),
        );
        row(
            &format!("{seconds} s: most bytes waiting"),
            each(|served| served.longest_queue as u128),
        );
    }

    println!();
    benchmarks::at_most("Cells for a typed character", typed[0] as f64, 3.0);
    benchmarks::at_most("Cells for a spinner", spinner[0] as f64, 2.0);
    benchmarks::at_most("Rows for a scroll, with hardware", scroll[1] as f64 / 80.0, 2.0);
    benchmarks::at_most("Cells at rest, and in an update", (idle[0] + update[0]) as f64, 0.0);
}

/// After a screen of log, and a prompt: scrolls, draws, and then counts a change.
fn cells(name: &str, first_scroll: isize, output: &str, scroll: isize) -> [u128; 4] {
    let cells = KITS.map(|kit| {
        let (mut terminal, mut easel) =
            (Terminal::on_heap(SIZE, 100), Easel::new(SIZE, &FONT_6X10, kit));
        terminal.feed(&LOG[..8192]).unwrap();
        terminal.feed(b"\r\n$ |").unwrap();
        terminal.scroll(first_scroll);
        easel.draw(&mut terminal);
        terminal.feed(output.as_bytes()).unwrap();
        terminal.scroll(scroll);
        easel.draw(&mut terminal) as u128
    });
    row(name, cells);
    cells
}

fn row(name: &str, [plain, scrolling, memory, both]: [u128; 4]) {
    println!("| {name} | {plain} | {scrolling} | {memory} | {both} |");
}
