//! A console, which must show what a terminal does.

use embedded_graphics::mono_font::ascii::FONT_4X6;
use glasstty::console::Console;
use glasstty::events::Event;
use glasstty::history::History;
use glasstty::protocol::Endpoint;
use glasstty::screen::{Cell, Color, Options, Screen, Size, Style};
use glasstty::storage::CappedVec;
use glasstty::terminal::{Search, Terminal, TextPosition};
use proptest::prelude::*;
use proptest::sample::select;
use support::models::chaos::ORDINARY;
use support::rigs::easel::{Easel, Kit};

type HeapConsole = Console<CappedVec<Cell>, CappedVec>;

fn parts(options: Options, rows: usize) -> (Screen<CappedVec<Cell>>, History<CappedVec>) {
    (Screen::on_heap(Size::new(3, 5), options), History::new(CappedVec::new(1 << 20), rows))
}

fn console(history_rows: usize, output: &str) -> HeapConsole {
    let (screen, history) = parts(Options::FIRMWARE, history_rows);
    let mut console = Console::new(screen, history);
    console.feed(output.as_bytes()).unwrap();
    console
}

fn shown(console: &HeapConsole) -> Vec<String> {
    console.viewport().map(|row| row.to_string()).collect()
}

#[test]
fn the_viewport_keeps_to_its_text_through_output_a_resize_and_a_full_screen_program() {
    let mut console = console(100, "0\r\nabcdefghijkl\r\n1\r\n2\r\n3");
    console.scroll(-2);
    assert_eq!(shown(&console), ["fghij", "kl", "1"]);
    console.feed(b"\r\n4\r\n5\x1b[?1049h\x1b[Hvim").unwrap();
    console.scroll(-1);
    assert_eq!(shown(&console), ["vim", "", ""]);
    console.feed(b"\x1b[?1049l").unwrap();
    console.resize(Size::new(3, 4)).unwrap();
    assert_eq!(shown(&console), ["efgh", "ijkl", "1"]);
    console.scroll(isize::MIN);
    assert_eq!(shown(&console), ["0", "abcd", "efgh"]);
    console.scroll(isize::MAX);
    assert!(!console.is_scrolled_back());
    assert_eq!(shown(&console), ["3", "4", "5"]);
}

#[test]
fn the_viewport_shows_the_oldest_rows_when_its_own_are_dropped_and_the_screen_when_all_are() {
    let mut console = console(2, "a\r\nb\r\nc\r\nd");
    console.scroll(-1);
    console.feed(b"\r\ne\r\nf\r\ng").unwrap();
    assert_eq!(shown(&console), ["c", "d", "e"]);
    console.feed(b"\x1b[3J").unwrap();
    console.feed(b"\r\nh").unwrap();
    assert_eq!(shown(&console), ["f", "g", "h"]);
}

#[test]
fn processing_takes_every_byte_and_hands_over_replies_and_events_in_their_order() {
    let output = "one\x1b[6n\x07 \x1b]2;title\x07two\x1b[5n".to_owned() + &"\x1b[c".repeat(100);
    let mut expected = vec!["\x1b[1;4R", "bell", "title", "\x1b[0n"];
    expected.extend(["\x1b[?62;22c"; 100]);
    for read_size in [1, 7, usize::MAX] {
        let (mut console, mut seen) = (console(9, ""), Vec::new());
        for read in output.as_bytes().chunks(read_size) {
            let receive = |event: Event<'_>| match event {
                Event::Reply(bytes) => seen.push(String::from_utf8(bytes.to_vec()).unwrap()),
                Event::Title(title) => seen.push(title.to_owned()),
                _ => seen.push(format!("{event:?}").to_lowercase()),
            };
            console.process(read, receive).unwrap();
        }
        assert_eq!(seen, expected);
        assert_eq!(shown(&console), ["one t", "wo", ""]);
    }
}

#[test]
fn on_the_heap_feeding_takes_everything_while_the_replies_fit() {
    let mut terminal = Terminal::on_heap(Size::new(2, 9), 0);
    let output = b"one\x1b[6n two\x1b[5n";
    assert_eq!(terminal.feed(output), Ok(output.len()));
    assert_eq!(
        (&*terminal.screen().to_string(), terminal.replies()),
        ("one two", &b"\x1b[1;4R\x1b[0n"[..])
    );

    let flood = b"\x1b[5n".repeat(100_000);
    let consumed = terminal.feed(&flood).unwrap();
    assert!((60_000..70_000).contains(&consumed), "{consumed}");
    assert_eq!(terminal.feed(&flood[consumed..]), Err(glasstty::Error::RepliesFull));
    let mut sent = 0;
    let count =
        |event: Event<'_>| sent += if let Event::Reply(bytes) = event { bytes.len() } else { 0 };
    terminal.process(&flood[consumed..], count).unwrap();
    assert_eq!(sent, flood.len() + 10);
}

