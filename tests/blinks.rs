//! The counter of blinks and flashes, against a naive model and on the cases that the rules are made for.

use std::time::Duration;

use glasstty::blinks::{Blink, Blinks, Cause};
use glasstty::scanner::Scanner;
use glasstty::screen::{Options, Position, Screen, Size};
use glasstty::storage::CappedVec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use support::models::blinks::{Found, PIECES, Step, check};

/// The cause, the cells and the offset of each blink, in reads 50 ms apart.
fn blinks_of(size: Size, reads: &[&str]) -> Vec<(Cause, u32, u64)> {
    let (mut scanner, mut screen) = (Scanner::new(), Screen::on_heap(size, Options::XTERM));
    let (mut blinks, mut found) = (Blinks::new(CappedVec::new(usize::MAX)), Vec::new());
    let receive = &mut |blink: &Blink| found.push((blink.cause(), blink.cells(), blink.offset()));
    for (millis, read) in (0..).step_by(50).zip(reads.iter().map(|read| read.as_bytes())) {
        blinks.begin_read(Duration::from_millis(millis), &screen, receive);
        let mut watch = blinks.watch(&screen, read, receive).unwrap();
        scanner.feed(read, &mut screen.sink_with(&mut (), &mut watch).unwrap());
        blinks.end_read(&screen, receive);
    }
    found
}

#[test]
fn what_blinks_and_what_does_not() {
    use Cause::*;
    for (reads, expected) in [
        (&["label", "\r\x1b[K", "label"][..], &[(EraseLine, 5, 6)][..]),
        (&["label", "\r  \x1b[3b", "\rlabel"], &[(Spaces, 5, 6)]),
        (&["界面", "\r\x1b[K界面"], &[(EraseLine, 4, 7)]),
        (&["label", "\x1b[1;1;1;9$z", "\rlabel"], &[(EraseDisplay, 5, 5)]),
        (&["label", "\x1bP=1s\x1b\\\r\x1b[Klabel\x1bP=2s\x1b\\"], &[]),
        // XTRESTORE of a buffer and of an update, DECCOLM, and margins.
        (
            &["label\x1b[?47h\x1b[?47s\x1b[?47l", "\x1b[?47r", "\x1b[?47l"],
            &[(BufferSwitch, 5, 5), (BufferSwitch, 5, 23)],
        ),
        (&["\x1b[?2026s\x1b[?2026hlabel\x1b[?2026r", "\r\x1b[Klabel"], &[(EraseLine, 5, 30)]),
        (&["\x1b[?40hlabel", "\x1b[?3h", "label"], &[(EraseDisplay, 5, 11)]),
        (&["\x1b[?69h\x1b[1;9slabel", "\r     ", "\rlabel"], &[(Spaces, 5, 18)]),
        // Too short, other text, a box that moves and comes back, and a message that gets shorter.
        (&["ab cd", "\r\x1b[Kab cd"], &[]),
        (&["label", "\r\x1b[Kother"], &[]),
        (&["box", "\r\x1b[K     box", "\r\x1b[Kbox"], &[]),
        (&["downloading", "\rdone       ", "\rdownloading"], &[]),
        // A line that comes back in two reads is still a blink.
        (&["first last", "\r\x1b[K", "first", " last"], &[(EraseLine, 5, 11), (EraseLine, 4, 11)]),
        // Scrolling, also by deleting a line, and protected text.
        (&["\n\nsame\r\n", "same"], &[]),
        (&["long line\r\nx\r\nlong line\x1b[H\x1b[M", "\x1b[M"], &[]),
        (&["\x1b[1\"qlabel\x1b[0\"q, rest", "\r\x1b[?K", "\x1b[8Grest"], &[(EraseLine, 4, 22)]),
    ] {
        assert_eq!(blinks_of(Size::new(3, 20), reads), expected, "{reads:?}");
    }
}

#[test]
fn text_that_comes_back_and_at_once_wraps_off_the_screen_has_blinked() {
    for (text, more) in [("abc", "de"), ("äöü", "éè")] {
        let reads = [text, "\r\x1b[K", &format!("{text}{more}")];
        let cells = Vec::from_iter(blinks_of(Size::new(1, 4), &reads).iter().map(|blink| blink.1));
        assert_eq!(cells, [3], "{text}");
    }
}

#[test]
fn every_row_of_a_tall_screen_is_watched() {
    let reads =
        ["\x1b[2Habc\x1b[66Hdef\x1b[130Hghi", "\x1b[2J", "\x1b[66Hdef", "\x1b[130Hghi\x1b[2Habc"];
    let cells = Vec::from_iter(blinks_of(Size::new(200, 5), &reads).iter().map(|blink| blink.1));
    assert_eq!(cells, [3, 6]);
}

