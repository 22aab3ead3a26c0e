//! `glasstty flow`: steps and evidence.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::{REPOSITORY, Ran, glasstty, interrupt, wait};
use support::{is_running, wait_until};

impl Lab {
    pub fn flow_command(&self, flow: &Value, args: &[&str]) -> Command {
        self.write("f.json", format!("{flow:#}"));
        self.command(&[&["flow", "f.json", "--out", "out"], args].concat())
    }

    pub fn flow(&self, flow: &Value, args: &[&str]) -> Ran {
        wait(self.flow_command(flow, args).spawn().unwrap())
    }

    pub fn script(&self, script: &str, steps: Value, args: &[&str]) -> Ran {
        self.flow(&flow(json!(["sh", "-c", script]), steps), &[args, &["--allow=sh"]].concat())
    }
}

pub fn flow(argv: Value, steps: Value) -> Value {
    json!({"target": {"command": {"argv": argv}}, "steps": steps})
}

pub fn wait_for(text: &str) -> Value {
    json!({"action": "waitForText", "text": text})
}

pub fn keys(keys: &[&str]) -> Value {
    json!({"action": "sendKeys", "keys": keys})
}

pub fn assert_passed(ran: &Ran) {
    assert!(
        ran.code == Some(0) && ran.stdout.starts_with("PASSED"),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
}

#[test]
fn the_readmes_flow_passes_and_leaves_private_evidence_that_is_never_overwritten() {
    let (lab, file) = (Lab::new(), format!("{REPOSITORY}/examples/flows/frames.flow.json"));
    let run = || wait(lab.command(&["flow", &file, "--out", "out"]).spawn().unwrap());
    lab.write("out/notes.txt", "mine");
    assert_passed(&run());
    let result = lab.json("result.json");
    assert_eq!(
        (&result["status"], &result["metrics"]["dec2026"]["begin"]),
        (&json!("PASSED"), &json!(5))
    );
    assert_eq!(
        result["assertions"][1],
        json!({"step": 2, "action": "assertNotText", "expected": "frame=3", "passed": true})
    );
    assert!(
        lab.text("4-last-frame.screen.txt")
            .starts_with("# terminal 40x8 buffer=normal cursor=8:1\nframe=4 row=1\n")
    );
    assert_eq!(lab.json("4-last-frame.screen.json")["exit"], Value::Null);
    assert_eq!(
        lab.json("final.screen.json")["exit"],
        json!({"code": null, "exitCode": null, "signal": "SIGINT"})
    );
    roxmltree::Document::parse(&lab.text("final.screen.svg")).unwrap();
    fs::remove_file(lab.path("out/notes.txt")).unwrap();
    let modes = fs::read_dir(lab.path("out"))
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(Vec::from_iter(modes), [0o600; 10]);

    let again = run();
    assert!(again.code == Some(2) && again.stderr.contains("from an earlier run"));
    assert_eq!(lab.json("result.json"), result);
}

#[test]
fn each_step_has_a_passing_and_a_failing_side() {
    let alive =
        r"printf '\033[?1000;1006h\033[2J\033[1;31;48;2;1;2;3mred\033[m plain go'; sleep 600";
    let (busy, dead) = ("while :; do printf go$((i+=1)); done", "printf go; exit 3");
    let style = |text: &str, key: &str, value: Value| json!({"action": "assertStyle", "text": text, key: value});
    let limit =
        |most: u32| json!({"action": "assertMetrics", "thresholds": {"maxFullScreenClears": most}});
    let resize = json!({"action": "resize", "cols": 30, "rows": 6, "settleMs": 1000});
    let cases = [
        (alive, json!({"action": "waitForStable"}), ""),
        (
            busy,
            json!({"action": "waitForStable", "settleMs": 400, "timeoutMs": 500}),
            "waiting for a stable screen",
        ),
        (alive, json!({"action": "waitForText", "text": "plain", "settleMs": 50}), ""),
        (alive, json!({"action": "waitForText", "text": "blue", "timeoutMs": 50}), "timed out"),
        (
            busy,
            json!({"action": "waitForText", "text": "go", "settleMs": 400, "timeoutMs": 500}),
            "stable",
        ),
        (dead, wait_for("blue"), "the program exited (exit code 3)"),
        (alive, json!({"action": "sendText", "text": "x"}), ""),
        (dead, json!({"action": "sendText", "text": "x"}), "has exited"),
        (alive, keys(&["Page Down", "alt+enter"]), ""),
        (dead, keys(&["enter"]), "has exited"),
        (alive, json!({"action": "paste", "text": "a\tb\r\n"}), ""),
        (dead, json!({"action": "paste", "text": "x"}), "has exited"),
        (alive, json!({"action": "click", "row": 24, "column": 80}), ""),
        (alive, json!({"action": "click", "row": 25, "column": 1}), "outside the screen"),
        (busy, json!({"action": "click", "row": 1, "column": 1}), "not asked for mouse"),
        (alive, resize, ""),
        (
            busy,
            json!({"action": "resize", "cols": 30, "rows": 6, "settleMs": 400, "timeoutMs": 500}),
            "",
        ),
        (alive, json!({"action": "assertText", "text": "red plain"}), ""),
        (alive, json!({"action": "assertText", "text": "Red"}), "does not show \"Red\""),
        (alive, json!({"action": "assertNotText", "text": "Red"}), ""),
        (alive, json!({"action": "assertNotText", "text": "red"}), "shows \"red\""),
        (alive, json!({"action": "assertCursor", "row": 1, "column": 13}), ""),
        (alive, json!({"action": "assertCursor", "row": 2, "column": 13}), "at 1:13, not 2:13"),
        (alive, json!({"action": "assertProcessRunning"}), ""),
        (dead, json!({"action": "assertProcessRunning"}), "exited (exit code 3)"),
        (dead, json!({"action": "assertProcessExited", "exitCode": 3}), ""),
        (
            dead,
            json!({"action": "assertProcessExited", "exitCode": 0}),
            "expected exit code 0, but got exit code 3",
        ),
        (alive, json!({"action": "assertProcessExited", "timeoutMs": 50}), "timed out"),
        (alive, style("red", "foreground", json!("Red")), ""),
        (alive, style("red", "foreground", json!(1)), ""),
        (alive, style("red", "background", json!("#010203")), ""),
        (alive, style("plain", "foreground", json!("default")), ""),
        (
            alive,
            style("red", "foreground", json!("brightRed")),
            r#"{"foreground":"red"}, not {"foreground":"bright-red"}"#,
        ),
        (alive, style("red p", "bold", json!(true)), r#"has the style {"bold":false}"#),
        (alive, style("blue", "bold", json!(false)), "does not show"),
        (alive, limit(1), ""),
        (alive, limit(0), "fullScreenClears=1"),
        (alive, json!({"action": "capture"}), ""),
        (
            "touch out/2-capture.screen.txt; printf go; sleep 600",
            json!({"action": "capture"}),
            "File exists",
        ),
    ];
    for (script, step, cause) in cases {
        let (lab, action) = (Lab::new(), step["action"].as_str().unwrap());
        let first = if script == dead {
            json!({"action": "assertProcessExited", "exitCode": 3})
        } else {
            wait_for("go")
        };
        let ran =
            lab.script(script, json!([first, step, {"action": "capture", "name": "later"}]), &[]);
        assert_eq!(
            lab.path("out/3-later.screen.txt").exists(),
            cause.is_empty(),
            "{step}: {}",
            ran.stdout
        );
        if cause.is_empty() {
            assert_passed(&ran);
        } else {
            let reason = lab.json("result.json")["reason"].as_str().unwrap().to_owned();
            assert!(
                reason.starts_with(&format!("step 2 ({action}) failed: "))
                    && reason.contains(cause),
                "{reason}"
            );
            assert!(
                ran.code == Some(1)
                    && ran.stdout.starts_with(&format!("FAILED: {reason}\n# terminal "))
            );
            assert!(lab.text("failure.screen.txt").contains("go"));
        }
    }
}

#[test]
fn a_capture_never_shows_a_later_step() {
    let lab = Lab::new();
    let round = |n| {
        [
            json!({"action": "capture"}),
            json!({"action": "sendText", "text": format!("<{n}>")}),
            wait_for(&format!("<{n}>")),
        ]
    };
    assert_passed(&lab.script("sleep 600", (0..12).flat_map(round).collect(), &[]));
    for n in 0..12 {
        let expected = String::from_iter((0..n).map(|n| format!("<{n}>")));
        assert_eq!(lab.json(&format!("{}-capture.screen.json", 3 * n + 1))["text"], expected);
    }
}

/// Long lines, a resize that reflows them and one that brings history back.
pub fn resizing(lab: &Lab) {
    let script = "trap 'stty size' WINCH; seq -f %060g 30; echo é; while :; do sleep 0.02; done";
    let resize = |cols: u32, rows: u32| {
        [
            json!({"action": "resize", "cols": cols, "rows": rows}),
            wait_for(&format!("{rows} {cols}")),
        ]
    };
    let steps = [&[wait_for("é")][..], &resize(25, 6), &resize(70, 30)].concat();
    assert_passed(&lab.script(script, steps.into(), &[]));
}

#[test]
fn the_recording_replays_to_the_final_screen_across_resizes() {
    let lab = Lab::new();
    resizing(&lab);
    let mut last = lab.json("final.screen.json");
    last.as_object_mut().unwrap().remove("exit");
    assert_eq!(last["lines"].as_array().unwrap().len(), 29);
    let replayed = glasstty(&["screen", "--json"], lab.text("terminal-recording.cast")).json();
    last.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&replayed[key], value));
}

