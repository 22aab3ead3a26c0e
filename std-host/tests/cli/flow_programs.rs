//! `glasstty flow` with real programs.

use std::fs;
use std::io::BufReader;
use std::process::{Child, Command, Stdio};

use glasstty::screen::Size;
use glasstty_host::driver::Driver;
use glasstty_host::pty;
use serde_json::{Value, json};
use support::XServer;

use crate::flow::{assert_passed, flow, keys, resizing, wait_for};
use crate::lab::Lab;
use crate::{REPOSITORY, wait};

fn run(lab: &Lab, argv: &[&str], steps: Value) {
    assert_passed(&lab.flow(&flow(argv.into(), steps), &["--allow", argv[0]]));
}

fn send(text: &str) -> Value {
    json!({"action": "sendText", "text": text})
}

fn exited() -> Value {
    json!({"action": "assertProcessExited", "exitCode": 0})
}

#[test]
#[ignore = "needs vim"]
fn program_vim_saves_after_escape_and_leaves_a_paste_alone() {
    let (lab, file) = (Lab::new(), format!("{REPOSITORY}/examples/flows/vim.flow.json"));
    assert_passed(&wait(
        lab.command(&["flow", &file, "--out=out", "--allow=vim"]).spawn().unwrap(),
    ));
    assert_eq!(lab.text("../notes.txt"), "// café\nfn main() {\n    one();\n    two();\n}\n");
}

#[test]
#[ignore = "needs less"]
fn program_less_scrolls_with_the_arrow_keys() {
    let lab = Lab::new();
    lab.write("lines", String::from_iter((1..100).map(|n| format!("line {n}.\n"))));
    let gone = |text: &str| json!({"action": "assertNotText", "text": text});
    let steps = json!([
        wait_for("line 23."),
        keys(&["down", "down", "down"]),
        wait_for("line 26."),
        gone("line 3."),
        keys(&["up"]),
        wait_for("line 3."),
        gone("line 2."),
        {"action": "assertMetrics", "thresholds": {"requireNoFlicker": true}},
        send("q"),
        exited(),
    ]);
    run(&lab, &["less", "-M", "lines"], steps);
}

#[test]
#[ignore = "needs nano"]
fn program_nano_saves() {
    let lab = Lab::new();
    let steps = json!([
        wait_for("New File"),
        send("hello"),
        keys(&["ctrl+o"]),
        wait_for(": new.txt"),
        keys(&["enter"]),
        wait_for("Wrote 1 line"),
        keys(&["ctrl+x"]),
        exited(),
    ]);
    run(&lab, &["nano", "--ignorercfiles", "new.txt"], steps);
    assert_eq!(lab.text("../new.txt"), "hello\n");
}

#[test]
#[ignore = "needs tmux"]
fn program_tmux_passes_a_resize_on() {
    let lab = Lab::new();
    // The server leaves our process group, so it is told to end with its client.
    lab.write("conf", "set -g exit-unattached on\n");
    let pane = "trap 'stty size' WINCH; stty size; while :; do sleep 0.05; done";
    let steps = json!([
        wait_for("23 80"), {"action": "resize", "cols": 50, "rows": 12}, wait_for("11 50"),
        keys(&["ctrl+c"]), exited(),
    ]);
    run(&lab, &["tmux", "-S", "socket", "-f", "conf", "new", "sh", "-c", pane], steps);
}

#[test]
fn program_ratatui_starts_without_a_stall() {
    let (lab, picker) = (Lab::new(), support::example("picker"));
    // Without an answer to its query it would give up, after two seconds.
    let steps = json!([
        wait_for("> apple"), keys(&["down", "down"]), wait_for("> cherry"),
        {"action": "assertStyle", "text": "cherry", "foreground": "green", "bold": true},
        keys(&["enter"]), wait_for("You picked cherry."), exited(),
    ]);
    run(&lab, &[picker.to_str().unwrap()], steps);
}

#[test]
#[ignore = "needs asciinema"]
fn asciinema_plays_the_recording() {
    let lab = Lab::new();
    resizing(&lab);
    let mut play = pty::Command::new("asciinema");
    play.args(["play", "--speed=9", "out/terminal-recording.cast"]).current_dir(lab.path(""));
    let mut player = Driver::spawn(
        play.env("HOME", lab.path("")).env("LC_ALL", "C.UTF-8").size(Size::new(30, 70)),
    )
    .unwrap();
    assert_eq!(player.wait_for_exit().unwrap().code(), Some(0));
    player.assert_shows("030\né\n6 25\n30 70").unwrap();
}

