//! `glasstty flow` with several flows.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use support::{is_running, wait_until};

use crate::flow::{flow, wait_for};
use crate::lab::Lab;
use crate::{REPOSITORY, Ran, interrupt, wait};

impl Lab {
    fn add_flow(&self, name: &str, script: &str, text: &str) {
        let flow = flow(json!(["sh", "-c", script]), json!([wait_for(text)]));
        self.write(&format!("suite/{name}.flow.json"), flow.to_string());
    }

    fn suite_command(&self, args: &[&str]) -> Command {
        self.command(&[&["flow", "--out=out", "--allow=sh", "--junit=junit.xml"], args].concat())
    }

    fn suite(&self, args: &[&str]) -> Ran {
        wait(self.suite_command(args).spawn().unwrap())
    }

    /// The name of each test case, with the kind of its result.
    fn junit(&self) -> Vec<String> {
        let xml = fs::read_to_string(self.path("junit.xml")).unwrap();
        let report = roxmltree::Document::parse(&xml).unwrap();
        let cases = report.descendants().filter(|node| node.has_tag_name("testcase"));
        let describe = |case: roxmltree::Node| {
            let kind = case.first_element_child().map_or("passed", |child| child.tag_name().name());
            format!("{} {kind}", case.attribute("name").unwrap())
        };
        cases.map(describe).collect()
    }
}

