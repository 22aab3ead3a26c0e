//! `glasstty parity`: what must not pass, beside what must.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use serde_json::json;
use support::wait_until;

use crate::lab::Lab;
use crate::parity::{emit, scenario, sh};
use crate::wait;

#[test]
fn a_fixed_side_must_draw_where_the_base_does() {
    let limit = json!({"thresholds": {"maxFullScreenClears": 0}});
    let flickers = emit("--clears-per-frame 1");
    for (base, fixed, more, outcome) in [
        (&flickers, "true", &limit, "fixed-fails"),
        (&flickers, r"printf '\033[H\n'", &limit, "fixed-fails"),
        (&flickers, "echo '   '", &limit, "fixed-fails"),
        (&flickers, "true", &json!({}), "fixed-fails"),
        (&sh("echo ' '"), "echo", &limit, "fixed-fails"),
        (&sh("true"), "true", &limit, "fixed-fails"),
        (&flickers, r"printf 'x\r\033[K'", &limit, "base-fails-fixed-passes"),
        (&sh(r"printf '\033[2J'"), r"printf '\033[H'", &limit, "base-fails-fixed-passes"),
        (&sh("true"), "true", &json!({}), "both-pass"),
    ] {
        let lab = Lab::new();
        let ran = lab.run(&scenario(base.clone(), sh(fixed), more.clone()));
        assert_eq!(lab.json("s/comparison.json")["outcome"], outcome, "{base} {fixed}");
        assert_eq!(ran.code, Some(ran.stderr.contains("fixed: no output").into()));
        assert_eq!(ran.code == Some(1), outcome == "fixed-fails");
    }
}

#[test]
fn a_base_that_only_exits_badly_shows_no_flicker() {
    let clears = json!({"maxFullScreenClears": 0});
    let waived = json!({"requireSync": true, "requireExitCodeZero": false});
    for (base, fixed, thresholds, code) in [
        (sh("exit 2"), "--sync", &clears, 1),
        (emit("--exit-code 2"), "--sync", &json!({"requireSync": true}), 1),
        (sh("exit 2"), "--sync", &waived, 1),
        (emit("--exit-code 2"), "--sync --exit-code 2", &waived, 0),
        (emit("--exit-code 2 --clears-per-frame 1"), "", &clears, 0),
        (emit("--exit-code 2"), "", &json!({"requireExitCodeZero": true}), 0),
    ] {
        let lab = Lab::new();
        let ran = lab.run(&scenario(
            base,
            emit(fixed),
            json!({"thresholds": thresholds, "expectBaseFailure": true}),
        ));
        assert_eq!(ran.code, Some(code), "{thresholds}");
        assert_eq!(ran.stdout.contains("exceeds no maximum"), code == 1);
        assert!(lab.text("s/report.md").starts_with(["# s: PASS", "# s: FAIL"][code as usize]));
    }
}

#[test]
fn a_crash_of_the_fixed_side_is_not_waived() {
    for (signal, code) in [("SEGV", 1), ("INT", 0)] {
        let fixed = sh(&format!("ulimit -c 0; echo text; kill -{signal} $$"));
        let waived = json!({"thresholds": {"requireExitCodeZero": false}});
        assert_eq!(Lab::new().run(&scenario(emit(""), fixed, waived)).code, Some(code));
    }
}

#[test]
fn an_error_leaves_no_earlier_verdict() {
    let valid = scenario(emit(""), emit(""), json!({}));
    let other = scenario(emit(""), emit(""), json!({"id": "t"}));
    let verdicts = ["report.md", "comparison.json", "base/summary.json", "fixed/summary.json"];
    for (file, args, is_error) in [
        ("{".to_owned(), &[][..], true),
        (valid.to_string(), &["--base", "'"], true),
        (other.to_string(), &[], false),
    ] {
        let lab = Lab::new();
        assert_eq!(lab.run(&valid).code, Some(0));
        lab.write("out/mine/report.md", "PASS");
        lab.write("s.json", file);
        let ran = wait(lab.parity(&["--scenario", "s.json"]).args(args).spawn().unwrap());
        assert_eq!(ran.code, Some(if is_error { 2 } else { 0 }));
        assert_eq!(
            lab.json("run-summary.json")["overall"],
            if is_error { "error" } else { "pass" }
        );
        assert_eq!(verdicts.map(|name| lab.path("out/s").join(name).exists()), [!is_error; 4]);
        assert!(
            lab.path("out/s/base/raw.ansi").exists() && lab.path("out/mine/report.md").exists()
        );
    }
}

