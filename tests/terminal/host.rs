//! What a host asks of a terminal besides feeding it: damage, highlights, the wheel, resets and reports.

use std::ops::Range;

use glasstty::events::Event;
use glasstty::screen::{Modifiers, Options, Position, Size};
use glasstty::terminal::{Search, SelectionUnit, TextPosition};

use crate::terminal::Rig;

fn showing(rows: u16, columns: u16, text: &str) -> Rig {
    let mut rig = Rig::new(rows, columns);
    rig.print(text.replace('\n', "\r\n"));
    rig
}

fn cells([row, column]: [u16; 2], end: [u16; 2]) -> Range<Position> {
    Position::new(row, column)..Position::new(end[0], end[1])
}

fn selected(rig: &Rig) -> Option<String> {
    rig.terminal.selected_text().map(|text| text.to_string())
}

/// The replies and the titles that some output leads to.
fn told(rig: &mut Rig, output: &str) -> String {
    let mut told = String::new();
    let receive = |event: Event<'_>| match event {
        Event::Reply(bytes) => told += str::from_utf8(bytes).unwrap(),
        Event::Title(title) => told += &format!("({title})"),
        _ => {}
    };
    rig.terminal.process(output.as_bytes(), receive).unwrap();
    told
}

#[test]
fn rows_change_with_the_viewport_and_the_selection() {
    let mut rig = showing(4, 9, "0\n1\n2\n3\n4");
    let mut changed_by = |action: fn(&mut Rig)| {
        rig.terminal.forget_changes();
        action(&mut rig);
        String::from_iter(
            rig.terminal.viewport().map(|row| ["-", "x"][usize::from(row.has_changed())]),
        )
    };
    assert_eq!(changed_by(|rig| rig.terminal.scroll(-1)), "xxxx");
    assert_eq!(changed_by(|_| {}), "----");
    assert_eq!(
        changed_by(|rig| rig.terminal.select(Position::new(1, 0), SelectionUnit::Line)),
        "-x--"
    );
    assert_eq!(changed_by(|rig| rig.terminal.scroll_to_bottom()), "xxxx");
    assert_eq!(changed_by(|rig| rig.terminal.extend_selection(Position::new(1, 0))), "xx--");
    assert_eq!(changed_by(|rig| _ = rig.print("!")), "---x");
    // Output that ends the selection changes the rows that it has not touched too.
    assert_eq!(changed_by(|rig| _ = rig.print("\x1b[Hx")), "xx--");
    assert_eq!(
        changed_by(|rig| rig.terminal.select(Position::new(2, 0), SelectionUnit::Word)),
        "--x-"
    );
    assert_eq!(changed_by(|rig| rig.terminal.clear_selection()), "--x-");
}

#[test]
fn the_cursor_has_a_place_in_the_text_and_in_the_viewport() {
    for (output, before) in [("a\nb\n$ ls\x08", "a\nb\n$ l"), ("a\nb\n12345", "a\nb\n12345")] {
        let mut rig = showing(2, 5, output);
        let cursor = rig.terminal.cursor_position();
        assert_eq!(rig.terminal.text(TextPosition::START, cursor).to_string(), before);
        assert_eq!(rig.terminal.cursor_cell(), Some(rig.terminal.screen().cursor()));
        rig.terminal.scroll(-1);
        assert_eq!((rig.terminal.cursor_position(), rig.terminal.cursor_cell()), (cursor, None));
    }
    let mut rig = showing(2, 5, "a\nb\nc\x1b[H");
    rig.terminal.scroll(-1);
    assert_eq!(rig.terminal.cursor_cell(), Some(Position::new(1, 0)));
    rig.print("\x1b[?25l");
    assert_eq!(rig.terminal.cursor_cell(), None);
}

#[test]
fn every_match_in_view_has_its_cells_and_stepping_goes_round() {
    let (mut rig, search) = (showing(3, 5, "ab\n1234ab\n界ab\nabab"), Search::new("ab").unwrap());
    let expected = [
        cells([0, 0], [0, 1]),
        cells([1, 2], [1, 4]),
        cells([2, 0], [2, 2]),
        cells([2, 2], [2, 4]),
    ];
    assert_eq!(Vec::from_iter(rig.terminal.matches_in_view(&search)), expected);
    let all = rig.terminal.matches(&search, TextPosition::START);
    assert!(all.filter_map(|found| rig.terminal.cells_of(found)).eq(expected));

    let all = Vec::from_iter(rig.terminal.matches(&search, TextPosition::START));
    for index in [4, 3, 2, 1, 0, 4] {
        assert!(rig.terminal.select_previous_match(&search));
        assert_eq!(rig.terminal.selection(), Some(all[index].clone()));
        assert!(rig.terminal.selected_cells().is_some());
    }
    assert!(rig.terminal.select_next_match(&search));
    assert_eq!(rig.terminal.selection(), Some(all[0].clone()));
    assert!(!rig.terminal.select_next_match(&Search::new("none").unwrap()));
    rig.print("\x1b[?1049hab");
    assert_eq!(rig.terminal.cells_of(all[0].clone()), None);
}