fn run_in_window(server: &XServer, lab: &Lab, script: &str, steps: Value) -> Child {
    let mut flow = flow(json!(["sh", "-c", script]), steps);
    flow["target"]["command"]["presentation"] = "native-terminal".into();
    lab.flow_command(&flow, &["--allow=sh"]).env("DISPLAY", &server.display).spawn().unwrap()
}

#[test]
#[ignore = "needs Xvfb, xterm and ffmpeg"]
fn a_native_terminal_answers_the_queries_and_is_photographed() {
    let (lab, display) = (Lab::new(), XServer::start());
    let script = r"stty raw -echo; printf '\033[>q'; head -c 9 | tr -d '\033'; head -c 6 > /dev/null; printf ' %s\r\n' $(stty size | tr ' ' x);
        until head -c 1 | grep -q g; do :; done; printf '\033[48;2;255;0;0m\033[2Jred'; sleep 600";
    let steps = json!([wait_for("XTerm 24x80"), {"action": "capture"}, send("g"), wait_for("red")]);
    assert_passed(&wait(run_in_window(&display, &lab, script, steps)));
    let red_share = |name: &str| {
        let file = BufReader::new(fs::File::open(lab.path(name)).unwrap());
        let mut png = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; png.output_buffer_size().unwrap()];
        png.next_frame(&mut pixels).unwrap();
        pixels.chunks(3).filter(|pixel| *pixel == [255, 0, 0]).count() * 300 / pixels.len()
    };
    assert!(red_share("out/2-capture.screen.png") == 0 && red_share("out/final.screen.png") > 90);
    assert_eq!(lab.json("result.json")["artifacts"]["video"], "window-video.mp4");
    let mut decode = Command::new("ffmpeg");
    decode
        .args(["-v", "error", "-i"])
        .arg(lab.path("out/window-video.mp4"))
        .args(["-f", "null", "-"]);
    assert!(decode.stdin(Stdio::null()).status().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb and xterm"]
fn a_mirror_that_disconnects_fails_the_flow() {
    let (lab, display) = (Lab::new(), XServer::start());
    let child =
        run_in_window(&display, &lab, "touch started; sleep 600", json!([wait_for("never")]));
    support::wait_until(|| lab.path("started").exists().then_some(()));
    drop(display);
    let ran = wait(child);
    assert!(
        ran.code == Some(1) && ran.stdout.contains("the mirror window disconnected"),
        "{}",
        ran.stdout
    );
    assert!(lab.path("out/failure.screen.txt").exists());
}

#[test]
#[ignore = "needs vim"]
fn program_vim_takes_no_escape_for_the_start_of_an_arrow_key() {
    let lab = Lab::new();
    let steps = json!([
        wait_for("[New]"),
        send("ione"),
        keys(&["escape"]),
        send("OAbove"),
        keys(&["escape"]),
        send(":wq"),
        keys(&["enter"]),
        exited(),
    ]);
    run(
        &lab,
        &["vim", "-Nu", "NONE", "-n", "-c", "set ttimeout ttimeoutlen=100", "new.txt"],
        steps,
    );
    assert_eq!(lab.text("../new.txt"), "Above\none\n");
}

#[test]
#[ignore = "needs node, and `npm install` in examples/ink"]
fn program_ink_takes_no_text_and_enter_for_a_paste() {
    let app = r#"
        import React, { useState } from "react";
        import { Text, render, useInput } from "ink";
        render(React.createElement(() => {
          const [[typed, sent], setState] = useState(["", ""]);
          useInput((input, key) => setState(([typed, sent]) => key.return ? ["", typed] : [typed + input, sent]));
          return React.createElement(Text, null, `> ${typed}\nsent [${sent}]`);
        }));"#;
    for _ in 0..10 {
        let lab = Lab::new();
        lab.write("app.mjs", app);
        let modules = format!("{REPOSITORY}/examples/ink/node_modules");
        std::os::unix::fs::symlink(modules, lab.path("node_modules")).unwrap();
        let steps = json!([
            wait_for("sent []"),
            send("hel"),
            send("lo"),
            keys(&["enter"]),
            wait_for("sent [hello]")
        ]);
        run(&lab, &["node", "app.mjs"], steps);
    }
}
