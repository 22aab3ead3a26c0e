//! The short cuts for a long history give what the plain ways give.

use glasstty::history::History;
use glasstty::protocol::Endpoint;
use glasstty::screen::{Options, Position, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::{HeapTerminal, Search, SelectionUnit, Terminal, TextPosition};
use proptest::prelude::*;
use proptest::sample::select;

use support::models::shadow::check_runs;

const PIECES: &[&str] = &[
    "\r\n",
    "\r\n",
    "\r\na\r\n\r\nKey  \r\nfull of text\r\nbc\r\nd\r\ne\r\nf\r\ng\r\nh\r\n",
    "key",
    "  ",
    "a line that wraps more than once, and then goes on",
    "\t",
    "界",
    "\u{212A}ey",
    "é\u{301}",
    "\x1b[31m",
    "\x1b[44m\x1b[K",
    "\x1b]8;;x:\x07",
    "\x1b]8;;\x07\x1b[m",
    "\x1b]8;;\x07\x1b[m",
];

/// It has no index, and a ring so small that its end cuts many rows.
fn plain_terminal(size: Size, bytes: usize, rows: usize) -> HeapTerminal {
    let history = History::new(CappedVec::new(bytes), rows);
    let screen = Screen::on_heap(size, Options::XTERM);
    Terminal::with_blocks(screen, history, Endpoint::on_heap(), CappedVec::new(0))
}

fn whole_text(terminal: &HeapTerminal) -> String {
    terminal.text(TextPosition::START, TextPosition::END).to_string()
}

/// Every row from the top down, with its styles and whether it wraps.
fn all_rows(terminal: &HeapTerminal) -> Vec<(Vec<String>, bool)> {
    let (mut terminal, mut rows) = (terminal.clone(), Vec::new());
    let describe = |terminal: &HeapTerminal, count| {
        Vec::from_iter(terminal.viewport().take(count).map(|row| {
            check_runs(row.runs(), row.glyphs().map(|(_, glyph)| glyph));
            let glyphs = row.glyphs().map(|(_, glyph)| format!("{glyph} {:?}", glyph.style()));
            (glyphs.collect(), row.wraps())
        }))
    };
    terminal.scroll(isize::MIN);
    while terminal.is_scrolled_back() {
        assert_eq!(terminal.scrollbar().offset, rows.len());
        rows.extend(describe(&terminal, 1));
        terminal.scroll(1);
    }
    rows.extend(describe(&terminal, usize::MAX));
    assert_eq!(terminal.scrollbar().len, rows.len());
    rows
}

proptest! {
    #![proptest_config(support::seeded(300))]

    #[test]
    fn floods_and_the_index_change_no_row_and_no_match(
        reads in prop::collection::vec((prop::collection::vec(select(PIECES), 1..12), 0..40_u16), 1..12),
        (bytes, rows) in select(&[(700, 100), (1 << 20, 9), (1 << 20, 0), (1 << 20, 1000)][..]),
    ) {
        let mut plain = plain_terminal(Size::new(3, 12), bytes, rows);
        let mut fast = plain.clone().with_index();
        for (pieces, width) in reads {
            let read = pieces.concat().into_bytes();
            fast.process(&read, |_| {}).unwrap();
            read.chunks(1).for_each(|byte| plain.process(byte, |_| {}).unwrap());
            for terminal in [&mut fast, &mut plain].into_iter().filter(|_| width < 12) {
                terminal.resize(Size::new(1 + width % 4, 2 + width)).unwrap();
            }
            prop_assert_eq!(fast.scrollbar(), plain.scrollbar());
        }
        prop_assert_eq!(all_rows(&fast), all_rows(&plain));
        let text = whole_text(&fast);
        prop_assert_eq!(&text, &whole_text(&plain));
        let folded = text.to_lowercase();
        for (search, expected) in [
            (Search::new("key"), text.matches("key").count()),
            (Search::new("界é"), text.matches("界é").count()),
            (Search::ignoring_case("KEY"), folded.matches("key").count()),
            (Search::ignoring_case("THEN goes"), folded.matches("then goes").count()),
        ] {
            let search = &search.unwrap();
            let found = Vec::from_iter(fast.matches(search, TextPosition::START));
            prop_assert_eq!(found.len(), expected);
            prop_assert!(plain.matches(search, TextPosition::START).eq(found));
        }
    }

    #[test]
    fn a_dump_rebuilds_every_row_of_the_history(pieces in prop::collection::vec(select(PIECES), 1..60)) {
        let [mut terminal, mut copy] = [(); 2].map(|()| Terminal::on_heap(Size::new(3, 12), 1000));
        terminal.process(pieces.concat().as_bytes(), |_| {}).unwrap();
        copy.process(terminal.dump().to_string().as_bytes(), |_| {}).unwrap();
        prop_assert_eq!(all_rows(&copy), all_rows(&terminal));
    }
}

#[test]
fn a_search_finds_printed_spaces_at_the_end_of_a_line() {
    let mut terminal = Terminal::on_heap(Size::new(2, 20), 100);
    terminal.process(b"one\r\nName:\r\nName: \r\ntwo\r\nthree\r\nfour\r\n", |_| {}).unwrap();
    let found =
        Vec::from_iter(terminal.matches(&Search::new("Name: ").unwrap(), TextPosition::START));
    assert_eq!(found.len(), 1);
    assert_eq!(terminal.text(TextPosition::START, found[0].start).to_string(), "one\nName:\n");
}

#[test]
fn a_selection_in_the_history_ends_if_its_text_comes_back_and_is_overwritten() {
    let mut terminal = Terminal::on_heap(Size::new(2, 20), 100);
    terminal.process(b"one\r\ntwo\r\nthree\r\nfour", |_| {}).unwrap();
    terminal.scroll(-2);
    terminal.select(Position::new(0, 0), SelectionUnit::Word);
    terminal.resize(Size::new(4, 20)).unwrap();
    assert_eq!(terminal.selected_text().unwrap().to_string(), "one");
    terminal.process(b"\x1b[HO\x1b[4H\n\n\n", |_| {}).unwrap();
    assert_eq!(terminal.selection(), None);
}

#[test]
fn a_terminal_on_the_heap_keeps_its_rows_beyond_64_mebibytes() {
    const ROWS: usize = 70_000;
    let mut terminal = Terminal::on_heap(Size::new(2, 1000), ROWS);
    let lines = format!("{}\r\n", "x".repeat(1000)).repeat(1000);
    (0..=ROWS / 1000).for_each(|_| terminal.process(lines.as_bytes(), |_| {}).unwrap());
    assert_eq!(terminal.scrollbar().len, ROWS + 2);
}

#[test]
fn threads_can_read_one_terminal_at_once() {
    let mut terminal = Terminal::on_heap(Size::new(2, 20), 5000);
    terminal.process("a line that will wrap\r\n".repeat(2000).as_bytes(), |_| {}).unwrap();
    terminal.resize(Size::new(2, 7)).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(terminal.scrollbar().len, 3 * 2000 + 1));
        }
    });
}