#[test]
fn the_example_suite_passes() {
    let lab = Lab::new();
    fs::create_dir_all(lab.path("target/debug/examples")).unwrap();
    let suite = format!("{REPOSITORY}/examples/flows/tasks");
    for (from, to) in
        [(support::example("tasks"), "target/debug/examples"), (suite.into(), "suite")]
    {
        assert!(
            Command::new("cp").arg("-R").arg(from).arg(lab.path(to)).status().unwrap().success()
        );
    }
    let ran = lab.suite(&["suite", "--jobs=4"]);
    assert!(
        ran.code == Some(0) && ran.stdout.contains("\n6 passed\n"),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
}

#[test]
fn each_flow_has_its_line_and_its_folder_and_the_worst_decides() {
    let lab = Lab::new();
    lab.add_flow("good", "echo yes", "yes");
    lab.add_flow("v1.bad", "echo no", "yes");
    lab.write("suite/notes.json", "no flow");
    let ran = lab.suite(&["suite"]);
    let lines = Vec::from_iter(ran.stdout.lines());
    assert!(
        lines[0].starts_with("PASSED good (") && lines[1].starts_with("FAILED v1.bad ("),
        "{lines:?}"
    );
    assert!(ran.stdout.contains("1 │no") && ran.stdout.contains("1 passed, 1 failed"), "{lines:?}");
    assert_eq!((ran.code, &lab.json("v1.bad/result.json")["status"]), (Some(1), &json!("FAILED")));
    assert_eq!(lab.junit(), ["good passed", "v1.bad failure"]);

    lab.write(
        "lacking.flow.json",
        flow(json!(["not-installed"]), json!([wait_for("x")])).to_string(),
    );
    let ran = lab.suite(&["lacking.flow.json", "suite", "--allow=not-installed", "--replace"]);
    assert_eq!(ran.code, Some(3));
    assert_eq!(lab.junit(), ["lacking error", "good passed", "v1.bad failure"]);
}

#[test]
fn a_suite_takes_the_flows_of_its_subfolders() {
    let lab = Lab::new();
    for name in ["open", "menu/deep/open", ".hidden/open", "node_modules/open"] {
        lab.add_flow(name, "echo yes", "yes");
    }
    std::os::unix::fs::symlink("..", lab.path("suite/menu/loop")).unwrap();
    assert_eq!(lab.suite(&["suite"]).code, Some(0));
    lab.add_flow("menu/open", "echo no", "yes");
    assert_eq!(lab.suite(&["suite", "--replace"]).code, Some(1));
    assert_eq!(lab.junit(), ["open passed", "menu/open failure", "menu/deep/open passed"]);
    assert_eq!(lab.json("menu/open/result.json")["status"], "FAILED");
}

#[test]
fn flows_may_share_a_snapshot_only_if_they_show_the_same_screen() {
    for (stored, second, code) in [("old", "one", 0), ("old", "two", 1), ("one", "two", 1)] {
        let lab = Lab::new();
        lab.write("suite/s.snap", stored);
        for (name, text, file) in [("a", "one", "s.snap"), ("sub/b", second, "../s.snap")] {
            let steps = json!([wait_for(text), {"action": "assertSnapshot", "file": file}]);
            let flow = flow(json!(["sh", "-c", format!("echo {text}")]), steps);
            lab.write(&format!("suite/{name}.flow.json"), flow.to_string());
        }
        let ran = lab.suite(&["suite", "--update-snapshots"]);
        assert_eq!((ran.code, ran.stdout.contains("another screen")), (Some(code), code == 1));
        assert_eq!(lab.text("../suite/s.snap").trim(), "one");
    }
}

#[test]
fn nothing_runs_unless_all_can() {
    for (name, content, cause) in [
        ("suite/z.flow.json", "{\n\"steps\": 1}", "z.flow.json:2:10: steps"),
        ("more/A.flow.json", "{}", "its name is also that of suite/a.flow.json"),
        ("more/...flow.json", "{}", "its name cannot be that of a folder"),
        ("out/b/result.json", "{}", "from an earlier run"),
    ] {
        let lab = Lab::new();
        lab.add_flow("a", "touch trace; echo yes", "yes");
        lab.add_flow("b", "touch trace; echo yes", "yes");
        lab.write("junit.xml", "an earlier pass");
        lab.write(name, content);
        let paths = ["suite", name];
        let ran = lab.suite(&paths[..if name.starts_with("more") { 2 } else { 1 }]);
        assert!(ran.code == Some(2) && ran.stderr.contains(cause), "{}", ran.stderr);
        assert!(!lab.path("trace").exists() && !lab.path("out/a").exists());
        assert_eq!(lab.junit(), ["all flows error"]);
    }
    let lab = Lab::new();
    lab.write("suite/notes.txt", "");
    assert_eq!(lab.suite(&["suite"]).code, Some(2));
}

#[test]
fn jobs_run_at_the_same_time() {
    for (jobs, timeout, code) in
        [("--jobs=2", "--timeout-ms=60000", 0), ("--jobs=1", "--timeout-ms=500", 1)]
    {
        let lab = Lab::new();
        for (own, other) in [("a", "b"), ("b", "a")] {
            lab.add_flow(
                own,
                &format!("touch {own}; until [ -e {other} ]; do sleep 0.02; done; echo met"),
                "met",
            );
        }
        assert_eq!(lab.suite(&["suite", jobs, timeout]).code, Some(code));
    }
}

#[test]
fn replacing_removes_only_the_files_of_a_run() {
    let lab = Lab::new();
    lab.add_flow("a", "echo no", "yes");
    assert_eq!(lab.suite(&["suite"]).code, Some(1));
    let mine = ["notes.txt", "a/notes.txt", "a/my.screen.txt", "b/result.json"];
    mine.iter().for_each(|name| lab.write(&format!("out/{name}"), "mine"));
    lab.add_flow("a", "echo yes", "yes");
    assert_eq!(lab.suite(&["suite", "--replace"]).code, Some(0));
    assert!(
        lab.path("out/a/final.screen.txt").exists()
            && !lab.path("out/a/failure.screen.txt").exists()
    );

    lab.add_flow("b", "echo yes", "yes");
    assert!(lab.suite(&["suite", "--replace"]).stderr.contains("is not that of a flow"));
    assert_eq!(mine.map(|name| lab.text(name)), ["mine"; 4]);
}

#[test]
fn an_interrupt_leaves_no_process_and_no_pass() {
    let (lab, names) = (Lab::new(), ["a", "b", "c", "d"]);
    for name in names {
        let script = format!(
            "trap '' INT HUP; sleep 600 & echo $$ $! > {name}.new; mv {name}.new {name}; wait"
        );
        lab.add_flow(name, &script, "never");
    }
    let child = lab.suite_command(&["suite", "--jobs=3"]).spawn().unwrap();
    let pids =
        ["a", "b", "c"].map(|name| wait_until(|| fs::read_to_string(lab.path(name)).ok())).concat();
    interrupt(&child);
    assert_eq!(wait(child).code, Some(130));
    assert!(!pids.split_whitespace().any(is_running) && !lab.path("d").exists());
    assert_eq!(lab.junit(), ["a failure", "b failure", "c failure", "d error"]);
}

#[test]
#[ignore = "needs Debian's python3-junitparser"]
fn junitparser_reads_markup_and_controls_as_text() {
    let (lab, markup) = (Lab::new(), "</failure><b>&amp;]]>\"");
    lab.add_flow("<a>&\u{1}", &format!("printf '%s \u{ffff}' '{markup}'"), "\u{fffe}");
    lab.add_flow("good", "echo yes", "yes");
    assert_eq!(lab.suite(&["suite"]).code, Some(1));
    let script = "import json, junitparser
[suite] = junitparser.JUnitXml.fromfile('junit.xml')
print(json.dumps([suite.tests, suite.failures, [[r.text for r in case.result] for case in suite]]))";
    let read = Command::new("/usr/bin/python3")
        .args(["-c", script])
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&read.stdout).unwrap();
    assert_eq!([&report[0], &report[1], &report[2][1]], [&json!(2), &json!(1), &json!([])]);
    assert!(report[2][0][0].as_str().unwrap().contains(&format!("1 │{markup} ")), "{report}");
}
