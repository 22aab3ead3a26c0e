//! The vectors, and rules that xterm.js cannot vouch for.

use glasstty::history::History;
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Color, Options, Screen, Size};
use serde_json::json;

use crate::screen::Terminal;

#[test]
fn every_vector_gives_its_screen_in_any_reads() {
    let [for_all, for_xterm] = ["screen", "xterm"].map(support::vectors);
    assert_eq!((for_all.len(), for_xterm.len()), (257, 64));
    let extended = support::READ_SIZES.map(|size| (Options::XTERM, size));
    let plain = [
        (support::rigs::screen::PLAIN, usize::MAX),
        (support::rigs::screen::PLAIN, 1),
        (Options::FIRMWARE, 64),
    ];
    let runs = [(&for_all, plain), (&for_all, extended), (&for_xterm, extended)];
    for ((case, input), ways) in
        runs.iter().flat_map(|(cases, ways)| cases.iter().map(move |case| (case, ways)))
    {
        let [rows, columns] = ["rows", "cols"].map(|key| case[key].as_u64().unwrap() as u16);
        // Only a second grid keeps text for mode 47 to show again.
        let reenters = input.windows(5).filter(|window| window == b"[?47h").count() > 1;
        for &(options, read_size) in ways.iter().filter(|way| way.0.alternate_buffer || !reenters) {
            let mut terminal = Terminal::with(Size::new(rows, columns), options, 1 << 16);
            input.chunks(read_size).for_each(|read| _ = terminal.feed(read));
            let (text, (row, column)) = (terminal.text(), terminal.cursor());
            let buffer = if terminal.screen.is_alternate() { "alternate" } else { "normal" };
            assert_eq!(
                json!([Vec::from_iter(text.lines()), {"row": row + 1, "column": column + 1}, buffer]),
                json!([case["lines"], case["cursor"], case["bufferType"]]),
                "{}",
                case["name"]
            );
        }
    }
}

#[test]
fn a_size_that_does_not_fit_is_an_error_that_changes_nothing() {
    const SIZE: Size = Size::new(2, 5);
    let mut screen =
        Screen::new([Cell::BLANK; Options::FIRMWARE.cells(SIZE)], SIZE, Options::FIRMWARE);
    Scanner::new().feed(b"hello", &mut screen.sink(&mut ()).unwrap());
    assert_eq!(screen.resize(Size::new(2, 7), &mut ()), Err(glasstty::Error::StorageTooSmall));
    assert_eq!(screen.resize(Size::new(0, 6), &mut ()), Err(glasstty::Error::InvalidSize));
    assert_eq!((screen.size(), screen.to_string()), (SIZE, "hello".into()));
    screen.resize(Size::new(3, 2), &mut ()).unwrap();
    assert_eq!(screen.to_string(), "he\nll\no");

    let small = Screen::try_new([Cell::BLANK; 3], SIZE, Options::FIRMWARE);
    assert_eq!(small.err(), Some(glasstty::Error::StorageTooSmall));
}

#[test]
#[should_panic = "too few cells"]
fn an_array_that_is_too_short_is_refused_at_once() {
    Screen::new([Cell::BLANK; 3], Size::new(2, 5), Options::FIRMWARE);
}

#[test]
fn extensions_add_to_those_that_the_options_have() {
    use glasstty::screen::Extension;
    const BOTH: Options =
        Options::FIRMWARE.with_extensions(&[Extension::LAYOUT]).with_extensions(&[Extension::KEYS]);
    assert_eq!(BOTH, Options::FIRMWARE.with_extensions(&[Extension::KEYS, Extension::LAYOUT]));
    assert_eq!(Options::XTERM.with_extensions(&[Extension::KEYS]), Options::XTERM);
    const SMALLER: Options = Options::XTERM.with_extensions(&[Extension::styles(16, 192)]);
    assert!(SMALLER.cells(Size::default()) < Options::XTERM.cells(Size::default()) - 30_000);
}

#[test]
fn a_screen_whose_replies_nobody_sends_takes_all_its_input() {
    let mut screen = Screen::on_heap(Size::new(1, 9), Options::XTERM);
    let input = "\x1b[5n\x1b]4;1;?;2;?;3;?;4;?;5;?;6;#fff\x07".repeat(50) + "text";
    for _ in 0..2 {
        assert_eq!(
            Scanner::new().feed(input.as_bytes(), &mut screen.sink(&mut ()).unwrap()),
            input.len()
        );
    }
    assert_eq!(
        (screen.to_string(), screen.rgb(Color::Indexed(6))),
        ("texttext".into(), Some([0xF0; 3]))
    );
    assert!(screen.replies().starts_with(b"\x1b[0n") && screen.unanswered_queries() > 0);
}

#[test]
fn a_cell_keeps_eight_marks_and_the_pool_is_reused() {
    let mut options = support::rigs::screen::PLAIN;
    options.marks = 10;
    let mut terminal = Terminal::with(Size::new(1, 9), options, 0);
    for _ in 0..50 {
        terminal.feed(format!("\r\x1b[Ka{}b\u{302}\u{302}\u{302}", "\u{301}".repeat(20)));
        assert_eq!(terminal.text(), format!("a{}b\u{302}\u{302}", "\u{301}".repeat(8)));
    }
}

