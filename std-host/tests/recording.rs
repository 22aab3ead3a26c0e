//! Reading raw bytes and asciicasts, and writing the latter.

use std::io::{self, Read};
use std::time::Duration;

use glasstty::screen::Size;
use glasstty_host::recording::{CastWriter, Error, Event, Reader};

const V2: &str = r#"{"version": 2, "width": 100, "height": 30, "env": {"TERM": "xterm"}}"#;
const V3: &str = r#"{"version": 3, "term": {"cols": 100, "rows": 30}}"#;

/// A source that gives one byte at a time, and is interrupted before each.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 { Err(io::ErrorKind::Interrupted.into()) } else { self.0.read(&mut buffer[..1]) }
    }
}

/// The size, and the output with each resize spelt out in it.
fn play(source: impl Read) -> Result<(Option<Size>, Vec<u8>), Error> {
    let (mut reader, mut output) = (Reader::new(source)?, Vec::new());
    while let Some(event) = reader.next_event()? {
        match event {
            Event::Output(bytes) => output.extend(bytes),
            Event::Resize(size) => {
                output.extend(format!("<{} rows, {} columns>", size.rows, size.columns).bytes())
            }
            other => panic!("{other:?}"),
        }
    }
    Ok((reader.size(), output))
}

fn read(file: impl AsRef<[u8]>) -> Result<(Option<Size>, Vec<u8>), String> {
    let whole = play(file.as_ref()).map_err(|error| error.to_string());
    assert!(whole == play(Trickle(file.as_ref(), false)).map_err(|error| error.to_string()));
    whole
}

#[test]
fn anything_without_a_header_is_raw_and_exact() {
    let json_log = b"{\"version\": 2, \"level\": \"info\"}\n[1, \"o\", \"x\"]\n";
    for raw in [
        &b""[..],
        b"{",
        b"\n\n",
        b"\xEF\xBB\xBFtext",
        b"\xFF\xFE\x1b[2J\0",
        json_log,
        &[b'{'; 70_000],
    ] {
        assert!(read(raw) == Ok((None, raw.to_vec())));
    }
}

#[test]
fn both_versions_give_their_size_output_and_resizes_as_editors_save_them() {
    let events = r##"
        # a comment
        [0.5, "o", "\u001b[2J\"\\\/\b\f\n\r\té"]
        [1,"i","typed"]

        [ 1e0 , "r" , "50x10" ]
        [2, "o", ""]
        [2, "m", "marker"]
        [3, "o", "\ud83e\udd80\udd80\ud83e!"]
        [4, "x", "0"]"##;
    let output = "\x1b[2J\"\\/\x08\x0c\n\r\té<10 rows, 50 columns>🦀\u{FFFD}\u{FFFD}!";
    assert_eq!(read(format!("{V2}\r[0,\"o\",\"a\"]\r[1,\"o\",\"b\"]\r")).unwrap().1, b"ab");
    for header in [V2, V3] {
        let file = format!("{header}{events}");
        for saved in [
            format!("{file}\n"),
            format!("\u{FEFF}{file}"),
            file.replace('\n', "\r\n"),
            format!("\n{file}"),
        ] {
            assert_eq!(read(saved), Ok((Some(Size::new(30, 100)), output.into())));
        }
    }
}

#[test]
fn a_long_event_is_read_whole_wherever_its_pieces_end() {
    for padding in 0..4 {
        let data = format!("{}{}", "x".repeat(padding), r"\ud83e\udd80".repeat(20_000));
        let (_, output) = read(format!("{V2}\n[0,\"o\",\"{data}\"]")).unwrap();
        assert!(output == ("x".repeat(padding) + &"🦀".repeat(20_000)).as_bytes());
    }
}

#[test]
fn a_broken_cast_names_the_line_and_the_cause() {
    for (line, cause) in [
        (r#"[1, "o", "cut"#, "the file ends inside an event"),
        ("[1, \"o\", \"cut\n\"]", "the line ends inside"),
        (r#"[1, "o", "\x"]"#, "an escape that JSON does not"),
        (r#"[1, "o", "\u12g4"]"#, "four hexadecimal digits"),
        (r#"[1, "r", "wide"]"#, "expected a size"),
        (r#"[1, "o", "x", 2]"#, "expected an event"),
        (r#"[1, "o", 2]"#, "expected an event"),
        ("text", "expected an event"),
    ] {
        let error = read(format!("{V2}\n[0, \"o\", \"fine\"]\n{line}")).unwrap_err();
        assert!(error.starts_with("line 3: ") && error.contains(cause), "{line}: {error}");
    }
    let utf16: Vec<u8> =
        format!("\u{FEFF}{V2}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(read(utf16).unwrap_err().contains("UTF-16"));
    assert!(read(V2.replace(": 2,", ": 1,")).unwrap_err().contains("asciicast v1"));
    assert!(read(V2.replace("100", "100000")).unwrap_err().contains("size"));
}

#[test]
fn a_written_cast_is_json_lines_of_whole_characters() {
    let bytes = b"a\x1b\"\xF0\x9F\xA6\x80\xFF\xE2\x82b\xF0\x9F";
    let mut cast = CastWriter::new(Vec::new(), Size::new(30, 100)).unwrap();
    for (millis, byte) in (0..).zip(bytes) {
        cast.output(Duration::from_millis(millis), &[*byte]).unwrap();
    }
    let file = String::from_utf8(cast.finish().unwrap()).unwrap();
    let lines: Vec<serde_json::Value> = file.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines[4], serde_json::json!([0.006, "o", "🦀"]));
    let text = String::from_utf8_lossy(bytes).into_owned();
    assert_eq!(read(file), Ok((Some(Size::new(30, 100)), text.into())));
}
