//! The terminal's rules, one at a time.

use glasstty::protocol::{Edit, ErrorCode, Message};
use glasstty::scanner::Scanner;
use glasstty::screen::{Options, Position, Screen, Size, Style};
use glasstty::terminal::{Anchor, Terminal};

use crate::terminal::{Rig, frames};

#[test]
fn a_half_typed_prompt_moves_with_the_text_above_it() {
    let mut rig = Rig::new(4, 10);
    rig.print("log");
    rig.append("a", "one").unwrap();
    rig.print("\x1b[31m$ lx\x08");
    rig.extend("a", "\r").unwrap();
    rig.extend("a", "\ntwo\nthree\n").unwrap();
    rig.print("s");
    assert_eq!(rig.viewport(), ["one", "two", "three", "$ ls"]);
    rig.replace("a", 2, "").unwrap();
    rig.print(" -l");
    assert_eq!(rig.viewport(), ["log", "on", "$ ls -l", ""]);
    assert_eq!(rig.terminal.screen().row(1).unwrap().glyph(0).unwrap().style(), Style::default());
}

#[test]
fn escape_sequences_in_a_block_change_nothing_but_its_rows() {
    let hostile = String::from_utf8(frames(&Message::ContextClose {
        request_id: "r",
        context_id: "context-1",
    }))
    .unwrap()
        + "\x1b[2J\x1b[3J\x1bc\x1b[?1049h\x1b[?25l\x1b[6n\x1b]0;title\x07\x1b[41m\u{9b}2J\x0e\x08\0\x7f";
    let mut rig = Rig::new(6, 200);
    rig.print("above\r\n");
    rig.append("a", &hostile).unwrap();
    rig.print("q");
    let (screen, fresh) =
        (rig.terminal.screen(), Screen::on_heap(Size::new(6, 200), support::rigs::screen::PLAIN));
    assert_eq!((screen.modes(), screen.title(), screen.is_alternate()), (fresh.modes(), "", false));
    assert!(
        screen
            .rows()
            .flat_map(|row| row.glyphs())
            .all(|(_, glyph)| glyph.style() == Style::default())
    );
    assert_eq!((rig.open_contexts(), screen.cursor()), ([true; 2], Position::new(3, 1)));
    let text = rig.text();
    assert!(
        text.starts_with("above\n^[]9002;")
            && text.ends_with("^[[6n^[]0;title^G^[[41m<9b>2J^N^H^@^?\nq")
    );
    assert_eq!(screen.to_string().replace('\n', ""), text.replace('\n', ""));
}

#[test]
fn a_block_has_tab_stops_of_its_own() {
    let mut rig = Rig::new(3, 20);
    rig.print("\x1b[3g\x1b[3G\x1bH\r");
    rig.append("a", "a\tb").unwrap();
    assert_eq!((&*rig.viewport()[0], &*rig.text()), ("a       b", "a\tb"));
}

#[test]
fn output_that_touches_a_block_invalidates_its_context_alone() {
    // The first Context's Block is in the history, and the second's on rows 2 and 3.
    for (output, open) in [
        ("more\r\n\r\n\r\n\r\n\r\n\x1b[K\x1b[J\x1b[L", [true, true]),
        ("\x1b[H\x1b[2Kchanged\n\n\n\n", [true, true]),
        ("\x1b[?1049h\x1b[2J\x1b[3J\x1b[H\x1b[Lx\n\n\n\n\n\n\x1b[?1049l", [true, true]),
        ("\x1b[2;1Hx", [true, false]),
        ("\x1b[2;1Hx\n\n\n\n\n\n\n\n", [true, false]),
        ("\x1b[3;1H\x1b[K", [true, false]),
        ("\x1b[2;1H\x1b[P", [true, false]),
        ("\x1b[H\x1b[L", [true, false]),
        ("\x1b[H\x1b[M", [true, false]),
        ("\x1b[S\x1b[T", [true, false]),
        ("\x1b[H\x1bM", [true, false]),
        ("\x1b[2;4r\x1b[4H\n", [true, false]),
        ("\x1b[2J", [true, false]),
        ("\x1b[3J", [false, true]),
        ("\x1bc", [false, false]),
    ] {
        for options in [support::rigs::screen::PLAIN, Options::FIRMWARE] {
            let mut rig = Rig::with(Size::new(4, 10), options, 100, 4096);
            rig.append("a", "old").unwrap();
            rig.print("log\r\n");
            rig.append("x", "new\n\n").unwrap();
            rig.print(output);
            assert_eq!(rig.open_contexts(), open, "{output:?}");
            let results = [rig.extend("a", "er"), rig.update("x", "newer")];
            assert_eq!(
                results,
                open.map(|open| if open { Ok(()) } else { Err(ErrorCode::ContextNotOpen) })
            );
            assert_eq!(
                ["older", "newer"].map(|text| rig.text().matches(text).count()),
                open.map(usize::from)
            );
        }
    }
}

