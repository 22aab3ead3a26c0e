//! `glasstty flow`: limits and launch rules, which are checked before anything runs.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::flow::{assert_passed, flow, keys, wait_for};
use crate::lab::Lab;
use crate::wait;

/// Checks that the flow is valid if `cause` is empty, and else that it is refused for that.
fn check(lab: &Lab, flow: &Value, args: &[&str], cause: &str) {
    if cause.is_empty() {
        let ran = lab.flow(flow, &[args, &["--probe"]].concat());
        // Whether a runtime such as deno is installed is beside the point.
        assert!(matches!(ran.code, Some(0 | 3)), "{flow}: {}", ran.stderr);
    } else {
        let ran = lab.flow(flow, args);
        assert!(ran.code == Some(2) && ran.stderr.contains(cause), "{flow}: {}", ran.stderr);
    }
    assert!(!lab.path("out").exists());
}

fn project() -> Lab {
    let lab = Lab::new();
    for program in ["p/app", "p/sub/tool", "p/bash", "p/ruby", "outside"] {
        lab.write_program(program, "#!/bin/sh\npwd; env | sort; echo end\n");
    }
    lab.write("p/main.js", "");
    symlink("app", lab.path("p/link")).unwrap();
    symlink("sub", lab.path("p/linked")).unwrap();
    symlink("p", lab.path("root")).unwrap();
    lab
}

#[test]
fn each_limit_has_a_passing_and_a_failing_side() {
    let (lab, emit) = (Lab::new(), json!(["glasstty", "emit"]));
    let of_step = |step: Value| flow(emit.clone(), json!([step]));
    let of_viewport = |key: &str, n: usize| {
        let mut flow = of_step(wait_for("x"));
        flow["viewport"] = json!({key: n});
        flow
    };
    let in_region = |region: Value| json!({"action": "assertText", "text": "x", "region": region});
    let pattern = |text: &str| json!({"action": "waitForNoText", "text": text, "regex": true});
    let snapshot = |file: &str| json!({"action": "assertSnapshot", "file": file});
    symlink("elsewhere", lab.path("link")).unwrap();
    type Make<'a> = &'a dyn Fn(usize) -> Value;
    let limits: [(&str, usize, usize, Make); 19] = [
        ("argv", 1, 64, &|n| {
            flow(["glasstty", "emit"].into_iter().cycle().take(n).collect(), json!([wait_for("x")]))
        }),
        ("steps", 1, 100, &|n| flow(emit.clone(), vec![wait_for("x"); n].into())),
        ("text", 1, 4096, &|n| of_step(wait_for(&"é".repeat(n)))),
        ("keys", 1, 100, &|n| of_step(keys(&vec!["up"; n]))),
        ("viewport.cols", 20, 300, &|n| of_viewport("cols", n)),
        ("viewport.rows", 5, 120, &|n| of_viewport("rows", n)),
        ("].cols", 20, 300, &|n| of_step(json!({"action": "resize", "cols": n, "rows": 5}))),
        ("].rows", 5, 120, &|n| of_step(json!({"action": "resize", "cols": 20, "rows": n}))),
        ("timeoutMs", 50, 30_000, &|n| of_step(json!({"action": "capture", "timeoutMs": n}))),
        ("settleMs", 50, 2000, &|n| of_step(json!({"action": "waitForStable", "settleMs": n}))),
        ("name", 1, 80, &|n| of_step(json!({"action": "capture", "name": "a".repeat(n)}))),
        ("row", 1, 1000, &|n| of_step(json!({"action": "assertCursor", "row": n, "column": 1}))),
        ("column", 1, 1000, &|n| of_step(json!({"action": "click", "row": 1, "column": n}))),
        ("ms", 1, 30_000, &|n| of_step(json!({"action": "wait", "ms": n}))),
        ("count", 1, 100, &|n| {
            of_step(
                json!({"action": "scroll", "direction": "up", "row": 1, "column": 1, "count": n}),
            )
        }),
        ("mask", 0, 10, &|n| {
            of_step(json!({"action": "assertSnapshot", "file": "a", "mask": vec!["x"; n]}))
        }),
        ("region.rows", 1, 1000, &|n| {
            of_step(in_region(json!({"row": 1, "column": 1, "rows": n, "columns": 1})))
        }),
        ("to.column", 1, 1000, &|n| {
            of_step(
                json!({"action": "drag", "from": {"row": 1, "column": 1}, "to": {"row": 1, "column": n}}),
            )
        }),
        ("exitCode", 0, 255, &|n| of_step(json!({"action": "assertProcessExited", "exitCode": n}))),
    ];
    for (field, least, most, make) in limits {
        for n in
            [least.checked_sub(1), Some(least), Some(most), Some(most + 1)].into_iter().flatten()
        {
            let cause =
                if (least..=most).contains(&n) { String::new() } else { format!("{field}: must") };
            check(&lab, &make(n), &["--allow=glasstty"], &cause);
        }
    }
    for (step, cause) in [
        (wait_for("a\0"), "no NUL"),
        (json!({"action": "sendText", "text": "a\n"}), "no control character"),
        (json!({"action": "paste", "text": "\u{1b}[201~"}), "no control character"),
        (keys(&["up", "return"]), "keys[1]: unknown key"),
        (keys(&["qq"]), "keys[0]: unknown key"),
        (
            json!({"action": "hover", "row": 1, "column": 1, "modifiers": ["super"]}),
            "modifiers[0]: unknown value",
        ),
        (json!({"action": "click", "text": "x", "history": true}), "unknown key `history`"),
        (
            json!({"action": "assertText", "text": "x", "history": true, "region": {"row": 1, "column": 1, "rows": 1, "columns": 1}}),
            "cannot be used with the history",
        ),
        (json!({"action": "assertClipboard", "text": "(", "regex": true}), "the pattern is wrong"),
        (json!({"action": "capture", "name": "../x"}), "name: must be"),
        (json!({"action": "waitForTxt"}), "did you mean `waitForText`?"),
        (json!({"action": "assertText", "text": "x", "settleMs": 50}), "unknown key `settleMs`"),
        (json!({"action": "assertText"}), "`text` is required"),
        (json!({"action": "assertStyle", "text": "x"}), "needs one of"),
        (
            json!({"action": "assertStyle", "text": "x", "foreground": "pink"}),
            "foreground: must be",
        ),
        (json!({"action": "assertMetrics", "thresholds": {}}), "must hold a threshold"),
        (pattern("a(b"), "f.json:6:15: steps[0].text: the pattern is wrong at its character 2"),
        (pattern("a*"), "matches even an empty screen"),
        (pattern("a{500}"), ""),
        (pattern("a{501}"), "over 500 characters"),
        (pattern("((a{99}){99}){99}"), "over 500 characters"),
        (pattern(r"\w{200}"), "over 4 MiB"),
        (json!({"action": "assertText", "text": "x", "regex": "x"}), "regex: must be"),
        (in_region(json!({"row": 1, "column": 1, "rows": 1})), "`columns` is required"),
        (json!({"action": "click", "text": "x", "row": 1}), "row: cannot be used with `text`"),
        (json!({"action": "click", "row": 1, "column": 1, "regex": true}), "regex: needs `text`"),
        (json!({"action": "click", "text": "x", "button": "rihgt"}), "did you mean `right`?"),
        (json!({"action": "scroll", "direction": "left", "row": 1, "column": 1}), "direction: "),
        (json!({"action": "sendBytes", "hex": "1b5"}), "hex: must be pairs"),
        (json!({"action": "signal", "name": "SIGSEGV"}), "name: unknown signal"),
        (json!({"action": "focus"}), "`focused` is required"),
        (
            json!({"action": "assertMode", "mode": 4711, "set": false}),
            "mode: must be a private mode",
        ),
        (snapshot("new/folder/a.snap"), ""),
        (snapshot("../a.snap"), "outside the root"),
        (snapshot("new/../../a.snap"), "outside the root"),
        (snapshot("/etc/passwd"), "outside the root"),
        (snapshot("link"), "leads through a symlink"),
        (snapshot("."), "is not a file"),
        (
            json!({"action": "assertSnapshot", "file": "a", "mask": ["("]}),
            "mask[0]: the pattern is wrong",
        ),
    ] {
        check(&lab, &of_step(step), &[], cause);
    }
    check(&lab, &of_viewport("columns", 80), &[], "expected one of cols, rows");
}

