//! `glasstty parity`: what is checked before anything runs.

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::parity::{emit, scenario, sh};
use crate::{Ran, wait};

/// A command that leaves a trace if it runs.
fn tracer(flags: &str) -> Value {
    ["sh", "-c", "touch ran", "sh"].into_iter().chain(flags.split_whitespace()).collect()
}

fn assert_refused(lab: &Lab, ran: &Ran, causes: &[&str]) {
    assert_eq!((ran.code, &*ran.stdout), (Some(2), "overall: error\n"), "{causes:?}");
    assert!(causes.iter().all(|cause| ran.stderr.contains(cause)), "{causes:?}: {}", ran.stderr);
    assert!(!lab.path("ran").exists() && !lab.path("out/s").exists());
    let summary = lab.json("run-summary.json");
    assert_eq!(summary["overall"], "error");
    assert_eq!(summary["errors"].as_array().unwrap().len(), ran.stderr.lines().count());
}

#[test]
fn each_binding_error_stops_the_run_also_through_overrides() {
    let more = json!({"compareParams": ["--n"]});
    for (base, fixed, cause) in [
        ("--n 1", "--n 2", "--n is `1` for base, but `2` for fixed"),
        ("--n 1", "--no 1", "--n is in compareParams, but not in the fixed command"),
        ("", "--n 1", "not in the base command"),
        ("--n 1 --n 2", "--n=2 --n=1", "`1` then `2` for base"),
        ("--n 1", "--n --x", "without a value for fixed"),
        ("--n 1 --rows 5", "--n 1", "--rows is `5` for base, but the terminal has 4 rows"),
        ("--n 1", "--n 1 --lines=40", "--lines is `40` for fixed"),
        ("--n 1 --columns 40 --columns 4", "--n 1", "the terminal has 40 columns"),
        ("--n 1", "--n 1 --cols", "--cols is without a value"),
    ] {
        let lab = Lab::new();
        let ran = lab.run(&scenario(tracer(base), tracer(fixed), more.clone()));
        assert_refused(&lab, &ran, &["parameter binding", cause]);

        let [base, fixed] = [base, fixed].map(|flags| format!("sh -c 'touch ran' sh {flags}"));
        let valid = scenario(tracer("--n 1"), tracer("--n 1"), more.clone());
        let ran = lab.run_with(&valid, &["--base", &base, "--fixed", &fixed]);
        assert_refused(&lab, &ran, &["after overrides, parameter binding", cause]);
    }
}

#[test]
fn an_override_is_split_without_expansion_and_gets_a_pty() {
    let lab = Lab::new();
    let fixture = json!({"argv": tracer("--n -1 --rows 4"), "pty": "fixture"});
    let scenario = scenario(fixture.clone(), fixture, json!({"compareParams": ["--n"]}));
    assert_eq!(lab.run_with(&scenario, &["--fixed", "echo 'a  b' $HOME * --n=-1"]).code, Some(0));
    let comparison = lab.json("s/comparison.json");
    assert_eq!(comparison["overridesApplied"], json!({"base": false, "fixed": true}));
    assert_eq!(comparison["sides"]["fixed"]["screen"], "a  b $HOME * --n=-1");
    assert_eq!(comparison["sides"]["fixed"]["capture"]["tty"]["mode"], "native");
}

#[test]
fn all_problems_of_all_files_are_reported_together() {
    let lab = Lab::new();
    let valid = scenario(tracer(""), tracer(""), json!({}));
    let per_side = json!({"argv": ["x"], "env": {}, "timeoutMs": 5, "pty": "native"});
    let more = json!({
        "id": "No", "proves": " ", "terminal": {"rows": 0, "columns": 1.5}, "timeoutMs": 0, "env": {"A": 1},
        "input": [{"delayMs": -1}], "compareParams": ["n"], "thresholds": {"maxBlinkCell": 0, "requireSync": "yes"},
    });
    lab.write("a.scenario.json", valid.to_string());
    lab.write("b.scenario.json", scenario(per_side, json!("app --flag"), more).to_string());
    lab.write("c.scenario.json", valid.to_string());
    lab.write("d.scenario.json", "{}");
    lab.write("._a.scenario.json", "\0\x05");
    std::fs::create_dir(lab.path("empty")).unwrap();
    let ran = wait(
        lab.parity(&["--scenario", ".", "empty", "--scenario", "missing.json", "--base=x"])
            .spawn()
            .unwrap(),
    );
    let causes = [
        "b.scenario.json:1:",
        "commands.base.env: cannot be set for one side",
        "commands.base.timeoutMs: cannot be set for one side",
        "commands.base.pty: unknown value `native`",
        "commands.fixed: must be an array of words",
        "id: must match",
        "proves: must not be empty",
        "terminal.rows: must be a whole number from 1 to 1000",
        "terminal.columns: must be",
        " timeoutMs: must be",
        "env.A: must be a string",
        "input[0]: `data` is required",
        "input[0].delayMs: must be",
        "compareParams[0]: must be a flag",
        "unknown key `maxBlinkCell`; did you mean `maxBlinkCells`?",
        "requireSync: must be true or false",
        "c.scenario.json: the id `s` is also that of ./a.scenario.json",
        "d.scenario.json:1:1: `commands` is required",
        "empty: the directory has no *.scenario.json",
        "missing.json: No such file",
        "an override needs exactly one scenario, not 5",
    ];
    assert_refused(&lab, &ran, &causes);
}