#[test]
fn the_transcript_is_bounded_in_whole_characters_and_holds_the_clean_up() {
    let script = "trap 'echo bye; exit' TERM; printf aéé; while :; do sleep 0.02; done";
    let lab = Lab::new();
    assert_passed(&lab.script(script, json!([wait_for("éé")]), &[]));
    assert!(
        lab.text("raw-transcript.ansi").ends_with("bye\r\n")
            && lab.text("terminal-recording.cast").contains("bye")
    );
    assert_eq!(lab.json("result.json")["artifacts"]["transcriptTruncated"], false);

    let lab = Lab::new();
    assert_passed(&lab.script(script, json!([wait_for("éé")]), &["--max-transcript-bytes=4"]));
    assert_eq!(fs::read(lab.path("out/raw-transcript.ansi")).unwrap(), b"a\xC3\xA9\xC3");
    assert_eq!(glasstty(&["screen"], lab.text("terminal-recording.cast")).stdout, "aé\n");
    assert_eq!(lab.json("result.json")["artifacts"]["transcriptTruncated"], true);

    let lab = Lab::new();
    assert_passed(&lab.script("seq 200000; echo done", json!([wait_for("done")]), &[]));
    assert_eq!(lab.text("raw-transcript.ansi").len(), 1 << 20);
}