#[test]
fn the_screen_may_shrink_inside_a_synchronized_update() {
    let mut screen = Screen::on_heap(Size::new(24, 80), Options::XTERM);
    let (mut blinks, receive) = (Blinks::new(CappedVec::new(usize::MAX)), &mut |_: &Blink| {});
    for (rows, read) in [(24, &b"\x1b[20Hhello\r\x1b[K\x1b[?2026hhello"[..]), (10, b"\x1b[?2026l")]
    {
        screen.resize(Size::new(rows, 80), &mut ()).unwrap();
        let mut watch = blinks.watch(&screen, read, receive).unwrap();
        Scanner::new().feed(read, &mut screen.sink_with(&mut (), &mut watch).unwrap());
        blinks.end_read(&screen, receive);
    }
    assert_eq!((blinks.cells(), blinks.is_in_update()), (0, false));
}

#[test]
fn the_counter_follows_a_host_that_abandons_an_update() {
    let mut screen = Screen::on_heap(Size::new(2, 9), Options::XTERM);
    let (mut blinks, receive) = (Blinks::new(CappedVec::new(usize::MAX)), &mut |_: &Blink| {});
    for (read, cells) in [(&b"\x1bP=1s\x1b\\same\r\x1b[Ksame"[..], 0), (b"\r\x1b[Ksame", 4)] {
        let mut watch = blinks.watch(&screen, read, receive).unwrap();
        Scanner::new().feed(read, &mut screen.sink_with(&mut (), &mut watch).unwrap());
        screen.abandon_update();
        blinks.end_read(&screen, receive);
        assert_eq!((blinks.cells(), blinks.is_in_update()), (cells, false));
    }
}

#[test]
fn a_watch_refuses_a_screen_of_another_size() {
    let mut screen = Screen::on_heap(Size::new(2, 9), Options::XTERM);
    let (mut blinks, receive) = (Blinks::new(CappedVec::new(usize::MAX)), &mut |_: &Blink| {});
    let mut watch = blinks.watch(&screen, b"", receive).unwrap();
    screen.resize(Size::new(3, 9), &mut ()).unwrap();
    assert_eq!(screen.sink_with(&mut (), &mut watch).err(), Some(glasstty::Error::InvalidSize));
}

#[test]
fn a_blink_tells_what_each_place_was_without() {
    let (mut screen, mut seen) = (Screen::on_heap(Size::new(2, 9), Options::XTERM), Vec::new());
    let (mut blinks, output) =
        (Blinks::new([0; 100]), "e\u{301}bc 1 x\r\x1b[Ke\u{301}bc 2".as_bytes());
    let receive = &mut |blink: &Blink| {
        seen.extend(blink.rows().map(|row| row.to_string()));
        seen.push(
            (0..10).map(|column| blink.lost_at(Position::new(0, column)).unwrap_or('.')).collect(),
        );
    };
    let mut watch = blinks.watch(&screen, output, receive).unwrap();
    Scanner::new().feed(output, &mut screen.sink_with(&mut (), &mut watch).unwrap());
    blinks.end_read(&screen, receive);
    assert_eq!(seen, ["e\u{301}bc 2", "", "ebc.1.x..."]);

    let error = Blinks::new([0; 99]).watch(&screen, b"", &mut ()).err();
    assert_eq!(error, Some(glasstty::Error::StorageTooSmall));
}

#[test]
fn a_naive_model_finds_the_same_blinks_and_flashes() {
    // Chance alone would seldom make whole frames, in which text moves or goes.
    let frame =
        prop::collection::vec(select(&["", "abcd", "abcd", "xbcd"][..]), 0..4).prop_map(|lines| {
            let lines = lines.into_iter().flat_map(|line| ["\r\n", line]).skip(1);
            ["\x1b[?2026h", "\x1b[2J", "\x1b[H"]
                .into_iter()
                .chain(lines)
                .chain(["\x1b[?2026l"])
                .collect()
        });
    let step =
        (0..16_u8, prop_oneof![3 => prop::collection::vec(select(PIECES), 0..12), 1 => frame]);
    let steps =
        prop::collection::vec(step.prop_map(|(action, pieces)| Step { action, pieces }), 1..16);
    let all = std::cell::RefCell::new(Found::default());
    let cases = std::env::var("PROPTEST_CASES").map_or(2000, |cases| cases.parse().unwrap());
    let result = TestRunner::new(support::seeded(cases)).run(
        &(steps, 2..5_u16, 6..10_u16, prop::bool::weighted(0.8)),
        |(steps, rows, columns, honours_updates)| {
            let (found, all) =
                (check(&steps, Size::new(rows, columns), honours_updates), &mut *all.borrow_mut());
            all.blinks.extend(found.blinks);
            all.flashes.extend(found.flashes);
            all.layout_jumps += found.layout_jumps;
            Ok(())
        },
    );
    result.unwrap_or_else(|error| panic!("{}", error.to_string().replace(['\n', '\t'], "")));
    // The comparison says little unless each cause comes up.
    let Found { blinks, flashes, layout_jumps } = all.take();
    let blinks = (0..6).map(|cause| blinks.iter().filter(|blink| blink.0 as u8 == cause).count());
    let flashes = (0..7).map(|cause| flashes.iter().filter(|flash| flash.0 as u8 == cause).count());
    let counts = Vec::from_iter(blinks.chain(flashes).chain([layout_jumps]));
    assert!(counts.iter().all(|&count| count >= 3), "{counts:?}");
}
