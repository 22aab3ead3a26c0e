//! The command on input that passes a limit or is slow for its size, and on ten times as much; then
//! the library at its largest limits.
//!
//! Each run has a cap on its memory and its CPU time, and must end as its case says. It needs a
//! Unix shell and GNU time. Words on the command line choose the cases whose names hold them.

mod cases;
mod frames;
mod library;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use cases::Case;

const CAPS: &str = "ulimit -v 524288; ulimit -t 60";
const LIBRARY_CAPS: &str = "ulimit -v 6291456; ulimit -t 120";
const TRIAL: &str = "--trial";
const RUNS: usize = 3;

struct Ran {
    code: Option<i32>,
    output: String,
    ms: f64,
    peak_megabytes: f64,
}

fn main() {
    let args = Vec::from_iter(env::args().skip(1));
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        [TRIAL, index] => print!("{}", (library::TRIALS[index.parse::<usize>().unwrap()].run)()),
        [library::APPLICATION] => library::application(),
        _ if !has_gnu_time() => println!("\nLimits: not measured, because GNU time is missing"),
        _ => {
            let words = Vec::from_iter(args.iter().filter(|word| !word.starts_with('-')));
            let is_wanted =
                |name: &str| words.is_empty() || words.iter().any(|word| name.contains(*word));
            command_table(is_wanted);
            library_table(is_wanted);
        }
    }
}

fn has_gnu_time() -> bool {
    Command::new("time").arg("--version").output().is_ok_and(|output| output.status.success())
}

fn command_table(is_wanted: impl Fn(&str) -> bool) {
    println!("\nThe command, under `{CAPS}`\n");
    println!("| Input | Command | MB | ms | at ten times | Peak MB | at ten times |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for case in cases::all().iter().filter(|case| is_wanted(case.name)) {
        let [(size, once), (_, tenfold)] = [1, 10].map(|times| measure(case, times));
        println!(
            "| {} | `{}` | {size:.1} | {:.0} | {:.0} | {:.0} | {:.0} |",
            case.name,
            case.args.split(' ').next().unwrap(),
            once.ms,
            tenfold.ms,
            once.peak_megabytes,
            tenfold.peak_megabytes
        );
    }
}

fn library_table(is_wanted: impl Fn(&str) -> bool) {
    println!("\nThe library, under `{LIBRARY_CAPS}`\n");
    println!("| Trial | Stops at | Seconds | Peak MB |\n|---|--:|--:|--:|");
    let (program, folder) = (env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    for (index, library::Trial { name, unit, must_reach, .. }) in library::TRIALS.iter().enumerate()
    {
        if is_wanted(name) {
            let Ran { code, output, ms, peak_megabytes } =
                run(LIBRARY_CAPS, &program, &format!("{TRIAL} {index}"), folder.path());
            assert_eq!(code, Some(0), "{name}: {output}");
            assert!(must_reach.contains(&output.parse().unwrap()), "{name}: {output} {unit}");
            println!("| {name} | {output} {unit} | {:.1} | {peak_megabytes:.0} |", ms / 1e3);
        }
    }
}

/// The input's megabytes, and the median run.
fn measure(case: &Case, times: usize) -> (f64, Ran) {
    let (folder, input) = (tempfile::tempdir().unwrap(), (case.input)(times));
    fs::write(folder.path().join("input"), &input).unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_glasstty"));
    let mut runs = Vec::from_iter((0..RUNS).map(|_| run(CAPS, program, case.args, folder.path())));
    for Ran { code, output, .. } in &runs {
        let is_right = *code == Some(case.code) && output.contains(case.prints);
        assert!(is_right, "{}: exit code {code:?}, and {output:.600}", case.name);
    }
    runs.sort_by(|a, b| a.ms.total_cmp(&b.ms));
    (input.len() as f64 / 1e6, runs.swap_remove(RUNS / 2))
}

fn run(caps: &str, program: &Path, args: &str, folder: &Path) -> Ran {
    let script =
        format!(r#"{caps}; rm -rf out; env time -q -o peak -f %M "$0" > output 2>&1 {args}"#);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(program).current_dir(folder).stdin(Stdio::null());
    let began = Instant::now();
    let code = shell.status().unwrap().code();
    let ms = began.elapsed().as_secs_f64() * 1e3;

    let read = |name| String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap()).into_owned();
    let kibibytes: f64 = read("peak").trim().parse().unwrap();
    Ran { code, output: read("output"), ms, peak_megabytes: kibibytes * 1024.0 / 1e6 }
}
