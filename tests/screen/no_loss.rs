//! Scrolling, saved cursors and erases lose no text, and join no lines that are apart.

use glasstty::screen::{Options, Size};
use proptest::prelude::*;

use crate::screen::{Terminal, generator};

/// A terminal with a grid for each buffer, or with one for both.
fn terminal(rows: u16, columns: u16, alternate_buffer: bool) -> Terminal {
    let mut options = Options::XTERM;
    options.alternate_buffer = alternate_buffer;
    Terminal::on_heap(Size::new(rows, columns), options)
}

#[test]
fn scrolling_up_keeps_the_rows_that_leave_the_top_of_the_screen() {
    for (scroll, expected) in [
        ("\x1b[2S", "a\nb\nc\nd"),
        ("\x1b[99S", "a\nb\nc\nd"),
        ("\x1b[1;2r\x1b[S", "a\nb\n\nc\nd"),
        // These rows leave a region, a pane or the alternate buffer, and not the screen.
        ("\x1b[2;4r\x1b[S", "a\nc\nd"),
        ("\x1b[?69h\x1b[1;2s\x1b[S", "b\nc\nd"),
        ("\x1b[?1049hx\x1b[9S\x1b[?1049l", "a\nb\nc\nd"),
    ] {
        let text = Terminal::xterm(4, 5).feed("a\r\nb\r\nc\r\nd").feed(scroll).whole_text();
        assert_eq!(text, expected, "{scroll:?}");
    }
}

#[test]
fn a_restored_cursor_still_waits_to_wrap() {
    for (save, restore) in
        [("7", "8"), ("[s", "[u"), ("[?1048h", "[?1048l"), ("[?1049h", "[?1049l")]
    {
        for (text, expected) in [("abcde", "abcde\nX"), ("abcd", "abcdX")] {
            for alternate_buffer in [false, true] {
                let input = format!("{text}\x1b{save}\x1b[3H\x1b{restore}X");
                assert_eq!(
                    terminal(3, 5, alternate_buffer).feed(&input).text(),
                    expected,
                    "{input:?}"
                );
            }
        }
    }
    for (input, expected) in [
        ("\x1b[?69h\x1b[1;3sabc\x1b7\x1b[3H\x1b8X", "abc\nX"),
        ("\x1b[?69h\x1b[1;3sabc\x1b7\x1b[?69l\x1b8X", "abcX"),
        ("\x1b[?69h\x1b[1;3sabc\x1b[?69lX", "abcX"),
        ("\x1b[2;3rabcde\x1b[LX", "abcde\nX"),
        ("abcde\x1b[?1049hX", "    X"),
    ] {
        assert_eq!(Terminal::xterm(3, 5).feed(input).text(), expected, "{input:?}");
    }
}

#[test]
fn an_erase_that_reaches_the_end_of_a_row_ends_its_line() {
    for (erase, expected) in [
        ("\x1b[K", "ab\nfg"),
        ("\x1b[2K", "\nfg"),
        ("\x1b[9X", "ab\nfg"),
        ("\x1b[5G\x1b[1K", "\nfg"),
        ("\x1b[3P\x1b[K", "ab\nfg"),
        ("\x1b[2X", "ab  efg"),
        ("\x1b[1K", "   defg"),
        ("\x1b[Kcdefg", "abcdefg"),
    ] {
        let text = Terminal::new(3, 5).feed("abcdefg\x1b[1;3H").feed(erase).whole_text();
        assert_eq!(text, expected, "{erase:?}");
    }
}

#[test]
fn column_mode_clears_only_where_it_is_allowed() {
    let mut terminal = Terminal::xterm(3, 5);
    assert_eq!(terminal.feed("\x1b[1;2rold\x1b[?3h").text(), "old");
    assert_eq!(terminal.feed("\x1b[?40h\x1b[?3ha\r\nb\r\nc").text(), "a\nb\nc");
    assert_eq!(terminal.screen.size(), Size::new(3, 5));
}

#[test]
fn fillers_and_spacing_marks_take_the_columns_that_glibc_gives_them() {
    for (text, columns) in [
        ("\u{115F}", 2),
        ("\u{3164}", 2),
        ("\u{FFA0}", 1),
        ("a\u{1133E}", 2),
        ("a\u{1D165}", 2),
        ("a\u{16FF0}", 3),
        ("a\u{1D167}", 1),
        ("\x1b[?2027h\u{995}\u{9BE}", 2),
        ("\x1b[?2027h\u{915}\u{941}", 1),
    ] {
        assert_eq!(Terminal::xterm(1, 9).feed(text).cursor().1, columns, "{text:?}");
    }
}

proptest! {
    #![proptest_config(support::seeded(1000))]

    /// There are many rows above the text, so the saved place never leaves the screen.
    #[test]
    fn the_saved_cursor_follows_its_text_through_resizes(
        before in "([a-z]{1,9}(\r\n)?){0,3}",
        after in "[a-z]([a-z]{1,9}(\r\n)?){0,2}",
        sizes in prop::collection::vec((generator::size(1), any::<bool>()), 2..5),
        alternate_buffer: bool,
    ) {
        let mut terminal = terminal(60, sizes[0].0.1, alternate_buffer);
        let before = "\r\n".repeat(30) + &before;
        terminal.feed(&before).feed("\x1b7").feed(&after);
        for &((rows, columns), is_hidden) in &sizes[1..] {
            let [enter, leave] = if is_hidden { ["\x1b[?47h", "\x1b[?47l"] } else { [""; 2] };
            terminal.feed(enter).resize(60 + rows, columns).feed(leave);
        }
        let expected = format!("{before}*{}", &after[1..]).replace('\r', "");
        prop_assert_eq!(terminal.feed("\x1b8*").whole_text(), expected.trim_end());
    }
}