#[test]
fn a_huge_count_leaves_the_screen_that_its_repetition_would() {
    for (modes, glyph) in
        [("", "x"), ("", "世"), ("\x1b[4h", "e\u{301}"), ("\x1b[?7l", "x"), ("\x1b[2;3r", "世")]
    {
        let [mut repeated, mut spelt] = [(); 2].map(|()| Terminal::new(4, 7));
        repeated.feed(format!("{modes}ab{glyph}\x1b[65535b"));
        spelt.feed(format!("{modes}ab{}", glyph.repeat(65536)));
        assert_eq!((repeated.text(), repeated.cursor()), (spelt.text(), spelt.cursor()));
        assert!(repeated.whole_text().len() < 400);
    }
}

#[test]
fn decsc_keeps_the_style_and_the_charsets_for_each_buffer() {
    let mut terminal = Terminal::new(2, 9);
    terminal.feed("\x1b)0\x0e\x1b[31m\x1b7\x0f\x1b[m\x1b[?47h\x1b[2;5H\x1b7\x1b[?47l\x1b8q");
    let glyph = terminal.screen.row(0).unwrap().glyph(0).unwrap();
    assert_eq!((glyph.to_string(), glyph.style().foreground()), ("─".into(), Color::Indexed(1)));
}

#[test]
fn every_scroll_fills_with_the_background_and_a_colour_needs_no_colour_space() {
    for scroll in ["\x1b[T", "\x1b[S", "\x1b[L", "\x1bM"] {
        let mut terminal = Terminal::new(1, 2);
        let glyph = terminal
            .feed(format!("\x1b[48:2:1:2:3m{scroll}"))
            .screen
            .row(0)
            .unwrap()
            .glyph(1)
            .unwrap();
        assert_eq!(glyph.style().background(), Color::Rgb(1, 2, 3), "{scroll:?}");
    }
    let rgb = [1, 67, 196, 244].map(|index| Color::Indexed(index).to_rgb().unwrap());
    assert_eq!(rgb, [[205, 0, 0], [95, 135, 175], [255, 0, 0], [128, 128, 128]]);
}

#[test]
fn a_reset_restores_every_mode_and_leaves_the_alternate_buffer() {
    let mut terminal = Terminal::new(2, 9);
    let initial = terminal.screen.modes();
    terminal.feed("a\n\n\nb\x1b[?1;6;1003;1004;1006;1049;2004;2026h\x1b[4;20h\x1b[?7;25l\x1b=c");
    assert_ne!(terminal.screen.modes(), initial);
    terminal.feed("\x1bc");
    assert_eq!((terminal.screen.modes(), terminal.screen.is_alternate()), (initial, false));
    assert_eq!(terminal.whole_text(), "");
}

#[test]
fn only_the_rows_that_were_touched_have_changed() {
    let mut terminal = Terminal::new(4, 9);
    let mut changed_by = |input: &str| {
        terminal.feed(input);
        let rows: Vec<usize> = terminal
            .screen
            .rows()
            .enumerate()
            .filter(|(_, row)| row.has_changed())
            .map(|(index, _)| index)
            .collect();
        terminal.screen.forget_changes();
        rows
    };
    assert_eq!(changed_by("a"), [0, 1, 2, 3]);
    assert_eq!(changed_by("\x1b[3H\x1b[31m\x1b[K"), [0; 0]);
    assert_eq!(changed_by("b"), [2]);
    assert_eq!(changed_by("\x1b[2;3r\x1b[S"), [1, 2]);
}

#[test]
fn a_history_holds_at_most_its_rows_and_gives_them_back_to_a_taller_screen() {
    let (mut screen, mut history) =
        (Screen::on_heap(Size::new(2, 9), support::rigs::screen::PLAIN), History::new([0; 999], 3));
    Scanner::new()
        .feed(b"1\r\n2\r\n3\r\n\x1b[31m4\r\n5\r\n6\r\n7", &mut screen.sink(&mut history).unwrap());
    assert_eq!(Vec::from_iter(history.lines().map(|line| line.to_string())), ["3", "4", "5"]);
    screen.resize(Size::new(4, 9), &mut history).unwrap();
    assert_eq!((screen.to_string(), history.lines().count()), ("4\n5\n6\n7".into(), 1));
    assert_eq!(screen.row(0).unwrap().glyph(0).unwrap().style().foreground(), Color::Indexed(1));
}

#[test]
fn the_blank_before_a_wrapped_wide_character_never_becomes_text() {
    let mut terminal = Terminal::new(1, 2);
    assert_eq!(terminal.feed("abc世de").resize(3, 1).whole_text(), "abc世de");
}