#[test]
fn a_rectangle_takes_the_same_columns_of_each_row() {
    let mut rig = showing(4, 6, "abcdefghijkl\n界界界\nx\nmnopqr");
    rig.terminal.select_rectangle(Position::new(3, 3));
    assert_eq!(selected(&rig), None);
    rig.terminal.scroll(-1);
    rig.terminal.extend_selection(Position::new(1, 5));
    rig.terminal.extend_selection(Position::new(0, 1));
    assert_eq!(selected(&rig).unwrap(), "bc\nhi\n界界\n\nno");
    assert_eq!(Vec::from_iter(rig.terminal.selected_columns()), [1..3, 1..3, 0..4, 1..3]);
    assert_eq!(rig.terminal.selected_cells(), None);
    rig.print("\r\nmore\r\n\r\n");
    rig.terminal.resize(Size::new(3, 6)).unwrap();
    assert_eq!(selected(&rig).unwrap(), "bc\nhi\n界界\n\nno");
    rig.terminal.resize(Size::new(3, 7)).unwrap();
    assert_eq!(selected(&rig), None);
}

#[test]
fn a_double_click_stops_at_cjk_punctuation() {
    for text in ["好，世界。再见", "あ「世界」です", "好（世界）、吗", "好：世界！吗", "ab “世界”…"]
    {
        let mut rig = showing(1, 30, text);
        rig.terminal.select(Position::new(0, 5), SelectionUnit::Word);
        assert_eq!(selected(&rig).unwrap(), "世界", "{text}");
    }
}

#[test]
fn clearing_and_resetting_are_safe_between_any_two_reads() {
    let rest = "\x1b[31m界\x1b]2;work\x07!".as_bytes();
    for cut in 0..rest.len() {
        for is_reset in [false, true] {
            let mut rig = showing(2, 9, "\x1b[?2004hold\nkept\n");
            rig.print(&rest[..cut]);
            if is_reset { rig.terminal.reset() } else { rig.terminal.clear_history() }.unwrap();
            rig.print(&rest[cut..]);
            let expected = if !is_reset {
                "kept\n界!"
            } else if cut < 8 {
                "界!"
            } else {
                "!"
            };
            assert_eq!((&*rig.text(), rig.terminal.screen().title()), (expected, "work"));
            assert_eq!(rig.terminal.screen().modes().bracketed_paste, !is_reset);
            assert_eq!(rig.open_contexts(), [!is_reset; 2]);
        }
    }
}

#[test]
fn clearing_the_history_behind_a_full_screen_program_spares_the_screen() {
    for options in [Options::XTERM, Options::FIRMWARE] {
        let mut rig = Rig::with(Size::new(2, 9), options, 100, 1000).with_index(true);
        rig.print("old\r\none\r\ntwo\x1b[?1049h");
        rig.terminal.clear_history().unwrap();
        rig.print("\x1b[?1049l");
        assert_eq!((&*rig.text(), rig.terminal.scrollbar().len), ("one\ntwo", 2));
    }
}

#[test]
fn the_wheel_reports_sends_arrows_or_scrolls() {
    for (modes, held, sent, offset) in [
        ("", Modifiers::NONE, String::new(), 2),
        ("\x1b[?1007h", Modifiers::NONE, String::new(), 2),
        ("\x1b[?9h", Modifiers::NONE, String::new(), 2),
        ("\x1b[?1000;1006h", Modifiers::CONTROL, "\x1b[<80;3;2M".repeat(2), 8),
        ("\x1b[?1000;1006h", Modifiers::SHIFT, String::new(), 2),
        ("\x1b[?1049h", Modifiers::NONE, String::new(), 0),
        ("\x1b[?1049;1007h", Modifiers::NONE, "\x1b[A".repeat(6), 0),
        ("\x1b[?1049;1007;1h", Modifiers::NONE, "\x1bOA".repeat(6), 0),
        ("\x1b[?1049;1007;1002;1006h", Modifiers::NONE, "\x1b[<64;3;2M".repeat(2), 0),
    ] {
        let mut rig = showing(2, 9, &("line\n".repeat(9) + modes));
        let bytes = Vec::from_iter(rig.terminal.turn_wheel(-2, Position::new(1, 2), held));
        assert_eq!(
            (bytes, rig.terminal.scrollbar().offset),
            (sent.into_bytes(), offset),
            "{modes:?}"
        );
    }
}

#[test]
fn a_restored_title_is_an_event_in_its_place() {
    let output = "\x1b]2;sh\x07\x1b[22t\x1b]2;vim\x07\x1b[23t\x1b[23t\x1b[5n\x1b]2;top\x07";
    assert_eq!(told(&mut Rig::new(2, 9), output), "(sh)(vim)(sh)\x1b[0n(top)");
}

#[test]
fn a_program_that_asks_is_told_of_the_scheme_and_the_size() {
    let (mut rig, black, white) = (Rig::new(8, 60), [0; 3], [255; 3]);
    rig.terminal.resize(Size::new(8, 61)).unwrap();
    rig.terminal.set_theme(white, black, &[]).unwrap();
    assert_eq!(
        told(&mut rig, "\x1b[?996n\x1b[?2031;2048h\x1b[?2031$p\x1b[?2048$p"),
        "\x1b[?997;1n\x1b[48;8;61;144;549t\x1b[?2031;1$y\x1b[?2048;1$y"
    );
    rig.terminal.set_theme(white, black, &[]).unwrap();
    assert_eq!(told(&mut rig, ""), "");
    // Only the last of many changes counts.
    for columns in 1..=20 {
        rig.terminal.resize(Size::new(5, columns)).unwrap();
        rig.terminal.set_theme([columns as u8; 3], white, &[]).unwrap();
    }
    rig.terminal.set_cell_size(10, 20);
    assert_eq!(told(&mut rig, "\x1b[?2031;2048l"), "\x1b[?997;2n\x1b[48;5;20;100;200t");
    rig.terminal.resize(Size::new(9, 9)).unwrap();
    rig.terminal.set_theme(white, black, &[]).unwrap();
    assert_eq!(told(&mut rig, ""), "");
}