#[test]
fn a_terminal_of_no_size_takes_output_and_can_be_resized() {
    let mut terminal = Terminal::on_heap(Size::new(0, 0), 10);
    terminal.process(b"early", |_| {}).unwrap();
    assert_eq!(terminal.screen().size(), Size::default());
    terminal.resize(Size::new(3, 4)).unwrap();
    assert_eq!(terminal.screen().to_string(), "earl\ny");
    assert_eq!(
        Terminal::on_heap(Size::new(2, u16::MAX), 0).screen().size(),
        Size::new(2, Size::MAX)
    );
}

#[test]
fn a_console_selects_and_searches() {
    let mut console = console(9, "an error\r\n1\r\n2\r\n3");
    let found = console.find_previous(&Search::new("error").unwrap(), TextPosition::END).unwrap();
    console.select_range(found);
    assert_eq!(console.selected_text().unwrap().to_string(), "error");
}

proptest! {
    #![proptest_config(support::seeded(1500))]

    #[test]
    fn it_scrolls_as_a_terminal_does_and_a_painter_keeps_up(
        steps in prop::collection::vec((0..8_u8, 0..6_u16, 0..9_u16, prop::collection::vec(select(ORDINARY), 0..9)), 1..30),
        options in select(vec![Options::XTERM, Options::FIRMWARE]),
        history_rows in select(&[0, 3, 100][..]),
        kit in select(&Kit::ALL[..]),
    ) {
        let (screen, history) = parts(options, history_rows);
        let mut console = Console::new(screen.clone(), history.clone());
        let mut terminal = Terminal::with_blocks(screen, history, Endpoint::on_heap(), CappedVec::new(0));
        let mut easel = Easel::new(Size::new(3, 5), &FONT_4X6, kit);
        let mut drawn = Vec::new();
        for (action, a, b, ordinary) in steps {
            match action {
                0..4 => {
                    let output = ordinary.concat();
                    prop_assert_eq!(console.feed(output.as_bytes()), Ok(output.len()));
                    terminal.feed(output.as_bytes()).unwrap();
                }
                4 => {
                    console.resize(Size::new(a + 1, b + 1)).unwrap();
                    terminal.resize(Size::new(a + 1, b + 1)).unwrap();
                }
                5 if a == 0 => {
                    console.scroll_to_bottom();
                    terminal.scroll_to_bottom();
                }
                _ => {
                    console.scroll(a as isize - b as isize);
                    terminal.scroll(a as isize - b as isize);
                }
            }
            let ours = console.viewport().map(|row| (row.screen_row(), Vec::from_iter(row.glyphs())));
            let theirs = terminal.viewport().map(|row| (row.screen_row(), Vec::from_iter(row.glyphs())));
            prop_assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs));
            for (index, row) in console.viewport().enumerate() {
                let shown = Vec::from_iter(row.glyphs());
                prop_assert!(row.has_changed() || drawn.get(index) == Some(&shown), "row {} changed unnoticed", index);
                let part = row.runs_in(a..b).flat_map(|run| run.glyphs()).filter(|glyph| glyph.chars().next().is_some());
                let expected = shown.into_iter().filter(|(start, glyph)| a < b && *start < b && start + glyph.width() > a);
                prop_assert!(part.eq(expected.map(|(_, glyph)| glyph).filter(|glyph| glyph.chars().next().is_some())));
            }
            if b % 3 != 0 {
                easel.wait_out_update(&mut console);
                easel.check(&mut console);
                drawn = console.viewport().map(|row| Vec::from_iter(row.glyphs())).collect();
            }
        }
    }
}

#[test]
fn the_devices_log_starts_new_lines_and_leaves_the_hosts_sequence_whole() {
    use std::fmt::Write;
    let mut console = console(10, "a\r\n\x1b[3");
    writeln!(console, "\x1b[{}mb\x1b[m", 1).unwrap();
    console.write_str("c\r\nd\n").unwrap();
    console.feed(b"1me").unwrap();
    assert_eq!(console.text(TextPosition::START, TextPosition::END).to_string(), "a\nb\nc\nd\ne");
    let style = console.screen().row(2).unwrap().glyph(0).unwrap().style();
    assert_eq!(style, Style::new().with_foreground(Color::Indexed(1)));
    console.scroll(-1);
    assert!(console.viewport().next().unwrap().glyph(0).unwrap().style().is_bold());
}
