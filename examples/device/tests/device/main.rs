//! The device's own code with the real display driver, between a modelled controller, UART and keyboard.
//!
//! Time is simulated: it passes with each byte on the SPI bus, and while the device sleeps.

mod bench;
mod controller;
mod emulated;
#[cfg(unix)]
mod programs;
mod typist;
mod wire;

use std::time::Duration;

use bench::{Bench, monochrome};
use device::{OPTIONS, SIZE};
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Screen};

/// A window takes 11 bytes of commands, and a cell 120 of pixels.
const CELL_BYTES: usize = 11 + 120;
const ROW_BYTES: usize = 40 * 120;

/// What a screen like the device's shows after all of this output.
fn text_after(mut output: &[u8]) -> String {
    // A screen on the heap would keep the combining marks that the device has no room for.
    let mut screen = Screen::new([Cell::BLANK; OPTIONS.cells(SIZE)], SIZE, OPTIONS);
    let mut scanner = Scanner::new();
    while !output.is_empty() {
        output = &output[scanner.feed(output, &mut screen.sink(&mut ()).unwrap())..];
        screen.consume_replies(usize::MAX);
    }
    screen.to_string()
}

fn log(lines: usize) -> String {
    (0..lines)
        .map(|line| format!("[{line:6}] \x1b[32mok\x1b[m sensor {} read\r\n", line % 7))
        .collect()
}

#[test]
fn the_picture_always_equals_a_full_repaint_of_the_corpus() {
    for (index, recording) in support::corpus().iter().enumerate() {
        let mut bench =
            if index % 2 == 0 { Bench::new() } else { Bench::with(monochrome, 40_000_000) };
        // At its real speed each turn of the loop takes a byte or two, so that is only the start.
        bench.receive(&recording[..300]);
        bench.set_baud_rate(4_000_000);
        bench.receive(&recording[300..16_000]);
        assert_eq!(bench.text(), text_after(&recording[..16_000]));
    }
}

#[test]
fn a_key_and_a_scroll_take_few_bytes_and_rest_takes_none() {
    let mut bench = Bench::new();
    bench.receive(log(60));
    assert_eq!(bench.spi_bytes_of(|bench| bench.receive("a")), 2 * CELL_BYTES);
    // The command that scrolls, the cell that the cursor leaves, and the new row around the cursor.
    assert_eq!(
        bench.spi_bytes_of(|bench| bench.receive("\n")),
        3 + CELL_BYTES + 3 * 11 + ROW_BYTES
    );
    let half_page = bench.spi_bytes_of(|bench| bench.press("<S-PageUp>"));
    assert!((16 * ROW_BYTES..17 * ROW_BYTES).contains(&half_page), "{half_page}");
    assert_eq!(bench.spi_bytes_of(|bench| bench.rest(Duration::from_secs(5))), 0);
}

#[test]
fn shift_with_the_page_keys_scrolls_and_typing_comes_back() {
    let mut bench = Bench::new();
    bench.receive(log(100));
    for (keys, first) in [("<S-PageUp>", 53), ("<S-PageUp>", 37), ("<S-PageDown>", 53), ("x", 69)] {
        bench.press(keys);
        let top = bench.device.terminal.viewport().next().unwrap().to_string();
        assert!(top.starts_with(&format!("[{first:6}]")), "{top}");
    }
    assert_eq!(bench.take_sent(), "x");
}

#[test]
fn keys_arrive_in_the_programs_modes_and_never_inside_a_reply() {
    let mut bench = Bench::new();
    bench.press("aZ1!<C-c><A-b><Enter><Backspace><Delete><Up><C-Up><F5><PageUp><Keypad1><S-Tab>");
    assert_eq!(
        bench.take_sent(),
        "aZ1!\x03\x1bb\r\x7f\x1b[3~\x1b[A\x1b[1;5A\x1b[15~\x1b[5~1\x1b[Z"
    );
    bench.receive("\x1b[?1h\x1b=");
    bench.press("<Up><Keypad1>");
    assert_eq!(bench.take_sent(), "\x1bOA\x1bOq");

    bench.queue("\x1b[6n".repeat(200));
    bench.press(&"<F5>".repeat(50));
    let sent = bench.take_sent();
    let counts = ["\x1b[1;1R", "\x1b[15~", "~\x1b[1;1R"].map(|part| sent.matches(part).count());
    assert_eq!((&counts[..2], sent.len()), (&[200, 50][..], 200 * 6 + 50 * 5));
    assert!(counts[2] > 5, "the keys came among the replies only {} times", counts[2]);
}

#[test]
fn the_bell_rings_and_the_cursor_blinks_on_a_silent_line() {
    let mut bench = Bench::new();
    bench.receive("\x07\x1b]2;no bell\x07\x1b[1 q");
    assert_eq!(bench.wire.borrow().bells, 1);
    assert_eq!(bench.spi_bytes_of(|bench| bench.rest(Duration::from_millis(2100))), 4 * CELL_BYTES);
}

#[test]
fn a_log_at_115_200_baud_needs_no_flow_control() {
    let (mut bench, log) = (Bench::new().unchecked(), log(1000));
    let start = bench.now();
    bench.receive(&log);
    let line_time = Duration::from_secs(10) * log.len() as u32 / 115_200;
    assert!(bench.now() - start < line_time + Duration::from_millis(5));
    assert_eq!((bench.wire.borrow().stops, bench.text()), (0, text_after(log.as_bytes())));
}

#[test]
fn behind_a_slow_display_the_host_is_stopped_and_no_byte_is_lost() {
    let (mut bench, log) = (Bench::with(From::from, 1_000_000), log(1000));
    bench.receive(&log);
    assert!(bench.wire.borrow().stops > 5);
    use glasstty::terminal::TextPosition;
    let text = bench.device.terminal.text(TextPosition::START, TextPosition::END).to_string();
    assert_eq!(
        text,
        log.replace("\x1b[32m", "").replace("\x1b[m", "").replace('\r', "").trim_end()
    );
}

#[test]
fn a_host_that_was_stopped_before_the_device_started_goes_on() {
    let mut bench = Bench::new();
    bench.queue("x");
    assert!(bench.wire.borrow().is_sending());
}
