//! Blinking, and synchronized updates.

use std::time::Duration;

use crate::graphics::Device;

/// The cells drawn at a time, and the deadline after it, in milliseconds.
fn at(device: &mut Device, millis: u64, output: &str) -> (usize, Option<u128>) {
    device.feed(output);
    device.easel.now = Duration::from_millis(millis);
    let cells = device.easel.draw(&mut device.terminal);
    (cells, device.easel.painter.deadline().map(|deadline| deadline.as_millis()))
}

#[test]
fn a_cursor_blinks_if_asked_to_and_is_lit_when_it_has_moved() {
    let device = &mut Device::new(1, 3);
    let is_lit = |device: &Device| device.easel.sketch()[5].contains('#');
    for (millis, output, expected, lit) in [
        (0, "", (3, None), true),
        (100, "\x1b[1 q", (0, Some(600)), true),
        (599, "", (0, Some(600)), true),
        (600, "", (1, Some(1100)), false),
        (700, "\x1b[C", (1, Some(1200)), true),
        (1200, "", (1, Some(1700)), false),
        (1700, "", (1, Some(2200)), true),
        (2200, "", (1, Some(2700)), false),
        (2300, "\x1b[2 q", (1, None), true),
        (2400, "\x1b[1 q\x1b[?25l", (1, None), false),
    ] {
        assert_eq!((at(device, millis, output), is_lit(device)), (expected, lit), "{millis}");
    }
}

#[test]
fn a_synchronized_update_is_waited_for_during_a_second() {
    let device = &mut Device::new(1, 5);
    for (millis, output, expected) in [
        (0, "\x1b[?25l", (5, None)),
        (10, "\x1b[?2026ha", (0, Some(1010))),
        (900, "b\x1b[?2026l", (2, None)),
        (1000, "\x1b[?2026hc", (0, Some(2000))),
        (1999, "", (0, Some(2000))),
        (2000, "", (1, None)),
        // A program that died in its update does not slow down the shell.
        (2001, "d", (1, None)),
        (2002, "\x1b[?2026he", (0, Some(3002))),
        // iTerm2's spelling.
        (2100, "\r\x1bP=2s\x1b\\", (1, None)),
        (2200, "\x1bP=1s\x1b\\xy", (0, Some(3200))),
        (2300, "\x1bP=2s\x1b\\", (2, None)),
    ] {
        assert_eq!(at(device, millis, output), expected, "{millis}");
    }
}
