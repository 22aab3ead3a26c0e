//! `glasstty flow`: patterns, regions, the mouse, signals and the terminal's state.

use serde_json::{Value, json};

use crate::flow::{assert_passed, keys, wait_for};
use crate::lab::Lab;

/// Runs the steps once the script has printed `go`. They pass if `cause` is empty, and else the last fails for that.
pub fn check(script: &str, steps: &[Value], cause: &str) -> Lab {
    let lab = Lab::new();
    let ran = lab.script(script, [&[wait_for("go")], steps].concat().into(), &[]);
    if cause.is_empty() {
        assert_passed(&ran);
    } else {
        let start = format!("FAILED: step {} (", steps.len() + 1);
        let line = ran.stdout.lines().next().unwrap_or_default();
        assert!(
            line.starts_with(&start) && line.contains(cause),
            "{steps:?}: {}{}",
            ran.stdout,
            ran.stderr
        );
        assert_eq!(ran.code, Some(1));
    }
    lab
}

/// A program that sets these private modes, and then shows what it is sent.
fn echo(modes: &str) -> String {
    format!(r"stty raw -echo; printf '\033[?{modes}hgo OK\r\n世界 OK\r\n'; exec cat -v")
}

fn region(row: u16, column: u16, rows: u16, columns: u16) -> Value {
    json!({"row": row, "column": column, "rows": rows, "columns": columns})
}

#[test]
fn each_step_that_looks_for_text_takes_a_pattern_and_a_region() {
    let script = r"printf 'left 12  \033[1mright 345\033[m\nsecond 6\ngo'; exec sleep 600";
    let finding = ["waitForText", "assertText", "assertStyle"];
    for action in finding.into_iter().chain(["waitForNoText", "assertNotText"]) {
        for (mut step, is_there) in [
            (json!({"text": r"right \d{3}$", "regex": true}), true),
            (json!({"text": r"right \d{4}", "regex": true}), false),
            (json!({"text": r"right \d{3}", "regex": false}), false),
            (json!({"text": "right", "region": region(1, 10, 1, 5)}), true),
            (json!({"text": "right", "region": region(1, 10, 1, 4)}), false),
            (json!({"text": "right", "region": region(2, 1, 900, 900)}), false),
            (json!({"text": "^ight 3$", "regex": true, "region": region(1, 11, 2, 6)}), true),
        ] {
            step["action"] = action.into();
            if action == "assertStyle" {
                step["bold"] = true.into();
            }
            let passes = is_there == finding.contains(&action);
            step["timeoutMs"] = if passes { 15_000 } else { 50 }.into();
            check(script, &[step], if passes { "" } else { action });
        }
        // Nothing is ever shown there, so a pass would say nothing.
        let mut outside = json!({"action": action, "text": "x", "region": region(25, 1, 1, 1)});
        if action == "assertStyle" {
            outside["bold"] = true.into();
        }
        check(script, &[outside], "has no cell of the screen");
    }
}

#[test]
fn a_spinner_has_gone_only_when_it_stays_away() {
    let gone = |ms: u32| json!({"action": "waitForNoText", "text": "Busy", "timeoutMs": ms});
    let done = json!({"action": "assertText", "text": "Done"});
    check(
        r"printf 'go Busy'; sleep 0.3; printf '\r\033[KDone'; exec sleep 600",
        &[gone(15_000), done],
        "",
    );
    let in_updates = r"printf 'go Busy'; while :; do printf '\033[?2026h\r\033[K'; sleep 0.02; printf 'go Busy\033[?2026l'; done";
    check(in_updates, &[gone(300)], "timed out");
    check("printf 'go Busy'", &[gone(15_000)], "exited");
}

