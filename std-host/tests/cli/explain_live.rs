//! Blinks of running programs: in `glasstty explain`, also by hand, in parity and in flows.

use glasstty::screen::{Options, Screen, Size};
use glasstty_host::driver::Driver;
use glasstty_host::pty::Command;
use serde_json::{Value, json};

use crate::flow::{keys, wait_for};
use crate::lab::Lab;
use crate::parity::{scenario, sh};
use crate::{GLASSTTY, glasstty};

const BLINKS: &str = r"printf 'ready\r\033[Kready'";
const SYNCHRONIZED: &str = r"printf 'ready\033[?2026h\r\033[Kready\033[?2026l'";
/// One key hides the text, and another brings it back.
const DIALOG: &str = r"stty raw -echo; printf ready; k=$(head -c 1); printf '\r\033[K\nopen'; k=$(head -c 1); printf '\033[Hready\r\ndone'";

/// A shell in a terminal that runs `glasstty explain` on a script, and then says whether its settings are as before.
fn by_hand(lab: &Lab, flags: &str, script: &str) -> Driver {
    lab.write("script", script);
    let line = format!(
        "cd '{}'; before=$(stty -g); {GLASSTTY} explain {flags} -- sh script; test $before = $(stty -g) && echo sane",
        lab.path("").display()
    );
    Driver::spawn(Command::new("sh").args(["-c", &line]).size(Size::new(30, 110))).unwrap()
}

