//! `glasstty parity` with `steps`, for programs that keep running.

use serde_json::{Value, json};

use crate::flow::{keys, wait_for};
use crate::lab::Lab;
use crate::parity::{scenario, sh};

/// Clears at its start, and redraws for each line of input.
fn app(redraw: &str) -> Value {
    sh(&format!(
        r"stty -echo; printf '\033[2Jready'; while read line; do printf '{redraw}count %s' $((n+=1)); done"
    ))
}

fn run(fixed: Value, steps: Value, mut more: Value) -> (Lab, Option<i32>, Value) {
    let lab = Lab::new();
    more["steps"] = steps;
    let code = lab.run(&scenario(app(r"\033[2J\033[H"), fixed, more)).code;
    let outcome = lab.json("s/comparison.json")["outcome"].clone();
    (lab, code, outcome)
}

#[test]
fn programs_that_keep_running_are_compared_and_ended() {
    let steps = json!([
        wait_for("ready"), {"action": "resetMetrics"}, keys(&["enter", "enter"]), wait_for("count 2"),
        {"action": "capture", "name": "two"},
    ]);
    let more = json!({"thresholds": {"maxFullScreenClears": 0}, "expectBaseFailure": true});
    let (lab, code, outcome) = run(app(r"\r"), steps.clone(), more.clone());
    assert_eq!((code, outcome), (Some(0), json!("base-fails-fixed-passes")));
    assert_eq!(lab.json("s/base/summary.json")["metrics"]["fullScreenClears"]["total"], 2);
    assert!(lab.text("s/fixed/5-two.screen.txt").ends_with("\ncount 2\n"));
    assert_eq!(lab.text("s/fixed/raw.ansi"), "\x1b[2Jready\rcount 1\rcount 2");

    let (_, code, outcome) = run(app(r"\033[2J\033[H"), steps, more);
    assert_eq!((code, outcome), (Some(1), json!("fixed-fails")));
}

#[test]
fn a_fixed_side_that_is_silent_where_the_base_draws_fails() {
    let (reset, key) = (json!({"action": "resetMetrics"}), keys(&["enter"]));
    let pause = json!({"action": "wait", "ms": 500});
    let more = json!({"thresholds": {"maxFullScreenClears": 0}});
    for steps in
        [json!([wait_for("ready"), reset, key, pause]), json!([wait_for("ready"), key, pause])]
    {
        for hung in ["stty -echo; echo ready; exec sleep 600", "echo ready; exec sleep 600"] {
            let (lab, code, outcome) = run(sh(hung), steps.clone(), more.clone());
            assert_eq!((code, outcome), (Some(1), json!("fixed-fails")), "{hung}");
            assert!(lab.text("s/report.md").contains("silent where the base side draws"));
        }
    }
    // Two sides that both hang have measured nothing, but two that idle without input have.
    for (last, code) in [(key, 1), (pause, 0)] {
        let (hung, mut more) = (sh("echo ready; exec cat > /dev/null"), more.clone());
        more["steps"] = json!([wait_for("ready"), reset, last]);
        assert_eq!(Lab::new().run(&scenario(hung.clone(), hung, more)).code, Some(code));
    }
}

#[test]
fn a_failed_step_and_a_bad_exit_do_not_pass() {
    let steps = json!([wait_for("ready"), keys(&["enter"]), wait_for("count")]);
    for (script, more, outcome, cause) in [
        (
            "echo ready; read line; echo oops",
            json!({}),
            "capture-error",
            "step 3 (waitForText) failed",
        ),
        ("echo ready; exec sleep 600", json!({"timeoutMs": 2000}), "capture-error", "timed out"),
        ("echo ready; read line; echo count; exit 3", json!({}), "fixed-fails", "exit code"),
        ("echo ready; read line; echo count; kill -SEGV $$", json!({}), "fixed-fails", "SIGSEGV"),
    ] {
        let (lab, code, found) = run(sh(script), steps.clone(), more);
        assert_eq!((code, found), (Some(1), json!(outcome)), "{script}");
        let reasons = lab.json("s/fixed/summary.json")["reasons"].to_string();
        assert!(reasons.contains(cause), "{reasons}");
    }
}

#[test]
fn steps_are_checked_before_anything_runs() {
    let piped = json!({"argv": ["true"], "pty": "fixture"});
    for (fixed, more, cause) in [
        (sh("true"), json!({"steps": [wait_for("a")], "input": []}), "cannot be used with `input`"),
        (piped, json!({"steps": [wait_for("a")]}), "cannot be used with a command that has `pty`"),
        (sh("true"), json!({"steps": [{"action": "wait"}]}), "steps[0]: `ms` is required"),
    ] {
        let lab = Lab::new();
        let ran = lab.run(&scenario(sh("touch trace"), fixed, more));
        assert!(ran.code == Some(2) && ran.stderr.contains(cause), "{}", ran.stderr);
        assert!(!lab.path("trace").exists());
    }
}