#[test]
fn the_mouse_and_the_keys_send_what_the_program_has_asked_for() {
    let click = |more: Value| {
        let mut step = json!({"action": "click"});
        step.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        step
    };
    let scroll = |direction: &str, count: u8| json!({"action": "scroll", "direction": direction, "row": 2, "column": 3, "count": count});
    let drag = |row: u16| json!({"action": "drag", "from": {"row": 1, "column": 2}, "to": {"row": row, "column": 4}});
    let hover = json!({"action": "hover", "text": "界"});
    let holding = |mut step: Value, modifiers: &[&str]| {
        step["modifiers"] = modifiers.into();
        step
    };
    for (modes, step, sent) in [
        ("1000;1006", click(json!({"text": "界"})), "^[[<0;3;2M^[[<0;3;2m"),
        (
            "1000;1006",
            click(json!({"text": "OK", "region": region(2, 1, 1, 9), "button": "right"})),
            "^[[<2;6;2M^[[<2;6;2m",
        ),
        (
            "1000;1006",
            click(json!({"text": "o.O", "regex": true, "button": "middle"})),
            "^[[<1;2;1M^[[<1;2;1m",
        ),
        (
            "1000;1006",
            click(json!({"row": 5, "column": 6, "button": "right"})),
            "^[[<2;6;5M^[[<2;6;5m",
        ),
        ("1000;1006", scroll("up", 1), "^[[<64;3;2M"),
        ("1000;1006", scroll("down", 2), "^[[<65;3;2M^[[<65;3;2M"),
        ("1002;1006", drag(3), "^[[<0;2;1M^[[<32;4;3M^[[<0;4;3m"),
        ("1000;1006", drag(3), "^[[<0;2;1M^[[<0;4;3m"),
        ("1000;1006", holding(click(json!({"text": "界"})), &["ctrl"]), "^[[<16;3;2M^[[<16;3;2m"),
        ("1000;1006", holding(scroll("up", 1), &["alt", "shift"]), "^[[<76;3;2M"),
        ("1002;1006", holding(drag(3), &["shift"]), "^[[<4;2;1M^[[<36;4;3M^[[<4;4;3m"),
        ("1003;1006", hover.clone(), "^[[<35;3;2M"),
        (
            "1003;1006",
            holding(json!({"action": "hover", "row": 4, "column": 5}), &["alt"]),
            "^[[<43;5;4M",
        ),
        ("1", keys(&["q", "Q", "?", "-", "_", "+", " ", "é"]), "qQ?-_+ M-CM-)"),
        (r"1h\033[>1u\033[?1", keys(&["super+s", "Ctrl+Super+Up"]), "^[[115;9u^[[1;13A"),
        ("1004", json!({"action": "focus", "focused": true}), "^[[I"),
        ("1004", json!({"action": "focus", "focused": false}), "^[[O"),
        ("1", json!({"action": "sendBytes", "hex": "1B5b 00ff"}), "^[[^@M-^?"),
    ] {
        let end = json!({"action": "sendText", "text": "."});
        check(&echo(modes), &[step, end, wait_for(&format!("OK\n{sent}."))], "");
    }
    for (modes, step, cause) in [
        ("1000", click(json!({"text": "OK"})), "2 times, at 1:4, 2:6"),
        ("1000", click(json!({"text": "Cancel"})), "does not show"),
        ("1", click(json!({"text": "界"})), "not asked for mouse"),
        ("1", scroll("up", 1), "not asked for mouse"),
        ("9", scroll("up", 1), "only for presses"),
        ("9", drag(3), "only for presses"),
        ("1", hover.clone(), "not asked for mouse"),
        ("1002", hover, "not asked for motion"),
        ("1003", json!({"action": "hover", "text": "OK"}), "2 times"),
        ("1002", drag(25), "outside the screen"),
    ] {
        check(&echo(modes), &[step], cause);
    }
}

#[test]
fn no_input_is_sent_after_the_exit() {
    for step in [
        json!({"action": "sendBytes", "hex": "00"}),
        json!({"action": "focus", "focused": true}),
        json!({"action": "signal", "name": "TERM"}),
        json!({"action": "scroll", "direction": "up", "row": 1, "column": 1}),
    ] {
        check(
            r"printf '\033[?1000;1004hgo'",
            &[json!({"action": "assertProcessExited"}), step],
            "has exited",
        );
    }
}

