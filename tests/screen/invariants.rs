//! What must hold after every step, whatever the input, from 1 by 1 up.

use glasstty::screen::{Extension, Options, Size};
use proptest::prelude::*;

use crate::screen::Terminal;
use crate::screen::generator;
use support::models::screen::{check_reads, picture, run};
use support::rigs::screen::Step;

/// None, all with little room for styles and links, and some that have to do without the others.
const EXTENSIONS: [&[Extension]; 5] = [
    &[],
    support::rigs::screen::TIGHT,
    support::rigs::screen::TIGHT,
    &[Extension::LAYOUT, Extension::KEYS],
    &[Extension::CHARACTERS, Extension::REPLIES],
];

prop_compose! {
    fn any_terminal()(
        (rows, columns) in generator::size(1),
        alternate_buffer: bool,
        extensions in prop::sample::select(&EXTENSIONS[..]),
        marks in prop_oneof![0_u32..6, Just(500)],
        history_bytes in prop_oneof![0_usize..400, Just(1 << 20)],
    ) -> (Size, Options, usize) {
        let mut options = support::rigs::screen::PLAIN.with_extensions(extensions);
        (options.alternate_buffer, options.marks) = (alternate_buffer, marks);
        (Size::new(rows, columns), options, history_bytes)
    }
}

fn hostile_steps() -> impl Strategy<Value = Vec<Step>> {
    let write = prop_oneof![
        r"[a世]?\x1B\[[?>]?((|[0-9]|2|5|38|65535)[;:]?){0,5}[$!' *]?[@-~]",
        r"[\x00-\x9F\u{301}\u{200D}世]{1,20}",
        r"\x1B\](0|2|4|8|10|11|52|104);[?é\n;1]{0,90}\x07",
    ];
    let resize = generator::size(1).prop_map(|(rows, columns)| Step::Resize(rows, columns));
    prop::collection::vec(prop_oneof![6 => write.prop_map(Step::Write), 1 => resize], 1..40)
}

proptest! {
    #![proptest_config(support::seeded(800))]

    #[test]
    fn the_invariants_hold_after_every_step(
        (size, options, history_bytes) in any_terminal(),
        steps in generator::xterm_steps(1, true),
        hostile in hostile_steps(),
    ) {
        run(run(Terminal::with(size, options, history_bytes), &steps), &hostile);
    }

    #[test]
    fn the_size_of_reads_changes_nothing((size, options, history_bytes) in any_terminal(), steps in generator::xterm_steps(1, true)) {
        check_reads(&Terminal::with(size, options, history_bytes), &steps);
    }

    #[test]
    fn resizes_lose_no_text_and_typing_goes_on_where_it_was(
        first in generator::size(1),
        alternate_buffer: bool,
        parts in prop::collection::vec(
            (generator::TEXT, prop::bool::weighted(0.3), generator::size(1), any::<[bool; 2]>()),
            1..12,
        ),
    ) {
        let mut options = support::rigs::screen::PLAIN;
        options.alternate_buffer = alternate_buffer;
        let (mut terminal, mut expected) = (Terminal::with(Size::new(first.0, first.1), options, 1 << 20), String::new());
        for (text, ends_line, (rows, columns), [keeps_width, is_hidden]) in parts {
            let text = text.replace(' ', "-") + if ends_line { "\r\n" } else { "" };
            expected += &text.replace('\r', "");
            let columns = if keeps_width { terminal.screen.size().columns } else { columns };
            terminal.feed(text);
            if is_hidden {
                terminal.feed("\x1b[?1049h\x1b[Hx").resize(rows, columns).feed("\x1b[?1049l");
            } else {
                terminal.resize(rows, columns);
            }
            prop_assert_eq!(terminal.whole_text(), expected.trim_end());
        }
    }

    #[test]
    fn a_shorter_screen_gets_its_rows_back_from_one_grid_as_from_two(
        (rows, columns) in generator::size(1),
        steps in generator::steps(1, false),
        fewer in 0..7_u16,
    ) {
        let [one, two] = [false, true].map(|alternate_buffer| {
            let mut options = support::rigs::screen::PLAIN;
            options.alternate_buffer = alternate_buffer;
            let mut terminal = run(Terminal::with(Size::new(rows, columns), options, 1 << 20), &steps);
            terminal.feed("\x1b[?1049l\x1b[?1049h").resize(rows.saturating_sub(fewer).max(1), columns).feed("\x1b[?1049l");
            (picture(&terminal), terminal.cursor(), terminal.whole_text())
        });
        prop_assert_eq!(one, two);
    }

    #[test]
    fn one_grid_with_a_history_shows_what_two_grids_do((rows, columns) in generator::size(1), steps in generator::steps(1, false)) {
        let mut shared = support::rigs::screen::PLAIN;
        shared.alternate_buffer = false;
        let [mut one, mut two] = [shared, support::rigs::screen::PLAIN].map(|options| Terminal::with(Size::new(rows, columns), options, 1 << 20));
        for step in &steps {
            // Only a second grid keeps text for modes 47 and 1047 to show again.
            let step = &match step {
                Step::Write(text) if text.ends_with("47h") => Step::Write("\x1b[?1049h".into()),
                _ => step.clone(),
            };
            prop_assert_eq!(picture(one.step(step)), picture(two.step(step)));
            prop_assert_eq!((one.cursor(), one.whole_text()), (two.cursor(), two.whole_text()));
        }
    }

    #[test]
    fn a_small_history_keeps_the_end_of_what_a_large_one_does(history_bytes in 0_usize..600, steps in generator::steps(1, false)) {
        let [small, large] = [history_bytes, 1 << 20].map(|bytes| run(Terminal::with(Size::new(2, 9), support::rigs::screen::PLAIN, bytes), &steps));
        prop_assert!(large.whole_text().ends_with(&small.whole_text()));
    }
}

