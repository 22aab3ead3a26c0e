//! `glasstty flow`: a fresh copy of a folder, as the program's directory and home.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::{Value, json};

use crate::flow::{assert_passed, flow, wait_for};
use crate::lab::Lab;
use crate::{Ran, wait};

const APP: &str = r#"#!/bin/sh
[ "$HOME" = "$(pwd -P)" ] && cat link .config/deep/rc && ./tool && echo changed > link && rm tool && echo ok
exec sleep 600
"#;

/// The flow is in `ui`, beside its fixture `data`. Temporary files go into `tmp`.
fn lab() -> Lab {
    let lab = Lab::new();
    lab.write_program("app", APP);
    lab.write("ui/data/notes.txt", "notes ");
    lab.write("ui/data/.config/deep/rc", "rc ");
    lab.write_program("ui/data/tool", "#!/bin/sh\nprintf 'tool '\n");
    symlink("notes.txt", lab.path("ui/data/link")).unwrap();
    fs::create_dir(lab.path("tmp")).unwrap();
    lab
}

fn with_fixture(argv: Value, steps: Value) -> Value {
    let mut flow = flow(argv, steps);
    flow["fixture"] = "data".into();
    flow
}

fn run(lab: &Lab, flow: &Value, args: &[&str]) -> Ran {
    lab.write("ui/f.json", flow.to_string());
    let args = [&["flow", "ui/f.json", "--out=out", "--replace"], args].concat();
    wait(lab.command(&args).env("TMPDIR", lab.path("tmp")).spawn().unwrap())
}

#[test]
fn each_run_gets_a_fresh_copy_which_only_a_failure_keeps() {
    let (lab, seen) = (lab(), wait_for("notes rc tool ok"));
    for (argv, allowed) in
        [(json!(["./app"]), "x"), (json!(["./app"]), "app"), (json!(["sh", "-e", "app"]), "sh")]
    {
        assert_passed(&run(&lab, &with_fixture(argv, json!([seen])), &["--allow", allowed]));
        assert_eq!(fs::read_dir(lab.path("tmp")).unwrap().count(), 0);
    }
    let failing = json!([seen, {"action": "assertText", "text": "absent"}]);
    let ran = run(&lab, &with_fixture(json!(["./app"]), failing), &[]);
    let copy = lab.json("result.json")["artifacts"]["fixtureCopy"].as_str().unwrap().to_owned();
    assert!(ran.code == Some(1) && ran.stdout.contains(&copy), "{}", ran.stdout);
    assert_eq!(fs::read_to_string(Path::new(&copy).join("notes.txt")).unwrap(), "changed\n");
    assert_eq!(fs::read_to_string(lab.path("ui/data/notes.txt")).unwrap(), "notes ");
}

#[test]
fn a_link_out_of_the_fixture_is_not_copied() {
    for is_absolute in [false, true] {
        let lab = lab();
        let target = if is_absolute { lab.path("ui/data/notes.txt") } else { "../../app".into() };
        symlink(target, lab.path("ui/data/out")).unwrap();
        let ran = run(&lab, &with_fixture(json!(["./app"]), json!([wait_for("ok")])), &[]);
        assert!(
            ran.code == Some(1) && ran.stdout.contains("data/out: a symlink must"),
            "{}",
            ran.stdout
        );
        assert_eq!(fs::read_dir(lab.path("tmp")).unwrap().count(), 0);
    }
}

#[test]
fn a_fixture_that_would_have_no_effect_is_refused() {
    let lab = lab();
    let good = with_fixture(json!(["./app"]), json!([wait_for("ok")]));
    for (path, value, cause) in [
        (&["fixture"][..], json!("missing"), "`missing` does not exist"),
        (&["fixture"], json!("data/notes.txt"), "is not a directory"),
        (&["fixture"], json!("../.."), "outside the root"),
        (&["fixtures"], json!("data"), "did you mean `fixture`"),
        (&["target", "fixture"], json!("data"), "at the top of the flow"),
        (&["target", "command", "env"], json!({"HOME": "/"}), "cannot be used with `fixture`"),
        (&["target", "command", "argv"], json!(["cargo", "run"]), "build the program first"),
    ] {
        let mut flow = good.clone();
        *path.iter().fold(&mut flow, |part, key| &mut part[key]) = value;
        let ran = run(&lab, &flow, &["--allow-env=HOME"]);
        assert!(ran.code == Some(2) && ran.stderr.contains(cause), "{cause}: {}", ran.stderr);
    }
    // Stored flows may have these as foreign keys.
    let mut described = good;
    for key in ["feature", "fixtures", "history", "reason", "check"] {
        described[key] = "a description".into();
    }
    assert_passed(&run(&lab, &described, &[]));
}