#[test]
fn a_person_types_and_resizes_and_the_recording_keeps_that_but_not_the_keys() {
    let lab = Lab::new();
    // The blink comes too late to be the answer to the resize.
    let script = format!(
        "{DIALOG}; k=$(head -c 1); until [ \"$(stty size)\" = '20 105' ]; do sleep 0.02; done; sleep 1.2; printf '\\r\\n'; {BLINKS}"
    );
    let mut person = by_hand(&lab, "--json --record r.cast > report", &script);
    for text in ["ready", "open", "done"] {
        person.wait_for(text).unwrap();
        person.send_text("Q").unwrap();
    }
    person.resize(Size::new(20, 105)).unwrap();
    person.wait_for("sane").unwrap();

    let [report, recording] =
        ["report", "r.cast"].map(|name| std::fs::read_to_string(lab.path(name)).unwrap());
    let report: Value = report.parse().unwrap();
    assert_eq!(
        (&report["blinkCells"], &report["capture"]["tty"]["columns"]),
        (&json!(5), &json!(110))
    );
    assert_eq!(recording.matches(r#","i",""]"#).count(), 3);
    assert!(recording.contains("105x20") && !recording.contains('Q'), "{recording}");
    assert_eq!(glasstty(&["explain", "--json"], recording).json()["findings"], report["findings"]);
}

#[test]
fn the_terminal_is_sane_after_ctrl_c_a_crash_or_a_signal() {
    let modes = r"printf '\033[?1049h\033[?25l\033[?1003h\033[?2004h\033[41m'";
    for (ending, said) in [
        ("exec cat", "killed by SIGINT"),
        (
            r"ulimit -c 0; printf '\033[>1u\033[?2026h\033]0;cut'; kill -SEGV $$",
            "killed by SIGSEGV",
        ),
        ("kill -TERM $PPID; sleep 60", "interrupted"),
    ] {
        let lab = Lab::new();
        let mut person = by_hand(&lab, "", &format!("{modes}; {BLINKS}; {ending}"));
        if ending == "exec cat" {
            person.wait_for("ready").unwrap();
            // A shell can miss a Ctrl-C that comes just as it starts a program.
            person.send_bytes(b"begun\r").unwrap();
            person.wait_for("begun\nbegun").unwrap();
            person.press(["ctrl+c"]).unwrap();
        }
        assert_eq!(person.wait_for_exit().unwrap().code(), Some(0));
        for text in ["blink[erase-line]", said, "sane"] {
            person.assert_shows(text).unwrap();
        }
        let (screen, fresh) = (person.screen(), Screen::on_heap(Size::new(1, 1), Options::XTERM));
        assert_eq!(
            format!("{:?}", screen.modes()).split("key_encoder").next(),
            format!("{:?}", fresh.modes()).split("key_encoder").next()
        );
        assert_eq!(
            (screen.is_alternate(), person.find("sane").unwrap()[0].styles[0]),
            (false, Default::default())
        );
    }
}

#[test]
fn a_terminals_answer_is_no_key_and_can_deny_synchronized_updates() {
    let script = r"stty raw -echo; printf 'ready\r\033[K\033[?2026$p'; answer=$(head -c 11); printf 'ready\r\nmode %s' $(echo $answer | tr -cd '0-9;')";
    for (flag, answer) in [("", "mode 2026;2"), ("--ignore-sync", "mode 2026;0")] {
        let lab = Lab::new();
        let mut person = by_hand(&lab, &format!("{flag} --record r.cast"), script);
        person.wait_for("sane").unwrap();
        assert!(person.assert_shows(answer).is_ok(), "{}", person.screen());
        assert!(!std::fs::read_to_string(lab.path("r.cast")).unwrap().contains(r#""i""#));

        let line = format!("{GLASSTTY} explain {flag} --record r.ansi -- sh script < /dev/null");
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &line])
                .current_dir(lab.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(std::fs::read_to_string(lab.path("r.ansi")).unwrap().ends_with(answer));
    }
}

#[test]
fn a_command_that_fails_does_not_pass() {
    let run = |script| {
        glasstty(&["explain", "--json", "--max-blink-cells=0", "--", "sh", "-c", script], "")
    };
    assert_eq!(
        [SYNCHRONIZED, BLINKS, "echo ready; exit 3", "true"].map(|script| run(script).code),
        [0, 1, 1, 1].map(Some)
    );
}

#[test]
fn parity_judges_blink_cells_with_or_without_synchronized_updates() {
    for (ignores, outcome, fixed_cells) in
        [(false, "base-fails-fixed-passes", 0), (true, "fixed-fails", 5)]
    {
        let (lab, more) =
            (Lab::new(), json!({"thresholds": {"maxBlinkCells": 0}, "ignoreSync": ignores}));
        lab.run(&scenario(sh(BLINKS), sh(SYNCHRONIZED), more));
        let comparison = lab.json("s/comparison.json");
        assert_eq!(
            (&comparison["outcome"], &comparison["sides"]["fixed"]["blinkCells"]),
            (&json!(outcome), &json!(fixed_cells))
        );
        assert_eq!(lab.json("s/base/summary.json")["findings"][0]["cause"], "erase-line");
        assert!(
            lab.text("s/report.md").contains("blink[erase-line]")
                && lab.text("s/base/blinks.svg").contains("Where it flickers")
        );
    }
    let lab = Lab::new();
    let more = json!({"thresholds": {"maxBlinkCells": 0}});
    lab.run(&scenario(sh(r"printf 'ready\033[?2026h'"), sh(SYNCHRONIZED), more));
    assert!(
        lab.json("s/base/summary.json")["reasons"][0].as_str().unwrap().contains("not measurable")
    );
}

#[test]
fn a_flow_asserts_blink_cells_and_its_keys_make_none() {
    let none = json!({"action": "assertMetrics", "thresholds": {"maxBlinkCells": 0}});
    let lab = Lab::new();
    let steps = json!([
        wait_for("ready"),
        keys(&["enter"]),
        wait_for("open"),
        keys(&["enter"]),
        wait_for("done"),
        none
    ]);
    assert_eq!(lab.script(DIALOG, steps, &[]).code, Some(0));
    assert_eq!(
        glasstty(&["explain", "--json"], lab.text("terminal-recording.cast")).json()["blinkCells"],
        0
    );

    let lab = Lab::new();
    assert_eq!(
        lab.script(&format!("{BLINKS}; echo ' done'"), json!([wait_for("done"), none]), &[]).code,
        Some(1)
    );
    assert_eq!(lab.json("result.json")["blinkCells"], 5);
}

#[test]
fn explain_scan_and_the_driver_agree_on_a_frame_in_the_spelling_of_iterm2() {
    for (begin, end, blink_cells) in [(r"\033P=1s\033\\", r"\033P=2s\033\\", 0), ("", "", 5)] {
        let script = format!(r"printf 'ready{begin}\r\033[Kready done{end}'");
        for command in ["explain", "scan"] {
            let report = glasstty(&[command, "--json", "--", "sh", "-c", &script], "").json();
            assert_eq!(report["blinkCells"], blink_cells, "{command}: {script}");
        }
        let ignoring =
            glasstty(&["explain", "--json", "--ignore-sync", "--", "sh", "-c", &script], "");
        assert_eq!(ignoring.json()["blinkCells"], 5);
        let mut app = Driver::spawn(Command::new("sh").args(["-c", &script])).unwrap();
        app.wait_for("done").unwrap();
        assert_eq!(app.meter().blink_cells(), blink_cells);
    }

    // Every write ends one frame and begins the next.
    let script = r"printf '\033P=1s\033\\'; while :; do printf '\rwhole\033P=2s\033\\\033P=1s\033\\\rhalf.'; sleep 0.01; done";
    let mut app = Driver::spawn(Command::new("sh").args(["-c", script])).unwrap();
    app.wait_for("whole").unwrap();
    app.assert_lacks("half").unwrap();
}
