//! Reading raw bytes and asciicasts, and writing the latter.

use std::io::{self, Read, Write};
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
        b"\xFF\x1b[2J\0",
        json_log,
        b"{\n  \"version\": 1,\n  \"width\": 640,\n  \"height\": 480\n}\n",
        br#"{"version": "1.0.0", "width": 80, "height": 24}"#,
        br#"{"command": "ls", "stdout": [[1, "line"]]}"#,
        br#"{"version": 1, "stdout": "\u001b[1mtext"}"#,
        b"{ version: 2, name: 'demo' }\n",
        b"[1, \"a\", \"b\"]\n[1/10] Building",
        b"{\n  \x1b[34m\"version\"\x1b[m: 2",
        format!(r#"{{"version": 2, "data": "{}"}}"#, "x".repeat(1 << 20)).as_bytes(),
        format!("$ cat demo.cast\r\n{V2}\r\n[0, \"o\", \"\\u001b[2J\"]").as_bytes(),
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
        [2, "s", {"text": ["]", "\n"]}]
        [2, "long code", 12]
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
}

#[test]
fn what_starts_like_a_cast_or_an_archive_is_never_raw() {
    let event = "\n[0, \"o\", \"\\u001b[2J\"]\n";
    let v1 = "{\n  'version': 1,\n  'width': 9,\n  'stdout': [[0, '\\u001b[2J']]\n}";
    for (file, cause) in [
        (V2.replace(": 2,", ": 1,").into_bytes(), "asciicast v1"),
        (V2.replace(": 2,", ": 4,").into(), "asciicast v4"),
        (V2.replace("100", "100000").into(), "size"),
        ((V2.replace("100", "\"100\"") + event).into(), "`width` must be a whole number"),
        ((V3.replace("rows", "lines") + event).into(), "`term.rows` must be"),
        ((V2.replace("version", "verison") + event).into(), "`version` must be"),
        ((r#"{"version": 2, "cols": 9}"#.to_owned() + event).into(), "`height` must be"),
        ((V2.replace("100,", "100") + event).into(), "line 1: the header is damaged: expected `,`"),
        ((V2.replacen('"', "“", 1) + event).into(), "the header is damaged"),
        ((V2.replace("xterm", &"x".repeat(1 << 20)) + event).into(), "longer than 1 MiB"),
        (v1.into(), "line 2: the header is damaged"),
        (V2[..20].into(), "the file ends inside the header"),
        (event.into(), "line 2: there are asciicast events here"),
        (format!("[{V2},{event}]").into(), "wrapped in an array"),
        (b"version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        (b"\xFD7zXZ\0\0".into(), "xz"),
        (b"BZh91AY&SY".into(), "bzip2"),
        (b"PK\x03\x04".into(), "zip"),
        (gzip(&gzip(V2.as_bytes())), "a second layer of gzip"),
        (utf16(V2, u16::to_le_bytes)[2..].into(), "without a byte-order mark"),
        ("\u{FEFF}{".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(), "UTF-32"),
    ] {
        let error = read(file).expect_err(cause);
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

const OUTPUT: &str = "\x1b[2Jtick ✓🦀\r\n\nScript done on its own\r\nend";

/// [`OUTPUT`] at 30 by 100, in each format.
fn recordings() -> Vec<String> {
    let (first, second) = OUTPUT.split_at(6);
    let events = [first, second].map(|data| serde_json::json!([0.5, "o", data]));
    let sorted = serde_json::json!({"version": 1, "width": 100, "height": 30, "stdout": [[0, first], [1.5, second]]});
    let v1 = format!(
        r#"{{"version":1,"width":100,"height":30,"stdout":{},"duration":1.5}}"#,
        sorted["stdout"]
    );
    let terminal = r#"TERM="xterm" TTY="/dev/pts/0" COLUMNS="100" LINES="30""#;
    let script = |command: &str| {
        format!(
            "Script started on 2031-01-02 [{command}{terminal}]\n{OUTPUT}\nScript done on 2031-01-02 [COMMAND_EXIT_CODE=\"0\"]\n"
        )
    };
    vec![
        format!("{V2}\n{}\n{}\n", events[0], events[1]),
        format!(
            "{:#}\n{:#}\n{:#}\n",
            V3.parse::<serde_json::Value>().unwrap(),
            events[0],
            events[1]
        ),
        format!("{}\n{}{}", V2.replace("xterm", &"x".repeat(70_000)), events[0], events[1]),
        v1.replace(",\"", ",\r\n  \""),
        v1,
        format!("{sorted:#}\n"),
        script(""),
        script("COMMAND=\"echo LINES=\"1\"\n[ a ]\nls\" "),
    ]
}

#[test]
fn every_format_gives_the_same_however_it_is_packed() {
    for recording in recordings() {
        let (bytes, wide) = (recording.as_bytes(), utf16(&recording, u16::to_le_bytes));
        let (start, end) = bytes.split_at(50);
        for file in [
            bytes.to_vec(),
            format!("\u{FEFF}{recording}").into(),
            utf16(&recording, u16::to_be_bytes),
            gzip(&wide),
            wide,
            [gzip(start), gzip(end)].concat(),
            [zstd(start), b"\x5F\x2A\x4D\x18\x01\0\0\0x".into(), zstd(end)].concat(),
        ] {
            assert_eq!(
                read(file),
                Ok((Some(Size::new(30, 100)), OUTPUT.into())),
                "{recording:.200}"
            );
        }
    }
    for raw in [
        utf16(OUTPUT, u16::to_le_bytes),
        zstd(OUTPUT.as_bytes()),
        format!("Script started on Mon\n{OUTPUT}").into(),
    ] {
        assert_eq!(read(raw), Ok((None, OUTPUT.into())));
    }
}

#[test]
fn packed_data_that_is_cut_or_damaged_is_an_error() {
    for (name, packed) in [("gzip", gzip(OUTPUT.as_bytes())), ("zstd", zstd(OUTPUT.as_bytes()))] {
        let mut damaged = packed.clone();
        *damaged.last_mut().unwrap() ^= 1;
        for file in (4..packed.len()).map(|len| &packed[..len]).chain([&damaged[..]]) {
            assert!(
                read(file).unwrap_err().starts_with(&format!("the {name} data")),
                "{}",
                file.len()
            );
        }
    }
}

#[test]
fn a_cast_that_is_cut_anywhere_in_its_last_event_says_so() {
    let v1 = r#"{"version": 1, "width": 9, "height": 9, "stdout": [[0, "kept"]"#;
    for (start, end) in [
        (format!("{V2}\n[0, \"o\", \"kept\"]\n"), r#"[1.5e1, "o", "a\n\ud83e\udd80"]"#),
        (format!("{V2}\n[0, \"o\", \"kept\"]\n"), r#"[1, "s", [1, {}]]"#),
        (v1.to_owned(), r#", [1, ""], [2, ""]], "duration": 3}"#),
    ] {
        assert!(read(format!("{start}{end}")).is_ok());
        for (len, added) in (1..end.len()).flat_map(|len| [(len, ""), (len, "\r\n")]) {
            let file = format!("{start}{}{added}", &end[..len]);
            let mut reader = Reader::new(file.as_bytes()).unwrap();
            assert_eq!(reader.next_event().unwrap(), Some(Event::Output(b"kept")));
            let error = reader.next_event().unwrap_err();
            // A line break in the name of a member is damage of another kind.
            let is_in_name = !added.is_empty() && start == v1 && file.matches('"').count() % 2 == 1;
            assert!(
                is_in_name || matches!(error, Error::InvalidCast { is_cut: true, .. }),
                "{file}: {error}"
            );
        }
    }
}

#[test]
fn a_size_of_nothing_is_the_usual_one() {
    let file = format!("{}\n[0, \"r\", \"0x0\"]", V2.replace("100", "0").replace("30", "0"));
    assert_eq!(read(file), Ok((Some(Size::new(24, 80)), b"<24 rows, 80 columns>".into())));
}

#[test]
fn raw_output_is_not_held_up_by_a_source_that_has_no_more_yet() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this read would block")
        }
    }
    for start in ["$", "\x1b", "Name? ", "{\"level\": \"info\"}\n", "[1/10] Building", "version 2"]
    {
        let mut reader = Reader::new(start.as_bytes().chain(Stalled)).unwrap();
        assert_eq!(reader.next_event().unwrap(), Some(Event::Output(start.as_bytes())));
    }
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

const DATE: &str = "2026-03-01 10:00:00+01:00";
const FIELDS: &str = r#"COMMAND="app" TERM="xterm" TTY="/dev/pts/1" COLUMNS="120" LINES="40""#;

#[test]
fn a_typescript_is_known_by_its_form_in_any_language() {
    for (first, last) in [
        ("Skript gestartet auf % [", "Skript beendet auf % [COMMAND_EXIT_CODE=\"0\"]"),
        ("Script spuštěn v\u{A0}% [", "Script ukončen v\u{A0}% [NÁVRATOVÝ_KÓD_PŘÍKAZU=„0“]"),
        ("Skriptet startade på % [", "Skriptet färdigt % [COMMAND_EXIT_CODE=”130”]\n"),
        ("Сценарій на % запущено [", "Сценарій на % завершено [COMMAND_EXIT_CODE=\"0\"]"),
        ("脚本启动于 % [", "脚本完成于 % [<超过了最大输出大小>]"),
    ] {
        let session =
            |fields: &str| format!("{first}{fields}]\nReady\r\n\n{last}\n").replace('%', DATE);
        assert_eq!(read(session(FIELDS)), Ok((Some(Size::new(40, 120)), b"Ready\r\n".into())));
        assert_eq!(read(session("<nicht im Terminal>")), Ok((None, b"Ready\r\n".into())));
        let appended = session(FIELDS).repeat(2) + &session(&FIELDS.replace("40", "9"));
        let output = b"Ready\r\nReady\r\n<9 rows, 120 columns>Ready\r\n";
        assert_eq!(read(appended), Ok((Some(Size::new(40, 120)), output.into())));
    }
}

#[test]
fn a_programs_lines_are_not_taken_for_those_of_script() {
    let log = format!("Started at {DATE} [main]\nDone at {DATE} [CODE=\"0\"]\n");
    assert_eq!(read(&log), Ok((None, log.clone().into())));
    let first = format!("Script started on {DATE} [{FIELDS}]");
    let last = format!("\nScript done on {DATE} [COMMAND_EXIT_CODE=\"0\"]\n");
    let printed = format!("$ cat old\r\n{first}\r\nold{}$ ", last.replace('\n', "\r\n"));
    assert_eq!(read(format!("{first}\n{printed}{last}")).unwrap().1, printed.as_bytes());
    let after_a_kill = format!("{first}\none\r\n{first}\n{first}\ntw{first}\no{last}");
    assert_eq!(read(after_a_kill).unwrap().1, b"one\r\ntwo");
}

#[test]
fn a_timing_file_is_refused_and_other_numbers_are_output() {
    for timing in
        ["0.010128 16\n0.125765 16\n", "H 0.000000 START_TIME 2026\nO 0.1 4\n", "O 0.004000 9\r\n"]
    {
        assert!(read(timing).unwrap_err().contains("timing file of script"), "{timing}");
    }
    for output in ["0.5 16\n", "0.010128 16 ms\n", "1234567890\n"] {
        assert_eq!(read(output), Ok((None, output.into())));
    }
}

#[test]
fn buildkites_stamps_are_dropped_and_other_strings_stay() {
    let stamp = "\x1b_bk;t=1700000000001\x07";
    let log = format!("${stamp}one\r\n{stamp}{stamp}\x1b[Ktwo{stamp}").repeat(2000);
    assert_eq!(read(log), Ok((None, "$one\r\n\x1b[Ktwo".repeat(2000).into())));
    for kept in ["a\x1b_Gi=1\x07b\x1b\\", "a\x1b_bk;t=1\x1b\\", "a\x1b_bk;t=1", "a\x1b_b"] {
        assert_eq!(read(kept), Ok((None, kept.into())));
    }
    let mut reader = Reader::new(stamp.as_bytes()[..1].chain(&stamp.as_bytes()[1..])).unwrap();
    for piece in [b"\x1b", b"\\"] {
        assert_eq!(reader.next_event().unwrap(), Some(Event::Output(piece)));
    }
    assert_eq!(reader.next_event().unwrap(), None);
}
