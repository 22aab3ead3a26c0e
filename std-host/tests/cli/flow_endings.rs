//! `glasstty flow` and `glasstty drive`: how the program ends.

use std::fs;

use serde_json::{Value, json};

use crate::drive::drive;
use crate::flow::{keys, wait_for};
use crate::lab::Lab;

const IDLE: &str = "while :; do sleep 0.02; done";

/// A wait that lasts until the program ends.
fn pause() -> Value {
    json!({"action": "wait", "ms": 30_000})
}

/// Runs the steps as a flow and through `drive`, once the script is ready. They pass if `cause` is empty.
fn check(script: &str, steps: &[Value], cause: &str) {
    let (lab, steps) = (Lab::new(), [&[wait_for("ready")], steps].concat());
    let ran = lab.script(script, steps.clone().into(), &["--junit=junit.xml"]);
    let fails = !cause.is_empty();
    assert!(
        ran.code == Some(fails.into()) && ran.stdout.contains(cause),
        "{script}: {}",
        ran.stdout
    );
    let report = fs::read_to_string(lab.path("junit.xml")).unwrap();
    assert_eq!([report.contains("<failure"), ran.stdout.contains("1 │ready")], [fails; 2]);

    let (ran, _) = drive(script, String::from_iter(steps.iter().map(|step| format!("{step}\n"))));
    let said = ran.stdout + &ran.stderr;
    assert!(ran.code == Some(fails.into()) && said.contains(cause), "{script}: {said}");
}

#[test]
fn a_bad_ending_fails_unless_a_step_asks_for_it() {
    let exited = json!({"action": "assertProcessExited"});
    let code = |code: u8| json!({"action": "assertProcessExited", "exitCode": code});
    let signal = |name: &str| json!({"action": "assertProcessExited", "signal": name});
    let text = json!({"action": "assertText", "text": "ready"});
    for (ending, steps, cause) in [
        ("exit 3", vec![pause()], "ended badly (exit code 3)"),
        ("exit 3", vec![exited.clone()], "ended badly (exit code 3)"),
        ("exit 3", vec![pause(), text, code(3)], ""),
        ("exit 0", vec![pause()], ""),
        ("exit 0", vec![exited.clone()], ""),
        ("kill -KILL $$", vec![pause()], "ended badly (killed by SIGKILL)"),
        ("kill -KILL $$", vec![exited], "ended badly (killed by SIGKILL)"),
        ("kill -KILL $$", vec![signal("kill")], ""),
        ("kill -KILL $$", vec![signal("TERM")], "expected a death by SIGTERM"),
    ] {
        check(&format!("printf ready; {ending}"), &steps, cause);
    }
}

#[test]
fn an_ending_that_the_test_has_caused_passes() {
    let signal = |name: &str| json!({"action": "signal", "name": name});
    let reads = "read line; read line; exit 1";
    for (traps, then, steps, cause) in [
        (":", IDLE, vec![signal("TERM"), pause()], ""),
        (":", IDLE, vec![keys(&["ctrl+c"]), pause()], ""),
        ("trap 'exit 1' INT", IDLE, vec![keys(&["ctrl+c"]), pause()], ""),
        ("trap 'exit 3' TERM", IDLE, vec![], ""),
        ("trap 'exit 1' USR1", IDLE, vec![signal("USR1"), pause()], "exit code 1"),
        ("trap 'kill -KILL $$' TERM", IDLE, vec![signal("TERM"), pause()], "SIGKILL"),
        ("trap '' INT", reads, vec![keys(&["ctrl+c", "enter", "enter"]), pause()], "exit code 1"),
    ] {
        check(&format!("{traps}; printf ready; {then}"), &steps, cause);
    }
}

#[test]
fn the_answers_of_drive_tell_the_exit() {
    let steps = format!("{}\n{}\n{}\n", wait_for("go"), keys(&["enter"]), pause());
    let (_, answers) = drive("echo go; read line; exit 3", &steps);
    assert_eq!(answers[0].get("exit"), None);
    assert_eq!(answers[2]["exit"], json!({"code": 3, "exitCode": 3, "signal": null}));

    let (_, answers) = drive("ulimit -c 0; echo go; read line; kill -SEGV $$", &steps);
    assert_eq!(
        [&answers[2]["passed"], &answers[2]["exit"]["signal"]],
        [&json!(false), &json!("SIGSEGV")]
    );
}