#[test]
fn an_overwritten_block_stays_as_it_looks() {
    let mut rig = Rig::new(3, 10);
    rig.append("a", "1\n2\n3\n4").unwrap();
    rig.print("\x1b[2;2Hx\r\n\r\n\r\n\r\nend");
    assert_eq!(rig.text(), "1\n2\n3\n4x\n\n\n\nend");
}

#[test]
fn operations_reach_the_normal_buffer_during_the_alternate_one() {
    for options in [support::rigs::screen::PLAIN, Options::FIRMWARE] {
        let mut rig = Rig::with(Size::new(4, 10), options, 100, 4096);
        rig.append("a", "1\n2\n3").unwrap();
        rig.print("$ vi\x1b[?1049h\x1b[Hediting");
        rig.extend("a", "\n4").unwrap();
        rig.append("b", "done").unwrap();
        assert_eq!(rig.viewport(), ["editing", "", "", ""]);
        assert_eq!(rig.text(), "1\n2\n3\n4\n$ vi\ndone");
        rig.print("\x1b[?1049l$");
        rig.extend("b", "!").unwrap();
        assert_eq!(rig.viewport(), ["4", "$ vi", "done!", "$"]);
    }
}

#[test]
fn an_evicted_block_never_returns_and_an_anchor_moves_on() {
    let mut rig = Rig::with(Size::new(2, 10), support::rigs::screen::PLAIN, 2, 4096);
    rig.append("a", "mutable").unwrap();
    rig.terminal.set_anchor(
        rig.terminal.position_at(Position::new(0, 3)).map(|position| Anchor::new(position, 0)),
    );
    rig.append("b", "sealed").unwrap();
    rig.operate("b", Edit::Seal).unwrap();
    rig.print("1\r\n2\r\n3\r\n4");
    assert_eq!(rig.viewport(), ["mutable", "sealed"]);
    rig.print("\r\n5");
    assert_eq!((rig.viewport(), rig.text()), (vec!["2".into(), "3".into()], "2\n3\n4\n5".into()));
    assert_eq!(
        [rig.update("a", "x"), rig.update("b", "x")],
        [Err(ErrorCode::ResourceExhausted), Err(ErrorCode::BlockSealed)]
    );
    assert_eq!((rig.operate("a", Edit::Seal), rig.open_contexts()), (Ok(()), [true; 2]));
}

#[test]
fn full_storage_refuses_what_cannot_fit_and_leaves_an_evicted_block_on_the_screen() {
    let mut rig = Rig::with(Size::new(6, 40), support::rigs::screen::PLAIN, 100, 400);
    rig.append("a", "first").unwrap();
    rig.append("b", "second").unwrap();
    rig.terminal.set_anchor(
        rig.terminal.position_at(Position::new(2, 0)).map(|position| Anchor::new(position, 2)),
    );
    let long = "x".repeat(80);
    assert_eq!(
        [rig.append("c", &long.repeat(3)), rig.extend("a", &long)],
        [Err(ErrorCode::ResourceExhausted); 2]
    );
    rig.extend("a", "!").unwrap();
    rig.append("c", "third").unwrap();
    assert_eq!(rig.viewport(), ["second", "third", "", "", "", ""]);
    assert_eq!(
        (&*rig.text(), rig.update("a", "")),
        ("first!\nsecond\nthird", Err(ErrorCode::ResourceExhausted))
    );
    for n in 0..1000 {
        rig.append(&format!("n{n}"), "again").unwrap();
    }
}