#[test]
fn files_are_read_as_editors_save_them() {
    let more =
        json!({"$schema": "s.json", "description": "é", "terminal": {"rows": 4.0, "columns": 4e1}});
    let text = format!("{:#}\n", scenario(emit(""), sh("echo //"), more));
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
    };
    for bytes in [
        format!("\u{FEFF}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        format!("/* é\n */{}// end", text.replace("\n}", ", // why\n}")).into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let lab = Lab::new();
        lab.write("s.json", bytes);
        assert_eq!(wait(lab.parity(&["--scenario", "s.json"]).spawn().unwrap()).code, Some(0));
        assert_eq!(lab.json("s/comparison.json")["description"], "é");
    }
}

#[test]
fn other_files_get_the_cause_and_the_place() {
    for (bytes, cause) in [
        (&b"{\r\n  / why\r\n}"[..], "s.json:2:3: a comment starts with //"),
        ("/* é\n é */ {\"id\": 1,}".as_bytes(), "s.json:2:14: id: must be a string"),
        (b"/*\n*/ {\"id\": [1,,]}", "s.json:2:14: expected value"),
        (b"{'id': 'a/b'}", "s.json:1:2: JSON strings need straight double quotes"),
        (b"\xFF\xFE\0\0{\0\0\0", "UTF-32"),
        (b"\xFF\xFE{\0\0\xD8}\0", "s.json:1:2: the file is not UTF-16LE"),
        (b"{'id': 1}", "s.json:1:2: JSON strings need straight double quotes"),
        (br#"{"id": "\x1b"}"#, r"ESC as \u001b"),
        (
            b"{\n \"timeoutMS\": 1}",
            "s.json:2:2: unknown key `timeoutMS`; did you mean `timeoutMs`?",
        ),
        (br#"{"id": "s", "id": "t"}"#, "s.json:1:13: the key `id` is there twice"),
        (br#"{"id": "\ud800"}"#, "id: holds half of a surrogate pair"),
        (b"{\"id\": \"\xe9\"}", "s.json:1:9: the file is not UTF-8"),
        (b"{\0}\0", "UTF-16 without a byte-order mark"),
        (b"{\"id\": ", "ends in the middle"),
        (b"", "the file is empty"),
        (b"[]", "must be an object"),
        (&[b'['; 500_000], "ends in the middle"),
        (&vec![b' '; (1 << 20) + 1], "larger than 1 MiB"),
    ] {
        let lab = Lab::new();
        lab.write("s.json", bytes);
        assert_refused(
            &lab,
            &wait(lab.parity(&["--scenario", "s.json"]).spawn().unwrap()),
            &[cause],
        );
    }
}

#[test]
fn a_folder_gives_the_scenarios_of_its_subfolders_but_not_of_hidden_ones() {
    let lab = Lab::new();
    for (file, id) in
        [("top", "a"), ("deep/er/file", "b"), (".hidden/file", "c"), ("node_modules/file", "d")]
    {
        let scenario = scenario(json!(["echo", "x"]), json!(["echo", "x"]), json!({"id": id}));
        lab.write(&format!("suite/{file}.scenario.json"), scenario.to_string());
    }
    let ran = wait(lab.parity(&["--scenario", "suite"]).spawn().unwrap());
    let names = Vec::from_iter(ran.stdout.lines().filter_map(|line| line.split(':').next()));
    assert_eq!(names, ["a", "b", "overall"], "{}", ran.stderr);
}
