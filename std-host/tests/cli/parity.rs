//! `glasstty parity`: outcomes, captures and artifacts, on real PTYs.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::lab::Lab;
use crate::{GLASSTTY, REPOSITORY, Ran, command, glasstty, interrupt, wait};
use support::{is_running, wait_until};

impl Lab {
    pub fn parity(&self, args: &[&str]) -> std::process::Command {
        self.command(&[&["parity", "--out", "out"], args].concat())
    }

    pub fn run_with(&self, scenario: &Value, args: &[&str]) -> Ran {
        self.write("s.json", format!("{scenario:#}"));
        wait(self.parity(&[&["--scenario", "s.json"], args].concat()).spawn().unwrap())
    }

    pub fn run(&self, scenario: &Value) -> Ran {
        self.run_with(scenario, &[])
    }

    fn base(&self) -> Value {
        self.json("s/base/summary.json")
    }
}

/// A valid scenario with the id `s`, and `more` laid over it.
pub fn scenario(base: Value, fixed: Value, more: Value) -> Value {
    let mut scenario = json!({
        "id": "s", "description": "A test.", "proves": "This.", "doesNotProve": "That.",
        "terminal": {"rows": 4, "columns": 40},
        "commands": {"base": base, "fixed": fixed},
    });
    scenario.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    scenario
}

pub fn emit(flags: &str) -> Value {
    ["glasstty", "emit"].into_iter().chain(flags.split_whitespace()).collect()
}

pub fn sh(script: &str) -> Value {
    json!(["sh", "-c", script])
}

fn piped(argv: Value) -> Value {
    json!({"argv": argv, "pty": "fixture"})
}

fn assert_reasons(side: &Value, starts: &[&str]) {
    let reasons =
        Vec::from_iter(side["reasons"].as_array().unwrap().iter().flat_map(Value::as_str));
    let matches = reasons.iter().zip(starts).all(|(reason, start)| reason.starts_with(start));
    assert!(matches && reasons.len() == starts.len(), "{reasons:?}");
}

fn pid_after(label: &str, text: &str) -> Option<String> {
    Some(text.split_once(label)?.1.split_once('\n')?.0.trim().to_owned())
}

#[test]
fn the_readmes_scenario_gives_every_artifact() {
    let lab = Lab::new();
    let file = format!("{REPOSITORY}/examples/parity");
    let ran = wait(lab.parity(&["--scenario", &file]).spawn().unwrap());
    assert_eq!(
        ran.stdout,
        "redraw: outcome=base-fails-fixed-passes base=fail fixed=pass\noverall: pass\n"
    );
    assert_eq!(ran.code, Some(0));

    let comparison = lab.json("redraw/comparison.json");
    assert_eq!(comparison["deltas"]["fullScreenClears"], 12);
    assert_eq!(comparison["deltas"]["blinkCells"], comparison["sides"]["base"]["blinkCells"]);
    assert_eq!(comparison["overridesApplied"], json!({"base": false, "fixed": false}));
    assert_eq!(comparison["commands"]["base"][0], GLASSTTY);
    humantime::parse_rfc3339(comparison["generatedAt"].as_str().unwrap()).unwrap();
    let listed = &lab.json("run-summary.json")["scenarios"][0];
    assert_eq!(
        (&listed["outcome"], &listed["proves"]),
        (&comparison["outcome"], &comparison["proves"])
    );
    for side in ["base", "fixed"] {
        let file = |name: &str| format!("redraw/{side}/{name}");
        let summary = lab.json(&file("summary.json"));
        assert_eq!(
            summary["capture"]["tty"],
            json!({"mode": "native", "backend": "portable-pty", "allocated": true, "rows": 8, "columns": 32, "handshake": null})
        );
        assert_eq!(summary["capture"]["stdoutBytes"], lab.text(&file("raw.ansi")).len());
        assert_eq!(lab.text(&file("stderr.txt")), "");
        let replayed = glasstty(&["screen"], lab.text(&file("recording.cast"))).stdout;
        assert!(replayed.starts_with("frame=11 row=1\n"));
        assert_eq!(lab.text(&file("screen.txt")), replayed);
        roxmltree::Document::parse(&lab.text(&file("screen.svg"))).unwrap();
    }
    let timeline = lab.text("redraw/timeline.svg");
    roxmltree::Document::parse(&timeline).unwrap();
    assert!(timeline.find("12 clears").unwrap() < timeline.find(" 0 clears").unwrap());
    assert!(lab.text("redraw/report.md").contains(comparison["doesNotProve"].as_str().unwrap()));
}

