//! Programs that speak the Block protocol, on real PTYs.

use std::time::Duration;

use glasstty::screen::Size;
use glasstty::terminal::TextPosition;
use glasstty_host::client::{Connection, Error};
use glasstty_host::driver::Driver;
use glasstty_host::pty::Command;
use serde_json::json;

use crate::flow::assert_passed;
use crate::lab::Lab;
use crate::parity::scenario;
use crate::{REPOSITORY, glasstty, wait};

const REVISED: &str = "flicker?\n[answered in 80 words]\nA terminal";
const PLAIN: &str = "moves the rest.\n[answered in 80 words]";

fn chat() -> String {
    support::example("chat").display().to_string()
}

/// After `commands`, it says whether the settings are as before, and shows any input left over.
fn checked(commands: &str) -> String {
    format!(
        "a=$(stty -g); {commands}; test $a = $(stty -g) && printf restored; stty -icanon min 0 time 3; echo \"<$(cat -v)>\""
    )
}

fn sh(script: &str) -> Driver {
    Driver::spawn(Command::new("sh").args(["-c", script]).size(Size::new(8, 60))).unwrap()
}

fn history(app: &mut Driver) -> String {
    app.meter().terminal().text(TextPosition::START, TextPosition::END).to_string()
}

#[test]
fn a_flow_sees_the_earlier_block_change_and_the_history_holds_each_once() {
    let (lab, file) = (Lab::new(), format!("{REPOSITORY}/examples/flows/chat.flow.json"));
    lab.write("target/debug/examples/.keep", "");
    std::fs::copy(chat(), lab.path("target/debug/examples/chat")).unwrap();
    assert_passed(&wait(lab.command(&["flow", &file, "--out=out"]).spawn().unwrap()));
    let raw = lab.text("raw-transcript.ansi");
    let text = glasstty(&["screen", "--history", "--rows=3", "--cols=20"], &raw).stdout;
    assert!(text.contains(REVISED) && !text.contains("thinking"));
    assert_eq!(text.lines().count(), 9);
    assert_eq!(glasstty(&["screen", "--history", "--chunk-size=1"], &raw).stdout, text);
}

#[test]
fn scan_and_parity_support_the_protocol_unless_told_not_to_answer() {
    let scan = glasstty(&["scan", "--json", "--", &chat()], "").json();
    assert!(scan["metrics"]["sequences"]["osc"].as_u64() > Some(80) && scan["blinkCells"] == 0);
    for (answers, expected) in [(true, REVISED), (false, PLAIN)] {
        let (lab, more) = (
            Lab::new(),
            json!({"answerQueries": answers, "terminal": {"rows": 12, "columns": 100}}),
        );
        assert_eq!(
            lab.run(&scenario(json!([chat()]), json!(["echo", "text"]), more)).code,
            Some(0)
        );
        assert!(lab.text("s/base/screen.txt").contains(expected));
    }
}

#[test]
fn the_example_works_twice_in_one_shell_and_in_a_pipe() {
    let mut app = sh(&checked(&format!("{0}; {0}; {0} | cat", chat())));
    app.wait_for("restored<>").unwrap();
    assert_eq!(
        [REVISED, PLAIN, "thinking"].map(|text| history(&mut app).matches(text).count()),
        [2, 1, 0]
    );
}

#[test]
fn ctrl_c_ends_the_example_and_restores_the_terminal() {
    let mut app = sh(&checked(&chat()));
    app.wait_for("A terminal").unwrap();
    app.press(["ctrl+c"]).unwrap();
    app.wait_for("Interrupted\nrestored<>").unwrap();
}

/// The test runs itself in a PTY, as the application.
#[test]
fn keys_refusals_and_a_panic_leave_the_terminal_clean() {
    if std::env::var_os("AS_APPLICATION").is_some() {
        let mut terminal = Connection::open().unwrap().unwrap();
        let block = terminal.append("press escape").unwrap();
        assert_eq!(terminal.read_keys(Duration::MAX).unwrap(), b"\x1b");
        terminal.set_text(block, &"x".repeat(9 << 20)).unwrap();
        assert!(matches!(terminal.sync(), Err(Error::Refused(_))));
        terminal.set_text(block, "mended").unwrap();
        terminal.sync().unwrap();
        println!("\x1b[A\x1b[2C!");
        (0..50).for_each(|_| _ = terminal.extend(block, "more"));
        panic!("on purpose");
    }
    let test = std::env::current_exe().unwrap();
    let command = format!(
        "AS_APPLICATION=1 RUST_BACKTRACE=0 {} --nocapture keys_refusals_and_a_panic",
        test.display()
    );
    let mut app = sh(&checked(&command));
    app.set_timeout(Duration::from_secs(60));
    app.wait_for("press escape").unwrap();
    app.press(["escape"]).unwrap();
    app.wait_for("restored<>").unwrap();
    assert!(
        history(&mut app).contains("\nme!ded\n") && history(&mut app).contains("on purpose"),
        "{}",
        history(&mut app)
    );
}

#[test]
#[ignore = "needs tmux"]
fn inside_tmux_the_example_falls_back_and_leaves_no_reply() {
    let lab = Lab::new();
    lab.write("conf", "set -g exit-unattached on\n");
    let pane = checked(&chat()) + "; sleep 600";
    let mut tmux = Command::new("tmux");
    tmux.args(["-S", "socket", "-f", "conf", "new", "sh", "-c", &pane]).current_dir(lab.path(""));
    let mut app = Driver::spawn(tmux.size(Size::new(14, 100))).unwrap();
    app.wait_for("restored<>").unwrap();
    app.assert_shows(PLAIN).unwrap();
    app.assert_shows("flicker?\nA terminal").unwrap();
}
