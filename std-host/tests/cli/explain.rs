//! `glasstty explain` on recordings.

use std::fs;

use serde_json::{Value, json};

use crate::{REPOSITORY, glasstty};

/// A cast of 30 by 6, with these reads 50 ms apart.
pub(crate) fn cast(reads: &[&str]) -> String {
    let event = |(index, read)| format!("{}\n", json!([f64::from(index) / 20.0, "o", read]));
    r#"{"version":2,"width":30,"height":6}"#.to_owned()
        + "\n"
        + &String::from_iter((0..).zip(reads).map(event))
}

pub(crate) fn explain(input: &str, flags: &[&str]) -> Value {
    glasstty(&[&["explain", "--json"], flags].concat(), input).json()
}

/// The findings, as in `blink[spaces]`, and then the kinds of the notes.
pub(crate) fn names(report: &Value) -> Vec<String> {
    let all = ["findings", "notes"].into_iter().flat_map(|key| report[key].as_array().unwrap());
    let name = |one: &Value| {
        let cause = one["cause"].as_str().map(|cause| format!("[{cause}]"));
        format!("{}{}", one["kind"].as_str().unwrap(), cause.unwrap_or_default())
    };
    all.map(name).collect()
}

pub(crate) fn matches(found: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Object(wanted) => wanted.iter().all(|(key, wanted)| match key.as_str() {
            "$between" => (wanted[0].as_f64()..=wanted[1].as_f64()).contains(&found.as_f64()),
            "$first" => matches(&found[0], wanted),
            "$any" => found.as_array().unwrap().iter().any(|found| matches(found, wanted)),
            _ => matches(&found[key], wanted),
        }),
        Value::Array(wanted) => found.as_array().is_some_and(|found| {
            found.len() == wanted.len()
                && found.iter().zip(wanted).all(|(found, wanted)| matches(found, wanted))
        }),
        _ => found == wanted,
    }
}

#[test]
fn the_vectors_pass_in_chunks_of_any_size() {
    let read =
        |name| fs::read_to_string(format!("{REPOSITORY}/tests/vectors/{name}.jsonl")).unwrap();
    let cases = read("explain") + &read("flicker");
    assert_eq!(cases.lines().count(), 24 + 23);
    for case in cases.lines().map(|line| line.parse::<Value>().unwrap()) {
        let args = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let (args, input) = (
            Vec::from_iter(args.filter(|&arg| arg != "r.cast")),
            case["files"]["r.cast"].as_str().unwrap(),
        );
        let ran = glasstty(&args, input);
        assert!(matches(&ran.json(), &case["json"]), "{}: {}", case["name"], ran.stdout);
        assert!(case["exit"].as_array().unwrap().contains(&json!(ran.code)), "{}", case["name"]);
        let as_text = Vec::from_iter(args.iter().copied().filter(|&arg| arg != "--json"));
        for (args, size) in [(&args, "1"), (&args, "7"), (&as_text, "3")] {
            let chunked = glasstty(&[args, &["--chunk-size", size][..]].concat(), input);
            assert_eq!(chunked.stdout, glasstty(args, input).stdout, "{}", case["name"]);
        }
    }
}

#[test]
fn each_piece_of_advice_makes_its_finding_or_its_note_go() {
    let synchronized = |frame: &str| format!("\x1b[?2026h{frame}\x1b[?2026l");
    let lines = |count| String::from_iter((0..count).map(|line| format!("{line}\r\n")));
    let redrawn = |count| format!("{}\x1b[{count}A", lines(count));
    // Each has a frame that is drawn again and again, and the frames that the advice leads to.
    for (name, faulty, fixes) in [
        (
            "blink[erase-display]",
            "\r\x1b[Jready".into(),
            vec!["\rready\x1b[K\x1b[J".into(), synchronized("\r\x1b[Jready")],
        ),
        (
            "blink[erase-line]",
            "\r\x1b[2Kready".into(),
            vec!["\rready\x1b[K".into(), synchronized("\r\x1b[2Kready")],
        ),
        ("blink[spaces]", "\r       \rready".into(), vec!["\rready  ".into()]),
        (
            "blink[spaces] flash[spaces]",
            "\r     \rlog\r\nready".into(),
            vec![synchronized("\r     \rlog\r\nready")],
        ),
        (
            "blink[delete-lines]",
            "\r\x1b[Mready".into(),
            vec!["\rready\x1b[K".into(), synchronized("\r\x1b[Mready")],
        ),
        ("blink[buffer-switch]", "\x1b[?1049l\x1b[?1049h\rready".into(), vec!["\rready".into()]),
        (
            "blink[split-update]",
            synchronized("\r\x1b[K") + &synchronized("ready"),
            vec![synchronized("\r\x1b[Kready")],
        ),
        (
            "history[duplicated-history] tall-frame",
            format!("\x1b[?25l{}", redrawn(7)),
            vec![format!("\x1b[?25l{}", redrawn(5)), lines(7)],
        ),
        ("cleared-scrollback", "\x1b[3J\rready".into(), vec!["\rready".into()]),
        ("full-clears", synchronized("\x1b[2J\x1b[Hready"), vec![synchronized("\x1b[Hready")]),
        (
            "cursor-hops",
            "\x1b[5Hready\x1b[H".into(),
            vec!["\x1b[?25l\x1b[5Hready\x1b[H\x1b[?25h".into()],
        ),
        ("cursor-style", "\x1b[5 q\rready".into(), vec!["\rready".into()]),
        (
            "open-update",
            "\x1b[?2026h\rready".into(),
            vec![
                synchronized("\rready"),
                // Restoring the mode ends an update too.
                "\x1b[?2026s\x1b[?2026h\rready\x1b[?2026r".into(),
            ],
        ),
    ] {
        let report = |frame: &String| explain(&cast(&[frame.as_str(); 12]), &[]);
        assert_eq!(names(&report(&faulty)).join(" "), name);
        fixes.iter().for_each(|fix| assert_eq!(names(&report(fix)), [""; 0], "{fix:?}"));
    }
}

