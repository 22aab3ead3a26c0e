//! Synchronized updates, in both spellings.

use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::storage::CappedVec;

const BEGINS: [&str; 3] = ["\x1b[?2026h", "\x1b[?25;2026h", "\x1bP=1s\x1b\\"];
/// The last is XTRESTORE. The header of a DCS takes effect before its terminator comes.
const ENDS: [&str; 5] = ["\x1b[?2026l", "\x1b[?2026;25l", "\x1bP=2s", "\x1bc", "\x1b[?2026r"];

/// Returns how much one call of the scanner takes.
fn feed(screen: &mut Screen<CappedVec<Cell>>, input: &str) -> usize {
    Scanner::new().feed(input.as_bytes(), &mut screen.sink(&mut ()).unwrap())
}

#[test]
fn any_end_closes_any_update_and_pauses_a_screen_that_answers() {
    for (begin, end) in BEGINS.into_iter().flat_map(|begin| ENDS.map(|end| (begin, end))) {
        for (options, unread) in [(Options::XTERM, 0), (Options::XTERM.with_query_answers(), 2)] {
            let mut screen = Screen::on_heap(Size::new(2, 9), options);
            feed(&mut screen, &format!("\x1b[?2026s{begin}{begin}"));
            assert!(screen.modes().synchronized_output, "{begin:?}");
            let rest = format!("{end}\x1b\\");
            assert_eq!(rest.len() - feed(&mut screen, &rest), unread, "{end:?}");
            assert!(!screen.modes().synchronized_output, "{end:?}");
            assert_eq!(feed(&mut screen, &rest), rest.len(), "no update is open");
        }
    }
}

#[test]
fn an_update_can_be_abandoned() {
    let mut screen = Screen::on_heap(Size::new(2, 9), Options::XTERM);
    feed(&mut screen, "\x1bP=1s\x1b\\\x1b[?2026$p");
    screen.abandon_update();
    feed(&mut screen, "\x1b[?2026$p");
    assert_eq!(screen.replies(), b"\x1b[?2026;1$y\x1b[?2026;2$y");
}

#[test]
fn a_screen_that_ignores_updates_does_not_know_the_mode() {
    for options in [Options::FIRMWARE, Options::XTERM] {
        let mut screen = Screen::on_heap(Size::new(2, 9), options.ignoring_updates());
        feed(&mut screen, &format!("{}\x1b[?2026$p", BEGINS.concat()));
        assert!(!screen.modes().synchronized_output);
        assert_eq!((screen.replies(), screen.private_mode(2026)), (&b"\x1b[?2026;0$y"[..], None));
    }
}