#[test]
fn each_outcome_has_its_exit_code() {
    let (clears, clean, missing) =
        (emit("--clears-per-frame 1"), emit(""), json!(["no-such-program"]));
    for (base, fixed, expects_failure, outcome, code) in [
        (&clears, &clean, true, "base-fails-fixed-passes base=fail fixed=pass", 0),
        (&clean, &clean, false, "both-pass base=pass fixed=pass", 0),
        (
            &clean,
            &clean,
            true,
            "both-pass base=pass fixed=pass\n  The scenario sets expectBaseFailure",
            1,
        ),
        (&clean, &clears, false, "fixed-fails base=pass fixed=fail", 1),
        (&clears, &clears, false, "fixed-fails base=fail fixed=fail", 1),
        (&missing, &clean, true, "capture-error base=fail fixed=pass", 1),
    ] {
        let more =
            json!({"thresholds": {"maxFullScreenClears": 0}, "expectBaseFailure": expects_failure});
        let lab = Lab::new();
        let ran = lab.run(&scenario(base.clone(), fixed.clone(), more));
        assert!(ran.stdout.starts_with(&format!("s: outcome={outcome}")), "{}", ran.stdout);
        assert_eq!(ran.code, Some(code));
        assert_eq!(lab.json("s/comparison.json")["harnessPass"], code == 0);
        assert_eq!(lab.json("run-summary.json")["overall"], ["pass", "fail"][code as usize]);
    }
}

#[test]
fn reasons_come_in_their_order() {
    let lab = Lab::new();
    let limits = json!({"maxLineErases": 0, "maxFullScreenClears": 0, "requireSync": true, "requireEventMarkers": true});
    let base = json!({"argv": sh(r"printf '\033[K\033[2J'; sleep 30"), "pty": "wrapped"});
    lab.run(&scenario(base, emit(""), json!({"timeoutMs": 1000, "thresholds": limits})));
    let starts = [
        "timed out",
        "PTY wrapper handshake",
        "exit code",
        "fullScreenClears=1",
        "lineErases=1",
        "requireSync:",
        "requireEventMarkers:",
    ];
    assert_reasons(&lab.base(), &starts);
}

#[test]
fn without_a_pty_a_native_capture_is_refused_and_a_fixture_is_marked() {
    let lab = Lab::new();
    let fixture = piped(sh("test -t 1 || echo piped; echo oops >&2"));
    lab.write("s.json", scenario(sh("touch ran"), fixture, json!({})).to_string());
    let ran =
        wait(lab.parity(&["--scenario", "s.json"]).env("TUI_PARITY_NO_PTY", "1").spawn().unwrap());
    assert!(
        ran.code == Some(1) && ran.stdout.contains("capture-error") && !lab.path("ran").exists()
    );
    let capture = &lab.base()["capture"];
    assert!(capture["spawnError"].as_str().unwrap().starts_with("native TTY capture refused: "));
    assert_eq!((&capture["spawned"], &capture["tty"]["allocated"]), (&json!(false), &json!(false)));
    assert_eq!(
        [lab.text("s/fixed/raw.ansi"), lab.text("s/fixed/stderr.txt")],
        ["piped\n", "oops\n"]
    );
    assert_eq!(lab.json("s/fixed/summary.json")["capture"]["tty"]["backend"], Value::Null);
    assert!(lab.text("s/report.md").contains("no evidence about a product"));
}

