//! `glasstty scan` on recordings.

use std::io::Write;

use serde_json::json;

use crate::{command, glasstty, wait};

const INK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/corpus/ink-stream.ansi");

#[test]
fn a_file_standard_input_and_a_cast_give_the_same_metrics_in_any_chunks() {
    let raw = std::fs::read_to_string(INK).unwrap();
    let cast = format!(
        "{}\n{}\n",
        json!({"version": 2, "width": 120, "height": 40}),
        json!([0, "o", raw])
    );
    let expected = glasstty(&["scan", "--json", INK], "").json();
    assert_eq!(expected.as_object().unwrap().len(), 1);
    assert_eq!(expected["metrics"]["bytes"], raw.len());
    assert_eq!(expected["metrics"]["fullScreenClears"]["csi2J"], raw.matches("\x1b[2J").count());
    assert_eq!(glasstty(&["scan", "--json"], &raw).json(), expected);
    assert_eq!(glasstty(&["scan", "--json", "-", "--chunk-size", "1"], &raw).json(), expected);
    let from_cast = glasstty(&["scan", "--json", "--chunk-size=7"], &cast).json();
    assert_eq!(
        (&from_cast["metrics"], &from_cast["blinkCells"]),
        (&expected["metrics"], &glasstty(&["explain", "--json"], &cast).json()["blinkCells"])
    );
}

