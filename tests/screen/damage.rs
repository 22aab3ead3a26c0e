//! That the damage is small. That it is enough is checked with the invariants.

use crate::screen::Terminal;

#[test]
fn only_what_was_written_or_uncovered_is_to_be_drawn() {
    for (input, scroll, changed) in [
        ("", None, [0..0, 0..0, 0..0, 0..0]),
        ("x", None, [0..0, 0..0, 0..0, 4..5]),
        ("\x1b[1;3Hx", None, [1..3, 0..0, 0..0, 0..0]),
        ("\x1b[2;2H\x1b[K\x1b[3;4H\x1b[P", None, [0..0, 1..3, 3..5, 0..0]),
        ("!\r\n\n", Some((0..4, 2)), [0..0, 4..5, 0..9, 0..9]),
        ("\x1b[2;3r\x1b[T", Some((1..3, -1)), [0..0, 0..9, 0..0, 0..0]),
        ("\x1b[S\x1b[T", None, [0..3, 0..0, 0..0, 0..0]),
        ("\x1b[2;3r\x1b[S\x1b[3;4r\x1b[S", None, [0..0, 0..9, 0..9, 0..9]),
        ("\x1b[?1049h", None, [0..9, 0..9, 0..9, 0..9]),
    ] {
        let mut terminal = Terminal::new(4, 9);
        terminal.feed("a世\r\ntwo\r\nthree\r\nfour").screen.forget_changes();
        let screen = &terminal.feed(input).screen;
        assert_eq!(
            screen.scrolls().next().map(|scroll| (scroll.rows, scroll.count)),
            scroll,
            "{input:?}"
        );
        assert_eq!(
            Vec::from_iter(screen.rows().map(|row| row.changed_columns())),
            changed,
            "{input:?}"
        );
    }
}

#[test]
fn runs_of_some_columns_hold_whole_characters() {
    let mut terminal = Terminal::new(1, 9);
    let row = terminal.feed("a世\x1b[1m界b").screen.row(0).unwrap();
    let texts = |columns| Vec::from_iter(row.runs_in(columns).map(|run| run.to_string()));
    assert_eq!([texts(2..4), texts(2..2), texts(5..900)], [vec!["世", "界"], vec![], vec!["b"]]);
}

#[test]
fn a_screen_that_has_had_no_input_is_drawn_once() {
    let mut screen = Terminal::new(2, 6).screen;
    assert!(screen.rows().all(|row| row.has_changed() && row.changed_columns() == (0..6)));
    screen.forget_changes();
    assert!(screen.rows().all(|row| !row.has_changed() && row.changed_columns().is_empty()));
}
