//! `glasstty flow`: the clipboard, and what a program leaves changed in its terminal.

use serde_json::json;

use crate::flow::wait_for;
use crate::flow_steps::check;
use crate::lab::Lab;

#[test]
fn the_clipboard_is_the_last_write() {
    let copies = |writes: &[&str]| {
        let writes = String::from_iter(writes.iter().map(|data| format!(r"\033]52;c;{data}\007")));
        format!("printf '{writes}go'; exec sleep 600")
    };
    for (writes, text, is_pattern, cause) in [
        (&["b2xk", "Y2Fmw6k="][..], "café", false, ""),
        (&["b2xk", "Y2Fmw6k="], "old", false, r#"holds "café", not "old""#),
        (&["Y2Fmw6k="], "caf", false, "holds"),
        (&["Y2Fmw6k=", "?"], "^c.f", true, ""),
        (&["Y2Fmw6k="], "^af", true, "not /^af/"),
        (&["YQliDQo="], "a\tb\r\n", false, ""),
        (&["YQliDQo="], r"a\tb", true, ""),
        (&["b2xk", ""], "", false, ""),
        (&[], "", false, "has not written"),
        (&["b2xk", "!"], "old", false, "not Base64"),
        (&["/w=="], ".", true, "not UTF-8"),
    ] {
        let step = json!({"action": "assertClipboard", "text": text, "regex": is_pattern});
        check(&copies(writes), &[step], cause);
    }
}

#[test]
fn each_change_that_is_left_is_named_and_none_that_was_undone() {
    let restored = [json!({"action": "assertTerminalRestored"})];
    let changes = [
        (r"\033[?1049hgo", r"\033[?47l", "the alternate screen is shown"),
        (r"\033[?25l", r"\033[!p", "the cursor is hidden (mode 25)"),
        (r"\033[?1000h\033[?1003h", r"\033[?1000l", "the mouse is reported (mode 1003)"),
        (r"\033[?2004s\033[?2004h", r"\033[?2004r", "pastes are bracketed"),
        (r"\033[?2031h", r"\033[?2031l", "(mode 2031)"),
        (r"\033[>1u", r"\033[<u", "kitty's keyboard flags"),
        (r"\033[>4;2m", r"\033[>4m", "modifyOtherKeys"),
        (r"\033[5 q", r"\033[0 q", "the cursor's shape"),
        (r"\033]11;#123456\007", r"\033]111\007", "the background colour"),
        (r"\033]4;1;#123456\007", r"\033]4;1;#cd0000\007", "colour 1 of the palette"),
        (r"\033[1;31m", r"\033[22;39m", "a style of text"),
        (r"\033[2;5r", r"\033[1;24r", "a scroll region"),
        (r"\033=", r"\033[?66l", "the keypad"),
        (r"\033[?2026h", r"\033[?2026l", "a synchronized update"),
        (r"\033]2;", r"\007", "inside a sequence"),
    ];
    let all = String::from_iter(changes.map(|(change, ..)| change));
    let lab = check(&format!("printf 'go'; stty raw; printf '{all}'"), &restored, "raw mode");
    let reason = lab.json("result.json")["reason"].as_str().unwrap().to_owned();
    for (change, remedy, name) in changes {
        assert!(reason.contains(name), "{name}: {reason}");
        check(&format!("printf 'go{change}{remedy}'"), &restored, "");
    }
    // This is how terminfo's entry for xterm resets the cursor.
    check(r"printf 'go\033[5 q\033[2 q'", &restored, "");
    check("old=$(stty -g); stty raw -echo; printf go; stty $old", &restored, "");
}

#[test]
fn the_check_of_the_terminal_waits_for_the_exit_and_does_not_excuse_it() {
    let restored = json!({"action": "assertTerminalRestored"});
    check(
        r"printf 'go\033[?25l'; sleep 0.3; printf '\033[?25h'",
        std::slice::from_ref(&restored),
        "",
    );
    let soon = json!({"action": "assertTerminalRestored", "timeoutMs": 50});
    check("printf go; exec sleep 600", &[soon], "waiting for the program to exit");
    let ran = Lab::new().script("printf go; exit 3", json!([wait_for("go"), restored]), &[]);
    assert!(ran.code == Some(1) && ran.stdout.contains("ended badly"), "{}", ran.stdout);
}