#[test]
fn a_wrapped_capture_needs_the_handshake_with_its_own_nonce() {
    let wrapped = |argv: Value| json!({"argv": argv, "pty": "wrapped"});
    let proven = wrapped(json!([
        "glasstty",
        "guard",
        "--",
        GLASSTTY,
        "handshake",
        "--",
        "glasstty",
        "emit",
        "--sync"
    ]));
    let more = json!({"thresholds": {"requireSync": true, "requireEventMarkers": true}});
    let lab = Lab::new();
    assert!(lab.run(&scenario(proven.clone(), proven.clone(), more)).stdout.contains("both-pass"));
    assert_eq!(lab.base()["capture"]["tty"]["handshake"], "verified");
    let stale = lab.text("s/base/raw.ansi");
    assert_ne!(stale, lab.text("s/fixed/raw.ansi"));

    lab.write("stale", stale);
    for unproven in [
        json!(["cat", "stale"]),
        json!(["glasstty", "handshake", "--", "true"]),
        json!(["glasstty", "guard", "--", GLASSTTY, "handshake", "--", "no-such-program"]),
    ] {
        let ran = lab.run(&scenario(wrapped(unproven), proven.clone(), json!({})));
        assert!(ran.code == Some(1) && ran.stdout.contains("capture-error"), "{}", ran.stdout);
        assert_eq!(lab.base()["capture"]["tty"]["handshake"], "missing");
    }
}

#[test]
fn empty_synchronized_updates_cover_no_marker() {
    let lab = Lab::new();
    let fixed = sh(r"printf '\033[?2026h\033[?2026l\033]697;line;1\007'");
    let ran =
        lab.run(&scenario(emit("--sync"), fixed, json!({"thresholds": {"requireSync": true}})));
    assert!(ran.stdout.contains("fixed-fails base=pass"));
    assert_reasons(&lab.json("s/fixed/summary.json"), &["requireSync:"]);
}

#[test]
fn input_arrives_in_order_and_piped_input_ends() {
    let lab = Lab::new();
    let input = json!([{"data": "one\n", "delayMs": 100}, {"data": "two\n", "delayMs": 100.0}]);
    lab.run(&scenario(
        sh("read a; read b; echo $b-$a"),
        piped(json!(["cat"])),
        json!({"input": input}),
    ));
    assert_eq!(lab.text("s/base/screen.txt"), "one\ntwo\ntwo-one\n");
    assert!(lab.base()["capture"]["durationMs"].as_u64() >= Some(200));
    assert_eq!(lab.text("s/fixed/raw.ansi"), "one\ntwo\n");
    assert_eq!(lab.json("run-summary.json")["overall"], "pass");
}

#[test]
fn the_environment_describes_our_terminal_and_queries_are_answered_unless_declined() {
    let lab = Lab::new();
    let show =
        sh("echo $TERM $LINES $COLUMNS $TUI_PARITY $MINE $INHERITED ${TMUX-none} $(stty size)");
    let ask = sh(r"stty raw -echo min 0 time 5; printf '\033[5n'; head -c 4 | tr '\033' E");
    for (answers, reply) in [(true, "E[0n\n"), (false, "")] {
        let more =
            json!({"env": {"MINE": "a", "TERM": "vt100", "LINES": "9"}, "answerQueries": answers});
        lab.write("s.json", scenario(show.clone(), ask.clone(), more).to_string());
        wait(
            lab.parity(&["--scenario", "s.json"])
                .env("TMUX", "x")
                .env("INHERITED", "b")
                .spawn()
                .unwrap(),
        );
        assert_eq!(lab.text("s/base/screen.txt"), "vt100 4 40 1 a b none 4 40\n");
        assert_eq!(lab.text("s/fixed/screen.txt"), reply);
        assert_eq!(lab.json("s/comparison.json")["answerQueries"], answers);
    }
}

#[test]
fn neither_a_long_delay_nor_unread_input_holds_the_run() {
    let input = json!([{"data": "x\n".repeat(200_000)}, {"data": "late", "delayMs": 600_000}]);
    let (lab, began) = (Lab::new(), Instant::now());
    let idle = emit("--hang-ms 600000");
    let ran =
        lab.run(&scenario(idle.clone(), piped(idle), json!({"timeoutMs": 300, "input": input})));
    assert!(ran.stdout.contains("capture-error base=fail fixed=fail"));
    assert_eq!(lab.base()["capture"]["timedOut"], true);
    let brief = emit("--hang-ms 1000");
    assert!(
        lab.run(&scenario(brief.clone(), piped(brief), json!({"input": input})))
            .stdout
            .contains("both-pass")
    );
    assert!(began.elapsed() < Duration::from_secs(60));
}