#[test]
fn the_table_is_plain_and_claims_no_duplicates_without_markers() {
    let words = |input| {
        glasstty(&["scan", "--require-sync"], input)
            .stdout
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let table = words("\x1b[2J\x1b[3J\x1b]0;title\x07");
    assert!(table.contains("Full-screen clears 2 screen: 1, scrollback: 1 "), "{table}");
    assert!(table.contains("Duplicate markers not measurable"), "{table}");
    assert!(table.contains("Verdict: fail requireSync:") && !table.contains('\x1b'), "{table}");
    assert!(words("\x1b]697;a;1\x07\x1b]697;a;1\x07").contains("Duplicate markers 1 "));
}

#[test]
fn each_threshold_flag_gives_a_verdict_and_an_exit_code() {
    let input = "\x1b[3J\x1bc\x1b[H\x1b[J\x1b[1J\x1b[J\x1b[K\x1b[?2026l\x1b]697;a;1\x07\x1b]697;a;1\x07\x1b[2 q";
    for (flag, metric, count) in [
        ("full-screen-clears", "fullScreenClears", 2),
        ("scrollback-clears", "scrollbackClears", 1),
        ("partial-screen-erases", "partialScreenErases", 3),
        ("home-erases", "homeErases", 1),
        ("line-erases", "lineErases", 1),
        ("unsynced-erases", "unsyncedErases", 5),
        ("dec2026-unbalanced", "dec2026Unbalanced", 1),
        ("duplicate-events", "duplicateEvents", 1),
        ("cursor-style-changes", "cursorStyleChanges", 1),
        ("visible-cursor-moves", "visibleCursorMoves", 1),
    ] {
        let passed = glasstty(&["scan", "--json", &format!("--max-{flag}={count}")], input);
        assert_eq!((passed.code, &passed.json()["verdict"]), (Some(0), &json!("pass")));
        let failed = glasstty(&["scan", "--json", &format!("--max-{flag}={}", count - 1)], input);
        assert_eq!((failed.code, &failed.json()["verdict"]), (Some(1), &json!("fail")));
        assert!(
            failed.json()["reasons"][0]
                .as_str()
                .unwrap()
                .starts_with(&format!("{metric}={count} "))
        );
    }
    assert_eq!(glasstty(&["scan", "--require-event-markers"], input).code, Some(0));
    assert_eq!(glasstty(&["scan", "--require-event-markers"], "").code, Some(1));
}

#[test]
fn blink_cells_are_measured_only_where_the_size_is_known() {
    let scan = |args: &[&str]| {
        glasstty(&[&["scan", "--json", "--max-blink-cells=4"], args].concat(), "hello\r\x1b[Khello")
            .json()
    };
    let (known, unknown) = (scan(&["--rows=2", "--cols=9"]), scan(&[]));
    assert_eq!(
        (&known["blinkCells"], &known["reasons"]),
        (&json!(5), &json!(["blinkCells=5 is above the maximum of 4"]))
    );
    assert!(unknown.get("blinkCells").is_none());
    assert!(unknown["reasons"][0].as_str().unwrap().starts_with("blinkCells is not measurable"));
}

#[test]
fn usage_errors_and_unreadable_input_exit_with_2_and_say_why() {
    let broken = "{\"version\":2,\"width\":80,\"height\":24}\n[0,\"o\"]\n";
    for (args, message) in [
        (&["scan", "no\x1b[2Jfile"][..], r"glasstty: no\u{1b}[2Jfile: "),
        (&["scan", "a", "b\x1b[2J"], r"'b\u{1b}[2J'"),
        (&["scan", "--\x1b]0;x\x07"], r"--\u{1b}]0;x\u{7}"),
        (&["scan", "--rows", "\u{9b}1"], r"'\u{9b}1'"),
        (&["\x1bc"], r"'\u{1b}c'"),
        (&["scan", "src"], "glasstty: src: "),
        (&["endpoint"], "glasstty: standard input: line 2: expected an event"),
        (&["scan", "--record", "x.cast"], "need a command"),
        (&["scan", INK, "--", "ls"], "cannot be used with"),
        (&["scan", "--chunk-size", "0"], "--chunk-size"),
        (&["scan", "--rows", "0"], "--rows"),
        (&["scan", "--max-flicker-cells", "0"], "use --max-blink-cells"),
        (&["scan", "--max-flicker-cells=0"], "use --max-blink-cells"),
        (&["scan", "--", "no-such-program"], "cannot run `no-such-program`"),
    ] {
        let ran = glasstty(args, broken);
        assert!(ran.code == Some(2) && ran.stdout.is_empty(), "{args:?}");
        assert!(!ran.stderr.contains(|c: char| c.is_control() && c != '\n'), "{args:?}");
        assert!(ran.stderr.contains(message), "{args:?}: {}", ran.stderr);
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    let mut child = command(&["scan", "--max-full-screen-clears=0"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"\x1b[2J").unwrap();
    let ran = wait(child);
    assert_eq!((ran.code, &*ran.stderr), (Some(1), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_under_16_mb_whatever_the_input() {
    let markers: String = (0..400_000).map(|id| format!("\x1b]697;{id}x;y\x07")).collect();
    let cast_start = "{\"version\":2,\"width\":80,\"height\":24}\n[0,\"o\",\"";
    for (start, middle, times, end) in [
        ("", std::fs::read_to_string(INK).unwrap(), 100, ""),
        ("\x1b]697;", "x".repeat(1 << 20), 100, ""),
        (cast_start, "x".repeat(1 << 20), 100, "\"]"),
        (r#"{"version":1,"width":80,"height":24,"stdout":[[0,""#, "x".repeat(1 << 20), 30, "\"]]}"),
        (
            r#"{"height":24,"stdout":[[0,""#,
            "x".repeat(1 << 20),
            30,
            r#""]],"version":1,"width":80}"#,
        ),
        ("", markers, 2, ""),
    ] {
        let mut child = command(&["scan", "--json"]).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        for part in [start].into_iter().chain(vec![&*middle; times]).chain([end]) {
            stdin.write_all(part.as_bytes()).unwrap();
        }
        let peak = support::peak_bytes(child.id()).unwrap();
        drop(stdin);
        // The pages of the executable count too, and a test build has some 3 MB more of them.
        let limit = if cfg!(debug_assertions) { 19_000_000 } else { 16_000_000 };
        assert!(peak < limit, "{peak} bytes");
        assert!(
            wait(child).json()["metrics"]["bytes"].as_u64() >= Some((middle.len() * times) as u64)
        );
    }
}
