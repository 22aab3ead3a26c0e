//! A flow's program gets what it has asked for by a mode: arrows for the wheel, and reports.

use serde_json::{Value, json};

use crate::flow::{assert_passed, wait_for};
use crate::lab::Lab;

/// The program sends the request, and then shows its input.
fn run(request: &str, steps: Value) {
    let script = format!("stty raw -echo; printf '{request}ready'; cat -v");
    assert_passed(&Lab::new().script(&script, steps, &[]));
}

#[test]
fn the_wheel_sends_arrows_in_mode_1007() {
    let scroll = json!({"action": "scroll", "direction": "down", "row": 1, "column": 1});
    run(r"\033[?1049;1;1007h", json!([wait_for("ready"), scroll, wait_for("^[OB^[OB^[OB")]));
}

#[test]
fn the_colour_scheme_and_each_size_are_reported() {
    let resize = json!({"action": "resize", "rows": 8, "cols": 60});
    run(
        r"\033[?996n\033[?2048h",
        json!([wait_for("^[[?997;1n^[[48;"), resize, wait_for("^[[48;8;60;144;540t")]),
    );
}