#[test]
fn the_report_says_what_was_not_judged_and_not_sent() {
    let caveats =
        ["no thresholds", "Input was never sent: the fixed side ended before 1 of its 2 steps"];
    let lab = Lab::new();
    let reads = sh("read a; echo got");
    let input = json!([{"data": "a\r"}, {"data": "b", "delayMs": 60_000}]);
    let ran = lab.run(&scenario(reads.clone(), reads.clone(), json!({"input": input})));
    assert!(
        caveats
            .iter()
            .all(|caveat| lab.text("s/report.md").contains(caveat) && ran.stderr.contains(caveat))
    );

    let more = json!({"input": [input[0]], "thresholds": {"maxVisibleCursorMoves": 0}});
    assert_eq!(lab.run(&scenario(reads.clone(), reads, more)).code, Some(0));
    assert!(
        !lab.text("s/report.md").contains("no thresholds")
            && !lab.text("s/report.md").contains("never sent")
    );
}

/// Unchecked, the second side takes minutes, and passes though it is measured long after its time.
#[test]
fn a_timeout_holds_under_costly_output() {
    let clears = |limit| sh(&format!(r#"printf '\033[41m'; yes "$(printf '\033[2J')" {limit}"#));
    let more = json!({"terminal": {"rows": 1000, "columns": 1000}, "timeoutMs": 300});
    let (lab, began) = (Lab::new(), Instant::now());
    lab.run(&scenario(clears(""), clears("| head -n 30000"), more));
    assert!(began.elapsed() < Duration::from_secs(30));
    for side in ["base", "fixed"] {
        assert_eq!(lab.json(&format!("s/{side}/summary.json"))["capture"]["timedOut"], true);
    }
}

#[test]
fn a_fixed_side_must_stay_for_the_input_that_the_base_gets() {
    let reads = sh("echo ready; read line; echo got");
    let more = json!({"input": [{"data": "a\r", "delayMs": 1500}]});
    for (fixed, code) in [(sh("echo ready"), 1), (reads.clone(), 0)] {
        let ran = Lab::new().run(&scenario(reads.clone(), fixed, more.clone()));
        assert_eq!((ran.code, ran.stderr.contains("ended early")), (Some(code), code == 1));
    }
}

#[test]
fn neither_side_learns_that_it_runs_in_ci_unless_the_scenario_says_so() {
    let shows = sh(r#"echo "<$CI>""#);
    for (more, shown) in [(json!({}), "<>\n"), (json!({"env": {"CI": "1"}}), "<1>\n")] {
        let lab = Lab::new();
        lab.write("s.json", scenario(shows.clone(), shows.clone(), more).to_string());
        wait(lab.parity(&["--scenario", "s.json"]).env("CI", "true").spawn().unwrap());
        assert_eq!([lab.text("s/base/screen.txt"), lab.text("s/fixed/screen.txt")], [shown; 2]);
    }
}

#[test]
fn artifacts_are_private_and_replace_only_those_of_an_earlier_run() {
    let valid = scenario(emit(""), emit(""), json!({}));
    for name in ["run-summary.json", "s/report.md", "s/fixed/recording.cast"] {
        let lab = Lab::new();
        lab.write(&format!("out/{name}"), "mine");
        assert_eq!((lab.run(&valid).code, &*lab.text(name)), (Some(2), "mine"), "{name}");
    }
    let lab = Lab::new();
    lab.write("out/s/base/01-login.screen.txt", "mine");
    assert_eq!([lab.run(&valid).code, lab.run(&valid).code], [Some(0); 2]);
    assert_eq!(lab.text("s/base/01-login.screen.txt"), "mine");
    for name in ["run-summary.json", "s/report.md", "s/base/raw.ansi", "s/fixed/recording.cast"] {
        let mode = lab.path("out").join(name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{name}");
    }
}

#[test]
fn a_killed_run_leaves_its_output_and_can_be_run_again() {
    let (lab, waits) = (Lab::new(), sh("echo early; read line"));
    lab.write("s.json", scenario(waits.clone(), waits, json!({"timeoutMs": 600_000})).to_string());
    let mut child = lab.parity(&["--scenario", "s.json"]).spawn().unwrap();
    for name in ["out/s/base/raw.ansi", "out/s/base/recording.cast"] {
        wait_until(|| {
            fs::read_to_string(lab.path(name)).ok().filter(|text| text.contains("early"))
        });
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(lab.run(&scenario(emit(""), emit(""), json!({}))).code, Some(0));
}
