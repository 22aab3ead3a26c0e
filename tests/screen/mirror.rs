//! The ANSI from one frame to the next.

use glasstty::Error;
use glasstty::screen::{Mirror, Options, Position, Size};
use proptest::prelude::*;
use support::models::mirror::{Pair, check};

use crate::screen::{Terminal, generator};

fn pair(rows: u16, columns: u16, first_frame: &str) -> Pair {
    let mut pair = Pair::new(Size::new(rows, columns), Options::XTERM, usize::MAX, true);
    pair.feed(first_frame).send();
    pair
}

proptest! {
    #![proptest_config(support::seeded(1000))]

    #[test]
    fn diffs_at_any_moments_give_the_same_screen_through_resizes(
        size in generator::size(1),
        preset: u8,
        steps in generator::xterm_steps(1, true),
        moments: u64,
    ) {
        check(size, preset, &steps, moments);
    }

    #[test]
    fn rows_that_scroll_off_give_the_same_history(
        size in generator::size(1),
        preset: u8,
        steps in generator::xterm_steps(1, false),
        moments: [u64; 2],
    ) {
        check(size, preset | 8, &steps, moments[0] & moments[1]);
    }
}

#[test]
fn each_recording_can_be_mirrored() {
    for file in support::corpus() {
        let mut pair = Pair::new(Size::new(40, 120), Options::XTERM, usize::MAX, true);
        file.chunks(4000).take(4).for_each(|read| _ = pair.feed(read).send());
    }
}

#[test]
fn a_redraw_sends_only_what_differs_and_erases_only_what_stays_blank() {
    let mut pair = pair(3, 20, "\x1b[?25lone\r\n10 files left");
    assert_eq!(pair.feed("\x1b[H\x1b[2Jone\r\n10 files left").send(), "");
    assert_eq!(pair.feed("\r\x1b[2K19 files").send(), "\x1b[2G9\x1b[9G\x1b[K");
}

#[test]
fn rows_that_are_redrawn_elsewhere_are_scrolled() {
    let mut pair = pair(5, 20, "\x1b[?25ltitle\r\none\r\ntwo\r\nthree\r\nstatus");
    let frame = pair.feed("\x1b[H\x1b[Jtitle\r\ntwo\r\nthree\r\nfour\r\nstatus").send();
    assert!(
        frame.starts_with("\x1b[3A\r\x1b[1M\x1b[2B\r\x1b[1L") && frame.contains("four"),
        "{frame:?}"
    );
    assert!(!["title", "two", "three", "status"].iter().any(|kept| frame.contains(kept)));
}

#[test]
fn a_log_goes_out_as_it_came() {
    let mut pair = pair(2, 4, "a\r\n");
    assert_eq!(pair.feed("b\r\nwrapped\r\nc\r\nd\r\n").send(), "b\r\nwrapped\r\nc\r\nd\r\n");
}

#[test]
fn a_cluster_that_scrolls_off_stays_one_glyph() {
    pair(1, 2, "").feed("\x1b[?2027habcd\u{600}🇫ef").send();
}

#[test]
fn a_pending_wrap_is_kept_when_later_rows_are_drawn() {
    let mut pair = pair(3, 4, "");
    pair.feed("\x1b[3Hend\x1b[Hfull").send();
    assert_eq!(pair.copy.feed("x").text(), "full\nx\nend");
}

#[test]
fn a_diff_overwrites_no_line_of_a_reader_that_has_been_resized_meanwhile() {
    for (rows, columns) in [(2, 12), (8, 3), (12, 20)] {
        let (mut pair, mut frame) = (pair(8, 12, "first\r\nsecond\r\n"), String::new());
        pair.copy.resize(rows, columns);
        pair.original.feed("a\r\n\r\nb\r\nc");
        pair.mirror.write_diff(&pair.original.screen, &mut frame).unwrap();
        pair.copy.feed(frame).resize(12, 20);
        assert_eq!(pair.copy.text(), "first\nsecond\na\n\nb\nc", "{rows} by {columns}");
    }
}

#[test]
fn a_scroll_deletes_the_right_line_of_a_reader_that_has_been_resized_meanwhile() {
    let first = "a long first line\r\none\r\ntwo\r\nsix\r\nend";
    let (mut pair, mut frame) = (pair(8, 20, first), String::new());
    pair.copy.resize(8, 10);
    pair.original.feed("\x1b[2H\x1b[Jtwo\r\nsix\r\nten\r\nend");
    pair.mirror.write_diff(&pair.original.screen, &mut frame).unwrap();
    assert!(frame.contains("\x1b[1M"), "{frame:?}");
    pair.copy.feed(frame).resize(8, 20);
    assert_eq!(pair.copy.text(), "a long first line\ntwo\nsix\nten\nend");
}

#[test]
fn ink_is_lost_by_an_erase_but_not_by_a_backspace_a_scroll_or_new_text() {
    for (output, loses) in [
        ("\x1b[H\x1b[J", true),
        ("\r     ", true),
        ("\x1b[3S", true),
        ("\x1b[?1049h", true),
        ("\x08 \x08", false),
        ("\r\x1b[Kx", false),
        ("\r\n", false),
        ("\x1b[H\x1b[M", false),
    ] {
        let mut pair = pair(3, 10, "one\r\ntwo\r\nthree");
        pair.feed(output);
        assert_eq!(pair.mirror.loses_ink(&pair.original.screen), loses, "{output:?}");
    }
}

#[test]
fn text_that_was_there_before_stays_until_it_is_erased() {
    let (mut program, mut user) = (Terminal::xterm(3, 10), Terminal::xterm(3, 10));
    let (mut mirror, cursor) = (Mirror::new([0; 256]), Position::new(1, 2));
    user.feed("above\r\n$ ");
    mirror.take_over(&mut program.screen, cursor, cursor).unwrap();
    for (output, text) in
        [("new", "above\n$ new"), ("\x1b[H\x1b[2X", "  ove\n$ new"), ("\x1b[2J", "")]
    {
        let mut frame = String::new();
        mirror.write_diff(&program.feed(output).screen, &mut frame).unwrap();
        assert_eq!(user.feed(frame).text(), text);
    }
}

#[test]
fn too_little_memory_and_a_full_output_are_errors() {
    const WORDS: usize = Size::new(2, 4).mirror_words();
    let (screen, mut frame) = (Terminal::xterm(2, 4).screen, String::new());
    assert_eq!(
        Mirror::new([0; WORDS - 1]).write_diff(&screen, &mut frame),
        Err(Error::StorageTooSmall)
    );
    assert_eq!(frame, "");
    let full = &mut heapless::String::<2>::new();
    assert_eq!(Mirror::new([0; WORDS]).write_diff(&screen, full), Err(Error::OutputFailed));
}