#[test]
fn the_advice_also_cures_flashes_a_damaged_history_and_a_restless_layout() {
    // In a frame, `#` is its number, `@` is a line that only every other frame has, and `<` and `>` enclose an update.
    // No word is long enough to blink.
    let overwritten = "\x1b[H# a1\x1b[K\r\n# b2\x1b[K\r\n# c3\x1b[K\x1b[J";
    let (tall, wide) = ("a\r\nb\r\nc\r\nd\r\ne\r\nf\r\ng\r\n# of 12", "ab ".repeat(12));
    let printed_once = "<\r\x1b[Kline #\r\n# of 12>";
    for (name, faulty, fixes) in [
        (
            "flash[erase-display]",
            "\r\x1b[J# of 12",
            &["\r# of 12\x1b[K\x1b[J", "<\r\x1b[J# of 12>"][..],
        ),
        ("flash[erase-line]", "\r\x1b[K# of 12", &["\r# of 12\x1b[K", "<\r\x1b[K# of 12>"]),
        ("flash[spaces]", "\r         \r# of 12", &["\r# of 12  "]),
        ("flash[delete-lines]", "\r\x1b[M# of 12", &["\r# of 12\x1b[K", "<\r\x1b[M# of 12>"]),
        ("flash[buffer-switch]", "\x1b[?1049l\x1b[?1049h\r# of 12", &["\r# of 12"]),
        (
            "flash[split-update]",
            &format!("<\x1b[H\x1b[1J\x1b[J><{overwritten}>"),
            &[&format!("<\x1b[H\x1b[1J\x1b[J{overwritten}>")],
        ),
        ("flash[scroll]", &format!("\x1b[6S{overwritten}"), &[overwritten]),
        ("history[cleared-scrollback]", &format!("<\x1b[2J\x1b[3J\x1b[H{tall}>"), &[printed_once]),
        ("history[duplicated-history]", &format!("<\x1b[2J\x1b[H{tall}>"), &[printed_once]),
        (
            "layout-jump",
            "<\x1b[H\x1b[1J\x1b[J@the prompt>",
            &["<\x1b[H\x1b[1J\x1b[J@\x1b[2Hthe prompt>"],
        ),
        (
            "wrapped-redraw",
            &format!("<\x1b[A\r# {wide}\x1b[K\r\n>"),
            &[
                &format!("<\x1b[A\r# {}\x1b[K\r\n>", &wide[..24]),
                &format!("<\x1b[2A\r# {wide}\x1b[K\r\n>"),
            ],
        ),
    ] {
        let names_of = |frame: &str| {
            let frames = (10..22).map(|number| {
                format!("\x1b[?25l{frame}")
                    .replace('#', &number.to_string())
                    .replace('@', ["", "ok\r\n"][number % 2])
                    .replace('<', "\x1b[?2026h")
                    .replace('>', "\x1b[?2026l")
            });
            let frames = Vec::from_iter(frames);
            names(&explain(&cast(&Vec::from_iter(frames.iter().map(String::as_str))), &[]))
        };
        assert_eq!(names_of(faulty).first().map(String::as_str), Some(name));
        fixes.iter().for_each(|fix| assert_eq!(names_of(fix), [""; 0], "{fix:?}"));
    }
}

