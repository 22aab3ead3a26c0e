//! What a program asks of its host.

use glasstty::events::Events;
use glasstty::scanner::{Flow, Scanner};

/// The events in a buffer of 32 bytes. The size of the reads must not matter.
fn events(input: &[u8]) -> String {
    let [whole, rest @ ..] = support::READ_SIZES.map(|size| {
        let (mut scanner, mut events, mut seen) =
            (Scanner::new(), Events::new([0; 32]), Vec::new());
        let mut sink = events.sink(|event| {
            seen.push(format!("{event:?}"));
            Flow::Continue
        });
        input.chunks(size).for_each(|read| _ = scanner.feed(read, &mut sink));
        drop(sink);
        seen.join(" ")
    });
    assert!(rest.iter().all(|other| *other == whole));
    whole
}

#[test]
fn each_osc_is_its_event_with_either_terminator() {
    for (osc, event) in [
        ("0;a;b", r#"Title("a;b")"#),
        ("2;é\u{9b}\t!", r#"Title("é!")"#),
        ("7;file://host/a%20b", r#"Directory("file://host/a%20b")"#),
        ("52;c;aGk=", r#"Clipboard { selections: "c", data: [104, 105] }"#),
        ("52;;aGk", r#"Clipboard { selections: "", data: [104, 105] }"#),
        ("52;c;", r#"Clipboard { selections: "c", data: [] }"#),
        ("52;c;a", "Dropped"),
        ("52;c;!!!!", "Dropped"),
        ("52;;?", "Other([53, 50, 59, 59, 63])"),
        ("133;A;cl=m", "PromptStart"),
        ("133;B", "CommandStart"),
        ("133;C", "OutputStart"),
        ("133;D", "CommandEnd(None)"),
        ("133;D;130", "CommandEnd(Some(130))"),
        ("9;3 tests failed", r#"Notification { title: "", body: "3 tests failed" }"#),
        ("777;notify;make;done; ok", r#"Notification { title: "make", body: "done; ok" }"#),
        ("9;4;1;250", "Progress { state: Running, percent: Some(100) }"),
        ("9;4;3", "Progress { state: Indeterminate, percent: None }"),
        ("9;4;0;", "Progress { state: Hidden, percent: None }"),
        ("9;9;/", "Other([57, 59, 57, 59, 47])"),
        ("", "Other([])"),
    ] {
        for terminator in ["\x07", "\x1b\\"] {
            assert_eq!(events(format!("\x1b]{osc}{terminator}").as_bytes()), event, "{osc}");
        }
    }
}

#[test]
fn an_osc_that_does_not_fit_is_dropped_whole_and_the_next_is_read() {
    let title = |len| format!("\x1b]2;{}\x07", "x".repeat(len));
    let expected = format!("Title({:?}) Dropped Bell Title(\"x\")", "x".repeat(30));
    assert_eq!(
        events([title(30), title(31), "\x07".into(), title(1)].concat().as_bytes()),
        expected
    );
}

#[test]
fn other_strings_and_unfinished_ones_are_no_events() {
    assert_eq!(events(b"\x1b]2;cut\x18\x1b]2;cut\x1b[m\x1bP2;a\x07\x1b\\\x1b]P1ff0000\x1b]R"), "");
    assert_eq!(events(b"\x1b]2;good\xFFbad\x07"), r#"Title("good")"#);
}
