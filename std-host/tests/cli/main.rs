//! The `glasstty` command, as its users run it.

#[cfg(unix)]
mod blocks;
mod completions;
#[cfg(unix)]
mod drive;
mod endpoint;
mod explain;
#[cfg(unix)]
mod explain_live;
#[cfg(unix)]
mod flow;
#[cfg(unix)]
mod flow_endings;
#[cfg(unix)]
mod flow_files;
#[cfg(unix)]
mod flow_fixtures;
#[cfg(unix)]
mod flow_flicker;
#[cfg(unix)]
mod flow_history;
#[cfg(unix)]
mod flow_modes;
#[cfg(unix)]
mod flow_outputs;
#[cfg(unix)]
mod flow_programs;
#[cfg(unix)]
mod flow_reports;
#[cfg(unix)]
mod flow_snapshots;
#[cfg(unix)]
mod flow_steps;
#[cfg(unix)]
mod flow_suites;
#[cfg(unix)]
mod flow_terminal;
#[cfg(unix)]
mod flow_verdicts;
#[cfg(unix)]
mod flow_waits;
#[cfg(unix)]
mod formats;
#[cfg(unix)]
mod guard;
#[cfg(unix)]
mod lab;
#[cfg(unix)]
mod live;
#[cfg(unix)]
mod parity;
#[cfg(unix)]
mod parity_steps;
#[cfg(unix)]
mod parity_verdicts;
#[cfg(unix)]
mod recordings;
mod scan;
#[cfg(unix)]
mod scenarios;
mod screen;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod smooth;
#[cfg(unix)]
mod smooth_in_tmux;
#[cfg(unix)]
mod user_terminal;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

const GLASSTTY: &str = env!("CARGO_BIN_EXE_glasstty");
const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn json(&self) -> Value {
        self.stdout.parse().unwrap_or_else(|_| panic!("{:?}, {:?}", self.stdout, self.stderr))
    }
}

fn command(args: &[&str]) -> Command {
    #[cfg(unix)]
    signals::stop_ignoring();
    let mut command = Command::new(GLASSTTY);
    command.args(args).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn wait(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code(), stdout, stderr }
}

fn glasstty(args: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let (mut child, input) = (command(args).spawn().unwrap(), input.as_ref());
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        wait(child)
    })
}

#[cfg(unix)]
fn interrupt(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process};
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
}
