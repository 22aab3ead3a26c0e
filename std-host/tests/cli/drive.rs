//! `glasstty drive`.

use std::io::{BufRead, BufReader, Read, Write};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use support::{is_running, wait_until};

use crate::flow::{keys, wait_for};
use crate::flow_reports::assert_in_order;
use crate::lab::Lab;
use crate::{Ran, glasstty, interrupt, wait};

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
fn steps_ask_for_a_cell_and_the_metrics() {
    let cell = |column: u32| json!({"action": "getCell", "row": 1, "column": column});
    let steps = [wait_for("go"), cell(2), cell(20), json!({"action": "getMetrics"}), cell(21)];
    let script = r"printf '\033[2J\033[1;31m世\033[mgo'; exec sleep 600";
    let (ran, answers) = drive(script, lines(&steps));
    let [wide, blank, counts] = [1, 2, 3].map(|index| &answers[index]["value"]);
    assert_eq!(
        [&wide["text"], &wide["foreground"], &wide["bold"]],
        [&json!("世"), &json!("red"), &json!(true)]
    );
    assert_eq!([&blank["text"], &blank["bold"]], [&json!(" "), &json!(false)]);
    assert_eq!([&counts["metrics"]["fullScreenClears"]["total"], &counts["blinkCells"]], [1, 0]);
    assert!(ran.code == Some(1) && answers[4]["reason"].as_str().unwrap().contains("outside"));
}

#[test]
fn a_step_that_only_asks_excuses_nothing_but_its_own_answer() {
    let alive = "echo go; exec sleep 600";
    let outside = json!({"row": 9, "column": 1, "rows": 1, "columns": 1});
    for (script, mut step, is_an_answer, code) in [
        (alive, json!({"action": "assertText", "text": "stop"}), true, 0),
        (alive, json!({"action": "waitForText", "text": "stop", "timeoutMs": 50}), true, 0),
        (alive, json!({"action": "assertTxet"}), false, 1),
        (alive, json!({"action": "assertText", "text": "go", "region": outside}), false, 1),
        ("echo go; exit 3", wait_for("stop"), true, 1),
        ("echo go; kill -SEGV $$", wait_for("stop"), false, 1),
    ] {
        step["check"] = false.into();
        let (ran, answers) = drive(script, lines(&[wait_for("go"), step.clone()]));
        assert_eq!(answers[1]["passed"], false);
        assert_eq!((ran.code, answers[1]["check"] == false), (Some(code), is_an_answer), "{step}");
    }
}

#[test]
fn it_keeps_the_evidence_of_a_flow() {
    let lab = Lab::new();
    let run = |steps: &[Value], more: &[&str]| {
        let script = "echo $CI go; read line; echo later; exec sleep 600";
        let args =
            [&["drive", "--out=out", "--env=CI=a=b"], more, &["--", "sh", "-c", script]].concat();
        let mut child = lab.command(&args).spawn().unwrap();
        let _it_may_have_refused = child.stdin.take().unwrap().write_all(lines(steps).as_bytes());
        wait(child).code
    };
    let fail = json!({"action": "fail", "reason": "my own check"});
    let capture = json!({"action": "capture", "name": "late"});
    assert_eq!(
        run(&[wait_for("a=b go"), fail, keys(&["enter"]), wait_for("later"), capture], &[]),
        Some(1)
    );
    assert_eq!(lab.json("result.json")["reason"], "step 2 (fail) failed: my own check");
    assert_eq!(lab.json("failure.screen.json")["text"], "a=b go");
    for name in
        ["5-late.screen.txt", "final.screen.txt", "raw-transcript.ansi", "terminal-recording.cast"]
    {
        assert!(lab.text(name).contains("later"), "{name}");
    }
    assert_in_order(
        &lab.text("report.html"),
        &["FAILED", "Step 2: fail", "my own check", "Step 1", "Step 5"],
    );

    assert_eq!(run(&[wait_for("go")], &[]), Some(2));
    assert_eq!(run(&[wait_for("go")], &["--replace"]), Some(0));
    assert_eq!(lab.json("result.json")["status"], "PASSED");
    assert!(
        !lab.path("out/5-late.screen.txt").exists() && !lab.path("out/failure.screen.txt").exists()
    );
}

pub fn lines(steps: &[Value]) -> String {
    steps.iter().map(|step| format!("{step}\n")).collect()
}

#[test]
fn the_manual_shows_the_examples_that_ci_runs() {
    let read = |name| std::fs::read_to_string(format!("{}/{name}", crate::REPOSITORY)).unwrap();
    for example in ["examples/drive/test_vim.py", "examples/drive/vim.test.mjs"] {
        assert!(read("docs/flows.md").contains(&read(example)), "{example}");
    }
}
