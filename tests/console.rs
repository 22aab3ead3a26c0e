//! A console, which must show what a terminal does.

use embedded_graphics::mono_font::ascii::FONT_4X6;
use glasstty::console::Console;
use glasstty::history::History;
use glasstty::protocol::Endpoint;
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::Terminal;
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
        let mut terminal = Terminal::new(screen, history, Endpoint::on_heap(), CappedVec::new(0));
        let mut easel = Easel::new(Size::new(3, 5), &FONT_4X6, kit);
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
                5 if a == 0 => console.scroll_to_bottom(),
                _ => {
                    console.scroll(a as isize - b as isize);
                    terminal.scroll(a as isize - b as isize);
                }
            }
            // Only a terminal's anchor can stay on the screen.
            if action < 6 && !console.is_scrolled_back() {
                terminal.set_anchor(None);
            }
            let ours = console.viewport().map(|row| (row.screen_row(), Vec::from_iter(row.glyphs())));
            let theirs = terminal.viewport().map(|row| (row.screen_row(), Vec::from_iter(row.glyphs())));
            prop_assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs));
            if b % 3 != 0 {
                easel.check(&mut console);
            }
        }
    }
}