#[test]
fn parked_rows_come_back_as_far_as_they_fit() {
    let mut terminal = Terminal::with(Size::new(4, 9), Options::FIRMWARE, 34);
    terminal.feed("one\r\ntwo\r\nthree\x1b[?1049h\x1b[3Jvim");
    assert_eq!(terminal.text(), "\n\n     vim");
    assert_eq!(terminal.feed("\x1b[?1049l!").text(), "\ntwo\nthree!");
}

#[test]
fn the_normal_buffer_reflows_while_it_is_hidden() {
    for options in [support::rigs::screen::PLAIN, Options::FIRMWARE] {
        let mut terminal = Terminal::with(Size::new(5, 8), options, 4096);
        terminal.feed("abcdefg\r\n$ \x1b[?1049h\x1b[Hfull one").resize(5, 4);
        assert_eq!(terminal.text(), "full");
        assert_eq!(terminal.feed("\x1b[?1049lx").whole_text(), "abcdefg\n$ x");
    }
}

#[test]
fn a_line_of_a_thousand_rows_comes_back_as_if_written_at_the_new_size() {
    let line = "012世3456界界789".repeat(700) + "\r\nend";
    let mut terminal = Terminal::new(4, 10);
    terminal.feed(&line);
    for (rows, columns) in [(8, 13), (20, 13), (3, 13), (30, 13), (40, 7), (40, 300)] {
        let text = Terminal::new(rows, columns).feed(&line).text();
        assert_eq!(terminal.resize(rows, columns).text(), text, "{rows} by {columns}");
    }
}

#[test]
fn a_plain_screen_has_xterms_corrections_too() {
    let kinds = ["pending-wrap", "alternate"];
    let vectors = support::vectors("xterm");
    let cases = Vec::from_iter(
        vectors.iter().filter(|(case, _)| kinds.contains(&case["kind"].as_str().unwrap())),
    );
    assert!(cases.len() > 10);
    for (case, input) in cases {
        assert_eq!(
            json!(Vec::from_iter(Terminal::new(5, 10).feed(input).text().lines())),
            case["lines"]
        );
    }
    for (input, text) in [
        ("\x1b]Ra\x1b]P1ff0000b", "ab"),
        ("\x1b(0a_a", "▒ ▒"),
        ("ab\x1b7\x1b[?69h\r\x1b[2;5s\x1b8c", "abc"),
        ("\x1b[2;3r\x1b[?6h\x1b7\x1b[?6l\x1b8\x1b[Hx", "\nx"),
    ] {
        assert_eq!(Terminal::new(5, 10).feed(input).text(), text, "{input:?}");
    }
    let modes = Terminal::new(1, 1).feed("\x1b[?1004;2004;2026h\x1b[!p").screen.modes();
    assert!(modes.focus_events && modes.bracketed_paste && modes.synchronized_output);
}

#[test]
fn attributes_change_in_a_stream_of_text_or_in_a_rectangle() {
    for (input, bold) in [
        ("\x1b[1;3;2;3;1$r", "..##|###."),
        ("\x1b[2*x\x1b[1;2;2;3;1$r", ".##.|.##."),
        ("\x1b[1;1;1;4;1$r\x1b[2*x\x1b[1;2;2;3;1$t", "#..#|.##."),
    ] {
        let mut terminal = Terminal::xterm(2, 4);
        let rows = terminal.feed("abcdefgh").feed(input).screen.rows().map(|row| {
            String::from_iter(
                row.glyphs().map(|(_, glyph)| if glyph.style().is_bold() { '#' } else { '.' }),
            )
        });
        assert_eq!(Vec::from_iter(rows).join("|"), bold, "{input:?}");
    }
}

#[test]
fn a_console_reflows_the_history_of_a_screen_that_was_resized_before_it_took_over() {
    use glasstty::screen::{Options, Screen, Size};
    use glasstty::{console::Console, history::History, scanner::Scanner};

    let mut screen = Screen::on_heap(Size::new(4, 8), Options::FIRMWARE);
    let mut history = History::new([0; 512], 100);
    Scanner::new().feed(b"abcdefg\x1b[?1049h", &mut screen.sink(&mut history).unwrap());
    screen.resize(Size::new(4, 4), &mut history).unwrap();
    let mut console = Console::new(screen, history);
    console.process(b"\x1b[?1049l", |_| {}).unwrap();
    assert_eq!(console.history().text_with(console.screen()).to_string(), "abcdefg");
}

#[test]
fn a_console_reflows_a_copy_of_another_consoles_history() {
    use glasstty::screen::{Options, Screen, Size};
    use glasstty::{console::Console, history::History};

    let screen = Screen::on_heap(Size::new(4, 8), Options::FIRMWARE);
    let mut first = Console::new(screen, History::new([0; 512], 100));
    first.process(b"abcdefg\x1b[?1049h", |_| {}).unwrap();
    let (mut screen, mut history) = (first.screen().clone(), first.history().clone());
    screen.resize(Size::new(4, 4), &mut history).unwrap();
    let mut second = Console::new(screen, history);
    second.process(b"\x1b[?1049l", |_| {}).unwrap();
    assert_eq!(second.history().text_with(second.screen()).to_string(), "abcdefg");
}
