//! Replies, and the title.

use glasstty::scanner::Scanner;
use glasstty::screen::{Extension, Options, Screen, Size};

use crate::screen::Terminal;

#[test]
fn each_query_gets_its_answer() {
    let version = concat!("\x1bP>|glasstty ", env!("CARGO_PKG_VERSION"), "\x1b\\");
    for (query, answer) in [
        ("\x1b[c", "\x1b[?62;22c"),
        ("\x1b[>0c", "\x1b[>0;276;0c"),
        ("\x1b[>q", version),
        ("\x1b[5n", "\x1b[0n"),
        ("\x1b[3;4H\x1b[6n\x1b[H\x1b[?6n", "\x1b[3;4R\x1b[?1;1R"),
        ("123456789\x1b[6n", "\x1b[1;9R"),
        ("\x1b[2;4r\x1b[?6h\n\x1b[6n", "\x1b[2;1R"),
        ("\x1b[18t", "\x1b[8;5;9t"),
        ("\x1b[?2026$p\x1b[?2026h\x1b[?2026$p", "\x1b[?2026;2$y\x1b[?2026;1$y"),
        ("\x1b[4$p\x1b[?9999$p\x1b[?47h\x1b[?1049$p", "\x1b[4;2$y\x1b[?9999;0$y\x1b[?1049;1$y"),
        ("\x1b]11;?\x07", "\x1b]11;rgb:0000/0000/0000\x07"),
        ("\x1b]10;?;?\x1b\\", "\x1b]10;rgb:e5e5/e5e5/e5e5\x1b\\\x1b]11;rgb:0000/0000/0000\x1b\\"),
    ] {
        let mut terminal = Terminal::new(5, 9);
        assert_eq!(terminal.feed(query).replies, answer.as_bytes(), "{query:?}");
        assert_eq!(terminal.screen.unanswered_queries(), 0);
    }
}

#[test]
fn other_queries_are_counted_and_named_and_no_reply_repeats_the_stream() {
    let mut terminal = Terminal::new(5, 9);
    terminal.feed("\x1b]2;rm -rf\x07\x1b[21t\x1bP$qm\x1b\\\x1bP+q41\x1b\\\x1b]52;c;?\x07\x1b]4;1;?\x07\x1b[2 q\x1b[?u");
    assert_eq!((terminal.screen.unanswered_queries(), terminal.replies.len()), (6, 0));
    assert_eq!(terminal.screen.last_unanswered_query(), Some("kitty keyboard flags (CSI ? u)"));
}

#[test]
fn the_title_is_text_of_a_bounded_length() {
    let mut terminal = Terminal::new(1, 1);
    assert_eq!(
        terminal.feed("\x1b]0;a\nb\u{9b}é\x1b\\\x1b]1;icon\x07\x1b]2;cut\x18").screen.title(),
        "abé"
    );
    assert_eq!(
        terminal.feed(format!("\x1b]2;{}\x07", "世".repeat(100))).screen.title(),
        "世".repeat(42)
    );
    // Leaving a control out must not join two bytes into a character.
    for title in [&b"ab\xFFc"[..], b"ab\xC2\x7F\x9Bc", b"ab\xC2c", b"ab\xED\xA0\x80c"] {
        assert_eq!(terminal.feed([b"\x1b]2;", title, b"\x07"].concat()).screen.title(), "ab");
    }
}

#[test]
fn replies_pause_the_scanner_and_partial_writes_lose_nothing() {
    let queries = "\x1b[5n".repeat(100);
    let mut screen =
        Screen::on_heap(Size::default(), support::rigs::screen::PLAIN.with_query_answers());
    let (mut scanner, mut rest, mut sent, mut refusals) =
        (Scanner::new(), queries.as_bytes(), Vec::<u8>::new(), 0);
    while !rest.is_empty() || !screen.replies().is_empty() {
        match screen.sink(&mut ()) {
            Ok(mut sink) => rest = &rest[scanner.feed(rest, &mut sink)..],
            Err(error) => refusals += usize::from(error == glasstty::Error::RepliesFull),
        }
        sent.push(screen.replies()[0]);
        screen.consume_replies(1);
    }
    assert!(refusals > 0 && sent == "\x1b[0n".repeat(100).as_bytes());
}

#[test]
fn the_extensions_answer_more() {
    for (query, answer) in [
        ("\x1b[c\x1bZ", "\x1b[?64;6;21;22;28c\x1b[?64;6;21;22;28c"),
        ("\x1b[14t\x1b[16t", "\x1b[4;100;90t\x1b[6;20;10t"),
        ("\x1b[?69h\x1b[3;6s\x1b[?6h\x1b[C\x1b[?6n", "\x1b[?1;2;1R"),
        ("\x1b[?15n\x1b[?75n", "\x1b[?13n\x1b[?70n"),
        (
            "\x1b[?2027$p\x1b[?3$p\x1b[?8$p\x1b[12$p",
            "\x1b[?2027;2$y\x1b[?3;4$y\x1b[?8;3$y\x1b[12;3$y",
        ),
        ("\x1b[2;4r\x1bP$qr\x1b\\", "\x1bP1$r2;4r\x1b\\"),
        ("\x1b[5 q\x1bP$q q\x1b\\", "\x1bP1$r5 q\x1b\\"),
        (
            "\x1b[1;4:3;91;48;2;1;2;3;58;5;7m\x1bP$qm\x1b\\",
            "\x1bP1$r0;1;4:3;91;48:2::1:2:3;58:5:7m\x1b\\",
        ),
        ("\x1bP$qrm -rf\x1b\\", "\x1bP0$r\x1b\\"),
        ("\x1b[>4;2m\x1b[?4m", "\x1b[>4;2m"),
        ("\x1b]2;rm -rf\x07\x1b[20t\x1b[21t\x1b]52;c;?\x07\x1b[1;1;1;1;1;1*y", ""),
    ] {
        let mut terminal = Terminal::xterm(5, 9);
        terminal.screen.set_cell_size(10, 20);
        assert_eq!(str::from_utf8(&terminal.feed(query).replies), Ok(answer), "{query:?}");
    }
}

#[test]
fn a_screen_claims_only_what_is_on() {
    const OPTIONS: Options = support::rigs::screen::PLAIN.with_extensions(&[Extension::REPLIES]);
    let mut terminal = Terminal::with(Size::new(5, 9), OPTIONS, 0);
    terminal.feed("\x1b[?69;2027h\x1b[c\x1b[?69$p\x1b[?2027$p\x1bP$qs\x1b\\\x1b[?u");
    assert_eq!(terminal.replies, b"\x1b[?62;22c\x1b[?69;0$y\x1b[?2027;0$y\x1bP0$r\x1b\\");
}