/// The history is so small that it loses the line's start, also in the middle of a resize.
#[test]
fn resizes_put_no_spaces_into_a_line_that_has_lost_its_start() {
    let line: String = ('a'..='z').cycle().take(60).collect();
    for history_bytes in (16..100).step_by(3) {
        for widths in (0..7 * 7 * 7).map(|n| [n / 49, n / 7 % 7, n % 7].map(|width| 3 + width)) {
            let mut terminal =
                Terminal::with(Size::new(3, 7), support::rigs::screen::PLAIN, history_bytes);
            terminal.feed(&line).feed("\r\n");
            for (rows, columns) in [2, 5, 9].into_iter().zip(widths) {
                let text = terminal.resize(rows, columns).whole_text();
                assert!(line.ends_with(text.trim_end()), "{history_bytes} {widths:?}: {text:?}");
            }
        }
    }
}

#[test]
fn a_line_that_has_lost_its_start_gets_no_spaces_back_at_an_earlier_width() {
    let [first, second] = ["界hgdnjue界pxobzhw界p界jv界vzo界rqop界z界w\r\n", "e界界bh界cmq\r\n"];
    let lines = [first, second].concat().replace('\r', "");
    for history_bytes in 16..200 {
        let mut terminal =
            Terminal::with(Size::new(3, 7), support::rigs::screen::PLAIN, history_bytes);
        let text =
            terminal.feed(first).resize(1, 6).feed(second).resize(3, 2).resize(7, 6).whole_text();
        assert!(lines.trim_end().ends_with(text.trim_end()), "{history_bytes}: {text:?}");
    }
}

#[test]
fn typing_goes_on_in_its_place_after_a_resize_behind_the_alternate_screen() {
    let six = "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n";
    for (before, (rows, columns), after) in [
        (six, (6, 40), "1\n2\n3\n4\n5\n6\nX"),
        (six, (12, 40), "1\n2\n3\n4\n5\n6\nX"),
        ("one\r\nabcdefghij\r\nstatus line\x1b[2;8H", (12, 4), "one\nabcdefgXij\nstatus line"),
        ("one\r\ntwo\r\nthree\r\nfour\x1b[2;4H", (3, 40), "one\ntwoX\nthree"),
    ] {
        let mut terminal = Terminal::with(Size::new(12, 40), Options::FIRMWARE, 2048);
        terminal.feed(before).feed("\x1b[?1049h").resize(rows, columns).feed("\x1b[?1049lX");
        assert_eq!(terminal.whole_text(), after);
    }
}

#[test]
fn a_change_of_height_keeps_a_pending_wrap_in_either_buffer() {
    for (start, rows) in [("", 4), ("", 2), ("\x1b[?1049h", 4)] {
        let mut terminal = Terminal::new(3, 5);
        assert_eq!(
            terminal.feed(start).feed("abcde").resize(rows, 5).feed("fg").text(),
            "abcde\nfg"
        );
    }
}

proptest! {
    #![proptest_config(support::seeded(300))]

    /// Insert mode takes the plain way to print, which on an empty screen gives the same.
    #[test]
    fn both_ways_to_print_unicode_agree((rows, columns) in generator::size(2), text in r"(\PC|[a世é\u{301}🦀]){1,60}") {
        let [fast, plain] = ["", "\x1b[4h"].map(|mode| {
            let mut terminal = Terminal::new(rows, columns);
            terminal.feed(mode).feed(&text);
            (picture(&terminal), terminal.cursor(), terminal.whole_text())
        });
        prop_assert_eq!(fast, plain);
    }
}
