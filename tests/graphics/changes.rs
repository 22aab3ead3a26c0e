//! How much is drawn, and that it is enough.

use std::time::Duration;

use embedded_graphics::mono_font::ascii::FONT_4X6;
use glasstty::screen::{Position, Size};
use glasstty::terminal::SelectionUnit;
use support::rigs::easel::Kit;

use crate::graphics::Device;

#[test]
fn typing_a_spinner_and_the_cursor_take_only_their_cells() {
    let outputs =
        ["", "a", "\x08|", "\r⠋\x1b[4G", "界", "\x1b[3;70H", "\x1b[?25l", "\x1b[H", "\x1b[?25h"];
    let expected = [0, 2, 1, 1, 3, 2, 1, 0, 1];
    let mut device = Device::full(Kit::PLAIN);
    assert_eq!(outputs.map(|output| device.show(output)), expected);
    let mut device = Device::new(24, 80);
    assert_eq!(["", "a"].map(|output| device.show(output)), [1920, 2]);
    for kit in Kit::ALL {
        let mut device = Device::full(kit);
        assert_eq!(outputs.map(|output| device.show(output)), expected);
    }
}

#[test]
fn a_scroll_takes_a_row_with_hardware_and_the_cells_that_differ_with_memory() {
    let cells = |output: &str| {
        [Kit::PLAIN, Kit::SCROLLING, Kit::MEMORY, Kit::BOTH]
            .map(|kit| Device::full(kit).show(output))
    };
    // Of 22 numbers the last digit differs, and of two also the one before it.
    assert_eq!(cells("\r\n$ "), [1920, 81, 22 + 2 + 7, 1 + 7]);
    // An editor scrolls all but its status line, up and down. A small region is not worth it.
    assert_eq!(cells("\x1b7\x1b[1;23r\x1b[S\x1b8")[..2], [1840, 160]);
    assert_eq!(cells("\x1b7\x1b[1;23r\x1b[T\x1b8")[..2], [1840, 160]);
    assert_eq!(cells("\x1b7\x1b[1;4r\x1b[S\x1b8")[..2], [320, 320]);
    // A program that paints the same again.
    assert_eq!(cells("\x1b7\x1b[H\x1b[2Kline 077\x1b8"), [8, 8, 0, 0]);
}

#[test]
fn nothing_is_drawn_while_scrolled_back_unless_it_is_in_view() {
    let mut device = Device::full(Kit::PLAIN);
    device.terminal.scroll(-30);
    assert_eq!(["", "", "more\r\nand more"].map(|output| device.show(output)), [1920, 0, 0]);
    device.terminal.scroll(29);
    assert_eq!(["", "", "\x1b[Hx"].map(|output| device.show(output)), [1920, 0, 2]);

    let mut device = Device::full(Kit::SCROLLING);
    let mut scroll = |rows| {
        device.terminal.scroll(rows);
        device.show("")
    };
    assert_eq!([-1, -3, -24, 0, 2, 23, 9].map(&mut scroll), [80, 240, 1920, 0, 160, 1840, 240]);
    assert_eq!(scroll(-30), 1920);
    assert_eq!(device.show("\x1b[?5h"), 1920);
    assert_eq!(device.show("\x1b]11;#123456\x07"), 1920);
    device.terminal.set_theme([1, 2, 3], [4, 5, 6], &[]).unwrap();
    assert_eq!(device.show(""), 1920);
}

#[test]
fn the_manuals_loop_keeps_up_with_a_log_at_115_200_baud() {
    let log = &include_bytes!("../../benches/corpus/plain-log.ansi")[..2 * 11_520];
    let mut whole = Device::new(24, 80);
    whole.feed(log);
    for kit in [Kit::PLAIN, Kit::BOTH] {
        let served = support::rigs::serial::serve(log, kit);
        assert_eq!(served.text, whole.terminal.screen().to_string());
        // Two full drawings: the one in which the last byte comes, and the one that shows it.
        assert!(
            served.longest_queue < 600 && served.lag < Duration::from_millis(100),
            "{served:?}"
        );
    }
}

#[test]
fn a_run_of_cells_takes_one_window() {
    let mut device = Device::full(Kit::PLAIN);
    let mut windows = |output: &str| {
        device.show(format!("\x1b[?25l\x1b[H{output}"));
        device.easel.panel.display().windows
    };
    assert_eq!(
        ["", &"a ─⣿".repeat(20), "one \x1b[31mtwo\x1b[m\x1b[K"].map(&mut windows),
        [1, 1, 4]
    );
}

#[test]
fn drawing_the_changes_gives_the_same_picture_as_drawing_everything() {
    for (recording, kit) in support::corpus().into_iter().zip(Kit::ALL.into_iter().cycle()) {
        let mut device = Device::with(Size::new(12, 40), &FONT_4X6, kit);
        for (index, read) in recording.chunks(97).take(100).enumerate() {
            device.terminal.scroll([0, 0, -2, 0, 9, 0, 0][index % 7]);
            device.show(read);
        }
    }
}

#[test]
fn history_is_drawn_when_scrolled_to_and_a_failed_draw_is_made_up_for() {
    for (kit, budget) in Kit::ALL.into_iter().flat_map(|kit| [(kit, 0), (kit, 30)]) {
        let (mut device, mut expected) =
            (Device::with(Size::new(2, 5), &FONT_4X6, kit), Device::new(2, 5));
        device.show("\x1b[31mone\r\ntwo\r\nthree");
        device.terminal.scroll(-1);
        device.show("");
        expected.show("\x1b[?25l\x1b[31mone\r\ntwo");
        assert_eq!(device.easel.sketch(), expected.easel.sketch());

        let Device { terminal, easel } = &mut device;
        terminal.scroll(1);
        easel.panel.display_mut().budget = budget;
        assert!(easel.painter.draw(terminal, &mut easel.panel, Duration::ZERO).is_err());
        assert_eq!(device.show(""), 10);
    }
}

#[test]
fn a_selection_is_inverse_and_a_drag_takes_only_the_cells_that_it_adds() {
    let [mut selected, mut inverse] = [Device::new(3, 10), Device::new(3, 10)];
    selected.show("one two\r\nthree");
    inverse.show("one \x1b[7mtwo   \r\nth\x1b[mree");
    selected.terminal.select(Position::new(0, 4), SelectionUnit::Character);
    let cells = [(0, 6), (0, 7), (1, 2), (1, 2)].map(|(row, column)| {
        selected.terminal.extend_selection(Position::new(row, column));
        selected.easel.selection = selected.terminal.selected_cells();
        selected.show("")
    });
    assert_eq!(cells, [2, 1, 5, 0]);
    assert!(selected.easel.picture() == inverse.easel.picture());
    selected.terminal.clear_selection();
    selected.easel.selection = selected.terminal.selected_cells();
    assert_eq!(selected.show(""), 8);
}
