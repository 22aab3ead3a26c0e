//! The command on input that passes a limit or is slow for its size, and on ten times as much.
//!
//! Each run has a cap on its memory and its CPU time, and must end as its case says. It needs a
//! Unix shell and GNU time. Words on the command line choose the cases whose names hold them.

mod cases;
mod frames;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use cases::Case;

const CAPS: &str = "ulimit -v 524288; ulimit -t 60";
const RUNS: usize = 3;

fn main() {
    if !Command::new("time").arg("--version").output().is_ok_and(|output| output.status.success()) {
        return println!("\nLimits: not measured, because GNU time is not installed");
    }
    let wanted = Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with('-')));
    println!("\nLimits, under `{CAPS}`\n");
    println!(
        "| Input | Command | MB | ms | ms at ten times | Peak MB | at ten times |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for case in cases::all() {
        if wanted.is_empty() || wanted.iter().any(|word| case.name.contains(word)) {
            let [(size, ms, peak), (_, more_ms, more_peak)] =
                [1, 10].map(|times| measure(&case, times));
            let command = case.args.split(' ').next().unwrap();
            println!(
                "| {} | `{command}` | {size:.1} | {ms:.0} | {more_ms:.0} | {peak:.0} | {more_peak:.0} |",
                case.name
            );
        }
    }
}

/// The input's megabytes, the median milliseconds and the peak megabytes.
fn measure(case: &Case, times: usize) -> (f64, f64, f64) {
    let (folder, input) = (tempfile::tempdir().unwrap(), (case.input)(times));
    fs::write(folder.path().join("input"), &input).unwrap();
    let mut runs = Vec::from_iter((0..RUNS).map(|_| run(case, folder.path())));
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (ms, peak) = runs[RUNS / 2];
    (input.len() as f64 / 1e6, ms, peak)
}

fn run(case: &Case, folder: &Path) -> (f64, f64) {
    let script = format!(
        r#"{CAPS}; rm -rf out; env time -q -o peak -f %M "$0" {} > output 2>&1"#,
        case.args
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_glasstty")])
        .current_dir(folder)
        .stdin(Stdio::null());
    let began = Instant::now();
    let code = shell.status().unwrap().code();
    let ms = began.elapsed().as_secs_f64() * 1e3;

    let output = String::from_utf8_lossy(&fs::read(folder.join("output")).unwrap()).into_owned();
    let is_right = code == Some(case.code) && output.contains(case.prints);
    assert!(is_right, "{}: exit code {code:?}, and {:.600}", case.name, output);
    let kibibytes: f64 = fs::read_to_string(folder.join("peak")).unwrap().trim().parse().unwrap();
    (ms, kibibytes * 1024.0 / 1e6)
}
