//! `glasstty screen`.

use serde_json::json;

use crate::glasstty;

const INPUT: &str = "first line\r\n2\r\n\x1b[31m世界\x1b[m  \r\n\r\n123456\x1b[2A\x1b[J";

#[test]
fn the_final_screen_is_printed_as_text_or_json_in_any_chunks() {
    let screen =
        |args: &[&str]| glasstty(&[&["screen", "--rows=3", "--cols=6"], args].concat(), INPUT);
    assert_eq!(screen(&[]).stdout, "世界\n");
    assert_eq!(screen(&["--history"]).stdout, "first line\n2\n世界\n");
    let mut expected = json!({
        "cols": 6, "rows": 3, "bufferType": "normal", "cursor": {"row": 1, "column": 6}, "lines": ["世界"], "text": "世界",
        "title": "", "cursorShape": "block", "cursorVisible": true, "links": [],
    });
    assert_eq!(screen(&["--json", "--chunk-size=1"]).json(), expected);
    expected["history"] = json!(["first line", "2", "世界"]);
    assert_eq!(screen(&["--json", "--history"]).json(), expected);

    let default = glasstty(&["screen", "--json"], b"\x1b[?1049h\xE4").json();
    assert_eq!(
        json!([default["rows"], default["cols"], default["bufferType"], default["text"]]),
        json!([24, 80, "alternate", "\u{FFFD}"])
    );
}

