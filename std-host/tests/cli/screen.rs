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