#[test]
fn descendants_are_gone_after_a_timeout_on_a_pty_and_on_pipes() {
    std::thread::scope(|scope| {
        for (flag, label) in [("--stubborn-hang", "STUBBORN="), ("--tree-hang", "GRANDCHILD=")] {
            scope.spawn(move || {
                let lab = Lab::new();
                lab.run(&scenario(emit(flag), piped(emit(flag)), json!({"timeoutMs": 1000})));
                for side in ["base", "fixed"] {
                    let pid = pid_after(label, &lab.text(&format!("s/{side}/raw.ansi"))).unwrap();
                    assert!(!is_running(&pid), "{flag} {side}");
                }
            });
        }
    });
}

#[test]
fn ctrl_c_leaves_no_process_and_no_verdict() {
    let lab = Lab::new();
    lab.run(&scenario(emit(""), emit(""), json!({})));
    let base = sh(&format!("{GLASSTTY} emit --stubborn-hang > pid"));
    lab.write("s.json", scenario(base, sh("touch ran"), json!({"timeoutMs": 600_000})).to_string());
    let child = lab.parity(&["--scenario", "s.json"]).spawn().unwrap();
    let pid = wait_until(|| pid_after("STUBBORN=", &fs::read_to_string(lab.path("pid")).ok()?));
    interrupt(&child);
    assert_eq!(wait(child).code, Some(130));
    assert!(!is_running(&pid) && !lab.path("ran").exists());
    assert_eq!(lab.json("run-summary.json")["errors"], json!(["s: interrupted"]));
    assert!(
        !lab.path("out/s/report.md").exists() && !lab.path("out/s/fixed/summary.json").exists()
    );
}

#[test]
fn a_program_that_never_ran_is_no_evidence() {
    let lab = Lab::new();
    lab.write_program("script", "#!/no/such/interpreter\n");
    for base in [
        json!(["glastty"]),
        json!(["./script"]),
        piped(json!(["./script"])),
        json!(["node", "typo.mjs"]),
    ] {
        let more = json!({"thresholds": {"requireExitCodeZero": false}, "expectBaseFailure": true});
        let ran = lab.run(&scenario(base, emit(""), more));
        assert!(ran.code == Some(1) && ran.stdout.contains("capture-error"), "{}", ran.stdout);
        assert_reasons(&lab.base(), &["spawn failed:"]);
    }
}

#[test]
fn death_by_signal_and_an_exit_code_fail_unless_waived() {
    let lab = Lab::new();
    let ran = lab.run(&scenario(emit("--exit-code 3"), sh("kill -KILL $$"), json!({})));
    assert!(ran.code == Some(1) && ran.stdout.contains("fixed-fails base=fail"));
    let fixed = lab.json("s/fixed/summary.json");
    assert_eq!(
        (&fixed["capture"]["exitCode"], &fixed["capture"]["signal"]),
        (&Value::Null, &json!("SIGKILL"))
    );
    assert_reasons(&fixed, &["exit code"]);
    let waived = json!({"thresholds": {"requireExitCodeZero": false}});
    assert!(
        lab.run(&scenario(emit("--exit-code 3"), emit(""), waived)).stdout.contains("both-pass")
    );
}

#[test]
fn raw_bytes_are_exact() {
    let (lab, bytes) = (Lab::new(), Vec::from_iter((0..=255).cycle().take(100_000)));
    lab.write("bytes", &bytes);
    lab.run(&scenario(sh("stty raw -echo; cat bytes"), piped(json!(["cat", "bytes"])), json!({})));
    for side in ["base", "fixed"] {
        assert!(fs::read(lab.path(&format!("out/s/{side}/raw.ansi"))).unwrap() == bytes);
    }
}

#[test]
fn endless_output_meets_the_limit_or_the_timeout() {
    let lab = Lab::new();
    let ran = lab.run_with(
        &scenario(json!(["yes"]), piped(sh("yes >&2")), json!({})),
        &["--max-output-bytes", "50000"],
    );
    assert!(ran.stdout.contains("capture-error base=fail fixed=fail"));
    assert_reasons(&lab.base(), &["output limit of 50000 bytes", "exit code"]);
    assert_eq!(
        [lab.text("s/base/raw.ansi").len(), lab.text("s/fixed/stderr.txt").len()],
        [50_000; 2]
    );
    lab.run(&scenario(json!(["yes"]), emit(""), json!({"timeoutMs": 300})));
    assert_reasons(&lab.base(), &["timed out", "exit code"]);
}

