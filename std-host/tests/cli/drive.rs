//! `glasstty drive`.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use support::{is_running, wait_until};

use crate::flow::{keys, wait_for};
use crate::lab::Lab;
use crate::{GLASSTTY, REPOSITORY, Ran, glasstty, interrupt, wait};

pub fn drive(script: &str, input: impl AsRef<[u8]>) -> (Ran, Vec<Value>) {
    let ran = glasstty(&["drive", "--rows=3", "--cols=20", "--", "sh", "-c", script], input);
    let answers = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    (ran, answers)
}

#[test]
fn each_step_is_answered_with_the_screen_and_the_program_is_ended() {
    let steps = format!("\u{feff}{}\r\n\n{}", wait_for("go"), keys(&["shift+enter"]));
    let (ran, answers) = drive("echo $$ go; exec sleep 600", steps);
    assert_eq!((ran.code, answers.len()), (Some(0), 2), "{}", ran.stdout);
    let line = answers[0]["screen"]["lines"][0].as_str().unwrap();
    let screen =
        glasstty(&["screen", "--json", "--rows=3", "--cols=20"], format!("{line}\r\n")).json();
    assert_eq!(answers[0], json!({"passed": true, "screen": screen}));
    assert!(answers[1]["observations"][0].as_str().unwrap().contains("without shift"));
    assert!(!is_running(line.trim_end_matches(" go")));
}

#[test]
fn a_failed_or_invalid_step_does_not_end_it() {
    let long = format!("{{\"action\": \"paste\", \"text\": \"{}\"}}", "x".repeat(2 << 20));
    for (line, cause) in [
        (&br#"{"action": "assertText", "text": "stop"}"#[..], "does not show"),
        (br#"{"action": "assertTxet"}"#, "did you mean `assertText`?"),
        (br#"{"action": "assertText", "text": "(", "regex": true}"#, "step:1:34: text: "),
        (b"{", "step:1:"),
        (b"\"caf\xe9\"", "UTF-8"),
        (long.as_bytes(), "longer than 1 MiB"),
    ] {
        let (ran, answers) = drive(
            "echo go; exec sleep 600",
            [line, format!("\n{}\n", wait_for("go")).as_bytes()].concat(),
        );
        let passed =
            Vec::from_iter(answers.iter().map(|answer| answer["passed"].as_bool().unwrap()));
        assert_eq!((ran.code, passed), (Some(1), vec![false, true]));
        assert!(answers[0]["reason"].as_str().unwrap().contains(cause), "{}", answers[0]);
    }
}

#[test]
fn a_crash_and_a_missing_program_do_not_pass() {
    let (ran, _) = drive(
        "echo go; read line; kill -SEGV $$",
        format!("{}\n{}\n", wait_for("go"), keys(&["enter"])),
    );
    assert!(ran.code == Some(1) && ran.stderr.contains("SIGSEGV"), "{}", ran.stderr);
    assert_eq!(glasstty(&["drive", "--", "./missing"], "").code, Some(2));
}

#[test]
fn the_program_runs_on_between_steps_and_ends_with_an_interrupt() {
    let lab = Lab::new();
    let script = "seq 100000; echo $$ > new; mv new pid; exec sleep 600";
    let mut child =
        lab.command(&["drive", "--update-snapshots", "--", "sh", "-c", script]).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let pid = wait_until(|| std::fs::read_to_string(lab.path("pid")).ok());
    writeln!(stdin, "{}", json!({"action": "assertSnapshot", "file": "out/a.snap"})).unwrap();
    assert!(
        BufReader::new(stdout).lines().next().unwrap().unwrap().starts_with(r#"{"passed":true"#)
    );
    assert!(lab.text("a.snap").ends_with("99999\n100000\n"));
    interrupt(&child);
    assert_eq!(wait(child).code, Some(130));
    assert!(!is_running(pid.trim()));
}

#[test]
fn sigterm_ends_it_while_the_client_is_not_reading() {
    let lab = Lab::new();
    let script = "seq -f %0900g 200; echo $$ > new; mv new pid; echo go; exec sleep 600";
    let args = ["drive", "--rows=200", "--cols=1000", "--", "sh", "-c", script];
    let mut child = lab.command(&args).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "{}", wait_for("go")).unwrap();
    // The answer has begun, and is far more than a pipe holds.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    wait_until(|| child.try_wait().unwrap());
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert!(!is_running(std::fs::read_to_string(lab.path("pid")).unwrap().trim()));
}

#[test]
#[ignore = "needs vim and Debian's python3-pytest"]
fn pytest_drives_vim() {
    let path = format!("{}:/usr/bin:/bin", Path::new(GLASSTTY).parent().unwrap().display());
    let mut pytest = Command::new("/usr/bin/python3");
    pytest.args(["-B", "-m", "pytest", "-p", "no:cacheprovider", "examples/drive"]);
    let output = pytest.env("PATH", path).current_dir(REPOSITORY).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn the_manual_shows_the_pytest_file() {
    let read = |name| std::fs::read_to_string(Path::new(REPOSITORY).join(name)).unwrap();
    assert!(read("docs/flows.md").contains(&read("examples/drive/test_vim.py")));
}
