//! `glasstty flow`: what it may overwrite, and what it leaves when it is cut short.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;
use support::wait_until;

use crate::flow::{assert_passed, flow, wait_for};
use crate::lab::Lab;
use crate::{glasstty, wait};

#[test]
fn a_report_replaces_only_a_report() {
    let lab = Lab::new();
    let text = flow(json!(["glasstty", "emit"]), json!([wait_for("frame")])).to_string();
    let run = |report: &str| {
        let args = ["flow", "--out=out", "--replace", "--junit", report, "b.json"];
        wait(lab.command(&args).spawn().unwrap())
    };
    for (name, content) in [("b.json", &*text), ("a.flow.json", &text), ("notes", "mine")] {
        lab.write(name, content);
        assert_eq!(run(name).code, Some(2), "{name}");
        assert_eq!(fs::read_to_string(lab.path(name)).unwrap(), content);
    }
    assert_passed(&run("report"));
    assert_passed(&run("report"));
}

#[test]
fn replacing_removes_only_what_the_earlier_result_lists() {
    let lab = Lab::new();
    let run = |name: &str| {
        let steps = json!([wait_for("go"), {"action": "capture", "name": name}]);
        lab.script("echo go", steps, &["--replace"])
    };
    let mine = ["01-login.screen.png", "2-mine.screen.txt", "window-video.mp4", "../notes"];
    mine.iter().for_each(|name| lab.write(&format!("out/{name}"), "mine"));
    assert_passed(&run("old"));
    lab.write("out/result.json", lab.text("result.json").replace("2-old.screen.svg", "../notes"));
    assert_passed(&run("new"));
    assert!(
        lab.path("out/2-new.screen.txt").exists() && !lab.path("out/2-old.screen.txt").exists()
    );

    let refused = run("mine");
    assert!(refused.code == Some(2) && refused.stderr.contains("2-mine.screen.txt"));
    assert_eq!(mine.map(|name| lab.text(name)), ["mine"; 4]);
}

#[test]
fn a_killed_run_leaves_its_output_and_no_pass_and_can_be_replaced() {
    let lab = Lab::new();
    let waits = flow(json!(["sh", "-c", "echo early; read line"]), json!([wait_for("never")]));
    let mut child = lab.flow_command(&waits, &["--allow=sh"]).spawn().unwrap();
    for name in ["out/raw-transcript.ansi", "out/terminal-recording.cast"] {
        wait_until(|| {
            fs::read_to_string(lab.path(name)).ok().filter(|text| text.contains("early"))
        });
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(lab.json("result.json")["status"], "FAILED");
    assert_passed(&lab.script("echo go", json!([wait_for("go")]), &["--replace"]));
}

#[test]
fn a_recording_that_is_cut_fails_thresholds() {
    for (limit, code) in [("--max-transcript-bytes=20", 1), ("--max-transcript-bytes=2000", 0)] {
        let lab = Lab::new();
        assert_passed(&lab.script("seq 100; echo done", json!([wait_for("done")]), &[limit]));
        for command in [["explain", "--max-blink-cells=0"], ["scan", "--max-full-screen-clears=0"]]
        {
            assert_eq!(glasstty(&command, lab.text("terminal-recording.cast")).code, Some(code));
        }
    }
}

#[test]
fn updating_a_snapshot_keeps_its_mode_and_its_links_and_spares_other_files() {
    let lab = Lab::new();
    let update = |file: &str| {
        let steps =
            format!("{}\n{}\n", wait_for("new"), json!({"action": "assertSnapshot", "file": file}));
        lab.write("steps", steps);
        let mut drive = lab.command(&["drive", "--update-snapshots", "--", "echo", "new"]);
        wait(drive.stdin(fs::File::open(lab.path("steps")).unwrap()).spawn().unwrap()).code
    };
    lab.write("out/real.snap", "old\n");
    fs::set_permissions(lab.path("out/real.snap"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(lab.path("out/real.snap"), lab.path("out/hard.snap")).unwrap();
    symlink("out/real.snap", lab.path("soft.snap")).unwrap();
    assert_eq!(update("soft.snap"), Some(0));
    assert!(lab.path("soft.snap").is_symlink() && lab.text("hard.snap") == "new\n");
    assert_eq!(lab.path("out/real.snap").metadata().unwrap().permissions().mode() & 0o777, 0o640);

    lab.write("out/a.flow.json", "{}");
    assert_eq!((update("out/a.flow.json"), &*lab.text("a.flow.json")), (Some(1), "{}"));
}
