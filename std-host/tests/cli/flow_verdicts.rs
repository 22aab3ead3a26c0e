//! `glasstty flow`: what must not pass, beside what must.

use serde_json::{Value, json};

use crate::flow::{assert_passed, flow, keys, wait_for};
use crate::lab::Lab;
use crate::wait;

fn step(action: &str, text: &str) -> Value {
    json!({"action": action, "text": text})
}

/// Why the flow fails, if it does.
fn failure(script: &str, steps: Value) -> Option<String> {
    let lab = Lab::new();
    let ran = lab.script(&format!("ulimit -c 0; {script}"), steps, &[]);
    let reason = lab.json("result.json")["reason"].as_str().map(str::to_owned);
    assert_eq!(ran.code, Some(reason.is_some().into()));
    reason
}

#[test]
fn a_crash_fails_whenever_it_comes() {
    let start = [wait_for("ready"), keys(&["enter"])];
    for signal in ["SEGV", "ABRT", "BUS", "ILL", "FPE"] {
        let script = format!("stty raw; printf ready; head -c 1; kill -{signal} $$");
        assert!(
            failure(&script, json!(start)).unwrap().contains(&format!("(killed by SIG{signal})"))
        );
    }
    let dies = |signal| format!("printf ready; read _; kill -{signal} $$");
    let exited = json!([start[0], start[1], {"action": "assertProcessExited"}]);
    let reason = "step 3 (assertProcessExited) failed: the program crashed (killed by SIGSEGV)";
    assert_eq!(failure(&dies("SEGV"), exited.clone()).unwrap(), reason);
    assert_eq!(failure(&dies("INT"), exited), None);

    let on_term = "trap 'kill -SEGV $$' TERM; printf ready; while :; do sleep 0.02; done";
    assert!(failure(on_term, json!([start[0]])).unwrap().contains("as it was being ended"));
}

#[test]
fn a_bad_exit_that_no_step_asked_about_is_noted() {
    let stable = json!({"action": "waitForStable", "settleMs": 2000});
    for (script, last, is_noted) in [
        ("exit 3", stable.clone(), true),
        ("kill -KILL $$", stable.clone(), true),
        ("exit 3", json!({"action": "assertProcessExited"}), true),
        ("exit 3", json!({"action": "assertProcessExited", "exitCode": 3}), false),
        ("exit 0", stable, false),
        ("trap 'exit 3' TERM; printf .; sleep 600", wait_for("."), false),
    ] {
        let lab = Lab::new();
        let ran =
            lab.script(&format!("printf ready; {script}"), json!([wait_for("ready"), last]), &[]);
        assert_passed(&ran);
        let notes = lab.json("result.json")["observations"].to_string();
        assert_eq!(
            [notes, ran.stderr].map(|text| text.contains("no step checked")),
            [is_noted; 2],
            "{script}"
        );
    }
}

#[test]
fn a_capture_has_the_exit_code_under_both_names() {
    let lab = Lab::new();
    assert_passed(&lab.script("exit 3", json!([{"action": "assertProcessExited"}]), &[]));
    assert_eq!(
        lab.json("final.screen.json")["exit"],
        json!({"code": 3, "exitCode": 3, "signal": null})
    );
}

#[test]
fn a_screen_that_nothing_has_drawn_on_is_not_stable_yet() {
    let stable = json!({"action": "waitForStable", "timeoutMs": 500});
    for start in ["", r"printf '\033[?1049h';"] {
        let script = format!("{start} sleep 0.8; printf Error; sleep 600");
        let reason = failure(&script, json!([stable, step("assertNotText", "Error")])).unwrap();
        assert!(reason.starts_with("step 2"), "{reason}");
    }
    // But a program may wait for input first.
    let steps = json!([stable, step("sendText", "x"), keys(&["enter"]), wait_for("got x")]);
    assert_eq!(failure("read a; echo got $a; sleep 600", steps), None);
}

#[test]
fn captures_show_whole_frames() {
    let script = r"printf 'go\033[?2026h'; while :; do printf '\033[H\033[2Jgo'; sleep 0.05; printf ' on\033[?2026l\033[?2026h\033[2J'; done";
    let lab = Lab::new();
    assert_passed(&lab.script(script, json!([wait_for("go"), {"action": "capture"}]), &[]));
    for capture in ["2-capture", "final"] {
        assert_eq!(lab.json(&format!("{capture}.screen.json"))["text"], "go on");
    }
    let lab = Lab::new();
    lab.script(script, json!([{"action": "waitForText", "text": "never", "timeoutMs": 300}]), &[]);
    assert_eq!(lab.json("failure.screen.json")["text"], "go on");
}

#[test]
fn metrics_of_no_output_do_not_pass() {
    let limit = json!({"action": "assertMetrics", "thresholds": {"maxCursorStyleChanges": 0}});
    let steps = json!([{"action": "assertProcessExited"}, limit]);
    assert!(failure("true", steps.clone()).unwrap().contains("no output"));
    assert!(failure(r"printf '\033[2 q'", steps.clone()).unwrap().contains("cursorStyleChanges=1"));
    assert_eq!(failure("echo", steps), None);
}

#[test]
fn a_flow_may_have_comments_and_trailing_commas() {
    let lab = Lab::new();
    let text = flow(json!(["glasstty", "emit"]), json!([wait_for("frame")])).to_string();
    lab.write("f.json", format!("// smoke test\n{}", text.replace("}]", "}, /* é */ ]")));
    assert_passed(&wait(lab.command(&["flow", "f.json", "--out=out"]).spawn().unwrap()));
}