#[test]
fn a_recording_that_cannot_be_written_changes_no_verdict() {
    let lab = Lab::new();
    lab.write(
        "f.json",
        flow(json!(["sh", "-c", "seq 20000; echo done"]), json!([wait_for("done")])).to_string(),
    );
    let limited = format!(
        "trap '' XFSZ; ulimit -f 64; exec {} flow f.json --out out --allow sh",
        crate::GLASSTTY
    );
    assert!(
        Command::new("sh")
            .args(["-c", &limited])
            .current_dir(lab.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(
        lab.json("result.json")["observations"][1]
            .as_str()
            .unwrap()
            .contains("recording.cast is incomplete")
    );
}

#[test]
fn the_runs_deadline_and_an_interrupt_end_the_flow_and_its_processes() {
    let script = "trap '' HUP; sleep 600 & echo $! > new; mv new pid; yes";
    for (args, code, cause) in [
        ("--timeout-ms=1000", 1, "the whole run may take 1000 ms"),
        ("--timeout-ms=60000", 130, "interrupted"),
    ] {
        let (lab, flow) =
            (Lab::new(), flow(json!(["sh", "-c", script]), json!([wait_for("never")])));
        let child = lab.flow_command(&flow, &["--allow=sh", args]).spawn().unwrap();
        let pid = wait_until(|| fs::read_to_string(lab.path("pid")).ok());
        if code == 130 {
            interrupt(&child);
        }
        assert!(wait(child).code == Some(code) && !is_running(pid.trim()));
        assert!(lab.json("result.json")["reason"].as_str().unwrap().contains(cause));
    }
}

#[test]
fn what_the_machine_lacks_blocks_and_what_the_project_lacks_fails() {
    let mut native = flow(json!(["glasstty", "emit"]), json!([wait_for("frame")]));
    native["target"]["command"]["presentation"] = "native-terminal".into();
    let missing = flow(json!(["no-such-program"]), json!([wait_for("x")]));
    for (flow, remedies) in
        [(&native, &["Xvfb", "Install xterm"][..]), (&missing, &["Install no-such-program"])]
    {
        let lab = Lab::new();
        for (args, prints) in [(&["--probe"][..], "unavailable"), (&[], "BLOCKED: ")] {
            let mut command =
                lab.flow_command(flow, &[args, &["--allow=no-such-program"]].concat());
            let ran = wait(command.env_remove("DISPLAY").env("PATH", "").spawn().unwrap());
            assert!(ran.code == Some(3) && ran.stdout.contains(prints), "{}", ran.stdout);
        }
        let result = lab.json("result.json");
        assert_eq!(result["status"], "BLOCKED");
        assert!(
            remedies.iter().all(|remedy| result["remediation"].as_str().unwrap().contains(remedy))
        );
    }
    let ran = wait(crate::command(&["flow", "--probe"]).env_remove("DISPLAY").spawn().unwrap());
    assert!(
        ran.code == Some(0)
            && ran.stdout.starts_with("pty: available\nnative-terminal: unavailable")
    );

    let lab = Lab::new();
    lab.write_program("app", "#!/no/such/interpreter\n");
    let ran = lab.flow(&flow(json!(["./app"]), json!([{"action": "assertProcessExited"}])), &[]);
    assert!(ran.code == Some(1) && ran.stdout.contains("interpreter"));
}
