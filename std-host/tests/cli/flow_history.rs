//! `glasstty flow`: queries that include the rows that have scrolled off.

use serde_json::{Value, json};

use crate::flow::assert_passed;
use crate::flow_steps::check;
use crate::lab::Lab;

fn step(action: &str, text: &str) -> Value {
    json!({"action": action, "text": text, "history": true})
}

fn after(output: &str, end: &str) -> String {
    format!(r"{output}; printf '{end}go'; exec sleep 600")
}

#[test]
fn the_history_is_read_as_a_screen_is() {
    let output =
        r"printf 'Traceback \033[1mbold\033[m \033[8msecret\033[m\n%079dcafe\314\201\n' 0; seq 50";
    // The cursor may be anywhere, the output may stop inside a sequence, and the alternate screen may be shown.
    for end in ["", r"\033[2;5r\033[?6h", r"\033[?1049h"] {
        let mut pattern = step("assertText", r"^2\n3$");
        pattern["regex"] = true.into();
        let mut style = step("assertStyle", "bold");
        style["bold"] = true.into();
        let steps = [
            json!({"action": "assertNotText", "text": "Traceback"}),
            step("assertText", "Traceback"),
            step("waitForText", "0café"),
            step("assertText", "go"),
            pattern,
            style,
            step("assertNotText", "secret"),
            step("waitForNoText", "absent"),
            step("assertNotText", "Traceback"),
        ];
        let script = format!(r"{output}; printf '{end}go\033['; exec sleep 600");
        check(&script, &steps, r#"shows "Traceback" (history included)"#);
    }
    check(&after(output, ""), &[step("assertText", "absent")], "does not show");
    let mut plain = step("assertStyle", "Traceback");
    plain["bold"] = true.into();
    check(&after(output, ""), &[plain], "has the style");
}

#[test]
fn an_absence_cannot_be_told_once_rows_are_dropped() {
    for script in [after("seq 10100", ""), after("seq 50", r"\033[3J"), after("seq 50", r"\033c")] {
        for action in ["assertNotText", "waitForNoText"] {
            check(&script, &[step(action, "Traceback")], "cannot be told");
        }
    }
    check(
        &after("seq 10100", ""),
        &[step("assertText", "\n5000\n"), step("assertText", "x")],
        "dropped",
    );
    for script in [after("seq 9900", ""), after("true", r"\033[H\033[2J\033[3J")] {
        check(&script, &[step("assertNotText", "Traceback")], "");
    }
}

#[test]
fn a_wait_finds_text_that_a_flood_has_carried_off() {
    let script = "sleep 0.1; (echo needle; seq 3000) | cat; exec sleep 600";
    assert_passed(&Lab::new().script(script, json!([step("waitForText", "needle\n1\n")]), &[]));
}
