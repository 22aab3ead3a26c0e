//! The state extension: colours, the cursor's style, saved modes and the title stack.

use glasstty::screen::{Color, CursorShape, Style};

use crate::screen::Terminal;

fn replies(input: &str) -> String {
    String::from_utf8(Terminal::xterm(2, 9).feed(input).replies.clone()).unwrap()
}

#[test]
fn colours_are_read_as_x11_spells_them() {
    for (spelling, color) in [
        ("rgb:12/ab/34", [0x12, 0xAB, 0x34]),
        ("rgb:f/8/0", [0xFF, 0x88, 0]),
        ("RGB:1234/ABC/0f", [0x12, 0xAB, 0x0F]),
        ("#f80", [0xF0, 0x80, 0]),
        ("#12ab34", [0x12, 0xAB, 0x34]),
        ("#1234abcd5678", [0x12, 0xAB, 0x56]),
        // These change nothing.
        ("rgb:1/2", [205, 0, 0]),
        ("rgb:1/2/3/4", [205, 0, 0]),
        ("#12", [205, 0, 0]),
        ("#12345g", [205, 0, 0]),
    ] {
        let mut terminal = Terminal::xterm(1, 1);
        terminal.feed(format!("\x1b]4;1;{spelling}\x07"));
        assert_eq!(terminal.screen.rgb(Color::Indexed(1)), Some(color), "{spelling}");
    }
}

#[test]
fn colours_are_set_asked_for_and_reset() {
    let set = "\x1b]4;1;#111111;2;#222222\x07\x1b]10;#aaaaaa;#bbbbbb;#cccccc\x07";
    for (input, answer) in [
        ("\x1b]4;2;?;1;?\x07", "\x1b]4;2;rgb:2222/2222/2222\x07\x1b]4;1;rgb:1111/1111/1111\x07"),
        ("\x1b]11;?;?\x1b\\", "\x1b]11;rgb:bbbb/bbbb/bbbb\x1b\\\x1b]12;rgb:cccc/cccc/cccc\x1b\\"),
        (
            "\x1b]104;1\x07\x1b]4;1;?;2;?\x07",
            "\x1b]4;1;rgb:cdcd/0000/0000\x07\x1b]4;2;rgb:2222/2222/2222\x07",
        ),
        ("\x1b]104\x07\x1b]4;2;?\x07", "\x1b]4;2;rgb:0000/cdcd/0000\x07"),
        ("\x1b]110\x07\x1b]10;?\x07", "\x1b]10;rgb:e5e5/e5e5/e5e5\x07"),
        ("\x1b]112\x07\x1b]12;?\x07", "\x1b]12;rgb:aaaa/aaaa/aaaa\x07"),
        ("\x1b]4;1;#fff\x18\x1b]4;1;?\x07", "\x1b]4;1;rgb:1111/1111/1111\x07"),
    ] {
        assert_eq!(replies(&[set, input].concat()), answer, "{input:?}");
    }
}

#[test]
fn one_query_for_the_whole_palette_gets_every_answer_before_the_next_query() {
    let answers = replies(&format!(
        "\x1b]4{}\x07\x1b[5n",
        String::from_iter((0..256).map(|index| format!(";{index};?")))
    ));
    let answers = Vec::from_iter(answers.split('\x07'));
    assert_eq!(
        (answers.len(), answers[255], answers[256]),
        (257, "\x1b]4;255;rgb:eeee/eeee/eeee", "\x1b[0n")
    );
}

#[test]
fn a_reset_leads_back_to_the_hosts_theme_and_each_change_is_damage() {
    let mut terminal = Terminal::xterm(2, 9);
    terminal.screen.set_theme([1; 3], [2; 3], &[[3; 3]]).unwrap();
    for (input, colors, black) in [
        ("\x1b]4;0;#090909\x07", [[1; 3], [2; 3]], [9; 3]),
        ("\x1b]11;#080808\x07", [[1; 3], [8; 3]], [9; 3]),
        ("\x1b[?5h", [[8; 3], [1; 3]], [9; 3]),
        ("\x1b]104\x07\x1b]111\x07\x1b[?5l", [[1; 3], [2; 3]], [3; 3]),
    ] {
        terminal.screen.forget_changes();
        let screen = &terminal.feed(input).screen;
        assert_eq!(
            (screen.colors(Style::default()), screen.rgb(Color::Indexed(0))),
            (colors, Some(black))
        );
        assert!(screen.rows().all(|row| row.changed_columns() == (0..9)), "{input:?}");
    }
}

#[test]
fn the_cursor_has_a_shape_and_may_blink() {
    for (input, shape, blinks) in [
        ("", CursorShape::Block, false),
        ("\x1b[3 q", CursorShape::Underline, true),
        ("\x1b[6 q\x1b[7 q", CursorShape::Bar, false),
        ("\x1b[6 q\x1b[?12h", CursorShape::Bar, true),
        ("\x1b[5 q\x1b[!p", CursorShape::Block, false),
    ] {
        let modes = Terminal::xterm(1, 1).feed(input).screen.modes();
        assert_eq!((modes.cursor_shape, modes.cursor_blinks), (shape, blinks), "{input:?}");
    }
}

#[test]
fn saved_modes_come_back() {
    let mut terminal = Terminal::xterm(2, 9);
    let saved = terminal.feed("\x1b[?1;1002h\x1b[?7l\x1b[?1;7;25;1000;1002s").screen.modes();
    terminal.feed("\x1b[?1;25l\x1b[?7;1000h\x1b[?1;7;25;1000;1002;2004r");
    assert_eq!(terminal.screen.modes(), saved);
}

#[test]
fn the_stack_keeps_the_last_ten_titles() {
    let mut terminal = Terminal::xterm(1, 1);
    (0..12).for_each(|number| _ = terminal.feed(format!("\x1b]2;{number}\x07\x1b[22t\x1b[22;1t")));
    let titles =
        Vec::from_iter((0..11).map(|_| terminal.feed("\x1b[23;0t").screen.title().to_owned()));
    assert_eq!(titles, ["11", "10", "9", "8", "7", "6", "5", "4", "3", "2", "2"]);
}
