//! A threshold on flicker that fails says why, in a flow and in `drive`.

use serde_json::{Value, json};

use crate::drive::{drive, lines};
use crate::flow::{assert_passed, keys, wait_for};
use crate::flow_reports::assert_in_order;
use crate::lab::Lab;

/// Each erase comes in one write with its text, so that it blinks however slow the machine is.
const BLINKING: &str = r"printf 'hello <b>'; for i in 1 2 3; do sleep 0.02; printf '\r\033[Khello <b>'; done; printf '\ndone'; exec sleep 600";
const FINDING: &str = "blink[erase-line]: ";

fn limit(thresholds: Value) -> Value {
    json!({"action": "assertMetrics", "thresholds": thresholds})
}

fn no_flicker() -> Value {
    limit(json!({"requireNoFlicker": true}))
}

#[test]
fn the_output_the_result_junit_and_the_report_have_the_findings() {
    let lab = Lab::new();
    for step in [no_flicker(), limit(json!({"maxBlinkCells": 0}))] {
        let ran = lab.script(
            BLINKING,
            json!([wait_for("done"), step]),
            &["--replace", "--junit=out/j.xml"],
        );
        assert!(ran.code == Some(1) && ran.stdout.contains(FINDING), "{}", ran.stdout);
        assert!(lab.text("j.xml").contains(FINDING));
        assert_eq!(lab.json("result.json")["findings"][0]["cause"], "erase-line");
        let (picture, page) = (lab.text("blinks.svg"), lab.text("report.html"));
        roxmltree::Document::parse(&picture).unwrap();
        assert_in_order(
            &page,
            &["Step 2: assertMetrics", FINDING, "hello &lt;b&gt;", &picture, "Step 1"],
        );
    }
    assert_passed(&lab.script(
        "echo done",
        json!([wait_for("done"), no_flicker()]),
        &["--replace"],
    ));
    assert!(!lab.path("out/blinks.svg").exists() && lab.json("result.json")["findings"].is_null());

    assert_passed(&lab.script(BLINKING, json!([wait_for("done")]), &["--replace"]));
    assert_in_order(&lab.text("report.html"), &["PASSED", "<h2>Flicker", FINDING]);
}

#[test]
fn drive_answers_with_the_findings_until_the_metrics_are_reset() {
    let steps = [wait_for("done"), no_flicker(), json!({"action": "resetMetrics"}), no_flicker()];
    let (ran, answers) = drive(BLINKING, lines(&steps));
    assert!(ran.code == Some(1) && answers[1]["reason"].as_str().unwrap().contains(FINDING));
    assert_eq!(answers[1]["findings"][0]["cause"], "erase-line");
    assert_eq!((&answers[3]["passed"], &answers[3]["findings"]), (&json!(true), &Value::Null));
}

#[test]
fn a_report_of_the_focus_is_no_key() {
    let script = r"stty raw -echo; printf '\033[?1004hgo'; exec cat -v";
    let bytes = |hex: &str| json!({"action": "sendBytes", "hex": hex});
    for (input, count) in [
        (json!({"action": "focus", "focused": true}), 0),
        (bytes("1b5b49"), 0),
        (bytes("1b5b41"), 1),
        (keys(&["up"]), 1),
    ] {
        let lab = Lab::new();
        assert_passed(&lab.script(script, json!([wait_for("go"), input, wait_for("go^[[")]), &[]));
        assert_eq!(lab.text("terminal-recording.cast").matches(r#""i""#).count(), count, "{input}");
    }
}