#[test]
fn replies_keep_the_order_of_their_causes_and_the_end_closes_contexts() {
    let query = frames(&Message::CapabilityQuery { request_id: "q" });
    let mut rig = Rig::new(2, 10);
    let replies =
        String::from_utf8(rig.print(
            [b"\x1b[5n", &query[..], b"\x1b[6n\x1b]10;?\x07", &query[..], b"\x1b[5n"].concat(),
        ))
        .unwrap();
    let starts =
        Vec::from_iter(replies.split('\x1b').filter(|part| part.len() > 1).map(|part| &part[..3]));
    assert_eq!(starts, ["[0n", "]90", "[1;", "]10", "]90", "[0n"]);

    rig.print("\x1b]9002;bad\x07");
    assert!(rig.terminal.take_diagnostic().is_some() && rig.terminal.take_diagnostic().is_none());
    rig.terminal.finish(&mut ()).unwrap();
    assert_eq!(
        (rig.open_contexts(), rig.terminal.feed(b"x")),
        ([false; 2], Err(glasstty::Error::Finished))
    );
}

#[test]
fn only_the_rows_that_an_extend_reaches_have_changed() {
    let mut rig = Rig::new(4, 10);
    rig.append("a", "one\ntwo").unwrap();
    rig.terminal.forget_changes();
    rig.extend("a", "!").unwrap();
    assert_eq!(
        Vec::from_iter(rig.terminal.screen().rows().map(|row| row.has_changed())),
        [false, true, false, false]
    );
}

#[test]
fn without_frames_it_is_the_bare_screen() {
    for recording in support::corpus() {
        let size = Size::new(40, 120);
        let (mut screen, mut rig) = (
            Screen::on_heap(size, support::rigs::screen::PLAIN),
            Rig { terminal: Terminal::on_heap(size, 50), ..Rig::new(1, 1) },
        );
        let mut history = glasstty::history::History::new(vec![0; 1 << 20].leak(), 50);
        Scanner::new().feed(&recording, &mut screen.sink(&mut history).unwrap());
        rig.print(&recording);
        assert_eq!(rig.terminal.screen().to_string(), screen.to_string());
        assert_eq!(rig.text(), history.text_with(&screen).to_string());
    }
}

#[test]
fn a_taller_alternate_screen_leaves_the_parked_rows_where_they_are() {
    let mut rig = Rig::with(Size::new(2, 10), Options::FIRMWARE, 100, 4096);
    rig.print("one\r\ntwo\x1b[?1049h\ralt");
    rig.terminal.resize(Size::new(4, 10)).unwrap();
    assert_eq!((rig.viewport().concat(), rig.text()), ("alt".into(), "one\ntwo".into()));
}

#[test]
fn rows_far_into_a_long_line_are_those_of_its_whole_layout() {
    let (mut rig, mut text) = (Rig::new(4, 11), Vec::from_iter("ab界\tcé界".repeat(9000).chars()));
    rig.append("a", &String::from_iter(&text)).unwrap();
    // Each cut removes the rows on the screen; what is added shifts those after it.
    let edits = [
        (70, 0, 11),
        (3000, 9000, 11),
        (50, 0, 11),
        (9000, 20_000, 11),
        (90, 0, 7),
        (40_000, 1, 11),
    ];
    for (removed, added, columns) in edits {
        rig.terminal.resize(Size::new(4, columns)).unwrap();
        text.truncate(text.len() - removed);
        let more = "界x".repeat(added);
        rig.replace("a", text.len(), &more).unwrap();
        text.extend(more.chars());

        let mut whole = Rig::new(504, columns);
        whole.append("a", &String::from_iter(&text)).unwrap();
        assert_eq!(rig.viewport(), whole.viewport()[500..]);
        for top in [250, 0] {
            rig.terminal.scroll(-250);
            assert_eq!(rig.viewport(), whole.viewport()[top..top + 4]);
        }
        rig.terminal.set_anchor(None);
    }
}