#[test]
fn a_key_excuses_only_the_rows_that_it_changes_and_a_resize_excuses_all() {
    let (key, resize) = (r#""i", "x""#, r#""r", "29x6""#);
    let (title, status, prompt) = ("\x1b[1H\x1b[2Ktitle", "\x1b[2H\x1b[2Kline 2", "\r\x1b[K(END)");
    for (input, answer, cells) in [
        (key, &[(1.01, status)][..], 0),
        (key, &[(1.01, prompt)], 0),
        (key, &[(1.01, title)], 5),
        (key, &[(1.01, prompt), (1.3, status)], 4),
        (key, &[(1.01, "\x1b[2H\x1b[2K"), (1.05, "line 2")], 4),
        (resize, &[(1.01, "\x1b[H\x1b[2K"), (1.05, "title")], 0),
        (resize, &[(1.6, title)], 0),
        (resize, &[(1.01, title), (1.3, title)], 5),
        (resize, &[(2.1, title)], 5),
    ] {
        let answer = answer.iter().map(|(time, read)| format!("{}\n", json!([time, "o", read])));
        let recording = cast(&["title\r\nline 1\r\n(END)"])
            + &format!("[1, {input}]\n")
            + &String::from_iter(answer);
        assert_eq!(explain(&recording, &[])["blinkCells"], cells, "{recording}");
    }
}

#[test]
fn the_text_reads_like_a_diagnostic() {
    let input = cast(&["\r\nBuild finished 1", "\r\x1b[2K", "Build finished 2\x1b[3J"]);
    let expected = r"blink[erase-line]: a line is erased, and the same text is drawn again
    --> row 2: 1 blink of 13 cells in all, for up to 50 ms
     |
   2 | Build finished 2
     | ^^^^^ ^^^^^^^^
     = first at byte 19, after 0.050 s
         \nBuild finished 1\r\e[2KBuild finished 2\e[3J
                             ^
     = help: Write over the old text and send \e[K after it, not before; or put the erase and all of
             the redraw between \e[?2026h and \e[?2026l (Ink 6.8 synchronizes its updates like
             that).

note[cleared-scrollback]: the user's scrollback is erased, and a window that was scrolled back jumps
    --> 1 time
     = help: Leave out \e[3J and \ec.

1 finding: 13 blink cells.
";
    assert_eq!(glasstty(&["explain"], &input).stdout, expected);
    let wanted = json!({"findings": [{"text": "Build finished", "first": {"ms": 50, "offset": 19}}], "hasTimes": true});
    assert!(matches(&explain(&input, &[]), &wanted));
}

#[test]
fn text_from_the_screen_stays_text() {
    let (folder, text) = (tempfile::tempdir().unwrap(), "</text><script>&\u{202E}界界\u{FFFF}");
    let picture = folder.path().join("blinks.svg");
    let input = cast(&[&format!("{text} <old>"), "\x1b]0;\u{9b}2J\x07\r\x1b[K\u{9b}", text]);
    let ran = glasstty(&["explain", "--svg", picture.to_str().unwrap()], input);
    assert!(ran.stdout.contains("| </text><script>&界界"), "{}", ran.stdout);
    assert!(
        !ran.stdout.contains(|character: char| character == '\u{202E}'
            || (character.is_control() && character != '\n'))
    );

    let picture = fs::read_to_string(picture).unwrap();
    let document = roxmltree::Document::parse(&picture).unwrap();
    let elements = document.descendants().filter(|node| node.is_element());
    assert!(
        elements
            .clone()
            .all(|node| ["svg", "rect", "text", "tspan"].contains(&node.tag_name().name()))
    );
    // The heat map, and the frames before, during and after the blink.
    let frames = elements.skip(1).filter(|node| node.has_tag_name("svg"));
    let shown = |frame: roxmltree::Node| {
        String::from_iter(
            frame.children().filter(|node| node.is_element()).filter_map(|node| node.text()),
        )
    };
    let shown = Vec::from_iter(
        frames
            .map(shown)
            .map(|text| (text.starts_with("</text><script>"), text.ends_with("<old>"))),
    );
    assert_eq!(shown, [(true, false), (true, true), (false, false), (true, false)]);
}

#[test]
fn every_version_of_a_cast_gives_its_times_and_only_a_persons_input_counts_as_a_key() {
    let (draw, erase) = (r#""\rready""#, r#""\r\u001b[K""#);
    let v2 = |delay: f64, input: &str| {
        format!(
            "{{\"version\":2,\"width\":9,\"height\":2}}\n[1,\"o\",{draw}]\n[2.0,\"o\",{erase}]\n[2,\"i\",{input}]\n[{},\"o\",{draw}]",
            2.0 + delay
        )
    };
    for (delay, longest) in [(0.25, json!(250)), (0.6, Value::Null)] {
        let frames = format!(r#""stdout":[[1,{draw}],[1,{erase}],[{delay},{draw}]]"#);
        let half = delay / 2.0;
        for input in [
            v2(delay, r#""\u001b[1;1R\u001b]11;rgb:0/0/0\u0007\u001b[?2026;2$y""#),
            format!(r#"{{"version":1,"width":9,"height":2,{frames}}}"#),
            format!(r#"{{"height":2,{frames},"version":1,"width":9}}"#),
            format!(
                "{{\"version\":3,\"term\":{{\"cols\":9,\"rows\":2}}}}\n[1,\"o\",{draw}]\n[1,\"o\",{erase}]\n[{half},\"m\",\"\"]\n[{half},\"o\",{draw}]"
            ),
        ] {
            assert_eq!(explain(&input, &[])["findings"][0]["longestMs"], longest, "{input}");
        }
    }
    // A report of the focus is no key. Shift+F3 is one, since the cursor is not in the second column.
    assert_eq!(explain(&v2(0.25, r#""\u001b[O\u001b[I""#), &[])["blinkCells"], 5);
    let report = v2(0.25, r#""\u001b[1;2R""#).replace(erase, r#""\r\u001b[K\u001b[C\u001b[6n""#);
    assert_eq!(explain(&report, &[])["blinkCells"], 5);
    for key in [r#""\u001b[1;2R""#, r#""""#, r#""\u001b""#, r#""\u001b[A""#, r#""\u001b[1;1Rq""#] {
        assert_eq!(explain(&v2(0.25, key), &[])["blinkCells"], 0, "{key}");
    }
}

#[test]
fn what_cannot_be_judged_does_not_pass() {
    let (whole, size) = (cast(&["ready", "\rready"]), ["--rows", "6"]);
    for (input, flags, reason) in [
        (&*whole, &[][..], ""),
        ("ready", &size, ""),
        ("ready\r\x1b[Kready", &size, "blinkCells=5 is above the maximum of 0"),
        ("ready", &[], "without the screen's size"),
        ("", &size, "no output"),
        (&whole[..whole.len() - 4], &[], "the recording is incomplete"),
        ("\x1b[?2026hready\r\x1b[Kready", &size, "ends inside a synchronized update"),
    ] {
        let ran = glasstty(&[&["explain", "--json", "--max-blink-cells=0"], flags].concat(), input);
        assert!(
            ran.json()["reasons"][0].as_str().unwrap_or_default().contains(reason),
            "{}",
            ran.stdout
        );
        assert_eq!(ran.code, Some((!reason.is_empty()).into()), "{input:?}");
    }
    let raw = glasstty(&["explain"], "ready\r\x1b[Kready").stdout;
    assert!(raw.contains("no times") && raw.contains("--rows") && !raw.contains(" ms"), "{raw}");
}

#[test]
fn the_picture_in_the_readme_is_that_of_its_command() {
    let folder = tempfile::tempdir().unwrap();
    let (recording, picture) =
        (format!("{REPOSITORY}/examples/ink/ink-log.cast"), folder.path().join("svg"));
    let report =
        glasstty(&["explain", "--json", &recording, "--svg", picture.to_str().unwrap()], "").json();
    assert_eq!(
        names(&report),
        [
            "blink[erase-display]",
            "blink[erase-line]",
            "history[cleared-scrollback]",
            "tall-frame",
            "full-clears"
        ]
    );
    let [drawn, shown] = [picture, format!("{REPOSITORY}/docs/blinks.svg").into()]
        .map(|path| fs::read_to_string(path).unwrap());
    assert!(drawn.lines().eq(shown.lines()));
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_stream_takes_no_more_memory() {
    use std::io::Write;

    let mut child = crate::command(&["explain", "--json"]).spawn().unwrap();
    let (mut stdin, frames) =
        (child.stdin.take().unwrap(), "\r\x1b[Kthe same line\x1b[3J".repeat(50_000));
    let [early, late] = [2, 12].map(|megabytes| {
        (0..megabytes).for_each(|_| stdin.write_all(frames.as_bytes()).unwrap());
        support::peak_bytes(child.id()).unwrap()
    });
    drop(stdin);
    assert!(late < early + 500_000, "{early} bytes, and then {late}");
    assert_eq!(crate::wait(child).json()["findings"][0]["blinks"], 14 * 50_000 - 1);
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_history_takes_no_more_memory() {
    use std::io::Write;

    let mut child = crate::command(&["explain", "--json", "--rows=3"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let [early, late] = [0..30_000, 30_000..150_000].map(|frames| {
        let frame = |number| format!("\x1b[Htitle \r\n{number:06}\r\n\r\n\r\nend");
        stdin.write_all(String::from_iter(frames.map(frame)).as_bytes()).unwrap();
        support::peak_bytes(child.id()).unwrap()
    });
    drop(stdin);
    assert!(late < early + 500_000, "{early} bytes, and then {late}");
    assert!(names(&crate::wait(child).json()).contains(&"history[duplicated-history]".into()));
}