#[test]
fn the_window_of_a_native_terminal_sets_the_size() {
    let mut flow =
        flow(json!(["glasstty", "emit"]), json!([{"action": "resize", "cols": 20, "rows": 5}]));
    flow["target"]["command"]["presentation"] = "native-terminal".into();
    flow["viewport"] = json!({});
    check(&Lab::new(), &flow, &[], "viewport: cannot be used");
    check(&Lab::new(), &flow, &[], "steps[0]: resize cannot be used");
}

#[test]
fn each_launch_rule_has_a_passing_and_a_failing_side() {
    let lab = project();
    let [inside, outside] =
        ["root/app", "outside"].map(|name| lab.path(name).display().to_string());
    let shells = "sh BASH zsh fish dash ksh cmd.exe PowerShell.EXE pwsh.cmd osascript wscript cscript /bin/sh ./bash";
    let inline = [
        "node -e x",
        "node --eval=x",
        "./ruby -p x",
        "bun --print x",
        "python -c x",
        "python3 /C x",
        "ruby -command x",
        "perl --command x",
    ];
    let admitted = [
        "./app -c x",
        "app",
        "sub/../sub/tool",
        &inside,
        "node main.js -e",
        "python main.js",
        "python3 main.js",
        "ruby main.js",
        "perl main.js",
        "bun main.js",
        "deno run -A main.js",
        "npm start",
        "pnpm test",
        "yarn run a:b_c-1",
        "bun run dev",
        "cargo run --release",
        "go run .",
        "dotnet run",
        "java -jar main.js",
        "glasstty emit",
        "glasstty scan file",
    ];
    let foreign = [
        "vim",
        "env sh",
        "npm install",
        "npm run a;b",
        "npm run",
        "cargo build",
        "java Main",
        "deno eval x",
        "node",
        "node -r x main.js",
        "glasstty guard sh",
        "glasstty scan -- sh",
    ];
    let others = [
        ("../outside", "outside the root"),
        (&outside, "outside the root"),
        ("node ../outside", "outside the root"),
        ("/usr/bin/node main.js", "outside the root"),
        ("./link", "symlink"),
        ("linked/tool", "symlink"),
        ("linked/../app", "symlink"),
        ("java -jar link", "symlink"),
        ("./main.js", "not an executable"),
        ("./sub", "not an executable"),
        ("./missing", "does not exist\n"),
        ("deno run sub", "not a script"),
    ];
    let cases = (shells.split(' ').map(|argv| (argv, "is a shell")))
        .chain(inline.map(|argv| (argv, "runs inline code")))
        .chain(
            foreign.map(|argv| (argv, "not a program of the project; to admit it, pass --allow")),
        )
        .chain(admitted.map(|argv| (argv, "")))
        .chain(others);
    for (argv, cause) in cases {
        let flow = flow(argv.split(' ').collect(), json!([wait_for("x")]));
        check(&lab, &flow, &["--root=root", "--allow=other"], cause);
        check(&lab, &flow, &["--root=root", "--allow", argv.split(' ').next().unwrap()], "");
    }
    for (key, value, cause) in [
        ("cwd", json!("sub"), ""),
        ("cwd", json!(".."), "outside the root"),
        ("cwd", json!("linked"), "symlink"),
        ("cwd", json!("app"), "not a directory"),
        ("cwd", json!("missing"), "does not exist"),
        ("env", json!({"LD_PRELOAD": "x"}), "env.LD_PRELOAD: a flow may set only"),
        ("env", json!({"PATH": "x"}), "may set only"),
        ("allow", json!(["sh"]), "unknown key `allow`"),
    ] {
        let mut flow = flow(json!(["cargo", "run"]), json!([wait_for("x")]));
        flow["target"]["command"][key] = value;
        check(&lab, &flow, &["--root=p"], cause);
    }
}

