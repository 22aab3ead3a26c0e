//! `glasstty flow`: assertions that wait, and the wait after a resize.

use serde_json::{Value, json};

use crate::flow::{assert_passed, wait_for};
use crate::flow_steps::check;
use crate::lab::Lab;

/// What each assertion below asks for.
const CHANGE: &str =
    r"printf '\033[H\033[Kgo \033[7mitem\033[m later\033]2;done\007\033]52;c;aGk=\007\033[?2004h'";

fn within(mut step: Value, ms: u32) -> Value {
    step["timeoutMs"] = ms.into();
    step
}

fn snapshot() -> Value {
    json!({"action": "assertSnapshot", "file": "out.snap"})
}

#[test]
fn a_positive_assertion_waits_only_with_a_timeout() {
    let start = r"printf '\033[?1003hgo item'";
    let late = format!("{start}; sleep 0.4; {CHANGE}; exec sleep 600");
    let never = format!("{start}; exec sleep 600");
    for (step, cause) in [
        (json!({"action": "assertText", "text": "later"}), r#"does not show "later""#),
        (
            json!({"action": "assertStyle", "text": "item", "inverse": true}),
            r#"not {"inverse":true}"#,
        ),
        (json!({"action": "assertTitle", "text": "done"}), r#"not "done""#),
        (json!({"action": "assertCursor", "row": 1, "column": 14}), "not 1:14"),
        (json!({"action": "assertMode", "mode": 2004, "set": true}), "is not set"),
        (json!({"action": "assertClipboard", "text": "hi"}), "(OSC 52)"),
        (json!({"action": "click", "text": "later"}), r#"does not show "later""#),
    ] {
        check(&late, &[within(step.clone(), 30_000)], "");
        check(&never, &[within(step.clone(), 200)], &format!("{cause}; timed out after"));
        check(start, &[within(step.clone(), 30_000)], &format!("{cause}; the program has exited"));
        let reason = check(&never, &[step], cause).json("result.json")["reason"].clone();
        assert!(reason.as_str().unwrap().ends_with(cause), "{reason}");
    }
}

#[test]
fn a_waiting_assertion_sees_only_whole_frames() {
    let script = r"printf go; while :; do printf '\033[?2026h\rhalf'; sleep 0.02; printf '\r\033[Kgo\033[?2026l'; sleep 0.02; done";
    check(script, &[within(json!({"action": "assertText", "text": "half"}), 400)], "timed out");
}

#[test]
fn an_absence_and_a_missing_snapshot_never_wait() {
    let absent = json!({"action": "assertNotText", "text": "Error"});
    for (step, cause) in [(absent, r#"shows "Error""#), (snapshot(), "writes it")] {
        let lab = check("printf 'go Error'; exec sleep 600", &[within(step, 30_000)], cause);
        assert!(lab.json("result.json")["reason"].as_str().unwrap().ends_with(cause));
    }
}

#[test]
fn a_waiting_snapshot_is_neither_compared_nor_written_too_soon() {
    let lab = Lab::new();
    let run = |text: &str, ms: u32, args: &[&str]| {
        let script = format!("printf go; sleep 0.2; printf ' {text}'; exec sleep 600");
        let steps = json!([wait_for("go"), within(snapshot(), ms)]);
        let ran = lab.script(&script, steps, &[args, &["--replace"]].concat());
        (ran.code, std::fs::read_to_string(lab.path("out.snap")).unwrap())
    };
    assert_eq!(run("one", 30_000, &["--update-snapshots"]), (Some(0), "go one\n".into()));
    assert_eq!(run("one", 30_000, &[]).0, Some(0));
    assert_eq!(run("one", 30_000, &["--update-snapshots"]), (Some(0), "go one\n".into()));
    assert_eq!(run("two", 500, &[]), (Some(1), "go one\n".into()));
    assert_eq!(run("two", 2000, &["--update-snapshots"]), (Some(0), "go two\n".into()));
}

#[test]
fn a_resize_waits_for_a_slow_redraw_and_outlasts_an_animation() {
    let resize = json!({"action": "resize", "cols": 30, "rows": 6});
    let shows = |text: &str| json!({"action": "assertText", "text": text});
    let slow = "trap 'sleep 0.5; printf first; sleep 0.1; stty size' WINCH; printf go; while :; do sleep 0.02; done";
    let mut patient = within(resize.clone(), 30_000);
    patient["settleMs"] = 1000.into();
    check(slow, &[patient, shows("first6 30")], "");

    let spinner = r"while :; do printf '\033[?2026h\rgo %s' $((i+=1)); sleep 0.02; printf '\033[?2026l'; done";
    check(spinner, &[resize.clone(), shows("go")], "");
    let ran = Lab::new().script(spinner, json!([resize]), &["--timeout-ms=500"]);
    assert!(ran.code == Some(1) && ran.stdout.contains("the whole run may take"), "{}", ran.stdout);
}

#[test]
fn a_step_that_only_asks_is_recorded_and_does_not_end_the_flow() {
    let lab = Lab::new();
    let ask = json!({"action": "assertText", "text": "stop", "check": false});
    let cell = json!({"action": "getCell", "row": 1, "column": 2});
    assert_passed(&lab.script(
        "printf go; exec sleep 600",
        json!([wait_for("go"), ask, cell]),
        &[],
    ));
    let result = lab.json("result.json");
    let asked = json!({"step": 2, "action": "assertText", "expected": "stop", "passed": false, "check": false});
    assert_eq!(
        (&result["assertions"][1], &result["values"][0]["value"]["text"]),
        (&asked, &json!("o"))
    );
}
