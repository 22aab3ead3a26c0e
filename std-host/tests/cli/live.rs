//! `glasstty scan -- command`, on real PTYs.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use glasstty_host::pty::{self, Output};
use serde_json::json;

use crate::{command, glasstty, interrupt, wait};
use support::{is_running, wait_until};

#[test]
fn a_command_is_measured_on_a_terminal_and_its_output_is_not_echoed() {
    let script = r#"test "$(stty size)" = "10 50" && printf '\033[2J\033[31mred\n'; exit 3"#;
    let ran = glasstty(&["scan", "--json", "--rows=10", "--cols=50", "--", "sh", "-c", script], "");
    let (metrics, capture) = (&ran.json()["metrics"], &ran.json()["capture"]);
    assert_eq!(
        (ran.code, &metrics["fullScreenClears"]["total"], &metrics["sgrChanges"]),
        (Some(0), &json!(1), &json!(1))
    );
    assert_eq!((&capture["exitCode"], &capture["stdoutBytes"]), (&json!(3), &json!(14)));
    assert_eq!(
        (&capture["tty"]["allocated"], &capture["tty"]["columns"]),
        (&json!(true), &json!(50))
    );
    assert!(!ran.stdout.contains('\x1b') && ran.stderr.is_empty());
}

#[test]
fn the_commands_queries_are_answered() {
    let script = r#"stty raw -echo; printf '\033[3;4H\033[6n'; test "$(head -c 6)" = "$(printf '\033[3;4R')""#;
    let ran = glasstty(&["scan", "--json", "--timeout-ms=60000", "--", "sh", "-c", script], "");
    assert_eq!(
        (&ran.json()["capture"]["exitCode"], &ran.json()["blinkCells"]),
        (&json!(0), &json!(0))
    );
}

#[test]
fn a_command_that_fails_or_hangs_passes_no_threshold() {
    for (script, timeout, reason) in [
        ("exit 3", "60000", "exit code 3"),
        ("kill -9 $$", "60000", "exit code missing: killed by SIGKILL"),
        ("sleep 600", "100", "timed out after 100 ms"),
        ("yes", "100", "timed out after 100 ms"),
    ] {
        let ran = glasstty(
            &[
                "scan",
                "--json",
                "--max-line-erases=0",
                "--timeout-ms",
                timeout,
                "--",
                "sh",
                "-c",
                script,
            ],
            "",
        );
        assert_eq!((ran.code, &ran.json()["reasons"]), (Some(1), &json!([reason])));
        assert_eq!(ran.json()["capture"]["timedOut"], timeout == "100");
    }
    assert_eq!(glasstty(&["scan", "--max-line-erases=0", "--", "echo"], "").code, Some(0));
}

#[test]
fn a_recording_keeps_the_exact_bytes_or_a_cast_with_the_same_metrics() {
    let folder = tempfile::tempdir().unwrap();
    let [raw, cast] =
        ["out.ansi", "out.cast"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&raw, "an older and longer recording").unwrap();
    assert_eq!(glasstty(&["scan", "--record", &raw, "--", "no-such-program"], "").code, Some(2));
    assert_eq!(fs::read(&raw).unwrap(), b"an older and longer recording");
    glasstty(&["scan", "--record", &raw, "--", "printf", r"\377\033[K\n"], "");
    assert_eq!(fs::read(&raw).unwrap(), b"\xFF\x1b[K\r\n");

    let live =
        glasstty(&["scan", "--json", "--record", &cast, "--", "printf", r"é\033[K\n"], "").json();
    assert!(
        fs::read_to_string(&cast).unwrap().starts_with(r#"{"version":2,"width":80,"height":24}"#)
    );
    assert_eq!(glasstty(&["scan", "--json", &cast], "").json()["metrics"], live["metrics"]);
}

#[test]
fn the_command_inherits_our_environment_but_not_our_terminal() {
    let script = r#"test "$TERM,$TMUX,$TERM_PROGRAM,$COLUMNS,$SSH_CLIENT$SSH_CONNECTION,$MINE" = xterm-256color,,,,,1"#;
    let mut scan = command(&["scan", "--json", "--", "sh", "-c", script]);
    scan.envs(
        ["TERM", "TMUX", "TERM_PROGRAM", "COLUMNS", "SSH_CLIENT", "SSH_CONNECTION", "MINE"]
            .map(|name| (name, "1")),
    );
    assert_eq!(wait(scan.spawn().unwrap()).json()["capture"]["exitCode"], 0);
}

#[test]
fn an_interrupt_ends_the_commands_processes_and_still_reports() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        "trap '' HUP; sleep 600 & printf drawn; echo $$ $! > pids.new; mv pids.new pids; wait";
    let child = command(&["scan", "--json", "--", "sh", "-c", script])
        .current_dir(&folder)
        .spawn()
        .unwrap();
    let pids = wait_until(|| fs::read_to_string(folder.path().join("pids")).ok());
    interrupt(&child);
    let ran = wait(child);
    assert_eq!((ran.code, &ran.json()["metrics"]["printableChars"]), (Some(130), &json!(5)));
    assert!(!pids.split_whitespace().any(is_running));
}

#[test]
fn the_verdict_has_colour_on_a_terminal_unless_no_color_is_set() {
    for (no_color, coloured) in [("", true), ("1", false)] {
        let mut scan = pty::Command::new(env!("CARGO_BIN_EXE_glasstty"));
        scan.args(["scan", "--require-sync", "/dev/null"]).env_clear().env("NO_COLOR", no_color);
        let (mut session, mut output) = (scan.spawn().unwrap(), Vec::<u8>::new());
        while let Output::Bytes(bytes) = session.read(None).unwrap() {
            output.extend(bytes);
        }
        assert_eq!(session.finish(|_| {}).unwrap().code(), Some(1));
        assert_eq!(output.contains(&0x1B), coloured);
    }
}

#[test]
fn a_measured_command_does_not_learn_of_ci_and_a_guarded_one_does() {
    let script = r#"printf "[$CI$CI_JOB_ID$GITHUB_ACTIONS]" > seen"#;
    for (args, seen) in [
        (&["scan", "--"][..], "[]"),
        (&["explain", "--"], "[]"),
        (&["scan", "--", "env", "CI=2"], "[2]"),
        (&["guard", "--"], "[111]"),
    ] {
        let lab = crate::lab::Lab::new();
        let mut run = lab.command(&[args, &["sh", "-c", script]].concat());
        run.envs(["CI", "CI_JOB_ID", "GITHUB_ACTIONS"].map(|name| (name, "1")));
        wait(run.spawn().unwrap());
        assert_eq!(fs::read_to_string(lab.path("seen")).unwrap(), seen);
    }
}

#[test]
fn a_recording_is_private_and_outlives_a_sigkill() {
    let lab = crate::lab::Lab::new();
    lab.write("old.ansi", "readable by all");
    for name in ["new.cast", "old.ansi"] {
        let args = ["scan", "--record", name, "--", "sh", "-c", "printf drawn; exec cat"];
        let mut scan = lab.command(&args).spawn().unwrap();
        wait_until(|| {
            fs::read_to_string(lab.path(name)).ok().filter(|text| text.contains("drawn"))
        });
        scan.kill().unwrap();
        scan.wait().unwrap();
        assert_eq!(wait(lab.command(&["screen", name]).spawn().unwrap()).stdout, "drawn\n");
        assert_eq!(fs::metadata(lab.path(name)).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