#[test]
fn a_cast_gives_the_size_and_the_resizes_within_limits() {
    let cast = |size: &str| {
        format!(
            "{}\n{}\n{}\n",
            json!({"version": 2, "width": 4, "height": 2}),
            json!([0, "o", "abcdefghij\r\n$"]),
            json!([1, "r", size])
        )
    };
    let report = glasstty(&["screen", "--json"], cast("12x3")).json();
    assert_eq!(
        json!([report["rows"], report["cols"], report["text"]]),
        json!([3, 12, "abcdefghij\n$"])
    );
    for refused in [cast("0x3"), cast("60000x60000"), cast("4x2").replace(":4", ":5000")] {
        let ran = glasstty(&["screen"], refused);
        assert!(
            ran.code == Some(2)
                && ran.stderr.starts_with("glasstty: standard input: a terminal of"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn the_picture_puts_each_thing_in_its_cell_and_markup_stays_text() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let input =
        "\x1b[?25l</text><script>&amp;]]>\u{FFFF}\r\n世\x1b[1;31;44mx\x1b[0;8msecret\x1b[m│";
    assert_eq!(
        glasstty(
            &["screen", "--rows=2", "--cols=30", "--svg", file.path().to_str().unwrap()],
            input
        )
        .code,
        Some(0)
    );
    let svg = std::fs::read_to_string(&file).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let elements = document.root_element().children().filter(|node| node.is_element());
    let found: Vec<String> = elements
        .map(|node| {
            let [x, y, fill] = ["x", "y", "fill"]
                .map(|name| node.attribute(name).unwrap().split(' ').next().unwrap());
            format!("{} at {x},{y} in {fill}", node.text().unwrap_or(node.tag_name().name()))
        })
        .collect();
    let expected = [
        "rect at 0,0 in #000000",
        "rect at 18,18 in #0000ee",
        "</text><script>&amp;]]> at 0,14 in #e5e5e5",
        "\u{FFFD} at 211.5,14 in #e5e5e5",
        "世 at 9,32 in #e5e5e5",
        "x at 18,32 in #cd0000",
        "rect at 85,18 in #e5e5e5",
        "rect at 85,27 in #e5e5e5",
    ];
    assert_eq!(found, expected);
}

fn picture(input: &str) -> (String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ran = glasstty(&["screen", "--svg", file.path().to_str().unwrap()], input);
    assert_eq!(ran.code, Some(0));
    let svg = std::fs::read_to_string(&file).unwrap();
    roxmltree::Document::parse(&svg).unwrap();
    (svg, ran.stderr)
}

#[test]
fn json_has_the_title_the_cursor_and_the_links() {
    let link = |uri: &str, text: &str| format!("\x1b]8;;{uri}\x1b\\{text}\x1b]8;;\x1b\\");
    for (input, key, expected) in [
        (
            "\x1b]2;notes.txt\x07\x1b[22;0t\x1b]2;editor\x07\x1b[23;0t".into(),
            "title",
            json!("notes.txt"),
        ),
        ("\x1b[6 q".into(), "cursorShape", json!("bar")),
        ("\x1b[3 q".into(), "cursorShape", json!("underline")),
        ("\x1b[?25l".into(), "cursorVisible", json!(false)),
        ("\x1b[?2027h👩\u{200D}💻x".into(), "cursor", json!({"row": 1, "column": 4})),
        ("👩\u{200D}💻x".into(), "cursor", json!({"row": 1, "column": 6})),
        (
            format!(
                "see {} {}{}",
                link("x:?q=1;2", "the \x1b[1md世cs"),
                link("y:", "a\r\nb"),
                link("z:", "c")
            ),
            "links",
            json!([
                {"row": 1, "column": 5, "text": "the d世cs", "uri": "x:?q=1;2"},
                {"row": 2, "column": 6, "text": "a", "uri": "y:"},
                {"row": 3, "column": 1, "text": "b", "uri": "y:"},
                {"row": 3, "column": 2, "text": "c", "uri": "z:"},
            ]),
        ),
    ] {
        assert_eq!(
            glasstty(&["screen", "--json", "--cols=10"], &input).json()[key],
            expected,
            "{input:?}"
        );
    }
}

#[test]
fn ansi_rebuilds_the_screen_and_if_asked_the_history() {
    let input = format!("\x1b]2;title\x07{INPUT}\x1b]8;;x:\x07link\x1b[4 q");
    for history in [&[][..], &["--history"]] {
        let screen = |format, input: &str| {
            glasstty(&[&["screen", "--rows=3", "--cols=6", format], history].concat(), input)
        };
        assert_eq!(
            screen("--json", &screen("--ansi", &input).stdout).json(),
            screen("--json", &input).json()
        );
    }
    assert_eq!(glasstty(&["screen", "--ansi", "--json"], "").code, Some(2));
}

#[test]
fn the_picture_follows_the_palette_and_underlines_and_has_no_live_link() {
    let (svg, _) = picture(
        "\x1b]4;1;rgb:12/ab/34\x07\x1b]11;#010203\x07\x1b]8;;javascript:x\x07\x1b[31;4:3;58;5;4mtext",
    );
    for part in [
        r##"fill="#010203""##,
        r##"fill="#12ab34">text"##,
        r##"<path d="M0 16.5q"##,
        r##"stroke="#0000ee""##,
    ] {
        assert!(svg.contains(part), "{part}: {svg}");
    }
    assert!(!svg.contains("javascript") && !svg.contains("href"));
    let shapes = std::collections::HashSet::<String>::from_iter(
        (0..6).map(|shape| picture(&format!("\x1b[4:{shape}mx")).0),
    );
    assert_eq!(shapes.len(), 6);
}

#[test]
fn the_picture_follows_a_casts_theme_and_says_when_that_is_damaged() {
    let palette = Vec::from_iter((0..8).map(|index| format!("#00000{index}"))).join(":");
    let theme = json!({"fg": "#aaaaaa", "bg": "#bbbbbb", "palette": palette});
    let cast = |header| format!("{header}\n{}\n", json!([0, "o", "a\x1b[32mb\x1b[93mc"]));
    for header in [
        json!({"version": 2, "width": 9, "height": 2, "theme": theme}),
        json!({"version": 3, "term": {"cols": 9, "rows": 2, "theme": theme}}),
    ] {
        let (svg, warnings) = picture(&cast(header));
        let parts =
            [r##""#bbbbbb"/>"##, r##""#aaaaaa">a"##, r##""#000002">b"##, r##""#000003">c"##];
        assert!(parts.iter().all(|part| svg.contains(part)) && warnings.is_empty(), "{svg}");
    }
    let (svg, warnings) =
        picture(&cast(json!({"version": 2, "width": 9, "height": 2, "theme": {"fg": "red"}})));
    assert!(
        svg.contains(r##""#e5e5e5">a"##) && warnings.contains("the theme's `fg` is not a colour")
    );
}

#[test]
fn the_history_is_printed_whole_or_not_at_all() {
    let lines = String::from_iter((1..=150_000).map(|line| format!("{line}\n")));
    assert!(glasstty(&["screen", "--history", "--convert-eol"], &lines).stdout == lines);

    // Each repeated character takes three bytes of history.
    let costly = "█\x1b[20000b";
    let ran = glasstty(&["screen", "--history", "--cols=1000"], costly.repeat(2500));
    assert_eq!((ran.code, &*ran.stdout), (Some(2), ""));
    assert!(ran.stderr.contains("cannot be printed whole"), "{}", ran.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn json_holds_one_link_at_a_time() {
    use std::io::{Read, Write};

    // Every other cell gets the link, so the output is some 2 GB.
    let mut input = format!("\x1b]8;;x:{}\x07a\x1b]8;;\x07b", "y".repeat(4000));
    for done in (1..10).map(|power| 1 << power) {
        input += &format!("\x1b[1;1;1;{done};1;1;{}$v", done + 1);
    }
    for done in (0..10).map(|power| 1 << power) {
        input += &format!("\x1b[1;1;{done};1000;1;{};1$v", done + 1);
    }
    let mut screen =
        crate::command(&["screen", "--json", "--rows=1000", "--cols=1000"]).spawn().unwrap();
    screen.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let mut start = String::new();
    screen.stdout.as_mut().unwrap().take(8 << 20).read_to_string(&mut start).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", screen.id())).unwrap();
    screen.kill().unwrap();
    screen.wait().unwrap();
    assert!(start.contains(r#"{"row":2,"column":999,"text":"a","uri":"x:yyy"#));
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    assert!(peak.parse::<u32>().unwrap() < 100_000, "{peak} kB");
}
