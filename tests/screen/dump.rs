//! The screen as ANSI.

use glasstty::screen::Size;
use proptest::prelude::*;
use support::models::dump::{check, restored};
use support::rigs::screen::Step;
use support::rigs::terminal::Rig;

use crate::screen::{Terminal, generator};

fn stream(steps: &[Step]) -> Vec<u8> {
    let text =
        |step: &Step| if let Step::Write(text) = step { text.clone() } else { unreachable!() };
    String::from_iter(steps.iter().map(text)).into_bytes()
}

fn with_shared_grid(rows: u16, columns: u16, history_bytes: usize) -> Terminal {
    let mut options = support::rigs::screen::PLAIN;
    options.alternate_buffer = false;
    Terminal::with(Size::new(rows, columns), options, history_bytes)
}

proptest! {
    #![proptest_config(support::seeded(3000))]

    #[test]
    fn a_restored_screen_goes_on_as_the_original_does(
        (rows, columns) in generator::size(1),
        steps in generator::xterm_steps(1, false),
        cut: prop::sample::Index,
    ) {
        let stream = stream(&steps);
        check(Terminal::xterm(rows, columns), &stream, cut.index(stream.len() + 1));
    }

    #[test]
    fn so_does_one_without_extensions(
        (rows, columns) in generator::size(1),
        steps in generator::steps(1, false),
        alternate_buffer: bool,
        cut: prop::sample::Index,
    ) {
        let (stream, mut options) = (stream(&steps), support::rigs::screen::PLAIN);
        options.alternate_buffer = alternate_buffer;
        check(Terminal::with(Size::new(rows, columns), options, 1 << 20), &stream, cut.index(stream.len() + 1));
    }

    #[test]
    fn so_does_one_that_is_resized_while_its_rows_wait(
        (rows, columns) in generator::size(2),
        steps in generator::steps(2, false),
        mode in prop::sample::select(&[47, 1049][..]),
        sizes in prop::collection::vec(generator::size(2), 1..3),
    ) {
        let mut terminal = with_shared_grid(rows, columns, 1 << 20);
        terminal.feed(stream(&steps)).feed(format!("\x18\x1b[?{mode}h"));
        for (rows, columns) in sizes {
            terminal.resize(rows, columns);
        }
        check(terminal, format!("\x1b[?{mode}l$").as_bytes(), 0);
    }
}

#[test]
fn each_recording_can_be_taken_over_in_its_middle() {
    for file in support::corpus() {
        let file = &file[..file.len().min(100_000)];
        check(Terminal::xterm(40, 120), file, file.len() / 2);
    }
}

#[test]
fn a_plain_screen_is_little_more_than_its_text() {
    let mut terminal = Terminal::xterm(3, 10);
    terminal.feed("gone\r\none\r\n\x1b[1mtwo\x1b[m\r\n$ \x1b[K");
    assert_eq!(
        terminal.screen.dump().to_string(),
        "one\r\n\x1b[0;1mtwo\r\n\x1b[0m$ \x1b[1;1H\x1b7\x1b[3;3H\x1b[?7h"
    );
    assert_eq!(restored(&terminal).whole_text(), "gone\none\ntwo\n$");
}

#[test]
fn a_terminals_blocks_become_text() {
    let mut rig = Rig::new(2, 6);
    rig.print("before\r\n");
    rig.append("a", "a Block\nof two lines").unwrap();
    rig.print("after");
    let mut copy = Terminal::xterm(2, 6);
    copy.feed(rig.terminal.dump().to_string());
    assert_eq!(copy.whole_text(), "before\na Block\nof two lines\nafter");
    assert_eq!(copy.screen.cursor(), rig.terminal.screen().cursor());
}

#[test]
fn a_skipped_cell_before_a_wide_character_stays_in_its_line() {
    for after in ["\r\n", "\r\n\n\n"] {
        let mut terminal = Terminal::xterm(1, 17);
        terminal.feed("\t世").feed(after).resize(2, 2);
        assert_eq!(restored(&terminal).whole_text(), "        世");
    }
}

#[test]
fn the_gap_before_a_wide_character_becomes_no_space() {
    let mut terminal = Terminal::xterm(1, 2);
    assert_eq!(restored(terminal.feed("p界")).whole_text(), "p界");
    // A cursor waits to wrap at the gap, which has an attribute.
    for output in ["\x1b[5mab\x1b7\rp界", "\x1b[5mab\x1b7\rp界\x1b8"] {
        assert_eq!(restored(Terminal::xterm(2, 2).feed(output)).whole_text(), "p界");
    }
}

#[test]
fn a_prompt_goes_on_after_its_text_when_waiting_rows_have_been_reflowed() {
    let mut terminal = with_shared_grid(3, 10, 1 << 20);
    terminal.feed("one\r\n$ vim a\x1b[?1049h").resize(3, 4);
    assert_eq!(restored(&terminal).feed("\x1b[?1049l!").whole_text(), "one\n$ vim a!");
}

#[test]
fn waiting_rows_below_the_cursor_survive_a_narrower_screen() {
    let mut terminal = with_shared_grid(4, 8, 1 << 20);
    terminal.feed("one\r\ntwo\r\n$\r\nthe menu\x1b[3;2H\x1b[?1049h").resize(4, 4);
    for terminal in [&mut restored(&terminal), &mut terminal] {
        assert_eq!(terminal.feed("\x1b[?1049l!").whole_text(), "one\ntwo\n$!\nthe menu");
    }
}

#[test]
fn waiting_rows_keep_their_places_if_the_history_has_lost_the_first() {
    let mut terminal = with_shared_grid(8, 10, 64);
    terminal.feed("1 one one\r\n".repeat(7)).feed("$ \x1b[?1049h");
    let mut copy = restored(&terminal);
    let [expected, actual] = [&mut terminal, &mut copy].map(|terminal| {
        Vec::from_iter(terminal.feed("\x1b[?1049l!").screen.rows().map(|row| row.to_string()))
    });
    assert_eq!((expected[0].trim(), expected[7].trim()), ("", "$ !"));
    assert_eq!(actual, expected);
}

#[test]
fn a_waiting_line_that_has_lost_its_start_comes_back_without_a_hole() {
    let mut terminal = with_shared_grid(2, 6, 1 << 20);
    terminal.feed("lost: abcd界界界\x1b[3J\x1b[?1049h").resize(2, 5);
    assert_eq!(terminal.feed("\x1b[?1049l").text(), "界界\n界");
    assert_eq!(terminal.whole_text(), "abcd界界界");
}

#[test]
fn a_consoles_own_dump_has_its_waiting_rows_as_they_will_return() {
    use glasstty::screen::{Options, Screen};
    use glasstty::{console::Console, history::History};

    let screen = Screen::on_heap(Size::new(3, 10), Options::FIRMWARE);
    let mut console = Console::new(screen, History::new([0; 512], 100));
    console.process(b"one\r\n$ vim a\x1b[?1049h", |_| {}).unwrap();
    console.resize(Size::new(3, 4)).unwrap();
    let mut copy = with_shared_grid(3, 4, 1 << 20);
    copy.feed(console.dump().to_string()).feed("\x1b[?1049l!");
    console.process(b"\x1b[?1049l!", |_| {}).unwrap();
    assert_eq!(copy.whole_text(), "one\n$ vim a!");
    assert_eq!(copy.text(), console.screen().to_string());
    assert_eq!(copy.screen.cursor(), console.screen().cursor());
}
