//! The command among signals, and with an output that does not take what it is given.

use std::io::{Read, pipe};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Once};
use std::thread::sleep;
use std::time::Duration;

use glasstty_host::pty;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::flag::register_conditional_default;

use crate::lab::Lab;
use crate::{GLASSTTY, wait};
use support::{is_running, wait_until};

/// Writes its pid into a file of that name, and then goes on with what follows.
const START: &str = "echo $$ > new; mv new pid;";

/// Tests that run in the background, or under nohup, start out ignoring these signals, and so would
/// the command. A signal that has a handler gets its default action back in a child.
pub fn stop_ignoring() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for signal in [Signal::HUP, Signal::INT] {
            register_conditional_default(signal.as_raw(), Arc::new(true.into())).unwrap();
        }
    });
}

/// dash would not pass an ignored SIGCHLD on.
fn ignoring(lab: &Lab, signal: &str, args: &[&str]) -> Child {
    stop_ignoring();
    let mut bash = Command::new("bash");
    bash.args(["-c", &format!(r#"trap '' {signal}; exec "$@""#), "bash", GLASSTTY]).args(args);
    bash.current_dir(lab.path("")).stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap()
}

fn started(lab: &Lab) -> String {
    wait_until(|| std::fs::read_to_string(lab.path("pid")).ok()).trim().to_owned()
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let script = format!("{START} until [ -e go ]; do sleep 0.02; done; echo done");
    for (ignored, signal, code) in
        [("HUP", Signal::HUP, 0), ("INT", Signal::INT, 0), ("INT", Signal::HUP, 129)]
    {
        let lab = Lab::new();
        let child =
            ignoring(&lab, ignored, &["scan", "--max-line-erases=0", "--", "sh", "-c", &script]);
        started(&lab);
        kill_process(Pid::from_child(&child), signal).unwrap();
        lab.write("go", "");
        assert_eq!(wait(child).code, Some(code));
    }
}

#[test]
fn an_ignored_sigchld_loses_no_exit_status() {
    for flags in [&["guard"][..], &["guard", "--buffered"]] {
        for code in [0, 3] {
            let (lab, script) = (Lab::new(), format!("exit {code}"));
            let child = ignoring(&lab, "CHLD", &[flags, &["--", "sh", "-c", &script]].concat());
            assert_eq!(wait(child).code, Some(code));
        }
    }
}

#[test]
fn a_signal_ends_the_guard_while_its_output_is_blocked() {
    for (flags, signal, code) in [
        (&[][..], Signal::TERM, 143),
        (&[], Signal::INT, 130),
        (&["--buffered"], Signal::TERM, 143),
    ] {
        let (lab, script) = (Lab::new(), format!("{START} seq 200000"));
        let mut guard = lab
            .command(&[&["guard"], flags, &["--", "sh", "-c", &script]].concat())
            .spawn()
            .unwrap();
        let pid = started(&lab);
        sleep(Duration::from_millis(500));
        kill_process(Pid::from_child(&guard), signal).unwrap();
        assert_eq!(wait_until(|| guard.try_wait().unwrap()).code(), Some(code));
        assert!(!is_running(&pid));
    }
}

#[test]
fn ctrl_c_ends_the_guard_on_a_terminal_that_takes_no_more() {
    let lab = Lab::new();
    let script = format!(
        "trap : INT; a=$(stty -g); {GLASSTTY} guard -- sh -c '{START} yes'; c=$?; test $a = $(stty -g) && echo $c > code"
    );
    let mut terminal =
        pty::Command::new("sh").args(["-c", &script]).current_dir(lab.path("")).spawn().unwrap();
    started(&lab);
    let code = wait_until(|| {
        sleep(Duration::from_millis(500));
        terminal.write(b"\x03").unwrap();
        std::fs::read_to_string(lab.path("code")).ok().filter(|code| code.ends_with('\n'))
    });
    assert_eq!(code, "130\n");
}

#[test]
fn a_full_pipe_that_does_not_block_is_waited_for() {
    for (flags, line_end) in [(&[][..], "\r\n"), (&["--buffered"], "\n")] {
        let (mut reader, writer) = pipe().unwrap();
        rustix::io::ioctl_fionbio(&writer, true).unwrap();
        let guard = crate::command(&[&["guard"], flags, &["seq", "50000"]].concat())
            .stdout(writer)
            .spawn()
            .unwrap();
        sleep(Duration::from_millis(500));
        let mut output = String::new();
        reader.read_to_string(&mut output).unwrap();
        assert!(output == String::from_iter((1..=50_000).map(|n| format!("{n}{line_end}"))));
        assert_eq!(wait(guard).code, Some(0));
    }
}