#[test]
fn a_script_for_node_is_found_from_the_root() {
    let lab = Lab::new();
    for folder in [".git", "sub", "other", "out"] {
        fs::create_dir(lab.path(folder)).unwrap();
    }
    lab.write("sub/s.json", scenario(json!(["node", "app.mjs"]), emit(""), json!({})).to_string());
    for (args, script) in [(&[][..], "app.mjs"), (&["--root", "../other"], "sub/../other/app.mjs")]
    {
        wait(
            lab.parity(&["--scenario", "s.json"])
                .args(args)
                .current_dir(lab.path("sub"))
                .spawn()
                .unwrap(),
        );
        let resolved = lab.json("../sub/out/s/base/summary.json")["command"][1].clone();
        assert_eq!(
            Path::new(resolved.as_str().unwrap()),
            lab.path("").canonicalize().unwrap().join(script)
        );
    }
}

#[test]
fn text_stays_text_in_the_report_and_other_files_survive_a_rerun() {
    let lab = Lab::new();
    let hostile = "```\n<script>x</script> ![i](http://e.example/i.png) | `` **b**\n# h";
    let more = json!({"description": hostile, "proves": "1. <b>x</b>", "doesNotProve": "a [b](c)"});
    let scenario = scenario(json!(["printf", "%s", hostile]), json!(["`<i>`\u{1b}[2J"]), more);
    lab.run(&scenario);
    lab.write("out/s/notes.txt", "mine");
    assert!(!lab.run(&scenario).stderr.contains('\x1b'));
    assert_eq!(lab.text("s/notes.txt"), "mine");

    let report = lab.text("s/report.md");
    assert!(report.contains(hostile) && report.contains("a [b](c)") && !report.contains('\x1b'));
    let mut pictures = Vec::new();
    for event in Parser::new_ext(&report, Options::all()) {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => pictures.push(dest_url.to_string()),
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }) => {
                panic!("{event:?}")
            }
            _ => {}
        }
    }
    // The fixed side cannot be launched, so there are no blinks of it to show.
    assert_eq!(
        pictures,
        ["timeline.svg", "base/blinks.svg", "base/screen.svg", "fixed/screen.svg"]
    );
}

#[test]
fn emit_writes_its_frames() {
    let ran = glasstty(
        &[
            "emit",
            "--frames=1",
            "--rows=3",
            "--scrollback-clears=1",
            "--clears-per-frame=2",
            "--dups=1",
            "--sync",
            "--el-mode=2",
            "--exit-code=9",
        ],
        "",
    );
    let rows = "\x1b[1;1Hframe=0 row=1\x1b[2K\x1b[2;1Hframe=0 row=2\x1b[2K";
    let markers = "\x1b]697;live-line;0\x07".repeat(2);
    assert_eq!(
        ran.stdout,
        format!("\x1b[3J\x1b[?2026h\x1b[2J\x1b[2J\x1b[H{rows}{markers}\x1b[?2026l\n")
    );
    assert_eq!(ran.code, Some(9));
    let ran = wait(
        command(&["emit", "--frames=1", "--no-line-erases"]).env("LINES", "1").spawn().unwrap(),
    );
    assert_eq!(ran.stdout, "\x1b[H\x1b[1;1Hframe=0 row=1\x1b]697;live-line;0\x07\n");
}

#[test]
#[ignore = "needs node, and `npm install` in examples/ink"]
fn thresholds_tell_the_two_forms_of_an_ink_app_apart() {
    let (lab, file) = (Lab::new(), format!("{REPOSITORY}/examples/ink"));
    let ran = wait(lab.parity(&["--scenario", &file, "--root", REPOSITORY]).spawn().unwrap());
    assert!(ran.stdout.contains("base-fails-fixed-passes"), "{}", ran.stderr);
    let base = lab.json("ink-log/base/summary.json");
    assert_reasons(&base, &["requireNoFlicker: found history[cleared-scrollback]"]);
    assert_eq!(base["metrics"]["events"]["markersPresent"], false);
}