#[test]
fn the_program_gets_its_folder_and_only_the_listed_variables() {
    let lab = project();
    let mut flow = flow(json!(["../app"]), json!([wait_for("end")]));
    let env = json!({"CI": "1", "FORCE_COLOR": "1", "GLASSTTY_A": "a", "LANG": "C", "LC_ALL": "C", "NO_COLOR": "1", "PI_UI_QA_B": "b", "TZ": "UTC"});
    (flow["target"]["command"]["cwd"], flow["target"]["command"]["env"]) = ("sub".into(), env);
    let mut command = lab.flow_command(&flow, &["--root=p"]);
    assert_passed(&wait(
        command
            .env_clear()
            .envs([("PATH", "/usr/bin:/bin"), ("HOME", "/h"), ("SECRET", "s")])
            .spawn()
            .unwrap(),
    ));
    let screen = lab.json("final.screen.json");
    let mut lines = screen["text"].as_str().unwrap().lines();
    assert!(lines.next().unwrap().ends_with("/p/sub"));
    let set_by_shell =
        |line: &&str| ["PWD=", "SHLVL=", "_="].iter().any(|name| line.starts_with(name));
    assert_eq!(
        Vec::from_iter(lines.filter(|line| !set_by_shell(line))).join(" "),
        "CI=1 FORCE_COLOR=1 GLASSTTY_A=a HOME=/h LANG=C LC_ALL=C NO_COLOR=1 PATH=/usr/bin:/bin PI_UI_QA=1 PI_UI_QA_B=b SHELL=/bin/sh TERM=xterm-256color TZ=UTC end"
    );
}

#[test]
fn a_file_saved_on_windows_runs_and_other_top_level_fields_are_ignored() {
    let mut flow = flow(json!(["glasstty", "emit"]), json!([wait_for("frame=2 row=11")]));
    (flow["$schema"], flow["name"], flow["viewport"]) =
        ("f".into(), "é".into(), json!({"rows": 12.0, "cols": 40}));
    let text =
        format!("\u{FEFF}{flow:#}\n").replace('\n', "\r\n").replace("emit", "emit\", \"--rows=12");
    let lab = Lab::new();
    lab.write("f.json", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_passed(&wait(lab.command(&["flow", "f.json", "--out", "out"]).spawn().unwrap()));
}

#[test]
fn only_the_command_line_admits_a_variable() {
    let lab = project();
    let mut flow = flow(json!(["p/app"]), json!([wait_for("HOME=/h"), wait_for("NODE_ENV=test")]));
    flow["target"]["command"]["env"] = json!({"NODE_ENV": "test", "HOME": "/h"});
    flow["allowEnv"] = json!(["NODE_ENV", "HOME"]);
    check(&lab, &flow, &["--allow-env=HOME"], "pass --allow-env NODE_ENV");
    assert_passed(&lab.flow(&flow, &["--allow-env=HOME", "--allow-env=NODE_ENV"]));
}
