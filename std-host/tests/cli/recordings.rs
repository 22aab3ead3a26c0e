//! What every command makes of a recording, as people keep them.

use std::io::Write;

use serde_json::json;

use crate::lab::Lab;
use crate::{Ran, glasstty, wait};

const HEADER: &str = "{\"version\": 2, \"width\": 30, \"height\": 6}\n";
const EVENT: &str = "[0.1, \"o\", \"\\u001b[2J\\u001b[Htick\"]\n";
const JUDGE: [&str; 3] = ["scan", "--json", "--max-full-screen-clears=0"];

fn on_file(args: &[&str], name: &str, content: impl AsRef<[u8]>) -> Ran {
    let lab = Lab::new();
    lab.write(name, content);
    wait(lab.command(args).arg(name).spawn().unwrap())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_packed_cast_is_judged_by_what_it_holds_in_every_command() {
    let cast = |event: &str| gzip(format!("{HEADER}{event}").as_bytes());
    let ran = on_file(&JUDGE, "r.cast.gz", cast(&EVENT.repeat(3)));
    assert_eq!(
        (ran.code, &ran.json()["metrics"]["fullScreenClears"]["total"]),
        (Some(1), &json!(3))
    );
    assert_eq!(on_file(&JUDGE, "r.cast.gz", cast(r#"[0, "o", "calm"]"#)).code, Some(0));
    assert_eq!(glasstty(&["screen"], cast(EVENT)).stdout, "tick\n");
    assert_eq!(glasstty(&["detect"], cast(r#"[0, "o", "\u001b[?1049h"]"#)).code, Some(1));
    let bad_frame = cast(r#"[0, "o", "\u001b]9002;x\u001b\\"]"#);
    assert_eq!(
        glasstty(&["endpoint", "--json"], bad_frame).json()["diagnostics"][0]["layer"],
        "framing"
    );
}

#[test]
fn a_file_named_like_a_cast_is_one_or_is_terminal_output() {
    let mut tar = b"r.cast".to_vec();
    tar.resize(257, 0);
    tar.extend(format!("ustar\0{HEADER}{EVENT}").bytes());
    for (name, content, cause) in [
        (
            "r.cast",
            format!("A title\n{HEADER}{EVENT}").into_bytes(),
            "does not start with their header",
        ),
        (
            "R.CAST",
            format!("\x1b[32mrecording\r\n{HEADER}{EVENT}").into(),
            "does not start with their header",
        ),
        ("r.cast.gz", gzip(b"{\"version\": 2, \"width\": 30}\r\n"), "`height` must be"),
        ("r.cast", b"{oops\r\n".into(), "the header is damaged"),
        ("r.cast", b"<html>\r\n<h1>404</h1>\r\n".into(), "a web page"),
        ("r.cast", b"404: Not Found".into(), "no sign of terminal output"),
        ("r.cast.br", (0..=200).rev().collect(), "binary data"),
        ("casts.tar", tar.clone(), "packed with tar"),
        ("casts.tgz", gzip(&tar), "packed with tar"),
    ] {
        let ran = on_file(&JUDGE, name, &content);
        assert!(ran.code == Some(2) && ran.stdout.is_empty(), "{cause}: {}", ran.stdout);
        assert!(
            [name, cause, "--raw"].iter().all(|part| ran.stderr.contains(part)),
            "{}",
            ran.stderr
        );
        let forced = on_file(&["scan", "--json", "--raw"], name, &content);
        assert_eq!(forced.json()["metrics"]["bytes"], content.len());
    }
    for (name, output, code) in [
        ("r.cast", &b"\x1b[2J\xE9"[..], 1),
        ("r.cast", b"plain\r\n", 0),
        ("r.cast", b"{\"name\": \"demo\", \"version\": 2}\r\n", 0),
        ("r.cast.txt", b"plain\n", 0),
    ] {
        let ran = on_file(&JUDGE, name, output);
        assert_eq!((ran.code, &ran.json()["metrics"]["bytes"]), (Some(code), &json!(output.len())));
    }
}

#[test]
fn a_cut_cast_gives_what_came_before_with_a_warning_and_never_passes() {
    let whole = format!("{HEADER}[0, \"o\", \"tick\"]\n");
    let cut = format!("{whole}[0.9, \"o\", \"lost\\u001b[2");
    let ran = glasstty(&["screen"], &cut);
    assert_eq!((ran.code, &*ran.stdout), (Some(0), "tick\n"));
    assert!(
        ran.stderr.starts_with("glasstty: warning: standard input: line 3: the file ends inside")
    );
    assert_eq!(glasstty(&["scan"], &cut).code, Some(0));
    let ran = glasstty(&JUDGE, &cut);
    let reason = "the recording is incomplete: line 3: the file ends inside an event";
    assert_eq!((ran.code, &ran.json()["reasons"]), (Some(1), &json!([reason])));
    let ran = glasstty(&JUDGE, &whole);
    assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
}

#[test]
fn no_output_is_no_evidence() {
    let reasons = json!(["no output: there is nothing to judge"]);
    for empty in [Vec::new(), HEADER.into(), gzip(b""), b"\xFF\xFE".into(), "\u{FEFF}".into()] {
        let ran = glasstty(&JUDGE, &empty);
        assert_eq!((ran.code, &ran.json()["reasons"]), (Some(1), &reasons));
        assert_eq!(glasstty(&["scan"], &empty).code, Some(0));
    }
    let run = |program| glasstty(&[&JUDGE[..], &["--", program]].concat(), "");
    assert_eq!((run("true").code, &run("true").json()["reasons"]), (Some(1), &reasons));
    assert_eq!(run("echo").code, Some(0));
}

#[test]
fn lone_line_feeds_are_converted_on_request() {
    assert_eq!(glasstty(&["screen"], "tick\ntwo\n").stdout, "tick\n    two\n");
    assert_eq!(glasstty(&["screen", "--convert-eol"], "tick\ntwo\n").stdout, "tick\ntwo\n");
    let events = ["a\r", "\nb", "\n", "\n\nc\r\n"].map(|data| json!([0, "o", data]).to_string());
    let ran =
        glasstty(&["scan", "--json", "--convert-eol"], HEADER.to_owned() + &events.join("\n"));
    assert_eq!(
        ran.json()["metrics"],
        glasstty(&["scan", "--json"], "a\r\nb\r\n\r\n\r\nc\r\n").json()["metrics"]
    );
    assert_eq!(glasstty(&["scan", "--convert-eol", "--", "echo"], "").code, Some(2));
}

#[test]
fn lone_carriage_returns_are_converted_on_request() {
    let log = "tick\rto\r\nend\n.";
    assert_eq!(glasstty(&["screen"], log).stdout, "tock\nend\n   .\n");
    assert_eq!(glasstty(&["screen", "--convert-cr"], log).stdout, "tick\nto\nend\n   .\n");
    let events = ["a\r", "\nb\r", "\r", "c\nd"].map(|data| json!([0, "o", data]).to_string());
    let cast = HEADER.to_owned() + &events.join("\n");
    let ran = glasstty(&["screen", "--convert-cr", "--convert-eol"], cast);
    assert_eq!(ran.stdout, "a\nb\n\nc\nd\n");
    assert_eq!(glasstty(&["scan", "--convert-cr", "--", "echo"], "").code, Some(2));
}

#[test]
#[ignore = "needs script, gzip, zstd, xz, bzip2 and jq"]
fn what_real_programs_write_is_read_or_named() {
    let lab = Lab::new();
    lab.write("r.cast", HEADER.to_owned() + &EVENT.repeat(20_000));
    lab.write(
        "v1.json",
        r#"{"version": 1, "width": 30, "height": 6, "stdout": [[0, "\u001b[2Jtick"]]}"#,
    );
    let record = format!("{} scan --rows 6 --cols 30 -- script -qc", crate::GLASSTTY);
    for (command, result) in [
        ("gzip < r.cast", Ok(20_000)),
        ("zstd -19 < r.cast", Ok(20_000)),
        ("pzstd -qc r.cast", Ok(20_000)),
        ("jq . r.cast", Ok(20_000)),
        ("jq -S . v1.json", Ok(1)),
        (
            &format!(
                "{record} 'true\nprintf \"\\033[2Jtick\"' typescript > /dev/null; cat typescript"
            ),
            Ok(1),
        ),
        ("xz < r.cast", Err("packed with xz")),
        ("bzip2 < r.cast", Err("packed with bzip2")),
        ("jq -s . r.cast", Err("wrapped in an array")),
    ] {
        let made = std::process::Command::new("sh")
            .args(["-ec", command])
            .current_dir(lab.path(""))
            .output();
        let file = made.ok().filter(|made| made.status.success()).expect(command).stdout;
        let (scan, screen) = (glasstty(&JUDGE, &file), glasstty(&["screen", "--json"], &file));
        match result {
            Ok(clears) => {
                assert_eq!(
                    scan.json()["metrics"]["fullScreenClears"]["total"],
                    clears,
                    "{command}"
                );
                assert_eq!(
                    (&screen.json()["cols"], &screen.json()["text"]),
                    (&json!(30), &json!("tick"))
                );
            }
            Err(cause) => assert!(scan.code == Some(2) && scan.stderr.contains(cause), "{command}"),
        }
    }
}

#[test]
fn a_recording_that_is_known_to_be_cut_says_so_and_passes_nothing() {
    let cast = format!("{HEADER}[0, \"o\", \"tick\"]\n");
    let marked = |label: &str| format!("{cast}{}\n", json!([1, "m", label]));
    let script = |last: &str| {
        let date = "2026-03-01 10:00:00+00:00";
        let last = if last.is_empty() { String::new() } else { format!("\nFim {date} [{last}]\n") };
        format!("Início {date} [TERM=\"xterm\" COLUMNS=\"30\" LINES=\"6\"]\ntick{last}")
    };
    let lab = Lab::new();
    for (folder, is_cut) in [("cut", true), ("whole", false)] {
        let files = [
            ("marked.cast", marked(if is_cut { "glasstty: cut: too long" } else { "chapter" })),
            ("killed.log", script(if is_cut { "" } else { "CODE=\"0\"" })),
            ("limited.log", script(if is_cut { "<too long>" } else { "CODE=\"0\"" })),
            ("raw-transcript.ansi", "tick".into()),
            ("raw.ansi", "tick".into()),
        ];
        let flags = json!({"artifacts": {"transcriptTruncated": is_cut}, "capture": {"outputLimitExceeded": is_cut}});
        for result in ["result.json", "summary.json"] {
            lab.write(&format!("{folder}/{result}"), flags.to_string());
        }
        for (name, content) in files {
            let path = format!("{folder}/{name}");
            lab.write(&path, content);
            let explain = ["explain", "--rows=6", "--max-blink-cells=0"];
            for (args, code) in [(&JUDGE[..], 1), (&explain, 1), (&["detect"], 2), (&["screen"], 0)]
            {
                let ran = wait(lab.command(args).arg(&path).spawn().unwrap());
                assert_eq!(ran.code, Some(if is_cut { code } else { 0 }), "{args:?} {path}");
                assert_eq!(ran.stderr.contains("only what came before"), is_cut, "{args:?} {path}");
            }
        }
    }
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let (lab, cast) = (Lab::new(), format!("{HEADER}{EVENT}"));
    let flow = r#"{"target": {}, "steps": []}"#;
    lab.write("b.cast", &cast);
    std::os::unix::fs::symlink("b.cast", lab.path("link.svg")).unwrap();
    for (args, name, content, is_kept) in [
        ("screen --svg % b.cast", "a.cast", &*cast, true),
        ("screen --svg % b.cast", "a.log", "plain\r\n", true),
        ("screen --svg % %", "input.svg", "plain\r\n", true),
        ("screen --svg link.svg %", "b.cast", &cast, true),
        ("explain --svg % b.cast", "cast.svg", &cast, true),
        ("explain --svg % -- echo", "a.snap", "text", true),
        ("explain --svg % --record % -- echo", "both", "", true),
        ("explain --record % -- echo", "a.scenario.json", "{}", true),
        ("scan --record % -- echo", "login.json", flow, true),
        ("scan --record % -- sh %", "app.sh", "echo", true),
        ("screen --svg % b.cast", "old.svg", "old", false),
        ("explain --svg % b.cast", "picture", "<svg/>", false),
        ("scan --record % -- echo", "old.cast", &cast, false),
        ("scan --record % -- echo", "old.log", "plain", false),
    ] {
        lab.write(name, content);
        let args = args.replace('%', name);
        let ran = wait(lab.command(&Vec::from_iter(args.split(' '))).spawn().unwrap());
        assert_eq!(ran.code, Some(if is_kept { 2 } else { 0 }), "{args}: {}", ran.stderr);
        assert_eq!(std::fs::read_to_string(lab.path(name)).unwrap() == content, is_kept, "{args}");
    }
}