#[test]
fn what_the_program_cannot_receive_is_observed() {
    let steps = [
        keys(&["shift+enter", "shift+tab", "ctrl+a", "ctrl+shift+z"]),
        json!({"action": "focus", "focused": true}),
    ];
    let observed =
        |script: &str| check(script, &steps, "").json("result.json")["observations"].clone();
    let notes = observed(&echo("1"));
    assert_eq!(notes.as_array().unwrap().len(), 3, "{notes}");
    assert!(
        notes[0].as_str().unwrap().starts_with("shift+enter was sent without shift"),
        "{notes}"
    );
    assert!(notes[1].as_str().unwrap().starts_with("ctrl+shift+z was sent without shift"));
    assert!(notes[2].as_str().unwrap().contains("not asked for focus"), "{notes}");
    assert_eq!(observed(&format!(r"printf '\033[>1u'; {}", echo("1004"))), json!([]));
}

#[test]
fn a_lost_super_and_a_lost_modifier_of_a_click_are_observed() {
    let click = json!({"action": "click", "row": 1, "column": 1, "modifiers": ["ctrl"]});
    let notes =
        check(&echo("9"), &[keys(&["super+s"]), click], "").json("result.json")["observations"]
            .clone();
    assert!(notes[0].as_str().unwrap().starts_with("super+s was sent without super"), "{notes}");
    assert!(notes[1].as_str().unwrap().contains("without its modifiers"), "{notes}");
}

#[test]
fn a_signal_reaches_the_program() {
    let script = "trap 'echo caught' USR1; echo go; while :; do sleep 0.02; done";
    let signal = |name: &str| json!({"action": "signal", "name": name});
    check(script, &[signal("SIGSTOP"), signal("cont"), signal("SIGUSR1"), wait_for("caught")], "");
    check(script, &[signal("SIGUSR2"), wait_for("caught")], "SIGUSR2");
}

#[test]
fn modes_and_the_title_are_asserted_also_after_the_exit() {
    let script = r"printf '\033]2;my app 1.2\007\033[?1049;2004h\033[?2004lgo'";
    let mode = |mode: u16, set: bool| json!({"action": "assertMode", "mode": mode, "set": set});
    let title =
        |text: &str, regex: bool| json!({"action": "assertTitle", "text": text, "regex": regex});
    for (step, cause) in [
        (mode(2004, false), ""),
        (mode(25, true), ""),
        (mode(1049, false), "mode 1049 is set"),
        (mode(2004, true), "mode 2004 is not set"),
        (title("my app 1.2", false), ""),
        (title("my app", false), r#"the title is "my app 1.2""#),
        (title(r"\d\.\d$", true), ""),
        (title("^app", true), "the title is"),
    ] {
        check(script, &[json!({"action": "assertProcessExited"}), step], cause);
    }
}

#[test]
fn metrics_count_from_their_reset_through_a_wait() {
    let limit = json!({"action": "assertMetrics", "thresholds": {"maxFullScreenClears": 0, "maxBlinkCells": 0}});
    let (reset, wait) = (json!({"action": "resetMetrics"}), json!({"action": "wait", "ms": 500}));
    let calm = r"printf 'go\033[2J\033[Hgo'; while sleep 0.02; do printf .; done";
    check(calm, &[wait_for("go."), reset.clone(), wait.clone(), limit.clone()], "");
    check(calm, &[wait_for("go."), limit.clone()], "fullScreenClears=1");
    let restless = r"while :; do printf '\033[2J\033[Hgo'; sleep 0.02; done";
    check(restless, &[reset, wait, limit], "fullScreenClears=");

    let ran =
        Lab::new().script(calm, json!([{"action": "wait", "ms": 30_000}]), &["--timeout-ms=200"]);
    assert!(ran.code == Some(1) && ran.stdout.contains("timed out"), "{}", ran.stdout);
}
