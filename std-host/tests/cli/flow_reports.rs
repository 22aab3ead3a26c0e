//! `report.html`, and the index of a suite.

use serde_json::json;

use crate::flow::{assert_passed, flow, wait_for};
use crate::lab::Lab;
use crate::wait;

/// Fails unless the page has these parts in this order.
pub fn assert_in_order(page: &str, parts: &[&str]) {
    parts.iter().fold(page, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part}: {page}")).1
    });
}

#[test]
fn a_report_starts_with_the_failure_and_then_has_each_step_with_its_screen() {
    let lab = Lab::new();
    lab.write("a.snap", "one\nthree\n");
    let typed = json!({"action": "sendText", "text": "hunter2"});
    let steps = json!([wait_for("one"), typed, {"action": "sendKeys", "keys": ["enter"]}, wait_for("two"), {"action": "assertSnapshot", "file": "a.snap"}]);
    lab.script("stty -echo; echo one; read secret; echo two; exec sleep 600", steps, &[]);
    assert_eq!(lab.json("result.json")["artifacts"]["report"], "report.html");
    let page = lab.text("report.html");
    let failure = [
        "FAILED",
        "Step 5: assertSnapshot",
        "differs",
        "<del>three </del>",
        "<ins>two </ins>",
        "<svg",
    ];
    let steps = [
        "Step 1: waitForText",
        ">one</text>",
        "Step 2: sendText",
        "unchanged",
        "Step 4",
        ">two</text>",
        "Step 5",
    ];
    assert_in_order(&page, &[&failure[..], &steps].concat());
    assert!(!page.contains("hunter2"));
}

#[test]
fn a_report_tells_of_a_pass_a_bad_ending_and_a_blocked_flow() {
    let lab = Lab::new();
    assert_passed(&lab.script("echo go", json!([wait_for("go")]), &[]));
    assert_in_order(&lab.text("report.html"), &["PASSED", "Step 1", "After the last step"]);
    lab.script(
        "echo go; exit 3",
        json!([wait_for("go"), {"action": "assertTerminalRestored"}]),
        &["--replace"],
    );
    assert_in_order(
        &lab.text("report.html"),
        &["FAILED", "ending", "exit code 3", ">go</text>", "Step 1"],
    );
    lab.flow(
        &flow(json!(["no-such-program"]), json!([wait_for("go")])),
        &["--replace", "--allow=no-such-program"],
    );
    assert_in_order(&lab.text("report.html"), &["BLOCKED", "not installed", "Install no-such"]);
}

#[test]
fn markup_and_controls_stay_text_in_a_report_and_an_index() {
    let lab = Lab::new();
    let markup = "</pre></text></svg><script>x</script><img>&amp;";
    lab.write("ui/a.snap", format!("{markup}\u{7}\u{202E}\n"));
    let script = format!("echo '{markup}'; exec sleep 600");
    let steps = json!([wait_for(markup), {"action": "assertSnapshot", "file": "a.snap"}]);
    lab.write("ui/<img>\"#\u{1b}.flow.json", flow(json!(["sh", "-c", script]), steps).to_string());
    wait(lab.command(&["flow", "ui", "--out=out", "--allow=sh"]).spawn().unwrap());
    assert!(lab.text("index.html").contains(r#"href="%3Cimg%3E%22%23%1B/report.html""#));
    for page in ["index.html", "<img>\"#\u{1b}/report.html"].map(|name| lab.text(name)) {
        assert!(
            page.contains(r"&lt;script&gt;x&lt;/script&gt;&lt;img&gt;&amp;amp;\u{7}\u{202e}"),
            "{page}"
        );
        assert!(
            !["<script", "<img", "\u{1b}", "\u{7}", "\u{202E}"]
                .iter()
                .any(|part| page.contains(part))
        );
    }
}

#[test]
fn an_index_starts_with_the_flows_that_failed_and_replaces_only_an_index() {
    let lab = Lab::new();
    for (name, text) in [("a", "go"), ("deep/b", "stop")] {
        let steps = json!([wait_for("go"), {"action": "assertText", "text": text}]);
        lab.write(
            &format!("ui/{name}.flow.json"),
            flow(json!(["sh", "-c", "echo go"]), steps).to_string(),
        );
    }
    let run = || {
        wait(lab.command(&["flow", "ui", "--out=out", "--allow=sh", "--replace"]).spawn().unwrap())
    };
    for _ in 0..2 {
        let ran = run();
        assert!(
            ran.code == Some(1) && ran.stdout.contains("Report: out/index.html\n"),
            "{}",
            ran.stdout
        );
        let parts = [
            "FAILED</b> 1 of 2 flows",
            "deep/b/report.html",
            "Step 2: assertText",
            ">go</text>",
            "PASSED",
            "a/report.html",
        ];
        assert_in_order(&lab.text("index.html"), &parts);
    }
    lab.write("out/index.html", "mine");
    assert_eq!((run().code, lab.text("index.html")), (Some(2), "mine".into()));
    assert_eq!(lab.json("a/result.json")["status"], "PASSED");
}
