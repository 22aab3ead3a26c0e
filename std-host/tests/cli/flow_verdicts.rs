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
    assert_eq!(failure(&dies("SEGV"), exited).unwrap(), reason);

    let on_term = "trap 'kill -SEGV $$' TERM; printf ready; while :; do sleep 0.02; done";
    assert!(failure(on_term, json!([start[0]])).unwrap().contains("as it was being ended"));
}

#[test]
fn a_capture_has_the_exit_code_under_both_names() {
    let lab = Lab::new();
    assert_passed(&lab.script(
        "exit 3",
        json!([{"action": "assertProcessExited", "exitCode": 3}]),
        &[],
    ));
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

#[test]
fn input_that_brings_no_output_after_a_reset_has_measured_nothing() {
    let limit = json!({"action": "assertMetrics", "thresholds": {"maxBlinkCells": 0}});
    let (reset, key) = (json!({"action": "resetMetrics"}), keys(&["down", "enter"]));
    let measured = json!([wait_for("ready"), reset, key, limit]);
    // In line mode the terminal shows the keys, which is no sign of life.
    for hung in
        ["stty raw -echo; echo ready; exec cat > /dev/null", "echo ready; exec cat > /dev/null"]
    {
        assert!(failure(hung, measured.clone()).unwrap().contains("no output"));
        assert_eq!(failure(hung, json!([wait_for("ready"), reset, limit])), None);
    }
    assert_eq!(failure("echo ready; read line; echo moved; sleep 600", measured), None);
}

#[test]
fn nothing_is_absent_while_a_running_program_has_drawn_nothing() {
    let gone = json!({"action": "waitForNoText", "text": "Error", "timeoutMs": 50});
    let snapshot = json!({"action": "assertSnapshot", "file": "blank.snap"});
    for last in [step("assertNotText", "Error"), gone, snapshot] {
        let lab = Lab::new();
        lab.write("blank.snap", "");
        let ran = lab.script(r"printf '\033[?1049h'; sleep 600", json!([last]), &[]);
        assert!(ran.code == Some(1) && ran.stdout.contains(" draw"), "{}", ran.stdout);
        assert_passed(&lab.script(
            "true",
            json!([{"action": "assertProcessExited"}, last]),
            &["--replace"],
        ));
    }
    assert_eq!(failure("sleep 0.1", json!([step("waitForNoText", "Error")])), None);
}

#[test]
fn concealed_text_is_not_found() {
    let script = r"printf 'a \033[8m世secret\033[m b'; sleep 600";
    let style = |key: &str| json!({"action": "assertStyle", "text": "secret", key: true});
    for (last, passes) in [
        (step("assertText", "secret"), false),
        (json!({"action": "waitForText", "text": "s.cret", "regex": true, "timeoutMs": 50}), false),
        (step("assertNotText", "secret"), true),
        (step("assertText", "a          b"), true),
        (style("hidden"), true),
    ] {
        assert_eq!(failure(script, json!([wait_for("b"), last])).is_none(), passes, "{last}");
    }
    let lab = Lab::new();
    lab.write("a.snap", "a 世secret b");
    let steps = json!([wait_for("b"), {"action": "assertSnapshot", "file": "a.snap"}]);
    assert!(lab.script(script, steps, &[]).stdout.contains("\n+a          b"));
}

#[test]
fn a_key_or_a_step_that_would_check_nothing_is_an_error() {
    let unset = json!([{"action": "assertMetrics", "thresholds": {"requireSync": false}}]);
    for (object, key, value, cause) in [
        ("", "viewPort", json!({}), "did you mean `viewport`?"),
        ("", "step", json!([]), "did you mean `steps`?"),
        ("", "thresholds", json!({}), "belongs in a step"),
        ("", "timeoutMS", json!(100), "`timeoutMs` belongs in a step"),
        ("", "maxBlinkCells", json!(0), "belongs in the `thresholds`"),
        ("", "env", json!({}), "belongs in `target.command`"),
        ("/target", "viewport", json!({}), "belongs at the top"),
        ("", "steps", json!([step("assertNotText", "FAIL\tcore")]), "can never match"),
        ("", "steps", unset, "must hold a threshold"),
        ("", "description", json!("a note"), ""),
        ("", "tags", json!([]), ""),
        ("/target", "kind", json!("tui"), ""),
    ] {
        let mut flow = flow(json!(["glasstty", "emit"]), json!([wait_for("frame")]));
        flow.pointer_mut(object).unwrap()[key] = value;
        let ran = Lab::new().flow(&flow, &[]);
        let code = if cause.is_empty() { 0 } else { 2 };
        assert!(ran.code == Some(code) && ran.stderr.contains(cause), "{key}: {}", ran.stderr);
    }
}
